//! Statements, four iterations at a time, under a mask that says which lanes take part.
//!
//! Both arms of an `if` are computed. An inner loop goes round until its last lane has left it.

use super::emitter::{Emitter, Frame, Target};
use super::lanes::entry;
use super::loops::Stretch;
use super::simd::Body;
use super::simd_memory::{Held, Spot};
use super::simd_ops::Lanes;
use crate::analysis::{Accumulation, Cost, Simd, contains, escapes, identity, is_loop};
use crate::ir::{
    BinaryOp, Comparison, Expr, For, Label, Lane, Library, LibraryCall, Stmt, StmtKind, Type,
    UnaryOp, Var,
};

/// As many iterations as there are partial sums, which are then back in their places.
const UNROLLED: u32 = 4;

#[derive(Clone)]
pub enum Mask {
    All,
    /// For each of the groups that go together.
    Some(Vec<Lanes>),
    Nobody,
}

/// The lanes that have taken each jump, and wait where it lands.
pub type Jumps = Vec<(Frame, Vec<Lanes>)>;

impl Mask {
    fn of(&self, body: &Body, group: u32) -> Option<Lanes> {
        let Mask::Some(all) = self else { return None };
        Some(all[(group - body.groups.start) as usize])
    }
}

impl Emitter<'_, '_> {
    /// Returns the lanes that go on to the next.
    pub fn simd_iteration(&mut self, body: &mut Body, counted: &For, mask: Mask) -> Mask {
        self.landing(body, Frame::Continue(counted.label), &counted.body, mask)
    }

    /// Runs a block, at whose end the lanes that take a jump rejoin the others.
    fn landing(&mut self, body: &mut Body, jump: Frame, block: &[Stmt], mask: Mask) -> Mask {
        let leaves = escapes(block).iter().any(|label| leaves_by(block, *label, jump));
        self.gathering(body, jump, leaves, mask, |this, body, mask| {
            this.simd_block(body, block, mask)
        })
    }

    /// Unless some lane `leaves` for good, those that come out are those that went in.
    fn gathering(
        &mut self,
        body: &mut Body,
        jump: Frame,
        leaves: bool,
        mask: Mask,
        emit: impl FnOnce(&mut Self, &mut Body, Mask) -> Mask,
    ) -> Mask {
        if !leaves {
            emit(self, body, mask.clone());
            return mask;
        }
        let waiting = self.settled(body, &Mask::Nobody);
        body.jumps.push((jump, waiting.clone()));
        let through = emit(self, body, mask);
        body.jumps.pop();
        self.either(through, Mask::Some(waiting))
    }

    fn simd_block(&mut self, body: &mut Body, block: &[Stmt], mut mask: Mask) -> Mask {
        let mut cost = Cost::default();
        for (index, stmt) in block.iter().enumerate() {
            if matches!(mask, Mask::Nobody) {
                break;
            }
            cost.add(Cost::of(stmt), body.is_tallied.into());
            let is_last = index + 1 == block.len() || !escapes(&block[index..=index]).is_empty();
            if is_last && cost != Cost::default() {
                let lanes = self.census(body, &mask);
                let amounts = std::mem::take(&mut cost).amounts();
                self.count_work(amounts.map(|amount| match amount {
                    0 => Expr::i64(0),
                    _ => lanes.clone() * Expr::i64(amount as i64),
                }));
            }
            mask = self.simd_stmt(body, stmt, block, mask);
        }
        mask
    }

    fn simd_stmt(&mut self, body: &mut Body, stmt: &Stmt, around: &[Stmt], mask: Mask) -> Mask {
        match &stmt.kind {
            _ if Simd::is_idle(stmt, &|var| body.is_valued(var)) => {}
            StmtKind::Assign(var, value) => {
                let mask = if body.is_own(*var, around) { &Mask::All } else { &mask };
                let extreme = Accumulation::of(stmt)
                    .filter(|it| matches!(it.op, BinaryOp::Min | BinaryOp::Max));
                self.simd_assign(body, *var, mask, |this, body, group| match &extreme {
                    Some(Accumulation { op, value, .. }) => {
                        let value = this.simd_expr(body, value, group);
                        this.lanes_binary(*op, body.vars[&(*var, group)], value)
                    }
                    None => this.simd_expr(body, value, group),
                });
            }
            StmtKind::Store(place, value) => {
                for group in body.groups.clone() {
                    let (new, spot) = (self.simd_expr(body, value, group), body.spot(place, group));
                    self.simd_store(new, &spot, mask.of(body, group), &mut body.held);
                }
            }
            StmtKind::If { condition, then, otherwise } => {
                return self.simd_branch(body, condition, [then, otherwise], mask);
            }
            StmtKind::Block { label, body: inside } => {
                return self.landing(body, Frame::Break(*label), inside, mask);
            }
            StmtKind::Loop { label, body: inside } => {
                return self.simd_repeat(body, stmt, *label, mask, |this, body, mask, _| {
                    this.landing(body, Frame::Continue(*label), inside, mask)
                });
            }
            StmtKind::For(counted) => return self.simd_count(body, stmt, counted, mask),
            StmtKind::Library(call) => self.simd_lane_call(body, call, &mask),
            kind => {
                let jump = jump_of(kind).expect("analysis admits nothing else to a SIMD loop");
                self.simd_jump(body, jump, mask);
                return Mask::Nobody;
            }
        }
        mask
    }

