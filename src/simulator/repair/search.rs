//! Finds the edits that reach a goal, following each with whatever mends the faults that it brings.

use super::bench::Bench;
use super::economies::Economy;
use super::remedies::remedies;
use super::text::{Edit, Text};
use super::trial::{Agreement, Trial};
use super::{Move, Step};
use crate::ir::{Code, Diagnostic, Severity, Side};
use crate::simulator::Status;
use crate::syntax::edit::hunks;
use crate::trace::plural;

/// In one step, after its first.
const MOST_MENDS: usize = 6;
/// How many of the edits that bring other faults are followed up.
const BRANCHES: usize = 2;

#[derive(Clone)]
pub struct Path {
    moves: Vec<Move>,
    /// The variables whose faults those moves were for.
    mended: Vec<Option<String>>,
    pub trial: Trial,
}

/// What a path must end in.
struct Goal<'a> {
    start: &'a Trial,
    /// The faults of `start` that may stay.
    tolerated: Vec<&'a Diagnostic>,
    saves_copies: bool,
}

impl Path {
    fn at(trial: &Trial) -> Path {
        Path { moves: Vec::new(), mended: Vec::new(), trial: trial.clone() }
    }

    pub fn step(&self) -> Step {
        Step {
            moves: self.moves.clone(),
            sources: self.trial.sources.clone(),
            standing: self.trial.standing(),
        }
    }
}

impl Goal<'_> {
    fn obstacles<'t>(&self, trial: &'t Trial) -> Vec<&'t Diagnostic> {
        trial.faults_besides(&self.start.sources, &self.tolerated)
    }

    fn is_blocked(&self, trial: &Trial) -> bool {
        self.obstacles(trial).iter().any(|it| it.severity == Severity::Error)
    }

    fn is_met(&self, trial: &Trial) -> bool {
        let keeps_answer = match self.start.output {
            Agreement::Same => trial.output == Agreement::Same,
            _ => !self.saves_copies || trial.stdout == self.start.stdout,
        };
        self.obstacles(trial).is_empty()
            && keeps_answer
            && trial.is_endless <= self.start.is_endless
    }

    /// Whether an edit changes a line that the path itself wrote.
    fn is_revision(&self, path: &Path, edit: &Edit) -> bool {
        let [first, now] = [self.start, &path.trial].map(|it| &*it.sources[edit.file].text);
        let made = hunks(first, now);
        let mut changed = hunks(now, &edit.text).into_iter().flat_map(|hunk| hunk.old);
        changed.any(|line| made.iter().any(|hunk| hunk.new.contains(&line)))
    }

    /// Going back over what the path has done about the same variable would only lead in circles.
    fn is_undone(&self, path: &Path, edit: &Edit, fault: &Diagnostic) -> bool {
        edit.text == self.start.sources[edit.file].text
            || path.mended.contains(&fault.facts.name) && self.is_revision(path, edit)
    }

    /// Mending mostly adds copies.
    fn is_out_of_reach(&self, trial: &Trial) -> bool {
        let (now, then) = trial.costs(self.start);
        self.saves_copies && now.copies.count > then.copies.count
    }

    /// Copies that were cut up to overlap are better left, so the modelled time must not grow.
    fn is_saving(&self, trial: &Trial) -> bool {
        let [now, then] = <[_; 2]>::from(trial.costs(self.start));
        let [fewer, more] = [now, then].map(|it| (it.copies.count, it.copies.bytes.0));
        fewer < more && now.time.0 <= then.time.0
    }
}

