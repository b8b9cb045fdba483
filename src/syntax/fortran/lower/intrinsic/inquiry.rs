//! Intrinsics that ask about a variable or a type, and read no element.

use super::{Build, Invocation, Row};
use crate::ir::{self, Expr, Type};
use crate::syntax::formulas::{any_of, differ, equal, not};
use crate::syntax::fortran::lower::array::{Bounds, Class};
use crate::syntax::fortran::lower::reference::Operand;
use crate::syntax::fortran::lower::value::{Value, shapes_differ, size_of};
use crate::syntax::fortran::lower::{Lowered, Lowerer};
use crate::syntax::fortran::tree::ExprKind;

pub(super) const TABLE: &[Row<Build>] = &[
    ("size", "array dim? kind?", size),
    ("shape", "source kind?", |this, call| each_dimension(this, call, |it| it.extent.clone())),
    ("lbound", "array dim? kind?", |this, call| each_dimension(this, call, lower_bound)),
    ("ubound", "array dim? kind?", |this, call| each_dimension(this, call, upper_bound)),
    ("rank", "a", |this, call| Ok(whole(unevaluated(this, call)?.rank() as i64))),
    ("sizeof c_sizeof", "x", bytes),
    ("allocated", "array", |this, call| has_memory(this, call, Class::Allocatable)),
    ("associated", "pointer target?", |this, call| has_memory(this, call, Class::Pointer)),
    ("is_contiguous", "array", is_contiguous),
    ("present", "a", present),
    ("kind", "x", |this, call| Ok(whole(declared_type(this, call)?.map_or(1, Type::bytes).into()))),
    ("storage_size bit_size", "a", |this, call| {
        Ok(whole((number_type(this, call)?.bytes() * 8).into()))
    }),
    ("huge", "x", |this, call| Ok(Value::Scalar(huge(number_type(this, call)?)))),
    ("tiny", "x", |this, call| {
        of_real(this, call, ir::Value::F32(f32::MIN_POSITIVE), ir::Value::F64(f64::MIN_POSITIVE))
    }),
    ("epsilon", "x", |this, call| {
        of_real(this, call, ir::Value::F32(f32::EPSILON), ir::Value::F64(f64::EPSILON))
    }),
    ("precision", "x", |this, call| of_real(this, call, ir::Value::I32(6), ir::Value::I32(15))),
    ("digits", "x", |this, call| of_number(this, call, [7, 15, 31, 63, 24, 53])),
    ("range", "x", |this, call| of_number(this, call, [2, 4, 9, 18, 37, 307])),
    ("radix", "x", |this, call| of_number(this, call, [2; 6])),
    ("selected_int_kind", "r", |this, call| {
        selected(this, call, &[(1, 0, 2), (2, 0, 4), (4, 0, 9), (8, 0, 18)])
    }),
    ("selected_real_kind", "p? r?", |this, call| {
        selected(this, call, &[(4, 6, 37), (8, 15, 307), (16, 33, 4931)])
    }),
];

fn whole(number: i64) -> Value {
    Value::Scalar(Expr::number(Type::I32, number))
}

pub fn huge(ty: Type) -> Expr {
    Expr::Const(match ty {
        Type::F32 => ir::Value::F32(f32::MAX),
        Type::F64 => ir::Value::F64(f64::MAX),
        Type::I8 | Type::I16 | Type::I32 => ir::Value::I32(i32::MAX >> (32 - 8 * ty.bytes())),
        _ => ir::Value::I64(i64::MAX),
    })
}

fn unevaluated(this: &mut Lowerer, call: &Invocation) -> Lowered<Operand> {
    let outer = std::mem::take(&mut this.evaluation);
    let operand = this.probe(|this| this.operand(call.required(0)?));
    this.evaluation = outer;
    Ok(operand?.1)
}

/// A literal's value does not show whether its kind is a small one.
fn declared_type(this: &mut Lowerer, call: &Invocation) -> Lowered<Option<Type>> {
    match &call.required(0)?.kind {
        ExprKind::Integer(text) => Ok(Some(this.suffixed(text, Type::I32, call.span)?.1)),
        _ => Ok(unevaluated(this, call)?.ty()),
    }
}

fn number_type(this: &mut Lowerer, call: &Invocation) -> Lowered<Type> {
    let ty = declared_type(this, call)?.filter(|&ty| ty != Type::Bool);
    ty.ok_or_else(|| this.wrong_argument(call, 0, "a number"))
}

fn of_real(
    this: &mut Lowerer,
    call: &Invocation,
    single: ir::Value,
    double: ir::Value,
) -> Lowered<Value> {
    match number_type(this, call)? {
        Type::F32 => Ok(Value::Scalar(Expr::Const(single))),
        Type::F64 => Ok(Value::Scalar(Expr::Const(double))),
        _ => Err(this.wrong_argument(call, 0, "a real")),
    }
}

/// The figures are for `I8`, `I16`, `I32`, `I64`, `F32` and `F64`.
fn of_number(this: &mut Lowerer, call: &Invocation, figures: [i64; 6]) -> Lowered<Value> {
    let ty = number_type(this, call)?;
    Ok(whole(figures[2 * usize::from(ty.is_float()) + ty.bytes().ilog2() as usize]))
}

/// `kinds` holds each kind with its decimal precision and range.
fn selected(this: &mut Lowerer, call: &Invocation, kinds: &[(i64, i64, i64)]) -> Lowered<Value> {
    let mut wanted = |name| call.optional(name).map_or(Ok(0), |it| this.constant_integer(it));
    let (precision, range) = (wanted("p")?, wanted("r")?);
    Ok(whole(kinds.iter().find(|it| it.1 >= precision && it.2 >= range).map_or(-1, |it| it.0)))
}

