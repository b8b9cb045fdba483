//! What the simulator has to say about a program, before or while it runs.

use super::{Line, Side, Span};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Is wrong.
    Error,
    /// May be wrong.
    Warning,
    /// Only slow or untidy.
    Advice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// The text does not parse.
    Syntax,
    /// It parses, but breaks a rule of the language or of the directives.
    Invalid,
    /// Valid, but not simulated here.
    NotSimulated,
    /// Past one of the simulator's stated limits.
    Limit,
    StaleRead,
    UnsetRead,
    LostResult,
    NotPresent,
    PartlyPresent,
    FreedWhileMapped,
    OutOfBounds,
    Race,
    /// It races with queued work.
    UnorderedAccess,
    MissingReduction,
    /// A `reduction` clause names one operator, and the loop uses another.
    WrongReduction,
    /// Iterations or threads that run side by side share a variable that each uses for itself.
    MissingPrivate,
    BadLaunch,
    /// Only some of a block's threads reach a barrier.
    DivergentBarrier,
    /// A grid has too few threads for the elements that its kernel means to cover.
    MissedElements,
    /// The answer differs between the two rule sets.
    DependsOnRules,
    /// The machine has no room for an array.
    OutOfMemory,
    /// Any other fault at run time, such as a division by zero.
    Runtime,
}

/// The fact, then a separate hint with real values or the text to type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    pub facts: Box<Facts>,
}

/// What a finding is about, for the page to point at and for a fix to work from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// The array or variable.
    pub name: Option<String>,
    pub element: Option<Element>,
    /// Whose memory the access was to.
    pub side: Option<Side>,
    /// The time step, if it happened in one.
    pub step: Option<u64>,
    /// How many copies and launches had ended, if it was found by running.
    pub beat: Option<u64>,
    /// The write that a read missed, the other access of a race, the queued work, and so on.
    pub other_line: Option<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    /// As the program would write it.
    pub text: String,
    /// Counted from 0, in the order of memory.
    pub index: u64,
    /// The name and length of the host array whose pictures would show it, if there is one.
    pub pictured_in: Option<(String, u64)>,
}

impl Diagnostic {
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            span,
            message: message.into(),
            hint: None,
            facts: Box::default(),
        }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    pub fn about(mut self, name: &str) -> Self {
        self.facts.name = Some(name.to_owned());
        self
    }

    pub fn with_other_line(mut self, line: Line) -> Self {
        self.facts.other_line = Some(line);
        self
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
