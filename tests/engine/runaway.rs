//! Programs that never end, reach anywhere or ask for too much, in each dialect.

use crate::api::{file, forecast, project, run};
use std::process::Command;
use two_kitchens::ir::{Code, SourceFile};
use two_kitchens::model::Machine;
use two_kitchens::simulator::{Coverage, Outcome, Request, Status};

const DIALECTS: [&str; 4] = ["f90", "c", "cuf", "cu"];

/// The browser tests use the same programs.
fn runaway(dialect: &str, fault: i64) -> Request {
    let machine = Machine::named("t4").unwrap();
    Request {
        machine,
        ..file(&format!("tests/runaway/faults.{dialect}")).with_knob("fault", fault)
    }
}

fn c(name: &str, text: &str) -> Request {
    let text = format!("#include <stdio.h>\n#include <stdlib.h>\n{text}");
    Request { sources: vec![SourceFile { name: name.into(), text }], ..Request::default() }
}

#[track_caller]
fn assert_says(outcome: &Outcome, code: Code, words: &str) {
    let said = outcome.findings.iter().any(|it| it.code == code && it.message.contains(words));
    assert!(said, "{words}: {:?}", outcome.findings);
}

#[test]
fn an_endless_loop_ends_a_forecast_and_meets_the_time_limit() {
    std::thread::scope(|threads| {
        for (dialect, fault) in DIALECTS.into_iter().flat_map(|it| [(it, 1), (it, 2)]) {
            threads.spawn(move || {
                if fault == 1 {
                    assert_ne!(forecast(&runaway(dialect, fault)).coverage, Coverage::Complete);
                }
                let ran = Command::new(env!("CARGO_BIN_EXE_two-kitchens"))
                    .arg("run")
                    .arg(project(&format!("tests/runaway/faults.{dialect}")))
                    .args(["--time-limit", "1", "--set", &format!("fault={fault}")])
                    .output()
                    .unwrap();
                let said = String::from_utf8_lossy(&ran.stderr);
                assert!(said.contains("error[limit]: The program was still running"), "{said}");
                assert_eq!((ran.status.code(), ran.stdout.trim_ascii()), (Some(1), &b"begun"[..]));
            });
        }
    });
}

#[test]
fn endless_printing_meets_the_limit_on_output() {
    for dialect in ["f90", "c"] {
        let ran = run(&runaway(dialect, 3));
        assert_says(&ran, Code::Limit, "printed more than 16 MB");
        assert!((15_990_000..=16_000_000).contains(&ran.stdout.len()));
    }
}

#[test]
fn runaway_recursion_is_stopped_at_its_procedure() {
    for dialect in DIALECTS {
        let request = runaway(dialect, 4);
        let ran = run(&request);
        assert_says(&ran, Code::Limit, "calls itself too deeply");
        let line = ran.fault().unwrap().span.line.number as usize;
        assert!(request.sources[0].text.lines().nth(line - 1).unwrap().contains("deeper"));
    }
}

#[test]
fn recursion_that_ends_gives_its_stack_back() {
    let text = "int count(int n) { if (n == 0) return 0; return 1 + count(n - 1); }
        int main() { for (int i = 0; i < 3; i++) printf(\"%d \", count(3000)); }";
    assert_eq!(run(&c("test.c", text)).stdout, "3000 3000 3000 ");
}

#[test]
fn a_wild_pointer_is_a_finding() {
    for (dialect, code, words) in [
        ("f90", Code::Runtime, "has been freed"),
        ("c", Code::Runtime, "points at no memory"),
        ("cuf", Code::NotPresent, "is not allocated"),
        ("cu", Code::NotPresent, "never was memory"),
    ] {
        assert_says(&run(&runaway(dialect, 5)), code, words);
    }
}

#[test]
fn a_diverging_solver_runs_to_its_end() {
    for dialect in DIALECTS {
        let ran = run(&runaway(dialect, 6));
        assert_eq!(ran.status, Status::Finished);
        assert!(ran.stdout.to_lowercase().contains("nan"), "{dialect}: {}", ran.stdout);
    }
}

#[test]
fn a_program_that_asks_is_told_of_a_failed_allocation_and_goes_on() {
    for (dialect, told) in [
        ("f90", "5014 F Allocation would exceed memory limit"),
        ("c", "1 1 1 1 7"),
        ("cuf", "2 F 2"),
        ("cu", "2 1 out of memory 0"),
    ] {
        let request = runaway(dialect, 7);
        let ran = run(&request);
        let words = Vec::from_iter(ran.stdout.split_whitespace()).join(" ");
        assert_eq!((ran.status, words), (Status::Finished, format!("begun {told} ended")));
        for outcome in [ran, forecast(&request)] {
            assert_eq!(outcome.fault().map(|it| it.code), Some(Code::OutOfMemory));
        }
    }
}

#[test]
fn what_only_the_simulator_cannot_hold_is_forecast_and_never_seen_to_fail() {
    let request = c("test.c", "int main() { char *p = malloc(3L << 30); if (!p) puts(\"no\"); }");
    assert_eq!(forecast(&request).findings, []);
    let ran = run(&request);
    assert_says(&ran, Code::Limit, "at most 2 GB");
    assert_eq!(ran.stdout, "");
}

#[test]
fn what_a_loop_leaks_meets_a_limit() {
    for (leak, words) in [
        ("malloc(1);", "500,000 allocations"),
        ("cudaEvent_t it; cudaEventCreate(&it);", "100,000 events"),
        ("cudaStream_t it; cudaStreamCreate(&it);", "4,096 streams"),
    ] {
        let text = format!("int main() {{ for (;;) {{ {leak} }} }}");
        assert_says(&run(&c("test.cu", &text)), Code::Limit, words);
    }
}

#[test]
fn a_run_with_no_pattern_meets_the_limit_on_its_trace() {
    let text = "#include <unistd.h>\nint main() { for (int i = 1;; i++) usleep(i); }";
    assert_says(&run(&c("test.c", text)), Code::Limit, "follow no pattern");
}
