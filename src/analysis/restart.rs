//! Whether an iteration can be dropped half way and run again: all that might go wrong in it comes
//! before its first store.

use super::affine::can_fail;
use super::effects::contains;
use super::survey::{Access, Survey};
use crate::ir::{Expr, Lane, Library, Place, Stmt, StmtKind};

/// The accesses that need checking, if it can and there are some.
pub fn checks_before_stores<'a>(
    body: &'a [Stmt],
    is_checked: &dyn Fn(&Place) -> bool,
) -> Option<Vec<(&'a Place, Access)>> {
    has_stored_after(body, false, is_checked)?;
    let all = Survey::of(body).references.into_iter().map(|it| (it.place, it.access));
    Some(Vec::from_iter(all.filter(|(place, _)| is_checked(place)))).filter(|it| !it.is_empty())
}

fn stores(kind: &StmtKind) -> bool {
    match kind {
        StmtKind::Library(call) => matches!(call.function, Library::Lane(Lane::Keep(_))),
        _ => matches!(kind, StmtKind::Store(..)),
    }
}

fn has_stored_after(
    block: &[Stmt],
    has_stored: bool,
    is_checked: &dyn Fn(&Place) -> bool,
) -> Option<bool> {
    use StmtKind::*;
    block.iter().try_fold(has_stored, |has_stored, stmt| {
        let mut may_fail = match &stmt.kind {
            Store(place, _) => is_checked(place),
            For(_) | Loop { .. } if contains(std::slice::from_ref(stmt), stores) => return None,
            For(_) | Loop { .. } | Stop(_) | Fail(_) => true,
            Assign(..) | If { .. } | Block { .. } | Atomic(_) | Break(_) | Continue(_) => false,
            Library(call) => match call.function {
                crate::ir::Library::Lane(Lane::Keep(_) | Lane::Recall(_) | Lane::Become) => false,
                _ => return None,
            },
            _ => return None,
        };
        stmt.each_expr(&mut |expr| {
            may_fail |= expr.any(&|part| match part {
                Expr::Load(place) => is_checked(place),
                _ => can_fail(part),
            })
        });
        (!(may_fail && has_stored)).then_some(())?;
        stmt.blocks().try_fold(has_stored || stores(&stmt.kind), |any, inner| {
            Some(has_stored_after(inner, has_stored, is_checked)? || any)
        })
    })
}
