//! An access to one element that missed its window.

use super::allocation::{Resident, is_inside};
use super::reads::Use;
use super::validity::{Cells, Footprint};
use super::{Call, Halt, Runtime, findings};
use crate::analysis::{Access, Class};
use crate::codegen::{ElementSite, Window};
use crate::ir::{Code, Pointer, Side};
use crate::trace::Held;
use std::{ops::Range, rc::Rc};

/// Where an access that lands in no array goes, so that the program can carry on.
const NOWHERE: u32 = 16;

impl Runtime {
    /// Returns its address.
    pub(super) fn element(&mut self, call: &mut Call, site: &ElementSite) -> Result<i64, Halt> {
        let &ElementSite { ref name, bytes, access, window, contest } = site;
        let pointer = Pointer(call.arguments[0]);
        let it =
            Use { number: pointer.allocation(), name, span: call.span, side: call.side, access };
        let range = pointer.offset()..pointer.offset() + i64::from(bytes);
        if self.sample.is_some() {
            return Ok(NOWHERE.into());
        }
        let carries_unset = std::mem::take(&mut self.windows.carries_unset);
        let Some(resident) = self.locate(it, &range)? else {
            call.memory.fill(NOWHERE, 8, 0);
            return Ok(NOWHERE.into());
        };
        let (address, footprint) = (
            resident.address(range.start).unwrap_or(NOWHERE),
            Footprint::bytes(range.start, bytes.into()),
        );
        self.order_code(it, || footprint.clone());
        self.keep_replaced(call, it, &resident.range);
        let early = self.early_address(it, &range);
        let address = early.unwrap_or(address);
        let is_watched = match contest {
            Some(depth) => self.watch_access(call, it, depth, range.clone(), address)?,
            None => false,
        };
        let is_audited = self.audit_element(it, &range);
        let window = window
            .filter(|_| !is_audited && !is_watched && early.is_none() && !self.is_awaited(it));
        if access == Access::Write {
            self.note_writer(it, range.clone());
        }
        if carries_unset {
            self.close_windows(call.memory);
            self.mark_unset(it, &footprint);
            return Ok(address.into());
        }
        if self.is_logged(call, it, &resident, &range, window) {
            return Ok(address.into());
        }
        let mut quiet = self.quiet(it);
        let (cell, _) = self.allocations[it.number].validity.stretch(range.start, Cells::NONE);
        if access == Access::Write {
            self.mark_written(it, &footprint);
        } else if !quiet.has(cell) {
            self.report_read(it, &footprint);
            if Cells::owed_to(it.side).has(cell) {
                self.note_need(it);
            }
            if access == Access::Carry && cell.on(it.side) == Held::Unset {
                // The write that follows must miss its window, to hear of this.
                self.close_windows(call.memory);
                self.windows.carries_unset = true;
                return Ok(address.into());
            }
            quiet = self.quiet(it);
        }
        if let Some(window) = window {
            self.open_quiet_window(call, it, window, &resident, &range, quiet);
        }
        Ok(address.into())
    }

    fn open_quiet_window(
        &mut self,
        call: &mut Call,
        it: Use,
        window: Window,
        resident: &Resident,
        range: &Range<i64>,
        quiet: Cells,
    ) {
        let allocation = &mut self.allocations[it.number];
        let mut stretch = resident.range.clone();
        if !allocation.validity.all().is_within(quiet | Cells::held(it.side, Held::Absent)) {
            let (_, alike) = allocation.validity.stretch(range.start, quiet);
            stretch = alike.start.max(stretch.start)..alike.end.min(stretch.end);
            allocation.misses += 1;
        }
        if it.access == Access::Write {
            allocation.note_writer(it.span.line, it.side, stretch.clone());
        }
        self.windows.open(
            call.memory,
            window,
            it.number,
            resident,
            stretch,
            range.end - range.start,
            None,
        );
    }

    /// `None` if it is outside the array, or outside the part that the device has.
    pub(super) fn locate(&mut self, it: Use, range: &Range<i64>) -> Result<Option<Resident>, Halt> {
        if !self.can_reach(it, range)? {
            return Ok(None);
        }
        let allocation = self
            .allocations
            .get(it.number)
            .ok_or_else(|| findings::not_allocated(it, &self.allocations))?;
        if !allocation.is_on(it.side) && allocation.bytes > 0 {
            return Err(findings::wrong_side(it).into());
        }
        let resident = allocation.resident(it.side, range);
        if resident.is_none() {
            let is_in_array = is_inside(range, &(0..allocation.bytes)) && it.side == Side::Device;
            let code = if is_in_array { Code::PartlyPresent } else { Code::OutOfBounds };
            let runs_over = !is_in_array && range.start >= 0;
            let first = if runs_over { range.start.max(allocation.bytes) } else { range.start };
            if !self.findings.has(code, it.span.line, it.name) {
                let finding = findings::outside(it, code, allocation, first, &self.clock);
                self.findings.add(it.name, finding);
            }
        }
        Ok(resident)
    }

    pub(super) fn bad_subscript(
        &mut self,
        call: &Call,
        name: &Rc<str>,
        dimension: usize,
        rank: usize,
    ) {
        if let &[base, subscript, lower, extent] = call.arguments
            && self.allocations.get(Pointer(base).allocation()).is_some()
            && !self.findings.has(Code::OutOfBounds, call.span.line, name)
        {
            let which = (rank > 1).then_some(dimension + 1);
            self.findings.add(
                name,
                findings::bad_subscript(
                    call.span,
                    name,
                    which,
                    subscript,
                    lower..lower + extent,
                    &self.clock,
                ),
            );
        }
    }

    /// A forecast cannot tell which elements these are, so it assumes whatever raises no alarm
    /// and claims no saving.
    pub(super) fn somewhere(&mut self, call: &mut Call, pointer: Pointer, access: Access) {
        let allocation = self.allocations.get(pointer.allocation());
        let Some(allocation) = allocation.filter(|_| self.sample.is_none()) else { return };
        let (name, bytes) = (allocation.name.clone(), allocation.bytes);
        let it = Use {
            number: pointer.allocation(),
            name: &name,
            span: call.span,
            side: call.side,
            access,
        };
        self.close_windows(call.memory);
        self.bring_pages(it, &(0..bytes));
        self.guess_anywhere(it);
    }

    pub(super) fn guess_anywhere(&mut self, it: Use) {
        let all = Footprint::bytes(0, self.allocations[it.number].bytes);
        self.audit_access(it, false, &|| all.clone());
        self.guess(it, &all);
    }

    pub(super) fn anywhere(&mut self, call: &mut Call, class: Option<Class>, access: Access) {
        let reachable = self
            .allocations
            .iter()
            .filter(|(_, it)| (class.is_none() || it.class == class) && it.is_on(call.side));
        for number in reachable.map(|(number, _)| number).collect::<Vec<_>>() {
            self.calls += 1;
            self.somewhere(call, Pointer::to_start_of(number), access);
        }
    }

    pub(super) fn guess(&mut self, it: Use, footprint: &Footprint) {
        if it.access == Access::Write {
            self.note_writer(it, footprint.range());
            self.allocations.edit(it.number, |array| {
                array.validity.change(footprint, &|cell| cell.perhaps_written(it.side))
            });
        } else if self.allocations[it.number]
            .validity
            .cells(footprint)
            .meets(Cells::owed_to(it.side))
        {
            self.note_need(it);
        }
    }
}
