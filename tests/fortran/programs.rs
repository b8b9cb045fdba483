use super::api;
use two_kitchens::ir::{Code, Diagnostic};
use two_kitchens::simulator::Status::{Failed, Finished};
use two_kitchens::syntax::Directives;

#[test]
fn programs_print_what_gfortran_printed() {
    let (programs, outputs) = (api::files("runs", "f90"), api::files("runs", "out"));
    assert_eq!(programs.len(), outputs.len());
    for ((name, text), (_, expected)) in programs.iter().zip(outputs) {
        let outcome = api::run(&[text], Directives::Obeyed);
        assert_eq!((outcome.findings, outcome.stdout), (vec![], expected), "{name}");
    }
}

#[test]
fn faults_are_reported_exactly_where_the_comments_say() {
    let mut wrong = Vec::new();
    for (name, text) in [api::files("faults", "f90"), api::files("faults", "cuf")].concat() {
        let mut found = api::run(&[&text], Directives::Obeyed).findings;
        for (number, line) in (1..).zip(text.lines()) {
            let Some((_, expected)) = line.split_once("!! ") else { continue };
            let (place, words) = expected.rsplit_once("> ").unwrap();
            let is_it = |it: &Diagnostic| {
                it.span.line.number == number
                    && format!("{:?} <{}", it.code, &text[it.span.bytes()]) == place
                    && format!("{} {:?}", it.message, it.hint).contains(words)
                    && (it.hint.is_some() || it.code == Code::Runtime)
            };
            match found.iter().position(is_it) {
                Some(at) => drop(found.remove(at)),
                None => wrong.push(format!("{name}:{number}: missing {expected}")),
            }
        }
        wrong.extend(found.iter().map(|it| format!("{name}: <{}> {it:?}", &text[it.span.bytes()])));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn only_a_stop_code_other_than_zero_is_a_failure() {
    let stopped = |code| api::run(&[&format!("stop {code}\nprint *, 1\nend")], Directives::Obeyed);
    for (code, status) in [("", Finished), ("0", Finished), ("'done'", Finished), ("3", Failed)] {
        let outcome = stopped(code);
        assert_eq!((outcome.status, &*outcome.stdout), (status, ""), "{code}");
    }
}

#[test]
fn files_come_in_any_order() {
    let main = "use upper\nprint '(i0)', twice(n)\nend";
    let upper = "module upper\nuse lower\ninteger, parameter :: n = m + 1\nend";
    let lower = "module lower\nparameter (m = 20)\ninteger twice\nend";
    let external = "integer function twice(k)\ntwice = 2*k\nend";
    assert_eq!(api::output(&[main, upper, lower, external]), "42\n");
    assert_eq!(api::output(&[external, lower, main, upper]), "42\n");
}

#[test]
fn ignored_directives_are_comments() {
    let text = "k = 1\n!$acc parallel\nk = 2\n!$acc end parallel\nprint '(i0)', k\nend";
    assert_eq!(api::run(&[text], Directives::Obeyed).stdout, "1\n");
    assert_eq!(
        api::run(&[&text.replace("end parallel", "nonsense")], Directives::Ignored).stdout,
        "2\n"
    );
}

#[test]
fn knobs_are_integer_parameters_set_to_literals() {
    let text = "integer, parameter :: N = 10, m = 2*n\ninteger(8), parameter :: big = 5\nend";
    let knobs = api::compile(&[text], &[("n", 7), ("BIG", 1 << 40)]).unwrap().knobs;
    let knobs: Vec<_> =
        knobs.iter().map(|it| (&*it.name, it.value, &text[it.span.bytes()])).collect();
    assert_eq!(knobs, [("N", 7, "10"), ("big", 1 << 40, "5")]);
    let refusal =
        |name, value| api::compile(&[text], &[(name, value)]).unwrap_err().remove(0).message;
    assert!(refusal("m", 1).contains("no size named `m`"));
    assert!(refusal("n", 1 << 31).contains("does not fit"));
}
