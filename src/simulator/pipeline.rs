//! Text to outcome.

use super::{Camera, Executor, Outcome, Request, Stencil};
use crate::analysis::{self, Purpose, StencilRule};
use crate::codegen::{self, Mode};
use crate::ir::{Code, Diagnostic, Span};
use crate::runtime::{Ending, Race, Runtime, Surroundings};
use crate::syntax::{self, Directives};
use crate::trace::Focus;

/// The whole run's trace and findings at once, with the array work left out.
pub fn forecast(request: &Request, executor: &mut dyn Executor) -> Outcome {
    execute(request, executor, Mode::Forecast, None)
}

pub fn run(request: &Request, executor: &mut dyn Executor, camera: Option<Camera>) -> Outcome {
    execute(request, executor, Mode::Run, camera)
}

/// A run that meets a race starts over, with that loop in lockstep or with queued work late, so that
/// the race really happens.
pub fn execute(
    request: &Request,
    executor: &mut dyn Executor,
    mode: Mode,
    camera: Option<Camera>,
) -> Outcome {
    execute_until(None, request, executor, mode, camera)
}

impl Request {
    /// Goes as far as the launch in focus, and replays that.
    pub fn replayed(&self, focus: &Focus, mode: Mode, executor: &mut dyn Executor) -> Outcome {
        execute_until(Some(focus), self, executor, mode, None)
    }
}

fn execute_until(
    focus: Option<&Focus>,
    request: &Request,
    executor: &mut dyn Executor,
    mode: Mode,
    mut camera: Option<Camera>,
) -> Outcome {
    let mut races: Vec<Race> = Vec::new();
    loop {
        let mut met = None;
        let mut outcome = attempt(focus, request, executor, mode, &races, &mut camera, &mut met);
        let is_new =
            met.as_ref().is_some_and(|it| races.iter().all(|old| old.in_loop != it.in_loop));
        races.extend(met);
        if !is_new {
            for Race { finding, .. } in races.into_iter().rev().filter(|it| it.in_loop.is_some()) {
                let later =
                    outcome.findings.iter().position(|it| it.facts.beat >= finding.facts.beat);
                outcome.findings.insert(later.unwrap_or(outcome.findings.len()), finding);
            }
            return outcome;
        }
        camera = camera.map(Camera::start_over);
    }
}

fn attempt(
    focus: Option<&Focus>,
    request: &Request,
    executor: &mut dyn Executor,
    mode: Mode,
    known: &[Race],
    camera: &mut Option<Camera>,
    race: &mut Option<Race>,
) -> Outcome {
    let mut program = match syntax::compile(&request.sources, &request.knobs, request.directives) {
        Ok(program) => program,
        Err(errors) => return Outcome::rejected(errors),
    };
    if let Some(camera) = camera {
        camera.stencil = camera.array().and_then(|array| StencilRule::find(&program, array));
    }
    let racing: &Vec<Span> = &known.iter().filter_map(|it| it.in_loop).collect();
    let purpose = if mode == Mode::Forecast { Purpose::Forecast } else { Purpose::Run { racing } };
    let mut findings = match analysis::prepare(&mut program, request.rules, &purpose) {
        Ok(findings) => findings,
        Err(errors) => return Outcome::rejected(errors),
    };
    analysis::streamline(&mut program);
    let compiled = codegen::compile(&program, mode);
    if let Some(span) = compiled.oversize {
        let message = "This procedure is too long, or has too many arguments, to be compiled.";
        let fault = Diagnostic::error(Code::Limit, span, message);
        return Outcome::rejected(vec![fault.with_hint("Split it into several.")]);
    }
    let Request { arguments, input, sources: files, machine, .. } = request;
    let world = Surroundings { arguments, input, files, machine };
    let runtime = Runtime::new(&compiled, mode, &world, camera.take())
        .with_focus(focus.cloned())
        .with_late_queues(known.len() > racing.len());
    let (runtime, ended) = executor.execute(&compiled.wasm, runtime);
    let Ending { mut outcome, race: met, camera: used } = runtime.finish(ended);
    (*camera, *race) = (used, met);
    findings.append(&mut outcome.findings);
    Outcome { findings, knobs: program.knobs, ..outcome }
}

/// The first assignment that computes something from a cell of `array` and its neighbours.
pub fn stencil(request: &Request, array: &str) -> Option<Stencil> {
    let program = syntax::compile(&request.sources, &request.knobs, Directives::Ignored).ok()?;
    StencilRule::find(&program, array)?.written(&request.sources)
}
