//! Passes one argument. A scalar goes by value, and comes back if the callee may change it. An
//! array goes as its address, so the callee sees the very memory that the caller mapped.

use super::array::{Aliasing, Array, Bounds, Class, assignment_to, packed, parts};
use super::declare::Passing;
use crate::syntax::formulas::{differ, not};

use super::reference::{Operand, Reference, Slice, Subscript};
use super::scope::{Access, Symbol};
use super::signature::Dummy;
use super::value::size_of;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Block, Call, Expr, Stmt, StmtKind, Type, Var};
use crate::syntax::fortran::tree::{self, Intent, Name};

pub struct Actual<'t> {
    pub operand: Operand,
    pub expr: &'t tree::Expr,
}

impl Lowerer {
    /// Adds to the call's arguments and results, and to what must be done `after` it.
    pub fn pass(
        &mut self,
        callee: &Name,
        dummy: &Dummy,
        actual: Option<Actual>,
        call: &mut Call,
        after: &mut Block,
    ) -> Lowered<()> {
        let mut results = Vec::new();
        for slot in dummy.slots.iter().filter(|_| dummy.comes_back()) {
            let result = slot.map(|slot| (self.program.temporary(slot.ty), slot));
            self.returns.received.extend(result);
            results.push(result.map(|(result, _)| result));
        }
        call.results.extend(results.iter().flatten());
        let present =
            actual.as_ref().map_or(Expr::bool(false), |actual| presence(dummy, &actual.operand));
        let values = match actual {
            None => dummy.symbol.parts().iter().map(|part| nothing(part.ty())).collect(),
            Some(actual) => {
                self.check_argument(callee, dummy, &actual)?;
                self.check_side(callee, dummy, &actual)?;
                match dummy.array() {
                    None => vec![self.pass_scalar(dummy, actual, &results, after)?],
                    Some(array) if array.is_deferred() => {
                        self.pass_descriptor(dummy, array, actual, &results, after)?
                    }
                    Some(array) => {
                        let length = actual.operand.element().length().cloned();
                        let mut values = self.pass_elements(dummy, array, actual, after)?;
                        values.resize(1 + 3 * array.rank(), Expr::i64(0));
                        values.extend(length);
                        values
                    }
                }
            }
        };
        call.arguments.extend(
            dummy.slots.iter().zip(values).filter_map(|(slot, value)| slot.and(Some(value))),
        );
        call.arguments.extend(dummy.symbol.present().and(Some(present)));
        Ok(())
    }

    fn check_argument(
        &mut self,
        callee: &Name,
        dummy: &Dummy,
        Actual { operand, expr }: &Actual,
    ) -> Lowered<()> {
        let (name, wanted) = (&dummy.name, self.spelt(&dummy.element()));
        let takes_procedure = matches!(dummy.symbol, Symbol::Passed(_));
        if takes_procedure != self.names_procedure(expr) {
            let what = if takes_procedure { "a procedure" } else { "a value, not a procedure," };
            let hint =
                "A procedure that is passed needs `external` or an interface, on both sides.";
            return Err(self.invalid(
                expr.span,
                format!("`{callee}` takes {what} as `{name}`."),
                hint,
            ));
        }
        if !dummy.accepts(&operand.element()) {
            let given = self.spelt(&operand.element());
            let message =
                format!("This is `{given}`, but `{callee}` declares `{name}` as `{wanted}`.");
            let hint = match dummy.element().ty() {
                Type::F64 => {
                    "Arguments are not converted. Write a constant as `1.0d0`, or use `dble(x)`."
                }
                _ => "Arguments are not converted. Give the two the same type and kind.",
            };
            return Err(self.invalid(expr.span, message, hint));
        }
        let rank = dummy.array().map_or(0, |array| array.rank());
        // An explicit shape takes any run of elements, even one that starts at an element.
        let is_run = rank > 0
            && (operand.rank() > 0
                || operand.element().length().is_some()
                || matches!(operand, Operand::Variable(Reference::Element(..))));
        if operand.rank() != rank
            && !(is_run && dummy.array().is_some_and(|it| it.class == Class::Explicit))
        {
            let shape = |rank| {
                if rank == 0 { "a scalar".to_owned() } else { format!("an array of rank {rank}") }
            };
            let message = format!(
                "This is {}, but `{callee}` declares `{name}` as {}.",
                shape(operand.rank()),
                shape(rank)
            );
            return Err(self.invalid(
                expr.span,
                message,
                "Check the order of the arguments, and the declaration.",
            ));
        }
        if matches!(dummy.passing, Passing::Intent(Intent::Out | Intent::InOut)) {
            self.check_assignable(operand.clone(), expr)?;
        }
        Ok(())
    }

