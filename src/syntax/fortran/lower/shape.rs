//! Declared arrays: their class, their bounds, and their first contents.

use super::array::{Aliasing, Array, Bounds, Class};
use super::declare::{Described, Passing, Role};
use super::element::Element;
use super::reference::{Operand, Reference};
use super::scope::{Access, ScopeKind, Symbol};
use super::{Lowered, Lowerer, Reported, limits};
use crate::ir::{Expr, Type};
use crate::syntax::formulas::range_length;
use crate::syntax::fortran::tree::{self, Argument, Attribute, ExprKind, Home, Intent};
use std::rc::Rc;

impl Lowerer {
    pub fn array(
        &mut self,
        described: &Described,
        dimensions: &[Argument],
        ty: Element,
    ) -> Lowered<Array> {
        let name = &described.name;
        if (dimensions.is_empty() && described.dimensions.is_some())
            || dimensions.len() > limits::RANK
        {
            let message = format!("An array has from 1 to {} dimensions here.", limits::RANK);
            return Err(self.report(limits::exceeded(
                name.span,
                message,
                "List one size for each.",
            )));
        }
        let open = dimensions.iter().filter(|it| split_bounds(&it.value).1.is_none()).count();
        let contiguous = described.has(&Attribute::Contiguous);
        let class = match open {
            _ if described.has(&Attribute::Allocatable) => Class::Allocatable,
            _ if described.has(&Attribute::Pointer) => Class::Pointer,
            0 => Class::Explicit,
            _ => Class::AssumedShape,
        };
        let mut array = match class {
            Class::Explicit => self.explicit_array(described, dimensions, ty)?,
            _ if open < dimensions.len() => {
                let message =
                    format!("`{name}` takes its size later, so each dimension must be `:`.");
                return Err(self.invalid(
                    name.span,
                    message,
                    format!("Write `{name}({})`.", vec![":"; dimensions.len()].join(",")),
                ));
            }
            Class::AssumedShape if described.role != Role::Dummy => {
                let hint = "Give its size, or declare it `allocatable`.";
                return Err(self.invalid(name.span, format!("`{name}` has no size."), hint));
            }
            Class::AssumedShape => {
                let mut lowers = Vec::new();
                for dimension in dimensions {
                    let lower = self.lower_bound(split_bounds(&dimension.value).0)?;
                    lowers.push(self.pin(lower));
                }
                self.described_array(&name.written, ty, lowers, class, contiguous)
            }
            _ => {
                let lowers =
                    dimensions.iter().map(|_| self.program.temporary(Type::I64).into()).collect();
                self.described_array(
                    &name.written,
                    ty,
                    lowers,
                    class,
                    contiguous || class == Class::Allocatable,
                )
            }
        };
        if class == Class::Pointer {
            array.aliasing = Aliasing::Pointer;
        } else if described.has(&Attribute::Target) {
            array.aliasing = Aliasing::Target;
        }
        Ok(array)
    }

    fn lower_bound(&mut self, lower: Option<&tree::Expr>) -> Lowered<Expr> {
        lower.map_or(Ok(Expr::i64(1)), |lower| self.index(lower))
    }

    /// `upper` or `lower:upper`, as in a declaration or an `allocate`.
    pub fn bounds(&mut self, dimension: &tree::Expr) -> Lowered<Bounds> {
        let (lower, Some(upper)) = split_bounds(dimension) else {
            return Err(self.invalid(
                dimension.span,
                "This dimension has no size.",
                "Write `n`, or `first:last`.",
            ));
        };
        let lower = self.lower_bound(lower)?;
        let extent = match upper.kind {
            ExprKind::Star => None,
            _ => Some(range_length(lower.clone(), self.index(upper)?, Expr::i64(1))),
        };
        Ok(Bounds { lower, extent })
    }

