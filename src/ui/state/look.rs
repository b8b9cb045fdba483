//! Which stretch of the timeline is in view, and which span is chosen.

use crate::model::{Row, Seconds, Span, Timeline};
use crate::trace::rounded;

/// The timeline opens on this many copies and kernels, which can each be told apart.
const OPENING_SPANS: usize = 30;
/// A double's digits run out below this share of the whole run.
const FINEST_SHARE: f64 = 1e-13;
const FINEST_SECONDS: f64 = 1e-10;
/// Spans closer than this share of the view are drawn as a crowd.
pub const GRAIN: f64 = 1.0 / 240.0;
/// A tap on a crowd zooms in until about this many of its spans are in view.
const SPANS_AFTER_TAP: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub start: f64,
    pub length: f64,
    /// A row's index, and a span's number in it.
    pub chosen: Option<(usize, u64)>,
}

/// Places and distances are shares of the view's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Zoom { factor: f64, at: f64 },
    Pan(f64),
    Opening,
    Whole,
    Tap { row: usize, at: f64, reach: f64 },
    Next,
    Previous,
}

impl Look {
    pub fn opening(timeline: &Timeline) -> Look {
        let device = timeline.resources().skip(1).filter_map(|(_, track)| track.span(0));
        let Some(start) = device.map(|it| it.start.0).reduce(f64::min) else {
            return Look { start: 0.0, length: f64::MAX, chosen: None }.within(timeline);
        };
        // Host spans are counted too, in case the device has nothing more to do for a long time.
        let spans = timeline.spans_from(start).take(100 * OPENING_SPANS);
        let spans = spans.filter(|(row, _)| *row != Row::Host).take(OPENING_SPANS);
        let length = spans.map(|(_, it)| it.end().0).fold(start, f64::max) - start;
        Look { start: start - 0.03 * length, length: 1.06 * length, chosen: None }.within(timeline)
    }

    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    pub fn span(&self, timeline: &Timeline) -> Option<Span> {
        self.chosen.and_then(|(row, number)| timeline.rows.get(row)?.1.span(number))
    }

    pub fn moved(self, how: Move, timeline: &Timeline) -> Look {
        let moved = match how {
            Move::Zoom { factor, at } => self.zoomed(self.length / factor, at, timeline),
            Move::Pan(share) => Look { start: self.start + share * self.length, ..self },
            Move::Opening => Look { chosen: self.chosen, ..Look::opening(timeline) },
            Move::Whole => Look { length: f64::MAX, ..self },
            Move::Tap { row, at, reach } => self.tapped(row, at, reach, timeline),
            Move::Next | Move::Previous => {
                self.stepped(how == Move::Next, timeline).unwrap_or(self)
            }
        };
        moved.within(timeline)
    }

    fn within(self, timeline: &Timeline) -> Look {
        let whole = timeline.end.0.max(FINEST_SECONDS);
        let length = self.length.clamp(FINEST_SECONDS.max(whole * FINEST_SHARE), whole);
        Look { start: self.start.clamp(0.0, whole - length), length, ..self }
    }

    fn zoomed(self, length: f64, at: f64, timeline: &Timeline) -> Look {
        let length = Look { length, ..self }.within(timeline).length;
        Look { start: self.start + at * (self.length - length), length, ..self }
    }

    fn tapped(self, row: usize, at: f64, reach: f64, timeline: &Timeline) -> Look {
        let (time, reach) = (self.start + at * self.length, reach * self.length);
        let drawn = timeline
            .rows
            .get(row)
            .map(|it| it.1.stretches(self.start, self.end(), GRAIN * self.length));
        let near = drawn
            .into_iter()
            .flatten()
            .map(|it| ((it.span.start.0 - time).max(time - it.end.0), it));
        match near.filter(|it| it.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, it)) if it.load.count == 1 => Look { chosen: Some((row, it.number)), ..self },
            Some((_, crowd)) => {
                let (from, to) = (crowd.span.start.0, crowd.end.0);
                let length = (to - from) * (SPANS_AFTER_TAP / crowd.load.count as f64).min(2.0);
                let length = length.min(self.length / 2.0);
                Look { start: time.clamp(from, to) - length / 2.0, length, ..self }
            }
            None => Look { chosen: None, ..self },
        }
    }

    /// Chooses the span that starts next, or last, on any row, and brings it into view.
    fn stepped(self, is_forward: bool, timeline: &Timeline) -> Option<Look> {
        let edge = if is_forward { (self.start, 0, 0) } else { (self.end(), usize::MAX, 0) };
        let here = self.span(timeline).zip(self.chosen).map(|(span, (row, number))| match timeline
            .rows[row]
            .0
        {
            Row::Queue(_) => (span.start.0, if is_forward { usize::MAX } else { 0 }, 0),
            _ => (span.start.0, row, number),
        });
        let is_beyond = |key: &(f64, usize, u64)| match (here, is_forward) {
            (Some(here), true) => *key > here,
            (None, true) => *key >= edge,
            (_, false) => *key < here.unwrap_or(edge),
        };
        let near = timeline.resources().flat_map(|(row, track)| {
            let before = track.before(here.unwrap_or(edge).0);
            let numbers = before.saturating_sub(2)..before.saturating_add(3);
            numbers.filter_map(move |number| Some((track.span(number)?.start.0, row, number)))
        });
        let (_, row, number) =
            near.filter(is_beyond).reduce(|a, b| if (b < a) == is_forward { b } else { a })?;
        let look = Look { chosen: Some((row, number)), ..self };
        let span = look.span(timeline)?;
        let is_seen = span.end().0 > self.start && span.start.0 < self.end();
        Some(if is_seen { look } else { Look { start: span.start.0 - self.length / 2.0, ..look } })
    }

    /// Round times in view, at most about `most` of them, and the time that they are counted from.
    /// That is not zero where the run's own clock would need too many digits.
    pub fn ticks(&self, most: f64) -> (f64, Vec<f64>) {
        let decade = libm::exp10(libm::log10(self.length / most).floor());
        let gap =
            [1.0, 2.0, 5.0].map(|it| it * decade).into_iter().find(|it| self.length / it <= most);
        let gap = gap.unwrap_or(10.0 * decade);
        let origin = if self.end() < 100.0 * gap { 0.0 } else { (self.start / gap).floor() * gap };
        let ticks = (((self.start - origin) / gap).ceil() as u64..).map(|it| it as f64 * gap);
        (origin, ticks.take_while(|it| origin + it <= self.end()).collect())
    }

    /// A time on the run's clock, with the digits that this scale can tell apart.
    pub fn clock(&self, time: f64) -> String {
        let (unit, name) = Seconds(time.min(1.0)).unit();
        let finest = if time > 0.0 { self.length.min(time) } else { self.length };
        let decimals = (2.0 - libm::log10(finest / unit.0).floor()).max(0.0) as usize;
        format!("{} {name}", rounded(time / unit.0, decimals))
    }
}
