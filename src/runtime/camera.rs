//! Decides when to picture one array while a program runs, and tells how far the run has got.

use super::Memory;
use super::allocation::Allocations;
use super::picture::Plane;
use super::steps::Clock;
use crate::analysis::StencilRule;
use crate::ir::Side;
use crate::trace::{ArrayShape, Bytes, Picture, Work};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Progress is told after this many bytes and flops, which takes a tenth of a second or so.
const WORK_BETWEEN_REPORTS: u64 = 2_000_000_000;
/// Output is passed on as it comes this many times, and after that with other news.
const PROMPT_WRITES: u32 = 2000;
/// The gap between pictured steps grows with the step, up to this share of the whole run.
const GAPS_IN_A_RUN: u64 = 150;
/// A gap is at most this fraction of the steps so far, so the first steps are all pictured.
const GAPS_SO_FAR: u64 = 10;
const PICTURES_IN_A_STEP: u32 = 6;

pub struct Camera {
    subject: Option<Subject>,
    steps: u64,
    deliver: Box<dyn FnMut(Progress)>,
    /// Lets each probe say what the program's stencil makes of it.
    pub(crate) stencil: Option<StencilRule>,
    /// The subject's allocations, in the order made, and again for looking up.
    parts: Vec<usize>,
    is_part: BTreeSet<usize>,
    /// For a part, the allocation that stands for it on the device in a CUDA program.
    twins: BTreeMap<usize, usize>,
    reels: [Reel; 2],
    reported_step: u64,
    news: Progress,
    untold_work: u64,
    writes: u32,
}

/// One plane of an array, counted from 0. The shape comes from an earlier forecast or run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub shape: ArrayShape,
    pub plane: u64,
}

#[derive(Default)]
struct Reel {
    has_changed: bool,
    /// The last step pictured, and how many times.
    step: u64,
    taken: u32,
}

/// How far a run has got, with a picture if one was taken there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Every picture up to this many beats has been delivered.
    pub beat: u64,
    /// As `Totals::bytes_touched` counts it.
    pub work: Bytes,
    /// What has been added to standard output since the last one.
    pub printed: Vec<u8>,
    pub picture: Option<Picture>,
    /// The run has begun again, so all that it has told so far is void.
    pub starts_over: bool,
}

impl Camera {
    /// Pictures each change in the first few of the `steps` expected, then fewer and fewer, a few
    /// hundred in all, and the end of the run. With no steps expected, only the end.
    pub fn new(
        subject: Option<Subject>,
        steps: u64,
        deliver: impl FnMut(Progress) + 'static,
    ) -> Camera {
        let (stencil, parts, is_part, reels, news) = Default::default();
        let deliver = Box::new(deliver);
        Camera {
            subject,
            steps,
            deliver,
            stencil,
            parts,
            is_part,
            twins: BTreeMap::new(),
            reels,
            reported_step: 0,
            news,
            untold_work: 0,
            writes: 0,
        }
    }

    pub fn start_over(mut self) -> Camera {
        (self.deliver)(Progress { starts_over: true, ..Progress::default() });
        Camera { stencil: self.stencil, ..Camera::new(self.subject, self.steps, self.deliver) }
    }

    pub fn array(&self) -> Option<&str> {
        Some(&self.subject.as_ref()?.shape.name)
    }

    pub(super) fn notice(&mut self, name: &str, number: usize, elements: u64) {
        let Some(Subject { shape, .. }) = self.subject.as_ref().filter(|it| it.shape.name == name)
        else {
            return;
        };
        let is_row = shape.extents.len() == 2 && shape.extents[0] == elements;
        if self.parts.is_empty() || is_row {
            self.parts.push(number);
            self.is_part.insert(number);
        }
    }

    pub(super) fn changed(&mut self, number: usize, side: Side) {
        let is_twin = || self.twins.values().any(|it| *it == number);
        let reel = &mut self.reels[side as usize];
        reel.has_changed = reel.has_changed || self.is_part.contains(&number) || is_twin();
    }

