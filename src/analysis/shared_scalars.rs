//! Finds scalars that iterations or threads share, and race on.
//!
//! The text shows these, so they are reported before anything runs, and their loops run in lockstep
//! from the start.

use super::effects::{Vars, assigned, exposed, is_loop, read_by};
use super::parallel::{is_parallel, mark_claims};
use super::reduction::{first_update, reducing_operator};
use super::sharing::reduction_hint;
use super::{Rules, private, scalars};
use crate::ir::{
    BinaryOp, Code, Compute, ComputeKind, Diagnostic, For, Library, LoopMode, Notation, Offload,
    Program, Reduction, Severity, Span, Stmt, StmtKind, Var, walk,
};

#[derive(Default)]
pub struct Races {
    pub findings: Vec<Diagnostic>,
    /// The loops that race, and the statements that assign what they race on.
    pub loops: Vec<Span>,
    pub writes: Vec<Span>,
}

pub fn races(program: &Program, rules: Rules) -> Races {
    let mut search = Search { program, rules, races: Races::default() };
    program.procedures.iter().for_each(|it| search.block(&it.body, &Vars::new()));
    search.races
}

struct Search<'a> {
    program: &'a Program,
    rules: Rules,
    races: Races,
}

/// What the threads of one construct do with a variable.
enum Misuse<'a> {
    Accumulates(BinaryOp),
    /// This statement reads what another iteration left.
    Carries(&'a Stmt),
    /// This statement reads back what the iteration itself wrote.
    Borrows(&'a Stmt),
}

struct Construct<'a> {
    compute: &'a Compute,
    span: Span,
    /// Private or reduced.
    exempt: Vars,
    /// By a data clause, so that the device has one copy for all its threads.
    named: Vars,
}

