//! Arithmetic, comparisons and choices.

use super::convert::common;
use super::term::{Scalar, Term};
use super::types::Ty;
use super::{Lowered, Lowerer};
use crate::ir::{BinaryOp, Block, Comparison, Expr, Span, Type, UnaryOp};
use crate::syntax::c::parser;
use crate::syntax::c::tree::{self, Operator, Prefix};
use crate::syntax::formulas::not;

impl Lowerer {
    fn misfit<T>(&mut self, operands: &[&Scalar], span: Span) -> Lowered<T> {
        let nouns: Vec<&str> = operands.iter().map(|it| it.ty.noun()).collect();
        let hint = match operands.iter().any(|it| it.ty.pointee().is_some()) {
            true => "Is a subscript or a `*` missing?",
            false => "For a remainder use `fmod`, and for a power `pow`.",
        };
        self.invalid(span, &format!("This operator does not take {}.", nouns.join(" and ")), hint)
    }

    pub fn unary(&mut self, prefix: Prefix, operand: Scalar, span: Span) -> Lowered<Scalar> {
        let operand = operand.promoted();
        let op = match prefix {
            Prefix::Not => return Ok(self.flag(not(operand.truth()))),
            Prefix::Plus => return Ok(operand),
            Prefix::Minus if operand.ty.pointee().is_none() => UnaryOp::Negate,
            Prefix::Complement if operand.ty.integer().is_some() => UnaryOp::Not,
            _ => return self.misfit(&[&operand], span),
        };
        Ok(Scalar { expr: Expr::unary(op, operand.expr), ty: operand.ty })
    }

    pub fn arithmetic(
        &mut self,
        op: BinaryOp,
        a: Scalar,
        b: Scalar,
        span: Span,
    ) -> Lowered<Scalar> {
        use BinaryOp::*;
        let is_whole = |it: &Scalar| it.ty.integer().is_some();
        match (op, a.ty.pointee(), b.ty.pointee()) {
            (Add, None, Some(_)) if is_whole(&a) => return self.arithmetic(op, b, a, span),
            (Add | Subtract, Some(pointee), None) if is_whole(&b) => {
                let stride = Expr::binary(op, Expr::i64(0), self.size(pointee, span)?);
                let expr = a.expr.offset(b.expr.convert(Type::I64) * stride);
                return Ok(Scalar { expr, ty: a.ty });
            }
            (Subtract, Some(pointee), Some(_)) => {
                let stride = self.size(pointee, span)?;
                let bytes = a.expr.convert(Type::I64) - b.expr.convert(Type::I64);
                return Ok(Scalar { expr: bytes / stride, ty: Ty::LONG });
            }
            _ => {}
        }
        let takes =
            matches!(op, Add | Subtract | Multiply | Divide) || (is_whole(&a) && is_whole(&b));
        let other = if matches!(op, ShiftLeft | ShiftRight) { &Ty::INT } else { &b.ty };
        let Some(ty) = common(&a.ty, other).filter(|_| takes) else {
            return self.misfit(&[&a, &b], span);
        };
        let are_indices = self.is_index(&a.expr) && self.is_index(&b.expr);
        let op = match (op, ty.integer().map(|it| it.signed || are_indices)) {
            (Divide, Some(false)) => UnsignedDivide,
            (Remainder, Some(false)) => UnsignedRemainder,
            (ShiftRight, Some(true)) => SignedShiftRight,
            _ => op,
        };
        let expr = Expr::binary(op, self.convert(a, &ty, span)?, self.convert(b, &ty, span)?);
        Ok(Scalar { expr, ty })
    }

    pub fn compare(&mut self, how: Comparison, a: Scalar, b: Scalar, span: Span) -> Lowered<Expr> {
        let ty = common(&a.ty, &b.ty).unwrap_or_else(|| Ty::VOID.pointer());
        let is_ordered = !matches!(how, Comparison::Equal | Comparison::NotEqual);
        let sides = [self.convert(a, &ty, span)?, self.convert(b, &ty, span)?];
        let Some(unsigned) = ty.integer().filter(|it| is_ordered && !it.signed) else {
            let [a, b] = sides;
            return Ok(Expr::compare(how, a, b));
        };
        let has_index = sides.iter().any(|it| it.constant().is_none() && self.is_index(it));
        let top = 1 << (8 * unsigned.bytes - 1);
        let [a, b] = sides.map(|value| {
            let ty = value.ty();
            match has_index {
                true if self.is_index(&value) => value,
                // A guard stays a signed comparison, which can become a loop's bound.
                true => {
                    let value = self.steady(value);
                    let is_huge =
                        Expr::compare(Comparison::Less, value.clone(), Expr::number(ty, 0));
                    Expr::select(is_huge, Expr::number(ty, !top), value)
                }
                // Flipping the top bit turns unsigned order into signed order.
                false => Expr::binary(BinaryOp::Xor, value, Expr::number(ty, top)),
            }
        });
        Ok(Expr::compare(how, a, b))
    }

