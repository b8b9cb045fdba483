//! Text in memory, a byte for each character.
//!
//! Operations are plain loops, of constant length wherever the variables' lengths are constant, so
//! a forecast can follow them.

use super::element::Element;
use super::reference::{Operand, Reference};
use super::value::Value;
use super::{Lowered, Lowerer};
use crate::ir::{BinaryOp, Comparison, Dimension, Expr, Place, Span, StmtKind, Type, View};
use crate::syntax::formulas::{differ, less};
use crate::syntax::fortran::tree::{self, Argument, ExprKind, Operator, Triplet};
use std::rc::Rc;

pub const BLANK: i32 = b' ' as i32;

#[derive(Clone)]
pub struct Chars {
    pub name: Rc<str>,
    pub address: Expr,
    pub length: Expr,
    /// At least the length, and more often a constant.
    pub room: Expr,
}

impl Chars {
    /// Counted from zero.
    pub fn place(&self, index: Expr, span: Span) -> Place {
        let dimensions =
            vec![Dimension { lower: Expr::i64(1), extent: None, stride_bytes: Expr::i64(1) }];
        let view = View {
            name: self.name.clone(),
            base: self.address.clone(),
            element_bytes: 1,
            dimensions,
        };
        Place {
            view: Rc::new(view),
            subscripts: vec![index + Expr::i64(1)],
            member_offset: 0,
            ty: Type::I8,
            span,
        }
    }

    /// A character's code, or past the end a blank.
    pub fn code(&self, index: &Expr, span: Span) -> Expr {
        let code = Expr::binary(
            BinaryOp::And,
            Expr::load(self.place(index.clone(), span)),
            Expr::i32(255),
        );
        Expr::select(less(index.clone(), self.length.clone()), code, Expr::i32(BLANK))
    }

    /// The same, a computed number of characters further on.
    pub fn code_after(&self, index: &Expr, shift: Expr, span: Span) -> Expr {
        // As a plain sum, the shift would have to be known before the loop could be forecast.
        let moved = (index.clone() + shift).max(Expr::i64(0));
        self.code(&moved, span)
    }

    /// As the runtime takes it.
    pub fn arguments(&self) -> Vec<Expr> {
        vec![self.address.clone(), self.length.clone()]
    }

    pub fn value(self) -> Value {
        Value::Chars(Rc::new(self))
    }
}

impl Lowerer {
    pub fn constant_chars(&mut self, text: &str) -> Chars {
        let address =
            if text.is_empty() { Expr::null() } else { self.program.literal(text.as_bytes()) };
        let length = Expr::i64(text.len() as i64);
        Chars { name: "a literal".into(), address, room: length.clone(), length }
    }

    pub fn chars_of(&mut self, value: Value, span: Span) -> Lowered<Chars> {
        match value {
            Value::Text(text) => Ok(self.constant_chars(&text)),
            Value::Chars(chars) => Ok(Chars::clone(&chars)),
            Value::Compound(it) if it.element.length().is_some() => {
                Err(self.not_simulated(span, "An array of text in this place"))
            }
            _ => Err(self.invalid(span, "Text is needed here.", "Put it in quotes.")),
        }
    }

    pub fn chars(&mut self, expr: &tree::Expr) -> Lowered<Chars> {
        let value = self.expression(expr)?;
        self.chars_of(value, expr.span)
    }

    /// A character variable that the program may change here.
    pub fn assignable_chars(&mut self, expr: &tree::Expr) -> Lowered<Chars> {
        let target = self.assignable(expr)?;
        let value = self.read(Operand::Variable(target))?;
        self.chars_of(value, expr.span)
    }

    /// Stores each character of `target`, given its index.
    pub fn fill_chars(&mut self, target: &Chars, code: &dyn Fn(&Expr) -> Expr) -> Lowered<()> {
        self.for_each_index(std::slice::from_ref(&target.length), |this, index| {
            this.emit(StmtKind::Store(target.place(index[0].clone(), this.span), code(&index[0])));
            Ok(())
        })
    }

    /// Cuts or pads, as an assignment does.
    pub fn copy_chars(&mut self, to: &Chars, from: &Chars) -> Lowered<()> {
        let span = self.span;
        // A bare load carries "unset" along, where a computed value would use it.
        self.fill_chars(to, &|at| {
            Expr::select(
                less(at.clone(), from.length.clone()),
                Expr::load(from.place(at.clone(), span)),
                Expr::i32(BLANK),
            )
        })
    }

    /// Text that lasts until the end of the statement.
    pub fn new_chars(
        &mut self,
        length: Expr,
        room: Expr,
        code: &dyn Fn(&Expr) -> Expr,
    ) -> Lowered<Value> {
        let array = self.temporary_of(Element::Characters(room), Vec::new());
        let room = array.element.bytes();
        let chars = Chars {
            name: array.view.name.clone(),
            address: array.address(),
            length: room.clone(),
            room,
        };
        self.fill_chars(&chars, code)?;
        Ok(Chars { length: self.pin(length), ..chars }.value())
    }

