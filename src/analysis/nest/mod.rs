//! A nest is a set of loops whose whole footprint in memory can be worked out on entry.
//!
//! The runtime checks that footprint once, for bounds, presence, validity and overlap, and the
//! loops then run with no checks in them. A forecast reports the footprint and skips the loops.
//!
//! Its work is known on entry too, unless it is *tallied*: a loop inside ends when it will, or its
//! iterations are a block's threads. That work is added up as it is done, as it is outside a nest.

mod shape;
mod streams;

pub use shape::names_thread;

use super::cost::{self, Cost};
use super::effects::{Effects, contains, is_loop};
use super::simd::Simd;
use super::survey::{Reference, Survey};
use crate::ir::{Expr, For, Place, Stmt, StmtKind};
use shape::{
    can_be_in_nest, costs_apart, hides_inner_nests, is_worth_tallying, repeats_inner_loops,
};
use streams::{in_bounds, may_be_packed, streams};

pub struct Nest<'a> {
    /// The outermost loop comes first.
    pub levels: Vec<Level<'a>>,
    pub references: Vec<Reference<'a>>,
    pub streams: Vec<Stream>,
    /// For each reference that has an address, its stream and its bytes from the stream's pointer.
    pub slots: Vec<Option<(usize, u32)>>,
    /// All hold if the subscripts stay in bounds: of the certain references, and of the others.
    pub in_bounds: [Vec<Expr>; 2],
}

pub struct Level<'a> {
    pub counted: &'a For,
    /// This loop and those around it, innermost first.
    pub chain: Vec<usize>,
    pub trips: Expr,
    /// Of one iteration, without the loops inside.
    pub cost: Cost,
    pub is_innermost: bool,
    pub is_tallied: bool,
    pub simd: Option<Simd>,
    /// The only iterations that SIMD code may run, if some of its references are assumed.
    pub middle: Option<[Expr; 2]>,
}

/// A pointer that moves by a fixed number of bytes in each iteration of each loop around it.
pub struct Stream {
    pub level: usize,
    /// Where it starts.
    pub pointer: Expr,
    /// One for each loop in its level's chain.
    pub strides: Vec<Expr>,
}

impl<'a> Nest<'a> {
    /// A forecast tallies nothing, and does not heed guards, since it may not know the values that
    /// they test.
    pub fn of(stmt: &'a Stmt, effects: &Effects, is_run: bool) -> Option<Nest<'a>> {
        let whole = std::slice::from_ref(stmt);
        if !matches!(stmt.kind, StmtKind::For(_)) || contains(whole, |kind| !can_be_in_nest(kind)) {
            return None;
        }
        let mut survey = Survey::made(whole, is_run);
        let is_of_threads = contains(whole, names_thread);
        let is_tallied = survey.irregular || is_of_threads;
        if (is_tallied && !(is_run && is_worth_tallying(stmt, &survey)))
            || (repeats_inner_loops(&survey) && !is_of_threads)
            || hides_inner_nests(&survey)
        {
            return None;
        }
        let in_bounds = in_bounds(&mut survey);
        let costs: Vec<_> = match is_tallied {
            true => costs_apart(whole, &survey),
            false => cost::per_iteration(&survey).into_iter().map(Some).collect(),
        };
        if is_run
            && !is_tallied
            && let Some(nest) = Nest::with_middle(whole, &survey, &costs, effects)
        {
            return Some(nest);
        }
        let mut nest = Nest::new(survey, costs, in_bounds);
        if is_run {
            Simd::choose(&mut nest, effects);
        }
        Some(nest)
    }

    /// One whose last loop is SIMD only by assuming some references, if that works out.
    fn with_middle(
        whole: &'a [Stmt],
        plain: &Survey<'a>,
        costs: &[Option<Cost>],
        effects: &Effects,
    ) -> Option<Nest<'a>> {
        let (references, middle) = plain.in_the_middle(whole)?;
        let mut survey = plain.clone();
        survey.references = references;
        let in_bounds = in_bounds(&mut survey);
        let mut nest = Nest::new(survey, costs.to_vec(), in_bounds);
        Simd::choose(&mut nest, effects);
        let last = nest.levels.last_mut()?;
        last.middle = Some(middle);
        (last.simd.is_some() && Simd::partial_sums(last.counted).is_empty()).then_some(nest)
    }

