//! Lets a nest straight in, if an entry like this one changed nothing and found nothing, and its
//! arrays are as they were then. A pass is to a nest what a window is to one access.

use super::allocation::is_inside;
use super::hash::{QuickMap, mixed};
use super::nest::Sweep;
use super::races::Concern;
use super::reads::Use;
use super::validity::{Cells, Footprint};
use super::work::NestWork;
use super::{Call, Runtime};
use crate::analysis::Access;
use crate::codegen::{Lowering, NestSite, Site, SiteKind};
use crate::ir::{Line, Pointer, Side};
use crate::trace::Held;
use std::ops::{Range, RangeInclusive};
use std::{cell::Cell, collections::BTreeMap, rc::Rc};

/// Past this many, all are forgotten.
const MOST_PASSES: usize = 32_768;

#[derive(Default)]
pub struct Passes(QuickMap<u64, Rc<Pass>>);

/// How an entry was dealt with.
pub struct Ruling {
    pub lowering: Lowering,
    pub work: Option<Rc<NestWork>>,
    pub concern: Concern,
}

pub struct Pass {
    pub site: u32,
    line: Line,
    side: Side,
    arguments: Vec<i64>,
    pub ruling: Ruling,
    pub iterations: i64,
    streams: Vec<Leeway>,
    visits: Vec<Visit>,
    /// The ledger has heard of it, and learns nothing from a repeat until another copy is made.
    copies: u64,
    /// When its visits were last recorded.
    beat: Cell<u64>,
}

/// How far a stream's pointer may move.
struct Leeway {
    argument: usize,
    moves: RangeInclusive<i64>,
    address: i64,
}

struct Visit {
    reference: usize,
    number: usize,
    stamp: u64,
    line: Line,
    writes: bool,
    footprint: Footprint,
    /// All that it may reach, wherever its stream moves.
    range: Range<i64>,
}

/// What one line writes of one array.
pub struct Written {
    number: usize,
    line: Line,
    side: Side,
    range: Range<i64>,
}

impl Written {
    /// In the order of their last writes.
    pub fn by(passes: &[Rc<Pass>]) -> Vec<Written> {
        let (mut all, mut places) = (Vec::<Written>::new(), BTreeMap::new());
        for pass in passes.iter().rev() {
            for Visit { number, line, range, .. } in pass.visits.iter().rev().filter(|it| it.writes)
            {
                let (number, line, side) = (*number, *line, pass.side);
                let at = *places.entry((number, line)).or_insert(all.len());
                match all.get_mut(at) {
                    Some(it) => {
                        it.range = it.range.start.min(range.start)..it.range.end.max(range.end)
                    }
                    None => all.push(Written { number, line, side, range: range.clone() }),
                }
            }
        }
        all.reverse();
        all
    }
}

/// The same for all entries with these arguments, or for all whose pointers differ only by `moves`.
fn key(call: &Call, nest: &NestSite, moves: bool) -> u64 {
    let (mut sum, mut moving) = (call.number.into(), if moves { &nest.pointers[..] } else { &[] });
    for (at, word) in call.arguments.iter().enumerate() {
        let is_moving = moving.first() == Some(&at);
        moving = &moving[usize::from(is_moving)..];
        sum = mixed(sum, if is_moving { Pointer(*word).allocation() as i64 } else { *word });
    }
    sum
}

impl Pass {
    /// Gives each stream's address, and returns whether any has moved.
    fn fit(&self, call: &Call, addresses: &mut Vec<i64>) -> Option<bool> {
        let is_same =
            |mut part: Range<usize>| part.all(|at| self.arguments[at] == call.arguments[at]);
        (self.site == call.number).then_some(())?;
        let (mut from, mut has_moved) = (0, false);
        addresses.clear();
        for Leeway { argument, moves, address } in &self.streams {
            let by = call.arguments[*argument].wrapping_sub(self.arguments[*argument]);
            (moves.contains(&by) && is_same(from..*argument)).then_some(())?;
            addresses.push(address + by);
            (from, has_moved) = (argument + 1, has_moved || by != 0);
        }
        is_same(from..call.arguments.len()).then_some(has_moved)
    }

    /// As a [`Ticket`](crate::codegen::Ticket) has them.
    pub fn write_arguments(&self, may_move: bool, bytes: &mut Vec<u8>) {
        for (index, argument) in self.arguments.iter().enumerate() {
            let Some(stream) = self.streams.iter().find(|it| it.argument == index) else {
                bytes.extend(argument.to_le_bytes());
                continue;
            };
            let (back, on) = if may_move { stream.moves.clone().into_inner() } else { (0, 0) };
            bytes.extend(argument.wrapping_add(back).to_le_bytes());
            bytes.extend(((on - back) as u32).to_le_bytes());
            bytes.extend(((stream.address + back) as u32).to_le_bytes());
        }
    }

    /// Rows of one length share their work, which makes this quick.
    pub fn works_like(&self, other: &Pass) -> bool {
        let [own, its] = [self, other].map(|it| it.ruling.work.as_ref().map(Rc::as_ptr));
        own == its
    }
}

