//! Which variables a piece of code reads and writes, and what its calls can do.

use crate::ir::{Expr, ProcedureId, Program, Stmt, StmtKind, Var, walk};
pub use crate::ir::{escapes, label_of};
use std::collections::BTreeSet;

pub type Vars = BTreeSet<Var>;

/// Calls are not followed.
pub fn assigned(block: &[Stmt]) -> Vars {
    let mut vars = Vars::new();
    walk(block, &mut |stmt| vars.extend(stmt.targets()));
    vars
}

/// Read or assigned. Calls are not followed.
pub fn mentioned(block: &[Stmt]) -> Vars {
    let mut vars = assigned(block);
    walk(block, &mut |stmt| vars.extend(read_by(stmt)));
    vars
}

pub fn read_in(expr: &Expr) -> Vars {
    let mut vars = Vars::new();
    expr.walk(&mut |part| {
        if let Expr::Var(var) = part {
            vars.insert(*var);
        }
    });
    vars
}

/// By the statement itself, not by those inside it.
pub fn read_by(stmt: &Stmt) -> Vars {
    let mut vars = Vars::new();
    stmt.each_expr(&mut |expr| vars.extend(read_in(expr)));
    // Its view names the pointer that it is about to set.
    if let StmtKind::Allocate(made) = &stmt.kind {
        vars.remove(&made.pointer);
    }
    vars
}

pub fn contains(block: &[Stmt], test: impl Fn(&StmtKind) -> bool) -> bool {
    let mut found = false;
    walk(block, &mut |stmt| found = found || test(&stmt.kind));
    found
}

/// Every procedure that the block can reach.
pub fn callees(program: &Program, block: &[Stmt]) -> BTreeSet<ProcedureId> {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![block]);
    while let Some(block) = waiting.pop() {
        walk(block, &mut |stmt| {
            if let StmtKind::Call(call) = &stmt.kind
                && reached.insert(call.callee)
            {
                waiting.push(&program.procedure(call.callee).body);
            }
        });
    }
    reached
}

pub fn is_loop(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::For(_) | StmtKind::Loop { .. })
}

/// The variables whose value from before the block it may read.
pub fn exposed(block: &[Stmt]) -> Vars {
    let mut found = Vars::new();
    follow_assignments(block, &mut Vars::new(), true, &mut found);
    found
}

/// The variables that the block is sure to assign.
pub fn set_by(block: &[Stmt]) -> Vars {
    let mut set = Vars::new();
    follow_assignments(block, &mut set, true, &mut Vars::new());
    set
}

/// Adds to `found` each variable read where it is not in `set`, the variables certainly assigned.
/// Returns those that came into `set` or left it, so that no branch needs a copy of it.
fn follow_assignments(block: &[Stmt], set: &mut Vars, into_loops: bool, found: &mut Vars) -> Vars {
    let mut changed = Vars::new();
    for stmt in block {
        found.extend(read_by(stmt).into_iter().filter(|var| !set.contains(var)));
        let mut outcomes = Vec::from_iter(stmt.targets().iter().map(|var| (*var, true)));
        let mut settle = |set: &mut Vars, outcomes: &mut Vec<(Var, bool)>| {
            for (var, is_set) in outcomes.drain(..) {
                if set.contains(&var) != is_set {
                    toggle(set, var);
                    toggle(&mut changed, var);
                }
            }
        };
        settle(set, &mut outcomes);
        if is_loop(&stmt.kind) && !into_loops {
            for body in stmt.blocks() {
                follow_assignments(
                    body,
                    &mut stmt.targets().iter().copied().collect(),
                    false,
                    found,
                );
            }
            outcomes.extend(assigned(std::slice::from_ref(stmt)).into_iter().map(|it| (it, false)));
        } else {
            let mut ways = Vec::from_iter(stmt.blocks().map(|inner| {
                let way = follow_assignments(inner, set, into_loops, found);
                way.iter().for_each(|var| toggle(set, *var));
                way
            }));
            let may_be_left = || stmt.blocks().any(|inner| !escapes(inner).is_empty());
            if is_loop(&stmt.kind) {
                ways.clear();
            } else if ways.len() == 1 && may_be_left() {
                ways.push(Vars::new());
            }
            let is_sure = |var| ways.iter().all(|way| set.contains(var) != way.contains(var));
            outcomes.extend(ways.iter().flatten().map(|var| (*var, is_sure(var))));
        }
        settle(set, &mut outcomes);
    }
    changed
}

fn toggle(vars: &mut Vars, var: Var) {
    if !vars.remove(&var) {
        vars.insert(var);
    }
}

/// Facts about a whole program.
pub struct Effects<'a> {
    pub program: &'a Program,
    launches: Vec<bool>,
    /// Variables whose value can outlive the loop iteration that assigned it.
    lasting: Vars,
}

impl<'a> Effects<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut lasting = Vars::new();
        for procedure in &program.procedures {
            follow_assignments(&procedure.body, &mut Vars::new(), false, &mut lasting);
            lasting.extend(&procedure.results);
        }
        let launches = vec![false; program.procedures.len()];
        let mut effects = Effects { program, launches, lasting };
        loop {
            let now = program.procedures.iter().map(|it| effects.launches(&it.body)).collect();
            if effects.launches == now {
                return effects;
            }
            effects.launches = now;
        }
    }

    /// Through calls too.
    pub fn launches(&self, block: &[Stmt]) -> bool {
        contains(block, |kind| match kind {
            StmtKind::Call(call) => self.launches[call.callee.0],
            other => matches!(other, StmtKind::Launch(_)),
        })
    }

    /// Whether every read of the variable follows an assignment in the same loop iteration.
    pub fn is_scratch(&self, var: Var) -> bool {
        !self.lasting.contains(&var) && !self.program.variable(var).global
    }

    pub fn callees(&self, block: &[Stmt]) -> BTreeSet<ProcedureId> {
        callees(self.program, block)
    }

    /// Assigned in the block, or global and assigned in a procedure that it reaches.
    pub fn changed(&self, block: &[Stmt]) -> Vars {
        let mut vars = assigned(block);
        for callee in self.callees(block) {
            let inside = assigned(&self.program.procedure(callee).body);
            vars.extend(inside.into_iter().filter(|var| self.program.variable(*var).global));
        }
        vars
    }
}
