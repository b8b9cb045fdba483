//! What the runtime needs from a WebAssembly engine.
//!
//! A generated module exports one function, `main`, and imports from `rt`:
//!
//! | Name | Type | Goes to |
//! |---|---|---|
//! | `memory` | a memory with no maximum, of [`INITIAL_PAGES`] | [`Memory`] |
//! | `push` | `(i64)` | [`Runtime::push`] |
//! | `call` | `(i32, i64) -> i64` | [`Runtime::call`] |
//! | `pop` | `() -> i64` | [`Runtime::pop`] |
//! | `math` | `(i32, f64, f64) -> f64` | [`math`] |

use super::Runtime;
use crate::ir::MathFunction;

pub const PAGE_BYTES: u32 = 65_536;
pub const INITIAL_PAGES: u32 = 1;

pub trait Executor {
    /// Runs the module's `main` against a new memory, and hands the runtime back. The runtime ends
    /// a run early by making it trap, so a trap is no fault in itself: its message is returned.
    fn execute(&mut self, module: &[u8], runtime: Runtime) -> (Runtime, Result<(), String>);
}

/// The program's own memory. The runtime passes only addresses inside it.
pub trait Memory {
    /// Adds pages, or returns false.
    fn grow(&mut self, pages: u32) -> bool;
    fn read(&mut self, address: u32, into: &mut [u8]);
    fn write(&mut self, address: u32, bytes: &[u8]);
    fn copy(&mut self, from: u32, to: u32, length: u32);
    fn fill(&mut self, address: u32, length: u32, byte: u8);
}

pub fn math(function: u32, x: f64, y: f64) -> f64 {
    MathFunction::ALL[function as usize].apply(x, y)
}
