//! Colours for the text, from the tokens that the preprocessor reads.

use super::Dialect;
use super::lexer::{self, Spacing, TokenKind};
use super::parser::is_keyword;
use crate::ir::{Line, Span};
use crate::syntax::text::{Class, Highlight, is_blank};
use crate::syntax::words::has_word;

/// In order, never overlapping, and each within one line. Plain text has none.
pub fn highlights(file: u32, text: &str) -> Vec<Highlight> {
    let mut whole: Vec<Highlight> = Vec::new();
    let (dialect, mut in_directive) = (Dialect::of_text(text), false);
    for token in lexer::tokens(file, text) {
        let continues = token.spacing != Spacing::NewLine;
        in_directive = if continues { in_directive } else { token.is("#") };
        let class = match token.kind {
            TokenKind::Comment => Class::Comment,
            _ if in_directive => Class::Directive,
            TokenKind::Number => Class::Number,
            TokenKind::Text | TokenKind::Character => Class::String,
            _ if is_keyword(&token.text, dialect) || is_defined(&token.text, dialect) => {
                Class::Keyword
            }
            _ => continue,
        };
        match whole.last_mut() {
            Some(last) if continues && class == Class::Directive && last.class == class => {
                last.span.end = token.span.end;
            }
            _ => whole.push(Highlight { class, span: token.span }),
        }
    }
    whole.iter().flat_map(|highlight| by_line(*highlight, text)).collect()
}

/// Words that the user takes for the language's own, though a header or the compiler defines them.
fn is_defined(word: &str, dialect: Dialect) -> bool {
    const CUDA: &str =
        "threadIdx blockIdx blockDim gridDim warpSize dim3 __syncthreads __restrict__";
    (dialect.is_cpp() && has_word("bool nullptr decltype", word))
        || (dialect == Dialect::Cuda && has_word(CUDA, word))
}

fn by_line(Highlight { class, span }: Highlight, text: &str) -> impl Iterator<Item = Highlight> {
    let mut next = span.start;
    let lines = (span.line.number..).zip(text[span.bytes()].split_inclusive('\n'));
    lines.filter_map(move |(number, line)| {
        next += line.len() as u32;
        let start = next - line.trim_start_matches(is_blank).len() as u32;
        let end = start + line.trim_matches(is_blank).len() as u32;
        let span = Span { line: Line { number, ..span.line }, start, end };
        (start < end).then_some(Highlight { class, span })
    })
}
