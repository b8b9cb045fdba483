//! Loops that are not nests, and the parts that all counted loops share.
//!
//! A browser starts each function on a quick, slow compiler, and swaps in good code only at the
//! next call. So a long loop becomes a function of its own, called for one chunk at a time.

use super::emitter::{Emitter, Frame, Target};
use super::{GiveUp, SiteKind};
use crate::analysis::{Nest, Treatment, assigned, contains, escapes, is_loop, mentioned};
use crate::ir::{Comparison, Expr, For, Label, Side, Stmt, StmtKind, Type, Var};
use wasm_encoder::BlockType;

/// Iterations of an innermost loop in one call. A multiple of every SIMD width.
pub const CHUNK: i64 = 4096;
/// How many calls an outer loop is cut into, at the most.
const CHUNKS: i64 = 64;

/// Iterations `next..end` of a counted loop, numbered from 0.
#[derive(Clone)]
pub struct Stretch {
    pub first: Expr,
    pub step: Expr,
    pub next: Var,
    pub end: Expr,
}

/// What goes into and comes out of a loop's own function, after the bounds of the chunk.
pub struct Interface {
    pub parameters: Vec<Var>,
    pub results: Vec<Var>,
}

impl Stretch {
    pub fn value(&self) -> Expr {
        self.first.clone() + Expr::from(self.next).convert(self.first.ty()) * self.step.clone()
    }

    pub fn is_over(&self) -> Expr {
        Expr::compare(Comparison::GreaterOrEqual, self.next.into(), self.end.clone())
    }
}