    /// Runs `step` on a running value for each index below `count`.
    pub fn over_chars(
        &mut self,
        count: Expr,
        start: Expr,
        step: &dyn Fn(Expr, &Expr) -> Expr,
    ) -> Lowered<Expr> {
        let result = self.variable_holding(start);
        self.for_each_index(&[count], |this, index| {
            this.set(result, step(result.into(), &index[0]));
            Ok(())
        })?;
        Ok(result.into())
    }

    pub fn trimmed(&mut self, chars: Chars) -> Lowered<Chars> {
        let span = self.span;
        let length = self.over_chars(chars.room.clone(), Expr::i64(0), &|length, at| {
            Expr::select(
                differ(chars.code(at, span), Expr::i32(BLANK)),
                at.clone() + Expr::i64(1),
                length,
            )
        })?;
        Ok(Chars { length, ..chars })
    }

    pub fn substring(
        &mut self,
        whole: Operand,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Operand> {
        let (
            Some(length),
            [Argument { value: tree::Expr { kind: ExprKind::Range(range), .. }, .. }],
        ) = (whole.element().length().cloned(), arguments)
        else {
            return Err(match whole.rank() {
                0 => self.no_such_part(span),
                _ => self.not_simulated(span, "Subscripts on a section or on a component of one"),
            });
        };
        let Triplet { first, last, step: None } = &**range else {
            return Err(self.no_such_part(span));
        };
        let skipped = first.as_ref().map_or(Ok(Expr::i64(1)), |it| self.index(it))? - Expr::i64(1);
        let last = last.as_ref().map_or(Ok(length.clone()), |it| self.index(it))?;
        if let (Operand::Value(Value::Text(text)), Some(from), Some(to)) =
            (&whole, skipped.integer(), last.integer())
            && let Some(part) = text.get(from as usize..to as usize)
        {
            return Ok(Operand::Value(Value::Text(part.into())));
        }
        let is_single = matches!(&**range, Triplet { first: Some(a), last: Some(b), .. } if a.as_name().is_some_and(|a| b.as_name().is_some_and(|b| a.key == b.key)));
        let own = if is_single {
            Expr::i64(1)
        } else {
            (last.clone() - skipped.clone()).max(Expr::i64(0))
        };
        let value = self.read(whole.clone())?;
        let chars = self.chars_of(value, span)?;
        if !self.on_device() {
            let outside = less(skipped.clone(), Expr::i64(0)).or_else(less(length, last));
            self.fail_if(
                less(Expr::i64(0), own.clone()).and_then(outside),
                "This substring reaches outside its text.",
            );
        }
        let (element, address) =
            (Element::Characters(self.pin(own)), chars.address.offset(skipped));
        let Operand::Variable(variable) = whole else {
            return Ok(Operand::Value(element.value_at(&chars.name, address)));
        };
        let mut part = self.array_at(&chars.name, element, address, Vec::new());
        part.access = variable.access();
        Ok(Operand::Variable(Reference::to_all(Rc::new(part), span)))
    }

    pub fn text_operation(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        span: Span,
    ) -> Lowered<Value> {
        if let Operator::Compare(comparison) = operator {
            return self.compare_text(comparison, left, right, span).map(Value::Scalar);
        }
        let (a, b) = (self.chars_of(left, span)?, self.chars_of(right, span)?);
        self.new_chars(
            a.length.clone() + b.length.clone(),
            a.room.clone() + b.room.clone(),
            &|at| {
                Expr::select(
                    less(at.clone(), a.length.clone()),
                    a.code(at, span),
                    b.code_after(at, Expr::i64(0) - a.length.clone(), span),
                )
            },
        )
    }

    /// The shorter is taken to end in blanks.
    pub fn compare_text(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        span: Span,
    ) -> Lowered<Expr> {
        let order = if let (Value::Text(a), Value::Text(b)) = (&left, &right) {
            let code = |text: &str, at| text.as_bytes().get(at).map_or(BLANK, |it| i32::from(*it));
            Expr::i32(
                (0..a.len().max(b.len()))
                    .map(|at| code(a, at) - code(b, at))
                    .find(|it| *it != 0)
                    .unwrap_or(0),
            )
        } else {
            let (a, b) = (self.chars_of(left, span)?, self.chars_of(right, span)?);
            self.over_chars(a.room.clone().max(b.room.clone()), Expr::i32(0), &|order, at| {
                Expr::select(
                    differ(order.clone(), Expr::i32(0)),
                    order,
                    a.code(at, span) - b.code(at, span),
                )
            })?
        };
        Ok(Expr::compare(comparison, order, Expr::i32(0)))
    }

    pub fn merge_text(
        &mut self,
        mask: Expr,
        first: Value,
        second: Value,
        span: Span,
    ) -> Lowered<Value> {
        let (a, b) = (self.chars_of(first, span)?, self.chars_of(second, span)?);
        self.new_chars(a.length.clone(), a.room.clone(), &|at| {
            Expr::select(mask.clone(), a.code(at, span), b.code(at, span))
        })
    }
}