    pub fn binary(
        &mut self,
        operator: Operator,
        a: &tree::Expr,
        b: &tree::Expr,
        span: Span,
    ) -> Lowered<Term> {
        let value = match operator {
            Operator::Comma => return self.effect(a).and_then(|()| self.term(b)),
            Operator::Arithmetic(op) if let Some(done) = self.streamed(op, a, b) => return done,
            Operator::Arithmetic(_) | Operator::Compare(_) => {
                let (x, y) = (self.side(a)?, self.side(b)?);
                if self.has_operators(&x) || self.has_operators(&y) {
                    return self.operated(parser::symbol(operator), vec![x, y], span);
                }
                let (x, y) = (self.load(&x, a.span)?, self.load(&y, b.span)?);
                match operator {
                    Operator::Compare(how) => {
                        self.compare(how, x, y, span).map(|it| self.flag(it))?
                    }
                    Operator::Arithmetic(op) => self.arithmetic(op, x, y, span)?,
                    _ => return Err(super::Reported),
                }
            }
            Operator::And | Operator::Or => {
                let first = self.condition(a)?;
                let second = self.nested_value(&mut |this| this.condition(b))?;
                let settled = (Block::new(), Expr::bool(operator == Operator::Or));
                let arms =
                    if operator == Operator::Or { [settled, second] } else { [second, settled] };
                let chosen = self.choose(first, arms);
                self.flag(chosen)
            }
        };
        Ok(value.into())
    }

    fn side(&mut self, written: &tree::Expr) -> Lowered<Term> {
        let term = self.term(written)?;
        self.check_two_chevrons(&term, written.span).map(|()| term)
    }

    /// A condition as a value, which is an `int` in C and a `bool` in C++.
    fn flag(&self, holds: Expr) -> Scalar {
        let ty = if self.frame.dialect.is_cpp() { Ty::Basic(tree::Basic::Bool) } else { Ty::INT };
        Scalar { ty, ..Scalar::int(holds) }
    }

    /// Each arm is a value, after the statements that it needs.
    pub fn choose(&mut self, condition: Expr, arms: [(Block, Expr); 2]) -> Expr {
        let [(mut then, a), (mut otherwise, b)] = arms;
        if then.is_empty() && otherwise.is_empty() {
            return extreme(&condition, &a, &b).unwrap_or_else(|| Expr::select(condition, a, b));
        }
        let chosen = self.program.temporary(a.ty());
        for (block, value) in [(&mut then, a), (&mut otherwise, b)] {
            block.push(crate::ir::Stmt::new(self.span, crate::ir::StmtKind::Assign(chosen, value)));
        }
        self.branch(condition, then, otherwise);
        chosen.into()
    }

    pub fn conditional(&mut self, [test, a, b]: &[tree::Expr; 3], span: Span) -> Lowered<Term> {
        let condition = self.condition(test)?;
        let (mut then, a) = self.nested(|this| this.arm(a))?;
        let (mut otherwise, b) = self.nested(|this| this.arm(b))?;
        if let (Ty::Record(_), _) | (_, Ty::Record(_)) = (&a.0.ty, &b.0.ty) {
            let chosen = self.temporary(&a.0.ty, span)?;
            for (block, (arm, frees)) in [(&mut then, a), (&mut otherwise, b)] {
                let (copy, ()) = self.nested(|this| this.copy(&chosen, &arm, span))?;
                let at = block.len() - frees;
                block.splice(at..at, copy);
            }
            self.branch(condition, then, otherwise);
            return Ok(chosen);
        } else if a.0.ty.is_void() || b.0.ty.is_void() {
            self.branch(condition, then, otherwise);
            return Ok(Term::NOTHING);
        }
        let (a, b) = (self.load(&a.0, span)?, self.load(&b.0, span)?);
        let is_typed = |it: &Scalar| it.ty.pointee().is_some_and(|pointee| !pointee.is_void());
        let pointer = if is_typed(&b) || a.ty.pointee().is_none() { &b.ty } else { &a.ty };
        let ty = common(&a.ty, &b.ty).unwrap_or_else(|| pointer.clone());
        let mut finish = |block: Block, value: Scalar| {
            let (rest, value) = self.nested(|this| this.convert(value, &ty, span))?;
            Ok((block.into_iter().chain(rest).collect(), value))
        };
        let arms = [finish(then, a)?, finish(otherwise, b)?];
        Ok(Scalar { expr: self.choose(condition, arms), ty }.into())
    }

    /// One side of a `?:`, and how many allocations its block ends by freeing.
    fn arm(&mut self, written: &tree::Expr) -> Lowered<(Term, usize)> {
        let (live, term) = (self.live.len(), self.term(written)?);
        let frees = self.live.len() - live;
        if frees == 0 || term.ty.held().is_none() {
            return Ok((term, frees));
        }
        let value = self.load(&term, written.span)?;
        Ok((Scalar { expr: self.pin(value.expr), ..value }.into(), frees))
    }
}

/// `a < b ? b : a` and its kin, in the form that reductions and SIMD code know.
fn extreme(condition: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
    let (small, large) = match condition {
        Expr::Compare(Comparison::Less, a, b) | Expr::Compare(Comparison::Greater, b, a) => {
            (&**a, &**b)
        }
        _ => return None,
    };
    let op = match (then, otherwise) {
        _ if then.ty() == Type::Pointer => return None,
        arms if arms == (large, small) => BinaryOp::Max,
        arms if arms == (small, large) => BinaryOp::Min,
        _ => return None,
    };
    Some(Expr::binary(op, otherwise.clone(), then.clone()))
}
