//! Makes a whole program of a fragment, such as a loop from a slide.
//!
//! A language's reader reduces the parse tree to a [`survey`] of how each name is used. The
//! [`plan`] decides what each name must therefore be, and the language's writer spells that out.

mod extent;
mod launch;
mod plan;
mod read_c;
mod read_fortran;
mod survey;
mod term;
mod usage;
mod write_c;
mod write_fortran;

use super::outline::Lines;
use super::text::is_blank;
use super::{Directives, Language, compile};
use crate::ir::SourceFile;
use plan::Plan;
use survey::Survey;
use term::Word;

/// A longer text is not something from a slide.
const LONGEST: usize = 20_000;

struct Fragment {
    survey: Survey,
    /// How many lines must come first of all, such as `use` and `#include`.
    head: usize,
    /// The line after its opening declarations.
    body: usize,
    /// If it is one procedure, the wrapper calls it.
    procedure: Option<Procedure>,
    is_faulty: bool,
}

struct Procedure {
    name: Word,
    arguments: Vec<Word>,
    has_result: bool,
}

/// The fragment inside a program that declares, sizes and fills what it uses, and prints a checksum
/// of what it writes. `None` if the text is a whole program already, or no code at all.
pub fn wrap(text: &str, language: Language) -> Option<String> {
    let read = if language == Language::C { read_c::read } else { read_fortran::read };
    let ending = Lines::new(text).ending();
    let mut text = text.trim_start_matches('\u{feff}').trim_end_matches(is_blank).replace('\r', "");
    (text.len() <= LONGEST).then_some(())?;
    if let Some(page) = launch::wrap(&text, language) {
        return Some(page.lines.join(ending) + ending);
    }
    let mut fragment = read(&text)?;
    if fragment.is_faulty
        && let Some(looped) = with_loop(&text, language, read)
    {
        (fragment, text) = (read(&looped)?, looped);
    }
    fragment.survey.has_work.then_some(())?;
    let plan = Plan::new(&fragment, language);
    let mut page = Page { lines: Vec::new(), text: text.lines().collect() };
    match language {
        Language::C => write_c::write(&mut page, &fragment, &plan),
        Language::Fortran => write_fortran::write(&mut page, &fragment, &plan),
    }
    Some(page.lines.join(ending) + ending)
}

/// A loop directive quoted alone is given a loop to govern, over the first array that it names.
fn with_loop(text: &str, language: Language, read: fn(&str) -> Option<Fragment>) -> Option<String> {
    const STOCK: &str = "field";
    let looped = |array: &str, rank| {
        let nest = match (language, rank) {
            (Language::C, 1) => "for (int i = 0; i < n; i++) @[i] = 2*@[i];",
            (Language::C, _) => {
                "for (int j = 0; j < n; j++)\n  for (int i = 0; i < n; i++) @[j][i] = 2*@[j][i];"
            }
            (_, 1) => "do i = 1, n\n  @(i) = 2*@(i)\nend do",
            _ => "do j = 1, n\n  do i = 1, n\n    @(i,j) = 2*@(i,j)\n  end do\nend do",
        };
        let comment = if language == Language::C { "//" } else { "!" };
        format!(
            "{text}\n{comment} Supplied: a loop for the directive.\n{}",
            nest.replace('@', array)
        )
    };
    let survey = read(&looped(STOCK, 2)).filter(|it| !it.is_faulty)?.survey;
    let array = survey.names.iter().find(|name| name.is_array())?;
    Some(looped(&array.name, array.dimensions.len()))
}

/// Whether the language or its library has this name. The compiler is asked, by seeing whether it
/// takes the name any differently from one that surely means nothing.
fn is_built_in(name: &str, file: &str, program: &dyn Fn(&str) -> String) -> bool {
    let complaints = |name: &str| {
        let source = SourceFile { name: file.into(), text: program(name) };
        let faults = compile(&[source], &Default::default(), Directives::Obeyed).err();
        Some(faults?.first()?.message.replace(&format!("`{name}`"), ""))
    };
    complaints(name) != complaints("no_such_name")
}

/// The program being written, and the fragment's own lines.
struct Page<'a> {
    lines: Vec<String>,
    text: Vec<&'a str>,
}

impl Page<'_> {
    fn add(&mut self, depth: usize, line: &str) {
        self.lines.push(if line.is_empty() { String::new() } else { "  ".repeat(depth) + line });
    }

    /// Lines under a comment and above a gap, unless there are none.
    fn section(&mut self, depth: usize, comment: &str, lines: &[String]) {
        if !lines.is_empty() {
            self.add(depth, comment);
            lines.iter().for_each(|line| self.add(depth, line));
            self.add(0, "");
        }
    }

    /// The fragment's lines from `first` to just before `end`, less their common indentation.
    fn own(&self, first: usize, end: usize) -> Vec<String> {
        let lines = self.text.iter().take(end).skip(first).skip_while(|it| it.trim().is_empty());
        let indent = |line: &str| line.chars().take_while(|&it| is_blank(it)).count();
        let filled = lines.clone().filter(|line| !line.trim().is_empty());
        let common = filled.map(|line| indent(line)).min().unwrap_or(0);
        lines.map(|line| line.chars().skip(common).collect()).collect()
    }

    fn close(&mut self, line: &str) {
        self.lines.pop_if(|last| last.is_empty());
        self.add(0, line);
    }
}
