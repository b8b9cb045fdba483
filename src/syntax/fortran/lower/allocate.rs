//! Statements that change which memory an array names.

use super::array::{Aliasing, Array, Bounds, Class, packed, parts};
use super::reference::{Operand, Reference};
use super::scope::{Access, Symbol};
use super::shape::split_bounds;
use super::value::Value;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Block, CudaError, Expr, Span, StmtKind};
use crate::syntax::formulas::{differ, equal, not};
use crate::syntax::fortran::tree::{self, Argument, ExprKind};
use std::rc::Rc;

/// The `stat=` that gfortran gives for allocating twice or too much, and for deallocating what is
/// not there.
const CANNOT_ALLOCATE: i32 = 5014;
const NOT_ALLOCATED: i32 = 1;

impl Lowerer {
    /// An array that may be given other memory here, and any bounds written after its name.
    fn object<'t>(
        &mut self,
        expr: &'t tree::Expr,
        classes: &[Class],
    ) -> Lowered<(Rc<Array>, Option<&'t [Argument]>)> {
        let (base, bounds) = match &expr.kind {
            ExprKind::Apply(base, bounds) => (&**base, Some(&bounds[..])),
            _ => (expr, None),
        };
        match self.operand(base)?.whole().cloned() {
            Some(array) if classes.contains(&array.class) => {
                if self.kernel_entry.is_some() && matches!(base.kind, ExprKind::Member(..)) {
                    return Err(self.not_simulated(
                        base.span,
                        "Changing where a component points inside a compute construct",
                    ));
                } else if array.access != Access::Writable {
                    let message =
                        format!("`{}` is `intent(in)`, so it must keep its memory.", array.name());
                    return Err(self.invalid(base.span, message, "Declare it `intent(inout)`."));
                } else if let Some(bounds) = bounds {
                    self.check_rank(&array, bounds, expr.span)?;
                }
                Ok((array, bounds))
            }
            _ => {
                let attribute =
                    if classes[0] == Class::Pointer { "pointer" } else { "allocatable" };
                let name = base.root().map_or("a", |name| &name.written);
                let hint = format!("Declare it as in `real, {attribute} :: {name}(:)`.");
                Err(self.invalid(
                    base.span,
                    format!("This array is not declared `{attribute}`."),
                    hint,
                ))
            }
        }
    }

    pub fn whole_object(&mut self, expr: &tree::Expr, classes: &[Class]) -> Lowered<Rc<Array>> {
        match self.object(expr, classes)? {
            (array, None) => Ok(array),
            _ => Err(self.invalid(expr.span, "This takes a whole array.", "Give the name alone.")),
        }
    }

    /// The objects, and the values of the named options.
    fn options<'t>(
        &mut self,
        verb: &str,
        names: &[&str],
        arguments: &'t [Argument],
    ) -> Lowered<(&'t [Argument], Vec<Option<&'t tree::Expr>>)> {
        if self.on_device() {
            return Err(self.not_simulated(self.span, &format!("`{verb}` in device code")));
        }
        let (objects, options) =
            arguments.split_at(arguments.iter().take_while(|it| it.keyword.is_none()).count());
        Ok((objects, self.match_arguments(verb, names, options, self.span)?))
    }

    /// Runs `act`, unless `wrong` holds: then it sets the status, or with none stops the run.
    fn attempt(
        &mut self,
        wrong: Expr,
        (options, code, message): (&[Option<&tree::Expr>], i32, String),
        act: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        if options[0].is_none() {
            self.fail_if(wrong, &message);
            return act(self);
        }
        let failure = self.failure(options, code, message)?;
        let success = self.nested(act)?;
        self.branch(wrong, failure, success);
        Ok(())
    }

    /// Sets `stat=` and `errmsg=`, which are the first two options.
    fn failure(
        &mut self,
        options: &[Option<&tree::Expr>],
        code: i32,
        message: String,
    ) -> Lowered<Block> {
        self.nested(|this| {
            this.set_result(options[1], Value::Text(message.into()))?;
            this.set_status(options[0], code)
        })
    }

    pub fn set_status(&mut self, status: Option<&tree::Expr>, code: i32) -> Lowered<()> {
        let Some(status) = status else { return Ok(()) };
        self.probe(|this| this.integer(status))?;
        let target = self.assignable(status)?;
        self.assign_scalar(&target, Expr::i32(code), status.span)
    }

    /// Assigns to an argument that the program may have left out.
    pub fn set_result(&mut self, target: Option<&tree::Expr>, value: Value) -> Lowered<()> {
        let Some(written) = target else { return Ok(()) };
        let target = self.assignable(written)?;
        self.assign_to(target, Operand::Value(value), written.span)
    }

    pub fn allocate(&mut self, arguments: &[Argument]) -> Lowered<()> {
        let (objects, options) = self.options(
            "allocate",
            &["stat?", "errmsg?", "source?", "mold?", "len?", "pinned?"],
            arguments,
        )?;
        let (status, source) = (options[0], options[2]);
        let model = source.or(options[3]).map(|model| self.operand(model)).transpose()?;
        self.set_status(status, 0)?;
        self.set_result(options[5], Value::Scalar(Expr::bool(true)))?;
        for object in objects.iter().map(|object| &object.value) {
            let (array, written) = self.object(object, &[Class::Allocatable, Class::Pointer])?;
            let bounds = match written {
                Some(written) => {
                    written.iter().map(|it| self.bounds(&it.value)).collect::<Lowered<_>>()?
                }
                None => model.as_ref().map(Operand::bounds).unwrap_or_default(),
            };
            if bounds.len() != array.rank() || bounds.iter().any(|it: &Bounds| it.extent.is_none())
            {
                let hint = format!(
                    "Give its size, as in `{}({})`.",
                    array.name(),
                    vec!["n"; array.rank()].join(",")
                );
                return Err(self.invalid(
                    object.span,
                    format!("Nothing says how large `{}` is to be.", array.name()),
                    hint,
                ));
            }
            let length = match options[4] {
                Some(length) => Some(self.index(length)?.max(Expr::i64(0))),
                None => model.as_ref().and_then(|it| it.element().length().cloned()),
            }
            .filter(|_| array.open_length);
            if array.open_length && length.is_none() {
                let hint = format!("Write `allocate(character(len=n) :: {})`.", array.name());
                return Err(self.invalid(
                    object.span,
                    format!("Nothing says how long `{}` is to be.", array.name()),
                    hint,
                ));
            }
            let taken = Expr::bool(array.class == Class::Allocatable)
                .and_then(differ(array.address(), Expr::null()));
            let message = format!("`{}` is already allocated.", array.name());
            self.attempt(taken, (&options, CANNOT_ALLOCATE, message), |this| {
                let start = this.block.len();
                this.allocate_with(&array, bounds, length);
                this.fill_from(&array, object.span, source.zip(model.clone()))?;
                this.allow_failure(start, &options)
            })?;
        }
        Ok(())
    }

    /// With `stat=`, the statements from `start` on may find no room, and then go no further.
    fn allow_failure(&mut self, start: usize, options: &[Option<&tree::Expr>]) -> Lowered<()> {
        let mut statements = self.block.iter_mut().enumerate().skip(start);
        let found = statements.find_map(|(at, stmt)| match &mut stmt.kind {
            StmtKind::Allocate(made) if options[0].is_some() => Some((at, made)),
            _ => None,
        });
        let Some((at, made)) = found else { return Ok(()) };
        made.may_fail = true;
        let failed = equal(made.pointer.into(), Expr::null());
        // CUDA's runtime is told of its memory by the next statement, and keeps the error.
        let is_cuda = made.side.is_some();
        let rest = self.block.split_off(at + 1 + usize::from(is_cuda));
        let code = if is_cuda { CudaError::OutOfMemory as i32 } else { CANNOT_ALLOCATE };
        let failure = self.failure(options, code, "Allocation would exceed memory limit".into())?;
        self.branch(failed, failure, rest);
        Ok(())
    }

    fn fill_from(
        &mut self,
        array: &Rc<Array>,
        span: Span,
        source: Option<(&tree::Expr, Operand)>,
    ) -> Lowered<()> {
        let Some((source, model)) = source else { return Ok(()) };
        let crosses = array.home.is_device() || model.home().is_some_and(tree::Home::is_device);
        if array.rank() == 0 || array.element.number().is_none() || crosses {
            return self.assign_to(Reference::to_all(array.clone(), span), model, source.span);
        }
        let target = self.slice(&Reference::Whole(array.clone(), span))?.ok_or(Reported)?;
        let value = self.read(model)?;
        let value = self.fitted(value, array.ty(), &target.extents(), source.span)?;
        self.store_directly(&target, &value, None)
    }

    pub fn deallocate(&mut self, arguments: &[Argument]) -> Lowered<()> {
        let (objects, options) = self.options("deallocate", &["stat?", "errmsg?"], arguments)?;
        self.set_status(options[0], 0)?;
        for object in objects {
            // NVIDIA's compilers let this through, and course code has it in procedures that never run.
            if let Some(array) = self.operand(&object.value)?.whole()
                && array.is_deferred()
                && array.access == Access::IntentIn
            {
                self.fail_if(
                    Expr::bool(true),
                    &format!("`{}` is `intent(in)`, so it cannot be deallocated.", array.name()),
                );
                continue;
            }
            let array = self.whole_object(&object.value, &[Class::Allocatable, Class::Pointer])?;
            let message =
                format!("`{}` cannot be deallocated, because it is not allocated.", array.name());
            self.attempt(
                equal(array.address(), Expr::null()),
                (&options, NOT_ALLOCATED, message),
                |this| {
                    this.free_array(&array);
                    Ok(())
                },
            )?;
        }
        Ok(())
    }

    pub fn nullify(&mut self, pointer: &tree::Expr) -> Lowered<()> {
        let array = self.whole_object(pointer, &[Class::Pointer])?;
        self.describe(&array, vec![Expr::null()]);
        Ok(())
    }

    pub fn move_alloc(&mut self, arguments: &[Argument], span: Span) -> Lowered<()> {
        let matched =
            self.match_arguments("move_alloc", &["from", "to", "stat?"], arguments, span)?;
        let from = self.whole_object(matched[0].ok_or(Reported)?, &[Class::Allocatable])?;
        let to = self.whole_object(matched[1].ok_or(Reported)?, &[Class::Allocatable])?;
        if !from.element.is_like(&to.element)
            || from.parts().len() != to.parts().len()
            || from.address() == to.address()
        {
            let message = "`move_alloc` takes two different arrays of one type and rank.";
            return Err(self.invalid(span, message, "Declare them alike."));
        }
        self.free_array(&to);
        self.describe(&to, from.parts());
        self.describe(&from, vec![Expr::null()]);
        self.set_status(matched[2], 0)
    }

    pub fn is_null(&self, expr: &tree::Expr) -> bool {
        matches!(&expr.kind, ExprKind::Apply(base, _)
            if base.as_name().is_some_and(|name| &*name.key == "null" && self.peek(name).is_none()))
    }

    /// `p => t`, `p(0:) => t`, or `p(1:n,1:m) => t`.
    pub fn pointer_assignment(&mut self, pointer: &tree::Expr, target: &tree::Expr) -> Lowered<()> {
        if self.is_null(target) {
            return self.nullify(pointer);
        }
        let (array, written) = self.object(pointer, &[Class::Pointer])?;
        let written = written.unwrap_or_default();
        let operand = self.operand(target)?;
        if let Operand::Value(_) = operand
            && matches!(target.kind, ExprKind::Apply(..))
        {
            return Err(self.not_simulated(target.span, "Pointing at a function's result"));
        }
        self.point(&array, written, operand, target.span)
    }

    pub fn point(
        &mut self,
        array: &Array,
        written: &[Argument],
        operand: Operand,
        span: Span,
    ) -> Lowered<()> {
        let layout = match &operand {
            Operand::Variable(it)
                if it.array().is_some_and(|it| it.aliasing != Aliasing::Alone) =>
            {
                self.stored(it)?
            }
            _ => None,
        };
        let Some(mut layout) = layout.and_then(|slice| slice.layout()) else {
            let hint = "Point at a variable, or a part of one, that is declared `target`.";
            return Err(self.invalid(span, "A pointer cannot point at this.", hint));
        };
        let reshapes = written.iter().any(|it| split_bounds(&it.value).1.is_some());
        if !operand.element().is_like(&array.element)
            || (!reshapes && operand.rank() != array.rank())
        {
            let message = format!("`{}` and this target differ in type or rank.", array.name());
            return Err(self.invalid(span, message, "Declare them alike."));
        }
        if reshapes {
            let bounds = written.iter().map(|it| self.bounds(&it.value)).collect::<Lowered<_>>()?;
            layout.dimensions = packed(&array.element, bounds);
        } else {
            for (at, (dimension, own)) in
                layout.dimensions.iter_mut().zip(operand.bounds()).enumerate()
            {
                let lower = written.get(at).and_then(|it| split_bounds(&it.value).0);
                dimension.lower = lower.map_or(Ok(own.lower), |lower| self.index(lower))?;
            }
        }
        if reshapes || array.contiguous {
            self.fail_if(
                not(layout.contiguous),
                "This pointer needs a target with no gaps between its elements.",
            );
        }
        let mut values = parts(&layout.base, &layout.dimensions);
        values.extend(operand.element().length().cloned());
        self.describe(array, values);
        Ok(())
    }

    /// What an associate name stands for. Its subscripts and bounds are fixed now.
    pub fn alias(&mut self, name: &tree::Name, selector: &tree::Expr) -> Lowered<Symbol> {
        let slice = match self.operand(selector)? {
            Operand::Variable(Reference::Scalar(scalar)) => return Ok(Symbol::Scalar(scalar)),
            Operand::Variable(Reference::Whole(array, _)) => return Ok(Symbol::Array(array)),
            Operand::Variable(Reference::Element(mut place, array)) => {
                place.subscripts = place.subscripts.drain(..).map(|it| self.pin(it)).collect();
                return Ok(Symbol::Element(place, array));
            }
            Operand::Variable(Reference::Section(slice)) if slice.layout().is_some() => slice,
            operand => match self.read(operand)? {
                Value::Array(value) | Value::Compound(value) => {
                    let mut copy = self.copied(&value)?;
                    Rc::make_mut(&mut copy.array).access = Access::Constant;
                    copy
                }
                Value::Scalar(value) => return Ok(Symbol::Value(Value::Scalar(self.pin(value)))),
                text => return Ok(Symbol::Value(text)),
            },
        };
        let (layout, whole) = (slice.layout().ok_or(Reported)?, &slice.array);
        let array = Array {
            contiguous: layout.contiguous == Expr::bool(true),
            access: whole.elements_access(),
            aliasing: whole.aliasing,
            home: whole.home,
            root: whole.root,
            ..self.array_with(&name.written, whole.element.clone(), layout.dimensions)
        };
        self.set(array.base, layout.base);
        Ok(Symbol::Array(self.register(array)))
    }
}
