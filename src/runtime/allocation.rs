//! One allocation as both sides see it, and the table of them that pointers index.

use super::heap::Room;
use super::validity::Validity;
use super::windows::Log;
use crate::codegen::Mode;
use crate::ir::{Line, Notation, Side, Type};
use crate::trace::{ArrayId, Holding};
use std::{collections::VecDeque, ops::Range, rc::Rc};

/// A freed allocation's number is not given out again until this many more have been freed, so
/// that a dangling pointer is caught.
const QUARANTINE: usize = 4096;

pub struct Allocation {
    pub name: Rc<str>,
    pub array: ArrayId,
    /// Unlike its number, never used twice.
    pub serial: u64,
    /// Changes with its validity or its mappings, to a value that no allocation has had.
    pub stamp: u64,
    pub bytes: i64,
    /// One thread's own, so that no other can race with it.
    pub is_private: bool,
    /// Each block has its own, which its threads share.
    pub is_shared: bool,
    pub class: Option<crate::analysis::Class>,
    pub element: Option<Type>,
    pub dimensions: Vec<Axis>,
    /// Of a flat array that has been swept as a grid.
    pub row_length: Option<u64>,
    pub notation: Notation,
    /// `None` if a kernel made it.
    pub host: Option<Room>,
    /// The present table's entries for it, which never overlap.
    pub mappings: Vec<Mapping>,
    pub validity: Validity,
    /// Oldest first, one for each line and side.
    pub writers: Vec<Writer>,
    /// For each side, the step in which its newest values were computed.
    pub from_step: [u64; 2],
    /// As the trace last showed it.
    pub shown: Holding,
    /// It is listed in [`Allocations::changed`].
    pub is_changed: bool,
    /// The host has been sent elements that the device never wrote.
    pub fetched_unset: bool,
    pub log: Option<Log>,
    /// Accesses that found no lasting window since the log was last read.
    pub misses: i64,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub lower: i64,
    pub extent: i64,
    pub stride: i64,
}

/// Some of an allocation's bytes, present on the device.
#[derive(Clone)]
pub struct Mapping {
    pub range: Range<i64>,
    pub room: Room,
    pub structured: u32,
    pub dynamic: u32,
}

pub struct Writer {
    pub line: Line,
    pub side: Side,
    pub range: Range<i64>,
}

/// Bytes of an allocation that lie side by side in one memory.
pub struct Resident {
    pub range: Range<i64>,
    /// Of the first of them. `None` in a forecast that only imagines them.
    pub start: Option<u32>,
}

impl Resident {
    pub fn address(&self, offset: i64) -> Option<u32> {
        Some(self.start?.wrapping_add((offset - self.range.start) as u32))
    }
}

pub fn is_inside(part: &Range<i64>, whole: &Range<i64>) -> bool {
    whole.start <= part.start && part.end <= whole.end
}

