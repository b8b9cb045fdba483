//! Lets a nest straight in, if an entry like this one changed nothing and found nothing, and its
//! arrays are as they were then. A pass is to a nest what a window is to one access.

use super::allocation::is_inside;
use super::hash::{QuickMap, mixed};
use super::nest::Sweep;
use super::races::Concern;
use super::reads::Use;
use super::validity::{Cells, Footprint};
use super::{Call, Runtime};
use crate::analysis::Access;
use crate::codegen::{Lowering, NestSite};
use crate::ir::Pointer;
use crate::trace::{Held, Work};
use std::ops::{Range, RangeInclusive};

/// Past this many, all are forgotten.
const MOST_PASSES: usize = 32_768;

#[derive(Default)]
pub struct Passes(QuickMap<u64, Box<Pass>>);

/// How an entry was dealt with.
pub struct Ruling {
    pub lowering: Lowering,
    pub work: Option<[Work; 2]>,
    pub concern: Concern,
}

struct Pass {
    site: u32,
    arguments: Vec<i64>,
    ruling: Ruling,
    streams: Vec<Leeway>,
    visits: Vec<Visit>,
    /// The ledger has heard of it, and learns nothing from a repeat until another copy is made.
    copies: u64,
    /// When its visits were last recorded.
    beat: u64,
}

/// How far a stream's pointer may move. Only a tallied nest's may, since no work depends on it.
struct Leeway {
    argument: usize,
    moves: RangeInclusive<i64>,
    address: i64,
}

struct Visit {
    reference: usize,
    number: usize,
    stamp: u64,
    writes: bool,
    footprint: Footprint,
    /// All that it may reach, wherever its stream moves.
    range: Range<i64>,
}

/// The same for all the entries that one pass could let in.
fn key(call: &Call, nest: &NestSite) -> u64 {
    let (mut sum, mut moving) = (call.number.into(), &nest.pointers[..]);
    for (at, word) in call.arguments.iter().enumerate() {
        let is_moving = nest.work.is_empty() && moving.first() == Some(&at);
        moving = &moving[usize::from(is_moving)..];
        sum = mixed(sum, if is_moving { Pointer(*word).allocation() as i64 } else { *word });
    }
    sum
}

impl Runtime {
    /// Does all that [`Runtime::enter_nest`] would, if there is a pass.
    pub(super) fn admit(&mut self, call: &Call, nest: &NestSite) -> Option<Lowering> {
        let mut passes = std::mem::take(&mut self.passes);
        let lowering =
            passes.0.get_mut(&key(call, nest)).and_then(|it| self.honour(it, call, nest));
        self.passes = passes;
        lowering
    }

    fn honour(&mut self, pass: &mut Pass, call: &Call, nest: &NestSite) -> Option<Lowering> {
        if pass.site != call.number {
            return None;
        }
        let (mut from, mut has_moved) = (0, false);
        self.results.clear();
        for Leeway { argument, moves, address } in &pass.streams {
            let by = call.arguments[*argument].wrapping_sub(pass.arguments[*argument]);
            if !moves.contains(&by) || !is_same(pass, call, from..*argument) {
                return None;
            }
            self.results.push(address + by);
            (from, has_moved) = (argument + 1, has_moved || by != 0);
        }
        let is_as_it_was = |visit: &Visit| {
            let array = self.allocations.get(visit.number);
            array.is_some_and(|it| it.stamp == visit.stamp && it.log.is_none())
                && !((has_moved || pass.copies != self.copies_audited())
                    && self.is_audited((visit.number, call.side), visit.writes))
        };
        let is_new_beat = pass.beat != self.clock.beat;
        if !is_same(pass, call, from..call.arguments.len())
            || (has_moved && is_new_beat)
            || !pass.visits.iter().all(is_as_it_was)
            || !self.races.lets_in(pass.ruling.concern)
        {
            return None;
        }
        self.audit_nest();
        if let Some([work, streams]) = pass.ruling.work {
            self.add_with_streams(call.span.line, work, streams);
        }
        if is_new_beat || pass.ruling.work.is_some() {
            pass.beat = self.clock.beat;
            let is_queued = self.queue.is_some() || !self.pending.is_empty();
            for visit in pass.visits.iter().filter(|it| it.writes || is_queued) {
                self.record_visit(call, nest, visit);
            }
        }
        Some(pass.ruling.lowering)
    }

