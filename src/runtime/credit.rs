//! Decides whether a short nest is worth a ruling. One takes as long as checking hundreds of
//! iterations, and pays only if its pass is used again. Each site keeps an account, in iterations.

use super::Call;
use super::hash::QuickMap;
use crate::codegen::NestSite;

/// What a ruling costs, for each reference.
const RULING: i64 = 200;
/// A site starts with enough for this many rulings, and can save up no more.
const MOST_RULINGS: i64 = 32;
/// Checked iterations earn one part in this many, so that a site is tried again now and then.
const PATIENCE: i64 = 32;

/// What each site has spent, less what it has saved.
#[derive(Default)]
pub struct Debts(QuickMap<u64, i64>);

impl Debts {
    /// Only a tallied nest can go without, since a ruling counts the work of any other.
    pub fn affords(&mut self, call: &Call, nest: &NestSite, iterations: i64) -> bool {
        let cost = RULING * nest.references.len() as i64;
        let debt = self.0.entry(call.number.into()).or_default();
        let is_afforded =
            !nest.work.is_empty() || iterations >= cost || *debt < MOST_RULINGS * cost;
        *debt = if is_afforded {
            (*debt + cost).min((MOST_RULINGS + 1) * cost)
        } else {
            *debt - 1 - iterations / PATIENCE
        };
        is_afforded
    }

    /// So many iterations have run unchecked.
    pub fn repay(&mut self, site: u32, iterations: i64) {
        if let Some(debt) = self.0.get_mut(&site.into()) {
            *debt = debt.saturating_sub(iterations).max(0);
        }
    }
}
