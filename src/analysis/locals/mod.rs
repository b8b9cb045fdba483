//! Small local memory that would be made and freed over and over: a structure, a short array, or a
//! scalar whose address is taken. It becomes variables, as a compiler would make it registers, or
//! else is made once for the whole of its loop.

mod filling;
mod hoist;
mod lifetime;
mod promote;

pub use hoist::out_of_loops;
pub use promote::into_variables;

use crate::ir::{Allocate, Block, Library, Stmt, StmtKind};

/// Anything larger takes longer to use than to make.
const MOST_BYTES: i64 = 1024;

/// Its size, if that is fixed and small, and it is one thread's own, on a stack.
pub fn local_bytes(it: &Allocate) -> Option<i64> {
    let is_local = !it.may_fail && it.side.is_none() && it.shared.is_none();
    it.view.fixed_bytes().filter(|bytes| is_local && (1..=MOST_BYTES).contains(bytes))
}

/// Whether other threads, or the other side, could come to share what the block can reach.
fn starts_threads(kind: &StmtKind) -> bool {
    match kind {
        StmtKind::Library(call) => matches!(call.function, Library::Offload(_)),
        _ => matches!(kind, StmtKind::Launch(_)),
    }
}

pub fn remove(block: &mut Block, is_gone: &dyn Fn(&StmtKind) -> bool) {
    block.retain(|stmt| !is_gone(&stmt.kind));
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| remove(inner, is_gone));
}
