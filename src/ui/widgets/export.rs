//! The Export menu. It offers whatever is in view, so a chart or a table needs no code for it.
//!
//! A `<figure>` or `<table>` is named by its `data-export`, or else its label or caption, and an
//! empty `data-export` leaves it out. A cell's `data-value` stands for it in the CSV, so that a
//! spreadsheet gets `0.0005` where the page reads `0.5 ms`.

use super::snapshot::{select, snapshot};
use super::{Icon, setter};
use crate::course::csv;
use crate::platform::browser::files;
use gloo::events::EventListener;
use gloo::utils::{body, document};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, Node};
use yew::prelude::*;

const LONGEST_NAME: usize = 48;

#[derive(Clone, PartialEq)]
struct Offer {
    name: String,
    element: Element,
}

#[component]
pub fn Export() -> Html {
    let (offers, failed) = (use_state(|| None::<Vec<Offer>>), use_state_eq(|| false));
    let (whole, button, is_open) = (use_node_ref(), use_node_ref(), offers.is_some());
    let close = setter(&offers).reform(|()| None);
    let (inside, leave) = (whole.clone(), close.clone());
    use_memo((), |()| {
        ["pointerdown", "focusin"].map(|name| {
            let (inside, leave) = (inside.clone(), leave.clone());
            EventListener::new(&document(), name, move |event| {
                let target = event.target_dyn_into::<Node>();
                if inside.get().is_some_and(|it| {
                    it.last_child() != it.first_child() && !it.contains(target.as_ref())
                }) {
                    leave.emit(());
                }
            })
        })
    });
    let opener = button.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.emit(());
            opener.cast::<HtmlElement>().map(|it| it.focus());
        }
    };
    let choice = |offer: &Offer| {
        let (chosen, failed) = (offer.clone(), failed.setter());
        let onclick = move |_| {
            let (chosen, failed) = (chosen.clone(), failed.clone());
            yew::platform::spawn_local(async move { failed.set(chosen.save().await.is_err()) });
        };
        let kind = if offer.is_table() { " CSV" } else { " PNG" };
        html! { <button class="button" {onclick}>{ &offer.name }<small>{ kind }</small></button> }
    };
    html! {
        <div class="export" ref={whole} {onkeydown}>
            <button
                class="button"
                ref={button}
                aria-expanded={is_open.to_string()}
                onclick={setter(&offers).reform(move |_| (!is_open).then(in_view))}
            >
                { Icon::Save.html() }<span>{ "Export" }</span>
            </button>
            if let Some(offers) = &*offers {
                <div role="group" aria-label="Charts and tables in view">
                    { for offers.iter().map(choice) }
                    if *failed {
                        <p role="alert">{ "This browser could not save that." }</p>
                    } else if offers.is_empty() {
                        <p>{ "No chart or table is in view. Open one, then export it." }</p>
                    }
                </div>
            }
        </div>
    }
}

fn in_view() -> Vec<Offer> {
    let all = select(&body(), "figure, table, [data-export]").into_iter();
    let shown = all.filter(|it| it.get_bounding_client_rect().height() > 0.0);
    shown.filter_map(|element| Some(Offer { name: name(&element)?, element })).collect()
}

fn name(element: &Element) -> Option<String> {
    let within = |selector| element.query_selector(selector).ok().flatten();
    let given = ["data-export", "aria-label"].into_iter().find_map(|it| element.get_attribute(it));
    let name = given
        .or_else(|| Some(words(&within("caption, figcaption, h2, h3")?)))
        .or_else(|| within("[aria-label]")?.get_attribute("aria-label"))
        .unwrap_or_else(|| element.tag_name().to_lowercase());
    let first = name.split(['\n', '.', ':']).next().filter(|it| !it.is_empty())?;
    Some(first.chars().take(LONGEST_NAME).collect())
}

fn words(element: &Element) -> String {
    element.unchecked_ref::<HtmlElement>().inner_text().trim().to_owned()
}

impl Offer {
    fn is_table(&self) -> bool {
        self.element.tag_name() == "TABLE"
    }

    async fn save(&self) -> Result<(), JsValue> {
        let name = self.name.to_lowercase();
        let parts = name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let stem = Vec::from_iter(parts).join("-");
        if self.is_table() {
            let rows = Vec::from_iter(select(&self.element, "tr").iter().map(cells));
            return files::download(&format!("{stem}.csv"), csv(&rows).as_bytes());
        }
        let image = snapshot(&self.element).await?;
        files::download_address(&format!("{stem}.png"), &image.to_data_url()?)
    }
}

fn cells(row: &Element) -> Vec<String> {
    let mut cells = Vec::new();
    for cell in select(row, "th, td") {
        let span = cell.get_attribute("colspan").and_then(|it| it.parse().ok()).unwrap_or(1);
        let end = cells.len() + span;
        cells.push(cell.get_attribute("data-value").unwrap_or_else(|| words(&cell)));
        cells.resize(end, String::new());
    }
    cells
}
