//! Turns each CUDA launch into a kernel of ordinary loops.
//!
//! Threads that never meet become a parallel nest, as OpenACC's do. Those that share memory or wait
//! for each other take turns, a block at a time.

mod flat;
mod memory;
mod phases;
mod thread;

use super::Purpose;
use super::bounds::rewrite_bodies;
use super::effects::{Vars, assigned, contains, read_in};
use super::lanes::{Crew, Lanes, Pace};
use super::nest::Nest;
use super::survey::Survey;
use crate::ir::{
    BinaryOp, Block, Coordinate, Cuda, Diagnostic, Expr, For, Grid, Lane, Library, LoopDirective,
    LoopMode, Program, Span, Stmt, StmtKind, Type, Var, Written, walk,
};
use memory::Memory;
use std::rc::Rc;

/// A launch's size and one thread's place in it, all `I32`, along x, y and z.
pub struct Shape {
    span: Span,
    blocks: [Expr; 3],
    threads: [Expr; 3],
    block: [Var; 3],
    thread: [Var; 3],
}

pub fn lower(program: &mut Program, purpose: &Purpose) -> Result<(), Vec<Diagnostic>> {
    let is_grid = |kind: &StmtKind| matches!(kind, StmtKind::Grid(_));
    if !program.procedures.iter().any(|it| contains(&it.body, is_grid)) {
        return Ok(());
    }
    let (original, mut errors) = (Rc::new(program.clone()), Vec::new());
    rewrite_bodies(program, &mut |program, _, body| {
        Lowering { program, original: &original, purpose, errors: &mut errors }.block(body)
    });
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

struct Lowering<'a> {
    program: &'a mut Program,
    original: &'a Rc<Program>,
    purpose: &'a Purpose<'a>,
    errors: &'a mut Vec<Diagnostic>,
}

