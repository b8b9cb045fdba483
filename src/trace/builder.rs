//! Writes a trace, folding what repeats so that a million steps stay a few nodes.

use super::pool::Pool;
use super::{ArrayId, Node, Op, OpKind, Trace};
use crate::ir::Line;

/// The longest run of nodes that is recognised as a repeating pattern.
const LONGEST_PATTERN: usize = 12;
/// Host work is merged with earlier work from its line, up to this many operations back.
const MERGE_REACH: usize = 32;
/// Once the trace has this many nodes, steps go through a [`Pool`].
const EXACT_NODES: usize = 50_000;
pub const MOST_NODES: usize = 500_000;
/// The nodes are counted after this many operations, or a sixteenth of their number if that is more.
const CENSUS_GAP: usize = 4096;

#[derive(Default)]
pub struct TraceBuilder {
    names: Vec<String>,
    top: Level,
    open: Option<OpenLoop>,
    /// When they were last counted, and the operations since.
    nodes: usize,
    uncounted: usize,
}

struct OpenLoop {
    line: Line,
    steps: Level,
    /// The latest steps, which are not among those yet.
    pool: Option<Pool>,
    step: Option<Level>,
}

#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    /// Nodes before this index stay as they are, because a mark counts them.
    floor: usize,
}

/// A place in the trace. It lasts until the step or loop around it ends, or until
/// [`TraceBuilder::repeat_since`] is given an earlier mark.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

impl TraceBuilder {
    pub fn name(&mut self, name: &str) -> ArrayId {
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        ArrayId(index as u32)
    }

    pub fn push(&mut self, op: Op) {
        let level = self.level();
        if !level.merge_host_work(op) {
            level.push(Node::Op(op));
            self.uncounted += 1;
        }
        if self.uncounted > CENSUS_GAP.max(self.nodes / 16) {
            let open = self.open.iter().flat_map(|it| it.step.iter().chain([&it.steps]));
            self.nodes = open.chain([&self.top]).map(|level| size(&level.nodes)).sum();
            self.uncounted = 0;
        }
    }

    pub fn is_full(&self) -> bool {
        self.nodes > MOST_NODES
    }

    /// Ends the step under way, if there is one. Nothing may be pushed before the next begins.
    pub fn end_step(&mut self) {
        if let Some(open) = &mut self.open
            && let Some(step) = open.step.take()
        {
            if self.nodes < EXACT_NODES {
                return open.drained().push(Node::Step(step.nodes));
            }
            let mut next = Some(Pool::of(step.nodes));
            if let Some(pool) = &mut open.pool {
                next = next.and_then(|next| pool.take_in(next));
            }
            if next.is_some() {
                open.drained();
                open.pool = next;
            }
        }
    }

    pub fn begin_loop(&mut self, line: Line) {
        self.open = Some(OpenLoop { line, steps: Level::default(), pool: None, step: None });
    }

    pub fn begin_step(&mut self) {
        if let Some(open) = &mut self.open {
            open.step = Some(Level::default());
        }
    }

    pub fn end_loop(&mut self) {
        self.end_step();
        if let Some(mut open) = self.open.take()
            && !open.drained().nodes.is_empty()
        {
            self.top.nodes.push(Node::Loop { line: open.line, steps: open.steps.nodes });
            self.top.floor = self.top.nodes.len();
        }
    }

    /// The step under way turns out to have been only the loop's last test.
    pub fn end_loop_before_step(&mut self) {
        let test = self.open.as_mut().and_then(|open| open.step.take());
        self.end_loop();
        self.top.nodes.extend(test.into_iter().flat_map(|step| step.nodes));
    }

    pub fn mark(&mut self) -> Mark {
        let level = self.level();
        level.floor = level.nodes.len();
        Mark(level.floor)
    }

    /// Everything since the mark happens `more` times again.
    pub fn repeat_since(&mut self, mark: Mark, more: u64) {
        let level = self.level();
        let body = level.nodes.split_off(mark.0);
        if !body.is_empty() {
            level.nodes.push(Node::Repeat { count: more + 1, body });
        }
        level.floor = level.nodes.len();
    }

    pub fn finish(mut self) -> Trace {
        self.end_loop();
        Trace { names: self.names, nodes: self.top.nodes, wasted: Vec::new() }
    }

    fn level(&mut self) -> &mut Level {
        match &mut self.open {
            Some(OpenLoop { step: Some(level), .. }) => level,
            Some(open) => open.drained(),
            None => &mut self.top,
        }
    }
}

fn size(nodes: &[Node]) -> usize {
    let inside = nodes.iter().map(|node| match node {
        Node::Op(_) => 0,
        Node::Repeat { body, .. } | Node::Loop { steps: body, .. } | Node::Step(body) => size(body),
    });
    nodes.len() + inside.sum::<usize>()
}

