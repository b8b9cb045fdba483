//! Counting work. A nest's is worked out on entry; any other is added up as it is done.

use super::emitter::Emitter;
use super::{SiteKind, module};
use crate::analysis::{Cost, Nest};
use crate::ir::{Expr, Stmt};

/// What the runtime needs to know of one loop in a nest, to count its work.
#[derive(Clone, Debug)]
pub struct LevelWork {
    /// This loop and those around it, innermost first.
    pub chain: Vec<usize>,
    /// Of one iteration, without the loops inside.
    pub cost: Cost,
    /// Those of its bytes that belong to no stream.
    pub stray_bytes: u64,
}

impl Emitter<'_, '_> {
    /// Each amount is an `I64`, in the order of [`Cost::amounts`].
    pub fn count_work(&mut self, amounts: [Expr; 3]) {
        if let Some(tally) = self.tally {
            for (sum, amount) in
                tally.into_iter().zip(amounts).filter(|it| it.1.integer() != Some(0))
            {
                self.assign(sum, &(Expr::from(sum) + amount));
            }
            return;
        }
        let mut counts = false;
        for (counter, amount) in module::WORK.into_iter().zip(&amounts) {
            if amount.integer() != Some(0) {
                self.expr(amount);
                self.code().global_get(counter).i64_add().global_set(counter);
                counts = true;
            }
        }
        if counts {
            let site = self.module.site(self.span, self.side, SiteKind::Work);
            self.code().i32_const(site).global_set(module::WORK_SITE);
        }
    }

    /// From here on, this function counts in locals.
    pub fn begin_tally(&mut self) {
        self.tally = Some([(); 3].map(|()| self.variable(&Expr::i64(0))));
    }

    pub fn hand_in_tally(&mut self) {
        if let Some(tally) = self.tally.take() {
            self.count_work(tally.map(Expr::from));
            tally.into_iter().for_each(|sum| self.assign(sum, &Expr::i64(0)));
            self.tally = Some(tally);
        }
    }

    pub fn count_statement(&mut self, stmt: &Stmt) {
        self.count_work(Cost::of(stmt).amounts().map(|amount| Expr::i64(amount as i64)));
    }

    /// So many whole runs of a loop that is not reported. A tallied one counts for itself.
    pub fn count_level(&mut self, nest: &Nest, outer: usize, times: Expr) {
        if nest.levels[outer].is_tallied {
            return;
        }
        let inside = || nest.levels.iter().enumerate().filter(|(_, it)| it.chain.contains(&outer));
        self.count_work([0, 1, 2].map(|kind| {
            let each = inside().map(|(level, it)| (level, it.cost.amounts()[kind]));
            each.filter(|(_, amount)| *amount > 0).fold(Expr::i64(0), |sum, (level, amount)| {
                sum + nest.iterations(level, outer) * Expr::i64(amount as i64) * times.clone()
            })
        }));
    }
}

impl LevelWork {
    pub fn of(nest: &Nest) -> Vec<LevelWork> {
        if nest.is_tallied() {
            return Vec::new();
        }
        let each = nest.levels.iter().map(|it| (it.chain.clone(), it.cost));
        let mut levels =
            Vec::from_iter(each.map(|(chain, cost)| LevelWork { chain, cost, stray_bytes: 0 }));
        for reference in nest.strays() {
            if let Some(level) = reference.level {
                levels[level].stray_bytes += u64::from(reference.place.ty.bytes());
            }
        }
        levels
    }
}
