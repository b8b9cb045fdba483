//! What a loop or a kernel does, in the quantities that any machine's time depends on.

use super::Bytes;
use crate::ir::WARP_SIZE;
use serde::{Deserialize, Serialize};

/// Threads that issue each instruction together.
pub const WARP: u64 = WARP_SIZE as u64;
/// The least that either side's memory moves.
pub const GRANULE: Bytes = Bytes(64);
/// What a device's cache serves to a warp at once.
pub const LINE: Bytes = Bytes(128);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub flops: u64,
    /// Those of `flops` that are in single precision.
    pub single_flops: u64,
    /// As a textbook counts them: each array once for each iteration that reads or writes it.
    pub bytes: Bytes,
    /// Loads and stores.
    pub accesses: u64,
    /// What is read plus what is written, in whole granules, each counted once.
    pub granules: Bytes,
    /// What innermost loops pass over where they skip elements, up to a granule an iteration.
    pub skipped: Bytes,
    /// All that the program held at the time, in the memory of the side that did the work, or
    /// 0 if that is not known.
    pub held: Bytes,
    /// How often a team of host threads was started for it.
    pub forks: u64,
    pub warps: WarpWork,
}

/// What only a kernel has, from a replay of a few of its blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WarpWork {
    /// Both are 0 if the launch's shape is not known.
    pub blocks: u64,
    pub threads_in_block: u32,
    /// The program made them so many or so small, so it pays for starting them.
    pub starts_each_block: bool,
    /// Each block's.
    pub shared_bytes: u32,
    /// The cache lines that its requests would touch if neighbouring threads read neighbours.
    pub lines: u64,
    /// And those that they touch besides.
    pub scattered_lines: u64,
    /// Through shared memory, one for each request and each bank conflict.
    pub shared_passes: u64,
    /// Read over again from shared memory. A CPU has none, so it would fetch these too.
    pub reused: Bytes,
    /// Issued to lanes that had taken another branch.
    pub idle_flops: u64,
    /// The longest queue of atomic updates, counted in updates of one address.
    pub contended: u64,
}

impl Work {
    /// Where only the amounts are known: it is taken to run straight through memory.
    pub fn plain(flops: u64, bytes: Bytes) -> Work {
        Work { flops, bytes, accesses: bytes.0 / 8, granules: bytes, ..Work::default() }
    }

    /// What has to stay in a cache for the next pass to find it there.
    pub fn working_set(&self) -> Bytes {
        if self.held.0 == 0 { self.granules } else { self.held.min(self.granules) }
    }

    /// The figures that grow with how much is done.
    pub(super) fn amounts(&mut self) -> [&mut u64; 12] {
        let Work { flops, single_flops, bytes, accesses, granules, skipped, warps, .. } = self;
        let WarpWork {
            lines, scattered_lines, shared_passes, reused, idle_flops, contended, ..
        } = warps;
        [
            flops,
            single_flops,
            &mut bytes.0,
            accesses,
            &mut granules.0,
            &mut skipped.0,
            lines,
            scattered_lines,
            shared_passes,
            &mut reused.0,
            idle_flops,
            contended,
        ]
    }

    /// `warps` belongs to a whole kernel, and stays as it is.
    pub fn add(&mut self, more: Work) {
        self.add_scaled(more, |amount| amount);
    }

    pub fn add_times(&mut self, each: Work, times: u64) {
        match times {
            // WebAssembly has no quick way to tell that a product overflows.
            1 => self.add(each),
            _ => self.add_scaled(each, |amount| amount.saturating_mul(times)),
        }
    }

    fn add_scaled(&mut self, each: Work, scaled: impl Fn(u64) -> u64) {
        let add = |sum: &mut u64, amount| *sum = sum.saturating_add(scaled(amount));
        add(&mut self.flops, each.flops);
        add(&mut self.single_flops, each.single_flops);
        add(&mut self.bytes.0, each.bytes.0);
        add(&mut self.accesses, each.accesses);
        add(&mut self.granules.0, each.granules.0);
        add(&mut self.skipped.0, each.skipped.0);
        add(&mut self.forks, each.forks);
        self.held = self.held.max(each.held);
    }
}

impl WarpWork {
    pub fn threads(&self) -> Option<u64> {
        Some(self.blocks.saturating_mul(self.threads_in_block.into())).filter(|it| *it > 0)
    }
}
