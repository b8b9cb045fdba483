//! Which side holds the newest value of each element of an allocation.
//!
//! Elements are kept as boxes, so the interior of a million-cell grid is one entry. A row too
//! ragged for that falls back to a state for each element.

mod cell;
mod footprint;
mod tree;

pub use cell::{Cell, Cells};
pub use footprint::Footprint;

use footprint::Span;
use std::ops::Range;
use tree::{Edit, Node};

/// A shorter stride is a step through a row, not from one row to the next.
const SHORTEST_ROW: u64 = 8;
/// An array in more pieces than this is not worth reshaping.
const MOST_PIECES: usize = 64;
/// A row of marks in more runs than this is quicker to take an element at a time.
const MOST_MARKED_RUNS: usize = 5;

#[derive(Clone)]
pub struct Validity {
    /// The bytes that share one state.
    granule: i64,
    /// In granules, outermost first.
    extents: Vec<u64>,
    root: Node,
    /// How many granules are in each state.
    counts: [u64; Cell::STATES],
    all: Cells,
    /// Elements and rows that may still be dealt with one at a time. Below zero, nothing here can
    /// be trusted.
    effort_left: i64,
}

impl PartialEq for Validity {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
    }
}

impl Validity {
    pub fn new(granule: u32, extents: Vec<u64>, cell: Cell, effort: i64) -> Validity {
        let mut counts = [0; Cell::STATES];
        counts[cell.index()] = extents.iter().product();
        Validity {
            granule: granule.into(),
            extents,
            root: Node::Same(cell),
            counts,
            all: Cells::only(cell),
            effort_left: effort,
        }
    }

    /// Another of the same shape, all in one state.
    pub fn filled(&self, cell: Cell, effort: i64) -> Validity {
        Validity::new(self.granule as u32, self.extents.clone(), cell, effort)
    }

    pub fn bytes(&self) -> i64 {
        self.extents.iter().product::<u64>() as i64 * self.granule
    }

    /// Whether a footprint covers the whole of each element that it touches.
    pub fn fits(&self, footprint: &Footprint) -> bool {
        footprint.is_in_units_of(self.granule)
    }

    pub fn is_exhausted(&self) -> bool {
        self.effort_left < 0
    }

    pub fn counts(&self) -> [u64; Cell::STATES] {
        self.counts
    }

    /// The states found anywhere in the allocation.
    pub fn all(&self) -> Cells {
        self.all
    }

    pub fn cells(&mut self, footprint: &Footprint) -> Cells {
        let regions = self.regions(footprint);
        regions.iter().fold(Cells::NONE, |found, region| self.root.cells(region, found, self.all))
    }

    /// The parts of a footprint that are in one of the `wanted` states, up to `most` of them.
    pub fn find(
        &mut self,
        footprint: &Footprint,
        wanted: Cells,
        most: usize,
    ) -> Vec<(Cell, Footprint)> {
        let mut found = Vec::new();
        for region in self.regions(footprint) {
            self.root.pieces(&region, wanted, &mut Vec::new(), &mut |cell, piece| {
                found.push((cell, Footprint::of_region(piece, &self.extents, self.granule)));
                found.len() < most
            });
            if found.len() >= most {
                break;
            }
        }
        found
    }

    pub fn change(&mut self, footprint: &Footprint, to: &dyn Fn(Cell) -> Cell) {
        for region in self.regions(footprint) {
            self.edit(&region, to, None);
        }
    }

    pub fn change_all(&mut self, to: &dyn Fn(Cell) -> Cell) {
        let region: Vec<Span> = self.extents.iter().map(|extent| Span::run(0, *extent)).collect();
        self.edit(&region, to, None);
    }

    /// Changes the bytes from `start` on whose mark is set. Each mark stands for `each` bytes.
    pub fn change_marked(
        &mut self,
        start: i64,
        marks: &[u8],
        each: i64,
        to: &dyn Fn(Cell) -> Cell,
    ) {
        let (granule, row) = (self.granule, self.extents[self.extents.len() - 1] as i64);
        let (mut first, end) = (start / granule, (start + marks.len() as i64 * each) / granule);
        let (mut flags, changing) = (Vec::new(), Cells::matching(|cell| to(cell) != cell));
        while first < end {
            let count = (row - first % row).min(end - first);
            let own = &marks[((first * granule - start).max(0) / each) as usize..];
            flags.clear();
            if granule < each {
                flags.extend((0..count).map(|index| own[(index * granule / each) as usize] != 0));
            } else {
                let firsts = own.chunks((granule / each) as usize).take(count as usize);
                flags.extend(firsts.map(|marks| marks[0] != 0));
            }
            let runs = flags.chunk_by(|a, b| a == b).scan(first, |at, run| {
                let start = std::mem::replace(at, *at + run.len() as i64);
                Some((run[0], start..*at))
            });
            let runs = Vec::from_iter(runs.take(MOST_MARKED_RUNS + 1));
            if runs.len() > MOST_MARKED_RUNS {
                for region in self.regions(&Footprint::bytes(first * granule, count * granule)) {
                    self.edit(&region, to, Some(&flags));
                }
            } else {
                for (_, run) in runs.into_iter().filter(|(is_marked, _)| *is_marked) {
                    let bytes = (run.end - run.start) * granule;
                    let footprint = Footprint::bytes(run.start * granule, bytes);
                    if self.cells(&footprint).meets(changing) {
                        self.change(&footprint, to);
                    }
                }
            }
            first += count;
        }
    }

