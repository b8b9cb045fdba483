//! Subscripts that wrap round or stop at an edge are linear in the middle of their loop.
//!
//! A [`Scope`] can be told to assume that it is there. It then sees through `mod`, `min`, `max` and
//! choices, and keeps the guards on the loop's counter under which it is right to.

use super::affine::{Affine, Scope};
use super::guards::{Guard, Stretch, conjuncts};
use crate::ir::{BinaryOp, Comparison, Expr, Stmt, StmtKind, Type, UnaryOp};
use std::{cell::RefCell, rc::Rc};

/// Each guard can double the size of the expressions for the stretch.
const MOST_GUARDS: usize = 12;

/// Shared by all copies of a scope.
#[derive(Clone)]
pub struct Middle {
    level: usize,
    guards: Rc<RefCell<Vec<Guard>>>,
}

impl Middle {
    pub fn of(level: usize) -> Middle {
        Middle { level, guards: Rc::default() }
    }

    /// The iterations in which all that has been assumed holds.
    pub fn stretch(&self, trips: &Expr) -> Option<Stretch> {
        let (guards, last) = (self.guards.borrow(), trips.clone() - Expr::i64(1));
        let whole = [Expr::i64(0), last];
        (guards.len() <= MOST_GUARDS).then(|| guards.iter().fold(whole, |all, it| it.narrow(all)))
    }

    fn keep(&self, comparison: Comparison, limit: Expr) {
        let mut guards = self.guards.borrow_mut();
        if !guards.iter().any(|it| (it.comparison, &it.limit) == (comparison, &limit)) {
            guards.push(Guard { counter: self.level, comparison, limit });
        }
    }

    /// No iteration is in the middle unless it holds.
    fn require(&self, fixed: Expr) {
        if fixed != Expr::bool(true) {
            let limit = Expr::select(fixed, Expr::i64(i32::MAX.into()), Expr::i64(-1));
            self.keep(Comparison::LessOrEqual, limit);
        }
    }

    pub fn integer(&self, expr: &Expr, scope: &Scope) -> Option<Affine> {
        let moving = |expr: &Expr| scope.integer(expr).filter(|it| !it.terms.is_empty());
        match expr {
            Expr::Binary(BinaryOp::Remainder, a, b) => {
                self.remainder(scope.integer(a)?, scope.integer(b)?.as_fixed()?)
            }
            Expr::Binary(op @ (BinaryOp::Min | BinaryOp::Max), a, b) => {
                let (free, bound) = if moving(a).is_some() { (a, b) } else { (b, a) };
                let beyond =
                    if *op == BinaryOp::Min { Comparison::Greater } else { Comparison::Less };
                let is_stopped = Expr::Compare(beyond, free.clone(), bound.clone());
                moving(free).filter(|_| self.assume(&is_stopped, false, scope))
            }
            Expr::Select(condition, then, otherwise) => {
                [(otherwise, false), (then, true)].into_iter().find_map(|(arm, wanted)| {
                    moving(arm).filter(|_| self.assume(condition, wanted, scope))
                })
            }
            _ => None,
        }
    }

    /// The loop is taken to go about once round, so most of it has the quotient nearest its start's.
    fn remainder(&self, dividend: Affine, divisor: Expr) -> Option<Affine> {
        let (one, start) = (Expr::i64(1), dividend.start());
        let positive = divisor.clone().max(one.clone());
        if dividend.terms.is_empty() {
            self.require(Expr::compare(Comparison::GreaterOrEqual, divisor, one));
            return Some(Affine::fixed(Expr::binary(BinaryOp::Remainder, start, positive)));
        }
        (dividend.terms == [(self.level, one.clone())].into()).then_some(())?;
        let nearest = (start.clone() + positive.clone() / Expr::i64(2)) / positive.clone();
        let whole = nearest.max(Expr::i64(0)) * positive;
        self.keep(Comparison::GreaterOrEqual, whole.clone() - start.clone());
        self.keep(Comparison::LessOrEqual, whole.clone() - start + divisor - one);
        Some(dividend.minus(Affine::fixed(whole)))
    }

    /// Returns whether the middle now has only iterations in which the condition is `wanted`.
    fn assume(&self, condition: &Expr, wanted: bool, scope: &Scope) -> bool {
        conjuncts(condition, wanted).iter().all(|test| {
            if let Some(fixed) = scope.fixed(test) {
                self.require(fixed);
                return true;
            }
            if let Expr::Unary(UnaryOp::Not, inner) = test
                && let Expr::Select(first, _, otherwise) = &**inner
            {
                return self.assume(first, false, scope) && self.assume(otherwise, false, scope);
            }
            let Some(Guard { comparison, limit, .. }) =
                Guard::of(test, scope).filter(|it| it.counter == self.level)
            else {
                return false;
            };
            if comparison != Comparison::NotEqual {
                self.keep(comparison, limit);
                return true;
            }
            // The one iteration is at an end, and the middle is on its other side.
            let is_early = Expr::compare(Comparison::Less, limit.clone(), Expr::i64(2));
            let beside = |by, far: i32| (limit.clone() + Expr::i64(by), Expr::i64(far.into()));
            let ((after, lowest), (before, highest)) = (beside(1, 0), beside(-1, i32::MAX));
            self.keep(Comparison::GreaterOrEqual, Expr::select(is_early.clone(), after, lowest));
            self.keep(Comparison::LessOrEqual, Expr::select(is_early, highest, before));
            true
        })
    }

    /// The scope after a branch that only mends subscripts, as `if (east > n) east = 1` does.
    pub fn branch(&self, condition: &Expr, arms: [&[Stmt]; 2], scope: &Scope) -> Option<Scope> {
        let mended = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Assign(var, value) if matches!(var.ty, Type::I32 | Type::I64) => {
                (!value.any(&|part| matches!(part, Expr::Load(_)))).then(|| (*var, value.clone()))
            }
            _ => None,
        };
        let [then, otherwise] = arms.map(|arm| arm.iter().map(mended).collect::<Option<Vec<_>>>());
        let (then, otherwise) = (then?, otherwise?);
        if condition.any(&|part| matches!(part, Expr::Load(_))) {
            return None;
        }
        [(&otherwise, false), (&then, true)].into_iter().find_map(|(arm, wanted)| {
            let mut after = scope.clone();
            arm.iter().for_each(|(var, value)| after.assign(*var, value));
            let mut vars = then.iter().chain(&otherwise).map(|(var, _)| Expr::from(*var));
            let all_move =
                vars.all(|var| after.integer(&var).is_some_and(|it| !it.terms.is_empty()));
            (all_move && self.assume(condition, wanted, scope)).then_some(after)
        })
    }
}
