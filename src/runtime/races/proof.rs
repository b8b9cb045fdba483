//! What a nest's footprint alone says of races: that there is none, or that there surely is one.

use super::Clash;
use crate::analysis::Access;
use crate::codegen::NestSite;
use crate::runtime::nest::Sweep;
use crate::runtime::reads::Use;
use crate::runtime::reorder::interleave;

/// Each iteration of the parallel loops has elements of its own, and meets no others.
pub fn keeps_apart(sweeps: &[&Sweep], nest: &NestSite) -> bool {
    let contested = || sweeps.iter().copied().filter(|it| it.reference.contest.is_some());
    let is_own = |write: &Sweep| {
        let moves = write.moves();
        let is_shared_out = |level: &usize| {
            !write.chain.contains(level)
                || write.trips[*level] == 1
                || moves.iter().any(|it| it.1 == *level)
        };
        let never_returns =
            moves.iter().try_fold(i64::from(write.reference.bytes), |reach, (stride, level)| {
                (stride.abs() >= reach).then(|| {
                    reach.saturating_add(stride.abs().saturating_mul(write.trips[*level] - 1))
                })
            });
        let is_alone = |other: &Sweep| {
            !write.meets(other)
                || interleave(write, other)
                || (other.offset == write.offset && other.moves() == moves)
        };
        nest.parallel.iter().all(is_shared_out)
            && never_returns.is_some()
            && contested().all(is_alone)
    };
    contested().filter(|it| it.it.access == Access::Write).all(is_own)
}

/// A read and a write that two iterations certainly make to one element. It is told of the later
/// one, as a watch would tell it.
pub fn sure_race<'s>(sweeps: &[&Sweep<'s>], nest: &NestSite) -> Option<(Use<'s>, Clash)> {
    let sure = || sweeps.iter().filter(|it| it.reference.contest.is_some() && it.reference.certain);
    let writes = || sure().filter(|it| it.it.access == Access::Write);
    sure().filter(|it| it.it.access != Access::Write).find_map(|read| {
        writes().filter(|write| write.meets(read) && write.keeps_step_with(read)).find_map(
            |write| {
                let (lead, offset) = lead(write, read, nest)?;
                let is_scratch = lead == 0 && read.reference.covered;
                let (this, other) =
                    if lead < 0 || is_scratch { (write, read) } else { (read, write) };
                let (other_writes, other) = (other.it.access == Access::Write, other.it.span.line);
                Some((
                    this.it,
                    Clash { offset, other, other_writes, is_scratch, is_in_block: false },
                ))
            },
        )
    })
}

/// By how many iterations of a parallel loop the write comes before the read of the same element,
/// and the first such element.
fn lead(write: &Sweep, read: &Sweep, nest: &NestSite) -> Option<(i64, i64)> {
    let (mut gap, mut offset, mut leads) = (write.offset - read.offset, write.offset, Vec::new());
    for (stride, level) in write.moves().into_iter().rev() {
        let nearest = (gap as f64 / stride as f64).round() as i64;
        let lead = nearest.clamp(1 - write.trips[level], write.trips[level] - 1);
        (gap, offset) = (gap - lead * stride, offset + (-lead).max(0) * stride);
        leads.push((level, lead));
    }
    for level in write.chain.iter().rev().filter(|level| gap == 0 && write.trips[**level] > 1) {
        let lead = leads.iter().find(|it| it.0 == *level).map(|it| it.1);
        match (nest.parallel.contains(level), lead) {
            (_, Some(0)) | (false, None) => {}
            (true, _) => return Some((lead.unwrap_or(0), offset)),
            (false, Some(_)) => return None,
        }
    }
    None
}
