//! `#ifdef`, `#define` and their kin: which lines of a file count, and what its macros stand for.

use super::lines::Letter;
use super::{Setting, limits};
use crate::ir::{Code, Diagnostic, Knob, Span};
use crate::syntax::c::condition_value;
use crate::syntax::conditionals::Conditionals;
use crate::syntax::directive::routines::{OPENACC_VERSION, OPENMP_VERSION};
use crate::syntax::refusal::not_simulated;
use crate::syntax::words::is_name_letter;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Preprocessor<'a> {
    setting: Setting<'a>,
    macros: BTreeMap<String, Rc<Macro>>,
    pub conditionals: Conditionals,
    /// The macros that stand for whole numbers.
    pub knobs: Vec<Knob>,
    /// How many letters expansion has handled.
    work: usize,
}

struct Macro {
    parameters: Option<Vec<String>>,
    body: String,
}

impl<'a> Preprocessor<'a> {
    /// Its own macros are defined even when directives are ignored, so that both runs have one text.
    pub fn new(setting: Setting<'a>) -> Self {
        let versions = [("_OPENACC", OPENACC_VERSION)]
            .into_iter()
            .chain(setting.has_openmp.then_some(("_OPENMP", OPENMP_VERSION)))
            .chain(setting.has_cuda.then_some(("_CUDA", 1)));
        let macros = versions.map(|(name, it)| {
            (name.into(), Rc::new(Macro { parameters: None, body: it.to_string() }))
        });
        Self {
            setting,
            macros: macros.collect(),
            conditionals: Conditionals::default(),
            knobs: Vec::new(),
            work: 0,
        }
    }

    /// Acts on the text after a `#`, which ends where `span` does.
    pub fn read(&mut self, whole: &str, mut span: Span) -> Result<(), Diagnostic> {
        let line = whole.split("/*").next().unwrap_or(whole).trim_end();
        span.end = span.end.saturating_sub((whole.len() - line.len()) as u32).max(span.start);
        let (word, rest) = split_name(line.trim_start());
        let rest = rest.trim();
        let name = split_name(rest).0;
        let may_take = match word {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                self.conditionals.leave(word, span)?
            }
            _ if !self.conditionals.is_active() => return Ok(()),
            "" | "warning" | "line" => return Ok(()),
            "define" => return self.define(rest, span),
            "undef" => {
                self.macros.remove(name);
                return Ok(());
            }
            "error" => {
                return Err(wrong(
                    span,
                    format!("The program stops its own build: {rest}"),
                    "See which `#if` leads here.",
                ));
            }
            "pragma" => {
                return Err(wrong(
                    span,
                    "`#pragma` is C's spelling.".into(),
                    "In Fortran a directive starts with `!$acc`.",
                ));
            }
            _ => return Err(not_simulated(span, &format!("`#{word}`"))),
        };
        let holds = match word {
            "endif" => return Ok(()),
            _ if !may_take => None,
            "else" => Some(Ok(true)),
            "ifdef" | "ifndef" => Some(Ok(self.macros.contains_key(name) == (word == "ifdef"))),
            _ => Some(self.test(rest, span)),
        };
        self.conditionals.enter(span, holds.as_ref().and_then(|it| it.as_ref().ok().copied()));
        holds.transpose().map(drop)
    }

    fn define(&mut self, text: &str, span: Span) -> Result<(), Diagnostic> {
        let (name, rest) = split_name(text);
        if name.is_empty() {
            return Err(wrong(
                span,
                "This `#define` has no name.".into(),
                "Write it as `#define N 100`.",
            ));
        }
        let (parameters, body) = match rest.strip_prefix('(').and_then(|it| it.split_once(')')) {
            Some((names, body)) => {
                (Some(names.split(',').map(|it| it.trim().to_owned()).collect()), body)
            }
            None => (None, rest),
        };
        let mut body = body.trim().to_owned();
        if let (None, Ok(written)) = (&parameters, body.parse()) {
            let chosen = self.setting.knobs.iter().find(|it| it.0.eq_ignore_ascii_case(name));
            let value = chosen.map_or(written, |it| *it.1);
            let start = span.end.saturating_sub(body.len() as u32).max(span.start);
            self.knobs.push(Knob { name: name.into(), value, span: Span { start, ..span } });
            body = value.to_string();
        }
        self.macros.insert(name.into(), Rc::new(Macro { parameters, body }));
        Ok(())
    }

    fn test(&mut self, condition: &str, span: Span) -> Result<bool, Diagnostic> {
        let (mut asking, mut line) = (false, Vec::new());
        for word in words(&letters(condition, span)) {
            let text = spelt(word);
            match &*text {
                "defined" => asking = true,
                _ if asking && is_identifier(word) => {
                    line.extend(letters(
                        if self.macros.contains_key(&text) { "1" } else { "0" },
                        span,
                    ));
                    asking = false;
                }
                _ => line.extend(word),
            }
        }
        let line = self.expand(&line)?;
        let text: String = words(&line)
            .map(|word| if is_identifier(word) { "0".into() } else { spelt(word) })
            .collect();
        let hint = "Use whole numbers, macros and `defined`, and do not divide by zero.";
        Ok(condition_value(&text, span)
            .ok_or_else(|| wrong(span, "This condition has no value.".into(), hint))?
            != 0)
    }

    /// What a macro stands for is shown at the place where it was used.
    pub fn expand(&mut self, line: &[Letter]) -> Result<Vec<Letter>, Diagnostic> {
        self.expand_inside(line, &mut Vec::new())
    }

    fn expand_inside(
        &mut self,
        mut rest: &[Letter],
        within: &mut Vec<String>,
    ) -> Result<Vec<Letter>, Diagnostic> {
        let mut done = Vec::new();
        while let Some(word) = words(rest).next() {
            rest = &rest[word.len()..];
            let (name, mut span) = (spelt(word), word[0].span);
            let found = self.macros.get(&name).filter(|_| !within.contains(&name)).cloned();
            let call = found.as_ref().and_then(|it| {
                if it.parameters.is_some() { arguments(rest) } else { Some((Vec::new(), 0)) }
            });
            let Some((found, (arguments, length))) = found.zip(call) else {
                done.extend(word);
                continue;
            };
            span = span.to(rest[..length].last().unwrap_or(&word[word.len() - 1]).span);
            rest = &rest[length..];
            let parameters = found.parameters.as_deref().unwrap_or_default();
            if arguments.len() != parameters.len() {
                return Err(wrong(
                    span,
                    format!("The macro `{name}` takes {} arguments.", parameters.len()),
                    "Check its `#define`.",
                ));
            }
            let mut body = Vec::new();
            for piece in words(&letters(&found.body, span)) {
                let argument =
                    parameters.iter().position(|it| *it == spelt(piece)).map(|at| arguments[at]);
                self.work += argument.unwrap_or(piece).len();
                if self.work > limits::WORK || within.len() > limits::NESTING {
                    return Err(limits::exceeded(
                        span,
                        "This macro expands to more than the simulator takes.",
                        "Use a function.",
                    ));
                }
                // An argument may use the very macro that it is given to.
                within.push(String::new());
                let expanded = argument.map(|it| self.expand_inside(it, within)).transpose()?;
                within.pop();
                body.extend(
                    expanded.as_deref().unwrap_or(piece).iter().map(|it| Letter { span, ..*it }),
                );
            }
            within.push(name);
            done.extend(self.expand_inside(&body, within)?);
            within.pop();
        }
        Ok(done)
    }
}

