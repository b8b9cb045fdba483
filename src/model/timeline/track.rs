//! One row of the timeline: spans in order of time, with repeats left folded. Finding a span by
//! its time or by its number takes a few binary searches, however long the run.

use crate::model::{Part, Seconds};
use crate::trace::Op;

/// Stretches whose busy shares differ by less than this are drawn as one.
const ALIKE_SHARE: f64 = 0.2;

/// A time in which one part of one operation is at work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub op: Op,
    pub part: Part,
    pub start: Seconds,
    pub length: Seconds,
    /// Of the loop that it is in, counted from 1. Outside any, 0.
    pub step: u64,
}

/// Some spans, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pub count: u64,
    /// Seconds, for each of [`Part::ALL`].
    pub busy: [f64; Part::ALL.len()],
}

/// What is drawn at some scale: one span, or a crowd of those too close to tell apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// The first span, and its number.
    pub span: Span,
    pub number: u64,
    pub end: Seconds,
    pub load: Load,
}

#[derive(Debug, Default)]
pub struct Track {
    entries: Vec<Entry>,
    load: Load,
}

#[derive(Debug)]
struct Entry {
    start: f64,
    before: Load,
    item: Item,
}

#[derive(Debug)]
enum Item {
    Span(Span),
    /// Each round comes `pace` seconds and `steps` steps after the one before.
    Repeat {
        count: u64,
        pace: f64,
        steps: u64,
        round: Track,
    },
}

impl Span {
    pub fn end(&self) -> Seconds {
        self.start + self.length
    }

    fn load(&self) -> Load {
        Load {
            count: 1,
            busy: Part::ALL.map(|it| if it == self.part { self.length.0 } else { 0.0 }),
        }
    }
}

impl Load {
    fn plus(self, other: Load, times: u64) -> Load {
        let busy = std::array::from_fn(|part| self.busy[part] + other.busy[part] * times as f64);
        Load { count: self.count.saturating_add(other.count.saturating_mul(times)), busy }
    }

    fn less(self, earlier: Load) -> Load {
        let busy = std::array::from_fn(|part| (self.busy[part] - earlier.busy[part]).max(0.0));
        Load { count: self.count - earlier.count, busy }
    }

    pub fn seconds(&self) -> Seconds {
        Seconds(self.busy.iter().sum())
    }
}

impl Stretch {
    /// How much of its time is busy, from 0 to 1.
    pub fn share(&self) -> f64 {
        (self.load.seconds().0 / (self.end.0 - self.span.start.0)).min(1.0)
    }
}

impl Track {
    pub(super) fn push(&mut self, span: Span) {
        self.add(span.start.0, Item::Span(span));
    }

    /// Rounds like `first`, evenly spaced, and after them `last`, which makes `count` in all.
    pub(super) fn push_rounds(&mut self, first: Track, last: Track, count: u64, steps: u64) {
        if let Some((from, to)) = first.entries.first().zip(last.entries.first()) {
            let (count, pace) = (count - 1, (to.start - from.start) / (count - 1) as f64);
            self.add(from.start, Item::Repeat { count, pace, steps, round: first });
        }
        last.entries.into_iter().for_each(|it| self.add(it.start, it.item));
    }

    fn add(&mut self, start: f64, item: Item) {
        let before = self.load;
        self.load = match &item {
            Item::Span(span) => before.plus(span.load(), 1),
            Item::Repeat { count, round, .. } => before.plus(round.load, *count),
        };
        self.entries.push(Entry { start, before, item });
    }

    /// How many spans start before this time.
    pub fn before(&self, time: f64) -> u64 {
        let Some(entry) = self.entries[..self.entries.partition_point(|it| it.start < time)].last()
        else {
            return 0;
        };
        entry.before.count.saturating_add(match &entry.item {
            Item::Span(_) => 1,
            Item::Repeat { count, pace, round, .. } => {
                let past = (((time - entry.start) / pace) as u64).min(count - 1);
                let within = round.before(time - past as f64 * pace);
                past.saturating_mul(round.load.count).saturating_add(within)
            }
        })
    }

    /// Counted from 0.
    pub fn span(&self, number: u64) -> Option<Span> {
        self.find(number).map(|(span, _)| span)
    }

    /// With the load of all before it.
    fn find(&self, number: u64) -> Option<(Span, Load)> {
        let reached = self.entries.partition_point(|it| it.before.count <= number);
        let entry = self.entries[..reached].last().filter(|_| number < self.load.count)?;
        match &entry.item {
            Item::Span(span) => Some((*span, entry.before)),
            Item::Repeat { pace, steps, round, .. } => {
                let (own, each) = (number - entry.before.count, round.load.count);
                let (past, (mut span, within)) = (own / each, round.find(own % each)?);
                span.start.0 += past as f64 * pace;
                span.step += past * steps;
                Some((span, entry.before.plus(round.load, past).plus(within, 1)))
            }
        }
    }

    /// The number of the first span that has not ended by this time.
    pub fn first_after(&self, time: f64) -> u64 {
        let started = self.before(time);
        let is_open = |number: &u64| self.span(*number).is_some_and(|it| it.end().0 > time);
        started.checked_sub(1).filter(is_open).unwrap_or(started)
    }

    /// What lies between two times, in at most two stretches for each `grain` of seconds.
    pub fn stretches(&self, from: f64, to: f64, grain: f64) -> Vec<Stretch> {
        let (mut all, mut number) = (Vec::<Stretch>::new(), self.first_after(from));
        while let Some((span, before)) = self.find(number).filter(|(it, _)| it.start.0 < to) {
            let mut last = self.before(span.start.0 + grain).saturating_sub(1).max(number);
            if last > number && self.span(last).is_some_and(|it| it.length.0 >= grain) {
                last -= 1;
            }
            let Some((end, so_far)) = self.find(last) else { break };
            let load = so_far.plus(end.load(), 1).less(before);
            let next = Stretch { span, number, end: end.end(), load };
            match all.last_mut().filter(|it| it.runs_into(&next, grain)) {
                Some(crowd) => (crowd.end, crowd.load) = (next.end, crowd.load.plus(load, 1)),
                None => all.push(next),
            }
            number = last + 1;
        }
        all
    }
}

impl Stretch {
    fn runs_into(&self, next: &Stretch, grain: f64) -> bool {
        // Each is measured with the gap between them, or a short crowd would always seem full.
        let own = self.load.seconds().0 / (next.span.start.0 - self.span.start.0);
        let other = next.load.seconds().0 / (next.end.0 - self.end.0);
        self.load.count > 1
            && next.load.count > 1
            && next.span.start.0 - self.end.0 < grain
            && (own - other).abs() < ALIKE_SHARE
    }
}
