//! States over an array's axes: runs of alike rows, each of them runs of alike elements.

use super::footprint::Span;
use super::{Cell, Cells};
use std::ops::Range;

/// A row with more runs than this keeps a state for each element instead.
const MOST_RUNS: usize = 512;
/// How far either way a ragged row is searched for a stretch.
const SEARCH_REACH: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Same(Cell),
    /// Each run's end, and what every position in it holds.
    Runs(Vec<(u64, Node)>),
    /// Only on the innermost axis.
    Each(Vec<Cell>),
}

pub struct Edit<'e> {
    pub to: &'e dyn Fn(Cell) -> Cell,
    /// For a region within one row, which of its elements change.
    pub only: Option<&'e [bool]>,
    pub counts: &'e mut [u64; Cell::STATES],
    pub all: &'e mut Cells,
    pub effort_left: &'e mut i64,
}

impl Edit<'_> {
    fn apply(&mut self, cell: &mut Cell, granules: u64) {
        self.counts[cell.index()] -= granules;
        if self.counts[cell.index()] == 0 {
            *self.all = *self.all & !Cells::only(*cell);
        }
        *cell = (self.to)(*cell);
        *self.all = *self.all | Cells::only(*cell);
        self.counts[cell.index()] += granules;
    }

    fn afford(&mut self, effort: u64) -> bool {
        *self.effort_left = self.effort_left.saturating_sub(effort as i64);
        *self.effort_left >= 0
    }
}

impl Node {
    /// Adds to those `found`, and stops when it has `all` that there are.
    pub fn cells(&self, region: &[Span], found: Cells, all: Cells) -> Cells {
        match self {
            _ if found == all => found,
            Node::Same(cell) => found | Cells::only(*cell),
            Node::Runs(runs) => crossed(runs, region[0])
                .fold(found, |found, (_, inner)| inner.cells(&region[1..], found, all)),
            Node::Each(cells) => region[0]
                .positions()
                .fold(found, |found, at| found | Cells::only(cells[at as usize])),
        }
    }

    /// Stops, and returns false, when `visit` does.
    pub fn pieces(
        &self,
        region: &[Span],
        wanted: Cells,
        outer: &mut Vec<Span>,
        visit: &mut dyn FnMut(Cell, &[Span]) -> bool,
    ) -> bool {
        let mut descend = |span, inner: &Node| {
            outer.push(span);
            let goes_on = inner.pieces(&region[1..], wanted, outer, visit);
            outer.pop();
            goes_on
        };
        match self {
            Node::Runs(runs) => crossed(runs, region[0]).all(|(span, inner)| descend(span, inner)),
            Node::Each(cells) => region[0]
                .positions()
                .all(|at| descend(Span::run(at, 1), &Node::Same(cells[at as usize]))),
            Node::Same(cell) => !wanted.has(*cell) || visit(*cell, &[outer, region].concat()),
        }
    }

    pub fn stretch(&self, extents: &[u64], position: u64, alike: Cells) -> (Cell, Range<u64>) {
        match self {
            Node::Same(cell) => (*cell, 0..extents.iter().product()),
            Node::Runs(runs) => {
                let pitch: u64 = extents[1..].iter().product();
                let (row, index) =
                    (position / pitch, runs.partition_point(|(end, _)| *end <= position / pitch));
                if let (end, Node::Same(cell)) = runs[index] {
                    return (cell, start_of(runs, index) * pitch..end * pitch);
                }
                let (cell, range) = runs[index].1.stretch(&extents[1..], position % pitch, alike);
                (cell, row * pitch + range.start..row * pitch + range.end)
            }
            Node::Each(cells) => {
                let (before, after) = cells.split_at(position as usize);
                let reach = |side: &mut dyn Iterator<Item = &Cell>| {
                    side.take(SEARCH_REACH).take_while(|it| alike.has(**it)).count() as u64
                };
                (
                    after[0],
                    position - reach(&mut before.iter().rev())
                        ..position + 1 + reach(&mut after[1..].iter()),
                )
            }
        }
    }

