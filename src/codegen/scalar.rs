//! Scalar expressions. `ir/fold.rs` does the same arithmetic on constants.

use super::SiteKind;
use super::emitter::{Emitter, Frame};
use super::module::{MATH, value_type};
use crate::analysis::Access;
use crate::ir::{BinaryOp, Comparison, Expr, MathFunction, Type, UnaryOp, Value};
use wasm_encoder::{BlockType, InstructionSink};

impl Emitter<'_, '_> {
    pub fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Const(value) => constant(&mut self.code(), *value),
            Expr::Var(var) => self.get(*var),
            Expr::Load(place) => self.load(place, Access::Read),
            Expr::Unary(op, a) => self.unary(*op, a),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::Compare(comparison, a, b) => {
                self.operands([a, b]);
                compare(&mut self.code(), *comparison, a.ty());
            }
            Expr::Select(condition, then, otherwise) => {
                self.expr(condition);
                self.if_true(BlockType::Result(value_type(then.ty())), |this| {
                    this.expr(then);
                    this.code().else_();
                    this.expr(otherwise);
                });
            }
            Expr::Convert(ty, a) => {
                self.expr(a);
                convert(&mut self.code(), a.ty(), *ty);
            }
            Expr::Power(base, exponent) => self.power(base, exponent),
            Expr::Math(function, arguments) => self.math(*function, arguments),
            Expr::Offset(pointer, bytes) => {
                self.operands([pointer, bytes]);
                self.code().i64_add();
            }
        }
    }

    fn operands<const N: usize>(&mut self, operands: [&Expr; N]) {
        operands.into_iter().for_each(|operand| self.expr(operand));
    }

    fn unary(&mut self, op: UnaryOp, a: &Expr) {
        let ty = a.ty();
        if !ty.is_float() {
            let a = self.bind(a);
            let negative =
                Expr::Binary(BinaryOp::Subtract, Expr::number(ty, 0).into(), a.clone().into());
            return self.expr(&match op {
                UnaryOp::Not => Expr::binary(BinaryOp::Xor, a, Expr::number(ty, -1)),
                UnaryOp::Abs => a.max(negative),
                _ => negative,
            });
        }
        self.expr(a);
        let (mut code, double) = (self.code(), ty == Type::F64);
        match op {
            UnaryOp::Negate | UnaryOp::Not => {
                if double {
                    code.f64_neg()
                } else {
                    code.f32_neg()
                }
            }
            UnaryOp::Abs => {
                if double {
                    code.f64_abs()
                } else {
                    code.f32_abs()
                }
            }
            UnaryOp::Sqrt => {
                if double {
                    code.f64_sqrt()
                } else {
                    code.f32_sqrt()
                }
            }
            UnaryOp::Floor => {
                if double {
                    code.f64_floor()
                } else {
                    code.f32_floor()
                }
            }
            UnaryOp::Ceiling => {
                if double {
                    code.f64_ceil()
                } else {
                    code.f32_ceil()
                }
            }
            UnaryOp::Truncate => {
                if double {
                    code.f64_trunc()
                } else {
                    code.f32_trunc()
                }
            }
        };
    }

    fn binary(&mut self, op: BinaryOp, a: &Expr, b: &Expr) {
        let ty = a.ty();
        let divides = op.divides() && ty.is_integer();
        if matches!(op, BinaryOp::Min | BinaryOp::Max) {
            let (a, b) = (self.bind(a), self.bind(b));
            let (small, large) = if op == BinaryOp::Min { (&b, &a) } else { (&a, &b) };
            self.operands([&b, &a, small, large]);
            compare(&mut self.code(), Comparison::Less, ty);
            self.code().select();
        } else if divides && b.integer().is_none_or(|n| n == 0 || n == -1) {
            self.checked_division(op, a, b);
        } else {
            self.operands([a, b]);
            arithmetic(&mut self.code(), op, ty);
        }
    }

    /// WebAssembly traps on a zero divisor, and on the one quotient that overflows.
    fn checked_division(&mut self, op: BinaryOp, a: &Expr, b: &Expr) {
        let (ty, a, b) = (a.ty(), self.bind(a), self.bind(b));
        let is_signed = matches!(op, BinaryOp::Divide | BinaryOp::Remainder);
        let is = |n| Expr::compare(Comparison::Equal, b.clone(), Expr::number(ty, n));
        let is_minus_one = Expr::bool(is_signed).and_then(is(-1));
        self.expr(&Expr::binary(BinaryOp::Or, is(0), is_minus_one));
        self.expect(false);
        self.if_true(BlockType::Result(value_type(ty)), |this| {
            this.when(&is(0), |this| {
                this.tell(SiteKind::Fail("An integer is divided by zero.".into()))
            });
            let zero = Expr::number(ty, 0);
            this.expr(&if op == BinaryOp::Divide { zero - a.clone() } else { zero });
            this.code().else_();
            this.operands([&a, &b]);
            arithmetic(&mut this.code(), op, ty);
        });
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) {
        let (ty, one) = (base.ty(), Expr::number(base.ty(), 1));
        let (base, exponent) = (self.bind(base), self.bind(exponent));
        let negative = Expr::compare(Comparison::Less, exponent.clone(), Expr::i32(0));
        if let Some(size) = exponent.integer().filter(|n| *n > 0) {
            let result = by_squaring(base, size as u64, |a, b| self.bind(&(a.clone() * b.clone())));
            return self.expr(&result);
        }
        let (square, result) = (self.variable(&base), self.variable(&one));
        let left = self.variable(&Expr::unary(UnaryOp::Abs, exponent.convert(Type::I64)));
        self.enclose(Frame::Plain, |this, done| {
            this.repeat(|this, again| {
                this.branch_if(&Expr::compare(Comparison::Equal, left.into(), Expr::i64(0)), done);
                let odd = Expr::binary(BinaryOp::And, left.into(), Expr::i64(1));
                this.when(&Expr::compare(Comparison::Equal, odd, Expr::i64(1)), |this| {
                    this.assign(result, &(Expr::from(result) * square.into()));
                });
                this.assign(square, &(Expr::from(square) * square.into()));
                this.assign(left, &Expr::binary(BinaryOp::ShiftRight, left.into(), Expr::i64(1)));
                this.branch(again);
            });
        });
        let mut inverse = one.clone() / result.into();
        if ty.is_integer() {
            let large = Expr::compare(Comparison::Greater, base.clone(), one)
                .or_else(Expr::compare(Comparison::Less, base, Expr::number(ty, -1)));
            inverse = Expr::select(large, Expr::number(ty, 0), inverse);
        }
        self.expr(&Expr::select(negative, inverse, result.into()));
    }

    fn math(&mut self, function: MathFunction, arguments: &[Expr]) {
        self.code().i32_const(function as i32);
        for argument in arguments {
            self.expr(argument);
            convert(&mut self.code(), argument.ty(), Type::F64);
        }
        if arguments.len() == 1 {
            self.code().f64_const(0.0.into());
        }
        self.code().call(MATH);
        convert(&mut self.code(), Type::F64, arguments[0].ty());
    }
}

