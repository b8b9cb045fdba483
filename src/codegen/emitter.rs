//! One function under construction: its locals, its open blocks, and its calls to the runtime.

use super::module::{self, Body, Module, Signature, value_type};
use super::nest::InNest;
use super::sprint::Sprint;
use super::watch::Watch;
use super::{SiteKind, Window};
use crate::ir::{Expr, Label, Place, ProcedureId, Side, Span, Type, Var, VarId};
use std::collections::BTreeMap;
use wasm_encoder::{BlockType, BranchHint, Function, InstructionSink, ValType};

/// Variable numbers from here up stand for scratch locals, so that IR expressions can name them.
const SCRATCH: usize = 1 << 30;
/// Of one function. The first two are what browsers accept, and the last takes seconds to compile.
const MOST_PARAMETERS: usize = 1000;
const MOST_LOCALS: usize = 50_000;
const MOST_BYTES: usize = 1 << 20;

pub struct Emitter<'m, 'a> {
    pub module: &'m mut Module<'a>,
    pub side: Side,
    /// The statement being compiled.
    pub span: Span,
    pub nest: Option<InNest<'a>>,
    pub watch: Option<Watch<'a>>,
    /// Where a loop's own function counts its work, until it calls out or ends.
    pub tally: Option<[Var; 3]>,
    pub sprint: Option<Sprint<'a>>,
    /// Those that a sprint uses too.
    pub windows: Vec<(&'a Place, Window)>,
    bytes: Vec<u8>,
    hints: Vec<BranchHint>,
    parameters: usize,
    locals: Vec<ValType>,
    vars: BTreeMap<Var, u32>,
    lent: Vec<u32>,
    spare: Vec<u32>,
    pub frames: Vec<Frame>,
    /// Of the counted loops that are open.
    pub counters: Vec<Var>,
}

/// What branching to an open block means.
#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    Plain,
    Break(Label),
    Continue(Label),
    /// Not a target: leaving through it ends a loop that launches kernels.
    StepLoop {
        counted: bool,
    },
}

/// An open block, counted from the outside.
#[derive(Clone, Copy)]
pub struct Target(pub usize);

impl<'m, 'a> Emitter<'m, 'a> {
    /// `extra` parameters come first, as scratch variables.
    pub fn new(
        module: &'m mut Module<'a>,
        side: Side,
        span: Span,
        extra: &[Type],
        parameters: &[Var],
    ) -> Self {
        let types = extra.iter().copied().chain(parameters.iter().map(|var| var.ty));
        Emitter {
            module,
            side,
            span,
            nest: None,
            watch: None,
            tally: None,
            sprint: None,
            windows: Vec::new(),
            bytes: Vec::new(),
            hints: Vec::new(),
            parameters: extra.len() + parameters.len(),
            locals: types.map(value_type).collect(),
            vars: parameters.iter().copied().zip(extra.len() as u32..).collect(),
            lent: Vec::new(),
            spare: Vec::new(),
            frames: Vec::new(),
            counters: Vec::new(),
        }
    }

    pub fn entry(module: &'m mut Module<'a>) -> (Signature, Body) {
        let program = module.effects.program;
        let main = module.procedure(program.main, Side::Host);
        let mut emitter =
            Emitter::new(module, Side::Host, program.procedure(program.main).span, &[], &[]);
        emitter.tell(SiteKind::Start);
        emitter.fill_tank();
        emitter.code().call(main);
        emitter.stop(&Expr::i32(0));
        emitter.finish(&[])
    }

    pub fn procedure(module: &'m mut Module<'a>, id: ProcedureId, side: Side) -> (Signature, Body) {
        let procedure = module.effects.program.procedure(id);
        let mut emitter = Emitter::new(module, side, procedure.span, &[], &procedure.parameters);
        // A parameter that other procedures can see lives in a global from here on.
        for parameter in &procedure.parameters {
            if emitter.is_global(*parameter) {
                emitter.get(*parameter);
                emitter.vars.remove(parameter);
                emitter.set(*parameter);
            }
        }
        emitter.burn_fuel();
        emitter.framed(id, |this| this.block(&procedure.body));
        emitter.finish(&procedure.results)
    }

