//! Intrinsics that reduce an array, in storage order.

use super::inquiry::huge;
use super::{Build, Invocation, Row};
use crate::ir::{BinaryOp, Comparison, Expr, Type, UnaryOp};
use crate::syntax::formulas::{equal, less};
use crate::syntax::fortran::lower::assign::Mask;
use crate::syntax::fortran::lower::value::{ArrayValue, Value};
use crate::syntax::fortran::lower::{Evaluation, Lowered, Lowerer};
use crate::syntax::fortran::tree::Operator;
use std::rc::Rc;

pub(super) const TABLE: &[Row<Build>] = &[
    ("sum", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::Add)),
    ("product", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::Multiply)),
    ("maxval", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::Max)),
    ("minval", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::Min)),
    ("iall", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::And)),
    ("iany", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::Or)),
    ("iparity", "array dim? mask?", |this, call| of_numbers(this, call, BinaryOp::Xor)),
    ("all", "mask dim?", |this, call| of_logicals(this, call, BinaryOp::And)),
    ("any", "mask dim?", |this, call| of_logicals(this, call, BinaryOp::Or)),
    ("count", "mask dim? kind?", |this, call| of_logicals(this, call, BinaryOp::Add)),
    ("norm2", "x dim?", norm),
    ("dot_product", "vector_a vector_b", dot_product),
    ("maxloc", "array dim? mask? kind?", |this, call| location(this, call, Seek::Largest)),
    ("minloc", "array dim? mask? kind?", |this, call| location(this, call, Seek::Smallest)),
    ("findloc", "array value dim? mask? kind?", |this, call| location(this, call, Seek::Equal)),
];

