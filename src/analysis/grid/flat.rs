//! A kernel whose threads never meet, as the loops that its author had in mind.
//!
//! Where block and thread only appear as `block × threads + thread`, their two loops are one. A
//! guard on an index becomes its loop's bound, and a grid-stride loop takes that loop's place.

use super::{Shape, thread};
use crate::analysis::affine::{Affine, Scope, is_harmless};
use crate::analysis::effects::{Vars, assigned, contains, mentioned, read_in};
use crate::analysis::guards::{Guard, conjuncts};
use crate::ir::{
    Block, Comparison, Expr, Label, Lane, Library, LoopMode, Program, Span, Stmt, StmtKind, Type,
    UnaryOp, Value, Var, walk_mut,
};

/// One of the loops. Its bounds are `I64`.
struct Level {
    var: Var,
    first: Expr,
    last: Expr,
    /// The axis, if it runs over all of the grid's threads along one.
    whole_axis: Option<usize>,
}

pub fn loops(program: &mut Program, mut body: Block, shape: &Shape) -> Block {
    if let Some(exit) = thread::take_exit(&mut body) {
        body = without_returns(body, exit, shape);
    }
    let (mut levels, mut every, mut is_all_used) = (Vec::new(), Vec::new(), Expr::bool(true));
    let mut merged = body.clone();
    for axis in (0..3).rev() {
        let pair = [(shape.block, &shape.blocks), (shape.thread, &shape.threads)]
            .map(|(vars, counts)| (vars[axis], wide(&counts[axis])));
        let pair = pair.iter().filter(|(_, count)| count.integer() != Some(1));
        every.extend(pair.clone().map(|(var, count)| Level::over(*var, count.clone())));
        if let Some(index) = merge(program, &mut merged, shape, axis) {
            let count = total(shape, axis).min(Expr::i64(i32::MAX.into()));
            levels.push(Level { whole_axis: Some(axis), ..Level::over(index, count) });
            continue;
        }
        for (var, count) in pair {
            if mentioned(&merged).contains(var) {
                levels.push(Level::over(*var, count.clone()));
            } else {
                let is_one = Expr::compare(Comparison::Equal, count.clone(), Expr::i64(1));
                is_all_used = is_all_used.and_then(is_one);
            }
        }
    }
    let mut flat = Flat { shape, levels, before: Block::new() };
    while flat.take_guard(&mut merged) || flat.take_stride(program, &mut merged) {}
    let then =
        [flat.before, nest(program, flat.levels, merged, shape, LoopMode::Independent)].concat();
    // Threads along an axis that the kernel ignores all do the same, and race.
    match is_all_used.constant() {
        Some(Value::Bool(true)) => then,
        Some(_) => nest(program, every, body, shape, LoopMode::Independent),
        None => {
            let otherwise = nest(program, every, body, shape, LoopMode::Independent);
            vec![Stmt::new(shape.span, StmtKind::If { condition: is_all_used, then, otherwise })]
        }
    }
}

/// Loops over a block's threads, without those that a guard around the whole body turns away.
/// `surround` adds what each thread does before and after.
pub fn thread_loops(
    program: &mut Program,
    mut body: Block,
    shape: &Shape,
    kept: &Vars,
    surround: impl FnOnce(Block) -> Block,
) -> Block {
    let axes = (0..3).rev().filter(|axis| *axis == 0 || shape.threads[*axis].integer() != Some(1));
    let levels = axes.map(|axis| Level::over(shape.thread[axis], wide(&shape.threads[axis])));
    let mut flat = Flat { shape, levels: levels.collect(), before: Block::new() };
    let leads_to_nothing =
        |body: &Block| body.split_last().is_some_and(|(_, lead)| assigned(lead).is_disjoint(kept));
    while leads_to_nothing(&body) && flat.take_guard(&mut body) {}
    nest(program, flat.levels, surround(body), shape, LoopMode::Sequential)
}

fn wide(value: &Expr) -> Expr {
    value.clone().convert(Type::I64)
}