impl Lowering<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            if let StmtKind::Grid(grid) = stmt.kind {
                match self.launch(*grid, stmt.span) {
                    Ok(lowered) => block.extend(lowered),
                    Err(error) => self.errors.push(error),
                }
            } else {
                stmt.blocks_mut().for_each(|inner| self.block(inner));
                block.push(stmt);
            }
        }
    }

    fn launch(&mut self, mut grid: Grid, span: Span) -> Result<Block, Diagnostic> {
        let mut host = Block::new();
        let mut bind = |value: &mut Expr| {
            if value.constant().is_none() {
                let var = self.program.temporary(value.ty());
                let value = std::mem::replace(value, var.into());
                host.push(Stmt::new(span, StmtKind::Assign(var, value)));
            }
        };
        let sizes = grid.blocks.iter_mut().chain(&mut grid.threads).chain([&mut grid.shared_bytes]);
        sizes.chain(&mut grid.call.arguments).for_each(&mut bind);
        let [mut blocks, mut threads] =
            [&grid.blocks, &grid.threads].map(|all| all.clone().map(|it| it.convert(Type::I32)));
        blocks.iter_mut().chain(&mut threads).for_each(&mut bind);
        let [block, thread] = [(); 2].map(|()| [(); 3].map(|()| self.program.temporary(Type::I32)));
        let shape = Shape { span, blocks, threads, block, thread };

        let mut body = thread::code(self.program, self.original, &grid.call, &shape)?;
        let memory = Memory::take_from(self.program, &mut body, &grid.shared_bytes, span);
        thread::write_out(self.program, &mut body, Default::default());
        let shared_bytes = memory.shared_bytes();
        let mut kernel = self.kernel(body, memory, &shape, &grid);
        let written = Written::Grid(grid.clone().into(), self.original.clone());
        super::kernel::keep(self.program, written, &mut kernel, span);

        let is_allowed = self.program.temporary(Type::Bool);
        let asked = [&grid.blocks[..], &grid.threads, &[shared_bytes]].concat();
        host.push(Library::from(Cuda::Configure).call(span, asked, vec![is_allowed]));
        let then = vec![Stmt::new(span, StmtKind::Launch(kernel))];
        let launch = StmtKind::If { condition: is_allowed.into(), then, otherwise: Block::new() };
        host.push(Stmt::new(span, launch));
        Ok(host)
    }

    fn kernel(&mut self, mut body: Block, memory: Memory, shape: &Shape, grid: &Grid) -> Block {
        let meets = memory.is_shared() || contains(&body, thread::is_warp_call);
        let is_forecast = matches!(self.purpose, Purpose::Forecast);
        if meets && !is_forecast {
            let pace = if self.purpose.races(shape.span) { Pace::ByWarp } else { Pace::Loose };
            let mut lanes = Lanes::new(self.program, shape.span);
            let lane = lanes.lane;
            let (own, [before, after]) = memory.settle(lanes.program, Some(lane));
            if pace == Pace::Loose
                && let whole = [&own[..], &body].concat()
                && let Some(phases) = phases::lower(lanes.program, whole, shape, lane)
            {
                return [before, self.block_loops(phases, shape), after].concat();
            }
            let exit = thread::take_exit(&mut body);
            let start = [shape.unravel(shape.thread, &shape.threads, lane.into()), own].concat();
            let crew = Crew { first: Expr::i32(0), end: product(&shape.threads, Type::I32), pace };
            lanes.common.extend(shape.block);
            let turns = lanes.run([start, body].concat(), exit, &crew);
            return [before, self.each_block(turns, shape, pace), after].concat();
        }
        let (own, [before, after]) = memory.settle(self.program, None);
        let loops = flat::loops(self.program, body.clone(), shape);
        if is_forecast && (meets || !Nest::can_cover(&loops)) {
            return [before, own, self.sample(body, shape, grid), after].concat();
        }
        [before, own, loops, after].concat()
    }

    /// One for each axis, so that subscripts are linear in them.
    fn block_loops(&mut self, mut body: Block, shape: &Shape) -> Block {
        for (axis, (var, count)) in shape.block.iter().zip(&shape.blocks).enumerate() {
            if axis == 0 || count.integer() != Some(1) {
                let bounds = [Expr::i32(0), count.clone() - Expr::i32(1)];
                body = vec![shape.counted(self.program, *var, bounds, LoopMode::Independent, body)];
            }
        }
        body
    }

    fn each_block(&mut self, turns: Block, shape: &Shape, pace: Pace) -> Block {
        let (number, count) =
            (self.program.temporary(Type::I64), product(&shape.blocks, Type::I64));
        let last = count - Expr::i64(1);
        let (which, mode) = match pace {
            Pace::Loose => (number.into(), LoopMode::Independent),
            _ => (last.clone() - number.into(), LoopMode::Sequential),
        };
        let body = [shape.unravel(shape.block, &shape.blocks, which), turns].concat();
        vec![shape.counted(self.program, number, [Expr::i64(0), last], mode, body)]
    }

    /// A forecast follows the middle block for its work, and takes the arrays as wholes.
    fn sample(&mut self, body: Block, shape: &Shape, grid: &Grid) -> Block {
        let call = |function: Lane, argument| {
            Library::from(function).call(shape.span, vec![argument], Vec::new())
        };
        let mut reached = Vec::new();
        let arguments = grid.call.arguments.iter().filter(|it| it.ty() == Type::Pointer);
        for reference in Survey::of(&body).references {
            let roots = origins(&reference.place.view.base, &body, &mut Vars::new());
            let roots = roots.unwrap_or_else(|| arguments.clone().collect());
            reached.extend(roots.into_iter().map(|root| (reference.writes(), root.clone())));
        }
        if contains(&body, |kind| matches!(kind, StmtKind::Call(_))) {
            reached.extend(arguments.flat_map(|it| [(false, it.clone()), (true, it.clone())]));
        }
        let mut sample = Block::new();
        for writes in [false, true] {
            for (index, it) in reached.iter().enumerate() {
                let is_first = it.0 == writes && !reached[..index].contains(it);
                sample.extend(is_first.then(|| call(Lane::Reaches { writes }, it.1.clone())));
            }
        }
        sample.push(call(Lane::Sample, product(&shape.blocks, Type::I64)));
        for (var, blocks) in shape.block.iter().zip(&shape.blocks) {
            let middle = (blocks.clone() - Expr::i32(1)) / Expr::i32(2);
            sample.push(Stmt::new(shape.span, StmtKind::Assign(*var, middle)));
        }
        let lane = self.program.temporary(Type::I32);
        let body = [shape.unravel(shape.thread, &shape.threads, lane.into()), body].concat();
        let lanes = [Expr::i32(0), product(&shape.threads, Type::I32) - Expr::i32(1)];
        sample.push(shape.counted(self.program, lane, lanes, LoopMode::Sequential, body));
        sample
    }
}

