//! Sorts what threads do into warps' requests, and keeps counts, steps or touches of them.

use super::mask::{Mask, WARP};
use super::overlay::Overlay;
use crate::ir::{Place, Pointer, Span, Stmt, StmtKind, Var, walk};
use crate::model::coalescing::{Banking, SLICES, atomic_turns, requested};
use crate::trace::{
    ArrayShape, SampledArray, Space, Step, StepKind, Verb, WarpCounts, WarpRequest, WarpRun, lanes,
};
use std::collections::BTreeMap;

/// For each warp.
const MOST_STEPS: usize = 256;
/// Stands for the memory that holds the scalars that are updated atomically.
const COUNTERS: usize = Pointer::MAX_ALLOCATIONS - 1;

/// What is kept.
pub enum Log {
    Counts,
    /// The counts too.
    Steps(Vec<WarpRun>),
    /// Its elements, each with a thread.
    Touches(Target, Vec<(i64, u64)>),
}

/// The array whose touches are kept.
pub struct Target {
    pub array: SampledArray,
    /// Each allocation that holds a part of it, and that part's first element.
    pub parts: BTreeMap<usize, i64>,
}

impl Target {
    fn element(&self, address: i64) -> Option<i64> {
        let start = self.parts.get(&Pointer(address).allocation())?;
        let bytes = Pointer(address).offset() - Pointer(self.array.origin).offset();
        Some(start + bytes.div_euclid(self.array.element_bytes.into()))
    }
}

/// One place in the statement that is running.
struct Pending<'k> {
    place: &'k Place,
    verb: Verb,
    on: Mask,
    pointers: Vec<i64>,
}

pub struct Recorder<'k> {
    pub log: Log,
    pub counts: WarpCounts,
    /// How many turns of the loops around it this one stands for.
    pub weight: f64,
    pub arrays: Vec<SampledArray>,
    /// A scalar in memory is the host's way of passing one, unless the kernel is CUDA's.
    has_scalars: bool,
    threads: usize,
    block: u64,
    pending: Vec<Pending<'k>>,
    /// What this block has asked of global memory, and that total's weighted bytes.
    asked: Vec<(i64, u32)>,
    asked_bytes: [f64; 2],
    /// Atomic operations by address, and their turns by slice of the cache.
    contended: [Queues; 2],
}

/// How many wait at each, and the first and last block that they came from.
#[derive(Default)]
struct Queues(BTreeMap<i64, (f64, [u64; 2])>);

impl Queues {
    fn join(&mut self, place: i64, more: f64, block: u64) {
        let (count, blocks) = self.0.entry(place).or_insert((0.0, [block; 2]));
        (*count, blocks[1]) = (*count + more, block);
    }

    /// One that only one block joins gets no longer with more blocks.
    fn longest(&self, scale: f64) -> f64 {
        let each = self.0.values();
        each.map(|(count, [first, last])| if first == last { *count } else { count * scale })
            .fold(0.0, f64::max)
    }
}

impl<'k> Recorder<'k> {
    pub fn new(log: Log, threads: usize, has_scalars: bool) -> Self {
        let (counts, arrays, pending, asked, asked_bytes, contended) = Default::default();
        let (weight, block) = (1.0, 0);
        Recorder {
            log,
            counts,
            weight,
            arrays,
            has_scalars,
            threads,
            block,
            pending,
            asked,
            asked_bytes,
            contended,
        }
    }

    pub fn begin_block(&mut self, block: u64) {
        self.block = block;
        self.pending.clear();
    }

    pub fn end_block(&mut self) {
        let [plain, weighted] = std::mem::take(&mut self.asked_bytes);
        if plain > 0.0 {
            self.counts.footprint.add(requested(&mut self.asked), weighted / plain);
        }
        self.asked.clear();
    }

    /// The counts, where the replayed blocks are one in `scale` of all.
    pub fn scaled(&self, scale: f64) -> WarpCounts {
        let (own, mut all) = (&self.counts, WarpCounts::default());
        all.reads.add(own.reads, scale);
        all.writes.add(own.writes, scale);
        all.footprint.add(own.footprint, scale);
        let [hottest, crowded] = self.contended.each_ref().map(|it| it.longest(scale));
        let turns: f64 = self.contended[1].0.values().map(|(turns, _)| turns).sum();
        WarpCounts {
            issued: own.issued * scale,
            active: own.active * scale,
            shared_requests: own.shared_requests * scale,
            shared_passes: own.shared_passes * scale,
            fewest_passes: own.fewest_passes * scale,
            atomics: own.atomics * scale,
            hottest,
            crowded: crowded.max(turns * scale / SLICES),
            ..all
        }
    }

    /// `each` is a thread with its pointer.
    pub fn reach(
        &mut self,
        place: &'k Place,
        verb: Verb,
        each: impl Iterator<Item = (usize, i64)>,
    ) {
        let mut each = each.peekable();
        if each.peek().is_none() {
            return;
        }
        let found = self.pending.iter().position(|it| std::ptr::eq(it.place, place));
        let index = found.unwrap_or_else(|| {
            let pointers = vec![0; self.threads];
            self.pending.push(Pending { place, verb, on: Mask::default(), pointers });
            self.pending.len() - 1
        });
        let pending = &mut self.pending[index];
        for (thread, pointer) in each {
            pending.on.insert(thread);
            pending.pointers[thread] = pointer;
        }
    }

