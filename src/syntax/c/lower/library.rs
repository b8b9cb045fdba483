//! Calls of the standard library, and of the OpenACC and OpenMP runtimes.
//!
//! Most of the library is written in C, over a few calls that the runtime serves. Such a function
//! is read and lowered in place of each call, so its findings point at the user's own line.

use super::call::as_value;
use super::cpp::Instance;
use super::declare::Symbol;
use super::function::Written;
use super::memory::{Contents, is_allocator};
use super::term::{Form, Scalar, Term};
use super::types::Ty;
use super::usage::Usage;
use super::{Lowered, Lowerer, Reported, maths};
use crate::ir::{Expr, Library, Span, Stdio, StmtKind, System, Type, UnaryOp, Var};
use crate::syntax::c::tree::{self, Basic, ExprKind, Item};
use crate::syntax::c::{Dialect, lexer, parser};
use crate::syntax::directive::routines::Routine;
use crate::syntax::words::has_word;

const SOURCE: &str = include_str!("../../../../static/include/library.c");
const PRINTERS: &str = "printf fprintf sprintf snprintf";
const SCANNERS: &str = "scanf fscanf sscanf";
/// The pointer that `<stdio.h>` defines as `stdin`. `stdout` is the next.
pub const STDIN: i64 = 1;

/// What the runtime serves, with its parameters and result: `p`ointer, `i`nt, `l`ong or `d`ouble.
/// A `FILE *` is passed as a `long`.
fn served(name: &str) -> Option<(Library, &'static str, &'static str)> {
    Some(match name {
        "__now" => (System::Now.into(), "", "d"),
        "__sleep" => (System::Sleep.into(), "d", ""),
        "__count_arguments" => (System::ArgumentCount.into(), "", "i"),
        "__argument" => (System::Argument.into(), "pil", ""),
        "__copy" => (System::Copy { to_and_from: None }.into(), "ppl", ""),
        "__fill" => (System::Fill.into(), "pil", ""),
        "__open" => (Stdio::Open.into(), "pp", "l"),
        "__create" => (Stdio::Create.into(), "pp", "l"),
        "fclose" => (Stdio::Close.into(), "l", "i"),
        "__write" => (Stdio::Write.into(), "pll", "l"),
        "__read" => (Stdio::Read.into(), "plil", "l"),
        "fgetc" | "getc" => (Stdio::Get.into(), "l", "i"),
        "fseek" => (Stdio::Seek.into(), "lli", "i"),
        "ftell" => (Stdio::Tell.into(), "l", "l"),
        "feof" => (Stdio::AtEnd.into(), "l", "i"),
        "srand" | "srandom" => (Stdio::Seed.into(), "i", ""),
        "rand" | "random" => (Stdio::Random.into(), "", "i"),
        "srand48" => (Stdio::Seed48.into(), "l", ""),
        "__random48" => (Stdio::Random48.into(), "", "l"),
        _ => return None,
    })
}

fn lettered(letter: char) -> Ty {
    match letter {
        'p' => Ty::VOID.pointer(),
        'i' => Ty::INT,
        'l' => Ty::LONG,
        _ => Ty::DOUBLE,
    }
}

fn seen_as(ty: Type) -> Ty {
    match ty {
        Type::Pointer => Ty::VOID.pointer(),
        Type::I64 => Ty::LONG,
        Type::F64 => Ty::DOUBLE,
        _ => Ty::INT,
    }
}

/// A definition starts at the left margin, and its other lines are indented or close it.
pub fn definitions(source: &'static str, name: &str) -> Vec<&'static str> {
    let (mut start, mut found) = (0, Vec::new());
    for first in source.split_inclusive('\n') {
        start += first.len();
        let head = first.split_once('(').filter(|_| !first.starts_with([' ', '/']));
        if head.and_then(|head| head.0.rsplit([' ', '*', '&']).next()) == Some(name) {
            let rest =
                source[start..].split_inclusive('\n').take_while(|it| it.starts_with([' ', '}']));
            found.push(&source[start - first.len()..start + rest.map(str::len).sum::<usize>()]);
        }
    }
    found
}

fn source_of(name: &str) -> Option<&'static str> {
    definitions(SOURCE, name).pop()
}

/// Whether it is a function of the library's, none of which keeps an address that it is given.
pub fn borrows(name: &str) -> bool {
    let name = tree::unqualified(name);
    has_word(SCANNERS, name)
        || super::cuda::borrows(name)
        || maths::forms(name).any(|form| source_of(form.0).is_some())
}

impl Lowerer {
    pub fn serve(&mut self, function: Library, arguments: Vec<Expr>, results: Vec<Var>) {
        self.block.push(function.call(self.span, arguments, results));
    }

