//! Statements that fold a value into a running result.

use super::effects::read_by;
use crate::ir::{
    BinaryOp, Comparison, Expr, Line, Stmt, StmtKind, Type, UnaryOp, Value, Var, walk, walk_mut,
};

/// `var = var op value`, where `value` does not use `var`.
#[derive(Clone, Debug)]
pub struct Accumulation<'a> {
    pub var: Var,
    pub op: BinaryOp,
    pub value: &'a Expr,
}

impl<'a> Accumulation<'a> {
    pub fn of(stmt: &'a Stmt) -> Option<Accumulation<'a>> {
        use BinaryOp::*;
        let StmtKind::Assign(var, Expr::Binary(op, a, b)) = &stmt.kind else { return None };
        let value = match (**a == Expr::Var(*var), **b == Expr::Var(*var)) {
            (true, _) => b,
            (_, true) => a,
            _ => return None,
        };
        let folds = matches!(op, Add | Multiply | Min | Max | And | Or | Xor) && !value.uses(*var);
        folds.then_some(Accumulation { var: *var, op: *op, value })
    }
}

/// The operator, if all that the block does with the variable is accumulate into it with that one.
pub fn only_accumulates(block: &[Stmt], var: Var) -> Option<BinaryOp> {
    let mut uses = Vec::new();
    walk(block, &mut |stmt| {
        if stmt.targets().contains(&var) || read_by(stmt).contains(&var) {
            uses.push(Accumulation::of(stmt).filter(|it| it.var == var).map(|it| it.op));
        }
    });
    uses.dedup();
    if let [only] = uses[..] { only } else { None }
}

/// The same, for accumulations written in any of the ways that [`regroup`] knows.
pub fn reducing_operator(block: &[Stmt], var: Var) -> Option<BinaryOp> {
    let mut regrouped = block.to_vec();
    walk_mut(&mut regrouped, &mut |stmt| regroup(stmt, var));
    only_accumulates(&regrouped, var)
}

/// The line of the first statement that sets the variable.
pub fn first_update(block: &[Stmt], var: Var) -> Option<Line> {
    let mut line = None;
    walk(block, &mut |stmt| {
        line = line.or(stmt.targets().contains(&var).then_some(stmt.span.line))
    });
    line
}

/// Rewrites the other ways of writing a reduction as an [`Accumulation`]. That may round
/// differently, so it is for loops whose order is free anyway.
pub fn regroup(stmt: &mut Stmt, var: Var) {
    let regrouped = match &stmt.kind {
        StmtKind::Assign(target, value) if *target == var => split(value, var),
        StmtKind::If { condition, then, otherwise } if otherwise.is_empty() => {
            extreme(condition, then, var)
        }
        _ => None,
    };
    if let Some((op, value)) = regrouped.filter(|(_, value)| !value.uses(var)) {
        stmt.kind = StmtKind::Assign(var, Expr::binary(op, var.into(), value));
    }
}

/// Sees `expr` as `var op rest`.
fn split(expr: &Expr, var: Var) -> Option<(BinaryOp, Expr)> {
    let (op, with_var, other) = match expr {
        Expr::Binary(BinaryOp::Subtract, a, b) => {
            (BinaryOp::Add, a, Expr::unary(UnaryOp::Negate, (**b).clone()))
        }
        Expr::Binary(op, a, b) if a.uses(var) => (*op, a, (**b).clone()),
        Expr::Binary(
            op @ (BinaryOp::Add | BinaryOp::Multiply | BinaryOp::Min | BinaryOp::Max),
            a,
            b,
        ) => (*op, b, (**a).clone()),
        Expr::Select(first, a, b) => {
            let (op, second) = match (a.constant(), b.constant()) {
                (_, Some(Value::Bool(false))) => (BinaryOp::And, a),
                (Some(Value::Bool(true)), _) => (BinaryOp::Or, b),
                _ => return None,
            };
            if first.uses(var) {
                (op, first, (**second).clone())
            } else {
                (op, second, (**first).clone())
            }
        }
        _ => return None,
    };
    identity(op, var.ty)?;
    if **with_var == Expr::Var(var) {
        return Some((op, other));
    }
    let (inner, rest) = split(with_var, var)?;
    (inner == op).then(|| (op, Expr::binary(op, rest, other)))
}

/// `if (value > var) var = value`, and its mirror images.
fn extreme(condition: &Expr, then: &[Stmt], var: Var) -> Option<(BinaryOp, Expr)> {
    let (Expr::Compare(comparison, a, b), [Stmt { kind: StmtKind::Assign(target, value), .. }]) =
        (condition, then)
    else {
        return None;
    };
    let (small, large) = match comparison {
        Comparison::Less | Comparison::LessOrEqual => (&**a, &**b),
        Comparison::Greater | Comparison::GreaterOrEqual => (&**b, &**a),
        _ => return None,
    };
    let running = &Expr::Var(*target);
    let op = match (small, large) {
        pair if pair == (running, value) => BinaryOp::Max,
        pair if pair == (value, running) => BinaryOp::Min,
        _ => return None,
    };
    (*target == var).then(|| (op, value.clone()))
}

/// The value that changes nothing, for the operators that a reduction can have.
pub fn identity(op: BinaryOp, ty: Type) -> Option<Expr> {
    let limit = |x: f64| Expr::Const(Value::F64(x)).convert(ty);
    Some(match op {
        BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => Expr::number(ty, 0),
        BinaryOp::Multiply => Expr::number(ty, 1),
        BinaryOp::And => Expr::number(ty, -1),
        BinaryOp::Min => limit(f64::INFINITY),
        BinaryOp::Max => limit(f64::NEG_INFINITY),
        _ => return None,
    })
}
