//! Intrinsics that work on one element at a time.

use super::Row;
use crate::ir::{BinaryOp, Comparison, Expr, MathFunction, Span, Type, UnaryOp};
use crate::syntax::formulas::{balanced, differ, equal, less};
use crate::syntax::fortran::lower::kinds::spelling;
use crate::syntax::fortran::lower::value::Value;
use crate::syntax::fortran::lower::{Lowered, Lowerer};
use crate::syntax::fortran::tree::{self, Argument, Name};
use crate::syntax::words::has_word;

#[derive(Clone, Copy)]
enum Elemental {
    Math(MathFunction),
    /// On operands brought to one type.
    Alike(Takes, fn(&[Expr]) -> Expr),
    /// The same, but it repeats its operands.
    Repeats(Takes, fn(&[Expr]) -> Expr),
    /// On an integer and positions of bits in it.
    Bits(fn(&[Expr]) -> Expr),
    /// Applies a function, then converts to a type whose kind may be given.
    Converts(Takes, fn(Expr) -> Expr, Option<Type>),
    Merge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Reals,
    Integers,
    Numbers,
    Logicals,
}

use Elemental::{Alike, Bits, Converts, Math, Merge, Repeats};
use Takes::{Integers, Logicals, Numbers, Reals};

/// `*` stands for two or more arguments.
const TABLE: &[Row<Elemental>] = &[
    ("sin dsin", "x", Math(MathFunction::Sin)),
    ("cos dcos", "x", Math(MathFunction::Cos)),
    ("tan dtan", "x", Math(MathFunction::Tan)),
    ("asin dasin", "x", Math(MathFunction::Asin)),
    ("acos dacos", "x", Math(MathFunction::Acos)),
    ("sinh dsinh", "x", Math(MathFunction::Sinh)),
    ("cosh dcosh", "x", Math(MathFunction::Cosh)),
    ("tanh dtanh", "x", Math(MathFunction::Tanh)),
    ("exp dexp", "x", Math(MathFunction::Exp)),
    ("log alog dlog", "x", Math(MathFunction::Log)),
    ("log10 alog10 dlog10", "x", Math(MathFunction::Log10)),
    ("erf derf", "x", Math(MathFunction::Erf)),
    ("gamma", "x", Math(MathFunction::Gamma)),
    ("atan2 datan2", "y x", Math(MathFunction::Atan2)),
    ("hypot", "x y", Math(MathFunction::Hypot)),
    ("atan datan", "x y?", Alike(Reals, arctangent)),
    ("sqrt dsqrt", "x", Alike(Reals, |it| Expr::unary(UnaryOp::Sqrt, it[0].clone()))),
    ("abs dabs iabs", "a", Alike(Numbers, |it| abs(&it[0]))),
    ("max max0 amax1 dmax1", "*", Alike(Numbers, |it| balanced(it, &Expr::max))),
    ("min min0 amin1 dmin1", "*", Alike(Numbers, |it| balanced(it, &Expr::min))),
    ("mod amod dmod", "a p", Alike(Numbers, remainder)),
    ("modulo", "a p", Repeats(Numbers, modulo)),
    ("sign dsign isign", "a b", Repeats(Numbers, sign)),
    ("dim", "x y", Alike(Numbers, |it| zero(&it[0]).max(it[0].clone() - it[1].clone()))),
    (
        "ieee_is_finite",
        "x",
        Repeats(Reals, |it| {
            let zero = Expr::number(it[0].ty(), 0);
            Expr::compare(Comparison::Equal, it[0].clone() - it[0].clone(), zero)
        }),
    ),
    (
        "isnan ieee_is_nan",
        "x",
        Repeats(Reals, |it| Expr::compare(Comparison::NotEqual, it[0].clone(), it[0].clone())),
    ),
    (
        "is_iostat_end",
        "i",
        Alike(Integers, |it| equal(it[0].clone(), Expr::number(it[0].ty(), -1))),
    ),
    (
        "is_iostat_eor",
        "i",
        Alike(Integers, |it| equal(it[0].clone(), Expr::number(it[0].ty(), -2))),
    ),
    ("iand", "i j", Alike(Integers, |it| binary(BinaryOp::And, &it[0], &it[1]))),
    ("ior", "i j", Alike(Integers, |it| binary(BinaryOp::Or, &it[0], &it[1]))),
    ("ieor", "i j", Alike(Integers, |it| binary(BinaryOp::Xor, &it[0], &it[1]))),
    ("not", "i", Alike(Integers, |it| Expr::unary(UnaryOp::Not, it[0].clone()))),
    ("shiftl lshift", "i shift", Bits(|it| shift(BinaryOp::ShiftLeft, &it[0], &it[1]))),
    ("shiftr", "i shift", Bits(|it| shift(BinaryOp::ShiftRight, &it[0], &it[1]))),
    ("ishft", "i shift", Bits(signed_shift)),
    (
        "btest",
        "i pos",
        Bits(|it| differ(binary(BinaryOp::And, &it[0], &bit(&it[1])), zero(&it[0]))),
    ),
    ("ibset", "i pos", Bits(|it| binary(BinaryOp::Or, &it[0], &bit(&it[1])))),
    (
        "ibclr",
        "i pos",
        Bits(|it| binary(BinaryOp::And, &it[0], &Expr::unary(UnaryOp::Not, bit(&it[1])))),
    ),
    ("ibits", "i pos len", Bits(bit_field)),
    ("real float sngl", "a kind?", Converts(Numbers, |it| it, Some(Type::F32))),
    ("dble dfloat", "a", Converts(Numbers, |it| it, Some(Type::F64))),
    ("int ifix idint", "a kind?", Converts(Numbers, |it| it, Some(Type::I32))),
    ("logical", "l kind?", Converts(Logicals, |it| it, None)),
    ("nint idnint", "a kind?", Converts(Reals, round, Some(Type::I32))),
    ("floor", "a kind?", Converts(Reals, |it| Expr::unary(UnaryOp::Floor, it), Some(Type::I32))),
    (
        "ceiling",
        "a kind?",
        Converts(Reals, |it| Expr::unary(UnaryOp::Ceiling, it), Some(Type::I32)),
    ),
    ("aint dint", "a kind?", Converts(Reals, |it| Expr::unary(UnaryOp::Truncate, it), None)),
    ("anint dnint", "a kind?", Converts(Reals, round, None)),
    ("merge", "tsource fsource mask", Merge),
];

