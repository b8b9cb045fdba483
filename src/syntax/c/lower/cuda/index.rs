//! What is known of a launch's numbers as they are lowered, which lets a kernel become plain loops.

use crate::ir::{BinaryOp, Cuda, Expr, StmtKind, Type};
use crate::syntax::c::lower::Lowerer;
use crate::syntax::c::lower::cpp::Special;
use crate::syntax::c::lower::term::{Constness, Form, Term};
use crate::syntax::c::tree::Name;

impl Lowerer {
    /// Whether it is made of a thread's coordinates and small constants so that it is never
    /// negative, and unsigned arithmetic on it is the same as signed. A sum is taken not to pass 2³¹.
    pub fn is_index(&self, value: &Expr) -> bool {
        use BinaryOp::{Add, Divide, Multiply, Remainder, ShiftRight, SignedShiftRight};
        let is_small =
            |it: &Expr| it.integer().is_some_and(|it| (0..=Cuda::MOST_THREADS).contains(&it));
        match value {
            Expr::Const(_) => value.integer().is_some_and(|it| (0..1 << 24).contains(&it)),
            Expr::Var(var) => {
                self.cuda.indices.contains(var)
                    || self.program.coordinates.values().any(|it| it == var)
            }
            Expr::Convert(Type::I32 | Type::I64, inner) => self.is_index(inner),
            // A hash multiplies in order to wrap, so only a block's size or a small number may scale.
            Expr::Binary(Multiply, a, b) => {
                [a, b].iter().all(|it| self.is_index(it))
                    && [a, b].iter().any(|it| is_small(it) || self.is_extent(it))
                    && [a, b].iter().all(|it| {
                        !it.any(
                        &|part| matches!(part, Expr::Var(var) if self.cuda.indices.contains(var)),
                    )
                    })
            }
            Expr::Binary(Add | Divide | Remainder | ShiftRight | SignedShiftRight, a, b) => {
                self.is_index(a) && self.is_index(b)
            }
            _ => false,
        }
    }

    fn is_extent(&self, value: &Expr) -> bool {
        let mut extents =
            self.program.coordinates.iter().filter(|it| it.0.0 == crate::ir::Coordinate::Threads);
        match value {
            Expr::Convert(_, inner) => self.is_extent(inner),
            _ => extents.any(|it| *value == Expr::Var(*it.1)),
        }
    }

    /// Notes what a variable that never changes has just been set to.
    pub fn settle_variable(&mut self, name: &Name, term: &mut Term, value: Option<&Expr>) {
        let is_passed = |(callee, at): &(_, usize)| self.may_change(callee, *at);
        let uses = self.frame.usage.uses(&name.text);
        if self.frame.scopes.is_empty()
            || self.frame.usage.changes(&name.text)
            || uses.is_some_and(|it| it.passed.iter().any(is_passed))
        {
            return;
        }
        match (&term.form, value) {
            (Form::Var(var), Some(value)) if value.constant().is_none() && self.is_index(value) => {
                self.cuda.indices.insert(*var);
            }
            _ => self.settle_shape(term),
        }
    }

    fn may_change(&self, callee: &std::rc::Rc<str>, position: usize) -> bool {
        callee.is_empty() || callee.ends_with("swap") || self.takes_reference(callee, position)
    }

    /// Gives a `dim3` that has just been set, and will not change, the constants that it was set to.
    pub fn settle_shape(&self, term: &mut Term) {
        let (Form::Fields(_, parts), Special::Dim3) = (&mut term.form, self.special(&term.ty))
        else {
            return;
        };
        let settled = |part: &Term| {
            let mut latest = self.block.iter().rev().map_while(|it| {
                if let StmtKind::Assign(var, value) = &it.kind { Some((var, value)) } else { None }
            });
            match latest
                .find(|it| part.root() == Some(*it.0))
                .filter(|it| it.1.constant().is_some())
            {
                Some((_, value)) => {
                    Term { constness: Constness::Known(value.clone()), ..part.clone() }
                }
                None => part.clone(),
            }
        };
        *parts = parts.iter().map(settled).collect();
    }
}
