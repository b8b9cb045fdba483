//! A request in, a report out: compile, forecast, run, compare and price.

mod audit;
mod compare;
mod example;
mod exhibit;
mod facts;
mod inspect;
mod knobs;
mod notes;
mod pairs;
mod pipeline;
pub mod repair;
mod report;
mod request;
mod shipped;
mod sizing;
mod verdict;

pub use crate::analysis::{Rules, Stencil, StencilPiece};
pub use crate::runtime::{
    Camera, Coverage, Executor, Input, Outcome, OutputFile, Progress, Rehearsal, Status, Subject,
};
pub use audit::{Audit, AuditRow, Saving, Standing};
pub use compare::{Difference, OutputDifference, Reference, compare};
pub use example::Example;
pub use exhibit::{Control, Exhibit, Scene};
pub use facts::{in_words, other_role};
pub use inspect::inspect;
pub use knobs::{Dial, Knobs, Roles};
pub use notes::{Note, notes};
pub use pairs::{Pair, Reading};
pub use pipeline::{execute, forecast, run, stencil};
pub use report::{Report, ReportedFinding, ReportedSeconds};
pub use request::Request;
pub use sizing::{Effort, compared_size, expected_steps, is_within_patience, pictured_size};
pub use verdict::{Answer, Scope, Verdict, has_tiled_rival, ratio};