fn wrong(span: Span, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, message).with_hint(hint)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_name_letter(c)).unwrap_or(text.len()))
}

fn is_identifier(word: &[Letter]) -> bool {
    is_name_letter(word[0].value) && !word[0].value.is_ascii_digit()
}

fn letters(text: &str, span: Span) -> Vec<Letter> {
    text.chars().map(|c| Letter { value: if c == '\t' { ' ' } else { c }, span }).collect()
}

fn spelt(word: &[Letter]) -> String {
    word.iter().map(|letter| letter.value).collect()
}

/// Names, numbers and strings whole, and any other letter alone.
fn words(mut rest: &[Letter]) -> impl Iterator<Item = &[Letter]> {
    std::iter::from_fn(move || {
        let length = match rest.first()?.value {
            quote @ ('\'' | '"') => {
                rest[1..].iter().position(|it| it.value == quote).map_or(rest.len(), |at| at + 2)
            }
            _ => rest.iter().take_while(|it| is_name_letter(it.value)).count().max(1),
        };
        rest.split_off(..length)
    })
}

/// The arguments in the brackets that come next, and how many letters that takes.
fn arguments(rest: &[Letter]) -> Option<(Vec<&[Letter]>, usize)> {
    let (mut found, mut depth, mut start, mut at) = (Vec::new(), 0, 0, 0);
    for word in words(rest) {
        at += word.len();
        match (word[0].value, depth) {
            ('(', 0) => (depth, start) = (1, at),
            (' ', _) => {}
            (_, 0) => return None,
            (end @ (',' | ')'), 1) => {
                found.push(&rest[std::mem::replace(&mut start, at)..at - 1]);
                if end == ')' {
                    return Some((found, at));
                }
            }
            ('(', _) => depth += 1,
            (')', _) => depth -= 1,
            _ => {}
        }
    }
    None
}
