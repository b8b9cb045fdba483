//! The calls that generated code makes to the runtime.
//!
//! The code pushes a site's arguments as `i64`s in the order given here, then calls with its number.

use super::LevelWork;
use crate::analysis::{Access, Class};
use crate::ir::{ClauseKind, DataVerb, Direction, Library, Origin, Side, Span, Type};
use std::rc::Rc;

/// The result that ends the run.
pub const HALT: i64 = i64::MIN;

#[derive(Clone, Debug)]
pub struct Site {
    pub span: Span,
    pub side: Side,
    pub kind: SiteKind,
}

#[derive(Clone, Debug)]
pub enum SiteKind {
    /// Comes before anything else.
    Start,
    /// Flops in each precision, and bytes, since the last report.
    Work,
    /// Each dimension's lower bound, extent and stride. Returns the pointer.
    Allocate(AllocateSite),
    /// A pointer.
    Free,
    /// A pointer that missed its window. Returns its address.
    Element(ElementSite),
    /// A pointer into an array that a forecast cannot follow element by element.
    Somewhere {
        access: Access,
    },
    /// The same, where even the array is not known.
    Anywhere {
        class: Option<Class>,
        access: Access,
    },
    /// The array's base, a subscript that is out of bounds, the lower bound and the extent.
    Subscript {
        name: Rc<str>,
        dimension: usize,
        rank: usize,
    },
    Nest(NestSite),
    /// Around an outermost parallel loop that writes to memory. The first returns whether the loop
    /// is watched for races.
    WatchBegin,
    WatchEnd,
    /// What a watched loop that is no nest will touch, outside shared memory, of the arrays that it
    /// writes. Returns whether the watch goes on.
    Contests(NestSite),
    /// Its number, in a watched loop inside `depth` others. Returns whether the watch goes on.
    Iteration {
        depth: usize,
    },
    /// Comes just before each launch.
    Replay(super::ReplaySite),
    LaunchBegin,
    LaunchEnd,
    RegionBegin,
    RegionEnd,
    Clause(ClauseSite),
    ScalarCopy {
        name: Rc<str>,
        bytes: u32,
        direction: Direction,
        is_reduced: bool,
    },

    /// Its arguments. Its results can then be popped, the last first.
    Library(Library),
    /// Of a host loop that launches kernels.
    LoopBegin,
    /// Before each iteration of a loop that launches kernels, or that can be multiplied out.
    /// Returns how many iterations to skip.
    Turn {
        launches: bool,
        period: Option<PeriodSite>,
    },
    /// An uncounted loop may leave from the test at its top, which is not a step.
    LoopEnd {
        counted: bool,
    },
    /// The exit status.
    Stop,
    Fail(Rc<str>),
    /// Recursion has filled the stack, which holds so many calls of this procedure.
    TooDeep {
        calls: u32,
    },
    GiveUp(GiveUp),
}

#[derive(Clone, Debug)]
pub struct ElementSite {
    pub name: Rc<str>,
    pub bytes: u32,
    pub access: Access,
    /// With none, the access is only being reported.
    pub window: Option<Window>,
    /// If it could race, how many parallel loops are around it.
    pub contest: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct AllocateSite {
    pub name: Rc<str>,
    pub element: Option<Type>,
    pub element_bytes: u32,
    pub zeroed: bool,
    pub may_fail: bool,
    pub private: bool,
    /// Among a block's threads.
    pub shared: bool,
    pub side: Side,
    /// A forecast will never read it.
    pub imagined: bool,
    /// Of its pointer, in a forecast.
    pub class: Option<Class>,
}

/// Why a forecast ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GiveUp {
    StepsDependOnData,
    DependsOnData,
    LeavesArray,
    TooLong,
}

/// Arguments: the iteration (from 0), the trip count, each break, each recurring break's modulus
/// and iteration, each cycle, and then the values that one iteration hands to the next.
#[derive(Clone, Copy, Debug)]
pub struct PeriodSite {
    pub breaks: usize,
    pub recurring: usize,
    pub cycles: usize,
}