    fn pass_scalar(
        &mut self,
        dummy: &Dummy,
        actual: Actual,
        results: &[Option<Var>],
        after: &mut Block,
    ) -> Lowered<Expr> {
        let Actual { mut operand, expr } = actual;
        if let (Operand::Variable(reference), [Some(result)]) = (&mut operand, results)
            && reference.access() == Access::Writable
        {
            let back = match reference {
                Reference::Scalar(scalar) if self.is_counting(scalar.var) => None,
                Reference::Scalar(scalar) => Some(StmtKind::Assign(scalar.var, (*result).into())),
                Reference::Element(place, _) => {
                    place.subscripts = place.subscripts.drain(..).map(|it| self.pin(it)).collect();
                    Some(StmtKind::Store((**place).clone(), (*result).into()))
                }
                _ => None,
            };
            let is_element = matches!(back, Some(StmtKind::Store(..)));
            after.extend(back.map(|kind| Stmt::new(self.span, kind)));
            // Loading an element that is only to be written would count as a use of it.
            if is_element && dummy.passing == Passing::Intent(Intent::Out) {
                return Ok(nothing(result.ty));
            }
        }
        let value = self.read(operand)?;
        self.scalar_of(value, expr.span)
    }

    fn pass_descriptor(
        &mut self,
        dummy: &Dummy,
        wanted: &Array,
        actual: Actual,
        results: &[Option<Var>],
        after: &mut Block,
    ) -> Lowered<Vec<Expr>> {
        let may_point = wanted.class == Class::Pointer && !dummy.comes_back();
        match actual.operand.whole() {
            Some(array)
                if array.class == wanted.class
                    || (may_point && array.aliasing == Aliasing::Target) =>
            {
                for (part, result) in array.parts().iter().zip(results) {
                    let back = result.and_then(|result| assignment_to(part, result.into()));
                    after.extend(back.map(|kind| Stmt::new(self.span, kind)));
                }
                let mut values = array.parts();
                values.extend(array.element.length().cloned());
                Ok(values)
            }
            _ => {
                let attribute =
                    if wanted.class == Class::Pointer { "pointer" } else { "allocatable" };
                let message = format!(
                    "`{}` is declared `{attribute}`, so this must be a whole `{attribute}` array.",
                    dummy.name
                );
                Err(self.invalid(
                    actual.expr.span,
                    message,
                    format!("Drop `{attribute}` from the argument, or add it here."),
                ))
            }
        }
    }

