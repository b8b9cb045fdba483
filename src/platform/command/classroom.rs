//! The lecturer's commands: marking a folder of answers, and proving a folder of lessons.

use crate::course::{
    Attempt, Course, HandIn, Key, MOST_PROGRESS_BYTES, Mark, PATIENCE_SECONDS, Posed, Progress,
    Step, Unreadable, csv, ranks,
};
use crate::ir::SourceFile;
use crate::platform::native::Wasmtime;
use crate::syntax::Language;
use clap::Args;
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{fs, process::ExitCode, rc::Rc, thread, time::Duration};

static LESSONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/static/lessons");

#[rustfmt::skip]
const COLUMNS: [&str; 11] = [
    "file", "name", "step", "result", "place", "copies", "bytes", "modelled seconds", "guess",
    "answer", "why",
];
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Args)]
pub struct Marking {
    /// Exported progress (.json), lists of codes and links (.txt), and programs
    folder: PathBuf,
    /// The task that the programs answer, such as pairs/stencil
    #[arg(long, value_name = "LESSON/STEP")]
    task: Option<String>,
    /// The link of an exercise of your own, so that answers to it are known
    #[arg(long, value_name = "LINK")]
    exercise: Vec<String>,
    /// Your own lessons, in place of the shipped ones: a folder, or a site's lessons.txt
    #[arg(long, value_name = "PATH")]
    lessons: Option<PathBuf>,
}

/// The lessons at this path, or else those that ship.
pub fn course(path: Option<&Path>) -> Result<Course, String> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files = match path {
        None => {
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            LESSONS.files().map(|file| (name(file.path()), text(file.contents()))).collect()
        }
        Some(path) if path.is_file() => return Ok(Course::from_bundle(&read(path)?)),
        Some(path) => {
            let files = files_in(path)?.into_iter().map(|it| Ok((name(&it), read(&it)?)));
            files.collect::<Result<_, String>>()?
        }
    };
    Ok(Course::new(files))
}

/// Those in its folders too, in order, less the hidden ones.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let unread = |error| format!("cannot read {}: {error}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(unread)? {
        let entry = entry.map_err(unread)?;
        match entry.file_type().map_err(unread)? {
            _ if entry.file_name().to_string_lossy().starts_with('.') => {}
            kind if kind.is_dir() => files.extend(files_in(&entry.path())?),
            _ => files.push(entry.path()),
        }
    }
    files.sort();
    Ok(files)
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_PROGRESS_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    match bytes.len() {
        length if length > MOST_PROGRESS_BYTES => Err(refusal(Unreadable::TooLarge)),
        _ if bytes.contains(&0) => Err("This file is not plain text in UTF-8.".into()),
        _ => Ok(String::from_utf8_lossy(&bytes).into_owned()),
    }
}

fn refusal(why: Unreadable) -> String {
    format!("This file {}.", why.reason())
}

pub fn prove(path: Option<&Path>) -> Result<ExitCode, String> {
    let (course, mut executor) = (course(path)?, Wasmtime::default());
    let mut faults = course.faults.clone();
    for step in course.steps() {
        match course.prove(step, &mut executor) {
            Ok(posed) => {
                let Posed { text, ask, explain, note, .. } = &posed;
                let said = [text, ask, &posed.question.answer(), explain, note]
                    .map(String::as_str)
                    .join("\n");
                let lines = Vec::from_iter(said.lines().filter(|line| !line.is_empty()));
                _ = writeln!(std::io::stdout(), "{}\n  {}", step.key, lines.join("\n  "));
            }
            Err(why) => faults.push(format!("{}: {why}", step.key)),
        }
    }
    faults.extend(course.lessons.is_empty().then(|| "there are no lessons there".into()));
    faults.iter().for_each(|fault| eprintln!("error: {fault}"));
    Ok(u8::from(!faults.is_empty()).into())
}

/// `None` if the work takes too long. It is then left to run until the command ends.
fn patiently<T: Send + 'static>(
    work: impl FnOnce(&mut Wasmtime) -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK_BYTES);
    worker.spawn(move || _ = sender.send(work(&mut Wasmtime::default()))).ok()?;
    receiver.recv_timeout(Duration::from_secs(PATIENCE_SECONDS.into())).ok()
}

/// Remembers what each step's own programs do, by the step's key.
#[derive(Default)]
struct Examiner {
    keys: BTreeMap<String, Option<Result<Arc<Key>, String>>>,
    questions: BTreeMap<String, Option<Posed>>,
}

impl Examiner {
    /// `None` if the step is not a task.
    fn mark(&mut self, step: &Step, attempt: &Attempt) -> Option<Mark> {
        let (rubric, sources) = (step.task.as_ref()?.rubric.clone(), step.sources_of(attempt));
        let key = self.keys.entry(step.key.clone());
        let key = key.or_insert_with(|| patiently(move |it| rubric.key(it).map(Arc::new)));
        let mark = key.clone().and_then(|key| match key {
            Ok(key) => patiently(move |executor| key.mark(&sources, executor)),
            Err(why) => Some(Mark::unmarkable(why)),
        });
        Some(mark.unwrap_or_else(Mark::endless))
    }

