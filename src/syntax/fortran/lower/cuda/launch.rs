//! The three ways to start a kernel: chevrons, `!$cuf kernel do`, and a reducing intrinsic.

use crate::ir::{
    BinaryOp, Block, Call, ComputeKind, Cuda, DataItem, Expr, Grid, LoopMode, ProcedureId, Space,
    Span, Stmt, StmtKind, Type, Var, walk, walk_mut,
};
use crate::syntax::directive::{self, Clause, Directive, DirectiveKind, Item, Role, Standard};
use crate::syntax::fortran::lower::branch::Enclosing;
use crate::syntax::fortran::lower::declare::Passing;
use crate::syntax::fortran::lower::intrinsic::identity;
use crate::syntax::fortran::lower::reference::{Operand, Reference};
use crate::syntax::fortran::lower::scope::variable_of;
use crate::syntax::fortran::lower::signature::Signature;
use crate::syntax::fortran::lower::value::Value;
use crate::syntax::fortran::lower::{Lowered, Lowerer, Reported};
use crate::syntax::fortran::tree::{
    self, Argument, Construct, ExprKind, Home, KernelLoop, Launch, Name, Runs, UnitKind,
};
use std::collections::BTreeSet;

/// `I64`s along x, y and z. `None` is a `*`, which leaves the choice to the compiler.
type Sizes = [Option<Expr>; 3];

struct Chevrons {
    blocks: Sizes,
    threads: Sizes,
    shared_bytes: Expr,
    stream: Expr,
}

fn chosen(sizes: &Sizes) -> [Expr; 3] {
    sizes.clone().map(|it| it.unwrap_or(Expr::i64(1)))
}

fn product(sizes: &Sizes) -> Option<Expr> {
    sizes.iter().try_fold(Expr::i64(1), |all, size| Some(all * size.clone()?))
}

impl Lowerer {
    pub fn launch(&mut self, Launch { kernel, chevrons, arguments }: &Launch) -> Lowered<()> {
        let span = self.span;
        if self.on_device() {
            return Err(self.not_simulated(span, "A launch from device code"));
        }
        let Chevrons { blocks, threads, shared_bytes, stream } = self.chevrons(chevrons)?;
        if blocks.iter().chain(&threads).any(Option::is_none) {
            self.find(kernel)?;
            let hint = "Give a number. Only `!$cuf kernel do` can choose for itself.";
            return Err(self.invalid(span, "This launch leaves a size as `*`.", hint));
        }
        let call =
            Call { callee: ProcedureId::default(), arguments: Vec::new(), results: Vec::new() };
        let grid = Grid { blocks: chosen(&blocks), threads: chosen(&threads), shared_bytes, call };
        let symbol = self.find(kernel)?;
        self.cuda.launch = Some((stream, grid));
        let called = self.call_named(kernel, symbol, arguments, span, UnitKind::Subroutine);
        self.cuda.launch = None;
        called.map(drop)
    }

    /// Comes before a call's arguments are passed. A function among them is not what is launched.
    pub fn check_call(&mut self, callee: &Signature, span: Span) -> Lowered<()> {
        let is_launch = self.cuda.launch.is_some() && span == self.span;
        self.check_callee(callee, is_launch, span)
    }

    pub fn emit_call(&mut self, callee: &Signature, call: Call) {
        let is_kernel = self.runs(callee.id) == Runs::AsKernel;
        let Some((stream, grid)) = self.cuda.launch.take_if(|_| is_kernel) else {
            return self.emit(StmtKind::Call(call));
        };
        // The copy of a structure that is passed by value travels with the launch.
        let by_value = callee.dummies.iter().filter(|it| it.passing == Passing::Value);
        for base in by_value.filter_map(|it| Some(it.array()?.base)) {
            let parameters = &self.program.procedure(callee.id).parameters;
            if let Some(at) = parameters.iter().position(|it| *it == base) {
                self.cuda().adopt(call.arguments[at].clone(), Space::Device);
            }
        }
        self.cuda().launch(stream, Grid { call, ..grid });
    }

    fn chevrons(&mut self, written: &[Argument]) -> Lowered<Chevrons> {
        let names = ["grid", "block", "bytes?", "stream?"];
        let given = self.match_arguments("<<< >>>", &names, written, self.span)?;
        let mut number = |at: usize| given[at].map(|it| self.size(it)).transpose();
        let (shared_bytes, stream) = (number(2)?.unwrap_or(Expr::i64(0)), number(3)?);
        Ok(Chevrons {
            blocks: self.sizes(given[0].ok_or(Reported)?)?,
            threads: self.sizes(given[1].ok_or(Reported)?)?,
            shared_bytes,
            stream: stream.unwrap_or_else(|| self.default_stream(None)),
        })
    }

