//! What running one version of a program showed, and how two versions compare.

use super::is_alike;
use crate::ir::{Diagnostic, Line, Severity, SourceFile};
use crate::model::{Machine, Seconds, Times};
use crate::simulator::{Coverage, Outcome, Status};
use crate::syntax::edit::{carried, hunks};
use crate::trace::{Held, Node, OpKind, Totals, Traffic, plural};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Of its output with that of the same text with its directives ignored. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Agreement {
    Same,
    /// There is no such run, or it prints nothing.
    Unknown,
    Differs,
}

/// A trial in brief.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub status: Status,
    pub errors: usize,
    pub warnings: usize,
    pub output: Agreement,
    /// Array copies in both directions.
    pub copies: Traffic,
    /// The copies are those of the size asked for, not of the smaller run.
    pub is_full_size: bool,
}

#[derive(Clone)]
pub struct Trial {
    pub sources: Vec<SourceFile>,
    /// Errors, then warnings, of the forecast and the run together.
    pub faults: Vec<Diagnostic>,
    pub status: Status,
    /// It was given up, still running.
    pub is_endless: bool,
    pub stdout: String,
    pub output: Agreement,
    pub small: Cost,
    /// If the forecast is complete.
    pub full: Option<Cost>,
    pub uses: Uses,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub copies: Traffic,
    pub time: Seconds,
}

/// Names are in lower case, and are those that arrays were made under.
#[derive(Clone, Default)]
pub struct Uses {
    pub launches: bool,
    pub copying_lines: BTreeSet<Line>,
    pub copied: BTreeSet<String>,
    pub changed_on_device: BTreeSet<String>,
}

impl Trial {
    pub fn new(
        sources: Vec<SourceFile>,
        (ran, foreseen): (&Outcome, Option<&Outcome>),
        output: Agreement,
        machine: &Machine,
    ) -> Trial {
        let cost = |it: &Outcome| Cost {
            copies: Totals::of(&it.trace.nodes).copies(),
            time: Times::of(&it.trace.nodes, machine).whole().total(),
        };
        let (mut faults, mut uses) = (Vec::<Diagnostic>::new(), Uses::default());
        for outcome in foreseen.into_iter().chain([ran]) {
            uses.note(&outcome.trace.nodes, &outcome.trace.names);
            for found in outcome.findings.iter().filter(|it| it.severity != Severity::Advice) {
                let is_it =
                    |it: &Diagnostic| it.span.line == found.span.line && is_alike(it, found);
                faults.extend((!faults.iter().any(is_it)).then(|| found.clone()));
            }
        }
        faults.sort_by_key(|fault| fault.severity);
        let stops = foreseen.is_some_and(|it| it.status == Status::Failed);
        Trial {
            sources,
            faults,
            status: if stops { Status::Failed } else { ran.status },
            is_endless: ran.coverage != Coverage::Complete,
            output,
            small: cost(ran),
            full: foreseen.filter(|it| it.coverage == Coverage::Complete).map(cost),
            uses,
            stdout: ran.stdout.clone(),
        }
    }

    pub fn standing(&self) -> Standing {
        let errors = self.faults.iter().filter(|it| it.severity == Severity::Error).count();
        Standing {
            status: self.status,
            errors,
            warnings: self.faults.len() - errors,
            output: self.output,
            copies: self.full.unwrap_or(self.small).copies,
            is_full_size: self.full.is_some(),
        }
    }

    /// The lower the better.
    pub fn rank(&self) -> impl Ord + use<> {
        let Standing { status, errors, warnings, output, copies, .. } = self.standing();
        let ends_badly = self.is_endless || status != Status::Finished;
        (ends_badly, errors, warnings, output, copies.count, copies.bytes.0)
    }

    /// Its own and another's, at a size that both know.
    pub fn costs(&self, other: &Trial) -> (Cost, Cost) {
        self.full.zip(other.full).unwrap_or((self.small, other.small))
    }

    /// Those of its faults that are none of these, which an earlier version of the text had.
    pub fn faults_besides(
        &self,
        earlier: &[SourceFile],
        known: &[&Diagnostic],
    ) -> Vec<&Diagnostic> {
        let files = earlier.iter().zip(&self.sources);
        let changes: Vec<_> = files.map(|(old, new)| hunks(&old.text, &new.text)).collect();
        let is_known = |found: &Diagnostic| {
            known.iter().any(|old| {
                let (was, is) = (old.span.line, found.span.line);
                let lines = carried(&changes[was.file as usize], super::text::index(was));
                is_alike(old, found)
                    && was.file == is.file
                    && lines.contains(&super::text::index(is))
            })
        };
        self.faults.iter().filter(|found| !is_known(found)).collect()
    }
}

impl Uses {
    fn note(&mut self, nodes: &[Node], names: &[String]) {
        for node in nodes {
            let op = match node {
                Node::Op(op) => op,
                Node::Repeat { body, .. } | Node::Loop { steps: body, .. } | Node::Step(body) => {
                    self.note(body, names);
                    continue;
                }
            };
            let name = |array: crate::trace::ArrayId| names[array.0 as usize].to_ascii_lowercase();
            match op.kind {
                OpKind::Kernel { .. } => self.launches = true,
                OpKind::Copy { array, .. } => {
                    self.copying_lines.insert(op.line);
                    self.copied.insert(name(array));
                }
                OpKind::Holds { array, holding } if holding.host == Held::Stale => {
                    self.changed_on_device.insert(name(array));
                }
                _ => {}
            }
        }
    }
}

impl Standing {
    /// `wrong answer`, `right answer` and so on.
    pub fn answer(&self) -> &'static str {
        match (self.status, self.errors, self.output) {
            (Status::Failed | Status::Rejected, ..) => "stops with an error",
            (_, 1.., _) => "wrong answer",
            (_, _, Agreement::Differs) => "output differs from the CPU’s",
            _ if self.warnings > 0 => "may be wrong",
            (_, _, Agreement::Same) => "right answer",
            (_, _, Agreement::Unknown) => "no fault found",
        }
    }
}

impl std::fmt::Display for Standing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Traffic { count, bytes } = self.copies;
        match self.status {
            Status::Finished if count == 0 => write!(f, "{}, no copies", self.answer()),
            Status::Finished => {
                write!(f, "{}, {} ({bytes})", self.answer(), plural(count, "copy", "copies"))
            }
            _ => f.write_str(self.answer()),
        }
    }
}
