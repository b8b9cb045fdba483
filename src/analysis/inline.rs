//! Puts small procedures in place of their calls inside loops, so that those loops can be nests.

use super::bounds::rewrite_bodies;
use super::effects::{contains, is_loop, mentioned};
use super::locals::{into_variables, local_bytes};
use super::private::rename;
use crate::ir::{Block, Call, Procedure, Program, Span, Stmt, StmtKind, Var, walk, walk_mut};
use std::collections::BTreeMap;

const MOST_STATEMENTS: usize = 40;
/// A procedure whose own calls have been replaced may be small enough in the next round.
const ROUNDS: usize = 3;

pub fn small_procedures(program: &mut Program) {
    for _ in 0..ROUNDS {
        let small: Vec<Option<Procedure>> =
            program.procedures.iter().map(|it| is_small(program, it).then(|| it.clone())).collect();
        rewrite_bodies(program, &mut |program, _, body| {
            // A procedure with no loops of its own may be called from one.
            let is_wanted = !contains(body, is_loop) && size(body) <= MOST_STATEMENTS;
            replace_calls(program, body, &small, is_wanted);
        });
        into_variables(program);
    }
}

fn size(body: &Block) -> usize {
    let mut count = 0;
    walk(body, &mut |_| count += 1);
    count
}

fn is_small(program: &Program, procedure: &Procedure) -> bool {
    use StmtKind::*;
    let is_plain = |kind: &StmtKind| match kind {
        Allocate(it) => local_bytes(it).is_some() && !program.variable(it.pointer).global,
        _ => !matches!(kind, Call(_) | Launch(_) | DataRegion(_) | DataDirective(_)),
    };
    size(&procedure.body) <= MOST_STATEMENTS
        && !contains(&procedure.body, |kind| !is_plain(kind))
        && !procedure.parameters.iter().any(|var| program.variable(*var).global)
}

fn replace_calls(
    program: &mut Program,
    block: &mut Block,
    small: &[Option<Procedure>],
    is_wanted: bool,
) {
    for mut stmt in std::mem::take(block) {
        if let StmtKind::Call(call) = &stmt.kind
            && let Some(callee) = small[call.callee.0].as_ref().filter(|_| is_wanted)
        {
            block.extend(expand(program, call, callee, stmt.span));
            continue;
        }
        let is_wanted = is_wanted || is_loop(&stmt.kind);
        stmt.blocks_mut().for_each(|inner| replace_calls(program, inner, small, is_wanted));
        block.push(stmt);
    }
}

/// The callee's variables and labels become new ones of the caller's.
pub fn expand(program: &mut Program, call: &Call, callee: &Procedure, span: Span) -> Block {
    let mut body = callee.body.clone();
    let mut locals = mentioned(&body);
    locals.extend(callee.parameters.iter().chain(&callee.results));
    locals.retain(|var| !program.variable(*var).global);
    let renamed: BTreeMap<Var, Var> =
        locals.into_iter().map(|var| (var, rename(program, &mut body, var))).collect();
    let own = |var: &Var| *renamed.get(var).unwrap_or(var);
    let mut labels = BTreeMap::new();
    walk_mut(&mut body, &mut |stmt| {
        let label = match &mut stmt.kind {
            StmtKind::For(counted) => &mut counted.label,
            StmtKind::Loop { label, .. }
            | StmtKind::Block { label, .. }
            | StmtKind::Break(label)
            | StmtKind::Continue(label) => label,
            _ => return,
        };
        *label = *labels.entry(*label).or_insert_with(|| program.label());
    });
    let assign = |var, value| Stmt::new(span, StmtKind::Assign(var, value));
    let entry = callee
        .parameters
        .iter()
        .zip(&call.arguments)
        .map(|(parameter, value)| assign(own(parameter), value.clone()));
    let exit = call
        .results
        .iter()
        .zip(&callee.results)
        .map(|(target, result)| assign(*target, own(result).into()));
    let mut expanded: Block = entry.collect();
    flatten(body, &mut expanded);
    expanded.extend(exit);
    expanded
}

/// Drops the block that a `return` leaves, where the only `return` is the last statement.
fn flatten(body: Block, out: &mut Block) {
    for mut stmt in body {
        if let StmtKind::Block { label, body } = &mut stmt.kind {
            let leaves = |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if it == label);
            body.pop_if(|last| leaves(&last.kind));
            if !contains(body, leaves) {
                flatten(std::mem::take(body), out);
                continue;
            }
        }
        out.push(stmt);
    }
}
