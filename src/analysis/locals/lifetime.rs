//! Whether local memory keeps to itself: no pointer to it leaves the code between its making and its
//! freeing. Only then can nothing tell that it has been made in another way.

use super::starts_threads;
use crate::analysis::effects::{Vars, contains, exposed, read_by};
use crate::ir::{Allocate, Expr, Program, Stmt, StmtKind, Type, Var, walk};
use std::collections::BTreeMap;

/// How many statements read each variable.
pub struct Readers(BTreeMap<Var, usize>);

impl Readers {
    pub fn in_block(block: &[Stmt]) -> Readers {
        let mut counts = BTreeMap::new();
        walk(block, &mut |stmt| {
            read_by(stmt).into_iter().for_each(|var| *counts.entry(var).or_default() += 1)
        });
        Readers(counts)
    }

    /// Its caller counts as a reader of its results.
    pub fn in_procedure(program: &Program, index: usize, body: &[Stmt]) -> Readers {
        let mut readers = Readers::in_block(body);
        program.procedures[index]
            .results
            .iter()
            .for_each(|var| *readers.0.entry(*var).or_default() += 1);
        readers
    }

    pub fn of(&self, var: Var) -> usize {
        self.0.get(&var).copied().unwrap_or(0)
    }
}

/// The variables that may point into it, if it does keep to itself. `rest` is the rest of its block.
pub fn own_pointers(
    program: &Program,
    made: &Allocate,
    rest: &[Stmt],
    everywhere: &Readers,
) -> Option<Vars> {
    let (mut pointers, mut known, mut leaks) = (Vars::from([made.pointer]), 0, false);
    while known < pointers.len() {
        known = pointers.len();
        walk(rest, &mut |stmt| match &stmt.kind {
            StmtKind::Assign(var, value) if var.ty == Type::Pointer => {
                pointers.extend(hands_on(value, &pointers).then_some(*var))
            }
            StmtKind::Store(_, value) => leaks |= hands_on(value, &pointers),
            StmtKind::Free(_) => {}
            _ => stmt.each_expr(&mut |expr| leaks |= hands_on(expr, &pointers)),
        });
    }
    let frees = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Free(it) if hands_on(it, &pointers));
    let after = &rest[rest.iter().position(frees).map_or(rest.len(), |at| at + 1)..];
    let (here, from_before, dangling) = (Readers::in_block(rest), exposed(rest), exposed(after));
    let is_own = |var: &Var| {
        !program.variable(*var).global
            && here.of(*var) == everywhere.of(*var)
            && (*var == made.pointer || !from_before.contains(var))
            && !dangling.contains(var)
    };
    (!leaks && !contains(rest, starts_threads) && pointers.iter().all(is_own)).then_some(pointers)
}

/// Whether its value is made from one of the pointers, and not merely loaded through one.
pub fn hands_on(expr: &Expr, pointers: &Vars) -> bool {
    let mut found = matches!(expr, Expr::Var(var) if pointers.contains(var));
    if !matches!(expr, Expr::Load(_)) {
        expr.each_operand(&mut |operand| found |= hands_on(operand, pointers));
    }
    found
}
