//! What a condition says of the loop counters: the range that it keeps one of them to.

use super::affine::{Affine, Scope};
use super::effects::Vars;
use crate::ir::{BinaryOp, Comparison, Expr, UnaryOp, Var};

/// `counter comparison limit`, where the limit is a fixed `I64`.
#[derive(Clone)]
pub struct Guard {
    pub counter: usize,
    pub comparison: Comparison,
    pub limit: Expr,
}

/// A counter's first and last values, both `I64`.
pub type Stretch = [Expr; 2];

impl Guard {
    pub fn of(test: &Expr, scope: &Scope) -> Option<Guard> {
        let Expr::Compare(comparison, a, b) = test else { return None };
        let gap =
            a.ty().is_integer().then(|| Some(scope.integer(a)?.minus(scope.integer(b)?)))??;
        let (counter, weight) = gap.terms.first_key_value().filter(|_| gap.terms.len() == 1)?;
        let (comparison, limit) = match weight.integer()? {
            1 => (*comparison, Expr::i64(0) - gap.start()),
            -1 => (turned(*comparison)[0], gap.start()),
            _ => return None,
        };
        let (comparison, limit) = match comparison {
            Comparison::Less => (Comparison::LessOrEqual, limit - Expr::i64(1)),
            Comparison::Greater => (Comparison::GreaterOrEqual, limit + Expr::i64(1)),
            other => (other, limit),
        };
        Some(Guard { counter: *counter, comparison, limit })
    }

    /// Whether every value that [`Guard::narrow`] leaves passes it.
    pub fn is_exact(&self) -> bool {
        self.comparison != Comparison::NotEqual
    }

    pub fn narrow(&self, [first, last]: Stretch) -> Stretch {
        let limit = || self.limit.clone();
        let is_at =
            |end: &Expr| Expr::compare(Comparison::Equal, end.clone(), limit()).convert(end.ty());
        match self.comparison {
            Comparison::GreaterOrEqual => [first.max(limit()), last],
            Comparison::LessOrEqual => [first, last.min(limit())],
            Comparison::Equal => [first.max(limit()), last.min(limit())],
            _ => [first.clone() + is_at(&first), last.clone() - is_at(&last)],
        }
    }
}

/// A test that passes only if a condition is `wanted` for every value of `counter` between the two
/// `ends`. The condition must be linear in that, and use nothing else that is `varying`.
pub fn throughout(
    condition: &Expr,
    wanted: bool,
    counter: Var,
    ends: &[Expr; 2],
    varying: &Vars,
) -> Option<Expr> {
    let mut scope = Scope::new(varying.clone());
    scope.count(counter, Affine::counter(0, Expr::i64(1)));
    let both = |a, b| Expr::binary(BinaryOp::And, a, b);
    let each = conjuncts(condition, wanted).into_iter().map(|test| {
        if !test.uses(counter) {
            return scope.fixed(&test);
        }
        let Guard { comparison, limit, .. } = Guard::of(&test, &scope)?;
        let at_both_ends = |comparison| {
            let [a, b] = ends
                .clone()
                .map(|end| Expr::compare(comparison, end.convert(limit.ty()), limit.clone()));
            both(a, b)
        };
        Some(match comparison {
            Comparison::NotEqual => Expr::binary(
                BinaryOp::Or,
                at_both_ends(Comparison::Less),
                at_both_ends(Comparison::Greater),
            ),
            _ => at_both_ends(comparison),
        })
    });
    each.reduce(|a, b| Some(both(a?, b?)))?
}

/// With its operands swapped, and its opposite.
fn turned(comparison: Comparison) -> [Comparison; 2] {
    use Comparison::*;
    match comparison {
        Equal => [Equal, NotEqual],
        NotEqual => [NotEqual, Equal],
        Less => [Greater, GreaterOrEqual],
        LessOrEqual => [GreaterOrEqual, Greater],
        Greater => [Less, LessOrEqual],
        GreaterOrEqual => [LessOrEqual, Less],
    }
}

/// The tests that must all hold for a condition to be `wanted`, in the order that it makes them.
pub fn conjuncts(condition: &Expr, wanted: bool) -> Vec<Expr> {
    let is = |expr: &Expr, value: bool| *expr == Expr::bool(value);
    let parts = match condition {
        Expr::Unary(UnaryOp::Not, inner) => return conjuncts(inner, !wanted),
        Expr::Select(a, b, c) if wanted && is(c, false) => [a, b],
        Expr::Select(a, b, c) if !wanted && is(b, true) => [a, c],
        Expr::Binary(BinaryOp::And, a, b) if wanted => [a, b],
        Expr::Binary(BinaryOp::Or, a, b) if !wanted => [a, b],
        _ if wanted => return vec![condition.clone()],
        Expr::Compare(comparison, a, b) if a.ty().is_integer() => {
            return vec![Expr::Compare(turned(*comparison)[1], a.clone(), b.clone())];
        }
        _ => return vec![Expr::unary(UnaryOp::Not, condition.clone())],
    };
    parts.into_iter().flat_map(|part| conjuncts(part, wanted)).collect()
}
