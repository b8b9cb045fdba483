//! Lists the loops in a piece of code and every access to memory, in the order written.

use super::affine::{Address, Affine, Scope};
use super::effects::{assigned, contains, escapes, label_of};
use super::guards::{Guard, Stretch, conjuncts};
use super::middle::Middle;
use crate::ir::{Expr, For, Label, Place, Stmt, StmtKind};
use std::collections::{BTreeMap, BTreeSet};

/// Each guard can double the size of the expressions for a stretch.
const MOST_GUARDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// The read of a plain assignment between two elements, which carries "unset" along instead of
    /// using it. The write comes next.
    Carry,
    Write,
}

#[derive(Clone, Debug)]
pub struct Reference<'a> {
    pub place: &'a Place,
    pub access: Access,
    /// The innermost regular loop around it.
    pub level: Option<usize>,
    pub address: Option<Address>,
    /// As the user counts them.
    pub subscripts: Vec<Option<Affine>>,
    /// Each dimension's lower bound and extent, where those are fixed.
    pub bounds: Vec<Option<(Expr, Expr)>>,
    /// An earlier statement has certainly written this very element.
    pub covered: bool,
    /// For the loops whose counters those conditions test, the iterations that can reach it.
    pub stretches: BTreeMap<usize, Stretch>,
    /// Its address holds only in the middle of its loop, and only SIMD code uses that.
    pub is_assumed: bool,
    /// Nothing but its stretches says where it happens.
    is_plainly_guarded: bool,
    /// How many conditions it stands under.
    doubts: u32,
}

/// A loop that always runs to its end, a fixed number of times.
#[derive(Clone, Debug)]
pub struct RegularLoop<'a> {
    pub counted: &'a For,
    pub parent: Option<usize>,
    pub trips: Expr,
}

#[derive(Clone, Default)]
pub struct Survey<'a> {
    pub loops: Vec<RegularLoop<'a>>,
    pub references: Vec<Reference<'a>>,
    /// Some loop is not regular, or does not always run.
    pub irregular: bool,
    heeds_guards: bool,
    scope: Scope,
    level: Option<usize>,
    doubts: u32,
    /// Some condition here is more than guards.
    is_vague: bool,
    /// What holds at this point.
    guards: Vec<Guard>,
    /// Jumps that may have been taken past this point.
    jumps: BTreeSet<Label>,
}

impl Reference<'_> {
    /// Whether it happens in every iteration of the loops around it.
    pub fn is_certain(&self) -> bool {
        self.doubts == 0
    }

    /// Whether it happens in every iteration of its stretches.
    pub fn fills_its_stretches(&self) -> bool {
        self.is_certain() || (self.is_plainly_guarded && !self.is_assumed)
    }

    pub fn writes(&self) -> bool {
        self.access == Access::Write
    }
}

