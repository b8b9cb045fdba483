//! What threads do together: barriers, votes and shuffles.

use super::launch::Launch;
use super::mask::{Mask, WARP};
use crate::ir::{Library, LibraryCall, Offload, Shuffle, Stmt, Value, Warp};
use crate::trace::StepKind;

impl<'k> Launch<'k, '_> {
    /// Any other call is not made, so its results and what it writes are unknown.
    pub fn library(&mut self, stmt: &Stmt, call: &'k LibraryCall, on: Mask) {
        let (mut given, threads) = (vec![Vec::new(); self.shape.block_size() as usize], on.list());
        self.operations += threads.len() as u64;
        for argument in &call.arguments {
            let values = self.values(argument, &threads);
            threads.iter().enumerate().for_each(|(at, thread)| given[*thread].push(values.at(at)));
        }
        let holds =
            |thread: usize| given[thread].first().copied().flatten().map(|it| it.bits() != 0);
        let votes = Mask::of(on.threads().filter(|it| holds(*it) == Some(true)));
        let is_sure = on.threads().all(|thread| holds(thread).is_some());
        for thread in on.threads() {
            let result = match &call.function {
                Library::Warp(Warp::BarrierCount) => {
                    is_sure.then(|| Value::I32(votes.count() as i32))
                }
                Library::Warp(Warp::Ballot) => {
                    is_sure.then(|| Value::I32(votes.0[thread / WARP] as i32))
                }
                Library::Warp(Warp::Shuffle(shuffle)) => source(*shuffle, thread, &given[thread])
                    .and_then(|from| *given.get(from)?.first()?),
                Library::Offload(Offload::IsOnDevice) => Some(Value::Bool(true)),
                _ => None,
            };
            call.results.iter().for_each(|var| self.registers.set(*var, thread, result));
        }
        if call.pointees().any(|(_, is_written)| is_written) {
            self.memory.doubted.extend(&self.kernel.steering.types);
        }
        if matches!(call.function, Library::Warp(Warp::Barrier | Warp::BarrierCount)) {
            for (warp, active) in on.warps() {
                self.recorder.step(warp, stmt.span, active, StepKind::Barrier);
            }
        }
    }
}

/// The thread whose value a shuffle reads.
fn source(shuffle: Shuffle, thread: usize, arguments: &[Option<Value>]) -> Option<usize> {
    let [_, Some(by), Some(width)] = *arguments else { return None };
    let (by, width) = (by.bits(), width.bits().clamp(1, WARP as i64));
    let (own, start) = (thread as i64, thread as i64 - thread as i64 % width);
    let from = match shuffle {
        Shuffle::Index => start + by.rem_euclid(width),
        Shuffle::Up if own - by < start => own,
        Shuffle::Up => own - by,
        Shuffle::Down => own + by,
        Shuffle::Xor => own ^ (by % WARP as i64),
    };
    usize::try_from(if from < start + width { from } else { own }).ok()
}
