//! Each "Find the bug" example goes visibly wrong, gets its finding, and is mended by its fix. The
//! recorded programs get theirs on the right lines, and the manual explains every code.

use crate::api::{file, project, standard};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use two_kitchens::ir::Code;
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::{self, Example, Reference, Status, repair};

/// The one line that each fix adds, changes or removes.
const FIXES: [(&str, &str); 12] = [
    ("plate", "parallel loop collapse(2) copy(u) copyout(w)"),
    ("cooling", "update self(cup)"),
    ("oven", "update device(dial)"),
    ("blur", "parallel loop collapse(2) copyin(cloth) copy(soft)"),
    ("dough", "update device(ball)"),
    ("bill", "data copy(owed) copyin(tip)"),
    ("skewer", "data copyin(heat) copyout(even)"),
    ("takings", "parallel loop copy(till) seq"),
    ("orders", "atomic update"),
    ("flour", "parallel loop copyin(sack) reduction(+:weight)"),
    ("bowl", "parallel loop copyout(cake) private(bowl)"),
    ("soup", "wait(1)"),
];

fn check(extension: &str) {
    let executor = &mut Wasmtime::hasty();
    let is_wanted = |it: &Example| it.group == "Find the bug" && it.file.ends_with(extension);
    let examples = Vec::from_iter(Example::all().into_iter().filter(is_wanted));
    assert!(examples.len() >= 10, "only {} examples are in the group", examples.len());
    for (index, example) in examples.into_iter().enumerate() {
        let (mut request, name) = (example.request(), &example.file);
        if name.starts_with("plate") {
            request = request.with_knob("n", 24).with_knob("nsteps", 8);
        }
        let ran = simulator::run(&request, executor, None);
        let fault = ran.fault().unwrap_or_else(|| panic!("{name} has no fault"));
        assert_eq!((Some(fault.code), ran.findings.len()), (example.bug, 1), "{name}");
        let reference = Reference::new(&request, executor).unwrap();
        let is_wrong = |stdout| reference.difference(stdout).unwrap().output.is_some();
        if fault.code == Code::OutOfBounds {
            // No thickness is below zero, and no directive is to blame.
            let fixes = repair::fixes(&request, executor);
            assert!(ran.stdout.contains('-') && fixes.is_empty(), "{name}: {}", ran.stdout);
            continue;
        }
        assert!(ran.status == Status::Failed || is_wrong(&ran.stdout), "{name} looks right");

        // Finding a fix takes many runs, so the two languages take turns.
        if (index % 2 == 0) == (extension == ".c") {
            continue;
        }
        let fixes = repair::fixes(&request, executor);
        let [fix] = &fixes[..] else { panic!("{name}: {fixes:#?}") };
        let changes = repair::changed_lines(&request.sources, &fix.step.sources);
        let (_, expected) = FIXES.iter().find(|it| name.starts_with(it.0)).unwrap();
        let written = changes.last().unwrap().text.replace("[0:n]", "");
        assert_eq!(written.split_once("acc ").unwrap().1, *expected, "{name}");
        request.sources.clone_from(&fix.step.sources);
        let mended = simulator::run(&request, executor, None);
        assert!(
            fix.is_for(fault) && mended.findings.is_empty() && !is_wrong(&mended.stdout),
            "{name}"
        );
    }
}

#[test]
fn in_fortran() {
    check(".f90");
}

#[test]
fn in_c() {
    check(".c");
}

/// Each recorded program with a fault, the line where it shows, and the other line involved.
const LINES: [(&str, u32, Option<u32>); 22] = [
    ("async_no_wait.f90", 13, Some(10)),
    ("block_too_large.cu", 8, None),
    ("c_subarray_short.c", 17, Some(14)),
    ("create_then_host_read.f90", 13, Some(11)),
    ("delete_absent.f90", 21, None),
    ("heat_copyin_only.f90", 30, Some(25)),
    ("heat_frames_stale.f90", 29, Some(25)),
    ("heat_present_without_region.f90", 15, None),
    ("heat_result_never_returned.f90", 21, Some(18)),
    ("loop_dependence.f90", 10, Some(10)),
    ("missing_reduction.f90", 9, None),
    ("nested_copyout.f90", 12, Some(10)),
    ("partly_present.f90", 20, None),
    ("pointer_swap.c", 20, Some(16)),
    ("pointer_without_length.c", 10, None),
    ("present_miss.f90", 12, None),
    ("private_not_initialised.f90", 10, None),
    ("races_on_hardware.cu", 5, Some(5)),
    ("refcount_copyout.c", 14, Some(9)),
    ("runtime_errors.cu", 32, None),
    ("stale_host_print.f90", 13, Some(11)),
    ("update_absent.f90", 17, None),
];

#[test]
fn a_recorded_fault_is_found_on_its_own_lines() {
    let recorded = std::fs::read_to_string(project("tests/ground-truth/expected.json")).unwrap();
    let mut found = Vec::new();
    let recorded: BTreeMap<String, Value> = serde_json::from_str(&recorded).unwrap();
    for (name, expected) in &recorded {
        let Some(causes) = expected["cause"].as_array().filter(|it| !it.is_empty()) else {
            continue;
        };
        let request = standard(file(&format!("tests/ground-truth/{name}")));
        let ran = simulator::run(&request, &mut Wasmtime::hasty(), None);
        let first = ran.findings.iter().find(|it| causes.contains(&json!(it.code))).unwrap();
        found.push((&**name, first.span.line.number, first.facts.other_line.map(|it| it.number)));
    }
    assert_eq!(found, LINES);
}

#[test]
fn the_manual_has_an_entry_for_each_code_and_no_other() {
    // Asked for a code that does not exist, serde lists those that do.
    let refusal = serde_json::from_value::<Code>(json!("?")).unwrap_err().to_string();
    let codes = BTreeSet::from_iter(refusal.split('`').skip(3).step_by(2));
    let manual = std::fs::read_to_string(project("docs/findings.md")).unwrap();
    let entries = manual.lines().filter_map(|line| line.strip_prefix("### `")?.strip_suffix('`'));
    assert!(codes.contains("stale-read"), "{refusal}");
    assert_eq!(BTreeSet::from_iter(entries), codes);
}
