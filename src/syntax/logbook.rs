//! What lowering has found wrong with a program, and the work that it has taken, in any language.

use super::limits;
use crate::ir::{Diagnostic, Span};

/// Proof that a diagnostic has been recorded.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Lowered<T> = Result<T, Reported>;

#[derive(Default)]
pub struct Logbook {
    pub diagnostics: Vec<Diagnostic>,
    pub work: usize,
}

impl Logbook {
    pub fn is_overspent(&self) -> bool {
        self.work > limits::WORK
    }

    /// Faults past the limit on work are only its consequences, so they are dropped.
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.is_overspent() {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    /// Counts work against the limit, since a short text can describe a huge expansion.
    pub fn spend(&mut self, work: usize, span: Span, hint: &str) -> Lowered<()> {
        if self.work + work > limits::WORK {
            let message = "This program expands to more code than the simulator takes.";
            self.report(limits::exceeded(span, message, hint));
        }
        self.work += work;
        if self.is_overspent() { Err(Reported) } else { Ok(()) }
    }
}
