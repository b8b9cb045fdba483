//! What a run has to say, in a learner's words.

use super::allocation::{Allocation, Allocations};
use super::reads::Use;
use super::steps::Clock;
use super::validity::Cell;
use crate::analysis::Access;
use crate::codegen::GiveUp;
use crate::ir::{Code, Diagnostic, Element, Line, Severity, Side, Span};
use crate::trace::{Held, Queue, grouped};
use std::{ops::Range, rc::Rc};

const BOUNDS_HINT: &str = "Check the loop's bounds. In a kernel, a grid that was rounded up has \
                           spare threads, which need a guard that sends them away.";

/// Each kind of fault is reported once for a line and an array, the first time that it happens.
#[derive(Default)]
pub struct Findings {
    pub all: Vec<Diagnostic>,
    seen: Vec<(Code, Line, Rc<str>)>,
}

impl Findings {
    pub fn has(&self, code: Code, line: Line, array: &str) -> bool {
        self.seen.iter().any(|it| (it.0, it.1, &*it.2) == (code, line, array))
    }

    pub fn add(&mut self, array: &Rc<str>, finding: Diagnostic) {
        if !self.has(finding.code, finding.span.line, array) {
            self.seen.push((finding.code, finding.span.line, array.clone()));
            self.all.push(if array.is_empty() { finding } else { finding.about(array) });
        }
    }
}

/// Says when and on which side a finding was made, unless it says so itself.
pub fn stamp(finding: &mut Diagnostic, side: Side, clock: &Clock) {
    let facts = &mut finding.facts;
    facts.side.get_or_insert(side);
    (facts.step, facts.beat) = (clock.is_in_step().then_some(clock.step), Some(clock.beat));
}

fn element_bytes(array: &Allocation) -> i64 {
    array.dimensions.iter().map(|it| it.stride).min().unwrap_or(1).max(1)
}

pub fn elements_in(array: &Allocation) -> u64 {
    (array.bytes / element_bytes(array)) as u64
}

pub fn at_element(mut finding: Diagnostic, array: &Allocation, offset: i64) -> Diagnostic {
    let is_pictured = array.host.is_some() && !array.is_private;
    let pictured_in = is_pictured.then(|| (array.name.to_string(), elements_in(array)));
    let (text, index) = (array.element_at(offset), (offset / element_bytes(array)) as u64);
    finding.facts.element = Some(Element { text, index, pictured_in });
    finding
}

pub fn line_does(it: Use) -> String {
    format!(
        "Line {} {}",
        it.span.line.number,
        if it.access == Access::Write { "writes" } else { "reads" }
    )
}

/// A read of a stale or an unset element.
pub fn bad_read(
    read: Use,
    array: &Allocation,
    cell: Cell,
    offset: i64,
    clock: &Clock,
) -> Diagnostic {
    let (side, name) = (read.side, &array.name);
    let when = clock.when();
    let opening =
        format!("{} {} on the {}{when}", line_does(read), array.element_at(offset), side.name());
    let writer = array.writers.iter().rfind(|it| it.range.contains(&offset));
    let (line, there) = writer.map_or((0, side.other()), |it| (it.line.number, it.side));
    let (code, fact, hint) = match (cell.on(side), side, cell.on(side.other())) {
        (Held::Unset, Side::Device, Held::Current) => (
            Code::UnsetRead,
            "the host's values were never sent, so it is garbage".into(),
            format!(
                "create and copyout send nothing to the device. Use copy({name}) or copyin({name})."
            ),
        ),
        (Held::Unset, Side::Host, _) if array.fetched_unset => (
            Code::UnsetRead,
            "it is garbage that was copied back from the device, which never wrote it".into(),
            format!(
                "A copy to the host brings back every element, written or not. Send {name} first, with copy({name})."
            ),
        ),
        (Held::Unset, ..) => (
            Code::UnsetRead,
            "nothing has given it a value".into(),
            format!("Set every element of {name} that is read."),
        ),
        (_, Side::Host, Held::Current) => (
            Code::StaleRead,
            format!(
                "that copy is from step {}: line {line} has changed it on the device since",
                grouped(array.from_step[0])
            ),
            format!("Put update self({name}) before the read, or end the data region first."),
        ),
        (_, Side::Device, Held::Current) => (
            Code::StaleRead,
            format!(
                "that copy is out of date: line {line} has changed it on the host since it was sent"
            ),
            format!("Put update device({name}) after the change, or start the data region later."),
        ),
        (_, _, other) if there == side || other == Held::Stale && side == Side::Host => (
            Code::LostResult,
            format!("the value from line {line} was overwritten by an older copy"),
            format!(
                "A copy replaces what its destination holds. Bring the other side's {name} up to date before it."
            ),
        ),
        _ => (
            Code::LostResult,
            format!("the value that line {line} computed on the {} never came back", there.name()),
            format!(
                "Only the outermost region that holds {name} copies it back. Give that one copy({name})."
            ),
        ),
    };
    let mut finding = Diagnostic::error(code, read.span, format!("{opening}, but {fact}."));
    let is_from_nowhere = cell.on(side) == Held::Unset && cell.on(side.other()) != Held::Current;
    finding.facts.other_line = writer.filter(|_| !is_from_nowhere).map(|it| it.line);
    at_element(finding.with_hint(hint), array, offset)
}

