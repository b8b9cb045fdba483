//! The arithmetic behind each modelled time, written out with the run's own numbers.

use super::{Bound, Breakdown, GbPerSecond, Limit, Machine, Part, Seconds, Team, Times};
use crate::ir::Direction;
use crate::trace::{
    Bytes, Cause, Node, OpKind, Tally, Totals, grouped, plural, tally, three_digits,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    pub formula: String,
    pub time: Seconds,
}

/// For a whole program, set-up and output included.
#[derive(Clone, Debug, PartialEq)]
pub struct Working {
    pub parts: Vec<(Part, Sum)>,
    /// What queues take off the sum of those.
    pub overlap: Seconds,
    pub on_cpu: Sum,
}

/// Work, sorted by what limits it.
#[derive(Clone, Default)]
struct Load {
    bounds: Vec<Bound>,
    forks: f64,
}

#[derive(Clone, Copy, Default)]
struct Copies {
    count: f64,
    bytes: f64,
    /// Without latency.
    seconds: f64,
}

impl Working {
    pub fn of(nodes: &[Node], machine: &Machine) -> Working {
        let load = |of: &dyn Fn(&OpKind) -> Option<Load>| {
            tally(nodes, &|op| of(&op.kind).unwrap_or_default())
        };
        let on_cores = |work, cores, forks| {
            let is_paid = machine.forking(forks, cores).0 > 0.0;
            let forks = if is_paid { forks as f64 } else { 0.0 };
            Load { bounds: vec![machine.on_cpu(&work, cores)], forks }
        };
        let host = load(&|kind| match *kind {
            OpKind::Host(work) => Some(on_cores(work, 1, 0)),
            _ => None,
        });
        let rival = load(&|kind| match *kind {
            OpKind::Kernel(work) => Some(on_cores(work, machine.rivals(&work), 1)),
            _ => None,
        });
        let kernels = load(&|kind| match kind {
            OpKind::Kernel(work) => {
                Some(Load { bounds: vec![machine.on_device(work)], forks: 0.0 })
            }
            _ => None,
        });
        let idle = tally(nodes, &|op| match op.kind {
            OpKind::Idle { .. } => Breakdown::of_op(op, machine),
            _ => Breakdown::default(),
        });
        let mut teams = Vec::new();
        for cores in 1..=Team::of(nodes, machine).threads.min(machine.cores) {
            let shared = load(&|kind| match *kind {
                OpKind::Shared { work, threads } if threads.min(machine.cores) == cores => {
                    Some(on_cores(work, cores, work.forks))
                }
                _ => None,
            });
            teams.extend((!shared.bounds.is_empty()).then(|| shared.on_cores(machine, cores)));
        }
        // The host's own work, after whatever of the kernels' it does too.
        let on_host = |more: Option<String>, host: &Load| {
            let mut terms = Vec::from_iter(more);
            terms.extend(teams.iter().cloned());
            terms.extend((idle.host.0 > 0.0).then(|| format!("{} asleep", idle.host)));
            terms.extend((!host.bounds.is_empty() || terms.is_empty()).then(|| host.written(1)));
            terms.join(" + ")
        };
        let (has_kernels, by_rivals) =
            (!rival.bounds.is_empty(), rival.on_cores(machine, machine.rival_cores));
        let copies = |way| tally(nodes, &|op| Copies::of(&op.kind, way, machine)).written(machine);
        let share = |share: f64, formula: String| match share {
            1.0 => formula,
            _ => format!("{}% × ({formula})", three_digits(share * 100.0)),
        };
        let formula = |part| match part {
            Part::Host => {
                let kept = machine.cpu_share > 0.0 && has_kernels;
                on_host(kept.then(|| share(machine.cpu_share, by_rivals.clone())), &host)
            }
            Part::ToDevice => copies(Direction::ToDevice),
            Part::ToHost => copies(Direction::ToHost),
            Part::Kernels => share(1.0 - machine.cpu_share, kernels.written(1)),
            Part::Launches => {
                let launches = plural(Totals::of(nodes).launches, "launch", "launches");
                format!("{} × {launches}", machine.latency().launch)
            }
        };
        let whole = Times::one_after_another(nodes, machine).whole();
        let overlap = Seconds(whole.total().0 - Times::of(nodes, machine).whole().total().0);
        let parts = whole.parts().map(|(part, time)| (part, Sum { formula: formula(part), time }));
        let formula = match machine.rival_cores > 1 && has_kernels {
            true => on_host(Some(by_rivals.clone()), &host),
            false => on_host(None, &host.clone().then(rival)),
        };
        Working { parts: parts.collect(), overlap, on_cpu: Sum { formula, time: whole.on_cpu } }
    }
}

impl Bound {
    /// With the rate that each of so many cores achieves.
    pub fn written(&self, cores: u32) -> String {
        let time = self.time * f64::from(cores);
        let per_ns = self.amount / (time.0 * 1e9);
        let bytes = format!("{} ÷ {}", Bytes(self.amount as u64), GbPerSecond(per_ns));
        let (count, rate) = (grouped(self.amount.round() as u64), three_digits(per_ns));
        let each = time * (1.0 / self.amount);
        match self.limit {
            Limit::Memory => bytes,
            Limit::Cache => format!("{bytes} in cache"),
            Limit::Strides => format!("{bytes} in strides"),
            Limit::Arithmetic if self.amount < 1e6 => format!("{count} flops ÷ {rate} Gflop/s"),
            Limit::Arithmetic => {
                format!("{} Gflop ÷ {rate} Gflop/s", three_digits(self.amount / 1e9))
            }
            Limit::Accesses => format!("{count} loads and stores ÷ {rate} a ns"),
            Limit::Lines => format!("{count} cache lines ÷ {rate} a ns"),
            Limit::Threads => {
                format!(
                    "{} operations each × {each}, on too few threads",
                    three_digits(self.amount)
                )
            }
            Limit::Blocks => format!("{count} blocks to start × {each}"),
            Limit::Atomics => format!("{count} turns for atomics × {each}"),
        }
    }
}

