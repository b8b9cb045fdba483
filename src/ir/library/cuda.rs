//! The CUDA runtime, as both dialects call it.

use super::{Library, Pointees, Role};

/// Each is listed with its arguments, then its results. A stream, an event and a kernel are `I64`
/// handles: stream 0 is the default one, and a kernel's is the number of its procedure. A status
/// is an `I32`: 0, or a [`CudaError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cuda {
    /// `Pointer → status`: says what kind of memory a new allocation is. One that was made on the
    /// host takes its contents with it, with no traffic. A null one has failed.
    Adopt(Space),
    /// `Pointer → status`, by the routine for this kind of memory. Managed memory goes as `Device`.
    Free(Space),
    /// `Pointer to, Pointer from, I64 bytes, I64 kind, stream → status`. Each three further `I64`s
    /// repeat those bytes: a count, a stride in the destination and a stride in the source.
    Copy(Pace),
    /// `Pointer, value, I64 bytes, stream → status`: repeats the low `value_bytes` of the value.
    /// Each two further `I64`s are a count and a stride.
    Fill {
        value_bytes: u32,
    },
    /// `Pointer, I64 bytes, I64 device or -1 for the host, stream → status`.
    Prefetch,
    /// `stream, kernel or -1`: what comes before `EndLaunch` is one launch on this stream.
    BeginLaunch,
    /// `I64 blocks x, y, z, I64 threads x, y, z, I64 shared bytes → Bool`: whether it may go ahead.
    Configure,
    EndLaunch,
    /// `kernel, I64 attribute, I64 value → status`.
    SetKernelAttribute,
    /// `I64 flags → stream, status`.
    CreateStream,
    /// These three are `stream → status`.
    DestroyStream,
    AwaitStream,
    /// For a kernel's reduction, whose result the host then has.
    AwaitResult,
    /// `stream, event → status`.
    StreamAwaitsEvent,
    /// `→ event, status`.
    CreateEvent,
    /// These two are `event → status`.
    DestroyEvent,
    AwaitEvent,
    /// `event, stream → status`.
    RecordEvent,
    /// `event, event → status`: whether both have been recorded.
    CheckEvents,
    /// `event, event → F32`: modelled milliseconds.
    Elapsed,
    /// These five are `→ status`.
    AwaitDevice,
    Reset,
    TakeLastError,
    PeekLastError,
    /// Of a routine that has nothing to do here.
    Status,
    /// `I64 → status`: whether there is a device of this number.
    CheckDevice,
    /// `→ I64`.
    Property(Property),
    /// `Pointer, I64 room, I64 byte to pad with`.
    DeviceName,
    /// `I64 threads, I64 shared bytes → I64`: how many such blocks one SM holds.
    ResidentBlocks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The host's ordinary memory.
    Pageable,
    Pinned,
    Device,
    Managed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The host waits until it is done.
    Blocking,
    Queued,
}

/// What differs from one GPU to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Major,
    Minor,
    Multiprocessors,
    ThreadsPerMultiprocessor,
    BlocksPerMultiprocessor,
    SharedPerMultiprocessor,
    /// For a kernel that has opted in.
    SharedPerBlock,
    MemoryBytes,
    FreeBytes,
    CacheBytes,
    ClockKilohertz,
    MemoryKilohertz,
    BusBits,
    SingleToDoubleRatio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CudaError {
    InvalidValue = 1,
    OutOfMemory = 2,
    InvalidPitch = 12,
    InvalidDirection = 21,
    InvalidDevice = 101,
    InvalidHandle = 400,
    IllegalAddress = 700,
}

impl Cuda {
    /// In a block, whether a launch or a directive shapes it.
    pub const MOST_THREADS: i64 = 1024;
    pub const LARGEST_BLOCK: [i64; 3] = [Cuda::MOST_THREADS, Cuda::MOST_THREADS, 64];
    pub const LARGEST_GRID: [i64; 3] = [i32::MAX as i64, 65_535, 65_535];
    /// For a kernel that has not opted in to more.
    pub const USUAL_SHARED_BYTES: i64 = 48 * 1024;
    /// The attribute with which it does so.
    pub const MOST_SHARED_ATTRIBUTE: i64 = 8;
    /// The kind of a copy whose pointers say which way it goes. In the others, bit 0 says that the
    /// destination is on the device, and bit 1 that the source is.
    pub const ANY_DIRECTION: i64 = 4;
    /// The flag of a stream that has no order with the default one.
    pub const NON_BLOCKING: i64 = 1;

    pub(super) fn behaviour(self) -> (Role, Pointees) {
        match self {
            Cuda::Copy(_) | Cuda::Fill { .. } => (Role::Traffic, Pointees::Written),
            Cuda::Elapsed => (Role::Skipped, Pointees::Ignored),
            Cuda::DeviceName => (Role::Source, Pointees::Written),
            _ => (Role::Traffic, Pointees::Ignored),
        }
    }
}

impl From<Cuda> for Library {
    fn from(function: Cuda) -> Library {
        Library::Cuda(function)
    }
}
