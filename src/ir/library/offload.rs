//! Queues, host threads and questions about the device.

use super::{Lane, Library};

/// The queue number that means no queue: the host waits. OpenACC calls it `acc_async_sync`.
pub const SYNCHRONOUS: i32 = -2;

/// Each is listed with its arguments, then its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offload {
    /// `I32`: copies, launches and waits go on this queue from now on. -1 is the default queue.
    UseQueue,
    /// `I32`: the queue in use, or else the host, waits for this one.
    Wait,
    WaitForAll,
    /// `I32`: which queue is the default.
    SetDefaultQueue,
    /// `→ I32`.
    DefaultQueue,
    /// `Pointer, I64 bytes → Bool`.
    IsPresent,
    /// `→ Bool`: whether the caller is a kernel.
    IsOnDevice,
    /// `I32 → I32`: a team of this many host threads starts, or of the usual number if that is not
    /// positive. Returns its size.
    Fork,
    /// `I32 thread, I32 of`: who runs what follows, and how large the team looks from there.
    Become,
    Join,
    /// Marks a point that no thread passes until all have reached it. It does nothing itself.
    Barrier,
    /// `→ I32`, from 0.
    ThreadNumber,
    /// `→ I32`: of the team that is running.
    ThreadCount,
    /// `I32`: the usual number of threads.
    SetUsualThreads,
    /// `→ I32`.
    UsualThreads,
    /// `→ I32`: how many the machine has.
    Cores,
}

impl Offload {
    /// In a team. More than any machine has, and few enough to take turns as lanes.
    pub const MOST_THREADS: i64 = Lane::MOST as i64;
}

impl From<Offload> for Library {
    fn from(function: Offload) -> Library {
        Library::Offload(function)
    }
}