fn total(shape: &Shape, axis: usize) -> Expr {
    wide(&shape.blocks[axis]) * wide(&shape.threads[axis])
}

fn nest(
    program: &mut Program,
    levels: Vec<Level>,
    mut body: Block,
    shape: &Shape,
    mode: LoopMode,
) -> Block {
    for Level { var, first, last, .. } in levels.into_iter().rev() {
        // An empty range stays empty in 32 bits.
        let last = last.max(first.clone() - Expr::i64(1));
        let mut outside = Block::new();
        let bounds = [first, last].map(|bound| {
            let (bound, name) = (bound.convert(var.ty), program.temporary(var.ty));
            outside.push(Stmt::new(shape.span, StmtKind::Assign(name, bound)));
            name.into()
        });
        outside.push(shape.counted(program, var, bounds, mode, body));
        body = outside;
    }
    body
}

impl Level {
    fn over(var: Var, count: Expr) -> Level {
        Level { var, first: Expr::i64(0), last: count - Expr::i64(1), whole_axis: None }
    }
}

/// `if (outside) return` becomes a branch around the rest.
pub fn without_returns(mut body: Block, exit: Label, shape: &Shape) -> Block {
    let returns = |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if *it == exit);
    let Some(at) = body.iter().position(|it| contains(std::slice::from_ref(it), returns)) else {
        return body;
    };
    let mut rest = body.split_off(at);
    let kind = match &rest[0].kind {
        StmtKind::If { condition, then, otherwise }
            if otherwise.is_empty() && matches!(&then[..], [only] if returns(&only.kind)) =>
        {
            let condition = Expr::unary(UnaryOp::Not, condition.clone());
            let then = without_returns(rest.split_off(1), exit, shape);
            StmtKind::If { condition, then, otherwise: Block::new() }
        }
        _ => StmtKind::Block { label: exit, body: rest },
    };
    body.push(Stmt::new(shape.span, kind));
    body
}

/// Each of `counters` is the term with its position, and nothing else that the body sets is known.
fn scope(body: &Block, counters: &[Var]) -> Scope {
    let mut scope =
        Scope::new(assigned(body).into_iter().chain(counters.iter().copied()).collect());
    for (term, var) in counters.iter().enumerate() {
        scope.count(*var, Affine::counter(term, Expr::i64(1)));
    }
    scope
}

/// Returns the one index that has taken the place of block and thread, if one can.
fn merge(program: &mut Program, body: &mut Block, shape: &Shape, axis: usize) -> Option<Var> {
    let (block, thread, index) =
        (shape.block[axis], shape.thread[axis], program.temporary(Type::I32));
    let counters = [[block, thread].as_slice(), &shape.block, &shape.thread, &[index]].concat();
    let mut scope = scope(body, &counters);
    let wanted = [(block, &shape.blocks[axis]), (thread, &shape.threads[axis])];
    let mut terms = std::collections::BTreeMap::new();
    for (term, (var, count)) in wanted.into_iter().enumerate() {
        scope.count(var, Affine::counter(term, Expr::i64(1)));
        let weight = if var == block { wide(&shape.threads[axis]) } else { Expr::i64(1) };
        terms.extend((count.integer() != Some(1)).then_some((term, weight)));
    }
    let mut merged = body.clone();
    walk_mut(&mut merged, &mut |stmt| {
        stmt.each_expr_mut(&mut |expr| {
            *expr = expr.substitute(&mut |part| {
                let is_candidate =
                    part.ty().is_integer() && (part.uses(block) || part.uses(thread));
                let value = is_candidate.then(|| scope.integer(part))??;
                let rest = value.start().convert(part.ty());
                (value.terms == terms).then(|| Expr::from(index).convert(part.ty()) + rest)
            })
        })
    });
    let used = mentioned(&merged);
    (used.contains(&index) && !used.contains(&block) && !used.contains(&thread)).then(|| {
        *body = merged;
        index
    })
}

