//! The `two-kitchens` command: options in, a report out.

pub mod classroom;
mod machine_options;
mod text_notes;
mod text_plan;
mod text_report;
mod text_working;

use super::native::Wasmtime;
use crate::ir::{Diagnostic, SourceFile};
use crate::platform::deadline::Deadline;
use crate::runtime::Runtime;
use crate::simulator::repair::{self, Ending};
use crate::simulator::{self, Input, Outcome, OutputFile, Report, Request, Rules, Status};
use crate::syntax::Directives;
use clap::{Args, Parser, ValueEnum};
use machine_options::MachineOptions;
use std::io::Write;
use std::{path::PathBuf, process::ExitCode};

/// Runs a GPU program on two separate memories, with no GPU, and says where its time would go.
#[derive(Parser)]
#[command(name = "two-kitchens", version)]
enum Command {
    /// Run the program: its output, copies, launches, findings and modelled time
    Run(Options),
    /// The same report at once and at any size, with the array work and the output left out
    Forecast(Options),
    /// Show the steps to a right answer with few copies, each checked by running it
    Fix(Options),
    /// Say what each directive turns into, in the manner of -Minfo=accel
    Notes(Options),
    /// Run a folder of answers to the lessons again, and print their marks as CSV
    Mark(classroom::Marking),
    /// Check lessons: print each answer, and mark each task's solution and mistakes
    Lessons {
        /// A folder of lessons, or a site's lessons.txt. Otherwise the shipped ones
        path: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Options {
    /// The program's source files, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Override an integer constant without editing the file
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = knob)]
    knobs: Vec<(String, i64)>,
    #[command(flatten)]
    machine: MachineOptions,
    /// Whose rules fill in what the directives leave unsaid
    #[arg(long, value_enum, default_value = "nvidia")]
    rules: RuleSet,
    /// Treat the directives as comments
    #[arg(long)]
    no_directives: bool,
    /// Save the files that the program writes in this folder, or with `fix` the mended program
    #[arg(long, value_name = "FOLDER")]
    output_dir: Option<PathBuf>,
    /// Stop a run that takes longer than this, or with 0 never
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    time_limit: u64,
    /// The program's own arguments
    #[arg(last = true, value_name = "PROGRAM-ARGUMENTS")]
    arguments: Vec<String>,
    /// Print the whole report as JSON
    #[arg(long)]
    json: bool,
    /// Also show the arithmetic behind each time, and what each term of the model adds
    #[arg(long)]
    explain: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum RuleSet {
    Nvidia,
    Standard,
}

const REJECTED: u8 = 2;

pub fn main() -> ExitCode {
    perform(&Command::parse()).unwrap_or_else(|message| {
        eprintln!("error: {message}");
        REJECTED.into()
    })
}

fn perform(command: &Command) -> Result<ExitCode, String> {
    match command {
        Command::Run(options) => {
            report(options, &|it| simulator::run(it, &mut options.executor(), None))
        }
        Command::Forecast(options) => {
            report(options, &|it| simulator::forecast(it, &mut Wasmtime::default()))
        }
        Command::Fix(options) => fix(options),
        Command::Notes(options) => notes(options),
        Command::Mark(marking) => marking.perform(),
        Command::Lessons { path } => classroom::prove(path.as_deref()),
    }
}

/// It may never end, so it is read only for a program that turns out to want it.
fn standard_input() -> Result<Input, String> {
    let text = std::io::read_to_string(std::io::stdin());
    text.map(Input::Text).map_err(|error| format!("cannot read standard input: {error}"))
}

/// Says why the program does not compile, as the other commands would.
fn rejection(options: &Options) -> Result<ExitCode, String> {
    report(options, &|it| simulator::forecast(it, &mut Wasmtime::default()))
}

fn notes(options: &Options) -> Result<ExitCode, String> {
    let request = options.request()?;
    let Ok(notes) = simulator::notes(&request) else { return rejection(options) };
    _ = match options.json {
        true => writeln!(std::io::stdout(), "{:#}", text_notes::json(&notes, &request)),
        false => write!(std::io::stdout(), "{}", text_notes::render(&notes, &request)),
    };
    Ok(ExitCode::SUCCESS)
}

fn fix(options: &Options) -> Result<ExitCode, String> {
    let (mut request, executor) = (options.request()?, &mut Wasmtime::hasty());
    let mut plan = repair::plan(&request, executor);
    if plan.ending == Ending::NeedsInput {
        request.input = standard_input()?;
        plan = repair::plan(&request, executor);
    }
    if plan.ending == Ending::Rejected {
        return rejection(options);
    }
    let mended = plan.before(plan.steps.len(), &request.sources).iter().zip(&options.files);
    options.save(&Vec::from_iter(mended.map(|(source, path)| OutputFile {
        name: path.file_name().unwrap_or_default().display().to_string(),
        bytes: source.text.clone().into(),
    })))?;
    _ = match options.json {
        true => writeln!(std::io::stdout(), "{:#}", text_plan::json(&plan, &request.sources)),
        false => write!(std::io::stdout(), "{}", text_plan::render(&plan, &request.sources)),
    };
    Ok(ExitCode::from(u8::from(!plan.ending.is_sound())))
}

fn report(options: &Options, simulate: &dyn Fn(&Request) -> Outcome) -> Result<ExitCode, String> {
    let mut request = options.request()?;
    let mut outcome = simulate(&request);
    if outcome.needs_input {
        request.input = standard_input()?;
        outcome = simulate(&request);
    }
    options.save(&outcome.files)?;
    let report = Report::new(&outcome, &request.sources, &request.machine);
    let audit = simulator::Audit::new(&outcome, &request.sources, &request.machine);
    // A reader that has closed the pipe wants no more, which is no fault of the program.
    if options.json {
        let mut json = serde_json::json!(report);
        json["audit"] = serde_json::json!(audit);
        _ = writeln!(std::io::stdout(), "{json:#}");
    } else {
        _ = write!(std::io::stdout(), "{}", report.stdout);
        _ = write!(
            std::io::stderr(),
            "{}{}",
            report.stderr,
            text_report::render(&report, &audit, &outcome.findings, &request.sources)
        );
    }
    if options.explain && report.status == Status::Finished {
        let working = text_working::render(&outcome.trace.nodes, &request.machine);
        _ = write!(std::io::stderr(), "{working}");
    }
    Ok(ExitCode::from(match report.status {
        Status::Finished => 0,
        Status::Failed => 1,
        Status::Rejected => REJECTED,
    }))
}

impl Options {
    fn request(&self) -> Result<Request, String> {
        let sources = self.files.iter().map(|path| {
            let name = path.display().to_string();
            let bytes =
                std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
            Ok(SourceFile { name, text: String::from_utf8_lossy(&bytes).into_owned() })
        });
        let rules = match self.rules {
            RuleSet::Nvidia => Rules::Nvidia,
            RuleSet::Standard => Rules::Standard,
        };
        Ok(Request {
            sources: sources.collect::<Result<_, String>>()?,
            knobs: self.knobs.iter().cloned().collect(),
            rules,
            directives: if self.no_directives { Directives::Ignored } else { Directives::Obeyed },
            arguments: self.arguments.clone(),
            input: Input::Later,
            machine: self.machine.machine(),
        })
    }

