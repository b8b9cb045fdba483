//! A program's knobs: what each is set to, and which of them are its size and its time steps.

use super::{Outcome, Request};
use crate::ir::Knob;
use crate::syntax::words::words_in;
use crate::trace::{ArrayShape, grouped};
use serde::{Deserialize, Serialize};

/// An extent follows a knob if it is within this of it, which allows for ghost cells.
const HALO: u64 = 4;
/// In a program with no array, a smaller number is more likely a kind or a flag than a size.
const LEAST_LIKELY_SIZE: u64 = 17;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Knobs {
    pub all: Vec<Dial>,
    pub roles: Roles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dial {
    pub name: String,
    /// The literal in the text.
    pub written: u64,
    pub value: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roles {
    /// These move together, in proportion to the first.
    pub size: Vec<String>,
    pub steps: Option<String>,
    /// How many of an array's extents follow the size, or 0 if none is known to.
    pub rank: usize,
}

impl Knobs {
    /// The knobs of a newer text. A setting lasts as long as its name and its literal do.
    pub fn carried_to(&self, written: &[Knob]) -> Knobs {
        let mut knobs = Knobs { all: Vec::new(), roles: self.roles.clone() };
        for Knob { name, value, .. } in written {
            if let (Ok(written), None) = (u64::try_from(*value), knobs.dial(name)) {
                let kept = self.dial(name).filter(|old| old.written == written);
                let value = kept.map_or(written, |old| old.value);
                knobs.all.push(Dial { name: name.clone(), written, value });
            }
        }
        knobs
    }

    pub fn dial(&self, name: &str) -> Option<&Dial> {
        self.all.iter().find(|dial| dial.name == name)
    }

    pub fn size(&self) -> Option<&Dial> {
        self.dial(self.roles.size.first()?)
    }

    pub fn steps(&self) -> Option<&Dial> {
        self.dial(self.roles.steps.as_ref()?)
    }

    /// Those that neither the size nor the steps slider reads.
    pub fn others(&self) -> impl Iterator<Item = &Dial> {
        self.all.iter().filter(|dial| ![self.size(), self.steps()].contains(&Some(dial)))
    }

    /// Those that do not read as the text does.
    pub fn moved(&self) -> impl Iterator<Item = &Dial> {
        self.all.iter().filter(|dial| dial.value != dial.written)
    }

    pub fn set(&mut self, name: &str, value: u64) {
        self.all.iter_mut().filter(|dial| dial.name == name).for_each(|dial| dial.value = value);
    }

    pub fn resize(&mut self, size: u64) {
        let Some(lead) = self.size().map(|lead| lead.written.max(1) as f64) else { return };
        for dial in self.all.iter_mut().filter(|dial| self.roles.size.contains(&dial.name)) {
            let share = dial.written.max(1) as f64 / lead;
            dial.value = ((size as f64 * share).round() as u64).max(1);
        }
    }

    pub fn applied_to(&self, request: &Request) -> Request {
        let knobs = self.moved().map(|dial| (dial.name.clone(), dial.value as i64)).collect();
        Request { knobs, ..request.clone() }
    }

    /// The size's numbers: one for each knob, or else one for each extent that follows it.
    pub fn sides(&self) -> Vec<String> {
        let each = self.roles.size.iter().filter_map(|name| self.dial(name));
        let sides: Vec<String> = each.map(|dial| grouped(dial.value)).collect();
        match &sides[..] {
            [side] => vec![side.clone(); self.roles.rank.max(1)],
            _ => sides,
        }
    }

    /// `1,000 × 1,000` or `n = 1,000,000`, with spaces that do not break.
    pub fn size_in_words(&self) -> String {
        match &self.sides()[..] {
            [] => "its own size".to_owned(),
            [length] => format!("{}\u{a0}=\u{a0}{length}", self.roles.size[0]),
            sides => sides.join("\u{a0}×\u{a0}"),
        }
    }

    /// Guesses each role that is open, or whose knob has gone, from a forecast with these values.
    pub fn cast(&mut self, outcome: &Outcome, request: &Request) {
        if self.steps().is_none() {
            self.roles.steps = self.likely_steps(outcome, request);
        }
        let mut arrays: Vec<&ArrayShape> = outcome.arrays.iter().collect();
        arrays.sort_by_key(|array| std::cmp::Reverse(array.elements()));
        let Roles { size, .. } = &self.roles;
        if size.is_empty() || size.iter().any(|name| self.dial(name).is_none()) {
            (self.roles.size, self.roles.rank) = (self.likely_size(&arrays), 0);
        }
        if self.roles.rank == 0 {
            let ranks = arrays.iter().map(|array| self.extents_following_size(array));
            self.roles.rank = ranks.max().unwrap_or(0).min(3);
        }
    }

    fn extents_following_size(&self, array: &ArrayShape) -> usize {
        let mut found = Vec::new();
        let followed = array.extents.iter().filter_map(|&extent| self.follow(extent, &mut found));
        followed.filter(|dial| self.roles.size.contains(&dial.name)).count()
    }

    /// The knob nearest to an extent, which joins `found`. Of equals, one that is not there yet.
    fn follow<'a>(&'a self, extent: u64, found: &mut Vec<&'a Dial>) -> Option<&'a Dial> {
        let near = self.free().filter(|dial| dial.value.abs_diff(extent) <= HALO);
        let best = near.min_by_key(|it| (it.value.abs_diff(extent), found.contains(it)))?;
        found.push(best);
        Some(best)
    }

    /// All but the one for the steps.
    fn free(&self) -> impl Iterator<Item = &Dial> {
        self.all.iter().filter(|dial| Some(&dial.name) != self.roles.steps.as_ref())
    }

    /// The knob named on the time loop's line, or else the one that equals its count.
    fn likely_steps(&self, outcome: &Outcome, request: &Request) -> Option<String> {
        let steps = outcome.trace.steps()?;
        let line = request.sources.get(steps.line.file as usize)?.line(steps.line.number);
        let words = || words_in(line);
        let named = words()
            .filter_map(|word| self.all.iter().find(|dial| dial.name.eq_ignore_ascii_case(word)));
        let counted = || {
            let near = |dial: &&Dial| dial.value > 2 && dial.value.abs_diff(steps.count()) <= 1;
            self.all.iter().rfind(near)
        };
        named.max_by_key(|dial| dial.value).or_else(counted).map(|dial| dial.name.clone())
    }

    /// The knobs that the largest array's extents follow. Without one, the largest number.
    fn likely_size(&self, largest_first: &[&ArrayShape]) -> Vec<String> {
        let free = || self.free();
        for array in largest_first {
            let mut found: Vec<&Dial> = Vec::new();
            // A short axis, such as the three of a position, is not a size.
            let longest = array.extents.iter().max().copied().unwrap_or(0);
            for &extent in array.extents.iter().filter(|&&it| it > HALO || it == longest) {
                self.follow(extent, &mut found);
            }
            if found.is_empty() {
                // A flat array may hold a grid.
                let pairs = free().flat_map(|a| free().map(move |b| [a, b]));
                let fills = |[a, b]: &[&Dial; 2]| {
                    a.value > HALO && b.value > HALO && a.value.saturating_mul(b.value) == longest
                };
                found.extend(pairs.filter(fills).min_by_key(|[a, b]| a == b).into_iter().flatten());
            }
            if !found.is_empty() {
                return free().filter(|it| found.contains(it)).map(|it| it.name.clone()).collect();
            }
        }
        let likely = free().filter(|it| it.value >= LEAST_LIKELY_SIZE && largest_first.is_empty());
        likely.max_by_key(|dial| dial.value).map(|dial| dial.name.clone()).into_iter().collect()
    }
}
