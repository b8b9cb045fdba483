//! Runs a block's statements with all of its threads in step, each under a mask.
//!
//! A warp takes part in a statement if any of its lanes is on, so each warp sees just what it
//! would alone. And since no thread is ever ahead of another, a barrier has nothing to wait for.

use super::mask::Mask;
use super::overlay::Overlay;
use super::recorder::Recorder;
use super::registers::Registers;
use super::values::Values;
use crate::analysis::{Kernel, Road, assigned, contains, escapes};
use crate::ir::{
    Allocate, Call, Coordinate, Expr, Label, Place, Pointer, ProcedureId, Stmt, StmtKind, Type,
    Value, Var, walk,
};
use crate::runtime::allocation::Axis;
use crate::trace::{Gap, LaunchShape, StepKind, Verb};
use std::collections::BTreeMap;

const DEEPEST_CALL: usize = 24;

/// How much of each thread's work is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Full,
    /// The start of a long loop stands for all of it.
    Sampled,
    /// Whatever cannot change where the writes go is passed over.
    Writes,
    /// Only as far as the loops that make blocks, to count those.
    Sizing,
}

/// The threads that have left a labelled statement, or gone on to its next turn.
pub struct Exit {
    pub label: Label,
    pub broken: Mask,
    pub continued: Mask,
}

pub struct Launch<'k, 'r> {
    pub kernel: &'k Kernel,
    pub given: super::Given,
    pub shape: LaunchShape,
    pub pace: Pace,
    pub block: u64,
    pub registers: Registers,
    pub memory: Overlay<'k, 'r>,
    pub recorder: Recorder<'k>,
    /// How many more parts of expressions may be visited.
    pub fuel: i64,
    /// By all threads, in the statement so far.
    pub operations: u64,
    /// Outside a vector loop one thread does a gang's work. The others follow it here, unrecorded,
    /// so that they have its variables.
    pub voiced: Mask,
    pub exits: Vec<Exit>,
    pub calls: Vec<ProcedureId>,
    pub is_atomic: bool,
    /// What the last thread to update each of the kernel's counters left in it.
    pub tallies: BTreeMap<Var, Option<Value>>,
    pub gap: Option<Gap>,
}

