//! Initializers. A list is first planned, which finds the part that each value goes to and the
//! length of an array that has none, and then carried out.

use super::cpp::Special;
use super::memory::Contents;
use super::term::{Form, Scalar, Term};
use super::types::Ty;
use super::{Lowered, Lowerer};
use crate::ir::{Expr, Span, Type};
use crate::syntax::c::tree::{
    self, Declaration, Declarator, Designator, ExprKind, Initializer, RecordKind,
};
use crate::syntax::table;

pub enum Plan<'a> {
    Nothing,
    /// Each value, with the subscripts and places among members that lead to its part.
    Values(Vec<(Vec<i64>, &'a tree::Expr)>),
    /// A vector's list, which its own code takes.
    Vector(&'a Declarator),
}

impl Plan<'_> {
    pub fn contents(&self) -> Contents {
        match self {
            Plan::Nothing | Plan::Vector(_) => Contents::Unset,
            Plan::Values(all) if matches!(&all[..], [(route, it)] if route.is_empty() && !is_text(it)) => {
                Contents::Unset
            }
            Plan::Values(_) => Contents::Zeros,
        }
    }
}

fn is_text(value: &tree::Expr) -> bool {
    matches!(value.kind, ExprKind::Text(_))
}

fn takes_text(ty: &Ty) -> bool {
    matches!(ty, Ty::Array(element, _) if element.stored() == Some(Type::I8))
}

impl Lowerer {
    /// Also completes the type.
    pub fn plan<'a>(
        &mut self,
        ty: Ty,
        declarator: &'a Declarator,
        span: Span,
    ) -> Lowered<(Ty, Plan<'a>)> {
        let initializer = match (&declarator.initializer, self.special(&ty)) {
            (None, _) => return Ok((ty, Plan::Nothing)),
            (Some(Initializer::List(_)), Special::Vector(_)) => {
                return Ok((ty, Plan::Vector(declarator)));
            }
            (Some(initializer), _) => initializer,
        };
        let mut values = Vec::new();
        self.plan_part(&ty, &[], initializer, &mut values, span)?;
        let Ty::Array(element, None) = ty else { return Ok((ty, Plan::Values(values))) };
        let reach = |(route, value): &(Vec<i64>, &tree::Expr)| match (route.first(), &value.kind) {
            (None, ExprKind::Text(bytes)) => bytes.len() as i64 + 1,
            (first, _) => first.map_or(0, |index| index + 1),
        };
        let length = Expr::i64(values.iter().map(reach).max().unwrap_or_default());
        Ok((Ty::Array(element, Some(length)), Plan::Values(values)))
    }

    fn plan_part<'a>(
        &mut self,
        ty: &Ty,
        route: &[i64],
        initializer: &'a Initializer,
        values: &mut Vec<(Vec<i64>, &'a tree::Expr)>,
        span: Span,
    ) -> Lowered<()> {
        let items = match initializer {
            Initializer::Value(value) => {
                values.push((route.to_vec(), value));
                return Ok(());
            }
            Initializer::List(items) => items,
        };
        if let [(_, only)] = &items[..]
            && (ty.held().is_some()
                || matches!(only, Initializer::Value(it) if self.fills(it, ty)?))
        {
            return self.plan_part(ty, route, only, values, span);
        } else if !items.is_empty() && matches!(self.special(ty), Special::Vector(_)) {
            return self.not_simulated(span, "A vector's list, inside another list,");
        }
        // The aggregates that are open, outermost first, each with the part to fill next.
        let mut open = vec![(ty.clone(), 0)];
        for (designators, item) in items {
            if !designators.is_empty() {
                open = self.designated(ty, designators, span)?;
            }
            let mut part = self.next_part(&mut open, span)?;
            while let Initializer::Value(value) = item
                && !self.fills(value, &part)?
            {
                open.push((part, 0));
                part = self.next_part(&mut open, span)?;
            }
            let inner: Vec<i64> = route.iter().copied().chain(open.iter().map(|it| it.1)).collect();
            self.plan_part(&part, &inner, item, values, span)?;
            self.advance(&mut open);
        }
        Ok(())
    }

    /// Whether a value is for all of a part, and not for its first scalar with the braces left out.
    fn fills(&mut self, value: &tree::Expr, part: &Ty) -> Lowered<bool> {
        self.spend(1)?;
        Ok(match part {
            Ty::Array(..) => takes_text(part) && is_text(value),
            Ty::Record(_) => {
                let own = self.probe(value)?.ty;
                self.akin(&own, part) || self.converts_record(&own, part)
            }
            _ => true,
        })
    }

    fn part_type(&self, whole: &Ty, place: i64) -> Option<Ty> {
        match whole {
            Ty::Array(element, length) => {
                let length = length.as_ref().and_then(Expr::integer).unwrap_or(i32::MAX.into());
                (0..length).contains(&place).then(|| Ty::clone(element))
            }
            Ty::Record(id) => {
                Some(self.records[*id].members.as_ref()?.get(place as usize)?.ty.clone())
            }
            _ => None,
        }
    }

    fn next_part(&mut self, open: &mut [(Ty, i64)], span: Span) -> Lowered<Ty> {
        let part = open.last().and_then(|(whole, place)| self.part_type(whole, *place));
        let message = "This initializer has more values than there is room for.";
        part.map_or_else(|| self.invalid(span, message, "Count them against the type."), Ok)
    }

    fn advance(&self, open: &mut Vec<(Ty, i64)>) {
        while let Some((whole, place)) = open.pop() {
            let is_union =
                matches!(whole, Ty::Record(id) if self.records[id].kind == RecordKind::Union);
            if !is_union && self.part_type(&whole, place + 1).is_some() {
                return open.push((whole, place + 1));
            }
        }
    }

    fn designated(&mut self, ty: &Ty, path: &[Designator], span: Span) -> Lowered<Vec<(Ty, i64)>> {
        let (mut open, mut whole) = (Vec::new(), ty.clone());
        for designator in path {
            let places = match (designator, &whole) {
                (Designator::Index(index), Ty::Array(..)) => vec![self.constant(index)?],
                (Designator::Member(name), Ty::Record(id)) => {
                    self.route(*id, name)?.into_iter().map(|place| place as i64).collect()
                }
                _ => {
                    let message =
                        format!("This initializer names a part that {} lacks.", whole.noun());
                    return self.invalid(
                        span,
                        &message,
                        "Use `[i] =` for arrays, `.x =` for members.",
                    );
                }
            };
            for place in places {
                open.push((whole, place));
                whole = self.next_part(&mut open, span)?;
            }
        }
        Ok(open)
    }

    /// An array's element or a structure's member, by its place.
    pub fn part(&mut self, whole: &Term, place: i64, span: Span) -> Lowered<Term> {
        match whole.ty {
            Ty::Record(id) => {
                self.members(id, span).map(|all| self.member(whole, &all[place as usize]))
            }
            _ => self.element(whole, Expr::i64(place), span),
        }
    }

    pub fn initialize(&mut self, whole: &Term, plan: &Plan) -> Lowered<()> {
        let values = match plan {
            Plan::Nothing => return Ok(()),
            Plan::Vector(declarator) => return self.fill_vector(whole, declarator),
            Plan::Values(values) => values,
        };
        if let (Form::Var(var), []) = (&whole.form, &values[..]) {
            self.set(*var, Expr::number(var.ty, 0));
        }
        if let Some(table) = self.table(&whole.ty, values)? {
            return self.copy(
                whole,
                &Term::at(&"a list".into(), table, whole.ty.clone()),
                self.span,
            );
        }
        for (route, value) in values {
            let span = value.span;
            let part =
                route.iter().try_fold(whole.clone(), |it, place| self.part(&it, *place, span))?;
            if part.ty.held().is_some() {
                let name = whole.name().cloned();
                let value = self.converted(value, &part.ty, name)?;
                self.store(&part, value, span)?;
                continue;
            }
            let source = self.as_record(value, &part.ty)?;
            match (&part.ty, &source.ty) {
                (Ty::Array(_, Some(room)), Ty::Array(_, Some(length)))
                    if takes_text(&part.ty) && is_text(value) =>
                {
                    self.copy_elements(&part, &source, room.clone().min(length.clone()), span)?;
                }
                (Ty::Array(..), _) => {
                    return self.invalid(
                        span,
                        "An array's values go in braces.",
                        "Write `{1, 2}`.",
                    );
                }
                _ => self.copy(&part, &source, span)?,
            }
        }
        Ok(())
    }

    /// An array's whole contents as a literal, if they are a long list of constant numbers.
    fn table(&mut self, ty: &Ty, values: &[(Vec<i64>, &tree::Expr)]) -> Lowered<Option<Expr>> {
        let (mut extents, mut scalar) = (Vec::new(), ty);
        while let Ty::Array(element, extent) = scalar {
            extents.push(extent.as_ref().and_then(Expr::integer).unwrap_or(i64::MAX));
            scalar = element;
        }
        let count = extents.iter().fold(1_i64, |count, it| count.saturating_mul(*it));
        let is_table = values.len() >= table::SHORTEST
            && count <= 2 * values.len() as i64
            && values.iter().all(|(route, _)| route.len() == extents.len());
        let Some(stored) = scalar.stored().filter(|it| is_table && *it != Type::Pointer) else {
            return Ok(None);
        };
        let (effects, contents) = self.nested(|this| {
            let mut contents = vec![Expr::i64(0); count as usize];
            for (route, value) in values {
                let at = route.iter().zip(&extents).fold(0, |at, (index, size)| at * size + index);
                contents[at as usize] = this.converted(value, scalar, None)?;
            }
            Ok(contents)
        })?;
        Ok(effects
            .is_empty()
            .then(|| table::literal(&mut self.program, &contents, stored))
            .flatten())
    }

    pub fn compound_literal(&mut self, literal: &Declaration) -> Lowered<Term> {
        let ty = self.type_named(literal)?;
        self.made(ty, &literal.declarators[0], literal.span)
    }

    /// A value with no name, set from a declarator's initializer.
    pub fn made(&mut self, ty: Ty, from: &Declarator, span: Span) -> Lowered<Term> {
        if let Some(held) = ty.held().filter(|_| self.frame.dialect.is_cpp()) {
            let expr = match from.value() {
                Some(value) => self.converted(value, &ty, None)?,
                None => self.plan(ty.clone(), from, span).map(|_| Expr::number(held, 0))?,
            };
            return Ok(Scalar { expr, ty }.into());
        }
        let (ty, plan) = self.plan(ty, from, span)?;
        let mut term = self.room("a literal", &ty, Contents::Zeros, span)?;
        self.initialize(&term, &plan)?;
        self.settle_shape(&mut term);
        Ok(term)
    }
}
