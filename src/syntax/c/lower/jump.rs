//! `break`, `continue`, `return`, `switch` and `goto`, as structured control.
//!
//! A list of statements with labels among them becomes a row of stretches, one from each label to
//! the next. A variable says which to start at, and each stretch runs unless it comes before that.

use super::term::Term;
use super::types::Ty;
use super::{Lowered, Lowerer};
use crate::ir::{Block, Comparison, Expr, Label, Span, StmtKind, Type, Var};
use crate::syntax::c::tree::{self, Name, Stmt};
use crate::syntax::formulas::equal;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Something that a jump may go to.
#[derive(Clone)]
pub struct Enclosing {
    pub kind: Target,
    pub label: Label,
    /// How many allocations are live where it starts.
    pub live: usize,
}

#[derive(Clone)]
pub enum Target {
    /// With where its result goes.
    Function(Term),
    Loop,
    Switch,
    Stretch(Rc<Stretches>, usize),
}

pub struct Stretches {
    /// What each one after the first starts with.
    names: Vec<Option<Rc<str>>>,
    start: Var,
    /// The loop around them all, for a jump backwards.
    again: Label,
}

pub fn is_mark(stmt: &Stmt) -> bool {
    matches!(stmt.kind, tree::StmtKind::Label(_) | tree::StmtKind::Case(_))
}

impl Lowerer {
    /// Lowers what a jump can leave, and gives the label that such a jump names.
    pub fn within(
        &mut self,
        kind: Target,
        build: &mut dyn FnMut(&mut Self) -> Lowered<()>,
    ) -> Lowered<(Label, Block)> {
        let label = self.program.label();
        self.frame.enclosing.push(Enclosing { kind, label, live: self.live.len() });
        let built = self.nested(build);
        self.frame.enclosing.pop();
        Ok((label, built?.0))
    }

    /// Emits a block that can be broken out of, as plain statements if nothing needs to.
    pub fn labelled(&mut self, label: Label, mut body: Block) {
        let is_exit =
            |stmt: &crate::ir::Stmt| matches!(stmt.kind, StmtKind::Break(it) if it == label);
        if let Some(exit) = body.iter().position(is_exit) {
            body.truncate(exit);
        }
        let mut is_left = false;
        crate::ir::walk(&body, &mut |stmt| is_left |= is_exit(stmt));
        if is_left { self.emit(StmtKind::Block { label, body }) } else { self.block.extend(body) }
    }

    fn innermost(&self, is_goal: &dyn Fn(&Target) -> bool) -> Option<Enclosing> {
        self.frame.enclosing.iter().rfind(|it| is_goal(&it.kind)).cloned()
    }

    pub fn leave(&mut self, word: &str, jump: fn(Label) -> StmtKind) -> Lowered<()> {
        let is_goal = |it: &Target| {
            matches!(it, Target::Loop) || (word == "break" && matches!(it, Target::Switch))
        };
        let Some(goal) = self.innermost(&is_goal) else {
            return self.invalid(self.span, &format!("This `{word}` is in no loop."), "Remove it.");
        };
        self.free_since(goal.live);
        self.emit(jump(goal.label));
        Ok(())
    }

    pub fn return_from(&mut self, value: Option<&tree::Expr>) -> Lowered<()> {
        let goal = self.innermost(&|it| matches!(it, Target::Function(_)));
        let Some(Enclosing { kind: Target::Function(result), label, live }) = goal else {
            return self.invalid(self.span, "This `return` is in no function.", "Remove it.");
        };
        match (value, &result.ty) {
            (None, _) => {}
            (Some(value), Ty::Record(_)) => {
                let source = self.as_record(value, &result.ty)?;
                self.copy(&result, &source, value.span)?;
            }
            (Some(value), ty @ Ty::Reference(_)) => {
                let source = self.operand(value, ty)?;
                let address = self.address(&source, value.span)?;
                self.store(&result, address, value.span)?;
            }
            (Some(value), ty) if ty.is_void() => self.effect(value)?,
            (Some(value), ty) => {
                let converted = self.converted(value, ty, None)?;
                self.store(&result, converted, value.span)?;
            }
        }
        // What `main` declared stays to the end, where the last pictures are taken.
        if &*self.frame.name != "main" {
            self.free_since(live);
        }
        self.emit(StmtKind::Break(label));
        Ok(())
    }

