//! Intrinsics that reach outside the program: clocks, arguments and random numbers.

use super::{Act, Build, Invocation, Row};
use crate::ir::{BinaryOp, Expr, Record, StmtKind, System, Type};
use crate::syntax::formulas::less;
use crate::syntax::fortran::lower::reference::Operand;
use crate::syntax::fortran::lower::value::{ArrayValue, Value};
use crate::syntax::fortran::lower::{Lowered, Lowerer};
use crate::syntax::fortran::tree::{self, ExprKind};

/// A modelled interval is never less than a tick.
const TICKS_A_SECOND: i64 = 1_000_000;
/// As in gfortran.
const SEED_SIZE: i32 = 8;

pub(super) const FUNCTIONS: &[Row<Build>] = &[
    ("command_argument_count iargc", "", |this, _| {
        Ok(Value::Scalar(ask(this, System::ArgumentCount, Type::I32)))
    }),
    ("second", "", |this, _| Ok(Value::Scalar(now(this).convert(Type::F32)))),
    ("etime", "values", elapsed),
    ("time", "", |this, _| Ok(Value::Scalar(now(this).convert(Type::I32)))),
    ("rand", "flag?", |this, _| Ok(Value::Scalar(random(this, Type::F32)))),
    ("irand", "flag?", |this, _| {
        Ok(Value::Scalar(
            (random(this, Type::F64) * Expr::number(Type::F64, i32::MAX.into())).convert(Type::I32),
        ))
    }),
    ("c_loc", "x", |this, call| this.address_of(call.required(0)?)),
];

pub(super) const SUBROUTINES: &[Row<Act>] = &[
    ("exit", "status?", |this, call| this.exit(call.arguments[0])),
    ("abort", "", |this, _| this.error_stop(None)),
    // Nothing is buffered, so there is nothing to flush.
    ("flush", "unit?", |this, call| {
        call.arguments[0].map_or(Ok(()), |it| this.integer(it).map(drop))
    }),
    ("cpu_time second", "time", |this, call| {
        let seconds = now(this);
        this.set_result(call.arguments[0], Value::Scalar(seconds))
    }),
    ("etime", "values time", |this, call| {
        let seconds = elapsed(this, call)?;
        this.set_result(call.arguments[1], seconds)
    }),
    ("system_clock", "count? count_rate? count_max?", system_clock),
    ("date_and_time", "date? time? zone? values?", date_and_time),
    ("sleep", "seconds", |this, call| {
        let seconds = this.integer(call.required(0)?)?.convert(Type::F64);
        this.library(System::Sleep, vec![seconds], &[]);
        Ok(())
    }),
    ("get_command_argument getarg", "number value? length? status?", argument),
    // The environment is empty.
    ("get_environment_variable getenv", "name value? length? status? trim_name?", |this, call| {
        this.set_result(call.arguments[1], Value::Text("".into()))?;
        this.set_status(call.arguments[2], 0)?;
        this.set_status(call.arguments[3], 1)
    }),
    ("execute_command_line", "command wait? exitstat? cmdstat? cmdmsg?", command),
    ("system", "command status?", command),
    ("random_number", "harvest", random_number),
    ("random_seed", "size? put? get?", random_seed),
    ("random_init", "repeatable image_distinct", |this, _| seed(this, Expr::i64(0))),
    ("srand", "seed", |this, call| this.index(call.required(0)?).and_then(|it| seed(this, it))),
];

fn ask(this: &mut Lowerer, function: System, ty: Type) -> Expr {
    this.library(function, Vec::new(), &[ty]).remove(0)
}

fn now(this: &mut Lowerer) -> Expr {
    ask(this, System::Now, Type::F64)
}

/// All of it counts as the user's time, and none as the system's.
fn elapsed(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let seconds = now(this).convert(Type::F32);
    let parts = this.listed(Type::F32, vec![seconds.clone(), Expr::number(Type::F32, 0)])?;
    this.set_result(call.arguments[0], parts).map(|()| Value::Scalar(seconds))
}

fn ticks(this: &mut Lowerer) -> Expr {
    let half = Expr::number(Type::F64, 1) / Expr::number(Type::F64, 2);
    (now(this) * Expr::number(Type::F64, TICKS_A_SECOND) + half).convert(Type::I64)
}

fn system_clock(this: &mut Lowerer, call: &Invocation) -> Lowered<()> {
    let most = |this: &mut Lowerer, written| {
        let ty = this.probe(|this| this.integer(written))?.1.ty();
        Ok(super::inquiry::huge(ty).convert(Type::I64))
    };
    if let Some(count) = call.arguments[0] {
        let wrapped = Expr::binary(BinaryOp::And, ticks(this), most(this, count)?);
        this.set_result(Some(count), Value::Scalar(wrapped))?;
    }
    if let Some(limit) = call.arguments[2] {
        let most = most(this, limit)?;
        this.set_result(Some(limit), Value::Scalar(most))?;
    }
    this.set_result(call.arguments[1], Value::Scalar(Expr::i64(TICKS_A_SECOND)))
}