    pub fn finish(mut self, results: &[Var]) -> (Signature, Body) {
        self.hand_in_tally();
        results.iter().for_each(|var| self.get(*var));
        self.code().end();
        if self.parameters.max(results.len()) > MOST_PARAMETERS
            || self.locals.len() > MOST_LOCALS
            || self.bytes.len() > MOST_BYTES
        {
            self.module.oversize.get_or_insert(self.span);
        }
        let (parameters, own) = self.locals.split_at(self.parameters);
        let mut function = Function::new_with_locals_types(own.iter().copied());
        self.hints.iter_mut().for_each(|it| it.branch_func_offset += function.byte_len() as u32);
        function.raw(self.bytes.iter().copied());
        (
            (parameters.to_vec(), results.iter().map(|var| value_type(var.ty)).collect()),
            Body { function, hints: self.hints },
        )
    }

    pub fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    pub fn is_global(&self, var: Var) -> bool {
        var.id.0 < SCRATCH && self.module.effects.program.variable(var).global
    }

    /// A local that is this statement's until it ends.
    pub fn borrow(&mut self, ty: ValType) -> u32 {
        let found = self.spare.iter().position(|local| self.locals[*local as usize] == ty);
        let local =
            found.map(|index| self.spare.swap_remove(index)).unwrap_or_else(|| self.declare(ty));
        self.lent.push(local);
        local
    }

    /// Takes back the locals borrowed inside `emit`.
    pub fn scoped(&mut self, emit: impl FnOnce(&mut Self)) {
        let before = self.lent.len();
        emit(self);
        self.spare.extend(self.lent.drain(before..));
    }

    pub fn scratch(&mut self, ty: Type) -> Var {
        Self::local_var(self.borrow(value_type(ty)), ty)
    }

    pub fn local_var(local: u32, ty: Type) -> Var {
        Var { id: VarId(SCRATCH + local as usize), ty }
    }

    /// Evaluates it now, and returns something cheap that stands for that value.
    pub fn bind(&mut self, expr: &Expr) -> Expr {
        if expr.constant().is_some() {
            return expr.clone();
        }
        self.variable(expr).into()
    }

    /// A scratch variable that starts with this value.
    pub fn variable(&mut self, start: &Expr) -> Var {
        let var = self.scratch(start.ty());
        self.assign(var, start);
        var
    }

    pub fn assign(&mut self, var: Var, value: &Expr) {
        self.expr(value);
        self.set(var);
    }

    pub fn get(&mut self, var: Var) {
        match self.home(var) {
            Ok(local) => self.code().local_get(local),
            Err(global) => self.code().global_get(global),
        };
    }

    pub fn set(&mut self, var: Var) {
        match self.home(var) {
            Ok(local) => self.code().local_set(local),
            Err(global) => self.code().global_set(global),
        };
    }

    /// A local's index, or else a global's.
    fn home(&mut self, var: Var) -> Result<u32, u32> {
        match self.vars.get(&var) {
            Some(local) => Ok(*local),
            None if var.id.0 >= SCRATCH => Ok((var.id.0 - SCRATCH) as u32),
            None if self.is_global(var) => Err(self.module.global(var)),
            None => {
                let local = self.declare(value_type(var.ty));
                self.vars.insert(var, local);
                Ok(local)
            }
        }
    }

    fn declare(&mut self, ty: ValType) -> u32 {
        self.locals.push(ty);
        self.locals.len() as u32 - 1
    }

    /// Branching to the target goes to the end.
    pub fn enclose(&mut self, frame: Frame, emit: impl FnOnce(&mut Self, Target)) {
        self.code().block(BlockType::Empty);
        self.inside(frame, emit);
    }

    /// Branching to the target goes back to the start.
    pub fn repeat(&mut self, emit: impl FnOnce(&mut Self, Target)) {
        self.code().loop_(BlockType::Empty);
        self.inside(Frame::Plain, emit);
    }

