//! Runs a parallel loop that has a race in an order that hardware could choose.
//!
//! On the device, 32 iterations at a time run as a warp, and warps and outer iterations run from
//! the last to the first. On the host, each thread works through its own share, level with the rest.

use super::{Crew, Lanes, Pace};
use crate::analysis::bounds::rewrite_bodies;
use crate::analysis::effects::{Vars, assigned, contains, exposed};
use crate::analysis::parallel::{is_parallel, is_parallel_loop};
use crate::ir::{
    Block, Comparison, Expr, For, Library, LibraryCall, Offload, Program, Span, Stmt, StmtKind,
    Type, Var, WARP_SIZE, walk, walk_mut,
};

/// `writes` are the statements that assign the shared scalars on which those loops race.
pub fn racing_loops(program: &mut Program, loops: &[Span], writes: &[Span]) {
    if !loops.is_empty() {
        rewrite_bodies(program, &mut |program, _, body| {
            Reorder { program, loops, writes, team: None }.search(body, false)
        });
    }
}

struct Reorder<'a> {
    program: &'a mut Program,
    loops: &'a [Span],
    writes: &'a [Span],
    /// The size of the team of host threads that is running.
    team: Option<Var>,
}

fn offload_call(kind: &StmtKind, function: Offload) -> Option<&LibraryCall> {
    let StmtKind::Library(call) = kind else { return None };
    (call.function == Library::Offload(function)).then_some(call)
}

impl Reorder<'_> {
    fn search(&mut self, block: &mut Block, is_racing: bool) {
        for mut stmt in std::mem::take(block) {
            if let Some(fork) = offload_call(&stmt.kind, Offload::Fork) {
                self.team = fork.results.first().copied();
            }
            self.team.take_if(|_| offload_call(&stmt.kind, Offload::Join).is_some());
            let races = is_racing || self.loops.contains(&stmt.span);
            match stmt.kind {
                StmtKind::For(counted) if races && is_parallel(&counted) => {
                    block.extend(self.reorder(*counted, stmt.span))
                }
                _ => {
                    stmt.blocks_mut().for_each(|inner| self.search(inner, is_racing));
                    block.push(stmt);
                }
            }
        }
    }

    fn reorder(&mut self, mut counted: For, span: Span) -> Block {
        let assign = |var, value| Stmt::new(span, StmtKind::Assign(var, value));
        let [trips, round] = [(); 2].map(|()| self.program.temporary(Type::I64));
        let [first, step] = [(); 2].map(|()| self.program.temporary(counted.var.ty));
        let (var, mut body) = (counted.var, std::mem::take(&mut counted.body));
        let value_at =
            |iteration: Expr| Expr::from(first) + iteration.convert(var.ty) * Expr::from(step);
        let width = self.team.map_or(Expr::i32(WARP_SIZE), Expr::from);
        let wide = width.clone().convert(Type::I64);
        // Threads that are told who they are cannot change places in the middle of a stretch.
        let is_whole = contains(&body, |kind| offload_call(kind, Offload::Become).is_some());
        let is_outer = self.team.is_none() && contains(&body, is_parallel_loop);
        let backwards = |rounds: Expr| rounds - Expr::i64(1) - Expr::from(round);
        let rounds = if is_whole || is_outer {
            self.search(&mut body, true);
            body = vec![Stmt::new(span, StmtKind::Block { label: counted.label, body })];
            continue_by_leaving(&mut body, &counted);
            body.insert(0, assign(var, value_at(backwards(trips.into()))));
            Expr::from(trips)
        } else {
            let rounds = (Expr::from(trips) + wide.clone() - Expr::i64(1)) / wide.clone();
            let mut contested = Vars::new();
            walk(&body, &mut |stmt| {
                contested.extend(stmt.targets().iter().filter(|_| self.writes.contains(&stmt.span)))
            });
            contested.retain(|var| self.program.variable(*var).name.is_some());
            let mut lanes = Lanes::new(self.program, span);
            let lane = Expr::from(lanes.lane).convert(Type::I64);
            let iteration = match self.team {
                Some(_) => lane * rounds.clone() + round.into(),
                None => backwards(rounds.clone()) * wide + lane,
            };
            lanes.contested = contested;
            lanes.common = &(&assigned(&body) & &exposed(&body)) | &lanes.contested;
            continue_by_leaving(&mut body, &counted);
            let is_spare =
                Expr::compare(Comparison::GreaterOrEqual, iteration.clone(), trips.into());
            let leave = vec![Stmt::new(span, StmtKind::Break(counted.label))];
            let start = [lanes.when(is_spare, leave), assign(var, value_at(iteration))];
            let crew = Crew { first: Expr::i32(0), end: width, pace: Pace::Lockstep };
            body = lanes.run([&start[..], &body].concat(), Some(counted.label), &crew);
            rounds
        };
        let all = For {
            label: self.program.label(),
            var: round,
            first: Expr::i64(0),
            last: rounds - Expr::i64(1),
            step: Expr::i64(1),
            body,
            directive: None,
        };
        vec![
            assign(trips, counted.trips()),
            assign(first, counted.first),
            assign(step, counted.step),
            Stmt::new(span, StmtKind::For(all.into())),
            assign(var, value_at(trips.into())),
        ]
    }
}

/// One iteration becomes a block with the loop's label.
fn continue_by_leaving(body: &mut Block, counted: &For) {
    walk_mut(body, &mut |stmt| {
        if matches!(stmt.kind, StmtKind::Continue(label) if label == counted.label) {
            stmt.kind = StmtKind::Break(counted.label);
        }
    });
}