impl<'a> Survey<'a> {
    pub fn of(block: &'a [Stmt]) -> Survey<'a> {
        Survey::made(block, false)
    }

    /// Only one that heeds guards gives its references stretches.
    pub fn made(block: &'a [Stmt], heeds_guards: bool) -> Survey<'a> {
        let mut survey =
            Survey { heeds_guards, scope: Scope::new(assigned(block)), ..Survey::default() };
        survey.block(block);
        survey
    }

    /// The same, with addresses for the reads that are linear only in the middle of the last loop,
    /// and that middle. `None` unless all of that loop's references then have one.
    pub fn in_the_middle(&self, block: &'a [Stmt]) -> Option<(Vec<Reference<'a>>, Stretch)> {
        let level = self.loops.len() - 1;
        let is_lost = |it: &Reference| it.level == Some(level) && it.address.is_none();
        self.references.iter().any(is_lost).then_some(())?;
        let (middle, mut scope) = (Middle::of(level), Scope::new(assigned(block)));
        scope.middle = Some(middle.clone());
        let mut bolder = Survey { scope, ..Survey::default() };
        bolder.block(block);
        let stretch = middle.stretch(&self.loops[level].trips)?;
        let each = self.references.iter().zip(bolder.references).map(|(plain, bold)| {
            if !is_lost(plain) {
                return Some(plain.clone());
            }
            let mut stretches = plain.stretches.clone();
            let [first, last] = stretches.remove(&level).unwrap_or_else(|| stretch.clone());
            stretches.insert(level, [first.max(stretch[0].clone()), last.min(stretch[1].clone())]);
            let (access, doubts) = (Access::Read, plain.doubts + 1);
            (bold.address.is_some() && !plain.writes()).then_some(Reference {
                access,
                stretches,
                doubts,
                is_assumed: true,
                covered: false,
                ..bold
            })
        });
        Some((each.collect::<Option<_>>()?, stretch))
    }

    /// A loop and those around it, innermost first.
    pub fn chain(&self, level: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(level, |level| self.loops[*level].parent)
    }

    /// How many iterations of a loop can reach a reference, if that is any.
    fn trips(&self, reference: &Reference, level: usize) -> Expr {
        match reference.stretches.get(&level).cloned() {
            Some([first, last]) => last - first + Expr::i64(1),
            None => self.loops[level].trips.clone(),
        }
    }

    /// Whether the loops around a reference all run at least once.
    pub fn is_reached(&self, reference: &Reference) -> Expr {
        self.chain(reference.level).fold(Expr::bool(true), |reached, level| {
            let trips = self.trips(reference, level);
            reached.and_then(Expr::compare(crate::ir::Comparison::Greater, trips, Expr::i64(0)))
        })
    }

    pub fn extremes(&self, reference: &Reference, subscript: &Affine) -> (Expr, Expr) {
        let skipped = reference.stretches.iter().filter(|it| subscript.terms.contains_key(it.0));
        let start = skipped.fold(subscript.clone(), |start, (level, [first, _])| {
            start.plus(Affine::fixed(first.clone() * subscript.term(*level)))
        });
        start.extremes(&|level| self.trips(reference, level))
    }

    fn block(&mut self, block: &'a [Stmt]) {
        let outside = self.guards.len();
        for stmt in block {
            let passed = match &stmt.kind {
                StmtKind::If { condition, then, .. } if then.last().is_some_and(is_jump) => {
                    self.guards_of(condition, false)
                }
                _ => Vec::new(),
            };
            self.stmt(stmt);
            self.guards.extend(passed);
            if let Some(label) = label_of(&stmt.kind) {
                self.jumps.remove(&label);
            }
        }
        self.guards.truncate(outside);
    }

    fn guards_of(&self, condition: &Expr, wanted: bool) -> Vec<Guard> {
        let tests = if self.heeds_guards { conjuncts(condition, wanted) } else { Vec::new() };
        tests.iter().filter_map(|test| Guard::of(test, &self.scope)).collect()
    }

    fn stretches(&self) -> BTreeMap<usize, Stretch> {
        let each = self.chain(self.level).filter_map(|level| {
            let mut own =
                self.guards.iter().filter(|it| it.counter == level).take(MOST_GUARDS).peekable();
            own.peek()?;
            let whole = [Expr::i64(0), self.loops[level].trips.clone() - Expr::i64(1)];
            Some((level, own.fold(whole, |stretch, guard| guard.narrow(stretch))))
        });
        each.collect()
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Store(target, Expr::Load(source)) => {
                target.each_expr(&mut |expr| self.expr(expr));
                source.each_expr(&mut |expr| self.expr(expr));
                self.record(source, Access::Carry);
            }
            _ => stmt.each_expr(&mut |expr| self.expr(expr)),
        }
        match &stmt.kind {
            StmtKind::Assign(var, value) => return self.scope.assign(*var, value),
            StmtKind::Store(target, _) => self.record(target, Access::Write),
            StmtKind::If { condition, then, otherwise } => {
                let middle = self.scope.middle.as_ref();
                if let Some(after) =
                    middle.and_then(|it| it.branch(condition, [then, otherwise], &self.scope))
                {
                    self.scope = after;
                    return;
                }
                self.branches(condition, then, otherwise)
            }
            StmtKind::For(counted) => self.counted(counted),
            StmtKind::Loop { body, .. } => self.irregular_loop(body),
            StmtKind::Break(label) | StmtKind::Continue(label) => self.jumps.extend([*label]),
            _ => {
                stmt.blocks().for_each(|inner| self.block(inner));
                if stmt.targets().is_empty() && stmt.blocks().all(|inner| escapes(inner).is_empty())
                {
                    return;
                }
            }
        }
        self.scope.forget(&assigned(std::slice::from_ref(stmt)));
    }

    fn expr(&mut self, expr: &'a Expr) {
        if let Expr::Select(condition, then, otherwise) = expr {
            self.expr(condition);
            for (arm, wanted) in [(then, true), (otherwise, false)] {
                self.doubtfully(Some((condition, wanted)), |survey| survey.expr(arm));
            }
            return;
        }
        expr.each_operand(&mut |operand| self.expr(operand));
        if let Expr::Load(place) = expr {
            self.record(place, Access::Read);
        }
    }

    /// `test` is a condition and how it has come out, if there is one.
    fn doubtfully(&mut self, test: Option<(&Expr, bool)>, visit: impl FnOnce(&mut Self)) {
        let (outside, was_vague) = (self.guards.len(), self.is_vague);
        self.is_vague |= test.is_none_or(|(condition, wanted)| {
            self.guards.extend(self.guards_of(condition, wanted));
            !self.heeds_guards || self.guards.len() - outside < conjuncts(condition, wanted).len()
        });
        self.doubts += 1;
        visit(self);
        (self.doubts, self.is_vague) = (self.doubts - 1, was_vague);
        self.guards.truncate(outside);
    }

    /// A write that both branches make is as certain as the `if` itself.
    fn branches(&mut self, condition: &Expr, then: &'a [Stmt], otherwise: &'a [Stmt]) {
        let (before, start) = (self.scope.clone(), self.references.len());
        self.doubtfully(Some((condition, true)), |survey| survey.block(then));
        let middle = self.references.len();
        self.scope = before;
        self.doubtfully(Some((condition, false)), |survey| survey.block(otherwise));
        let stretches = self.stretches();
        let (first, second) = self.references[start..].split_at_mut(middle - start);
        let direct = |it: &&mut Reference| {
            it.writes()
                && it.address.is_some()
                && (it.doubts, it.level) == (self.doubts + 1, self.level)
        };
        for write in first.iter_mut().filter(direct) {
            if let Some(twin) =
                second.iter_mut().filter(direct).find(|it| it.address == write.address)
            {
                for it in [write, twin] {
                    (it.doubts, it.stretches) = (self.doubts, stretches.clone());
                }
            }
        }
    }

    fn counted(&mut self, counted: &'a For) {
        let shape = self.shape(counted).filter(|_| {
            let breaks =
                |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if *it == counted.label);
            !contains(&counted.body, breaks)
                && escapes(&counted.body).iter().all(|it| *it == counted.label)
        });
        self.scope.forget(&[counted.var].into());
        let Some((first, step, trips)) = shape else { return self.irregular_loop(&counted.body) };
        self.irregular |= self.doubts > 0 || !self.jumps.is_empty();
        let (parent, level) = (self.level, self.loops.len());
        self.loops.push(RegularLoop { counted, parent, trips });
        self.scope.forget(&assigned(&counted.body));
        self.scope.count(counted.var, first.plus(Affine::counter(level, step)));
        self.level = Some(level);
        self.block(&counted.body);
        self.level = parent;
    }