pub fn overlap(a: &Range<i64>, b: &Range<i64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Allocation {
    /// Where a side keeps these bytes, if it has them all in one piece.
    pub fn resident(&self, side: Side, bytes: &Range<i64>) -> Option<Resident> {
        let (range, room) = match side {
            Side::Host => (0..self.bytes, self.host?),
            Side::Device => self
                .mappings
                .iter()
                .find(|it| is_inside(bytes, &it.range))
                .map(|it| (it.range.clone(), it.room))?,
        };
        is_inside(bytes, &range).then_some(Resident { range, start: room.address })
    }

    pub fn is_on(&self, side: Side) -> bool {
        match side {
            Side::Host => self.host.is_some(),
            Side::Device => !self.mappings.is_empty(),
        }
    }

    /// The element at a byte, as the program would write it.
    pub fn element_at(&self, offset: i64) -> String {
        let subscripts = self
            .dimensions
            .iter()
            .map(|it| (it.lower + offset / it.stride.max(1) % it.extent.max(1)).to_string());
        let mut subscripts: Vec<String> = subscripts.collect();
        // A structure's last dimension runs over its members.
        subscripts.pop_if(|_| self.element.is_none() && !self.is_private);
        match self.notation {
            _ if subscripts.is_empty() => self.name.to_string(),
            Notation::Parentheses => format!("{}({})", self.name, subscripts.join(",")),
            Notation::Brackets => format!("{}[{}]", self.name, subscripts.join("][")),
        }
    }

    /// `strides` are those of two nested loops over it.
    pub fn note_sweep(&mut self, strides: [i64; 2]) {
        let (small, large) = (strides[0].min(strides[1]), strides[0].max(strides[1]));
        if let (None, [axis]) = (self.row_length, &self.dimensions[..]) {
            let is_grid = small == axis.stride
                && large > 2 * small
                && large % small == 0
                && self.bytes % large == 0;
            self.row_length = is_grid.then(|| (large / small) as u64);
        }
    }

    pub fn note_writer(&mut self, line: Line, side: Side, mut range: Range<i64>) {
        let is_known =
            |it: &Writer| (it.line, it.side) == (line, side) && is_inside(&range, &it.range);
        if self.writers.last().is_some_and(is_known) {
            return;
        }
        if let Some(index) = self.writers.iter().position(|it| (it.line, it.side) == (line, side)) {
            let earlier = self.writers.remove(index).range;
            range = range.start.min(earlier.start)..range.end.max(earlier.end);
        }
        self.writers.push(Writer { line, side, range });
    }
}

pub struct Allocations {
    /// Number 0 stays empty, for the null pointer.
    table: Vec<Option<Allocation>>,
    freed: VecDeque<usize>,
    quarantine: usize,
    pub made: u64,
    /// The newest. It changes too when one is freed.
    pub stamp: u64,
    /// How many of the first are literals.
    pub literals: usize,
    /// Those that the trace may be out of date on.
    pub changed: Vec<usize>,
    /// Some allocation's validity has become too ragged for a forecast to follow.
    pub is_exhausted: bool,
}

impl Allocations {
    /// A forecast reuses numbers at once, so that its state can repeat.
    pub fn new(mode: Mode) -> Allocations {
        let quarantine = if mode == Mode::Forecast { 0 } else { QUARANTINE };
        Allocations {
            table: vec![None],
            freed: VecDeque::new(),
            quarantine,
            made: 0,
            stamp: 0,
            literals: 0,
            changed: Vec::new(),
            is_exhausted: false,
        }
    }

    pub fn insert(&mut self, allocation: Allocation) -> Option<usize> {
        let reused = if self.freed.len() > self.quarantine { self.freed.pop_front() } else { None };
        let number = reused.unwrap_or(self.table.len());
        if self.table.len() - self.freed.len() > self.literals + super::limits::MOST_ALLOCATIONS {
            return None;
        }
        self.table.resize_with(self.table.len().max(number + 1), || None);
        self.stamp += 1;
        self.table[number] = Some(Allocation { stamp: self.stamp, ..allocation });
        self.made += 1;
        Some(number)
    }

    pub fn remove(&mut self, number: usize) -> Option<Allocation> {
        let allocation = self.table.get_mut(number)?.take()?;
        self.stamp += 1;
        if self.quarantine == 0 {
            self.freed.push_front(number)
        } else {
            self.freed.push_back(number)
        }
        Some(allocation)
    }

    pub fn has_had(&self, number: usize) -> bool {
        number < self.table.len()
    }

    pub fn get(&self, number: usize) -> Option<&Allocation> {
        self.table.get(number)?.as_ref()
    }

    /// For changing its validity. It must exist.
    pub fn edit(&mut self, number: usize, change: impl FnOnce(&mut Allocation)) {
        change(&mut self[number]);
        self.stamp += 1;
        self[number].stamp = self.stamp;
        self.is_exhausted |= self[number].validity.is_exhausted();
        if !std::mem::replace(&mut self[number].is_changed, true) {
            self.changed.push(number);
        }
    }

    /// All but the literals.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Allocation)> {
        self.table
            .iter()
            .enumerate()
            .skip(1 + self.literals)
            .filter_map(|(number, slot)| Some((number, slot.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Allocation> {
        self.table.iter_mut().flatten()
    }
}

impl std::ops::Index<usize> for Allocations {
    type Output = Allocation;
    fn index(&self, number: usize) -> &Allocation {
        self.get(number).expect("the caller has looked this allocation up")
    }
}

impl std::ops::IndexMut<usize> for Allocations {
    fn index_mut(&mut self, number: usize) -> &mut Allocation {
        self.table[number].as_mut().expect("the caller has looked this allocation up")
    }
}
