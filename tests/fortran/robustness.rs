//! No text panics, hangs or overflows the stack.

use super::api;
use crate::random::Random;
use two_kitchens::ir::Code;
use two_kitchens::syntax::Directives;

/// What a browser gives WebAssembly.
const STACK_BYTES: usize = 1 << 20;

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
}

#[test]
fn mangled_programs_get_diagnostics_within_their_text() {
    let mut random = Random::new(1);
    let mut below = |limit| random.below(limit);
    for (_, text) in [api::files("runs", "f90"), api::files("cuda", "cuf")].concat() {
        let letters: Vec<char> = text.chars().collect();
        let words = letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
        let words: Vec<String> = words.map(String::from_iter).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let is_name = |word: &str| word.starts_with(char::is_alphanumeric);
        for round in 0..60 {
            let mut words = words.clone();
            for _ in 0..=below(3) {
                let (at, from) = (below(words.len()), below(words.len()));
                match round % 6 {
                    0 => words.truncate(at + 1),
                    1 => words[at] = "",
                    2 => words.insert(at, words[from]),
                    // A name for a name mostly still parses, and so reaches the lowering.
                    _ => {
                        let next =
                            |at| (at..words.len()).find(|&at| is_name(words[at])).unwrap_or(at);
                        let (at, from) = (next(at), next(from));
                        words[at] = words[from];
                    }
                }
            }
            let text = words.concat();
            for fault in api::compile(&[&text], &[]).err().unwrap_or_default() {
                assert!(text.get(fault.span.bytes()).is_some(), "{fault:?}");
            }
            let highlights = api::parse(&text).highlights;
            assert!(highlights.windows(2).all(|it| it[0].span.end <= it[1].span.start), "{text}");
        }
    }
}

/// Programs that grow deeper with `n`: what is repeated before and after a core, within a frame.
const DEEP: [(&str, &str, &str, &str); 18] = [
    ("x = @", "", "x", " + a(1)"),
    ("a = @", "", "a", " + a"),
    ("a = @", "(a*", "a", ")"),
    ("x = @", "(", "x", ")"),
    ("a = @", "1 + a*(", "a", ")/2"),
    ("if (@) x = 1", "f(x) > 0 .and. (", "x > 0", ")"),
    ("print *, @", "(", "x", ", i = 1, 1)"),
    ("x = @", "x**", "x", ""),
    ("x = @", "- ", "x", ""),
    ("x = @", "modulo(", "x", ", 2.0)"),
    ("k(1) = @", "k(", "1", ")"),
    ("x = @", "f(", "x", ")"),
    ("x = @", "sum(a*", "x", ")"),
    ("a = @", "cshift(", "a", ", 1)"),
    ("a = @", "[", "a", "]"),
    ("@", "if (x < 0) then\nelse if (x > 2) then\nelse\n", "x = 1\n", "end if\n"),
    ("@", "block\ninteger i\ndo i = 1, 1\n", "x = 1\n", "end do\nend block\n"),
    ("@", "!$acc data copy(a)\n", "x = 1\n", "!$acc end data\n"),
];

#[test]
fn whatever_is_not_too_deep_runs_on_a_small_stack() {
    on_small_stack(|| {
        for (frame, before, core, after) in DEEP {
            let program = |n: usize| {
                let middle =
                    frame.replace('@', &[&before.repeat(n), core, &after.repeat(n)].concat());
                format!(
                    "real a(2)\ninteger k(1)\na = 1; k = 1; x = 1\n{middle}\ncontains\nfunction f(y)\nf = y\nend function\nend"
                )
            };
            let faults = api::compile(&[&program(10_000)], &[]).unwrap_err();
            assert!(faults.iter().all(|it| it.code == Code::Limit), "{before}{core}: {faults:?}");
            let sizes: Vec<usize> = (1..400).collect();
            let deepest = sizes.partition_point(|&n| api::compile(&[&program(n)], &[]).is_ok());
            assert!(deepest >= 10, "{before}{core}");
            assert_eq!(api::run(&[&program(deepest)], Directives::Obeyed).findings, []);
        }
    });
}

#[test]
fn a_polynomial_of_degree_36_is_right_in_either_of_horners_forms() {
    let inwards = ["1 + x*(".repeat(36), "1".into(), ")".repeat(36)].concat();
    let outwards = ["(".repeat(36), "1".into(), ")*x + 1".repeat(36)].concat();
    let text = format!("integer(8) :: x\nx = 2\nprint '(2i13)', {inwards}, {outwards}\nend");
    assert_eq!(api::output(&[&text]), " 137438953471 137438953471\n");
}

#[test]
fn length_does_not_become_depth() {
    on_small_stack(|| {
        let numbers = || (1..=1000).map(|n| n.to_string());
        let arms: String =
            numbers().map(|n| format!("else if (k == {n}) then\nk = -{n}\n")).collect();
        let list = numbers().collect::<Vec<_>>().join(",");
        let text = format!(
            "k = 999\nif (k < 0) then\n{arms}end if\nprint '(2i5)', k, max(k, {list})\nend"
        );
        assert_eq!(api::output(&[&text]), " -999 1000\n");
    });
}

#[test]
fn huge_texts_and_expansions_are_refused() {
    for text in [
        "x = 1\n".repeat(200_000),
        "integer, parameter :: a(100000000) = 0\nend".to_owned(),
        "integer, parameter :: s = sum([((i, i = 1, 60000), j = 1, 60000)])\nend".to_owned(),
        "print *, repeat('ab', 2000000000)\nend".to_owned(),
    ] {
        assert_eq!(api::compile(&[&text], &[]).unwrap_err()[0].code, Code::Limit);
    }
}
