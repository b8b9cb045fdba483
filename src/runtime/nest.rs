//! Checks a nest's whole footprint on entry, and picks how its loops will run.
//!
//! Whatever cannot be settled for the footprint as a whole sends a run to the checked lowering,
//! where each access answers for itself.

use super::allocation::overlap;
use super::pass::Ruling;
use super::reads::Use;
use super::reorder::is_safe_for_simd;
use super::traffic::Entry;
use super::validity::{Cells, Footprint};
use super::{Call, Halt, Runtime};
use crate::analysis::Access;
use crate::codegen::{GiveUp, Lowering, NestReference, NestSite, Ticket};
use crate::ir::Pointer;
use crate::trace::Held;
use std::ops::Range;

/// One reference of a nest, with this entry's pointers and trip counts.
#[derive(Clone)]
pub struct Sweep<'s> {
    pub reference: &'s NestReference,
    /// Among the nest's references.
    pub index: usize,
    pub it: Use<'s>,
    /// The byte that the first iteration touches.
    pub offset: i64,
    pub strides: &'s [i64],
    pub chain: &'s [usize],
    pub trips: &'s [i64],
    pub range: Range<i64>,
    /// For each of the reference's guarded loops, the first and last iteration that reach it.
    stretches: &'s [[i64; 2]],
}

/// What the state on entry says about one sweep.
enum Verdict {
    Quiet,
    /// It certainly happens, and finds these states.
    Finds(Cells),
    /// It would matter, but it may not happen, or the nest may write there first.
    Unsure,
}

impl Sweep<'_> {
    /// Each loop's stride, first iteration and count, within the guards or not.
    fn loops(&self, is_guarded: bool) -> impl Iterator<Item = (i64, i64, i64)> {
        self.strides.iter().zip(self.chain).map(move |(stride, level)| {
            let at = self.reference.guarded.iter().position(|it| it == level && is_guarded);
            let [first, last] = at.map_or([0, self.trips[*level] - 1], |at| self.stretches[at]);
            (*stride, first, last.saturating_sub(first).saturating_add(1))
        })
    }

    /// `None` if it is never reached.
    fn reach(&self, is_guarded: bool) -> Option<Range<i64>> {
        self.reach_by(self.loops(is_guarded))
    }

    fn reach_by(&self, mut loops: impl Iterator<Item = (i64, i64, i64)>) -> Option<Range<i64>> {
        let one = self.offset..self.offset + i64::from(self.reference.bytes);
        loops.try_fold(one, |range, (stride, first, count)| {
            let (skip, reach) = (stride.saturating_mul(first), stride.saturating_mul(count - 1));
            let moved = |end: i64, by: i64| end.saturating_add(skip).saturating_add(by);
            (count > 0).then(|| moved(range.start, reach.min(0))..moved(range.end, reach.max(0)))
        })
    }

    /// The bytes that it reaches without the loops that move it by whole periods.
    pub fn within(&self, period: i64) -> Range<i64> {
        let inside = self.loops(false).filter(|(stride, ..)| stride % period != 0);
        self.reach_by(inside).unwrap_or(self.range.clone())
    }

    pub fn footprint(&self) -> Footprint {
        let start =
            self.loops(true).fold(self.offset, |at, (stride, first, _)| at + stride * first);
        let loops = self.loops(true).map(|(stride, _, count)| (stride, count));
        Footprint::new(start, self.reference.bytes.into(), loops)
    }

    /// The stride and level of each loop that moves it, shortest first.
    pub fn moves(&self) -> Vec<(i64, usize)> {
        let mut moves = Vec::new();
        for (stride, level) in self
            .strides
            .iter()
            .zip(self.chain)
            .filter(|(stride, level)| **stride != 0 && self.trips[**level] > 1)
        {
            moves.insert(
                moves.partition_point(|(other, _): &(i64, usize)| other.abs() < stride.abs()),
                (*stride, *level),
            );
        }
        moves
    }

    pub fn keeps_step_with(&self, other: &Sweep) -> bool {
        (self.chain, self.strides) == (other.chain, other.strides)
    }

    pub fn meets(&self, other: &Sweep) -> bool {
        self.it.number == other.it.number && overlap(&self.range, &other.range)
    }
}

impl Runtime {
    pub(super) fn enter_nest(&mut self, call: &mut Call, nest: &NestSite) -> Result<i64, Halt> {
        if let Some((lowering, ticket)) = self.admit(call, nest) {
            return Ok(lowering as i64 | i64::from(ticket.unwrap_or(0)) << Ticket::ANSWER_SHIFT);
        }
        self.rounds.interrupt();
        let iterations = nest.iterations(call.arguments);
        if !self.debts.affords(call, nest, iterations) {
            return Ok(Lowering::Checked as i64);
        }
        let lowering = self.rule_on(call, nest)?;
        if lowering != Lowering::Checked {
            self.debts.repay(call.number, iterations);
        }
        Ok(lowering as i64)
    }

