//! Calls of the CUDA runtime. This reads their arguments and stores their results, and
//! `syntax::cuda` does the rest.

use super::{Home, Runs, intrinsic};
use crate::ir::{Allocate, Expr, ProcedureId, Space, Span, Type};
use crate::syntax::c::Dialect;
use crate::syntax::c::lower::call::Callee;
use crate::syntax::c::lower::term::{Scalar, Term};
use crate::syntax::c::lower::types::Ty;
use crate::syntax::c::lower::{Lowered, Lowerer, Reported};
use crate::syntax::c::tree::{self, Prefix};
use crate::syntax::cuda::{self, Emit, PROPERTIES, Parameter, ROUTINES, Routine};

const OWN: [&str; 7] = [
    "cudaMalloc",
    "cudaMallocAsync",
    "cudaMallocHost",
    "cudaHostAlloc",
    "cudaMallocManaged",
    "cudaMallocPitch",
    "cudaGetDeviceProperties",
];

/// Whether it is CUDA's, and has done with an address when it returns.
pub fn borrows(name: &str) -> bool {
    let keeps = name.starts_with("cudaMemcpy") && name.ends_with("Async");
    intrinsic::is_atomic(name) || name.starts_with("sincos") || (name.starts_with("cuda") && !keeps)
}

/// What a misspelt name may have been meant as.
pub fn names() -> impl Iterator<Item = &'static str> {
    let routines = ROUTINES.iter().map(|it| it.name).chain(OWN);
    routines.chain(cuda::constants().map(|it| it.0)).chain(intrinsic::names())
}

