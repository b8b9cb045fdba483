//! Calls of C++'s library. Most of it is written in C++, and lowered in place of each call.

use super::Special;
use crate::ir::{Comparison, Expr, Span, UnaryOp};
use crate::syntax::c::Dialect;
use crate::syntax::c::lower::convert::common;
use crate::syntax::c::lower::library::definitions;
use crate::syntax::c::lower::term::{Scalar, Term};
use crate::syntax::c::lower::types::Ty;
use crate::syntax::c::lower::{Lowered, Lowerer, Reported, cuda, maths};
use crate::syntax::c::tree::{self, ExprKind, Initializer, Name, TemplateArgument, unqualified};
use crate::syntax::limits;
use crate::syntax::words::has_word;

/// Copying a vector inlines the copy of its elements. This bounds the lowerer's own stack.
const DEEPEST: usize = 12;
const SOURCE: &str = include_str!("../../../../../static/include/library.cpp");

/// Whether the library has a function of this name for every type of number, so that a user's own
/// is meant only where it fits exactly.
pub fn takes_any_number(name: &str, arguments: usize) -> bool {
    maths::Function::named(name).is_some_and(|it| it.signature().parameters.len() == arguments)
        || matches!((name, arguments), ("min" | "max", 2) | ("abs", 1))
        || cuda::is_atomic(name)
}

impl Lowerer {
    /// `None` if no library has such a function.
    pub fn call_cpp_library(
        &mut self,
        written: &str,
        explicit: &[TemplateArgument],
        given: &[tree::Expr],
        span: Span,
    ) -> Option<Lowered<Term>> {
        let name = unqualified(written);
        if crate::syntax::c::headers::refusal(written, span, Dialect::Cuda).is_some() {
            return None;
        } else if written.starts_with("std::")
            && has_word("min max", name)
            && !written.contains("numeric_limits")
            && let Err(fault) = self.check_on_host(written, span)
        {
            return Some(Err(fault));
        }
        Some(match (name, given) {
            _ if written.contains("numeric_limits::") => self.limit(name, explicit, span),
            ("min" | "max", [_] | [_, _]) => self.extreme(name, explicit, given, span),
            ("abs", [value]) => self.value(value).map(|it| absolute(it.promoted()).into()),
            _ if let Some(function) = maths::Function::named(name) => {
                return self.overloaded_maths(function, name, given, span);
            }
            _ if let Some(done) = self.call_cuda(name, explicit, given, span) => done,
            _ if !definitions(SOURCE, name).is_empty() => self
                .check_on_host(written, span)
                .and_then(|()| self.call_written(SOURCE, name, explicit, given, span)),
            _ => return self.call_library(name, given, span),
        })
    }

    /// Inlines the function of a library's text that fits the arguments best.
    pub fn call_written(
        &mut self,
        source: &'static str,
        name: &str,
        explicit: &[TemplateArgument],
        given: &[tree::Expr],
        span: Span,
    ) -> Lowered<Term> {
        let read = definitions(source, name)
            .into_iter()
            .map(|text| self.read_library(text, Dialect::Cuda, span));
        let candidates = read.collect::<Lowered<Vec<_>>>()?;
        match self.best(&candidates, explicit, given)? {
            Ok(_) if self.cpp.inlined >= DEEPEST => {
                let message = "Vectors, or calls of C++'s library, are nested too deeply here.";
                Err(self.report(limits::exceeded(span, message, "Use one flat vector.")))
            }
            Ok((instance, _)) => {
                self.cpp.inlined += 1;
                let result = self.inline(&instance, given, span);
                self.cpp.inlined -= 1;
                result
            }
            Err(_) => self.not_simulated(
                span,
                &format!("`{}` with these arguments", name.trim_start_matches('_')),
            ),
        }
    }

    pub fn call_standard(&mut self, name: &str, given: &[tree::Expr], span: Span) -> Lowered<Term> {
        self.check_on_host("std::vector", span)?;
        self.call_written(SOURCE, name, &[], given, span)
    }

    pub fn call_on(&mut self, name: &str, terms: Vec<Term>, span: Span) -> Lowered<Term> {
        self.with_terms(terms, span, &mut |this, given| this.call_standard(name, &given, span))
    }