/// The pointers, the same for every thread, that one in the body is an offset from.
fn origins<'a>(pointer: &'a Expr, body: &'a Block, seen: &mut Vars) -> Option<Vec<&'a Expr>> {
    let root = pointer.root();
    if read_in(root).is_disjoint(&assigned(body)) {
        return Some(vec![root]);
    }
    let values = match root {
        Expr::Var(var) if !seen.insert(*var) => Vec::new(),
        Expr::Var(var) => {
            let mut setters = Vec::new();
            walk(body, &mut |stmt| {
                setters.extend(stmt.targets().contains(var).then_some(&stmt.kind))
            });
            let value = |kind: &'a StmtKind| {
                if let StmtKind::Assign(_, it) = kind { Some(it) } else { None }
            };
            setters.into_iter().map(value).collect::<Option<_>>()?
        }
        Expr::Select(_, a, b) => vec![&**a, b],
        _ => return None,
    };
    let each = values.into_iter().map(|value| origins(value, body, seen));
    Some(each.collect::<Option<Vec<_>>>()?.concat())
}

fn product(sizes: &[Expr; 3], ty: Type) -> Expr {
    sizes.iter().fold(Expr::number(ty, 1), |product, size| product * size.clone().convert(ty))
}

impl Shape {
    fn value(&self, coordinate: Coordinate, axis: usize) -> Expr {
        let (var, count) = match coordinate {
            Coordinate::Threads => return self.threads[axis].clone(),
            Coordinate::Blocks => return self.blocks[axis].clone(),
            Coordinate::Thread => (self.thread[axis], &self.threads[axis]),
            Coordinate::Block => (self.block[axis], &self.blocks[axis]),
        };
        if count.integer() == Some(1) { Expr::i32(0) } else { var.into() }
    }

    /// Sets x, y and z from a number in which x varies fastest.
    fn unravel(&self, vars: [Var; 3], sizes: &[Expr; 3], mut number: Expr) -> Block {
        let mut block = Block::new();
        for (var, size) in vars.into_iter().zip(sizes).filter(|it| it.1.integer() != Some(1)) {
            let size = size.clone().convert(number.ty());
            let index = Expr::binary(BinaryOp::Remainder, number.clone(), size.clone());
            block.push(Stmt::new(self.span, StmtKind::Assign(var, index.convert(Type::I32))));
            number = number / size;
        }
        block
    }

    fn counted(
        &self,
        program: &mut Program,
        var: Var,
        [first, last]: [Expr; 2],
        mode: LoopMode,
        body: Block,
    ) -> Stmt {
        let directive = Some(LoopDirective { mode: Some(mode), collapse: 1, ..Default::default() });
        let (label, step) = (program.label(), Expr::number(var.ty, 1));
        let counted = For { label, var, first, last, step, body, directive };
        Stmt::new(self.span, StmtKind::For(counted.into()))
    }
}
