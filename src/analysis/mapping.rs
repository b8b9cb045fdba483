//! Which of a kernel's loops become blocks and threads, after the listings of NVIDIA's compilers.
//!
//! A gang is a block, a worker is a row of one, and a vector lane is a thread. Where directives
//! leave the choice open, the outermost parallel loop gets the gangs and the innermost the lanes.

use super::effects::{Vars, assigned, callees, contains, escapes, exposed, read_by, read_in};
use super::parallel::contested;
use super::survey::Survey;
use crate::ir::{
    Cuda, Expr, For, Label, Latitude, Layout, Levels, LoopMode, Notation, Program, Sizes, Span,
    Stmt, StmtKind, Var, WARP_SIZE, walk, walk_mut,
};
use std::{collections::BTreeSet, rc::Rc};

const USUAL_VECTOR: i64 = 128;
const USUAL_WORKERS: i64 = 4;
const WARP: i64 = WARP_SIZE as i64;

#[derive(Clone, Debug)]
pub struct Mapping {
    /// Those that are shared out, outer ones first. Every other loop runs in order in each thread.
    pub loops: Vec<MappedLoop>,
    /// An `I64`. With none, there are as many as the gang loops can use.
    pub gangs: Option<Expr>,
    /// A block has `workers` rows of `vector` threads.
    pub workers: u32,
    pub vector: u32,
}

#[derive(Clone, Debug)]
pub struct MappedLoop {
    pub label: Label,
    pub span: Span,
    pub levels: Levels,
    /// How many nested loops it covers, starting with this one.
    pub collapse: usize,
    /// Which of those, counted from the outside, runs across neighbouring threads.
    pub fastest: usize,
    /// Empty, or a size for each of them, the innermost first.
    pub tile: Vec<i64>,
    /// No directive asked for it.
    pub is_automatic: bool,
}

impl Mapping {
    /// `kernel` is the body of a launch.
    pub fn of(kernel: &[Stmt], program: &Program) -> Mapping {
        let mut construct = None;
        walk(kernel, &mut |stmt| {
            construct = construct.take().or(layout(stmt).map(|it| it.construct.clone()));
        });
        let construct = construct.unwrap_or_default();
        let mut mapper = Mapper {
            program,
            latitude: construct.latitude,
            parallel: BTreeSet::new(),
            sizes: construct.sizes,
            loops: Vec::new(),
        };
        walk(kernel, &mut |stmt| mapper.note(stmt));
        mapper.block(kernel, Levels::default());
        // A routine's loops are shared out only as they say.
        mapper.latitude = Latitude::None;
        for callee in callees(program, kernel) {
            let body = &program.procedure(callee).body;
            walk(body, &mut |stmt| mapper.note(stmt));
            mapper.block(body, Levels { gang: true, ..Levels::default() });
        }
        mapper.finish()
    }

    /// As a compiler lists it: `gang, vector(128) collapse(2)`.
    pub fn clauses(&self, mapped: &MappedLoop) -> String {
        let Levels { gang, worker, vector } = mapped.levels;
        let levels = [
            gang.then(|| "gang".to_owned()),
            worker.then(|| format!("worker({})", self.workers)),
            vector.then(|| format!("vector({})", self.vector)),
        ];
        let levels = Vec::from_iter(levels.into_iter().flatten()).join(", ");
        let tile = Vec::from_iter(mapped.tile.iter().map(i64::to_string)).join(",");
        match mapped.collapse {
            _ if !tile.is_empty() => format!("{levels} tile({tile})"),
            1 => levels,
            depth => format!("{levels} collapse({depth})"),
        }
    }
}

/// The loop that a collapsed one holds, with the statements before it.
pub fn next_in_nest(counted: &For) -> Option<(&[Stmt], &Stmt, &For)> {
    let mut each = counted.body.iter().enumerate();
    each.find_map(|(at, stmt)| Some((&counted.body[..at], stmt, as_loop(stmt)?)))
}

fn as_loop(stmt: &Stmt) -> Option<&For> {
    if let StmtKind::For(counted) = &stmt.kind { Some(counted) } else { None }
}

fn layout(stmt: &Stmt) -> Option<&Layout> {
    Some(&as_loop(stmt)?.directive.as_ref()?.layout)
}

fn said(stmt: &Stmt) -> Levels {
    layout(stmt).map(|it| it.levels).unwrap_or_default()
}

