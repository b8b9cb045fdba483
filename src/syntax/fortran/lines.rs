//! Physical lines to logical ones: one statement or directive each, with comments dropped and
//! continuations joined. Every letter remembers where it came from.

use super::preprocess::Preprocessor;
use super::{Class, Highlight, Parsed, Setting, limits};
use crate::ir::{Code, Diagnostic, Line, Span};
use crate::syntax::Directives;
use crate::syntax::naming::base_name;
use crate::syntax::refusal::not_simulated;
use crate::syntax::text::{is_blank, plain, refusal};

#[derive(Clone, Copy, Debug)]
pub struct Letter {
    /// Outside a string, typographic quotes and blanks have become the plain ones.
    pub value: char,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sentinel {
    OpenAcc,
    OpenMp,
    Cuda,
}

#[derive(Debug, Default)]
pub struct LogicalLine {
    pub sentinel: Option<(Sentinel, Span)>,
    pub letters: Vec<Letter>,
}

const SENTINELS: [(&str, Sentinel); 3] =
    [("!$acc", Sentinel::OpenAcc), ("!$omp", Sentinel::OpenMp), ("!$cuf", Sentinel::Cuda)];

/// What a compiler's own include files declare is always known here.
const BUILT_IN_FILES: [&str; 3] = ["openacc_lib.h", "accel_lib.h", "omp_lib.h"];

struct Splitter<'a> {
    setting: Setting<'a>,
    preprocessor: Preprocessor<'a>,
    /// The files being read, outermost first, and the bytes of all that have been included.
    files: Vec<u32>,
    included_bytes: usize,
    parsed: &'a mut Parsed,
    done: Vec<LogicalLine>,
    current: LogicalLine,
    /// The `&` that asked for another line.
    continued: Option<Span>,
    /// The character that opened the string being read, as it was typed.
    quote: Option<char>,
}

pub fn split(setting: Setting, file: u32, text: &str, parsed: &mut Parsed) -> Vec<LogicalLine> {
    let (preprocessor, (files, done, current)) = (Preprocessor::new(setting), Default::default());
    let mut splitter = Splitter {
        setting,
        preprocessor,
        files,
        included_bytes: 0,
        parsed,
        done,
        current,
        continued: None,
        quote: None,
    };
    splitter.file(file, text);
    splitter.parsed.diagnostics.extend(splitter.preprocessor.conditionals.unclosed());
    splitter.parsed.knobs = splitter.preprocessor.knobs;
    splitter.done
}

/// The file that an `include` or `#include` line names.
fn included(line: &str) -> Option<&str> {
    let (word, rest) =
        line.trim_start_matches('#').trim_start().split_at_checked("include".len())?;
    let is_quote = |c| matches!(plain(c), '\'' | '"' | '<' | '>');
    let path = rest.trim_start_matches(is_blank).strip_prefix(is_quote)?.split_once(is_quote)?.0;
    word.eq_ignore_ascii_case("include").then(|| base_name(path))
}

fn sentinel(line: &str) -> Option<(Sentinel, usize)> {
    SENTINELS.iter().find_map(|&(word, sentinel)| {
        let (head, rest) = line.split_at_checked(word.len())?;
        let ends = rest.chars().next().is_none_or(|c| is_blank(c) || c == '&');
        (ends && head.eq_ignore_ascii_case(word)).then_some((sentinel, word.len()))
    })
}

