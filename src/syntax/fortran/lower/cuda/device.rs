//! What device code knows without being told: where a thread is, and how threads work together.

use crate::ir::{BinaryOp, Comparison, Coordinate, Expr, Shuffle, Span, Type, WARP_SIZE, Warp};
use crate::syntax::cuda::{Atomic, Bits, Teamwork};
use crate::syntax::fortran::lower::reference::{Operand, Reference};
use crate::syntax::fortran::lower::value::Value;
use crate::syntax::fortran::lower::{Lowered, Lowerer, Reported};
use crate::syntax::fortran::tree::{self, Argument, ExprKind, Name, Runs, Stmt, StmtKind};
use crate::syntax::words::has_word;
use Intrinsic::*;
use std::rc::Rc;

const COORDINATES: [(&str, Coordinate); 4] = [
    ("threadidx", Coordinate::Thread),
    ("blockidx", Coordinate::Block),
    ("blockdim", Coordinate::Threads),
    ("griddim", Coordinate::Blocks),
];

#[derive(Clone, Copy)]
enum Intrinsic {
    Update(Atomic),
    Vote(Teamwork),
    ActiveMask,
    Exchange(Shuffle),
    Count(Bits),
    /// Another name for one of Fortran's own.
    Plain(&'static str),
    /// A load that only tells the cache what to do.
    Load,
    Arithmetic(BinaryOp),
    Power,
    ReciprocalRoot,
    ThisBlock,
    OnDevice,
}

/// Each with its arguments.
const FUNCTIONS: &[(&str, &str, Intrinsic)] = &[
    ("syncthreads_count", "condition", Vote(Teamwork::BlockCount)),
    ("syncthreads_and", "condition", Vote(Teamwork::BlockAll)),
    ("syncthreads_or", "condition", Vote(Teamwork::BlockAny)),
    ("ballot", "condition", Vote(Teamwork::Ballot)),
    ("allthreads", "condition", Vote(Teamwork::WarpAll)),
    ("anythread", "condition", Vote(Teamwork::WarpAny)),
    ("ballot_sync", "mask condition", Vote(Teamwork::Ballot)),
    ("all_sync", "mask condition", Vote(Teamwork::WarpAll)),
    ("any_sync", "mask condition", Vote(Teamwork::WarpAny)),
    ("activemask", "", ActiveMask),
    ("__shfl", "var lane width?", Exchange(Shuffle::Index)),
    ("__shfl_up", "var lane width?", Exchange(Shuffle::Up)),
    ("__shfl_down", "var lane width?", Exchange(Shuffle::Down)),
    ("__shfl_xor", "var lane width?", Exchange(Shuffle::Xor)),
    ("__shfl_sync", "mask var lane width?", Exchange(Shuffle::Index)),
    ("__shfl_up_sync", "mask var lane width?", Exchange(Shuffle::Up)),
    ("__shfl_down_sync", "mask var lane width?", Exchange(Shuffle::Down)),
    ("__shfl_xor_sync", "mask var lane width?", Exchange(Shuffle::Xor)),
    ("__popc __popcll", "i", Count(Bits::Count)),
    ("__clz __clzll", "i", Count(Bits::LeadingZeros)),
    ("__ffs __ffsll", "i", Count(Bits::FirstSet)),
    ("__brev __brevll", "i", Count(Bits::Reverse)),
    ("__sinf", "x", Plain("sin")),
    ("__cosf", "x", Plain("cos")),
    ("__tanf", "x", Plain("tan")),
    ("__expf", "x", Plain("exp")),
    ("__logf", "x", Plain("log")),
    ("__log10f", "x", Plain("log10")),
    ("__fsqrt_rn __dsqrt_rn", "x", Plain("sqrt")),
    ("__ldg __ldca __ldcg __ldcs __ldlu __ldcv", "x", Load),
    ("__fadd_rn __dadd_rn", "x y", Arithmetic(BinaryOp::Add)),
    ("__fmul_rn __dmul_rn __mul24", "x y", Arithmetic(BinaryOp::Multiply)),
    ("__fdividef __fdiv_rn __ddiv_rn", "x y", Arithmetic(BinaryOp::Divide)),
    ("__powf", "x y", Power),
    ("rsqrt rsqrtf", "x", ReciprocalRoot),
    ("this_thread_block", "", ThisBlock),
    ("on_device", "", OnDevice),
];

/// Every store is seen at once here, so a fence, or a wait for a copy, has nothing to wait for.
const FENCES: &str =
    "threadfence threadfence_block threadfence_system pipelinecommit pipelinewaitprior";
/// Each stores its second argument in its first.
const STORES: &str = "__stwb __stcg __stcs __stwt pipelinememcpyasync";

fn intrinsic(name: &Name) -> Option<(&'static str, Intrinsic)> {
    let atomic = Atomic::ALL.iter().find(|it| it.0.eq_ignore_ascii_case(&name.key));
    let names =
        |atomic: Atomic| if atomic.operands() == 1 { "mem value" } else { "mem comp value" };
    let other = || FUNCTIONS.iter().find(|it| has_word(it.0, &name.key)).map(|it| (it.1, it.2));
    atomic.map(|it| (names(it.1), Update(it.1))).or_else(other)
}

/// Whether only device code knows this name.
pub fn is_device_word(name: &Name) -> bool {
    let is_coordinate = COORDINATES.iter().any(|it| it.0 == &*name.key);
    is_coordinate || has_word("syncthreads syncwarp", &name.key) || intrinsic(name).is_some()
}

/// Adds the scalars that atomics are given in assignments, whose callers must pass an address.
pub fn updated_by(stmt: &Stmt, names: &mut Vec<Rc<str>>) {
    match &stmt.kind {
        StmtKind::Guarded(_, inner) => updated_by(inner, names),
        StmtKind::Construct(it) => {
            it.arms.iter().flat_map(|arm| &arm.body).for_each(|it| updated_by(it, names))
        }
        StmtKind::Assign(_, value) => {
            let mut call = &**value;
            while let ExprKind::Binary(_, first, _) = &call.kind {
                call = first;
            }
            if let ExprKind::Apply(function, arguments) = &call.kind
                && matches!(function.as_name().and_then(intrinsic), Some((_, Update(_))))
            {
                names
                    .extend(arguments.first().and_then(|it| Some(it.value.as_name()?.key.clone())));
            }
        }
        _ => {}
    }
}

impl Lowerer {
    /// `threadIdx%x` and its kin. `None` if it is none of them.
    pub fn coordinate(&mut self, base: &tree::Expr, axis: &Name) -> Option<Lowered<Operand>> {
        let name = base.as_name().filter(|name| self.peek(name).is_none())?;
        let (_, coordinate) = COORDINATES.iter().find(|it| it.0 == &*name.key)?;
        if self.running() == Runs::OnHost || self.cuda.is_in_loop {
            let message = format!("`{name}` has a value only in a kernel, or in what that calls.");
            return Some(Err(self.invalid(
                name.span,
                message,
                "Declare the subroutine `attributes(global)`.",
            )));
        }
        let Some(at) = ["x", "y", "z"].iter().position(|it| *it == &*axis.key) else {
            return Some(Err(self.invalid(
                axis.span,
                format!("`{name}` has no `{axis}`."),
                "It has `x`, `y` and `z`.",
            )));
        };
        let first = i32::from(matches!(coordinate, Coordinate::Thread | Coordinate::Block));
        let value = Expr::from(self.program.coordinate(*coordinate, at)) + Expr::i32(first);
        Some(Ok(Operand::Value(Value::Scalar(value))))
    }

