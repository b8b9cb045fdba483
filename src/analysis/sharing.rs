//! Each scalar's fate in a compute construct: private, shared or reduced.
//!
//! The two rule sets disagree here, so this is also where a program is told that its answer depends
//! on which is in force.

use super::Rules;
use super::effects::{Vars, assigned, exposed, mentioned};
use super::private::{self, rename};
use super::reduction::reducing_operator;
use crate::ir::{
    BinaryOp, Block, Code, Compute, ComputeKind, DataItem, Diagnostic, LoopMode, Program,
    Reduction, Severity, Span, Stmt, StmtKind, Type, Var, walk,
};

pub struct Sharing<'a> {
    pub rules: Rules,
    pub in_memory: &'a Vars,
    /// By a data clause on the construct, or on a region written around it.
    pub named: &'a Vars,
    /// Read after the construct.
    pub wanted: &'a Vars,
    pub span: Span,
}

/// What a construct's body does with scalars.
#[derive(Default)]
struct Uses {
    private: Vars,
    reduced_by_loops: Vec<Reduction>,
    atomic: Vars,
    /// Carried from one iteration of a parallel loop to the next.
    carried: Vars,
}

impl Sharing<'_> {
    /// Renames the private scalars. Returns what sets them up, and the scalars that are copied to
    /// the device and back.
    pub fn settle(
        &self,
        program: &mut Program,
        compute: &mut Compute,
        private: &[DataItem],
        findings: &mut Vec<Diagnostic>,
    ) -> (Block, Vec<Var>) {
        let (changed, read_first) = (assigned(&compute.body), exposed(&compute.body));
        let mut uses = Uses::of(compute);
        uses.private
            .extend(private::scalars(private).chain(private::scalars(&compute.firstprivate)));
        let (mut set_up, mut shared) = (Block::new(), Vec::new());
        for var in mentioned(&compute.body) {
            let name = program.variable(var).name.clone().filter(|_| !uses.private.contains(&var));
            let (is_changed, is_carried_in) = (changed.contains(&var), read_first.contains(&var));
            let is_copied = name.is_some_and(|name| {
                let is_reduced = is_changed
                    && is_carried_in
                    && self.reduces(program, compute, var, &name, &uses, findings);
                is_reduced || self.is_shared(compute, var, &name, is_changed, findings)
            });
            if is_copied && self.in_memory.contains(&var) {
                shared.extend((!self.named.contains(&var)).then_some(var));
            } else if is_copied {
                // NVIDIA passes what a kernel only reads as an argument, and keeps scratch values there.
                let is_result = is_changed && (is_carried_in || self.wanted.contains(&var));
                shared.extend((self.rules == Rules::Standard || is_result).then_some(var));
            } else if (uses.private.contains(&var) || !self.named.contains(&var))
                && (is_changed || self.in_memory.contains(&var))
            {
                let own = rename(program, &mut compute.body, var);
                set_up.extend(
                    is_carried_in.then(|| Stmt::new(self.span, StmtKind::Assign(own, var.into()))),
                );
            }
        }
        (set_up, shared)
    }

    /// Whether a scalar that the construct reads and then changes is reduced.
    fn reduces(
        &self,
        program: &Program,
        compute: &mut Compute,
        var: Var,
        name: &str,
        uses: &Uses,
        findings: &mut Vec<Diagnostic>,
    ) -> bool {
        if compute.reductions.iter().any(|it| it.var == var) {
            return true;
        }
        if let Some(declared) = uses.reduced_by_loops.iter().find(|it| it.var == var) {
            compute.reductions.push(*declared);
            return true;
        }
        let is_contested = uses.carried.contains(&var) && !uses.atomic.contains(&var);
        let Some(op) = reducing_operator(&compute.body, var).filter(|_| is_contested) else {
            return false;
        };
        let (severity, outcome) = match (compute.kind, self.rules) {
            (ComputeKind::Parallel, Rules::Standard) => {
                (Severity::Error, "so the device's threads never combine their results")
            }
            (ComputeKind::Parallel, Rules::Nvidia) => {
                (Severity::Warning, "which only NVIDIA's compilers put right by themselves")
            }
            (kind, _) => {
                compute
                    .reductions
                    .extend((kind == ComputeKind::Kernels).then_some(Reduction { op, var }));
                return kind == ComputeKind::Kernels;
            }
        };
        let message =
            format!("Every iteration updates {name}, but no reduction clause names it, {outcome}.");
        let finding = Diagnostic::error(Code::MissingReduction, self.span, message).about(name);
        findings.push(Diagnostic {
            severity,
            ..finding.with_hint(reduction_hint(program, Reduction { op, var }, name))
        });
        compute.reductions.extend((self.rules == Rules::Nvidia).then_some(Reduction { op, var }));
        self.rules == Rules::Nvidia
    }

    fn is_shared(
        &self,
        compute: &Compute,
        var: Var,
        name: &str,
        is_changed: bool,
        findings: &mut Vec<Diagnostic>,
    ) -> bool {
        if compute.kind == ComputeKind::Kernels || compute.reductions.iter().any(|it| it.var == var)
        {
            return true;
        }
        let is_told = findings
            .last()
            .is_some_and(|it| it.span == self.span && it.code == Code::MissingReduction);
        let differs = is_changed && self.wanted.contains(&var) && !self.named.contains(&var);
        if differs && !is_told {
            let message = format!(
                "The device sets {name} and the host reads it afterwards. NVIDIA's compilers bring the new value back, \
                 but by the standard the host keeps the old one."
            );
            let finding = Diagnostic::error(Code::DependsOnRules, self.span, message).about(name);
            let hint = format!("Say which you mean, with copy({name}) or firstprivate({name}).");
            findings.push(Diagnostic { severity: Severity::Warning, ..finding.with_hint(hint) });
        }
        differs && self.rules == Rules::Nvidia
    }
}

impl Uses {
    fn of(compute: &Compute) -> Uses {
        let mut uses = Uses::default();
        walk(&compute.body, &mut |stmt| match &stmt.kind {
            StmtKind::Atomic(body) => uses.atomic.extend(assigned(body)),
            StmtKind::For(counted) => {
                uses.private.insert(counted.var);
                uses.reduced_by_loops
                    .extend(counted.directive.iter().flat_map(|it| &it.reductions));
                let is_parallel =
                    counted.directive.as_ref().map(|it| it.mode != Some(LoopMode::Sequential));
                if is_parallel.unwrap_or(compute.kind == ComputeKind::Kernels) {
                    uses.carried.extend(&assigned(&counted.body) & &exposed(&counted.body));
                }
            }
            _ => {}
        });
        uses
    }
}

/// The clause to add, as the program's language writes it.
pub fn reduction_hint(program: &Program, reduction: Reduction, name: &str) -> String {
    format!("Add reduction({}:{name}).", operator_spelling(program, reduction))
}

pub fn operator_spelling(program: &Program, Reduction { op, var }: Reduction) -> &'static str {
    let spellings = match (op, var.ty == Type::Bool) {
        (BinaryOp::Multiply, _) => ["*"; 2],
        (BinaryOp::Min, _) => ["min"; 2],
        (BinaryOp::Max, _) => ["max"; 2],
        (BinaryOp::And, true) => [".and.", "&&"],
        (BinaryOp::And, false) => ["iand", "&"],
        (BinaryOp::Or, true) => [".or.", "||"],
        (BinaryOp::Or, false) => ["ior", "|"],
        (BinaryOp::Xor, true) => [".neqv.", "^"],
        (BinaryOp::Xor, false) => ["ieor", "^"],
        _ => ["+"; 2],
    };
    spellings[program.notation as usize]
}