impl OpenLoop {
    /// Its steps, with those of the pool.
    fn drained(&mut self) -> &mut Level {
        self.pool.take().into_iter().flat_map(Pool::steps).for_each(|it| self.steps.push(it));
        &mut self.steps
    }
}

impl Level {
    /// Between two device operations, the host's work is summed by line.
    fn merge_host_work(&mut self, op: Op) -> bool {
        if !matches!(op.kind, OpKind::Host(_) | OpKind::Shared { .. }) {
            return false;
        }
        for node in self.nodes[self.floor..].iter_mut().rev().take(MERGE_REACH) {
            let Node::Op(earlier) = node else { break };
            let (work, more) = match (&mut earlier.kind, op.kind) {
                (OpKind::Host(work), OpKind::Host(more)) => (work, more),
                (OpKind::Shared { work, threads }, OpKind::Shared { work: more, threads: now })
                    if *threads == now =>
                {
                    (work, more)
                }
                (OpKind::Host(_) | OpKind::Shared { .. } | OpKind::Holds { .. }, _) => continue,
                _ => break,
            };
            if earlier.line == op.line {
                work.add(more);
                return true;
            }
        }
        false
    }

    /// The newest node waits unfolded, since a repeat or host work may still be growing.
    fn push(&mut self, node: Node) {
        if let Some(Node::Repeat { count, body }) = self.nodes[self.floor..].last_mut()
            && body.len() == 1
            && body[0] == node
        {
            *count += 1;
            return;
        }
        let repeats_last = self.nodes[self.floor..].last() == Some(&node);
        if !repeats_last {
            while self.fold_tail() {}
        }
        self.nodes.push(node);
        if repeats_last {
            self.fold_tail();
        }
    }

    fn fold_tail(&mut self) -> bool {
        let free = &mut self.nodes[self.floor..];
        for length in 1..=LONGEST_PATTERN.min(free.len().saturating_sub(1)) {
            let (head, tail) = free.split_at_mut(free.len() - length);
            let kept = self.floor + head.len();
            if let Some(Node::Repeat { count, body }) = head.last_mut()
                && body == tail
            {
                *count += 1;
                self.nodes.truncate(kept);
                return true;
            }
            if head.ends_with(tail) {
                let body = self.nodes.split_off(kept);
                self.nodes.truncate(kept - length);
                self.nodes.push(Node::Repeat { count: 2, body });
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::{Work, ops};

    fn launch(number: u32) -> Op {
        Op { line: Line { file: 0, number }, kind: OpKind::Kernel(Work::default()), queue: None }
    }

    /// Step `k` launches line 1, and line 2 as well if `extra(k)`.
    fn trace(steps: u64, extra: impl Fn(u64) -> bool) -> Trace {
        let mut builder = TraceBuilder::default();
        builder.begin_loop(Line::default());
        for step in 1..=steps {
            builder.end_step();
            builder.begin_step();
            builder.push(launch(1));
            if extra(step) {
                builder.push(launch(2));
            }
        }
        builder.finish()
    }

    #[test]
    fn periodic_steps_fold_to_a_few_nodes() {
        for period in [1, 2, 3, 7, 500] {
            let trace = trace(20_001, |step| step % period == 0);
            assert!(trace.steps().unwrap().all.len() <= 5, "period {period}");
        }
    }

    #[test]
    fn steps_of_uneven_work_take_bounded_room_and_keep_their_totals() {
        let flops = |step: u64| step * step % 1009;
        let mut builder = TraceBuilder::default();
        builder.begin_loop(Line::default());
        for step in 0..200_000 {
            builder.end_step();
            builder.begin_step();
            let work = Work { flops: flops(step), single_flops: step % 2, ..Work::default() };
            builder.push(Op { kind: OpKind::Kernel(work), ..launch(1) });
        }
        let trace = builder.finish();
        assert!(size(&trace.nodes) < EXACT_NODES + 3 * CENSUS_GAP);
        assert_eq!(trace.steps().unwrap().count(), 200_000);
        let mut sum = Work::default();
        for op in ops(&trace.nodes) {
            let OpKind::Kernel(work) = op.kind else { panic!("{op:?}") };
            sum.add(work);
        }
        assert_eq!((sum.flops, sum.single_flops), ((0..200_000).map(flops).sum(), 100_000));
    }

    #[test]
    fn folding_keeps_every_step_in_its_place() {
        let extra = |step: u64| step.is_multiple_of(5) || step.is_multiple_of(7) || step == 333;
        let trace = trace(1000, extra);
        let steps = trace.steps().unwrap();
        assert_eq!(steps.count(), 1000);
        let mut so_far = 0;
        for step in 1..=1000 {
            let launches = 1 + usize::from(extra(step));
            so_far += launches;
            assert_eq!(ops(steps.step(step)).count(), launches, "step {step}");
            assert_eq!(ops(&steps.first(step)).count(), so_far, "step {step}");
        }
    }
}
