//! `cudaMemcpy` and `cudaMemset`, of any shape.

use super::{Refusal, Status, messages, streams};
use crate::analysis::Access;
use crate::ir::{Cuda, CudaError, Pace, Pointer, Side, Space};
use crate::runtime::allocation::is_inside;
use crate::runtime::reads::{Use, direction_to};
use crate::runtime::validity::{Cells, Footprint};
use crate::runtime::{Call, Runtime};
use crate::trace::{Bytes, Cause, Held, OpKind, Route, Work};

/// A fill writes this much of its pattern at a time.
const PATTERN_BYTES: usize = 1 << 16;

/// One end of a copy.
pub struct End {
    pub number: usize,
    pub offset: i64,
    pub side: Side,
    pub footprint: Footprint,
}

/// A run of bytes, repeated. Each repeat is a count, and a stride at either end.
struct Shape {
    width: i64,
    repeats: Vec<[i64; 3]>,
}

impl Shape {
    /// Runs that lie end to end are one.
    fn new(mut width: i64, repeats: impl Iterator<Item = [i64; 3]>) -> Shape {
        let mut apart = Vec::new();
        for [count, to, from] in repeats.filter(|[count, ..]| *count != 1) {
            match count <= 0 || (apart.is_empty() && to == width && from == width) {
                true => width = width.saturating_mul(count.max(0)),
                false => apart.push([count, to, from]),
            }
        }
        Shape { width, repeats: apart }
    }

    /// Visits each run's distance from the start, at the destination and at the source.
    fn each_run(repeats: &[[i64; 3]], at: [i64; 2], visit: &mut dyn FnMut([i64; 2])) {
        let [inner @ .., [count, to, from]] = repeats else { return visit(at) };
        (0..*count).for_each(|n| Shape::each_run(inner, [at[0] + n * to, at[1] + n * from], visit));
    }
}

impl Runtime {
    pub(super) fn cuda_copy(&mut self, call: &mut Call, pace: Pace) -> Status {
        let [to, from, width, kind, stream] = call.arguments.as_chunks().0[0];
        let shape = Shape::new(width, call.arguments[5..].as_chunks().0.iter().copied());
        if !(0..=Cuda::ANY_DIRECTION).contains(&kind) {
            return Err(messages::no_direction(call.span));
        }
        let is_narrow = |[_, to, from]: &[i64; 3]| to.abs().min(from.abs()) < shape.width;
        if shape.repeats.iter().any(is_narrow) {
            return Err(messages::narrow_pitch(call.span));
        } else if shape.width == 0 {
            return Ok(());
        }
        self.close_windows(call.memory);
        let mut to = self.end(call, Pointer(to), &shape, 1)?;
        let from = self.end(call, Pointer(from), &shape, 2)?;
        self.check_direction(call, &mut to, &from, kind)?;
        let ends = [&to, &from].map(|it| self.space(it.number));
        let is_pageable = ends.contains(&Space::Pageable);
        // The host never waits for a copy within the device, and must for one of pageable memory.
        let within_device = to.side == Side::Device && from.side == Side::Device;
        let waits =
            !within_device && (pace == Pace::Blocking || is_pageable || to.side == from.side);
        match waits {
            true => self.await_stream(call, stream)?,
            false => self.leave_on(call, stream)?,
        }
        if self.cuda.course.fault.is_some() {
            return Ok(());
        }
        if pace == Pace::Queued && is_pageable && to.side != from.side {
            let name = self.allocations[if to.side == Side::Host { &to } else { &from }.number]
                .name
                .clone();
            self.findings.add(&name, messages::not_pinned(call.span, &name, self.notation));
        }
        self.queue = (!waits).then(|| streams::queue(stream));
        self.transfer(call, &to, &from, &shape, is_pageable);
        self.queue = None;
        Ok(())
    }

