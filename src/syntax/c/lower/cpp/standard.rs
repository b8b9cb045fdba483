//! The types of C++'s library: `std::vector`, and the durations of `std::chrono`. Each is a light
//! structure, whose functions are written in C++.

use super::template::Bound;
use crate::ir::{BinaryOp, Expr, Span, Type};
use crate::syntax::c::headers;
use crate::syntax::c::lower::convert::common;
use crate::syntax::c::lower::term::{Scalar, Term};
use crate::syntax::c::lower::types::Ty;
use crate::syntax::c::lower::{Lowered, Lowerer, Reported};
use crate::syntax::c::tree::{
    self, Declarator, Initializer, Name, RecordKind, TemplateArgument, unqualified,
};
use crate::syntax::words::has_word;

#[derive(Clone, PartialEq)]
pub enum Special {
    None,
    Dim3,
    Vector(Ty),
    /// With its ticks in a second.
    Duration(i64),
}

const NANO: i64 = 1_000_000_000;
const PERIODS: [(&str, i64); 4] = [("", 1), ("milli", 1000), ("micro", 1_000_000), ("nano", NANO)];
/// A clock stands for its readings, which are durations since the program began.
const READINGS: &str = "time_point high_resolution_clock steady_clock system_clock";

impl Lowerer {
    pub fn special(&self, ty: &Ty) -> Special {
        self.record_of(ty).map_or(Special::None, |it| it.special.clone())
    }

    /// Or a reference to one.
    pub fn is_vector(&self, ty: &Ty) -> bool {
        let ty = if let Ty::Reference(target) = ty { target } else { ty };
        matches!(self.special(ty), Special::Vector(_))
    }

    pub fn standard_type(&mut self, name: &Name, arguments: &[TemplateArgument]) -> Lowered<Ty> {
        let period = |prefix: &str| PERIODS.iter().find(|it| it.0 == prefix).map(|it| it.1);
        let (own, span) = (unqualified(&name.text), name.span);
        match (own, arguments) {
            _ if !self.frame.dialect.is_cpp() => self.undeclared(&name.text, span),
            _ if has_word(READINGS, own) => self.standard(Special::Duration(NANO), Ty::LONG, span),
            (_, []) if let Some(ticks) = own.strip_suffix("seconds").and_then(period) => {
                self.standard(Special::Duration(ticks), Ty::LONG, span)
            }
            ("value_type", [TemplateArgument::Type(element)]) => self.type_named(element),
            ("size_type", [_]) => Ok(Ty::SIZE),
            ("iterator" | "const_iterator", [TemplateArgument::Type(element)]) => {
                self.type_named(element).map(Ty::pointer)
            }
            ("vector", [TemplateArgument::Type(element)]) => {
                let element = self.type_named(element)?;
                self.size(&element, span)?;
                self.standard(Special::Vector(element.clone()), element.pointer(), span)
            }
            ("duration", [TemplateArgument::Type(count), unit @ ..]) => {
                let ticks = match unit {
                    [] => Some(1),
                    [TemplateArgument::Value(unit)] => {
                        unit.name().and_then(|it| period(unqualified(it)))
                    }
                    _ => None,
                };
                let count = self.type_named(count)?;
                let Some(ticks) = ticks.filter(|_| common(&count, &count).is_some()) else {
                    return self.not_simulated(span, "This kind of duration");
                };
                self.standard(Special::Duration(ticks), count, span)
            }
            ("vector" | "duration", _) => {
                let hint = format!("Give it one type, as in `std::{own}<double>`.");
                Err(self.report(headers::not_simulated(
                    span,
                    &format!("This form of `{own}`"),
                    &hint,
                )))
            }
            _ => self.undeclared(&name.text, span),
        }
    }

    /// The one structure of its kind, whose first member has this type.
    fn standard(&mut self, special: Special, first: Ty, span: Span) -> Lowered<Ty> {
        let has_first = |members: &[super::super::record::Member]| members[0].ty == first;
        let known = self
            .records
            .iter()
            .position(|it| it.special == special && it.members.as_deref().is_some_and(has_first));
        if let Some(id) = known {
            return Ok(Ty::Record(id));
        }
        let (tag, members) = match special {
            Special::Vector(_) => {
                ("std::vector", vec![("__data", first), ("__size", Ty::LONG), ("__room", Ty::LONG)])
            }
            _ => ("std::chrono::duration", vec![("__count", first)]),
        };
        let depth = if let Special::Vector(element) = &special { self.depth(element) } else { 0 };
        let id = self.open_record(RecordKind::Struct, tag.into(), special);
        self.records[id].depth += depth;
        let lay = |(name, ty): (&str, Ty)| {
            let zero = ty.held().map(|held| Expr::number(held, 0));
            self.lay_out(id, Some(name.into()), ty, zero, span)
        };
        let members = members.into_iter().map(lay).collect::<Lowered<_>>()?;
        self.close_record(id, members)
    }