    pub fn ask(&mut self, function: Library, arguments: Vec<Expr>, ty: Ty) -> Lowered<Term> {
        let result = self.program.temporary(ty.held().ok_or(Reported)?);
        self.serve(function, arguments, vec![result]);
        Ok(Scalar { expr: result.into(), ty }.into())
    }

    /// `None` if the library has no such function.
    pub fn call_library(
        &mut self,
        name: &str,
        given: &[tree::Expr],
        span: Span,
    ) -> Option<Lowered<Term>> {
        let empties_file = |mode: &tree::Expr| matches!(&mode.kind, ExprKind::Text(mode) if mode.starts_with(b"w") && !mode.contains(&b'+'));
        let name = if name == "fopen" && given.last().is_some_and(empties_file) {
            "__fcreate"
        } else {
            name
        };
        let is_for_host = served(name).is_some()
            || has_word(PRINTERS, name)
            || has_word(SCANNERS, name)
            || name == "exit";
        if is_for_host
            && !has_word("printf __copy __fill __now", name)
            && let Err(fault) = self.check_on_host(name, span)
        {
            return Some(Err(fault));
        }
        if let Some((function, parameters, result)) = served(name) {
            let types: Vec<Ty> = parameters.chars().map(lettered).collect();
            return Some(self.arguments(given, &types, span).and_then(|values| {
                match result.chars().next() {
                    Some(letter) => return self.ask(function, values, lettered(letter)),
                    None => self.serve(function, values, Vec::new()),
                }
                Ok(Term::NOTHING)
            }));
        }
        Some(match (name, given) {
            _ if has_word(PRINTERS, name) => self.print(name, given, span),
            _ if has_word(SCANNERS, name) => self.scan(name, given, span),
            _ if is_allocator(name, given.len()) => self
                .fresh(name, given, &Ty::VOID, None)
                .map(|expr| Scalar { expr, ty: Ty::VOID.pointer() }.into()),
            ("abs", [value]) => self.magnitude(value, Ty::INT),
            ("labs" | "llabs", [value]) => self.magnitude(value, Ty::LONG),
            ("free", [pointer]) if self.has_other_memory() => self.free_pageable(pointer),
            ("free", [pointer]) => self.perform(pointer, Ty::VOID.pointer(), StmtKind::Free),
            ("exit" | "_exit", [status]) => self.perform(status, Ty::INT, StmtKind::Stop),
            ("__fail", [tree::Expr { kind: ExprKind::Text(message), .. }]) => {
                self.emit(StmtKind::Fail(String::from_utf8_lossy(message).into()));
                Ok(Term::NOTHING)
            }
            _ if let Some(routine) = Routine::named(name) => self.routine(routine, given, span),
            _ if maths::Function::named(name).is_some() => return None,
            _ => {
                let is_real = |source: &&str| source.starts_with("double");
                let (source, real) = maths::forms(name).find_map(|(stem, real)| {
                    Some((source_of(stem).filter(|it| stem == name || is_real(it))?, real))
                })?;
                self.read_library(source, Dialect::C, span)
                    .and_then(|it| self.inline(&it.into(), given, span))
                    .and_then(|result| match real {
                        Basic::Float => {
                            let expr = self.load(&result, span)?.expr.convert(Type::F32);
                            Ok(Scalar { expr, ty: Ty::FLOAT }.into())
                        }
                        _ => Ok(result),
                    })
            }
        })
    }

    fn magnitude(&mut self, value: &tree::Expr, ty: Ty) -> Lowered<Term> {
        Ok(Scalar { expr: Expr::unary(UnaryOp::Abs, self.converted(value, &ty, None)?), ty }.into())
    }

    fn perform(&mut self, value: &tree::Expr, ty: Ty, kind: fn(Expr) -> StmtKind) -> Lowered<Term> {
        let value = self.converted(value, &ty, None)?;
        self.emit(kind(value));
        Ok(Term::NOTHING)
    }

    fn routine(&mut self, routine: Routine, given: &[tree::Expr], span: Span) -> Lowered<Term> {
        let types: Vec<Ty> = routine.parameters.iter().map(|ty| seen_as(*ty)).collect();
        let values = self.arguments(given, &types, span)?;
        let name = given.first().and_then(tree::Expr::path).unwrap_or("device memory".into());
        let (block, result) = routine.lower(values, &name, self.span, &mut self.program);
        self.block.extend(block);
        Ok(result.map_or(Term::NOTHING, |value| {
            let ty = seen_as(value.ty());
            Scalar { expr: value.convert(ty.held().unwrap_or(Type::I32)), ty }.into()
        }))
    }

