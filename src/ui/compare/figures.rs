//! How two programs compare: the verdict, their bars, their figures and what they print.

use super::listing::LETTERS;
use crate::model::Breakdown;
use crate::platform::contrast::{Agreement, Answers, Contrast};
use crate::platform::job::Forecast;
use crate::simulator::{Answer, Scope, Status, ratio};
use crate::trace::plural;
use crate::ui::results::{Bars, Entry};
use crate::ui::state::{Priced, abridged};
use crate::ui::widgets::{Icon, cells, prose};
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub contrast: Rc<Contrast>,
    pub is_running: bool,
}

#[component]
pub fn Figures(Props { contrast, is_running }: &Props) -> Html {
    let Contrast { sides, answers } = &**contrast;
    let priced =
        sides.each_ref().map(|it| Priced::new(it.clone(), it.request.machine.clone().into()));
    let weighed = weighed(&priced);
    // A run finds faults that a forecast cannot, such as a race.
    let outcomes = |side: usize| {
        [&sides[side]].into_iter().chain(answers.iter().map(move |it| &it.runs[side]))
    };
    let fault = (0..2).find_map(|side| {
        outcomes(side).find_map(|it| Some((side, it.outcome.status, it.outcome.fault()?)))
    });
    let (headline, cause) = match (fault, weighed) {
        (Some((side, status, fault)), _) => {
            let what = match status {
                Status::Finished => "gives a wrong answer",
                Status::Failed => "stops with an error",
                Status::Rejected => "cannot run",
            };
            (
                format!("{} {what}", LETTERS[side]),
                format!("Line {}: {}", fault.span.line.number, fault.message),
            )
        }
        (None, Some((_, [a, b]))) => {
            let (answer, gist) = ratio(Breakdown { on_cpu: a.total(), ..b }.speed_up());
            let link = if answer == Answer::Same { "as" } else { "than" };
            let is_fair = sides[0].extent() == sides[1].extent();
            let caveat = if is_fair { "" } else { " Their sizes or steps differ." };
            let times = format!("A takes {} and B {}, modelled.", a.total(), b.total());
            (format!("B is {gist} {link} A"), times + &kernels_alone([a, b], &gist) + caveat)
        }
        (None, None) => ("Only a whole run can time these".into(), String::new()),
    };
    let entries = |costs: [Breakdown; 2]| {
        Rc::new(vec![Entry::named("A", costs[0]), Entry::named("B", costs[1])])
    };
    html! {
        <>
            <div role="status" aria-label="Comparison">
                <h2 class={classes!(fault.map(|_| "fault"))}>{ headline }</h2>
                <p>{ prose(&cause) }</p>
                { agreement(answers.as_ref(), sides, *is_running) }
            </div>
            if let Some((title, costs)) = weighed {
                <div class="charts"><div class="totals"><Bars {title} entries={entries(costs)} dispatch={Callback::noop()} /></div></div>
            }
            { table(&priced) }
            for (letter, run) in LETTERS.into_iter().zip(answers.iter().flat_map(|it| &it.runs)) {
                <div class="printed">
                    <b>{ letter }</b>
                    <pre role="group" tabindex="0" aria-label={format!("Output of {letter}")}>{ abridged(run.outcome.stdout.as_bytes()) }</pre>
                </div>
            }
        </>
    }
}

/// Copies that both make can hide what a better kernel has gained.
fn kernels_alone([a, b]: [Breakdown; 2], overall: &str) -> String {
    let (answer, gist) = ratio(a.kernels.0 / b.kernels.0);
    match a.kernels.0 > 0.0 && b.kernels.0 > 0.0 && answer != Answer::Same && gist != overall {
        true => format!(" B’s kernels alone are {gist}."),
        false => String::new(),
    }
}

