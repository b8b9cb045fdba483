//! A wrapped fragment runs, and prints what GCC's build of it prints.

use crate::api::{self, faults, forecast, run};
use crate::gcc;
use two_kitchens::simulator::{Example, Request};
use two_kitchens::syntax::Language;
use two_kitchens::syntax::fragment::wrap;

/// What is expected of each fragment, and its text.
fn fragments() -> impl Iterator<Item = (&'static str, &'static str)> {
    let entries = include_str!("fragments.txt").split("\n--- ").skip(1);
    entries.map(|entry| entry.split_once('\n').unwrap())
}

fn wrapped(text: &str) -> Option<String> {
    wrap(text, Language::of_text(text))
}

fn request(text: &str) -> Request {
    let name = format!("fragment.{}", Language::of_text(text).extension());
    api::program(&[(&name, text)])
}

/// Each supplied size gets a small value of its own, so that two that are mixed up show.
fn shrunk(program: &str) -> String {
    let mut sizes = 20..;
    let lines = program.lines().map(|line| match line.split_once(" 100") {
        Some((start, rest)) if rest.chars().all(|it| it == '0' || it == ';') => {
            format!("{start} {}{}\n", sizes.next().unwrap(), rest.trim_start_matches('0'))
        }
        _ => format!("{line}\n"),
    });
    lines.collect()
}

#[test]
fn wrapped_fragments_run() {
    for (expected, fragment) in fragments() {
        let program = wrapped(fragment).expect(fragment);
        let mut own = program.lines().map(str::trim);
        assert!(fragment.lines().all(|line| own.any(|it| it == line.trim())), "{program}");
        let small = request(&shrunk(&program));
        let outcome = run(&small);
        if let Some(code) = expected.strip_prefix("fault ") {
            let found: Vec<_> = faults(&outcome).iter().map(|it| format!("{:?}", it.1)).collect();
            assert!(found.iter().any(|it| it == code), "{found:?}\n{program}");
            continue;
        }
        for text in expected.split(" | ") {
            let holds = text
                .strip_prefix("not ")
                .map_or(program.contains(text), |it| !program.contains(it));
            assert!(holds, "{text}\n{program}");
        }
        assert_eq!(faults(&outcome), [], "{program}\n{:?}", outcome.findings);
        assert_eq!(faults(&forecast(&request(&program))), [], "{program}");
        let theirs = gcc::output("fragments", &small.sources[0], &["-lm"]);
        let [ours, theirs] =
            [&outcome.stdout, &theirs].map(|it| it.split_whitespace().collect::<Vec<_>>());
        let agree = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs() <= 1e-5 * b.abs(),
            _ => a == b,
        };
        assert!(
            ours.len() == theirs.len() && ours.iter().zip(&theirs).all(agree),
            "{ours:?}\n{theirs:?}\n{program}"
        );
        assert_eq!(wrapped(&program), None);
    }
}

#[test]
fn pasted_text_gives_the_same_wrapper_with_its_own_line_endings() {
    for (_, fragment) in fragments().filter(|(_, fragment)| fragment.contains('\n')) {
        let pasted = format!("\u{feff}{}\r\n\u{a0}", fragment.replace('\n', "\r\n"));
        assert_eq!(wrapped(&pasted), wrapped(fragment).map(|it| it.replace('\n', "\r\n")));
    }
}

#[test]
fn programs_modules_and_prose_are_left_alone() {
    let others = [
        "",
        "! a comment",
        "Explain why this is slow.",
        "x = 1\nend",
        "module m\nend module",
        "program p\nx = 1",
    ];
    for text in Example::all().iter().map(|it| &*it.text).chain(others) {
        assert_eq!(wrapped(text), None, "{text}");
    }
}

#[test]
fn no_part_of_a_fragment_panics() {
    for (_, fragment) in fragments() {
        for (cut, _) in fragment.char_indices().step_by(23) {
            for part in [&fragment[..cut], &fragment[cut..]] {
                assert!(wrapped(part).is_none_or(
                    |program| program.contains("Supplied") || program.contains("Yours")
                ));
            }
        }
    }
}