    /// `whole.name(…)` is the library's `__name(whole, …)`. `None` if `whole` is not the library's.
    pub fn method(
        &mut self,
        whole: &tree::Expr,
        name: &Name,
        given: &[tree::Expr],
        span: Span,
    ) -> Option<Lowered<Term>> {
        if !self.frame.dialect.is_cpp() {
            return None;
        } else if let Some(done) = self.stream_method(whole, name, given) {
            return Some(done);
        }
        let (own, ty) = match self.probe(whole) {
            Ok(term) => (format!("__{}", name.text), term.ty),
            Err(fault) => return Some(Err(fault)),
        };
        Some(match self.special(&ty) {
            Special::None | Special::Dim3 => return None,
            Special::Duration(_) if given.is_empty() && &*name.text == "count" => {
                self.term(whole).and_then(|it| self.part(&it, 0, span))
            }
            Special::Vector(_) if !definitions(SOURCE, &own).is_empty() => {
                self.call_standard(&own, &[std::slice::from_ref(whole), given].concat(), span)
            }
            _ => self.not_simulated(name.span, &format!("`{}::{}`", self.spelt(&ty), name.text)),
        })
    }

    /// In C++, `sqrt` of a `float` is a `float`.
    fn overloaded_maths(
        &mut self,
        function: maths::Function,
        name: &str,
        given: &[tree::Expr],
        span: Span,
    ) -> Option<Lowered<Term>> {
        let single = maths::Function::named(&format!("{name}f"));
        (function.signature().parameters.len() == given.len()).then(|| {
            let values = given.iter().map(|it| self.value(it)).collect::<Lowered<Vec<_>>>()?;
            let function =
                single.filter(|_| values.iter().all(|it| it.ty == Ty::FLOAT)).unwrap_or(function);
            let ty = function.signature().result;
            let values =
                values.into_iter().map(|it| self.convert(it, &ty, span)).collect::<Lowered<_>>()?;
            Ok(function.apply(values).into())
        })
    }

    /// `min` and `max`, of two numbers or of a list.
    fn extreme(
        &mut self,
        name: &str,
        explicit: &[TemplateArgument],
        given: &[tree::Expr],
        span: Span,
    ) -> Lowered<Term> {
        let given = match given {
            [tree::Expr { kind: ExprKind::Braces(list), .. }]
                if let Initializer::List(items) = &**list
                    && !items.is_empty() =>
            {
                items.iter().map(|item| item.1.as_expr(span)).collect()
            }
            [_, _] => given.to_vec(),
            _ => return self.miscounted(2, given.len(), span),
        };
        if given.len() > limits::NESTING {
            return self.not_simulated(span, &format!("`{name}` of so long a list"));
        }
        let values = given.iter().map(|it| self.value(it)).collect::<Lowered<Vec<_>>>()?;
        let ty = match explicit {
            [TemplateArgument::Type(ty)] => Some(self.type_named(ty)?),
            _ if values.iter().all(|it| it.ty == values[0].ty) => Some(values[0].ty.clone()),
            _ => values.iter().try_fold(Ty::INT, |ty, it| common(&ty, &it.ty)),
        };
        let Some(ty) = ty.filter(|it| common(it, it).is_some()) else {
            return self.invalid(
                span,
                &format!("`{name}` takes numbers."),
                "Is a subscript or a `*` missing?",
            );
        };
        let mut best: Option<Scalar> = None;
        for value in values {
            let value = Scalar { expr: self.convert(value, &ty, span)?, ty: ty.clone() };
            best = Some(match best {
                Some(best) => self.better(name == "min", best, value, span)?,
                None => value,
            });
        }
        best.map(Term::from).ok_or(Reported)
    }

    fn better(&mut self, is_least: bool, a: Scalar, b: Scalar, span: Span) -> Lowered<Scalar> {
        let expr = match a.ty.integer() {
            Some(it) if !it.signed => {
                let [a, b] = [&a, &b]
                    .map(|it| Scalar { expr: self.steady(it.expr.clone()), ty: it.ty.clone() });
                let how = if is_least { Comparison::Less } else { Comparison::Greater };
                Expr::select(self.compare(how, b.clone(), a.clone(), span)?, b.expr, a.expr)
            }
            _ if is_least => a.expr.min(b.expr),
            _ => a.expr.max(b.expr),
        };
        Ok(Scalar { expr, ty: a.ty })
    }
}

fn absolute(value: Scalar) -> Scalar {
    let is_signed = value.ty.pointee().is_none() && value.ty.integer().is_none_or(|it| it.signed);
    if is_signed { Scalar { expr: Expr::unary(UnaryOp::Abs, value.expr), ..value } } else { value }
}
