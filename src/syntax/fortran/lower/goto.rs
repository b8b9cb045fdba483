//! `goto` as structured control. The statements before a label are a block that a jump forward
//! breaks out of, and a jump back goes round a loop that holds them all.

use super::branch::Enclosing;
use super::{Lowered, Lowerer, limits};
use crate::ir::{self, Expr, Label, StmtKind, Var};
use crate::syntax::formulas::equal;
use crate::syntax::fortran::tree::Stmt;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Targets {
    /// Each statement label, with the block that ends there.
    blocks: Vec<(u32, Label)>,
    /// How many of them are behind the statements being lowered.
    passed: usize,
    again: Label,
    /// The statement label to go on from, after going round.
    resume: Var,
}

impl Lowerer {
    pub fn statements(&mut self, statements: &[Stmt]) {
        let places: BTreeMap<u32, usize> =
            statements.iter().enumerate().filter_map(|(at, it)| Some((it.label?, at))).collect();
        // Each jump as the first and last statement that it spans, and the one that it goes to.
        let mut jumps = Vec::new();
        for (from, stmt) in statements.iter().enumerate().filter(|_| !places.is_empty()) {
            let mut labels = Vec::new();
            stmt.jumps(&mut labels);
            jumps.extend(
                labels
                    .iter()
                    .filter_map(|it| places.get(it))
                    .map(|&to| (from.min(to), from.max(to), to)),
            );
        }
        jumps.sort_unstable();
        let (mut done, mut jumps) = (0, jumps.into_iter().peekable());
        while let Some((first, mut last, to)) = jumps.next() {
            let mut targets = vec![to - first];
            while let Some((_, end, to)) = jumps.next_if(|it| it.0 <= last) {
                last = last.max(end);
                targets.push(to - first);
            }
            targets.sort_unstable();
            targets.dedup();
            self.sequence(&statements[done..first]);
            self.tangle(&statements[first..=last], &targets);
            done = last + 1;
        }
        self.sequence(&statements[done..]);
    }

    /// Statements that jumps tie together, and the positions of those that are jumped to.
    fn tangle(&mut self, statements: &[Stmt], targets: &[usize]) {
        let span = statements[0].opening();
        if targets.len() > limits::NESTING {
            self.report(limits::exceeded(
                span,
                "Too many jumps cross one another here.",
                "Use `if` and `do` for some.",
            ));
            return;
        }
        let blocks: Vec<_> = targets
            .iter()
            .map(|&at| (statements[at].label.unwrap_or(0), self.program.label()))
            .collect();
        let (again, resume) = (self.program.label(), self.program.temporary(ir::Type::I32));
        let stmt = |kind| ir::Stmt::new(span, kind);
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (passed, end) in targets.iter().copied().chain([statements.len()]).enumerate() {
            let inside = Enclosing::Labelled(Rc::new(Targets {
                blocks: blocks.clone(),
                passed,
                again,
                resume,
            }));
            pieces.push(
                self.capture(|this| {
                    this.inside(inside, |this| this.sequence(&statements[start..end]))
                })
                .0,
            );
            start = end;
        }
        let goes_back = self.branched_to.contains(&again);
        // Going round already leads to a label on the first statement.
        let skipped = blocks.iter().skip(usize::from(targets[0] == 0)).filter(|_| goes_back);
        let skip = |&(number, label): &(u32, Label)| {
            stmt(StmtKind::If {
                condition: equal(resume.into(), Expr::i32(number as i32)),
                then: vec![stmt(StmtKind::Break(label))],
                otherwise: Vec::new(),
            })
        };
        let mut body: ir::Block = skipped.map(skip).collect();
        for (at, piece) in pieces.into_iter().enumerate() {
            body.extend(piece);
            if let Some(&(_, label)) = blocks.get(at) {
                body = vec![stmt(StmtKind::Block { label, body })];
            }
        }
        if goes_back {
            self.set(resume, Expr::i32(-1));
            body.push(stmt(StmtKind::Break(again)));
            body = vec![stmt(StmtKind::Loop { label: again, body })];
        }
        self.block.extend(body);
    }

    pub fn goto(&mut self, number: u32) -> Lowered<()> {
        let found = self.enclosing.iter().enumerate().rev().find_map(|(depth, it)| match it {
            Enclosing::Labelled(targets) => {
                Some((depth, targets.clone(), targets.blocks.iter().position(|it| it.0 == number)?))
            }
            _ => None,
        });
        let Some((depth, targets, at)) = found else {
            let hint = "A jump can leave a loop or a branch, but cannot enter one.";
            return Err(self.invalid(
                self.span,
                format!("No statement labelled {number} can be reached from here."),
                hint,
            ));
        };
        self.leave_all(depth, "goto")?;
        if at >= targets.passed {
            self.emit(StmtKind::Break(targets.blocks[at].1));
        } else {
            self.branched_to.insert(targets.again);
            self.set(targets.resume, Expr::i32(number as i32));
            self.emit(StmtKind::Continue(targets.again));
        }
        Ok(())
    }
}
