//! Operations on four lanes. Doubles take two vectors; a true lane is 32 set bits.

use crate::codegen::emitter::Emitter;
use crate::ir::{BinaryOp, Comparison, Expr, Type, UnaryOp};
use wasm_encoder::{InstructionSink, ValType};

/// Four values in locals. Unless they are doubles, both locals are the same one.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub ty: Type,
    pub locals: [u32; 2],
}

impl Lanes {
    pub fn halves(self) -> usize {
        if self.ty == Type::F64 { 2 } else { 1 }
    }

    /// The local that holds a lane, and its place in there.
    pub fn find(self, lane: u32) -> (u32, u8) {
        let each = 16 / self.ty.bytes();
        (self.locals[(lane / each) as usize], (lane % each) as u8)
    }
}

/// Picks the instruction for a type: integer or logical, single or double.
macro_rules! by_type {
    ($code:ident, $ty:expr, $integer:ident, $single:ident, $double:ident $(, $argument:expr)?) => {{
        match $ty {
            Type::F32 => $code.$single($($argument)?),
            Type::F64 => $code.$double($($argument)?),
            _ => $code.$integer($($argument)?),
        };
    }};
}

const LOW_HALVES: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23];
const HIGH_HALVES: [u8; 16] = [8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 26, 27, 28, 29, 30, 31];
const EVEN_WORDS: [u8; 16] = [0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27];

impl Emitter<'_, '_> {
    pub fn lanes(&mut self, ty: Type) -> Lanes {
        let first = self.borrow(ValType::V128);
        Lanes {
            ty,
            locals: [first, if ty == Type::F64 { self.borrow(ValType::V128) } else { first }],
        }
    }

    /// `emit` leaves each half on the stack in turn.
    pub fn build(&mut self, ty: Type, mut emit: impl FnMut(&mut Self, usize)) -> Lanes {
        let result = self.lanes(ty);
        for half in 0..result.halves() {
            emit(self, half);
            self.code().local_set(result.locals[half]);
        }
        result
    }

    pub fn apply(
        &mut self,
        ty: Type,
        operands: &[Lanes],
        emit: impl Fn(&mut InstructionSink),
    ) -> Lanes {
        self.build(ty, |this, half| {
            let mut code = this.code();
            for operand in operands {
                code.local_get(operand.locals[half]);
            }
            emit(&mut code);
        })
    }

    /// Spreads the scalar on the stack.
    pub fn spread(&mut self, ty: Type) -> Lanes {
        let local = self.borrow(ValType::V128);
        let mut code = self.code();
        by_type!(code, ty, i32x4_splat, f32x4_splat, f64x2_splat);
        if ty == Type::Bool {
            code.i32x4_neg();
        }
        code.local_set(local);
        Lanes { ty, locals: [local; 2] }
    }

    pub fn splat(&mut self, value: &Expr) -> Lanes {
        self.expr(value);
        let spread = self.spread(value.ty());
        self.apply(value.ty(), &[spread], |_| {})
    }

    /// 0, 1, 2 and 3 times the step.
    pub fn ramp(&mut self, step: &Expr) -> Lanes {
        let step = self.splat(step);
        self.apply(Type::I32, &[step], |code| {
            code.v128_const(1 << 32 | 2 << 64 | 3 << 96).i32x4_mul();
        })
    }

    pub fn gather(&mut self, integers: &[Expr; 4]) -> Lanes {
        self.build(Type::I32, |this, _| {
            this.code().v128_const(0);
            for (integer, lane) in integers.iter().zip(0..) {
                this.expr(integer);
                this.code().i32x4_replace_lane(lane);
            }
        })
    }

    pub fn lane(&mut self, lanes: Lanes, lane: u32) -> Expr {
        let ((local, index), scalar) = (lanes.find(lane), self.scratch(lanes.ty));
        let mut code = self.code();
        code.local_get(local);
        by_type!(code, lanes.ty, i32x4_extract_lane, f32x4_extract_lane, f64x2_extract_lane, index);
        if lanes.ty == Type::Bool {
            code.i32_const(1).i32_and();
        }
        self.set(scalar);
        scalar.into()
    }

    pub fn lanes_copy(&mut self, from: Lanes, to: Lanes) {
        for half in 0..to.halves() {
            self.code().local_get(from.locals[half]).local_set(to.locals[half]);
        }
    }

    pub fn lanes_unary(&mut self, op: UnaryOp, a: Lanes) -> Lanes {
        self.apply(a.ty, &[a], |code| match op {
            UnaryOp::Negate => by_type!(code, a.ty, i32x4_neg, f32x4_neg, f64x2_neg),
            UnaryOp::Abs => by_type!(code, a.ty, i32x4_abs, f32x4_abs, f64x2_abs),
            UnaryOp::Not => _ = code.v128_not(),
            UnaryOp::Sqrt => by_type!(code, a.ty, unreachable, f32x4_sqrt, f64x2_sqrt),
            UnaryOp::Floor => by_type!(code, a.ty, unreachable, f32x4_floor, f64x2_floor),
            UnaryOp::Ceiling => by_type!(code, a.ty, unreachable, f32x4_ceil, f64x2_ceil),
            UnaryOp::Truncate => by_type!(code, a.ty, unreachable, f32x4_trunc, f64x2_trunc),
        })
    }

