//! What the page asks of its workers, and what they send back.

use crate::ir::{Code, Diagnostic, Severity};
use crate::runtime::MEMORY_LIMIT;
use crate::simulator::{
    self, Camera, Coverage, Difference, Effort, Executor, Knobs, Outcome, OutputFile, Progress,
    Request, Status, Stencil, Subject,
};
use crate::syntax::{self, Directives};
use crate::trace::{ArrayShape, Bytes, Tally, Totals};
use serde::{Deserialize, Serialize};
use std::{mem::take, rc::Rc};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// Each job has a higher one than the last.
    pub number: u64,
    /// With no knob set.
    pub request: Request,
    /// As they were last known, which may be of an older text.
    pub knobs: Knobs,
    pub wish: Wish,
}

/// What the user wants of the live run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    pub array: String,
    /// That array as an earlier run had it, since a partial forecast may not get so far.
    pub shape: Option<ArrayShape>,
    pub plane: Option<u64>,
    pub fit: Fit,
}

/// What to do with a run that is too large or too long.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fit {
    /// The size in the text is kept, since its output is what the program is for. One that a
    /// slider has raised is not.
    #[default]
    Unsaid,
    Smaller,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Answered with one [`Reply::Forecast`].
    Forecast,
    /// Answered with any of the other replies, and last with [`Reply::Done`].
    Run,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// The job's.
    pub number: u64,
    /// With its knobs set.
    pub request: Request,
    pub knobs: Knobs,
    pub outcome: Outcome,
}

/// What the live run is about to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub knobs: Knobs,
    pub sizing: Sizing,
    pub subject: Option<Subject>,
    /// What it will have done at the end, if that is known.
    pub totals: Option<Totals>,
    /// Those totals are of this many steps, but the program may stop sooner.
    pub most_steps: Option<u64>,
}

/// Other sizes are given in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sizing {
    Full,
    /// At full size, though that is long or large.
    Heavy {
        smaller: String,
    },
    /// There is no run, unless the user takes the smaller size.
    Oversize {
        needs: Bytes,
        smaller: String,
    },
    /// `full` is there if that size fits in memory.
    Reduced {
        full: Option<String>,
    },
}

/// The program with and without its directives, at a small size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub knobs: Knobs,
    pub difference: Difference,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub stdout: String,
    pub stderr: String,
    pub files: Vec<OutputFile>,
    /// The run, less those three.
    pub run: Rc<Forecast>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Forecast(Rc<Forecast>),
    Planned(Rc<Plan>),
    Stencil(Option<Rc<Stencil>>),
    Compared(Rc<Comparison>),
    Progress(Progress),
    /// The forecast, with what only the run could tell.
    Revised(Rc<Forecast>),
    Finished(Rc<Ending>),
    Done,
    /// The worker itself failed, with this message.
    Crashed(String),
}

impl Wish {
    /// The array wished for if the program has it, or else the one most worth seeing.
    pub fn subject(&self, outcome: &Outcome) -> Option<Subject> {
        let unforeseen = self.shape.as_ref().filter(|_| outcome.coverage != Coverage::Complete);
        let named = outcome.arrays.iter().find(|it| it.name == self.array);
        let shape = named.or(unforeseen).or_else(|| outcome.main_array())?.clone();
        let plane = self.plane.filter(|plane| *plane < shape.planes());
        Some(Subject { plane: plane.unwrap_or(shape.planes() / 2), shape })
    }
}

impl Job {
    pub fn perform(&self, task: Task, executor: &mut dyn Executor, send: fn(Reply)) {
        let forecast = self.forecast(executor);
        if task == Task::Forecast {
            return send(Reply::Forecast(forecast.into()));
        }
        if forecast.outcome.status != Status::Rejected {
            self.run(&forecast, executor, send);
        }
        send(Reply::Done);
    }

    pub(super) fn forecast(&self, executor: &mut dyn Executor) -> Forecast {
        // An edit seldom touches a knob, so the text is first read with the knobs as they were.
        let mut forecast = self.forecast_at(self.knobs.clone(), executor);
        let Request { sources, knobs: none, directives, .. } = &self.request;
        let written = match forecast.outcome.status != Status::Rejected {
            true if forecast.request.knobs.is_empty() => Ok(forecast.outcome.knobs.clone()),
            false if forecast.request.knobs.is_empty() => return forecast,
            _ => syntax::compile(sources, none, *directives).map(|program| program.knobs),
        };
        let Ok(written) = written else {
            // Half-typed text keeps its settings for when it is whole again.
            let outcome = simulator::forecast(&self.request, executor);
            return Forecast { request: self.request.clone(), outcome, ..forecast };
        };
        forecast.knobs = self.knobs.carried_to(&written);
        if forecast.knobs.applied_to(&self.request) != forecast.request {
            forecast = self.forecast_at(forecast.knobs, executor);
        }
        forecast.knobs.cast(&forecast.outcome, &self.request);
        forecast
    }

    pub(super) fn forecast_at(&self, knobs: Knobs, executor: &mut dyn Executor) -> Forecast {
        let request = knobs.applied_to(&self.request);
        let outcome = simulator::forecast(&request, executor);
        Forecast { number: self.number, request, knobs, outcome }
    }

