//! Pairs a host array with the device array that it is copied to or from.

use super::copy::End;
use crate::ir::{Diagnostic, Line, Side, Space};
use crate::runtime::findings::elements_in;
use crate::runtime::reads::Use;
use crate::runtime::validity::{Cell, Cells};
use crate::runtime::{Call, Runtime};
use crate::trace::{ArrayId, Held, Holding};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Twin {
    /// `None` once it has been freed.
    number: Option<usize>,
    name: Rc<str>,
    /// The rest is said of a host array. Its last copy came from the device.
    was_fetched: bool,
    /// The line of a kernel that has written the twin since.
    outdated_by: Option<Line>,
    /// The host is due to read something that was fetched.
    has_news: bool,
}

impl Runtime {
    fn twin(&self, number: usize) -> Option<Twin> {
        self.cuda.course.blocks.get(&number)?.twin.clone()
    }

    /// The host array that stands for a device array.
    pub(super) fn host_of(&self, device: usize) -> Option<usize> {
        self.twin(device)?.number.filter(|_| self.space(device) == Space::Device)
    }

    /// The page pictures a device array as its twin, so a finding's element is shown there.
    pub(in crate::runtime) fn on_twin(&self, number: usize, mut finding: Diagnostic) -> Diagnostic {
        let is_mutual = |host: &usize| self.twin(*host).is_some_and(|it| it.number == Some(number));
        let host = self.host_of(number).filter(is_mutual).map(|it| &self.allocations[it]);
        if let (Some(host), Some(element)) = (host, &mut finding.facts.element) {
            let length = elements_in(&self.allocations[number]);
            element.pictured_in = Some((host.name.to_string(), length));
        }
        finding
    }

    /// Whether the host has written it since it last crossed the bus.
    pub(super) fn is_rewritten(&self, host: usize) -> bool {
        self.allocations[host].validity.all().meets(Cells::owed_to(Side::Device))
    }

    /// Comes before a copy of an array. Returns whether that brings anything new.
    pub(super) fn pair(&mut self, host: &End, device: &End, to: Side) -> bool {
        if self.is_unified(host.number) || self.is_unified(device.number) {
            return false;
        }
        let known = self.twin(host.number);
        let were_paired = known.as_ref().is_some_and(|it| it.number == Some(device.number))
            && self.twin(device.number).is_some_and(|it| it.number == Some(host.number));
        let [host_differs, device_differs] = [host, device].map(|end| {
            let cells = self.allocations[end.number].validity.cells(&end.footprint);
            cells.meets(Cells::owed_to(end.side.other()) | Cells::held(end.side, Held::Unset))
        });
        // What was fetched and not changed could have stayed on the device.
        let returns = to == Side::Device && known.as_ref().is_some_and(|it| it.was_fetched);
        let is_needed = host_differs || (!returns && (device_differs || !were_paired));
        let [own, other] = [host, device].map(|it| &self.allocations[it.number]);
        if own.bytes == other.bytes && host.offset == device.offset {
            let (writer, rows) = (other.writers.last().map(|it| it.line), other.row_length);
            let [of_device, of_host] = [host, device].map(|it| Twin {
                number: Some(it.number),
                name: self.allocations[it.number].name.clone(),
                was_fetched: false,
                outdated_by: None,
                has_news: false,
            });
            self.block(device.number).twin = Some(of_device);
            self.block(host.number).twin = Some(Twin {
                outdated_by: writer.filter(|_| to == Side::Host),
                has_news: known.is_some_and(|it| it.has_news),
                ..of_host
            });
            self.allocations.edit(host.number, |it| it.row_length = it.row_length.or(rows));
            if let Some(camera) = &mut self.camera {
                camera.pair(host.number, device.number);
            }
        }
        is_needed
    }

