//! Statements.

use super::jump::{Target, is_mark};
use super::{Lowered, Lowerer};
use crate::ir::{self, Block, Expr, Span, Type};
use crate::syntax::c::tree::{self, Loop, Stmt, StmtKind};
use crate::syntax::formulas::not;

/// A longer chain of `else if` becomes a row of tests that each leave a block, to stay shallow.
const NESTED_ARMS: usize = 3;

impl Lowerer {
    pub fn statements(&mut self, statements: &[Stmt]) {
        if let Some(case) = statements.iter().find(|it| matches!(it.kind, StmtKind::Case(_))) {
            let _ = self.misplaced_case::<()>(case.span);
        } else if statements.iter().any(is_mark) {
            let start = self.program.temporary(Type::I32);
            self.set(start, Expr::i32(0));
            let _ = self.stretches(statements, start);
        } else {
            statements.iter().for_each(|stmt| self.statement(stmt));
        }
    }

    /// A statement in a scope of its own.
    pub fn body(&mut self, stmt: &Stmt) -> Block {
        let built = self.nested(|this| {
            this.scoped(|this| this.statements(stmt.statements()));
            Ok(())
        });
        built.map(|(block, ())| block).unwrap_or_default()
    }

    pub fn statement(&mut self, stmt: &Stmt) {
        let outer = std::mem::replace(&mut self.span, opening(stmt));
        // A fault has been reported by now, and the next statement is still worth checking.
        let _ = self.spend(1).and_then(|()| self.act(stmt));
        self.span = outer;
    }

    fn act(&mut self, stmt: &Stmt) -> Lowered<()> {
        match &stmt.kind {
            StmtKind::Empty | StmtKind::Label(_) | StmtKind::Case(_) => {}
            StmtKind::Expr(it) => self.effect(it)?,
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Compound(_) => {
                let block = self.body(stmt);
                self.block.extend(block);
            }
            StmtKind::If(arms, last) if arms.len() > NESTED_ARMS => {
                self.chain(arms, last.as_deref())?
            }
            StmtKind::If(arms, last) => self.choice(arms, last.as_deref())?,
            StmtKind::Loop(it) => self.looped(it)?,
            StmtKind::Switch(value, body) => self.switch(value, body)?,
            StmtKind::Goto(name) => self.go_to(name)?,
            StmtKind::Break => self.leave("break", ir::StmtKind::Break)?,
            StmtKind::Continue => self.leave("continue", ir::StmtKind::Continue)?,
            StmtKind::Return(value) => self.return_from(value.as_ref())?,
            StmtKind::Directive(directive, body) => self.directive(directive, body.as_deref())?,
        }
        Ok(())
    }

    fn choice(&mut self, arms: &[(tree::Expr, Stmt)], last: Option<&Stmt>) -> Lowered<()> {
        let [(test, then), rest @ ..] = arms else {
            let block = last.map(|last| self.body(last));
            self.block.extend(block.into_iter().flatten());
            return Ok(());
        };
        self.span = test.span;
        let (condition, then) = (self.condition(test), self.body(then));
        let (otherwise, ()) = self.nested(|this| this.choice(rest, last))?;
        self.span = test.span;
        self.branch(condition?, then, otherwise);
        Ok(())
    }

    fn chain(&mut self, arms: &[(tree::Expr, Stmt)], last: Option<&Stmt>) -> Lowered<()> {
        let label = self.program.label();
        let (body, ()) = self.nested(|this| {
            for (test, then) in arms {
                this.span = test.span;
                let condition = this.settled(test)?;
                let mut then = this.body(then);
                then.push(ir::Stmt::new(test.span, ir::StmtKind::Break(label)));
                this.branch(condition, then, Block::new());
            }
            this.choice(&[], last)
        })?;
        self.labelled(label, body);
        Ok(())
    }

    /// A condition that leaves nothing to free, so that a jump can follow it.
    fn settled(&mut self, test: &tree::Expr) -> Lowered<Expr> {
        let (before, condition) = self.nested_value(&mut |this| this.condition(test))?;
        self.block.extend(before);
        Ok(condition)
    }

    fn looped(&mut self, it: &Loop) -> Lowered<()> {
        let directed = std::mem::take(&mut self.frame.directed);
        let (block, ()) = self.nested(|this| {
            this.scoped(|this| {
                this.span = it.head;
                if let Some(range) = &it.range {
                    return this.range_loop(it, range);
                }
                it.start.iter().for_each(|start| this.statement(start));
                if this.counted(it, directed)? { Ok(()) } else { this.open_loop(it) }
            })
        })?;
        self.block.extend(block);
        Ok(())
    }

    fn open_loop(&mut self, it: &Loop) -> Lowered<()> {
        let (label, body) = self.within(Target::Loop, &mut |this| {
            let body = this.body(&it.body);
            this.block.extend(body);
            Ok(())
        })?;
        let (test, ()) = self.nested(|this| {
            let Some(test) = &it.condition else { return Ok(()) };
            this.settled(test).map(|holds| this.emit_if(not(holds), ir::StmtKind::Break(label)))
        })?;
        let (step, ()) =
            self.nested(|this| it.step.as_ref().map_or(Ok(()), |it| this.effect(it)))?;
        // The `do { ... } while (0)` of a macro is no loop at all.
        let is_once = matches!(&test[..], [ir::Stmt { kind: ir::StmtKind::Break(_), .. }]);
        let (before, after) = if it.tests_first { (test, step) } else { (Block::new(), test) };
        let body = super::counted::turn(&mut self.program, label, [before, body, after], it.head);
        if is_once {
            self.labelled(label, body)
        } else {
            self.emit(ir::StmtKind::Loop { label, body })
        }
        Ok(())
    }
}

/// The part of a statement that stands for all of it in findings.
fn opening(stmt: &Stmt) -> Span {
    match &stmt.kind {
        StmtKind::Loop(it) => it.head,
        StmtKind::Switch(value, _) => value.span,
        StmtKind::Directive(directive, _) => directive.span,
        _ => stmt.span,
    }
}
