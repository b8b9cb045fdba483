//! Finds `reduction` clauses that name one operator, around updates that use another.
//!
//! Such a loop runs in order here and so prints the serial answer. Only the text shows the fault.

use super::reduction::{first_update, reducing_operator};
use super::sharing::operator_spelling;
use crate::ir::{
    BinaryOp, Code, ComputeKind, Diagnostic, LoopMode, Program, Reduction, Severity, Span, Stmt,
    StmtKind,
};

pub fn reductions(program: &Program) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    program.procedures.iter().for_each(|it| search(program, &it.body, &mut findings));
    findings
}

fn search(program: &Program, block: &[Stmt], findings: &mut Vec<Diagnostic>) {
    for stmt in block {
        let shared_out = match &stmt.kind {
            StmtKind::Compute(compute) if compute.kind == ComputeKind::Serial => continue,
            StmtKind::Compute(compute) => Some((&compute.reductions, &compute.body)),
            StmtKind::For(counted) => {
                let directive = counted.directive.as_ref();
                let directive = directive.filter(|it| it.mode != Some(LoopMode::Sequential));
                directive.map(|it| (&it.reductions, &counted.body))
            }
            _ => None,
        };
        if let Some((reductions, body)) = shared_out {
            for found in reductions.iter().filter_map(|it| mismatch(program, *it, body, stmt.span))
            {
                // A construct and the loops inside it repeat the clause.
                if findings.iter().all(|it| it.facts != found.facts) {
                    findings.push(found);
                }
            }
        }
        stmt.blocks().for_each(|inner| search(program, inner, findings));
    }
}

fn mismatch(program: &Program, named: Reduction, body: &[Stmt], span: Span) -> Option<Diagnostic> {
    let var = named.var;
    let op = reducing_operator(body, var).filter(|op| *op != named.op)?;
    let (name, line) = (program.variable(var).name.as_ref()?, first_update(body, var)?);
    let used = operator_spelling(program, Reduction { op, var });
    // On flags of 0 and 1, `|` agrees with `max` and `&` with `*`.
    let is_bitwise = |op| matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
    let (severity, outcome) = match is_bitwise(op) == is_bitwise(named.op) {
        true => (Severity::Error, "are"),
        false => (Severity::Warning, "may be"),
    };
    let message = format!(
        "Line {} updates {name} with `{used}`, but the reduction clause names another operator, \
         so the threads' results {outcome} combined wrongly.",
        line.number
    );
    let hint = format!("Write reduction({used}:{name}). Until then, the loop runs in order here.");
    let finding = Diagnostic::error(Code::WrongReduction, span, message).about(name);
    Some(Diagnostic { severity, ..finding.with_other_line(line).with_hint(hint) })
}
