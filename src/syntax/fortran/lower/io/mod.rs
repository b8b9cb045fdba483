//! Input and output statements, as calls to the runtime.

mod namelist;
mod transfer;

pub use namelist::Group;

use super::value::Value;
use super::{Lowered, Lowerer};
use crate::ir::{Catches, Expr, Motion, Record, Type};
use crate::syntax::formulas::{differ, equal, less};
use crate::syntax::fortran::tree::{self, ExprKind, Io, IoVerb};
use crate::syntax::words::has_word;

/// A statement's controls, by name.
struct Controls<'t> {
    io: &'t Io,
    names: Vec<&'static str>,
    values: Vec<Option<&'t tree::Expr>>,
}

impl<'t> Controls<'t> {
    fn get(&self, name: &str) -> Option<&'t tree::Expr> {
        self.values[self.names.iter().position(|own| own.trim_end_matches('?') == name)?]
    }

    fn catches(&self) -> Catches {
        let has = |name| self.get(name).or(self.get("iostat")).is_some();
        Catches { errors: has("err"), ends: has("end") || has("eor") }
    }

    /// The types of a call's last results: a status, if the program looks at it.
    fn status(&self) -> &'static [Type] {
        if self.catches() == Catches::default() { &[] } else { &[Type::I32] }
    }
}

impl Lowerer {
    pub fn io(&mut self, io: &Io) -> Lowered<()> {
        let (verb, own, refused) = match io.verb {
            IoVerb::Write => (
                "write",
                "unit fmt? advance? rec? pos? nml?",
                "asynchronous decimal delim id round sign",
            ),
            IoVerb::Read => (
                "read",
                "unit fmt? advance? rec? pos? end? eor? nml?",
                "asynchronous blank decimal id pad round size",
            ),
            IoVerb::Open => (
                "open",
                "unit? newunit? file? status? access? action? position? form? recl? encoding?",
                "asynchronous blank convert decimal delim pad round sign",
            ),
            IoVerb::Close => ("close", "unit status?", ""),
            IoVerb::Inquire => (
                "inquire",
                "unit? file? exist? opened? number? size? pos? iolength?",
                "access action direct form formatted name named nextrec position read readwrite recl sequential stream unformatted write",
            ),
            IoVerb::Flush => ("flush", "unit", ""),
            IoVerb::Rewind => ("rewind", "unit", ""),
            IoVerb::Backspace => ("backspace", "unit", ""),
            IoVerb::EndFile => ("endfile", "unit", ""),
        };
        let mut keywords = io.controls.iter().filter_map(|control| control.keyword.as_ref());
        if let Some(name) = keywords.find(|name| has_word(refused, &name.key)) {
            return Err(self.not_simulated(name.span, &format!("`{name}=`")));
        }
        let names: Vec<&str> = own.split(' ').chain(["iostat?", "iomsg?", "err?"]).collect();
        let controls = &Controls {
            io,
            values: self.match_arguments(verb, &names, &io.controls, self.span)?,
            names,
        };
        let before = self.temporaries.len();
        let status = match io.verb {
            IoVerb::Write | IoVerb::Read => match self.group(controls)? {
                Some(group) => Some(self.transfer_group(controls, &group)?),
                None => self.transfer(controls)?,
            },
            IoVerb::Open => self.open(controls)?,
            IoVerb::Close => {
                let arguments =
                    [vec![self.unit_number(controls)?], self.control_text(controls, "status")?]
                        .concat();
                self.library(Record::Close, arguments, controls.status()).pop()
            }
            IoVerb::Inquire => self.inquire(controls).map(|()| None)?,
            // Nothing is buffered, so there is nothing to flush.
            IoVerb::Flush => self.unit_number(controls).map(|_| None)?,
            IoVerb::Rewind => self.move_in_file(controls, Motion::Rewind)?,
            IoVerb::Backspace => self.move_in_file(controls, Motion::Backspace)?,
            IoVerb::EndFile => self.move_in_file(controls, Motion::EndFile)?,
        };
        self.free_temporaries(before);
        self.conclude(controls, status.unwrap_or(Expr::i32(0)))
    }

