//! Replays a few of a kernel's blocks as masked warps, just before it runs and with no effect on it.
//!
//! Every kernel's first launches are counted, for the time model. The launch in [`Focus`] is
//! written down step by step, for the views, and the run ends there.

mod evaluate;
mod inspect;
mod launch;
mod loops;
mod mask;
mod overlay;
mod recorder;
mod registers;
mod together;
mod values;

use super::{Call, Halt, Runtime};
use crate::analysis::{Input, Kernel, Road};
use crate::codegen::{ReplaySite, SiteKind};
use crate::ir::Value;
use crate::trace::{Focus, Gap, Inspection, LaunchShape, Sample, WarpCounts};
use launch::{Launch, Pace};
use overlay::{Device, Overlay};
use recorder::{Log, Recorder};
use registers::Registers;
use std::collections::BTreeMap;

/// For counting one launch, and all the launches from one place in the text.
const LAUNCH_FUEL: i64 = 600_000;
const SITE_FUEL: i64 = 1_000_000;
const SIZING_FUEL: i64 = 50_000;
/// However little a replay does, setting it up costs about this much.
const SET_UP_FUEL: i64 = 15_000;

#[derive(Default)]
pub struct Replays {
    focus: Option<Focus>,
    /// How many launches of the kernel in focus have gone by.
    passed: u64,
    sample: Option<Sample>,
    sites: BTreeMap<u32, Counted>,
}

/// The launches from one site that have been counted, each with what steered it.
#[derive(Default)]
struct Counted {
    launches: Vec<(Vec<i64>, Option<WarpCounts>)>,
    fuel: i64,
}

/// What the host has worked out for a launch. A forecast may lack some of it.
type Given = Vec<(Input, Value)>;

impl Runtime {
    pub fn with_focus(mut self, focus: Option<Focus>) -> Runtime {
        self.replays.focus = focus;
        self
    }

    pub(super) fn replay(&mut self, call: &mut Call, site: &ReplaySite) -> Result<(), Halt> {
        let kernel = &*site.kernel;
        let inputs = site.given.iter().map(|index| &kernel.inputs[*index]).zip(call.arguments);
        let given =
            inputs.map(|((input, expr), bits)| (*input, Value::from_bits(expr.ty(), *bits)));
        let (replays, line) = (&mut self.replays, call.span.line);
        let device = Device {
            allocations: &self.allocations,
            memory: &mut *call.memory,
            notation: self.notation,
            is_forecast: self.is_forecast,
        };
        if let Some(focus) =
            replays.focus.as_ref().filter(|it| it.kernel.is_none_or(|it| it == line))
        {
            if replays.passed == focus.launch {
                replays.sample =
                    prepare(kernel, &given.collect(), device).map(|it| it.inspect(focus, line));
                return Err(Halt::Stopped);
            }
            replays.passed += 1;
        }
        // Arrays that swap roles from step to step are reached in the same way.
        let key = given.clone().map(|(_, value)| match value {
            Value::Pointer(pointer) => pointer.offset(),
            other => other.bits(),
        });
        let Counted { launches, fuel } = replays.sites.entry(call.number).or_default();
        let known = launches.iter().find(|it| it.0.iter().copied().eq(key.clone()));
        self.warps = match known.or(launches.first().filter(|_| *fuel > SITE_FUEL)) {
            Some((_, counts)) => *counts,
            None => {
                let counts = prepare(kernel, &given.collect(), device).map(|it| it.count(fuel));
                *fuel += SET_UP_FUEL;
                launches.push((key.collect(), counts));
                counts
            }
        };
        Ok(())
    }

    pub(super) fn inspection(&mut self) -> Option<Inspection> {
        self.replays.focus.as_ref()?;
        let mut kernels = Vec::from_iter(self.sites.iter().filter_map(|site| match &site.kind {
            SiteKind::Replay(it) => match &it.kernel.road {
                Road::Grid { name, .. } => Some((site.span.line, Some(name.to_string()))),
                Road::Directives(_) => Some((site.span.line, None)),
            },
            _ => None,
        }));
        kernels.sort();
        kernels.dedup();
        Some(Inspection { kernels, sample: self.replays.sample.take() })
    }
}

