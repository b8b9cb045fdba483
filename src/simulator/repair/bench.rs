//! Tries versions of one program. Each is forecast at the size asked for, which finds a stale read
//! in any step, and run at a small size, which finds races and gives output to compare. The
//! forecast comes first, since it is the quicker, and is enough to turn most versions down.

use super::Ending;
use super::trial::{Agreement, Trial};
use crate::ir::{Code, SourceFile};
use crate::runtime::Runtime;
use crate::simulator::{
    Coverage, Effort, Executor, Knobs, Outcome, Reference, Request, Status, forecast, run,
};
use crate::trace::Tally;

/// By how many extents follow the size. Each is tried, then multiples of it.
const SMALL_SIZES: [u64; 4] = [2000, 2000, 40, 12];
const MULTIPLES: [u64; 3] = [1, 5, 25];
/// Of the small run: few where a forecast follows all of the steps, and more where none can.
const FORESEEN_STEPS: u64 = 12;
const UNFORESEEN_STEPS: u64 = 1000;
/// A wrong program may never converge. A run is given up after this many calls on the runtime.
const MOST_CALLS: u32 = 1_000_000;
const MOST_TRIALS: u32 = 400;
/// A run that takes this small a part of a moment costs little more than a forecast to spare it.
const TRIFLE: u64 = 20;
/// A trial that prints more is not remembered.
const MOST_KEPT_BYTES: usize = 1 << 16;

pub struct Bench<'a> {
    executor: Impatient<'a>,
    /// Left out where a forecast would add nothing to the run.
    pub(super) full: Option<Request>,
    pub(super) small: Request,
    /// The small run's size and steps in words, unless they are those asked for.
    pub reduced_to: Option<String>,
    reference: Option<Reference>,
    /// With no `full`, whether the small run is long enough to be worth a forecast of its own.
    is_slow: bool,
    /// Different findings often suggest the same edit.
    known: Vec<Trial>,
    pub trials: u32,
}

pub struct Impatient<'a>(pub &'a mut dyn Executor);

impl Executor for Impatient<'_> {
    fn execute(&mut self, module: &[u8], runtime: Runtime) -> (Runtime, Result<(), String>) {
        self.0.execute(module, runtime.giving_up_after(MOST_CALLS))
    }
}

impl<'a> Bench<'a> {
    /// With the trial of the program as it is.
    pub fn new(request: &Request, executor: &'a mut dyn Executor) -> Result<(Self, Trial), Ending> {
        let mut executor = Impatient(executor);
        let foreseen = forecast(request, &mut executor);
        if foreseen.status == Status::Rejected {
            return Err(Ending::Rejected);
        }
        let (knobs, small, ran) =
            shrink(request, &foreseen, &mut executor).ok_or(Ending::TooLong)?;
        if foreseen.needs_input || ran.needs_input {
            return Err(Ending::NeedsInput);
        }
        let is_reduced = small != *request;
        let reference = Reference::new(&small, &mut executor);
        let full = (is_reduced && foreseen.coverage == Coverage::Complete).then(|| request.clone());
        let reduced_to = is_reduced.then(|| in_words(&knobs));
        let is_slow = Effort::of(&ran, &knobs).times(TRIFLE) > Effort::SLIGHT;
        let bench = Bench {
            executor,
            full,
            small,
            reduced_to,
            reference,
            is_slow,
            known: Vec::new(),
            trials: 0,
        };
        let start = bench.judge(request.sources.clone(), &ran, Some(&foreseen));
        Ok((bench, start))
    }

    pub fn is_spent(&self) -> bool {
        self.trials >= MOST_TRIALS
    }