/// Arguments: the base pointer, then for a section each dimension's lower bound, extent (negative
/// if unknown), stride, first subscript and last subscript.
#[derive(Clone, Debug)]
pub struct ClauseSite {
    pub kind: ClauseKind,
    pub origin: Origin,
    /// `None` on a structured region.
    pub verb: Option<DataVerb>,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Section {
        name: Rc<str>,
        element_bytes: u32,
    },
    Allocation,
    /// The table's arguments come after two others: the first and last byte of each row, or a
    /// first byte that is negative for all of it.
    Rows(Box<Shape>),
}

/// Arguments: whether the certain and the other references stay in bounds, each
/// loop's trips, each stream's pointer and strides, then the first and last iteration for each
/// reference's guarded loops. Returns a [`Lowering`]; unless that is
/// `Checked`, each stream's address can then be popped, the last first.
#[derive(Clone, Debug)]
pub struct NestSite {
    pub levels: usize,
    /// For each argument. Only those that are not constants are pushed.
    pub constants: Vec<Option<i64>>,
    /// Where each stream's pointer is among those pushed.
    pub pointers: Vec<usize>,
    /// Empty if the code tallies its own.
    pub work: Vec<LevelWork>,
    pub streams: Vec<NestStream>,
    /// In the order that an iteration makes them.
    pub references: Vec<NestReference>,
    /// Some write has no stream, so it could land anywhere.
    pub stray_writes: bool,
    /// Some access that could race has no stream.
    pub stray_contests: bool,
    /// The loops whose iterations claim to be independent.
    pub parallel: Vec<usize>,
    /// The outermost parallel loop around it, or its own, if that could race.
    pub watched: Option<Span>,
    /// How many parallel loops are around it, from that one in.
    pub depth: usize,
    /// Its iterations are a block's threads.
    pub is_of_threads: bool,
    /// It is entered many times over, and its code looks for a [`Ticket`](super::Ticket) first.
    pub takes_tickets: bool,
}

impl NestSite {
    pub fn with_constants(&self, pushed: &[i64]) -> Vec<i64> {
        self.each_argument(pushed).collect()
    }

    /// Roughly: its loops are taken to be one inside another.
    pub fn iterations(&self, pushed: &[i64]) -> i64 {
        self.each_argument(pushed).skip(2).take(self.levels).fold(1, i64::saturating_mul)
    }

    fn each_argument(&self, pushed: &[i64]) -> impl Iterator<Item = i64> {
        let mut pushed = pushed.iter().copied();
        self.constants.iter().filter_map(move |it| it.or_else(|| pushed.next()))
    }
}

#[derive(Clone, Debug)]
pub struct NestStream {
    /// The loops that it has strides for, innermost first.
    pub chain: Vec<usize>,
    /// Which of them has SIMD code.
    pub across: Option<usize>,
    /// The stride that the SIMD code assumes.
    pub packed: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct NestReference {
    pub name: Rc<str>,
    pub span: Span,
    pub stream: usize,
    pub offset: u32,
    pub bytes: u32,
    pub access: Access,
    pub certain: bool,
    /// It is certain, or is kept only from the iterations that its footprint leaves out.
    pub fills_footprint: bool,
    /// The nest has already written what it reads or writes.
    pub covered: bool,
    /// The loops of which only a stretch can reach it.
    pub guarded: Vec<usize>,
    /// If it could race, a site that stands for it in the watch's records.
    pub contest: Option<u32>,
    /// Its stream holds only in the middle of its loop. Its work is counted as a stray's.
    pub is_assumed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// Every access goes through its window.
    Checked = 0,
    Scalar = 1,
    Simd = 2,
}

/// Where one access in the text remembers a stretch of an array that it may use without asking.
///
/// An access inside the stretch is at `address + pointer - start`. If there is a log, a write also
/// marks the byte at `log + (pointer - start) / 4`. A read that is past the length, but not past the
/// marked length, may go ahead if that byte is set. All zeros is a closed window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window(pub u32);

impl Window {
    /// The bytes below the first window take the accesses that land in no array.
    pub const FIRST: Window = Window(32);
    pub const BYTES: u32 = 32;
    /// The offsets of its fields. The address and the log are `i32`, and the others `i64`.
    pub const START: u32 = 0;
    pub const LENGTH: u32 = 8;
    pub const ADDRESS: u32 = 16;
    pub const LOG: u32 = 20;
    pub const MARKED_LENGTH: u32 = 24;
    pub const BYTES_PER_MARK: u32 = 4;

    pub fn next(self) -> Window {
        Window(self.0 + Window::BYTES)
    }
}
