//! Expressions, four iterations at a time.

use super::Body;
use super::ops::Lanes;
use crate::analysis::Simd;
use crate::codegen::emitter::Emitter;
use crate::codegen::scalar::by_squaring;
use crate::ir::BinaryOp::{self, ShiftLeft, ShiftRight, SignedShiftRight};
use crate::ir::{Expr, Type, UnaryOp, Value};

impl Emitter<'_, '_> {
    /// Works out, before the loop, the parts that do not change in it.
    pub fn hoist(&mut self, body: &mut Body, expr: &Expr) {
        if Simd::is_invariant(expr, &body.varying) {
            if !body.invariants.iter().any(|(known, _)| is_same(known, expr)) {
                body.invariants.push((expr.clone(), self.splat(expr)));
            }
        } else if !matches!(expr, Expr::Load(_)) {
            if matches!(expr, Expr::Unary(UnaryOp::Abs, _)) && expr.ty().is_float() {
                self.hoist(body, &sign(expr.ty()));
            }
            expr.each_operand(&mut |operand| self.hoist(body, operand));
        }
    }

    pub fn simd_expr(&mut self, body: &mut Body, expr: &Expr, group: u32) -> Lanes {
        if let Some((_, lanes)) = body.invariants.iter().find(|(known, _)| is_same(known, expr)) {
            return *lanes;
        }
        let mut operands = Vec::new();
        if !matches!(expr, Expr::Load(_)) {
            expr.each_operand(&mut |operand| operands.push(self.simd_expr(body, operand, group)));
        }
        match (expr, &operands[..]) {
            (Expr::Var(var), _) if *var == body.counted().var => {
                let step = &body.stretch.step;
                let first = self.splat(
                    &(body.stretch.value()
                        + step.clone() * Expr::i32((group * Simd::LANES) as i32)),
                );
                let ramp = self.ramp(step);
                self.lanes_binary(BinaryOp::Add, first, ramp)
            }
            (Expr::Var(var), _) => body.vars[&(*var, group)],
            (Expr::Load(place), _) => {
                self.lanes_load(place.ty, &body.spot(place, group), &mut body.held)
            }
            // An engine's own instruction loads its mask each time.
            (Expr::Unary(UnaryOp::Abs, _), &[a]) if a.ty.is_float() => {
                let sign = self.simd_expr(body, &sign(a.ty), group);
                self.apply(a.ty, &[a, sign], |code| _ = code.v128_andnot())
            }
            (Expr::Unary(op, _), &[a]) => self.lanes_unary(*op, a),
            (Expr::Binary(op, _, divisor), &[a, _]) if op.divides() && a.ty == Type::I32 => {
                let quotients = [0, 1, 2, 3]
                    .map(|lane| Expr::binary(*op, self.lane(a, lane), (**divisor).clone()));
                self.gather(&quotients)
            }
            (Expr::Binary(op @ (ShiftLeft | ShiftRight | SignedShiftRight), _, count), &[a, _]) => {
                self.lanes_shift(*op, a, count)
            }
            (Expr::Binary(op, ..), &[a, b]) => self.lanes_binary(*op, a, b),
            (Expr::Compare(comparison, ..), &[a, b]) => self.lanes_compare(*comparison, a, b),
            (Expr::Select(..), &[mask, a, b]) => self.lanes_select(mask, a, b),
            (Expr::Convert(ty, _), &[a]) => self.lanes_convert(a, *ty),
            (Expr::Power(_, exponent), &[a, _]) => {
                self.lanes_power(a, exponent.integer().unwrap_or_default())
            }
            _ => unreachable!("analysis admits no other expression to a SIMD loop"),
        }
    }

    fn lanes_power(&mut self, base: Lanes, exponent: i64) -> Lanes {
        let one = Expr::number(base.ty, 1);
        if exponent == 0 {
            return self.splat(&one);
        }
        let result = by_squaring(base, exponent.unsigned_abs(), |a, b| {
            self.lanes_binary(BinaryOp::Multiply, *a, *b)
        });
        if exponent > 0 {
            return result;
        }
        let one = self.splat(&one);
        self.lanes_binary(BinaryOp::Divide, one, result)
    }
}

fn sign(ty: Type) -> Expr {
    Expr::Const(Value::F64(-0.0)).convert(ty)
}

/// Equality that tells the two zeros apart, and finds a NaN equal to itself.
fn is_same(a: &Expr, b: &Expr) -> bool {
    if let (Some(x), Some(y)) =
        (a.constant().and_then(|it| it.as_float()), b.constant().and_then(|it| it.as_float()))
    {
        return a.ty() == b.ty() && x.to_bits() == y.to_bits();
    }
    a == b
}
