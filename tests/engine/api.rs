//! The one place where these tests touch the engine's interface.

use std::path::{Path, PathBuf};
use two_kitchens::codegen::Mode;
use two_kitchens::ir::{Code, Severity, SourceFile};
use two_kitchens::model::Machine;
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::{self, Outcome, Report, Request, Rules};
use two_kitchens::trace::{Op, OpKind, Totals, ops};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn source(name: &str, text: &str) -> SourceFile {
    SourceFile { name: name.into(), text: text.into() }
}

/// Each file is its name and its text.
pub fn program(files: &[(&str, &str)]) -> Request {
    let sources = files.iter().map(|(name, text)| source(name, text)).collect();
    Request { sources, ..Request::default() }
}

pub fn fortran(text: &str) -> Request {
    program(&[("test.f90", text)])
}

pub fn c(text: &str) -> Request {
    program(&[("test.c", text)])
}

pub fn file(path: &str) -> Request {
    program(&[(path, &std::fs::read_to_string(project(path)).unwrap())])
}

/// One of the heat solvers that ran on hardware, at the size of a textbook's sums.
pub fn textbook_heat(name: &str) -> Request {
    file(&format!("tests/ground-truth/{name}.f90")).with_knob("n", 1000).with_knob("nsteps", 10_000)
}

pub fn h100() -> Machine {
    Machine::named("h100").unwrap()
}

pub fn standard(request: Request) -> Request {
    Request { rules: Rules::Standard, ..request }
}

pub fn run(request: &Request) -> Outcome {
    simulator::run(request, &mut Wasmtime::default(), None)
}

/// With no SIMD, and every access checked on its own.
pub fn run_plainly(request: &Request) -> Outcome {
    simulator::execute(request, &mut Wasmtime::default(), Mode::Plain, None)
}

pub fn forecast(request: &Request) -> Outcome {
    simulator::forecast(request, &mut Wasmtime::default())
}

pub fn report(request: &Request, machine: &Machine) -> Report {
    Report::new(&forecast(request), &request.sources, machine)
}

/// Launches, then copies and bytes to the device, then to the host.
pub fn counts(outcome: &Outcome) -> [u64; 5] {
    let Totals { launches, to_device, to_host, .. } = Totals::of(&outcome.trace.nodes);
    [launches, to_device.count, to_device.bytes.0, to_host.count, to_host.bytes.0]
}

pub fn flops(outcome: &Outcome) -> u64 {
    let of = |op: &Op| match op.kind {
        OpKind::Host(work) | OpKind::Shared { work, .. } | OpKind::Kernel(work) => work.flops,
        _ => 0,
    };
    ops(&outcome.trace.nodes).map(of).sum()
}

/// The errors and warnings, each with its line, sorted.
pub fn faults(outcome: &Outcome) -> Vec<(u32, Code)> {
    let faults = outcome.findings.iter().filter(|it| it.severity != Severity::Advice);
    let mut faults: Vec<_> = faults.map(|it| (it.span.line.number, it.code)).collect();
    faults.sort();
    faults.dedup();
    faults
}

/// A folder of the test's own, under `target/`.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[track_caller]
pub fn assert_close(value: f64, expected: f64) {
    assert!((value / expected - 1.0).abs() < 1e-9, "{value} is not {expected}");
}