    pub(super) fn cuda_fill(&mut self, call: &mut Call, value_bytes: u32) -> Status {
        let [to, value, width, stream] = call.arguments.as_chunks().0[0];
        let repeats = call.arguments[4..].as_chunks().0.iter();
        let shape = Shape::new(width, repeats.map(|&[count, stride]| [count, stride, stride]));
        if shape.width == 0 {
            return Ok(());
        }
        let mut to = self.end(call, Pointer(to), &shape, 1)?;
        match self.space(to.number) {
            Space::Pageable => {
                return Err(messages::host_memset(call.span, &self.name_of_end(&to)));
            }
            Space::Pinned => self.await_stream(call, stream)?,
            Space::Device | Space::Managed => {
                to.side = Side::Device;
                self.leave_on(call, stream)?;
            }
        }
        if self.cuda.course.fault.is_some() {
            return Ok(());
        }
        self.queue = (to.side == Side::Device).then(|| streams::queue(stream));
        self.within(call, to.side, to.footprint.volume(), |this, call| {
            this.order_end(call, &to, Access::Write);
            this.audit_fill((to.number, to.side), &to.footprint);
            if let Some(start) = this.address(&to) {
                let pattern = value.to_le_bytes().into_iter().take(value_bytes as usize).cycle();
                let pattern: Vec<u8> =
                    pattern.take(PATTERN_BYTES.min(shape.width as usize)).collect();
                Shape::each_run(&shape.repeats, [0, 0], &mut |[run, _]| {
                    for done in (0..shape.width).step_by(pattern.len()) {
                        let length = pattern.len().min((shape.width - done) as usize);
                        call.memory.write((start + run + done) as u32, &pattern[..length]);
                    }
                });
            }
            this.allocations.edit(to.number, |it| {
                it.validity.change(&to.footprint, &|cell| cell.written(to.side));
                it.from_step[to.side as usize] = this.clock.step;
            });
            this.changed_on(to.number, to.side);
        });
        self.queue = None;
        Ok(())
    }

    /// `column` is that of its strides in the shape.
    fn end(
        &mut self,
        call: &Call,
        pointer: Pointer,
        shape: &Shape,
        column: usize,
    ) -> Result<End, Refusal> {
        let (number, offset) = (pointer.allocation(), pointer.offset());
        let allocation = self.allocations.get(number);
        let allocation = allocation.ok_or_else(|| messages::no_memory(call.span, number))?;
        let loops = shape.repeats.iter().map(|it| (it[column], it[0]));
        let footprint = Footprint::new(offset, shape.width, loops);
        if shape.width < 0 || !is_inside(&footprint.range(), &(0..allocation.bytes)) {
            return Err(messages::overrun(call.span, allocation, footprint.range()));
        }
        let has_pages = allocation.validity.all().meets(Cells::held(Side::Device, Held::Current));
        let is_on_device = allocation.host.is_none() || (self.is_unified(number) && has_pages);
        let side = if is_on_device { Side::Device } else { Side::Host };
        Ok(End { number, offset, side, footprint })
    }

    /// The driver goes by the pointers, but refuses pageable memory that is said to be the device's.
    fn check_direction(&mut self, call: &Call, to: &mut End, from: &End, kind: i64) -> Status {
        if kind == Cuda::ANY_DIRECTION {
            return Ok(());
        }
        let said = [1, 2].map(|bit| if kind & bit == 0 { Side::Host } else { Side::Device });
        if self.space(to.number) == Space::Managed {
            to.side = said[0];
        }
        let ends = [&*to, from].map(|it| (self.name_of_end(it), self.space(it.number)));
        let Some((finding, fails)) = messages::wrong_direction(call.span, kind, said, &ends) else {
            return Ok(());
        };
        if fails {
            return Err(Refusal::new(CudaError::InvalidValue, finding));
        }
        self.findings.add(&ends[0].0, finding);
        Ok(())
    }

