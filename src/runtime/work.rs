//! Adds up work: the host's goes to the trace as it comes, and a kernel's when it ends.

use super::traffic::Entry;
use super::{Call, Runtime};
use crate::analysis::Cost;
use crate::ir::{Line, Side};
use crate::trace::{Bytes, OpKind, Work};

/// To one part in 64, so that steps which keep a little more each time still fold together.
fn roughly(Bytes(bytes): Bytes) -> Bytes {
    Bytes(bytes.next_multiple_of(1 << bytes.max(64).ilog2() >> 6))
}

/// Statements outside a nest count bytes, not accesses, so an element's size is judged from the
/// precision of their arithmetic.
fn counted(cost: Cost) -> Work {
    let mut work = Work::plain(cost.flops(), Bytes(cost.bytes));
    work.single_flops = cost.singles;
    if cost.singles > cost.doubles {
        work.accesses = cost.bytes / 4;
    }
    work
}

impl Runtime {
    /// The call's arguments are a [`Cost`]'s amounts.
    pub(super) fn work(&mut self, call: &Call) {
        let [doubles, singles, bytes] = [0, 1, 2].map(|index| call.arguments[index] as u64);
        self.add_work(call.span.line, counted(Cost { doubles, singles, bytes }));
    }

    /// Work of which only the amounts are known.
    pub(super) fn add_work(&mut self, line: Line, work: Work) {
        self.add_with_streams(line, work, Work::default());
    }

    /// Returns what it has added: the amounts, and the streams' traffic.
    pub(super) fn nest_work(&mut self, call: &Call, entry: &Entry) -> [Work; 2] {
        let (mut cost, mut stray_bytes) = (Cost::default(), 0u64);
        for level in entry.levels {
            let iterations = entry.iterations(&level.chain);
            cost.add(level.cost, iterations);
            stray_bytes = stray_bytes.saturating_add(level.stray_bytes.saturating_mul(iterations));
        }
        let mut work = counted(Cost { bytes: stray_bytes, ..cost });
        work.bytes = Bytes(cost.bytes);
        let (likeness, last) =
            (entry.likeness(), self.last_traffic.entry(call.number).or_default());
        if last.0 != likeness {
            *last = (likeness, entry.traffic());
        }
        let streams = last.1;
        self.add_with_streams(call.span.line, work, streams);
        [work, streams]
    }

    pub(super) fn add_with_streams(&mut self, line: Line, mut work: Work, streams: Work) {
        work.add(streams);
        if work == Work::default() {
            return;
        }
        if let Some(camera) = &mut self.camera {
            camera.worked(work);
        }
        let side = if self.kernel.is_some() { Side::Device } else { Side::Host };
        work.held = roughly(self.heap.in_use(side));
        match (&mut self.kernel, self.threads.working()) {
            (Some(kernel), _) => kernel.add(work, streams.granules),
            (None, 1) => self.record(line, OpKind::Host(work)),
            (None, threads) => self.record(line, OpKind::Shared { work, threads }),
        }
    }
}
