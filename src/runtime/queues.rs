//! Finds accesses that race with queued work which nothing has waited for.
//!
//! This follows the order that the program asks for, never modelled time.

use super::allocation::{Allocation, is_inside, overlap};
use super::reads::Use;
use super::validity::Footprint;
use super::{Runtime, findings};
use crate::analysis::Access;
use crate::ir::{Line, Side};
use crate::trace::Queue;
use std::ops::Range;

/// Older ones than this are forgotten.
const MOST_PENDING: usize = 256;
/// Of one line's reads, or writes, of one array on one queue. Those that touch are one piece.
const MOST_PIECES: usize = 4;

/// An access by queued work that the host has not waited for.
#[derive(Clone, PartialEq)]
pub struct Pending {
    number: usize,
    side: Side,
    bytes: Range<i64>,
    writes: bool,
    line: Line,
    /// Its own queue first, then those that have waited for it.
    behind: Vec<Queue>,
}

/// An allocation, its side, and the line and queue of some work on it.
pub type Writer = (usize, Side, Line, Queue);

impl Pending {
    pub fn is_write_by(&self, writer: Writer) -> bool {
        self.writes && (self.number, self.side, self.line, self.behind[0]) == writer
    }

    /// Whether work on a queue, or else the host's, is sure to find it done.
    pub fn comes_before(&self, queue: Option<Queue>) -> bool {
        queue.is_some_and(|queue| self.behind.contains(&queue))
    }
}

impl Runtime {
    /// `waiter` is the host if it is `None`. So is every queue, for `awaited`.
    pub(super) fn wait(&mut self, waiter: Option<Queue>, awaited: Option<Queue>) {
        self.pending.retain_mut(|access| {
            let is_awaited = awaited.is_none_or(|queue| access.behind.contains(&queue));
            access
                .behind
                .extend(waiter.filter(|queue| is_awaited && !access.behind.contains(queue)));
            !is_awaited || waiter.is_some()
        });
    }

    /// An access by a copy, a kernel or the host's own code. Only one with no gaps is remembered,
    /// so that blocks which merely interleave raise no alarm.
    pub(super) fn order(&mut self, it: Use, queue: Option<Queue>, footprint: &Footprint) {
        let (bytes, writes) = (footprint.range(), it.access == Access::Write);
        // Both sides reach the same bytes of managed memory.
        let side = if self.is_unified(it.number) { Side::Host } else { it.side };
        let is_solid = footprint.volume() == (bytes.end - bytes.start) as u64;
        let clashes = |other: &&Pending| {
            (other.number, other.side) == (it.number, side)
                && (writes || other.writes)
                && overlap(&other.bytes, &bytes)
                && !other.comes_before(queue)
        };
        let mut ends = [bytes.start, bytes.end - 1].into_iter();
        if let Some(other) = self
            .pending
            .iter()
            .filter(clashes)
            .find(|it| is_solid || ends.clone().any(|end| it.bytes.contains(&end)))
        {
            let (array, offset) =
                (&self.allocations[it.number], bytes.start.max(other.bytes.start));
            let queued = (other.line, other.behind[0]);
            let finding = findings::unordered(it, array, offset, queued, &self.clock);
            self.findings.add(it.name, self.reword_clash(it, queued, finding));
        }
        let Some(queue) = queue else { return };
        // A footprint with gaps is known by its first element.
        let bytes =
            if is_solid { bytes } else { ends.next().map_or(bytes, |first| first..first + 1) };
        let line = it.span.line;
        let is_alike = |other: &Pending| {
            (other.number, other.line, other.side, other.writes, other.behind[0])
                == (it.number, line, side, writes, queue)
        };
        let touches = |other: &Pending| {
            other.behind.len() == 1
                && other.bytes.start <= bytes.end
                && bytes.start <= other.bytes.end
        };
        if let Some(own) = self.pending.iter_mut().find(|it| is_alike(it) && touches(it)) {
            own.bytes = own.bytes.start.min(bytes.start)..own.bytes.end.max(bytes.end);
            return;
        }
        self.pending.retain(|other| !(is_alike(other) && is_inside(&other.bytes, &bytes)));
        let alike = || self.pending.iter().enumerate().filter(|(_, it)| is_alike(it));
        // The first pieces stay, since a host that does not wait most often reads the start.
        if let Some((newest, _)) = alike().nth(MOST_PIECES - 1) {
            self.pending.remove(newest);
        } else if self.pending.len() == MOST_PENDING {
            self.pending.remove(0);
        }
        self.pending.push(Pending {
            number: it.number,
            side,
            bytes,
            writes,
            line,
            behind: vec![queue],
        });
    }

    pub(super) fn is_anything_queued(&self) -> bool {
        self.queue.is_some() || !self.pending.is_empty()
    }

    /// An access by the program's own code, on either side.
    pub(super) fn order_code(&mut self, it: Use, footprint: impl FnOnce() -> Footprint) {
        let queue = self.queue.filter(|_| it.side == Side::Device);
        // No other work can reach a block's or a thread's own memory.
        let is_own = |array: &Allocation| array.is_shared || array.is_private;
        if (queue.is_some() || !self.pending.is_empty())
            && !self.allocations.get(it.number).is_some_and(is_own)
        {
            self.order(it, queue, &footprint());
        }
    }

    /// Whether each access to an allocation must be seen, to be set against queued work.
    pub(super) fn is_awaited(&self, it: Use) -> bool {
        it.side == Side::Host
            && self.pending.iter().any(|other| {
                (other.number, other.side) == (it.number, Side::Host)
                    && (other.writes || it.access == Access::Write)
            })
    }

    pub(super) fn forget_pending(&mut self, number: usize, side: Option<Side>) {
        self.pending.retain(|it| it.number != number || side.is_some_and(|side| side != it.side));
    }
}