impl<'k> Launch<'k, '_> {
    pub fn run_block(&mut self, block: u64) {
        let (kernel, threads) = (self.kernel, self.shape.block_size() as usize);
        let all = Mask::of(0..if self.pace == Pace::Sizing { 1 } else { threads });
        self.block = block;
        self.registers.begin_block();
        self.memory.begin_block();
        self.recorder.begin_block(block);
        self.voiced = Mask::of(0..1);
        if let Road::Grid { coordinates, .. } = &kernel.road {
            self.voiced = all;
            let LaunchShape { blocks, threads } = self.shape;
            let number = |it: u64| Some(Value::I32(it as i32));
            for (&(coordinate, axis), var) in coordinates {
                let same = match coordinate {
                    Coordinate::Block => LaunchShape::position(block, blocks),
                    Coordinate::Blocks => blocks,
                    Coordinate::Threads => threads,
                    Coordinate::Thread => [0; 3],
                };
                self.registers.set_all(*var, number(same[axis]));
                if coordinate == Coordinate::Thread && threads[axis] > 1 {
                    let all = all.list();
                    let at = |it: &usize| number(LaunchShape::position(*it as u64, threads)[axis]);
                    self.registers.scatter(*var, &all, &Values::Each(all.iter().map(at).collect()));
                }
            }
        }
        self.block(&kernel.body, all);
        self.recorder.end_block();
    }

    pub fn note(&mut self, gap: Gap) {
        self.gap = self.gap.or(Some(gap));
    }

    /// Returns the threads that come out at the end.
    pub fn block(&mut self, block: &'k [Stmt], mut on: Mask) -> Mask {
        for stmt in block {
            if on.is_empty() || self.is_spent() {
                return Mask::default();
            }
            if self.pace != Pace::Writes || self.matters_to_writes(stmt) {
                on = self.stmt(stmt, on);
            } else if let StmtKind::For(counted) = &stmt.kind {
                self.registers.fill(counted.var, &on.list(), None);
            }
        }
        on
    }

    pub fn is_spent(&mut self) -> bool {
        self.fuel -= 8;
        if self.fuel < 0 {
            self.note(Gap::Budget);
        }
        self.fuel < 0
    }

    fn matters_to_writes(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Assign(var, _) => self.kernel.steering.vars.contains(var),
            StmtKind::For(counted) => counted.body.iter().any(|it| self.matters_to_writes(it)),
            _ => true,
        }
    }

    fn stmt(&mut self, stmt: &'k Stmt, on: Mask) -> Mask {
        match &stmt.kind {
            StmtKind::Assign(var, value) => {
                let threads = on.list();
                let values = self.values(value, &threads);
                self.registers.scatter(*var, &threads, &values);
            }
            StmtKind::Store(place, value) => self.store(place, value, on),
            StmtKind::If { condition, then, otherwise } => {
                return self.branch(stmt, condition, [then, otherwise], on);
            }
            StmtKind::For(counted) => return self.counted(stmt, counted, on),
            StmtKind::Loop { label, body } => return self.endless(*label, body, on),
            StmtKind::Block { label, body } => {
                let (out, exit) = self.labelled(*label, body, on);
                return out | exit.broken;
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                if let Some(exit) = self.exits.iter_mut().rfind(|it| it.label == *label) {
                    let is_break = matches!(stmt.kind, StmtKind::Break(_));
                    let gone = if is_break { &mut exit.broken } else { &mut exit.continued };
                    *gone = *gone | on;
                }
                return Mask::default();
            }
            StmtKind::Call(call) => return self.call(stmt, call, on),
            StmtKind::Atomic(body) => self.atomic(stmt, body, on),
            StmtKind::Library(call) => self.library(stmt, call, on),
            StmtKind::Allocate(allocate) => return self.allocate(allocate, on),
            StmtKind::Free(_) => return on,
            // The rest end the program, or are the host's to run.
            _ => return Mask::default(),
        }
        self.end_statement(stmt, on);
        on
    }

    /// Hands the recorder the statement's accesses, and then its work.
    pub fn end_statement(&mut self, stmt: &Stmt, on: Mask) {
        if self.is_atomic {
            return;
        }
        let each = std::mem::take(&mut self.operations) / u64::from(on.count().max(1));
        self.recorder.flush(self.voiced, &self.memory);
        self.recorder.work(stmt.span, on & self.voiced, StepKind::Work { operations: each as u32 });
    }

    /// Every thread loads before any stores.
    fn store(&mut self, place: &'k Place, value: &'k Expr, on: Mask) {
        let types = &self.kernel.steering.types;
        let is_worked_out = self.pace != Pace::Writes || types.contains(&place.ty);
        let verb = if self.is_atomic { Verb::Atomic } else { Verb::Write };
        let threads = on.list();
        self.operations += threads.len() as u64;
        let values = if is_worked_out { self.values(value, &threads) } else { Values::UNKNOWN };
        let pointers = self.reach(place, verb, &threads);
        for (index, thread) in threads.iter().enumerate().filter(|_| !types.is_empty()) {
            if let Some(pointer) = pointers.bits(index) {
                self.memory.store(Pointer(pointer), place.ty, *thread, values.bits(index), verb);
            }
        }
    }

    fn branch(&mut self, stmt: &'k Stmt, test: &'k Expr, arms: [&'k [Stmt]; 2], on: Mask) -> Mask {
        let (mut taken, mut unknown) = (Mask::default(), Mask::default());
        let threads = on.list();
        let tested = self.values(test, &threads);
        for (index, thread) in threads.into_iter().enumerate() {
            match tested.bits(index) {
                Some(0) => {}
                Some(_) => taken.insert(thread),
                None => unknown.insert(thread),
            }
        }
        self.end_statement(stmt, on);
        self.record_branch(stmt, on, taken, unknown);
        let skipped = self.pass_over_unknown(stmt, unknown);
        self.block(arms[0], taken) | self.block(arms[1], on - taken - unknown) | skipped
    }

    pub fn record_branch(&mut self, stmt: &Stmt, on: Mask, taken: Mask, unknown: Mask) {
        let voiced = if self.is_atomic { Mask::default() } else { self.voiced };
        for (warp, active) in (on & voiced).warps() {
            let (taken, unknown) = (taken.0[warp] & active, unknown.0[warp] & active);
            self.recorder.step(warp, stmt.span, active, StepKind::Branch { taken, unknown });
        }
    }

    /// Returns the threads that are sure to come out after the statement.
    pub fn pass_over_unknown(&mut self, stmt: &Stmt, on: Mask) -> Mask {
        let whole = std::slice::from_ref(stmt);
        if on.is_empty() {
            return on;
        }
        self.note(Gap::Unknown);
        self.forget(whole, on);
        if escapes(whole).is_empty() { on } else { Mask::default() }
    }

    /// What the block assigns and stores is no longer known.
    pub fn forget(&mut self, block: &[Stmt], on: Mask) {
        let threads = on.list();
        assigned(block).into_iter().for_each(|var| self.registers.fill(var, &threads, None));
        let doubted = &mut self.memory.doubted;
        let mut doubt = |stmt: &Stmt| {
            if let StmtKind::Store(place, _) = &stmt.kind {
                doubted.insert(place.ty);
            }
        };
        match contains(block, |kind| matches!(kind, StmtKind::Call(_))) {
            true => self.kernel.walk(&mut doubt),
            false => walk(block, &mut doubt),
        }
    }

    pub fn labelled(&mut self, label: Label, body: &'k [Stmt], on: Mask) -> (Mask, Exit) {
        self.exits.push(Exit { label, broken: Mask::default(), continued: Mask::default() });
        let out = self.block(body, on);
        (out, self.exits.pop().expect("it was just pushed"))
    }

    fn call(&mut self, stmt: &Stmt, call: &'k Call, on: Mask) -> Mask {
        let (callee, fresh) = &self.kernel.procedures[&call.callee];
        if self.calls.len() == DEEPEST_CALL {
            self.note(Gap::Budget);
            return Mask::default();
        }
        let is_recursive = self.calls.contains(&call.callee);
        let mut own = if is_recursive { assigned(&callee.body) } else { Default::default() };
        own.extend(callee.parameters.iter().filter(|_| is_recursive));
        let saved = Vec::from_iter(own.iter().map(|var| self.registers.column(*var).clone()));
        let threads = on.list();
        let given = Vec::from_iter(call.arguments.iter().map(|it| self.values(it, &threads)));
        let zeros = fresh.iter().map(|var| (var, Values::Same(Some(Value::from_bits(var.ty, 0)))));
        for (var, values) in callee.parameters.iter().zip(given).chain(zeros) {
            self.registers.scatter(*var, &threads, &values);
        }
        self.end_statement(stmt, on);
        self.calls.push(call.callee);
        let out = self.block(&callee.body, on);
        self.calls.pop();
        let threads = out.list();
        let pairs = callee.results.iter().zip(&call.results).filter(|_| !threads.is_empty());
        let results =
            Vec::from_iter(pairs.map(|(from, to)| (*to, self.registers.gather(*from, &threads))));
        own.iter().zip(saved).for_each(|(var, column)| *self.registers.column(*var) = column);
        results.iter().for_each(|(var, values)| self.registers.scatter(*var, &threads, values));
        out
    }

    /// The threads go through one at a time, in one of the orders that a GPU might choose.
    fn atomic(&mut self, stmt: &Stmt, body: &'k [Stmt], on: Mask) {
        let changed = assigned(body);
        let counters = self.kernel.counters.iter().filter(|(var, _)| changed.contains(var));
        let was_atomic = std::mem::replace(&mut self.is_atomic, true);
        for thread in (on & self.voiced).threads() {
            for (var, value) in &self.tallies {
                self.registers.set(*var, thread, *value);
            }
            self.block(body, Mask::of(thread..thread + 1));
            for (var, _) in counters.clone() {
                self.tallies.insert(*var, self.registers.get(*var, thread));
            }
        }
        self.is_atomic = was_atomic;
        self.recorder.merge_atomics(body);
        for (var, name) in counters {
            self.recorder.count_on(*var, name, stmt.span, on & self.voiced, &self.memory);
        }
    }

    fn allocate(&mut self, allocate: &'k Allocate, on: Mask) -> Mask {
        let first = on.threads().next().unwrap_or_default();
        let axes = allocate.view.dimensions.iter().map(|it| {
            let [lower, extent, stride] =
                [Some(&it.lower), it.extent.as_ref(), Some(&it.stride_bytes)]
                    .map(|bound| bound.and_then(|it| self.bits(it, first)).unwrap_or_default());
            Axis { lower, extent, stride }
        });
        let axes = axes.collect();
        let pointer = Value::from_bits(Type::Pointer, self.memory.make(allocate, axes).0);
        self.registers.fill(allocate.pointer, &on.list(), Some(pointer));
        on
    }
}
