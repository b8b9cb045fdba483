//! Opens and closes the [`Window`]s through which unproved accesses reach memory.
//!
//! A window normally covers elements whose state the access would not change. Where writes keep
//! changing it, the array gets a log instead: the window covers everything, the generated code
//! marks each element that it writes, and the marks are read when validity is next wanted.

use super::allocation::Resident;
use super::heap::{Contents, Room};
use super::reads::Use;
use super::{Call, Memory, Runtime};
use crate::analysis::Access;
use crate::codegen::Window;
use crate::ir::{Pointer, Side};
use std::ops::Range;

const MARK: i64 = Window::BYTES_PER_MARK as i64;
/// A log costs about as much as one miss for this many bytes of its array.
const BYTES_PER_MISS: i64 = 4096;
/// And this many misses, however small the array.
const LEAST_MISSES: i64 = 8;

#[derive(Default)]
pub struct Windows {
    /// The first and last that may be open.
    open: Option<(Window, Window)>,
    /// The allocations that have a log.
    logged: Vec<usize>,
    /// The last access read an unset element, for a plain assignment to pass on.
    pub carries_unset: bool,
}

#[derive(Clone)]
pub struct Log {
    room: Room,
    side: Side,
    range: Range<i64>,
}

impl Windows {
    pub fn has_logs(&self) -> bool {
        !self.logged.is_empty()
    }

    #[expect(clippy::too_many_arguments, reason = "a window has this many parts")]
    pub fn open(
        &mut self,
        memory: &mut dyn Memory,
        window: Window,
        number: usize,
        resident: &Resident,
        stretch: Range<i64>,
        access_bytes: i64,
        log: Option<u32>,
    ) {
        let Some(address) = resident.address(stretch.start) else { return };
        let start = Pointer::to_start_of(number).0 + stretch.start;
        let mut fields = [0; Window::BYTES as usize];
        let mut put =
            |at: u32, bytes: &[u8]| fields[at as usize..][..bytes.len()].copy_from_slice(bytes);
        put(Window::START, &start.to_le_bytes());
        put(Window::LENGTH, &(stretch.end - stretch.start - access_bytes + 1).max(0).to_le_bytes());
        put(Window::ADDRESS, &address.to_le_bytes());
        if let Some(log) = log {
            put(Window::LOG, &log.to_le_bytes());
        }
        memory.write(window.0, &fields);
        self.open = Some(
            self.open
                .map_or((window, window), |(first, last)| (first.min(window), last.max(window))),
        );
    }
}

impl Runtime {
    /// Comes before anything that could make an open window wrong, or that needs what is in a log.
    pub(super) fn close_windows(&mut self, memory: &mut dyn Memory) {
        if let Some((first, last)) = self.windows.open.take() {
            memory.fill(first.0, last.next().0 - first.0, 0);
        }
        for number in std::mem::take(&mut self.windows.logged) {
            self.allocations.edit(number, |allocation| {
                let Some(Log { room, side, range }) = allocation.log.take() else { return };
                let mut marks = vec![0; ((range.end - range.start) / MARK) as usize];
                memory.read(room.address.unwrap_or_default(), &mut marks);
                allocation
                    .validity
                    .change_marked(range.start, &marks, MARK, &|cell| cell.written(side));
                allocation.misses = 0;
                self.heap.give_back(room);
            });
        }
    }

    /// Whether a log has dealt with the access.
    pub(super) fn is_logged(
        &mut self,
        call: &mut Call,
        it: Use,
        resident: &Resident,
        range: &Range<i64>,
        window: Option<Window>,
    ) -> bool {
        let allocation = &mut self.allocations[it.number];
        let (length, bytes) = (resident.range.end - resident.range.start, range.end - range.start);
        let is_worth_a_log = allocation.misses > LEAST_MISSES + length / BYTES_PER_MISS;
        let can_mark = it.access == Access::Write
            && bytes >= MARK
            && (range.start - resident.range.start) % MARK == 0;
        if allocation.log.is_none() && is_worth_a_log && can_mark && window.is_some() {
            let room = self.heap.take((length / MARK) as u64, Contents::Zeros, call.memory);
            allocation.log =
                room.map(|room| Log { room, side: it.side, range: resident.range.clone() });
            allocation.misses = 0;
            self.windows.logged.push(it.number);
            return self.is_logged(call, it, resident, range, window);
        }
        let Some(log) = &allocation.log else { return false };
        let start = log.room.address.filter(|_| log.range == resident.range);
        let mark = start.map(|start| start + ((range.start - log.range.start) / MARK) as u32);
        match (mark, window) {
            (Some(mark), Some(window)) if can_mark => {
                call.memory.fill(mark, (bytes / MARK) as u32, 1);
                allocation.note_writer(it.span.line, it.side, resident.range.clone());
                self.windows.open(
                    call.memory,
                    window,
                    it.number,
                    resident,
                    resident.range.clone(),
                    bytes,
                    start,
                );
                true
            }
            (Some(mark), _) if it.access != Access::Write && !is_worth_a_log => {
                let mut marked = [0];
                call.memory.read(mark, &mut marked);
                allocation.misses += 1;
                marked != [0]
            }
            _ => {
                self.close_windows(call.memory);
                false
            }
        }
    }
}
