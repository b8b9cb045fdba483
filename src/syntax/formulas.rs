//! Small expressions that lowering builds again and again, in every language.

use crate::ir::{Comparison, Expr, UnaryOp, Var};

pub fn values_of(variables: &[Var]) -> Vec<Expr> {
    variables.iter().map(|&var| var.into()).collect()
}

pub fn not(value: Expr) -> Expr {
    Expr::unary(UnaryOp::Not, value)
}

pub fn equal(a: Expr, b: Expr) -> Expr {
    Expr::compare(Comparison::Equal, a, b)
}

pub fn differ(a: Expr, b: Expr) -> Expr {
    if a == b { Expr::bool(false) } else { Expr::compare(Comparison::NotEqual, a, b) }
}

pub fn less(a: Expr, b: Expr) -> Expr {
    Expr::compare(Comparison::Less, a, b)
}

/// Whether any of these holds.
pub fn any_of(conditions: impl IntoIterator<Item = Expr>) -> Expr {
    let possible: Vec<Expr> =
        conditions.into_iter().filter(|it| *it != Expr::bool(false)).collect();
    if possible.is_empty() { Expr::bool(false) } else { balanced(&possible, &Expr::or_else) }
}

/// Joins one or more values in a tree that stays shallow however many there are.
pub fn balanced(values: &[Expr], join: &dyn Fn(Expr, Expr) -> Expr) -> Expr {
    match values.split_at(values.len() / 2) {
        ([], _) => values[0].clone(),
        (left, right) => join(balanced(left, join), balanced(right, join)),
    }
}

/// How many values `first:last:step` takes. All are `I64`.
pub fn range_length(first: Expr, last: Expr, step: Expr) -> Expr {
    let length = if first == step { last / step } else { (last - first + step.clone()) / step };
    length.max(Expr::i64(0))
}
