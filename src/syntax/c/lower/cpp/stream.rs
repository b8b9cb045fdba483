//! `std::cout`, `std::cerr` and `std::cin`, as calls of `printf` and `scanf`.

use crate::ir::{BinaryOp, Comparison, Expr, Span, Stdio, Type, Var};
use crate::syntax::c::lower::library::STDIN;
use crate::syntax::c::lower::term::{Scalar, Term};
use crate::syntax::c::lower::types::Ty;
use crate::syntax::c::lower::{Lowered, Lowerer};
use crate::syntax::c::tree::{self, Basic, ExprKind, Name, Operator, unqualified};
use crate::syntax::formulas::equal;

const STREAMS: [(&str, i64); 4] =
    [("cin", STDIN), ("cout", STDIN + 1), ("cerr", STDIN + 2), ("clog", STDIN + 2)];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Width,
    Digits,
    Fill,
    Notation,
    IsLeft,
    IsWorded,
    IsHex,
}

const DEFAULTS: [i32; 7] = [0, 6, b' ' as i32, 0, 0, 0, 0];
const SETTERS: [(&str, &str, Setting); 3] = [
    ("setw", "width", Setting::Width),
    ("setprecision", "precision", Setting::Digits),
    ("setfill", "fill", Setting::Fill),
];
const FLAGS: [(&str, Setting, i32); 9] = [
    ("defaultfloat", Setting::Notation, 0),
    ("fixed", Setting::Notation, 1),
    ("scientific", Setting::Notation, 2),
    ("right", Setting::IsLeft, 0),
    ("left", Setting::IsLeft, 1),
    ("noboolalpha", Setting::IsWorded, 0),
    ("boolalpha", Setting::IsWorded, 1),
    ("dec", Setting::IsHex, 0),
    ("hex", Setting::IsHex, 1),
];

