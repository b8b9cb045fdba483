//! What threads that take turns need in order to behave as if they ran side by side. Only
//! `analysis` makes these calls.

use super::{Cuda, Library, Pointees, Role};
use crate::ir::Var;

/// Each is listed with its arguments, then its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// `I32 lane, value`: puts aside that lane's value of the variable.
    Keep(Var),
    /// `I32 lane → value`.
    Recall(Var),
    /// `I32`: this thread of the block runs what follows. Made only while races are watched for.
    Become,
    /// The block's threads have met, or each warp's have. Made only while races are watched for.
    Met { whole_block: bool },
    /// `I32 arrived, I32 absent`: not all of a block's threads have come to a barrier.
    Diverged,
    /// `I64 more, I64 blocks, I64 threads`: along an axis, the kernel's guard would let so many
    /// more indices through than the grid has.
    Missed { axis: usize },
    /// `I64`: a forecast follows one block, which stands for this many.
    Sample,
    /// `Pointer`: the blocks that a forecast does not follow may reach any part of this.
    Reaches { writes: bool },
    /// Opens a launch, and is never made: which of the program's `written` kernels this is.
    Written(usize),
}

impl Lane {
    /// In a block, or a team.
    pub const MOST: i32 = Cuda::MOST_THREADS as i32;

    pub(super) fn behaviour(self) -> (Role, Pointees) {
        match self {
            Lane::Missed { .. } | Lane::Sample => (Role::Traffic, Pointees::Ignored),
            Lane::Reaches { writes: true } => (Role::Skipped, Pointees::Written),
            Lane::Reaches { writes: false } => (Role::Skipped, Pointees::Read),
            _ => (Role::Skipped, Pointees::Ignored),
        }
    }
}

impl From<Lane> for Library {
    fn from(function: Lane) -> Library {
        Library::Lane(function)
    }
}
