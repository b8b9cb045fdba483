//! Intrinsics that rearrange arrays. Most only change which element an index leads to.

use super::elemental::modulo;
use super::reduction::{fold, inner_product};
use super::{Build, Invocation, Row};
use crate::ir::{BinaryOp, Expr, StmtKind, Type};
use crate::syntax::formulas::{less, not};
use crate::syntax::fortran::lower::reference::{Operand, Slice};
use crate::syntax::fortran::lower::value::{ArrayValue, Value, size_of};
use crate::syntax::fortran::lower::{Evaluation, Lowered, Lowerer, Reported, limits};
use std::rc::Rc;

pub(super) const TABLE: &[Row<Build>] = &[
    ("transpose", "matrix", transpose),
    ("matmul", "matrix_a matrix_b", matmul),
    ("reshape", "source shape pad? order?", reshape),
    ("spread", "source dim ncopies", spread),
    ("cshift", "array shift dim?", shift),
    ("eoshift", "array shift boundary? dim?", shift),
    ("pack", "array mask", pack),
];

fn transpose(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let matrix = this.array_argument(call, 0)?;
    let [rows, columns] = &matrix.extents[..] else {
        return Err(this.wrong_argument(call, 0, "an array of rank 2"));
    };
    Ok(Value::Array(ArrayValue::new(
        matrix.ty,
        vec![columns.clone(), rows.clone()],
        move |this, at| matrix.at(this, &[at[1].clone(), at[0].clone()]),
    )))
}

/// An argument whose elements are each read many times, and so are computed once if they can be.
fn reread(this: &mut Lowerer, call: &Invocation, at: usize) -> Lowered<Value> {
    match this.operand(call.required(at)?)? {
        Operand::Value(Value::Array(array))
            if this.evaluation == Evaluation::AtRunTime && !this.on_device() =>
        {
            Ok(Value::Array(this.copied(&array)?.value()))
        }
        operand => this.read(operand),
    }
}

fn matmul(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let (a, b) = (reread(this, call, 0)?, reread(this, call, 1)?);
    let (a, b) = (this.array_of(a, call.span)?, this.array_of(b, call.span)?);
    let rows = a.extents.len() - 1;
    if !matches!((a.extents.len(), b.extents.len()), (2, 2) | (2, 1) | (1, 2))
        || (a.ty == Type::Bool) != (b.ty == Type::Bool)
    {
        return Err(this.wrong_argument(call, 1, "two matrices, or a matrix and a vector,"));
    }
    this.conform(&a.extents[rows..], &b.extents[..1], call.span)?;
    let extents = [&a.extents[..rows], &b.extents[1..]].concat();
    let (ty, span) = (a.ty.max(b.ty), call.span);
    let (times, plus) = inner_product(ty);
    Ok(Value::Array(ArrayValue::new(ty, extents, move |this, at| {
        let (a, b, at) = (a.clone(), b.clone(), at.to_vec());
        let products = ArrayValue::new(ty, vec![b.extents[0].clone()], move |this, inner| {
            let left = a.at(this, &[&at[..rows], inner].concat())?;
            let right = b.at(this, &[inner, &at[rows..]].concat())?;
            this.operate(times, left, right, span)
        });
        fold(this, plus, &products, None)
    })))
}

/// The elements of an integer array that has one for each dimension of the result.
fn per_dimension(this: &mut Lowerer, call: &Invocation, at: usize) -> Lowered<Vec<Expr>> {
    let list = this.array_argument(call, at)?;
    let rank = list.extents[0].integer().filter(|rank| (1..=limits::RANK as i64).contains(rank));
    let Some(rank) = rank.filter(|_| list.extents.len() == 1 && list.ty.is_integer()) else {
        return Err(this.wrong_argument(call, at, "a short list of integers, such as `[n, m]`,"));
    };
    let element =
        |index| list.at(this, &[Expr::i64(index)]).map(|it| this.steady(it).convert(Type::I64));
    (0..rank).map(element).collect()
}

