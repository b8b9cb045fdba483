//! Present: one screen alone, large enough for a hall, under a bar of a lecturer's tools.
//! `static/style/view.css` lays it out, and the embedded page too.

mod clicker;
mod tally;
mod timer;

pub use tally::Tally;
pub use timer::Timer;

use super::hooks::use_page_flag;
use super::screens::{self, Screen};
use super::share::{Links, QrCode, address_of, use_links};
use super::widgets::{Icon, Modal, Select, setter};
use crate::course::guess::Call;
use crate::course::link::{Link, View};
use crate::ui::predict::use_is_veiled;
use clicker::{Key, press, use_clicker};
use gloo::utils::{document, document_element};
use yew::prelude::*;

#[component]
pub fn PresentButton() -> Html {
    let links = use_links();
    // It leads to Reveal, which would be a way round the questions.
    if !links.at.predict.is_empty() {
        return Html::default();
    }
    let onclick = move |_| {
        // Where that is refused, as on an iPhone, the window will do.
        _ = document_element().request_fullscreen();
        links.change(&|at| at.present(&at.place.clone()));
    };
    html! {
        <button class="button bar-button present-button" {onclick}>
            { Icon::Present.html() }<span>{ "Present" }</span>
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub struct PresentBarProps {
    /// Changes with each program that is opened.
    pub opened: u64,
    pub truth: Option<Call>,
    pub current: Screen,
}

#[component]
pub fn PresentBar(PresentBarProps { opened, truth, current }: &PresentBarProps) -> Html {
    let (links, is_veiled) = (use_links(), use_is_veiled());
    let (hands, joining, blank) = (use_state(|| false), use_state(|| None), use_state(|| false));
    let is_hidden = !links.at.predict.is_empty();
    // Only the simulator has results to hide, and a verdict to vote on.
    let is_simulator = *current == Screen::Simulator;
    use_page_flag("data-hall", !is_simulator);
    use_page_flag("data-hands", *hands);
    use_effect_with((), |()| {
        || {
            if document().fullscreen_element().is_some() {
                document().exit_fullscreen();
            }
        }
    });
    let on_key = {
        let (links, hands, joining, blank) =
            (links.clone(), hands.clone(), joining.clone(), blank.clone());
        Callback::from(move |key| match key {
            _ if *blank => blank.set(false),
            Key::Next | Key::Previous | Key::Join if joining.is_some() => joining.set(None),
            Key::Results | Key::Hands if !is_simulator => {}
            Key::Next | Key::Results if is_hidden => links.change(&|at| at.predict.clear()),
            Key::Next => _ = press("[data-clicker=next]") || press("button.step"),
            Key::Previous if press("[data-clicker=previous]") || !is_simulator => {}
            Key::Previous | Key::Results => links.change(&|at| at.hide_results()),
            Key::Blank => blank.set(true),
            Key::FullScreen => _ = document_element().request_fullscreen(),
            Key::Timer => _ = press(".timer button"),
            Key::Hands => hands.set(!*hands),
            Key::Join => joining.set(Some(for_the_class(&links))),
            Key::Leave => links.change(&|at| (at.view, at.predict) = (View::Page, Vec::new())),
        })
    };
    use_clicker(on_key.clone());
    let on_screen = move |place: String| links.change(&|at| at.present(&place));
    let button = |key: Key, label: &'static str, class: &'static str, pressed: Option<bool>| {
        html! {
            <button
                class={classes!("button", class)}
                aria-pressed={pressed.map(|it| it.to_string())}
                aria-keyshortcuts={key.shortcut()}
                title={format!("Key: {}", key.shortcut())}
                onclick={on_key.reform(move |_| key)}
            >{ label }</button>
        }
    };
    html! {
        <header class="present-bar">
            <h1 class="visually-hidden">{ "Two Kitchens" }</h1>
            <Select label="Screen" options={screens::places()} chosen={current.place().to_owned()} on_choose={on_screen} />
            if is_simulator {
                { button(Key::Results, if is_hidden { "Reveal" } else { "Hide" }, "primary", None) }
                { button(Key::Hands, "Show of hands", "", Some(*hands)) }
            }
            <Timer />
            { button(Key::Join, "QR code", "", None) }
            { button(Key::FullScreen, "Full screen", "full-screen", None) }
            { button(Key::Leave, "Leave", "", None) }
            <div class="card hands" hidden={!*hands || !is_simulator}>
                <Tally key={*opened} truth={truth.filter(|_| !is_veiled)} />
            </div>
            if let Some(link) = &*joining {
                <Modal title="Open this on your phone" class="join" on_close={setter(&joining).reform(|()| None)}>
                    { match address_of(link) {
                        Ok(address) => html! { <QrCode text={address} /> },
                        Err(error) => html! { <p>{ error.to_string() }</p> },
                    } }
                </Modal>
            }
            if *blank {
                <button class="blank-screen" aria-label="Show the page again" onclick={on_key.reform(|_| Key::Blank)} />
            }
        </header>
    }
}

/// While the hall cannot see the results, its phones ask for a guess first.
fn for_the_class(links: &Links) -> Link {
    Link { view: View::Page, ..links.current() }
}
