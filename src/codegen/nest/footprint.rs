//! Tells the runtime all that a nest will touch.

use crate::analysis::{Access, Nest, is_parallel};
use crate::codegen::emitter::Emitter;
use crate::codegen::{LevelWork, NestReference, NestSite, NestStream, SiteKind};
use crate::ir::{BinaryOp, Expr, Side};

impl Emitter<'_, '_> {
    /// Leaves the [`Lowering`](crate::codegen::Lowering) on the stack.
    pub fn report_footprint(&mut self, nest: &Nest) {
        // A kernel's work is one sum, in any order.
        if !nest.is_tallied() && self.side == Side::Host {
            self.report_work();
        }
        let site = self.push_footprint(nest);
        self.ask(SiteKind::Nest(site));
    }

    /// Pushes the arguments for the site that it returns.
    pub fn push_footprint(&mut self, nest: &Nest) -> NestSite {
        let in_bounds = nest.in_bounds.each_ref().map(|tests| {
            tests.iter().fold(Expr::bool(true), |all, test| {
                self.bind(&Expr::binary(BinaryOp::And, all, test.clone()))
            })
        });
        let contests = nest.references.iter().map(|it| {
            let mark = SiteKind::Somewhere { access: it.access };
            self.contest(it.place)?;
            Some(self.module.site(it.place.span, self.side, mark) as u32)
        });
        let mut site = site(nest, &contests.collect::<Vec<_>>());
        site.stray_contests = nest.strays().any(|it| self.contest(it.place).is_some());
        site.depth = self.watch.as_ref().map_or(0, |it| it.depth);
        site.watched = self.watch.as_ref().map(|it| it.span);
        let mut pushed = Vec::new();
        let mut give = |expr: &'_ Expr, is_pointer: bool| {
            let constant = expr.constant().filter(|_| !is_pointer).map(|it| it.bits());
            site.constants.push(constant);
            site.pointers.extend(is_pointer.then_some(pushed.len()));
            pushed.extend(constant.is_none().then(|| expr.clone()));
        };
        let trips = nest.levels.iter().map(|level| &level.trips);
        in_bounds.iter().chain(trips).for_each(|it| give(it, false));
        for stream in &nest.streams {
            give(&stream.pointer, true);
            stream.strides.iter().for_each(|it| give(it, false));
        }
        let placed = nest.references.iter().zip(&nest.slots).filter(|(_, slot)| slot.is_some());
        placed.flat_map(|(it, _)| it.stretches.values().flatten()).for_each(|it| give(it, false));
        self.arguments(&pushed);
        site
    }
}

fn site(nest: &Nest, contests: &[Option<u32>]) -> NestSite {
    let streams = nest.streams.iter().enumerate().map(|(index, stream)| {
        let (chain, simd) =
            (nest.levels[stream.level].chain.clone(), nest.simd_level(stream.level));
        NestStream {
            across: chain.iter().position(|level| Some(*level) == simd),
            packed: simd.and_then(|level| nest.packed(index, level)),
            chain,
        }
    });
    let references = nest.references.iter().enumerate().filter_map(|(index, it)| {
        let (stream, offset) = nest.slots[index]?;
        let has_no_write =
            it.access == Access::Carry && nest.slots.get(index + 1).is_none_or(Option::is_none);
        Some(NestReference {
            name: it.place.view.name.clone(),
            span: it.place.span,
            stream,
            offset,
            bytes: it.place.ty.bytes(),
            access: if has_no_write { Access::Read } else { it.access },
            certain: it.is_certain() && !has_no_write,
            covered: it.covered,
            guarded: it.stretches.keys().copied().collect(),
            contest: contests[index],
            is_assumed: it.is_assumed,
        })
    });
    NestSite {
        levels: nest.levels.len(),
        watched: None,
        depth: 0,
        constants: Vec::new(),
        pointers: Vec::new(),
        work: LevelWork::of(nest),
        streams: streams.collect(),
        references: references.collect(),
        stray_writes: nest.strays().any(|it| it.writes()),
        stray_contests: false,
        parallel: (0..nest.levels.len())
            .filter(|level| is_parallel(nest.levels[*level].counted))
            .collect(),
    }
}
