//! A kernel's work: what was counted as it ran, joined with what a replay of its warps showed.

use crate::ir::Line;
use crate::model::coalescing::SLICE_TURN;
use crate::trace::{Bytes, GRANULE, Gap, LINE, WARP, WarpCounts, WarpWork, Work};

/// A nest that covers less than one part in this many of the device's data is taken for a piece
/// of a larger sweep, such as a row, whose neighbours fetch the same granules.
const PIECE: u64 = 64;

/// With vectors at least this long, a compiler is trusted to give each gang enough to do.
const USUAL_VECTOR: u32 = 128;

/// The one that is running.
pub struct Kernel {
    pub line: Line,
    is_grid: bool,
    work: Work,
    /// The granules of nests that were whole sweeps, and so are exact.
    swept: Bytes,
}

impl Kernel {
    pub fn new(line: Line, is_grid: bool) -> Kernel {
        Kernel { line, is_grid, work: Work::default(), swept: Bytes(0) }
    }

    /// `in_streams` is the part of its granules that was worked out from strides.
    pub fn add(&mut self, work: Work, in_streams: Bytes, times: u64) {
        self.work.add_times(work, times);
        if in_streams.0 >= work.held.0 / PIECE {
            self.swept.0 = self.swept.0.saturating_add(in_streams.0.saturating_mul(times));
        }
    }

    /// What was counted stands for `times` as much, if a forecast followed only one block.
    pub fn finish(self, times: u64, counts: Option<WarpCounts>) -> Work {
        let mut work = Work::default();
        work.add_times(self.work, times);
        let swept = if times == 1 { self.swept.0 } else { 0 };
        let mut in_pieces = work.granules.0 - swept;
        let is_swept = swept > in_pieces;
        work.warps.lines = work.bytes.0.div_ceil(LINE.0);
        if let Some(counts) = counts.map(|it| completed(it, &work)) {
            let (reads, writes) = (counts.reads, counts.writes);
            let counted = work.bytes.0;
            if counts.shared_requests > 0.0 {
                work.bytes = Bytes((reads.bytes + writes.bytes) as u64);
                in_pieces = work.bytes.0;
            }
            if counts.gap.is_none() && !is_swept {
                let granules = reads.granules.min(counts.footprint.granules) + writes.granules;
                in_pieces = ((granules * GRANULE.0 as f64) as u64).saturating_sub(swept);
            }
            work.warps = warp_work(&work, &counts, is_swept);
            // What is left after storing each byte there and updating it once, as a tree does.
            work.warps.reused = Bytes(counted.saturating_sub(work.bytes.0.saturating_mul(4)));
            work.warps.starts_each_block = self.is_grid || counts.threads < USUAL_VECTOR;
        }
        // Blocks that run together share what the cache fetches: it is read once, and written once.
        work.granules = Bytes(swept.saturating_add(in_pieces.min(work.held.0.saturating_mul(2))));
        work
    }
}

/// A replay that ran out of budget saw only the start of a block's work. The rest is taken to be
/// like it, up to the number of accesses that were counted.
fn completed(seen: WarpCounts, work: &Work) -> WarpCounts {
    let requests = seen.reads.count + seen.writes.count + seen.shared_requests;
    if seen.gap != Some(Gap::Budget) || requests == 0.0 {
        return seen;
    }
    let times = (work.accesses as f64 / (requests * WARP as f64 * seen.lane_use())).max(1.0);
    let mut all = WarpCounts { gap: None, ..seen };
    for each in [&mut all.reads, &mut all.writes, &mut all.footprint] {
        each.add(*each, times - 1.0);
    }
    let WarpCounts { issued, active, shared_requests, atomics, hottest, crowded, .. } = &mut all;
    [issued, active, shared_requests, atomics, hottest, crowded]
        .into_iter()
        .for_each(|it| *it *= times);
    all
}

fn warp_work(work: &Work, counts: &WarpCounts, is_swept: bool) -> WarpWork {
    let mut all = counts.reads;
    all.add(counts.writes, 1.0);
    // A replay leaves out the accesses whose addresses it cannot know.
    let bytes = if counts.gap.is_some() { all.bytes.max(work.bytes.0 as f64) } else { all.bytes };
    let in_whole_warps = u64::from(counts.threads).next_multiple_of(WARP) as f64;
    let lane_use = (counts.lane_use() * in_whole_warps / f64::from(counts.threads)).min(1.0);
    let flops = work.flops as f64;
    // A nest's count already has every thread take the heavier arm of a branch.
    let most = if is_swept { counts.issued } else { f64::INFINITY };
    // Compilers add up a warp's integer updates of one address first, and make one atomic of them.
    let is_merged = work.flops == 0 && counts.hottest > 0.99 * counts.atomics;
    let merged = if is_merged { WARP as f64 * lane_use } else { 1.0 };
    WarpWork {
        blocks: counts.blocks,
        threads_in_block: counts.threads,
        shared_bytes: counts.shared_bytes as u32,
        lines: all.count.max(bytes / LINE.0 as f64) as u64,
        // A packed request may straddle one granule more than it fills.
        scattered_lines: (all.granules - all.count - all.bytes / GRANULE.0 as f64) as u64,
        // A warp's doubles mostly go in one pass too, since so many of its threads read the same.
        shared_passes: (counts.shared_requests * counts.shared_passes
            / counts.fewest_passes.max(1.0)) as u64,
        idle_flops: ((flops / lane_use).min(most) - flops) as u64,
        contended: (counts.hottest.max(counts.crowded * SLICE_TURN) / merged.max(1.0)) as u64,
        ..WarpWork::default()
    }
}