    pub(super) fn pair(&mut self, host: usize, device: usize) {
        if self.is_part.contains(&host) && self.twins.insert(host, device) != Some(device) {
            self.changed(host, Side::Device);
        }
    }

    /// Either of a pair has been freed.
    pub(super) fn unpair(&mut self, number: usize) {
        self.twins.retain(|host, device| ![*host, *device].contains(&number));
    }

    pub(super) fn worked(&mut self, each: Work, times: u64) {
        let mut work = Work::default();
        work.add_times(each, times);
        // Work is counted as it starts, so what was counted before it has now been done.
        if self.untold_work >= WORK_BETWEEN_REPORTS {
            self.report(self.news.beat, None);
        }
        self.untold_work = self.untold_work.saturating_add(work.bytes.0).saturating_add(work.flops);
        self.news.work.0 = self.news.work.0.saturating_add(work.bytes.0);
    }

    pub(super) fn printed(&mut self, bytes: &[u8]) {
        self.news.printed.extend(bytes);
        if self.writes < PROMPT_WRITES && !bytes.is_empty() {
            self.writes += 1;
            self.report(self.news.beat, None);
        }
    }

    fn report(&mut self, beat: u64, picture: Option<Picture>) {
        (self.news.beat, self.untold_work) = (beat, 0);
        (self.deliver)(Progress {
            beat,
            work: self.news.work,
            printed: std::mem::take(&mut self.news.printed),
            picture,
            starts_over: false,
        });
    }

    pub(super) fn look(
        &mut self,
        allocations: &Allocations,
        clock: &Clock,
        memory: &mut dyn Memory,
    ) {
        if self.steps == 0 {
            return;
        }
        let gap = (clock.step / GAPS_SO_FAR).min(self.steps.max(clock.step) / GAPS_IN_A_RUN).max(1);
        let is_due = |last: u64| clock.step.abs_diff(last) >= gap || clock.step == self.steps;
        let due = self.reels.each_ref().map(|reel| match reel.step == clock.step {
            true => reel.taken < PICTURES_IN_A_STEP,
            false => is_due(reel.step) || !clock.is_in_step(),
        });
        let has_news = self.reported_step != clock.step && is_due(self.reported_step);
        for side in [Side::Host, Side::Device] {
            if due[side as usize] && self.shoot(allocations, side, clock.beat, memory) {
                let reel = &mut self.reels[side as usize];
                (reel.taken, reel.step) =
                    (if reel.step == clock.step { reel.taken + 1 } else { 1 }, clock.step);
            }
        }
        if has_news {
            self.reported_step = clock.step;
            self.report(clock.beat, None);
        }
    }

    /// An allocation is about to be freed.
    pub(super) fn last_look(
        &mut self,
        allocations: &Allocations,
        number: usize,
        beat: u64,
        memory: &mut dyn Memory,
    ) {
        if self.is_part.contains(&number) {
            self.shoot(allocations, Side::Host, beat, memory);
            (self.parts, self.is_part) = Default::default();
        }
    }

    pub(super) fn finish(&mut self, allocations: &Allocations, beat: u64, memory: &mut dyn Memory) {
        for side in [Side::Host, Side::Device] {
            self.shoot(allocations, side, beat, memory);
        }
        self.report(beat, None);
    }

    /// Only if that side has changed since its last picture.
    fn shoot(
        &mut self,
        allocations: &Allocations,
        side: Side,
        beat: u64,
        memory: &mut dyn Memory,
    ) -> bool {
        let Some(Subject { shape, plane }) =
            self.subject.as_ref().filter(|_| self.reels[side as usize].has_changed)
        else {
            return false;
        };
        let on_side = |part| self.twins.get(part).filter(|_| side == Side::Device).unwrap_or(part);
        let parts: Vec<_> =
            self.parts.iter().filter_map(|part| allocations.get(*on_side(part))).collect();
        if !parts.iter().any(|part| part.is_on(side)) {
            return false;
        }
        let picture = Plane { parts, shape, number: *plane, side, memory }
            .picture(beat, self.stencil.as_ref());
        self.reels[side as usize].has_changed = false;
        self.report(beat, Some(picture));
        true
    }
}