    pub fn go_to(&mut self, name: &Name) -> Lowered<()> {
        let place =
            |all: &Stretches| all.names.iter().position(|it| it.as_ref() == Some(&name.text));
        let goal =
            self.innermost(&|it| matches!(it, Target::Stretch(all, _) if place(all).is_some()));
        let Some(Enclosing { kind: Target::Stretch(all, current), label, live }) = goal else {
            return self.not_simulated(name.span, "A `goto` whose label is in no block around it");
        };
        let stretch = 1 + place(&all).unwrap_or_default();
        self.free_since(live);
        self.set(all.start, Expr::i32(stretch as i32));
        if stretch > current {
            self.emit(StmtKind::Break(label));
        } else {
            self.jumped_to.insert(all.again);
            self.emit(StmtKind::Continue(all.again));
        }
        Ok(())
    }

    pub fn switch(&mut self, value: &tree::Expr, body: &Stmt) -> Lowered<()> {
        let chosen = self.whole_number(value)?;
        let chosen = self.steady(chosen);
        let marks: Vec<&Stmt> = body.statements().iter().filter(|it| is_mark(it)).collect();
        let is_default = |it: &&Stmt| matches!(it.kind, tree::StmtKind::Case(None));
        let default = marks.iter().position(is_default).unwrap_or(marks.len());
        let (start, mut seen) = (self.program.temporary(Type::I32), BTreeSet::new());
        self.set(start, Expr::i32(default as i32 + 1));
        for (stretch, mark) in (1..).zip(marks) {
            let tree::StmtKind::Case(Some(case)) = &mark.kind else { continue };
            let case = self.constant(case)?;
            if !seen.insert(case) {
                let message = format!("This `switch` already has a `case {case}`.");
                return self.invalid(mark.span, &message, "Keep one of the two.");
            }
            let matches = equal(chosen.clone(), Expr::i64(case));
            self.emit_if(matches, StmtKind::Assign(start, Expr::i32(stretch)));
        }
        let (label, block) = self.within(Target::Switch, &mut |this| {
            this.scoped(|this| this.stretches(body.statements(), start))
        })?;
        self.labelled(label, block);
        Ok(())
    }

    pub fn stretches(&mut self, statements: &[Stmt], start: Var) -> Lowered<()> {
        let names = statements.iter().filter(|it| is_mark(it)).map(|mark| match &mark.kind {
            tree::StmtKind::Label(name) => Some(name.text.clone()),
            _ => None,
        });
        let all = Rc::new(Stretches { names: names.collect(), start, again: self.program.label() });
        let (outer, live) = (std::mem::take(&mut self.block), self.live.len());
        let mut lasting = Vec::new();
        for (index, stretch) in statements.split(is_mark).enumerate() {
            let before = self.live.len();
            let (label, body) = self.within(Target::Stretch(all.clone(), index), &mut |this| {
                this.stretch(stretch, &mut lasting);
                Ok(())
            })?;
            self.live.extend(&lasting[before - live..]);
            let (body, ()) = self.nested(|this| {
                this.labelled(label, body);
                Ok(())
            })?;
            let is_due =
                Expr::compare(Comparison::LessOrEqual, start.into(), Expr::i32(index as i32));
            self.branch(is_due, body, Block::new());
        }
        let mut body = std::mem::replace(&mut self.block, outer);
        // A jump may pass over a declaration, which then leaves nothing to free.
        lasting.into_iter().for_each(|pointer| self.set(pointer, Expr::null()));
        if self.jumped_to.contains(&all.again) {
            body.push(crate::ir::Stmt::new(self.span, StmtKind::Break(all.again)));
            self.emit(StmtKind::Loop { label: all.again, body });
        } else {
            self.block.extend(body);
        }
        Ok(())
    }

    /// What a stretch declares outlasts it, so those allocations move to `lasting`.
    fn stretch(&mut self, statements: &[Stmt], lasting: &mut Vec<Var>) {
        let before = self.live.len();
        for stmt in statements {
            self.statement(stmt);
            if let Some(own) = self.frame.enclosing.last_mut() {
                own.live = self.live.len();
            }
        }
        lasting.extend(self.live.drain(before..));
    }

    pub fn misplaced_case<T>(&mut self, span: Span) -> Lowered<T> {
        if self.frame.enclosing.iter().any(|it| matches!(it.kind, Target::Switch)) {
            return self.not_simulated(span, "A `case` in a block of its own inside the `switch`");
        }
        self.invalid(span, "This label is in no `switch`.", "Check the braces above it.")
    }
}