impl Bench<'_> {
    /// The best way to be rid of one fault.
    pub fn mend(&mut self, start: &Trial, fault: &Diagnostic) -> Option<Path> {
        let tolerated = start.faults.iter().filter(|it| *it != fault).collect();
        self.cure(&Goal { start, tolerated, saves_copies: false }, &Path::at(start), fault)
    }

    /// The edit and its mends, if the answer stays the same and they save something.
    pub fn economise(&mut self, start: &Trial, edit: &Edit, economy: Economy) -> Option<Path> {
        let goal = Goal { start, tolerated: start.faults.iter().collect(), saves_copies: true };
        // Only a narrower clause is never followed by mends.
        let is_hopeless = |it: &Trial| economy == Economy::Clauses && goal.is_blocked(it);
        let path = self.extend(&Path::at(start), edit, None, &is_hopeless)?;
        let mut path = match economy {
            _ if goal.is_met(&path.trial) => path,
            Economy::Clauses => return None,
            Economy::Residency | Economy::Updates => self.follow_up(&goal, &path)?,
        };
        // A new `copy` may have to be narrowed before it saves anything.
        while economy == Economy::Residency && !goal.is_saving(&path.trial) {
            let text = Text::new(&path.trial.sources, &self.small);
            let narrower = Economy::Clauses.edits(&text, &path.trial);
            let own = narrower.iter().filter(|it| goal.is_revision(&path, it));
            path = own
                .filter_map(|it| self.extend(&path, it, None, &|it| goal.is_blocked(it)))
                .find(|it| goal.is_met(&it.trial))?;
        }
        goal.is_saving(&path.trial).then_some(path)
    }

    /// The edit, if it changes neither the answer nor the copies.
    pub fn tidy(&mut self, start: &Trial, edit: &Edit) -> Option<Path> {
        let path = self.extend(&Path::at(start), edit, None, &|_| false)?;
        (path.trial.rank() == start.rank() && path.trial.stdout == start.stdout).then_some(path)
    }

    fn cure(&mut self, goal: &Goal, from: &Path, fault: &Diagnostic) -> Option<Path> {
        let cause = match from.moves.is_empty() {
            true => fault.message.clone(),
            false => consequence(&from.trial, fault, goal.saves_copies),
        };
        let (mut done, mut unfinished) = (Vec::<Path>::new(), Vec::new());
        let has_it = |trial: &Trial| {
            trial.faults_besides(&from.trial.sources, &[fault]).len() < trial.faults.len()
        };
        let is_hopeless = |trial: &Trial| has_it(trial) && !goal.obstacles(trial).is_empty();
        for round in remedies(&Text::new(&from.trial.sources, &self.small), fault) {
            let edits = round.iter().filter(|edit| !goal.is_undone(from, edit, fault));
            for mut path in
                edits.filter_map(|edit| self.extend(from, edit, Some(&cause), &is_hopeless))
            {
                path.mended.push(fault.facts.name.clone());
                if goal.is_met(&path.trial) {
                    done.push(path);
                } else if !has_it(&path.trial) {
                    unfinished.push(path);
                }
            }
            // Output that differs with nothing to explain it is worth a further look.
            let is_sound =
                |it: &Path| it.trial.output != Agreement::Differs || !it.trial.faults.is_empty();
            if done.iter().any(is_sound) {
                break;
            }
        }
        if done.is_empty() {
            unfinished.sort_by_cached_key(|it| (goal.obstacles(&it.trial).len(), it.trial.rank()));
            return unfinished.iter().take(BRANCHES).find_map(|it| self.follow_up(goal, it));
        }
        done.into_iter().min_by_key(|path| path.trial.rank())
    }

    fn follow_up(&mut self, goal: &Goal, path: &Path) -> Option<Path> {
        let fault = *goal.obstacles(&path.trial).first()?;
        let is_hopeful = path.moves.len() <= MOST_MENDS && !goal.is_out_of_reach(&path.trial);
        is_hopeful.then(|| self.cure(goal, path, fault))?
    }

    fn extend(
        &mut self,
        path: &Path,
        edit: &Edit,
        cause: Option<&String>,
        is_hopeless: &dyn Fn(&Trial) -> bool,
    ) -> Option<Path> {
        let mut sources = path.trial.sources.clone();
        sources[edit.file].text.clone_from(&edit.text);
        let made = Move { cause: cause.cloned(), title: edit.title.clone(), why: edit.why.clone() };
        Some(Path {
            mended: path.mended.clone(),
            trial: self.try_out(sources, is_hopeless)?,
            moves: [&path.moves[..], &[made]].concat(),
        })
    }
}

/// A fault of a text that the user never sees, so with none of its line numbers.
fn consequence(trial: &Trial, fault: &Diagnostic, with_copies: bool) -> String {
    let name = fault.facts.name.as_deref().unwrap_or_default();
    let side = fault.facts.side.unwrap_or(Side::Host).name();
    let what = match fault.code {
        Code::StaleRead => format!("the {side} would read an old `{name}`"),
        Code::LostResult => format!("a new value of `{name}` would be lost"),
        Code::UnsetRead => format!("the {side} would read garbage in `{name}`"),
        Code::NotPresent => format!("`{name}` would not be on the device"),
        Code::PartlyPresent => format!("part of `{name}` would not be on the device"),
        Code::UnorderedAccess => format!("queued work could still be using `{name}`"),
        Code::Race | Code::MissingPrivate | Code::MissingReduction => {
            format!("threads would race on `{name}`")
        }
        _ => "there would be another fault".into(),
    };
    let copies = plural(trial.standing().copies.count, "copy", "copies");
    match with_copies && trial.status == Status::Finished {
        true => format!("That alone would leave {copies}, but a wrong answer: {what}."),
        false => format!("That alone is not enough: {what}."),
    }
}