/// `base` to a positive power.
pub fn by_squaring<T: Clone>(base: T, exponent: u64, mut multiply: impl FnMut(&T, &T) -> T) -> T {
    let (mut square, mut result) = (base, None);
    for bit in 0..exponent.ilog2() {
        if exponent >> bit & 1 == 1 {
            result =
                Some(result.map_or_else(|| square.clone(), |so_far| multiply(&so_far, &square)));
        }
        square = multiply(&square, &square);
    }
    result.map_or_else(|| square.clone(), |so_far| multiply(&so_far, &square))
}

fn constant(code: &mut InstructionSink, value: Value) {
    match value {
        Value::Bool(flag) => code.i32_const(flag.into()),
        Value::I32(n) => code.i32_const(n),
        Value::I64(n) => code.i64_const(n),
        Value::F32(x) => code.f32_const(x.into()),
        Value::F64(x) => code.f64_const(x.into()),
        Value::Pointer(pointer) => code.i64_const(pointer.0),
    };
}

/// Picks the instruction for a type: 32-bit integer, 64-bit integer, single or double.
macro_rules! by_type {
    ($code:ident, $ty:expr, $narrow:ident, $wide:ident, $single:ident, $double:ident) => {
        match $ty {
            Type::Bool | Type::I8 | Type::I16 | Type::I32 => $code.$narrow(),
            Type::I64 | Type::Pointer => $code.$wide(),
            Type::F32 => $code.$single(),
            Type::F64 => $code.$double(),
        }
    };
}

