//! Assignment. The right side is as if computed in full before anything is stored.

use super::array::{Array, Bounds, Class};
use super::element::Element;
use super::overlap::{each_part, has_call};
use super::reference::{Operand, Reference, Slice, Subscript};
use super::scope::Access;
use super::value::{ArrayValue, Value, shapes_differ};
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Block, Expr, Place, Span, StmtKind, Var};
use crate::syntax::formulas::{any_of, equal, values_of};
use crate::syntax::fortran::tree;
use std::rc::Rc;

/// Which elements are assigned. `None` is all of them.
pub type Mask<'a> = Option<&'a Rc<ArrayValue>>;

impl Lowerer {
    pub fn assignment(&mut self, target: &tree::Expr, value: &tree::Expr) -> Lowered<()> {
        let target = self.assignable(target);
        self.check_index(value);
        self.fetching(target.clone().ok().as_ref(), |this| {
            let operand = this.operand(value)?;
            this.assign_to(target?, operand, value.span)
        })
    }

    /// A variable that the program may change here.
    pub fn assignable(&mut self, expr: &tree::Expr) -> Lowered<Reference> {
        let operand = self.operand(expr)?;
        self.check_assignable(operand, expr)
    }

    pub fn check_assignable(&mut self, operand: Operand, expr: &tree::Expr) -> Lowered<Reference> {
        let name = expr.root().map_or("This".into(), |name| format!("`{name}`"));
        let (fact, hint) = match operand {
            Operand::Variable(Reference::Scalar(scalar)) if self.is_counting(scalar.var) => (
                "counts the loop that this is in",
                "Use another variable, or leave the loop with `exit`.",
            ),
            Operand::Variable(reference) if reference.access() == Access::Writable => {
                reference.array().map_or(Ok(()), |array| self.check_store(array, expr.span))?;
                return Ok(reference);
            }
            Operand::Variable(reference) if reference.access() == Access::IntentIn => {
                ("is `intent(in)`", "Declare it `intent(inout)`, or work on a copy.")
            }
            _ => (
                "is not a variable",
                "A `parameter` or the result of an expression is fixed. Use a variable.",
            ),
        };
        Err(self.invalid(expr.span, format!("{name} {fact}, so it cannot be changed."), hint))
    }

    pub fn assign_to(&mut self, target: Reference, operand: Operand, span: Span) -> Lowered<()> {
        if self.assign_across(&target, &operand, span)? {
            return Ok(());
        } else if target.element().number().is_none() {
            return self.assign_compound(&target, operand, span);
        }
        let bounds = operand.bounds();
        let value = self.read(operand)?;
        let Some(slice) = self.slice(&target)? else {
            let value = self.scalar_of(value, span)?;
            return self.assign_scalar(&target, value, span);
        };
        let value = match (&target, value) {
            // Device code never allocates.
            (Reference::Whole(array, _), Value::Array(value))
                if array.class == Class::Allocatable
                    && value.extents.len() == array.rank()
                    && !value.has_shape(&slice.extents())
                    && !self.on_device() =>
            {
                let value = self.reallocate(array, value, bounds)?;
                self.fitted(Value::Array(value.clone()), array.ty(), &value.extents, span)?
            }
            (_, value) => {
                self.check_allocated(&slice.array);
                self.fitted(value, slice.array.ty().loaded(), &slice.extents(), span)?
            }
        };
        self.store(slice, &value, None)
    }

    pub fn assign_scalar(&mut self, target: &Reference, value: Expr, span: Span) -> Lowered<()> {
        let kind = match target {
            Reference::Scalar(scalar) => {
                StmtKind::Assign(scalar.var, self.converted(value, scalar.ty, span)?)
            }
            Reference::Element(place, array) => {
                if array.element.number().is_none() {
                    return self.check_like(&Element::Number(value.ty()), &array.element, span);
                }
                let mut value = self.converted(value, place.ty.loaded(), span)?;
                if array.rank() == 0 && array.class == Class::Allocatable && !self.on_device() {
                    value = self.pin(value);
                    self.when(equal(array.address(), Expr::null()), |this| {
                        this.allocate_with(array, Vec::new(), None);
                        Ok(())
                    })?;
                }
                StmtKind::Store((**place).clone(), value)
            }
            _ => {
                return Err(self.invalid(
                    span,
                    "This is an array, where one value is needed.",
                    "Pick an element.",
                ));
            }
        };
        self.emit(kind);
        Ok(())
    }

