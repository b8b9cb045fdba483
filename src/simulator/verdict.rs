//! The one sentence, and its cause. A wrong answer outranks any speed-up.

use super::Outcome;
use crate::ir::Code;
use crate::model::{Breakdown, Machine, Seconds, Team, Term, Times};
use crate::runtime::{Coverage, Status};
use crate::trace::{Node, OpKind, Totals, grouped, plural, tally};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub answer: Answer,
    pub headline: String,
    /// The words of the headline that matter most.
    #[serde(skip)]
    pub gist: String,
    pub cause: String,
    /// What was compared, and the whole program's ratio. After a fault, the way to mend it.
    pub detail: String,
    /// What the verdict weighs, if it weighs anything.
    #[serde(skip)]
    pub weighed: Option<(Scope, Breakdown)>,
}

/// How much of a run a time covers, and what it is set against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The offloaded part, against the CPU alone.
    Offloaded,
    /// The whole program with this many threads, against one.
    Team(u32),
    /// The whole program, with nothing to set it against.
    Serial,
    /// The mean of the steps that a partial forecast followed.
    Step,
    /// The offloaded part, as far as a partial forecast followed it.
    SoFar,
}

impl Scope {
    pub fn is_partial(self) -> bool {
        matches!(self, Scope::Step | Scope::SoFar)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Faster,
    Slower,
    /// Within 1%.
    Same,
    /// No device operation took place, and no threads shared any work.
    NotOffloaded,
    /// A partial forecast ended before any device operation.
    Unknown,
    /// It finishes, but reads stale or unset data on the way.
    Wrong,
    /// It was rejected, or it stops with an error.
    Stopped,
}

impl Verdict {
    pub fn new(outcome: &Outcome, machine: &Machine) -> Verdict {
        let on_time = match &outcome.coverage {
            Coverage::Complete => Verdict::of_whole(&outcome.trace.nodes, machine),
            Coverage::Partial(reason) => Verdict::of_part(outcome, reason, machine),
        };
        let Some(fault) = outcome.fault() else { return on_time };
        let subject = if outcome.trace.is_offloaded() { "The GPU run" } else { "This program" };
        let (answer, link, gist) = match outcome.status {
            Status::Finished if fault.code == Code::OutOfMemory => {
                (Answer::Stopped, " runs", "out of memory")
            }
            Status::Finished => (Answer::Wrong, " gives a", "wrong answer"),
            Status::Failed => (Answer::Stopped, "", "stops with an error"),
            Status::Rejected => (Answer::Stopped, "", "cannot run"),
        };
        Verdict {
            answer,
            headline: format!("{subject}{link} {gist}"),
            gist: gist.into(),
            cause: fault.message.clone(),
            detail: fault.hint.clone().unwrap_or_default(),
            weighed: on_time.weighed.filter(|_| answer == Answer::Wrong),
        }
    }

    /// Its cause is then a finding, and its detail the hint.
    pub fn is_fault(&self) -> bool {
        matches!(self.answer, Answer::Wrong | Answer::Stopped)
    }

    fn of_whole(nodes: &[Node], machine: &Machine) -> Verdict {
        let times = Times::of(nodes, machine);
        let Some(cost) = times.offloaded else { return Verdict::of_host(nodes, times, machine) };
        Verdict {
            cause: format!("{}.{}", cause(&cost, &Totals::of(nodes)), caveat(nodes, machine)),
            detail: format!(
                "Modelled time of the offloaded part: {} against {}. Whole program: {}.",
                cost.total(),
                cost.on_cpu,
                ratio(times.whole().speed_up()).1,
            ),
            ..Verdict::weighing("The GPU run is", &rival(nodes, machine), Scope::Offloaded, cost)
        }
    }

    fn of_part(outcome: &Outcome, reason: &str, machine: &Machine) -> Verdict {
        let steps = outcome.trace.steps();
        let nodes = steps.map_or(&outcome.trace.nodes[..], |steps| steps.all);
        let detail = format!("Partial forecast, in modelled time. {reason}");
        let Some(cost) = Times::of(nodes, machine).offloaded else {
            return Verdict {
                answer: Answer::Unknown,
                headline: "Only a whole run can time this program".into(),
                gist: "a whole run".into(),
                cause: "The forecast ends before anything reaches the GPU.".into(),
                detail,
                weighed: None,
            };
        };
        let (subject, scope, count, within) = match steps.map(|steps| steps.count()) {
            Some(count) => (
                "A GPU step is",
                Scope::Step,
                count,
                format!("in {}", plural(count, "step", "steps")),
            ),
            None => ("So far, the GPU run is", Scope::SoFar, 1, "so far".to_owned()),
        };
        // What the rest of the run will need is not known.
        let totals = Totals { copies_needed: u64::MAX, ..Totals::of(nodes) };
        Verdict {
            cause: format!("{} {within}.{}", cause(&cost, &totals), caveat(nodes, machine)),
            detail,
            ..Verdict::weighing(
                subject,
                &rival(nodes, machine),
                scope,
                cost.scaled(1.0 / count as f64),
            )
        }
    }

