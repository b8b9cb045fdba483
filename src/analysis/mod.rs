//! What a program touches and what its directives imply.

mod affine;
mod bounds;
mod cost;
mod effects;
mod elements;
mod forecast;
mod grid;
mod guards;
mod hoist;
mod implicit;
mod inline;
mod kernel;
mod lanes;
mod lifetime;
mod locals;
mod mapping;
mod middle;
mod nest;
mod offload;
mod parallel;
mod private;
mod reduction;
mod restart;
mod rows;
mod scalars;
mod shared_scalars;
mod sharing;
mod simd;
mod stencil;
mod survey;
mod team;
mod turns;
mod unset;
mod wrong_operator;

pub use affine::is_harmless;
pub use cost::Cost;
pub use effects::{
    Effects, Vars, assigned, contains, escapes, exposed, is_loop, mentioned, read_in,
};
pub use forecast::{Class, Period, Plan, Touch, Treatment};
pub use guards::throughout;
pub use kernel::{Input, Kernel, Road};
pub use mapping::{MappedLoop, Mapping, Obstacle, next_in_nest, obstacle};
pub use nest::{Nest, Stream, names_thread};
pub use parallel::{Contests, contested, is_parallel};
pub use reduction::{Accumulation, identity};
pub use restart::checks_before_stores;
pub use sharing::operator_spelling;
pub use simd::Simd;
pub use stencil::{NEIGHBOURS, Stencil, StencilPiece, StencilRule};
pub use survey::Access;

use crate::ir::{Diagnostic, Program, Span};
use serde::{Deserialize, Serialize};

/// Whose rules fill in what the directives leave unsaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// Narrows implicit copies to what a kernel touches, and infers reductions.
    #[default]
    Nvidia,
    /// The OpenACC specification, as GCC follows it.
    Standard,
}

impl Rules {
    pub fn in_words(self) -> &'static str {
        if self == Rules::Nvidia { "NVIDIA’s rules" } else { "the standard’s rules" }
    }
}

/// What a program is being prepared for.
pub enum Purpose<'a> {
    Forecast,
    /// These parallel loops and launches are known to race, and run in lockstep.
    Run {
        racing: &'a [Span],
    },
}

impl Purpose<'_> {
    fn races(&self, span: Span) -> bool {
        matches!(self, Purpose::Run { racing } if racing.contains(&span))
    }
}

/// Makes explicit everything that the rules imply, leaving a program that `codegen` can compile.
/// Returns what it has to say about the program, or why that cannot run.
pub fn prepare(
    program: &mut Program,
    rules: Rules,
    purpose: &Purpose,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let in_memory = scalars::named_in_clauses(program);
    let mut findings = unset::scalars(program);
    findings.append(&mut program.findings);
    let mut races = shared_scalars::races(program, rules);
    findings.append(&mut races.findings);
    findings.extend(wrong_operator::reductions(program));
    grid::lower(program, purpose)?;
    findings.extend(elements::settle(program, rules));
    findings.extend(offload::resolve(program, rules, &in_memory)?);
    findings.sort_by_key(|finding| finding.span.line);
    scalars::move_to_memory(program, &in_memory);
    inline::small_procedures(program);
    hoist::fixed_loads(program);
    kernel::keep_loops(program);
    if let Purpose::Run { racing } = purpose {
        lanes::racing_loops(program, &[racing, &races.loops[..]].concat(), &races.writes);
    }
    bounds::name_unstable(program);
    Ok(findings)
}

/// Changes to a prepared program that only make it quicker to run, and that no note should show.
pub fn streamline(program: &mut Program) {
    locals::out_of_loops(program);
    rows::split_into_rows(program);
}