/// An empty dimension reports bounds of 1 and 0, whatever it was declared with.
fn if_empty(bounds: &Bounds, empty: i64, otherwise: Expr) -> Expr {
    match &bounds.extent {
        Some(extent) if bounds.lower != Expr::i64(1) => {
            Expr::select(equal(extent.clone(), Expr::i64(0)), Expr::i64(empty), otherwise)
        }
        _ => otherwise,
    }
}

fn lower_bound(bounds: &Bounds) -> Option<Expr> {
    Some(if_empty(bounds, 1, bounds.lower.clone()))
}

fn upper_bound(bounds: &Bounds) -> Option<Expr> {
    Some(if_empty(bounds, 0, bounds.lower.clone() - Expr::i64(1) + bounds.extent.clone()?))
}

fn all_bounds(this: &mut Lowerer, call: &Invocation) -> Lowered<Vec<Bounds>> {
    let bounds = this.operand(call.required(0)?)?.bounds();
    if bounds.is_empty() && &*call.name.key != "shape" {
        return Err(this.wrong_argument(call, 0, "an array"));
    }
    Ok(bounds)
}

/// One figure for the dimension that `dim` names, or else one for each.
fn each_dimension(
    this: &mut Lowerer,
    call: &Invocation,
    figure: fn(&Bounds) -> Option<Expr>,
) -> Lowered<Value> {
    let (bounds, ty) = (all_bounds(this, call)?, this.integer_kind(call)?);
    let of = |this: &mut Lowerer, bounds: &Bounds| {
        figure(bounds).map(|it| it.convert(ty)).ok_or_else(|| this.no_upper_bound(call.span))
    };
    let dim = call.optional("dim");
    if let Some(dim) = dim
        && this.probe(|this| this.integer(dim))?.1.constant().is_some()
    {
        let at = this.dimension(dim, bounds.len())?;
        return of(this, &bounds[at]).map(Value::Scalar);
    }
    let figures = bounds.iter().map(|bounds| of(this, bounds)).collect::<Lowered<_>>()?;
    match (this.listed(ty, figures)?, dim) {
        (Value::Array(figures), Some(dim)) => {
            let index = this.index(dim)? - Expr::i64(1);
            figures.at(this, &[index]).map(Value::Scalar)
        }
        (figures, _) => Ok(figures),
    }
}

fn element_count(this: &mut Lowerer, call: &Invocation, bounds: Vec<Bounds>) -> Lowered<Expr> {
    let extents: Option<Vec<Expr>> = bounds.into_iter().map(|bounds| bounds.extent).collect();
    Ok(size_of(&extents.ok_or_else(|| this.no_upper_bound(call.span))?))
}

fn size(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    if call.optional("dim").is_some() {
        return each_dimension(this, call, |it| it.extent.clone());
    }
    let bounds = all_bounds(this, call)?;
    Ok(Value::Scalar(element_count(this, call, bounds)?.convert(this.integer_kind(call)?)))
}

fn bytes(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let operand = this.operand(call.required(0)?)?;

    Ok(Value::Scalar(element_count(this, call, operand.bounds())? * operand.element().bytes()))
}

fn has_memory(this: &mut Lowerer, call: &Invocation, class: Class) -> Lowered<Value> {
    let array = match this.operand(call.required(0)?)?.whole() {
        Some(array) if array.class == class => array.clone(),
        _ => {
            return Err(this.wrong_argument(
                call,
                0,
                if class == Class::Pointer { "a pointer" } else { "an allocatable array" },
            ));
        }
    };
    let has_memory = differ(array.address(), Expr::null());
    let Some(target) = call.optional("target") else { return Ok(Value::Scalar(has_memory)) };
    let slice = match this.operand(target)? {
        Operand::Variable(reference) => this.stored(&reference)?,
        Operand::Value(_) => None,
    };
    let Some(layout) =
        slice.and_then(|slice| slice.layout()).filter(|it| it.dimensions.len() == array.rank())
    else {
        return Err(this.wrong_argument(call, 1, "an array of the pointer's rank"));
    };
    let steps = |dimensions: &[ir::Dimension]| -> Vec<Expr> {
        dimensions
            .iter()
            .flat_map(|it| it.extent.clone().into_iter().chain([it.stride_bytes.clone()]))
            .collect()
    };
    let unlike = shapes_differ(&steps(&array.view.dimensions), &steps(&layout.dimensions));
    Ok(Value::Scalar(
        has_memory.and_then(not(any_of([differ(array.address(), layout.base), unlike]))),
    ))
}

fn is_contiguous(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let slice = match this.operand(call.required(0)?)? {
        Operand::Variable(reference) => this.slice(&reference)?,
        Operand::Value(_) => None,
    };
    let slice = slice.ok_or_else(|| this.wrong_argument(call, 0, "an array variable"))?;
    Ok(Value::Scalar(slice.layout().map_or(Expr::bool(false), |layout| layout.contiguous)))
}

fn present(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let symbol = call.required(0)?.as_name().map(|name| this.lookup(name)).transpose()?;
    let flag = symbol.and_then(|symbol| symbol.present());
    flag.map(|flag| Value::Scalar(flag.into()))
        .ok_or_else(|| this.wrong_argument(call, 0, "an `optional` argument"))
}
