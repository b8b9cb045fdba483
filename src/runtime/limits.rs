//! What the simulator itself will not go past in a run, and what it says then.

use super::{Halt, MEMORY_LIMIT, Runtime};
use crate::codegen::GiveUp;
use crate::ir::{Code, Diagnostic, Span};
use crate::trace::{Bytes, MOST_NODES, grouped};

/// Each takes the runtime about a kilobyte.
pub const MOST_ALLOCATIONS: usize = 500_000;
/// CUDA's, made and not destroyed.
pub const MOST_STREAMS: usize = 4096;
pub const MOST_EVENTS: usize = 100_000;

const SMALLER: &str = "Run it at a smaller size. A forecast needs no such room.";
const ENDLESS: &str = "Check that every loop can end.";

fn exceeded(span: Span, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, message).with_hint(hint)
}

pub fn no_room(span: Span, name: &str, bytes: i64) -> Diagnostic {
    let size = Bytes(bytes as u64);
    let message = format!(
        "There is no room for {name} ({size}): host and device share at most {MEMORY_LIMIT} here."
    );
    exceeded(span, message, SMALLER)
}

pub fn too_many(span: Span, most: usize, things: &str) -> Diagnostic {
    let most = grouped(most as u64);
    let message = format!("The program holds {most} {things}, which is the limit.");
    exceeded(span, message, "Is a loop making them, and never giving them back?")
}

/// `calls` is how many of this procedure's the stack holds.
pub fn too_deep(span: Span, calls: u32) -> Diagnostic {
    let message = format!(
        "This procedure calls itself too deeply: the stack holds {} of its calls.",
        grouped(calls.into())
    );
    exceeded(span, message, "It needs a case in which it stops. If it has one, write it as a loop.")
}

/// The module ended without the runtime's say, as when a browser will not compile it.
pub fn crash(ended: Result<(), String>, span: Span) -> Diagnostic {
    let why = ended.err().unwrap_or_default();
    let message = format!("The program could not go on: {}.", why.trim_end_matches('.'));
    exceeded(span, message, "Is one procedure very long, or are calls nested very deeply?")
}

/// `when` is empty, or names a step.
fn out_of_time(span: Span, when: &str, seconds: u64) -> Diagnostic {
    let seconds = grouped(seconds);
    let message =
        format!("The program was still running{when} after {seconds} s, which is the limit.");
    exceeded(span, message, &format!("{ENDLESS} If so, give `run` a longer --time-limit."))
}

impl Runtime {
    /// For an executor that has stopped the module itself.
    pub fn ran_out_of_time(&mut self, seconds: u64) {
        let fault = out_of_time(self.sites[0].span, &self.clock.when(), seconds);
        self.halt.get_or_insert(fault.into());
    }

    /// The same finding, for a run that cannot be stopped to give its own.
    pub fn overdue(seconds: u64) -> Diagnostic {
        out_of_time(Span::default(), "", seconds)
    }

    /// Standard output so far.
    pub fn printed(&self) -> &[u8] {
        self.streams.printed()
    }

    pub(super) fn trace_is_full(&self, span: Span) -> Halt {
        if self.is_forecast {
            return Halt::GaveUp(GiveUp::TooLong, span.line);
        }
        let message = format!(
            "The run has made {} operations that follow no pattern{}, which is the limit.",
            grouped(MOST_NODES as u64),
            self.clock.when()
        );
        exceeded(span, message, &format!("{ENDLESS} If so, run it for fewer steps.")).into()
    }
}
