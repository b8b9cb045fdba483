//! What a nest asks of memory, worked out from its strides and trip counts.

use super::hash::mixed;
use super::nest::Sweep;
use crate::analysis::Access;
use crate::codegen::LevelWork;
use crate::trace::{GRANULE, Work};

/// A nest, with the trip counts of one entry.
pub struct Entry<'e> {
    pub levels: &'e [LevelWork],
    pub trips: &'e [i64],
    pub sweeps: &'e [Sweep<'e>],
}

impl Entry<'_> {
    pub fn iterations(&self, chain: &[usize]) -> u64 {
        chain.iter().fold(1, |all, level| all.saturating_mul(self.trips[*level].max(0) as u64))
    }

    /// Stands for all that [`Entry::traffic`] depends on, which is the same for each row of an array.
    pub fn likeness(&self) -> u64 {
        let mix = |sum, next: &i64| mixed(sum, *next);
        let trips = self.trips[..self.levels.len()].iter().fold(1, mix);
        self.sweeps.iter().fold(trips, |sum, sweep| {
            let first = self.sweeps.iter().position(|it| it.it.number == sweep.it.number);
            let first = first.unwrap_or_default();
            let place = [first as i64, sweep.offset - self.sweeps[first].offset];
            place.iter().chain(sweep.strides).fold(sum, mix)
        })
    }

    /// Of its streams alone. `bytes` and the flops are left to the caller.
    pub fn traffic(&self) -> Work {
        let mut work = Work::default();
        for (index, sweep) in self.distinct() {
            let (size, count) = (u64::from(sweep.reference.bytes), self.issued(sweep));
            let mut own = Work { accesses: count, ..Work::default() };
            let mut earlier = self.sweeps[..index].iter().filter(|it| is_akin(it, sweep));
            if earlier.clone().next().is_none() {
                own.granules.0 = self.granules(sweep);
            }
            let stride =
                sweep.strides.iter().find(|it| **it != 0).map_or(0, |it| it.unsigned_abs());
            if stride > size && !earlier.any(|it| it.strides == sweep.strides) {
                own.skipped.0 = count.saturating_mul(stride.min(GRANULE.0));
            }
            work.add(own);
        }
        work
    }

    /// A compiler loads an element once, however often an iteration names it.
    fn distinct(&self) -> impl Iterator<Item = (usize, &Sweep<'_>)> + Clone {
        self.sweeps.iter().enumerate().filter(|(index, sweep)| {
            let is_same = |it: &Sweep| {
                is_akin(it, sweep) && (it.offset, it.strides) == (sweep.offset, sweep.strides)
            };
            !self.sweeps[..*index].iter().any(is_same)
        })
    }

    /// An element that stays put in the inner loops waits in a register.
    fn issued(&self, sweep: &Sweep) -> u64 {
        let still = sweep.strides.iter().take_while(|it| **it == 0).count();
        self.iterations(&sweep.chain[still..])
    }

    /// Of all the references that read an array, or all that write it. They share granules where
    /// together they cover more than the stretch that they lie in.
    fn granules(&self, first: &Sweep) -> u64 {
        let (mut sum, mut range) = (0u64, first.range.clone());
        let mut streams: Vec<&Sweep> = Vec::new();
        for (_, sweep) in self.distinct().filter(|(_, it)| is_akin(it, first)) {
            range = range.start.min(sweep.range.start)..range.end.max(sweep.range.end);
            let is_beside = |it: &&Sweep| {
                it.strides == sweep.strides && it.offset.abs_diff(sweep.offset) < GRANULE.0
            };
            if !streams.iter().any(is_beside) {
                sum = sum.saturating_add(self.reach(sweep));
                streams.push(sweep);
            }
        }
        sum.min(range.end.abs_diff(range.start).div_ceil(GRANULE.0)).saturating_mul(GRANULE.0)
    }

    /// The granules that one reference touches, taking its first element to start one.
    fn reach(&self, sweep: &Sweep) -> u64 {
        let (mut runs, mut length) = (1u64, u64::from(sweep.reference.bytes));
        for (stride, level) in sweep.moves() {
            let (stride, trips) = (stride.unsigned_abs(), self.trips[level] as u64);
            match stride <= length.next_multiple_of(GRANULE.0) {
                true => length += stride.saturating_mul(trips - 1).min(1 << 56),
                false => runs = runs.saturating_mul(trips),
            }
        }
        runs.saturating_mul(length.div_ceil(GRANULE.0))
    }
}

/// Both read one array, or both write it.
fn is_akin(a: &Sweep, b: &Sweep) -> bool {
    a.it.number == b.it.number && (a.it.access == Access::Write) == (b.it.access == Access::Write)
}
