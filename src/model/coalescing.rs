//! What one warp's addresses cost: sectors of global memory, and passes over shared memory's banks.

use crate::trace::{GRANULE, LINE, Requests, WarpRequest, lanes};

/// What moves between the caches and an SM.
pub const SECTOR_BYTES: i64 = 32;
const GRANULE_BYTES: i64 = GRANULE.0 as i64;
pub const LINE_BYTES: i64 = LINE.0 as i64;
/// A stretch of memory this long lies in one slice of the cache, which makes its atomic updates.
const SLICE_BYTES: i64 = 512;
/// Among how many the turns are spread, at the most. An H100 measured about 58.
pub const SLICES: f64 = 64.0;
/// A slice's turn, as a share of the time between two updates of one address. An H100 measured
/// 0.74 ns against 1.76.
pub const SLICE_TURN: f64 = 0.42;
pub const BANKS: usize = 32;
pub const WORD_BYTES: i64 = 4;

/// `pieces` are addresses, each with its length in bytes.
pub fn requested(pieces: &mut [(i64, u32)]) -> Requests {
    pieces.sort_unstable();
    let distinct = |unit: i64| {
        let (mut count, mut next) = (0, i64::MIN);
        for (address, bytes) in pieces.iter() {
            let end = address.saturating_add(i64::from(*bytes) - 1).div_euclid(unit) + 1;
            count += (end - address.div_euclid(unit).max(next)).max(0);
            next = next.max(end);
        }
        count as f64
    };
    let (sectors, granules) = (distinct(SECTOR_BYTES), distinct(GRANULE_BYTES));
    Requests { count: 1.0, bytes: distinct(1), sectors, granules }
}

/// For each sector of one warp's atomic request, its slice and the turns that it takes there. A turn
/// updates any of a sector's addresses, each once. `addresses` are in order.
pub fn atomic_turns(addresses: &[(i64, u32)]) -> impl Iterator<Item = (i64, usize)> {
    let sectors =
        addresses.chunk_by(|a, b| a.0.div_euclid(SECTOR_BYTES) == b.0.div_euclid(SECTOR_BYTES));
    sectors.map(|sector| {
        let deepest = sector.chunk_by(|a, b| a == b).map(<[_]>::len).max();
        (sector[0].0.div_euclid(SLICE_BYTES), deepest.unwrap_or_default())
    })
}

/// One request to global memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Coalescing {
    /// The address of each line that is touched, in order.
    pub lines: Vec<i64>,
    pub sectors: u64,
    pub asked_bytes: u64,
}

impl Coalescing {
    pub fn of(request: &WarpRequest) -> Coalescing {
        let mut pieces = Vec::from_iter(request.addresses.iter().map(|it| (*it, request.bytes)));
        let Requests { bytes, sectors, .. } = requested(&mut pieces);
        let mut lines = Vec::from_iter(pieces.iter().map(|it| it.0 - it.0.rem_euclid(LINE_BYTES)));
        lines.dedup();
        Coalescing { lines, sectors: sectors as u64, asked_bytes: bytes as u64 }
    }

    pub fn moved_bytes(&self) -> u64 {
        self.sectors * SECTOR_BYTES as u64
    }

    /// If the same bytes lay side by side from the start of a sector.
    pub fn fewest_sectors(&self) -> u64 {
        self.asked_bytes.div_ceil(SECTOR_BYTES as u64)
    }
}

/// One request to shared memory. A bank serves one word in a pass, to as many lanes as want it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Banking {
    pub words: Vec<BankedWord>,
    pub passes: u32,
    /// With no conflict: one, or one for each half of the warp if the items have eight bytes.
    pub fewest_passes: u32,
    /// The most words that queue at one bank.
    pub ways: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BankedWord {
    pub bank: usize,
    /// Counted from 0.
    pub pass: u32,
    pub lanes: u32,
    word: i64,
}

impl Banking {
    pub fn of(request: &WarpRequest, active: u32) -> Banking {
        let width = (i64::from(request.bytes) / WORD_BYTES).max(1);
        let each = Vec::from_iter(lanes(active).zip(&request.addresses));
        let part = |lane: usize| lane * width as usize / BANKS;
        let mut banking = Banking::default();
        for together in each.chunk_by(|a, b| part(a.0) == part(b.0)) {
            let (start, mut queues) = (banking.words.len(), [0; BANKS]);
            for (lane, address) in together {
                let first = address.div_euclid(WORD_BYTES);
                for word in first..first + width {
                    if let Some(same) = banking.words[start..].iter_mut().find(|it| it.word == word)
                    {
                        same.lanes |= 1 << lane;
                        continue;
                    }
                    let bank = word.rem_euclid(BANKS as i64) as usize;
                    let pass = banking.passes + queues[bank];
                    banking.words.push(BankedWord { bank, pass, lanes: 1 << lane, word });
                    queues[bank] += 1;
                }
            }
            let ways = queues.into_iter().max().unwrap_or_default();
            banking.passes += ways;
            banking.fewest_passes += 1;
            banking.ways = banking.ways.max(ways);
        }
        banking
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::Verb;

    fn warp(bytes: u32, first: i64, stride: i64) -> WarpRequest {
        let addresses = (0..32).map(|lane| (first + lane * stride) * i64::from(bytes)).collect();
        WarpRequest { array: 0, verb: Verb::Read, bytes, addresses }
    }

    #[test]
    fn a_line_is_four_sectors_of_32_bytes() {
        let floats = Coalescing::of(&warp(4, 0, 1));
        assert_eq!((floats.lines.len(), floats.sectors, floats.moved_bytes()), (1, 4, 128));
    }

    #[test]
    fn sectors_follow_the_size_the_alignment_and_the_stride() {
        let cases = [warp(8, 0, 1), warp(4, 1, 1), warp(4, 7, 0), warp(4, 0, 2), warp(4, 0, 1000)];
        assert_eq!(cases.map(|it| Coalescing::of(&it).sectors), [8, 5, 1, 8, 32]);
    }

    #[test]
    fn different_words_in_one_bank_take_turns_and_one_word_is_broadcast() {
        let ways = [1, 2, 8, 32, 33, 0].map(|stride| Banking::of(&warp(4, 0, stride), !0).ways);
        assert_eq!(ways, [1, 2, 8, 32, 1, 1]);
    }

    #[test]
    fn eight_byte_items_go_by_half_warps() {
        let passes = [1, 2, 16].map(|stride| Banking::of(&warp(8, 0, stride), !0));
        assert_eq!(passes.map(|it| (it.passes, it.ways)), [(2, 1), (4, 2), (32, 16)]);
    }
}