    fn pose(&mut self, step: &Step) -> Option<&Posed> {
        let survey = step.survey();
        let posed = || step.pose(&patiently(move |executor| survey.perform(executor))?).ok();
        self.questions.entry(step.key.clone()).or_insert_with(posed).as_ref()
    }

    /// The columns from `step` on.
    fn cells(
        &mut self,
        hand_in: &HandIn,
        mark: Option<&Mark>,
        place: Option<usize>,
    ) -> [String; 9] {
        let mut cells: [String; 9] = Default::default();
        let [key, result, rank, copies, bytes, seconds, guess, answer, why] = &mut cells;
        let (step, attempt) = match &hand_in.answer {
            Ok(both) => both,
            Err(reason) => {
                (*result, *why) = ("Unreadable".into(), reason.clone());
                return cells;
            }
        };
        (*key, *guess) = (step.key.clone(), attempt.guess_in_words());
        if let Some(mark) = mark {
            (*result, *answer) = (mark.headline().into(), attempt.code.clone());
            *why = mark.flaw.iter().map(|flaw| &*flaw.message).collect();
            if let Some((score, place)) = mark.score.zip(place) {
                (*rank, *copies) = (place.to_string(), score.copies.to_string());
                (*bytes, *seconds) = (score.bytes.0.to_string(), format!("{:.4e}", score.time.0));
            }
        } else if let Some(Posed { question, .. }) = self.pose(step) {
            let words = match question.is_right(&attempt.guess) {
                _ if attempt.guess.is_empty() => "No guess",
                Some(true) => "Right",
                Some(false) => "Not right",
                None => "Not marked",
            };
            (*result, *answer) = (words.into(), question.answer());
        } else {
            (*result, *why) = ("Not marked".into(), "The step cannot be set.".into());
        }
        cells
    }
}

impl Marking {
    pub fn perform(&self) -> Result<ExitCode, String> {
        let course = course(self.lessons.as_deref())?.with_shared(&self.exercise);
        if let Some(fault) = course.faults.first() {
            return Err(fault.clone());
        }
        let task = self.task(&course)?;
        let mut all = Vec::new();
        for path in files_in(&self.folder)? {
            let file = path.strip_prefix(&self.folder).unwrap_or(&path).display().to_string();
            let found = hand_ins(&course, task, &path)
                .unwrap_or_else(|why| vec![HandIn { name: String::new(), answer: Err(why) }]);
            all.extend(found.into_iter().map(|hand_in| (file.clone(), hand_in)));
        }
        if all.is_empty() {
            return Err(format!("there are no files in {}", self.folder.display()));
        }
        let mut examiner = Examiner::default();
        let answers = || all.iter().map(|(_, hand_in)| hand_in.answer.as_ref().ok());
        let marks = Vec::from_iter(answers().map(|it| examiner.mark(&it?.0, &it?.1)));
        let marked = answers().zip(&marks).map(|(it, mark)| Some((&*it?.0.key, mark.as_ref()?)));
        let places = ranks(&Vec::from_iter(marked));
        let mut rows = vec![COLUMNS.map(String::from).to_vec()];
        for (at, (file, hand_in)) in all.iter().enumerate() {
            let cells = examiner.cells(hand_in, marks[at].as_ref(), places[at]);
            rows.push([file.clone(), hand_in.name.clone()].into_iter().chain(cells).collect());
        }
        _ = write!(std::io::stdout(), "{}", csv(&rows));
        Ok(ExitCode::SUCCESS)
    }

    /// The one that was named, or else the one exercise that was given.
    fn task<'c>(&self, course: &'c Course) -> Result<Option<&'c Rc<Step>>, String> {
        let tasks = || course.steps().filter(|step| step.task.is_some());
        let Some(key) = &self.task else {
            return Ok(course
                .steps()
                .last()
                .filter(|it| self.exercise.len() == 1 && it.task.is_some()));
        };
        let all = || Vec::from_iter(tasks().map(|step| &*step.key)).join(", ");
        let found = tasks().find(|step| step.key == *key);
        found.map(Some).ok_or_else(|| format!("there is no task '{key}'. The tasks are: {}", all()))
    }
}

fn hand_ins(course: &Course, task: Option<&Rc<Step>>, path: &Path) -> Result<Vec<HandIn>, String> {
    let (text, name) = (read(path)?, path.file_name().unwrap_or_default().to_string_lossy());
    let sources = vec![SourceFile { name: name.into(), text }];
    let text = &sources[0].text;
    let found = if text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        let progress = Progress::read(text).map_err(refusal)?;
        let work = course.with_shared(&progress.exercises).work_in(&progress).into_iter();
        work.map(|it| HandIn { name: progress.name.clone(), answer: Ok(it) }).collect()
    } else if is_program(&sources[0]) {
        let step = task.ok_or("Name the task that this program answers, with --task.")?;
        let attempt = Attempt { sources, ..Attempt::default() };
        vec![HandIn { name: String::new(), answer: Ok((step.clone(), attempt)) }]
    } else {
        course.hand_ins(text)
    };
    if found.is_empty() { Err("This file holds no answers.".into()) } else { Ok(found) }
}

/// A file on its own is taken for a program whatever its name, so it is tried beside one that is.
fn is_program(file: &SourceFile) -> bool {
    let named = |name: &str| SourceFile { name: name.into(), text: String::new() };
    Language::of_file(&[named(&file.name), named("other.c")], 0).is_some()
}