impl Lowerer {
    pub fn cuda_calls(&mut self) -> Emit<'_> {
        Emit { program: &mut self.program, block: &mut self.block, span: self.span }
    }

    /// Whether a pointer that is given to `free` might have come from CUDA.
    pub fn has_other_memory(&self) -> bool {
        (self.frame.dialect, self.frame.runs) == (Dialect::Cuda, Runs::Host) && !self.in_library()
    }

    pub fn free_pageable(&mut self, pointer: &tree::Expr) -> Lowered<Term> {
        let pointer = self.converted(pointer, &Ty::VOID.pointer(), None)?;
        self.cuda_calls().free(pointer, Space::Pageable);
        Ok(Term::NOTHING)
    }

    /// `None` if the runtime has no such routine.
    pub fn call_runtime(
        &mut self,
        name: &str,
        given: &[tree::Expr],
        span: Span,
    ) -> Option<Lowered<Term>> {
        let routine = Routine::named(name);
        (routine.is_some() || OWN.contains(&name)).then(|| {
            self.check_on_host(name, span)?;
            let status = match (routine, cuda::allocator(name), given) {
                (Some(routine), ..) => self.cuda_routine(routine, given, span)?,
                (_, Some(space), [pointer, bytes] | [pointer, bytes, _]) => {
                    given[2..].iter().try_for_each(|flags| self.effect(flags))?;
                    let bytes = self.byte_count(bytes)?;
                    self.cuda_allocate(name, pointer, bytes, space)?
                }
                (_, _, [pointer, pitch, width, rows]) if name == "cudaMallocPitch" => {
                    let (width, rows) = (self.byte_count(width)?, self.byte_count(rows)?);
                    let (width, pitch) =
                        (self.pin(cuda::pitch(width)), self.receiver(name, pitch, Type::I64)?);
                    self.deliver(&pitch, width.clone(), span)?;
                    self.cuda_allocate(name, pointer, width * rows, Space::Device)?
                }
                (_, _, [whole, device]) if name == "cudaGetDeviceProperties" => {
                    self.properties(whole, device)?
                }
                _ => {
                    return self.miscounted(
                        if name == "cudaMallocPitch" { 4 } else { 2 },
                        given.len(),
                        span,
                    );
                }
            };
            let ty = if status.ty() == Type::Pointer { Ty::CHAR.pointer() } else { Ty::INT };
            Ok(Scalar { expr: status, ty }.into())
        })
    }

    fn byte_count(&mut self, written: &tree::Expr) -> Lowered<Expr> {
        self.converted(written, &Ty::SIZE, None)
    }

    /// What a pointer points at. For `&x` that is `x` itself, which then needs no memory.
    pub fn target_of(&mut self, pointer: &tree::Expr) -> Lowered<Term> {
        match pointer.under(Prefix::Address) {
            Some(target) => self.term(target),
            None => self.term(&pointer.clone().prefixed(Prefix::Dereference)),
        }
    }

    /// Where a routine puts a result of this type.
    fn receiver(&mut self, routine: &str, written: &tree::Expr, ty: Type) -> Lowered<Term> {
        let bare = written.without_casts();
        let is_right = |it: &Ty| {
            it.stored().is_some_and(|own| own == ty || (own, ty) == (Type::Pointer, Type::I64))
        };
        let pointer = match self.probe(bare)?.ty.decayed().pointee() {
            Some(target) if is_right(target) => bare,
            Some(target)
                if target.is_void() && self.probe(written)?.ty.pointee().is_some_and(is_right) =>
            {
                written
            }
            _ => {
                let (what, own) = match ty {
                    Type::Pointer => ("a pointer", "float *"),
                    Type::F32 => ("a `float`", "float "),
                    Type::I32 => ("an `int`", "int "),
                    _ => ("its result", ""),
                };
                let name = bare.path().unwrap_or_else(|| "x".into());
                let hint = match bare.under(Prefix::Address) {
                    Some(_) if !own.is_empty() => format!("Declare it as `{own}{name}`."),
                    Some(_) => format!("Check the type of `{name}`."),
                    None => format!("Write `&{name}`, so that it can set `{name}`."),
                };
                return self.invalid(
                    written.span,
                    &format!("`{routine}` needs the address of {what}."),
                    &hint,
                );
            }
        };
        let target = self.target_of(pointer)?;
        if target.is_object() {
            Ok(target)
        } else {
            self.address(&target, written.span).map(|_| target)
        }
    }

    fn deliver(&mut self, target: &Term, value: Expr, span: Span) -> Lowered<()> {
        self.store(target, value.convert(target.ty.held().ok_or(Reported)?), span)
    }

    /// The memory takes the pointer's name, and its elements are what the pointer points at.
    fn cuda_allocate(
        &mut self,
        routine: &str,
        written: &tree::Expr,
        bytes: Expr,
        space: Space,
    ) -> Lowered<Expr> {
        let (target, span) = (self.receiver(routine, written, Type::Pointer)?, written.span);
        let name =
            self.name_behind(written.without_casts().under(Prefix::Address).unwrap_or(written));
        let ty = self.filling(target.ty.pointee().ok_or(Reported)?, bytes, span)?;
        let pointer = self.program.temporary(Type::Pointer);
        let made = self.layout(pointer, &name, &ty, span)?;
        let status = self.cuda_calls().allocate(Allocate { may_fail: true, ..made }, space);
        self.store(&target, pointer.into(), span).map(|()| status)
    }

    fn cuda_routine(
        &mut self,
        routine: &Routine,
        given: &[tree::Expr],
        span: Span,
    ) -> Lowered<Expr> {
        let most = routine.parameters.len();
        if !(most - routine.defaults.len()..=most).contains(&given.len()) {
            let message =
                format!("`{}` takes {most} arguments, not {}.", routine.name, given.len());
            let hint = match routine.name {
                "cudaMemcpy" => {
                    "Write `cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice)`, or the other way round."
                }
                _ => "Compare the call with CUDA's reference.",
            };
            return self.invalid(span, &message, hint);
        }
        let (mut inputs, mut receivers) = (Vec::new(), Vec::new());
        for (parameter, written) in routine.parameters.iter().zip(given) {
            match parameter {
                Parameter::Out(ty) => receivers.push(self.receiver(routine.name, written, *ty)?),
                Parameter::Integer => inputs.push(self.converted(written, &Ty::LONG, None)?),
                Parameter::Pointer => inputs.push(self.pointer_argument(routine.name, written)?),
                Parameter::Symbol => inputs.push(self.symbol(routine.name, written)?),
                Parameter::Kernel => inputs.push(self.kernel_handle(written)?),
            }
        }
        let cuda::Lowered { result, outputs } = self.cuda_calls().routine(routine, inputs);
        receivers.iter().zip(outputs).try_for_each(|(it, value)| self.deliver(it, value, span))?;
        Ok(result)
    }

    fn pointer_argument(&mut self, routine: &str, written: &tree::Expr) -> Lowered<Expr> {
        let term = self.term(written)?;
        let (name, is_null) = (written.path().unwrap_or_else(|| "x".into()), term.is_constant());
        let hint = match &term.ty {
            ty if self.is_vector(ty) => format!("Write `{name}.data()`."),
            Ty::Basic(_) | Ty::Record(_) if !is_null => format!("Write `&{name}`."),
            _ => {
                let value = self.load(&term, written.span)?;
                return self.convert(value, &Ty::VOID.pointer(), written.span);
            }
        };
        self.invalid(
            written.span,
            &format!("`{routine}` takes a pointer here, not {}.", term.ty.noun()),
            &hint,
        )
    }

    /// The address of a variable on the device, which the host may name only here.
    fn symbol(&mut self, routine: &str, written: &tree::Expr) -> Lowered<Expr> {
        let term = self.probe(written)?;
        if written.name().is_some() && self.home(&term).is_some_and(|it| it != Home::Host) {
            return self.address(&term, written.span);
        }
        let message =
            format!("`{routine}` takes the name of a `__device__` or `__constant__` variable.");
        let hint = "Write the name alone, with no `&` or quotes. For memory from `cudaMalloc`, use `cudaMemcpy`.";
        self.invalid(written.span, &message, hint)
    }

    fn kernel_handle(&mut self, written: &tree::Expr) -> Lowered<Expr> {
        let pointer = self.value(written.without_casts())?.expr.convert(Type::I64).integer();
        match pointer.and_then(|place| self.pointed_at.get(usize::try_from(place - 1).ok()?)) {
            Some(&Callee::Defined(index)) if self.functions[index].runs == Runs::Kernel => {
                Ok(cuda::handle(ProcedureId(index)))
            }
            _ => self.not_simulated(written.span, "Anything but a kernel's name here"),
        }
    }

    fn properties(&mut self, written: &tree::Expr, device: &tree::Expr) -> Lowered<Expr> {
        let (ty, span) = (self.cuda_type("cudaDeviceProp", written.span)?, written.span);
        if !self.probe(written)?.ty.pointee().is_some_and(|it| self.akin(it, &ty)) {
            let message = "`cudaGetDeviceProperties` needs the address of a `cudaDeviceProp`.";
            return self.invalid(
                span,
                message,
                "Declare `cudaDeviceProp properties;`, and pass `&properties`.",
            );
        }
        let (whole, device) = (self.target_of(written)?, self.converted(device, &Ty::INT, None)?);
        let name = self.part(&whole, 0, span)?;
        let name = self.address(&name, span)?;
        let status = self.cuda_calls().device_name(name, 0, device);
        for (place, field) in (1..).zip(PROPERTIES) {
            let (member, values) =
                (self.part(&whole, place, span)?, self.cuda_calls().field(field));
            self.set_values(&member, values, span)?;
        }
        Ok(status)
    }
}