/// `None` if the launch's shape is not known, or no GPU would accept it.
fn prepare<'k, 'r>(
    kernel: &'k Kernel,
    given: &Given,
    device: Device<'r>,
) -> Option<Launch<'k, 'r>> {
    let find = |input| given.iter().find(|it| it.0 == input).map(|it| it.1.bits());
    let size =
        |input| find(input).filter(|it| (1..=i32::MAX.into()).contains(it)).map(|it| it as u64);
    let axes =
        |input: fn(usize) -> Input| Some([size(input(0))?, size(input(1))?, size(input(2))?]);
    let (shape, is_sized) = match &kernel.road {
        Road::Grid { .. } => {
            (LaunchShape { blocks: axes(Input::Blocks)?, threads: axes(Input::Threads)? }, true)
        }
        Road::Directives(mapping) => {
            let (gangs, threads) = (size(Input::Blocks(0)), [mapping.vector, mapping.workers, 1]);
            let (blocks, threads) = ([gangs.unwrap_or(1), 1, 1], threads.map(u64::from));
            (LaunchShape { blocks, threads }, gangs.is_some())
        }
    };
    let threads = shape.threads.iter().fold(1_u64, |all, it| all.saturating_mul(*it));
    let threads = Some(threads as usize).filter(|_| threads <= mask::MOST_THREADS as u64)?;
    let mut launch = Launch {
        kernel,
        shape,
        pace: Pace::Sizing,
        block: 0,
        registers: Registers::new(threads),
        memory: Overlay::new(device, size(Input::SharedBytes).unwrap_or_default()),
        recorder: Recorder::new(Log::Counts, threads, false),
        fuel: SIZING_FUEL,
        operations: 0,
        voiced: Default::default(),
        exits: Vec::new(),
        calls: Vec::new(),
        is_atomic: false,
        tallies: BTreeMap::new(),
        gap: None,
        given: given.clone(),
    };
    if !is_sized {
        launch.restart(Pace::Sizing, Log::Counts, SIZING_FUEL);
        launch.run_block(0);
    }
    let lacks_gangs =
        kernel.inputs.iter().any(|it| it.0 == Input::Blocks(0) && find(it.0).is_none());
    (!lacks_gangs
        && (launch.gap != Some(Gap::Unknown) || launch.shape.blocks[0] > 1 || !launch.has_gangs()))
    .then_some(launch)
}

impl Launch<'_, '_> {
    fn has_gangs(&self) -> bool {
        matches!(&self.kernel.road, Road::Directives(it) if it.loops.iter().any(|it| it.levels.gang))
    }

    /// Goes back to the moment of the launch.
    fn restart(&mut self, pace: Pace, log: Log, fuel: i64) {
        let threads = self.shape.block_size() as usize;
        (self.pace, self.fuel, self.gap) = (pace, fuel, None);
        self.recorder = Recorder::new(log, threads, matches!(self.kernel.road, Road::Grid { .. }));
        self.memory.begin_launch();
        self.tallies.clear();
        for (input, value) in &self.given {
            if let Input::Var(var) = input {
                self.registers.set_all(*var, Some(*value));
            }
        }
    }

    /// The blocks at the edges of a grid are the least typical, so these lie well inside it.
    fn count(mut self, spent: &mut i64) -> WarpCounts {
        let blocks = self.shape.block_count();
        let mut chosen = Vec::from([0.43, 0.71, 0.17].map(|share| (blocks as f64 * share) as u64));
        chosen.dedup();
        chosen.truncate(blocks.min(3) as usize);
        self.restart(Pace::Sampled, Log::Counts, LAUNCH_FUEL);
        let mut replayed = 0;
        for block in chosen {
            let has_atomics = self.recorder.counts.atomics > 0.0;
            let enough = if has_atomics && replayed < 2 { 2 } else { 8 };
            if LAUNCH_FUEL - self.fuel > LAUNCH_FUEL / enough {
                break;
            }
            self.run_block(block);
            replayed += 1;
        }
        *spent += LAUNCH_FUEL - self.fuel;
        self.counts(blocks as f64 / f64::from(replayed))
    }

    fn counts(&self, scale: f64) -> WarpCounts {
        WarpCounts {
            blocks: self.shape.block_count(),
            threads: self.shape.block_size() as u32,
            shared_bytes: self.memory.shared_bytes(),
            gap: self.gap,
            ..self.recorder.scaled(scale)
        }
    }
}
