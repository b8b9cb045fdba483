//! Builds blocks of IR.

use super::{Lowered, Lowerer};
use crate::ir::{Block, Expr, For, Stmt, StmtKind, Type, Var};

/// An expression with more parts than this is computed once, not repeated.
const SMALL: usize = 8;

impl Lowerer {
    pub fn emit(&mut self, kind: StmtKind) {
        self.block.push(Stmt::new(self.span, kind));
    }

    pub fn set(&mut self, var: Var, value: Expr) {
        self.emit(StmtKind::Assign(var, value));
    }

    /// Collects what `build` emits as a block of its own, which frees what it allocates.
    pub fn nested<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(Block, T)> {
        let (outer, live) = (std::mem::take(&mut self.block), self.live.len());
        let result = build(self);
        self.free_since(live);
        self.live.truncate(live);
        let block = std::mem::replace(&mut self.block, outer);
        Ok((block, result?))
    }

    /// The same for a value, which outlasts any memory that it was read from.
    pub fn nested_value(
        &mut self,
        build: &mut dyn FnMut(&mut Self) -> Lowered<Expr>,
    ) -> Lowered<(Block, Expr)> {
        self.nested(|this| {
            let (live, value) = (this.live.len(), build(this)?);
            Ok(if this.live.len() > live { this.pin(value) } else { value })
        })
    }

    pub fn free_since(&mut self, live: usize) {
        for index in (live..self.live.len()).rev() {
            self.emit(StmtKind::Free(self.live[index].into()));
        }
    }

    /// The value as it is now, whatever is assigned later.
    pub fn pin(&mut self, value: Expr) -> Expr {
        if value.constant().is_some() {
            return value;
        }
        let var = self.program.temporary(value.ty());
        self.set(var, value);
        var.into()
    }

    /// The value in a form that is cheap to repeat, and that no store can change.
    pub fn steady(&mut self, value: Expr) -> Expr {
        let mut parts = 0;
        value.walk(&mut |part| parts += if matches!(part, Expr::Load(_)) { SMALL } else { 1 });
        if parts > SMALL { self.pin(value) } else { value }
    }

    pub fn branch(&mut self, condition: Expr, then: Block, otherwise: Block) {
        match condition.constant() {
            None => self.emit(StmtKind::If { condition, then, otherwise }),
            Some(_) => {
                self.block.extend(if condition == Expr::bool(true) { then } else { otherwise })
            }
        }
    }

    pub fn emit_if(&mut self, condition: Expr, kind: StmtKind) {
        self.branch(condition, vec![Stmt::new(self.span, kind)], Block::new());
    }

    /// Repeats what `build` emits, for each index from 0 up to `count`.
    pub fn repeat(
        &mut self,
        count: Expr,
        build: &mut dyn FnMut(&mut Self, Expr) -> Lowered<()>,
    ) -> Lowered<()> {
        match count.integer() {
            Some(..=0) => return Ok(()),
            Some(1) => return build(self, Expr::i64(0)),
            _ => {}
        }
        let (label, var) = (self.program.label(), self.program.temporary(Type::I64));
        let (body, ()) = self.nested(|this| build(this, var.into()))?;
        let (first, last, step) = (Expr::i64(0), count - Expr::i64(1), Expr::i64(1));
        self.emit(StmtKind::For(
            For { label, var, first, last, step, body, directive: None }.into(),
        ));
        Ok(())
    }
}