    fn pass_elements(
        &mut self,
        dummy: &Dummy,
        wanted: &Array,
        actual: Actual,
        after: &mut Block,
    ) -> Lowered<Vec<Expr>> {
        let is_explicit = wanted.class == Class::Explicit;
        let slice = match &actual.operand {
            _ if dummy.passing == Passing::Value => None,
            Operand::Variable(Reference::Element(place, _)) => return Ok(vec![place.address()]),
            Operand::Variable(Reference::Whole(array, _))
                if is_explicit && array.extents().is_none() =>
            {
                return Ok(array.parts());
            }
            Operand::Variable(reference) => {
                self.slice(reference)?.filter(|slice| slice.layout().is_some())
            }
            Operand::Value(_) => None,
        };
        let slice = match slice {
            Some(slice) => slice,
            None => {
                let value = self.read(actual.operand)?;
                let value = self.elements_of(value);
                if value.extents.is_empty() && dummy.passing != Passing::Value {
                    return Ok(vec![value.at(self, &[])?]);
                }
                self.copied(&value)?
            }
        };
        let sizes = [wanted.extents().unwrap_or_default(), slice.extents()]
            .map(|it| size_of(&it).integer());
        if let [Some(needed), Some(given)] = sizes
            && is_explicit
            && wanted.extents().is_some()
            && wanted.element.length().is_none()
            && given < needed
        {
            let message = format!(
                "This has {given} elements, but `{}` is declared with {needed}.",
                dummy.name
            );
            return Err(self.invalid(
                actual.expr.span,
                message,
                format!("Declare it as `{}(:)` to take any size.", dummy.name),
            ));
        }
        let layout = slice.layout().ok_or(Reported)?;
        if !wanted.contiguous {
            return Ok(parts(&layout.base, &layout.dimensions));
        }
        let base = match layout.contiguous == Expr::bool(true) {
            true => layout.base,
            false => {
                self.without_gaps(dummy, &slice, layout.base, not(layout.contiguous), after)?
            }
        };
        Ok(parts(&base, &packed(&slice.array.element, Bounds::from_one(&slice.extents()))))
    }

    /// The address of a section's elements, or if there are `gaps` of a copy that goes back after.
    fn without_gaps(
        &mut self,
        dummy: &Dummy,
        slice: &Slice,
        base: Expr,
        gaps: Expr,
        after: &mut Block,
    ) -> Lowered<Expr> {
        if self.on_device() && gaps.constant().is_none() {
            self.fail_if(gaps, "This section has gaps, and copying it inside a compute construct is not simulated.");
            return Ok(base);
        }
        if !self.on_device()
            && (slice.array.home.is_device() || dummy.array().is_some_and(|it| it.home.is_device()))
        {
            self.fail_if(
                gaps,
                "This section has gaps, and copying it on the device for a call is not simulated.",
            );
            return Ok(base);
        }
        let (gaps, address) = (self.pin(gaps), self.variable_holding(base));
        let slice = self.pinned(slice);
        let (copy_in, copy) = self.capture(|this| {
            let array =
                this.temporary_of(slice.array.element.clone(), Bounds::from_one(&slice.extents()));
            let copy = Slice::whole(&array, slice.span).ok_or(Reported)?;
            if dummy.passing != Passing::Intent(Intent::Out) {
                this.store_directly(&copy, &slice.clone().value(), None)?;
            }
            this.set(address, array.address());
            Ok(copy)
        });
        let copy = copy?;
        self.branch(gaps.clone(), copy_in, Vec::new());
        if dummy.passing != Passing::Intent(Intent::In)
            && slice.array.elements_access() == Access::Writable
        {
            after.extend(self.nested(|this| {
                this.when(gaps, |this| this.store_directly(&slice, &copy.value(), None))
            })?);
        }
        Ok(address.into())
    }

    /// The same elements, whatever the call does to the variables in their subscripts.
    fn pinned(&mut self, slice: &Slice) -> Slice {
        let mut slice = slice.clone();
        for subscript in &mut slice.subscripts {
            let parts = match subscript {
                Subscript::Fixed(at) => vec![at],
                Subscript::Range(range) => {
                    vec![&mut range.first, &mut range.step, &mut range.extent]
                }
                Subscript::Vector(_) => Vec::new(),
            };
            parts.into_iter().for_each(|part| *part = self.pin(part.clone()));
        }
        slice
    }
}

fn nothing(ty: Type) -> Expr {
    Expr::Const(crate::ir::Value::from_bits(ty, 0))
}

/// An absent argument stays absent when passed on, and an unallocated array counts as absent.
fn presence(dummy: &Dummy, operand: &Operand) -> Expr {
    let own = match operand {
        Operand::Variable(Reference::Scalar(scalar)) => scalar.present,
        _ if let Some(array) = operand.whole() => {
            if array.is_deferred() && dummy.array().is_some_and(|wanted| !wanted.is_deferred()) {
                return differ(array.address(), Expr::null());
            }
            array.present
        }
        _ => None,
    };
    own.map_or(Expr::bool(true), Expr::Var)
}
