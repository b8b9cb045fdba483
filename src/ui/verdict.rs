//! The one sentence, its cause, and what is known of the answer.

use super::state::{Live, Phase, Priced};
use super::widgets::{Icon, prose};
use crate::ir::{Code, Severity};
use crate::platform::job::{Comparison, Sizing};
use crate::simulator::{Answer, Scope, Status, Verdict};
use crate::syntax::{Directives, Language};
use crate::trace::plural;
use std::rc::Rc;
use yew::prelude::*;

/// With more letters than these, a line needs smaller type to stay in the card.
const LONG_CAUSE: usize = 80;
const LONG_DETAIL: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
    pub live: Live,
    pub is_typing: bool,
    /// Brings the program's output into view.
    pub on_details: Callback<()>,
    /// Brings the list of findings into view.
    pub on_findings: Callback<()>,
}

#[component]
pub fn VerdictCard(props: &Props) -> Html {
    let report = &props.priced.report;
    let Verdict { answer, headline, gist, cause, detail, .. } = &report.verdict;
    let (before, after) = headline.split_once(gist).unwrap_or_default();
    let is_blank = props.priced.forecast.request.sources.iter().all(|it| it.text.trim().is_empty());
    let is_unfinished = report.status == Status::Rejected && (props.is_typing || is_blank);
    let unfinished =
        report.findings.first().filter(|_| is_unfinished).map(|found| match is_blank {
            true => "a program".to_owned(),
            false => format!("line {}", found.line),
        });
    let tone = match answer {
        _ if unfinished.is_some() => "level",
        Answer::Faster => "faster",
        Answer::Slower => "slower",
        Answer::Same | Answer::NotOffloaded | Answer::Unknown => "level",
        Answer::Wrong | Answer::Stopped => "wrong",
    };
    // A text's own faults do not say where they are.
    let place = report.findings.first().filter(|_| report.status == Status::Rejected);
    let place = place.filter(|_| unfinished.is_none()).map(|it| format!("Line {}: ", it.line));
    let is_wordy = cause.chars().count() > LONG_CAUSE || detail.chars().count() > LONG_DETAIL;
    let class = classes!(
        "card",
        "verdict",
        report.verdict.is_fault().then_some("fault"),
        is_wordy.then_some("wordy")
    );
    html! {
        <section {class} data-tone={tone}>
            <div role="status" aria-label="Verdict">
                if let Some(awaited) = unfinished {
                    <h2>{ "Waiting for " }<em>{ awaited }</em></h2>
                } else {
                    <h2 style={format!("--letters:{}", headline.chars().count())}>{ before }<em>{ gist }</em>{ after }</h2>
                }
                if is_blank {
                    <p class="cause">{ "Paste or type one, in Fortran, C or CUDA." }</p>
                } else {
                    <p class="cause">{ place }{ prose(cause) }{ prose(way_on(&props.priced)) }</p>
                    <p class="detail">{ prose(detail) }</p>
                }
            </div>
            { badge(props) }
        </section>
    }
}

/// What to try, for a program that has yet to use the GPU.
fn way_on(Priced { report, forecast, .. }: &Priced) -> &'static str {
    let request = &forecast.request;
    if report.verdict.answer != Answer::NotOffloaded
        || request.directives == Directives::Ignored
        || request.is_cuda()
    {
        return "";
    }
    match (0..request.sources.len()).find_map(|file| Language::of_file(&request.sources, file)) {
        Some(Language::C) => " Try `#pragma acc parallel loop` above a loop.",
        _ => " Try `!$acc parallel loop` above a loop.",
    }
}

