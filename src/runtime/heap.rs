//! Room in the program's memory, which both sides and the write logs share.

use super::{INITIAL_PAGES, Memory, PAGE_BYTES};
use crate::ir::Side;
use crate::trace::Bytes;
use std::collections::{BTreeMap, BTreeSet};

/// Addresses stay below 2³¹, which every browser can give.
pub const MEMORY_LIMIT: Bytes = Bytes(2_000_000_000);
const ALIGNMENT: u64 = 64;
/// Added to large blocks, so that arrays whose size is a power of two do not share cache sets.
const STAGGER: u64 = 17 * ALIGNMENT;

/// Kept clear at both ends of memory, for a guarded stencil's unused lanes to load from.
const MARGIN: u32 = 1 << 20;

pub struct Heap {
    /// Nothing from here up has ever been used, so it is still zero.
    top: u32,
    pages: u32,
    /// Start and length.
    gaps: BTreeMap<u32, u32>,
    /// The same, the other way round, to find the smallest that will do.
    by_length: BTreeSet<(u32, u32)>,
    in_use: u64,
    /// The part of that which each side of the program holds.
    held: [u64; 2],
    peak: u64,
}

/// Room for some bytes. A forecast imagines most of its room, and only counts it.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub address: Option<u32>,
    bytes: u64,
    /// `None` for the simulator's own.
    side: Option<Side>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Imagined,
    /// About to be overwritten.
    Anything,
    Zeros,
    /// Every float reads as NaN, and every integer as -1.
    Poison,
}

impl Heap {
    pub fn new(reserved: u32) -> Heap {
        let top = reserved.max(MARGIN).next_multiple_of(ALIGNMENT as u32);
        let (gaps, by_length) = Default::default();
        Heap { top, pages: INITIAL_PAGES, gaps, by_length, in_use: 0, held: [0; 2], peak: 0 }
    }

    pub fn start(&mut self, memory: &mut dyn Memory) {
        self.reach(self.top, memory);
    }

    pub fn spans(&self, addresses: std::ops::Range<i64>) -> bool {
        addresses.start >= 0 && addresses.end <= i64::from(self.pages) * i64::from(PAGE_BYTES)
    }

    pub fn peak(&self) -> Bytes {
        Bytes(self.peak)
    }

    pub fn in_use(&self, side: Side) -> Bytes {
        Bytes(self.held[side as usize])
    }

    /// Counts room as the program's own.
    pub fn assign(&mut self, room: Room, side: Side) -> Room {
        self.held[side as usize] += room.bytes;
        Room { side: Some(side), ..room }
    }

    /// Counts it as the other side's from now on.
    pub fn reassign(&mut self, room: Room, side: Side) -> Room {
        room.side.into_iter().for_each(|side| self.held[side as usize] -= room.bytes);
        self.assign(room, side)
    }

    pub fn take(
        &mut self,
        bytes: u64,
        contents: Contents,
        memory: &mut dyn Memory,
    ) -> Option<Room> {
        let mut room = Room { address: None, bytes, side: None };
        if contents != Contents::Imagined {
            let untouched = self.top;
            let address = self.place(u32::try_from(padded(bytes)).ok()?, memory)?;
            match contents {
                Contents::Poison => memory.fill(address, bytes as u32, 0xFF),
                Contents::Zeros if address < untouched => memory.fill(address, bytes as u32, 0),
                _ => {}
            }
            room.address = Some(address);
        }
        self.in_use += bytes;
        self.peak = self.peak.max(self.in_use);
        Some(room)
    }

    pub fn give_back(&mut self, room: Room) {
        self.in_use -= room.bytes;
        room.side.into_iter().for_each(|side| self.held[side as usize] -= room.bytes);
        let Some(mut start) = room.address else { return };
        let mut length = padded(room.bytes) as u32;
        length += self.close_gap(start + length);
        if let Some((before, size)) = self.gaps.range(..start).next_back()
            && before + size == start
        {
            start = *before;
            length += self.close_gap(start);
        }
        self.open_gap(start, length);
    }

    fn open_gap(&mut self, start: u32, length: u32) {
        self.gaps.insert(start, length);
        self.by_length.insert((length, start));
    }

    /// Gives its length, which is 0 if none starts there.
    fn close_gap(&mut self, start: u32) -> u32 {
        let length = self.gaps.remove(&start).unwrap_or(0);
        self.by_length.remove(&(length, start));
        length
    }

    fn place(&mut self, length: u32, memory: &mut dyn Memory) -> Option<u32> {
        let fitting = self.by_length.range((length, 0)..).next().map(|(_, start)| start);
        let last = self.gaps.last_key_value().filter(|(start, size)| *start + *size == self.top);
        let start = *fitting.or(last.map(|(start, _)| start)).unwrap_or(&self.top);
        let end = start.checked_add(length).filter(|end| u64::from(*end) <= MEMORY_LIMIT.0)?;
        self.reach(end, memory).then_some(())?;
        let size = self.close_gap(start);
        if size > length {
            self.open_gap(end, size - length);
        }
        self.top = self.top.max(end);
        Some(start)
    }

    fn reach(&mut self, end: u32, memory: &mut dyn Memory) -> bool {
        let pages = (end + MARGIN).div_ceil(PAGE_BYTES).max(self.pages);
        // A browser is slow to grow memory often, and pages cost nothing until they are touched.
        let ample =
            (self.pages + self.pages / 4).min((MEMORY_LIMIT.0 / u64::from(PAGE_BYTES)) as u32);
        let mut sizes = [ample.max(pages), pages].into_iter();
        let reached = sizes.find(|size| pages == self.pages || memory.grow(size - self.pages));
        if pages > self.pages {
            self.pages = reached.unwrap_or(self.pages);
        }
        reached.is_some()
    }
}

fn padded(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(ALIGNMENT) + if bytes >= 4096 { STAGGER } else { 0 }
}
