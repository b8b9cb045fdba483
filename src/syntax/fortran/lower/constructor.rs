//! Array constructors and implied loops.

use super::kinds::spelling;
use super::reference::Slice;
use super::scope::Symbol;
use super::value::{ArrayValue, Value, size_of};
use super::{Evaluation, Lowered, Lowerer, Reported};
use crate::ir::{Expr, Span, StmtKind, Type};
use crate::syntax::formulas::{less, range_length};
use crate::syntax::fortran::tree::{self, Counter, ExprKind, TypeSpec};
use std::rc::Rc;

/// A longer list is kept in memory, not chosen among by its index.
const SHORT_LIST: usize = 16;

/// Whose variable an implied loop counts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// One of its own, as in a constructor.
    Fresh,
    /// The program's, as in an output list.
    Declared,
}

/// The type of the elements: stated, or else that of the first.
#[derive(Clone, Copy)]
enum ElementType {
    Stated(Type),
    Seen(Option<Type>),
}

type Visit<'a> = dyn FnMut(&mut Lowerer, &tree::Expr) -> Lowered<()> + 'a;

impl Lowerer {
    pub fn constructor(
        &mut self,
        ty: Option<&TypeSpec>,
        items: &[tree::Expr],
        span: Span,
    ) -> Lowered<Value> {
        if let Some(list) = self.compound_list(ty, items, span)? {
            return Ok(list);
        }
        let mut ty = match ty {
            Some(ty) => ElementType::Stated(self.scalar_type(ty)?),
            None => ElementType::Seen(None),
        };
        if self.evaluation == Evaluation::Now {
            let mut elements = Vec::new();
            self.unroll(items, &mut ty, &mut elements)?;
            return self.listed(ty.or_integer(), elements);
        }
        if let [tree::Expr { kind: ExprKind::ImpliedDo(inner, counter), .. }] = items
            && let [item] = &inner[..]
            && !matches!(item.kind, ExprKind::ImpliedDo(..))
            && let Some(array) = self.formula(item, counter, ty)?
        {
            return Ok(Value::Array(array));
        }
        let mut pieces = Vec::new();
        for item in items {
            let is_loop = matches!(item.kind, ExprKind::ImpliedDo(..));
            pieces.push(if is_loop { None } else { Some(self.item(item, &mut ty)?) });
        }
        let scalar = |piece: &Option<Value>| match piece {
            Some(Value::Scalar(value)) => Some(value.clone()),
            _ => None,
        };
        match pieces.iter().map(scalar).collect() {
            Some(elements) => self.listed(ty.or_integer(), elements),
            None => self.joined(items, pieces, ty, span),
        }
    }

    fn item(&mut self, item: &tree::Expr, ty: &mut ElementType) -> Lowered<Value> {
        let value = self.expression(item)?;
        let Some(own) = value.ty() else {
            return Err(
                self.not_simulated(item.span, "Text or a structure at this place in a list")
            );
        };
        match *ty {
            ElementType::Stated(stated) => return self.as_type(value, stated, item.span),
            ElementType::Seen(Some(first)) if first != own => {
                let (own, first, wider) =
                    (spelling(own), spelling(first), spelling(own.max(first)));
                let message = format!("This is `{own}`, but the list starts with `{first}`.");
                return Err(self.invalid(
                    item.span,
                    message,
                    format!("Use one type, or start with `[{wider} :: `."),
                ));
            }
            ElementType::Seen(_) => *ty = ElementType::Seen(Some(own)),
        }
        Ok(value)
    }

    /// An array of rank one with these elements.
    pub fn listed(&mut self, ty: Type, elements: Vec<Expr>) -> Lowered<Value> {
        let extents = vec![Expr::i64(elements.len() as i64)];
        if elements.len() > SHORT_LIST && self.evaluation == Evaluation::AtRunTime {
            let array = self.temporary_array(ty, &extents);
            self.store_each(&array, elements);
            return Ok(Value::Array(Slice::whole(&array, self.span).ok_or(Reported)?.value()));
        }
        let elements: Vec<Expr> =
            elements.into_iter().map(|element| self.steady(element)).collect();
        Ok(Value::Array(ArrayValue::new(ty, extents, move |this, indices| {
            let index = this.shared(indices[0].clone());
            Ok(if elements.is_empty() { Expr::number(ty, 0) } else { choose(&elements, 0, &index) })
        })))
    }

    fn unroll(
        &mut self,
        items: &[tree::Expr],
        ty: &mut ElementType,
        elements: &mut Vec<Expr>,
    ) -> Lowered<()> {
        for item in items {
            let ExprKind::ImpliedDo(inner, counter) = &item.kind else {
                match self.item(item, ty)? {
                    Value::Array(array) => {
                        elements.extend(self.constant_elements(&array, item.span)?)
                    }
                    value => elements.push(self.scalar_of(value, item.span)?),
                }
                continue;
            };
            let (count, value_at) = self.progression(counter)?;
            let count = count.integer().ok_or_else(|| self.not_constant(item.span))?;
            for index in 0..self.constant_length(count, item.span)? {
                let value = value_at(Expr::i64(index as i64));
                self.with_value(&counter.variable, value, |this| this.unroll(inner, ty, elements))?;
            }
        }
        Ok(())
    }