    /// `None` if the text is rejected, or too many have been tried. `is_hopeless` may be asked about
    /// a forecast alone, which has some of the trial's faults, and then saves the run.
    pub fn try_out(
        &mut self,
        sources: Vec<SourceFile>,
        is_hopeless: &dyn Fn(&Trial) -> bool,
    ) -> Option<Trial> {
        if self.is_spent() {
            return None;
        }
        self.trials += 1;
        if let Some(known) = self.known.iter().find(|it| it.sources == sources) {
            return Some(known.clone());
        }
        let with_text = |request: &Request| Request { sources: sources.clone(), ..request.clone() };
        let first = self.full.as_ref().or(self.is_slow.then_some(&self.small));
        let foreseen = first.map(|it| forecast(&with_text(it), &mut self.executor));
        let alone =
            |it| Trial::new(sources.clone(), (it, None), Agreement::Unknown, &self.small.machine);
        if foreseen.as_ref().is_some_and(|it| is_hopeless(&alone(it))) {
            return None;
        }
        let ran = run(&with_text(&self.small), &mut self.executor, None);
        if ran.status == Status::Rejected {
            return None;
        }
        let trial = self.judge(sources, &ran, foreseen.as_ref());
        self.known.extend((trial.stdout.len() <= MOST_KEPT_BYTES).then(|| trial.clone()));
        Some(trial)
    }

    fn judge(&self, sources: Vec<SourceFile>, ran: &Outcome, foreseen: Option<&Outcome>) -> Trial {
        let foreseen = foreseen.filter(|_| self.full.is_some());
        let output = match self.reference.as_ref().and_then(|it| it.difference(&ran.stdout)) {
            Some(difference) if difference.output.is_some() => Agreement::Differs,
            Some(difference) if difference.agreeing > 0 => Agreement::Same,
            _ => Agreement::Unknown,
        };
        let mut trial = Trial::new(sources, (ran, foreseen), output, &self.small.machine);
        trial.full = trial.full.or(self.reduced_to.is_none().then_some(trial.small));
        trial
    }
}

/// The smallest size that runs in a moment, and that the program does not take to be larger.
fn shrink(
    request: &Request,
    full: &Outcome,
    executor: &mut dyn Executor,
) -> Option<(Knobs, Request, Outcome)> {
    let mut knobs = Knobs::default().carried_to(&full.knobs);
    knobs.cast(full, request);
    let is_foreseen = full.coverage == Coverage::Complete && full.status == Status::Finished;
    if let Some(steps) = knobs.steps().cloned() {
        let most = if is_foreseen { FORESEEN_STEPS } else { UNFORESEEN_STEPS };
        knobs.set(&steps.name, steps.value.min(most));
    }
    let own = knobs.size().map_or(0, |size| size.value);
    let least = SMALL_SIZES[knobs.roles.rank.max(knobs.roles.size.len()).min(3)];
    let sizes = MULTIPLES.iter().map(|times| least * times).filter(|size| *size < own);
    let mut first = None;
    for size in sizes.chain([own]) {
        let (mut knobs, mut small) = (knobs.clone(), request.clone());
        if size < own {
            knobs.resize(size);
        }
        small.knobs.extend(knobs.applied_to(request).knobs);
        let foreseen = if small == *request { full } else { &forecast(&small, executor) };
        if Effort::of(foreseen, &knobs) > Effort::SLIGHT {
            break;
        }
        let ran = run(&small, executor, None);
        let misfits = ran.status == Status::Rejected
            || ran.fault().is_some_and(|fault| {
                matches!(fault.code, Code::OutOfBounds | Code::PartlyPresent | Code::Runtime)
                    && full.fault().is_none_or(|it| it.span != fault.span)
            });
        if !misfits || size == own {
            return Some((knobs, small, ran));
        }
        // Only a run finds some faults, so this one may not be the size's doing after all.
        let is_unforeseen = full.coverage != Coverage::Complete && ran.status != Status::Rejected;
        first = first.or(is_unforeseen.then_some((knobs, small, ran)));
    }
    first
}

fn in_words(knobs: &Knobs) -> String {
    let size = knobs.size().map(|_| knobs.size_in_words());
    let steps = knobs.steps().filter(|steps| steps.value != steps.written);
    let steps =
        steps.map(|it| format!("at most {}", crate::trace::plural(it.value, "step", "steps")));
    Vec::from_iter(size.into_iter().chain(steps)).join(" and ")
}
