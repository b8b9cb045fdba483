//! One file and all that it includes, to the tokens that the parser reads.
//!
//! Whatever a macro or a built-in header produces is placed where it was used, so every span
//! lies in the user's own text.

mod condition;
mod expand;
mod macros;

use super::headers::{self, not_simulated};
use super::lexer::{self, Spacing, Token, TokenKind};
use super::{Dialect, Setting, Step};
use crate::ir::{Code, Diagnostic, Knob, Side, Span};
use crate::syntax::conditionals::Conditionals;
use crate::syntax::directive::routines::{OPENACC_VERSION, OPENMP_VERSION};
use crate::syntax::limits::{self, exceeded};
use crate::syntax::naming::base_name;
use crate::syntax::{Directives, start_of, text};
use macros::Macro;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Tokens read from files, copied as arguments or made by macros, for one file.
const MOST_TOKENS: usize = 1_000_000;

const PREDEFINED: &str = include_str!("../../../../static/include/predefined.h");

/// Defined only while a file is read for the device.
pub const DEVICE_MACRO: &str = "__CUDA_ARCH__";

pub struct Preprocessed {
    pub tokens: Vec<Token>,
    pub knobs: Vec<Knob>,
    pub diagnostics: Vec<Diagnostic>,
}

struct Preprocessor<'a> {
    setting: Setting<'a>,
    dialect: Dialect,
    macros: BTreeMap<Rc<str>, Rc<Macro>>,
    /// The macros whose expansions are being read.
    active: BTreeSet<Rc<str>>,
    conditionals: Conditionals,
    /// The files that said `#pragma once`, and the built-in headers read so far.
    once: BTreeSet<u32>,
    built_in: BTreeSet<&'static str>,
    /// Includes and macro arguments inside one another.
    depth: usize,
    spent: usize,
    done: Preprocessed,
}

pub fn preprocess(setting: Setting, file: u32, dialect: Dialect, side: Side) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        setting,
        dialect,
        macros: BTreeMap::new(),
        active: BTreeSet::new(),
        conditionals: Conditionals::default(),
        once: BTreeSet::new(),
        built_in: BTreeSet::new(),
        depth: 0,
        spent: 0,
        done: Preprocessed { tokens: Vec::new(), knobs: Vec::new(), diagnostics: Vec::new() },
    };
    let ended = preprocessor.whole(file, side);
    preprocessor.done.diagnostics.extend(ended.err());
    preprocessor.done
}

/// Only the user's own macros can be knobs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    User,
    Simulator,
}