    fn executor(&self) -> Wasmtime {
        let (seconds, is_json) = (self.time_limit, self.json);
        let on_stuck = Box::new(move |printed: &[u8]| {
            let Diagnostic { message, hint, .. } = Runtime::overdue(seconds);
            _ = std::io::stdout().write_all(if is_json { &[] } else { printed });
            _ = std::io::stdout().flush();
            eprintln!("error[limit]: {message}\n  = help: {}", hint.unwrap_or_default());
            std::process::exit(1)
        });
        if seconds == 0 {
            Wasmtime::default()
        } else {
            Wasmtime::until(Deadline { seconds, on_stuck })
        }
    }

    fn save(&self, files: &[OutputFile]) -> Result<(), String> {
        let Some(folder) = &self.output_dir else { return Ok(()) };
        let saved = std::fs::create_dir_all(folder).and_then(|()| {
            files.iter().try_for_each(|file| std::fs::write(folder.join(&file.name), &file.bytes))
        });
        saved.map_err(|error| format!("cannot write to {}: {error}", folder.display()))
    }
}

fn knob(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as n=256")?;
    let value = value
        .trim()
        .parse()
        .map_err(|_| format!("'{value}' is not a whole number, such as 10000"))?;
    Ok((name.trim().to_owned(), value))
}