    pub(super) fn simd_assign(
        &mut self,
        body: &mut Body,
        var: Var,
        mask: &Mask,
        mut value: impl FnMut(&mut Self, &mut Body, u32) -> Lanes,
    ) {
        for group in body.groups.clone() {
            let (new, old) = (value(self, body, group), body.vars[&(var, group)]);
            let new = mask.of(body, group).map_or(new, |mask| self.lanes_select(mask, new, old));
            self.lanes_copy(new, old);
        }
    }

    fn simd_store(&mut self, mut new: Lanes, spot: &Spot, mask: Option<Lanes>, held: &mut Held) {
        if let Some(mask) = mask {
            let old = self.lanes_load(new.ty, spot, held);
            new = self.lanes_select(mask, new, old);
        }
        self.lanes_store(new, spot, held);
    }

    /// Neighbouring threads keep a variable side by side.
    fn simd_lane_call(&mut self, body: &mut Body, call: &LibraryCall, mask: &Mask) {
        let Library::Lane(function @ (Lane::Keep(var) | Lane::Recall(var))) = call.function else {
            return;
        };
        if !body.is_valued(var) {
            return;
        }
        self.assign(body.counted().var, &body.stretch.value());
        let (pointer, offset) = (self.variable(&entry(call, var)), self.module.tables[&var]);
        for group in body.groups.clone() {
            let stride = Expr::i32(var.ty.bytes() as i32);
            let spot = Spot { pointer, offset, stride, ahead: group * Simd::LANES };
            let (lanes, held) = (body.vars[&(var, group)], &mut Held::default());
            if function == Lane::Keep(var) {
                self.simd_store(lanes, &spot, mask.of(body, group), held);
            } else {
                let kept = self.lanes_load(var.ty, &spot, held);
                self.lanes_copy(kept, lanes);
            }
        }
    }

    fn simd_jump(&mut self, body: &mut Body, jump: Frame, mask: Mask) {
        if let Some((_, waiting)) = body.jumps.iter().find(|it| it.0 == jump) {
            let waiting = waiting.clone();
            let all = self.either(mask, Mask::Some(waiting.clone()));
            self.put(&all, &waiting);
        }
    }

    /// A test of the counter goes one way for long stretches, and there needs no mask.
    fn simd_branch(
        &mut self,
        body: &mut Body,
        condition: &Expr,
        arms: [&[Stmt]; 2],
        mask: Mask,
    ) -> Mask {
        let is_top = body
            .counted()
            .body
            .iter()
            .any(|it| it.blocks().any(|it| std::ptr::eq(&it[..], arms[0])));
        let is_plain = arms.iter().all(|arm| escapes(arm).is_empty() && !contains(arm, is_loop));
        let ways = body.steady_ways(condition);
        if !(is_top && is_plain && matches!(mask, Mask::All)) || ways == [None, None] {
            return self.simd_arms(body, condition, arms, mask);
        }
        self.enclose(Frame::Plain, |this, done| {
            for (arm, test) in arms.into_iter().zip(&ways) {
                let Some(test) = test else { continue };
                this.when(test, |this| {
                    this.simd_block(body, arm, Mask::All);
                    this.branch(done);
                });
                body.held = Held::default();
            }
            this.simd_arms(body, condition, arms, Mask::All);
        });
        body.held = Held::default();
        mask
    }

    fn simd_arms(
        &mut self,
        body: &mut Body,
        condition: &Expr,
        arms: [&[Stmt]; 2],
        mask: Mask,
    ) -> Mask {
        let tests =
            body.groups.clone().map(|group| self.simd_expr(body, condition, group)).collect();
        // A copy, since the arms may assign a variable that is the condition.
        let tests = self.settled(body, &Mask::Some(tests));
        let others = tests.iter().map(|it| self.lanes_unary(UnaryOp::Not, *it)).collect();
        let ways = [tests, others].map(|lanes| self.both(&mask, lanes));
        let [then, otherwise] =
            [0, 1].map(|arm| self.simd_block(body, arms[arm], ways[arm].clone()));
        if arms.iter().all(|arm| escapes(arm).is_empty()) {
            mask
        } else {
            self.either(then, otherwise)
        }
    }

