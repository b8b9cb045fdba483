//! How much the front end takes on. The depths keep every later recursive pass within its stack.

use crate::ir::{Code, Diagnostic, Span};

pub const SOURCE_BYTES: usize = 1 << 20;
/// Constructs and program units inside one another.
pub const NESTING: usize = 32;
/// Operators applied one to the result of another, as in a long sum.
pub const EXPRESSION_DEPTH: u32 = 160;
/// How many operators a pair of Fortran's brackets counts as, by the stack that it takes: one that
/// only groups, and one around arguments or a list of values.
pub const GROUP_DEPTH: u32 = 2;
pub const LIST_DEPTH: u32 = 4;
/// Loops and branches inside one another, once array syntax and chains of `else if` are spelt out.
pub const LOWERED_NESTING: usize = 64;
pub const RANK: usize = 7;

/// One value of a Fortran derived type, and such types or statement functions inside one another.
pub const STRUCTURE_BYTES: i64 = 1 << 30;
pub const STRUCTURE_DEPTH: usize = 8;
/// Elements of a constant array, or characters of a constant string.
pub const CONSTANT_LENGTH: usize = 1 << 16;
/// Expressions and imported names handled in lowering one program.
pub const WORK: usize = 1 << 20;

pub(super) fn exceeded(span: Span, message: impl Into<String>, hint: &str) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, message).with_hint(hint)
}
