//! Memory that is only reached at fixed places becomes a variable for each.

use super::lifetime::{Readers, hands_on, own_pointers};
use super::{local_bytes, remove, starts_threads};
use crate::analysis::bounds::rewrite_bodies;
use crate::analysis::effects::{contains, exposed, is_loop, mentioned};
use crate::analysis::parallel::is_parallel_loop;
use crate::ir::{Block, Expr, Place, Program, Stmt, StmtKind, Var, walk, walk_mut};
use std::collections::BTreeMap;

pub fn into_variables(program: &mut Program) {
    rewrite_bodies(program, &mut |program, index, body| {
        if contains(body, |kind| matches!(kind, StmtKind::Allocate(_))) {
            let everywhere = Readers::in_procedure(program, index, body);
            promote_in(program, body, &everywhere, index != program.main.0);
        }
    });
}

fn promote_in(program: &mut Program, block: &mut Block, everywhere: &Readers, repeats: bool) {
    for at in (0..block.len()).rev() {
        let stmt = &mut block[at];
        let repeats_inside = repeats || is_loop(&stmt.kind) || starts_threads(&stmt.kind);
        stmt.blocks_mut().for_each(|inner| promote_in(program, inner, everywhere, repeats_inside));
        if repeats && let Some(promoted) = promoted(program, &block[at..], everywhere) {
            block.splice(at.., promoted);
        }
    }
}

/// The block without the memory that its first statement makes.
fn promoted(program: &mut Program, block: &[Stmt], everywhere: &Readers) -> Option<Block> {
    let (Stmt { kind: StmtKind::Allocate(made), span }, rest) = block.split_first()? else {
        return None;
    };
    let bytes = local_bytes(made)?;
    let pointers = own_pointers(program, made, rest, everywhere)?;
    let mut memory = Memory { bytes, pointers: [(made.pointer, 0)].into(), cells: BTreeMap::new() };
    let mut is_shared = false;
    walk(rest, &mut |stmt| {
        if let StmtKind::Assign(var, value) = &stmt.kind
            && let Some(offset) = memory.offset(value)
        {
            memory.pointers.entry(*var).or_insert(offset);
        }
    });
    walk(rest, &mut |stmt| {
        let stores = |kind: &StmtKind| matches!(kind, StmtKind::Store(it, _) if hands_on(&it.view.base, &pointers));
        is_shared |= is_parallel_loop(&stmt.kind) && contains(std::slice::from_ref(stmt), stores);
    });
    let mut rest = rest.to_vec();
    memory.rewrite(program, &mut rest);
    let clear = |var: &Var| Stmt::new(*span, StmtKind::Assign(*var, Expr::number(var.ty, 0)));
    rest.splice(0..0, memory.cells.values().filter(|_| made.zeroed).map(clear));
    // Only memory can tell that it is read before it is set.
    let (left, unset) = (mentioned(&rest), exposed(&rest));
    let is_gone = pointers.is_disjoint(&left);
    let is_set = memory.cells.values().all(|var| !unset.contains(var));
    (is_gone && is_set && (made.private || !is_shared)).then_some(rest)
}

struct Memory {
    bytes: i64,
    /// The variables that point into it, and how far.
    pointers: BTreeMap<Var, i64>,
    cells: BTreeMap<i64, Var>,
}

impl Memory {
    fn offset(&self, pointer: &Expr) -> Option<i64> {
        match pointer {
            Expr::Var(var) => self.pointers.get(var).copied(),
            Expr::Offset(start, bytes) => self.offset(start)?.checked_add(bytes.integer()?),
            _ => None,
        }
    }

    /// `None` unless the place is in bounds, and is the whole of one cell.
    fn cell(&mut self, program: &mut Program, place: &Place) -> Option<Var> {
        let (start, size) = (self.offset(&place.address())?, i64::from(place.ty.bytes()));
        let is_in_bounds =
            place.view.dimensions.iter().zip(&place.subscripts).all(|(it, subscript)| {
                let index = (subscript.clone() - it.lower.clone()).integer();
                it.extent.as_ref().is_none_or(|extent| {
                    index.zip(extent.integer()).is_some_and(|(at, end)| (0..end).contains(&at))
                })
            });
        (is_in_bounds && place.ty == place.ty.loaded() && (0..=self.bytes - size).contains(&start))
            .then_some(())?;
        match self.cells.range(..start + size).next_back() {
            Some((at, var)) if at + i64::from(var.ty.bytes()) > start => {
                ((*at, var.ty) == (start, place.ty)).then_some(*var)
            }
            _ => Some(*self.cells.entry(start).or_insert(program.temporary(place.ty))),
        }
    }

    /// Whatever it cannot rewrite still mentions one of the pointers.
    fn rewrite(&mut self, program: &mut Program, block: &mut Block) {
        remove(block, &|kind| match kind {
            StmtKind::Assign(var, value) => {
                self.offset(value).is_some_and(|it| self.pointers.get(var) == Some(&it))
            }
            StmtKind::Free(pointer) => self.offset(pointer) == Some(0),
            _ => false,
        });
        walk_mut(block, &mut |stmt| {
            if let StmtKind::Store(place, value) = &stmt.kind
                && let Some(cell) = self.cell(program, place)
            {
                stmt.kind = StmtKind::Assign(cell, value.clone());
            }
            stmt.each_expr_mut(&mut |expr| {
                *expr = expr.substitute(&mut |part| match part {
                    Expr::Load(place) => self.cell(program, place).map(Expr::from),
                    _ => None,
                })
            });
        });
    }
}
