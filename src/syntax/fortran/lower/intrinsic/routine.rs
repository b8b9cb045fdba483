//! The runtime routines of OpenACC and OpenMP, with Fortran's ways of naming memory.

use crate::ir::{Expr, Span, Type};
use crate::syntax::directive::routines::Routine;
use crate::syntax::formulas::not;
use crate::syntax::fortran::lower::reference::Operand;
use crate::syntax::fortran::lower::value::{Value, size_of};
use crate::syntax::fortran::lower::{Lowered, Lowerer};
use crate::syntax::fortran::tree::{self, Argument, Name};

impl Lowerer {
    pub(super) fn routine_function(
        &mut self,
        routine: Routine,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Value> {
        match self.routine(routine, name, arguments, span)? {
            Some(address) if address.ty() == Type::Pointer => self.address_value(address),
            Some(result) => Ok(Value::Scalar(result)),
            None => Err(self.invalid(
                span,
                format!("`{name}` is a subroutine, so it has no value."),
                format!("Write `call {name}(...)`."),
            )),
        }
    }

    pub(super) fn routine(
        &mut self,
        routine: Routine,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Option<Expr>> {
        let wanted = routine.parameters;
        let is_sized =
            wanted.starts_with(&[Type::Pointer, Type::I64]) && arguments.len() + 1 == wanted.len();
        if arguments.len() != wanted.len() && !is_sized {
            let hint = format!("It takes {}.", wanted.len());
            return Err(self.invalid(
                span,
                format!("`{name}` is given the wrong number of arguments."),
                hint,
            ));
        }
        let mut values = Vec::new();
        for written in arguments.iter().map(|it| &it.value) {
            match wanted[values.len()] {
                Type::Pointer if is_sized => values.extend(self.memory_of(written, true)?),
                Type::Pointer => values.push(self.pointer_in(written)?),
                ty => values.push(self.scalar(written)?.convert(ty)),
            }
        }
        let data = arguments.first().and_then(|it| it.value.root()).unwrap_or(name);
        let (block, result) = routine.lower(values, &data.written, span, &mut self.program);
        self.block.extend(block);
        Ok(result)
    }

    /// What a `c_ptr` holds, or else where a variable starts.
    fn pointer_in(&mut self, written: &tree::Expr) -> Lowered<Expr> {
        let element = self.probe(|this| this.operand(written))?.1.element();
        if self.is_address(&element) {
            let value = self.expression(written)?;
            return self.held_address(value);
        }
        self.memory_of(written, false).map(|[start, _]| start)
    }

    /// Where a variable starts, and its bytes.
    fn memory_of(&mut self, written: &tree::Expr, needs_all: bool) -> Lowered<[Expr; 2]> {
        let slice = match self.operand(written)? {
            Operand::Variable(reference) => self.stored(&reference)?,
            Operand::Value(_) => None,
        };
        let Some((layout, slice)) = slice.and_then(|it| it.layout().zip(Some(it))) else {
            return Err(self.not_simulated(
                written.span,
                "The address of anything but an array or a `target`",
            ));
        };
        if needs_all {
            self.fail_if(
                not(layout.contiguous),
                "This routine needs an array with no gaps between its elements.",
            );
        }
        Ok([layout.base, size_of(&slice.extents()) * slice.array.element.bytes()])
    }

    /// `c_loc`.
    pub(super) fn address_of(&mut self, written: &tree::Expr) -> Lowered<Value> {
        let [start, _] = self.memory_of(written, false)?;
        self.address_value(start)
    }
}