impl Preprocessor<'_> {
    fn whole(&mut self, file: u32, side: Side) -> Step<()> {
        let start = start_of(file);
        self.read(&lexer::tokens_at(start, PREDEFINED), Author::Simulator)?;
        if self.setting.directives == Directives::Obeyed {
            let text =
                format!("#define _OPENACC {OPENACC_VERSION}\n#define _OPENMP {OPENMP_VERSION}");
            self.read(&lexer::tokens_at(start, &text), Author::Simulator)?;
        }
        let preludes = [
            (self.dialect.is_cpp(), "#include <cplusplus.h>".into()),
            (self.dialect == Dialect::Cuda, "#include <cuda_runtime.h>".into()),
            (self.dialect == Dialect::Cuda, headers::device_properties()),
            (side == Side::Device, format!("#define {DEVICE_MACRO} 900")),
        ];
        for (_, text) in preludes.iter().filter(|it| it.0) {
            self.read(&lexer::tokens_at(start, text), Author::Simulator)?;
        }
        self.file(file)
    }

    fn file(&mut self, file: u32) -> Step<()> {
        let source = &self.setting.sources[file as usize].text;
        text::refusal(file, source).map_or(Ok(()), Err)?;
        let mut tokens = lexer::tokens(file, source);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        self.read(&tokens, Author::User)
    }

    /// A fault ends the reading: what follows a missing header would only mislead.
    fn read(&mut self, mut tokens: &[Token], author: Author) -> Step<()> {
        let outer = std::mem::take(&mut self.conditionals);
        let opens_line = |token: &Token| token.spacing == Spacing::NewLine;
        let opens_control = |token: &Token| opens_line(token) && token.is("#");
        while let [first, others @ ..] = tokens {
            let is_control = opens_control(first);
            let ends = |it: &Token| if is_control { opens_line(it) } else { opens_control(it) };
            let (run, rest) =
                tokens.split_at(1 + others.iter().position(ends).unwrap_or(others.len()));
            tokens = rest;
            self.spend(run.len(), first.span)?;
            if is_control {
                self.control(run, author)?;
            } else if self.conditionals.is_active() {
                let expanded = self.expand(run)?;
                self.emit(&expanded)?;
            }
        }
        std::mem::replace(&mut self.conditionals, outer).unclosed().map_or(Ok(()), Err)
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Step<()> {
        self.spent += tokens;
        if self.spent <= MOST_TOKENS {
            return Ok(());
        }
        let message = "With its macros and headers, this file grows past a million tokens.";
        Err(exceeded(span, message, "Write the repeated work as a loop or a function."))
    }

    fn descend(&mut self, span: Span) -> Step<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("Macros or headers are nested over {} deep here.", limits::NESTING);
        Err(exceeded(span, message, "A header that includes itself needs `#pragma once`."))
    }

    /// A line that starts with `#`.
    fn control(&mut self, line: &[Token], author: Author) -> Step<()> {
        let [hash, word, rest @ ..] = line else { return Ok(()) };
        let span = hash.span.to(line[line.len() - 1].span);
        match &*word.text {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                self.conditional(&word.text, rest, span)?;
            }
            _ if !self.conditionals.is_active() => {}
            "define" => self.define(rest, author, span)?,
            "undef" => drop(self.macros.remove(&macros::name(rest, span)?.text)),
            "include" => self.include(rest, span)?,
            "pragma" => self.pragma(hash.span, rest)?,
            "error" => {
                let message = format!("The program stops its own compilation: {}", spell(rest));
                return Err(Diagnostic::error(Code::Invalid, span, message));
            }
            "warning" | "line" | "ident" => {}
            _ if word.kind == TokenKind::Number => {}
            other => {
                let known = "define include pragma ifdef ifndef endif else elif undef".split(' ');
                let near = crate::syntax::spelling::nearest(other, known).unwrap_or("pragma");
                let message = format!("`#{other}` means nothing to the preprocessor.");
                return Err(wrong(span, &message, &format!("Did you mean `#{near}`?")));
            }
        }
        Ok(())
    }

    fn include(&mut self, rest: &[Token], span: Span) -> Step<()> {
        let is_macro = rest.first().is_some_and(|first| first.kind == TokenKind::Name);
        let written = if is_macro { spell(&self.expand(rest)?) } else { spell(rest) };
        let Some(path) =
            written.strip_prefix(['<', '"']).and_then(|it| it.split(['>', '"']).next())
        else {
            let hint = "Write `#include <stdio.h>`, or `#include \"mine.h\"`.";
            return Err(wrong(span, "`#include` takes a header's name.", hint));
        };
        let own = self
            .setting
            .sources
            .iter()
            .position(|source| base_name(&source.name) == base_name(path));
        let is_standard = written.starts_with('<');
        self.descend(span)?;
        match (own, headers::built_in(path, self.dialect)) {
            (_, Some(text)) if is_standard || own.is_none() => {
                if self.built_in.insert(text) {
                    self.read(&lexer::tokens_at(span, text), Author::Simulator)?;
                }
            }
            (Some(file), _) if self.once.contains(&(file as u32)) => {}
            (Some(file), _) => self.file(file as u32)?,
            _ => return Err(missing_header(path, is_standard, span, self.dialect)),
        }
        self.depth -= 1;
        Ok(())
    }

    fn pragma(&mut self, start: Span, line: &[Token]) -> Step<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        if word.is("once") {
            self.once.insert(start.line.file);
        } else if (word.is("acc") || word.is("omp"))
            && self.setting.directives == Directives::Obeyed
        {
            let expanded = self.expand(rest)?;
            self.done
                .tokens
                .push(Token { kind: TokenKind::Pragma, ..word.at(start.to(word.span)) });
            self.emit(&expanded)?;
            let last = rest.last().unwrap_or(word);
            self.done.tokens.push(Token { kind: TokenKind::PragmaEnd, text: "".into(), ..*last });
        }
        Ok(())
    }

    fn emit(&mut self, mut tokens: &[Token]) -> Step<()> {
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            match rest {
                [open, text, close, after @ ..]
                    if token.is("_Pragma") && open.is("(") && text.kind == TokenKind::Text =>
                {
                    let inside = &text.text[1..text.text.len() - 1];
                    let line = inside.replace("\\\"", "\"").replace("\\\\", "\\");
                    self.descend(token.span)?;
                    self.pragma(token.span, &lexer::tokens_at(close.span, &line))?;
                    self.depth -= 1;
                    tokens = after;
                }
                _ if token.kind == TokenKind::Stray => return Err(stray(token)),
                _ if token.kind == TokenKind::SpentName => {
                    self.done.tokens.push(Token { kind: TokenKind::Name, ..token.clone() });
                }
                _ => self.done.tokens.push(token.clone()),
            }
        }
        Ok(())
    }
}

fn wrong(span: Span, message: &str, hint: &str) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, message).with_hint(hint)
}

/// Tokens as text, with one blank wherever there was any.
fn spell(tokens: &[Token]) -> String {
    let blank = |token: &Token| if token.spacing == Spacing::Joined { "" } else { " " };
    let text: String = tokens.iter().flat_map(|token| [blank(token), &token.text]).collect();
    text.trim_start().to_owned()
}

fn missing_header(path: &str, is_standard: bool, span: Span, dialect: Dialect) -> Diagnostic {
    headers::refusal(path, span, dialect).unwrap_or_else(|| match is_standard {
        true if !path.contains('.') && !dialect.is_cpp() => {
            headers::is_cpp(&format!("<{path}>"), span)
        }
        true => not_simulated(span, &format!("`<{path}>`"), "The usual standard headers are."),
        false => Diagnostic::error(Code::Invalid, span, format!("There is no file `{path}`."))
            .with_hint("Add it to the program's files."),
    })
}

fn stray(token: &Token) -> Diagnostic {
    let first = token.text.chars().next().unwrap_or_default();
    let hint = match text::plain(first) {
        '/' => {
            let opening = Span { end: token.span.start + 2, ..token.span };
            return wrong(opening, "This comment is never closed.", "End it with `*/`.");
        }
        quote @ ('"' | '\'') => {
            return wrong(
                token.span,
                "This quote is never closed.",
                &format!("End it with {quote}."),
            );
        }
        '−' | '–' | '—' => "It looks like a minus sign, but is not one. Type `-`.",
        '\\' => "A `\\` goes last on a line, to continue it.",
        _ => "Outside strings and comments, use plain letters, digits and operators.",
    };
    wrong(token.span, &format!("C has no use for `{first}` (U+{:04X}) here.", first as u32), hint)
}
