//! What directives ask for, whichever language or standard spelled them.

use super::{BinaryOp, Block, Expr, Geometry, Layout, Span, Var, View};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    Host,
    Device,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Side::Host => "host",
            Side::Device => "device",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Direction {
    ToDevice,
    ToHost,
}

/// A structured region: its clauses act on entry and again on exit.
#[derive(Clone, Debug)]
pub struct DataRegion {
    /// The clauses act only if this holds on entry.
    pub condition: Option<Expr>,
    pub clauses: Vec<Clause>,
    pub body: Block,
    /// Where copies back to the host are shown.
    pub end: Span,
}

/// A directive that stands alone. Its `if` clause is an ordinary `If` around it.
#[derive(Clone, Debug)]
pub struct DataDirective {
    pub verb: DataVerb,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataVerb {
    /// Takes `CopyIn` and `Create`.
    Enter,
    /// Takes `CopyOut`, and `Create` for `delete`.
    Exit { finalize: bool },
    /// Takes `CopyIn` for `device` and `CopyOut` for `self`.
    Update { if_present: bool },
}

/// One item of one data clause.
#[derive(Clone, Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    pub item: DataItem,
    pub origin: Origin,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClauseKind {
    Copy,
    CopyIn,
    CopyOut,
    Create,
    Present,
    /// Uses it if it is present, and otherwise does nothing.
    NoCreate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Written,
    /// Added by the rules for data that no clause names.
    Implicit,
    /// Written, and asking for device memory that starts as zeros.
    Zeroing,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DataItem {
    Scalar(Var),
    Section(Section),
    /// A Fortran element, written with no colon. The rule sets read it differently.
    Element(Section),
    /// All of the allocation that a pointer is in, for data whose bounds the text does not give.
    Allocation(Expr),
    /// What each pointer in a table points to: the same `I64` bytes of each, or else all of its
    /// allocation. The table needs a clause of its own.
    Rows {
        table: Box<DataItem>,
        bytes: Option<Range>,
    },
}

/// A box of elements: one range for each dimension of the view.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub view: Rc<View>,
    pub ranges: Vec<Range>,
}

/// Subscripts `first` to `last`, both `I64`. Empty if `last` is the smaller.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub first: Expr,
    pub last: Expr,
}

/// A combined construct such as `parallel loop` is one of these around a loop with a directive.
/// Its `private` goes to the loop, and its `reduction` to both.
#[derive(Clone, Debug)]
pub struct Compute {
    pub kind: ComputeKind,
    /// The body runs on the host, and nothing is copied, unless this holds.
    pub condition: Option<Expr>,
    pub clauses: Vec<Clause>,
    pub default: Option<DefaultClause>,
    /// An `I32`, for `Threads` only.
    pub threads: Option<Expr>,
    pub geometry: Geometry,
    pub private: Vec<DataItem>,
    pub firstprivate: Vec<DataItem>,
    pub reductions: Vec<Reduction>,
    pub body: Block,
    /// Where copies back to the host are shown: the closing directive, or else the opening one.
    pub end: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComputeKind {
    Parallel,
    Serial,
    Kernels,
    /// Not on the device at all: a team of threads on the host's cores.
    Threads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultClause {
    Present,
    None,
}

#[derive(Clone, Debug, Default)]
pub struct LoopDirective {
    /// `None` if the directive does not say.
    pub mode: Option<LoopMode>,
    /// How many tightly nested loops, starting with this one, the directive covers.
    pub collapse: u32,
    pub private: Vec<DataItem>,
    pub reductions: Vec<Reduction>,
    /// These are reduced in place.
    pub reduced_arrays: Vec<DataItem>,
    /// `lastprivate` scalars, which get their last value because the iterations run in order.
    pub kept_in_order: Vec<DataItem>,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopMode {
    Independent,
    Auto,
    Sequential,
    /// Its iterations are shared among the host threads of the team that reaches it.
    Shared,
}

/// `op` is `Add`, `Multiply`, `Min`, `Max`, `And`, `Or` or `Xor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reduction {
    pub op: BinaryOp,
    pub var: Var,
}

impl Side {
    pub fn other(self) -> Side {
        match self {
            Side::Host => Side::Device,
            Side::Device => Side::Host,
        }
    }
}

impl Direction {
    pub fn destination(self) -> Side {
        match self {
            Direction::ToDevice => Side::Device,
            Direction::ToHost => Side::Host,
        }
    }
}

impl ClauseKind {
    pub fn copies(self, direction: Direction) -> bool {
        match direction {
            Direction::ToDevice => matches!(self, ClauseKind::Copy | ClauseKind::CopyIn),
            Direction::ToHost => matches!(self, ClauseKind::Copy | ClauseKind::CopyOut),
        }
    }
}

impl DataItem {
    /// A pointer into the memory that it names. A table's rows have none.
    pub fn base(&self) -> Option<&Expr> {
        match self {
            DataItem::Section(section) | DataItem::Element(section) => Some(&section.view.base),
            DataItem::Allocation(pointer) => Some(pointer),
            DataItem::Scalar(_) | DataItem::Rows { .. } => None,
        }
    }
}

impl Section {
    /// Every element, or `None` if an extent is unknown.
    pub fn whole(view: &Rc<View>) -> Option<Section> {
        let ranges = view.dimensions.iter().map(|dimension| {
            let last = dimension.lower.clone() + dimension.extent.clone()? - Expr::i64(1);
            Some(Range { first: dimension.lower.clone(), last })
        });
        Some(Section { view: view.clone(), ranges: ranges.collect::<Option<_>>()? })
    }
}
