//! Intrinsics on text. Given constants, most give constants.

use super::{Build, Invocation, Row};
use crate::ir::{Comparison, Expr, Type};
use crate::syntax::formulas::{differ, equal, less, not};
use crate::syntax::fortran::lower::text::{BLANK, Chars};
use crate::syntax::fortran::lower::value::Value;
use crate::syntax::fortran::lower::{Lowered, Lowerer};

pub(super) const TABLE: &[Row<Build>] = &[
    ("trim", "string", trim),
    ("len", "string kind?", |this, call| {
        let element = this.operand(call.required(0)?)?.element();
        let length = element.length().ok_or_else(|| this.wrong_argument(call, 0, "text"))?;
        whole(this, call, length.clone())
    }),
    ("len_trim", "string kind?", |this, call| {
        let length = trim(this, call)?.element().bytes();
        whole(this, call, length)
    }),
    ("iachar ichar", "c kind?", code),
    ("new_line", "a", |_, _| Ok(Value::Text("\n".into()))),
    ("achar char", "i kind?", character),
    ("repeat", "string ncopies", repeat),
    ("adjustl", "string", adjust_left),
    ("adjustr", "string", adjust_right),
    ("index", "string substring back? kind?", search),
    ("scan verify", "string set back? kind?", search),
    ("lge", "string_a string_b", |this, call| compare(this, call, Comparison::GreaterOrEqual)),
    ("lgt", "string_a string_b", |this, call| compare(this, call, Comparison::Greater)),
    ("lle", "string_a string_b", |this, call| compare(this, call, Comparison::LessOrEqual)),
    ("llt", "string_a string_b", |this, call| compare(this, call, Comparison::Less)),
];

fn whole(this: &mut Lowerer, call: &Invocation, number: Expr) -> Lowered<Value> {
    Ok(Value::Scalar(number.convert(this.integer_kind(call)?)))
}

fn trim(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let value = this.expression(call.required(0)?)?;
    if let Value::Text(text) = value {
        return Ok(Value::Text(text.trim_end_matches(' ').into()));
    }
    let chars = this.chars_of(value, call.span)?;
    this.trimmed(chars).map(Chars::value)
}

fn code(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let code = match this.expression(call.required(0)?)? {
        Value::Text(text) => Expr::i32(text.bytes().next().map_or(BLANK, i32::from)),
        value => this.chars_of(value, call.span)?.code(&Expr::i64(0), call.span),
    };
    whole(this, call, code)
}

fn character(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let code = this.integer(call.required(0)?)?.convert(Type::I32);
    match code.integer() {
        Some(code @ 0..128) => Ok(Value::Text(char::from(code as u8).to_string().into())),
        _ => this.new_chars(Expr::i64(1), Expr::i64(1), &|_| code.clone()),
    }
}

fn repeat(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let value = this.expression(call.required(0)?)?;
    let copies = this.index(call.required(1)?)?.max(Expr::i64(0));
    if let (Value::Text(text), Some(copies)) = (&value, copies.integer()) {
        let length = this.constant_length(copies.saturating_mul(text.len() as i64), call.span)?;
        return Ok(Value::Text(text.repeat(length / text.len().max(1)).into()));
    }
    let chars = this.chars_of(value, call.span)?;
    let (length, each) = (chars.length.clone() * copies, chars.length.clone().max(Expr::i64(1)));
    this.new_chars(length.clone(), length, &|at| {
        chars.code(&(at.clone() - at.clone() / each.clone() * each.clone()), call.span)
    })
}

fn adjust_left(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let chars = this.chars(call.required(0)?)?;
    let blanks = this.over_chars(chars.room.clone(), Expr::i64(0), &|count, at| {
        let leads = equal(count.clone(), at.clone())
            .and_then(equal(chars.code(at, call.span), Expr::i32(BLANK)));
        count + leads.convert(Type::I64)
    })?;
    this.new_chars(chars.length.clone(), chars.room.clone(), &|at| {
        chars.code_after(at, blanks.clone(), call.span)
    })
}

fn adjust_right(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let chars = this.chars(call.required(0)?)?;
    let blanks = chars.length.clone() - this.trimmed(chars.clone())?.length;
    this.new_chars(chars.length.clone(), chars.room.clone(), &|at| {
        Expr::select(
            less(at.clone(), blanks.clone()),
            Expr::i32(BLANK),
            chars.code_after(at, Expr::i64(0) - blanks.clone(), call.span),
        )
    })
}

/// The first or last place where a substring starts, or a character is or is not in a set.
fn search(this: &mut Lowerer, call: &Invocation) -> Lowered<Value> {
    let (text, sought) = (this.chars(call.required(0)?)?, this.chars(call.required(1)?)?);
    let back = call.optional("back").map_or(Ok(Expr::bool(false)), |it| this.logical(it))?;
    let (found, span) = (this.variable_holding(Expr::i64(0)), call.span);
    this.for_each_index(&[text.room.clone() + Expr::i64(1)], |this, index| {
        let (start, is_index) = (&index[0], &*call.name.key == "index");
        // For a substring, whether any character differs. For a set, whether any is the same.
        let any = this.over_chars(sought.room.clone(), Expr::bool(false), &|any, at| {
            let holds = match is_index {
                true => {
                    differ(text.code(&(start.clone() + at.clone()), span), sought.code(at, span))
                }
                false => equal(text.code(start, span), sought.code(at, span)),
            };
            any.or_else(less(at.clone(), sought.length.clone()).and_then(holds))
        })?;
        let end = start.clone() + if is_index { sought.length.clone() } else { Expr::i64(1) };
        let is_hit = not(less(text.length.clone(), end)).and_then(if &*call.name.key == "scan" {
            any
        } else {
            not(any)
        });
        let is_wanted = back.or_else(equal(found.into(), Expr::i64(0)));
        this.set(
            found,
            Expr::select(is_hit.and_then(is_wanted), start.clone() + Expr::i64(1), found.into()),
        );
        Ok(())
    })?;
    whole(this, call, found.into())
}

fn compare(this: &mut Lowerer, call: &Invocation, comparison: Comparison) -> Lowered<Value> {
    let (a, b) = (this.expression(call.required(0)?)?, this.expression(call.required(1)?)?);
    this.compare_text(comparison, a, b, call.span).map(Value::Scalar)
}
