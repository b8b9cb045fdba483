//! Finds `reduction` clauses that name one operator, around updates that use another.
//!
//! In order, such a loop would print the serial answer. So it is rewritten to do as hardware does:
//! each thread's copy starts from the named operator's identity, and that operator combines them.

use super::effects::{assigned, contains};
use super::private::stand_in;
use super::reduction::{first_update, identity, reducing_operator};
use super::sharing::operator_spelling;
use crate::ir::{
    BinaryOp, Block, Code, Compute, ComputeKind, Diagnostic, Expr, For, LoopDirective, LoopMode,
    Notation, Program, Reduction, Severity, Span, Stmt, StmtKind, Type, walk_mut,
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
                sharing_out(counted).map(|it| (&it.reductions, &counted.body))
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

fn sharing_out(counted: &For) -> Option<&LoopDirective> {
    counted.directive.as_ref().filter(|it| it.mode != Some(LoopMode::Sequential))
}

fn other_operator(body: &[Stmt], named: Reduction) -> Option<BinaryOp> {
    reducing_operator(body, named.var).filter(|op| *op != named.op)
}

fn mismatch(program: &Program, named: Reduction, body: &[Stmt], span: Span) -> Option<Diagnostic> {
    let var = named.var;
    let op = other_operator(body, named)?;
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
    let hint = format!("Write reduction({used}:{name}).");
    let finding = Diagnostic::error(Code::WrongReduction, span, message).about(name);
    Some(Diagnostic { severity, ..finding.with_other_line(line).with_hint(hint) })
}

/// On the device, each iteration that is shared out has a thread of its own. On the host, each of
/// the team's threads has its share of the loop.
pub fn let_happen(program: &mut Program, compute: &mut Compute, span: Span) {
    if compute.kind == ComputeKind::Serial {
        return;
    }
    let mut threads = Threads { program, is_team: compute.kind == ComputeKind::Threads };
    let wrong = threads.wrong(&compute.reductions, &compute.body);
    let inherited = if threads.is_team { &[][..] } else { &wrong };
    threads.loops(&mut compute.body, inherited);
    wrong.iter().for_each(|named| threads.give_copy(&mut compute.body, *named, span));
}

struct Threads<'a> {
    program: &'a mut Program,
    is_team: bool,
}

impl Threads<'_> {
    /// A clause does not record whether it said `&` or `&&`, or `.eqv.` or `.neqv.`. Those pairs
    /// combine differently, so such a loop is left in order.
    fn wrong(&self, reductions: &[Reduction], body: &[Stmt]) -> Vec<Reduction> {
        let is_known = |it: &Reduction| match (it.op, it.var.ty == Type::Bool) {
            (BinaryOp::And | BinaryOp::Or, false) => self.program.notation != Notation::Brackets,
            (op, is_logical) => !is_logical || matches!(op, BinaryOp::And | BinaryOp::Or),
        };
        let known = reductions.iter().copied().filter(is_known);
        known.filter(|it| other_operator(body, *it).is_some()).collect()
    }

    /// The outermost loops that are shared out take on their construct's `inherited` clauses.
    fn loops(&mut self, block: &mut Block, inherited: &[Reduction]) {
        for mut stmt in std::mem::take(block) {
            let span = stmt.span;
            let (wrong, collapse) = match &stmt.kind {
                StmtKind::For(counted) if let Some(it) = sharing_out(counted) => {
                    (self.wrong(&[inherited, &it.reductions].concat(), &counted.body), it.collapse)
                }
                _ => Default::default(),
            };
            let inherited =
                Vec::from_iter(inherited.iter().copied().filter(|it| !wrong.contains(it)));
            stmt.blocks_mut().for_each(|inner| self.loops(inner, &inherited));
            let mut whole = vec![stmt];
            for named in wrong {
                match &mut whole[0].kind {
                    StmtKind::For(counted) if !self.is_team => {
                        self.each_iteration(counted, collapse, named, span)
                    }
                    _ => self.give_copy(&mut whole, named, span),
                }
            }
            block.extend(whole);
        }
    }

    fn each_iteration(&mut self, counted: &mut For, collapse: u32, named: Reduction, span: Span) {
        for stmt in counted.body.iter_mut().filter(|_| collapse > 1) {
            if let StmtKind::For(inner) = &mut stmt.kind {
                self.each_iteration(inner, collapse - 1, named, span);
            }
        }
        let own = counted.label;
        let goes_on = |kind: &StmtKind| matches!(kind, StmtKind::Continue(it) if *it == own);
        if contains(&counted.body, goes_on) {
            let (label, mut body) = (self.program.label(), std::mem::take(&mut counted.body));
            walk_mut(&mut body, &mut |stmt| {
                if goes_on(&stmt.kind) {
                    stmt.kind = StmtKind::Break(label);
                }
            });
            counted.body.push(Stmt::new(span, StmtKind::Block { label, body }));
        }
        self.give_copy(&mut counted.body, named, span);
    }

    /// Unless the loops inside have left it nothing to do.
    fn give_copy(&mut self, body: &mut Block, Reduction { op, var }: Reduction, span: Span) {
        let is_due = assigned(body).contains(&var) && reducing_operator(body, var) != Some(op);
        let Some(start) = identity(op, var.ty).filter(|_| is_due) else { return };
        let own = self.program.temporary(var.ty);
        stand_in(body, var, own);
        body.insert(0, Stmt::new(span, StmtKind::Assign(own, start)));
        body.push(Stmt::new(span, StmtKind::Assign(var, Expr::binary(op, var.into(), own.into()))));
    }
}
