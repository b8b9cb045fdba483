//! What a read or a write means for validity, whether of one element or of a whole footprint.

use super::validity::{Cell, Cells, Footprint};
use super::{Runtime, findings};
use crate::analysis::Access;
use crate::codegen::NestReference;
use crate::ir::{Code, Direction, Line, Side, Span};
use crate::trace::{Held, OpKind};
use std::{ops::Range, rc::Rc};

/// One access in the program's text, to one allocation.
#[derive(Clone, Copy)]
pub struct Use<'u> {
    pub number: usize,
    pub name: &'u Rc<str>,
    pub span: Span,
    pub side: Side,
    pub access: Access,
}

impl<'u> Use<'u> {
    pub fn by(reference: &'u NestReference, number: usize, side: Side) -> Use<'u> {
        Use { number, name: &reference.name, span: reference.span, side, access: reference.access }
    }
}

pub fn direction_to(side: Side) -> Direction {
    if side == Side::Host { Direction::ToHost } else { Direction::ToDevice }
}

impl Runtime {
    /// The states that this read has something new to report about.
    pub(super) fn faults(&self, read: Use) -> Cells {
        let new = |codes: &[Code], held| {
            let seen = codes.iter().any(|code| self.findings.has(*code, read.span.line, read.name));
            if seen { Cells::NONE } else { Cells::held(read.side, held) }
        };
        let unset = if read.access == Access::Carry {
            Cells::NONE
        } else {
            new(&[Code::UnsetRead], Held::Unset)
        };
        unset | new(&[Code::StaleRead, Code::LostResult], Held::Stale)
    }

    /// The states in which this access changes nothing and reports nothing.
    pub(super) fn quiet(&self, it: Use) -> Cells {
        match it.access {
            Access::Write => Cells::already_written(it.side),
            Access::Read => !(self.faults(it) | Cells::owed_to(it.side)),
            Access::Carry => {
                !(self.faults(it) | Cells::owed_to(it.side) | Cells::held(it.side, Held::Unset))
            }
        }
    }

    /// The first stale element, and the first unset one.
    pub(super) fn report_read(&mut self, read: Use, footprint: &Footprint) {
        let mut faults = self.faults(read);
        while let Some((cell, piece)) =
            self.allocations[read.number].validity.find(footprint, faults, 1).pop()
        {
            let allocation = &self.allocations[read.number];
            let finding =
                findings::bad_read(read, allocation, cell, piece.range().start, &self.clock);
            self.findings.add(read.name, self.reword_read(read, finding));
            faults = faults & !Cells::held(read.side, cell.on(read.side));
        }
    }

    /// The read found a value that only a copy could have brought. The same copy brings the rest.
    pub(super) fn note_need(&mut self, read: Use) {
        self.allocations.edit(read.number, |allocation| {
            allocation.validity.change_all(&|cell| cell.paid_to(read.side))
        });
        if !self.allocations[read.number].dimensions.is_empty()
            && let Some(array) = self.needed_by(read)
        {
            self.record(
                read.span.line,
                OpKind::Needs { array, direction: direction_to(read.side) },
            );
        }
    }

    pub(super) fn mark_written(&mut self, write: Use, footprint: &Footprint) {
        let (validity, quiet) =
            (&mut self.allocations[write.number].validity, Cells::already_written(write.side));
        if !validity.all().is_within(quiet) && !validity.cells(footprint).is_within(quiet) {
            self.allocations.edit(write.number, |it| {
                it.validity.change(footprint, &|cell| cell.written(write.side))
            });
        }
    }

    pub(super) fn mark_unset(&mut self, write: Use, footprint: &Footprint) {
        let unset = |cell: Cell| cell.written(write.side).holding(write.side, Held::Unset);
        self.allocations
            .edit(write.number, |allocation| allocation.validity.change(footprint, &unset));
    }

    pub(super) fn note_writer(&mut self, write: Use, range: Range<i64>) {
        self.note_line_writing(write.number, write.span.line, write.side, range);
    }

    pub(super) fn note_line_writing(
        &mut self,
        number: usize,
        line: Line,
        side: Side,
        range: Range<i64>,
    ) {
        let allocation = &mut self.allocations[number];
        allocation.note_writer(line, side, range);
        allocation.from_step[side as usize] = self.clock.step;
        self.changed_on(number, side);
    }

    pub(super) fn changed_on(&mut self, number: usize, side: Side) {
        if let Some(camera) = &mut self.camera {
            camera.changed(number, side);
        }
    }
}
