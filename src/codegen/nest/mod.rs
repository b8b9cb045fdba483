//! A nest reports its footprint, then runs as one of two functions: a checked one, or a fast one
//! whose references are bare pointers and whose innermost loops may use SIMD.

mod footprint;
mod ticket;

pub use ticket::Ticket;

use super::emitter::Emitter;
use super::loops::{CHUNK, Stretch};
use super::{Lowering, Mode};
use crate::analysis::{Accumulation, Nest, Simd, Treatment, identity};
use crate::ir::{BinaryOp, Comparison, Expr, For, Place, Reduction, Stmt, Type, Value, Var};
use std::rc::Rc;

/// Fewer iterations than this are quicker to check one by one than to report.
const WORTH_REPORTING: i64 = 16;
/// The same for a nest that only reads, inside another loop: its windows stay open.
const WORTH_REPORTING_OFTEN: i64 = 512;
/// And for one inside another loop whose work is counted alike either way.
const WORTH_REPORTING_TALLIED: i64 = 16;

pub struct InNest<'a> {
    pub nest: Rc<Nest<'a>>,
    /// `None` in the checked function.
    pub fast: Option<Fast>,
    /// The innermost of its levels that is open.
    pub level: usize,
    /// It has too few iterations to be worth a function.
    is_short: bool,
}

#[derive(Clone)]
pub struct Fast {
    lowering: Var,
    /// Each stream's address in the nest's first iteration, and in the present one.
    starts: Vec<Var>,
    pub pointers: Vec<Var>,
    /// Each loop's iteration number, once it has begun.
    counters: Vec<Option<Var>>,
}

/// A reduction's four running results. The first is the variable itself, and they move round by
/// one after each scalar iteration, so that iteration `k` always adds to result `k % 4`.
pub struct PartialSums {
    pub reduction: Reduction,
    pub lanes: [Var; 4],
    original: Expr,
}

fn is_fast(lowering: Var) -> Expr {
    Expr::compare(Comparison::NotEqual, lowering.into(), Expr::i32(Lowering::Checked as i32))
}

