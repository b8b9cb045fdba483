//! Allocating and freeing.

use super::allocation::{Allocation, Axis, Mapping};
use super::heap::{Contents, Room};
use super::validity::{Cell, Validity};
use super::{Call, Halt, Runtime, findings, limits};
use crate::codegen::AllocateSite;
use crate::ir::{Pointer, Side, Type};
use crate::trace::{Held, Holding};

/// How many elements of one array a forecast follows one by one.
const FORECAST_EFFORT: i64 = 4_000_000;

impl Runtime {
    /// Literals are the first allocations, and both sides read the one copy.
    pub(super) fn start(&mut self, call: &mut Call) -> Result<(), Halt> {
        self.heap.start(call.memory);
        let (name, side) = ("a literal".into(), Side::Host);
        let site = AllocateSite {
            name,
            element: None,
            element_bytes: 1,
            zeroed: true,
            may_fail: false,
            private: false,
            shared: false,
            side,
            imagined: false,
            class: None,
        };
        for bytes in std::mem::take(&mut self.literals) {
            let arguments = &[0, bytes.len() as i64, 1];
            let number = self
                .allocate(&mut Call { arguments, memory: call.memory, ..*call }, &site)?
                .allocation();
            let literal = &mut self.allocations[number];
            if let Some(room) = literal.host {
                call.memory.write(room.address.unwrap_or_default(), &bytes);
                literal.mappings.push(Mapping {
                    range: 0..literal.bytes,
                    room,
                    structured: 1,
                    dynamic: 0,
                });
                literal.validity.change_all(&|cell| {
                    cell.holding(Side::Device, Held::Current).paid_to(Side::Device)
                });
            }
        }
        self.allocations.literals = self.allocations.made as usize;
        Ok(())
    }

    pub(super) fn allocate(
        &mut self,
        call: &mut Call,
        site: &AllocateSite,
    ) -> Result<Pointer, Halt> {
        let &AllocateSite { ref name, element, element_bytes, side, .. } = site;
        let axes = call.arguments.chunks(3).map(|it| Axis {
            lower: it[0],
            extent: if site.may_fail && it[1] < 0 { i64::MAX } else { it[1].max(0) },
            stride: it[2],
        });
        let dimensions: Vec<Axis> = axes.collect();
        let bytes = dimensions
            .iter()
            .fold(i64::from(element_bytes), |size, it| size.saturating_mul(it.extent));
        if site.may_fail
            && let Some(shortage) = self.shortage(call.span, name, side, bytes)
        {
            self.findings.add(name, shortage);
            return Ok(Pointer::NULL);
        }
        let contents = match side {
            _ if site.imagined => Contents::Imagined,
            Side::Device if !site.zeroed => Contents::Poison,
            _ => Contents::Zeros,
        };
        let cell = if site.zeroed { Cell::fresh(side).written(side) } else { Cell::fresh(side) };
        // The members of a structure are written one at a time.
        let granule = element
            .map_or(1 << element_bytes.trailing_zeros().min(2), Type::bytes)
            .min(element_bytes)
            .max(1);
        let extents = extents(&dimensions, element_bytes / granule);
        let room = self.room(call, name, side, bytes, contents)?;
        let effort = if self.is_forecast { FORECAST_EFFORT } else { i64::MAX };
        let own_mapping = Mapping { range: 0..bytes, room, structured: 1, dynamic: 0 };
        let allocation = Allocation {
            name: name.clone(),
            array: self.trace.name(name),
            serial: self.allocations.made,
            stamp: 0,
            bytes,
            is_private: site.private,
            is_shared: site.shared,
            class: site.class,
            element,
            validity: Validity::new(granule, extents, cell, effort),
            row_length: None,
            notation: self.notation,
            dimensions,
            host: (side == Side::Host).then_some(room),
            mappings: (side == Side::Device).then_some(own_mapping).into_iter().collect(),
            writers: Vec::new(),
            from_step: [self.clock.step; 2],
            shown: Holding::default(),
            is_changed: false,
            fetched_unset: false,
            log: None,
            misses: 0,
        };
        let number = self
            .allocations
            .insert(allocation)
            .ok_or_else(|| limits::too_many(call.span, limits::MOST_ALLOCATIONS, "allocations"))?;
        self.shapes.made(&self.allocations[number]);
        if let Some(camera) = self.camera.as_mut().filter(|_| side == Side::Host) {
            camera.notice(name, number, (bytes / i64::from(element_bytes.max(1))) as u64);
        }
        if site.zeroed {
            self.changed_on(number, side);
        }
        Ok(Pointer::to_start_of(number))
    }

    pub(super) fn room(
        &mut self,
        call: &mut Call,
        name: &str,
        side: Side,
        bytes: i64,
        contents: Contents,
    ) -> Result<Room, Halt> {
        if let Some(shortage) = self.shortage(call.span, name, side, bytes) {
            return Err(shortage.into());
        }
        let room = self.heap.take(bytes as u64, contents, call.memory);
        let room = room.ok_or_else(|| limits::no_room(call.span, name, bytes))?;
        Ok(self.heap.assign(room, side))
    }

    pub(super) fn free(&mut self, call: &mut Call, pointer: Pointer) -> Result<(), Halt> {
        let number = pointer.allocation();
        if pointer == Pointer::NULL {
            return Ok(());
        }
        if self.allocations.get(number).is_none()
            || pointer.offset() != 0
            || number <= self.allocations.literals
        {
            return Err(findings::bad_free(call.span).into());
        }
        self.close_windows(call.memory);
        if let Some(camera) = &mut self.camera {
            camera.last_look(&self.allocations, number, self.clock.beat, call.memory);
        }
        let Some(allocation) = self.allocations.remove(number) else { return Ok(()) };
        self.shapes.ended(&allocation);
        self.ledger.free(number);
        self.forget_pending(number, None);
        self.allocations.changed.retain(|it| *it != number);
        if allocation.host.is_some() && allocation.is_on(Side::Device) {
            self.findings
                .add(&allocation.name, findings::freed_while_mapped(call.span, &allocation.name));
        }
        let rooms = allocation.host.into_iter().chain(allocation.mappings.iter().map(|it| it.room));
        rooms.for_each(|room| self.heap.give_back(room));
        Ok(())
    }
}

/// Outermost first, and never none.
fn extents(dimensions: &[Axis], granules_in_element: u32) -> Vec<u64> {
    let mut extents: Vec<u64> = dimensions.iter().map(|it| it.extent.max(1) as u64).collect();
    if dimensions
        .first()
        .zip(dimensions.last())
        .is_none_or(|(first, last)| first.stride <= last.stride)
    {
        extents.reverse();
    }
    extents.retain(|extent| *extent > 1);
    let innermost = extents.pop().unwrap_or(1);
    extents.push(innermost * u64::from(granules_in_element.max(1)));
    extents
}
