//! A small picture of one array, as one memory held it.

use crate::ir::{Element, Notation, Side};
use serde::{Deserialize, Serialize};

/// An array of numbers, as a run used it. A flat one that was swept as a grid has two extents, and
/// so has a table of equal rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArrayShape {
    pub name: String,
    /// Along memory first.
    pub extents: Vec<u64>,
    /// In the same order. One that is not listed is 0.
    pub lower: Vec<i64>,
    pub notation: Notation,
}

impl ArrayShape {
    pub fn elements(&self) -> u64 {
        self.extents.iter().product()
    }

    /// Of a probe in this plane, as the program writes them.
    pub fn subscripts(&self, probe: &Probe, mut plane: u64) -> Vec<i64> {
        let mut subscripts = probe.subscripts.to_vec();
        for (axis, extent) in self.extents.iter().enumerate().skip(2) {
            let at = if self.notation == Notation::Brackets { 0 } else { axis };
            subscripts.insert(at, self.lower.get(axis).unwrap_or(&0) + (plane % extent) as i64);
            plane /= extent;
        }
        subscripts
    }

    /// The plane that an element lies in, if it is one of this array's.
    pub fn plane_of(&self, element: &Element) -> Option<u64> {
        let (name, length) = element.pictured_in.as_ref()?;
        let is_own = *name == self.name && *length == self.elements() && element.index < *length;
        is_own.then(|| element.index / self.extents.iter().take(2).product::<u64>())
    }

    /// How many pictures of two dimensions it would take.
    pub fn planes(&self) -> u64 {
        self.extents.iter().skip(2).product()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub side: Side,
    /// How many [beats](super::Totals::beats) had ended when it was taken.
    pub beat: u64,
    /// The step in which its newest values were computed. Set-up is step 0.
    pub step: u64,
    /// The array's extents: across the picture, which is along memory, then down it.
    pub extents: [u64; 2],
    pub width: u32,
    pub height: u32,
    /// Row by row. Level 0 is `low`, [`Picture::TOP`] is `high`.
    pub levels: Vec<u8>,
    pub low: f64,
    pub high: f64,
    /// Each pixel's exact value, if there is only one row or very few pixels.
    pub values: Vec<f64>,
    /// Exact values on a fixed lattice, the same in every picture of a run.
    pub probes: Vec<Probe>,
}

/// So that an `Rc` of one equals itself at once, even if it holds a NaN.
impl Eq for Picture {}

impl Picture {
    pub const TOP: u8 = 254;
    /// The level of a value that is not finite, as all unset memory is.
    pub const NOT_A_NUMBER: u8 = 255;

    /// Whether no value is finite, so that `low` and `high` mean nothing.
    pub fn is_garbage(&self) -> bool {
        self.levels.iter().all(|&level| level == Picture::NOT_A_NUMBER)
    }
}

/// A cell and its four neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// Counted from 0, across and down.
    pub position: [u32; 2],
    /// As the program writes them.
    pub subscripts: [i64; 2],
    /// In the order of [`Probe::OFFSETS`].
    pub values: [f64; 5],
    /// What the program's stencil gives for these values, if nothing else goes into it.
    pub next: Option<f64>,
}

impl Probe {
    /// Across and down from the cell: itself, left, right, above, below.
    pub const OFFSETS: [[i64; 2]; 5] = crate::analysis::NEIGHBOURS;
}
