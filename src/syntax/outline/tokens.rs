//! A text as coloured tokens and names.

use crate::syntax::text::{Class, Highlight};
use crate::syntax::words::is_name_letter;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub bytes: Range<usize>,
    pub class: TokenClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Keyword,
    Literal,
    Comment,
    Directive,
    Other,
}

impl From<Class> for TokenClass {
    fn from(class: Class) -> TokenClass {
        match class {
            Class::Keyword => TokenClass::Keyword,
            Class::Number | Class::String => TokenClass::Literal,
            Class::Comment => TokenClass::Comment,
            Class::Directive => TokenClass::Directive,
        }
    }
}

/// What has no colour is names and punctuation, and the names become tokens too.
pub fn tokens(text: &str, highlights: &[Highlight]) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    for highlight in highlights.iter().map(Some).chain([None]) {
        let bytes = highlight.map_or(text.len()..text.len(), |highlight| highlight.span.bytes());
        let apart = |letter| !is_name_letter(letter);
        for piece in text[at..bytes.start].split_inclusive(apart) {
            let name = at..at + piece.trim_end_matches(apart).len();
            tokens.extend(
                (!name.is_empty()).then_some(Token { bytes: name, class: TokenClass::Other }),
            );
            at += piece.len();
        }
        let Some(highlight) = highlight else { break };
        at = bytes.end;
        tokens.push(Token { bytes, class: highlight.class.into() });
    }
    tokens
}
