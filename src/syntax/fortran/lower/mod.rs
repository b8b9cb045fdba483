//! The tree to IR: names are resolved, types checked, and array syntax spelt out as loops.
//!
//! Lowering an expression may emit statements, such as calls, ahead of the statement that holds
//! it. A fault is reported once, where it is found, and abandons only its own statement.

mod allocate;
mod argument;
mod array;
mod assign;
mod branch;
mod bridge;
mod call;
mod common;
mod constructor;
mod cuda;
mod data;
mod declare;
mod element;
mod emit;
mod entity;
mod expression;
mod formula;
mod goto;
mod import;
mod indirect;
mod intrinsic;
mod io;
mod kinds;
mod loops;
mod masked;
mod member;
mod mirror;
mod offload;
mod operator;
mod overlap;
mod reference;
mod results;
mod scope;
mod shape;
mod signature;
mod statement;
mod stop;
mod structure;
mod structure_value;
mod text;
mod units;
mod value;

use super::limits;
use super::tree::Unit;
use crate::ir::{Block, Code, Diagnostic, Knob, Label, Notation, ProcedureId, Program, Span, Var};
use crate::syntax::linkage::{Function, Linked};
use crate::syntax::logbook::{Logbook, Lowered, Reported};
use crate::syntax::{refusal, start_of};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Default)]
struct Lowerer {
    program: Program,
    logbook: Logbook,
    /// By name in lower case.
    overrides: BTreeMap<String, i64>,

    scopes: Vec<scope::Scope>,
    scope: scope::ScopeId,
    modules: BTreeMap<Rc<str>, scope::ScopeId>,
    externals: BTreeMap<Rc<str>, ProcedureId>,
    c_functions: BTreeMap<Rc<str>, Function>,
    bridges: Vec<bridge::Bridge>,
    /// The procedures that are given as arguments.
    passed: BTreeSet<ProcedureId>,
    commons: BTreeMap<common::Member, scope::Symbol>,
    signatures: BTreeMap<ProcedureId, Rc<signature::Signature>>,
    /// By the variable that holds the base.
    arrays: BTreeMap<Var, Rc<array::Array>>,
    /// The same for components, by a name such as `grid%u`.
    members: BTreeMap<Rc<str>, Rc<array::Array>>,
    structures: Vec<Rc<structure::Structure>>,
    /// The allocatables that a `declare` keeps on the device too.
    mirrored: BTreeSet<Var>,
    /// The modules' scalars that one does.
    resident: BTreeSet<Var>,
    kernel_entry: Option<member::KernelEntry>,
    cuda: cuda::State,
    returns: results::Returns,
    /// Sets up module variables and saved ones, before the main program starts.
    startup: Block,

    /// The statements emitted so far, and the source statement that they come from.
    block: Block,
    span: Span,
    /// Arrays to free when the current statement is done.
    temporaries: Vec<Var>,
    enclosing: Vec<branch::Enclosing>,
    branched_to: BTreeSet<Label>,
    /// The scalars that have been used, and so are not just the type of an intrinsic.
    used: BTreeSet<Var>,
    evaluation: Evaluation,
    /// How many initial values and statement functions are being spelt out, one inside another.
    expansions: usize,
    /// One name is being declared out of turn, which must not set off another.
    declaring_early: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Evaluation {
    #[default]
    AtRunTime,
    /// A constant is needed, so array operations are unrolled and folded.
    Now,
}

/// `macros` are the knobs that the preprocessor has found.
pub fn lower(
    units: &[Unit],
    macros: Vec<Knob>,
    knobs: &BTreeMap<String, i64>,
    linked: Linked,
) -> Result<Program, Vec<Diagnostic>> {
    // Which procedures are passed is known only at the end, so finding more means starting again.
    let (mut passed, mut work) = (BTreeSet::new(), 0);
    let mut lowerer = loop {
        let Linked { mut program, startup, functions: c_functions } = linked.clone();
        (program.knobs, program.notation) = (macros.clone(), Notation::Parentheses);
        let overrides = knobs.iter().map(|(name, &it)| (name.to_ascii_lowercase(), it)).collect();
        let known = passed.len();
        let mut lowerer = Lowerer {
            program,
            overrides,
            c_functions,
            startup,
            passed,
            logbook: Logbook { work, ..Logbook::default() },
            ..Lowerer::default()
        };
        lowerer.units(units);
        if lowerer.passed.len() == known || lowerer.logbook.is_overspent() {
            break lowerer;
        }
        (passed, work) = (lowerer.passed, lowerer.logbook.work);
    };
    let own = lowerer.program.knobs.len();
    lowerer.program.knobs.extend(linked.program.knobs);
    if lowerer.logbook.diagnostics.is_empty() {
        knobs.keys().for_each(|name| lowerer.check_knob(name, own));
    }
    if !lowerer.logbook.diagnostics.is_empty() {
        return Err(lowerer.logbook.diagnostics);
    }
    lowerer.returns.settle(&mut lowerer.program);
    Ok(lowerer.program)
}

impl Lowerer {
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.logbook.report(diagnostic)
    }

    fn invalid(
        &mut self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Reported {
        self.report(Diagnostic::error(Code::Invalid, span, message).with_hint(hint))
    }

    fn not_simulated(&mut self, span: Span, feature: &str) -> Reported {
        self.report(refusal::not_simulated(span, feature))
    }

    fn spend(&mut self, work: usize) -> Lowered<()> {
        self.logbook.spend(work, self.span, "Split up its largest expressions.")
    }

    /// Case counts in C, whose knobs follow Fortran's `own`.
    fn check_knob(&mut self, name: &str, own: usize) {
        let names: Vec<&str> = self.program.knobs.iter().map(|knob| knob.name.as_str()).collect();
        if !names.contains(&name) && !names[..own].iter().any(|it| it.eq_ignore_ascii_case(name)) {
            let hint = match names[..] {
                [] => {
                    "Only an integer `parameter` or a `#define` set to a plain number can be changed.".to_owned()
                }
                _ => format!("You can set `{}`.", names.join("`, `")),
            };
            self.invalid(
                start_of(0),
                format!("This program has no size named `{name}` to set."),
                hint,
            );
        }
    }
}
