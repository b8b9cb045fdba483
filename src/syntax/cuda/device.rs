//! What only device code calls: atomics, barriers, votes, shuffles and counts of bits.

use super::Emit;
use crate::ir::{
    BinaryOp, Block, Comparison, Coordinate, Expr, Place, Shuffle, StmtKind, Type, UnaryOp, Warp,
};
use crate::syntax::formulas::equal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Combine(BinaryOp),
    Exchange,
    /// Counts up to the operand, and then starts again at 0.
    Increment,
    /// Counts down to 0, and then starts again at the operand.
    Decrement,
    CompareAndSwap,
}

/// What threads do together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Teamwork {
    /// `syncthreads_count`, `syncthreads_and` and `syncthreads_or`.
    BlockCount,
    BlockAll,
    BlockAny,
    Ballot,
    WarpAll,
    WarpAny,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bits {
    Count,
    LeadingZeros,
    /// The place of the lowest bit that is set, from 1, or else 0.
    FirstSet,
    Reverse,
}

impl Atomic {
    pub const ALL: [(&str, Atomic); 11] = [
        ("atomicAdd", Atomic::Combine(BinaryOp::Add)),
        ("atomicSub", Atomic::Combine(BinaryOp::Subtract)),
        ("atomicMin", Atomic::Combine(BinaryOp::Min)),
        ("atomicMax", Atomic::Combine(BinaryOp::Max)),
        ("atomicAnd", Atomic::Combine(BinaryOp::And)),
        ("atomicOr", Atomic::Combine(BinaryOp::Or)),
        ("atomicXor", Atomic::Combine(BinaryOp::Xor)),
        ("atomicExch", Atomic::Exchange),
        ("atomicInc", Atomic::Increment),
        ("atomicDec", Atomic::Decrement),
        ("atomicCAS", Atomic::CompareAndSwap),
    ];

    /// After the place.
    pub fn operands(self) -> usize {
        if self == Atomic::CompareAndSwap { 2 } else { 1 }
    }

    pub fn takes_floats(self) -> bool {
        use BinaryOp::{And, Or, Xor};
        !matches!(self, Atomic::Combine(And | Or | Xor) | Atomic::Increment | Atomic::Decrement)
    }
}

/// Flipping the sign bit gives unsigned numbers the order of signed ones, and back.
fn flipped(value: Expr) -> Expr {
    let sign = Expr::number(value.ty(), -1 << (8 * value.ty().bytes() - 1));
    Expr::binary(BinaryOp::Xor, value, sign)
}

