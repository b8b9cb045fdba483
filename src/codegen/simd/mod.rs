//! A loop, eight iterations at a time in two groups of four. Scalar code runs whatever is left over.

mod expr;
mod flow;
mod inner;
mod mask;
mod memory;
mod ops;

use crate::analysis::{
    Nest, Simd, Vars, assigned, contains, exposed, identity, is_loop, throughout,
};
use crate::codegen::emitter::Emitter;
use crate::codegen::loops::Stretch;
use crate::codegen::nest::PartialSums;
use crate::ir::{Comparison, Expr, For, Place, Stmt, StmtKind, Type, Var, label_of, walk};
use flow::Jumps;
use mask::Mask;
use memory::{Held, Spot};
use ops::Lanes;
use std::{collections::BTreeMap, ops::Range};

/// Fewer bytes than this are quicker to copy in a loop than with a call.
const SHORTEST_COPY: i32 = 512;
const GROUPS: u32 = Simd::WIDTH / Simd::LANES;

pub struct Body<'s> {
    pub nest: &'s Nest<'s>,
    level: usize,
    pub stretch: &'s Stretch,
    /// For each stream inside the loop, its pointer and the bytes from one lane to the next.
    streams: BTreeMap<usize, (Var, Expr)>,
    pub varying: Vars,
    /// Worked out before the loop.
    pub invariants: Vec<(Expr, Lanes)>,
    /// For each group.
    pub vars: BTreeMap<(Var, u32), Lanes>,
    pub held: Held,
    /// The groups that go through each statement together.
    pub groups: Range<u32>,
    pub jumps: Jumps,
    /// The statements being compiled count their own work.
    pub is_tallied: bool,
}

impl Emitter<'_, '_> {
    pub fn simd_loop(
        &mut self,
        nest: &Nest,
        level: usize,
        simd: &Simd,
        stretch: &Stretch,
        sums: &[PartialSums],
    ) {
        let counted = nest.levels[level].counted;
        let mut body = self.simd_body(nest, level, simd, stretch);
        if let [Stmt { kind: StmtKind::Store(target, Expr::Load(source)), .. }] = &counted.body[..]
        {
            self.copy_at_once(&body, target, source);
        }
        let own = body.streams.iter().filter(|(stream, _)| nest.streams[**stream].level == level);
        let own: Vec<(Var, Expr)> = own.map(|(_, it)| it.clone()).collect();
        let together = if body.is_better_together(simd) { GROUPS } else { 1 };
        let width = i64::from(Simd::WIDTH);
        let limit = stretch.end.clone() - Expr::i64(width + i64::from(simd.keeps_last));
        let has_room =
            Expr::compare(Comparison::LessOrEqual, stretch.next.into(), self.bind(&limit));
        self.when(&has_room, |this| {
            this.repeat(|this, again| {
                for first in (0..GROUPS).step_by(together as usize) {
                    body.groups = first..first + together;
                    this.simd_iteration(&mut body, counted, Mask::All);
                }
                this.advance_pointers(&own, Simd::WIDTH);
                this.assign(stretch.next, &(Expr::from(stretch.next) + Expr::i64(width)));
                this.branch_if(&has_room, again);
            });
        });
        for reduction in &simd.reductions {
            let (op, var) = (reduction.op, reduction.var);
            let [first, second] = [0, 1].map(|group| body.vars[&(var, group)]);
            let kept = sums.iter().find(|it| it.reduction == *reduction);
            let all = if kept.is_some() { first } else { self.lanes_binary(op, first, second) };
            for lane in 0..Simd::LANES {
                let value = self.lane(all, lane);
                match kept {
                    Some(sums) => self.assign(sums.lanes[lane as usize], &value),
                    None => self.assign(var, &Expr::binary(op, var.into(), value)),
                }
            }
        }
    }

