//! Program text to IR, and edits to that text.

pub mod c;
mod conditionals;
pub mod cuda;
pub mod cuda_help;
pub mod directive;
pub mod edit;
mod formulas;
pub mod fortran;
pub mod fragment;
mod language;
pub mod limits;
mod linkage;
mod logbook;
pub mod naming;
pub mod outline;
mod refusal;
mod spelling;
mod table;
pub mod text;
pub mod words;

pub use language::Language;

use crate::ir::{Diagnostic, Line, Program, SourceFile, Span};
use std::collections::BTreeMap;

/// Whether directives count, or are comments as they are to a compiler without offload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Directives {
    #[default]
    Obeyed,
    Ignored,
}

/// Past this many, further faults would only bury the first ones.
const MOST_DIAGNOSTICS: usize = 50;

/// Turns a program's files, in any order, into IR. `knobs` overrides integer constants by name.
pub fn compile(
    sources: &[SourceFile],
    knobs: &BTreeMap<String, i64>,
    directives: Directives,
) -> Result<Program, Vec<Diagnostic>> {
    let files = language::sources(sources);
    let [in_c, in_fortran] = [Language::C, Language::Fortran].map(|language| -> Vec<u32> {
        files.iter().filter(|file| file.language == language).map(|file| file.number).collect()
    });
    let setting = c::Setting { sources, knobs, directives };
    let on_top_of = |linked| fortran::compile(sources, &in_fortran, knobs, directives, linked);
    let result = match (&in_c[..], &in_fortran[..]) {
        ([], _) => on_top_of(linkage::Linked::default()),
        (_, []) => c::compile(setting, &in_c),
        _ => c::compile_library(setting, &in_c).and_then(on_top_of),
    };
    result.map_err(|mut diagnostics| {
        files.iter().for_each(|file| file.blame_dialect(&mut diagnostics));
        diagnostics.sort_by_key(|diagnostic| (diagnostic.span.line, diagnostic.span.start));
        diagnostics.dedup();
        diagnostics.truncate(MOST_DIAGNOSTICS);
        diagnostics
    })
}

/// Where a fault of a whole file is shown.
fn start_of(file: u32) -> Span {
    Span { line: Line { file, number: 1 }, start: 0, end: 0 }
}
