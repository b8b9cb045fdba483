//! Finds iterations of a parallel loop that touch the same element, where one of them writes it.
//!
//! Most nests are cleared or convicted on entry, by their footprint. Any other parallel loop is
//! watched access by access. Iterations really run in order, so each gets the next number of one
//! count, and an earlier access ran side by side with this one if it falls inside an open parallel
//! loop, but before that loop's present iteration. Inside a block of threads, it did if it was
//! another thread's and no barrier has come since.
//!
//! The first race in a loop ends the run, which starts again with that loop in lockstep.

mod explain;
mod proof;
mod shadow;
mod sweeps;

use explain::Clash;

use super::nest::{self, Sweep};
use super::reads::Use;
use super::{Call, Halt, Runtime};
use crate::analysis::Access;
use crate::codegen::NestSite;
use crate::ir::{Diagnostic, Span, WARP_SIZE};
use shadow::{Element, Seen, Shadow, Who};
use std::{collections::BTreeMap, ops::Range};

/// A loop in the text is watched until it has made this many accesses, over all its runs.
const ACCESSES_WATCHED: u32 = 250_000;
/// The run that is under way by then is watched on, up to this many. Shared memory is not, since
/// every block uses it alike.
const ACCESSES_IN_A_RUN: u32 = 4_000_000;

#[derive(Default)]
pub struct Races {
    /// The site of the loop being watched.
    watching: Option<u32>,
    spent: BTreeMap<u32, u32>,
    /// Its footprint has cleared all but shared memory.
    is_only_shared: bool,
    now: u32,
    /// For each open parallel loop, when it began and when its present iteration did.
    loops: Vec<(u32, u32)>,
    block: Option<Block>,
    shadow: Shadow,
    second_write: Option<SecondWrite>,
}

/// The block of threads that is taking turns.
#[derive(Clone, Copy, Default)]
struct Block {
    thread: u16,
    /// When its threads last met, and when each warp's did.
    barrier: u32,
    warp_sync: u32,
}

/// Storing the same value twice is harmless, and the value is only known once it has been stored.
struct SecondWrite {
    address: u32,
    before: [u8; 8],
    bytes: usize,
    number: usize,
    offset: i64,
    /// This write's site, and the earlier one's.
    sites: [u32; 2],
    is_in_block: bool,
}

/// What a nest has that could race.
#[derive(Clone, Copy, Default)]
pub struct Concern {
    in_shared: bool,
    elsewhere: bool,
    /// Its own iterations keep apart.
    is_proved: bool,
}

/// A reason for a run to start over.
pub struct Race {
    pub finding: Diagnostic,
    /// The outermost parallel loop that has it, unless it is a race with queued work.
    pub in_loop: Option<Span>,
}

impl Races {
    pub fn is_watching(&self) -> bool {
        self.watching.is_some()
    }

    /// Whether the loop being watched has had its share, so that shared memory is watched no more.
    fn is_spent(&self) -> bool {
        let spent = self.watching.and_then(|site| self.spent.get(&site));
        spent.is_some_and(|spent| *spent >= ACCESSES_WATCHED)
    }

    /// Whether a nest can run with no watch on it. Before any iteration has begun, a nest that
    /// starts is the watched loop itself.
    pub fn lets_in(&mut self, concern: Concern) -> bool {
        if concern.is_proved && self.loops.is_empty() {
            self.stop();
        }
        self.ignores(concern)
    }

    pub fn ignores(&self, concern: Concern) -> bool {
        let is_open =
            (concern.in_shared && !self.is_spent()) || (concern.elsewhere && !self.is_only_shared);
        !(is_open && self.is_watching())
    }

    fn stop(&mut self) {
        (self.watching, self.block, self.now) = (None, None, 0);
        self.is_only_shared = false;
        self.loops.clear();
        self.shadow.clear();
    }

    pub fn become_thread(&mut self, thread: u16) {
        self.block.get_or_insert_default().thread = thread;
    }

    pub fn met(&mut self, whole_block: bool) {
        self.now += 1;
        let block = self.block.get_or_insert_default();
        block.warp_sync = self.now;
        block.barrier = if whole_block { self.now } else { block.barrier };
    }

    fn is_in_other_iteration(&self, seen: Seen, depth: usize) -> bool {
        self.loops
            .iter()
            .take(depth)
            .any(|(began, present)| (*began..*present).contains(&seen.time))
    }