    pub fn with_value<T>(
        &mut self,
        name: &tree::Name,
        value: Expr,
        build: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        self.spend(4)?;
        let value = self.shared(value);
        self.in_inner_scope(|this| {
            this.bind(name, Symbol::Value(Value::Scalar(value)));
            build(this)
        })
    }

    /// How many values a counter takes, and the value at an index.
    pub fn progression(
        &mut self,
        counter: &Counter,
    ) -> Lowered<(Expr, impl Fn(Expr) -> Expr + use<>)> {
        let ty = self.counter_type(&counter.variable);
        let [first, last, step] = self.loop_bounds(counter, ty)?.map(|bound| self.steady(bound));
        let wide = |bound: &Expr| bound.clone().convert(Type::I64);
        let count = range_length(wide(&first), wide(&last), wide(&step));
        Ok((count, move |index: Expr| first.clone() + index.convert(ty) * step.clone()))
    }

    /// `[(item, i = first, last)]` needs no memory, if the item is a scalar.
    fn formula(
        &mut self,
        item: &tree::Expr,
        counter: &Counter,
        ty: ElementType,
    ) -> Lowered<Option<Rc<ArrayValue>>> {
        let name = counter.variable.clone();
        let sample = self.program.temporary(self.counter_type(&name)).into();
        let (_, sample) =
            self.probe(|this| this.with_value(&name, sample, |this| this.item(item, &mut { ty })))?;
        let Value::Scalar(sample) = sample else { return Ok(None) };
        let (count, value_at) = self.progression(counter)?;
        let (scope, item) = (self.scope, item.clone());
        Ok(Some(ArrayValue::new(sample.ty(), vec![count], move |this, indices| {
            let value = value_at(indices[0].clone());
            let element = this.within(scope, |this| {
                this.with_value(&name, value, |this| this.item(&item, &mut { ty }))
            })?;
            this.scalar_of(element, item.span)
        })))
    }

    /// Counts the elements, then copies them into a temporary array. `pieces` holds the value of
    /// each item that is not a loop.
    fn joined(
        &mut self,
        items: &[tree::Expr],
        pieces: Vec<Option<Value>>,
        mut ty: ElementType,
        span: Span,
    ) -> Lowered<Value> {
        let count = self.variable_holding(Expr::i64(0));
        let add = |this: &mut Self, more: Expr| this.set(count, Expr::from(count) + more);
        for (item, piece) in items.iter().zip(&pieces) {
            match piece {
                Some(value) => add(self, size_of(value.extents())),
                None => self.each_item(item, Counting::Fresh, &mut |this, item| {
                    let is_scalar =
                        this.probe(|this| this.item(item, &mut ty))?.1.extents().is_empty();
                    let size = if is_scalar {
                        Expr::i64(1)
                    } else {
                        size_of(this.expression(item)?.extents())
                    };
                    add(this, size);
                    Ok(())
                })?,
            }
        }
        let array = self.temporary_array(ty.or_integer(), &[count.into()]);
        self.set(count, Expr::i64(0));
        let append = |this: &mut Self, value: Value| {
            let value = this.fitted(value.clone(), array.ty(), value.extents(), span)?;
            this.for_each_index(&value.extents, |this, indices| {
                let element = value.at(this, indices)?;
                add(this, Expr::i64(1));
                this.emit(StmtKind::Store(array.place(vec![count.into()], span), element));
                Ok(())
            })
        };
        for (item, piece) in items.iter().zip(pieces) {
            match piece {
                Some(value) => append(self, value)?,
                None => self.each_item(item, Counting::Fresh, &mut |this, item| {
                    let value = this.expression(item)?;
                    append(this, value)
                })?,
            }
        }
        Ok(Value::Array(Slice::whole(&array, span).ok_or(Reported)?.value()))
    }

    /// Visits an item, or the items of an implied loop inside that loop.
    pub fn each_item(
        &mut self,
        item: &tree::Expr,
        counting: Counting,
        visit: &mut Visit,
    ) -> Lowered<()> {
        let ExprKind::ImpliedDo(items, counter) = &item.kind else { return visit(self, item) };
        let var = match counting {
            Counting::Fresh => {
                self.named_variable(&counter.variable, self.counter_type(&counter.variable))
            }
            Counting::Declared => self.loop_variable(&counter.variable)?,
        };
        let bounds = self.loop_bounds(counter, var.ty)?;
        let body = self.in_inner_scope(|this| {
            this.bind(&counter.variable, Symbol::writable(var));
            this.nested(|this| {
                items.iter().try_for_each(|item| this.each_item(item, counting, visit))
            })
        })?;
        let counted = self.counted(var, bounds, body);
        self.emit(StmtKind::For(counted));
        Ok(())
    }
}

impl ElementType {
    fn or_integer(self) -> Type {
        match self {
            ElementType::Stated(ty) | ElementType::Seen(Some(ty)) => ty,
            ElementType::Seen(None) => Type::I32,
        }
    }
}

/// Picks by halves among elements that are numbered from `first`.
fn choose(elements: &[Expr], first: usize, index: &Expr) -> Expr {
    let (low, high) = elements.split_at(elements.len() / 2);
    let middle = first + low.len();
    match less(index.clone(), Expr::i64(middle as i64)) {
        _ if low.is_empty() => high[0].clone(),
        is_low if is_low == Expr::bool(true) => choose(low, first, index),
        is_low if is_low == Expr::bool(false) => choose(high, middle, index),
        is_low => Expr::select(is_low, choose(low, first, index), choose(high, middle, index)),
    }
}
