//! Loops: those that a thread runs in order, and those that directives share out among threads.

use super::launch::{Launch, Pace};
use super::mask::Mask;
use super::values::Values;
use crate::analysis::{MappedLoop, Road, contains, escapes, identity, is_loop, next_in_nest};
use crate::ir::{For, Label, Levels, Stmt, StmtKind, Value, fold};
use crate::trace::StepKind;

/// How many turns stand for a long innermost loop: enough to use up a granule of floats.
const SAMPLED_TURNS: i64 = 16;
const SAMPLED_OUTER_TURNS: i64 = 2;

/// One thread's view of one loop.
#[derive(Clone, Copy, Default)]
struct Bounds {
    first: i64,
    step: i64,
    trips: i64,
    /// With no tiles, each iteration is one.
    tiles: i64,
}

/// A nest's iterations, and how they are dealt out.
struct Deal<'k> {
    /// From the outside in, each with the statements that come before it.
    nest: Vec<(&'k [Stmt], &'k For)>,
    /// For each loop, those of each thread, or one for all.
    bounds: Vec<Vec<Bounds>>,
    /// The loops from the fastest to the slowest, each with its tile's size.
    order: Vec<(usize, i64)>,
    levels: Levels,
    is_tiled: bool,
    /// How many threads of a block, and how many blocks, have a share.
    team: i64,
    blocks: i64,
    /// How many tiles a block takes at once, and how many turns it spends on each.
    helping: (i64, i64),
}

impl Deal<'_> {
    fn bounds(&self, depth: usize, thread: usize) -> &Bounds {
        self.bounds[depth].get(thread).unwrap_or(&self.bounds[depth][0])
    }

    fn is_even(&self) -> bool {
        self.bounds.iter().all(|it| it.len() == 1)
    }

    fn tiles(&self, thread: usize) -> i64 {
        (0..self.nest.len()).fold(1, |all, it| all.saturating_mul(self.bounds(it, thread).tiles))
    }

    fn turns(&self, thread: usize, block: i64) -> i64 {
        let (at_once, turns) = self.helping;
        let helpings = (ceiling(self.tiles(thread), at_once) - block).max(0);
        ceiling(helpings, self.blocks).saturating_mul(turns)
    }

    /// Each loop's iteration for the team's `member` in this turn, if there is one left for it.
    fn iteration(&self, thread: usize, [block, member, turn]: [i64; 3], into: &mut [i64]) -> bool {
        let (at_once, turns) = self.helping;
        let (round, turn) = split(turn, turns);
        let helping = block + round * self.blocks;
        let (mut tile, mut inside) = match self.is_tiled {
            true => (helping, member + turn * self.team),
            false => (helping.saturating_mul(at_once).saturating_add(member), 0),
        };
        let mut is_inside = true;
        for &(depth, size) in &self.order {
            let bounds = self.bounds(depth, thread);
            let [along, within] = [split(tile, bounds.tiles.max(1)), split(inside, size)];
            (tile, inside, into[depth]) = (along.0, within.0, along.1 * size + within.1);
            is_inside &= into[depth] < bounds.trips;
        }
        tile == 0 && inside == 0 && is_inside
    }
}

/// The quotient and the remainder. Most need no division.
fn split(count: i64, size: i64) -> (i64, i64) {
    if (0..size).contains(&count) { (0, count) } else { (count / size, count % size) }
}

fn ceiling(count: i64, size: i64) -> i64 {
    (count as u64).div_ceil(size as u64) as i64
}

/// All of the threads together if they are alike, and otherwise each alone.
fn groups(threads: &[usize], are_alike: bool) -> std::slice::Chunks<'_, usize> {
    threads.chunks(if are_alike { threads.len().max(1) } else { 1 })
}