pub fn arithmetic(code: &mut InstructionSink, op: BinaryOp, ty: Type) {
    match op {
        BinaryOp::Add => by_type!(code, ty, i32_add, i64_add, f32_add, f64_add),
        BinaryOp::Subtract => by_type!(code, ty, i32_sub, i64_sub, f32_sub, f64_sub),
        BinaryOp::Multiply => by_type!(code, ty, i32_mul, i64_mul, f32_mul, f64_mul),
        BinaryOp::Divide => by_type!(code, ty, i32_div_s, i64_div_s, f32_div, f64_div),
        BinaryOp::Remainder => by_type!(code, ty, i32_rem_s, i64_rem_s, unreachable, unreachable),
        BinaryOp::CopySign => {
            by_type!(code, ty, unreachable, unreachable, f32_copysign, f64_copysign)
        }
        BinaryOp::And => by_type!(code, ty, i32_and, i64_and, unreachable, unreachable),
        BinaryOp::Or => by_type!(code, ty, i32_or, i64_or, unreachable, unreachable),
        BinaryOp::Xor => by_type!(code, ty, i32_xor, i64_xor, unreachable, unreachable),
        BinaryOp::ShiftLeft => by_type!(code, ty, i32_shl, i64_shl, unreachable, unreachable),
        BinaryOp::ShiftRight => by_type!(code, ty, i32_shr_u, i64_shr_u, unreachable, unreachable),
        BinaryOp::SignedShiftRight => {
            by_type!(code, ty, i32_shr_s, i64_shr_s, unreachable, unreachable)
        }
        BinaryOp::UnsignedDivide => {
            by_type!(code, ty, i32_div_u, i64_div_u, unreachable, unreachable)
        }
        BinaryOp::UnsignedRemainder => {
            by_type!(code, ty, i32_rem_u, i64_rem_u, unreachable, unreachable)
        }
        BinaryOp::Min | BinaryOp::Max => unreachable!("these are a comparison and a select"),
    };
}

fn compare(code: &mut InstructionSink, comparison: Comparison, ty: Type) {
    match comparison {
        Comparison::Equal => by_type!(code, ty, i32_eq, i64_eq, f32_eq, f64_eq),
        Comparison::NotEqual => by_type!(code, ty, i32_ne, i64_ne, f32_ne, f64_ne),
        Comparison::Less => by_type!(code, ty, i32_lt_s, i64_lt_s, f32_lt, f64_lt),
        Comparison::LessOrEqual => by_type!(code, ty, i32_le_s, i64_le_s, f32_le, f64_le),
        Comparison::Greater => by_type!(code, ty, i32_gt_s, i64_gt_s, f32_gt, f64_gt),
        Comparison::GreaterOrEqual => by_type!(code, ty, i32_ge_s, i64_ge_s, f32_ge, f64_ge),
    };
}

fn convert(code: &mut InstructionSink, from: Type, to: Type) {
    if value_type(from) == value_type(to) {
        return;
    }
    match to {
        // Engines give this no branches, unlike the scalar instruction.
        Type::I32 if from == Type::F64 => {
            code.f64x2_splat().i32x4_trunc_sat_f64x2_s_zero().i32x4_extract_lane(0)
        }
        Type::Bool | Type::I8 | Type::I16 | Type::I32 => {
            by_type!(code, from, nop, i32_wrap_i64, i32_trunc_sat_f32_s, i32_trunc_sat_f64_s)
        }
        Type::I64 | Type::Pointer => {
            by_type!(code, from, i64_extend_i32_s, nop, i64_trunc_sat_f32_s, i64_trunc_sat_f64_s)
        }
        Type::F32 => {
            by_type!(code, from, f32_convert_i32_s, f32_convert_i64_s, nop, f32_demote_f64)
        }
        Type::F64 => {
            by_type!(code, from, f64_convert_i32_s, f64_convert_i64_s, f64_promote_f32, nop)
        }
    };
}
