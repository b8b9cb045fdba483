//! Fortran texts through the engine, under the standard's rules.

use crate::api::{self, program, project, standard};
use two_kitchens::ir::{Diagnostic, Program};
use two_kitchens::runtime::Input;
use two_kitchens::simulator::{Outcome, Request};
use two_kitchens::syntax::{self, Directives, fortran};

fn request(texts: &[&str], knobs: &[(&str, i64)]) -> Request {
    let files = Vec::from_iter(texts.iter().map(|text| ("test.f90", *text)));
    let knobs = knobs.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
    Request { knobs, ..standard(program(&files)) }
}

pub fn parse(text: &str) -> fortran::Parsed {
    fortran::parse(0, text)
}

pub fn compile(texts: &[&str], knobs: &[(&str, i64)]) -> Result<Program, Vec<Diagnostic>> {
    let Request { sources, knobs, directives, .. } = request(texts, knobs);
    syntax::compile(&sources, &knobs, directives)
}

pub fn run(texts: &[&str], directives: Directives) -> Outcome {
    api::run(&Request { directives, ..request(texts, &[]) })
}

/// Runs and forecasts named files, with arguments and standard input.
pub fn launch(files: &[(&str, &str)], arguments: &[&str], input: &str) -> (Outcome, Outcome) {
    let arguments = arguments.iter().map(|it| it.to_string()).collect();
    let request =
        Request { arguments, input: Input::Text(input.into()), ..standard(program(files)) };
    (api::run(&request), api::forecast(&request))
}

/// What a program prints, which must run with no finding.
pub fn output(texts: &[&str]) -> String {
    let outcome = run(texts, Directives::Obeyed);
    assert_eq!(outcome.findings, []);
    outcome.stdout
}

/// The name and text of each file in one of the folders here that has this extension.
pub fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let folder = project("tests/fortran").join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .map(|path| {
            (
                path.file_stem().unwrap().to_string_lossy().into_owned(),
                std::fs::read_to_string(&path).unwrap(),
            )
        })
        .collect();
    assert!(!files.is_empty());
    files.sort();
    files
}
