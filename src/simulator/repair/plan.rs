//! "Fix it for me": the steps from a program as it is to one that is right and keeps its data on the
//! device.

use super::bench::Bench;
use super::economies::Economy;
use super::search::Path;
use super::text::Text;
use super::trial::{Agreement, Standing, Trial};
use super::{Step, economies};
use crate::ir::SourceFile;
use crate::simulator::{Executor, Request};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// `None` if the program could not be tried at all.
    pub start: Option<Standing>,
    pub steps: Vec<Step>,
    pub ending: Ending,
    /// The size of the runs, in words, if that is smaller than the one asked for.
    pub run_at: Option<String>,
    /// How many edited programs were tried.
    pub trials: u32,
}

/// Why there is no further step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Done,
    /// With the finding that no edit mends.
    Stuck(String),
    Differs,
    NotOffloaded,
    Cuda,
    OutOfTrials,
    Rejected,
    /// It reads [`Input::Later`](crate::simulator::Input::Later).
    NeedsInput,
    TooLong,
}

pub fn plan(request: &Request, executor: &mut dyn Executor) -> Plan {
    let (mut bench, mut now) = match Bench::new(request, executor) {
        Ok(ready) => ready,
        Err(ending) => {
            return Plan { start: None, steps: Vec::new(), ending, run_at: None, trials: 0 };
        }
    };
    let (start, mut steps, mut tried) = (now.standing(), Vec::new(), Vec::new());
    while let Some(path) = next(&mut bench, &now, &mut tried) {
        steps.push(path.step());
        now = path.trial;
    }
    let has_saved = now.standing().copies.count < start.copies.count && now.faults.is_empty();
    let tidying = economies::presence(&Text::new(&now.sources, request)).filter(|_| has_saved);
    steps.extend(tidying.and_then(|edit| bench.tidy(&now, &edit)).as_ref().map(Path::step));
    let ending = match now.faults.first() {
        _ if bench.is_spent() => Ending::OutOfTrials,
        Some(fault) => Ending::Stuck(fault.message.clone()),
        None if now.is_endless => Ending::TooLong,
        None if now.output == Agreement::Differs => Ending::Differs,
        None if !now.uses.launches => Ending::NotOffloaded,
        None if request.is_cuda() => Ending::Cuda,
        None => Ending::Done,
    };
    Plan { start: Some(start), steps, ending, run_at: bench.reduced_to, trials: bench.trials }
}

/// `tried` holds what has failed since the last change of regions, each with which of its like it was.
fn next(bench: &mut Bench, now: &Trial, tried: &mut Vec<(String, usize)>) -> Option<Path> {
    if let Some(path) = now.faults.iter().find_map(|fault| bench.mend(now, fault)) {
        return Some(path);
    }
    if now.standing().errors > 0
        || now.is_endless
        || now.uses.copied.is_empty()
        || bench.small.is_cuda()
    {
        return None;
    }
    let text = Text::new(&now.sources, &bench.small);
    for economy in Economy::ALL {
        let edits = economy.edits(&text, now);
        for (index, edit) in edits.iter().enumerate() {
            let like = edits[..index].iter().filter(|it| it.title == edit.title).count();
            let key = (edit.title.clone(), like);
            if tried.contains(&key) {
                continue;
            }
            match bench.economise(now, edit, economy) {
                Some(path) => {
                    tried.retain(|_| economy != Economy::Residency);
                    return Some(path);
                }
                None => tried.push(key),
            }
        }
    }
    None
}

impl Plan {
    /// The text that a step starts from, given the one that the plan was made for.
    pub fn before<'a>(&'a self, step: usize, first: &'a [SourceFile]) -> &'a [SourceFile] {
        self.steps[..step].last().map_or(first, |last| &last.sources)
    }

    /// How the steps were checked, in a sentence.
    pub fn method(&self) -> String {
        let is_foreseen = self.start.is_some_and(|it| it.is_full_size);
        match &self.run_at {
            None => "Each step was checked by running it.".into(),
            Some(size) if is_foreseen => {
                format!(
                    "Each step was checked by a run at {size}, and by a forecast at full size, which gives the counts."
                )
            }
            Some(size) => {
                format!("Each step was checked by a run at {size}, which gives the counts.")
            }
        }
    }
}

impl Ending {
    /// Whether the program is then known to be right.
    pub fn is_sound(&self) -> bool {
        matches!(self, Ending::Done | Ending::NotOffloaded | Ending::Cuda)
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Ending::Done => "No fault is left, and no edit that was tried saves another copy.",
            Ending::Stuck(finding) => {
                return write!(f, "No edit that was tried mends this. {finding}");
            }
            Ending::Differs => {
                "No fault is left, but the output differs from that of the same program without its directives."
            }
            Ending::NotOffloaded => {
                "No fault is left, and nothing runs on the GPU, so there are no copies to save."
            }
            Ending::Cuda => "No fault is left. A CUDA program makes its own copies, which are left as they are.",
            Ending::OutOfTrials => "There were too many edits to try. Ask again from here for more.",
            Ending::Rejected => "The program must compile first.",
            Ending::NeedsInput => "The program needs its input first.",
            Ending::TooLong => {
                "This program runs too long to be tried many times. Make it smaller, through its \
                 arguments if it takes any, or give its size and steps as constants."
            }
        })
    }
}
