//! Recursive descent. A fault costs one statement or declaration, and a tree always comes back.

mod cpp;
mod declaration;
mod expression;
mod joined;
mod literal;
mod statement;
mod template;

pub use expression::symbol;

use super::headers;
use super::lexer::{Token, TokenKind};
use super::tree::{Expr, Item, Mark, Name};
use super::{Dialect, MOST_FAULTS, Step, join};
use crate::ir::{Code, Diagnostic, Span};
use crate::syntax::directive::Tokens;
use crate::syntax::limits::{self, exceeded};
use crate::syntax::words::has_word;
use std::rc::Rc;

const STATEMENT_WORDS: &str =
    "if else for while do switch case default break continue return goto sizeof _Alignof";
/// Brackets, operands and statements inside one another. It bounds the parser's own stack.
const DEEPEST: usize = 100;

pub fn is_keyword(word: &str, dialect: Dialect) -> bool {
    has_word(STATEMENT_WORDS, word)
        || declaration::is_keyword(word, dialect)
        || (dialect.is_cpp() && has_word(cpp::WORDS, word))
}

/// What the grammar must know of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Type,
    Template,
    Other,
}

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    /// Stands for the tokens of a text that has none.
    origin: Span,
    dialect: Dialect,
    /// The names in scope that are types or templates, or that hide one.
    names: Vec<(Rc<str>, Meaning)>,
    /// Those of the declaration being read, which may stand anywhere before its name.
    marks: Vec<Mark>,
    /// For each `namespace` or `extern "C"` that is open: its brace, and the namespace inside.
    open: Vec<(Span, Rc<str>)>,
    usings: Vec<Item>,
    /// The next token is `>>`, and its first half has closed a template's arguments.
    is_half_closed: bool,
    in_directive: bool,
    depth: usize,
    /// The height of the tallest tree made since the innermost `nested` began.
    tallest: u32,
    diagnostics: Vec<Diagnostic>,
}

pub fn items(tokens: &[Token], origin: Span, dialect: Dialect) -> (Vec<Item>, Vec<Diagnostic>) {
    let joined = dialect.is_cpp().then(|| joined::joined(tokens));
    let mut parser = Parser::new(joined.as_deref().unwrap_or(tokens), origin, dialect);
    let mut items = Vec::new();
    while !parser.at_end() {
        items.extend(parser.recovering(Parser::item).flatten());
    }
    if let Some((brace, _)) = parser.open.pop() {
        parser.never_closed(brace);
    }
    items.splice(0..0, parser.usings);
    (items, parser.diagnostics)
}

pub fn lone_expression(tokens: &[Token], origin: Span) -> Step<Expr> {
    let mut parser = Parser::new(tokens, origin, Dialect::C);
    let value = parser.expr()?;
    match parser.at_end() {
        true => Ok(value),
        false => Err(parser.missing("the end of the line", "Is an operator missing?")),
    }
}

impl<'a> Parser<'a> {
    fn new(tokens: &'a [Token], origin: Span, dialect: Dialect) -> Self {
        let (names, diagnostics) = (Vec::new(), Vec::new());
        Self {
            tokens,
            at: 0,
            origin,
            dialect,
            names,
            marks: Vec::new(),
            open: Vec::new(),
            usings: Vec::new(),
            is_half_closed: false,
            in_directive: false,
            depth: 0,
            tallest: 0,
            diagnostics,
        }
    }

    fn token(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    fn kind(&self, ahead: usize) -> Option<TokenKind> {
        self.tokens.get(self.at + ahead).map(|token| token.kind)
    }

    fn at_end(&self) -> bool {
        self.at >= self.tokens.len()
    }

    fn at(&self, text: &str) -> bool {
        self.peek(0) == Some(text)
    }

    fn is_name(&self, ahead: usize) -> bool {
        self.kind(ahead) == Some(TokenKind::Name)
            && !self.peek(ahead).is_some_and(|it| is_keyword(it, self.dialect))
    }

    fn optional_name(&mut self) -> Option<Name> {
        let token = self.token().filter(|_| self.is_name(0))?;
        self.at += 1;
        Some(Name { text: token.text.clone(), span: token.span })
    }

    fn name(&mut self) -> Step<Name> {
        let hint = "A name starts with a letter, and is not one of C's own words.";
        self.optional_name().ok_or_else(|| self.missing("a name", hint))
    }

    /// The value beside the next token in a table, which is taken.
    fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let &(_, value) = table.iter().find(|entry| self.at(entry.0))?;
        self.at += 1;
        Some(value)
    }

    fn since(&self, start: Span) -> Span {
        join(start, self.previous())
    }

    fn skip_brackets(&mut self) {
        let mut depth = usize::from(self.eat("("));
        while depth > 0 && self.peek(0).is_some() {
            depth = depth + usize::from(self.at("(")) - usize::from(self.at(")"));
            self.at += 1;
        }
    }

