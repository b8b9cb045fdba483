//! The keys of a presenter's clicker, and a few letters for the lectern.

use crate::ui::hooks::use_latest;
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// These have a use of their own for letters, and those for arrows.
const TYPING: &str = "textarea, input[type=text], select, [contenteditable]";
const ARROWED: &str = "input, [role=slider], [role=tab], .griddle";
/// Escape closes these first.
const OPEN: &str = "dialog[open], .code-sheet, .magnifier, .code-grip.armed, [data-picking]";

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Next,
    Previous,
    Blank,
    FullScreen,
    Results,
    Timer,
    Hands,
    Join,
    Leave,
}

const KEYS: [(&str, Key); 13] = [
    ("PageDown", Key::Next),
    ("ArrowRight", Key::Next),
    ("PageUp", Key::Previous),
    ("ArrowLeft", Key::Previous),
    ("B", Key::Blank),
    (".", Key::Blank),
    ("F", Key::FullScreen),
    // A clicker's "start the show" button, which would otherwise reload the page.
    ("F5", Key::FullScreen),
    ("R", Key::Results),
    ("T", Key::Timer),
    ("H", Key::Hands),
    ("Q", Key::Join),
    ("Escape", Key::Leave),
];

impl Key {
    pub fn shortcut(self) -> &'static str {
        KEYS.iter().find(|it| it.1 == self).map_or("", |it| it.0)
    }

    fn of(event: &KeyboardEvent) -> Option<Key> {
        let (name, key) = *KEYS.iter().find(|it| it.0.eq_ignore_ascii_case(&event.key()))?;
        let target = event.target_dyn_into::<Element>();
        let is_in = |selector| {
            target.as_ref().is_some_and(|it| matches!(it.closest(selector), Ok(Some(_))))
        };
        // A slider keeps the focus after a drag, and must not take the clicker's page keys.
        let is_taken = match name {
            "PageDown" | "PageUp" | "F5" => false,
            "ArrowRight" | "ArrowLeft" => is_in(TYPING) || is_in(ARROWED),
            "Escape" => is_in(TYPING) || find(OPEN).is_some(),
            _ => is_in(TYPING),
        };
        (!(is_taken || event.ctrl_key() || event.meta_key() || event.alt_key())).then_some(key)
    }
}

fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

/// Presses the first such button, and says whether there is one.
pub fn press(selector: &str) -> bool {
    find(&format!("{selector}:enabled:not([hidden] *)")).map(|it| it.click()).is_some()
}

#[hook]
pub fn use_clicker(on_key: Callback<Key>) {
    let on_key = use_latest(on_key);
    use_memo((), |()| {
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        EventListener::new_with_options(&window(), "keydown", options, move |event| {
            let Some(pressed) = event.dyn_ref::<KeyboardEvent>() else { return };
            if let Some(key) = Key::of(pressed) {
                event.prevent_default();
                event.stop_propagation();
                // Held down, a key would make the screen flash.
                if !pressed.repeat() {
                    on_key.emit(key);
                }
            }
        })
    });
}
