//! Operators, and the conversions that they imply.

use super::kinds::spelling;
use super::value::Value;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{BinaryOp, Comparison, Expr, MathFunction, Span, Type, UnaryOp};
use crate::syntax::formulas::not;
use crate::syntax::fortran::tree::{self, Operator};

impl Lowerer {
    pub fn unary(
        &mut self,
        operator: Operator,
        operand: &tree::Expr,
        span: Span,
    ) -> Lowered<Value> {
        let operand = self.expression(operand)?;
        self.elemental(vec![operand], span, move |this, mut operands| {
            let operand = operands.remove(0);
            match (operator, operand.ty()) {
                (Operator::Not, _) => this.converted(operand, Type::Bool, span).map(not),
                (_, Type::Bool) => Err(this.logical_in_arithmetic(span)),
                (Operator::Subtract, _) => Ok(Expr::unary(UnaryOp::Negate, operand)),
                _ => Ok(operand),
            }
        })
    }

    pub fn binary(
        &mut self,
        operator: Operator,
        left: &tree::Expr,
        right: &tree::Expr,
        span: Span,
    ) -> Lowered<Value> {
        let left = self.expression(left);
        self.with_right(operator, left, right, span)
    }

    /// Apart from `binary`, so that a long sum recurses through small stack frames.
    fn with_right(
        &mut self,
        operator: Operator,
        left: Lowered<Value>,
        right: &tree::Expr,
        span: Span,
    ) -> Lowered<Value> {
        let before = self.temporaries.len();
        let (mut prelude, right) = self.capture(|this| this.expression(right));
        match (operator, left?, right?) {
            // What the right side needs done first is skipped along with it.
            (Operator::And | Operator::Or, Value::Scalar(left), Value::Scalar(right))
                if !prelude.is_empty() =>
            {
                let left = self.converted(left, Type::Bool, span)?;
                let right = self.converted(right, Type::Bool, span)?;
                let result = self.variable_holding(left);
                let (rest, ()) = self.capture(|this| {
                    this.set(result, right);
                    this.free_temporaries(before);
                });
                prelude.extend(rest);
                let undecided =
                    if operator == Operator::And { result.into() } else { not(result.into()) };
                self.branch(undecided, prelude, Vec::new());
                Ok(Value::Scalar(result.into()))
            }
            (Operator::Concatenate, Value::Text(left), Value::Text(right)) => {
                self.constant_length((left.len() + right.len()) as i64, span)?;
                Ok(Value::Text(format!("{left}{right}").into()))
            }
            (Operator::Concatenate | Operator::Compare(_), left, right)
                if left.is_text() && right.is_text() =>
            {
                self.block.extend(prelude);
                self.text_operation(operator, left, right, span)
            }
            (Operator::Compare(_), left, right) if left.is_text() && right.ty().is_some() => {
                self.check_like(&right.element(), &left.element(), span).and(Err(Reported))
            }
            (Operator::Concatenate, ..) => {
                let hint = "To print a number after text, separate them with a comma.";
                Err(self.invalid(span, "`//` joins two pieces of text.", hint))
            }
            (_, left, right) => {
                self.block.extend(prelude);
                self.combine(operator, left, right, span)
            }
        }
    }

    pub fn combine(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        span: Span,
    ) -> Lowered<Value> {
        self.elemental(vec![left, right], span, move |this, mut operands| {
            let (right, left) = (operands.remove(1), operands.remove(0));
            this.operate(operator, left, right, span)
        })
    }

    pub fn operate(
        &mut self,
        operator: Operator,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Lowered<Expr> {
        let logicals = [&left, &right].map(|operand| operand.ty() == Type::Bool);
        match (operator, logicals) {
            (Operator::And, [true, true]) => Ok(left.and_then(right)),
            (Operator::Or, [true, true]) => Ok(left.or_else(right)),
            // NVIDIA's compilers also take `==` and `/=` between logicals.
            (Operator::Equivalent | Operator::Compare(Comparison::Equal), [true, true]) => {
                Ok(not(Expr::binary(BinaryOp::Xor, left, right)))
            }
            (Operator::NotEquivalent | Operator::Compare(Comparison::NotEqual), [true, true]) => {
                Ok(Expr::binary(BinaryOp::Xor, left, right))
            }
            (Operator::And | Operator::Or | Operator::Equivalent | Operator::NotEquivalent, _) => {
                let number = if logicals[0] { right.ty() } else { left.ty() };
                let message =
                    format!("A logical operator cannot take the `{}` here.", spelling(number));
                Err(self.invalid(
                    span,
                    message,
                    "Write each comparison in full: `i == 1 .or. i == n`.",
                ))
            }
            (_, [false, false]) => self.arithmetic(operator, left, right, span),
            _ => Err(self.logical_in_arithmetic(span)),
        }
    }

    fn logical_in_arithmetic(&mut self, span: Span) -> Reported {
        let hint = "Join comparisons with `.and.`, or make a number with `merge(1, 0, flag)`.";
        self.invalid(span, "This operator takes numbers, not logical values.", hint)
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Lowered<Expr> {
        let ty = left.ty().max(right.ty());
        let left = left.convert(ty);
        let exact =
            left.integer().zip(right.integer()).map(|(a, b)| (i128::from(a), i128::from(b)));
        let (result, exact) = match operator {
            Operator::Compare(comparison) => {
                return Ok(Expr::compare(comparison, left, right.convert(ty)));
            }
            Operator::Add => (left + right.convert(ty), exact.map(|(a, b)| a + b)),
            Operator::Subtract => (left - right.convert(ty), exact.map(|(a, b)| a - b)),
            Operator::Multiply => (left * right.convert(ty), exact.map(|(a, b)| a * b)),
            Operator::Divide if exact.is_some_and(|(_, divisor)| divisor == 0) => {
                return Err(self.invalid(
                    span,
                    "This divides by zero.",
                    "Check the constants that it uses.",
                ));
            }
            Operator::Divide => (left / right.convert(ty), None),
            _ => (
                power(left, right),
                exact.and_then(|(a, b)| Some(a.saturating_pow(b.try_into().ok()?))),
            ),
        };
        if exact.is_some_and(|exact| result.integer().map(i128::from) != Some(exact)) {
            let message = format!("The result is too large for a {}-byte integer.", ty.bytes());
            return Err(self.invalid(
                span,
                message,
                "Widen the first operand, as in `int(n, 8)` or `dble(n)`.",
            ));
        }
        Ok(result)
    }
}

/// `base` already has the type of the result.
fn power(base: Expr, exponent: Expr) -> Expr {
    if exponent.ty().is_integer() {
        base.power(exponent.convert(Type::I32))
    } else if exponent == Expr::number(exponent.ty(), 2) {
        // A square is rounded once either way, and compilers multiply too.
        base.power(Expr::i32(2))
    } else {
        let exponent = exponent.convert(base.ty());
        Expr::math(MathFunction::Pow, vec![base, exponent])
    }
}