    fn size(&mut self, written: &tree::Expr) -> Lowered<Expr> {
        let size = self.integer(written)?.convert(Type::I64);
        Ok(self.pin(size))
    }

    /// A number, a `dim3`, a `*`, or a list in brackets.
    fn sizes(&mut self, written: &tree::Expr) -> Lowered<Sizes> {
        let mut sizes = [1; 3].map(|it| Some(Expr::i64(it)));
        let listed: Vec<&tree::Expr> = match &written.kind {
            ExprKind::Star => return Ok([None, None, None]),
            ExprKind::Constructor(None, items) if items.len() <= 3 => items.iter().collect(),
            // Spelt out here, the sizes need no memory, and constants stay constants.
            ExprKind::Apply(base, items)
                if base
                    .as_name()
                    .is_some_and(|it| &*it.key == "dim3" && self.peek(it).is_some())
                    && items.len() == 3
                    && items.iter().all(|it| it.keyword.is_none()) =>
            {
                items.iter().map(|it| &it.value).collect()
            }
            _ if self.probe(|this| this.operand(written))?.1.ty().is_some() => vec![written],
            _ => return self.dim3_sizes(written),
        };
        for (size, item) in sizes.iter_mut().zip(listed) {
            *size = if matches!(item.kind, ExprKind::Star) { None } else { Some(self.size(item)?) };
        }
        Ok(sizes)
    }

    fn dim3_sizes(&mut self, written: &tree::Expr) -> Lowered<Sizes> {
        let whole = self.built_in_value(written, "dim3")?;
        let mut sizes = [None, None, None];
        for (size, axis) in sizes.iter_mut().zip(["x", "y", "z"]) {
            let value = self.component_value(&whole, axis, written.span)?.convert(Type::I64);
            *size = Some(self.pin(value));
        }
        Ok(sizes)
    }

    pub fn kernel_loop(&mut self, head: &KernelLoop, construct: &Construct) -> Lowered<()> {
        let span = self.span;
        if self.on_device() {
            return Err(self.invalid(
                span,
                "A kernel loop cannot be inside device code.",
                "Remove this line.",
            ));
        }
        let depth = head.depth.as_ref().map_or(Ok(1), |it| self.constant_integer(it))?;
        let chevrons = match &head.chevrons[..] {
            [] => self.free_choice(None),
            written => self.chevrons(written)?,
        };
        let faults = self.logbook.diagnostics.len();
        self.begin_kernel();
        let body = self.on_threads(|this| this.statements(&construct.arms[0].body));
        self.end_kernel();
        if self.logbook.diagnostics.len() > faults {
            return Err(Reported);
        }
        self.launch_loops(body, depth, chevrons)
    }

    /// `sum`, `maxval` or `minval` of a whole device array. `None` if this is no such call.
    pub(super) fn reduce_on_device(
        &mut self,
        name: &Name,
        arguments: &[Argument],
    ) -> Option<Lowered<Value>> {
        let op = match &*name.key {
            "sum" => BinaryOp::Add,
            "maxval" => BinaryOp::Max,
            "minval" => BinaryOp::Min,
            _ => return None,
        };
        let stream = match arguments {
            [_] => None,
            [_, Argument { keyword: Some(keyword), value }] if &*keyword.key == "stream" => {
                Some(value)
            }
            _ => return None,
        };
        let written = &arguments[0].value;
        let symbol = self.peek(written.root()?).filter(|_| !self.on_device())?;
        let is_overloaded = self.modules.contains_key("cudafor") && !symbol.parts().is_empty();
        let operand = is_overloaded.then(|| self.probe(|this| this.operand(written)).ok())??.1;
        let is_there = operand.home().is_some_and(|it| it.is_device() || it == Home::Managed);
        let ty = operand.ty().filter(|it| is_there && operand.rank() > 0 && *it != Type::Bool)?;
        Some(self.reduce_with(name, op, ty.loaded(), written, stream))
    }

    fn reduce_with(
        &mut self,
        name: &Name,
        op: BinaryOp,
        ty: Type,
        written: &tree::Expr,
        stream: Option<&tree::Expr>,
    ) -> Lowered<Value> {
        let Operand::Variable(reference) = self.operand(written)? else { return Err(Reported) };
        let slice = self.slice(&reference)?.ok_or(Reported)?;
        self.check_allocated(&slice.array);
        let mut chevrons = self.free_choice(Some(&reference));
        chevrons.stream = stream.map_or(Ok(chevrons.stream), |it| self.size(it))?;
        let (total, extents) = (self.named_variable(name, ty), slice.extents());
        self.set(total, identity(op, ty));
        let (value, mut lowered) = (slice.value(), Ok(()));
        let body = self.on_threads(|this| {
            lowered = this.for_each_index(&extents, |this, indices| {
                let element = value.at(this, indices)?;
                this.set(total, Expr::binary(op, total.into(), element));
                Ok(())
            })
        });
        lowered?;
        self.launch_loops(body, extents.len() as i64, chevrons)?;
        Ok(Value::Scalar(total.into()))
    }