impl Emit<'_> {
    /// Returns the old value. The operands have the place's type.
    pub fn atomic(
        &mut self,
        atomic: Atomic,
        place: Place,
        operands: Vec<Expr>,
        is_unsigned: bool,
    ) -> Expr {
        let operands: Vec<Expr> = operands.into_iter().map(|it| self.keep(it)).collect();
        let (operand, ty) = (operands[0].clone(), place.ty.loaded());
        let mut body = Block::new();
        let mut inner = Emit { program: self.program, block: &mut body, span: self.span };
        let old = inner.keep(Expr::load(place.clone()));
        let (zero, one) = (Expr::number(ty, 0), Expr::number(ty, 1));
        let is_past =
            |comparison| Expr::compare(comparison, flipped(old.clone()), flipped(operand.clone()));
        let new = match atomic {
            Atomic::Combine(op @ (BinaryOp::Min | BinaryOp::Max)) if is_unsigned => {
                flipped(Expr::binary(op, flipped(old.clone()), flipped(operand)))
            }
            Atomic::Combine(op) => Expr::binary(op, old.clone(), operand),
            Atomic::Exchange => operand,
            Atomic::Increment => {
                Expr::select(is_past(Comparison::GreaterOrEqual), zero, old.clone() + one)
            }
            Atomic::Decrement => {
                let wraps = equal(old.clone(), zero).or_else(is_past(Comparison::Greater));
                Expr::select(wraps, operand, old.clone() - one)
            }
            Atomic::CompareAndSwap => {
                Expr::select(equal(old.clone(), operand), operands[1].clone(), old.clone())
            }
        };
        inner.push(StmtKind::Store(place, new));
        self.push(StmtKind::Atomic(body));
        old
    }

    /// Returns an `I32`. `mask` is the `I32` of the lanes that take part in a warp's vote.
    pub fn vote(&mut self, teamwork: Teamwork, holds: Expr, mask: Expr) -> Expr {
        use Teamwork::*;
        let against = matches!(teamwork, BlockAll | WarpAll);
        let asked = if against { Expr::unary(UnaryOp::Not, holds) } else { holds };
        let in_block = matches!(teamwork, BlockCount | BlockAll | BlockAny);
        let function = if in_block { Warp::BarrierCount } else { Warp::Ballot };
        let [votes] = self.call(function, vec![asked], [Type::I32]);
        let votes = if in_block { votes } else { Expr::binary(BinaryOp::And, votes, mask) };
        let comparison = match teamwork {
            BlockCount | Ballot => return votes,
            BlockAll | WarpAll => Comparison::Equal,
            BlockAny | WarpAny => Comparison::NotEqual,
        };
        Expr::compare(comparison, votes, Expr::i32(0)).convert(Type::I32)
    }

    /// Lanes count from 0.
    pub fn shuffle(&mut self, shuffle: Shuffle, value: Expr, lane: Expr, width: Expr) -> Expr {
        let ty = value.ty();
        let arguments = vec![value, lane.convert(Type::I32), width.convert(Type::I32)];
        let [other] = self.call(Warp::Shuffle(shuffle), arguments, [ty]);
        other
    }

    /// The `I32` place of this thread in its block, from 0, and the block's size.
    pub fn rank_in_block(&mut self) -> (Expr, Expr) {
        (0..3).fold((Expr::i32(0), Expr::i32(1)), |(rank, size), axis| {
            let [index, extent] = [Coordinate::Thread, Coordinate::Threads]
                .map(|it| Expr::from(self.program.coordinate(it, axis)));
            (rank + index * size.clone(), size * extent)
        })
    }

    /// Of an `I32` or an `I64`. All but `Reverse` give an `I32`.
    pub fn bits(&mut self, function: Bits, value: Expr) -> Expr {
        use BinaryOp::{And, Or, ShiftLeft, ShiftRight, Xor};
        let (ty, mut value) = (value.ty(), self.keep(value));
        let number = |value: i64| Expr::number(ty, value);
        let with = |op, a: &Expr, b: i64| Expr::binary(op, a.clone(), number(b));
        let width = 8 * i64::from(ty.bytes());
        let halves = (0..width.ilog2()).map(|power| {
            let shift = 1_i64 << power;
            // Alternate groups of `shift` bits, starting with the lowest.
            (shift, (u64::MAX / ((1 << shift) + 1)) as i64)
        });
        match function {
            Bits::Count => {
                for (shift, mask) in halves {
                    let high = with(And, &with(ShiftRight, &value, shift), mask);
                    value = self.keep(with(And, &value, mask) + high);
                }
                value.convert(Type::I32)
            }
            Bits::Reverse => halves.fold(value, |value, (shift, mask)| {
                let low = with(ShiftLeft, &with(And, &value, mask), shift);
                self.keep(Expr::binary(Or, low, with(And, &with(ShiftRight, &value, shift), mask)))
            }),
            Bits::LeadingZeros => {
                for (shift, _) in halves {
                    value = self.keep(Expr::binary(Or, with(ShiftRight, &value, shift), value));
                }
                Expr::i32(width as i32) - self.bits(Bits::Count, value)
            }
            Bits::FirstSet => {
                let up_to_it = Expr::binary(Xor, value.clone(), value.clone() - number(1));
                let place = self.bits(Bits::Count, up_to_it);
                Expr::select(equal(value, number(0)), Expr::i32(0), place)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Program, Span};

    #[test]
    fn counts_of_bits_agree_with_the_standard_library() {
        let (program, block) = (&mut Program::default(), &mut Block::new());
        let mut emit = Emit { program, block, span: Span::default() };
        for value in [0, 1, -1, 40, i64::MIN, 0x0123_4567_89ab_cdef, 1 << 31] {
            let mut both = |function| {
                [Expr::i32(value as i32), Expr::i64(value)]
                    .map(|it| emit.bits(function, it).integer().unwrap())
            };
            let low = value as i32;
            assert_eq!(both(Bits::Count), [low.count_ones(), value.count_ones()].map(i64::from));
            let zeros = [low.leading_zeros(), value.leading_zeros()];
            assert_eq!(both(Bits::LeadingZeros), zeros.map(i64::from));
            let first = [(low.trailing_zeros() + 1) % 33, (value.trailing_zeros() + 1) % 65];
            assert_eq!(both(Bits::FirstSet), first.map(i64::from));
            assert_eq!(both(Bits::Reverse), [low.reverse_bits().into(), value.reverse_bits()]);
        }
    }
}
