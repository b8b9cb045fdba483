//! Tells the runtime all that a nest will touch.

use super::is_fast;
use super::ticket::Entry;
use crate::analysis::{Access, Nest, contains, is_parallel, names_thread};
use crate::codegen::emitter::Emitter;
use crate::codegen::{LevelWork, NestReference, NestSite, NestStream, SiteKind};
use crate::ir::{BinaryOp, Expr, Side, Var};

impl Emitter<'_, '_> {
    /// Sets `lowering`, and unless that is `Checked`, each stream's address in `starts`.
    pub(super) fn enter(&mut self, nest: &Nest, lowering: Var, starts: &[Var]) {
        let (mut site, arguments) = self.footprint_after_work(nest);
        let (pointers, takes_tickets) = (site.pointers.clone(), self.tally.is_some());
        site.takes_tickets = takes_tickets;
        let site = self.module.site(self.span, self.side, SiteKind::Nest(site));
        let arguments: Vec<Expr> = arguments.iter().map(|it| self.bind(it)).collect();
        let ask = |this: &mut Self| {
            this.arguments(&arguments);
            this.call_site(site);
            this.take_tickets();
            this.set(lowering);
            this.when(&is_fast(lowering), |this| {
                starts.iter().rev().for_each(|start| this.pop_into(*start));
            });
        };
        let entry = Entry { site, arguments: &arguments, pointers: &pointers, lowering, starts };
        if takes_tickets { self.with_ticket(&entry, ask) } else { ask(self) }
    }

    /// For a forecast, which never runs the loops.
    pub(super) fn report_footprint(&mut self, nest: &Nest) {
        let (site, arguments) = self.footprint_after_work(nest);
        self.arguments(&arguments);
        self.tell(SiteKind::Nest(site));
    }

    fn footprint_after_work(&mut self, nest: &Nest) -> (NestSite, Vec<Expr>) {
        // A kernel's work is one sum, in any order.
        if !nest.is_tallied() && self.side == Side::Host {
            self.report_work();
        }
        self.footprint(nest)
    }

    /// A site, and its arguments.
    pub fn footprint(&mut self, nest: &Nest) -> (NestSite, Vec<Expr>) {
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
        (site, pushed)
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
            fills_footprint: it.fills_its_stretches(),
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
        is_of_threads: contains(&nest.levels[0].counted.body, names_thread),
        takes_tickets: false,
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
