//! Builds blocks of IR.

use super::{Lowered, Lowerer};
use crate::ir::{Block, Expr, For, Library, Stmt, StmtKind, Type, Var};
use crate::syntax::formulas::values_of;

/// An expression with more parts than this is computed once, not repeated.
const SMALL: usize = 16;

impl Lowerer {
    pub fn emit(&mut self, kind: StmtKind) {
        self.block.push(Stmt::new(self.span, kind));
    }

    pub fn set(&mut self, var: Var, value: Expr) {
        self.emit(StmtKind::Assign(var, value));
    }

    /// Collects what `build` emits, in place of adding it to the current block.
    pub fn capture<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.block);
        let result = build(self);
        (std::mem::replace(&mut self.block, outer), result)
    }

    /// Runs `build` only to look at it. Nothing that it emits is kept.
    pub fn probe<T>(&mut self, build: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Block, T)> {
        let before = self.temporaries.len();
        let (block, result) = self.capture(build);
        self.temporaries.truncate(before);
        Ok((block, result?))
    }

    /// Frees the temporary arrays made since there were `before` of them.
    pub fn free_temporaries(&mut self, before: usize) {
        for pointer in self.temporaries.split_off(before) {
            self.free(pointer);
        }
    }

    /// A block that frees its own temporary arrays.
    pub fn nested(&mut self, build: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Block> {
        let before = self.temporaries.len();
        let (block, result) = self.capture(|this| {
            let result = build(this);
            this.free_temporaries(before);
            result
        });
        result.map(|()| block)
    }

    /// A scalar that needs no temporary array any more, as before a branch.
    pub fn settled(&mut self, build: impl FnOnce(&mut Self) -> Lowered<Expr>) -> Lowered<Expr> {
        let before = self.temporaries.len();
        let value = build(self)?;
        let value = if self.temporaries.len() > before { self.pin(value) } else { value };
        self.free_temporaries(before);
        Ok(value)
    }

    pub fn free(&mut self, pointer: Var) {
        if let Some(array) = self.arrays.get(&pointer).cloned() {
            return self.free_array(&array);
        }
        self.emit(StmtKind::Free(pointer.into()));
        self.set(pointer, Expr::null());
    }

    /// Calls the runtime, and gives its results.
    pub fn library(
        &mut self,
        function: impl Into<Library>,
        arguments: Vec<Expr>,
        results: &[Type],
    ) -> Vec<Expr> {
        let results: Vec<Var> = results.iter().map(|ty| self.program.temporary(*ty)).collect();
        let values = values_of(&results);
        self.block.push(function.into().call(self.span, arguments, results));
        values
    }

    pub fn variable_holding(&mut self, value: Expr) -> Var {
        let var = self.program.temporary(value.ty());
        self.set(var, value);
        var
    }

    /// The value as it is now, whatever is assigned later.
    pub fn pin(&mut self, value: Expr) -> Expr {
        if value.constant().is_some() { value } else { self.variable_holding(value).into() }
    }

    /// The value as a constant or a variable, to be used more than once.
    pub fn shared(&mut self, value: Expr) -> Expr {
        if matches!(value, Expr::Var(_)) { value } else { self.pin(value) }
    }

    /// The value in a form that is cheap to repeat in a loop, and that no store can change.
    pub fn steady(&mut self, value: Expr) -> Expr {
        let mut cost = 0;
        value.walk(&mut |part| {
            cost += if matches!(part, Expr::Load(_) | Expr::Math(..)) { SMALL } else { 1 }
        });
        if cost > SMALL { self.pin(value) } else { value }
    }

    pub fn branch(&mut self, condition: Expr, then: Block, otherwise: Block) {
        match condition.constant() {
            Some(_) if condition == Expr::bool(true) => self.block.extend(then),
            Some(_) => self.block.extend(otherwise),
            None => self.emit(StmtKind::If { condition, then, otherwise }),
        }
    }

    pub fn when(
        &mut self,
        condition: Expr,
        build: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let then = self.nested(build)?;
        self.branch(condition, then, Vec::new());
        Ok(())
    }

    pub fn fail_if(&mut self, condition: Expr, message: &str) {
        let fail = Stmt::new(self.span, StmtKind::Fail(message.into()));
        self.branch(condition, vec![fail], Vec::new());
    }

    pub fn indices(&mut self, rank: usize) -> Vec<Var> {
        (0..rank).map(|_| self.program.temporary(Type::I64)).collect()
    }

    /// Loops with each index counting from zero, the first innermost.
    pub fn nest(&mut self, indices: &[Var], extents: &[Expr], mut body: Block) {
        for (&var, extent) in indices.iter().zip(extents) {
            let bounds = [Expr::i64(0), extent.clone() - Expr::i64(1), Expr::i64(1)];
            body = vec![Stmt::new(self.span, StmtKind::For(self.counted(var, bounds, body)))];
        }
        self.block.extend(body);
    }

    pub fn counted(&mut self, var: Var, [first, last, step]: [Expr; 3], body: Block) -> Box<For> {
        Box::new(For { label: self.program.label(), var, first, last, step, body, directive: None })
    }

    pub fn for_each_index(
        &mut self,
        extents: &[Expr],
        build: impl FnOnce(&mut Self, &[Expr]) -> Lowered<()>,
    ) -> Lowered<()> {
        let indices = self.indices(extents.len());
        let body = self.nested(|this| build(this, &values_of(&indices)))?;
        self.nest(&indices, extents, body);
        Ok(())
    }
}
