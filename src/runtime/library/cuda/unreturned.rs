//! Finds results that never come back from the device.
//!
//! To CUDA a host array and its twin are unrelated. The host may have good reason to read its own
//! after a kernel has changed the other, and a device array may only be scratch space. So each
//! finding here waits for evidence that rules those out.

use super::messages;
use crate::ir::{Diagnostic, Line, Side, Space, Span};
use crate::runtime::Runtime;
use crate::runtime::allocation::Allocation;
use crate::runtime::findings::elements_in;
use crate::runtime::reads::Use;
use crate::runtime::validity::Cells;
use crate::trace::Held;
use std::rc::Rc;

#[derive(Default)]
pub struct Unreturned {
    since: Since,
    /// Reads of placeholders. Another result's return does not excuse these.
    overlooked: Vec<OldRead>,
}

/// What has happened since a result last came back from the device.
#[derive(Default)]
struct Since {
    /// The last launch, if kernels have written device memory.
    result: Option<Span>,
    reads: Vec<OldRead>,
    wrong_fetch: Option<WrongFetch>,
    /// Something has come back since the newest launch began, as printed output does.
    is_fresh: bool,
}

/// What an array has shown itself to be.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Past {
    #[default]
    Unknown,
    /// A host array that was sent to this one device array, where nothing has read its values and
    /// from which nothing has been copied. It only holds the place of a result.
    Placeholder(usize),
    /// Any other host array that has crossed the bus, or a device array that has brought a result.
    Used,
}

/// The host read an array whose twin a kernel had written.
#[derive(Clone)]
pub struct OldRead {
    number: Option<usize>,
    pub span: Span,
    pub names: [Rc<str>; 2],
    pub writer: Line,
    pub step: u64,
}

/// A kernel's input was copied back, and a result of the same size was not.
pub struct WrongFetch {
    pub span: Span,
    pub fetched: Rc<str>,
    pub result: Rc<str>,
    pub writer: Line,
}

impl Unreturned {
    pub fn came_back(&mut self) {
        self.since = Since { is_fresh: true, ..Since::default() };
    }

    pub fn begin_launch(&mut self) {
        // An input that came back earlier was a first frame.
        (self.since.is_fresh, self.since.wrong_fetch) = (false, None);
    }

    pub fn computed(&mut self, launch: Span) {
        self.since.result = Some(launch).filter(|_| !self.since.is_fresh);
    }
}

impl Runtime {
    /// The device arrays that kernels have written since they were last copied.
    pub(super) fn unfetched(&self) -> impl Iterator<Item = (&Allocation, Line)> {
        let blocks = self.cuda.course.blocks.iter().filter(|(_, it)| it.space == Space::Device);
        let arrays = blocks.map(|(number, _)| &self.allocations[*number]);
        arrays.filter_map(|it| Some((it, it.writers.last()?.line)))
    }

    /// Comes before a copy across the bus, and before its ends are paired.
    pub(super) fn note_crossing(&mut self, span: Span, host: usize, device: usize, to: Side) {
        let placeholder = Past::Placeholder(device);
        let past = self.block(host).past;
        match to == Side::Device && [Past::Unknown, placeholder].contains(&past) {
            true => self.block(host).past = placeholder,
            false => self.mark_used(host),
        }
        if to == Side::Host {
            self.note_use(device);
            self.note_fetch(span, device);
        }
    }

    fn note_fetch(&mut self, span: Span, device: usize) {
        let array = &self.allocations[device];
        let is_touched = Cells::owed_to(Side::Host)
            | Cells::owed_to(Side::Device)
            | Cells::held(Side::Device, Held::Unset);
        let is_input = !array.validity.all().meets(is_touched)
            && array.writers.is_empty()
            && elements_in(array) > 1
            && self.space(device) == Space::Device
            && self.cuda.course.blocks[&device].past != Past::Used;
        let result = self.unfetched().filter(|(it, _)| is_input && it.bytes == array.bytes).last();
        let wrong = result.map(|(result, writer)| {
            let [fetched, result] = [array, result].map(|it| it.name.clone());
            WrongFetch { span, fetched, result, writer }
        });
        match wrong {
            Some(wrong) => _ = self.cuda.unreturned.since.wrong_fetch.get_or_insert(wrong),
            None => self.cuda.unreturned.came_back(),
        }
        if !is_input {
            self.block(device).past = Past::Used;
        }
    }

    /// A device array's values have been read, by a kernel or by a copy.
    pub(super) fn note_use(&mut self, device: usize) {
        if let Some(host) = self.host_of(device) {
            self.mark_used(host);
        }
    }

    fn mark_used(&mut self, host: usize) {
        self.block(host).past = Past::Used;
        self.cuda.unreturned.overlooked.retain(|it| it.number != Some(host));
    }

    /// The host reads an array whose twin `writer` has changed.
    pub(super) fn note_old_read(&mut self, read: Use, twin: Rc<str>, writer: Line) {
        let names = [self.allocations[read.number].name.clone(), twin];
        let (number, step) = (Some(read.number), self.clock.step);
        let now = OldRead { number, span: read.span, names, writer, step };
        let is_placeholder = matches!(self.block(read.number).past, Past::Placeholder(_));
        let Unreturned { since, overlooked } = &mut self.cuda.unreturned;
        if is_placeholder && overlooked.iter().all(|it| it.number != number) {
            overlooked.push(now.clone());
        }
        match since.reads.iter().find(|it| it.number == number) {
            _ if since.result.is_none() => {}
            None => since.reads.push(now),
            Some(first) if first.span == now.span && first.step != now.step => {
                self.findings.add(read.name, messages::old_frames(first, self.notation));
            }
            Some(_) => {}
        }
    }

    /// An array is about to be freed.
    pub(super) fn part_old_reads(&mut self, number: usize) {
        let is_rewritten = self.is_rewritten(number);
        let Unreturned { since, overlooked } = &mut self.cuda.unreturned;
        for reads in [&mut since.reads, overlooked] {
            reads.retain(|it| !is_rewritten || it.number != Some(number));
            reads.iter_mut().for_each(|it| it.number = it.number.filter(|it| *it != number));
        }
    }

    /// The program has ended as it meant to.
    pub(in crate::runtime) fn unreturned_results(&self) -> Vec<Diagnostic> {
        if self.cuda.course.fault.is_some() {
            return Vec::new();
        }
        let Unreturned { since, overlooked } = &self.cuda.unreturned;
        // An array that the host went on to write was an input of its own work.
        let stands = |it: &&OldRead| it.number.is_none_or(|it| !self.is_rewritten(it));
        let reads = since.reads.iter().filter(stands);
        let mut lost = Vec::from_iter(reads.map(|it| messages::never_returned(it, self.notation)));
        for read in overlooked.iter().filter(stands) {
            let finding = messages::left_behind(read, self.notation);
            if lost.iter().all(|it| it.facts.name != finding.facts.name) {
                lost.push(finding);
            }
        }
        if let Some(launch) = since.result.filter(|_| lost.is_empty()) {
            let wrong = since.wrong_fetch.as_ref().map(messages::wrong_fetch);
            lost.push(wrong.unwrap_or_else(|| messages::unused_result(launch)));
        }
        lost
    }
}
