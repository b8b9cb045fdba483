//! The two memories, the present table, validity and output. Writes the trace.
//!
//! Generated code does the arithmetic and calls in here for everything else, so the runtime knows
//! nothing of the engine that runs that code but its [`Memory`].

mod allocation;
mod camera;
mod capacity;
mod credit;
mod element;
mod executor;
mod findings;
pub mod format;
mod hash;
mod heap;
mod kernel;
mod late;
mod ledger;
mod library;
mod lifetime;
mod limits;
mod multiply;
mod nest;
mod outcome;
mod pass;
mod picture;
mod present;
mod queues;
mod races;
mod reads;
mod reorder;
mod replay;
mod round;
mod sections;
mod shapes;
mod steps;
mod traffic;
mod validity;
mod windows;
mod work;

pub use camera::{Camera, Progress, Subject};
pub use executor::{Executor, INITIAL_PAGES, Memory, PAGE_BYTES, math};
pub use heap::MEMORY_LIMIT;
pub use ledger::Rehearsal;
pub use library::{Input, OutputFile};
pub use outcome::{Coverage, Ending, Outcome, Status};
pub use races::Race;

use crate::codegen::{Compiled, GiveUp, HALT, Mode, Site, SiteKind};
use crate::ir::{Code, Diagnostic, Line, Notation, Pointer, Side, SourceFile, Span};
use crate::model::{Machine, Schedule};
use crate::trace::{Bytes, Cause, Op, OpKind, Queue, Trace, TraceBuilder, WarpCounts};
use std::rc::Rc;

/// How many calls a forecast serves before it gives up.
const FORECAST_CALLS: u32 = 400_000;

/// What a program can see of the world.
pub struct Surroundings<'a> {
    pub arguments: &'a [String],
    pub input: &'a Input,
    pub files: &'a [SourceFile],
    pub machine: &'a Machine,
}

/// Why a program ends before its last line.
enum Halt {
    Stopped,
    NeedsInput,
    Failed(Box<Diagnostic>),
    GaveUp(GiveUp, Line),
    Raced(Box<Race>),
}

impl From<Diagnostic> for Halt {
    fn from(fault: Diagnostic) -> Halt {
        Halt::Failed(Box::new(fault))
    }
}

/// The call being served.
struct Call<'c> {
    number: u32,
    span: Span,
    side: Side,
    arguments: &'c [i64],
    memory: &'c mut dyn Memory,
}

pub struct Runtime {
    sites: Rc<[Site]>,
    is_forecast: bool,
    calls: u32,
    /// After this many it gives up.
    most_calls: Option<u32>,
    arguments: Vec<i64>,
    results: Vec<i64>,
    halt: Option<Halt>,
    heap: heap::Heap,
    allocations: allocation::Allocations,
    shapes: shapes::Shapes,
    regions: Vec<Vec<present::Entered>>,
    windows: windows::Windows,
    passes: pass::Passes,
    rounds: round::Rounds,
    debts: credit::Debts,
    findings: findings::Findings,
    records: library::Records,
    streams: library::Streams,
    stdio: library::stdio::State,
    /// The program's name comes first.
    program_arguments: Vec<String>,
    /// Until they have been given memory.
    literals: Vec<Vec<u8>>,
    notation: Notation,
    /// Modelled time so far, for the program's timers, and how often they have been read.
    schedule: Schedule,
    readings: u64,
    has_timers: bool,
    consulted_machine: bool,
    queue: Option<Queue>,
    default_queue: Queue,
    pending: Vec<queues::Pending>,
    late: late::Late,
    races: races::Races,
    /// A forecast is following one block of this many, for its work alone.
    sample: Option<u64>,
    threads: library::Threads,
    cuda: library::cuda::State,
    trace: TraceBuilder,
    /// For each nest, what its last entry was like and the work that it did.
    last_work: std::collections::BTreeMap<u32, (u64, Rc<work::NestWork>)>,
    kernel: Option<kernel::Kernel>,
    replays: replay::Replays,
    /// What a replay counted of the kernel that is running.
    warps: Option<WarpCounts>,
    clock: steps::Clock,
    multipliers: multiply::Multipliers,
    ledger: ledger::Ledger,
    camera: Option<Camera>,
}