struct Mapper<'a> {
    program: &'a Program,
    latitude: Latitude,
    /// The loops that may be shared out.
    parallel: BTreeSet<Label>,
    sizes: Sizes,
    loops: Vec<MappedLoop>,
}

impl Mapper<'_> {
    fn note(&mut self, stmt: &Stmt) {
        let Some(counted) = as_loop(stmt) else { return };
        let is_short = counted.trips().integer().is_some_and(|trips| trips < WARP);
        let is_parallel = match (counted.directive.as_ref().and_then(|it| it.mode), self.latitude) {
            (Some(LoopMode::Sequential), _) => false,
            (Some(LoopMode::Independent | LoopMode::Shared), _) => true,
            (None, _) if said(stmt).any() => true,
            (_, Latitude::None) => false,
            (None, Latitude::Threads) if is_short => false,
            _ => obstacle(stmt, counted).is_none(),
        };
        self.parallel.extend(is_parallel.then_some(counted.label));
    }

    fn is_parallel(&self, stmt: &Stmt) -> bool {
        as_loop(stmt).is_some_and(|it| self.parallel.contains(&it.label))
    }

    /// `outer` holds the levels that the loops around the block have taken.
    fn block(&mut self, block: &[Stmt], outer: Levels) {
        for stmt in block {
            let Some(counted) = as_loop(stmt).filter(|_| self.is_parallel(stmt) && !outer.vector)
            else {
                stmt.blocks().for_each(|inner| self.block(inner, outer));
                continue;
            };
            let nest = self.nest(stmt, counted);
            let body = &as_loop(nest[nest.len() - 1]).expect("a nest holds loops").body;
            let mapped = self.map(&nest, counted, body, outer);
            let levels = mapped.levels;
            self.loops.extend(levels.any().then_some(mapped));
            self.block(body, outer.with(levels));
        }
    }

    /// The loops that are shared out as one, from the outside in.
    fn nest<'s>(&self, stmt: &'s Stmt, mut counted: &'s For) -> Vec<&'s Stmt> {
        let asked = counted.directive.as_ref().map_or(1, |it| it.collapse as usize);
        let (mut nest, mut varying) = (vec![stmt], Vars::new());
        while let Some((before, next, inner)) = next_in_nest(counted) {
            varying.insert(counted.var);
            walk(before, &mut |it| {
                if !read_by(it).is_disjoint(&varying) {
                    varying.extend(it.targets());
                }
            });
            let is_bookkeeping = |it: &Stmt| match it.kind {
                StmtKind::Assign(var, _) => {
                    var == inner.var || self.program.variable(var).name.is_none()
                }
                _ => std::ptr::eq(it, next),
            };
            let (outer, own) = (said(stmt), said(next));
            let is_chosen = self.latitude == Latitude::Full
                && asked == 1
                && self.is_parallel(next)
                && counted.body.iter().all(is_bookkeeping)
                && (!outer.any() && !own.any() || outer.gang && own.gang);
            if !(nest.len() < asked || is_chosen) || !read_in(&inner.trips()).is_disjoint(&varying)
            {
                break;
            }
            nest.push(next);
            counted = inner;
        }
        nest
    }

    fn map(&mut self, nest: &[&Stmt], counted: &For, body: &[Stmt], outer: Levels) -> MappedLoop {
        let (mut inner, mut has_inner) = (Levels::default(), false);
        let reached = callees(self.program, body);
        let called = reached.iter().map(|it| &self.program.procedure(*it).body[..]);
        for block in called.chain([body]) {
            walk(block, &mut |it| {
                inner = inner.with(said(it));
                has_inner |= self.is_parallel(it) || said(it).any();
            });
        }
        let mode = counted.directive.as_ref().and_then(|it| it.mode);
        let mut levels = nest.iter().fold(Levels::default(), |all, it| all.with(said(it)));
        let is_automatic = mode.is_none() && !levels.any();
        let tile = self.tile(nest);
        if !levels.any() {
            let may_make_blocks = mode.is_some() || self.latitude == Latitude::Full;
            levels.gang = may_make_blocks && !inner.gang;
            levels.vector = !has_inner;
        }
        levels.vector |= !tile.is_empty() || self.latitude != Latitude::None && !has_inner;
        levels.gang &= !outer.any();
        levels.worker &= !outer.worker && tile.is_empty();

        let own = layout(nest[0]).map(|it| it.sizes.clone()).unwrap_or_default();
        let has_own_gangs = self.latitude == Latitude::Full && tile.is_empty();
        let tiled = tile.iter().copied().reduce(i64::saturating_mul);
        let sizes = &mut self.sizes;
        sizes.gangs = sizes.gangs.take().or(own.gangs.filter(|_| has_own_gangs));
        sizes.workers = sizes.workers.or(own.workers);
        sizes.vector = sizes.vector.or(tiled).or(own.vector);
        let asked = counted.directive.as_ref().map_or(1, |it| it.collapse as usize);
        let may_reorder = nest.len() > asked && tile.is_empty();
        MappedLoop {
            label: counted.label,
            span: nest[0].span,
            levels,
            collapse: nest.len(),
            fastest: if may_reorder { self.along_memory(nest) } else { nest.len() - 1 },
            tile,
            is_automatic,
        }
    }

    /// Under `kernels`, gangs and lanes on each of two nested loops make tiles too.
    fn tile(&self, nest: &[&Stmt]) -> Vec<i64> {
        let written = layout(nest[0]).map(|it| it.tile.clone()).unwrap_or_default();
        let sizes = match nest {
            [_, .., last] if written.is_empty() && said(last).gang => {
                let lanes = |it: &&Stmt| match said(it).vector {
                    true => layout(it)?.sizes.vector,
                    false => Some(1),
                };
                nest.iter().rev().map(lanes).collect()
            }
            _ if written.len() == nest.len() => written,
            _ => Vec::new(),
        };
        let usual = |axis| if axis == 0 { WARP } else { USUAL_WORKERS };
        sizes.iter().enumerate().map(|(axis, size)| size.unwrap_or(usual(axis))).collect()
    }

    /// The loop that most references follow along memory. Of equals, the innermost.
    fn along_memory(&self, nest: &[&Stmt]) -> usize {
        let survey = Survey::of(std::slice::from_ref(nest[0]));
        let followers = |level: &usize| {
            let contiguous =
                survey.references.iter().filter_map(|it| match self.program.notation {
                    Notation::Parentheses => it.subscripts.first()?.as_ref(),
                    Notation::Brackets => it.subscripts.last()?.as_ref(),
                });
            contiguous.filter(|it| matches!(it.term(*level).integer(), Some(1 | -1))).count()
        };
        (0..nest.len()).max_by_key(followers).unwrap_or_default()
    }

    fn finish(self) -> Mapping {
        let used = self.loops.iter().fold(Levels::default(), |all, it| all.with(it.levels));
        let vector = match (used.vector, used.worker) {
            (false, _) => 1,
            (true, true) => self.sizes.vector.unwrap_or(WARP),
            (true, false) => self.sizes.vector.unwrap_or(USUAL_VECTOR),
        }
        .min(Cuda::MOST_THREADS);
        let workers = if used.worker { self.sizes.workers.unwrap_or(USUAL_WORKERS) } else { 1 };
        Mapping {
            loops: self.loops,
            gangs: self.sizes.gangs,
            workers: workers.min(Cuda::MOST_THREADS / vector) as u32,
            vector: vector as u32,
        }
    }
}

