//! What the rest of the runtime tells the ledger.

use super::{End, Place};
use crate::analysis::Access;
use crate::ir::Side;
use crate::runtime::reads::Use;
use crate::runtime::validity::Footprint;
use crate::runtime::{Call, Runtime};
use crate::trace::Route;
use std::ops::Range;

/// After a copy, this many single reads of an array are seen one by one, and as many writes. Any
/// more are taken to reach all of it, and can then go through a window.
const SINGLES: u8 = 12;

impl Runtime {
    /// An access that may reach any of a footprint. A write that `is_certain` reaches all of it.
    pub(in crate::runtime) fn audit_access(
        &mut self,
        it: Use,
        is_certain: bool,
        footprint: &dyn Fn() -> Footprint,
    ) {
        let (ledger, place) = (&mut self.ledger, (it.number, it.side));
        match it.access {
            access if !ledger.minds(place, access == Access::Write) => {}
            Access::Write if is_certain => ledger.overwritten.push((place, footprint())),
            Access::Write => ledger.change(place, &footprint()),
            Access::Read | Access::Carry => ledger.read(place, &footprint()),
        }
    }

    /// Whether the ledger must hear of such an access.
    pub(in crate::runtime) fn is_audited(&self, place: Place, writes: bool) -> bool {
        self.ledger.minds(place, writes)
    }

    pub(in crate::runtime) fn copies_audited(&self) -> u64 {
        self.ledger.copies.0
    }

    /// Comes before a nest's accesses.
    pub(in crate::runtime) fn audit_nest(&mut self) {
        self.ledger.end_nest();
    }

    /// An access to these bytes, by one statement or a library call.
    pub(in crate::runtime) fn audit_bytes(&mut self, it: Use, bytes: &Range<i64>) {
        let footprint = Footprint::bytes(bytes.start, bytes.end - bytes.start);
        match it.access {
            Access::Write => self.audit_fill((it.number, it.side), &footprint),
            Access::Read | Access::Carry => self.audit_read((it.number, it.side), &footprint),
        }
    }

    /// Returns whether the next access like this one must be seen too.
    pub(in crate::runtime) fn audit_element(&mut self, it: Use, bytes: &Range<i64>) -> bool {
        let (place, writes) = ((it.number, it.side), it.access == Access::Write);
        if !self.ledger.minds(place, writes) {
            return false;
        }
        let singles = &mut self.ledger.account(place).singles.0[usize::from(writes)];
        let seen = std::mem::replace(singles, singles.saturating_add(1));
        if seen < SINGLES {
            self.audit_bytes(it, bytes);
        } else if seen == SINGLES {
            let all = self.allocations[it.number].bytes;
            self.audit_access(it, false, &|| Footprint::bytes(0, all));
        }
        seen < SINGLES
    }

    /// Comes before a copy's bytes move. The ends are the host's allocation and bytes, then the
    /// device's. Returns whether a rehearsal has moved what should move.
    pub(in crate::runtime) fn audit_copy(
        &mut self,
        call: &mut Call,
        route: Route,
        ends: [(usize, &Footprint); 2],
    ) -> bool {
        self.close_windows(call.memory);
        let is_followed = |(number, _): &(usize, _)| {
            !self.is_unified(*number) && !self.allocations[*number].dimensions.is_empty()
        };
        if !ends.iter().all(is_followed) {
            self.ledger.end_nest();
            self.ledger.copy_unjudged(route.direction.destination(), ends);
            return false;
        }
        let is_rehearsed = self.rehearse_copy(call, route.direction.destination(), ends);
        let end = |(number, footprint)| End {
            number,
            footprint,
            shape: &self.allocations[number].validity,
        };
        self.ledger.copy(route, ends.map(end));
        is_rehearsed
    }

    /// From now on the device reaches this host memory directly, and may do anything with it.
    pub(in crate::runtime) fn audit_shared(&mut self, number: usize) {
        let (place, all) =
            ((number, Side::Host), Footprint::bytes(0, self.allocations[number].bytes));
        if self.ledger.minds(place, true) {
            self.ledger.read(place, &all);
            self.ledger.change(place, &all);
        }
    }

    /// The runtime itself has written these bytes.
    pub(in crate::runtime) fn audit_fill(&mut self, place: Place, footprint: &Footprint) {
        if self.ledger.minds(place, true) {
            self.ledger.overwrite(place, footprint);
        }
    }

    /// The runtime itself has read these bytes.
    pub(in crate::runtime) fn audit_read(&mut self, place: Place, footprint: &Footprint) {
        if self.ledger.minds(place, false) {
            self.ledger.read(place, footprint);
        }
    }
}