impl Runtime {
    pub fn new(
        compiled: &Compiled,
        mode: Mode,
        world: &Surroundings,
        camera: Option<Camera>,
    ) -> Runtime {
        let is_timer =
            |site: &Site| matches!(&site.kind, SiteKind::Library(it) if it.reads_clock());
        Runtime {
            sites: compiled.sites.as_slice().into(),
            is_forecast: mode == Mode::Forecast,
            calls: 0,
            most_calls: (mode == Mode::Forecast).then_some(FORECAST_CALLS),
            arguments: Vec::new(),
            results: Vec::new(),
            halt: None,
            heap: heap::Heap::new(compiled.reserved_bytes + round::TICKET_BYTES),
            allocations: allocation::Allocations::new(mode),
            shapes: shapes::Shapes::default(),
            regions: Vec::new(),
            windows: windows::Windows::default(),
            passes: pass::Passes::default(),
            rounds: round::Rounds::new(compiled.reserved_bytes),
            debts: credit::Debts::default(),
            findings: findings::Findings::default(),
            stdio: library::stdio::State::default(),
            records: library::Records::default(),
            streams: library::Streams::new(world.input, world.files),
            program_arguments: ["program".to_owned()]
                .iter()
                .chain(world.arguments)
                .cloned()
                .collect(),
            literals: compiled.literals.clone(),
            notation: compiled.notation,
            schedule: Schedule::new(world.machine),
            readings: 0,
            has_timers: compiled.sites.iter().any(is_timer),
            consulted_machine: false,
            queue: None,
            default_queue: Queue::default(),
            pending: Vec::new(),
            late: late::Late::default(),
            races: races::Races::default(),
            sample: None,
            threads: library::Threads::default(),
            cuda: library::cuda::State::default(),
            trace: TraceBuilder::default(),
            last_work: Default::default(),
            kernel: None,
            replays: replay::Replays::default(),
            warps: None,
            clock: steps::Clock::default(),
            multipliers: multiply::Multipliers::default(),
            ledger: ledger::Ledger::default(),
            camera,
        }
    }

    /// For a run that may never end. It then ends as a partial forecast does.
    pub fn giving_up_after(self, calls: u32) -> Runtime {
        Runtime { most_calls: self.most_calls.or(Some(calls)), ..self }
    }

    pub fn push(&mut self, value: i64) {
        self.arguments.push(value);
    }

    pub fn pop(&mut self) -> i64 {
        self.results.pop().unwrap_or_default()
    }

    pub fn call(&mut self, number: u32, tickets_used: u64, memory: &mut dyn Memory) -> i64 {
        let (sites, mut arguments) = (Rc::clone(&self.sites), std::mem::take(&mut self.arguments));
        let Site { span, side, kind } = &sites[number as usize];
        let call = &mut Call { number, span: *span, side: *side, arguments: &arguments, memory };
        let known = self.findings.all.len();
        self.end_round(tickets_used);
        if !matches!(kind, SiteKind::Nest(_)) {
            self.rounds.interrupt();
        }
        let served = self.afford_call(call).and_then(|()| self.serve(kind, call));
        let served =
            self.unordered_since(known).map_or(served, |race| Err(Halt::Raced(race.into())));
        let result = served.unwrap_or_else(|mut halt| {
            match &mut halt {
                Halt::Failed(finding) => findings::stamp(finding, *side, &self.clock),
                Halt::Raced(race) => findings::stamp(&mut race.finding, *side, &self.clock),
                _ => {}
            }
            self.wind_up(call);
            self.halt = Some(halt);
            HALT
        });
        self.findings.all[known..]
            .iter_mut()
            .for_each(|it| findings::stamp(it, *side, &self.clock));
        if let Some(camera) = &mut self.camera {
            camera.printed(self.streams.fresh_output());
        }
        arguments.clear();
        self.arguments = arguments;
        result
    }

    fn afford_call(&mut self, call: &Call) -> Result<(), Halt> {
        self.calls += u32::from(self.most_calls.is_some() && self.sample.is_none());
        if self.most_calls.is_some_and(|most| self.calls > most) || self.allocations.is_exhausted {
            return Err(Halt::GaveUp(GiveUp::TooLong, call.span.line));
        }
        if self.trace.is_full() { Err(self.trace_is_full(call.span)) } else { Ok(()) }
    }

