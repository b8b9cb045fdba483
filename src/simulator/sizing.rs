//! How much a run asks of a browser, and smaller sizes that ask less.

use super::{Coverage, Executor, Knobs, Outcome, Request, Status, forecast};
use crate::trace::{Bytes, Op, OpKind, Tally, Totals, tally};

/// What a phone's browser can be expected to give a page.
const BROWSER_MEMORY: Bytes = Bytes(400_000_000);
/// A run that a browser ends in about half a minute.
const PATIENCE: Effort = Effort(700e9);
/// The bytes that take as long to stream as a flop, and as a copy or launch however small.
const BYTES_A_FLOP: f64 = 2.0;
const BYTES_A_BEAT: f64 = 20_000.0;
/// What a loop is taken to need when neither the forecast nor a knob says.
const USUAL_STEPS: u64 = 1000;
const SMALLEST_PICTURE: u64 = 16;
/// By rank: small enough to run in a moment, and large enough for a field to change plainly.
const COMPARED_SIZES: [u64; 4] = [40_000, 40_000, 200, 32];
const COMPARED_STEPS: u64 = 1000;

/// The simulator's own work, as so many bytes streamed. It has nothing to do with modelled time.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Effort(f64);

impl Effort {
    /// A run that ends in a moment.
    pub const SLIGHT: Effort = Effort(4e9);

    /// Of a partial forecast, this is an estimate: the steps followed stand for the rest.
    pub fn of(outcome: &Outcome, knobs: &Knobs) -> Effort {
        let of = |nodes| tally(nodes, &Effort::of_op).0;
        let unseen = outcome.trace.steps().map_or(0.0, |steps| {
            let more = expected_steps(outcome, knobs).saturating_sub(steps.count());
            of(steps.all) * more as f64 / steps.count() as f64
        });
        Effort(of(&outcome.trace.nodes) + unseen)
    }

    fn of_op(op: &Op) -> Effort {
        let bytes = match op.kind {
            OpKind::Host(work) | OpKind::Shared { work, .. } | OpKind::Kernel(work) => {
                (work.bytes.0 as f64).max(work.flops as f64 * BYTES_A_FLOP)
            }
            // A copy reads and writes each of its bytes.
            OpKind::Copy { bytes, .. } => 2.0 * bytes.0 as f64,
            _ => 0.0,
        };
        Effort(bytes + Totals::of_op(op).beats() as f64 * BYTES_A_BEAT)
    }
}

impl Tally for Effort {
    fn then(self, next: Self) -> Self {
        Effort(self.0 + next.0)
    }

    fn times(self, count: u64) -> Self {
        Effort(self.0 * count as f64)
    }
}

/// How many steps the time loop takes, or may take if the forecast is partial.
pub fn expected_steps(outcome: &Outcome, knobs: &Knobs) -> u64 {
    let followed = outcome.trace.steps().map_or(0, |steps| steps.count());
    match outcome.coverage {
        Coverage::Complete => followed,
        Coverage::Partial(_) => knobs.steps().map_or(USUAL_STEPS, |it| it.value).max(followed),
    }
}

/// Above 1 for a run that is too large or too long for a browser.
fn load(outcome: &Outcome, knobs: &Knobs) -> f64 {
    let memory = outcome.peak_memory.0 as f64 / BROWSER_MEMORY.0 as f64;
    memory.max(Effort::of(outcome, knobs).0 / PATIENCE.0)
}

pub fn is_within_patience(foreseen: &Outcome, knobs: &Knobs) -> bool {
    load(foreseen, knobs) <= 1.0
}

/// If the run that `full` foretells is too large or too long for a browser, its knobs at the
/// largest power of two that is neither, or failing that at the smallest size that helps.
pub fn pictured_size(
    request: &Request,
    knobs: &Knobs,
    full: &Outcome,
    executor: &mut dyn Executor,
) -> Option<Knobs> {
    let (mut size, mut least, mut best) = (knobs.size()?.value, load(full, knobs), None);
    while least > 1.0 && size > SMALLEST_PICTURE {
        size = 1 << (size - 1).ilog2();
        let mut smaller = knobs.clone();
        smaller.resize(size);
        let outcome = forecast(&smaller.applied_to(request), executor);
        let load = load(&outcome, &smaller);
        if is_as_sound(&outcome, full) && (load <= 1.0 || load < 0.9 * least) {
            (least, best) = (load, Some(smaller));
        }
    }
    best
}

/// Knobs at which the program can be run a few times in a moment, if there are any.
pub fn compared_size(
    request: &Request,
    knobs: &Knobs,
    full: &Outcome,
    executor: &mut dyn Executor,
) -> Option<Knobs> {
    let is_slight = |outcome: &Outcome, knobs: &Knobs| {
        Effort::of(outcome, knobs) <= Effort::SLIGHT && outcome.peak_memory <= BROWSER_MEMORY
    };
    let mut small = knobs.clone();
    if is_slight(full, knobs) {
        return Some(small);
    }
    let most = COMPARED_SIZES[knobs.roles.rank];
    if knobs.size().is_some_and(|size| size.value > most) {
        small.resize(most);
    }
    if let Some(steps) = knobs.steps() {
        small.set(&steps.name, steps.value.min(COMPARED_STEPS));
    }
    loop {
        let outcome = forecast(&small.applied_to(request), executor);
        if !is_as_sound(&outcome, full) {
            return None;
        }
        if is_slight(&outcome, &small) {
            return Some(small);
        }
        // A solver with many arrays does far more for each cell than one stencil does.
        small.resize(Some(small.size()?.value / 2).filter(|half| *half >= SMALLEST_PICTURE)?);
    }
}

/// A program may take its size for granted, as when it prints `a(500)`.
fn is_as_sound(smaller: &Outcome, full: &Outcome) -> bool {
    smaller.status != Status::Rejected && (smaller.fault().is_none() || full.fault().is_some())
}
