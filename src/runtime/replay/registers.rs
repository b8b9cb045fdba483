//! Each thread's own variables. `None` is a value that the replay does not have.

use super::values::Values;
use crate::ir::{Value, Var};

#[derive(Clone, Default)]
pub struct Column {
    /// What every thread starts a block with.
    start: Option<Value>,
    /// What every thread has now, as long as `own` is empty.
    common: Option<Value>,
    own: Vec<Option<Value>>,
    is_assigned: bool,
}

pub struct Registers {
    threads: usize,
    columns: Vec<Column>,
    assigned: Vec<Var>,
}

impl Registers {
    pub fn new(threads: usize) -> Registers {
        Registers { threads, columns: Vec::new(), assigned: Vec::new() }
    }

    pub fn get(&self, var: Var, thread: usize) -> Option<Value> {
        let column = self.columns.get(var.id.0)?;
        *column.own.get(thread).unwrap_or(&column.common)
    }

    pub fn gather(&self, var: Var, threads: &[usize]) -> Values {
        match self.columns.get(var.id.0).filter(|it| !it.own.is_empty() && threads.len() > 1) {
            Some(column) => Values::Each(threads.iter().map(|it| column.own[*it]).collect()),
            None => Values::Same(self.get(var, threads[0])),
        }
    }

    pub fn set(&mut self, var: Var, thread: usize, value: Option<Value>) {
        self.fill(var, &[thread], value);
    }

    pub fn fill(&mut self, var: Var, threads: &[usize], value: Option<Value>) {
        self.scatter(var, threads, &Values::Same(value));
    }

    pub fn scatter(&mut self, var: Var, threads: &[usize], values: &Values) {
        if !std::mem::replace(&mut self.column(var).is_assigned, true) {
            self.assigned.push(var);
        }
        let column = &mut self.columns[var.id.0];
        if values.is_same() && threads.len() == self.threads {
            column.common = values.at(0);
            return column.own.clear();
        }
        if column.own.is_empty() {
            column.own.resize(self.threads, column.common);
        }
        for (index, thread) in threads.iter().enumerate() {
            column.own[*thread] = values.at(index);
        }
    }

    /// For every thread, and for the blocks to come.
    pub fn set_all(&mut self, var: Var, value: Option<Value>) {
        let column = self.column(var);
        (column.start, column.common) = (value, value);
        column.own.clear();
    }

    pub fn column(&mut self, var: Var) -> &mut Column {
        if self.columns.len() <= var.id.0 {
            self.columns.resize_with(var.id.0 + 1, Column::default);
        }
        &mut self.columns[var.id.0]
    }

    pub fn begin_block(&mut self) {
        for var in self.assigned.drain(..) {
            let column = &mut self.columns[var.id.0];
            (column.common, column.is_assigned) = (column.start, false);
            column.own.clear();
        }
    }
}