struct Flat<'a> {
    shape: &'a Shape,
    levels: Vec<Level>,
    before: Block,
}

impl Flat<'_> {
    fn scope(&self, body: &Block) -> Scope {
        scope(body, &self.levels.iter().map(|it| it.var).collect::<Vec<_>>())
    }

    /// Returns whether a branch around the whole body has gone.
    fn take_guard(&mut self, body: &mut Block) -> bool {
        let scope = self.scope(body);
        let Some((last, lead)) = body.split_last_mut() else { return false };
        let span = last.span;
        let StmtKind::If { condition, then, otherwise } = &mut last.kind else { return false };
        let is_idle =
            |it: &Stmt| matches!(&it.kind, StmtKind::Assign(_, value) if is_harmless(value));
        if !otherwise.is_empty() || !lead.iter().all(is_idle) {
            return false;
        }
        let mut tests = conjuncts(condition, true);
        tests.retain(|test| self.take_bound(test, &scope, span).is_none());
        if let Some(rest) = tests.into_iter().reduce(Expr::and_then) {
            *condition = rest;
            return false;
        }
        let then = std::mem::take(then);
        body.pop();
        body.extend(then);
        true
    }

    fn take_bound(&mut self, test: &Expr, scope: &Scope, span: Span) -> Option<()> {
        let guard = Guard::of(test, scope).filter(Guard::is_exact)?;
        let level = &mut self.levels[guard.counter];
        if let Some(axis) =
            level.whole_axis.take_if(|_| guard.comparison == Comparison::LessOrEqual)
        {
            let sizes = [&self.shape.blocks[axis], &self.shape.threads[axis]].map(wide);
            let arguments = [&[guard.limit.clone() - level.last.clone()], &sizes[..]].concat();
            let missed = Library::from(Lane::Missed { axis });
            self.before.push(missed.call(span, arguments, Vec::new()));
        }
        [level.first, level.last] = guard.narrow([level.first.clone(), level.last.clone()]);
        level.whole_axis.take_if(|_| guard.comparison == Comparison::Equal);
        Some(())
    }

    /// Returns whether the body was a loop that steps by the size of the grid.
    fn take_stride(&mut self, program: &mut Program, body: &mut Block) -> bool {
        let scope = self.scope(body);
        let [Stmt { kind: StmtKind::For(counted), span }] = &mut body[..] else { return false };
        let fixed = |expr: &Expr| scope.integer(expr)?.as_fixed();
        let (Some(first), Some(last), Some(step)) =
            (scope.integer(&counted.first), fixed(&counted.last), fixed(&counted.step))
        else {
            return false;
        };
        let label = counted.label;
        let leaves = |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if *it == label);
        let is_it = |(term, level): &(usize, &mut Level)| {
            let is_grid = |axis: usize| {
                let [blocks, threads] =
                    [&self.shape.blocks, &self.shape.threads].map(|it| wide(&it[axis]));
                step == blocks.clone() * threads.clone() || step == threads * blocks
            };
            first.terms == [(*term, Expr::i64(1))].into()
                && level.whole_axis.is_some_and(is_grid)
                && level.first.integer() == Some(0)
                && !mentioned(&counted.body).contains(&level.var)
                && !read_in(&counted.last).contains(&level.var)
        };
        let found = self.levels.iter_mut().enumerate().find(is_it);
        let Some((_, level)) = found.filter(|_| !contains(&counted.body, leaves)) else {
            return false;
        };
        *level = Level { var: counted.var, first: first.start(), last, whole_axis: None };
        let (mut inside, next) = (std::mem::take(&mut counted.body), program.label());
        let mut continues = false;
        walk_mut(&mut inside, &mut |stmt| {
            if matches!(stmt.kind, StmtKind::Continue(it) if it == label) {
                (stmt.kind, continues) = (StmtKind::Break(next), true);
            }
        });
        if continues {
            inside = vec![Stmt::new(*span, StmtKind::Block { label: next, body: inside })];
        }
        *body = inside;
        true
    }
}
