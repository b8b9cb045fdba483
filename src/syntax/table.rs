//! A long list of constants is kept as bytes and copied by a loop. A store for each would make a
//! function that takes seconds to compile.

use crate::ir::{Expr, Program, Type};

/// Shorter lists are stored one by one.
pub const SHORTEST: usize = 256;

/// Where the values lie side by side, if every one is a constant.
pub fn literal(program: &mut Program, values: &[Expr], ty: Type) -> Option<Expr> {
    let mut bytes = Vec::new();
    for value in values {
        bytes.extend(&value.constant()?.bits().to_le_bytes()[..ty.bytes() as usize]);
    }
    Some(program.literal(&bytes))
}