    /// The arguments up to the format, and those after it as C passes them.
    fn variadic(
        &mut self,
        given: &[tree::Expr],
        fixed: &str,
        span: Span,
    ) -> Lowered<[Vec<Expr>; 2]> {
        let (leading, others) = given.split_at(fixed.len().min(given.len()));
        let mut values = Vec::new();
        for argument in others.iter().rev() {
            let value = self.value(argument)?.expr;
            values.push(if value.ty().is_float() { value.convert(Type::F64) } else { value });
        }
        values.reverse();
        Ok([
            self.arguments(leading, &fixed.chars().map(lettered).collect::<Vec<_>>(), span)?,
            values,
        ])
    }

    fn print(&mut self, name: &str, given: &[tree::Expr], span: Span) -> Lowered<Term> {
        let (fixed, implied) = match name {
            "printf" => ("p", Some((0, STDIN + 1))),
            "fprintf" => ("lp", None),
            "sprintf" => ("pp", Some((1, i64::MAX))),
            _ => ("plp", None),
        };
        let [mut leading, values] = self.variadic(given, fixed, span)?;
        implied.into_iter().for_each(|(at, value)| leading.insert(at, Expr::i64(value)));
        let types = values.iter().map(Expr::ty).collect();
        let function =
            if name.starts_with('s') { Stdio::Format(types) } else { Stdio::Print(types) };
        self.ask(function.into(), [leading, values].concat(), Ty::INT)
    }

    fn scan(&mut self, name: &str, given: &[tree::Expr], span: Span) -> Lowered<Term> {
        let (fixed, function) = match name {
            "scanf" => ("p", Stdio::Scan),
            "fscanf" => ("lp", Stdio::Scan),
            _ => ("pp", Stdio::ScanText),
        };
        let [mut leading, targets] = self.variadic(given, fixed, span)?;
        leading.splice(0..0, (name == "scanf").then(|| Expr::i64(STDIN)));
        let count = self.ask(function.into(), leading, Ty::INT)?;
        for (target, written) in targets.into_iter().zip(&given[fixed.len()..]) {
            if target.ty() != Type::Pointer {
                let message = format!("`{name}` needs the address of what it reads into.");
                return self.invalid(written.span, &message, "Put `&` before it.");
            }
            self.serve(Stdio::Deliver.into(), vec![target], Vec::new());
        }
        Ok(count)
    }

    /// All of it is placed at `span`.
    pub fn read_library(&mut self, source: &str, dialect: Dialect, span: Span) -> Lowered<Written> {
        self.spend(source.len())?;
        let (items, faults) = parser::items(&lexer::tokens_at(span, source), span, dialect);
        self.logbook.diagnostics.extend(faults);
        let [Item::Function(function)] = &items[..] else { return Err(Reported) };
        let (definition, usage) = (function.clone(), Usage::of(&function.body.statements).into());
        Ok(Written { definition, usage, file: usize::MAX, dialect, namespace: "".into() })
    }

    pub fn inline(
        &mut self,
        instance: &Instance,
        given: &[tree::Expr],
        span: Span,
    ) -> Lowered<Term> {
        let (signature, function) = (self.signature_of(instance)?, &instance.written.definition);
        let operands = self.operands(given, &signature.parameters, span)?;
        let names: Vec<_> = given.iter().map(|argument| self.name_behind(argument)).collect();
        // One that only returns a value is that value, so that a loop can be bounded by `v.size()`.
        let value = match &function.body.statements[..] {
            [tree::Stmt { kind: tree::StmtKind::Return(value), .. }] => value.as_ref(),
            _ => None,
        };
        let value = value.filter(|_| instance.written.dialect.is_cpp());
        let result =
            self.room_for(if value.is_some() { &Ty::VOID } else { &signature.result }, span)?;
        self.inside(instance, &mut |this| {
            let parameters = function.parameters().iter().flat_map(|it| it.names());
            for ((name, operand), alias) in parameters.zip(&operands).zip(&names) {
                this.bind(&format!("alias {}", name.text).into(), Symbol::Alias(alias.clone()));
                let own = match &operand.form {
                    Form::Value(value) if this.frame.usage.changes(&name.text) => {
                        let own = this.local(name, operand.ty.clone(), Contents::Unset)?;
                        this.store(&own, value.clone(), span).map(|()| own)?
                    }
                    // Through a reference, the body may change what the value was read from.
                    Form::Value(_) if value.is_none() && operands.iter().any(Term::is_object) => {
                        this.pinned(operand)
                    }
                    Form::Value(value) => {
                        Term::new(operand.ty.clone(), Form::Value(this.steady(value.clone())))
                    }
                    _ if value.is_some() => operand.clone(),
                    _ => this.pinned(operand),
                };
                this.bind(&name.text, Symbol::Object(own));
            }
            match value {
                Some(value) => this.operand(value, &signature.result),
                None => this
                    .function_body(&function.body.statements, &result)
                    .map(|()| as_value(result.clone())),
            }
        })
    }
}