impl Lowerer {
    /// The name without its namespace, unless the program has a meaning of its own for it.
    fn standard_name<'a>(&self, written: &'a tree::Expr) -> Option<&'a str> {
        written
            .name()
            .filter(|it| !self.is_own(it) && self.candidates(it).is_empty())
            .map(|it| unqualified(it))
    }

    /// The stream at the start of a chain of `<<` or `>>`.
    fn stream_of(&self, written: &tree::Expr) -> Option<i64> {
        if let ExprKind::Binary(
            Operator::Arithmetic(BinaryOp::ShiftLeft | BinaryOp::ShiftRight),
            first,
            _,
        ) = &written.kind
        {
            return self.stream_of(first);
        }
        let name = self.frame.dialect.is_cpp().then(|| self.standard_name(written))??;
        STREAMS.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// `None` unless this is input or output. Input's value is whether it worked.
    pub fn streamed(
        &mut self,
        op: BinaryOp,
        before: &tree::Expr,
        item: &tree::Expr,
    ) -> Option<Lowered<Term>> {
        let stream = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
            .then(|| self.stream_of(before))??;
        Some(self.check_on_host("std::cout", before.span).and_then(|()| {
            if (stream == STDIN) != (op == BinaryOp::ShiftRight) {
                let message = "These arrows point the wrong way for this stream.";
                return self.invalid(item.span, message, "Write `cout << x`, or `cin >> x`.");
            } else if before.name().is_none() {
                self.effect(before)?;
            }
            if stream == STDIN {
                self.extract(item)
            } else {
                self.insert(stream, item).map(|()| Term::NOTHING)
            }
        }))
    }

    pub fn stream_method(
        &mut self,
        whole: &tree::Expr,
        name: &Name,
        given: &[tree::Expr],
    ) -> Option<Lowered<Term>> {
        let stream = whole.name().and(self.stream_of(whole))?;
        let done = match (SETTERS.iter().find(|it| *it.1 == *name.text), given) {
            (Some(setter), [value]) => self.choose_style(stream, setter.2, value),
            _ if &*name.text == "flush" => Ok(()),
            _ => self.not_simulated(name.span, &format!("A stream's `{}`", name.text)),
        };
        Some(done.map(|()| Term::NOTHING))
    }

    /// It starts as zero, so it holds the setting's distance from its default.
    fn style_variable(&mut self, stream: i64, setting: Setting) -> Var {
        let known = self.cpp.styles.get(&(stream, setting)).copied();
        let var = known.unwrap_or_else(|| self.variable(None, Type::I32, true));
        *self.cpp.styles.entry((stream, setting)).or_insert(var)
    }

    /// A constant, if the program has no word that could change it.
    fn style(&mut self, stream: i64, setting: Setting) -> Expr {
        let flags = FLAGS.iter().filter(|it| it.1 == setting).map(|it| it.0);
        let mut words =
            SETTERS.iter().filter(|it| it.2 == setting).flat_map(|it| [it.0, it.1]).chain(flags);
        let default = Expr::i32(DEFAULTS[setting as usize]);
        match words.any(|word| {
            self.everywhere.uses(word).is_some() || self.everywhere.methods.contains(word)
        }) {
            true => Expr::from(self.style_variable(stream, setting)) + default,
            false => default,
        }
    }

    fn set_style(&mut self, stream: i64, setting: Setting, value: Expr) {
        let var = self.style_variable(stream, setting);
        self.set(var, value - Expr::i32(DEFAULTS[setting as usize]));
    }

    fn choose_style(&mut self, stream: i64, setting: Setting, value: &tree::Expr) -> Lowered<()> {
        self.converted(value, &Ty::INT, None).map(|value| self.set_style(stream, setting, value))
    }

    /// The text that a setting picks, counting from 0.
    fn picked(&mut self, stream: i64, setting: Setting, texts: &[&str]) -> Expr {
        let style = self.style(stream, setting);
        self.pick(style, texts)
    }

    fn pick(&mut self, which: Expr, texts: &[&str]) -> Expr {
        let mut texts =
            texts.iter().map(|text| self.program.literal(&[text.as_bytes(), &[0]].concat()));
        let first = texts.next().unwrap_or_else(Expr::null);
        (1..).zip(texts).fold(first, |rest, (at, text)| {
            Expr::select(equal(which.clone(), Expr::i32(at)), text, rest)
        })
    }

    fn insert(&mut self, stream: i64, item: &tree::Expr) -> Lowered<()> {
        let (callee, given) = if let ExprKind::Call(callee, given) = &item.kind {
            (&**callee, &given[..])
        } else {
            (item, &[][..])
        };
        match (self.standard_name(callee).unwrap_or_default(), given) {
            ("flush", []) => {}
            ("endl", []) => {
                let format = self.pick(Expr::i32(0), &["\n"]);
                self.print_to(stream, format, Vec::new())?;
            }
            (name, []) if let Some(flag) = FLAGS.iter().find(|it| it.0 == name) => {
                self.set_style(stream, flag.1, Expr::i32(flag.2))
            }
            (name, [value]) if let Some(setter) = SETTERS.iter().find(|it| it.0 == name) => {
                self.choose_style(stream, setter.2, value)?
            }
            _ => {
                let value = self.value(item)?;
                let (format, values) = self.formatted(stream, value, item.span)?;
                self.field(stream, format, values)?;
            }
        }
        Ok(())
    }

    /// A format, and what it takes after its width.
    fn formatted(&mut self, stream: i64, value: Scalar, span: Span) -> Lowered<(Expr, Vec<Expr>)> {
        let (expr, zero) = (self.steady(value.expr), Expr::i32(0));
        Ok(match (&value.ty, value.ty.integer()) {
            (Ty::Basic(Basic::Bool), _) => {
                let which = self.style(stream, Setting::IsWorded) * Expr::i32(2) + expr;
                (self.pick(zero, &["%*s"]), vec![self.pick(which, &["0", "1", "false", "true"])])
            }
            (_, Some(it)) if it.bytes == 1 => (self.pick(zero, &["%*c"]), vec![expr]),
            (_, Some(it)) => {
                let size = ["h", "", "l"][it.bytes.ilog2() as usize - 1];
                let formats = [if it.signed { 'd' } else { 'u' }, 'x']
                    .map(|letter| format!("%*{size}{letter}"));
                (self.picked(stream, Setting::IsHex, &[&formats[0], &formats[1]]), vec![expr])
            }
            (Ty::Pointer(target), _) => {
                let is_text = target.stored() == Some(Type::I8);
                (self.pick(zero, &[if is_text { "%*s" } else { "%*p" }]), vec![expr])
            }
            (Ty::Basic(_), _) => {
                let values = vec![self.style(stream, Setting::Digits), expr.convert(Type::F64)];
                (self.picked(stream, Setting::Notation, &["%*.*g", "%*.*f", "%*.*e"]), values)
            }
            _ => {
                return self.invalid(
                    span,
                    "A stream cannot print this.",
                    "Print a number or a string.",
                );
            }
        })
    }

    fn print_to(&mut self, stream: i64, format: Expr, values: Vec<Expr>) -> Lowered<()> {
        let function = Stdio::Print(values.iter().map(Expr::ty).collect());
        self.ask(function.into(), [vec![Expr::i64(stream), format], values].concat(), Ty::INT)
            .map(drop)
    }

    /// Prints one item in the width that has been asked for, which then lapses.
    fn field(&mut self, stream: i64, format: Expr, mut values: Vec<Expr>) -> Lowered<()> {
        let [width, fill, is_left] =
            [Setting::Width, Setting::Fill, Setting::IsLeft].map(|it| self.style(stream, it));
        let is_left = Expr::compare(Comparison::NotEqual, is_left, Expr::i32(0));
        if fill.constant().is_some() {
            values.insert(0, Expr::select(is_left, Expr::i32(0) - width.clone(), width.clone()));
            self.print_to(stream, format, values)?;
        } else {
            values.insert(0, Expr::i32(0));
            let (measure, length) = (
                Stdio::Format(values.iter().map(Expr::ty).collect()),
                self.program.temporary(Type::I32),
            );
            self.serve(
                measure.into(),
                [vec![Expr::null(), Expr::i64(0), format.clone()], values.clone()].concat(),
                vec![length],
            );
            let (spare, letter) = (
                (width.clone() - length.into()).convert(Type::I64),
                self.pick(Expr::i32(0), &["%c"]),
            );
            let pad = |this: &mut Self, count| {
                this.repeat(count, &mut |this, _| {
                    this.print_to(stream, letter.clone(), vec![fill.clone()])
                })
            };
            pad(self, Expr::select(is_left.clone(), Expr::i64(0), spare.clone()))?;
            self.print_to(stream, format, values)?;
            pad(self, Expr::select(is_left, spare, Expr::i64(0)))?;
        }
        if width.constant().is_none() {
            self.set_style(stream, Setting::Width, Expr::i32(0));
        }
        Ok(())
    }

    fn extract(&mut self, item: &tree::Expr) -> Lowered<Term> {
        let (ty, span) = (self.probe(item)?.ty, item.span);
        let at = |kind| tree::Expr { kind, span };
        let address = item.clone().prefixed(tree::Prefix::Address);
        let (format, target) = match (&ty, ty.stored()) {
            (Ty::Array(element, _) | Ty::Pointer(element), _)
                if element.stored() == Some(Type::I8) =>
            {
                ("%s", item.clone())
            }
            (Ty::Basic(Basic::Bool), _) => ("%hhd", address),
            (_, Some(Type::I8)) => (" %c", address),
            (_, Some(Type::I16)) => ("%hd", address),
            (_, Some(Type::I32)) => ("%d", address),
            (_, Some(Type::I64)) => ("%ld", address),
            (_, Some(Type::F32)) => ("%f", address),
            (_, Some(Type::F64)) => ("%lf", address),
            _ => {
                return self.invalid(
                    span,
                    "A stream cannot read this.",
                    "Read a number or a word.",
                );
            }
        };
        let given = [at(ExprKind::Text(format.as_bytes().into())), target];
        let count = self.call(&at(ExprKind::Name("std::scanf".into())), &given, span)?;
        Ok(Scalar::int(equal(self.load(&count, span)?.expr, Expr::i32(1))).into())
    }
}
