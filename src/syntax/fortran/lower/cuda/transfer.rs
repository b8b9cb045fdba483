//! Assignment in host code, where one side or both are on the device: it is a copy.

use crate::ir::{Cuda, Expr, Pace, Span, Type, Var};
use crate::syntax::formulas::{any_of, differ, equal};
use crate::syntax::fortran::lower::array::{Array, Bounds, Class};
use crate::syntax::fortran::lower::element::Element;
use crate::syntax::fortran::lower::reference::{Layout, Operand, Reference, Slice};
use crate::syntax::fortran::lower::value::shapes_differ;
use crate::syntax::fortran::lower::{Lowered, Lowerer, Reported};
use crate::syntax::fortran::tree::Home;
use std::rc::Rc;

/// Whether the host may read device data here, by a copy that the text does not show.
#[derive(Clone, Default)]
pub enum Fetching {
    #[default]
    Nothing,
    /// The value is bound for the device.
    ForDevice,
    /// One variable at most: this one, once it is known.
    One(Option<(Var, Rc<str>)>),
}

impl Lowerer {
    /// Lowers an expression whose value goes to this variable, or else decides a branch.
    pub fn fetching<T>(
        &mut self,
        target: Option<&Reference>,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let to_device = target.and_then(Reference::array).is_some_and(|it| it.home.is_device());
        let inner = if to_device { Fetching::ForDevice } else { Fetching::One(None) };
        let outer = std::mem::replace(&mut self.cuda.fetching, inner);
        let result = build(self);
        self.cuda.fetching = outer;
        result
    }

    /// What the code that is being lowered reads, when it names this.
    pub fn within_reach(&mut self, operand: Operand) -> Lowered<Operand> {
        let Operand::Variable(reference) = &operand else { return Ok(operand) };
        let (Some(array), span) = (reference.array(), span_of(reference)) else {
            return Ok(operand);
        };
        self.check_reach(array, span)?;
        if self.on_device() || !array.home.is_device() {
            return Ok(operand);
        }
        let name = &array.view.name;
        let (message, hint) = match &self.cuda.fetching {
            Fetching::One(Some((root, first))) if *root != array.root => (
                format!(
                    "The host cannot compute with both `{first}` and `{name}`, which are on the device."
                ),
                "Copy them to host arrays first, or do the work in a kernel.".into(),
            ),
            Fetching::One(_) => {
                self.cuda.fetching = Fetching::One(Some((array.root, name.clone())));
                let slice = self.stored(reference)?.ok_or(Reported)?;
                let copy = self.stand_in(&slice)?;
                self.copy_between(&copy, &slice, span)?;
                return Ok(Operand::Variable(Reference::to_all(copy.array, span)));
            }
            Fetching::ForDevice => (
                format!(
                    "`{name}` is on the device, and an assignment only copies: it computes nothing there."
                ),
                "Do the work in a kernel, or in a loop under `!$cuf kernel do`.".into(),
            ),
            Fetching::Nothing => (
                format!("`{name}` is on the device, so host code cannot use its values here."),
                format!("Copy it first, as in `host_copy = {name}`, or declare it `managed`."),
            ),
        };
        Err(self.out_of_reach(span, message, hint))
    }

    /// Returns whether the assignment was one for CUDA to make.
    pub fn assign_across(
        &mut self,
        target: &Reference,
        operand: &Operand,
        span: Span,
    ) -> Lowered<bool> {
        let to_device = target.array().is_some_and(|it| it.home.is_device());
        if self.on_device() || !(to_device || operand.home().is_some_and(Home::is_device)) {
            return Ok(false);
        }
        let source = match operand {
            Operand::Variable(reference) => self.stored(reference)?,
            Operand::Value(_) => None,
        };
        let Some(slice) = self.stored(target)? else { return Ok(false) };
        let is_alike = |it: &Slice| {
            it.array.element == slice.array.element
                && it.extents().len() == slice.extents().len()
                && it.layout().is_some()
        };
        let source = source.filter(is_alike);
        if source.is_none() && !to_device {
            return Ok(false);
        }
        if let Some(array) = target.whole().filter(|it| it.class == Class::Allocatable) {
            self.fit_to(array, operand)?;
        }
        match (source, slice.array.element.number()) {
            (Some(source), _) => self.copy_between(&slice, &source, span)?,
            (None, Some(ty)) if operand.rank() == 0 && !slice.extents().is_empty() => {
                let value = self.fetching(None, |this| this.read(operand.clone()))?;
                let value = self.scalar_of(value, span)?;
                let value = self.converted(value, ty.loaded(), span)?;
                self.fill(&slice, value, span)?;
            }
            _ => {
                let copy = self.stand_in(&slice)?;
                let whole = Reference::to_all(copy.array.clone(), span);
                self.fetching(None, |this| this.assign_to(whole, operand.clone(), span))?;
                self.copy_between(&slice, &copy, span)?;
            }
        }
        Ok(true)
    }

