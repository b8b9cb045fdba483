//! Which kind of memory each allocation is, and what happens to code that cannot reach it.

use super::{Fault, Status, messages};
use crate::ir::{CudaError, Pointer, Side, Space};
use crate::runtime::allocation::Mapping;
use crate::runtime::reads::Use;
use crate::runtime::{Call, Halt, Runtime};
use crate::trace::Held;
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub struct Block {
    pub space: Space,
    /// Both sides reach the one copy: it is managed, or it is pinned and a kernel has used it.
    pub is_unified: bool,
    pub twin: Option<super::twins::Twin>,
    pub past: super::unreturned::Past,
}

impl Runtime {
    pub(super) fn space(&self, number: usize) -> Space {
        self.cuda.course.blocks.get(&number).map_or(Space::Pageable, |it| it.space)
    }

    pub(in crate::runtime) fn is_unified(&self, number: usize) -> bool {
        self.cuda.course.blocks.get(&number).is_some_and(|it| it.is_unified)
    }

    pub(super) fn block(&mut self, number: usize) -> &mut Block {
        let pageable = Block {
            space: Space::Pageable,
            is_unified: false,
            twin: None,
            past: Default::default(),
        };
        self.cuda.course.blocks.entry(number).or_insert(pageable)
    }

    pub(super) fn adopt(&mut self, call: &mut Call, pointer: Pointer, space: Space) -> Status {
        if pointer == Pointer::NULL {
            return Err(CudaError::OutOfMemory.into());
        }
        let number = pointer.allocation();
        let is_new = matches!(self.space(number), Space::Pageable | Space::Pinned);
        self.allocations.get(number).filter(|_| is_new).ok_or(CudaError::InvalidValue)?;
        self.close_windows(call.memory);
        self.block(number).space = space;
        if let (Space::Managed | Space::Device, Some(room)) =
            (space, &mut self.allocations[number].host)
        {
            *room = self.heap.reassign(*room, Side::Device);
        }
        if space == Space::Managed {
            self.unify(number);
        } else if space == Space::Device && self.allocations[number].host.is_some() {
            self.shapes.forget(&self.allocations[number]);
            self.allocations.edit(number, |it| {
                let (range, room) = (0..it.bytes, it.host.take());
                it.mappings.extend(room.map(|room| Mapping {
                    range,
                    room,
                    structured: 1,
                    dynamic: 0,
                }));
                it.writers.clear();
                it.validity.change_all(&|cell| {
                    let moved = cell.copied_to(Side::Device).paid_to(Side::Device);
                    moved.holding(Side::Host, Held::Absent)
                });
            });
        }
        Ok(())
    }

    /// A wrong pointer is an error that the program can read, except in C's own `free`.
    pub(super) fn cuda_free(
        &mut self,
        call: &mut Call,
        pointer: Pointer,
        by: Space,
    ) -> Result<Status, Halt> {
        let number = pointer.allocation();
        let is_whole = self.allocations.get(number).is_some() && pointer.offset() == 0;
        let space = self.space(number);
        if is_whole && by != (if space == Space::Managed { Space::Device } else { space }) {
            let finding = messages::wrong_free(call.span, &self.name_of(pointer), space, by);
            return match by {
                Space::Pageable => Err(finding.into()),
                _ => Ok(Err(super::Refusal::new(CudaError::InvalidValue, finding))),
            };
        }
        match self.free_any(call, pointer) {
            Err(Halt::Failed(fault)) if by != Space::Pageable => {
                Ok(Err(super::Refusal::new(CudaError::InvalidValue, *fault)))
            }
            freed => freed.map(Ok),
        }
    }

    /// Frees memory of any kind. If it is CUDA's, that waits for the device.
    pub(in crate::runtime) fn free_any(
        &mut self,
        call: &mut Call,
        pointer: Pointer,
    ) -> Result<(), Halt> {
        if pointer.offset() == 0 {
            self.forget_block(call, pointer.allocation());
        }
        self.free(call, pointer)
    }

    fn forget_block(&mut self, call: &mut Call, number: usize) {
        let Some(block) = self.cuda.course.blocks.get(&number).cloned() else { return };
        self.settle(call);
        if block.space != Space::Pageable {
            self.await_device(call.span.line);
        }
        if block.is_unified {
            self.allocations[number].mappings.clear();
        }
        self.part_twins(call, number);
        self.cuda.course.blocks.remove(&number);
    }

    /// Comes before any access by the program's code. Returns whether it can be made: a kernel's
    /// wild access is a fault that the host hears of later.
    pub(in crate::runtime) fn can_reach(
        &mut self,
        it: Use,
        range: &Range<i64>,
    ) -> Result<bool, Halt> {
        if !self.cuda.course.is_used {
            return Ok(true);
        }
        self.bring_pages(it, range);
        let allocation = self.allocations.get(it.number);
        if allocation.is_some_and(|array| array.is_on(it.side) || array.bytes == 0) {
            return Ok(true);
        }
        if it.side == Side::Host && self.space(it.number) == Space::Device {
            return Err(messages::device_memory_on_host(it, self.notation).into());
        }
        if it.side == Side::Host || self.cuda.course.launch.is_none() {
            return Ok(true);
        }
        if self.cuda.course.fault.is_none() {
            self.cuda.course.fault = Some(Fault::Unheard);
            self.findings.add(it.name, messages::illegal_address(it, allocation, self.notation));
        }
        Ok(false)
    }
}
