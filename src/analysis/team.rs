//! A parallel region on the host's cores.
//!
//! Its threads take turns, each with its own share of any shared loop. They cannot if one has to
//! wait for another inside a procedure. Then one thread does everything, as OpenMP allows, though
//! the work is still priced as shared. So it does, for speed, where the region is nothing but a
//! shared loop that never asks which thread it is on.

use super::effects::{Effects, assigned, contains, exposed};
use super::private::{self, Copies};
use super::reduction::{identity, reducing_operator};
use super::turns::{Turns, is_barrier};
use crate::ir::{
    Block, Compute, Expr, For, Library, LoopMode, Offload, Program, Side, Span, Stmt, StmtKind,
    Type, Var, walk, walk_mut,
};

fn is_call(kind: &StmtKind, to: &[Offload]) -> bool {
    matches!(kind, StmtKind::Library(call) if to.iter().any(|it| call.function == Library::Offload(*it)))
}

fn is_shared_loop(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::For(it) if it.directive.as_ref().is_some_and(|it| it.mode == Some(LoopMode::Shared)))
}

/// `original` is the program as it was written, for following calls.
pub fn lower(program: &mut Program, original: &Effects, mut team: Compute, span: Span) -> Block {
    while team.body.last().is_some_and(|last| is_barrier(&last.kind)) {
        team.body.pop();
    }
    let takes_turns = takes_turns(&team.body, original);
    let mut body = std::mem::take(&mut team.body);
    let (mut start, mut end) = (Block::new(), Block::new());
    let assign = |var: Var, value: Expr| Stmt::new(span, StmtKind::Assign(var, value));
    let others = [team.private, private::on_loops(&body)].concat();
    let mut own: Vec<Var> =
        private::scalars(&team.firstprivate).chain(private::scalars(&others)).collect();
    own.sort();
    own.dedup();
    let (read_first, older) = (exposed(&body), program.variables.len());
    for var in own {
        let copy = private::rename(program, &mut body, var);
        start.extend(read_first.contains(&var).then(|| assign(copy, var.into())));
    }
    for reduction in team.reductions {
        // One that only accumulates can do so in place, in the order of a serial run.
        if let Some(zero) = identity(reduction.op, reduction.var.ty)
            .filter(|_| reducing_operator(&body, reduction.var).is_none() && takes_turns)
        {
            let copy = private::rename(program, &mut body, reduction.var);
            start.push(assign(copy, zero));
            end.push(assign(
                reduction.var,
                Expr::binary(reduction.op, reduction.var.into(), copy.into()),
            ));
        }
    }
    let copies = Copies::make(program, &mut body, [&team.firstprivate, &others], Side::Host, span);
    let [size, thread] = [(); 2].map(|()| program.temporary(Type::I32));
    walk_mut(&mut body, &mut |stmt| {
        let is_shared = is_shared_loop(&stmt.kind);
        if let StmtKind::For(counted) = &mut stmt.kind
            && is_shared
        {
            counted.directive.iter_mut().for_each(|it| it.reductions.clear());
            if takes_turns {
                counted.directive.iter_mut().for_each(|it| it.mode = Some(LoopMode::Sequential));
                take_share(counted, thread, size);
            }
        }
    });
    super::parallel::mark_claims(&mut body, Some(LoopMode::Auto));
    let call = |function: Offload, arguments, results| {
        Library::from(function).call(span, arguments, results)
    };
    let mut body = [start, copies.before, body, copies.after, end].concat();
    if takes_turns {
        // The copies just made are private, and so are temporaries and the variables of loops.
        let mut private = assigned(&body);
        private.retain(|var| {
            var.id.0 >= older
                || program.variable(*var).name.is_none() && !program.variable(*var).global
        });
        walk(&body, &mut |stmt| {
            private.extend(stmt.targets().iter().filter(|_| matches!(stmt.kind, StmtKind::For(_))))
        });
        body = Turns { thread, size, span }.take(program, body, &private);
    }
    let asked = team.threads.unwrap_or(Expr::i32(0));
    let asked = team
        .condition
        .map_or(asked.clone(), |condition| Expr::select(condition, asked, Expr::i32(1)));
    [
        vec![call(Offload::Fork, vec![asked], vec![size])],
        body,
        vec![call(Offload::Join, Vec::new(), Vec::new())],
    ]
    .concat()
}

fn takes_turns(body: &Block, original: &Effects) -> bool {
    let called = |test: &dyn Fn(&StmtKind) -> bool| {
        original
            .callees(body)
            .into_iter()
            .any(|callee| contains(&original.program.procedure(callee).body, test))
    };
    let asks = |kind: &StmtKind| is_call(kind, &[Offload::ThreadNumber, Offload::ThreadCount]);
    let mut is_only_a_loop = body.last().is_some_and(|last| is_shared_loop(&last.kind));
    walk(&body[..body.len().saturating_sub(1)], &mut |stmt| {
        is_only_a_loop &= matches!(stmt.kind, StmtKind::Assign(..))
    });
    let must_wait = called(&is_barrier) || called(&is_shared_loop);
    !must_wait && (!is_only_a_loop || contains(body, asks) || called(&asks))
}

/// A static schedule: equal runs of iterations, the first few one longer.
fn take_share(counted: &mut For, thread: Var, size: Var) {
    let (trips, size) = (counted.trips(), Expr::from(size).convert(Type::I64));
    let start_of = |thread: Expr| {
        let (thread, each) = (thread.convert(Type::I64), trips.clone() / size.clone());
        let skipped =
            thread.clone() * each.clone() + thread.min(trips.clone() - each * size.clone());
        counted.first.clone() + skipped.convert(counted.var.ty) * counted.step.clone()
    };
    let (first, next) = (start_of(thread.into()), start_of(Expr::from(thread) + Expr::i32(1)));
    (counted.first, counted.last) = (first, next - counted.step.clone());
}
