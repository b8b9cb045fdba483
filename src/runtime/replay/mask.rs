//! Which of a block's threads are switched on.

use crate::ir::WARP_SIZE;
use crate::trace::lanes;
use std::ops::{BitAnd, BitOr, Sub};

pub const WARP: usize = WARP_SIZE as usize;
pub const MOST_THREADS: usize = crate::ir::Cuda::MOST_THREADS as usize;

/// A word for each warp, and a bit for each lane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Mask(pub [u32; MOST_THREADS / WARP]);

impl Mask {
    pub fn of(threads: impl Iterator<Item = usize>) -> Mask {
        let mut mask = Mask::default();
        threads.for_each(|thread| mask.insert(thread));
        mask
    }

    pub fn insert(&mut self, thread: usize) {
        self.0[thread / WARP] |= 1 << (thread % WARP);
    }

    pub fn has(&self, thread: usize) -> bool {
        self.0[thread / WARP] >> (thread % WARP) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        *self == Mask::default()
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|it| it.count_ones()).sum()
    }

    /// Each warp that has a lane on, with its lanes.
    pub fn warps(&self) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().copied().enumerate().filter(|(_, lanes)| *lanes != 0)
    }

    pub fn threads(&self) -> impl Iterator<Item = usize> {
        self.warps().flat_map(|(warp, on)| lanes(on).map(move |lane| warp * WARP + lane))
    }

    pub fn list(&self) -> Vec<usize> {
        let mut all = Vec::with_capacity(self.count() as usize);
        for (warp, on) in self.warps() {
            match on {
                u32::MAX => all.extend(warp * WARP..(warp + 1) * WARP),
                _ => all.extend(lanes(on).map(|lane| warp * WARP + lane)),
            }
        }
        all
    }

    fn zip(self, other: Mask, join: fn(u32, u32) -> u32) -> Mask {
        Mask(std::array::from_fn(|warp| join(self.0[warp], other.0[warp])))
    }
}

impl BitAnd for Mask {
    type Output = Mask;
    fn bitand(self, other: Mask) -> Mask {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Mask {
    type Output = Mask;
    fn bitor(self, other: Mask) -> Mask {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Mask {
    type Output = Mask;
    fn sub(self, other: Mask) -> Mask {
        self.zip(other, |a, b| a & !b)
    }
}