impl Runtime {
    /// Does all that [`Runtime::enter_nest`] would, if there is a pass. Returns a ticket too.
    pub(super) fn admit(
        &mut self,
        call: &mut Call,
        nest: &NestSite,
    ) -> Option<(Lowering, Option<u32>)> {
        let (key, pass, has_moved) = [false, true].into_iter().find_map(|moves| {
            let key = key(call, nest, moves);
            let pass = self.passes.0.get(&key)?.clone();
            let has_moved = pass.fit(call, &mut self.results)?;
            self.is_as_it_was(&pass, has_moved).then_some((key, pass, has_moved))
        })?;
        self.races.lets_in(pass.ruling.concern).then_some(())?;
        self.audit_nest();
        self.debts.repay(pass.site, pass.iterations);
        self.add_work_of(&pass, 1);
        self.record_visits(&pass, has_moved);
        let lowering = pass.ruling.lowering;
        if !nest.takes_tickets {
            self.rounds.interrupt();
            return Some((lowering, None));
        }
        Some((lowering, self.join_round((key, pass), has_moved, call.memory)))
    }

    /// Whether an entry that fits would be let in now, with nothing else to tell.
    pub(super) fn would_honour(&self, pass: &Pass, may_move: bool) -> bool {
        // Queues are told where a counted entry goes, and a ticket does not say.
        let is_untold = may_move && pass.ruling.work.is_some() && self.is_anything_queued();
        !is_untold && self.is_as_it_was(pass, may_move) && self.races.ignores(pass.ruling.concern)
    }

    /// The writes that wait in a log do not matter, since they only make more accesses quiet.
    fn is_as_it_was(&self, pass: &Pass, has_moved: bool) -> bool {
        let is_news = has_moved || pass.copies != self.copies_audited();
        let is_unchanged = |visit: &Visit| {
            let array = self.allocations.get(visit.number);
            array.is_some_and(|it| it.stamp == visit.stamp)
                && !(is_news && self.is_audited((visit.number, pass.side), visit.writes))
        };
        let may_move = pass.beat.get() == self.clock.beat;
        (may_move || !has_moved) && pass.visits.iter().all(is_unchanged)
    }

    pub(super) fn add_work_of(&mut self, pass: &Pass, times: u64) {
        if let Some(work) = &pass.ruling.work {
            self.add_nest_work(pass.line, work, times);
        }
    }

    pub(super) fn note_written(&mut self, it: &Written) {
        self.note_line_writing(it.number, it.line, it.side, it.range.clone());
    }

    /// If the entry `has_moved`, its addresses are the results.
    pub(super) fn record_visits(&mut self, pass: &Pass, has_moved: bool) {
        if pass.beat.replace(self.clock.beat) == self.clock.beat && pass.ruling.work.is_none() {
            return;
        }
        let sites = Rc::clone(&self.sites);
        let Site { kind: SiteKind::Nest(nest), .. } = &sites[pass.site as usize] else { return };
        let is_queued = self.is_anything_queued();
        for visit in pass.visits.iter().filter(|it| it.writes || is_queued) {
            let reference = &nest.references[visit.reference];
            let it = Use::by(reference, visit.number, pass.side);
            if reference.fills_footprint {
                let (stream, moved) = (reference.stream, self.results.get(reference.stream));
                let by =
                    moved.filter(|_| has_moved).map_or(0, |at| at - pass.streams[stream].address);
                self.order_code(it, || visit.footprint.shifted(by));
            }
            if visit.writes {
                self.note_writer(it, visit.range.clone());
            }
        }
    }

    /// The entry that has just been ruled on changed nothing. Its addresses are the results.
    pub(super) fn grant(&mut self, call: &Call, nest: &NestSite, sweeps: &[Sweep], ruling: Ruling) {
        if self.is_forecast || self.has_late_queues() {
            return;
        }
        let leeway = |(stream, argument)| Leeway {
            argument,
            moves: self.leeway(stream, sweeps, ruling.work.is_some()),
            address: self.results[stream],
        };
        let streams: Vec<Leeway> = nest.pointers.iter().copied().enumerate().map(leeway).collect();
        let visit = |sweep: &Sweep| {
            let moves = &streams[sweep.reference.stream].moves;
            Visit {
                reference: sweep.index,
                number: sweep.it.number,
                stamp: self.allocations[sweep.it.number].stamp,
                line: sweep.it.span.line,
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
        if self.passes.0.len() >= MOST_PASSES {
            self.passes.0.clear();
            self.rounds.forget();
        }
        let iterations = nest.iterations(call.arguments);
        let (site, line, side) = (call.number, call.span.line, call.side);
        let (arguments, copies, beat) =
            (call.arguments.to_vec(), self.copies_audited(), self.clock.beat.into());
        let pass =
            Pass { site, line, side, arguments, ruling, iterations, streams, visits, copies, beat };
        let pass = Rc::new(pass);
        if pass.streams.iter().any(|it| it.moves != (0..=0)) {
            self.passes.0.insert(key(call, nest, true), pass.clone());
        }
        self.passes.0.insert(key(call, nest, false), pass);
    }

    /// Streams that share an array with a write stay where they are, since their overlap matters.
    /// So do any that share one, if the entry's traffic has been `counted` from where they are.
    fn leeway(&self, stream: usize, sweeps: &[Sweep], counted: bool) -> RangeInclusive<i64> {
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
                    && (counted || [other, sweep].iter().any(|it| it.it.access == Access::Write))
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
