//! What a kernel's warps do, counted over a few replayed blocks.

use serde::{Deserialize, Serialize};

/// Estimates for the whole launch: the replayed blocks' counts, scaled up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WarpCounts {
    pub blocks: u64,
    /// In a block.
    pub threads: u32,
    pub shared_bytes: u64,
    /// Of global memory, summed request by request.
    pub reads: Requests,
    pub writes: Requests,
    /// The same, where whatever a block touches counts once, as a cache would leave it.
    pub footprint: Requests,
    /// Operations that warps issue, at 32 lanes each, and how many of those lanes are switched on.
    pub issued: f64,
    pub active: f64,
    pub shared_requests: f64,
    /// How many turns the banks take to serve those, and the fewest that they could.
    pub shared_passes: f64,
    pub fewest_passes: f64,
    /// Lanes' atomic operations on global memory, and how many fall on the busiest address.
    pub atomics: f64,
    pub hottest: f64,
    /// The turns that the busiest slice of the cache takes to serve them.
    pub crowded: f64,
    pub gap: Option<Gap>,
}

/// A request is one warp's load or store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Requests {
    pub count: f64,
    /// The distinct bytes that are asked for.
    pub bytes: f64,
    /// Of 32 bytes.
    pub sectors: f64,
    /// Of 64 bytes.
    pub granules: f64,
}

/// Why a replay leaves something out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gap {
    /// An address or a branch depends on a value that it does not have, as a forecast has no array's.
    Unknown,
    Budget,
}

impl Requests {
    pub fn add(&mut self, more: Requests, times: f64) {
        self.count += more.count * times;
        self.bytes += more.bytes * times;
        self.sectors += more.sectors * times;
        self.granules += more.granules * times;
    }
}

impl WarpCounts {
    /// The share of lanes that are switched on, 0 to 1.
    pub fn lane_use(&self) -> f64 {
        if self.issued > 0.0 { self.active / self.issued } else { 1.0 }
    }
}
