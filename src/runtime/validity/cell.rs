//! The state of one element, and sets of such states.

use crate::ir::Side;
use crate::trace::Held;
use std::ops::{BitAnd, BitOr, Not};

/// Two bits for what each side holds, and two for the side, if any, that is owed the newest value:
/// the one that would need a copy before reading it, however well the directives were placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells(u64);

const HELD: [Held; 4] = [Held::Absent, Held::Unset, Held::Current, Held::Stale];
const OWED_FIELD: usize = 2;

/// The states in which a field has a value.
const WITH: [[u64; 4]; 3] = {
    let (mut masks, mut cell) = ([[0; 4]; 3], 0);
    while cell < Cell::STATES {
        masks[0][cell & 3] |= 1 << cell;
        masks[1][cell >> 2 & 3] |= 1 << cell;
        masks[2][cell >> 4] |= 1 << cell;
        cell += 1;
    }
    masks
};

impl Cell {
    pub const STATES: usize = 48;

    /// Just allocated on one side.
    pub fn fresh(side: Side) -> Cell {
        Cell(0).holding(side, Held::Unset)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn on(self, side: Side) -> Held {
        HELD[usize::from(self.0 >> (2 * side as u8) & 3)]
    }

    pub fn holding(self, side: Side, held: Held) -> Cell {
        self.with(side as usize, held as u8)
    }

    pub fn written(self, side: Side) -> Cell {
        let other = if self.on(side.other()) == Held::Absent { Held::Absent } else { Held::Stale };
        self.perhaps_written(side).holding(side.other(), other)
    }

    /// Leaves both sides free to read it, so that a guess never raises a false alarm.
    pub fn perhaps_written(self, side: Side) -> Cell {
        match self.on(side) {
            Held::Absent => self,
            _ => self.holding(side, Held::Current).owed(side.other()),
        }
    }

    pub fn copied_to(self, side: Side) -> Cell {
        self.holding(side, self.on(side.other()))
    }

    pub fn owed(self, side: Side) -> Cell {
        self.with(OWED_FIELD, 1 + side as u8)
    }

    pub fn paid_to(self, side: Side) -> Cell {
        if Cells::owed_to(side).has(self) { self.with(OWED_FIELD, 0) } else { self }
    }

    fn with(self, field: usize, value: u8) -> Cell {
        Cell(self.0 & !(3 << (2 * field)) | value << (2 * field))
    }
}

impl Cells {
    pub const NONE: Cells = Cells(0);

    pub fn only(cell: Cell) -> Cells {
        Cells(1 << cell.0)
    }

    pub fn matching(test: impl Fn(Cell) -> bool) -> Cells {
        Cells(
            (0..Cell::STATES as u8)
                .fold(0, |mask, cell| mask | u64::from(test(Cell(cell))) << cell),
        )
    }

    pub fn held(side: Side, held: Held) -> Cells {
        Cells(WITH[side as usize][held as usize])
    }

    pub fn owed_to(side: Side) -> Cells {
        Cells(WITH[OWED_FIELD][1 + side as usize])
    }

    /// Those that a write from this side would leave as they are.
    pub fn already_written(side: Side) -> Cells {
        let behind =
            Cells::held(side.other(), Held::Stale) | Cells::held(side.other(), Held::Absent);
        Cells::held(side, Held::Current) & behind & Cells::owed_to(side.other())
    }

    pub fn has(self, cell: Cell) -> bool {
        self.meets(Cells::only(cell))
    }

    pub fn meets(self, other: Cells) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Cells) -> bool {
        !self.meets(!other)
    }

    /// One word for what a side holds of elements in these states.
    pub fn summary(self, side: Side) -> Held {
        let worst_first = [Held::Stale, Held::Current, Held::Unset];
        worst_first
            .into_iter()
            .find(|held| self.meets(Cells::held(side, *held)))
            .unwrap_or(Held::Absent)
    }
}

impl BitOr for Cells {
    type Output = Cells;
    fn bitor(self, other: Cells) -> Cells {
        Cells(self.0 | other.0)
    }
}

impl BitAnd for Cells {
    type Output = Cells;
    fn bitand(self, other: Cells) -> Cells {
        Cells(self.0 & other.0)
    }
}

impl Not for Cells {
    type Output = Cells;
    fn not(self) -> Cells {
        Cells(!self.0)
    }
}
