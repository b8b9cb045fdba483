//! The card beside the screen that shows a step's run. On a phone it folds down to a strip.

use super::marked::Marked;
use super::paragraphs;
use super::reveal::{Onward, Reveal};
use super::work::{shown, use_posed};
use crate::course::{Posed, Step, Ticket};
use crate::ui::hooks::use_page_flag;
use crate::ui::share::use_links;
use crate::ui::state::Priced;
use crate::ui::widgets::{Icon, setter};
use serde_json::Value;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: Rc<Step>,
    pub ticket: Ticket,
    pub own: Option<Rc<Priced>>,
}

#[component]
pub fn Dock(Props { step, ticket, own }: &Props) -> Html {
    let links = use_links();
    let posing = use_posed(std::slice::from_ref(step)).remove(0);
    let folded = use_state_eq(|| false);
    let is_folded = *folded;
    use_page_flag("data-docked", true);
    use_page_flag("data-task", step.task.is_some());
    let body = |posed: &Rc<Posed>| {
        html! {
            <>
                <div class="lesson-ask">{ paragraphs(&posed.ask) }</div>
                if step.task.is_some() {
                    <Marked {step} {posed} ticket={ticket.clone()} own={own.clone()} />
                } else {
                    <Reveal {step} {posed} guess={ticket.guess.clone()} />
                }
            </>
        }
    };
    let close = move |_| links.change(&|at| at.lesson = Value::Null);
    html! {
        <aside class={classes!("card", "lesson-dock", is_folded.then_some("folded"))} aria-label="Lesson">
            <header>
                <h2>{ &step.title }</h2>
                <button class="button lesson-fold" aria-expanded={(!is_folded).to_string()} onclick={setter(&folded).reform(move |_| !is_folded)}>
                    { if is_folded { "Show" } else { "Hide" } }
                </button>
                <button class="button" aria-label="Leave the lesson" title="Leave the lesson" onclick={close}>{ Icon::Cross.html() }</button>
            </header>
            <div class="lesson-body" tabindex="0" role="group" aria-label="The step">{ shown(&posing, &body) }</div>
            <footer>
                <a class="button" href={format!("#{}", step.place())}>{ if step.task.is_some() { "Back to the task" } else { "Ask again" } }</a>
                <Onward {step} />
            </footer>
        </aside>
    }
}