    fn simd_body<'s>(
        &mut self,
        nest: &'s Nest<'s>,
        level: usize,
        simd: &Simd,
        stretch: &'s Stretch,
    ) -> Body<'s> {
        let counted = nest.levels[level].counted;
        let fast = self.nest.as_ref().and_then(|it| it.fast.clone()).expect("SIMD code is fast");
        let mut streams = BTreeMap::new();
        for (index, stream) in nest.streams.iter().enumerate() {
            if nest.levels[stream.level].chain.contains(&level) {
                let stride = match nest.packed(index, level) {
                    Some(bytes) => Expr::i32(bytes as i32),
                    None => self.bind(&nest.stride(index, level).clone().convert(Type::I32)),
                };
                streams.insert(index, (fast.pointers[index], stride));
            }
        }
        let mut vars = BTreeMap::new();
        for group in 0..GROUPS {
            vars.extend(simd.privates.iter().map(|var| ((*var, group), self.lanes(var.ty))));
            for reduction in &simd.reductions {
                let (op, var) = (reduction.op, reduction.var);
                let shared = vars.get(&(var, 0)).copied().filter(|_| Simd::rounds(*reduction));
                let start = identity(op, var.ty).expect("a reduction has an identity");
                vars.insert((var, group), shared.unwrap_or_else(|| self.splat(&start)));
            }
        }
        let mut varying = assigned(&counted.body);
        varying.insert(counted.var);
        let (invariants, held, jumps) = Default::default();
        let (groups, is_tallied) = (0..GROUPS, nest.levels[level].is_tallied);
        let mut body = Body {
            nest,
            level,
            stretch,
            streams,
            varying,
            invariants,
            vars,
            held,
            groups,
            jumps,
            is_tallied,
        };
        walk(&counted.body, &mut |stmt| match &stmt.kind {
            _ if Simd::is_idle(stmt, &|var| body.is_valued(var)) => {}
            StmtKind::For(it) if body.is_valued(it.var) => self.hoist(&mut body, &it.first),
            StmtKind::Assign(_, value)
            | StmtKind::Store(_, value)
            | StmtKind::If { condition: value, .. } => self.hoist(&mut body, value),
            _ => {}
        });
        body
    }

    /// The engine's own copy uses the widest vectors that the processor has.
    fn copy_at_once(&mut self, body: &Body, target: &Place, source: &Place) {
        let (size, spots) = (
            Expr::i32(target.ty.bytes() as i32),
            [target, source].map(|place| body.spot(place, 0)),
        );
        if spots.iter().any(|spot| spot.stride != size) {
            return;
        }
        let [to, from] = spots.map(|spot| Expr::from(spot.pointer) + Expr::i32(spot.offset as i32));
        let bytes = self.bind(
            &((body.stretch.end.clone() - body.stretch.next.into()).convert(Type::I32) * size),
        );
        let at_least = |a: Expr, b: Expr| Expr::compare(Comparison::GreaterOrEqual, a, b);
        // A loop that copies upwards onto its own source repeats values, as a single copy would not.
        let is_plain = at_least(from.clone(), to.clone())
            .or_else(at_least(to.clone() - from.clone(), bytes.clone()));
        self.when(&at_least(bytes.clone(), Expr::i32(SHORTEST_COPY)).and_then(is_plain), |this| {
            [&to, &from, &bytes].into_iter().for_each(|operand| this.expr(operand));
            this.code().memory_copy(0, 0);
            this.assign(body.stretch.next, &body.stretch.end);
        });
    }
}

impl<'s> Body<'s> {
    pub fn counted(&self) -> &'s For {
        self.nest.levels[self.level].counted
    }

    pub fn is_valued(&self, var: Var) -> bool {
        self.vars.contains_key(&(var, 0))
    }

    pub fn spot(&self, place: &Place, group: u32) -> Spot {
        let (stream, offset) =
            self.nest.slot(place).expect("every reference in a SIMD loop has a stream");
        let (pointer, stride) = self.streams[&stream].clone();
        Spot { pointer, offset, stride, ahead: group * Simd::LANES }
    }

    /// Whether no lane that sits out an assignment in this block will ever read the old value. The
    /// variable is read only there: after it is assigned, or in a loop to which no lane returns.
    pub fn is_own(&self, var: Var, block: &[Stmt]) -> bool {
        let reads = |block| {
            let mut count = 0;
            walk(block, &mut |stmt| {
                stmt.each_expr(&mut |expr| count += usize::from(expr.uses(var)))
            });
            count
        };
        let whole = &self.counted().body;
        let is_outer_loop = whole.iter().any(|stmt| {
            let label = label_of(&stmt.kind).filter(|_| is_loop(&stmt.kind));
            stmt.blocks().any(|it| std::ptr::eq(&it[..], block))
                && label.is_some()
                && !contains(block, |it| matches!(it, StmtKind::Continue(to) if Some(*to) == label))
        });
        reads(block) == reads(whole)
            && !exposed(whole).contains(&var)
            && (is_outer_loop || !exposed(block).contains(&var))
    }

    /// For each way of a branch, a test that the groups all go that way, where one can be had.
    pub fn steady_ways(&self, condition: &Expr) -> [Option<Expr>; 2] {
        let (counter, step) = (self.counted().var, &self.stretch.step);
        let lanes = [self.groups.start * Simd::LANES, self.groups.end * Simd::LANES - 1];
        let ends = lanes.map(|lane| {
            self.stretch.value() + step.clone() * Expr::number(counter.ty, lane.into())
        });
        [true, false].map(|wanted| throughout(condition, wanted, counter, &ends, &self.varying))
    }

    /// Side by side, the groups fill each other's waits in inner loops, and share a branch. One
    /// after the other, they need half the registers, and add up in order.
    fn is_better_together(&self, simd: &Simd) -> bool {
        let mut inside = self.nest.levels.iter().filter(|it| it.chain[1..].contains(&self.level));
        let is_crowded =
            inside.any(|it| Simd::partial_sums(it.counted).iter().any(|it| it.var.ty == Type::F64));
        let branches = self.counted().body.iter().any(
            |it| matches!(&it.kind, StmtKind::If { condition, .. } if self.steady_ways(condition) != [None, None]),
        );
        (branches || !self.nest.levels[self.level].is_innermost)
            && !is_crowded
            && !simd.reductions.iter().any(|it| Simd::rounds(*it))
    }
}