    /// Every part of a tree that is not its parent's first is read through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth >= DEEPEST {
            return Err(self.too_deep());
        }
        let beside = std::mem::take(&mut self.tallest);
        self.depth += 1;
        let part = read(self);
        self.depth -= 1;
        self.tallest = self.tallest.max(beside);
        part
    }

    /// Notes a new parent over what has been read.
    fn grow(&mut self, by: u32) -> Step<()> {
        self.tallest += by;
        if self.tallest > limits::EXPRESSION_DEPTH { Err(self.too_deep()) } else { Ok(()) }
    }

    fn too_deep(&self) -> Diagnostic {
        let hint = "Give some of its parts a variable or a function of their own.";
        exceeded(self.here(), "This is nested too deeply, or has too many terms.", hint)
    }

    fn missing(&self, what: &str, hint: &str) -> Diagnostic {
        let before = self.at.checked_sub(1).and_then(|at| self.tokens.get(at));
        let mut near = before.into_iter().chain(self.token());
        if let Some(refusal) = near.find_map(|it| headers::refusal(&it.text, it.span, self.dialect))
        {
            return refusal;
        }
        let message = match (self.peek(0), self.kind(0)) {
            (_, Some(TokenKind::Pragma)) => format!("Expected {what} here, but found a directive."),
            (Some(found), _) => format!("Expected {what} here, but found `{found}`."),
            (None, None) => format!("The text ends where {what} should come."),
            (None, _) => format!("The directive ends where {what} should come."),
        };
        Diagnostic::error(Code::Syntax, self.here(), message).with_hint(hint)
    }

    fn never_closed(&mut self, brace: Span) {
        let error = Diagnostic::error(Code::Syntax, brace, "This `{` is never closed.");
        self.report(error.with_hint("A `}` is missing, here or in a block inside it."));
    }

    /// A `;` missing at the end of a line is reported there, and the reading goes on.
    fn semicolon(&mut self) -> Step<()> {
        if self.eat(";") {
            return Ok(());
        }
        if self.here().line == self.previous().line && !self.at_end() {
            return Err(self.missing("`;`", "Is an operator or a comma missing before it?"));
        }
        let error =
            Diagnostic::error(Code::Syntax, self.previous(), "A `;` is missing after this.");
        self.report(error.with_hint("Every statement and declaration ends with `;`."));
        Ok(())
    }

    /// Nothing useful follows a limit or a refusal, so they end the reading.
    fn report(&mut self, fault: Diagnostic) {
        let is_last = |it: &Diagnostic| matches!(it.code, Code::Limit | Code::NotSimulated);
        if self.diagnostics.last().is_some_and(|last| is_last(last) || last.span == fault.span)
            || self.diagnostics.len() >= MOST_FAULTS
        {
            return;
        }
        if is_last(&fault) || self.diagnostics.len() + 1 == MOST_FAULTS {
            self.at = self.tokens.len();
        }
        self.diagnostics.push(fault);
    }

    /// After a fault, skips from the start of the statement to its end.
    fn recovering<T>(&mut self, read: fn(&mut Self) -> Step<T>) -> Option<T> {
        let start = self.at;
        let fault = match self.nested(read) {
            Ok(part) => return Some(part),
            Err(fault) => fault,
        };
        let (reached, mut depth) = (self.at, 0);
        let is_for = self.tokens.get(start).is_some_and(|first| first.is("for"));
        (self.at, self.is_half_closed) = (start, false);
        while let Some(token) =
            self.token().filter(|it| !it.is("}") || depth > 0 || self.at == start)
        {
            self.at += 1;
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
            let in_head = is_for && self.here().line == self.tokens[start].span.line;
            let ends = token.is("}") || token.kind == TokenKind::PragmaEnd || token.is(";");
            if ends && depth <= 0 && self.at >= reached && !in_head && !self.at("else") {
                break;
            }
        }
        self.report(fault);
        None
    }
}

impl Tokens for Parser<'_> {
    type Expr = Expr;

    fn peek(&self, ahead: usize) -> Option<&str> {
        let next = self.tokens.get(self.at..=self.at + ahead)?;
        next.iter().all(|it| it.kind != TokenKind::PragmaEnd).then(|| &*next[ahead].text)
    }

    fn eat(&mut self, words: &str) -> bool {
        let all = words.split(' ').enumerate().all(|(ahead, word)| self.peek(ahead) == Some(word));
        self.at += if all { words.split(' ').count() } else { 0 };
        all
    }

    fn skip(&mut self) {
        self.at += usize::from(self.peek(0).is_some());
    }

    fn here(&self) -> Span {
        self.token().map_or_else(|| self.previous(), |token| token.span)
    }

    fn previous(&self) -> Span {
        self.tokens[..self.at].last().map_or(self.origin, |token| token.span)
    }

    fn expression(&mut self) -> Step<Expr> {
        self.nested(Self::assignment)
    }

    fn expect(&mut self, symbol: &str) -> Step<()> {
        if self.eat(symbol) {
            return Ok(());
        }
        let hint = match (symbol, self.peek(0)) {
            (")", Some("(" | ":")) if self.in_directive => "A section is `a[start:length]`.".into(),
            (")", _) => "Each `(` needs its `)`, and the items of a list need commas.".into(),
            _ => format!("Add `{symbol}`."),
        };
        Err(self.missing(&format!("`{symbol}`"), &hint))
    }
}