/// `line` is that of the queued work.
pub fn unordered(
    it: Use,
    array: &Allocation,
    offset: i64,
    (line, queue): (Line, Queue),
    clock: &Clock,
) -> Diagnostic {
    let message = format!(
        "{} {} on the {}{} while line {}, on queue {}, may still be using it.",
        line_does(it),
        array.element_at(offset),
        it.side.name(),
        clock.when(),
        line.number,
        queue.0,
    );
    let finding = Diagnostic::error(Code::UnorderedAccess, it.span, message);
    at_element(finding.with_other_line(line), array, offset)
        .with_hint(format!("Put wait({}) before it.", queue.0))
}

pub fn not_allocated(it: Use, allocations: &Allocations) -> Diagnostic {
    let (state, hint) = match it.number {
        0 => ("is not allocated", "Allocate it first, and check that this succeeds."),
        _ if allocations.has_had(it.number) => ("has been freed", "Free it after its last use."),
        _ => ("points at no memory", "Check the pointer's value, and any subscript on it."),
    };
    let message = format!("{} {}, which {state}.", line_does(it), it.name);
    Diagnostic::error(Code::Runtime, it.span, message).with_hint(hint)
}

pub fn wrong_side(it: Use) -> Diagnostic {
    let message = format!(
        "{} {} on the {}, but it is not in that memory.",
        line_does(it),
        it.name,
        it.side.name()
    );
    let hint = format!(
        "Name {} in a data clause, after it is allocated. A pointer needs its length there.",
        it.name
    );
    Diagnostic::error(Code::NotPresent, it.span, message).with_hint(hint).about(it.name)
}

/// Outside the array, or else `PartlyPresent`: in it, but not in the part on the device.
pub fn outside(it: Use, code: Code, array: &Allocation, offset: i64, clock: &Clock) -> Diagnostic {
    let (does, name, when) = (line_does(it), it.name, clock.when());
    if code == Code::PartlyPresent {
        let element = array.element_at(offset);
        let message = format!(
            "{does} {element} on the device{when}, which holds only another part of {name}."
        );
        return at_element(Diagnostic::error(code, it.span, message), array, offset)
            .with_hint("Widen the section in the data clause.");
    }
    let (size, unit) = array.element.map_or((1, "byte"), |ty| (i64::from(ty.bytes()), "element"));
    let (count, number) = (array.bytes / size, offset.div_euclid(size));
    let (distance, end) = if number < 0 {
        (-number, "before the first")
    } else {
        (number - count + 1, "past the last")
    };
    let message = format!(
        "{does} outside the memory of {name}{when}, {} {end} of its {} {unit}s.",
        grouped(distance as u64),
        grouped(count as u64),
    );
    Diagnostic::error(code, it.span, message).with_hint(BOUNDS_HINT)
}

pub fn bad_subscript(
    span: Span,
    name: &str,
    which: Option<usize>,
    value: i64,
    bounds: Range<i64>,
    clock: &Clock,
) -> Diagnostic {
    let subscript = which.map_or("The subscript".into(), |which| format!("Subscript {which}"));
    let message = format!(
        "{subscript} of {name} is {value}{}, outside its bounds of {} to {}.",
        clock.when(),
        bounds.start,
        bounds.end - 1
    );
    Diagnostic::error(Code::OutOfBounds, span, message).with_hint(BOUNDS_HINT)
}

pub fn section_out_of_bounds(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::OutOfBounds,
        span,
        format!("This directive's section of {name} reaches outside the array."),
    )
    .about(name)
}

pub fn partly_present(span: Span, name: &str) -> Diagnostic {
    let message =
        format!("Line {} asks for more of {name} than is already on the device.", span.line.number);
    let hint =
        "A section cannot grow while it is present. Name the larger one in the outer region.";
    Diagnostic::error(Code::PartlyPresent, span, message).with_hint(hint).about(name)
}

pub fn present_but_absent(span: Span, name: &str) -> Diagnostic {
    let message = format!(
        "Line {} says that {name} is present, but nothing has put it on the device.",
        span.line.number
    );
    let hint = format!("Put a data region that names {name} around this, or use copy({name}).");
    Diagnostic::error(Code::NotPresent, span, message).with_hint(hint).about(name)
}

pub fn update_of_absent(span: Span, name: &str) -> Diagnostic {
    let message = format!("Line {} updates {name}, but it is not on the device.", span.line.number);
    let hint = format!("An update belongs inside a data region that names {name}.");
    Diagnostic::error(Code::NotPresent, span, message).with_hint(hint).about(name)
}

pub fn freed_while_mapped(span: Span, name: &str) -> Diagnostic {
    let message = format!("{name} is freed on the host while the device still holds a copy.");
    let hint = format!("End its data region, or use exit data delete({name}), first.");
    Diagnostic {
        severity: Severity::Warning,
        ..Diagnostic::error(Code::FreedWhileMapped, span, message).with_hint(hint)
    }
}

pub fn exit_status(span: Span, status: i64) -> Diagnostic {
    Diagnostic::error(
        Code::Runtime,
        span,
        format!("The program stopped with exit status {status}."),
    )
}

pub fn bad_free(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::Runtime,
        span,
        "This frees memory that was already freed, or that does not start an allocation.",
    )
}

pub fn gave_up(reason: GiveUp, line: Line) -> String {
    let line = line.number;
    match reason {
        GiveUp::StepsDependOnData => {
            format!("How often the loop on line {line} goes round depends on computed values.")
        }
        GiveUp::DependsOnData => format!("What line {line} does depends on computed values."),
        GiveUp::LeavesArray => {
            format!("Line {line} reaches outside its array, and only a run shows where.")
        }
        GiveUp::TooLong => {
            format!("The work around line {line} is too irregular to follow to its end.")
        }
    }
}
