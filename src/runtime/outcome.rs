//! What came of a forecast or a run, before any machine prices it.

use super::{Camera, OutputFile, Race, Subject};
use crate::ir::{Diagnostic, Direction, Knob, Severity};
use crate::trace::{ArrayId, ArrayShape, Bytes, Held, Inspection, OpKind, Sample, Trace, tally};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Finished,
    Failed,
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Coverage {
    Complete,
    /// Why a forecast could not follow the whole run.
    Partial(String),
}

/// What the runtime hands back when a module has ended.
pub struct Ending {
    pub outcome: Outcome,
    /// The run stopped here, to be started over.
    pub race: Option<Race>,
    pub camera: Option<Camera>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    pub coverage: Coverage,
    /// A forecast prints nothing.
    pub stdout: String,
    pub stderr: String,
    pub files: Vec<OutputFile>,
    /// It stopped at its first read of [`Input::Later`](super::Input::Later).
    pub needs_input: bool,
    /// It read a timer or counted cores, so another machine needs another run, not just new prices.
    pub consulted_machine: bool,
    pub trace: Trace,
    /// Of the launch that was in focus.
    pub inspection: Option<Box<Inspection>>,
    /// In the order that they were made.
    pub arrays: Vec<ArrayShape>,
    /// In the order that they happened.
    pub findings: Vec<Diagnostic>,
    pub knobs: Vec<Knob>,
    /// The most memory in use at once, on both sides together.
    pub peak_memory: Bytes,
}

impl Outcome {
    pub fn rejected(findings: Vec<Diagnostic>) -> Outcome {
        Outcome {
            status: Status::Rejected,
            coverage: Coverage::Complete,
            stdout: String::new(),
            stderr: String::new(),
            files: Vec::new(),
            needs_input: false,
            consulted_machine: false,
            trace: Trace::default(),
            inspection: None,
            arrays: Vec::new(),
            findings,
            knobs: Vec::new(),
            peak_memory: Bytes(0),
        }
    }

    pub fn sample(&self) -> Option<&Sample> {
        self.inspection.as_ref()?.sample.as_ref()
    }

    /// The middle plane of an array.
    pub fn subject(&self, array: &str) -> Option<Subject> {
        let shape = self.arrays.iter().find(|it| it.name == array)?.clone();
        Some(Subject { plane: shape.planes() / 2, shape })
    }

    /// The array most worth seeing: a result that comes back, or else one that the device writes,
    /// or else one that crosses the bus. Of equals, the largest, and then the first.
    pub fn main_array(&self) -> Option<&ArrayShape> {
        self.arrays.iter().rev().max_by_key(|shape| {
            let id = self.trace.array(&shape.name);
            let ever = |is: &dyn Fn(OpKind) -> Option<ArrayId>| {
                id.is_some() && tally(&self.trace.nodes, &|op| is(op.kind) == id)
            };
            let copied = |way| {
                ever(&|kind| match kind {
                    OpKind::Copy { array, direction, .. } if direction == way => Some(array),
                    _ => None,
                })
            };
            let written = ever(&|kind| match kind {
                OpKind::Holds { array, holding } if holding.host == Held::Stale => Some(array),
                _ => None,
            });
            let returns = written && copied(Direction::ToHost);
            (returns, written, copied(Direction::ToDevice), shape.elements())
        })
    }

    /// What stopped the program, or else the first thing that made its answer wrong.
    pub fn fault(&self) -> Option<&Diagnostic> {
        let mut errors = self.findings.iter().filter(|found| found.severity == Severity::Error);
        if self.status == Status::Failed { errors.next_back() } else { errors.next() }
    }
}