    fn run(&self, full: &Forecast, executor: &mut dyn Executor, send: fn(Reply)) {
        let (sizing, reduced) = self.sizing(full, executor);
        let foreseen = reduced.as_ref().unwrap_or(full);
        let Forecast { request, knobs, outcome, .. } = foreseen;
        let subject = self.wish.subject(outcome);
        let array = subject.as_ref().map(|it| it.shape.name.clone()).unwrap_or_default();
        let is_complete = outcome.coverage == Coverage::Complete;
        let is_held_back = matches!(sizing, Sizing::Oversize { .. });
        let most_steps = knobs.steps().filter(|_| !is_complete).map(|dial| dial.value);
        let totals = match most_steps.zip(outcome.trace.steps()) {
            Some((most, steps)) => {
                let all = Totals::of(steps.all).times(most.div_ceil(steps.count()).max(1));
                Some(Totals::of(steps.before).then(all))
            }
            None => is_complete.then(|| Totals::of(&outcome.trace.nodes)),
        };
        let plan =
            Plan { knobs: knobs.clone(), sizing, subject: subject.clone(), totals, most_steps };
        send(Reply::Planned(plan.into()));
        send(Reply::Stencil(simulator::stencil(request, &array).map(Rc::new)));

        // A long run should not keep the comparison waiting, unless it may never end.
        let compares_first = is_complete && Effort::of(outcome, knobs) > Effort::SLIGHT;
        if compares_first {
            self.compare(full, &array, executor, send);
        }
        if is_held_back {
            return;
        }
        let steps = simulator::expected_steps(outcome, knobs).max(1);
        let camera = Camera::new(subject, steps, move |made| send(Reply::Progress(made)));
        let mut ran = simulator::run(request, executor, Some(camera));
        let (stdout, stderr) = (take(&mut ran.stdout), take(&mut ran.stderr));
        let files = take(&mut ran.files);
        let run = Rc::new(Forecast { outcome: ran, ..foreseen.clone() });
        let revised = Rc::new(revised(full, foreseen, &run.outcome));
        send(Reply::Revised(revised.clone()));
        send(Reply::Finished(Ending { stdout, stderr, files, run }.into()));
        if !compares_first {
            self.compare(&revised, &array, executor, send);
        }
    }

    /// With the forecast of the smaller size, if that is the one to run.
    fn sizing(&self, full: &Forecast, executor: &mut dyn Executor) -> (Sizing, Option<Forecast>) {
        let Forecast { knobs, outcome, .. } = full;
        let Some(small) = simulator::pictured_size(&self.request, knobs, outcome, executor) else {
            return (Sizing::Full, None);
        };
        let (needs, smaller) = (outcome.peak_memory, small.size_in_words());
        let is_raised = knobs.moved().any(|dial| dial.value > dial.written);
        if self.wish.fit == Fit::Smaller || self.wish.fit == Fit::Unsaid && is_raised {
            let full = (needs <= MEMORY_LIMIT).then(|| knobs.size_in_words());
            (Sizing::Reduced { full }, Some(self.forecast_at(small, executor)))
        } else if needs <= MEMORY_LIMIT {
            (Sizing::Heavy { smaller }, None)
        } else {
            (Sizing::Oversize { needs, smaller }, None)
        }
    }

    fn compare(&self, full: &Forecast, array: &str, executor: &mut dyn Executor, send: fn(Reply)) {
        let Forecast { knobs, outcome, .. } = full;
        if outcome.status == Status::Finished
            && self.request.directives == Directives::Obeyed
            && outcome.trace.is_parallel()
            && let Some(knobs) = simulator::compared_size(&self.request, knobs, outcome, executor)
            && let Some(difference) =
                simulator::compare(&knobs.applied_to(&self.request), executor, array)
        {
            send(Reply::Compared(Comparison { knobs, difference }.into()));
        }
    }
}

/// A whole run at the true size takes the forecast's place. Any other only adds the findings that
/// its own forecast, `foreseen`, could not make.
fn revised(full: &Forecast, foreseen: &Forecast, ran: &Outcome) -> Forecast {
    let is_cut_short = ran.fault().is_some_and(|fault| fault.code == Code::Limit);
    let is_reduced = foreseen.knobs != full.knobs;
    if !is_reduced && !is_cut_short {
        return Forecast { outcome: ran.clone(), ..full.clone() };
    }
    let mut revised = full.clone();
    let outcome = &mut revised.outcome;
    outcome.consulted_machine |= ran.consulted_machine;
    let known = || full.outcome.findings.iter().chain(&foreseen.outcome.findings);
    let is_new = |it: &&Diagnostic| !known().any(|old| (old.code, old.span) == (it.code, it.span));
    for mut found in ran.findings.iter().filter(is_new).cloned() {
        if found.code == Code::Limit {
            // The simulator's limit is no fault of the program.
            found.severity = Severity::Warning;
        } else if ran.fault() == Some(&found) && ran.status == Status::Failed {
            outcome.status = Status::Failed;
        }
        if is_reduced {
            found.message = format!("At {}: {}", foreseen.knobs.size_in_words(), found.message);
        }
        outcome.findings.push(found);
    }
    revised
}
