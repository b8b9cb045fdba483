//! Whether a nest's accesses can be reordered as SIMD code does.
//!
//! It mixes the iterations of one trip round its loop, so no write may come within a trip of
//! another access to its element, unless in the very same iteration.

use super::nest::Sweep;
use crate::analysis::{Access, Simd};
use crate::codegen::NestSite;

pub fn is_safe_for_simd(sweeps: &[Sweep], nest: &NestSite) -> bool {
    let stream = |it: &Sweep| &nest.streams[it.reference.stream];
    let in_simd = || sweeps.iter().filter_map(|it| Some((it, stream(it).across?)));
    let is_packed = |(it, across): (&Sweep, usize)| {
        stream(it).packed.is_none_or(|bytes| it.strides[across] == i64::from(bytes))
    };
    let mut writes = in_simd().filter(|(it, _)| it.it.access == Access::Write);
    in_simd().all(is_packed) && writes.all(|write| in_simd().all(|other| is_clear_of(write, other)))
}

/// Each comes with the place of its SIMD loop in its chain.
fn is_clear_of((write, own): (&Sweep, usize), (other, its): (&Sweep, usize)) -> bool {
    if !write.meets(other) || write.chain[own] != other.chain[its] || interleave(write, other) {
        return true;
    }
    let (distance, stride) = ((write.offset - other.offset).abs(), write.strides[own].abs());
    let bytes = i64::from(write.reference.bytes.max(other.reference.bytes));
    if write.strides[own..] != other.strides[its..] || stride < bytes {
        return false;
    }
    let trip = stride * i64::from(Simd::WIDTH);
    match common_divisor(write.strides[..own].iter().chain(&other.strides[..its])) {
        0 => {
            distance == 0
                || distance >= trip
                || (bytes..=stride - bytes).contains(&(distance % stride))
        }
        // The inner loops take each lane down a column of its own.
        period => period >= trip && distance % period == 0,
    }
}

/// Whether they keep to different places in some stride, as two members of a structure do, or a
/// column and the columns beside it.
pub fn interleave(a: &Sweep, b: &Sweep) -> bool {
    let strides = || a.strides.iter().chain(b.strides);
    let mut periods = strides().map(|it| it.abs()).chain([common_divisor(strides())]);
    periods.any(|period| {
        period > 0 && {
            let [own, other] = [a, b].map(|it| it.within(period));
            let gap = other.start.wrapping_sub(own.start).rem_euclid(period);
            let [own, other] = [own, other].map(|it| it.end.saturating_sub(it.start));
            (own..=period.saturating_sub(other)).contains(&gap)
        }
    })
}

/// The greatest, or 0 if they are all 0.
fn common_divisor<'s>(strides: impl Iterator<Item = &'s i64>) -> i64 {
    strides.fold(0, |mut a, &(mut b)| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a.abs()
    })
}
