//! The page with no network. `tools/site/boot/offline.js` runs the service worker, and says on the root
//! element how that stands.

use super::use_links;
use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use yew::prelude::*;

const SINGLE_FILE: &str = "two-kitchens.html";

#[hook]
fn use_flag(name: &'static str) -> bool {
    let redraw = use_force_update();
    use_memo((), |()| {
        EventListener::new(&window(), "two-kitchens-offline", move |_| redraw.force_update())
    });
    document_element().has_attribute(name)
}

#[component]
pub fn Offline() -> Html {
    let is_kept = use_flag("data-kept");
    if window().location().protocol().is_ok_and(|it| it == "file:") {
        return Html::default();
    }
    html! {
        <div class="offline">
            <h3>{ "With no network" }</h3>
            if is_kept {
                <p class="share-note">{ "This browser has kept the page, so it opens offline." }</p>
            }
            <a class="button" href={SINGLE_FILE} download={SINGLE_FILE}>{ "Download as one file" }</a>
        </div>
    }
}

/// An update never interrupts: it waits for this button, or for the last tab to close.
#[component]
pub fn Update() -> Html {
    let (links, is_waiting, is_put_off) =
        (use_links(), use_flag("data-update"), use_state(|| false));
    if !is_waiting || *is_put_off {
        return Html::default();
    }
    let onclick = move |_| {
        // The address carries the settings over.
        links.change(&|_| ());
        _ = Event::new("two-kitchens-update").map(|event| window().dispatch_event(&event));
    };
    html! {
        <aside class="banner update" aria-label="Update">
            <p role="alert">{ "A new version is ready." }</p>
            <button class="button primary" {onclick}>{ "Update now" }</button>
            <button class="button" onclick={move |_| is_put_off.set(true)}>{ "Later" }</button>
        </aside>
    }
}
