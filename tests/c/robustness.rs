//! Text as people really paste it, and text that no one should.

use super::{c, program, programs_in};
use crate::api::run;
use crate::random::{Random, seeds};
use two_kitchens::ir::Code;
use two_kitchens::simulator::{Request, Status};
use two_kitchens::syntax::outline::Outline;
use two_kitchens::syntax::{Directives, compile};
use two_kitchens::{analysis, codegen};

const CLEAN: &str = "#include <stdio.h>\n#define TWICE(x) \\\n  (2 * (x))\nint main(void) {\n  \
                     // note\n  printf(\"%d%c\", TWICE(4) - 1, '!');\n}\n";

#[test]
fn pasted_text_runs_like_clean_text() {
    for text in [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', "\u{a0}").replace('\n', " \n"),
        CLEAN.replace("note", "l'été, “déjà”"),
        CLEAN.replace("\"%d%c\"", "“%d%c”").replace("'!'", "‘!’"),
    ] {
        assert_eq!(run(&program(&[("pasted", &text)])).stdout, "7!", "{text}");
    }
}

#[test]
fn text_that_cannot_be_read_gets_its_cause() {
    for (text, cause) in [
        (CLEAN.replace('-', "–"), "minus sign"),
        (CLEAN.replace('\n', "\r"), "carriage returns"),
        (CLEAN.replace('i', "i\0"), "UTF-16"),
        (CLEAN.replace("//", "/*"), "comment is never closed"),
        (CLEAN.replace("// note", "bool b;"), "<stdbool.h>"),
        (CLEAN.replace("stdio.h", "iostream"), "C++"),
    ] {
        let fault = &run(&c(&text)).findings[0];
        assert!(format!("{} {:?}", fault.message, fault.hint).contains(cause), "{fault:?}");
    }
}

/// Takes a program as far as it goes without running it, and gives its first fault.
fn first_fault(request: &Request) -> Option<Code> {
    let text = &request.sources[0].text;
    Outline::new(request.sources.clone(), 0);
    let built =
        compile(&request.sources, &request.knobs, Directives::Obeyed).and_then(|mut program| {
            analysis::prepare(
                &mut program,
                request.rules,
                &analysis::Purpose::Run { racing: &[] },
            )?;
            Ok(codegen::compile(&program, codegen::Mode::Run))
        });
    let faults = built.err()?;
    assert!(faults.iter().all(|it| text.get(it.span.bytes()).is_some()), "{faults:?}\n{text}");
    Some(faults[0].code)
}

#[test]
fn mangled_programs_get_diagnostics_within_their_text() {
    for (request, seed) in ["runs", "faults", "cuda"].map(programs_in).concat().iter().zip(0..) {
        let random = &mut Random::new(seed);
        let pieces: Vec<&str> =
            request.sources[0].text.split_inclusive(|it: char| !it.is_alphanumeric()).collect();
        for _ in seeds(30) {
            let mut mangled = pieces.clone();
            let at = random.below(pieces.len());
            // A piece that ends as the old one did mostly still parses, and so is lowered.
            let alike: Vec<&str> = pieces
                .iter()
                .copied()
                .filter(|it| it.chars().last() == pieces[at].chars().last())
                .collect();
            match random.below(6) {
                0 => mangled.truncate(at),
                1 => mangled[at] = random.pick(&pieces),
                _ => mangled[at] = random.pick(&alike),
            }
            let text = mangled.concat();
            let mangled = program(&[(&request.sources[0].name, &text)]);
            std::panic::catch_unwind(|| first_fault(&mangled)).expect(&text);
        }
    }
}

/// What is repeated before and after a core, within a frame.
const DEEP: [(&str, &str, &str, &str); 14] = [
    ("x = @;", "(", "x", ")"),
    ("x = @;", "- ", "x", ""),
    ("x = @;", "x + ", "x", ""),
    ("x = @;", "(unsigned char)", "x", ""),
    ("x = @;", "x ? 1 : ", "x", ""),
    ("x = @;", "a[", "x", "]"),
    ("x = @;", "isalnum(", "x", ")"),
    ("x = @;", "({ ", "x", "; })"),
    ("@", "{", "", "}"),
    ("@", "while (x) ", ";", ""),
    ("@", "switch (x) { case 1: ", "break;", "}"),
    ("int @;", "(*", "p", ")[1]"),
    ("@ s;", "struct { ", "int", " m; }"),
    ("\n#define F(x) x\nx = @;", "F(", "x", ")"),
];

/// The same for what only C++ has.
const DEEP_CPP: [(&str, &str, &str, &str); 5] = [
    ("x = @;", "static_cast<int>(", "x", ")"),
    ("x = @;", "std::max(x, ", "x", ")"),
    ("x = @;", "int{", "x", "}"),
    ("std::cout@;", " << x", "", ""),
    ("@ v;", "std::vector<", "int", ">"),
];

#[test]
fn deep_programs_run_or_meet_a_limit_in_a_small_stack() {
    let check = || {
        let cases =
            DEEP.map(|it| ("test.c", it)).into_iter().chain(DEEP_CPP.map(|it| ("test.cpp", it)));
        for (name, (frame, before, core, after)) in cases {
            let nested = |depth: usize| {
                let inside = frame
                    .replace('@', &[&before.repeat(depth), core, &after.repeat(depth)].concat());
                program(&[(name, &format!("int main() {{ int x = 0, a[1] = {{0}}; {inside} }}"))])
            };
            assert_eq!(first_fault(&nested(20_000)), Some(Code::Limit), "{before}");
            let depths = (1..40).map(|it| 5 * it);
            let deepest = depths.take_while(|it| first_fault(&nested(*it)).is_none()).last();
            assert_eq!(run(&nested(deepest.expect(before))).status, Status::Finished, "{before}");
        }
    };
    // Unoptimised frames are several times the size of those in the page's megabyte.
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn what_grows_without_end_meets_a_limit() {
    let doubling = |line: fn(u32) -> String| (1..40).map(line).collect::<String>();
    for text in [
        doubling(|n| format!("#define M{n} M{0} M{0}\n", n - 1)) + "M39",
        format!(
            "#define J(a) K(a, a)\n#define K(a, b) a##b\n{}x{}",
            "J(".repeat(30),
            ")".repeat(30)
        ),
        "#include \"test.c\"".into(),
        doubling(|n| format!("typedef T{} *T{n};\n", n - 1)).replace("T0", "int"),
    ] {
        assert_eq!(first_fault(&c(&text)), Some(Code::Limit), "{text}");
    }
}

#[test]
fn cpp_that_grows_without_end_meets_a_limit_in_a_small_stack() {
    let check = || {
        let vectors = ["std::vector<".repeat(20), "int".into(), ">".repeat(20)].concat();
        for text in [
            "template <int N> void f() { f<N + 1>(); } int main() { f<0>(); }".into(),
            "template <class T> void f(T a) { f(&a); } int main() { f(1); }".into(),
            format!("int main() {{ {vectors} a, b = a; }}"),
            format!(
                "int f(int n) {{ return n; }} int main() {{ {}1{}; }}",
                "f(".repeat(90),
                ")".repeat(90)
            ),
        ] {
            assert_eq!(first_fault(&program(&[("test.cpp", &text)])), Some(Code::Limit), "{text}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}
