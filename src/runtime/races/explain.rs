//! A race, in a learner's words.

use crate::codegen::SiteKind;
use crate::ir::{Code, Cuda, Diagnostic, Line, Span};
use crate::runtime::Runtime;
use crate::runtime::findings::{at_element, line_does};
use crate::runtime::reads::Use;

/// What an access met.
#[derive(Clone, Copy)]
pub struct Clash {
    pub offset: i64,
    pub other: Line,
    pub other_writes: bool,
    /// Each iteration writes the element and then reads it, so each only wants one of its own.
    pub is_scratch: bool,
    /// The other access was by a thread of the same block.
    pub is_in_block: bool,
}

impl Runtime {
    pub(super) fn race_finding(&self, it: Use, clash: Clash, in_loop: Span) -> Diagnostic {
        let (array, name) = (&self.allocations[it.number], it.name);
        let is_grid = self.sites.iter().any(|site| {
            site.span == in_loop
                && matches!(&site.kind, SiteKind::Library(it) if *it == Cuda::Configure.into())
        });
        let (who, order) = match (is_grid, clash.is_in_block) {
            (_, true) => ("another thread of the same block", "No barrier stands between them"),
            (true, _) => ("another thread", "Threads run in no order"),
            _ => ("another iteration of the same parallel loop", "Iterations run in no order"),
        };
        let opening = format!(
            "{} {}{}, which {who} {} on line {}.",
            line_does(it),
            array.element_at(clash.offset),
            self.clock.when(),
            if clash.other_writes { "writes" } else { "reads" },
            clash.other.number,
        );
        let chance = format!("{order}, so the answer is left to chance, even if it looks right.");
        let (code, why, hint) = if clash.is_in_block {
            let hint = "Put a barrier between the two, where every thread of the block reaches it.";
            (Code::Race, chance, hint.into())
        } else if is_grid {
            let hint = "Give each thread an element of its own to write, in a second array if \
                        others read this one, or make the update atomic.";
            (Code::Race, chance, hint.into())
        } else if clash.is_scratch {
            let why = format!(
                "Every iteration uses {name} as its own scratch space, but they share one."
            );
            (Code::MissingPrivate, why, format!("Add private({name}) to the loop."))
        } else {
            let hint = "Write the results to a second array, make the update atomic, or keep the \
                        loop sequential.";
            (Code::Race, chance, hint.into())
        };
        let finding = Diagnostic::error(code, it.span, format!("{opening} {why}")).with_hint(hint);
        let finding = finding.about(name).with_other_line(clash.other);
        self.on_twin(it.number, at_element(finding, array, clash.offset))
    }
}