    /// `turn` compiles one iteration, which may branch to the target when it is over for all lanes.
    fn simd_repeat(
        &mut self,
        body: &mut Body,
        stmt: &Stmt,
        label: Label,
        mask: Mask,
        turn: impl FnOnce(&mut Self, &mut Body, Mask, Target) -> Mask,
    ) -> Mask {
        let leaves = !escapes(std::slice::from_ref(stmt)).is_empty();
        self.gathering(body, Frame::Break(label), leaves, mask, |this, body, mask| {
            let inside = this.settled(body, &mask);
            this.enclose(Frame::Plain, |this, done| {
                this.repeat(|this, again| {
                    body.held = Held::default();
                    this.test_for_nobody(&inside);
                    this.branch_on_stack(done);
                    let still = turn(this, body, Mask::Some(inside.clone()), done);
                    this.put(&still, &inside);
                    this.branch(again);
                });
            });
            body.held = Held::default();
            Mask::Some(inside)
        })
    }

    fn simd_count(&mut self, body: &mut Body, stmt: &Stmt, counted: &For, mask: Mask) -> Mask {
        let level = body.nest.level_of(counted);
        let end = self
            .bind(&level.map_or_else(|| counted.trips(), |it| body.nest.levels[it].trips.clone()));
        let (first, next) = (Expr::number(counted.var.ty, 0), self.variable(&Expr::i64(0)));
        let stretch = Stretch { first, step: counted.step.clone(), next, end };
        let valued = body.groups.clone().filter(|_| body.is_valued(counted.var));
        let firsts: Vec<Lanes> = Vec::from_iter(valued)
            .into_iter()
            .map(|group| {
                let first = self.simd_expr(body, &counted.first, group);
                self.apply(first.ty, &[first], |_| {})
            })
            .collect();
        let count = |this: &mut Self, body: &mut Body, mask: &Mask| {
            if !firsts.is_empty() {
                let moved = this.splat(&stretch.value());
                this.simd_assign(body, counted.var, mask, |this, body, group| {
                    this.lanes_binary(
                        BinaryOp::Add,
                        firsts[(group - body.groups.start) as usize],
                        moved,
                    )
                });
            }
        };
        let advance = |this: &mut Self| this.assign(next, &(Expr::from(next) + Expr::i64(1)));
        let Some(level) = level else {
            return self.simd_repeat(body, stmt, counted.label, mask, |this, body, mask, done| {
                count(this, body, &mask);
                this.branch_if(&stretch.is_over(), done);
                advance(this);
                this.simd_iteration(body, counted, mask)
            });
        };
        let (nest, was_tallied) = (body.nest, body.is_tallied);
        if was_tallied {
            let lanes = self.census(body, &mask);
            self.count_level(nest, level, lanes);
        }
        body.is_tallied = nest.levels[level].is_tallied;
        let strides = self.aim_pointers(nest, level, &stretch);
        let is_innermost = nest.levels[level].is_innermost;
        let sums = self.begin_lane_sums(body, counted, is_innermost);
        let is_small = is_innermost && counted.body.len() <= UNROLLED as usize;
        for times in [UNROLLED, 1].into_iter().skip(usize::from(!is_small)) {
            let limit = self.bind(&(stretch.end.clone() - Expr::i64(times.into())));
            let has_room = Expr::compare(Comparison::LessOrEqual, next.into(), limit);
            self.when(&has_room, |this| {
                this.repeat(|this, again| {
                    for _ in 0..times {
                        body.held = Held::default();
                        count(this, body, &mask);
                        this.simd_iteration(body, counted, mask.clone());
                        sums.iter().for_each(|it| it.rotate(this));
                        this.advance_pointers(&strides, 1);
                        advance(this);
                    }
                    this.branch_if(&has_room, again);
                });
            });
        }
        count(self, body, &mask);
        for it in sums {
            it.finish(self, mask.of(body, it.group));
        }
        (body.held, body.is_tallied) = (Held::default(), was_tallied);
        mask
    }