impl Splitter<'_> {
    fn file(&mut self, file: u32, text: &str) {
        if let Some(refusal) = refusal(file, text) {
            return self.parsed.diagnostics.push(refusal);
        }
        self.files.push(file);
        // A preprocessor line so far, where `\` has continued it.
        let (mut offset, mut command) = (0, String::new());
        for (number, whole) in (1..).zip(text.split_inclusive('\n')) {
            let line = whole.trim_start_matches(is_blank);
            let start = (offset + whole.len() - line.len()) as u32;
            let line = line.trim_end_matches(is_blank);
            let span = Span { line: Line { file, number }, start, end: start + line.len() as u32 };
            offset += whole.len();
            // A loop over device arrays cannot run as plain Fortran.
            let sentinel = sentinel(line).filter(|(kind, _)| {
                self.setting.directives == Directives::Obeyed || *kind == Sentinel::Cuda
            });
            let conditional = self.conditional(line);
            if line.is_empty() {
                continue;
            } else if let Some(name) = included(line)
                .filter(|_| self.preprocessor.conditionals.is_active() && self.continued.is_none())
            {
                self.highlight(Class::Directive, span);
                let fault = self.include(name, span).err();
                self.parsed.diagnostics.extend(fault);
            } else if line.starts_with('#') || !command.is_empty() {
                command.push_str(line);
                if command.ends_with('\\') {
                    command.replace_range(command.len() - 1.., " ");
                } else {
                    self.parsed.diagnostics.extend(
                        self.preprocessor.read(&std::mem::take(&mut command)[1..], span).err(),
                    );
                }
                self.highlight(Class::Directive, span);
            } else if let Some(rest) =
                conditional.filter(|_| self.preprocessor.conditionals.is_active())
            {
                self.line(rest, Span { start: span.end - rest.len() as u32, ..span }, None);
            } else if !self.preprocessor.conditionals.is_active()
                || (line.starts_with('!') && sentinel.is_none())
            {
                self.highlight(Class::Comment, span);
            } else {
                self.line(line, span, sentinel);
            }
        }
        self.break_continuation("Remove the `&`, or finish the statement.");
        self.files.pop();
    }

    /// The rest of a line that is code only when OpenMP, or CUDA, is on.
    fn conditional<'l>(&self, line: &'l str) -> Option<&'l str> {
        let marks = [("!$", self.setting.has_openmp), ("!@cuf", self.setting.has_cuda)];
        marks.iter().filter(|(_, is_on)| *is_on).find_map(|(mark, _)| {
            let (head, rest) = line.split_at_checked(mark.len())?;
            (head.eq_ignore_ascii_case(mark) && rest.starts_with(|c| is_blank(c) || c == '&'))
                .then_some(rest)
        })
    }

    fn include(&mut self, name: &str, span: Span) -> Result<(), Diagnostic> {
        let sources = self.setting.sources;
        let fault =
            |message, hint| Err(Diagnostic::error(Code::Invalid, span, message).with_hint(hint));
        let Some((file, source)) =
            (0..).zip(sources).find(|(_, it)| base_name(&it.name).eq_ignore_ascii_case(name))
        else {
            return match name {
                _ if sources.is_empty() || BUILT_IN_FILES.contains(&name) => Ok(()),
                "mpif.h" => Err(not_simulated(span, "MPI")),
                _ => fault(
                    format!("There is no file named `{name}` to include."),
                    "Add it to the program's files.",
                ),
            };
        };
        self.included_bytes += source.text.len();
        if self.files.contains(&file) {
            return fault(
                format!("`{name}` includes itself through this line."),
                "Remove the line.",
            );
        } else if self.included_bytes > limits::SOURCE_BYTES || self.files.len() > limits::NESTING {
            return Err(limits::exceeded(
                span,
                "This includes more text than the simulator takes.",
                "Use a module.",
            ));
        }
        self.parsed.included.push(file);
        self.file(file, &source.text);
        Ok(())
    }

    fn highlight(&mut self, class: Class, span: Span) {
        self.parsed.highlights.push(Highlight { class, span });
    }

    fn finish(&mut self) {
        let mut line = std::mem::take(&mut self.current);
        match self.preprocessor.expand(&line.letters) {
            Ok(letters) => line.letters = letters,
            Err(fault) => self.parsed.diagnostics.push(fault),
        }
        if line.sentinel.is_some() || line.letters.iter().any(|letter| letter.value != ' ') {
            self.done.push(line);
        }
        self.quote = None;
    }

    fn break_continuation(&mut self, hint: &str) {
        if let Some(span) = self.continued.take() {
            let error = Diagnostic::error(Code::Syntax, span, "Nothing continues after this `&`.");
            self.parsed.diagnostics.push(error.with_hint(hint));
            self.finish();
        }
    }

    /// Takes a line that has no blanks at either end.
    fn line(&mut self, text: &str, span: Span, sentinel: Option<(Sentinel, usize)>) {
        let part = |from: usize, to: usize| Span {
            start: span.start + from as u32,
            end: span.start + to as u32,
            ..span
        };
        match (self.current.sentinel, sentinel) {
            (Some(_), None) => {
                self.break_continuation("Start a directive's next line with `!$acc`.")
            }
            (None, Some(_)) => {
                self.break_continuation("Finish the statement before the directive.")
            }
            _ => {}
        }
        let mut from = sentinel.map_or(0, |(_, length)| length);
        if self.continued.take().is_none() {
            self.current.sentinel = sentinel.map(|(kind, length)| (kind, part(0, length)));
        } else if let Some(rest) = text[from..].trim_start_matches(is_blank).strip_prefix('&') {
            // People write `!$acc&present(a)` for a new clause, never to split a word.
            if sentinel.is_some() {
                self.current.letters.push(Letter { value: ' ', span: part(0, 0) });
            }
            from = text.len() - rest.len();
        } else if self.quote.is_none() {
            self.current.letters.push(Letter { value: ' ', span: part(0, 0) });
        }
        let mut code = text;
        for (at, c) in text.char_indices().skip_while(|&(at, _)| at < from) {
            let letter = part(at, at + c.len_utf8());
            if c == '!' && self.quote.is_none() {
                self.highlight(Class::Comment, part(at, text.len()));
                code = text[..at].trim_end_matches(is_blank);
                break;
            } else if c == '&' && self.ends_line(&text[at + 1..]) {
                self.continued = Some(letter);
            } else if self.continued.is_none() {
                self.letter(c, letter);
            }
        }
        if sentinel.is_some() {
            self.highlight(Class::Directive, part(0, code.len()));
        }
        if self.continued.is_none() {
            self.finish();
        }
    }

    fn ends_line(&self, rest: &str) -> bool {
        rest.is_empty()
            || (self.quote.is_none() && rest.trim_start_matches(is_blank).starts_with('!'))
    }

    fn letter(&mut self, typed: char, span: Span) {
        let value = match self.quote {
            // A curly quote closes only a string that a curly quote opened.
            Some(open)
                if typed == plain(open) || (!open.is_ascii() && plain(typed) == plain(open)) =>
            {
                self.quote = None;
                plain(open)
            }
            Some(_) => typed,
            None if typed == ';' && self.current.sentinel.is_none() => return self.finish(),
            None => {
                self.quote = matches!(plain(typed), '\'' | '"').then_some(typed);
                plain(typed)
            }
        };
        self.current.letters.push(Letter { value, span });
    }
}
