//! CUDA Fortran. Every array has a [`Home`] and every procedure says where it [`Runs`], so most of
//! the classic mistakes show before the program does.

mod data;
mod device;
mod launch;
mod mistakes;
mod module;
mod routines;
mod transfer;

pub use device::is_device_word;

use super::Lowerer;
use super::array::Array;
use super::branch::Enclosing;
use crate::ir::{Expr, Grid, ProcedureId, Type, Var, Variable};
use crate::syntax::cuda::Emit;
use crate::syntax::formulas::equal;
use crate::syntax::fortran::tree::{Home, Runs};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct State {
    /// Of each procedure that is not only the host's.
    runs: BTreeMap<ProcedureId, Runs>,
    /// By procedure, the bytes of its shared arrays of constant size, and where the others end.
    shared: BTreeMap<ProcedureId, (i64, Expr)>,
    constant_bytes: i64,
    /// The names that the procedure being declared updates atomically.
    updated: Vec<Rc<str>>,
    /// The stream and the shape of the launch whose arguments are being passed.
    launch: Option<(Expr, Grid)>,
    /// The variables that `cudaforSetDefaultStream` sets: the program's, and each array's own.
    streams: BTreeMap<Option<Var>, Var>,
    /// This is inside a `!$cuf kernel do`.
    is_in_loop: bool,
    fetching: transfer::Fetching,
    /// How many directives' constructs this is in. They can put any array on the device.
    pub in_directives: usize,
}

impl Lowerer {
    fn cuda(&mut self) -> Emit<'_> {
        Emit { program: &mut self.program, block: &mut self.block, span: self.span }
    }

    fn runs(&self, procedure: ProcedureId) -> Runs {
        self.cuda.runs.get(&procedure).copied().unwrap_or_default()
    }

    /// Where the code that is being lowered runs, as far as CUDA has a say.
    pub fn running(&self) -> Runs {
        if self.cuda.is_in_loop {
            return Runs::OnDevice;
        }
        let owner = self.scopes.get(self.scope.0).and_then(|scope| scope.owner);
        owner.map_or(Runs::OnHost, |owner| self.runs(owner))
    }

    /// Lowers a part of the current procedure, on the side where that runs.
    pub fn on_its_side<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        if self.running() == Runs::OnHost {
            build(self)
        } else {
            self.inside(Enclosing::Kernel, build)
        }
    }

    fn in_device_code(&self) -> bool {
        matches!(self.running(), Runs::OnDevice | Runs::AsKernel)
    }

    /// Of what is declared here with no attribute.
    pub fn usual_home(&self) -> Home {
        match self.running() {
            Runs::OnHost if !self.on_device() => Home::Host,
            Runs::OnHost | Runs::OnBoth => Home::Either,
            Runs::OnDevice | Runs::AsKernel => Home::Device,
        }
    }

    fn stream_variable(&mut self, array: Option<&Array>) -> Var {
        *self.cuda.streams.entry(array.map(|it| it.root)).or_insert_with(|| {
            self.program.declare(Variable { name: None, ty: Type::I64, global: true })
        })
    }

    /// The stream for work that names none.
    fn default_stream(&mut self, array: Option<&Array>) -> Expr {
        let usual = self.stream_variable(None).into();
        match array.and_then(|it| self.cuda.streams.get(&Some(it.root))) {
            Some(&own) => Expr::select(equal(own.into(), Expr::i64(0)), usual, own.into()),
            None => usual,
        }
    }
}