    fn is_by_other_thread(&self, seen: Seen) -> bool {
        let (Some(block), Some((_, began))) = (self.block, self.loops.first()) else {
            return false;
        };
        let has_met = |warp| warp == warp_of(block.thread) && seen.time < block.warp_sync;
        seen.time >= block.barrier.max(*began)
            && match seen.by {
                Who::Thread(thread) => thread != block.thread && !has_met(warp_of(thread)),
                Who::Warp(warp) => !has_met(warp),
                Who::Many => true,
            }
    }

    /// Of two reads, the one that a later write is likelier to race with.
    fn joined(&self, earlier: Seen, this: Seen) -> Seen {
        let by = match (earlier.by, this.by) {
            _ if !self.is_by_other_thread(earlier) => return earlier,
            (Who::Thread(a), Who::Thread(b)) if warp_of(a) == warp_of(b) => Who::Warp(warp_of(a)),
            (Who::Warp(warp), Who::Thread(b)) if warp == warp_of(b) => earlier.by,
            _ => Who::Many,
        };
        Seen { by, time: this.time, ..earlier }
    }
}

fn warp_of(thread: u16) -> u16 {
    thread / WARP_SIZE as u16
}

impl Runtime {
    /// Returns whether the loop is being watched, as [`Runtime::iteration`] does.
    pub(super) fn begin_watch(&mut self, call: &mut Call) -> bool {
        if self.races.spent.get(&call.number).is_none_or(|spent| *spent < ACCESSES_WATCHED)
            && !self.races.is_watching()
        {
            self.close_windows(call.memory);
            self.races.watching = Some(call.number);
        }
        self.races.is_watching()
    }

    pub(super) fn end_watch(&mut self, call: &mut Call) -> Result<(), Halt> {
        self.judge_second_write(call)?;
        self.races.stop();
        Ok(())
    }

    pub(super) fn iteration(&mut self, call: &Call, depth: usize) -> bool {
        let races = &mut self.races;
        races.now += 1;
        let began =
            races.loops.get(depth).filter(|_| call.arguments[0] > 0).map_or(races.now, |it| it.0);
        races.loops.truncate(depth);
        races.loops.extend(races.watching.map(|_| (began, races.now)));
        // Iterations that touch nothing are not free either.
        if races.now > 4 * ACCESSES_IN_A_RUN || (races.is_only_shared && races.is_spent()) {
            races.spent.extend(races.watching.map(|site| (site, ACCESSES_WATCHED)));
            races.stop();
        }
        races.is_watching()
    }

    /// Returns whether the next such access must be seen too.
    pub(super) fn watch_access(
        &mut self,
        call: &mut Call,
        it: Use,
        depth: usize,
        bytes: Range<i64>,
        address: u32,
    ) -> Result<bool, Halt> {
        self.judge_second_write(call)?;
        let (races, array) = (&mut self.races, &self.allocations[it.number]);
        let Some(site) = races.watching.filter(|_| !array.is_private) else { return Ok(false) };
        let spent = races.spent.entry(site).or_default();
        if if array.is_shared { *spent >= ACCESSES_WATCHED } else { races.is_only_shared } {
            return Ok(false);
        }
        *spent += 1;
        let (is_last, size) = (*spent >= ACCESSES_IN_A_RUN, bytes.end - bytes.start);
        // What follows an inner loop comes after all of its iterations.
        races.now += u32::from(races.loops.len() > depth);
        let Some(&mut earlier) = races.shadow.element(array.serial, bytes.start, size) else {
            races.spent.insert(site, ACCESSES_IN_A_RUN);
            races.stop();
            return Ok(true);
        };
        let depth = if array.is_shared { 0 } else { depth };
        let beside = |seen: Seen| {
            (races.is_in_other_iteration(seen, depth) || races.is_by_other_thread(seen))
                .then_some(seen)
        };
        let (read, write, writes) =
            (beside(earlier.read), beside(earlier.write), it.access == Access::Write);
        let by = races.block.map_or(Who::Many, |block| Who::Thread(block.thread));
        let this = Seen { time: races.now, site: call.number, by };
        let after = match writes {
            true => Element { write: this, ..earlier },
            false => {
                Element { read: read.map_or(this, |read| races.joined(read, this)), ..earlier }
            }
        };
        races
            .shadow
            .element(array.serial, bytes.start, size)
            .into_iter()
            .for_each(|it| *it = after);
        if let Some(other) = read.filter(|_| writes).or(write) {
            let is_in_block = races.is_by_other_thread(other);
            if writes && read.is_none() {
                let (mut before, sites) = ([0; 8], [call.number, other.site]);
                let (number, offset, bytes) = (it.number, bytes.start, size as usize);
                call.memory.read(address, &mut before[..bytes]);
                races.second_write = Some(SecondWrite {
                    address,
                    before,
                    bytes,
                    number,
                    offset,
                    sites,
                    is_in_block,
                });
            } else {
                // The other iteration wrote it and then read it, and this one begins by writing it.
                let is_scratch = writes && write.is_some_and(|write| write.time == other.time);
                let clash = Clash {
                    offset: bytes.start,
                    other: self.sites[other.site as usize].span.line,
                    other_writes: !writes,
                    is_scratch: is_scratch && !is_in_block,
                    is_in_block,
                };
                return Err(self.raced(it, clash, self.sites[site as usize].span));
            }
        }
        if is_last {
            races.stop();
        }
        Ok(true)
    }

