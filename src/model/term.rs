//! The parts of the model, each of which can be switched off to see what it explains.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    CopyLatency,
    Staging,
    LaunchCost,
    Caches,
    LoadIssue,
    Forks,
    SharedBandwidth,
    FewThreads,
    Coalescing,
    Divergence,
    Atomics,
    Overlap,
    Capacity,
}

/// Those that are switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms(u16);

/// Each term's key in files and on the command line, its name, and what it says.
#[rustfmt::skip]
const TERMS: [(Term, [&str; 3]); 13] = [
    (Term::CopyLatency, ["copy-latency", "Copy latency", "Every copy pays a fixed time, however small."]),
    (Term::Staging, ["staging", "Pageable memory", "Memory that is not pinned is first copied to a buffer that is."]),
    (Term::LaunchCost, ["launch-cost", "Launch cost", "Every launch pays a fixed time, and less if it is queued."]),
    (Term::Caches, ["caches", "Caches", "Data is fetched once a loop, and faster if it fits in a cache."]),
    (Term::LoadIssue, ["load-issue", "Load issue", "A core or an SM can start only so many loads a cycle."]),
    (Term::Forks, ["forks", "Forking threads", "Starting a team of CPU threads takes a fixed time."]),
    (Term::SharedBandwidth, ["shared-bandwidth", "Cores share memory", "Together, the CPU's cores get only so much bandwidth."]),
    (Term::FewThreads, ["few-threads", "Filling the device", "Too few threads cannot hide their waits. Tiny blocks start too slowly."]),
    (Term::Coalescing, ["coalescing", "Uncoalesced access", "Memory moves 64-byte granules and a cache whole lines, used or not."]),
    (Term::Divergence, ["divergence", "Divergence", "A warp runs every branch that any of its threads takes."]),
    (Term::Atomics, ["atomics", "Contended atomics", "Atomic updates of one address take turns, and those of neighbouring addresses shorter ones."]),
    (Term::Overlap, ["overlap", "Overlap of queues", "Queued copies and kernels run beside each other and the CPU."]),
    (Term::Capacity, ["capacity", "Device memory runs out", "A program stops if its arrays do not fit on the device."]),
];

impl Term {
    pub fn all() -> impl Iterator<Item = Term> {
        TERMS.into_iter().map(|(term, _)| term)
    }

    pub fn named(key: &str) -> Result<Term, String> {
        Term::all().find(|term| term.key() == key).ok_or_else(|| {
            let keys = Vec::from_iter(Term::all().map(Term::key)).join(", ");
            format!("there is no term '{key}'. The terms are: {keys}")
        })
    }

    pub fn key(self) -> &'static str {
        TERMS[self as usize].1[0]
    }

    pub fn name(self) -> &'static str {
        TERMS[self as usize].1[1]
    }

    pub fn meaning(self) -> &'static str {
        TERMS[self as usize].1[2]
    }
}

impl Terms {
    pub const ALL: Terms = Terms((1 << TERMS.len()) - 1);

    pub fn has(self, term: Term) -> bool {
        self.0 & 1 << term as u16 != 0
    }

    pub fn set(&mut self, term: Term, is_on: bool) {
        self.0 = self.0 & !(1 << term as u16) | u16::from(is_on) << term as u16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_term_has_its_own_row_and_switch() {
        for (row, term) in Term::all().enumerate() {
            assert_eq!((term as usize, Term::named(term.key())), (row, Ok(term)));
            let mut terms = Terms::ALL;
            terms.set(term, false);
            assert!(Term::all().all(|other| terms.has(other) == (other != term)));
        }
    }
}