    /// An allocatable takes the shape of the array that is assigned to it.
    fn fit_to(&mut self, array: &Rc<Array>, operand: &Operand) -> Lowered<()> {
        let bounds = operand.bounds();
        let extents: Option<Vec<Expr>> = bounds.iter().map(|it| it.extent.clone()).collect();
        let Some((own, wanted)) = array.extents().zip(extents).filter(|(a, b)| a.len() == b.len())
        else {
            return Ok(());
        };
        let is_null = equal(array.address(), Expr::null());
        self.when(any_of([is_null, shapes_differ(&own, &wanted)]), |this| {
            this.free_array(array);
            this.allocate_with(array, bounds, None);
            Ok(())
        })
    }

    /// Host memory for a section's values, which lasts until the end of the statement.
    pub(super) fn stand_in(&mut self, slice: &Slice) -> Lowered<Slice> {
        self.host_temporary(slice.array.name(), slice.array.element.clone(), &slice.extents())
    }

    pub(super) fn host_temporary(
        &mut self,
        name: &str,
        element: Element,
        extents: &[Expr],
    ) -> Lowered<Slice> {
        let array = self.packed_array(name, element, Bounds::from_one(extents));
        self.emit_allocate(&array);
        Slice::whole(&self.own_briefly(array), self.span).ok_or(Reported)
    }

    fn laid_out(&mut self, slice: &Slice, span: Span) -> Lowered<Layout> {
        // A null pointer is left to the runtime, which returns an error for it.
        if slice.array.class == Class::Allocatable {
            self.check_allocated(&slice.array);
        }
        slice.layout().ok_or_else(|| {
            self.not_simulated(span, "A vector subscript on device data in host code")
        })
    }

    pub(super) fn copy_between(&mut self, to: &Slice, from: &Slice, span: Span) -> Lowered<()> {
        let (target, source) = (self.laid_out(to, span)?, self.laid_out(from, span)?);
        let has_memory = differ(from.array.address(), Expr::null());
        let may_be_null = from.array.class == Class::Pointer;
        self.when(if may_be_null { has_memory } else { Expr::bool(true) }, |this| {
            this.conform(&to.extents(), &from.extents(), span)
        })?;
        let device = if to.array.home.is_device() { &to.array } else { &from.array };
        let mut arguments = vec![
            target.base,
            source.base,
            to.array.element.bytes(),
            Expr::i64(Cuda::ANY_DIRECTION),
            self.default_stream(Some(device)),
        ];
        for (own, other) in target.dimensions.into_iter().zip(source.dimensions) {
            arguments.extend([own.extent.ok_or(Reported)?, own.stride_bytes, other.stride_bytes]);
        }
        self.library(Cuda::Copy(Pace::Blocking), arguments, &[Type::I32]);
        Ok(())
    }

    fn fill(&mut self, to: &Slice, value: Expr, span: Span) -> Lowered<()> {
        let (target, element) = (self.laid_out(to, span)?, &to.array.element);
        let mut arguments =
            vec![target.base, value, element.bytes(), self.default_stream(Some(&to.array))];
        for dimension in target.dimensions {
            arguments.extend([dimension.extent.ok_or(Reported)?, dimension.stride_bytes]);
        }
        self.library(Cuda::Fill { value_bytes: element.unit_bytes() }, arguments, &[Type::I32]);
        Ok(())
    }
}

pub fn span_of(reference: &Reference) -> Span {
    match reference {
        Reference::Element(place, _) => place.span,
        Reference::Whole(_, span) | Reference::Section(Slice { span, .. }) => *span,
        Reference::Scalar(_) => Span::default(),
    }
}