impl<'a> Emitter<'_, 'a> {
    pub fn counted_loop(&mut self, stmt: &'a Stmt, counted: &'a For, treatment: &Treatment) {
        if self.nest.is_some() {
            return self.inner_loop(counted);
        }
        let is_run = self.module.plan.is_none();
        if (is_run || matches!(treatment, Treatment::Price(_)))
            && let Some(nest) = Nest::of(stmt, self.module.effects, is_run)
        {
            return self.nest(stmt, nest, treatment);
        }
        if is_run && self.sprint.is_none() {
            self.report_contests(stmt);
        }
        let launches = self.launches(&counted.body);
        if is_run
            && !launches
            && self.sprint.is_none()
            && escapes(&counted.body).iter().all(|it| *it == counted.label)
            && !breaks(counted)
        {
            return self.outlined(stmt, counted);
        }
        let stretch = self.whole(counted, &counted.trips());
        self.step_loop(launches.then_some(true), |this| {
            let turn =
                |this: &mut Self, done| this.turn(counted, &stretch, launches, treatment, done);
            this.iterate(counted, &stretch, turn, |this| this.after_iteration(treatment));
        });
    }

    pub fn endless_loop(&mut self, label: Label, body: &'a [Stmt], treatment: &Treatment) {
        let launches = self.launches(body);
        self.step_loop(launches.then_some(false), |this| {
            this.enclose(Frame::Break(label), |this, _| {
                this.repeat(|this, again| {
                    this.burn_fuel();
                    if launches {
                        this.report_work();
                        this.tell(SiteKind::Turn { launches, period: None });
                    }
                    this.enclose(Frame::Continue(label), |this, _| this.block(body));
                    this.after_iteration(treatment);
                    this.branch(again);
                });
            });
        });
    }

    /// As [`Emitter::when`], with the first way kept out of the loop around it.
    pub fn when_seldom(&mut self, condition: &Expr, emit: impl FnOnce(&mut Self)) {
        self.expr(condition);
        self.expect(false);
        self.if_true(BlockType::Empty, emit);
    }

    fn launches(&self, body: &[Stmt]) -> bool {
        self.side == Side::Host && self.module.effects.launches(body)
    }

    /// `counted` is `None` for a loop that launches nothing.
    fn step_loop(&mut self, counted: Option<bool>, emit: impl FnOnce(&mut Self)) {
        let Some(counted) = counted else { return emit(self) };
        self.report_work();
        self.tell(SiteKind::LoopBegin);
        self.enclose(Frame::StepLoop { counted }, |this, _| emit(this));
        self.end_step_loop(counted);
    }

    pub fn end_step_loop(&mut self, counted: bool) {
        self.report_work();
        self.tell(SiteKind::LoopEnd { counted });
    }

    fn turn(
        &mut self,
        counted: &For,
        stretch: &Stretch,
        launches: bool,
        treatment: &Treatment,
        done: Target,
    ) {
        self.burn_fuel();
        let Treatment::Multiply(period) = treatment else {
            if launches {
                self.report_work();
                self.tell(SiteKind::Turn { launches, period: None });
            }
            return;
        };
        self.report_work();
        let period = Some(self.period_arguments(period, &stretch.next.into(), &stretch.end));
        self.ask(SiteKind::Turn { launches, period });
        self.get(stretch.next);
        self.code().i64_add();
        self.set(stretch.next);
        self.assign(counted.var, &stretch.value());
        self.branch_if(&stretch.is_over(), done);
    }

    fn after_iteration(&mut self, treatment: &Treatment) {
        if matches!(treatment, Treatment::Once) {
            self.give_up(GiveUp::StepsDependOnData);
        }
    }

    pub fn whole(&mut self, counted: &For, trips: &Expr) -> Stretch {
        let (first, step, end) =
            (self.bind(&counted.first), self.bind(&counted.step), self.bind(trips));
        Stretch { first, step, end, next: self.variable(&Expr::i64(0)) }
    }

    pub fn iterate(
        &mut self,
        counted: &'a For,
        stretch: &Stretch,
        before: impl FnOnce(&mut Self, Target),
        after: impl FnOnce(&mut Self),
    ) {
        self.counters.push(counted.var);
        self.enclose(Frame::Break(counted.label), |this, done| {
            this.repeat(|this, again| {
                this.assign(counted.var, &stretch.value());
                this.branch_if(&stretch.is_over(), done);
                before(this, done);
                this.watched_iteration(counted, stretch.next, |this| {
                    this.enclose(Frame::Continue(counted.label), |this, _| {
                        this.block(&counted.body)
                    })
                });
                after(this);
                this.assign(stretch.next, &(Expr::from(stretch.next) + Expr::i64(1)));
                this.branch(again);
            });
        });
        self.counters.pop();
    }

    fn outlined(&mut self, stmt: &'a Stmt, counted: &'a For) {
        let mut interface = self.interface(stmt);
        interface.parameters.retain(|var| !self.is_global(*var));
        interface.results.retain(|var| !self.is_global(*var));
        let function = self.chunk_function(&interface, &[], |inner, chunk, _| {
            let calls = contains(&counted.body, |kind| matches!(kind, StmtKind::Call(_)));
            if !calls {
                inner.begin_tally();
            }
            let stretch = inner.chunk(counted, chunk);
            inner.iterate_quickly(counted, &stretch, |_| {});
        });
        let size = match contains(&counted.body, is_loop) {
            true => self.bind(&(counted.trips() / Expr::i64(CHUNKS)).max(Expr::i64(1))),
            false => Expr::i64(CHUNK),
        };
        self.in_chunks(counted, &counted.trips(), &size, |this, chunk| {
            this.call_chunk(function, &interface, chunk, &[])
        });
    }

    pub fn interface(&self, stmt: &Stmt) -> Interface {
        let (whole, effects) = (std::slice::from_ref(stmt), self.module.effects);
        let (scratch, results): (Vec<Var>, _) =
            assigned(whole).into_iter().partition(|var| effects.is_scratch(*var));
        Interface {
            parameters: mentioned(whole).into_iter().filter(|var| !scratch.contains(var)).collect(),
            results,
        }
    }

    /// `emit` gets the chunk's bounds, and a variable for each of `extra`.
    pub fn chunk_function(
        &mut self,
        interface: &Interface,
        extra: &[Type],
        emit: impl FnOnce(&mut Emitter<'_, 'a>, [Var; 2], &[Var]),
    ) -> u32 {
        let types = [&[Type::I64, Type::I64], extra].concat();
        let own: Vec<Var> =
            types.iter().zip(0..).map(|(ty, local)| Self::local_var(local, *ty)).collect();
        let mut inner =
            Emitter::new(self.module, self.side, self.span, &types, &interface.parameters);
        inner.watch = self.watch.clone();
        emit(&mut inner, [own[0], own[1]], &own[2..]);
        let (signature, function) = inner.finish(&interface.results);
        self.module.add(signature, function)
    }

    pub fn chunk(&mut self, counted: &For, [next, end]: [Var; 2]) -> Stretch {
        Stretch {
            first: self.bind(&counted.first),
            step: self.bind(&counted.step),
            next,
            end: end.into(),
        }
    }

    pub fn in_chunks(
        &mut self,
        counted: &For,
        trips: &Expr,
        size: &Expr,
        call: impl FnOnce(&mut Self, [Var; 2]),
    ) {
        let (stretch, end) = (self.whole(counted, trips), self.scratch(Type::I64));
        self.enclose(Frame::Plain, |this, done| {
            this.repeat(|this, again| {
                this.branch_if(&stretch.is_over(), done);
                this.assign(
                    end,
                    &(Expr::from(stretch.next) + size.clone()).min(stretch.end.clone()),
                );
                call(this, [stretch.next, end]);
                this.assign(stretch.next, &end.into());
                this.branch(again);
            });
        });
        self.assign(counted.var, &stretch.value());
    }

    pub fn call_chunk(
        &mut self,
        function: u32,
        interface: &Interface,
        chunk: [Var; 2],
        extra: &[Var],
    ) {
        chunk.iter().chain(extra).chain(&interface.parameters).for_each(|var| self.get(*var));
        self.code().call(function);
        interface.results.iter().rev().for_each(|var| self.set(*var));
    }
}

fn breaks(counted: &For) -> bool {
    contains(
        &counted.body,
        |kind| matches!(kind, StmtKind::Break(label) if *label == counted.label),
    )
}
