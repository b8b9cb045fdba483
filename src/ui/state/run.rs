//! A forecast priced on a machine, and the summary of it that outlives a change.

use crate::model::{Breakdown, Machine};
use crate::platform::job::Forecast;
use crate::simulator::{Answer, Coverage, Report, Rules, Scope, has_tiled_rival};
use crate::trace::{Cause, plural, three_digits};
use std::rc::Rc;

#[derive(Debug, PartialEq)]
pub struct Priced {
    pub forecast: Rc<Forecast>,
    pub machine: Rc<Machine>,
    pub report: Report,
    /// `None` if the program stops, or nothing of it can be timed yet.
    pub run: Option<Run>,
}

/// So that an `Rc` of one equals itself without a walk through the trace, on every frame.
impl Eq for Priced {}

/// One bar of the chart, and one lane of the race.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// What the verdict weighs.
    pub cost: Breakdown,
    pub scope: Scope,
    answer: Answer,
    /// What is always said of it.
    summary: String,
    settings: Vec<String>,
    pub origin: Origin,
}

/// What a run came of. Two runs that read the same are the same, whatever this holds.
#[derive(Clone, Debug)]
pub struct Origin {
    pub forecast: Rc<Forecast>,
    pub machine: Rc<Machine>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Origin) -> bool {
        true
    }
}

impl Priced {
    pub fn new(forecast: Rc<Forecast>, machine: Rc<Machine>) -> Priced {
        let report = Report::new(&forecast.outcome, &forecast.request.sources, &machine);
        let run = report.verdict.weighed.map(|(scope, cost)| {
            let mut summary = match scope {
                Scope::Offloaded => plural(report.totals.copies().count, "copy", "copies"),
                Scope::Team(threads) => format!("{threads} threads"),
                Scope::Serial => "no GPU".to_owned(),
                Scope::Step => "one step".to_owned(),
                Scope::SoFar => "so far".to_owned(),
            };
            if cost.overlaps() {
                summary = format!("{summary} · queues hide {}", cost.overlap);
            }
            let settings = settings(&forecast, &machine, scope);
            let origin = Origin { forecast: forecast.clone(), machine: machine.clone() };
            Run { cost, scope, answer: report.verdict.answer, summary, settings, origin }
        });
        Priced { forecast, machine, report, run }
    }

    pub fn is_partial(&self) -> bool {
        self.report.coverage != Coverage::Complete
    }

    pub fn has_tiled_rival(&self) -> bool {
        has_tiled_rival(&self.forecast.outcome.trace.nodes, &self.machine)
    }

    pub fn copies_are_avoidable(&self) -> bool {
        let overlaps = self.report.times.whole().overlaps();
        !(self.is_partial() || overlaps)
            && self.report.totals.copies_needed < self.report.totals.copies().count
    }
}

impl Run {
    /// A wrong answer wins no race.
    pub fn counts(&self) -> bool {
        self.answer != Answer::Wrong
    }

    /// One step must never stand beside a whole run, on the same scale.
    pub fn is_comparable(&self, other: &Run) -> bool {
        self.scope == other.scope || !(self.scope.is_partial() || other.scope.is_partial())
    }

    /// Its copies, and whichever settings it does not share with `other`.
    pub fn beside(&self, other: &Run) -> String {
        let differing = self.settings.iter().filter(|ours| !other.settings.contains(ours));
        let wrong = (!self.counts()).then_some("wrong answer");
        let words = wrong.into_iter().chain([&*self.summary]);
        words.chain(differing.map(String::as_str)).collect::<Vec<_>>().join(" · ")
    }
}

fn settings(
    Forecast { request, knobs, .. }: &Forecast,
    machine: &Machine,
    scope: Scope,
) -> Vec<String> {
    let is_whole = matches!(scope, Scope::Team(_) | Scope::Serial);
    let mut settings = Vec::from_iter(request.sources.first().map(|file| file.name.clone()));
    settings.push(machine.title.clone());
    settings.extend([machine.bus.to_string(), knobs.size_in_words()]);
    settings.extend(knobs.steps().map(|steps| plural(steps.value, "step", "steps")));
    let others = knobs.others().filter(|dial| !knobs.roles.size.contains(&dial.name));
    settings.extend(others.map(|dial| format!("{} = {}", dial.name, dial.value)));
    settings.extend([
        format!("{}× kernels", three_digits(machine.kernel_speed())),
        format!("{}% on the CPU", three_digits(machine.cpu_share * 100.0)),
        plural(machine.cores.into(), "core", "cores"),
        format!("against {}", plural(machine.rival_cores.into(), "core", "cores")),
        if machine.has_latency() { "with latency" } else { "no latency" }.to_owned(),
        if request.rules == Rules::Nvidia { "nvidia" } else { "standard" }.to_owned(),
        if is_whole { "whole program" } else { "offloaded part" }.to_owned(),
    ]);
    settings.extend(machine.stages(Cause::Clause).then(|| "pageable".to_owned()));
    settings
}
