//! Tells the runtime which iteration of which parallel loop is running, while it watches for races.

use super::emitter::Emitter;
use super::module::WATCHING;
use super::{NestSite, SiteKind};
use crate::analysis::{Contests, contested, is_parallel};
use crate::ir::{For, Place, Span, Stmt, Var};
use std::rc::Rc;
use wasm_encoder::BlockType;

/// The outermost parallel loop around the code being compiled.
#[derive(Clone)]
pub struct Watch<'a> {
    contested: Rc<[&'a Place]>,
    /// How many parallel loops are open, that one included.
    pub depth: usize,
    pub span: Span,
}

impl<'a> Emitter<'_, 'a> {
    /// `emit` compiles the loop.
    pub fn watched(&mut self, stmt: &'a Stmt, counted: &For, emit: impl FnOnce(&mut Self)) {
        let starts = self.watch.is_none() && is_parallel(counted);
        let places = if starts { contested(stmt) } else { Vec::new() };
        if places.is_empty() {
            return emit(self);
        }
        self.watch = Some(Watch { contested: places.into(), depth: 0, span: stmt.span });
        // A forecast has only the footprints to go by.
        if self.module.plan.is_some() {
            emit(self);
        } else {
            self.ask(SiteKind::WatchBegin);
            self.code().i32_wrap_i64().global_set(WATCHING);
            emit(self);
            self.tell(SiteKind::WatchEnd);
        }
        self.watch = None;
    }

    /// A loop that is no nest may still be cleared as a whole, by its footprint.
    pub fn report_contests(&mut self, stmt: &'a Stmt) {
        let watch = self.watch.as_ref().filter(|it| it.depth == 0 && it.span == stmt.span);
        let program = self.module.effects.program;
        let Some(contests) = watch.and_then(|it| Contests::of(stmt, &it.contested, program)) else {
            return;
        };
        self.code().global_get(WATCHING);
        self.if_true(BlockType::Empty, |this| {
            let (site, arguments) = this.footprint(&contests.nest);
            this.arguments(&arguments);
            let Contests { parallel, has_shared, .. } = contests;
            this.ask(SiteKind::Contests(NestSite { parallel, stray_contests: has_shared, ..site }));
            this.code().i32_wrap_i64().global_set(WATCHING);
        });
    }

    /// `emit` compiles the body of one iteration.
    pub fn watched_iteration(&mut self, counted: &For, number: Var, emit: impl FnOnce(&mut Self)) {
        let is_fast = self.is_unwatched();
        let Some(watch) = self.watch.clone().filter(|_| is_parallel(counted) && !is_fast) else {
            return emit(self);
        };
        self.code().global_get(WATCHING);
        self.expect(false);
        self.if_true(BlockType::Empty, |this| {
            this.arguments([&number.into()]);
            this.ask(SiteKind::Iteration { depth: watch.depth });
            this.code().i32_wrap_i64().global_set(WATCHING);
        });
        self.watch = Some(Watch { depth: watch.depth + 1, ..watch.clone() });
        emit(self);
        self.watch = Some(watch);
    }

    /// Whether this code never runs while the runtime watches it.
    pub fn is_unwatched(&self) -> bool {
        self.sprint.is_some() || self.nest.as_ref().is_some_and(|it| it.fast.is_some())
    }

    /// How many parallel loops are around this very occurrence of a place, if it could race.
    pub fn contest(&self, place: &Place) -> Option<usize> {
        let watch = self.watch.as_ref()?;
        watch.contested.iter().any(|it| std::ptr::eq(*it, place)).then_some(watch.depth)
    }
}
