//! Which variables and arrays a forecast could know the values of.

use super::classes::{Class, Classes};
use crate::analysis::effects::{Effects, Vars, assigned, contains, is_loop};
use crate::analysis::nest::Nest;
use crate::ir::{Allocate, Expr, LibraryCall, Role, Stmt, StmtKind, Type, Var, walk};
use std::collections::{BTreeMap, BTreeSet};

/// An array or a loop this small costs a forecast nothing to work through.
const SMALL: i64 = 4096;

pub struct Knowledge<'a, 'e> {
    pub effects: &'e Effects<'a>,
    pub classes: Classes,
    nests: BTreeMap<*const Stmt, Nest<'a>>,
    unknown_vars: Vars,
    /// A structure's members of one type can be known while those of another are not.
    unknown_memory: BTreeSet<(Class, Option<Type>)>,
}

impl<'a, 'e> Knowledge<'a, 'e> {
    pub fn of(effects: &'e Effects<'a>) -> Self {
        let mut nests = BTreeMap::new();
        for procedure in &effects.program.procedures {
            walk(&procedure.body, &mut |stmt| {
                nests.extend(
                    Nest::of(stmt, effects, false).map(|nest| (std::ptr::from_ref(stmt), nest)),
                );
            });
        }
        let (classes, unknown_vars, unknown_memory) =
            (Classes::of(effects.program), Vars::new(), BTreeSet::new());
        let mut knowledge = Knowledge { effects, classes, nests, unknown_vars, unknown_memory };
        loop {
            let before = knowledge.unknown_vars.len() + knowledge.unknown_memory.len();
            for procedure in &effects.program.procedures {
                knowledge.block(&procedure.body, &mut Vec::new());
            }
            if before == knowledge.unknown_vars.len() + knowledge.unknown_memory.len() {
                return knowledge;
            }
        }
    }

    pub fn nest(&self, stmt: &Stmt) -> Option<&Nest<'a>> {
        self.nests.get(&std::ptr::from_ref(stmt))
    }

    /// `counters` are the variables of the loops being walked, which are known inside those loops
    /// whatever else is done with them.
    pub fn knows(&self, expr: &Expr, counters: &[Var]) -> bool {
        !expr.any(&|part| match part {
            Expr::Var(var) => self.unknown_vars.contains(var) && !counters.contains(var),
            Expr::Load(place) => !self.knows_memory(&place.view.base, Some(place.ty)),
            _ => false,
        })
    }

    /// Whether what a pointer reaches is known, as a literal always is: its values of one type, or all.
    pub fn knows_memory(&self, pointer: &Expr, ty: Option<Type>) -> bool {
        match (pointer, self.classes.class(pointer)) {
            (Expr::Offset(start, _), None) => self.knows_memory(start, ty),
            (_, None) => pointer.constant().is_some(),
            (_, Some(class)) => {
                let mut lost = self.unknown_memory.range((class, None)..(class + 1, None));
                !lost.any(|(_, lost)| {
                    lost.zip(ty).is_none_or(|(lost, ty)| lost == ty || lost == Type::I8)
                })
            }
        }
    }

    pub fn knows_inputs(&self, stmt: &Stmt, counters: &[Var]) -> bool {
        let mut known = true;
        stmt.each_expr(&mut |expr| known = known && self.knows(expr, counters));
        known
    }

    fn block(&mut self, block: &'a [Stmt], counters: &mut Vec<Var>) {
        block.iter().for_each(|stmt| self.stmt(stmt, counters));
    }

    fn stmt(&mut self, stmt: &'a Stmt, counters: &mut Vec<Var>) {
        let known = self.knows_inputs(stmt, counters);
        match &stmt.kind {
            StmtKind::Call(call) => {
                let callee = self.effects.program.procedure(call.callee);
                for (parameter, argument) in callee.parameters.iter().zip(&call.arguments) {
                    if !self.knows(argument, counters) {
                        self.unknown_vars.insert(*parameter);
                    }
                }
                for (target, result) in call.results.iter().zip(&callee.results) {
                    if self.unknown_vars.contains(result) {
                        self.unknown_vars.insert(*target);
                    }
                }
            }
            StmtKind::Library(call) => match call.function.behaviour().role {
                Role::Source => {}
                Role::Skipped => self.lose(std::slice::from_ref(stmt)),
                Role::Traffic => self.lose_pointees(call),
            },
            StmtKind::Allocate(allocate) => {
                let class = self.classes.of_var(allocate.pointer);
                if !is_small(allocate) && !self.classes.holds_pointers(class) {
                    self.unknown_memory.insert((class, None));
                }
            }
            StmtKind::For(counted) => {
                if self.nest(stmt).is_some_and(|nest| !is_worth_walking(nest)) {
                    return self.lose(&counted.body);
                }
                counters.push(counted.var);
                self.block(&counted.body, counters);
                counters.pop();
            }
            StmtKind::Assign(..) | StmtKind::Store(..) | StmtKind::If { .. } if !known => {
                self.lose(std::slice::from_ref(stmt));
            }
            StmtKind::Launch(kernel) => {
                kernel.iter().filter(|it| is_loop(&it.kind)).for_each(|it| self.lose_results(it));
                self.block(kernel, counters);
            }
            _ => stmt.blocks().for_each(|inner| self.block(inner, counters)),
        }
    }

    /// A forecast never does a kernel's work, however small.
    fn lose_results(&mut self, kernel_loop: &Stmt) {
        walk(std::slice::from_ref(kernel_loop), &mut |stmt| {
            if self.nest(stmt).is_some() {
                stmt.blocks().for_each(|body| self.lose(body));
            }
        });
    }

    /// Whatever the block writes becomes unknown.
    fn lose(&mut self, block: &[Stmt]) {
        self.unknown_vars.extend(assigned(block));
        walk(block, &mut |stmt| match &stmt.kind {
            StmtKind::Store(place, _) => self
                .unknown_memory
                .extend(self.classes.class(&place.view.base).map(|class| (class, Some(place.ty)))),
            StmtKind::Library(call) => self.lose_pointees(call),
            _ => {}
        });
    }

    fn lose_pointees(&mut self, call: &LibraryCall) {
        let written = call.pointees().filter(|(_, written)| *written);
        self.unknown_memory
            .extend(written.filter_map(|(pointer, _)| Some((self.classes.class(pointer)?, None))));
    }
}

fn is_small(allocate: &Allocate) -> bool {
    let mut extents = allocate.view.dimensions.iter().map(|it| it.extent.as_ref()?.integer());
    extents
        .try_fold(1_i64, |product, extent| product.checked_mul(extent?))
        .is_some_and(|count| count <= SMALL)
}

fn is_worth_walking(nest: &Nest) -> bool {
    let is_short = (0..nest.levels.len())
        .all(|level| nest.iterations(level, 0).integer().is_some_and(|n| n <= SMALL));
    let fills_table =
        |kind: &StmtKind| matches!(kind, StmtKind::Store(place, _) if place.ty == Type::Pointer);
    is_short || contains(&nest.levels[0].counted.body, fills_table)
}