    fn of_host(nodes: &[Node], times: Times, machine: &Machine) -> Verdict {
        let (whole, Team { threads, alone }) = (times.whole(), Team::of(nodes, machine));
        if alone.0 == 0.0 {
            return Verdict {
                answer: Answer::NotOffloaded,
                headline: "Nothing ran on the GPU".into(),
                gist: "Nothing".into(),
                cause: "No kernel was launched and nothing was copied.".into(),
                detail: format!("Modelled time on one CPU core: {}.", whole.total()),
                weighed: Some((Scope::Serial, whole)),
            };
        }
        let on_cpu = Times::of(nodes, &Machine { cores: 1, ..machine.clone() }).whole().total();
        let cost = Breakdown { on_cpu, ..whole };
        let cause = match cost.share(Seconds(on_cpu.0 - alone.0)) {
            _ if threads > machine.cores => {
                format!("They take turns on {}.", plural(machine.cores.into(), "core", "cores"))
            }
            _ if on_cpu < cost.total() => "Starting them costs more than they save.".to_owned(),
            ..0.005 => "The threads share nearly all of the work.".to_owned(),
            serial => format!("{} of its time is work that only one thread does.", percent(serial)),
        };
        let subject = format!("{threads} threads are");
        let competes = machine.has(Term::SharedBandwidth);
        let caveat = if competes { "" } else { ", if cores never compete for memory" };
        Verdict {
            cause: format!("{cause} Nothing ran on the GPU."),
            detail: format!(
                "Modelled time of the whole program: {} against {on_cpu}{caveat}.",
                cost.total()
            ),
            ..Verdict::weighing(&subject, "one", Scope::Team(threads), cost)
        }
    }

    /// The headline alone.
    fn weighing(subject: &str, rival: &str, scope: Scope, cost: Breakdown) -> Verdict {
        let (answer, gist) = ratio(cost.speed_up());
        let link = if answer == Answer::Same { "as" } else { "than" };
        let headline = format!("{subject} {gist} {link} {rival}");
        let (cause, detail) = Default::default();
        Verdict { answer, headline, gist, cause, detail, weighed: Some((scope, cost)) }
    }
}

/// The CPU is given each kernel as it is written. If one keeps tiles in shared memory, and the
/// order of a CPU's accesses counts, that is a faster rival than the plain kernel would meet.
pub fn has_tiled_rival(nodes: &[Node], machine: &Machine) -> bool {
    let is_tiled = |kind| matches!(kind, OpKind::Kernel(work) if work.warps.reused > work.bytes);
    (machine.has(Term::Caches) || machine.has(Term::Coalescing))
        && tally(nodes, &|op| is_tiled(op.kind))
}

fn rival(nodes: &[Node], machine: &Machine) -> String {
    match (machine.rival_cores, has_tiled_rival(nodes, machine)) {
        (1, false) => "the CPU".into(),
        (1, true) => "a tiled CPU run".into(),
        (cores, false) => format!("{cores} CPU cores"),
        (cores, true) => format!("a tiled run on {cores} cores"),
    }
}

fn caveat(nodes: &[Node], machine: &Machine) -> &'static str {
    match has_tiled_rival(nodes, machine) {
        true => " Tiles help the CPU too, so compare GPU times.",
        false => "",
    }
}

/// Under a factor of 1.5, a loss is the extra time in percent and a gain is the extra speed.
pub fn ratio(speed_up: f64) -> (Answer, String) {
    let (answer, word, factor) = match speed_up >= 1.0 {
        true => (Answer::Faster, "faster", speed_up),
        false => (Answer::Slower, "slower", 1.0 / speed_up),
    };
    let words = match factor {
        ..1.01 => return (Answer::Same, "about the same".into()),
        ..1.495 => format!("{:.0}% {word}", (factor - 1.0) * 100.0),
        ..9.95 => format!("{factor:.1}× {word}"),
        ..1e9 => format!("{}× {word}", grouped(factor.round() as u64)),
        _ => word.into(),
    };
    (answer, words)
}

/// Names the largest share of the time, and says how many copies were avoidable.
fn cause(cost: &Breakdown, totals: &Totals) -> String {
    let copies = totals.copies();
    let mut count = plural(copies.count, "copy", "copies");
    // Copies are cut into pieces on purpose, to overlap them.
    let overlaps = cost.overlaps();
    if totals.copies_needed < copies.count && !overlaps {
        count = format!("{count}; {} would do", grouped(totals.copies_needed));
    }
    let launches = plural(totals.launches, "launch", "launches");
    let cargo = match (copies.count, totals.scalar_copies) {
        (_, 0) => copies.bytes.to_string(),
        (0, scalars) => plural(scalars, "scalar", "scalars"),
        (_, scalars) => format!("{} and {}", copies.bytes, plural(scalars, "scalar", "scalars")),
    };
    let shares = [
        (cost.kernels, "goes on the kernels".to_owned()),
        (cost.copies(), format!("goes on moving {cargo} over the bus")),
        (cost.launches, format!("goes on the latency of {launches}")),
        (cost.host, "is work that stays on the CPU".to_owned()),
    ];
    let largest = shares.into_iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0));
    match largest.filter(|(time, _)| time.0 > 0.0) {
        // Shares that overlap add up to more than the whole.
        Some((_, what)) if overlaps => {
            format!("Queues hide {}. The most time {what}: {count}", cost.overlap)
        }
        Some((time, what)) => {
            format!("{} of its time {what}: {count}", percent(cost.share(time)))
        }
        None => count,
    }
}

/// Never rounds a part up to the whole.
fn percent(share: f64) -> String {
    match share * 100.0 {
        100.0.. => "All".into(),
        99.95.. => "Nearly all".into(),
        near @ 99.0.. => format!("{near:.1}%"),
        rest => format!("{rest:.0}%"),
    }
}