/// The same stretch of both, and its name. One step must never stand beside a whole run.
fn weighed([a, b]: &[Priced; 2]) -> Option<(&'static str, [Breakdown; 2])> {
    let (first, second) = a.run.as_ref().zip(b.run.as_ref())?;
    match (first.scope, second.scope) {
        (Scope::Offloaded, Scope::Offloaded) => {
            Some(("Offloaded part, modelled", [first.cost, second.cost]))
        }
        (Scope::Step, Scope::Step) => Some(("One step, modelled", [first.cost, second.cost])),
        _ if a.is_partial() || b.is_partial() => None,
        _ => Some(("Whole program, modelled", [a, b].map(|it| it.report.times.whole()))),
    }
}

fn extent(Forecast { knobs, .. }: &Forecast) -> String {
    let steps = knobs.steps().map(|it| format!(", {}", plural(it.value, "step", "steps")));
    format!("{}{}", knobs.size_in_words(), steps.unwrap_or_default())
}

fn agreement(answers: Option<&Answers>, sides: &[Rc<Forecast>; 2], is_running: bool) -> Html {
    let Some(Answers { runs, agreement }) = answers else {
        let why = if is_running {
            "Running both, to compare their output…"
        } else {
            "Too large to run here, so the output is not compared."
        };
        return html! { <p class="agreement">{ why }</p> };
    };
    let (class, icon, words) = match agreement {
        Agreement::Same => ("same", Some(Icon::Tick), "Same output".to_owned()),
        Agreement::Differs(line) => {
            ("differs", Some(Icon::Warning), format!("Output differs on line {line}"))
        }
        Agreement::Unknown => ("unknown", None, "No output to compare".to_owned()),
    };
    let mut sizes = Vec::from_iter(runs.iter().map(|it| extent(it)));
    sizes.dedup();
    let is_reduced = (0..2).any(|side| runs[side].knobs != sides[side].knobs);
    html! {
        <p class={classes!("agreement", class)}>
            <strong>{ icon.map(Icon::html) }{ words }</strong>
            { is_reduced.then(|| format!(" at {}", sizes.join(" and at "))) }
        </p>
    }
}

fn table(priced: &[Priced; 2]) -> Html {
    let row = |name: &'static str, unit: &str, cell: &dyn Fn(&Priced) -> Html| {
        let value = (!unit.is_empty()).then(|| format!("{name} ({unit})"));
        let cell = |it: &Priced| {
            if it.report.status == Status::Rejected { cells::text("") } else { cell(it) }
        };
        html! { <tr><th scope="row" data-value={value}>{ name }</th>{ for priced.iter().map(cell) }</tr> }
    };
    let lines = |it: &Priced| {
        let lines = it.forecast.request.sources.iter().flat_map(|file| file.text.lines());
        cells::count(lines.filter(|line| !line.trim().is_empty()).count() as u64)
    };
    html! {
        <table class="sheet" data-export="Side by side">
            if priced.iter().any(Priced::is_partial) {
                <caption>{ "As far as a forecast could follow" }</caption>
            }
            { cells::head(&["Figure", "A|", "B|"]) }
            <tbody>
                { row("Size", "", &|it| cells::text(extent(&it.forecast))) }
                { row("Machine", "", &|it| cells::text(format!("{}, {}", it.machine.name, it.machine.bus))) }
                { row("Lines", "", &lines) }
                { row("Copies in", "", &|it| cells::count(it.report.totals.to_device.count)) }
                { row("Copies out", "", &|it| cells::count(it.report.totals.to_host.count)) }
                if priced.iter().any(|it| it.report.totals.scalar_copies > 0) {
                    { row("Scalar copies", "", &|it| cells::count(it.report.totals.scalar_copies)) }
                }
                { row("Data moved", "bytes", &|it| cells::bytes(it.report.totals.copies().bytes)) }
                { row("Launches", "", &|it| cells::count(it.report.totals.launches)) }
                { row("Kernel time", "s, modelled", &|it| cells::seconds(it.report.seconds.kernels)) }
                { row("Whole time", "s, modelled", &|it| cells::seconds(it.report.seconds.total)) }
            </tbody>
        </table>
    }
}
