//! Makes queued work late, so that a read which does not wait for it finds what was there before.
//!
//! Queued work is really done at once. Keeping the bytes that it replaces has a cost, so that is
//! only done in a run that has started over after meeting such a read.

use super::heap::{Contents, Room};
use super::queues::{Pending, Writer};
use super::reads::Use;
use super::{Call, Race, Runtime};
use crate::analysis::Access;
use crate::ir::Code;
use std::ops::Range;

/// After this many, the work is taken to be in time, so that a long run with the fault still ends.
const MOST_EARLY_READS: u32 = 2_000_000;

#[derive(Default)]
pub struct Late {
    is_on: bool,
    early_reads: u32,
    /// Oldest first.
    replaced: Vec<Replaced>,
}

/// What some bytes held before one line's queued work wrote to them.
struct Replaced {
    by: Writer,
    range: Range<i64>,
    room: Room,
    beat: u64,
}

impl Replaced {
    fn address(&self, offset: i64) -> u32 {
        self.room.address.unwrap_or_default() + (offset - self.range.start) as u32
    }
}

impl Runtime {
    pub fn with_late_queues(mut self, is_on: bool) -> Runtime {
        self.late.is_on = is_on;
        self
    }

    pub(super) fn has_late_queues(&self) -> bool {
        self.late.is_on
    }

    /// The reason to start over, if the findings from this one on hold any.
    pub(super) fn unordered_since(&self, known: usize) -> Option<Race> {
        let mut new =
            self.findings.all[known..].iter().filter(|_| !self.late.is_on && !self.is_forecast);
        let finding = new.find(|it| it.code == Code::UnorderedAccess)?.clone();
        Some(Race { finding, in_loop: None })
    }

    /// Comes before a write that may be queued.
    pub(super) fn keep_replaced(&mut self, call: &mut Call, it: Use, range: &Range<i64>) {
        let Some(queue) = self.queue.filter(|_| self.late.is_on && it.access == Access::Write)
        else {
            return;
        };
        let by = (it.number, it.side, it.span.line, queue);
        let is_same = |old: &Replaced| old.by == by && old.range == *range;
        if self.late.replaced.iter().any(|old| is_same(old) && old.beat == self.clock.beat) {
            return;
        }
        for old in std::mem::take(&mut self.late.replaced) {
            let is_wanted =
                old.beat == self.clock.beat || self.pending.iter().any(|it| it.is_write_by(old.by));
            match is_wanted && !is_same(&old) {
                true => self.late.replaced.push(old),
                false => self.heap.give_back(old.room),
            }
        }
        let (bytes, resident) =
            (range.end - range.start, self.allocations[it.number].resident(it.side, range));
        if let Some(from) = resident.and_then(|it| it.address(range.start))
            && let Some(room) = self.heap.take(bytes as u64, Contents::Anything, call.memory)
        {
            let old = Replaced { by, range: range.clone(), room, beat: self.clock.beat };
            call.memory.copy(from, old.address(old.range.start), bytes as u32);
            self.late.replaced.push(old);
        }
    }

    /// The parts of a read that find older bytes, each with their address. The newest write to a
    /// byte decides: a read that has waited for that one finds it, whatever came before.
    fn early_parts(&self, it: Use, range: &Range<i64>) -> Vec<(Range<i64>, u32)> {
        let mut early = Vec::new();
        if !self.late.is_on
            || it.access == Access::Write
            || self.late.early_reads >= MOST_EARLY_READS
        {
            return early;
        }
        let mut undecided = vec![range.clone()];
        let newest_first = self.late.replaced.iter().rev();
        for old in newest_first.filter(|old| (old.by.0, old.by.1) == (it.number, it.side)) {
            let is_late =
                |work: &Pending| work.is_write_by(old.by) && !work.comes_before(self.queue);
            let is_late = self.pending.iter().any(is_late);
            for part in std::mem::take(&mut undecided) {
                let [start, end] =
                    [old.range.start, old.range.end].map(|it| it.clamp(part.start, part.end));
                early.extend((is_late && start < end).then(|| (start..end, old.address(start))));
                undecided.extend(
                    [part.start..start, end..part.end].into_iter().filter(|it| !it.is_empty()),
                );
            }
        }
        early
    }

    pub(super) fn is_early(&self, it: Use, range: &Range<i64>) -> bool {
        !self.early_parts(it, range).is_empty()
    }

    /// Where a read finds its bytes, if that is not in their own place.
    pub(super) fn early_address(&mut self, it: Use, range: &Range<i64>) -> Option<u32> {
        let (_, address) = self.early_parts(it, range).pop().filter(|(part, _)| part == range)?;
        self.late.early_reads += 1;
        Some(address)
    }

    /// A copy has just taken these bytes to `target`. It takes the older ones, if it came early.
    pub(super) fn copy_early(&self, call: &mut Call, it: Use, range: &Range<i64>, target: u32) {
        for (part, address) in self.early_parts(it, range) {
            let to = target + (part.start - range.start) as u32;
            call.memory.copy(address, to, (part.end - part.start) as u32);
        }
    }
}
