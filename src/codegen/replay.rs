//! Hands the runtime a kernel and the values that steer it, so that it can be replayed as warps.

use super::SiteKind;
use super::emitter::Emitter;
use crate::analysis::Kernel;
use crate::ir::{Expr, Stmt};
use std::rc::Rc;

/// Arguments: the kernel's inputs with these numbers. A forecast does not have them all.
#[derive(Clone, Debug)]
pub struct ReplaySite {
    pub kernel: Rc<Kernel>,
    pub given: Vec<usize>,
}

impl<'a> Emitter<'_, 'a> {
    /// Takes a launch's body, and returns the part of it that runs.
    pub fn replay(&mut self, launch: &'a [Stmt]) -> &'a [Stmt] {
        let (kernel, rest) = Kernel::of(launch, self.module.effects.program);
        // A forecast knows the variables of the loops that it is walking, kept or not.
        let is_at_hand = |expr: &Expr| {
            !expr.any(&|part| match part {
                Expr::Var(var) => self
                    .module
                    .plan
                    .is_some_and(|it| !it.keeps(*var) && !self.counters.contains(var)),
                other => matches!(other, Expr::Load(_)),
            })
        };
        let inputs = kernel.inputs.iter().map(|(_, expr)| expr).enumerate();
        let (given, arguments): (_, Vec<_>) = inputs.filter(|(_, it)| is_at_hand(it)).unzip();
        self.arguments(arguments);
        self.tell(SiteKind::Replay(ReplaySite { kernel: kernel.into(), given }));
        rest
    }
}
