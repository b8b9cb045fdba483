//! Statements.

use super::emitter::{Emitter, Frame, Target};
use super::{AllocateSite, SiteKind};
use crate::analysis::Treatment;
use crate::ir::{Allocate, Call, Expr, Side, Stmt, StmtKind};
use wasm_encoder::BlockType;

impl<'a> Emitter<'_, 'a> {
    pub fn block(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            let outer = std::mem::replace(&mut self.span, stmt.span);
            self.scoped(|this| this.stmt(stmt));
            self.span = outer;
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        if self.nest.as_ref().is_none_or(|it| it.nest.levels[it.level].is_tallied) {
            self.count_statement(stmt);
        }
        let treatment = self.module.plan.map_or(&Treatment::Run, |plan| plan.treatment(stmt));
        if self.stands_in_for(stmt, treatment) {
            return;
        }
        match &stmt.kind {
            StmtKind::Assign(var, value) => self.assignment(stmt, *var, value),
            StmtKind::Store(place, value) => self.store(place, value),
            StmtKind::If { condition, then, otherwise } => {
                self.expr(condition);
                self.if_true(BlockType::Empty, |this| {
                    this.block(then);
                    if !otherwise.is_empty() {
                        this.code().else_();
                        this.block(otherwise);
                    }
                });
            }
            StmtKind::For(counted) => {
                self.watched(stmt, counted, |this| this.counted_loop(stmt, counted, treatment))
            }
            StmtKind::Loop { label, body } => self.endless_loop(*label, body, treatment),
            StmtKind::Block { label, body } => {
                self.enclose(Frame::Break(*label), |this, _| this.block(body))
            }
            StmtKind::Break(label) => self.jump(Frame::Break(*label)),
            StmtKind::Continue(label) => self.jump(Frame::Continue(*label)),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Allocate(allocate) => {
                self.allocate(allocate, matches!(treatment, Treatment::Imagine))
            }
            StmtKind::Free(pointer) => {
                self.arguments([pointer]);
                self.tell(SiteKind::Free);
            }

            StmtKind::Library(call) if self.lane_call(call) => {}
            StmtKind::Library(call) => {
                self.report_work();
                self.arguments(&call.arguments);
                self.tell(SiteKind::Library(call.function.clone()));
                call.results.iter().rev().for_each(|result| self.pop_into(*result));
            }
            StmtKind::Stop(status) => self.stop(status),
            StmtKind::Atomic(body) => self.block(body),
            StmtKind::Fail(message) => self.tell(SiteKind::Fail(message.clone())),
            StmtKind::DataRegion(region) => self.data_region(region),
            StmtKind::DataDirective(directive) => {
                self.clauses(&directive.clauses, Some(directive.verb))
            }
            StmtKind::Launch(body) => self.launch(body),
            StmtKind::ScalarCopy { name, ty, direction, is_reduced } => {
                self.report_work();
                self.tell(SiteKind::ScalarCopy {
                    name: name.clone(),
                    bytes: ty.bytes(),
                    direction: *direction,
                    is_reduced: *is_reduced,
                });
            }
            StmtKind::Compute(_) | StmtKind::Grid(_) => {
                unreachable!("analysis turns these into launches")
            }
        }
    }

    pub fn stop(&mut self, status: &Expr) {
        self.report_work();
        self.arguments([status]);
        self.tell(SiteKind::Stop);
    }

    fn jump(&mut self, to: Frame) {
        let target =
            self.frames.iter().rposition(|frame| *frame == to).expect("a jump is inside its label");
        for index in (target..self.frames.len()).rev() {
            if let Frame::StepLoop { counted } = self.frames[index] {
                self.end_step_loop(counted);
            }
        }
        self.branch(Target(target));
    }

    fn call(&mut self, call: &Call) {
        let parameters = &self.module.effects.program.procedure(call.callee).parameters;
        for (parameter, argument) in parameters.iter().zip(&call.arguments) {
            match self.module.plan.is_none_or(|plan| plan.keeps(*parameter)) {
                true => self.expr(argument),
                false => self.expr(&Expr::number(parameter.ty, 0)),
            }
        }
        let callee = self.module.procedure(call.callee, self.side);
        self.code().call(callee);
        call.results.iter().rev().for_each(|var| self.set(*var));
    }

    fn allocate(&mut self, allocate: &Allocate, imagined: bool) {
        let view = &allocate.view;
        let bounds = view
            .dimensions
            .iter()
            .map(|it| [Some(&it.lower), it.extent.as_ref(), Some(&it.stride_bytes)]);
        self.arguments(bounds.flatten().flatten());
        self.ask(SiteKind::Allocate(AllocateSite {
            name: view.name.clone(),
            element: allocate.element,
            element_bytes: view.element_bytes,
            zeroed: allocate.zeroed,
            may_fail: allocate.may_fail,
            private: allocate.private,
            shared: allocate.shared.is_some(),
            side: allocate.side.unwrap_or(self.side),
            imagined,
            class: self.module.plan.map(|plan| plan.class(allocate.pointer)),
        }));
        self.set(allocate.pointer);
    }

    fn launch(&mut self, kernel: &'a [Stmt]) {
        if !self.is_on_host() {
            return;
        }
        self.report_work();
        let kernel = self.replay(kernel);
        self.tell(SiteKind::LaunchBegin);
        self.side = Side::Device;
        self.block(kernel);
        self.report_work();
        self.side = Side::Host;
        self.tell(SiteKind::LaunchEnd);
    }

    /// If not, the run fails here: a procedure with directives has been called from a kernel.
    pub fn is_on_host(&mut self) -> bool {
        if self.side == Side::Device {
            let message = "A kernel has called a procedure that moves data or launches a kernel, which only the host can do.";
            self.tell(SiteKind::Fail(message.into()));
        }
        self.side == Side::Host
    }
}
