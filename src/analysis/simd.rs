//! Decides which loops of a nest run four iterations at a time.
//!
//! That is usually an innermost loop. An outer one does where that suits memory better, or where
//! the loops inside cannot: each lane then goes through them in step with the others, as the threads
//! of a warp do. This covers what the text can show. Whether arrays overlap, and whether their
//! strides are what was assumed, is checked on entry to the nest.

use super::affine::is_harmless;
use super::effects::{Effects, Vars, assigned, exposed, is_loop};
use super::nest::Nest;
use super::reduction::only_accumulates;
use crate::ir::{BinaryOp, Expr, For, Lane, Library, Reduction, Stmt, StmtKind, Type, Var, walk};

pub struct Simd {
    /// Each lane keeps its own running result.
    pub reductions: Vec<Reduction>,
    /// Assigned before they are read, in every iteration. Those that only subscripts use are left
    /// out, since streams stand in for them.
    pub privates: Vars,
    /// A private's last value is wanted, so the last iteration must run as scalar code.
    pub keeps_last: bool,
}

impl Simd {
    /// How many iterations run at once.
    pub const LANES: u32 = 4;
    /// How many run in one trip round the loop.
    pub const WIDTH: u32 = 2 * Simd::LANES;

    /// Inner loops come first, and give way to an outer one that does better.
    pub fn choose(nest: &mut Nest, effects: &Effects) {
        for level in (0..nest.levels.len()).rev() {
            if (nest.levels[level].is_innermost || does_better(nest, level))
                && let Some(simd) = Simd::of(nest, level, effects)
            {
                let inside = nest.levels.iter_mut().filter(|it| it.chain.contains(&level));
                inside.for_each(|it| it.simd = None);
                nest.levels[level].simd = Some(simd);
            }
        }
    }

    fn of(nest: &Nest, level: usize, effects: &Effects) -> Option<Simd> {
        let (counted, is_innermost) = (nest.levels[level].counted, nest.levels[level].is_innermost);
        let body = &counted.body;
        let (assigned, exposed) = (assigned(body), exposed(body));
        let reductions = assigned.intersection(&exposed).map(|var| {
            let reduction = Reduction { op: only_accumulates(body, *var)?, var: *var };
            let is_partial = is_innermost && Simd::partial_sums(counted).contains(&reduction);
            (!Simd::rounds(reduction) || is_partial).then_some(reduction)
        });
        let reductions: Vec<Reduction> = reductions.collect::<Option<_>>()?;
        let valued = &valued(body, &assigned & &exposed) & &assigned;
        let privates = &assigned - &exposed;
        let mut varying = assigned;
        varying.insert(counted.var);
        let check = Check { nest, level, varying, valued };
        if !check.block(body) || leaves_early(counted) {
            return None;
        }
        let mut lasting = privates.iter().filter(|var| effects.outlives(counted, **var)).peekable();
        let keeps_last = lasting.peek().is_some();
        let sure = || body.iter().take_while(|it| !jumps(it));
        lasting.all(|var| sure().any(|stmt| stmt.targets().contains(var))).then(|| Simd {
            reductions,
            privates: &privates & &check.valued,
            keeps_last,
        })
    }

    /// The loop's declared reductions whose result depends on their order. Scalar and SIMD code
    /// both keep one partial result a lane for these, so that they round alike.
    pub fn partial_sums(counted: &For) -> Vec<Reduction> {
        let declared = counted.directive.iter().flat_map(|directive| &directive.reductions);
        let folds = |it: &&Reduction| {
            Simd::rounds(**it) && only_accumulates(&counted.body, it.var) == Some(it.op)
        };
        declared.filter(folds).copied().collect()
    }

    /// Whether all that it does is set variables whose values SIMD code has no use for.
    pub fn is_idle(stmt: &Stmt, is_valued: &dyn Fn(Var) -> bool) -> bool {
        match &stmt.kind {
            StmtKind::Assign(var, _) => !is_valued(*var),
            StmtKind::If { .. } => stmt.blocks().flatten().all(|it| Simd::is_idle(it, is_valued)),
            _ => false,
        }
    }

    pub fn rounds(reduction: Reduction) -> bool {
        reduction.var.ty.is_float() && matches!(reduction.op, BinaryOp::Add | BinaryOp::Multiply)
    }

    /// Whether it is the same in every iteration, and can be worked out before the loop.
    pub fn is_invariant(expr: &Expr, varying: &Vars) -> bool {
        is_harmless(expr)
            && !expr.any(&|part| matches!(part, Expr::Var(var) if varying.contains(var)))
    }
}

fn loads(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part, Expr::Load(_)))
}

fn jumps(stmt: &Stmt) -> bool {
    !crate::ir::escapes(std::slice::from_ref(stmt)).is_empty()
}

fn leaves_early(counted: &For) -> bool {
    crate::ir::escapes(&counted.body).iter().any(|label| *label != counted.label)
}