impl<'a> Emitter<'_, 'a> {
    pub fn nest(&mut self, stmt: &'a Stmt, nest: Nest<'a>, treatment: &Treatment) {
        let (root, trips) = (nest.levels[0].counted, nest.levels[0].trips.clone());
        if let Treatment::Price(strays) = treatment {
            self.report_footprint(&nest);
            self.touch(strays);
            let last = root.first.clone() + trips.convert(root.var.ty) * root.step.clone();
            return self.assign(root.var, &last);
        }
        let is_leaf = |level: &usize| nest.levels.iter().all(|it| it.chain.get(1) != Some(level));
        let leaves = (0..nest.levels.len()).filter(is_leaf);
        let iterations =
            self.bind(&leaves.fold(Expr::i64(0), |sum, level| sum + nest.iterations(level, 0)));
        let (nest, is_one_of_many) = (Rc::new(nest), self.tally.is_some());
        let least = match is_one_of_many {
            true if nest.is_tallied() => WORTH_REPORTING_TALLIED,
            true if !nest.references.iter().any(|it| it.writes()) => WORTH_REPORTING_OFTEN,
            _ => WORTH_REPORTING,
        };
        let is_long =
            Expr::compare(Comparison::GreaterOrEqual, iterations.clone(), Expr::i64(least));
        let in_place = |this: &mut Self| {
            this.count_level(&nest, 0, Expr::i64(1));
            this.nest = Some(InNest { nest: nest.clone(), fast: None, level: 0, is_short: true });
            this.level(0, None);
            this.nest = None;
        };
        match is_long.constant() {
            Some(Value::Bool(false)) => in_place(self),
            _ if self.sprint.is_some() => {
                self.expr(&is_long);
                self.drop_iteration_if();
                in_place(self)
            }
            None if is_one_of_many => self.when_seldom(&is_long, |this| {
                this.called_nest(stmt, &nest, iterations, Expr::bool(true));
                this.code().else_();
                in_place(this);
            }),
            _ => self.called_nest(stmt, &nest, iterations, is_long),
        }
    }

    fn called_nest(
        &mut self,
        stmt: &'a Stmt,
        nest: &Rc<Nest<'a>>,
        iterations: Expr,
        is_long: Expr,
    ) {
        let (root, trips) = (nest.levels[0].counted, nest.levels[0].trips.clone());
        let lowering = self.variable(&Expr::i32(Lowering::Checked as i32));
        let starts: Vec<Var> = nest.streams.iter().map(|_| self.scratch(Type::I32)).collect();
        self.when(&is_long.and_then(Expr::bool(self.module.mode != Mode::Plain)), |this| {
            this.enter(nest, lowering, &starts);
            this.code().else_();
            this.count_level(nest, 0, Expr::i64(1));
        });
        let size = match nest.levels.len() {
            1 => Expr::i64(CHUNK),
            _ => {
                let least =
                    Expr::i64(nest.levels[0].simd.as_ref().map_or(1, |_| Simd::WIDTH.into()));
                let share = Expr::i64(4 * CHUNK) * trips.clone() / iterations.max(Expr::i64(1));
                self.bind(&((share / least.clone()).max(Expr::i64(1)) * least))
            }
        };
        let interface = self.interface(stmt);
        let extra = [&[lowering], &starts[..]].concat();
        let checked = self
            .chunk_function(&interface, &[], |inner, chunk, _| inner.nest_body(nest, chunk, &[]));
        let types = vec![Type::I32; extra.len()];
        let fast = self.chunk_function(&interface, &types, |inner, chunk, extra| {
            inner.nest_body(nest, chunk, extra)
        });
        self.in_chunks(root, &trips, &size, |this, chunk| {
            this.when(&is_fast(lowering), |this| {
                this.call_chunk(fast, &interface, chunk, &extra);
                this.code().else_();
                this.call_chunk(checked, &interface, chunk, &[]);
            });
        });
    }

    /// `extra` is empty for the checked function.
    fn nest_body(&mut self, nest: &Rc<Nest<'a>>, chunk: [Var; 2], extra: &[Var]) {
        let fast = extra.split_first().map(|(lowering, starts)| Fast {
            lowering: *lowering,
            starts: starts.to_vec(),
            pointers: starts.iter().map(|_| self.scratch(Type::I32)).collect(),
            counters: vec![None; nest.levels.len()],
        });
        self.nest = Some(InNest { nest: nest.clone(), fast, level: 0, is_short: false });
        if nest.is_tallied() {
            self.begin_tally();
        }
        self.level(0, Some(chunk));
    }

    /// A loop inside a nest.
    pub fn inner_loop(&mut self, counted: &'a For) {
        let InNest { nest, level: outer, .. } = self.nest.as_ref().expect("it is inside a nest");
        let (nest, outer) = (nest.clone(), *outer);
        let Some(index) = nest.level_of(counted) else {
            let stretch = self.whole(counted, &counted.trips());
            return self.iterate(counted, &stretch, |_, _| {}, |_| {});
        };
        if nest.levels[outer].is_tallied {
            self.count_level(&nest, index, Expr::i64(1));
        }
        self.nest.iter_mut().for_each(|it| it.level = index);
        self.level(index, None);
        self.nest.iter_mut().for_each(|it| it.level = outer);
    }

    /// One of the nest's levels: a chunk of the outermost, or the whole of another.
    fn level(&mut self, index: usize, chunk: Option<[Var; 2]>) {
        let nest = self.nest.as_ref().expect("levels are inside nests").nest.clone();
        let level = &nest.levels[index];
        let counted = level.counted;
        let stretch = match chunk {
            Some(chunk) => self.chunk(counted, chunk),
            None => self.whole(counted, &level.trips),
        };
        let strides = self.aim_pointers(&nest, index, &stretch);
        let reductions = if level.is_innermost { Simd::partial_sums(counted) } else { Vec::new() };
        let sums: Vec<PartialSums> =
            reductions.into_iter().map(|it| self.begin_partial_sums(it)).collect();
        let advance = |this: &mut Self| {
            this.advance_pointers(&strides, 1);
            for PartialSums { lanes, .. } in &sums {
                [1, 2, 3, 0].into_iter().for_each(|lane| this.get(lanes[lane]));
                lanes.iter().rev().for_each(|lane| this.set(*lane));
            }
        };
        if let (Some(simd), Some(fast)) =
            (&level.simd, self.nest.as_ref().and_then(|it| it.fast.clone()))
        {
            let allowed = Expr::compare(
                Comparison::Equal,
                fast.lowering.into(),
                Expr::i32(Lowering::Simd as i32),
            );
            self.when(&allowed, |this| {
                let mut stretch = stretch.clone();
                if let Some([first, last]) = level.middle.clone() {
                    let edge = Stretch {
                        end: this.bind(&first.min(stretch.end.clone())),
                        ..stretch.clone()
                    };
                    this.iterate(counted, &edge, |_, _| {}, advance);
                    stretch.end = this.bind(&(last + Expr::i64(1)).min(stretch.end));
                }
                this.simd_loop(&nest, index, simd, &stretch, &sums)
            });
        }
        let InNest { fast, is_short, .. } = self.nest.as_ref().expect("levels are inside nests");
        let is_left_over = fast.is_some() && level.simd.is_some();
        if *is_short || is_left_over || !(level.is_innermost || level.is_tallied) {
            self.iterate(counted, &stretch, |_, _| {}, advance);
        } else {
            self.iterate_quickly(counted, &stretch, advance);
        }
        for PartialSums { reduction, lanes, original } in sums {
            let join = |a, b| Expr::binary(reduction.op, a, b);
            let [a, b, c, d] = lanes.map(Expr::from);
            self.assign(reduction.var, &join(original, join(join(a, b), join(c, d))));
        }
    }

    /// Returns the level's own streams: each one's pointer and its stride.
    pub fn aim_pointers(
        &mut self,
        nest: &Nest,
        level: usize,
        stretch: &Stretch,
    ) -> Vec<(Var, Expr)> {
        let Some(fast) = self.nest.as_mut().and_then(|it| it.fast.as_mut()) else {
            return Vec::new();
        };
        fast.counters[level] = Some(stretch.next);
        let fast = fast.clone();
        let own = nest.streams.iter().enumerate().filter(|(_, stream)| stream.level == level);
        let aim = |(index, stream): (usize, &crate::analysis::Stream)| {
            let narrow = |expr: &Expr| expr.clone().convert(Type::I32);
            let counters =
                nest.levels[level].chain.iter().filter_map(|outer| fast.counters[*outer]);
            let moves =
                counters.zip(&stream.strides).filter(|(_, stride)| stride.integer() != Some(0));
            let address = moves
                .fold(Expr::from(fast.starts[index]), |address, (counter, stride)| {
                    address + narrow(&counter.into()) * narrow(stride)
                });
            self.assign(fast.pointers[index], &address);
            (fast.pointers[index], self.bind(&narrow(&stream.strides[0])))
        };
        own.map(aim).collect()
    }

    pub fn advance_pointers(&mut self, strides: &[(Var, Expr)], iterations: u32) {
        for (pointer, stride) in strides {
            self.assign(
                *pointer,
                &(Expr::from(*pointer) + stride.clone() * Expr::i32(iterations as i32)),
            );
        }
    }

    fn begin_partial_sums(&mut self, reduction: Reduction) -> PartialSums {
        let Reduction { op, var } = reduction;
        let (original, start) =
            (self.bind(&var.into()), identity(op, var.ty).expect("a reduction has an identity"));
        self.assign(var, &start);
        let lanes = [var, self.variable(&start), self.variable(&start), self.variable(&start)];
        PartialSums { reduction, lanes, original }
    }

    /// The running pointer for this very occurrence of a place, and the bytes to add to it.
    pub fn stream(&self, place: &Place) -> Option<(Var, u32)> {
        let InNest { nest, fast, .. } = self.nest.as_ref()?;
        let (stream, offset) = nest.sure_slot(place)?;
        Some((fast.as_ref()?.pointers[stream], offset))
    }

    /// A running extreme ignores NaNs whichever way round it is written, as its SIMD lanes do.
    pub fn assignment(&mut self, stmt: &Stmt, var: Var, value: &Expr) {
        let extreme =
            Accumulation::of(stmt).filter(|it| matches!(it.op, BinaryOp::Min | BinaryOp::Max));
        let Some(Accumulation { op, value, .. }) = extreme else { return self.assign(var, value) };
        let value = self.bind(value);
        self.assign(var, &Expr::binary(op, var.into(), value));
    }
}