    pub fn lanes_binary(&mut self, op: BinaryOp, a: Lanes, b: Lanes) -> Lanes {
        if op == BinaryOp::CopySign {
            let sign = self.splat(&Expr::unary(UnaryOp::Negate, Expr::number(a.ty, 0)));
            return self.apply(a.ty, &[b, a, sign], |code| _ = code.v128_bitselect());
        }
        self.apply(a.ty, &[a, b], |code| match op {
            BinaryOp::Add => by_type!(code, a.ty, i32x4_add, f32x4_add, f64x2_add),
            BinaryOp::Subtract => by_type!(code, a.ty, i32x4_sub, f32x4_sub, f64x2_sub),
            BinaryOp::Multiply => by_type!(code, a.ty, i32x4_mul, f32x4_mul, f64x2_mul),
            BinaryOp::Divide => by_type!(code, a.ty, unreachable, f32x4_div, f64x2_div),
            BinaryOp::Min => by_type!(code, a.ty, i32x4_min_s, f32x4_pmin, f64x2_pmin),
            BinaryOp::Max => by_type!(code, a.ty, i32x4_max_s, f32x4_pmax, f64x2_pmax),
            BinaryOp::And => _ = code.v128_and(),
            BinaryOp::Or => _ = code.v128_or(),
            BinaryOp::Xor => _ = code.v128_xor(),
            _ => unreachable!("analysis admits no other operator to a SIMD loop"),
        })
    }

    pub fn lanes_shift(&mut self, op: BinaryOp, a: Lanes, count: &Expr) -> Lanes {
        self.build(a.ty, |this, _| {
            this.code().local_get(a.locals[0]);
            this.expr(count);
            match op {
                BinaryOp::ShiftLeft => this.code().i32x4_shl(),
                BinaryOp::ShiftRight => this.code().i32x4_shr_u(),
                _ => this.code().i32x4_shr_s(),
            };
        })
    }

    pub fn lanes_compare(&mut self, comparison: Comparison, a: Lanes, b: Lanes) -> Lanes {
        let result = self.apply(a.ty, &[a, b], |code| match comparison {
            Comparison::Equal => by_type!(code, a.ty, i32x4_eq, f32x4_eq, f64x2_eq),
            Comparison::NotEqual => by_type!(code, a.ty, i32x4_ne, f32x4_ne, f64x2_ne),
            Comparison::Less => by_type!(code, a.ty, i32x4_lt_s, f32x4_lt, f64x2_lt),
            Comparison::LessOrEqual => by_type!(code, a.ty, i32x4_le_s, f32x4_le, f64x2_le),
            Comparison::Greater => by_type!(code, a.ty, i32x4_gt_s, f32x4_gt, f64x2_gt),
            Comparison::GreaterOrEqual => by_type!(code, a.ty, i32x4_ge_s, f32x4_ge, f64x2_ge),
        });
        self.narrow(result, Type::Bool, EVEN_WORDS)
    }

    /// Joins two halves into one vector, if there are two.
    fn narrow(&mut self, wide: Lanes, ty: Type, pattern: [u8; 16]) -> Lanes {
        match wide.halves() {
            1 => Lanes { ty, ..wide },
            _ => self.build(ty, |this, _| {
                this.code()
                    .local_get(wide.locals[0])
                    .local_get(wide.locals[1])
                    .i8x16_shuffle(pattern);
            }),
        }
    }

    pub fn lanes_select(&mut self, mask: Lanes, a: Lanes, b: Lanes) -> Lanes {
        self.build(a.ty, |this, half| {
            let mut code = this.code();
            code.local_get(a.locals[half]).local_get(b.locals[half]).local_get(mask.locals[0]);
            match (a.halves(), half) {
                (1, _) => &mut code,
                (_, 0) => code.i64x2_extend_low_i32x4_s(),
                _ => code.i64x2_extend_high_i32x4_s(),
            }
            .v128_bitselect();
        })
    }

    pub fn lanes_convert(&mut self, a: Lanes, ty: Type) -> Lanes {
        match (a.ty, ty) {
            (from, to) if from == to => a,
            (Type::Bool, _) => {
                let ones = self.apply(Type::I32, &[a], |code| _ = code.i32x4_neg());
                self.lanes_convert(ones, ty)
            }
            (Type::F64, _) => {
                let low = self.apply(a.ty, &[a], |code| {
                    by_type!(
                        code,
                        ty,
                        i32x4_trunc_sat_f64x2_s_zero,
                        f32x4_demote_f64x2_zero,
                        unreachable
                    );
                });
                self.narrow(low, ty, LOW_HALVES)
            }
            (_, Type::F64) => self.build(ty, |this, half| {
                let mut code = this.code();
                code.local_get(a.locals[0]);
                if half == 1 {
                    code.local_get(a.locals[0]).i8x16_shuffle(HIGH_HALVES);
                }
                by_type!(
                    code,
                    a.ty,
                    f64x2_convert_low_i32x4_s,
                    f64x2_promote_low_f32x4,
                    unreachable
                );
            }),
            _ => self.apply(ty, &[a], |code| {
                by_type!(code, ty, i32x4_trunc_sat_f32x4_s, f32x4_convert_i32x4_s, unreachable)
            }),
        }
    }
}
