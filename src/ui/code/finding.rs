//! One finding: its words, ways to its two lines and its element, and its fix.

use super::problems::{Wish, is_of_text};
use crate::ir::{Diagnostic, Element};
use crate::simulator::Request;
use crate::simulator::repair::Fix;
use crate::syntax::outline::Lines;
use crate::syntax::text::plain;
use crate::trace::ArrayShape;
use crate::ui::widgets::prose;
use std::rc::Rc;
use yew::prelude::*;

/// How much of a line is shown before the caret.
const LEAD: usize = 28;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub finding: Diagnostic,
    pub request: Rc<Request>,
    pub arrays: Rc<Vec<ArrayShape>>,
    pub fix: Option<Rc<Fix>>,
    pub on_wish: Callback<(Diagnostic, Wish)>,
}

#[component]
pub fn Finding(Props { finding, request, arrays, fix, on_wish }: &Props) -> Html {
    let (sources, line, bytes) = (&request.sources, finding.span.line, finding.span.bytes());
    let source = sources.get(line.file as usize);
    let wishing = |wish: Wish| {
        let finding = finding.clone();
        on_wish.reform(move |_| (finding.clone(), wish.clone()))
    };
    let severity = ["Error", "Warning", "Advice"][finding.severity as usize];
    let says_line = finding.message.contains(&format!("Line {} ", line.number));
    let label = match (source.filter(|_| sources.len() > 1), says_line) {
        (None, true) => format!("{severity}. "),
        (None, false) => format!("{severity} on line {}. ", line.number),
        (Some(file), true) => format!("{severity} in {}. ", file.name),
        (Some(file), false) => format!("{severity} on line {} of {}. ", line.number, file.name),
    };
    let other = finding.facts.other_line.filter(|other| *other != line).and_then(|other| {
        let start = Lines::new(&sources.get(other.file as usize)?.text).start((other.number as usize).checked_sub(1)?);
        let onclick = wishing(Wish::Line(other.file as usize, start));
        Some(html! { <button class="button" {onclick}>{ format!("Line {}", other.number) }</button> })
    });
    let is_pictured = |element: &&Element| arrays.iter().any(|it| it.plane_of(element).is_some());
    let element = finding.facts.element.as_ref().filter(is_pictured).map(|element| {
        html! { <button class="button" onclick={wishing(Wish::Element)}>{ "Show " }<code>{ &element.text }</code></button> }
    });
    let mend = fix.as_ref().map(|fix| {
        let moves = &fix.step.moves;
        let titles = Vec::from_iter(moves.iter().map(|it| &*it.title)).join(". ");
        html! {
            <button class="button primary finding-fix" title={moves[0].why.clone()} onclick={wishing(Wish::Fix(fix.clone()))}>
                <span>{ "Fix: " }{ prose(&titles) }</span>
            </button>
        }
    });
    html! {
        <li class={severity.to_ascii_lowercase()}>
            <button class="finding-words" onclick={wishing(Wish::Line(line.file as usize, bytes.start))}>
                <span><b>{ label }</b>{ prose(&finding.message) }</span>
                if is_of_text(finding) {
                    <pre aria-hidden="true">{ source.and_then(|it| excerpt(&it.text, bytes)) }</pre>
                }
                if fix.is_none() {
                    <small>{ finding.hint.as_deref().map(prose) }</small>
                }
            </button>
            <div class="finding-actions">{ mend }{ other }{ element }</div>
        </li>
    }
}

/// The line that these bytes start on, with carets under them.
fn excerpt(text: &str, bytes: std::ops::Range<usize>) -> Option<Html> {
    let (before, after) = text.split_at_checked(bytes.start)?;
    let before: Vec<char> = before.rsplit('\n').next()?.trim_start().chars().map(plain).collect();
    let before = &before[before.len().saturating_sub(LEAD)..];
    let after = after.lines().next().unwrap_or_default();
    let line: String = before.iter().copied().chain(after.chars().map(plain).take(200)).collect();
    let width = after.char_indices().take_while(|it| it.0 < bytes.len()).take(200).count();
    Some(
        html! { <>{ line }<b>{ ["\n", &" ".repeat(before.len()), &"^".repeat(width.max(1))].concat() }</b></> },
    )
}