impl Lowerer {
    pub(super) fn elemental_intrinsic(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Lowered<Value>> {
        let row = TABLE.iter().find(|row| has_word(row.0, &name.key))?;
        Some(self.elemental_row(row, name, arguments, span))
    }

    fn elemental_row(
        &mut self,
        &(_, names, elemental): &Row<Elemental>,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Value> {
        let (mut written, mut kind): (Vec<&tree::Expr>, _) =
            (arguments.iter().map(|it| &it.value).collect(), None);
        if names != "*" || arguments.len() < 2 {
            let mut call =
                self.invocation(name, if names == "*" { "a1 a2" } else { names }, arguments, span)?;
            kind = if names.ends_with("kind?") { call.arguments.pop().flatten() } else { None };
            written = call.arguments.into_iter().flatten().collect();
        }
        let mut values = Vec::new();
        for argument in &written {
            values.push(self.expression(argument)?);
        }
        if let (Merge, [first, second, mask]) = (elemental, &values[..])
            && first.is_text()
        {
            let mask = self.scalar_of(mask.clone(), span)?;
            let mask = self.converted(mask, Type::Bool, span)?;
            return self.merge_text(mask, first.clone(), second.clone(), span);
        }
        let types = values
            .iter()
            .map(Value::ty)
            .collect::<Option<Vec<Type>>>()
            .ok_or_else(|| self.not_a_number(span))?;
        let ty = self.check_operands(elemental, name, &types, &written, kind)?;
        self.elemental(values, span, move |this, operands| Ok(this.apply(elemental, operands, ty)))
    }

    /// The type that the operands are brought to, or for a conversion the type of the result.
    fn check_operands(
        &mut self,
        elemental: Elemental,
        name: &Name,
        types: &[Type],
        written: &[&tree::Expr],
        kind: Option<&tree::Expr>,
    ) -> Lowered<Type> {
        let family = |ty: Type| {
            if ty.is_float() {
                Reals
            } else if ty.is_integer() {
                Integers
            } else {
                Logicals
            }
        };
        let takes = match elemental {
            Math(_) => Reals,
            Bits(_) => Integers,
            Merge => family(types[0]),
            Alike(takes, _) | Repeats(takes, _) | Converts(takes, ..) => takes,
        };
        let takes =
            if takes == Numbers && types[0] != Type::Bool { family(types[0]) } else { takes };
        for (at, (&ty, argument)) in types.iter().zip(written).enumerate() {
            let (wanted, hint) =
                match if matches!(elemental, Merge) && at == 2 { Logicals } else { takes } {
                    wanted if wanted == family(ty) => continue,
                    Reals => ("a real", "Write a constant as `2.0`, or convert with `real(n)`."),
                    Integers => {
                        ("an integer", "Give the arguments one type: convert with `int` or `real`.")
                    }
                    Numbers => ("a number", "Make one with `merge(1, 0, flag)`."),
                    Logicals => ("a logical value", "Compare it with something, as in `n /= 0`."),
                };
            return Err(self.invalid(
                argument.span,
                format!("`{name}` takes {wanted} here, not `{}`.", spelling(ty)),
                hint,
            ));
        }
        match elemental {
            Converts(_, _, default) => self.with_kind(default.unwrap_or(types[0]), kind),
            Bits(_) => Ok(types[0]),
            _ => Ok(types.iter().copied().fold(types[0], Type::max)),
        }
    }

    fn apply(&mut self, elemental: Elemental, mut operands: Vec<Expr>, ty: Type) -> Expr {
        let mask = if let Merge = elemental { operands.pop() } else { None };
        if let Converts(_, function, _) = elemental {
            return function(operands.remove(0)).convert(ty);
        }
        let mut operands: Vec<Expr> =
            operands.into_iter().map(|operand| operand.convert(ty)).collect();
        match elemental {
            Math(function) => Expr::math(function, operands),
            Alike(_, function) => function(&operands),
            Repeats(_, function) | Bits(function) => {
                function(&operands.into_iter().map(|it| self.shared(it)).collect::<Vec<_>>())
            }
            _ => Expr::select(
                mask.unwrap_or(Expr::bool(true)),
                operands.remove(0),
                operands.remove(0),
            ),
        }
    }
}

fn binary(op: BinaryOp, a: &Expr, b: &Expr) -> Expr {
    Expr::binary(op, a.clone(), b.clone())
}

fn zero(like: &Expr) -> Expr {
    Expr::number(like.ty(), 0)
}

fn abs(value: &Expr) -> Expr {
    Expr::unary(UnaryOp::Abs, value.clone())
}

fn is_negative(value: &Expr) -> Expr {
    less(value.clone(), zero(value))
}

fn round(value: Expr) -> Expr {
    Expr::math(MathFunction::Round, vec![value])
}

fn arctangent(operands: &[Expr]) -> Expr {
    Expr::math(
        if operands.len() == 2 { MathFunction::Atan2 } else { MathFunction::Atan },
        operands.to_vec(),
    )
}

fn remainder(operands: &[Expr]) -> Expr {
    match operands[0].ty().is_float() {
        true => Expr::math(MathFunction::Fmod, operands.to_vec()),
        false => binary(BinaryOp::Remainder, &operands[0], &operands[1]),
    }
}

/// The remainder with the sign of the divisor.
pub fn modulo(operands: &[Expr]) -> Expr {
    let (rest, divisor) = (remainder(operands), &operands[1]);
    let wrong_sign =
        Expr::select(is_negative(divisor), less(zero(&rest), rest.clone()), is_negative(&rest));
    Expr::select(wrong_sign, rest.clone() + divisor.clone(), rest)
}

fn sign(operands: &[Expr]) -> Expr {
    let size = abs(&operands[0]);
    match size.ty().is_float() {
        true => binary(BinaryOp::CopySign, &operands[0], &operands[1]),
        false => Expr::select(
            is_negative(&operands[1]),
            Expr::unary(UnaryOp::Negate, size.clone()),
            size,
        ),
    }
}

/// Fortran allows a shift by the whole width, which the IR would take as none.
fn shift(op: BinaryOp, value: &Expr, count: &Expr) -> Expr {
    let width = Expr::number(value.ty(), (value.ty().bytes() * 8).into());
    Expr::select(less(count.clone(), width), binary(op, value, count), zero(value))
}

fn signed_shift(operands: &[Expr]) -> Expr {
    let (value, count) = (&operands[0], &operands[1]);
    Expr::select(
        is_negative(count),
        shift(BinaryOp::ShiftRight, value, &abs(count)),
        shift(BinaryOp::ShiftLeft, value, count),
    )
}

fn bit(position: &Expr) -> Expr {
    shift(BinaryOp::ShiftLeft, &Expr::number(position.ty(), 1), position)
}

fn bit_field(operands: &[Expr]) -> Expr {
    let mask = bit(&operands[2]) - Expr::number(operands[0].ty(), 1);
    binary(BinaryOp::And, &shift(BinaryOp::ShiftRight, &operands[0], &operands[1]), &mask)
}
