//! An outcome priced on a machine. The page shows this, and `--json` prints it.

use super::{Outcome, Verdict};
use crate::ir::{Code, Knob, Severity, Side, SourceFile};
use crate::model::{Machine, Seconds, Times};
use crate::runtime::{Coverage, Status};
use crate::trace::Totals;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub status: Status,
    pub coverage: Coverage,
    pub stdout: String,
    pub stderr: String,
    /// The names of the files that the program wrote.
    pub files: Vec<String>,
    #[serde(flatten)]
    pub totals: Totals,
    /// Iterations of the time loop, if there is one.
    pub steps: Option<u64>,
    pub knobs: Vec<Knob>,
    pub machine: String,
    pub seconds: ReportedSeconds,
    /// What the mean step costs, with the GPU and on the CPU alone.
    pub step_seconds: Option<ReportedSeconds>,
    pub verdict: Verdict,
    pub findings: Vec<ReportedFinding>,
    #[serde(skip)]
    pub times: Times,
}

/// All modelled. The first five, less `overlap`, add up to `total`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ReportedSeconds {
    pub host: Seconds,
    pub to_device: Seconds,
    pub to_host: Seconds,
    pub kernels: Seconds,
    pub launches: Seconds,
    pub overlap: Seconds,
    pub total: Seconds,
    pub cpu_only: Seconds,
    pub offloaded: Seconds,
    pub offloaded_on_cpu: Seconds,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReportedFinding {
    pub severity: Severity,
    pub code: Code,
    pub file: String,
    pub line: u32,
    pub message: String,
    pub hint: Option<String>,
    /// The array or variable, and its element as the program would write it.
    pub name: Option<String>,
    pub element: Option<String>,
    /// `host` or `device`.
    pub side: Option<&'static str>,
    pub step: Option<u64>,
    /// The other line involved.
    pub other_file: Option<String>,
    pub other_line: Option<u32>,
}

impl Report {
    pub fn new(outcome: &Outcome, sources: &[SourceFile], machine: &Machine) -> Report {
        let totals = Totals::of(&outcome.trace.nodes);
        let times = Times::of(&outcome.trace.nodes, machine);
        let steps = outcome.trace.steps();
        let findings = outcome.findings.iter().map(|found| ReportedFinding {
            severity: found.severity,
            code: found.code,
            file: sources[found.span.line.file as usize].name.clone(),
            line: found.span.line.number,
            message: found.message.clone(),
            hint: found.hint.clone(),
            name: found.facts.name.clone(),
            element: found.facts.element.as_ref().map(|it| it.text.clone()),
            side: found.facts.side.map(Side::name),
            step: found.facts.step,
            other_file: found.facts.other_line.map(|it| sources[it.file as usize].name.clone()),
            other_line: found.facts.other_line.map(|it| it.number),
        });
        Report {
            status: outcome.status,
            coverage: outcome.coverage.clone(),
            stdout: outcome.stdout.clone(),
            stderr: outcome.stderr.clone(),
            files: outcome.files.iter().map(|file| file.name.clone()).collect(),
            totals,
            steps: steps.map(|steps| steps.count()),
            knobs: outcome.knobs.clone(),
            machine: machine.name.clone(),
            seconds: ReportedSeconds::new(&times, 1.0),
            step_seconds: steps.map(|steps| {
                ReportedSeconds::new(&Times::of(steps.all, machine), 1.0 / steps.count() as f64)
            }),
            verdict: Verdict::new(outcome, machine),
            findings: findings.collect(),
            times,
        }
    }
}

impl ReportedSeconds {
    fn new(times: &Times, share: f64) -> ReportedSeconds {
        let whole = times.whole().scaled(share);
        let offloaded = times.offloaded.unwrap_or_default().scaled(share);
        ReportedSeconds {
            host: whole.host,
            to_device: whole.to_device,
            to_host: whole.to_host,
            kernels: whole.kernels,
            launches: whole.launches,
            overlap: whole.overlap,
            total: whole.total(),
            cpu_only: whole.on_cpu,
            offloaded: offloaded.total(),
            offloaded_on_cpu: offloaded.on_cpu,
        }
    }
}