impl<'k> Launch<'k, '_> {
    pub fn endless(&mut self, label: Label, body: &'k [Stmt], mut on: Mask) -> Mask {
        let mut left = Mask::default();
        while !on.is_empty() && !self.is_spent() {
            let (out, exit) = self.labelled(label, body, on);
            (on, left) = (out | exit.continued, left | exit.broken);
        }
        left
    }

    fn mapped(&self, label: Label) -> Option<&'k MappedLoop> {
        let Road::Directives(mapping) = &self.kernel.road else { return None };
        mapping.loops.iter().find(|it| it.label == label)
    }

    pub fn counted(&mut self, stmt: &'k Stmt, counted: &'k For, on: Mask) -> Mask {
        let mapped = self.mapped(counted.label);
        let (deal, known) = self.deal(counted, mapped, on);
        self.end_statement(stmt, on);
        if known != on {
            self.record_branch(stmt, on, Mask::default(), on - known);
        }
        let skipped = self.pass_over_unknown(stmt, on - known);
        if self.pace == Pace::Sizing && mapped.is_some() {
            let wanted = ceiling(deal.tiles(0), deal.helping.0) as u64;
            let blocks = &mut self.shape.blocks[0];
            *blocks = wanted.min(if deal.levels.gang { i32::MAX as u64 } else { 1 }).max(*blocks);
            self.forget(&counted.body, on);
            return on;
        }
        let (before, lanes) = (self.voiced, self.shape.threads[0] as usize);
        let leader = |thread: usize| {
            let (worker, lane) =
                if thread < lanes { (0, thread) } else { (thread / lanes, thread % lanes) };
            usize::from(!deal.levels.vector) * lane
                + usize::from(!deal.levels.worker) * worker * lanes
        };
        if mapped.is_some() {
            self.voiced = Mask::of(on.threads().filter(|it| before.has(leader(*it))));
        }
        // A gang's partial results meet only after the kernel, where nothing can branch on them.
        let reductions = counted.directive.iter().flat_map(|it| &it.reductions);
        let reductions = reductions.filter(|it| {
            mapped.is_some() && !deal.levels.gang && self.kernel.steering.vars.contains(&it.var)
        });
        let followers = || known.threads().filter(|it| leader(*it) != *it);
        for it in reductions.clone() {
            let start = identity(it.op, it.var.ty).and_then(|it| it.constant());
            followers().for_each(|thread| self.registers.set(it.var, thread, start));
        }
        let out = self.take_turns(stmt, &deal, known);
        for it in reductions {
            for thread in followers() {
                let [all, own] = [leader(thread), thread].map(|of| self.registers.get(it.var, of));
                let all = all.zip(own).and_then(|(all, own)| fold::binary(it.op, all, own));
                self.registers.set(it.var, leader(thread), all);
            }
            for thread in followers() {
                self.registers.set(it.var, thread, self.registers.get(it.var, leader(thread)));
            }
        }
        self.voiced = before;
        out | skipped
    }

    /// With the threads whose bounds are known.
    fn deal(
        &mut self,
        counted: &'k For,
        mapped: Option<&MappedLoop>,
        on: Mask,
    ) -> (Deal<'k>, Mask) {
        let inner = |(_, outer): &(_, &'k For)| next_in_nest(outer).map(|it| (it.0, it.2));
        let nest = std::iter::successors(Some((&[][..], counted)), inner);
        let nest = Vec::from_iter(nest.take(mapped.map_or(1, |it| it.collapse)));
        let (levels, tile) =
            mapped.map_or((Levels::default(), &[][..]), |it| (it.levels, &it.tile));
        let sized = |(axis, depth)| (depth, tile.get(axis).copied().unwrap_or(1));
        let mut order = Vec::from_iter((0..nest.len()).rev().enumerate().map(sized));
        order[..nest.len() - mapped.map_or(0, |it| it.fastest)].rotate_right(1);
        let (mut bounds, mut unknown, threads) = (Vec::new(), Mask::default(), on.list());
        for (depth, (before, each)) in nest.iter().enumerate() {
            let voiced = std::mem::take(&mut self.voiced);
            self.block(before, on);
            self.voiced = voiced;
            let size = order.iter().find(|it| it.0 == depth).map_or(1, |it| it.1);
            bounds.push(self.bounds(each, size, &threads, &mut unknown));
        }
        let share = |is_used: bool, count: u64| if is_used { count as i64 } else { 1 };
        let [lanes, workers, _] = self.shape.threads;
        let team = share(levels.vector, lanes) * share(levels.worker, workers);
        let blocks = share(levels.gang, self.shape.blocks[0]);
        let is_tiled = !tile.is_empty();
        let area = order.iter().fold(1_i64, |all, it| all.saturating_mul(it.1));
        let helping = if is_tiled { (1, ceiling(area, team)) } else { (team, 1) };
        (Deal { nest, bounds, order, levels, is_tiled, team, blocks, helping }, on - unknown)
    }

    /// Starts the counter of a loop with tiles of this size.
    fn bounds(
        &mut self,
        counted: &'k For,
        size: i64,
        threads: &[usize],
        unknown: &mut Mask,
    ) -> Vec<Bounds> {
        let given =
            [&counted.first, &counted.last, &counted.step].map(|it| self.values(it, threads));
        let are_alike = given.iter().all(Values::is_same);
        let count = if are_alike { 1 } else { self.shape.block_size() as usize };
        let mut all = vec![Bounds::default(); count];
        for (index, group) in groups(threads, are_alike).enumerate() {
            let [Some(first), Some(last), Some(step @ (..=-1 | 1..))] =
                given.each_ref().map(|it| it.bits(index))
            else {
                group.iter().for_each(|it| unknown.insert(*it));
                continue;
            };
            let trips = last.wrapping_sub(first).wrapping_add(step).wrapping_div(step).max(0);
            all[group[0].min(count - 1)] =
                Bounds { first, step, trips, tiles: ceiling(trips, size) };
            self.registers.fill(counted.var, group, Some(Value::from_bits(counted.var.ty, first)));
        }
        all
    }

    fn take_turns(&mut self, stmt: &'k Stmt, deal: &Deal<'k>, on: Mask) -> Mask {
        let (_, innermost) = deal.nest[deal.nest.len() - 1];
        let block = if deal.levels.gang { self.block as i64 } else { 0 };
        let (threads, is_even) = (on.list(), deal.is_even());
        let each = groups(&threads, is_even).map(|group| deal.turns(group[0], block));
        let (fewest, most) = each.fold((i64::MAX, 0), |(a, b), it| (a.min(it), b.max(it)));
        let turns = self.turns_to_take(innermost, fewest, most);
        let weight = self.recorder.weight;
        self.recorder.weight *= if turns < most { most as f64 / turns as f64 } else { 1.0 };
        let lanes = self.shape.threads[0] as usize;
        let member = |thread: usize| match (deal.levels.worker, deal.levels.vector) {
            (true, true) => thread as i64,
            (true, false) => (thread / lanes) as i64,
            (false, true) => split(thread as i64, lanes as i64).1,
            (false, false) => 0,
        };
        let (mut alive, mut last, mut left) = (on, on, Mask::default());
        let mut at = vec![0; deal.nest.len()];
        for turn in 0..turns {
            if alive.is_empty() || self.is_spent() {
                alive = Mask::default();
                break;
            }
            let (mut going, threads) = (Mask::default(), alive.list());
            self.fuel -= 4 * threads.len() as i64;
            for group in groups(&threads, is_even && !deal.levels.worker && !deal.levels.vector) {
                if deal.iteration(group[0], [block, member(group[0]), turn], &mut at) {
                    group.iter().for_each(|it| going.insert(*it));
                    self.set_counters(deal, group, |depth, _| at[depth]);
                }
            }
            let mut asked = (last & alive) | going;
            (0..asked.0.len()).filter(|it| going.0[*it] == 0).for_each(|warp| asked.0[warp] = 0);
            self.record_branch(stmt, asked, going, Mask::default());
            self.recorder.work(stmt.span, going & self.voiced, StepKind::Turn);
            last = deal.nest.iter().fold(going, |on, (before, _)| self.block(before, on));
            let (out, exit) = self.labelled(innermost.label, &innermost.body, last);
            (alive, left) = ((alive - going) | out | exit.continued, left | exit.broken);
        }
        self.recorder.weight = weight;
        if turns < most {
            self.forget(&innermost.body, alive);
        }
        for group in groups(&alive.list(), is_even) {
            self.set_counters(deal, group, |_, bounds| bounds.trips);
        }
        alive | left
    }

    fn set_counters(
        &mut self,
        deal: &Deal,
        group: &[usize],
        iteration: impl Fn(usize, &Bounds) -> i64,
    ) {
        for (depth, (_, each)) in deal.nest.iter().enumerate() {
            let bounds = deal.bounds(depth, group[0]);
            self.registers.fill(
                each.var,
                group,
                Some(bounds.value(each, iteration(depth, bounds))),
            );
        }
    }

    /// A few can stand for all only if every thread makes about as many, and none leaves early.
    fn turns_to_take(&self, counted: &For, fewest: i64, most: i64) -> i64 {
        if !matches!(self.pace, Pace::Sampled | Pace::Sizing) || most - fewest > 1 {
            return most;
        }
        let few =
            if contains(&counted.body, is_loop) { SAMPLED_OUTER_TURNS } else { SAMPLED_TURNS };
        let breaks = |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if *it == counted.label);
        let may_leave = contains(&counted.body, breaks)
            || escapes(&counted.body).iter().any(|it| *it != counted.label);
        if most > 2 * few && !may_leave { few } else { most }
    }
}

impl Bounds {
    fn value(&self, counted: &For, iteration: i64) -> Value {
        Value::from_bits(counted.var.ty, self.first.wrapping_add(iteration.wrapping_mul(self.step)))
    }
}