    /// One that is only reported, and never run.
    pub(super) fn of_footprint(survey: Survey<'a>) -> Nest<'a> {
        let costs = vec![None; survey.loops.len()];
        Nest::new(survey, costs, Default::default())
    }

    /// A level with no cost is tallied.
    fn new(survey: Survey<'a>, costs: Vec<Option<Cost>>, in_bounds: [Vec<Expr>; 2]) -> Nest<'a> {
        let (streams, slots) = streams(&survey);
        let levels = survey.loops.iter().zip(costs).enumerate();
        let levels = levels.map(|(level, (regular, cost))| Level {
            counted: regular.counted,
            chain: survey.chain(Some(level)).collect(),
            trips: regular.trips.clone(),
            cost: cost.unwrap_or_default(),
            is_innermost: !contains(&regular.counted.body, is_loop),
            is_tallied: cost.is_none(),
            simd: None,
            middle: None,
        });
        let levels = levels.collect();
        Nest { levels, references: survey.references, streams, slots, in_bounds }
    }

    pub fn is_tallied(&self) -> bool {
        self.levels[0].is_tallied
    }

    /// `None` for a loop that is not regular.
    pub fn level_of(&self, counted: &For) -> Option<usize> {
        self.levels.iter().position(|it| std::ptr::eq(it.counted, counted))
    }

    /// The loop that has SIMD code, of this one and those around it.
    pub fn simd_level(&self, level: usize) -> Option<usize> {
        self.levels[level].chain.iter().copied().find(|it| self.levels[*it].simd.is_some())
    }

    /// A stream's stride in one of the loops around it.
    pub fn stride(&self, stream: usize, level: usize) -> &Expr {
        let Stream { level: own, strides, .. } = &self.streams[stream];
        &strides[self.levels[*own].chain.len() - self.levels[level].chain.len()]
    }

    /// The stride in that loop that would let SIMD code load whole vectors, if it may have it.
    pub fn packed(&self, stream: usize, level: usize) -> Option<u32> {
        let first = self.slots.iter().position(|it| it.is_some_and(|it| it.0 == stream))?;
        let place = self.references[first].place;
        may_be_packed(place, self.stride(stream, level)).then_some(place.ty.bytes())
    }

    /// Whether SIMD code for that loop would have to fetch each lane by itself.
    pub fn is_gathered(&self, stream: usize, level: usize) -> bool {
        self.stride(stream, level).integer() != Some(0) && self.packed(stream, level).is_none()
    }

    /// Whether each of a block's outermost loops could be one.
    pub fn can_cover(block: &[Stmt]) -> bool {
        block.iter().all(|stmt| match stmt.kind {
            StmtKind::For(_) => {
                let whole = std::slice::from_ref(stmt);
                !contains(whole, |kind| !can_be_in_nest(kind)) && !Survey::of(whole).irregular
            }
            _ => stmt.blocks().all(|inner| Nest::can_cover(inner)),
        })
    }

    /// The stream and offset of this very occurrence of a place.
    pub fn slot(&self, place: &Place) -> Option<(usize, u32)> {
        self.slots[self.references.iter().position(|it| std::ptr::eq(it.place, place))?]
    }

    /// The same, if it holds in every iteration.
    pub fn sure_slot(&self, place: &Place) -> Option<(usize, u32)> {
        let index = self.references.iter().position(|it| std::ptr::eq(it.place, place))?;
        self.slots[index].filter(|_| !self.references[index].is_assumed)
    }

    /// Those that scalar code reaches through windows.
    pub fn strays(&self) -> impl Iterator<Item = &Reference<'a>> {
        let each = self.references.iter().zip(&self.slots);
        each.filter(|(it, slot)| slot.is_none() || it.is_assumed).map(|(it, _)| it)
    }

    /// How many times a level's body runs, in one run of the loop `outer`.
    pub fn iterations(&self, level: usize, outer: usize) -> Expr {
        let chain = self.levels[level].chain.iter().filter(|it| **it >= outer);
        chain.fold(Expr::i64(1), |product, outer| product * self.levels[*outer].trips.clone())
    }

    /// What must be evaluated to report the footprint.
    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        let root = self.levels[0].counted;
        let trips = self.levels.iter().map(|level| &level.trips);
        let streams = self.streams.iter().flat_map(|it| it.strides.iter().chain([&it.pointer]));
        trips.chain(streams).chain(self.in_bounds.iter().flatten()).chain([&root.first, &root.step])
    }
}