    pub fn device_constant(&self, name: &Name) -> Option<i32> {
        (&*name.key == "warpsize" && self.running() != Runs::OnHost).then_some(WARP_SIZE)
    }

    pub(super) fn device_subroutine(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Lowered<()>> {
        let barrier = match &*name.key {
            "syncthreads" => Warp::Barrier,
            "syncwarp" => Warp::Sync,
            _ if has_word(FENCES, &name.key) => return Some(Ok(())),
            _ if has_word(STORES, &name.key) => {
                let given = self.match_arguments(&name.written, &["to", "from"], arguments, span);
                return Some(given.and_then(|it| {
                    self.assignment(it[0].ok_or(Reported)?, it[1].ok_or(Reported)?)
                }));
            }
            _ => return None,
        };
        let given = self.match_arguments(&name.written, &["group?"], arguments, span);
        Some(given.and_then(|given| {
            given[0].map(|it| self.probe(|this| this.operand(it))).transpose()?;
            self.check_own_threads(name)?;
            self.library(barrier, Vec::new(), &[]);
            Ok(())
        }))
    }

    pub(super) fn device_function(
        &mut self,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Lowered<Value>> {
        let (names, intrinsic) =
            intrinsic(name).filter(|_| !self.externals.contains_key(&name.key))?;
        let names: Vec<&str> = names.split_whitespace().collect();
        let given = self.match_arguments(&name.written, &names, arguments, span);
        Some(given.and_then(|given| {
            match intrinsic {
                Plain(own) => self
                    .intrinsic_function(&Name::new(own, name.span), arguments, span)
                    .ok_or(Reported)?,
                ThisBlock => self.this_block(),
                _ => {
                    let mut given: Vec<&tree::Expr> = given.into_iter().flatten().collect();
                    let mask = if names.first() == Some(&"mask") {
                        self.integer(given.remove(0))?
                    } else {
                        Expr::i32(-1)
                    };
                    self.device_value(name, intrinsic, &given, mask.convert(Type::I32))
                        .map(Value::Scalar)
                }
            }
        }))
    }

    fn device_value(
        &mut self,
        name: &Name,
        intrinsic: Intrinsic,
        given: &[&tree::Expr],
        mask: Expr,
    ) -> Lowered<Expr> {
        if matches!(intrinsic, Vote(_) | ActiveMask | Exchange(_)) {
            self.check_own_threads(name)?;
        }
        Ok(match intrinsic {
            Update(atomic) => self.update(name, atomic, given)?,
            Vote(teamwork) => {
                let mut holds = self.scalar(given[0])?;
                if holds.ty() != Type::Bool {
                    let zero = Expr::number(holds.ty(), 0);
                    holds = Expr::compare(Comparison::NotEqual, holds, zero);
                }
                let votes = self.cuda().vote(teamwork, holds, mask);
                match has_word("allthreads anythread", &name.key) {
                    true => Expr::compare(Comparison::NotEqual, votes, Expr::i32(0)),
                    false => votes,
                }
            }
            ActiveMask => self.cuda().vote(Teamwork::Ballot, Expr::bool(true), mask),
            Exchange(shuffle) => {
                let (value, lane) =
                    (self.scalar(given[0])?, self.integer(given[1])?.convert(Type::I32));
                let width = given.get(2).map_or(Ok(Expr::i32(WARP_SIZE)), |it| self.integer(it))?;
                // Lanes are numbered from 1.
                let lane = lane - Expr::i32((shuffle == Shuffle::Index).into());
                self.cuda().shuffle(shuffle, value, lane, width)
            }
            Count(bits) => {
                let value = self.integer(given[0])?;
                self.cuda().bits(bits, value)
            }
            OnDevice => {
                self.library(crate::ir::Offload::IsOnDevice, Vec::new(), &[Type::Bool]).remove(0)
            }
            Load => self.scalar(given[0])?,
            _ => self.device_arithmetic(intrinsic, given)?,
        })
    }

    fn device_arithmetic(&mut self, intrinsic: Intrinsic, given: &[&tree::Expr]) -> Lowered<Expr> {
        let x = self.scalar(given[0])?;
        let is_kept =
            x.ty().is_float() || (x.ty().is_integer() && matches!(intrinsic, Arithmetic(_)));
        let ty = if is_kept { x.ty() } else { Type::F32 };
        let x = self.converted(x, ty, given[0].span)?;
        let Some(second) = given.get(1) else {
            return Ok(Expr::number(ty, 1) / Expr::unary(crate::ir::UnaryOp::Sqrt, x));
        };
        let y = self.scalar(second).and_then(|y| self.converted(y, ty, second.span))?;
        Ok(match intrinsic {
            Arithmetic(op) => Expr::binary(op, x, y),
            _ => Expr::math(crate::ir::MathFunction::Pow, vec![x, y]),
        })
    }

    fn update(&mut self, name: &Name, atomic: Atomic, given: &[&tree::Expr]) -> Lowered<Expr> {
        let span = given[0].span;
        let Reference::Element(place, array) = self.assignable(given[0])? else {
            let message = format!("`{name}` updates one value in memory that threads share.");
            let hint =
                "Give an array's element, or a scalar that is declared `device` or `shared`.";
            return Err(self.invalid(span, message, hint));
        };
        let fits = |ty: &Type| ty.is_integer() || (ty.is_float() && atomic.takes_floats());
        let Some(ty) = array.element.number().filter(fits) else {
            let message = format!("`{name}` cannot update a `{}`.", self.spelt(&array.element));
            return Err(self.invalid(span, message, "Use a default or an 8-byte integer."));
        };
        let mut operands = Vec::new();
        for written in &given[1..] {
            operands
                .push(self.scalar(written).and_then(|it| self.converted(it, ty, written.span))?);
        }
        Ok(self.cuda().atomic(atomic, *place, operands, false))
    }

    fn this_block(&mut self) -> Lowered<Value> {
        let (id, (rank, size)) = (self.cuda_type("thread_group"), self.cuda().rank_in_block());
        let group =
            Reference::to_all(self.temporary_of(self.structure_element(id), Vec::new()), self.span);
        self.set_component(&group, "size", vec![size])?;
        self.set_component(&group, "rank", vec![rank + Expr::i32(1)])?;
        self.read(Operand::Variable(group))
    }

    fn check_own_threads(&mut self, name: &Name) -> Lowered<()> {
        if !self.cuda.is_in_loop {
            return Ok(());
        }
        let message =
            format!("`{name}` has no place in a kernel loop, whose threads the compiler lays out.");
        Err(self.invalid(
            name.span,
            message,
            "Write the kernel as an `attributes(global)` subroutine.",
        ))
    }
}