    fn transfer(&mut self, call: &mut Call, to: &End, from: &End, shape: &Shape, pageable: bool) {
        if self.is_unified(from.number) {
            let range = from.footprint.range();
            self.migrate(from.number, from.side, &range, call.span.line, Cause::Migration);
        }
        let bytes = to.footprint.volume();
        if to.side == from.side {
            self.note_use(from.number);
            return self.within(call, to.side, 2 * bytes, |this, call| {
                this.allocations.edit(to.number, |it| {
                    it.validity.change(&to.footprint, &|cell| cell.written(to.side))
                });
                this.audit_read((from.number, from.side), &from.footprint);
                this.audit_fill((to.number, to.side), &to.footprint);
                this.carry(call, to, from, shape, false);
            });
        }
        let [host, device] = if to.side == Side::Host { [to, from] } else { [from, to] };
        let is_scalar =
            [to, from].iter().any(|it| self.allocations[it.number].dimensions.is_empty());
        self.note_crossing(call.span, host.number, device.number, to.side);
        let is_needed = !is_scalar && self.pair(host, device, to.side);
        self.settle(call);
        self.begin_beat(call);
        self.arrive(to, from, is_needed);
        let (direction, bytes) = (direction_to(to.side), Bytes(bytes));
        let (line, array) = (call.span.line, self.allocations[host.number].array);
        let cause = if pageable { Cause::Pageable } else { Cause::Pinned };
        let ends = [host, device].map(|end| (end.number, &end.footprint));
        let is_rehearsed = self.audit_copy(call, Route { line, array, direction, cause }, ends);
        self.carry(call, to, from, shape, is_rehearsed);
        if is_scalar {
            return self.record(line, OpKind::ScalarCopy { array, direction, bytes, cause });
        }
        self.record(line, OpKind::Copy { array, direction, bytes, cause });
        if self.is_unified(to.number) {
            self.record(line, OpKind::Needs { array, direction });
        }
        self.end_beat(call);
    }

    /// Moves the bytes, unless they `are_moved` already, and "unset" with them.
    fn carry(&mut self, call: &mut Call, to: &End, from: &End, shape: &Shape, are_moved: bool) {
        self.order_end(call, from, Access::Read);
        self.order_end(call, to, Access::Write);
        if let Some((target, source)) =
            self.address(to).zip(self.address(from)).filter(|_| !are_moved)
        {
            let (name, span) = (&self.name_of_end(from), call.span);
            let read =
                Use { number: from.number, name, span, side: from.side, access: Access::Read };
            Shape::each_run(&shape.repeats, [0, 0], &mut |[there, here]| {
                let (run, to) =
                    (from.offset + here..from.offset + here + shape.width, (target + there) as u32);
                call.memory.copy((source + here) as u32, to, shape.width as u32);
                self.copy_early(call, read, &run, to);
            });
        }
        let (unset, source) =
            (Cells::held(from.side, Held::Unset), &mut self.allocations[from.number]);
        let (step, found) =
            (source.from_step[from.side as usize], source.validity.cells(&from.footprint));
        let mut holes = Vec::new();
        let mut look = |part: &Footprint, shift: i64| {
            let pieces = source.validity.find(part, unset, usize::MAX);
            holes.extend(pieces.iter().map(|(_, it)| it.shifted(to.offset - from.offset + shift)));
        };
        if found.is_within(unset) {
            holes.push(to.footprint.clone());
        } else if found.meets(unset) {
            Shape::each_run(&shape.repeats, [0, 0], &mut |[there, here]| {
                look(&Footprint::bytes(from.offset + here, shape.width), there - here)
            });
        }
        self.allocations.edit(to.number, |it| {
            for hole in holes.iter().filter(|it| is_inside(&it.range(), &to.footprint.range())) {
                it.validity.change(hole, &|cell| cell.holding(to.side, Held::Unset));
                it.fetched_unset |= from.side == Side::Device;
            }
            it.from_step[to.side as usize] = step;
        });
        self.changed_on(to.number, to.side);
    }

    /// Work in one memory. On the device, it is a kernel of the driver's own.
    fn within(
        &mut self,
        call: &mut Call,
        side: Side,
        bytes: u64,
        work: impl FnOnce(&mut Runtime, &mut Call),
    ) {
        match side {
            Side::Device => self.begin_launch(call),
            Side::Host => self.settle(call),
        }
        work(self, call);
        self.add_work(call.span.line, Work::plain(0, Bytes(bytes)));
        self.end_launch(call);
    }

    fn order_end(&mut self, call: &mut Call, end: &End, access: Access) {
        let name = &self.name_of_end(end);
        let it = Use { number: end.number, name, span: call.span, side: end.side, access };
        self.order(it, self.queue, &end.footprint);
        self.keep_replaced(call, it, &end.footprint.range());
    }

    /// `None` in a forecast that only imagines it.
    fn address(&self, end: &End) -> Option<i64> {
        let resident = self.allocations[end.number].resident(end.side, &end.footprint.range())?;
        resident.address(end.offset).map(i64::from)
    }

    fn name_of_end(&self, end: &End) -> std::rc::Rc<str> {
        self.allocations[end.number].name.clone()
    }
}