    /// The destination of a needed copy is owed it until it is read, and only then does it count.
    pub(super) fn arrive(&mut self, to: &End, from: &End, is_needed: bool) {
        let (side, is_unified) = (to.side, self.is_unified(to.number));
        let arrived = |cell: Cell| match is_needed {
            _ if is_unified => cell.written(side),
            true => cell.holding(side, Held::Current).owed(side),
            false => cell.holding(side, Held::Current).paid_to(side.other()),
        };
        self.allocations.edit(to.number, |it| it.validity.change(&to.footprint, &arrived));
        if !self.is_unified(from.number) {
            let paid = |cell: Cell| cell.paid_to(side);
            self.allocations.edit(from.number, |it| it.validity.change(&from.footprint, &paid));
        }
        let [host, device] = if side == Side::Host { [to, from] } else { [from, to] };
        self.allocations[device.number].writers.clear();
        if let Some(twin) = &mut self.block(host.number).twin {
            (twin.was_fetched, twin.outdated_by) = (side == Side::Host, None);
            twin.has_news |= is_needed && side == Side::Host;
        }
    }

    /// After a launch, arranges to hear of the host's next read of each array that it outdated.
    pub(super) fn note_results(&mut self, call: &mut Call) {
        let blocks = self.cuda.course.blocks.iter().filter(|(_, it)| it.space == Space::Device);
        let written = blocks.filter_map(|(number, block)| {
            let host = block.twin.as_ref().and_then(|it| it.number);
            Some((*number, host, self.allocations[*number].writers.last()?.line))
        });
        for (number, host, writer) in written.collect::<Vec<_>>() {
            self.cuda.unreturned.computed(call.span);
            let Some(host) = host.filter(|it| !self.is_rewritten(*it)) else {
                continue;
            };
            if let Some(twin) =
                self.block(host).twin.as_mut().filter(|it| it.number == Some(number))
            {
                twin.outdated_by = Some(writer);
                let watched = |cell: Cell| cell.owed(Side::Host);
                self.allocations.edit(host, |it| it.validity.change_all(&watched));
            }
        }
        self.show_holdings(call.span.line);
    }

    /// A read has found something owed. Returns the array whose copy it needed, if there was one.
    pub(in crate::runtime) fn needed_by(&mut self, read: Use) -> Option<ArrayId> {
        let Some(twin) = self.twin(read.number) else {
            return Some(self.allocations[read.number].array);
        };
        if read.side == Side::Device {
            self.note_use(read.number);
            let host = self.host_of(read.number);
            return Some(self.allocations[host.unwrap_or(read.number)].array);
        }
        self.block(read.number).twin = Some(Twin { has_news: false, ..twin.clone() });
        if let Some(writer) = twin.outdated_by.filter(|_| !self.is_rewritten(read.number)) {
            self.note_old_read(read, twin.name, writer);
        }
        (twin.has_news || twin.outdated_by.is_none()).then(|| self.allocations[read.number].array)
    }

    /// What the page shows of a host array: its twin stands for its copy on the device.
    pub(in crate::runtime) fn with_twin(&self, number: usize, own: Holding) -> Holding {
        let Some(twin) = self.twin(number).filter(|_| own.device == Held::Absent) else {
            return own;
        };
        let device = twin.number.map(|it| self.allocations[it].validity.all());
        let held = device.map_or(Held::Absent, |it| it.summary(Side::Device));
        match (self.is_rewritten(number), twin.outdated_by) {
            (true, None) if held == Held::Current => Holding { device: Held::Stale, ..own },
            (false, Some(_)) => Holding { host: Held::Stale, device: held },
            _ => Holding { device: held, ..own },
        }
    }

    /// One of them is about to be freed.
    pub(super) fn part_twins(&mut self, call: &mut Call, number: usize) {
        self.part_old_reads(number);
        for (other, block) in &mut self.cuda.course.blocks {
            if let Some(twin) = block.twin.as_mut().filter(|it| it.number == Some(number)) {
                twin.number = None;
                self.allocations.edit(*other, |_| {});
            }
        }
        if let Some(camera) = &mut self.camera {
            camera.unpair(number);
        }
        self.show_holdings(call.span.line);
    }
}
