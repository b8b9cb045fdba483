//! A kernel whose threads all take the same way from barrier to barrier.
//!
//! The block then follows that way once, and each phase between two barriers is a plain loop over
//! its threads, which can be a nest. No thread needs a mask, and none can miss a barrier.

use super::{Shape, flat, thread};
use crate::analysis::effects::{
    Vars, assigned, contains, escapes, exposed, mentioned, read_in, set_by,
};
use crate::ir::{Block, Expr, Lane, Library, Program, Stmt, StmtKind, Var, Warp};

/// `None` if threads may part ways around a barrier, or exchange values. Each phase sets `lane`.
pub fn lower(program: &mut Program, mut body: Block, shape: &Shape, lane: Var) -> Option<Block> {
    if let Some(exit) = thread::take_exit(&mut body) {
        let meets = |it: &Stmt| contains(std::slice::from_ref(it), thread::is_warp_call);
        let tail = body.split_off(body.iter().rposition(meets).map_or(0, |last| last + 1));
        if escapes(&body).contains(&exit) {
            return None;
        }
        body.extend(flat::without_returns(tail, exit, shape));
    }
    let mut own: Vars = shape.thread.into_iter().chain([lane]).collect();
    let mut known = 0;
    while known < own.len() {
        known = own.len();
        find_own(&body, &mut own)?;
    }
    let (read, written, kept) = Default::default();
    let mut phases = Phases { program, shape, lane, own, read, written, kept };
    phases.block(body.clone());
    phases.kept = &phases.read & &phases.written;
    phases.kept.retain(|var| !phases.program.variable(*var).global);
    let mut all = phases.block(body);
    all.push(phases.meeting());
    Some(all)
}

/// Whether the block as a whole must go through it, since threads meet there or jump past a meeting.
fn is_joint(stmt: &Stmt) -> bool {
    let whole = std::slice::from_ref(stmt);
    contains(whole, thread::is_warp_call) || !escapes(whole).is_empty()
}

fn is_common(expr: &Expr, own: &Vars) -> bool {
    read_in(expr).is_disjoint(own)
        && !expr.any(&|it| matches!(it, Expr::Load(_)) || it.ty().is_float())
}

/// Adds the variables that may differ from thread to thread.
fn find_own(block: &[Stmt], own: &mut Vars) -> Option<()> {
    for stmt in block {
        match &stmt.kind {
            StmtKind::Assign(_, value) if is_common(value, own) => {}
            StmtKind::Library(call) if is_joint(stmt) => {
                (call.function == Library::Warp(Warp::Barrier)).then_some(())?
            }
            StmtKind::Atomic(_) if is_joint(stmt) => return None,
            _ if is_joint(stmt) => {
                let mut is_shared = stmt.targets().iter().all(|var| !own.contains(var));
                stmt.each_expr(&mut |expr| is_shared &= is_common(expr, own));
                is_shared.then_some(())?;
                stmt.blocks().try_for_each(|inner| find_own(inner, own))?
            }
            _ => own.extend(assigned(std::slice::from_ref(stmt))),
        }
    }
    Some(())
}

struct Phases<'p> {
    program: &'p mut Program,
    shape: &'p Shape,
    lane: Var,
    own: Vars,
    /// What some phase reads before it sets it, and what some phase sets.
    read: Vars,
    written: Vars,
    /// What each thread puts aside between phases. A first pass finds it.
    kept: Vars,
}

impl Phases<'_> {
    fn block(&mut self, block: Block) -> Block {
        let (mut out, mut phase) = (Block::new(), Block::new());
        for mut stmt in block {
            match &stmt.kind {
                StmtKind::Assign(var, _) if !self.own.contains(var) => {
                    if mentioned(&phase).contains(var) {
                        out.extend(self.phase(std::mem::take(&mut phase)));
                    }
                    out.push(stmt);
                }
                _ if is_joint(&stmt) => {
                    out.extend(self.phase(std::mem::take(&mut phase)));
                    if thread::is_warp_call(&stmt.kind) {
                        stmt = self.meeting();
                    }
                    stmt.blocks_mut().for_each(|it| *it = self.block(std::mem::take(it)));
                    out.push(stmt);
                }
                _ => phase.push(stmt),
            }
        }
        out.extend(self.phase(phase));
        out
    }

    fn meeting(&self) -> Stmt {
        self.call(Lane::Met { whole_block: true }, Vec::new(), Vec::new())
    }

    fn call(&self, function: Lane, arguments: Vec<Expr>, results: Vec<Var>) -> Stmt {
        Library::from(function).call(self.shape.span, arguments, results)
    }

    fn phase(&mut self, body: Block) -> Block {
        if body.is_empty() {
            return body;
        }
        let (read, written) = (exposed(&body), assigned(&body));
        let (shape, kept) = (self.shape, self.kept.clone());
        let place = |axis: usize| shape.value(crate::ir::Coordinate::Thread, axis);
        let row = place(1) + shape.threads[1].clone() * place(2);
        let number = Expr::from(shape.thread[0]) + shape.threads[0].clone() * row;
        let mut before = vec![
            Stmt::new(shape.span, StmtKind::Assign(self.lane, number.clone())),
            self.call(Lane::Become, vec![number.clone()], Vec::new()),
        ];
        for var in (&read | &(&written - &set_by(&body))).intersection(&kept) {
            before.push(self.call(Lane::Recall(*var), vec![number.clone()], vec![*var]));
        }
        let keep = |var: &Var| {
            self.call(Lane::Keep(*var), vec![number.clone(), (*var).into()], Vec::new())
        };
        let after: Block = written.intersection(&kept).map(keep).collect();
        self.read.extend(read);
        self.written.extend(written);
        flat::thread_loops(self.program, body, shape, &kept, |body| [before, body, after].concat())
    }
}