impl Load {
    fn written(&self, cores: u32) -> String {
        // A term too small to show in three digits is only noise.
        let total: f64 = self.bounds.iter().map(|it| it.time.0).sum();
        let shown = self.bounds.iter().filter(|it| it.time.0 > 1e-4 * total);
        let terms = Vec::from_iter(shown.map(|it| it.written(cores)));
        if terms.is_empty() { "no work".into() } else { terms.join(" + ") }
    }

    fn on_cores(&self, machine: &Machine, cores: u32) -> String {
        let (work, forks) = (self.written(cores), plural(self.forks as u64, "fork", "forks"));
        match (cores, self.forks) {
            (1, _) => work,
            (_, 0.0) => format!("({work}) ÷ {cores} cores"),
            _ => format!("({work}) ÷ {cores} cores + {} × {forks}", machine.cpu.fork),
        }
    }
}

impl Copies {
    fn of(kind: &OpKind, way: Direction, machine: &Machine) -> Copies {
        let (bytes, cause) = match *kind {
            OpKind::Copy { direction, bytes, cause, .. } if direction == way => (bytes, cause),
            OpKind::ScalarCopy { direction, bytes, .. } if direction == way => {
                (bytes, Cause::Pinned)
            }
            _ => return Copies::default(),
        };
        Copies { count: 1.0, bytes: bytes.0 as f64, seconds: machine.crossing(bytes, cause).0 }
    }

    /// Copies of different sizes are written as their mean.
    fn written(self, machine: &Machine) -> String {
        let mean = Bytes((self.bytes / self.count).round() as u64);
        let rate = GbPerSecond(self.bytes / self.seconds / 1e9);
        let each = match rate.0 < machine.bus.0 * 0.999 {
            true => format!("{mean} ÷ {rate}, not pinned"),
            false => format!("{mean} ÷ {}", machine.bus),
        };
        let count = plural(self.count as u64, "copy", "copies");
        match machine.latency().copy {
            Seconds(0.0) => format!("{each} × {count}"),
            latency => format!("({latency} + {each}) × {count}"),
        }
    }
}

impl Tally for Load {
    fn then(mut self, next: Self) -> Self {
        for more in next.bounds {
            match self.bounds.iter_mut().find(|it| it.limit == more.limit) {
                Some(sum) => {
                    (sum.amount, sum.time) = (sum.amount + more.amount, sum.time + more.time)
                }
                None => self.bounds.push(more),
            }
        }
        Load { forks: self.forks + next.forks, ..self }
    }

    fn times(mut self, times: u64) -> Self {
        let times = times as f64;
        for it in &mut self.bounds {
            (it.amount, it.time) = (it.amount * times, it.time * times);
        }
        Load { forks: self.forks * times, ..self }
    }
}

impl Tally for Copies {
    fn then(self, next: Self) -> Self {
        let (count, bytes) = (self.count + next.count, self.bytes + next.bytes);
        Copies { count, bytes, seconds: self.seconds + next.seconds }
    }

    fn times(self, times: u64) -> Self {
        let [count, bytes, seconds] =
            [self.count, self.bytes, self.seconds].map(|each| each * times as f64);
        Copies { count, bytes, seconds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Term;
    use crate::trace::{ArrayId, Op, Work};

    fn written(machine: &Machine, flops: u64) -> Vec<String> {
        let (direction, bytes) = (Direction::ToDevice, Bytes(8_000_000));
        let copy = OpKind::Copy { array: ArrayId(0), direction, bytes, cause: Cause::Clause };
        let kernel = OpKind::Kernel(Work::plain(flops, Bytes(31_872_128)));
        let body =
            [copy, kernel].map(|kind| Node::Op(Op { queue: None, line: Default::default(), kind }));
        let working = Working::of(&[Node::Repeat { count: 10_000, body: body.into() }], machine);
        let terms = working.parts.into_iter().map(|(_, term)| term).chain([working.on_cpu]);
        terms.map(|term| format!("{} = {}", term.formula, term.time)).collect()
    }

    #[test]
    fn each_time_is_bytes_over_a_rate() {
        assert_eq!(
            written(&Machine::textbook(), 7_000_000),
            [
                "8 MB ÷ 16 GB/s × 10,000 copies = 5 s",
                "319 GB ÷ 637 GB/s = 0.5 s",
                "319 GB ÷ 31.9 GB/s = 10 s"
            ]
        );
    }

    #[test]
    fn latency_and_the_arithmetic_limit_appear_where_they_apply() {
        let machine = Machine::textbook().with(Term::CopyLatency).with(Term::LaunchCost);
        assert_eq!(
            written(&machine, 1_000_000_000)[..3],
            [
                "(7 µs + 8 MB ÷ 16 GB/s) × 10,000 copies = 5.07 s",
                "9 µs × 10,000 launches = 90 ms",
                "10,000 Gflop ÷ 1,000 Gflop/s = 10 s"
            ]
        );
    }
}
