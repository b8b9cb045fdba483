//! One loop over all the cells of a grid, which finds each one's row by dividing, as a loop over
//! rows around a loop along each. Its subscripts and its tests for the edges are then linear.

use super::affine::{Affine, Scope};
use super::bounds::rewrite_bodies;
use super::effects::{assigned, contains, escapes};
use super::nest::Nest;
use super::simd::Simd;
use super::survey::Survey;
use crate::ir::{
    BinaryOp, Block, Comparison, Expr, For, Program, Stmt, StmtKind, Value, Var, walk_mut,
};

/// A shorter one is likelier to be the members of a record.
const SHORTEST_ROW: i64 = 16;

/// The iterations keep their order.
pub fn split_into_rows(program: &mut Program) {
    rewrite_bodies(program, &mut |program, _, body| split_in(program, body));
}

fn split_in(program: &mut Program, block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        let Some((fits, then)) = in_rows(program, &stmt) else {
            stmt.blocks_mut().for_each(|inner| split_in(program, inner));
            block.push(stmt);
            continue;
        };
        match fits.constant() {
            Some(Value::Bool(true)) => block.extend(then),
            Some(_) => block.push(stmt),
            None => {
                let span = stmt.span;
                let kind = StmtKind::If { condition: fits, then, otherwise: vec![stmt] };
                block.push(Stmt::new(span, kind));
            }
        }
    }
}

/// The two loops, and a test that the one covers whole rows.
fn in_rows(program: &mut Program, stmt: &Stmt) -> Option<(Expr, Block)> {
    let (StmtKind::For(cells), whole) = (&stmt.kind, std::slice::from_ref(stmt)) else {
        return None;
    };
    let mut scope = Scope::new(assigned(whole));
    let counter = Affine::counter(0, Expr::i64(1));
    scope.count(cells.var, scope.integer(&cells.first)?.plus(counter.clone()));
    // The divisor, if this divides the iteration's number.
    let divisor = |part: &Expr, scope: &Scope| match part {
        Expr::Binary(op, a, b) if op.divides() && part.ty().is_integer() => {
            (scope.integer(a)? == counter).then(|| scope.integer(b)?.as_fixed())?
        }
        _ => None,
    };
    let length = first_divisor(&cells.body, scope.clone(), &divisor)?;
    let breaks = |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if *it == cells.label);
    // Partial sums start again in each innermost loop, and so would round differently.
    if cells.step.integer() != Some(1)
        || !Simd::partial_sums(cells).is_empty()
        || contains(&cells.body, breaks)
        || !escapes(whole).is_empty()
        || !Nest::can_cover(whole)
    {
        return None;
    }
    let ty = cells.var.ty;
    let [row, column, last_row, last_column] = [(); 4].map(|()| program.temporary(ty));
    let cell = cells.first.clone() + Expr::from(row) * length.clone().convert(ty) + column.into();
    let mut body = cells.body.clone();
    for stmt in &mut body {
        let original = stmt.clone();
        // An inner block may change a variable before it divides it.
        if original.blocks().next().is_some() {
            follow(&mut scope, &original);
        }
        let known = &scope;
        walk_mut(std::slice::from_mut(stmt), &mut |inner| {
            inner.each_expr_mut(&mut |expr| {
                *expr = expr.substitute(&mut |part| match part {
                    Expr::Var(var) if *var == cells.var => Some(cell.clone()),
                    _ if divisor(part, known).as_ref() != Some(&length) => None,
                    _ => Some(
                        Expr::from(if is_quotient(part) { row } else { column }).convert(part.ty()),
                    ),
                })
            })
        });
        follow(&mut scope, &original);
    }
    let (at, trips) = (|kind| Stmt::new(stmt.span, kind), cells.trips());
    let over = |label, var, last: Var, body| {
        let (first, step, directive) =
            (Expr::number(ty, 0), Expr::number(ty, 1), cells.directive.clone());
        at(StmtKind::For(
            For { label, var, first, last: last.into(), step, body, directive }.into(),
        ))
    };
    let last = |count: Expr| (count - Expr::i64(1)).convert(ty);
    let rows =
        over(program.label(), row, last_row, vec![over(cells.label, column, last_column, body)]);
    let is_linear =
        Survey::of(std::slice::from_ref(&rows)).references.iter().all(|it| it.address.is_some());
    let safe = length.clone().max(Expr::i64(1));
    let fits = Expr::compare(Comparison::GreaterOrEqual, length.clone(), Expr::i64(SHORTEST_ROW))
        .and_then(Expr::compare(
            Comparison::Equal,
            Expr::binary(BinaryOp::Remainder, trips.clone(), safe.clone()),
            Expr::i64(0),
        ));
    let block = vec![
        at(StmtKind::Assign(last_row, last(trips.clone() / safe))),
        at(StmtKind::Assign(last_column, last(length))),
        rows,
        at(StmtKind::Assign(cells.var, cells.first.clone() + trips.convert(ty))),
    ];
    is_linear.then_some((fits, block))
}

fn is_quotient(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(BinaryOp::Divide | BinaryOp::UnsignedDivide, ..))
}

/// Of the first quotient that has one, outside any inner block.
fn first_divisor(
    body: &[Stmt],
    mut scope: Scope,
    divisor: &dyn Fn(&Expr, &Scope) -> Option<Expr>,
) -> Option<Expr> {
    body.iter().find_map(|stmt| {
        let mut found = None;
        stmt.each_expr(&mut |expr| {
            expr.walk(&mut |part| {
                if found.is_none() && is_quotient(part) {
                    found = divisor(part, &scope);
                }
            })
        });
        follow(&mut scope, stmt);
        found
    })
}

fn follow(scope: &mut Scope, stmt: &Stmt) {
    match &stmt.kind {
        StmtKind::Assign(var, value) => scope.assign(*var, value),
        _ => scope.forget(&assigned(std::slice::from_ref(stmt))),
    }
}