    fn serve(&mut self, kind: &SiteKind, call: &mut Call) -> Result<i64, Halt> {
        let first = call.arguments.first().copied().unwrap_or_default();

        match kind {
            SiteKind::Allocate(site) => return self.allocate(call, site).map(|pointer| pointer.0),
            SiteKind::Element(site) => return self.element(call, site),
            SiteKind::WatchBegin => return Ok(self.begin_watch(call).into()),
            SiteKind::Iteration { depth } => return Ok(self.iteration(call, *depth).into()),
            SiteKind::Contests(nest) => return Ok(self.judge_contests(call, nest).into()),
            SiteKind::WatchEnd => self.end_watch(call)?,
            SiteKind::Nest(nest) => return self.enter_nest(call, nest),
            SiteKind::Turn { launches, period } => return Ok(self.turn(call, *launches, *period)),
            SiteKind::Start => self.start(call)?,
            SiteKind::Library(function) => self.library(call, function)?,
            SiteKind::Work => self.work(call),
            SiteKind::Free => self.free_any(call, Pointer(first))?,
            SiteKind::Anywhere { class, access } => self.anywhere(call, *class, *access),
            SiteKind::Somewhere { access } => self.somewhere(call, Pointer(first), *access),
            SiteKind::Subscript { name, dimension, rank } => {
                self.bad_subscript(call, name, *dimension, *rank)
            }
            SiteKind::Replay(site) => self.replay(call, site)?,
            SiteKind::LaunchBegin => self.begin_launch(call),
            SiteKind::LaunchEnd => self.end_launch(call),
            SiteKind::RegionBegin => self.regions.push(Vec::new()),
            SiteKind::RegionEnd => self.end_region(call),
            SiteKind::Clause(clause) => self.clause(call, clause)?,
            SiteKind::ScalarCopy { name, bytes, direction, is_reduced } => {
                let cause = if *is_reduced { Cause::Reduction } else { Cause::Implicit };
                let (array, bytes) = (self.trace.name(name), Bytes((*bytes).into()));
                self.record(
                    call.span.line,
                    OpKind::ScalarCopy { array, direction: *direction, bytes, cause },
                );
            }
            SiteKind::LoopBegin => self.begin_loop(call),
            SiteKind::LoopEnd { counted } => self.end_loop(call, *counted),
            SiteKind::Stop if first == 0 => return Err(Halt::Stopped),
            SiteKind::Stop => return Err(findings::exit_status(call.span, first).into()),
            SiteKind::Fail(message) => {
                return Err(Diagnostic::error(Code::Runtime, call.span, &**message).into());
            }
            SiteKind::TooDeep { calls } => return Err(limits::too_deep(call.span, *calls).into()),
            SiteKind::GiveUp(reason) => return Err(Halt::GaveUp(*reason, call.span.line)),
        }
        Ok(0)
    }

    fn record(&mut self, line: Line, kind: OpKind) {
        let is_queued = matches!(
            kind,
            OpKind::Kernel(_) | OpKind::Copy { .. } | OpKind::ScalarCopy { .. } | OpKind::Wait(_)
        );
        let op = Op { line, kind, queue: self.queue.filter(|_| is_queued) };
        if self.has_timers {
            self.schedule.push(&op);
        }
        self.trace.push(op);
    }

    /// `ended` is how the executor saw the module end.
    pub fn finish(mut self, ended: Result<(), String>) -> Ending {
        let (mut status, mut coverage) = (Status::Finished, Coverage::Complete);
        let halt =
            self.halt.take().unwrap_or_else(|| limits::crash(ended, self.sites[0].span).into());
        let needs_input = matches!(halt, Halt::NeedsInput);
        let (mut race, inspection) = (None, self.inspection().map(Box::new));
        match halt {
            Halt::Stopped => {
                let lost = self.unreturned_results();
                self.findings.all.extend(lost)
            }
            Halt::NeedsInput => {}
            Halt::Raced(found) => race = Some(*found),
            Halt::GaveUp(reason, line) => {
                coverage = Coverage::Partial(findings::gave_up(reason, line))
            }
            Halt::Failed(fault) => {
                status = Status::Failed;
                self.findings.all.push(*fault);
            }
        }
        self.allocations.iter().for_each(|(_, array)| self.shapes.ended(array));
        let (stdout, stderr, files) = self.streams.finish();
        let wasted = self.ledger.finish(coverage == Coverage::Complete && !needs_input);
        let outcome = Outcome {
            status,
            coverage,
            stdout,
            stderr,
            files,
            needs_input,
            consulted_machine: self.consulted_machine,
            trace: Trace { wasted, ..self.trace.finish() },
            inspection,
            arrays: self.shapes.finish(),
            findings: self.findings.all,
            knobs: Vec::new(),
            peak_memory: self.heap.peak(),
        };
        Ending { outcome, race, camera: self.camera }
    }
}
