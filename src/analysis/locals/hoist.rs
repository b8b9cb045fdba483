//! Iterations run one after another, so one copy serves them all, if none can see what another left.

use super::filling::is_set_before_use;
use super::lifetime::{Readers, own_pointers};
use super::{local_bytes, starts_threads};
use crate::analysis::bounds::rewrite_bodies;
use crate::analysis::effects::{Vars, assigned, contains, escapes, is_loop};
use crate::analysis::parallel::is_parallel_loop;
use crate::ir::{Allocate, Block, Expr, Place, Program, Span, Stmt, StmtKind, Type, View};
use std::rc::Rc;

pub fn out_of_loops(program: &mut Program) {
    rewrite_bodies(program, &mut |program, index, body| {
        if contains(body, |kind| matches!(kind, StmtKind::Allocate(_))) {
            let readers = Readers::in_procedure(program, index, body);
            hoist_in(program, body, &readers);
        }
    });
}

fn hoist_in(program: &mut Program, block: &mut Block, readers: &Readers) {
    for mut stmt in std::mem::take(block) {
        let whole = std::slice::from_ref(&stmt);
        if !is_loop(&stmt.kind) || contains(whole, starts_threads) || !escapes(whole).is_empty() {
            stmt.blocks_mut().for_each(|inner| hoist_in(program, inner, readers));
            block.push(stmt);
            continue;
        }
        let (span, mut made) = (stmt.span, Block::new());
        stmt.blocks_mut().for_each(|body| take_locals(program, body, readers, &mut made));
        let pointers = made.iter().flat_map(|it| it.targets());
        let frees =
            Block::from_iter(pointers.map(|it| Stmt::new(span, StmtKind::Free((*it).into()))));
        block.extend(made.into_iter().chain([stmt]).chain(frees));
    }
}

fn take_locals(program: &mut Program, block: &mut Block, readers: &Readers, taken: &mut Block) {
    for at in (0..block.len()).rev() {
        block[at].blocks_mut().for_each(|inner| take_locals(program, inner, readers, taken));
        let Stmt { kind: StmtKind::Allocate(made), span } = &block[at] else { continue };
        let (made, span) = (made.clone(), *span);
        let Some(bytes) = local_bytes(&made) else { continue };
        let clearing = if made.zeroed { zeros(&made, bytes, span) } else { Some(Block::new()) };
        let mut rest = block[at + 1..].to_vec();
        let is_own = !contains(&rest, is_parallel_loop)
            && own_pointers(program, &made, &rest, readers)
                .is_some_and(|all| made.zeroed || is_set_before_use(&made, bytes, &all, &rest));
        let Some(clearing) = clearing
            .filter(|_| is_own && drop_frees(&mut rest, [made.pointer].into()) == Some(true))
        else {
            continue;
        };
        let pointer = program.temporary(Type::Pointer);
        let aim = Stmt::new(span, StmtKind::Assign(made.pointer, pointer.into()));
        block.splice(at.., [aim].into_iter().chain(clearing).chain(rest));
        let view = Rc::new(View { base: pointer.into(), ..(*made.view).clone() });
        let once = Allocate { pointer, view, private: true, zeroed: false, ..made };
        taken.push(Stmt::new(span, StmtKind::Allocate(once)));
    }
}

/// Takes out the statements that free what `pointers` hold. Returns whether the block is sure to
/// have come to one, or `None` if some way out of it, or round it again, leaves that in doubt.
fn drop_frees(block: &mut Block, mut pointers: Vars) -> Option<bool> {
    for at in 0..block.len() {
        let (stmt, held) = (&mut block[at], pointers.clone());
        let is_held = |it: &Expr| matches!(it, Expr::Var(var) if held.contains(var));
        let frees = |kind: &StmtKind| matches!(kind, StmtKind::Free(it) if is_held(it));
        let whole = std::slice::from_ref(&*stmt);
        let may_end = contains(whole, frees) || !escapes(whole).is_empty();
        pointers = &pointers - &assigned(whole);
        match &stmt.kind {
            kind if frees(kind) => {
                block.remove(at);
                return Some(true);
            }
            StmtKind::Assign(var, value) if is_held(value) => _ = pointers.insert(*var),
            StmtKind::If { .. } if may_end => {
                for arm in stmt.blocks_mut() {
                    let leaves = arm.last().is_some_and(|it| {
                        matches!(it.kind, StmtKind::Break(_) | StmtKind::Continue(_))
                    });
                    (drop_frees(arm, held.clone())? == leaves).then_some(())?;
                }
            }
            _ if may_end => return None,
            _ => {}
        }
    }
    Some(false)
}

fn zeros(made: &Allocate, bytes: i64, span: Span) -> Option<Block> {
    let ty = made.element?;
    let view = Rc::new(View { dimensions: Vec::new(), ..(*made.view).clone() });
    let each = (0..bytes as u32).step_by(ty.bytes() as usize).map(|member_offset| {
        let place = Place { view: view.clone(), subscripts: Vec::new(), member_offset, ty, span };
        Stmt::new(span, StmtKind::Store(place, Expr::number(ty.loaded(), 0)))
    });
    Some(each.collect())
}
