//! Whether local memory is sure to be written before it is read, so that what it starts with cannot
//! matter.

use super::lifetime::hands_on;
use crate::analysis::effects::{Vars, assigned};
use crate::analysis::survey::{Reference, Survey};
use crate::ir::{Allocate, Expr, Stmt, StmtKind};

/// Of the iterations of one write.
const MOST_LISTED: usize = 4096;

/// `pointers` are all that may point into it, and `rest` is the rest of its block.
pub fn is_set_before_use(made: &Allocate, bytes: i64, pointers: &Vars, rest: &[Stmt]) -> bool {
    let (mut is_set, mut starts) = (vec![false; bytes as usize], Vars::from([made.pointer]));
    for stmt in rest {
        if !is_set.contains(&false) {
            break;
        }
        let whole = std::slice::from_ref(stmt);
        let survey = Survey::of(whole);
        for it in survey.references.iter().filter(|it| hands_on(&it.place.view.base, pointers)) {
            if !(it.writes() || it.covered) {
                return false;
            }
            for start in sure_writes(&survey, it, &starts).unwrap_or_default() {
                let size = it.place.ty.bytes() as usize;
                is_set.iter_mut().skip(start).take(size).for_each(|byte| *byte = true);
            }
        }
        match &stmt.kind {
            StmtKind::Assign(var, Expr::Var(from)) if starts.contains(from) => {
                _ = starts.insert(*var)
            }
            _ => starts = &starts - &assigned(whole),
        }
    }
    true
}

/// The byte at which each starts. `starts` point to the first.
fn sure_writes(survey: &Survey, it: &Reference, starts: &Vars) -> Option<Vec<usize>> {
    let address = it.address.as_ref().filter(|_| it.writes() && it.is_certain())?;
    matches!(address.base, Expr::Var(var) if starts.contains(&var)).then_some(())?;
    let mut offsets = vec![address.bytes.start().integer()?];
    for level in survey.chain(it.level) {
        let (trips, stride) =
            (survey.loops[level].trips.integer()?, address.bytes.term(level).integer()?);
        let moved =
            |start: i64| (0..trips).map(move |at| start.saturating_add(at.saturating_mul(stride)));
        offsets = offsets.into_iter().flat_map(moved).take(MOST_LISTED).collect();
    }
    Some(offsets.into_iter().filter_map(|it| it.try_into().ok()).collect())
}