/// Whether it is long enough, and the loops inside are scalar, short, or have more to gather.
fn does_better(nest: &Nest, level: usize) -> bool {
    let is_short = |level: usize| {
        nest.levels[level].trips.integer().is_some_and(|trips| trips < Simd::WIDTH.into())
    };
    let (mut here, mut below) = (0, 0);
    for (index, stream) in nest.streams.iter().enumerate() {
        let chain = &nest.levels[stream.level].chain;
        if let Some(inner) = nest.simd_level(stream.level).filter(|it| !is_short(*it))
            && chain.contains(&level)
        {
            here += usize::from(nest.is_gathered(index, level));
            below += usize::from(nest.is_gathered(index, inner));
        }
    }
    let mut is_any_scalar = false;
    walk(&nest.levels[level].counted.body, &mut |stmt| {
        let is_leaf = is_loop(&stmt.kind)
            && !stmt.blocks().any(|inner| super::effects::contains(inner, is_loop));
        is_any_scalar |= is_leaf && !is_in_simd(nest, stmt, &is_short);
    });
    !is_short(level) && (here < below || (here == below && is_any_scalar))
}

fn is_in_simd(nest: &Nest, inner: &Stmt, is_short: &dyn Fn(usize) -> bool) -> bool {
    let levels = nest.levels.iter().enumerate();
    levels.filter(|(level, it)| it.simd.is_some() && !is_short(*level)).any(|(_, it)| {
        let mut found =
            matches!(&inner.kind, StmtKind::For(own) if std::ptr::eq(&**own, it.counted));
        walk(&it.counted.body, &mut |stmt| found |= std::ptr::eq(stmt, inner));
        found
    })
}

/// Adds the variables whose values the block stores or tests, and those that they are made from.
fn valued(block: &[Stmt], mut vars: Vars) -> Vars {
    loop {
        let known = vars.len();
        walk(block, &mut |stmt| {
            let value = match &stmt.kind {
                StmtKind::Assign(var, value) if vars.contains(var) || loads(value) => {
                    vars.insert(*var);
                    value
                }
                StmtKind::For(counted) if vars.contains(&counted.var) => &counted.first,
                StmtKind::If { condition, .. }
                    if !Simd::is_idle(stmt, &|var| vars.contains(&var)) =>
                {
                    condition
                }
                StmtKind::Store(_, value) => value,
                StmtKind::Library(call) if call.arguments.len() == 2 => &call.arguments[1],
                _ => return,
            };
            each_value(value, &mut |var| _ = vars.insert(var));
        });
        if vars.len() == known {
            return vars;
        }
    }
}

fn each_value(expr: &Expr, visit: &mut dyn FnMut(Var)) {
    match expr {
        Expr::Var(var) => visit(*var),
        Expr::Load(_) => {}
        _ => expr.each_operand(&mut |operand| each_value(operand, visit)),
    }
}

struct Check<'n> {
    nest: &'n Nest<'n>,
    level: usize,
    varying: Vars,
    valued: Vars,
}

impl Check<'_> {
    fn block(&self, block: &[Stmt]) -> bool {
        block.iter().all(|stmt| self.stmt(stmt) && stmt.blocks().all(|inner| self.block(inner)))
    }

    fn stmt(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Assign(var, value) => !self.valued.contains(var) || self.expr(value),
            StmtKind::Store(place, value) => {
                let moves = |(stream, _)| self.nest.stride(stream, self.level).integer() != Some(0);
                place.ty.bytes() >= 4
                    && self.nest.slot(place).is_some_and(moves)
                    && self.expr(value)
            }
            StmtKind::If { condition, .. } => {
                Simd::is_idle(stmt, &|var| self.valued.contains(&var)) || self.expr(condition)
            }
            StmtKind::For(counted) => {
                let is_fixed = |expr: &Expr| Simd::is_invariant(expr, &self.varying);
                let bounds = [&counted.first, &counted.last, &counted.step];
                (self.nest.level_of(counted).is_some() || bounds.into_iter().all(is_fixed))
                    && counted.step.integer().is_some_and(|step| step != 0)
                    && (!self.valued.contains(&counted.var) || self.expr(&counted.first))
            }
            StmtKind::Library(call) => {
                // Only in its own loop do threads have neighbouring lanes.
                let own = &self.nest.levels[self.level].counted.body;
                own.iter().any(|it| std::ptr::eq(it, stmt))
                    && match call.function {
                        Library::Lane(Lane::Become) => true,
                        Library::Lane(Lane::Keep(var) | Lane::Recall(var)) => {
                            self.expr(&var.into())
                        }
                        _ => false,
                    }
            }
            StmtKind::Loop { .. } | StmtKind::Block { .. } => true,
            StmtKind::Break(_) | StmtKind::Continue(_) => true,
            _ => false,
        }
    }

    fn expr(&self, expr: &Expr) -> bool {
        if matches!(expr.ty(), Type::I64 | Type::Pointer) {
            return false;
        }
        let has_instruction = match expr {
            _ if Simd::is_invariant(expr, &self.varying) => return true,
            Expr::Load(place) => return place.ty.bytes() >= 4 && self.nest.slot(place).is_some(),
            Expr::Binary(op, _, divisor) if op.divides() => {
                divisor.ty().is_float() || divisor.integer().is_some_and(|n| n > 0)
            }
            Expr::Power(base, exponent) => {
                exponent.integer().is_some_and(|n| n > 0 || base.ty().is_float())
            }
            Expr::Binary(
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::SignedShiftRight,
                _,
                count,
            ) => Simd::is_invariant(count, &self.varying),
            Expr::Math(..) => false,
            _ => true,
        };
        let mut operands = true;
        expr.each_operand(&mut |operand| operands = operands && self.expr(operand));
        has_instruction && operands
    }
}
