//! Watches a whole nest at once, inside one iteration of a watched loop.

use super::shadow::{Seen, Who};
use super::{ACCESSES_IN_A_RUN, Concern};
use crate::analysis::Access;
use crate::codegen::NestSite;
use crate::runtime::Runtime;
use crate::runtime::nest::Sweep;

impl Runtime {
    /// Returns whether its accesses are now all on record, and clash with none before. If not, they
    /// are watched one by one, which also tells a harmless clash from a race.
    pub(in crate::runtime) fn watch_sweeps(
        &mut self,
        sweeps: &[Sweep],
        nest: &NestSite,
        concern: Concern,
    ) -> bool {
        let contested = || sweeps.iter().filter_map(|it| Some((it, it.reference.contest?)));
        let races = &mut self.races;
        let is_plain = !nest.is_of_threads
            && races.block.is_none()
            && races.second_write.is_none()
            && nest.depth > 0;
        let Some(watched) = races.watching.filter(|_| is_plain && concern.is_proved) else {
            return false;
        };
        if contested().any(|(it, _)| !it.reference.certain) {
            return false;
        }
        races.now += u32::from(!nest.parallel.is_empty() || races.loops.len() > nest.depth);
        let around = races.loops[..nest.depth.min(races.loops.len())].to_vec();
        let is_beside = |seen: Seen| {
            around.iter().any(|(began, present)| (*began..*present).contains(&seen.time))
        };
        let (mut is_clear, mut spent) =
            (true, races.spent.get(&watched).copied().unwrap_or_default());
        for (sweep, site) in
            contested().filter(|(it, _)| !self.allocations[it.it.number].is_private)
        {
            let (serial, size) = (self.allocations[sweep.it.number].serial, sweep.reference.bytes);
            let (this, writes) =
                (Seen { time: races.now, site, by: Who::Many }, sweep.it.access == Access::Write);
            sweep.footprint().each_run(&mut |run| {
                for offset in run.step_by(size as usize) {
                    if !is_clear || spent >= ACCESSES_IN_A_RUN {
                        return;
                    }
                    spent += 1;
                    match races.shadow.element(serial, offset, size.into()) {
                        Some(it) if is_beside(it.write) || (writes && is_beside(it.read)) => {
                            is_clear = false
                        }
                        Some(it) if writes => it.write = this,
                        Some(it) if !is_beside(it.read) => it.read = this,
                        Some(_) => {}
                        None => spent = ACCESSES_IN_A_RUN,
                    }
                }
            });
        }
        if !is_clear {
            return false;
        }
        races.now += u32::from(!nest.parallel.is_empty());
        races.spent.insert(watched, spent);
        if spent >= ACCESSES_IN_A_RUN {
            races.stop();
        }
        true
    }
}