    /// A vector's elements, as an array of its present size.
    pub fn elements(&mut self, vector: &Term, written: &tree::Expr) -> Lowered<Term> {
        let (Special::Vector(element), [data, size, _]) =
            (self.special(&vector.ty), &self.values(vector, written.span)?[..])
        else {
            return Err(Reported);
        };
        Ok(Term::at(
            &self.name_behind(written),
            data.clone(),
            Ty::Array(element.into(), Some(size.clone())),
        ))
    }

    /// `v(count, value)` and its kin, or `v{1, 2, 3}`.
    pub fn fill_vector(&mut self, vector: &Term, from: &Declarator) -> Lowered<()> {
        let (Some(Initializer::List(items)), span) = (&from.initializer, self.span) else {
            return Ok(());
        };
        let given: Vec<_> = items.iter().map(|item| item.1.as_expr(span)).collect();
        let count = Scalar { expr: Expr::i64(given.len() as i64), ty: Ty::LONG }.into();
        self.with_terms(vec![vector.clone(), count], span, &mut |this, own| {
            if from.is_constructed && !given.is_empty() {
                return this
                    .call_standard("__construct", &[&own[..1], &given].concat(), span)
                    .map(drop);
            }
            this.call_standard("__reserve", &own, span)?;
            given.iter().try_for_each(|item| {
                this.call_standard("__append", &[own[0].clone(), item.clone()], span).map(drop)
            })
        })
    }

    fn count_of(&mut self, duration: &Term, span: Span) -> Lowered<(Scalar, i64)> {
        let (Special::Duration(ticks), count) =
            (self.special(&duration.ty), self.part(duration, 0, span)?)
        else {
            return Err(Reported);
        };
        Ok((self.load(&count, span)?, ticks))
    }

    /// The count that a duration has in another type of duration.
    pub fn ticks(&mut self, duration: &Term, to: &Ty, span: Span) -> Lowered<Expr> {
        let blank = self.in_variables(&"".into(), to);
        let ((count, from), (like, to)) =
            (self.count_of(duration, span)?, self.count_of(&blank, span)?);
        let is_real = count.expr.ty().is_float() || like.expr.ty().is_float();
        let (ty, held) = if is_real { (Ty::DOUBLE, Type::F64) } else { (Ty::LONG, Type::I64) };
        let count = self.convert(count, &ty, span)?;
        let expr = if to >= from {
            count * Expr::number(held, to / from)
        } else {
            count / Expr::number(held, from / to)
        };
        self.convert(Scalar { expr, ty }, &like.ty, span)
    }

    /// The result has the finer tick, and the wider count.
    pub fn combine_durations(
        &mut self,
        op: BinaryOp,
        a: &Term,
        b: &Term,
        span: Span,
    ) -> Lowered<Term> {
        let ((x, m), (y, n)) = (self.count_of(a, span)?, self.count_of(b, span)?);
        let ty = self.standard(
            Special::Duration(m.max(n)),
            common(&x.ty, &y.ty).ok_or(Reported)?,
            span,
        )?;
        let count = Expr::binary(op, self.ticks(a, &ty, span)?, self.ticks(b, &ty, span)?);
        let result = self.temporary(&ty, span)?;
        self.set_values(&result, vec![count], span).map(|()| result)
    }

    /// `std::numeric_limits<T>::max()` and its kin.
    pub fn limit(
        &mut self,
        name: &str,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Lowered<Term> {
        let [Bound::Type(ty @ Ty::Basic(_))] = &self.bound(arguments)?[..] else {
            return self.not_simulated(span, "This use of `numeric_limits`");
        };
        let real = |single: f32, double: f64| {
            Expr::Const(crate::ir::Value::F64(if *ty == Ty::FLOAT {
                single.into()
            } else {
                double
            }))
        };
        let value = match (name, ty.integer()) {
            ("max", Some(it)) => {
                Expr::i64((u64::MAX >> (64 - 8 * it.bytes + u8::from(it.signed))).cast_signed())
            }
            ("min" | "lowest", Some(it)) => {
                Expr::i64(if it.signed { -1 << (8 * it.bytes - 1) } else { 0 })
            }
            ("max", None) => real(f32::MAX, f64::MAX),
            ("min", None) => real(f32::MIN_POSITIVE, f64::MIN_POSITIVE),
            ("lowest", None) => real(f32::MIN, f64::MIN),
            ("epsilon", None) => real(f32::EPSILON, f64::EPSILON),
            ("infinity", None) => real(f32::INFINITY, f64::INFINITY),
            _ => {
                return self.not_simulated(span, &format!("`numeric_limits::{name}` of this type"));
            }
        };
        Ok(Scalar { expr: value.convert(ty.held().unwrap_or(Type::I64)), ty: ty.clone() }.into())
    }
}