impl Search<'_> {
    fn block(&mut self, block: &[Stmt], named: &Vars) {
        for stmt in block {
            let named = &named.iter().copied().chain(scalars::scalars(stmt.clauses())).collect();
            if let StmtKind::Compute(compute) = &stmt.kind {
                self.construct(compute, stmt.span, named);
            }
            stmt.blocks().for_each(|inner| self.block(inner, named));
        }
    }

    fn construct(&mut self, compute: &Compute, span: Span, named: &Vars) {
        let mut body = compute.body.clone();
        let is_team = compute.kind == ComputeKind::Threads;
        match compute.kind {
            ComputeKind::Serial => return,
            ComputeKind::Parallel => mark_claims(&mut body, Some(LoopMode::Independent)),
            _ => mark_claims(&mut body, Some(LoopMode::Auto)),
        }
        let items =
            [&compute.private[..], &compute.firstprivate, &private::on_loops(&body)].concat();
        for var in Vars::from_iter(private::scalars(&items)) {
            self.thrown_away(&body, var, span);
        }
        let mut exempt = Vars::new();
        if is_team {
            exempt.extend(private::scalars(&items));
        }
        exempt.extend(compute.reductions.iter().map(|it| it.var));
        walk(&body, &mut |stmt| match &stmt.kind {
            StmtKind::Atomic(inside) => exempt.extend(assigned(inside)),
            StmtKind::Compute(inner) => exempt.extend(assigned(&inner.body)),
            StmtKind::For(counted) => {
                // In C, a team shares the counter of a loop that has no directive.
                let is_shared = is_team && self.program.notation == Notation::Brackets;
                exempt.extend((!is_shared || is_parallel(counted)).then_some(counted.var));
                if let Some(directive) = &counted.directive {
                    exempt.extend(directive.reductions.iter().map(|it| it.var));
                    exempt.extend(private::scalars(&directive.kept_in_order));
                }
            }
            _ => {}
        });
        let mut construct = Construct { compute, span, exempt, named: named.clone() };
        walk(&body, &mut |stmt| {
            if let StmtKind::For(counted) = &stmt.kind
                && is_parallel(counted)
            {
                self.parallel_loop(counted, stmt.span, &mut construct);
            }
        });
        if is_team {
            self.team(&body, &mut construct);
        }
    }

    /// A private variable that is only ever added to was meant to be reduced.
    fn thrown_away(&mut self, body: &[Stmt], var: Var, span: Span) {
        let mut is_reduced = false;
        walk(body, &mut |stmt| {
            if let StmtKind::For(counted) = &stmt.kind {
                is_reduced |=
                    counted.directive.iter().flat_map(|it| &it.reductions).any(|it| it.var == var);
            }
        });
        let (op, line) =
            (reducing_operator(body, var).filter(|_| !is_reduced), first_update(body, var));
        if let (Some(op), Some(line), Some(name)) = (op, line, &self.program.variable(var).name) {
            let message = format!(
                "Line {} updates {name}, but a clause makes it private, so every result is thrown away.",
                line.number
            );
            let hint = reduction_hint(self.program, Reduction { op, var }, name);
            let finding = Diagnostic::error(Code::MissingReduction, span, message).about(name);
            let hint = format!("{hint} It takes the private clause's place.");
            self.races.findings.push(finding.with_other_line(line).with_hint(hint));
        }
    }

    fn parallel_loop(&mut self, counted: &For, span: Span, construct: &mut Construct) {
        let own = counted.directive.iter().flat_map(|it| private::scalars(&it.private)).collect();
        let varying = varying(&counted.body, [counted.var].into());
        for var in &(&assigned(&counted.body) - &construct.exempt) - &own {
            self.judge(&counted.body, var, varying.contains(&var), span, construct);
        }
    }

    /// What every thread of a team assigns, outside any loop that they share.
    fn team(&mut self, body: &[Stmt], construct: &mut Construct) {
        let varying = varying(body, Vars::new());
        let by_all: Vars = body.iter().flat_map(Stmt::targets).copied().collect();
        for var in &by_all - &construct.exempt {
            self.judge(body, var, varying.contains(&var), construct.span, construct);
        }
    }

    fn judge(
        &mut self,
        body: &[Stmt],
        var: Var,
        varies: bool,
        span: Span,
        construct: &mut Construct,
    ) {
        let Some(name) = &self.program.variable(var).name else { return };
        let Construct { compute, named, .. } = construct;
        let is_team = compute.kind == ComputeKind::Threads;
        let mut writes = Vec::new();
        walk(body, &mut |stmt| writes.extend(stmt.targets().contains(&var).then_some(stmt)));
        let (line, who) = (writes[0].span.line, if is_team { "thread" } else { "iteration" });
        let (mut is_real, mut is_told) = (true, false);
        let finding = match misuse(body, var, &writes) {
            Some(Misuse::Accumulates(op)) => {
                let is_inferred = !is_team
                    && (self.rules == Rules::Nvidia || compute.kind == ComputeKind::Kernels);
                // A construct's own result has its own finding, since the rule sets decide its fate.
                is_told = !is_team
                    && (compute.kind == ComputeKind::Kernels
                        || exposed(&compute.body).contains(&var));
                is_real = !is_inferred;
                let outcome = if is_inferred {
                    "which only NVIDIA's compilers put right by themselves"
                } else {
                    "so they overwrite each other's updates"
                };
                let message = format!(
                    "Every {who} updates {name} on line {}, but no reduction clause names it, {outcome}.",
                    line.number
                );
                let severity = if is_inferred { Severity::Warning } else { Severity::Error };
                Diagnostic { severity, ..Diagnostic::error(Code::MissingReduction, span, message) }
                    .with_hint(reduction_hint(self.program, Reduction { op, var }, name))
            }
            Some(Misuse::Carries(read)) => {
                let message = format!(
                    "Line {} reads the value that an earlier iteration left in {name} on line {}, but \
                     the iterations of a parallel loop run in no order.",
                    read.span.line.number, line.number
                );
                let hint =
                    format!("Work {name} out from the loop's index, or keep the loop sequential.");
                Diagnostic::error(Code::Race, read.span, message).with_hint(hint)
            }
            Some(Misuse::Borrows(read)) if varies && (is_team || named.contains(&var)) => {
                let message = format!(
                    "Line {} reads {name}, which line {} set, but every {who} shares that one \
                     variable, so another may have set it in between.",
                    read.span.line.number, line.number
                );
                let cause = if is_team { "" } else { ", or take it out of the data clause" };
                Diagnostic::error(Code::MissingPrivate, read.span, message)
                    .with_hint(format!("Add private({name}) to the directive{cause}."))
            }
            _ => return,
        };
        construct.exempt.insert(var);
        self.races.findings.extend((!is_told).then(|| finding.about(name).with_other_line(line)));
        if is_real && (!is_told || construct.named.contains(&var)) {
            self.races
                .loops
                .extend([span, construct.span].into_iter().take(1 + usize::from(is_team)));
            self.races.writes.extend(writes.iter().map(|it| it.span));
        }
    }
}