    /// The state at a byte, and the bytes around it that are all in one of the `alike` states.
    pub fn stretch(&self, offset: i64, alike: Cells) -> (Cell, Range<i64>) {
        let (cell, range) = self.root.stretch(&self.extents, (offset / self.granule) as u64, alike);
        (cell, range.start as i64 * self.granule..range.end as i64 * self.granule)
    }

    /// A flat array that is swept row by row takes that shape, so that the sweep is one box.
    fn adopt_rows(&mut self, footprint: &Footprint) {
        let ([length], Some(pitch)) = (&self.extents[..], footprint.row_pitch()) else { return };
        let (length, row) = (*length, (pitch / self.granule) as u64);
        if pitch % self.granule != 0 || row < SHORTEST_ROW || length % row != 0 || length / row < 2
        {
            return;
        }
        let pieces = self.find(
            &Footprint::bytes(0, length as i64 * self.granule),
            !Cells::NONE,
            MOST_PIECES + 1,
        );
        if pieces.len() <= MOST_PIECES {
            *self = Validity::new(
                self.granule as u32,
                vec![length / row, row],
                pieces[0].0,
                self.effort_left,
            );
            pieces.iter().for_each(|(cell, piece)| self.change(piece, &|_| *cell));
        }
    }

    fn regions(&mut self, footprint: &Footprint) -> Vec<Vec<Span>> {
        self.adopt_rows(footprint);
        let mut regions = Vec::new();
        footprint.regions(&self.extents, self.granule, &mut self.effort_left, &mut regions);
        regions
    }

    fn edit(&mut self, region: &[Span], to: &dyn Fn(Cell) -> Cell, only: Option<&[bool]>) {
        let mut edit = Edit {
            to,
            only,
            counts: &mut self.counts,
            all: &mut self.all,
            effort_left: &mut self.effort_left,
        };
        self.root.update(&self.extents, region, 1, &mut edit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Side;

    /// Random strided footprints, against one state for each element.
    #[test]
    fn boxes_agree_with_a_plain_array() {
        let mut seed = 7_u64;
        let mut random = |below: i64| {
            seed = seed
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (seed >> 33) as i64 % below
        };
        for extents in [vec![120], vec![10, 12], vec![4, 5, 6]] {
            let mut validity = Validity::new(8, extents, Cell::fresh(Side::Host), i64::MAX);
            let mut plain = [Cell::fresh(Side::Host); 120];
            for _ in 0..4000 {
                let strides = [1, -1, 2, 3, 6, 12, -12, 13, 24, 30, 0];
                let loops: Vec<_> = (0..random(4))
                    .map(|_| (8 * strides[random(11) as usize], 1 + random(7)))
                    .collect();
                let footprint = Footprint::new(8 * random(120), 8, loops);
                if footprint.range().start < 0 || footprint.range().end > 960 {
                    continue;
                }
                let mut elements = Vec::new();
                footprint.each_run(&mut |run| {
                    elements.extend(run.step_by(8).map(|byte| byte as usize / 8))
                });
                let expected =
                    Cells::matching(|cell| elements.iter().any(|index| plain[*index] == cell));
                assert_eq!(validity.cells(&footprint), expected, "{footprint:?}");
                for (cell, piece) in validity.find(&footprint, expected, usize::MAX) {
                    piece.each_run(&mut |run| {
                        assert!(run.step_by(8).all(|byte| plain[byte as usize / 8] == cell))
                    });
                }
                let (side, copy) = ([Side::Host, Side::Device][random(2) as usize], random(3) == 0);
                let to = |cell: Cell| if copy { cell.copied_to(side) } else { cell.written(side) };
                if random(8) == 0 {
                    let marks: Vec<u8> =
                        (0..240).map(|mark| elements.contains(&(mark / 2)).into()).collect();
                    validity.change_marked(0, &marks, 4, &to);
                } else {
                    validity.change(&footprint, &to);
                }
                elements.iter().for_each(|index| plain[*index] = to(plain[*index]));
                assert_eq!(validity.all(), Cells::matching(|cell| plain.contains(&cell)));
                let probe = random(120);
                let (cell, stretch) =
                    validity.stretch(8 * probe, Cells::matching(|it| it == plain[probe as usize]));
                assert!(
                    stretch.contains(&(8 * probe))
                        && stretch.step_by(8).all(|byte| plain[byte as usize / 8] == cell)
                );
            }
        }
    }
}