    /// The first value, the step and the trip count, if the last two are fixed.
    fn shape(&self, counted: &For) -> Option<(Affine, Expr, Expr)> {
        let first = self.scope.integer(&counted.first)?;
        let step = self.scope.integer(&counted.step)?.as_fixed()?;
        let reach = self
            .scope
            .integer(&counted.last)?
            .minus(first.clone())
            .plus(Affine::fixed(step.clone()));
        let trips = (reach.as_fixed()? / step.clone()).max(Expr::i64(0));
        Some((first, step, trips))
    }

    fn irregular_loop(&mut self, body: &'a [Stmt]) {
        self.irregular = true;
        self.scope.forget(&assigned(body));
        self.doubtfully(None, |survey| survey.block(body));
    }

    fn record(&mut self, place: &'a Place, access: Access) {
        let address = self.scope.pointer(&place.address());
        let around: Vec<usize> = self.chain(self.level).collect();
        let covers = |earlier: &Reference| {
            earlier.writes()
                && earlier.is_certain()
                && earlier.level.is_none_or(|level| around.contains(&level))
                && (&earlier.address, earlier.place.ty) == (&address, place.ty)
        };
        let is_heeded = |level: &usize| {
            self.guards.iter().filter(|it| it.counter == *level).count() <= MOST_GUARDS
        };
        let fixed = |expr: &Expr| self.scope.integer(expr)?.as_fixed();
        let bounds =
            place.view.dimensions.iter().map(|it| fixed(&it.lower).zip(fixed(it.extent.as_ref()?)));
        let reference = Reference {
            place,
            access,
            level: self.level,
            covered: address.is_some() && self.references.iter().any(covers),
            subscripts: place.subscripts.iter().map(|it| self.scope.integer(it)).collect(),
            bounds: bounds.collect(),
            address,
            stretches: self.stretches(),
            is_assumed: false,
            is_plainly_guarded: !self.is_vague
                && self.jumps.is_empty()
                && around.iter().all(is_heeded),
            doubts: self.doubts + if self.jumps.is_empty() { 0 } else { 2 },
        };
        self.references.push(reference);
    }
}

fn is_jump(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Break(_) | StmtKind::Continue(_))
}
