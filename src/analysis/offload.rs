//! Turns each compute construct into a data region around launches.

use super::bounds::rewrite_bodies;
use super::effects::{Effects, Vars, exposed, is_loop, set_by};
use super::private::{self, Copies};
use super::reduction::{identity, only_accumulates, regroup};
use super::sharing::Sharing;
use super::{Rules, implicit, parallel, scalars, team, wrong_operator};
use crate::ir::{
    Block, Clause, ClauseKind, Compute, ComputeKind, DataItem, DataRegion, Diagnostic, Direction,
    Expr, LoopDirective, LoopMode, Origin, Program, Reduction, Side, Span, Stmt, StmtKind,
    walk_mut,
};

/// `in_memory` holds the scalars that some data clause names.
pub fn resolve(
    program: &mut Program,
    rules: Rules,
    in_memory: &Vars,
) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let (mut findings, mut errors, written) = (Vec::new(), Vec::new(), program.clone());
    let original = &Effects::of(&written);
    rewrite_bodies(program, &mut |program, index, body| {
        let (findings, errors) = (&mut findings, &mut errors);
        let wanted = program.procedures[index].results.iter().copied().collect();
        Resolver { program, original, rules, in_memory, visible: Vec::new(), findings, errors }
            .block(body, &wanted);
    });
    if errors.is_empty() { Ok(findings) } else { Err(errors) }
}

struct Resolver<'a> {
    program: &'a mut Program,
    original: &'a Effects<'a>,
    rules: Rules,
    in_memory: &'a Vars,
    /// The clauses of the data regions written around this point.
    visible: Vec<Clause>,
    findings: &'a mut Vec<Diagnostic>,
    errors: &'a mut Vec<Diagnostic>,
}