    fn explicit_array(
        &mut self,
        described: &Described,
        dimensions: &[Argument],
        ty: Element,
    ) -> Lowered<Array> {
        let name = &described.name;
        let fixed = self.is_static(described) || self.current().kind == ScopeKind::Main;
        let initial = described.initial.as_ref().filter(|_| described.has(&Attribute::Parameter));
        let may_be_open = described.role == Role::Dummy || described.home() == Some(Home::Shared);
        let mut all = Vec::new();
        for (at, dimension) in dimensions.iter().map(|it| &it.value).enumerate() {
            let mut bounds = match fixed {
                true => self.folding(|this| this.bounds(dimension))?,
                false => self.bounds(dimension)?,
            };
            if let (None, Some(initial)) = (&bounds.extent, initial) {
                bounds.extent = self.constant_value(initial)?.extents().get(at).cloned();
            }
            if bounds.extent.is_none() && (!may_be_open || at + 1 < dimensions.len()) {
                let message = "Only the last dimension of an argument can be `*`.";
                return Err(self.invalid(dimension.span, message, "Give the size."));
            } else if fixed
                && bounds.extent.iter().chain([&bounds.lower]).any(|it| it.constant().is_none())
            {
                let hint = format!("Make the size a `parameter`, or make `{name}` allocatable.");
                return Err(self.invalid(
                    dimension.span,
                    format!("The size of `{name}` must be a constant."),
                    hint,
                ));
            }
            all.push(bounds);
        }
        Ok(self.packed_array(&name.written, ty, all))
    }

    /// Allocates an array that has a size, and gives it its initial value.
    pub fn initialise(&mut self, described: &Described, array: &mut Array) -> Lowered<()> {
        self.emit_allocate(array);
        let Some(initial) = &described.initial else { return Ok(()) };
        // The value may ask about its own array, as in `reshape([...], shape(a))`.
        let own = Rc::new(array.clone());
        self.bind(&described.name, Symbol::Array(own.clone()));
        if array.element.number().is_none() || array.rank() == 0 {
            let target = Reference::to_all(own, described.name.span);
            let setup = self.nested(|this| {
                let value = this.operand(initial)?;
                this.assign_to(target, value, initial.span)
            })?;
            self.block.extend(setup);
            return Ok(());
        }
        let value = self.constant_value(initial)?;
        let is_parameter = array.access == Access::Constant;
        if value.extents().is_empty() && !is_parameter {
            let target = Reference::Whole(own, described.name.span);
            return self.assign_to(target, Operand::Value(value), initial.span);
        }
        let extents = array.extents().ok_or(Reported)?;
        let value = self.folding(|this| this.fitted(value, array.ty(), &extents, initial.span))?;
        let elements = self.constant_elements(&value, initial.span)?;
        array.constants = is_parameter.then(|| elements.as_slice().into());
        self.store_each(array, elements);
        Ok(())
    }

    /// Emits what an array needs on entry to its scope, and sees to its freeing.
    pub fn set_up(&mut self, described: &Described, array: &mut Array) -> Lowered<()> {
        let lasting = self.is_static(described) || self.current().kind == ScopeKind::Main;
        if described.role == Role::Dummy {
            if described.passing() == Passing::Intent(Intent::Out) {
                let given = array.present.map_or(Expr::bool(true), Expr::Var);
                self.when(given, |this| {
                    match array.class {
                        Class::Allocatable => this.free_array(array),
                        Class::Pointer => {}
                        _ => {
                            this.free_components(array);
                            this.default_values(array);
                        }
                    }
                    Ok(())
                })?;
            }
            return Ok(());
        } else if self.set_up_at_home(described, array)? {
            return Ok(());
        } else if !lasting && described.role == Role::Local && array.class != Class::Pointer {
            self.current().allocations.push(array.base);
        }
        if array.class == Class::Explicit { self.initialise(described, array) } else { Ok(()) }
    }
}

/// The lower and upper bound of a dimension, where they are written.
pub fn split_bounds(dimension: &tree::Expr) -> (Option<&tree::Expr>, Option<&tree::Expr>) {
    match &dimension.kind {
        ExprKind::Range(range) if range.step.is_none() => {
            (range.first.as_ref(), range.last.as_ref())
        }
        _ => (None, Some(dimension)),
    }
}