    fn rule_on(&mut self, call: &mut Call, nest: &NestSite) -> Result<Lowering, Halt> {
        let stamp = self.allocations.stamp;
        let arguments = nest.with_constants(call.arguments);
        let in_bounds = [arguments[0] != 0, arguments[1] != 0];
        let mut sweeps = sweeps(call, nest, &arguments[2..]);
        let sure: Vec<Sweep> =
            sweeps.iter().filter(|it| !it.reference.is_assumed).cloned().collect();
        let entry = Entry { levels: &nest.work, trips: &arguments[2..], sweeps: &sure };
        let work = (!nest.work.is_empty()).then(|| self.nest_work(call, &entry));
        if self.sample.is_some() {
            return Ok(Lowering::Checked);
        }
        if sweeps
            .iter()
            .any(|sweep| self.allocations.get(sweep.it.number).is_some_and(|it| it.log.is_some()))
        {
            // Reading a log takes as long as its whole array, and a block is a small part of that.
            if nest.is_of_threads {
                return Ok(Lowering::Checked);
            }
            self.close_windows(call.memory);
        }
        self.audit_nest();
        let (mut addresses, mut placed) = (vec![None; nest.streams.len()], Vec::new());
        // SIMD code loads the lanes that a guard turns away too, so they must be in memory.
        let mut is_all_in_memory = true;
        for sweep in sweeps.drain(..) {
            let Some(reached) = sweep.reach(true) else {
                is_all_in_memory = false;
                continue;
            };

            self.bring_pages(sweep.it, &reached);
            let resident = self
                .allocations
                .get(sweep.it.number)
                .and_then(|it| it.resident(call.side, &reached));
            match resident.filter(|_| in_bounds[usize::from(!sweep.reference.certain)]) {
                Some(resident) => {
                    let address =
                        resident.address(sweep.offset - i64::from(sweep.reference.offset));
                    if addresses[sweep.reference.stream]
                        .replace(address)
                        .is_some_and(|other| other != address)
                    {
                        return Ok(Lowering::Checked);
                    }
                    let shift =
                        i64::from(resident.start.unwrap_or_default()) - resident.range.start;
                    is_all_in_memory &= self.heap.spans(
                        sweep.range.start.saturating_add(shift)
                            ..sweep.range.end.saturating_add(shift),
                    );
                    if let [inner, outer] = *sweep.strides {
                        self.allocations[sweep.it.number].note_sweep([inner, outer]);
                    }
                    placed.push(sweep);
                }
                None if self.is_forecast => self.forecast_stray(&sweep)?,
                None => return Ok(Lowering::Checked),
            }
        }
        let concern = self.judge_races(&placed, nest)?;
        if !(self.races.lets_in(concern) || self.watch_sweeps(&placed, nest, concern))
            || placed.iter().any(|it| self.is_early(it.it, &it.range))
        {
            return Ok(Lowering::Checked);
        }
        let verdicts: Vec<Verdict> =
            (0..placed.len()).map(|index| self.judge(&placed, index, nest)).collect();
        if !self.is_forecast && verdicts.iter().any(|it| matches!(it, Verdict::Unsure)) {
            return Ok(Lowering::Checked);
        }
        self.carry_out(call, &placed, &verdicts);
        for sweep in placed.iter().filter(|it| !it.reference.covered) {
            self.audit_access(sweep.it, sweep.reference.certain, &|| sweep.footprint());
        }
        self.results.clear();
        self.results.extend(
            addresses.iter().map(|address| i64::from(address.flatten().unwrap_or_default())),
        );
        let is_safe = is_all_in_memory && is_safe_for_simd(&placed, nest);
        let lowering = if is_safe { Lowering::Simd } else { Lowering::Scalar };
        let is_quiet = |(sweep, verdict): (&Sweep, &Verdict)| {
            matches!(verdict, Verdict::Quiet) || sweep.it.access == Access::Write
        };
        if stamp == self.allocations.stamp && placed.iter().zip(&verdicts).all(is_quiet) {
            self.grant(call, nest, &placed, Ruling { lowering, work, concern });
        }
        Ok(lowering)
    }

    /// A reference that leaves its array, or the part of it that this side has.
    fn forecast_stray(&mut self, sweep: &Sweep) -> Result<(), Halt> {
        let allocation = self.allocations.get(sweep.it.number).filter(|it| it.is_on(sweep.it.side));
        match (sweep.reference.certain, allocation.map(|it| it.bytes)) {
            (true, None) => self.locate(sweep.it, &sweep.range).map(drop),
            (true, Some(_)) => Err(Halt::GaveUp(GiveUp::LeavesArray, sweep.it.span.line)),
            (false, bytes) => {
                bytes.into_iter().for_each(|_| self.guess_anywhere(sweep.it));
                Ok(())
            }
        }
    }

