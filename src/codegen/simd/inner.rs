//! Loops inside a SIMD loop. Each goes round until its last lane has left it.

use super::Body;
use super::mask::Mask;
use super::memory::Held;
use super::ops::Lanes;
use crate::analysis::{Simd, escapes, identity};
use crate::codegen::emitter::{Emitter, Frame, Target};
use crate::codegen::loops::Stretch;
use crate::ir::{BinaryOp, Comparison, Expr, For, Label, Stmt};

/// As many iterations as there are partial sums, which are then back in their places.
const UNROLLED: u32 = 4;

impl Emitter<'_, '_> {
    /// `turn` compiles one iteration, which may branch to the target when it is over for all lanes.
    pub(super) fn simd_repeat(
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

    pub(super) fn simd_count(
        &mut self,
        body: &mut Body,
        stmt: &Stmt,
        counted: &For,
        mask: Mask,
    ) -> Mask {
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
}

/// An inner loop's [`PartialSums`](crate::codegen::nest::PartialSums), in each lane of one group.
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
