//! Each limit of docs/limits.md on a program's text: just inside it runs, and just past it is refused.

use crate::api::{forecast, project, run};
use serde::Deserialize;
use two_kitchens::ir::{Code, SourceFile};
use two_kitchens::simulator::{Request, Status};

/// The browser tests read these too. `@` in the text stands for a core, with what comes before and
/// after it repeated. `%` is the repeat's number, `^` the next, and `~` a thousand letters.
#[derive(Deserialize)]
struct Limit {
    what: String,
    most: usize,
    kind: String,
    before: String,
    core: String,
    after: String,
    text: String,
}

impl Limit {
    fn program(&self, count: usize) -> Request {
        let numbered = |text: &str, n: usize| {
            let text = text.replace('%', &n.to_string()).replace('^', &(n + 1).to_string());
            text.replace('~', &".".repeat(1000))
        };
        let before: String = (0..count).map(|n| numbered(&self.before, n)).collect();
        let middle = before + &numbered(&self.core, count) + &self.after.repeat(count);
        files(&[(format!("test.{}", self.kind), self.text.replace('@', &middle))])
    }
}

fn files(named: &[(String, String)]) -> Request {
    let sources = named.iter().cloned().map(|(name, text)| SourceFile { name, text }).collect();
    Request { sources, ..Request::default() }
}

#[track_caller]
fn assert_edge(what: &str, inside: &Request, past: &Request) {
    let ran = run(inside);
    assert_eq!((&*ran.stdout, ran.fault()), ("ran\n", None), "{what}");
    let refused = forecast(past);
    let code = refused.fault().map(|it| it.code);
    assert_eq!((refused.status, code), (Status::Rejected, Some(Code::Limit)), "{what}");
}

#[test]
fn each_limit_is_where_it_is_said_to_be() {
    let table = std::fs::read_to_string(project("tests/limits.json")).unwrap();
    for it in serde_json::from_str::<Vec<Limit>>(&table).unwrap() {
        let what = format!("{} in {}", it.what, it.kind);
        assert_edge(&what, &it.program(it.most), &it.program(it.most + 1));
    }
}

#[test]
fn includes_nest_32_deep() {
    for (main, include, end) in [
        ("a.c", "#include", "#include <stdio.h>\nint main() { puts(\"ran\"); }"),
        ("a.f90", "include", "print '(a)', 'ran'\nend"),
    ] {
        let nested = |depth: usize| {
            let each = (0..=depth).map(|n| {
                let name = if n == 0 { main.into() } else { format!("{n}.h") };
                (name, if n == depth { end.into() } else { format!("{include} \"{}.h\"", n + 1) })
            });
            files(&Vec::from_iter(each))
        };
        // In C, `stdio.h` and what it includes count too.
        let most = if main == "a.c" { 30 } else { 32 };
        assert_edge(main, &nested(most), &nested(most + 1));
    }
}

#[test]
fn a_procedure_too_long_to_compile_is_refused() {
    let text = format!("real a(9)\ni = 1\n{}end", "a(i) = a(i+1) + a(i+2)\n".repeat(4000));
    let refused = run(&files(&[("a.f90".into(), text)]));
    assert!(refused.fault().unwrap().message.contains("procedure is too long"));
}

#[test]
fn long_lists_of_constants_keep_their_values_and_places() {
    let list = Vec::from_iter((0..600).map(|n| (n * 7 % 101 - 50).to_string())).join(",");
    let in_c = format!(
        "#include <stdio.h>\nconst float a[20][31] = {{{list}}};
         int main() {{ short b[] = {{{list}}};
           printf(\"%g %g %g %d\", a[0][1], a[19][10], a[19][30], b[599]); }}"
    );
    assert_eq!(run(&files(&[("a.c".into(), in_c)])).stdout, "-43 2 0 2");
    let in_fortran = format!(
        "real(8) :: a(0:29, -1:18) = reshape([{list}], [30, 20])\ninteger(1) :: b(600) = [{list}]
         i = 1\nprint '(3i4)', nint(a(i, -1)), nint(a(29, 18)), b(i + 1)\nend"
    );
    assert_eq!(run(&files(&[("a.f90".into(), in_fortran)])).stdout, " -43   2 -43\n");
}
