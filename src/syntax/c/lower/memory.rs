//! Allocating and copying.

use super::cpp::Special;
use super::term::Term;
use super::types::Ty;
use super::{Lowered, Lowerer};
use crate::ir::{Allocate, BinaryOp, Dimension, Expr, Span, StmtKind, System, Type, Var, View};
use crate::syntax::c::tree::{self, ExprKind, Integer};
use crate::syntax::formulas::equal;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Unset,
    Zeros,
}

/// Each with how many arguments it takes.
const ALLOCATORS: [(&str, usize); 6] = [
    ("malloc", 1),
    ("calloc", 2),
    ("realloc", 2),
    ("aligned_alloc", 2),
    ("memalign", 2),
    ("alloca", 1),
];

pub fn is_allocator(name: &str, arguments: usize) -> bool {
    ALLOCATORS.contains(&(name, arguments))
}

impl Lowerer {
    pub fn allocate(
        &mut self,
        pointer: Var,
        name: &Rc<str>,
        ty: &Ty,
        contents: Contents,
        span: Span,
    ) -> Lowered<()> {
        let made = self.layout(pointer, name, ty, span)?;
        self.emit(StmtKind::Allocate(Allocate { zeroed: contents == Contents::Zeros, ..made }));
        Ok(())
    }

    /// A structure is allocated as a row of its smallest scalars, so that each member is valid or
    /// stale by itself.
    pub fn layout(
        &mut self,
        pointer: Var,
        name: &Rc<str>,
        mut ty: &Ty,
        span: Span,
    ) -> Lowered<Allocate> {
        let dimension =
            |extent, stride_bytes| Dimension { lower: Expr::i64(0), extent, stride_bytes };
        let (mut dimensions, grain) = (Vec::new(), self.grain(ty));
        self.size(ty, span)?;
        while let Ty::Array(element, extent) = ty {
            dimensions.push(dimension(extent.clone(), self.size(element, span)?));
            ty = element;
        }
        if let Ty::Record(_) = ty {
            dimensions
                .push(dimension(Some(self.size(ty, span)? / Expr::i64(grain)), Expr::i64(grain)));
        }
        let (name, base, element_bytes) = (name.clone(), pointer.into(), grain as u32);
        Ok(Allocate::new(
            pointer,
            View { name, base, element_bytes, dimensions }.into(),
            ty.stored(),
        ))
    }

    /// Memory that lasts as long as the block being lowered.
    pub fn on_stack(
        &mut self,
        name: &Rc<str>,
        ty: Ty,
        contents: Contents,
        span: Span,
    ) -> Lowered<Term> {
        let pointer = self.program.temporary(Type::Pointer);
        self.allocate(pointer, name, &ty, contents, span)?;
        self.live.push(pointer);
        Ok(Term::at(name, pointer.into(), ty))
    }

    pub fn temporary(&mut self, ty: &Ty, span: Span) -> Lowered<Term> {
        self.room("a temporary structure", ty, Contents::Unset, span)
    }

    pub fn string(&mut self, bytes: &[u8]) -> Term {
        let pointer = self.program.literal(&[bytes, &[0]].concat());
        let ty = Ty::Array(Ty::CHAR.into(), Some(Expr::i64(bytes.len() as i64 + 1)));
        Term::at(&"a string".into(), pointer, ty)
    }

    /// The new memory, if this is a call of `malloc` or its kin. Its elements are what `ty` points at.
    pub fn allocation(
        &mut self,
        written: &tree::Expr,
        ty: &Ty,
        name: Option<Rc<str>>,
    ) -> Option<Lowered<Expr>> {
        let (callee, arguments) = match &written.without_casts().kind {
            ExprKind::Call(callee, arguments) => (callee, arguments),
            ExprKind::New(made) if ty.pointee().is_some() => {
                return Some(self.new_object(made, name).map(|it| it.expr));
            }
            _ => return None,
        };
        let function =
            callee.name().filter(|it| is_allocator(it, arguments.len()) && !self.is_own(it))?;
        let element = match (ty.pointee()?, &written.kind) {
            (Ty::Basic(tree::Basic::Void), ExprKind::Cast(cast, _)) => {
                self.type_named(cast).ok()?
            }
            _ => ty.clone(),
        };
        Some(self.fresh(function, arguments, element.pointee()?, name))
    }