    /// `weight` is how many alike rows this node stands for.
    pub fn update(&mut self, extents: &[u64], region: &[Span], weight: u64, edit: &mut Edit) {
        if let Node::Same(cell) = self {
            let is_whole = edit.only.is_none()
                && region.iter().zip(extents).all(|(span, extent)| span.count == *extent);
            if is_whole || (edit.to)(*cell) == *cell {
                return edit.apply(cell, weight * extents.iter().product::<u64>());
            }
            *self = Node::Runs(vec![(extents[0], Node::Same(*cell))]);
        }
        let span = region[0];
        if let Node::Runs(runs) = self {
            let is_ragged =
                (span.step > 1 && span.count > 1) || edit.only.is_some() || runs.len() > MOST_RUNS;
            if extents.len() > 1 || !is_ragged {
                let parts = if span.step == 1 { Span { count: 1, ..span } } else { span };
                let length = if span.step == 1 { span.count } else { 1 };
                for first in parts.positions() {
                    if span.step > 1 && !edit.afford(1) {
                        break;
                    }
                    update_runs(runs, first..first + length, extents, region, weight, edit);
                }
                if let [(_, Node::Same(cell))] = runs[..] {
                    *self = Node::Same(cell);
                }
                return;
            }
            if !edit.afford(extents[0]) {
                return;
            }
            *self = Node::Each(spell_out(runs));
        }
        self.update_each(span, weight, edit);
    }

    fn update_each(&mut self, span: Span, weight: u64, edit: &mut Edit) {
        let Node::Each(cells) = self else { return };
        edit.afford(span.count);
        for (index, position) in span.positions().enumerate() {
            if edit.only.is_none_or(|only| only[index]) {
                edit.apply(&mut cells[position as usize], weight);
            }
        }
        // Looking for runs is only worth it after work on much of the row.
        if span.count * 8 < cells.len() as u64 {
            return;
        }
        let most = MOST_RUNS.min(4 + cells.len() / 16);
        let ends = cells.chunk_by(|a, b| a == b).scan(0, |end, run| {
            *end += run.len() as u64;
            Some((*end, Node::Same(run[0])))
        });
        let runs: Vec<_> = ends.take(most + 1).collect();
        match runs.len() {
            1 => *self = Node::Same(cells[0]),
            count if count <= most => *self = Node::Runs(runs),
            _ => {}
        }
    }
}

fn start_of(runs: &[(u64, Node)], index: usize) -> u64 {
    index.checked_sub(1).map_or(0, |before| runs[before].0)
}

/// The runs that a span has positions in, with those positions.
fn crossed(runs: &[(u64, Node)], span: Span) -> impl Iterator<Item = (Span, &Node)> {
    let indices = runs.partition_point(|(end, _)| *end <= span.first)
        ..=runs.partition_point(|(end, _)| *end < span.end());
    indices.filter_map(move |index| {
        Some((span.within(start_of(runs, index)..runs[index].0)?, &runs[index].1))
    })
}

fn update_runs(
    runs: &mut Vec<(u64, Node)>,
    range: Range<u64>,
    extents: &[u64],
    region: &[Span],
    weight: u64,
    edit: &mut Edit,
) {
    let (first, end) = (split(runs, range.start), split(runs, range.end));
    for index in first..end {
        let rows = runs[index].0 - start_of(runs, index);
        runs[index].1.update(&extents[1..], &region[1..], weight * rows, edit);
    }
    let (low, high) = (first.saturating_sub(1), (end + 1).min(runs.len()));
    let mut kept = low;
    for index in low + 1..high {
        kept += usize::from(runs[kept].1 != runs[index].1);
        runs.swap(kept, index);
    }
    runs.drain(kept + 1..high);
}

/// Makes a run start at a position, and returns that run's index.
fn split(runs: &mut Vec<(u64, Node)>, position: u64) -> usize {
    let index = runs.partition_point(|(end, _)| *end <= position);
    if start_of(runs, index) == position {
        return index;
    }
    runs.insert(index, (position, runs[index].1.clone()));
    index + 1
}

fn spell_out(runs: &[(u64, Node)]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (end, node) in runs {
        if let Node::Same(cell) = node {
            cells.resize(*end as usize, *cell);
        }
    }
    cells
}