/// What stands in the way of proving that a loop's iterations are independent.
pub enum Obstacle {
    /// One iteration hands it to the next.
    Scalar(Var),
    Call,
    Exit,
    /// One iteration may touch what another writes.
    Array(Rc<str>),
}

pub fn obstacle(stmt: &Stmt, counted: &For) -> Option<Obstacle> {
    let mut carried = &assigned(&counted.body) & &exposed(&counted.body);
    for reduction in counted.directive.iter().flat_map(|it| &it.reductions) {
        carried.remove(&reduction.var);
    }
    let is_break = |kind: &StmtKind| matches!(kind, StmtKind::Break(it) if *it == counted.label);
    if contains(&counted.body, is_break)
        || escapes(&counted.body).iter().any(|it| *it != counted.label)
    {
        return Some(Obstacle::Exit);
    } else if contains(&counted.body, |kind| {
        matches!(kind, StmtKind::Call(_) | StmtKind::Library(_))
    }) {
        return Some(Obstacle::Call);
    } else if let Some(var) = carried.first() {
        return Some(Obstacle::Scalar(*var));
    }
    let mut claimed = [stmt.clone()];
    walk_mut(&mut claimed, &mut |it| {
        if let StmtKind::For(each) = &mut it.kind {
            let mode = (each.label == counted.label).then_some(LoopMode::Independent);
            each.directive.get_or_insert_default().mode = mode;
        }
    });
    contested(&claimed[0]).first().map(|place| Obstacle::Array(place.view.name.clone()))
}
