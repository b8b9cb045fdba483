//! The tree to IR: names are resolved, types checked, and side effects hoisted into statements.
//!
//! A scalar whose address is never kept is a variable of the IR. Everything else is an allocation.
//! A fault is reported once, where it is found, and abandons only its own statement.

mod call;
mod convert;
mod counted;
mod cpp;
mod cuda;
mod declare;
mod emit;
mod export;
mod expression;
mod fields;
mod function;
mod initializer;
mod jump;
mod knob;
mod library;
mod maths;
mod memory;
mod offload;
mod operator;
mod record;
mod statement;
mod term;
mod types;
mod usage;

use super::{Dialect, Parsed, Setting};
use crate::ir::{Block, Code, Diagnostic, Expr, Label, Program, SourceFile, Span, Var};
use crate::syntax::linkage::Linked;
use crate::syntax::logbook::{Logbook, Lowered, Reported};
use crate::syntax::refusal;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Default)]
struct Lowerer {
    program: Program,
    logbook: Logbook,
    sources: Vec<SourceFile>,
    overrides: BTreeMap<String, i64>,

    records: Vec<record::Record>,
    functions: Vec<function::Defined>,
    /// What each file declares outside its functions.
    files: Vec<declare::Scope>,
    /// The functions and variables that all files share.
    linked_functions: BTreeMap<Rc<str>, usize>,
    linked: BTreeMap<Rc<str>, declare::Linked>,
    cpp: cpp::State,
    cuda: cuda::State,
    /// What the whole program does with each name.
    everywhere: usage::Usage,
    /// What a pointer to a function can point at. Its value is a place in this list, from 1.
    pointed_at: Vec<call::Callee>,
    /// What runs before `main`, for each [`declare::Stage`].
    startup: [Block; 3],
    /// The test of each counted loop, in case its body turns out to move its bounds.
    tests: BTreeMap<Label, Expr>,
    jumped_to: BTreeSet<Label>,

    frame: Frame,
    /// The statements emitted so far, and the source statement that they come from.
    block: Block,
    span: Span,
    /// Allocations to free as their blocks end, innermost last.
    live: Vec<Var>,
    /// Variables that have been put in memory for the length of a call.
    loans: Vec<fields::Loan>,
    /// The named scalars declared so far.
    declared: Vec<Var>,
}

/// What belongs to the function being lowered.
#[derive(Default)]
struct Frame {
    /// Past the last of the user's files for a function of the library's.
    file: usize,
    dialect: Dialect,
    /// Empty, or ending in `::`.
    namespace: Rc<str>,
    runs: cuda::Runs,
    /// An expression is being read only for its type.
    is_probing: bool,
    name: Rc<str>,
    usage: Rc<usage::Usage>,
    /// Innermost last. There are none outside a function.
    scopes: Vec<declare::Scope>,
    enclosing: Vec<jump::Enclosing>,
    /// How many loops, from the next one in, a directive shares out.
    directed: i64,
}

pub fn lower(files: &[Parsed], setting: Setting) -> Result<Program, Vec<Diagnostic>> {
    let lowerer = lowered(files, setting, |this| {
        if this.entry().is_ok() {
            this.check_knobs();
        }
    })?;
    Ok(lowerer.program)
}

pub fn lower_library(files: &[Parsed], setting: Setting) -> Result<Linked, Vec<Diagnostic>> {
    let lowerer = lowered(files, setting, |this| {
        if let Some(&index) = this.linked_functions.get("main") {
            let span = this.program.procedures[index].span;
            let _ = this.not_simulated::<()>(span, "A `main` in C, in a program with Fortran,");
        }
    })?;
    Ok(lowerer.export())
}

fn lowered(
    files: &[Parsed],
    setting: Setting,
    finish: fn(&mut Lowerer),
) -> Result<Lowerer, Vec<Diagnostic>> {
    let (sources, overrides) = (setting.sources.to_vec(), setting.knobs.clone());
    let mut lowerer = Lowerer { sources, overrides, ..Lowerer::default() };
    files.iter().flat_map(|file| &file.knobs).for_each(|knob| lowerer.offer(knob.clone()));
    lowerer.whole(files);
    if lowerer.logbook.diagnostics.is_empty() {
        finish(&mut lowerer);
    }
    if !lowerer.logbook.diagnostics.is_empty() {
        return Err(lowerer.logbook.diagnostics);
    }
    counted::settle(&mut lowerer.program, &lowerer.tests);
    Ok(lowerer)
}

impl Lowerer {
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.logbook.report(diagnostic)
    }

    fn invalid<T>(&mut self, span: Span, message: &str, hint: &str) -> Lowered<T> {
        Err(self.report(Diagnostic::error(Code::Invalid, span, message).with_hint(hint)))
    }

    fn not_simulated<T>(&mut self, span: Span, feature: &str) -> Lowered<T> {
        Err(self.report(refusal::not_simulated(span, feature)))
    }

    fn spend(&mut self, work: usize) -> Lowered<()> {
        self.logbook.spend(work, self.span, "Keep the part that you study.")
    }
}
