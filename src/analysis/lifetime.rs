//! Whether the value that a loop leaves in a variable is ever read.

use super::effects::{Effects, is_loop, label_of};
use crate::ir::{For, Label, Stmt, StmtKind, Var};
use std::collections::BTreeSet;

impl Effects<'_> {
    /// The loop's own iterations are taken to assign the variable before they read it.
    pub fn outlives(&self, counted: &For, var: Var) -> bool {
        if self.is_scratch(var) {
            return false;
        }
        let mut flow = Flow { counted, var, is_read: false, jumps: BTreeSet::new() };
        let mut procedures = self.program.procedures.iter();
        self.program.variable(var).global
            || procedures.any(|it| flow.block(&it.body, false) && it.results.contains(&var))
            || flow.is_read
    }
}

struct Flow<'f> {
    counted: &'f For,
    var: Var,
    is_read: bool,
    /// Those that may have been taken while the variable held the loop's value.
    jumps: BTreeSet<Label>,
}

impl Flow<'_> {
    /// Takes and returns whether the variable may hold the loop's value.
    fn block(&mut self, block: &[Stmt], holds: bool) -> bool {
        block.iter().fold(holds, |holds, stmt| self.stmt(stmt, holds))
    }

    fn stmt(&mut self, stmt: &Stmt, holds: bool) -> bool {
        if holds {
            stmt.each_expr(&mut |expr| self.is_read |= expr.uses(self.var));
        }
        let holds = holds && !stmt.targets().contains(&self.var);
        match &stmt.kind {
            StmtKind::For(counted) if std::ptr::eq(&**counted, self.counted) => true,
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                self.jumps.extend(holds.then_some(*label));
                false
            }
            StmtKind::If { then, otherwise, .. } => {
                self.block(then, holds) | self.block(otherwise, holds)
            }
            kind => stmt.blocks().fold(holds, |before, body| {
                let pass = |flow: &mut Self, holds| {
                    flow.block(body, holds)
                        | label_of(kind).is_some_and(|it| flow.jumps.remove(&it))
                };
                let after = pass(self, before);
                if is_loop(kind) && after && !before {
                    pass(self, true);
                }
                after || (before && is_loop(kind))
            }),
        }
    }
}