fn misuse<'a>(body: &'a [Stmt], var: Var, writes: &[&Stmt]) -> Option<Misuse<'a>> {
    let mut first_read = None;
    walk(body, &mut |stmt| {
        first_read = first_read.or(read_by(stmt).contains(&var).then_some(stmt))
    });
    if !is_read_first(body, var, Doubt::default())? {
        return first_read.map(Misuse::Borrows);
    }
    let is_flag =
        |stmt: &&Stmt| matches!(&stmt.kind, StmtKind::Assign(_, it) if it.constant().is_some());
    match reducing_operator(body, var) {
        Some(op) => Some(Misuse::Accumulates(op)),
        None => first_read.filter(|_| !writes.iter().all(is_flag)).map(Misuse::Carries),
    }
}

/// A read under a condition in an inner loop may be waiting for that loop's own earlier write.
#[derive(Clone, Copy, Default)]
struct Doubt {
    in_loop: bool,
    under_condition: bool,
}

/// Whether the first mention of a variable is a use of its value.
fn is_read_first(block: &[Stmt], var: Var, doubt: Doubt) -> Option<bool> {
    block.iter().find_map(|stmt| {
        // Handing a variable on is also how a procedure comes to set it.
        let hands_on = matches!(stmt.kind, StmtKind::Call(_) | StmtKind::Library(_));
        if stmt.targets().contains(&var) && (hands_on || !read_by(stmt).contains(&var)) {
            return Some(false);
        }
        if read_by(stmt).contains(&var) {
            let accumulates = stmt.targets().contains(&var);
            return Some(accumulates || !(doubt.in_loop && doubt.under_condition));
        }
        let doubt = Doubt {
            in_loop: doubt.in_loop || is_loop(&stmt.kind),
            under_condition: doubt.in_loop
                && (doubt.under_condition || matches!(stmt.kind, StmtKind::If { .. })),
        };
        stmt.blocks().find_map(|inner| is_read_first(inner, var, doubt))
    })
}

/// The variables whose values differ from one iteration or thread to another, given some that do.
fn varying(body: &[Stmt], mut vars: Vars) -> Vars {
    let mut known = None;
    while known.replace(vars.len()) != Some(vars.len()) {
        spread(body, false, &mut vars);
    }
    vars
}

fn spread(block: &[Stmt], is_chosen: bool, vars: &mut Vars) {
    for stmt in block {
        let is_source = match &stmt.kind {
            StmtKind::Library(call) => call.function == Library::Offload(Offload::ThreadNumber),
            other => matches!(other, StmtKind::For(_)),
        };
        let varies = is_chosen || is_source || !read_by(stmt).is_disjoint(vars);
        vars.extend(stmt.targets().iter().filter(|_| varies));
        let chooses = varies && matches!(stmt.kind, StmtKind::If { .. });
        stmt.blocks().for_each(|inner| spread(inner, is_chosen || chooses, vars));
    }
}
