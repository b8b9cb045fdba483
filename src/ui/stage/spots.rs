//! Marks a finding's element on a memory's picture, while the playhead is at its step.

use super::bitmap::Form;
use crate::ir::{Diagnostic, Notation, Side};
use crate::simulator::{Outcome, Subject};
use crate::ui::state::Script;
use yew::prelude::*;

/// Further down than this, the label goes above the ring.
const LOW: f64 = 0.6;

#[derive(Clone, PartialEq)]
pub struct Spot {
    /// Fractions of the picture, across and down.
    at: [f64; 2],
    is_column: bool,
    element: String,
}

/// The same finding in this outcome, which may be of a smaller run and name another element.
pub fn counterpart<'a>(finding: &Diagnostic, outcome: &'a Outcome) -> Option<&'a Diagnostic> {
    let key = |it: &Diagnostic| (it.code, it.span, it.facts.name.clone());
    outcome.findings.iter().find(|it| key(it) == key(finding))
}

/// Of this chapter's findings that lie in the pictured plane on this side, the one that is sought,
/// or else the first.
pub fn spot(
    outcome: &Outcome,
    sought: Option<&Diagnostic>,
    subject: &Subject,
    script: &Script,
    chapter: u64,
    side: Side,
) -> Option<Spot> {
    let shape = outcome.arrays.iter().find(|it| it.name == subject.shape.name)?;
    let is_here = |it: &&Diagnostic| {
        it.facts.side == Some(side) && script.chapter_of(&it.facts) == Some(chapter)
    };
    let findings = sought.into_iter().chain(&outcome.findings);
    let mut elements = findings.filter(is_here).filter_map(|it| it.facts.element.as_ref());
    let element = elements.find(|it| shape.plane_of(it) == Some(subject.plane))?;
    let extents = [0, 1].map(|axis| shape.extents.get(axis).copied().unwrap_or(1));
    let cell = [element.index % extents[0], element.index / extents[0] % extents[1]];
    let [across, down] = [0, 1].map(|axis| (cell[axis] as f64 + 0.5) / extents[axis] as f64);
    let form = Form::of(extents);
    let is_turned =
        form == Form::Numbers && (extents[1] == 1 || shape.notation != Notation::Brackets);
    let at = if is_turned { [down, across] } else { [across, down] };
    Some(Spot { at, is_column: form == Form::Plot, element: element.text.clone() })
}

impl Spot {
    /// Whether it may lie where a memory's stamp usually goes.
    pub fn is_high(&self) -> bool {
        !self.is_column && self.at[1] <= LOW
    }

    pub fn html(&self) -> Html {
        let [across, down] = self.at;
        let class =
            classes!("spot", self.is_column.then_some("column"), (down > LOW).then_some("low"));
        html! {
            <span
                {class}
                style={format!("--across:{across};--down:{down}")}
                role="img"
                aria-label={format!("The finding is at {}", self.element)}
            ><code>{ &self.element }</code></span>
        }
    }
}
