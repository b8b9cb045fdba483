//! The question, a way to commit to a guess, and then the answer.

use crate::model::envelope::{Answer, ENVELOPES};
use crate::ui::state::Scale;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub index: usize,
    /// Once it is revealed.
    pub conclusion: Option<String>,
    pub judgement: String,
    pub on_reveal: Callback<Option<Answer>>,
    pub on_hide: Callback<()>,
}

#[component]
pub fn Guess(Props { index, conclusion, judgement, on_reveal, on_hide }: &Props) -> Html {
    let envelope = &ENVELOPES[*index];
    let (field, heading, complaint) = (use_node_ref(), use_node_ref(), use_state_eq(|| None));
    // The button that was pressed is about to go, and the keyboard must not lose its place.
    let keep_place = {
        let (heading, complaint) = (heading.clone(), complaint.setter());
        move || {
            complaint.set(None);
            heading.cast::<HtmlElement>().map(|heading| heading.focus());
        }
    };
    let on_hide = on_hide.reform({
        let keep_place = keep_place.clone();
        move |_| keep_place()
    });
    let on_reveal = on_reveal.reform(move |guess| {
        keep_place();
        guess
    });
    let commit = |name: &str, class: &'static str, guess: Option<Answer>| {
        let onclick = on_reveal.reform(move |_| guess);
        html! { <button type="button" {class} {onclick}>{ name }</button> }
    };
    let onsubmit = {
        let (field, complaint, on_reveal) = (field.clone(), complaint.setter(), on_reveal.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let text = field.cast::<HtmlInputElement>().map(|it| it.value()).unwrap_or_default();
            match Scale::Typed.read(text.trim().trim_end_matches(['x', 'X']), envelope.unit) {
                Ok(number) => on_reveal.emit(Some(Answer::Number(number))),
                Err(why) => complaint.set(Some(why)),
            }
        }
    };
    html! {
        <div class="wager">
            <h3 ref={heading} tabindex="-1">{ envelope.question }</h3>
            <div class="outcome" aria-live="polite">
                if let Some(conclusion) = conclusion {
                    <p class="conclusion">{ conclusion }</p>
                    <p class="judgement">{ judgement }</p>
                }
            </div>
            if conclusion.is_some() {
                <button class="button" onclick={on_hide}>{ "Hide the answer" }</button>
            } else {
                <form {onsubmit}>
                    for (at, name) in envelope.choices.iter().enumerate() {
                        { commit(name, "button answer", Some(Answer::Choice(at))) }
                    }
                    if envelope.choices.is_empty() {
                        <input ref={field} type="text" inputmode="decimal" autocomplete="off" aria-label="Your guess" placeholder="Your guess" />
                        <button class="button primary">{ "Commit" }</button>
                        if envelope.unit.is_empty() {
                            { commit("Never", "button answer", Some(Answer::Number(f64::INFINITY))) }
                        }
                    }
                    { commit("Show without a guess", "button", None) }
                    if let Some(complaint) = &*complaint {
                        <p class="complaint" role="alert">{ complaint }</p>
                    }
                </form>
            }
        </div>
    }
}