    fn judge(&mut self, sweeps: &[Sweep], index: usize, nest: &NestSite) -> Verdict {
        let (sweep, it) = (&sweeps[index], sweeps[index].it);
        if sweep.reference.covered {
            return Verdict::Quiet;
        }
        if sweep.reference.certain && it.access == Access::Write {
            return Verdict::Finds(Cells::NONE);
        }
        let (quiet, faults) = (self.quiet(it), self.faults(it));
        let validity = &mut self.allocations[it.number].validity;
        let found = Some(validity.all())
            .filter(|all| all.is_within(quiet))
            .unwrap_or_else(|| validity.cells(&sweep.footprint()));
        let unset = Cells::held(it.side, Held::Unset);
        let carries = it.access == Access::Carry && found.meets(unset);
        let may_be_written_first = || {
            let same_turn = |(at, other): (usize, &Sweep)| {
                at > index && other.offset == sweep.offset && other.keeps_step_with(sweep)
            };
            let mut writes = sweeps
                .iter()
                .enumerate()
                .filter(|(_, other)| other.it.access == Access::Write && other.meets(sweep));
            nest.stray_writes || !writes.all(same_turn)
        };
        let can_carry = || {
            sweeps
                .get(index + 1)
                .is_some_and(|write| write.keeps_step_with(sweep) || found.is_within(unset))
        };
        match it.access {
            _ if found.is_within(quiet) => Verdict::Quiet,
            Access::Write => Verdict::Unsure,
            _ if !found.meets(faults) && !carries => Verdict::Finds(found),
            _ if !sweep.reference.certain
                || may_be_written_first()
                || (carries && !can_carry()) =>
            {
                Verdict::Unsure
            }
            _ => Verdict::Finds(found),
        }
    }

    /// Every read is judged on the state before the nest, and then the writes take effect.
    fn carry_out(&mut self, call: &mut Call, sweeps: &[Sweep], verdicts: &[Verdict]) {
        let mut carried: Vec<(usize, Footprint)> = Vec::new();
        for (index, (sweep, verdict)) in sweeps.iter().zip(verdicts).enumerate() {
            let it = sweep.it;
            if sweep.reference.fills_footprint {
                self.order_code(it, || sweep.footprint());
            }
            match verdict {
                Verdict::Finds(found) if it.access != Access::Write => {
                    let (footprint, unset) = (sweep.footprint(), Cells::held(it.side, Held::Unset));
                    self.report_read(it, &footprint);
                    if it.access == Access::Carry && found.meets(unset) {
                        let write = &sweeps[index + 1];
                        let pieces = self.allocations[it.number].validity.find(
                            &footprint,
                            unset,
                            usize::MAX,
                        );
                        match found.is_within(unset) {
                            true => carried.push((index + 1, write.footprint())),
                            false => carried.extend(pieces.iter().map(|(_, piece)| {
                                (index + 1, piece.shifted(write.offset - sweep.offset))
                            })),
                        }
                    }
                    self.guess(it, &footprint);
                }
                Verdict::Unsure if it.access != Access::Write => self.guess(it, &sweep.footprint()),
                _ => {}
            }
        }
        if !carried.is_empty() {
            self.close_windows(call.memory);
        }
        for (index, sweep) in
            sweeps.iter().enumerate().filter(|(_, it)| it.it.access == Access::Write)
        {
            self.keep_replaced(call, sweep.it, &sweep.range);
            self.note_writer(sweep.it, sweep.range.clone());
            match verdicts[index] {
                Verdict::Finds(_) => self.mark_written(sweep.it, &sweep.footprint()),
                Verdict::Unsure => self.guess(sweep.it, &sweep.footprint()),
                Verdict::Quiet if !carried.is_empty() && sweep.reference.certain => {
                    self.mark_written(sweep.it, &sweep.footprint())
                }
                Verdict::Quiet => {}
            }
            carried
                .iter()
                .filter(|(write, _)| *write == index)
                .for_each(|(_, piece)| self.mark_unset(sweep.it, piece));
        }
    }
}

/// Leaves out the references in loops that do not run.
pub fn sweeps<'s>(call: &Call, nest: &'s NestSite, arguments: &'s [i64]) -> Vec<Sweep<'s>> {
    let (trips, mut rest) = arguments.split_at(nest.levels);
    let streams: Vec<&[i64]> =
        nest.streams.iter().filter_map(|it| rest.split_off(..1 + it.chain.len())).collect();
    let sweeps = nest.references.iter().enumerate().filter_map(|(index, reference)| {
        let (chain, pointer) =
            (&nest.streams[reference.stream].chain[..], Pointer(streams[reference.stream][0]));
        let it = Use::by(reference, pointer.allocation(), call.side);
        let (offset, strides) =
            (pointer.offset() + i64::from(reference.offset), &streams[reference.stream][1..]);
        let stretches = rest.split_off(..2 * reference.guarded.len())?.as_chunks().0;
        let sweep =
            Sweep { reference, index, it, offset, strides, chain, trips, range: 0..0, stretches };
        Some(Sweep { range: sweep.reach(false)?, ..sweep })
    });
    sweeps.collect()
}