impl Resolver<'_> {
    /// `wanted` holds the variables that are read after the block.
    fn block(&mut self, block: &mut Block, wanted: &Vars) {
        let (mut wanted, mut reversed) = (wanted.clone(), Block::new());
        while let Some(mut stmt) = block.pop() {
            let whole = std::slice::from_ref(&stmt);
            let before = &(&wanted - &set_by(whole)) | &exposed(whole);
            if let StmtKind::Compute(compute) = stmt.kind {
                reversed.extend(self.construct(*compute, stmt.span, &wanted).into_iter().rev());
            } else {
                let outside = self.visible.len();
                if let StmtKind::DataRegion(region) = &mut stmt.kind {
                    merge_repeats(&mut region.clauses);
                    self.visible.extend(
                        region.clauses.iter().filter(|_| region.condition.is_none()).cloned(),
                    );
                }
                stmt.blocks_mut().for_each(|inner| self.block(inner, &wanted));
                self.visible.truncate(outside);
                reversed.push(stmt);
            }
            wanted = before;
        }
        block.extend(reversed.into_iter().rev());
    }

    fn construct(&mut self, mut compute: Compute, span: Span, wanted: &Vars) -> Block {
        self.block(&mut compute.body, &Vars::new());
        if compute.kind == ComputeKind::Threads {
            wrong_operator::let_happen(self.program, &mut compute, span);
            return team::lower(self.program, self.original, compute, span);
        }
        if let Some(condition) = compute.condition.take() {
            let otherwise = compute.body.clone();
            let then = self.construct(compute, span, wanted);
            return vec![Stmt::new(span, StmtKind::If { condition, then, otherwise })];
        }
        wrong_operator::let_happen(self.program, &mut compute, span);
        merge_repeats(&mut compute.clauses);
        let visible = [&self.visible[..], &compute.clauses].concat();
        let others = [compute.private.clone(), private::on_loops(&compute.body)].concat();
        let copies = Copies::make(
            self.program,
            &mut compute.body,
            [&compute.firstprivate, &others],
            Side::Device,
            span,
        );
        let named = &scalars::scalars(&visible).collect();
        let sharing = Sharing { rules: self.rules, in_memory: self.in_memory, named, wanted, span };
        let (mut before, shared) =
            sharing.settle(self.program, &mut compute, &others, self.findings);
        match implicit::clauses(&compute, &visible, &copies.bases, self.rules, span) {
            Ok(clauses) => compute.clauses.extend(clauses),
            Err(error) => self.errors.push(error),
        }
        let unsaid = match compute.kind {
            ComputeKind::Parallel => Some(LoopMode::Independent),
            ComputeKind::Kernels => Some(LoopMode::Auto),
            _ => None,
        };
        parallel::mark_claims(&mut compute.body, unsaid);
        let mut body = self.launches(&mut compute, span);
        for var in shared {
            if self.in_memory.contains(&var) {
                let item = DataItem::Scalar(var);
                compute.clauses.push(Clause {
                    kind: ClauseKind::Copy,
                    item,
                    origin: Origin::Implicit,
                    span,
                });
                continue;
            }
            let name = self.program.variable(var).name.clone().unwrap_or_default();
            let is_reduced = compute.reductions.iter().any(|it| it.var == var);
            let copy = |direction| StmtKind::ScalarCopy {
                name: name.clone(),
                ty: var.ty,
                direction,
                is_reduced,
            };
            body.insert(0, Stmt::new(span, copy(Direction::ToDevice)));
            body.push(Stmt::new(compute.end, copy(Direction::ToHost)));
        }
        let body = [copies.before, body, copies.after].concat();
        let region =
            DataRegion { condition: None, clauses: compute.clauses, body, end: compute.end };
        before.push(Stmt::new(span, StmtKind::DataRegion(region)));
        before
    }

    /// `kernels` launches each of its loops in turn, and each run of statements between them.
    fn launches(&mut self, compute: &mut Compute, span: Span) -> Block {
        let body = std::mem::take(&mut compute.body);
        let mut kernels: Vec<Block> = Vec::new();
        for stmt in body {
            let is_work = |stmt: &Stmt| is_loop(&stmt.kind) || self.is_visible_work(stmt);
            let splits = |last: &Block| {
                compute.kind == ComputeKind::Kernels
                    && last.iter().any(is_work)
                    && is_work(&stmt)
                    && (is_loop(&stmt.kind) || last.iter().any(|it| is_loop(&it.kind)))
            };
            match kernels.last_mut().filter(|last| !splits(last)) {
                Some(last) => last.push(stmt),
                None => kernels.push(vec![stmt]),
            }
        }
        let launch = |mut kernel: Block| {
            let first_loop = kernel.iter().find(|it| is_loop(&it.kind));
            let at = first_loop
                .filter(|_| compute.kind == ComputeKind::Kernels)
                .map_or(span, |it| it.span);
            for reduction in &compute.reductions {
                self.reduce(&mut kernel, *reduction, at);
            }
            free_the_order(&mut kernel, &[]);
            walk_mut(&mut kernel, &mut |stmt| {
                if let StmtKind::For(counted) = &mut stmt.kind
                    && let Some(directive) = &mut counted.directive
                {
                    directive.layout.construct = compute.geometry.clone();
                }
            });
            Stmt::new(at, StmtKind::Launch(kernel))
        };
        kernels.into_iter().map(launch).collect()
    }

    /// A front end's temporaries are no reason for a launch of their own.
    fn is_visible_work(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Assign(var, _) => self.program.variable(*var).name.is_some(),
            other => !matches!(other, StmtKind::Allocate(_) | StmtKind::Free(_)),
        }
    }

    /// The device starts from the operator's identity, and the result joins the original value.
    fn reduce(&mut self, kernel: &mut Block, Reduction { op, var }: Reduction, span: Span) {
        walk_mut(kernel, &mut |stmt| regroup(stmt, var));
        let Some(start) =
            identity(op, var.ty).filter(|_| only_accumulates(kernel, var) == Some(op))
        else {
            return;
        };
        let own = private::rename(self.program, kernel, var);
        free_the_order(kernel, &[Reduction { op, var: own }]);
        kernel.insert(0, Stmt::new(span, StmtKind::Assign(own, start)));
        kernel
            .push(Stmt::new(span, StmtKind::Assign(var, Expr::binary(op, var.into(), own.into()))));
    }
}

/// Tells each loop which reductions it is part of, its own or an outer loop's.
fn free_the_order(block: &mut Block, outer: &[Reduction]) {
    for stmt in block {
        let mut reductions = outer.to_vec();
        if let StmtKind::For(counted) = &mut stmt.kind {
            let directive = counted
                .directive
                .get_or_insert(LoopDirective { collapse: 1, ..LoopDirective::default() });
            reductions.extend(directive.reductions.iter().filter(|it| !outer.contains(it)));
            directive.reductions.clone_from(&reductions);
        }
        reductions.iter().for_each(|it| regroup(stmt, it.var));
        stmt.blocks_mut().for_each(|inner| free_the_order(inner, &reductions));
    }
}

/// `copyin(a) copyout(a)` on one directive is `copy(a)`.
fn merge_repeats(clauses: &mut Vec<Clause>) {
    for clause in std::mem::take(clauses) {
        let Some(first) = clauses.iter_mut().find(|it| it.item == clause.item) else {
            clauses.push(clause);
            continue;
        };
        let copies = |direction| first.kind.copies(direction) || clause.kind.copies(direction);
        first.kind = match (copies(Direction::ToDevice), copies(Direction::ToHost)) {
            (true, true) => ClauseKind::Copy,
            (true, false) => ClauseKind::CopyIn,
            (false, true) => ClauseKind::CopyOut,
            (false, false) => first.kind,
        };
    }
}
