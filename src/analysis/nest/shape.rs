//! Which loops can be a nest, and which do better in pieces.

use crate::analysis::cost::{self, Cost};
use crate::analysis::effects::contains;
use crate::analysis::survey::Survey;
use crate::ir::{Lane, Library, Place, Role, Stmt, StmtKind, walk};

/// A shorter loop is not worth checking as a nest in each iteration of the one around it.
const SHORTEST_INNER_NEST: i64 = 64;

pub fn can_be_in_nest(kind: &StmtKind) -> bool {
    use StmtKind::*;
    match kind {
        // The footprint is settled on entry, so nothing else may write to memory meanwhile.
        Library(call) => {
            !matches!(call.function, crate::ir::Library::Lane(Lane::Met { .. }))
                && call.function.behaviour().role == Role::Skipped
                && call.pointees().all(|(_, written)| !written)
        }
        Assign(..) | Store(..) | If { .. } | For(_) | Block { .. } | Atomic(_) => true,
        Loop { .. } | Break(_) | Continue(_) | Stop(_) | Fail(_) => true,
        _ => false,
    }
}

pub fn names_thread(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::Library(call) if call.function == Library::Lane(Lane::Become))
}

/// The outermost loop must be regular, and no loop inside may do better as a nest of its own.
pub fn is_worth_tallying(stmt: &Stmt, survey: &Survey) -> bool {
    let is_level = |stmt: &Stmt| {
        let StmtKind::For(counted) = &stmt.kind else { return false };
        survey.loops.iter().any(|it| std::ptr::eq(it.counted, &**counted))
    };
    let (whole, mut is_worth) = (std::slice::from_ref(stmt), is_level(stmt));
    let is_of_threads = contains(whole, names_thread);
    walk(whole, &mut |inner| {
        if let Some(own) = untallied(inner).filter(|it| !it.references.is_empty()) {
            let is_short = own.loops[0].trips.integer().is_some_and(|it| it < SHORTEST_INNER_NEST);
            is_worth &= is_level(inner) && (is_short || is_of_threads);
        }
    });
    is_worth && survey.references.iter().any(|it| it.address.is_some())
}

/// Its survey, if it is a loop whose work is known on entry.
fn untallied(stmt: &Stmt) -> Option<Survey<'_>> {
    let whole = std::slice::from_ref(stmt);
    let is_plain = matches!(stmt.kind, StmtKind::For(_)) && !contains(whole, names_thread);
    is_plain.then(|| Survey::of(whole)).filter(|it| !it.irregular)
}

/// In a tallied nest, a loop that could be a nest by itself costs what it would as one.
pub fn costs_apart(whole: &[Stmt], survey: &Survey) -> Vec<Option<Cost>> {
    let mut costs = vec![None; survey.loops.len()];
    walk(whole, &mut |stmt| {
        let Some(own) = untallied(stmt) else { return };
        let levels = own.loops.iter().map(|inner| {
            survey.loops.iter().position(|it| std::ptr::eq(it.counted, inner.counted))
        });
        let levels: Option<Vec<usize>> = levels.collect();
        for (level, cost) in levels.into_iter().flatten().zip(cost::per_iteration(&own)) {
            costs[level].get_or_insert(cost);
        }
    });
    costs
}

/// A time loop writes the same elements over and over, and reads back what it wrote. Its inner
/// loops are better checked one at a time.
pub fn repeats_inner_loops(survey: &Survey) -> bool {
    survey.references.iter().any(|it| {
        it.writes()
            && it.level != Some(0)
            && it.address.as_ref().is_some_and(|address| !address.bytes.terms.contains_key(&0))
    })
}

/// An outer loop may pick the row, from a table of pointers say, that an inner one runs along.
pub fn hides_inner_nests(survey: &Survey) -> bool {
    let is_lost = |place: &Place| {
        survey.references.iter().any(|it| std::ptr::eq(it.place, place) && it.address.is_none())
    };
    let mut hides = false;
    walk(&survey.loops[0].counted.body, &mut |stmt| {
        if matches!(stmt.kind, StmtKind::For(_)) {
            let own = Survey::of(std::slice::from_ref(stmt));
            let is_long = own.loops.first().is_some_and(|it| {
                it.trips.integer().is_none_or(|trips| trips >= SHORTEST_INNER_NEST)
            });
            hides |= is_long
                && own.references.iter().any(|it| it.address.is_some() && is_lost(it.place));
        }
    });
    hides
}