    pub fn fresh(
        &mut self,
        function: &str,
        arguments: &[tree::Expr],
        element: &Ty,
        name: Option<Rc<str>>,
    ) -> Lowered<Expr> {
        let (last, span) = (&arguments[arguments.len() - 1], self.span);
        let mut bytes = self.converted(last, &Ty::SIZE, None)?;
        if function == "calloc" {
            bytes = self.converted(&arguments[0], &Ty::SIZE, None)? * bytes;
        }
        let name = self.name_or_line(name);
        let pointer = self.program.temporary(Type::Pointer);
        let ty = self.filling(element, bytes.clone(), span)?;
        let made = self.layout(pointer, &name, &ty, span)?;
        let (zeroed, may_fail) = (function == "calloc", function != "alloca");
        self.emit(StmtKind::Allocate(Allocate { zeroed, may_fail, ..made }));
        if function == "realloc" {
            let old = self.converted(&arguments[0], &Ty::VOID.pointer(), None)?;
            let (old, had) = (self.pin(old), self.program.temporary(Type::I64));
            let (moving, ()) = self.nested(|this| {
                this.serve(System::BytesLeft.into(), vec![old.clone()], vec![had]);
                let copy = System::Copy { to_and_from: None }.into();
                let kept = bytes.min(had.into());
                this.serve(copy, vec![pointer.into(), old.clone(), kept], Vec::new());
                this.emit(StmtKind::Free(old));
                Ok(())
            })?;
            self.branch(equal(pointer.into(), Expr::null()), Vec::new(), moving);
        }
        Ok(pointer.into())
    }

    pub fn name_or_line(&self, name: Option<Rc<str>>) -> Rc<str> {
        name.unwrap_or_else(|| format!("the memory from line {}", self.span.line.number).into())
    }

    /// An array of `element` with this many bytes. If they might not be a whole number of
    /// structures, as with a flexible array member, it is an array of their scalars.
    pub fn filling(&mut self, element: &Ty, bytes: Expr, span: Span) -> Lowered<Ty> {
        let is_sized = match element {
            Ty::Record(id) => self.records[*id].bytes > 0,
            other => other.stored().is_some() || matches!(other, Ty::Array(_, Some(_))),
        };
        let element = if is_sized { element } else { &Ty::CHAR };
        if let Some(count) = divided(&bytes, &self.size(element, span)?) {
            return Ok(Ty::Array(element.clone().into(), Some(count)));
        }
        let grain = self.grain(element);
        let scalar = match element.element() {
            Ty::Record(_) => Ty::of(Integer { bytes: grain as u8, signed: true }),
            scalar => scalar.clone(),
        };
        // A size that reads as negative is a vast unsigned one, and must not round to nothing.
        let bytes = self.pin(bytes);
        Ok(Ty::Array(scalar.into(), Some((bytes.clone() / Expr::i64(grain)).min(bytes))))
    }

    /// Copies a structure or any part of one, a scalar at a time so that each keeps its type.
    pub fn copy(&mut self, to: &Term, from: &Term, span: Span) -> Lowered<()> {
        self.spend(4)?;
        match (&to.ty, &from.ty) {
            (Ty::Record(_), _) | (_, Ty::Record(_)) if !self.fits(&to.ty, &from.ty) => {
                self.misfit_record(span)
            }
            _ if let Special::Vector(_) = self.special(&to.ty) => {
                self.call_on("__assign", vec![to.clone(), from.clone()], span).map(drop)
            }
            (Ty::Record(id), _) => {
                let (to, from) = (self.parts(to, *id, span)?, self.parts(from, *id, span)?);
                to.iter().zip(&from).try_for_each(|(to, from)| self.copy(to, from, span))
            }
            (Ty::Array(_, length), _) => {
                self.copy_elements(to, from, length.clone().unwrap_or(Expr::i64(0)), span)
            }
            _ => self.load(from, span).and_then(|value| self.store(to, value.expr, span)),
        }
    }

    /// Whether one structure can be copied to another.
    pub fn fits(&self, to: &Ty, from: &Ty) -> bool {
        let is_plain = !self.is_light(to) && !self.is_light(from);
        let both = self.record_of(to).zip(self.record_of(from));
        both.is_some_and(|(a, b)| self.akin(to, from) || (is_plain && a.bytes == b.bytes))
    }

    pub fn misfit_record<T>(&mut self, span: Span) -> Lowered<T> {
        let message = "A structure can only be given another of its own type.";
        self.invalid(span, message, "Is a `*`, or a member's name, missing?")
    }

    pub fn copy_elements(
        &mut self,
        to: &Term,
        from: &Term,
        count: Expr,
        span: Span,
    ) -> Lowered<()> {
        self.repeat(count, &mut |this, index| {
            let (to, from) =
                (this.element(to, index.clone(), span)?, this.element(from, index, span)?);
            this.copy(&to, &from, span)
        })
    }
}

/// `bytes / size`, if the text shows that nothing is left over.
fn divided(bytes: &Expr, size: &Expr) -> Option<Expr> {
    match (bytes, bytes.integer(), size.integer()) {
        _ if bytes == size => Some(Expr::i64(1)),
        (_, Some(bytes), Some(size @ 1..)) => (bytes % size == 0).then(|| Expr::i64(bytes / size)),
        (Expr::Binary(BinaryOp::Multiply, a, b), ..) => {
            let of = |x: &Expr, y: &Expr| Some(divided(x, size)? * y.clone());
            of(b, a).or_else(|| of(a, b))
        }
        _ => None,
    }
}