fn badge(Props { priced, live, on_details, on_findings, .. }: &Props) -> Html {
    let onclick = on_details.reform(|_| ());
    if priced.report.verdict.answer == Answer::Wrong {
        let is_compared = !priced.forecast.request.is_cuda();
        let label = if is_compared { "See how it differs" } else { "See the output" };
        return html! { <button class="button see-difference" {onclick}>{ label }</button> };
    }
    if let Some(caution) = caution(priced, live) {
        let is_listed = priced.report.findings.iter().any(|it| it.severity == Severity::Warning);
        let (onclick, place) = match is_listed && !matches!(live.phase, Phase::Crashed(_)) {
            true => (on_findings.reform(|_| ()), "See under the code"),
            false => (onclick, "See Output"),
        };
        return html! {
            <button class="answer-badge caution" {onclick}>
                <strong>{ Icon::Warning.html() }{ caution }</strong>
                <span>{ place }</span>
            </button>
        };
    }
    let Some((is_sound, claim, grounds)) = claim(priced, live) else { return Html::default() };
    html! {
        <p class={classes!("answer-badge", is_sound.then_some("sound"))}>
            <strong>{ is_sound.then(|| Icon::Tick.html()) }{ claim }</strong>
            <span>{ grounds }</span>
        </p>
    }
}

/// What may be wrong, which stands beside the verdict and never in its place.
fn caution(priced: &Priced, live: &Live) -> Option<String> {
    let findings = priced.report.findings.iter();
    let warnings = Vec::from_iter(findings.filter(|it| it.severity == Severity::Warning));
    let is_of_rules = |code| matches!(code, Code::DependsOnRules | Code::MissingReduction);
    let differs = live.comparison.as_ref().is_some_and(|it| it.difference.output.is_some());
    Some(match warnings[..] {
        _ if matches!(live.phase, Phase::Crashed(_)) => "Simulator failed".into(),
        _ if priced.report.verdict.answer == Answer::Stopped => return None,
        [_, ..] if warnings.iter().all(|it| is_of_rules(it.code)) => "Depends on rules".into(),
        [only] if only.code == Code::Limit => "Run cut short".into(),
        [] if differs => "Output differs".into(),
        [] => return None,
        _ => plural(warnings.len() as u64, "warning", "warnings"),
    })
}

/// Validity tracking says that no bad value was read. Only a comparison says that outputs agree,
/// and only at the size that it was made at.
fn claim(priced: &Priced, live: &Live) -> Option<(bool, &'static str, String)> {
    if priced.report.status != Status::Finished {
        return None;
    }
    if priced.is_partial() {
        let grounds = match (&live.phase, live.sizing()) {
            (_, Sizing::Reduced { .. } | Sizing::Oversize { .. }) => "Only a full-size run can",
            (Phase::Running, _) => "The run under way will",
            _ => "Only a whole run can",
        };
        return Some((false, "Partial forecast", format!("{grounds} give the total")));
    }
    if priced.forecast.request.directives == Directives::Ignored {
        return Some((false, "Directives ignored", "Change that under More".into()));
    }
    let grounds = match (&live.comparison, &live.phase) {
        (Some(comparison), _) => agreement(comparison, priced),
        _ if priced.forecast.request.is_cuda() => "For CUDA, output is not compared".into(),
        (None, Phase::Running | Phase::Comparing) => "Comparing output with the CPU’s…".into(),
        (None, _) => "Output not compared with the CPU’s".into(),
    };
    match priced.run.as_ref()?.scope {
        Scope::Offloaded => Some((true, "No stale reads", grounds)),
        Scope::Team(_) => Some((true, "No fault found", grounds)),
        _ => None,
    }
}

fn agreement(Comparison { knobs, difference }: &Comparison, priced: &Priced) -> String {
    let full = &priced.forecast.knobs;
    let at = match (knobs.size(), knobs.steps()) {
        (size, Some(steps)) if size == full.size() && Some(steps) != full.steps() => {
            format!(" over {}", plural(steps.value, "step", "steps"))
        }
        (Some(_), _) => format!(" at {}", knobs.size_in_words()),
        (None, _) => String::new(),
    };
    let rival = if priced.forecast.outcome.trace.is_offloaded() { "the CPU" } else { "one thread" };
    match (difference.agreeing, difference.timed) {
        (0, _) => "It prints nothing to compare".into(),
        (_, 0) => format!("Same output as {rival}{at}"),
        _ => format!("Same output as {rival}{at}, times apart"),
    }
}