    fn begin_lane_sums(&mut self, body: &Body, counted: &For, is_innermost: bool) -> Vec<LaneSums> {
        let reductions = if is_innermost { Simd::partial_sums(counted) } else { Vec::new() };
        let mut sums = Vec::new();
        for reduction in reductions.into_iter().filter(|it| body.is_valued(it.var)) {
            let (op, var) = (reduction.op, reduction.var);
            let start = identity(op, var.ty).expect("a reduction has an identity");
            for group in body.groups.clone() {
                let own = body.vars[&(var, group)];
                let original = self.apply(var.ty, &[own], |_| {});
                let [first, b, c, d] = [(); 4].map(|()| self.splat(&start));
                self.lanes_copy(first, own);
                sums.push(LaneSums { op, group, original, parts: [own, b, c, d] });
            }
        }
        sums
    }

    /// How many lanes, as an `I64`.
    fn census(&mut self, body: &Body, mask: &Mask) -> Expr {
        let Mask::Some(all) = mask else {
            return Expr::i64((body.groups.len() as u32 * Simd::LANES).into());
        };
        let count = self.scratch(Type::I64);
        let mut code = self.code();
        code.i32_const(0);
        for lanes in all {
            code.local_get(lanes.locals[0]).i32x4_bitmask().i32_popcnt().i32_add();
        }
        code.i64_extend_i32_u();
        self.set(count);
        count.into()
    }

    /// Leaves the answer on the stack.
    fn test_for_nobody(&mut self, all: &[Lanes]) {
        let any = all[1..].iter().fold(all[0], |a, b| self.lanes_binary(BinaryOp::Or, a, *b));
        self.code().local_get(any.locals[0]).v128_any_true().i32_eqz();
    }

    /// A copy in locals of its own.
    fn settled(&mut self, body: &Body, mask: &Mask) -> Vec<Lanes> {
        let copy: Vec<Lanes> = body.groups.clone().map(|_| self.lanes(Type::Bool)).collect();
        self.put(mask, &copy);
        copy
    }

    fn put(&mut self, mask: &Mask, into: &[Lanes]) {
        for (index, to) in into.iter().enumerate() {
            let from = match mask {
                Mask::Some(all) => all[index],
                _ => self.splat(&Expr::bool(matches!(mask, Mask::All))),
            };
            self.lanes_copy(from, *to);
        }
    }

    fn both(&mut self, mask: &Mask, lanes: Vec<Lanes>) -> Mask {
        match mask {
            Mask::All => Mask::Some(lanes),
            Mask::Some(outer) => self.pairwise(BinaryOp::And, outer, &lanes),
            Mask::Nobody => Mask::Nobody,
        }
    }

    fn either(&mut self, a: Mask, b: Mask) -> Mask {
        match (a, b) {
            (Mask::Some(a), Mask::Some(b)) => self.pairwise(BinaryOp::Or, &a, &b),
            (Mask::Nobody, other) | (other, Mask::Nobody) => other,
            _ => Mask::All,
        }
    }

    fn pairwise(&mut self, op: BinaryOp, a: &[Lanes], b: &[Lanes]) -> Mask {
        Mask::Some(a.iter().zip(b).map(|(a, b)| self.lanes_binary(op, *a, *b)).collect())
    }
}

/// An inner loop's [`PartialSums`](super::nest::PartialSums), in each lane of one group.
struct LaneSums {
    op: BinaryOp,
    group: u32,
    original: Lanes,
    parts: [Lanes; 4],
}

impl LaneSums {
    fn rotate(&self, emitter: &mut Emitter) {
        let first = emitter.apply(self.original.ty, &self.parts[..1], |_| {});
        self.parts.windows(2).for_each(|pair| emitter.lanes_copy(pair[1], pair[0]));
        emitter.lanes_copy(first, self.parts[3]);
    }

    fn finish(&self, emitter: &mut Emitter, mask: Option<Lanes>) {
        let mut join = |a, b| emitter.lanes_binary(self.op, a, b);
        let [a, b, c, d] = self.parts;
        let halves = [join(a, b), join(c, d)];
        let whole = join(halves[0], halves[1]);
        let all = join(self.original, whole);
        let all = mask.map_or(all, |mask| emitter.lanes_select(mask, all, self.original));
        emitter.lanes_copy(all, a);
    }
}

fn jump_of(kind: &StmtKind) -> Option<Frame> {
    match kind {
        StmtKind::Break(label) => Some(Frame::Break(*label)),
        StmtKind::Continue(label) => Some(Frame::Continue(*label)),
        _ => None,
    }
}

/// Whether the block has a jump to that label other than `jump`.
fn leaves_by(block: &[Stmt], label: Label, jump: Frame) -> bool {
    let others = [Frame::Break(label), Frame::Continue(label)];
    contains(block, |kind| jump_of(kind).is_some_and(|it| it != jump && others.contains(&it)))
}
