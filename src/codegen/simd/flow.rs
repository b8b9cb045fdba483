//! Statements, four iterations at a time, under a mask that says which lanes take part.
//!
//! Both arms of an `if` are computed.

use super::Body;
use super::mask::Mask;
use super::memory::{Held, Spot};
use super::ops::Lanes;
use crate::analysis::{Accumulation, Cost, Simd, contains, escapes, is_loop};
use crate::codegen::emitter::{Emitter, Frame};
use crate::codegen::lanes::entry;
use crate::ir::{
    BinaryOp, Expr, For, Label, Lane, Library, LibraryCall, Stmt, StmtKind, UnaryOp, Var,
};

/// The lanes that have taken each jump, and wait where it lands.
pub type Jumps = Vec<(Frame, Vec<Lanes>)>;

impl Emitter<'_, '_> {
    /// Returns the lanes that go on to the next.
    pub fn simd_iteration(&mut self, body: &mut Body, counted: &For, mask: Mask) -> Mask {
        self.landing(body, Frame::Continue(counted.label), &counted.body, mask)
    }

    /// Runs a block, at whose end the lanes that take a jump rejoin the others.
    pub(super) fn landing(
        &mut self,
        body: &mut Body,
        jump: Frame,
        block: &[Stmt],
        mask: Mask,
    ) -> Mask {
        let leaves = escapes(block).iter().any(|label| leaves_by(block, *label, jump));
        self.gathering(body, jump, leaves, mask, |this, body, mask| {
            this.simd_block(body, block, mask)
        })
    }

    /// Unless some lane `leaves` for good, those that come out are those that went in.
    pub(super) fn gathering(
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