    /// Takes its condition from the stack. `emit` may put in an `else`.
    pub fn if_true(&mut self, result: BlockType, emit: impl FnOnce(&mut Self)) {
        self.code().if_(result);
        self.inside(Frame::Plain, |this, _| emit(this));
    }

    /// Says how the next `if` nearly always goes, so that engines keep the other way's calls from
    /// costing the loop its registers.
    pub fn expect(&mut self, is_taken: bool) {
        let (branch_func_offset, branch_hint_value) = (self.bytes.len() as u32, is_taken.into());
        self.hints.push(BranchHint { branch_func_offset, branch_hint_value });
    }

    pub fn when(&mut self, condition: &Expr, emit: impl FnOnce(&mut Self)) {
        self.expr(condition);
        self.if_true(BlockType::Empty, emit);
    }

    /// Compiles the block that has just been opened, and ends it.
    pub fn inside(&mut self, frame: Frame, emit: impl FnOnce(&mut Self, Target)) {
        self.frames.push(frame);
        emit(self, Target(self.frames.len() - 1));
        self.frames.pop();
        self.code().end();
    }

    pub fn branch(&mut self, target: Target) {
        let depth = self.depth(target);
        self.code().br(depth);
    }

    pub fn branch_if(&mut self, condition: &Expr, target: Target) {
        self.expr(condition);
        self.branch_on_stack(target);
    }

    /// Takes its condition from the stack.
    pub fn branch_on_stack(&mut self, target: Target) {
        let depth = self.depth(target);
        self.code().br_if(depth);
    }

    fn depth(&self, target: Target) -> u32 {
        (self.frames.len() - 1 - target.0) as u32
    }

    /// Pushes arguments for a site. Loads among them may call the runtime themselves, so all are
    /// evaluated before the first is pushed.
    pub fn arguments<'e>(&mut self, arguments: impl IntoIterator<Item = &'e Expr>) {
        if self.drop_iteration() {
            return;
        }
        let arguments: Vec<&Expr> = arguments.into_iter().collect();
        let loads = |expr: &Expr| expr.any(&|part| matches!(part, Expr::Load(_)));
        let early: Vec<Option<Expr>> =
            arguments.iter().map(|it| loads(it).then(|| self.bind(it))).collect();
        for (argument, early) in arguments.into_iter().zip(&early) {
            self.expr(early.as_ref().unwrap_or(argument));
            let mut code = self.code();
            match argument.ty() {
                Type::Bool | Type::I8 | Type::I16 | Type::I32 => code.i64_extend_i32_s(),
                Type::F32 => code.i32_reinterpret_f32().i64_extend_i32_u(),
                Type::F64 => code.i64_reinterpret_f64(),
                Type::I64 | Type::Pointer => &mut code,
            }
            .call(module::PUSH);
        }
    }

    /// Takes one of a site's results.
    pub fn pop_into(&mut self, var: Var) {
        let mut code = self.code();
        code.call(module::POP);
        match value_type(var.ty) {
            ValType::I32 => code.i32_wrap_i64(),
            ValType::F32 => code.i32_wrap_i64().f32_reinterpret_i32(),
            ValType::F64 => code.f64_reinterpret_i64(),
            _ => &mut code,
        };
        self.set(var);
    }

    /// Calls a site and leaves its result on the stack.
    pub fn ask(&mut self, kind: SiteKind) {
        let site = self.module.site(self.span, self.side, kind);
        self.call_site(site);
    }

    pub fn call_site(&mut self, site: i32) {
        if !self.drop_iteration() {
            self.code().i32_const(site).call(module::CALL);
        }
    }

    pub fn tell(&mut self, kind: SiteKind) {
        self.ask(kind);
        self.code().drop();
    }

    /// Comes before anything that the trace must show after the work done so far.
    pub fn report_work(&mut self) {
        if self.drop_iteration() {
            return;
        }
        self.hand_in_tally();
        self.code().call(module::REPORT_WORK);
    }
}
