//! The workspace as the card's parts share it, and the keys, pastes and drops that reach it from
//! anywhere on the page.

use crate::platform::browser::{BrowserStore, files};
use crate::syntax::limits::SOURCE_BYTES;
use crate::ui::screens::use_in_view;
use crate::ui::share::use_links;
use crate::ui::state::{Change, ChangeKind, MOST_FILES, ProgramChange, Upload, Workspace};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, FileList, HtmlInputElement};
use yew::prelude::*;

/// These keep their own undo and paste.
const FIELDS: &str = "textarea, input:not([type]), input[type=text]";

#[derive(Clone)]
pub struct Desk {
    workspace: Rc<RefCell<Workspace>>,
    revision: u32,
    pub send: Callback<Change>,
}

#[derive(PartialEq, Properties)]
pub struct DeskProps {
    pub desk: Desk,
}

impl PartialEq for Desk {
    fn eq(&self, other: &Desk) -> bool {
        self.revision == other.revision
    }
}

impl Desk {
    pub fn read(&self) -> Ref<'_, Workspace> {
        self.workspace.borrow()
    }

    pub fn on_click(&self, change: Change) -> Callback<MouseEvent> {
        self.send.reform(move |_| change.clone())
    }

    pub fn button(&self, class: &'static str, label: &str, change: Change) -> Html {
        button(class, label, self.on_click(change))
    }

    fn receive(&self, list: FileList) {
        let send = self.send.clone();
        let chosen: Vec<_> =
            (0..list.length()).filter_map(|it| list.get(it)).take(MOST_FILES + 1).collect();
        yew::platform::spawn_local(async move {
            let mut uploads = Vec::new();
            for file in chosen {
                uploads.push(Upload {
                    name: file.name(),
                    bytes: files::read(&file, SOURCE_BYTES + 1).await,
                });
            }
            send.emit(Change::Receive(uploads));
        });
    }

    /// `None` leaves the event to the browser.
    fn intercept(&self, event: &Event) -> Option<()> {
        let is_in = |selector| {
            event
                .target_dyn_into::<Element>()
                .is_some_and(|it| matches!(it.closest(selector), Ok(Some(_))))
        };
        if let Some(key) = event.dyn_ref::<KeyboardEvent>() {
            ((key.ctrl_key() || key.meta_key()) && !key.alt_key() && !is_in(FIELDS))
                .then_some(())?;
            self.send.emit(match &*key.key() {
                "z" | "Z" if !key.shift_key() => Change::Undo,
                "z" | "Z" | "y" => Change::Redo,
                _ => return None,
            });
        } else if let Some(drag) = event.dyn_ref::<DragEvent>() {
            let data = drag.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))?;
            data.files()
                .filter(|_| event.type_() == "drop")
                .into_iter()
                .for_each(|it| self.receive(it));
        } else if event.type_() == "beforeunload" {
            // The browser then asks before it closes the tab.
            self.read().works.iter().find(|work| !work.is_safe)?;
        } else {
            let data = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
            (!is_in(FIELDS) && !is_in(".editor")).then_some(())?;
            self.send.emit(Change::PasteNew(data.get_data("text/plain").ok()?));
        }
        Some(())
    }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{ label }</button> }
}

pub fn open_button(desk: &Desk) -> Html {
    let desk = desk.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().into_iter().for_each(|files| desk.receive(files));
        // Otherwise choosing the same file again would not count as a change.
        input.set_value("");
    };
    html! {
        <label class="button code-open">
            { "Open files" }
            <input class="visually-hidden" type="file" multiple=true {onchange} />
        </label>
    }
}

#[hook]
pub fn use_desk(on_change: Callback<ProgramChange>) -> Desk {
    let (latest, redraw) = (use_mut_ref(Callback::noop), use_force_update());
    latest.replace(on_change);
    let made = use_memo((), |()| {
        let workspace = Rc::new(RefCell::new(Workspace::new(Box::new(BrowserStore))));
        let announce = {
            let workspace = workspace.clone();
            Callback::from(move |kind| {
                let (program, on_change) =
                    (workspace.borrow().program(kind), latest.borrow().clone());
                on_change.emit(program);
            })
        };
        let (own, on_kind) = (workspace.clone(), announce.clone());
        let send = Callback::from(move |change| {
            let kind = own.borrow_mut().apply(change);
            kind.into_iter().for_each(|kind| on_kind.emit(kind));
            redraw.force_update();
        });
        (Desk { workspace, revision: 0, send }, announce)
    });
    let desk = Desk { revision: made.0.read().revision, ..made.0.clone() };
    let announce = made.1.clone();
    let (own, links, is_started) = (desk.clone(), use_links(), use_mut_ref(|| false));
    use_effect_with(links.at.arrival.clone(), move |arrival| {
        let (setup, is_first) =
            (arrival.link.setup.clone().map(Rc::new), !is_started.replace(true));
        let is_resumed = arrival.resumes && own.read().work().key().is_some();
        setup
            .iter()
            .filter(|_| !is_resumed)
            .for_each(|it| own.send.emit(Change::OpenShared(it.clone())));
        if is_first || setup.is_some() {
            announce.emit(ChangeKind::Opened);
        }
        setup.into_iter().for_each(|it| links.settle(it));
    });
    let is_in_view = use_in_view();
    use_effect_with(is_in_view, move |&is_in_view| {
        // Caught on the way down, so that a file dropped on the editor is opened, not inserted.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        // From another screen, a key or a paste would change the program unseen.
        let edits = ["keydown", "paste"].into_iter().filter(|_| is_in_view);
        let listeners = edits.chain(["dragover", "drop", "beforeunload"]).map(|name| {
            let desk = made.0.clone();
            EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
                if desk.intercept(event).is_some() {
                    event.prevent_default();
                    event.stop_propagation();
                }
            })
        });
        let listeners = Vec::from_iter(listeners);
        move || drop(listeners)
    });
    desk
}
