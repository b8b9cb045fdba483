//! Whether the condition of an `#if`, or of one of its kin, holds.

use super::{Preprocessor, macros, wrong};
use crate::ir::Span;
use crate::syntax::c::lexer::{Token, TokenKind};
use crate::syntax::c::{Step, parser};

impl Preprocessor<'_> {
    pub(super) fn conditional(&mut self, word: &str, rest: &[Token], span: Span) -> Step<()> {
        let may_take = self.conditionals.leave(word, span)?;
        let holds = match word {
            "endif" => return Ok(()),
            _ if !may_take => None,
            "else" => Some(true),
            "ifdef" | "ifndef" => {
                Some(self.macros.contains_key(&macros::name(rest, span)?.text) == (word == "ifdef"))
            }
            _ => Some(self.holds(rest, span)?),
        };
        self.conditionals.enter(span, holds);
        Ok(())
    }

    fn holds(&mut self, mut tokens: &[Token], span: Span) -> Step<bool> {
        let flag = |token: &Token, holds: bool| Token {
            kind: TokenKind::Number,
            text: if holds { "1" } else { "0" }.into(),
            ..*token
        };
        let mut line = Vec::new();
        while let [token, rest @ ..] = tokens {
            let (name, after) = match rest {
                _ if !token.is("defined") => (None, rest),
                [open, name, close, after @ ..] if open.is("(") && close.is(")") => {
                    (Some(name), after)
                }
                _ => (Some(macros::name(rest, span)?), &rest[1..]),
            };
            let defined = |name: &Token| flag(token, self.macros.contains_key(&name.text));
            line.push(name.map_or_else(|| token.clone(), defined));
            tokens = after;
        }
        let mut line = self.expand(&line)?;
        for token in &mut line {
            if matches!(token.kind, TokenKind::Name | TokenKind::SpentName) {
                *token = flag(token, token.is("true"));
            }
        }
        let hint = "Use whole numbers, macros and `defined`, and do not divide by zero.";
        let value = parser::lone_expression(&line, span)?.literal_value();
        Ok(value.ok_or_else(|| wrong(span, "This condition has no value.", hint))? != 0)
    }
}