    fn judge_second_write(&mut self, call: &mut Call) -> Result<(), Halt> {
        let Some(write) = self.races.second_write.take() else { return Ok(()) };
        let mut after = write.before;
        call.memory.read(write.address, &mut after[..write.bytes]);
        let known = self.races.watching.zip(self.allocations.get(write.number));
        let Some((watched, array)) = known.filter(|_| after != write.before) else { return Ok(()) };
        let [own, other, watched] =
            [write.sites[0], write.sites[1], watched].map(|site| &self.sites[site as usize]);
        let (name, span, side) = (&array.name, own.span, own.side);
        let clash = Clash {
            offset: write.offset,
            other: other.span.line,
            other_writes: true,
            is_scratch: false,
            is_in_block: write.is_in_block,
        };
        let it = Use { number: write.number, name, span, side, access: Access::Write };
        Err(self.raced(it, clash, watched.span))
    }

    /// Returns whether the watch goes on. A stray contest here is one in shared memory.
    pub(super) fn judge_contests(&mut self, call: &Call, nest: &NestSite) -> bool {
        let arguments = nest.with_constants(call.arguments);
        let sweeps = nest::sweeps(call, nest, &arguments[2..]);
        if self.races.loops.is_empty() && proof::keeps_apart(&self.not_private(&sweeps), nest) {
            self.races.is_only_shared = true;
            if !nest.stray_contests {
                self.races.stop();
            }
        }
        self.races.is_watching()
    }

    /// A sure race ends a run here.
    pub(super) fn judge_races(
        &mut self,
        sweeps: &[Sweep],
        nest: &NestSite,
    ) -> Result<Concern, Halt> {
        let Some(in_loop) = nest.watched else { return Ok(Concern::default()) };
        let common = self.not_private(sweeps);
        let [in_shared, elsewhere] = [true, false].map(|is_shared| {
            let is_there = |it: &Sweep| self.allocations[it.it.number].is_shared == is_shared;
            nest.stray_contests
                || common.iter().any(|it| it.reference.contest.is_some() && is_there(it))
        });
        if let Some((it, clash)) = proof::sure_race(&common, nest) {
            if !self.is_forecast {
                return Err(self.raced(it, clash, in_loop));
            }
            self.findings.add(it.name, self.race_finding(it, clash, in_loop));
        }
        let is_proved = !nest.stray_contests && proof::keeps_apart(&common, nest);
        Ok(Concern { in_shared, elsewhere, is_proved })
    }

    fn not_private<'a, 's>(&self, sweeps: &'a [Sweep<'s>]) -> Vec<&'a Sweep<'s>> {
        let is_private =
            |it: &Sweep| self.allocations.get(it.it.number).is_some_and(|it| it.is_private);
        sweeps.iter().filter(|it| !is_private(it)).collect()
    }

    fn raced(&self, it: Use, clash: Clash, in_loop: Span) -> Halt {
        Halt::Raced(
            Race { finding: self.race_finding(it, clash, in_loop), in_loop: Some(in_loop) }.into(),
        )
    }
}