fn reshape(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    if let Some(pad) = call.optional("pad") {
        return Err(this.not_simulated(pad.span, "`pad=`"));
    }
    let source = this.array_argument(call, 0)?;
    let extents: Vec<Expr> =
        per_dimension(this, call, 1)?.into_iter().map(|it| it.max(Expr::i64(0))).collect();
    let mut order: Vec<usize> = (0..extents.len()).collect();
    if call.optional("order").is_some() {
        let written = per_dimension(this, call, 3)?;
        let listed = |&at: &usize| written.contains(&Expr::i64(at as i64 + 1));
        if written.len() != order.len() || !order.iter().all(listed) {
            return Err(this.wrong_argument(
                call,
                3,
                "each dimension's number once, as constants,",
            ));
        }
        order = written.iter().filter_map(Expr::integer).map(|at| at as usize - 1).collect();
    }
    match less(size_of(&source.extents), size_of(&extents)) {
        short if short == Expr::bool(true) => {
            return Err(this.wrong_argument(call, 0, "enough elements to fill the shape"));
        }
        _ if this.on_device() => {}
        short => this.fail_if(short, "`reshape` is given too few elements to fill the shape."),
    }
    Ok(Value::Array(ArrayValue::new(source.ty, extents.clone(), move |this, at| {
        let position =
            order.iter().rev().fold(None, |outer: Option<Expr>, &dim| {
                Some(outer.map_or(at[dim].clone(), |outer| {
                    outer * extents[dim].clone() + at[dim].clone()
                }))
            });
        let indices = this.unflatten(position.ok_or(Reported)?, &source.extents);
        source.at(this, &indices)
    })))
}

fn spread(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let source = reread(this, call, 0)?;
    let mut extents = source.extents().to_vec();
    let ty = source.ty().filter(|_| extents.len() < limits::RANK);
    let ty = ty.ok_or_else(|| this.wrong_argument(call, 0, "numbers, of a lower rank,"))?;
    let source = this.fitted(source, ty, &extents, call.span)?;
    let dim = this.dimension(call.required(1)?, extents.len() + 1)?;
    extents.insert(dim, this.index(call.required(2)?)?.max(Expr::i64(0)));
    Ok(Value::Array(ArrayValue::new(ty, extents, move |this, at| {
        source.at(this, &[&at[..dim], &at[dim + 1..]].concat())
    })))
}

/// `cshift` wraps around, and `eoshift` fills in from a boundary.
fn shift(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let array = this.array_argument(call, 0)?;
    let dim = call.optional("dim").map_or(Ok(0), |dim| this.dimension(dim, array.extents.len()))?;
    let others = [&array.extents[..dim], &array.extents[dim + 1..]].concat();
    let amounts = this.expression(call.required(1)?)?;
    if !amounts.ty().is_some_and(Type::is_integer) {
        return Err(this.wrong_argument(call, 1, "an integer"));
    }
    let amounts = this.fitted(amounts, Type::I64, &others, call.span)?;
    let mut boundary: Option<Rc<ArrayValue>> = None;
    if &*call.name.key == "eoshift" {
        let zero = Value::Scalar(Expr::number(array.ty, 0));
        let value = call.optional("boundary").map_or(Ok(zero), |it| this.expression(it))?;
        boundary = Some(this.fitted(value, array.ty, &others, call.span)?);
    }
    Ok(Value::Array(ArrayValue::new(array.ty, array.extents.clone(), move |this, at| {
        let (mut at, others) = (at.to_vec(), [&at[..dim], &at[dim + 1..]].concat());
        let moved = at[dim].clone() + amounts.at(this, &others)?;
        let (moved, extent) = (this.shared(moved), array.extents[dim].clone());
        let Some(boundary) = &boundary else {
            at[dim] = this.shared(modulo(&[moved, extent]));
            return array.at(this, &at);
        };
        let inside = not(less(moved.clone(), Expr::i64(0))).and_then(less(moved.clone(), extent));
        // An element may take statements to compute, and those must stay within bounds too.
        at[dim] = this.shared(Expr::select(inside.clone(), moved, at[dim].clone()));
        Ok(Expr::select(inside, array.at(this, &at)?, boundary.at(this, &others)?))
    })))
}

fn pack(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let array = this.array_argument(call, 0)?;
    let mask = this.expression(call.required(1)?)?;
    let mask = this.fitted(mask, Type::Bool, &array.extents, call.span)?;
    let ones = ArrayValue::new(Type::I64, array.extents.clone(), |_, _| Ok(Expr::i64(1)));
    let length = fold(this, BinaryOp::Add, &ones, Some(&mask))?;
    let packed = this.temporary_array(array.ty, &[length]);
    let count = this.variable_holding(Expr::i64(0));
    this.for_each_index(&array.extents, |this, at| {
        this.masked(Some(&mask), at, |this| {
            let element = array.at(this, at)?;
            this.set(count, Expr::from(count) + Expr::i64(1));
            this.emit(StmtKind::Store(packed.place(vec![count.into()], call.span), element));
            Ok(())
        })
    })?;
    Ok(Value::Array(Slice::whole(&packed, call.span).ok_or(Reported)?.value()))
}
