//! Opens and closes the [`Window`]s through which unproved accesses reach memory.
//!
//! A window normally covers elements whose state the access would not change. Where those are
//! scattered, or writes keep changing them, the array gets a log instead, and the window covers
//! everything. The generated code marks each element that it writes, and reads any that is marked.
//! The marks are read when validity is next wanted.

use super::allocation::Resident;
use super::heap::{Contents, Room};
use super::reads::Use;
use super::validity::{Cells, Footprint};
use super::{Call, Memory, Runtime};
use crate::analysis::Access;
use crate::codegen::Window;
use crate::ir::{Pointer, Side};
use crate::trace::Held;
use std::ops::Range;

const MARK: i64 = Window::BYTES_PER_MARK as i64;
/// A log costs about as much as one miss for this many bytes of its array.
const BYTES_PER_MISS: i64 = 4096;
/// And this many misses, however small the array.
const LEAST_MISSES: i64 = 8;
/// The mark of an element that could be read before the log began. A write's mark is 1.
const READABLE: u8 = 2;
/// Only so many pieces of an array are given that mark.
const MOST_READABLE_PIECES: usize = 1024;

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
    knows_readable: bool,
}

impl Windows {
    #[expect(clippy::too_many_arguments, reason = "a window has this many parts")]
    pub fn open(
        &mut self,
        memory: &mut dyn Memory,
        window: Window,
        number: usize,
        resident: &Resident,
        stretch: Range<i64>,
        access_bytes: i64,
        log: Option<(u32, Access)>,
    ) {
        let Some(address) = resident.address(stretch.start) else { return };
        let start = Pointer::to_start_of(number).0 + stretch.start;
        let mut fields = [0; Window::BYTES as usize];
        let mut put =
            |at: u32, bytes: &[u8]| fields[at as usize..][..bytes.len()].copy_from_slice(bytes);
        put(Window::START, &start.to_le_bytes());
        let reads_marks = log.is_some_and(|(_, access)| access != Access::Write);
        let length = (stretch.end - stretch.start - access_bytes + 1).max(0);
        put(
            if reads_marks { Window::MARKED_LENGTH } else { Window::LENGTH },
            &length.to_le_bytes(),
        );
        put(Window::ADDRESS, &address.to_le_bytes());
        put(Window::LOG, &log.map_or(0, |(address, _)| address).to_le_bytes());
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
            let allocation = &mut self.allocations[number];
            let Some(Log { room, side, range, .. }) = allocation.log.take() else { continue };
            let mut marks = vec![0; ((range.end - range.start) / MARK) as usize];
            memory.read(room.address.unwrap_or_default(), &mut marks);
            marks.iter_mut().for_each(|mark| *mark &= !READABLE);
            let before = allocation.validity.counts();
            allocation
                .validity
                .change_marked(range.start, &marks, MARK, &|cell| cell.written(side));
            allocation.misses = 0;
            if allocation.validity.counts() != before {
                self.allocations.edit(number, |_| {});
            }
            self.heap.give_back(room);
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
        let (bytes, writes) = (range.end - range.start, it.access == Access::Write);
        let is_whole = bytes >= MARK && (range.start - resident.range.start) % MARK == 0;
        let window = window.filter(|_| is_whole);
        let array = &self.allocations[it.number];
        let is_worth_a_log = array.misses
            > LEAST_MISSES + (resident.range.end - resident.range.start) / BYTES_PER_MISS;
        let has_one = array.log.as_ref().is_some_and(|log| writes || log.knows_readable);
        if is_worth_a_log && !has_one && window.is_some() {
            self.begin_log(call, it, resident);
        }
        let array = &mut self.allocations[it.number];
        let Some(log) = &array.log else { return false };
        let start = log.room.address.filter(|_| log.range == resident.range);
        let Some(start) = start.filter(|_| !writes || window.is_some()) else {
            self.close_windows(call.memory);
            return false;
        };
        let mark = start + ((range.start - log.range.start) / MARK) as u32;
        if writes {
            call.memory.fill(mark, (bytes / MARK) as u32, 1);
            array.note_writer(it.span.line, it.side, resident.range.clone());
        } else {
            let mut marked = [0];
            call.memory.read(mark, &mut marked);
            if marked == [0] {
                return false;
            }
        }
        if let Some(window) = window {
            let (all, log) = (resident.range.clone(), Some((start, it.access)));
            self.windows.open(call.memory, window, it.number, resident, all, bytes, log);
        }
        true
    }

    fn begin_log(&mut self, call: &mut Call, it: Use, resident: &Resident) {
        if self.allocations[it.number].log.is_some() {
            self.close_windows(call.memory);
        }
        let (array, range) = (&mut self.allocations[it.number], resident.range.clone());
        let (length, knows_readable) =
            ((range.end - range.start) / MARK, it.access != Access::Write);
        array.misses = 0;
        let Some(room) = self.heap.take(length as u64, Contents::Zeros, call.memory) else {
            return;
        };
        if knows_readable {
            let readable = Cells::held(it.side, Held::Current) & !Cells::owed_to(it.side);
            let (all, mut marks) =
                (Footprint::bytes(range.start, length * MARK), vec![0; length as usize]);
            let place = |byte: i64| (byte - range.start).clamp(0, length * MARK) as usize;
            for (_, piece) in array.validity.find(&all, readable, MOST_READABLE_PIECES) {
                piece.each_run(&mut |run| {
                    let whole =
                        place(run.start).div_ceil(MARK as usize)..place(run.end) / MARK as usize;
                    marks.get_mut(whole).into_iter().for_each(|it| it.fill(READABLE));
                });
            }
            call.memory.write(room.address.unwrap_or_default(), &marks);
        }
        array.log = Some(Log { room, side: it.side, range, knows_readable });
        self.windows.logged.push(it.number);
    }
}
