//! What C++ and CUDA add to C's items and expressions.

use super::declaration::BASIC_WORDS;
use super::{Meaning, Parser};
use crate::ir::{Code, Diagnostic};
use crate::syntax::c::Step;
use crate::syntax::c::headers::not_simulated;
use crate::syntax::c::lexer::TokenKind;
use crate::syntax::c::tree::{
    Basic, Declaration, Derivation, ELEMENT, Expr, ExprKind, Initializer, Integer, Item, Specifier,
    Stmt, StmtKind, Storage, TypeName,
};
use crate::syntax::directive::Tokens;
use crate::syntax::words::has_word;
use std::rc::Rc;

pub const WORDS: &str = "true false new delete template namespace using class this virtual public \
                         private try catch throw asm static_cast reinterpret_cast const_cast";
/// The types that the library has, without their namespaces.
pub const TYPES: &str = "vector duration time_point nanoseconds microseconds milliseconds seconds \
                         high_resolution_clock steady_clock system_clock";
const CASTS: &str = "static_cast reinterpret_cast const_cast";
/// How far the parser looks for a closing bracket, to tell two readings apart.
const FARTHEST: usize = 200;

impl Parser<'_> {
    /// `None` if the item starts as one of C's would.
    pub(super) fn cpp_item(&mut self) -> Option<Step<Option<Item>>> {
        if !self.dialect.is_cpp() {
            return None;
        } else if self.at("extern") && self.kind(1) == Some(TokenKind::Text) {
            self.at += 2;
            return Some(if self.at("{") { self.open_namespace("") } else { Ok(None) });
        }
        Some(if self.eat("template") {
            self.template()
        } else if self.eat("using") {
            self.using().map(|alias| alias.map(Item::Declaration))
        } else if self.eat("namespace") {
            self.namespace()
        } else if !self.open.is_empty() && self.eat("}") {
            self.open.pop();
            Ok(Some(Item::Namespace(self.current_namespace())))
        } else {
            return None;
        })
    }

    fn current_namespace(&self) -> Rc<str> {
        self.open.last().map(|it| it.1.clone()).unwrap_or_default()
    }

    /// namespace = "namespace" ( [ name ] "{" | name "=" name ";" )
    fn namespace(&mut self) -> Step<Option<Item>> {
        let own = self.optional_name().map(|name| format!("{}::", name.text));
        if self.eat("=") {
            return self.using_namespace().map(|()| None);
        }
        self.open_namespace(&own.unwrap_or_default())
    }

    fn open_namespace(&mut self, own: &str) -> Step<Option<Item>> {
        if self.open.len() >= crate::syntax::limits::NESTING {
            return Err(self.too_deep());
        }
        self.expect("{")?;
        self.open.push((self.previous(), [&self.current_namespace(), own].concat().into()));
        Ok(Some(Item::Namespace(self.current_namespace())))
    }

    fn using_namespace(&mut self) -> Step<()> {
        let name = self.name()?;
        self.usings.push(Item::Using(format!("{}::", name.text).into()));
        self.semicolon()
    }

    /// using = "using" ( "namespace" name | name [ "=" type ] ) ";"
    pub(super) fn using(&mut self) -> Step<Option<Declaration>> {
        if self.eat("namespace") {
            return self.using_namespace().map(|()| None);
        }
        let name = self.name()?;
        if !self.eat("=") {
            let namespace = name.text.rfind(':').map(|end| name.text[..=end].into());
            self.usings.extend(namespace.map(Item::Using));
            return self.semicolon().map(|()| None);
        }
        let mut alias = self.parameter()?;
        self.names.push((name.text.clone(), Meaning::Type));
        (alias.storage, alias.declarators[0].name) = (Storage::Typedef, Some(name));
        self.semicolon().map(|()| Some(alias))
    }

    fn word(&self, ahead: usize) -> &str {
        self.tokens.get(self.at + ahead).map_or("", |token| &token.text)
    }

    /// The place just past the bracket that closes the one at `ahead`.
    fn past(&self, ahead: usize, depth_of: fn(&str) -> i32) -> usize {
        let mut depth = 0;
        let closes = |at: &usize| {
            depth += depth_of(self.word(*at));
            depth <= 0
        };
        (ahead..ahead + FARTHEST).find(closes).unwrap_or(ahead) + 1
    }

    fn past_round(&self, ahead: usize) -> usize {
        self.past(ahead, |word| i32::from(word == "(") - i32::from(word == ")"))
    }

    /// Whether the type there starts a value, as in `float(n)`, and not a cast or a declaration.
    pub(super) fn is_construction(&self, ahead: usize) -> bool {
        let word = self.word(ahead);
        let is_type = has_word(BASIC_WORDS, word) || self.meaning(word) == Meaning::Type;
        if !self.dialect.is_cpp() || !is_type {
            return false;
        }
        let angles = |word: &str| match word {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        let end =
            if self.word(ahead + 1) == "<" { self.past(ahead + 1, angles) } else { ahead + 1 };
        let declares = matches!(self.word(end + 1), "*" | "&")
            && matches!(self.word(self.past_round(end)), "[" | "(");
        self.word(end) == "{" || (self.word(end) == "(" && !declares)
    }

    /// Whether the bracket after a declared name holds a constructor's arguments, not parameters.
    pub(super) fn at_arguments(&self) -> bool {
        let starts_parameter = match self.word(1) {
            ")" | "..." | "__attribute__" => true,
            _ if self.is_type(1) => !self.is_construction(1),
            _ => self.is_name(1) && self.is_name(2),
        };
        self.dialect.is_cpp()
            && self.at("(")
            && !starts_parameter
            && self.word(self.past_round(0)) != "{"
    }

    pub(super) fn at_range_loop(&self) -> bool {
        let mut head = (2..FARTHEST).map(|ahead| self.word(ahead));
        let is_loop = self.dialect.is_cpp() && self.at("for") && self.is_type(2);
        is_loop && head.find(|word| matches!(*word, ":" | ";" | "=")) == Some(":")
    }

    /// head = "for" "(" parameter ":" expr ")"
    pub(super) fn range_head(&mut self) -> Step<(Stmt, Expr)> {
        self.expect("for (")?;
        let mut own = self.parameter()?;
        let (span, kind) = (own.span, ExprKind::Name(ELEMENT.into()));
        own.declarators[0].initializer = Some(Initializer::Value(Expr { kind, span }));
        self.names.extend(own.names().map(|name| (name.text.clone(), Meaning::Other)));
        self.expect(":")?;
        let range = self.expr()?;
        self.expect(")").map(|()| (Stmt { kind: StmtKind::Declaration(own.into()), span }, range))
    }

    /// chevrons = "<<<" assignment { "," assignment } ">>>", and then a call's bracket
    pub(super) fn chevrons(&mut self, kernel: Box<Expr>) -> Step<ExprKind> {
        let hint = "A launch is `kernel<<<blocks, threads>>>(arguments)`.";
        let open = self.previous();
        let mut ahead = (0..FARTHEST).map(|ahead| self.word(ahead));
        if ahead.find(|word| matches!(*word, ">>>" | ";")) == Some(";") {
            let message = "These chevrons are not closed by three `>`.";
            return Err(Diagnostic::error(Code::Syntax, open, message).with_hint(hint));
        }
        let shape = self.list(">>>", Self::expression)?;
        if !self.at("(") {
            return Err(self.missing("the kernel's arguments", hint));
        }
        Ok(ExprKind::Launch(kernel, shape))
    }

    /// `None` if the operand starts as one of C's would.
    pub(super) fn cpp_primary(&mut self) -> Option<Step<ExprKind>> {
        let (start, word) = (self.here(), self.peek(0).filter(|_| self.dialect.is_cpp())?);
        let takes_type = self.is_type(2) && !self.is_construction(2);
        let is_instance = self.is_name(0)
            && self.word(1) == "<"
            && (takes_type || self.meaning(word) == Meaning::Template);
        Some(match word {
            "true" | "false" => {
                let kind = ExprKind::Integer((word == "true").into(), Integer::INT);
                let ty = Declaration::of(Specifier::Basic(Basic::Bool), start);
                self.skip();
                Ok(ExprKind::Cast(ty.into(), Expr { kind, span: start }.into()))
            }
            "[" => Err(not_simulated(start, "A lambda", "Write it as a function of its own.")),
            "{" => self.initializer().map(|list| ExprKind::Braces(list.into())),
            "new" => self.allocation(),
            "delete" => {
                self.skip();
                self.eat("[ ]");
                let free = Expr { kind: ExprKind::Name("std::free".into()), span: start };
                self.operand().map(|pointer| ExprKind::Call(free.into(), vec![*pointer]))
            }
            _ if has_word(CASTS, word) => self.named_cast(),
            _ if self.is_construction(0) => self.construction().map(ExprKind::Literal),
            _ if is_instance => self.instance(),
            _ => return None,
        })
    }

    /// cast = word "<" type ">" "(" expr ")"
    fn named_cast(&mut self) -> Step<ExprKind> {
        self.skip();
        self.expect("<")?;
        let ty = self.parameter()?.into();
        self.expect(">")?;
        self.expect("(")?;
        let operand = self.expr()?.into();
        self.expect(")").map(|()| ExprKind::Cast(ty, operand))
    }

    fn construction(&mut self) -> Step<TypeName> {
        let mut ty = self.specifiers()?;
        self.initialized(&mut ty.declarators[0])?;
        ty.span = self.since(ty.span);
        Ok(ty)
    }

    /// new = "new" specifiers { "*" } { "[" expr "]" } [ initializer ]
    fn allocation(&mut self) -> Step<ExprKind> {
        self.skip();
        let mut ty = self.specifiers()?;
        let derivations = &mut ty.declarators[0].derivations;
        while self.eat("*") {
            derivations.push(Derivation::Pointer);
            self.grow(4)?;
        }
        let pointers = derivations.len();
        while self.eat("[") {
            derivations.insert(pointers, Derivation::Array(self.closed_expr("]")?));
            self.grow(4)?;
        }
        self.initialized(&mut ty.declarators[0]).map(|()| ExprKind::New(ty))
    }

    fn instance(&mut self) -> Step<ExprKind> {
        let (start, mut name) = (self.at, self.name()?);
        let arguments = self.template_arguments(&mut name)?;
        // What is followed by a name was meant as a type.
        if self.is_name(0) || self.at("&") {
            self.at = start;
            return Err(self.unknown_type());
        }
        Ok(ExprKind::Instance(name.text, arguments))
    }
}
