//! Which loops claim that their iterations are independent, and which accesses could prove them wrong.

use super::effects::{Vars, contains};
use super::nest::{Nest, names_thread};
use super::survey::{Reference, Survey};
use crate::ir::{
    Block, Expr, For, LoopDirective, LoopMode, Place, Program, Stmt, StmtKind, walk, walk_mut,
};

pub fn is_parallel(counted: &For) -> bool {
    counted.directive.as_ref().is_some_and(|it| it.mode == Some(LoopMode::Independent))
}

pub fn is_parallel_loop(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::For(it) if is_parallel(it))
}

/// Spells out the claim on each loop that makes it, collapsed ones included. `unsaid` is what a
/// loop directive means if it does not say, or `None` where nothing runs side by side.
pub fn mark_claims(body: &mut Block, unsaid: Option<LoopMode>) {
    walk_mut(body, &mut |stmt| {
        let StmtKind::For(counted) = &mut stmt.kind else { return };
        if unsaid.is_none() {
            counted.directive.get_or_insert(LoopDirective { collapse: 1, ..Default::default() });
        }
        let Some(directive) = &mut counted.directive else { return };
        directive.mode = match (unsaid, directive.mode) {
            (None, _) => Some(LoopMode::Sequential),
            (_, Some(LoopMode::Shared)) => Some(LoopMode::Independent),
            (_, said) => said.or(unsaid),
        };
        let inner = LoopDirective {
            mode: directive.mode,
            collapse: directive.collapse - 1,
            ..LoopDirective::default()
        };
        for stmt in counted.body.iter_mut().filter(|_| inner.collapse > 0) {
            if let StmtKind::For(next) = &mut stmt.kind {
                next.directive.get_or_insert(inner.clone());
            }
        }
    });
}

/// The accesses in a parallel loop to arrays that it writes, apart from atomic ones, those that a
/// reduction clause allows, and those whose subscripts keep the iterations apart.
pub fn contested<'a>(stmt: &'a Stmt) -> Vec<&'a Place> {
    let (whole, mut allowed, mut reduced) = (std::slice::from_ref(stmt), Vec::new(), Vec::new());
    walk(whole, &mut |inner| match &inner.kind {
        StmtKind::Atomic(body) => {
            allowed.extend(Survey::of(body).references.iter().map(|it| it.place))
        }
        StmtKind::For(counted) => {
            reduced.extend(
                counted
                    .directive
                    .iter()
                    .flat_map(|it| &it.reduced_arrays)
                    .filter_map(|it| it.base())
                    .map(Expr::root),
            );
        }
        _ => {}
    });
    let survey = Survey::of(whole);
    let mut parallel_loops = 0;
    walk(whole, &mut |inner| parallel_loops += usize::from(is_parallel_loop(&inner.kind)));
    let levels: Vec<usize> =
        (0..survey.loops.len()).filter(|level| is_parallel(survey.loops[*level].counted)).collect();
    let has_threads = contains(whole, names_thread);
    let is_contested = |place: &'a Place| {
        let array = place.view.base.root();
        let same: Vec<&Reference> =
            survey.references.iter().filter(|it| it.place.view.base.root() == array).collect();
        let is_shared_out = !has_threads
            && levels.len() == parallel_loops
            && levels.iter().all(|level| picks_its_own(&same, *level));
        let is_allowed =
            reduced.contains(&array) || allowed.iter().any(|it| std::ptr::eq(*it, place));
        same.iter().any(|it| it.writes()) && !is_shared_out && !is_allowed
    };
    survey.references.iter().map(|it| it.place).filter(|place| is_contested(place)).collect()
}

/// The footprint of a parallel loop's contested accesses, but for those to shared memory.
pub struct Contests<'a> {
    pub nest: Nest<'a>,
    /// The levels whose iterations must keep apart.
    pub parallel: Vec<usize>,
    pub has_shared: bool,
}

impl<'a> Contests<'a> {
    /// `None` unless it can all be worked out on entry.
    pub fn of(stmt: &'a Stmt, contested: &[&Place], program: &Program) -> Option<Contests<'a>> {
        let (whole, mut shared) = (std::slice::from_ref(stmt), Vars::new());
        let mut survey = Survey::made(whole, true);
        let has_threads = contains(whole, names_thread);
        for procedure in program.procedures.iter().filter(|_| has_threads) {
            walk(&procedure.body, &mut |stmt| {
                if let StmtKind::Allocate(it) = &stmt.kind {
                    shared.extend(it.shared.map(|_| it.pointer));
                }
            });
        }
        survey.references.retain(|it| {
            contested.iter().any(|place| std::ptr::eq(*place, it.place))
                && !matches!(it.place.view.base.root(), Expr::Var(var) if shared.contains(var))
        });
        let is_of_threads = |level: usize| {
            survey.loops[level].counted.body.iter().any(|stmt| names_thread(&stmt.kind))
        };
        let mut is_known = survey.references.iter().all(|it| {
            it.address.is_some() && (!has_threads || survey.chain(it.level).any(is_of_threads))
        });
        walk(whole, &mut |inner| {
            if let StmtKind::For(counted) = &inner.kind {
                is_known &= !is_parallel(counted)
                    || survey.loops.iter().any(|it| std::ptr::eq(it.counted, &**counted));
            }
        });
        let parallel = (0..survey.loops.len())
            .filter(|level| has_threads || is_parallel(survey.loops[*level].counted));
        let (parallel, has_shared) =
            (parallel.collect(), survey.references.len() < contested.len());
        is_known.then(|| Contests { nest: Nest::of_footprint(survey), parallel, has_shared })
    }
}

/// Whether some subscript, the same in every reference to an array, follows this loop and no other.
fn picks_its_own(references: &[&Reference], level: usize) -> bool {
    let first = references[0];
    first.subscripts.iter().enumerate().any(|(dimension, subscript)| {
        let follows = subscript.as_ref().is_some_and(|it| {
            it.terms.len() == 1 && it.term(level).integer().is_some_and(|step| step != 0)
        });
        follows
            && references.iter().all(|it| {
                it.place.view == first.place.view && it.subscripts[dimension] == *subscript
            })
    })
}