    /// An atomic body's read and write of one place are one operation.
    pub fn merge_atomics(&mut self, body: &[Stmt]) {
        walk(body, &mut |stmt| {
            let StmtKind::Store(target, _) = &stmt.kind else { return };
            let same = self.pending.iter_mut().filter(|it| it.place == target);
            for (index, it) in same.enumerate() {
                it.verb = Verb::Atomic;
                it.on = if index == 0 { it.on } else { Mask::default() };
            }
        });
    }

    /// Ends a statement's accesses. A compiler would not repeat one, so neither does this.
    pub fn flush(&mut self, voiced: Mask, memory: &Overlay) {
        let pending = std::mem::take(&mut self.pending);
        for (index, it) in pending.iter().enumerate() {
            let is_repeat = pending[..index].iter().any(|earlier| {
                (earlier.verb, earlier.on, &earlier.pointers) == (it.verb, it.on, &it.pointers)
            });
            if is_repeat || it.place.subscripts.is_empty() && !self.has_scalars {
                continue;
            }
            for (warp, active) in (it.on & voiced).warps() {
                let mut addresses = Vec::with_capacity(WARP);
                addresses.extend(lanes(active).map(|lane| it.pointers[warp * WARP + lane]));
                let first = Pointer(addresses[0]);
                let Some(space) = memory.space(first) else { continue };
                memory.count_from_rooms(&mut addresses);
                let array = match self.log {
                    Log::Steps(_) => {
                        memory.describe(it.place, first, it.verb).map(|it| self.list(it))
                    }
                    _ => Some(0),
                };
                if let Some(array) = array {
                    let request =
                        WarpRequest { array, verb: it.verb, bytes: it.place.ty.bytes(), addresses };
                    self.request(warp, it.place.span, active, space, request);
                }
            }
        }
    }

    /// Threads update a scalar atomically.
    pub fn count_on(&mut self, var: Var, name: &str, span: Span, on: Mask, memory: &Overlay) {
        let (origin, bytes) =
            (Pointer::to_start_of(COUNTERS).0 + 256 * var.id.0 as i64, var.ty.bytes());
        let (name, notation) = (name.to_owned(), memory.device.notation);
        let shape = ArrayShape { name, extents: Vec::new(), lower: Vec::new(), notation };
        let (space, verb) = (Space::Global, Verb::Atomic);
        let array =
            self.list(SampledArray { shape, space, element_bytes: bytes, origin, row: None, verb });
        for (warp, active) in on.warps() {
            let addresses = vec![origin; active.count_ones() as usize];
            self.request(warp, span, active, space, WarpRequest { array, verb, bytes, addresses });
        }
    }

    pub fn list(&mut self, array: SampledArray) -> usize {
        let known = self.arrays.iter().position(|it| it.origin == array.origin);
        let index = known.unwrap_or(self.arrays.len());
        match self.arrays.get_mut(index) {
            Some(known) => known.verb = known.verb.max(array.verb),
            None => self.arrays.push(array),
        }
        index
    }

    fn request(
        &mut self,
        warp: usize,
        span: Span,
        active: u32,
        space: Space,
        request: WarpRequest,
    ) {
        if let Log::Touches(target, touches) = &mut self.log {
            let is_wanted = (request.verb == Verb::Read) == (target.array.verb == Verb::Read);
            let first = self.block * self.threads as u64 + (warp * WARP) as u64;
            let each = lanes(active).zip(request.addresses).filter(|_| is_wanted);
            let touch = |(lane, at)| Some((target.element(at)?, first + lane as u64));
            return touches.extend(each.filter_map(touch));
        }
        let (counts, weight) = (&mut self.counts, self.weight);
        if space == Space::Shared {
            let banking = Banking::of(&request, active);
            counts.shared_requests += weight;
            counts.shared_passes += f64::from(banking.passes) * weight;
            counts.fewest_passes += f64::from(banking.fewest_passes) * weight;
        } else {
            let start = self.asked.len();
            self.asked.extend(request.addresses.iter().map(|it| (*it, request.bytes)));
            let cost = requested(&mut self.asked[start..]);
            self.asked_bytes =
                [self.asked_bytes[0] + cost.bytes, self.asked_bytes[1] + cost.bytes * weight];
            if request.verb == Verb::Read { &mut counts.reads } else { &mut counts.writes }
                .add(cost, weight);
            if request.verb == Verb::Atomic {
                let [addresses, slices] = &mut self.contended;
                request.addresses.iter().for_each(|it| addresses.join(*it, weight, self.block));
                for (slice, turns) in atomic_turns(&self.asked[start..]) {
                    slices.join(slice, turns as f64 * weight, self.block);
                }
                counts.atomics += weight * request.addresses.len() as f64;
            }
        }
        self.step(warp, span, active, StepKind::Access(request));
    }

    pub fn work(&mut self, span: Span, on: Mask, kind: StepKind) {
        let operations = if let StepKind::Work { operations } = kind { operations } else { 1 };
        for (warp, active) in on.warps() {
            let weight = self.weight * f64::from(operations);
            self.counts.issued += weight * WARP as f64;
            self.counts.active += weight * f64::from(active.count_ones());
            self.step(warp, span, active, kind.clone());
        }
    }

    pub fn step(&mut self, warp: usize, span: Span, active: u32, kind: StepKind) {
        let Log::Steps(warps) = &mut self.log else { return };
        let run = &mut warps[warp];
        if run.steps.len() < MOST_STEPS || !run.steps.iter().rev().any(|it| it.span == span) {
            run.steps.push(Step { span, active, kind });
        } else {
            run.omitted += 1;
        }
    }
}