    fn record_visit(&mut self, call: &Call, nest: &NestSite, visit: &Visit) {
        let reference = &nest.references[visit.reference];
        let it = Use::by(reference, visit.number, call.side);
        if reference.certain {
            self.order_code(it, || visit.footprint.clone());
        }
        if it.access == Access::Write {
            self.note_writer(it, visit.range.clone());
        }
    }

    /// The entry that has just been ruled on changed nothing. Its addresses are the results.
    pub(super) fn grant(&mut self, call: &Call, nest: &NestSite, sweeps: &[Sweep], ruling: Ruling) {
        if self.is_forecast || self.has_late_queues() {
            return;
        }
        let leeway = |(stream, argument)| Leeway {
            argument,
            moves: if ruling.work.is_none() { self.leeway(stream, sweeps) } else { 0..=0 },
            address: self.results[stream],
        };
        let streams: Vec<Leeway> = nest.pointers.iter().copied().enumerate().map(leeway).collect();
        let visit = |sweep: &Sweep| {
            let moves = &streams[sweep.reference.stream].moves;
            Visit {
                reference: sweep.index,
                number: sweep.it.number,
                stamp: self.allocations[sweep.it.number].stamp,
                writes: sweep.it.access == Access::Write,
                footprint: sweep.footprint(),
                range: sweep.range.start + moves.start()..sweep.range.end + moves.end(),
            }
        };
        let visits: Vec<Visit> = sweeps.iter().map(visit).collect();
        for (sweep, visit) in sweeps.iter().zip(&visits) {
            if sweep.it.access == Access::Write {
                self.note_writer(sweep.it, visit.range.clone());
            }
        }
        let (site, arguments, beat) = (call.number, call.arguments.to_vec(), self.clock.beat);
        if self.passes.0.len() == MOST_PASSES {
            self.passes.0.clear();
        }
        let copies = self.copies_audited();
        let pass = Pass { site, arguments, ruling, streams, visits, copies, beat };
        self.passes.0.insert(key(call, nest), pass.into());
    }

    /// Streams that share an array with a write stay where they are, since their overlap matters.
    fn leeway(&self, stream: usize, sweeps: &[Sweep]) -> RangeInclusive<i64> {
        let own = sweeps.iter().filter(|it| it.reference.stream == stream);
        let each = own.map(|sweep @ Sweep { it, range, .. }| {
            let array = &self.allocations[it.number];
            let mut stretch = array.resident(it.side, range)?.range;
            let quiet = self.quiet(*it);
            if !array.validity.all().is_within(quiet | Cells::held(it.side, Held::Absent)) {
                let (cell, alike) = array.validity.stretch(range.start, quiet);
                quiet.has(cell).then_some(())?;
                stretch = alike.start.max(stretch.start)..alike.end.min(stretch.end);
            }
            let is_rival = |other: &Sweep| {
                other.it.number == it.number
                    && other.reference.stream != stream
                    && [other, sweep].iter().any(|it| it.it.access == Access::Write)
            };
            (is_inside(range, &stretch) && !sweeps.iter().any(is_rival))
                .then(|| [stretch.start - range.start, stretch.end - range.end])
        });
        let narrowed = each.map(Option::unwrap_or_default);
        let [back, on] =
            narrowed.reduce(|a, b| [a[0].max(b[0]), a[1].min(b[1])]).unwrap_or_default();
        back..=on
    }
}

fn is_same(pass: &Pass, call: &Call, part: Range<usize>) -> bool {
    part.into_iter().all(|at| pass.arguments[at] == call.arguments[at])
}
