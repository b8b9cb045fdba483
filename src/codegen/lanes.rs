//! Where lanes put their variables aside: a table for each at the start of memory.

use super::SiteKind;
use super::element::{load, store};
use super::emitter::Emitter;
use super::module::WATCHING;
use crate::ir::{Expr, Lane, Library, LibraryCall, Program, StmtKind, Var, walk};
use std::collections::BTreeMap;
use wasm_encoder::BlockType;

/// A cache line more than they need, so that tables do not share cache sets.
const TABLE_BYTES: u32 = Lane::MOST as u32 * 8 + 64;

/// Each variable's table, and where the last one ends.
pub fn tables(program: &Program, mut address: u32) -> (BTreeMap<Var, u32>, u32) {
    let mut tables = BTreeMap::new();
    for procedure in &program.procedures {
        walk(&procedure.body, &mut |stmt| {
            if let StmtKind::Library(call) = &stmt.kind
                && let Library::Lane(Lane::Keep(var) | Lane::Recall(var)) = call.function
                && !tables.contains_key(&var)
            {
                tables.insert(var, address);
                address += TABLE_BYTES;
            }
        });
    }
    (tables, address)
}

/// How far into its variable's table a call reaches.
pub fn entry(call: &LibraryCall, var: Var) -> Expr {
    call.arguments[0].clone() * Expr::i32(var.ty.bytes() as i32)
}

impl Emitter<'_, '_> {
    /// Returns whether the call is dealt with, which is without the runtime wherever it can be.
    pub fn lane_call(&mut self, call: &LibraryCall) -> bool {
        let Library::Lane(function) = call.function else { return false };
        match function {
            Lane::Keep(var) => {
                self.expr(&entry(call, var));
                self.expr(&call.arguments[1]);
                let table = self.module.tables[&var];
                store(&mut self.code(), var.ty, table);
            }
            Lane::Recall(var) => {
                self.expr(&entry(call, var));
                let table = self.module.tables[&var];
                load(&mut self.code(), var.ty, table);
                self.set(call.results[0]);
            }
            Lane::Become if self.is_unwatched() => {}
            Lane::Become | Lane::Met { .. } => {
                self.code().global_get(WATCHING);
                self.expect(false);
                self.if_true(BlockType::Empty, |this| {
                    this.arguments(&call.arguments);
                    this.tell(SiteKind::Library(call.function.clone()));
                });
            }
            _ => return false,
        }
        true
    }
}
