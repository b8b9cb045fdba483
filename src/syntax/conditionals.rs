//! `#if` and its kin, in either language: which lines of a file count.

use crate::ir::{Code, Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// None has been taken yet.
    Waiting,
    /// One has been taken already, or the whole group is being skipped.
    Past,
}

/// The groups that are open, the innermost last.
#[derive(Default)]
pub struct Conditionals(Vec<(Span, Branch)>);

impl Conditionals {
    pub fn is_active(&self) -> bool {
        self.0.last().is_none_or(|&(_, branch)| branch == Branch::Taken)
    }

    /// Ends the branch that `#word` ends, if any, and says whether the one that it starts may be taken.
    pub fn leave(&mut self, word: &str, span: Span) -> Result<bool, Diagnostic> {
        if word.starts_with("if") {
            return Ok(self.is_active());
        }
        let orphan = || {
            Diagnostic::error(Code::Syntax, span, format!("This `#{word}` has no `#if`."))
                .with_hint("Remove it, or add its `#if`.")
        };
        Ok(self.0.pop().ok_or_else(orphan)?.1 == Branch::Waiting)
    }

    /// `holds` is `None` where neither this branch nor a later one of its group may be taken.
    pub fn enter(&mut self, span: Span, holds: Option<bool>) {
        let branch = |holds| if holds { Branch::Taken } else { Branch::Waiting };
        self.0.push((span, holds.map_or(Branch::Past, branch)));
    }

    pub fn unclosed(&self) -> Option<Diagnostic> {
        let fault =
            Diagnostic::error(Code::Syntax, self.0.last()?.0, "This conditional is never closed.");
        Some(fault.with_hint("Add `#endif`."))
    }
}
