//! One logical line to tokens. Fortran reserves no words, so it is the parser that finds keywords.

use super::lines::Letter;
use crate::ir::{Code, Diagnostic, Span};
use crate::syntax::words::is_name_letter;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// A name that the parser has taken as a keyword.
    Keyword,
    Integer,
    Real,
    Text,
    /// Punctuation, an operator, or any word between dots.
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// In lower case, except for a string, which is as written with its quotes.
    pub text: Rc<str>,
    pub span: Span,
    pub letters: Range<usize>,
}

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 24] = [
    "<<<", ">>>", "**", "//", "==", "/=", "<=", ">=", "=>", "::", "+", "-", "*", "/", "=", "<",
    ">", "(", ")", "[", "]", ",", ":", "%",
];

/// The tokens, and the first fault. A character that Fortran has no use for is left out.
pub fn tokens(letters: &[Letter]) -> (Vec<Token>, Option<Diagnostic>) {
    let mut lexer = Lexer { letters, at: 0, fault: None };
    let mut tokens: Vec<Token> = Vec::new();
    while lexer.at < letters.len() {
        let start = lexer.at;
        let is_format = matches!(&tokens[..], [label, word]
            if label.kind == TokenKind::Integer && &*word.text == "format" && lexer.peek(0) == '(');
        let kind = if is_format { Some(lexer.format()) } else { lexer.token() };
        let Some(kind) = kind else { continue };
        let mut text: String = letters[start..lexer.at].iter().map(|letter| letter.value).collect();
        if kind != TokenKind::Text {
            text.make_ascii_lowercase();
        }
        let span = letters[start].span.to(letters[lexer.at - 1].span);
        tokens.push(Token { kind, text: text.into(), span, letters: start..lexer.at });
    }
    (tokens, lexer.fault)
}

struct Lexer<'a> {
    letters: &'a [Letter],
    at: usize,
    fault: Option<Diagnostic>,
}

impl Lexer<'_> {
    fn peek(&self, ahead: usize) -> char {
        self.letters.get(self.at + ahead).map_or('\0', |letter| letter.value.to_ascii_lowercase())
    }

    fn take_while(&mut self, test: fn(char) -> bool) {
        while test(self.peek(0)) {
            self.at += 1;
        }
    }

    fn complain(&mut self, start: usize, message: &str, hint: &str) {
        let span = self.letters[start].span.to(self.letters[self.at - 1].span);
        self.fault
            .get_or_insert_with(|| Diagnostic::error(Code::Syntax, span, message).with_hint(hint));
    }

    fn token(&mut self) -> Option<TokenKind> {
        let first = self.peek(0);
        if first == ' ' {
            self.at += 1;
            return None;
        } else if first.is_ascii_alphabetic() || first == '_' {
            // NVIDIA's compilers let a name start with an underscore.
            self.take_while(is_name_letter);
            return Some(TokenKind::Name);
        } else if first.is_ascii_digit() || (first == '.' && self.peek(1).is_ascii_digit()) {
            return Some(self.number());
        } else if first == '\'' || first == '"' {
            return Some(self.string(first));
        }
        let spelt = |symbol: &&&str| symbol.chars().enumerate().all(|(at, c)| self.peek(at) == c);
        let length = self.dotted_word().or(SYMBOLS.iter().find(spelt).map(|symbol| symbol.len()));
        self.at += length.unwrap_or(1);
        if length.is_none() {
            let hint = match first {
                '−' | '–' | '—' => "It looks like a minus sign, but is not one. Type `-`.",
                '.' => "A component is picked with `%`, as in `threadIdx%x`.",
                '^' => "A power is written `x**2`.",
                '&' => "An `&` goes last on a line, to continue it. Logical \"and\" is `.and.`.",
                '|' => "Logical \"or\" is `.or.`.",
                '{' | '}' => "Fortran closes a block with a line such as `end do`.",
                _ => "Outside strings and comments, use plain letters, digits and operators.",
            };
            let message =
                format!("Fortran has no use for `{first}` (U+{:04X}) here.", first as u32);
            self.complain(self.at - 1, &message, hint);
        }
        length.map(|_| TokenKind::Symbol)
    }

    /// The length of a word such as `.and.`, if one comes next.
    fn dotted_word(&self) -> Option<usize> {
        if self.peek(0) != '.' {
            return None;
        }
        let end = (1..).find(|&ahead| !self.peek(ahead).is_ascii_alphabetic())?;
        (end > 1 && self.peek(end) == '.').then_some(end + 1)
    }

    fn number(&mut self) -> TokenKind {
        let mut kind = TokenKind::Integer;
        self.take_while(|c| c.is_ascii_digit());
        if self.peek(0) == '.' && self.dotted_word().is_none() {
            kind = TokenKind::Real;
            self.at += 1;
            self.take_while(|c| c.is_ascii_digit());
        }
        let digit = 1 + usize::from(matches!(self.peek(1), '+' | '-'));
        if matches!(self.peek(0), 'e' | 'd') && self.peek(digit).is_ascii_digit() {
            kind = TokenKind::Real;
            self.at += digit;
            self.take_while(|c| c.is_ascii_digit());
        }
        if self.peek(0) == '_' {
            self.take_while(is_name_letter);
        }
        kind
    }

    fn string(&mut self, quote: char) -> TokenKind {
        let start = self.at;
        while self.peek(0) == quote {
            let rest = &self.letters[self.at + 1..];
            let Some(length) = rest.iter().position(|letter| letter.value == quote) else {
                self.at = self.letters.len();
                self.complain(
                    start,
                    "This string is never closed.",
                    &format!("End it with {quote}."),
                );
                break;
            };
            self.at += length + 2;
        }
        TokenKind::Text
    }

    /// A `format` statement has a grammar of its own, so it passes through as text.
    fn format(&mut self) -> TokenKind {
        self.at =
            self.letters.iter().rposition(|letter| letter.value != ' ').map_or(0, |at| at + 1);
        TokenKind::Text
    }
}