    /// Gives an allocatable the shape of a value, unless it has that shape already.
    fn reallocate(
        &mut self,
        array: &Rc<Array>,
        mut value: Rc<ArrayValue>,
        bounds: Vec<Bounds>,
    ) -> Lowered<Rc<ArrayValue>> {
        let indices = values_of(&self.indices(array.rank()));
        let (sample, ()) = self.probe(|this| {
            let element = value.at(this, &indices)?;
            this.variable_holding(element);
            Ok(())
        })?;
        let own = array.parts();
        let mut depends = has_call(&sample);
        each_part(&sample, &mut |part| match part {
            Expr::Var(_) => depends |= own.contains(part),
            Expr::Load(load) => {
                depends |= own.contains(part) || self.may_share(&load.view, &array.view)
            }
            _ => {}
        });
        let changed = shapes_differ(&array.extents().ok_or(Reported)?, &value.extents);
        if depends {
            value = self.copied(&value)?.value();
        }
        self.when(any_of([equal(array.address(), Expr::null()), changed]), |this| {
            this.free_array(array);
            this.allocate_with(array, bounds, None);
            Ok(())
        })?;
        Ok(value)
    }

    /// The value as it is now, in a temporary array.
    pub fn copied(&mut self, value: &ArrayValue) -> Lowered<Slice> {
        self.copied_under(value, None)
    }

    pub fn copied_under(&mut self, value: &ArrayValue, mask: Mask) -> Lowered<Slice> {
        let array = self.temporary_of(value.element.clone(), Bounds::from_one(&value.extents));
        let slice = Slice::whole(&array, self.span).ok_or(Reported)?;
        self.store_directly(&slice, value, mask)?;
        Ok(slice)
    }

    pub fn store_directly(
        &mut self,
        target: &Slice,
        value: &ArrayValue,
        mask: Mask,
    ) -> Lowered<()> {
        let (indices, body, _) = self.store_one(target, value, mask)?;
        self.nest(&indices, &target.extents(), body);
        Ok(())
    }

    /// Goes through a temporary array only if the two sides can overlap.
    pub fn store(&mut self, mut target: Slice, value: &ArrayValue, mask: Mask) -> Lowered<()> {
        let (indices, body, place) = self.store_one(&target, value, mask)?;
        // A function may read the target behind the statement's back.
        let unseen = has_call(&body) && !self.on_device();
        if !unseen && self.hazards(&place, &body, &indices).is_empty() {
            self.nest(&indices, &target.extents(), body);
            return Ok(());
        }
        for subscript in &mut target.subscripts {
            if let Subscript::Vector(vector) = subscript {
                *vector = self.copied(vector)?.value();
            }
        }
        let mask = mask.map(|mask| self.copied(mask)).transpose()?.map(Slice::value);
        let value = self.copied_under(value, mask.as_ref())?.value();
        self.store_directly(&target, &value, mask.as_ref())
    }

    /// The body of the loop: its indices, its statements, and where it stores.
    fn store_one(
        &mut self,
        target: &Slice,
        value: &ArrayValue,
        mask: Mask,
    ) -> Lowered<(Vec<Var>, Block, Place)> {
        let indices = self.indices(target.extents().len());
        let at = values_of(&indices);
        let mut stored = None;
        let body = self.nested(|this| {
            this.masked(mask, &at, |this| {
                let element = value.at(this, &at)?;
                let place = stored.insert(target.place(this, &at)?).clone();
                if value.element.number().is_none() {
                    return this.copy_compound(
                        &target.array,
                        place,
                        value.element.value_at(target.array.name(), element),
                    );
                }
                this.emit(StmtKind::Store(place, element));
                Ok(())
            })
        })?;
        Ok((indices, body, stored.ok_or(Reported)?))
    }

    pub fn masked(
        &mut self,
        mask: Mask,
        indices: &[Expr],
        build: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let condition = mask.map_or(Ok(Expr::bool(true)), |mask| mask.at(self, indices))?;
        self.when(condition, build)
    }
}
