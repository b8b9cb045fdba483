//! Which lanes take part.

use super::Body;
use super::ops::Lanes;
use crate::analysis::Simd;
use crate::codegen::emitter::Emitter;
use crate::ir::{BinaryOp, Expr, Type};

#[derive(Clone)]
pub enum Mask {
    All,
    /// For each of the groups that go together.
    Some(Vec<Lanes>),
    Nobody,
}

impl Mask {
    pub fn of(&self, body: &Body, group: u32) -> Option<Lanes> {
        let Mask::Some(all) = self else { return None };
        Some(all[(group - body.groups.start) as usize])
    }
}

impl Emitter<'_, '_> {
    /// How many lanes, as an `I64`.
    pub(super) fn census(&mut self, body: &Body, mask: &Mask) -> Expr {
        let Mask::Some(all) = mask else {
            return Expr::i64((body.groups.len() as u32 * Simd::LANES).into());
        };
        let count = self.scratch(Type::I64);
        let mut code = self.code();
        code.i32_const(0);
        for lanes in all {
            code.local_get(lanes.locals[0]).i32x4_bitmask().i32_popcnt().i32_add();
        }
        code.i64_extend_i32_u();
        self.set(count);
        count.into()
    }

    /// Leaves the answer on the stack.
    pub(super) fn test_for_nobody(&mut self, all: &[Lanes]) {
        let any = all[1..].iter().fold(all[0], |a, b| self.lanes_binary(BinaryOp::Or, a, *b));
        self.code().local_get(any.locals[0]).v128_any_true().i32_eqz();
    }

    /// A copy in locals of its own.
    pub(super) fn settled(&mut self, body: &Body, mask: &Mask) -> Vec<Lanes> {
        let copy: Vec<Lanes> = body.groups.clone().map(|_| self.lanes(Type::Bool)).collect();
        self.put(mask, &copy);
        copy
    }

    pub(super) fn put(&mut self, mask: &Mask, into: &[Lanes]) {
        for (index, to) in into.iter().enumerate() {
            let from = match mask {
                Mask::Some(all) => all[index],
                _ => self.splat(&Expr::bool(matches!(mask, Mask::All))),
            };
            self.lanes_copy(from, *to);
        }
    }

    pub(super) fn both(&mut self, mask: &Mask, lanes: Vec<Lanes>) -> Mask {
        match mask {
            Mask::All => Mask::Some(lanes),
            Mask::Some(outer) => self.pairwise(BinaryOp::And, outer, &lanes),
            Mask::Nobody => Mask::Nobody,
        }
    }

    pub(super) fn either(&mut self, a: Mask, b: Mask) -> Mask {
        match (a, b) {
            (Mask::Some(a), Mask::Some(b)) => self.pairwise(BinaryOp::Or, &a, &b),
            (Mask::Nobody, other) | (other, Mask::Nobody) => other,
            _ => Mask::All,
        }
    }

    fn pairwise(&mut self, op: BinaryOp, a: &[Lanes], b: &[Lanes]) -> Mask {
        Mask::Some(a.iter().zip(b).map(|(a, b)| self.lanes_binary(op, *a, *b)).collect())
    }
}