    fn free_choice(&mut self, data: Option<&Reference>) -> Chevrons {
        let stream = self.default_stream(data.and_then(Reference::array).map(|it| &**it));
        Chevrons {
            blocks: Sizes::default(),
            threads: Sizes::default(),
            shared_bytes: Expr::i64(0),
            stream,
        }
    }

    fn on_threads(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        self.cuda.is_in_loop = true;
        let body = self.inside(Enclosing::Kernel, |this| this.capture(build).0);
        self.cuda.is_in_loop = false;
        body
    }

    /// The loops become what `kernels loop independent` would make of them.
    fn launch_loops(&mut self, mut body: Block, depth: i64, chevrons: Chevrons) -> Lowered<()> {
        let span = self.span;
        walk_mut(&mut body, &mut accumulate_in_memory);
        let (own, reduced) = self.scalars_of(&body);
        let clause = |role, name, value: Option<directive::Operand>| {
            let items = value.into_iter().map(|it| Item { span, value: Some(it) }).collect();
            Clause { role, name, span, modifier: None, items }
        };
        let number = directive::Operand::Value;
        let (blocks, threads) = (product(&chevrons.blocks), product(&chevrons.threads));
        let is_alone = [&blocks, &threads].iter().all(|it| **it == Some(Expr::i64(1)));
        let mode = if is_alone { LoopMode::Sequential } else { LoopMode::Independent };
        let own = directive::Operand::Data(own.into_iter().map(DataItem::Scalar).collect());
        let mut clauses = vec![
            clause(Role::Mode(mode), "independent", None),
            clause(Role::Collapse, "do", Some(number(Expr::i64(depth)))),
            clause(Role::FirstPrivate, "firstprivate", Some(own)),
        ];
        clauses.extend(blocks.map(|it| clause(Role::Size, "num_gangs", Some(number(it)))));
        clauses.extend(threads.map(|it| clause(Role::Size, "vector_length", Some(number(it)))));
        let kind = DirectiveKind::Combined(ComputeKind::Kernels);
        let directive =
            Directive { kind, standard: Standard::OpenAcc, name: "kernel do", span, clauses };
        let construct = self.nested(|this| this.emit_directive(&directive, body, span))?;

        let stream = self.shared(chevrons.stream);
        self.cuda().begin_launch(stream.clone(), None);
        let shape =
            [&chosen(&chevrons.blocks)[..], &chosen(&chevrons.threads), &[chevrons.shared_bytes]];
        let [may_run] = self.cuda().call(Cuda::Configure, shape.concat(), [Type::Bool]);
        self.branch(may_run, construct, Block::new());
        self.cuda().end_launch();
        if !reduced.is_empty() {
            self.cuda().status(Cuda::AwaitResult, vec![stream]);
        }
        Ok(())
    }

    /// Each thread has its own copy of a scalar, unless the loop reads it first and then changes
    /// it. That is a reduction, which the host waits for.
    fn scalars_of(&self, body: &Block) -> (BTreeSet<Var>, BTreeSet<Var>) {
        let (mut read_first, mut assigned) = (BTreeSet::new(), BTreeSet::new());
        walk(body, &mut |stmt| {
            stmt.each_expr(&mut |expr| {
                expr.walk(&mut |part| {
                    read_first.extend(variable_of(part).filter(|it| !assigned.contains(it)))
                })
            });
            assigned.extend(stmt.targets());
        });
        let all =
            read_first.union(&assigned).filter(|it| self.program.variable(**it).name.is_some());
        all.partition(|it| !(read_first.contains(it) && assigned.contains(it)))
    }
}

/// A reduction into a scalar on the device gathers there.
fn accumulate_in_memory(stmt: &mut Stmt) {
    if matches!(stmt.kind, StmtKind::Atomic(_)) {
        return;
    }
    for inner in stmt.blocks_mut().flatten() {
        if let StmtKind::Store(place, value) = &inner.kind
            && place.subscripts.is_empty()
            && value.any(&|part| matches!(part, Expr::Load(own) if **own == *place))
        {
            *inner = Stmt::new(inner.span, StmtKind::Atomic(vec![inner.clone()]));
        }
    }
}