/// Every run starts at midnight on 1 January 2000.
fn date_and_time(this: &mut Lowerer, call: &Invocation) -> Lowered<()> {
    let milliseconds = ticks(this) / Expr::i64(TICKS_A_SECOND / 1000);
    let milliseconds = this.pin(milliseconds);
    let part = |unit: i64, count: i64| {
        Expr::binary(BinaryOp::Remainder, milliseconds.clone() / Expr::i64(unit), Expr::i64(count))
    };
    this.set_result(call.arguments[0], Value::Text("20000101".into()))?;
    this.set_result(call.arguments[2], Value::Text("+0000".into()))?;
    let time = [part(3_600_000, 24), part(60_000, 60), part(1000, 60), part(1, 1000)];
    if call.arguments[1].is_some() {
        let text =
            this.formatted(10, "(3i2.2,'.',i3.3)", time.clone().map(Value::Scalar).into())?;
        this.set_result(call.arguments[1], text)?;
    }
    let values = this.listed(Type::I64, [[2000, 1, 1, 0].map(Expr::i64), time].concat())?;
    this.set_result(call.arguments[3], values)
}

fn argument(this: &mut Lowerer, call: &Invocation) -> Lowered<()> {
    let number = this.integer(call.required(0)?)?.convert(Type::I32);
    let length = this.library(System::ArgumentLength, vec![number.clone()], &[Type::I64]).remove(0);
    let mut status = less(length.clone(), Expr::i64(0)).convert(Type::I32);
    if let Some(value) = call.arguments[1] {
        let (target, empty) = (this.assignable_chars(value)?, this.constant_chars(""));
        this.copy_chars(&target, &empty)?;
        this.library(System::Argument, vec![target.address, number, target.length.clone()], &[]);
        status = Expr::select(less(target.length, length.clone()), Expr::i32(-1), status);
    }
    this.set_result(call.arguments[2], Value::Scalar(length.max(Expr::i64(0))))?;
    this.set_result(call.arguments[3], Value::Scalar(status))
}

/// There is no shell. Files have no folders either, so making one needs nothing done.
fn command(this: &mut Lowerer, call: &Invocation) -> Lowered<()> {
    let written = call.required(0)?;
    if !only_makes_folder(written) {
        return Err(this.not_simulated(written.span, "A shell command other than `mkdir`"));
    }
    this.chars(written)?;
    let statuses = ["status", "exitstat", "cmdstat"].map(|name| call.optional(name));
    statuses.into_iter().try_for_each(|status| this.set_status(status, 0))
}

fn only_makes_folder(command: &tree::Expr) -> bool {
    let is_plain = |part: &tree::Expr| !matches!(&part.kind, ExprKind::Text(it) if it.contains([';', '&', '|']));
    match &command.kind {
        ExprKind::Binary(_, start, rest) => only_makes_folder(start) && is_plain(rest),
        ExprKind::Text(text) => text.starts_with("mkdir ") && is_plain(command),
        _ => false,
    }
}

fn random(this: &mut Lowerer, ty: Type) -> Expr {
    this.library(Record::Random(ty), Vec::new(), &[ty]).remove(0)
}

fn random_number(this: &mut Lowerer, call: &Invocation) -> Lowered<()> {
    if this.on_device() {
        return Err(this.not_simulated(call.span, "`random_number` inside a compute construct"));
    }
    let target = this.assignable(call.required(0)?)?;
    let ty = target.element().number().filter(|ty| ty.is_float());
    let ty = ty.ok_or_else(|| this.wrong_argument(call, 0, "a real variable"))?;
    this.each_element(&target, &mut |this, element| {
        let value = random(this, ty);
        this.assign_scalar(&element, value, call.span)
    })
}

fn seed(this: &mut Lowerer, state: Expr) -> Lowered<()> {
    this.library(Record::SetSeed, vec![state], &[]);
    Ok(())
}

/// The state is the first two integers of a seed. Any others stir it, unless they are zeros.
fn random_seed(this: &mut Lowerer, call: &Invocation) -> Lowered<()> {
    const HALF: i64 = 1 << 32;
    this.set_status(call.arguments[0], SEED_SIZE)?;
    if let Some(put) = call.arguments[1] {
        let words = this.array_value(put)?;
        if !words.ty.is_integer() || words.extents.len() != 1 {
            return Err(this.wrong_argument(call, 1, "a list of integers"));
        }
        let state = this.variable_holding(Expr::i64(0));
        this.for_each_index(&words.extents, |this, at| {
            let word = Expr::binary(
                BinaryOp::And,
                words.at(this, at)?.convert(Type::I64),
                Expr::i64(HALF - 1),
            );
            let later = Expr::select(
                less(at[0].clone(), Expr::i64(2)),
                Expr::i64(HALF),
                at[0].clone() * Expr::i64(0x2545_f491_4f6c_dd1d),
            );
            let weight = Expr::select(less(at[0].clone(), Expr::i64(1)), Expr::i64(1), later);
            this.emit(StmtKind::Assign(state, Expr::from(state) + word * weight));
            Ok(())
        })?;
        seed(this, state.into())?;
    }
    let Some(get) = call.arguments[2] else { return Ok(()) };
    let (target, state) =
        (this.assignable(get)?, this.library(Record::Seed, Vec::new(), &[Type::I64]).remove(0));
    let extents = this.slice(&target)?.map(|it| it.extents()).filter(|it| it.len() == 1);
    let extents = extents.ok_or_else(|| this.wrong_argument(call, 2, "a list of integers"))?;
    let words = ArrayValue::new(Type::I32, extents, move |_, at| {
        let word = Expr::binary(BinaryOp::ShiftRight, state.clone(), at[0].clone() * Expr::i64(32));
        Ok(Expr::select(less(at[0].clone(), Expr::i64(2)), word.convert(Type::I32), Expr::i32(0)))
    });
    this.assign_to(target, Operand::Value(Value::Array(words)), get.span)
}
