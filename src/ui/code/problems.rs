//! What the simulator found, under the code: the page's one list of findings.

use super::desk::Desk;
use super::finding::Finding;
use crate::ir::{Code, Diagnostic, Severity};
use crate::platform::errand::{Errand, Found};
use crate::simulator::Request;
use crate::simulator::repair::Fix;
use crate::trace::ArrayShape;
use crate::ui::errand::use_errand;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use yew::prelude::*;

/// Findings, and the request that they are about.
#[derive(Clone, Default, PartialEq)]
pub struct Checked {
    pub findings: Rc<Vec<Diagnostic>>,
    pub request: Rc<Request>,
    /// Those that the kitchens can picture.
    pub arrays: Rc<Vec<ArrayShape>>,
}

/// A request to show a place in the shown file.
#[derive(Clone, Copy, PartialEq)]
pub struct Jump {
    pub byte: usize,
    /// Of the workspace. The request lapses with the next change.
    pub revision: u32,
}

impl Checked {
    /// The one that the user chose, or else the first of the gravest.
    pub fn foremost<'a>(&'a self, chosen: Option<&'a Diagnostic>) -> Option<&'a Diagnostic> {
        let faults = self.findings.iter().filter(|it| it.severity != Severity::Advice);
        chosen.filter(|it| self.findings.contains(it)).or(faults.min_by_key(|it| it.severity))
    }

    /// Whether the program compiles, and has a fault that an edit might mend.
    pub fn may_be_mended(&self) -> bool {
        let is_mendable =
            |it: &Diagnostic| it.severity != Severity::Advice && it.code != Code::Limit;
        self.findings.iter().any(is_mendable) && !self.findings.iter().any(is_of_text)
    }
}

/// Such a finding is about a few characters, not about what a line does.
pub fn is_of_text(finding: &Diagnostic) -> bool {
    matches!(finding.code, Code::Syntax | Code::Invalid | Code::NotSimulated)
}

/// What the user asks of a finding.
#[derive(Clone, PartialEq)]
pub enum Wish {
    /// With the file and the byte.
    Line(usize, usize),
    Element,
    Fix(Rc<Fix>),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
    pub checked: Checked,
    pub hidden: bool,
    pub on_wish: Callback<(Diagnostic, Wish)>,
}

#[component]
pub fn Problems(Props { desk, checked, hidden, on_wish }: &Props) -> Html {
    let Checked { findings, request, arrays } = checked;
    // A slider that moves changes the request, but seldom the findings or their fixes.
    let places = Vec::from_iter(findings.iter().map(|it| (it.code, it.span)));
    let asked = use_memo((request.sources.clone(), request.rules, places), |_| {
        checked.may_be_mended().then(|| Errand::Fixes(Request::clone(request)))
    });
    let answer = use_errand(Option::clone(&asked));
    let is_current = desk.read().draft().files == request.sources;
    let fixes = match &answer.last {
        Some((_, Found::Fixes(fixes))) if is_current && !answer.is_pending => &fixes[..],
        _ => &[],
    };
    // Hidden, not absent: Yew loses its place when an empty component's neighbour is replaced.
    let is_blank = request.sources.iter().all(|file| file.text.trim().is_empty());
    let hidden = *hidden || findings.is_empty() || is_blank;
    html! {
        <ul class="code-problems" aria-label="Problems" aria-busy={answer.is_pending.to_string()} {hidden}>
            for finding in findings.iter() {
                <Finding
                    finding={finding.clone()}
                    {request}
                    {arrays}
                    fix={fixes.iter().find(|fix| fix.is_for(finding)).cloned()}
                    {on_wish}
                />
            }
        </ul>
    }
}

/// Once the list has had a frame to come into view.
pub fn focus_findings() {
    gloo::timers::callback::Timeout::new(0, || {
        let first = gloo::utils::document().query_selector(".finding-words").ok().flatten();
        first
            .and_then(|it| it.dyn_into::<web_sys::HtmlElement>().ok())
            .into_iter()
            .for_each(|it| _ = it.focus());
    })
    .forget();
}