/// The dimension to reduce along, and which elements count.
struct Options {
    dim: Option<usize>,
    mask: Option<Rc<ArrayValue>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seek {
    Largest,
    Smallest,
    Equal,
}

pub fn identity(op: BinaryOp, ty: Type) -> Expr {
    match op {
        BinaryOp::Min => huge(ty),
        BinaryOp::Max if ty.is_float() => Expr::unary(UnaryOp::Negate, huge(ty)),
        BinaryOp::Max => Expr::unary(UnaryOp::Not, huge(ty)),
        BinaryOp::Multiply => Expr::number(ty, 1),
        BinaryOp::And => Expr::number(ty, -1),
        _ => Expr::number(ty, 0),
    }
}

pub fn fold(this: &mut Lowerer, op: BinaryOp, array: &ArrayValue, mask: Mask) -> Lowered<Expr> {
    let start = identity(op, array.ty);
    if this.evaluation == Evaluation::Now {
        let elements = this.constant_elements(array, this.span)?;
        let flags = mask
            .map(|mask| this.constant_elements(mask, this.span))
            .transpose()?
            .unwrap_or_default();
        let chosen = elements
            .into_iter()
            .enumerate()
            .filter(|(at, _)| flags.get(*at) != Some(&Expr::bool(false)));
        return Ok(chosen.fold(start, |total, (_, element)| Expr::binary(op, total, element)));
    }
    let total = this.variable_holding(start);
    this.for_each_index(&array.extents, |this, indices| {
        this.masked(mask, indices, |this| {
            let element = array.at(this, indices)?;
            this.set(total, Expr::binary(op, total.into(), element));
            Ok(())
        })
    })?;
    Ok(total.into())
}

fn options(this: &mut Lowerer, call: &Invocation, array: &ArrayValue) -> Lowered<Options> {
    let (mut dim, mut mask) =
        (call.optional("dim"), call.optional("mask").filter(|_| call.names[0] != "mask"));
    // A mask may stand where `dim` does.
    if let (Some(second), None) = (dim, mask)
        && this.probe(|this| this.expression(second))?.1.ty() == Some(Type::Bool)
    {
        std::mem::swap(&mut dim, &mut mask);
    }
    let dim = dim.map(|dim| this.dimension(dim, array.extents.len())).transpose()?;
    let Some(written) = mask else { return Ok(Options { dim, mask: None }) };
    let mask = this.expression(written)?;
    Ok(Options { dim, mask: Some(this.fitted(mask, Type::Bool, &array.extents, written.span)?) })
}

/// The elements along one dimension, at these indices of the others.
fn lane(array: &Rc<ArrayValue>, dim: usize, others: &[Expr]) -> Rc<ArrayValue> {
    let (array, others) = (array.clone(), others.to_vec());
    ArrayValue::new(array.ty, vec![array.extents[dim].clone()], move |this, index| {
        array.at(this, &[&others[..dim], index, &others[dim..]].concat())
    })
}

/// Reduces the whole array to a `ty`, or each lane along `dim`.
fn reduce(
    this: &mut Lowerer,
    array: Rc<ArrayValue>,
    Options { dim, mask }: Options,
    ty: Type,
    reduce: impl Fn(&mut Lowerer, &ArrayValue, Mask) -> Lowered<Expr> + 'static,
) -> Lowered<Value> {
    let Some(dim) = dim.filter(|_| array.extents.len() > 1) else {
        return reduce(this, &array, mask.as_ref()).map(Value::Scalar);
    };
    let mut extents = array.extents.clone();
    extents.remove(dim);
    Ok(Value::Array(ArrayValue::new(ty, extents, move |this, others| {
        reduce(
            this,
            &lane(&array, dim, others),
            mask.as_ref().map(|mask| lane(mask, dim, others)).as_ref(),
        )
    })))
}

fn of_numbers(this: &mut Lowerer, call: &Invocation, op: BinaryOp) -> Lowered<Value> {
    let array = this.array_argument(call, 0)?;
    let bitwise = matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
    if array.ty == Type::Bool || (bitwise && array.ty.is_float()) {
        return Err(this.wrong_argument(call, 0, if bitwise { "integers" } else { "numbers" }));
    }
    let (options, ty) = (options(this, call, &array)?, array.ty);
    reduce(this, array, options, ty, move |this, array, mask| fold(this, op, array, mask))
}

fn map(
    array: Rc<ArrayValue>,
    ty: Type,
    function: impl Fn(Expr) -> Expr + 'static,
) -> Rc<ArrayValue> {
    ArrayValue::new(ty, array.extents.clone(), move |this, indices| {
        array.at(this, indices).map(&function)
    })
}

fn of_logicals(this: &mut Lowerer, call: &Invocation, op: BinaryOp) -> Lowered<Value> {
    let array = this.array_argument(call, 0)?;
    if array.ty != Type::Bool {
        return Err(this.wrong_argument(call, 0, "logical values, such as `a > 0`,"));
    }
    let options = options(this, call, &array)?;
    let ty = if op == BinaryOp::Add { this.integer_kind(call)? } else { Type::Bool };
    reduce(this, map(array, ty, move |it| it.convert(ty)), options, ty, move |this, array, mask| {
        fold(this, op, array, mask)
    })
}

/// Squares in double precision, so that no single-precision input overflows on the way.
fn norm(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let array = this.array_argument(call, 0)?;
    let (options, ty) = (options(this, call, &array)?, array.ty);
    if !ty.is_float() {
        return Err(this.wrong_argument(call, 0, "reals"));
    }
    let squares = map(array, Type::F64, |it| it.convert(Type::F64).power(Expr::i32(2)));
    reduce(this, squares, options, ty, move |this, array, mask| {
        Ok(Expr::unary(UnaryOp::Sqrt, fold(this, BinaryOp::Add, array, mask)?).convert(ty))
    })
}

/// The operators of an inner product: "and" and "or" for logicals.
pub fn inner_product(ty: Type) -> (Operator, BinaryOp) {
    if ty == Type::Bool {
        (Operator::And, BinaryOp::Or)
    } else {
        (Operator::Multiply, BinaryOp::Add)
    }
}

fn dot_product(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let (a, b) = (this.array_argument(call, 0)?, this.array_argument(call, 1)?);
    if a.extents.len() != 1 {
        return Err(this.wrong_argument(call, 0, "an array of rank 1"));
    }
    let (times, plus) = inner_product(a.ty);
    let products = this.combine(times, Value::Array(a), Value::Array(b), call.span)?;
    let products = this.array_of(products, call.span)?;
    fold(this, plus, &products, None).map(Value::Scalar)
}

fn location(this: &mut Lowerer, call: &Invocation, seek: Seek) -> Lowered<Value> {
    let mut array = this.array_argument(call, 0)?;
    if seek == Seek::Equal {
        let wanted = Value::Scalar(this.scalar(call.required(1)?)?);
        let matches = this.combine(
            Operator::Compare(Comparison::Equal),
            Value::Array(array),
            wanted,
            call.span,
        )?;
        array = this.array_of(matches, call.span)?;
    } else if array.ty == Type::Bool {
        return Err(this.wrong_argument(call, 0, "numbers"));
    }
    let (options, ty) = (options(this, call, &array)?, this.integer_kind(call)?);
    if options.dim.is_some() {
        return reduce(this, array, options, ty, move |this, array, mask| {
            Ok(search(this, seek, array, mask, ty)?.remove(0))
        });
    }
    let positions = search(this, seek, &array, options.mask.as_ref(), ty)?;
    this.listed(ty, positions)
}

/// The first best element's position along each dimension, counted from 1, or zeros for none.
fn search(
    this: &mut Lowerer,
    seek: Seek,
    array: &ArrayValue,
    mask: Mask,
    ty: Type,
) -> Lowered<Vec<Expr>> {
    let positions: Vec<_> =
        array.extents.iter().map(|_| this.variable_holding(Expr::number(ty, 0))).collect();
    let best = this.variable_holding(Expr::number(array.ty, 0));
    this.for_each_index(&array.extents, |this, indices| {
        this.masked(mask, indices, |this| {
            let element = array.at(this, indices)?;
            let element = this.shared(element);
            let none_yet = equal(positions[0].into(), Expr::number(ty, 0));
            let is_nan = |it: Expr| Expr::compare(Comparison::NotEqual, it.clone(), it);
            let beats_nan = Expr::bool(array.ty.is_float())
                .and_then(is_nan(best.into()).and_then(equal(element.clone(), element.clone())));
            let better = match seek {
                Seek::Largest => {
                    none_yet.or_else(less(best.into(), element.clone())).or_else(beats_nan)
                }
                Seek::Smallest => {
                    none_yet.or_else(less(element.clone(), best.into())).or_else(beats_nan)
                }
                Seek::Equal => none_yet.and_then(element.clone()),
            };
            this.when(better, |this| {
                this.set(best, element);
                for (&position, index) in positions.iter().zip(indices) {
                    this.set(position, (index.clone() + Expr::i64(1)).convert(ty));
                }
                Ok(())
            })
        })
    })?;
    Ok(positions.into_iter().map(Expr::Var).collect())
}
