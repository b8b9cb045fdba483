//! The Share button and its dialog, and the message about a link that cannot be opened.

use super::offline::Offline;
use super::{CopyField, QrCode, address_of, use_links};
use crate::course::guess::Question;
use crate::course::link::{Link, View};
use crate::ui::lessons::ExerciseMaker;
use crate::ui::widgets::{Icon, Modal, setter};
use web_sys::Element;
use yew::prelude::*;

const VIEWS: [(View, &str); 3] =
    [(View::Page, "Page"), (View::Present, "Present"), (View::Embed, "Embed")];
const QUESTIONS: [(&[Question], &str); 3] = [
    (&[], "Off"),
    (&[Question::Verdict], "Verdict"),
    (&Question::ESTIMATES, "Bytes, crossings, time"),
];

#[component]
pub fn Share() -> Html {
    let (links, link) = (use_links(), use_state(|| None::<Link>));
    html! {
        <>
            <button class="button bar-button" aria-haspopup="dialog" onclick={setter(&link).reform(move |_| Some(links.current()))}>
                { Icon::Share.html() }<span>{ "Share" }</span>
            </button>
            if let Some(shared) = &*link {
                <Modal title="Share" class="share" on_close={setter(&link).reform(|()| None)}>
                    { contents(shared, &setter(&link).reform(Some)) }
                </Modal>
            }
        </>
    }
}

fn contents(link: &Link, on_change: &Callback<Link>) -> Html {
    let address = match address_of(link) {
        Ok(address) => address,
        Err(error) => return html! { <p role="alert">{ error.to_string() }</p> },
    };
    let choice = |group: &'static str, label: &str, changed: Link| {
        let checked = changed == *link;
        let onchange = on_change.reform(move |_| changed.clone());
        html! { <label><input type="radio" name={group} {checked} {onchange} />{ label }</label> }
    };
    html! {
        <div class="share-body">
            <div>
                if link.view == View::Embed {
                    <CopyField label="Code to embed" text={frame(&address)} />
                }
                <CopyField label="Link" text={address.clone()} />
                if address.starts_with("file:") {
                    <p class="share-note">{ "This link names a file on this computer. Elsewhere, put the part from # onwards after that copy's address." }</p>
                }
                <fieldset class="choices">
                    <legend>{ "Opens as" }</legend>
                    for (view, label) in VIEWS {
                        { choice("view", label, Link { view, ..link.clone() }) }
                    }
                </fieldset>
                <fieldset class="choices">
                    <legend>{ "Predict first" }</legend>
                    for (questions, label) in QUESTIONS {
                        { choice("predict", label, Link { predict: questions.to_vec(), ..link.clone() }) }
                    }
                </fieldset>
                <details><summary>{ "Make it an exercise" }</summary><ExerciseMaker /></details>
                <Offline />
            </div>
            <div class="share-code"><QrCode text={address} /></div>
        </div>
    }
}

fn frame(address: &str) -> String {
    let source = address.replace('&', "&amp;");
    format!(r#"<iframe src="{source}" title="Two Kitchens" width="960" height="540"></iframe>"#)
}

/// Stands in for the bar of screens in an embedded page.
#[component]
pub fn EmbedBar() -> Html {
    let (links, anchor) = (use_links(), use_node_ref());
    let whole = move || address_of(&Link { view: View::Page, ..links.current() }).ok();
    // The state moves on without this bar being drawn again.
    let (own, href) = (anchor.clone(), whole());
    let refresh = Callback::from(move |()| {
        own.cast::<Element>().zip(whole()).map(|(it, href)| it.set_attribute("href", &href));
    });
    html! {
        <header class="embed-bar">
            <h1>{ "Two Kitchens" }</h1>
            <a ref={anchor} {href} target="_blank" onpointerdown={refresh.reform(|_| ())} onclick={refresh.reform(|_| ())}>
                { "Open the full page" }
            </a>
        </header>
    }
}

#[component]
pub fn Trouble() -> Html {
    let links = use_links();
    let Some(trouble) = links.at.trouble else { return Html::default() };
    html! {
        <div class="banner wrong" role="alert">
            { Icon::Warning.html() }
            <p>{ format!("{trouble} Your own work is untouched.") }</p>
            <button class="button" onclick={move |_| links.change(&|at| at.trouble = None)}>{ "OK" }</button>
        </div>
    }
}
