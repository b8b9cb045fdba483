//! IR to a WebAssembly module. Only this folder forms WebAssembly addresses.
//!
//! Arithmetic and loops run in the module. Everything else is a call to the runtime from a
//! numbered [`Site`], which says what is being asked and where in the text.

mod data;
mod depth;
mod element;
mod emitter;
mod forecast;
mod lanes;
mod loops;
mod module;
mod nest;
mod replay;
mod scalar;
mod simd;
mod site;
mod sprint;
mod stmt;
mod watch;
mod work;

pub use nest::Ticket;
pub use replay::ReplaySite;
pub use site::{
    AllocateSite, ClauseSite, ElementSite, GiveUp, HALT, Lowering, NestReference, NestSite,
    NestStream, PeriodSite, Shape, Site, SiteKind, Window,
};
pub use work::LevelWork;

use crate::analysis::{Effects, Plan};
use crate::ir::{Notation, Program, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Run,
    /// The same, without SIMD or unchecked loops: the simplest code, which the rest must agree with.
    Plain,
    /// The array work is left out.
    Forecast,
}

pub struct Compiled {
    pub wasm: Vec<u8>,
    pub sites: Vec<Site>,
    /// The start of memory is the module's own, up to here.
    pub reserved_bytes: u32,
    pub literals: Vec<Vec<u8>>,
    pub notation: Notation,
    /// Somewhere in a procedure that is too long for an engine to take.
    pub oversize: Option<Span>,
}

/// `program` has been through `analysis::prepare`.
pub fn compile(program: &Program, mode: Mode) -> Compiled {
    let effects = Effects::of(program);
    let plan = (mode == Mode::Forecast).then(|| Plan::of(&effects));
    module::Module::new(&effects, plan.as_ref(), mode).finish()
}