    /// Acts on `iostat=`, `iomsg=` and the labels.
    fn conclude(&mut self, controls: &Controls, status: Expr) -> Lowered<()> {
        self.set_result(controls.get("iostat"), Value::Scalar(status.clone()))?;
        if let Some(message) = controls.get("iomsg") {
            self.when(differ(status.clone(), Expr::i32(0)), |this| {
                let target = this.assignable_chars(message)?;
                this.library(Record::Message, target.arguments(), &[]);
                Ok(())
            })?;
        }
        let is = |code| equal(status.clone(), Expr::i32(code));
        for (name, condition) in
            [("end", is(-1)), ("eor", is(-2)), ("err", less(Expr::i32(0), status.clone()))]
        {
            match (controls.get(name), controls.io.label(name)) {
                (_, Some(label)) => self.when(condition, |this| this.goto(label))?,
                (Some(written), _) => {
                    return Err(self.invalid(
                        written.span,
                        format!("`{name}=` takes a statement's label."),
                        "For a status, use `iostat=`.",
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn unit_number(&mut self, controls: &Controls) -> Lowered<Expr> {
        match controls.get("unit") {
            None => Ok(Expr::i32(Record::NEW_UNIT)),
            Some(tree::Expr { kind: ExprKind::Star, .. }) => {
                Ok(Expr::i32(if controls.io.verb == IoVerb::Read { 5 } else { 6 }))
            }
            Some(unit) => Ok(self.integer(unit)?.convert(Type::I32)),
        }
    }

    /// Empty if it is left out.
    fn control_text(&mut self, controls: &Controls, name: &str) -> Lowered<Vec<Expr>> {
        Ok(match controls.get(name) {
            Some(written) => self.chars(written)?,
            None => self.constant_chars(""),
        }
        .arguments())
    }

    fn check_one_of(&mut self, controls: &Controls, [a, b]: [&str; 2]) -> Lowered<()> {
        match controls.get(a).is_some() == controls.get(b).is_some() {
            true => Err(self.invalid(
                self.span,
                format!("This takes either `{a}=` or `{b}=`."),
                "Give one of them.",
            )),
            false => Ok(()),
        }
    }

    fn open(&mut self, controls: &Controls) -> Lowered<Option<Expr>> {
        self.check_one_of(controls, ["unit", "newunit"])?;
        let mut arguments = vec![
            self.unit_number(controls)?,
            controls.get("recl").map_or(Ok(Expr::i64(0)), |it| self.index(it))?,
        ];
        for name in ["file", "status", "access", "action", "position"] {
            arguments.extend(self.control_text(controls, name)?);
        }
        // Each statement says for itself whether it has a format.
        self.control_text(controls, "form")?;
        let word = |name| match &controls.get(name)?.kind {
            ExprKind::Text(text) => Some(text.trim().to_ascii_lowercase()),
            _ => Some(String::new()),
        };
        let is_input = match (word("status").as_deref(), word("action").as_deref()) {
            (_, Some("read")) => true,
            (Some("old"), None) => word("position").is_none(),
            _ => false,
        };
        let open = Record::Open { is_input, catches: controls.catches() };
        let mut results = self.library(open, arguments, &[Type::I32; 2]);
        self.set_result(controls.get("newunit"), Value::Scalar(results.remove(0)))?;
        Ok(results.pop())
    }

    fn move_in_file(&mut self, controls: &Controls, motion: Motion) -> Lowered<Option<Expr>> {
        let unit = self.unit_number(controls)?;
        Ok(self
            .library(Record::Move(motion, controls.catches()), vec![unit], controls.status())
            .pop())
    }

    fn inquire(&mut self, controls: &Controls) -> Lowered<()> {
        if let Some(length) = controls.get("iolength") {
            let mut bytes = Expr::i64(0);
            for item in &controls.io.items {
                let value = self.probe(|this| this.expression(item))?.1;
                bytes = bytes + value.element().bytes() * super::value::size_of(value.extents());
            }
            return self.set_result(Some(length), Value::Scalar(bytes));
        }
        self.check_one_of(controls, ["unit", "file"])?;
        let arguments =
            [vec![self.unit_number(controls)?], self.control_text(controls, "file")?].concat();
        let answers = self.library(
            Record::Inquire,
            arguments,
            &[Type::Bool, Type::Bool, Type::I32, Type::I64, Type::I64],
        );
        let mut named = ["exist", "opened", "number", "size", "pos"].into_iter().zip(answers);
        named.try_for_each(|(name, answer)| {
            self.set_result(controls.get(name), Value::Scalar(answer))
        })
    }
}
