//! Expressions, by precedence climbing. The height of every tree is bounded here.

use super::{Cursor, Parse};
use crate::ir::Comparison;
use crate::syntax::directive::Tokens;
use crate::syntax::fortran::lexer::TokenKind;
use crate::syntax::fortran::limits;
use crate::syntax::fortran::tree::{Argument, Counter, Expr, ExprKind, Operator, Triplet};

const NOT: u8 = 4;
const SIGN: u8 = 7;
const POWER: u8 = 9;

/// An operator and how tightly it binds. `None` is one that the program defines.
fn binary_operator(text: &str) -> Option<(Option<Operator>, u8)> {
    let compare = |comparison| (Operator::Compare(comparison), 5);
    let (operator, precedence) = match text {
        ".eqv." => (Operator::Equivalent, 1),
        ".neqv." | ".xor." => (Operator::NotEquivalent, 1),
        ".or." => (Operator::Or, 2),
        ".and." => (Operator::And, 3),
        "==" | ".eq." => compare(Comparison::Equal),
        "/=" | ".ne." => compare(Comparison::NotEqual),
        "<" | ".lt." => compare(Comparison::Less),
        "<=" | ".le." => compare(Comparison::LessOrEqual),
        ">" | ".gt." => compare(Comparison::Greater),
        ">=" | ".ge." => compare(Comparison::GreaterOrEqual),
        "//" => (Operator::Concatenate, 6),
        "+" => (Operator::Add, SIGN),
        "-" => (Operator::Subtract, SIGN),
        "*" => (Operator::Multiply, 8),
        "/" => (Operator::Divide, 8),
        "**" => (Operator::Power, POWER),
        ".not." | ".true." | ".false." => return None,
        _ => return (text.starts_with('.') && text.ends_with('.')).then_some((None, 0)),
    };
    Some((Some(operator), precedence))
}

const DEFINED_OPERATOR: ExprKind = ExprKind::Unsupported("An operator defined by the program");

impl Cursor<'_> {
    pub fn expr(&mut self) -> Parse<Expr> {
        self.binary(0)
    }

    /// An expression that stops before `*` or `/`.
    pub fn term(&mut self) -> Parse<Expr> {
        self.binary(POWER)
    }

    /// Notes that the tree built so far sinks by `levels`.
    fn sink(&mut self, levels: u32) -> Parse<()> {
        self.deepest += levels;
        if self.deepest <= limits::EXPRESSION_DEPTH {
            return Ok(());
        }
        let message = "This expression is too long, or too deeply bracketed.";
        Err(limits::exceeded(self.here(), message, "Compute it in several statements."))
    }

    /// Reads something that hangs `levels` below the node being built.
    fn below<T>(&mut self, levels: u32, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let (depth, deepest) = (self.depth, self.deepest);
        self.deepest = depth;
        self.depth += levels;
        let result = self.sink(levels).and_then(|()| read(self));
        (self.depth, self.deepest) = (depth, deepest.max(self.deepest));
        result
    }

    /// binary = unary { operator binary }
    fn binary(&mut self, weakest: u8) -> Parse<Expr> {
        self.below(0, |cursor| {
            let mut left = cursor.unary(weakest)?;
            while let Some((operator, precedence)) = cursor.peek(0).and_then(binary_operator) {
                if precedence < weakest || (cursor.at("/") && cursor.peek(1) == Some(")")) {
                    break;
                }
                cursor.sink(1)?;
                cursor.skip();
                let right = cursor.operand(POWER.min(precedence + 1))?;
                let span = left.span.to(right.span);
                let kind = match operator {
                    Some(operator) => ExprKind::Binary(operator, Box::new(left), right),
                    None => DEFINED_OPERATOR,
                };
                left = Expr { span, kind };
            }
            Ok(left)
        })
    }

    fn operand(&mut self, weakest: u8) -> Parse<Box<Expr>> {
        self.below(1, |cursor| cursor.binary(weakest).map(Box::new))
    }

    /// unary = ( "+" | "-" | ".not." ) binary | primary
    ///
    /// A sign may follow an operator, as in `a * -b`, which compilers accept.
    fn unary(&mut self, weakest: u8) -> Parse<Expr> {
        let start = self.here();
        let (operator, precedence) = match self.peek(0) {
            Some("+") => (Operator::Add, weakest.max(SIGN + 1)),
            Some("-") => (Operator::Subtract, weakest.max(SIGN + 1)),
            Some(".not.") => (Operator::Not, NOT),
            _ => return self.primary(),
        };
        self.skip();
        let kind = ExprKind::Unary(operator, self.operand(precedence)?);
        Ok(Expr { span: self.since(start), kind })
    }

    /// primary = literal | reference | constructor | "(" ... ")"
    fn primary(&mut self) -> Parse<Expr> {
        let start = self.here();
        let quoted = self.peek(1).is_some_and(|next| next.starts_with(['\'', '"']));
        let kind = if quoted && matches!(self.peek(0), Some("b" | "o" | "z")) {
            self.bit_pattern()?
        } else if self.at_name() {
            return self.reference();
        } else if self.eat("[") {
            self.below(limits::LIST_DEPTH, |cursor| cursor.constructor("]"))?
        } else if self.eat("( /") {
            self.below(limits::LIST_DEPTH, |cursor| cursor.constructor("/ )"))?
        } else if self.at("(") {
            self.below(limits::GROUP_DEPTH, |cursor| cursor.bracketed(Self::group))?
        } else {
            self.literal()?
        };
        Ok(Expr { span: self.since(start), kind })
    }

    /// A binary, octal or hexadecimal constant, as the same integer in decimal.
    fn bit_pattern(&mut self) -> Parse<ExprKind> {
        let radix = match self.peek(0) {
            Some("b") => 2,
            Some("o") => 8,
            _ => 16,
        };
        self.skip();
        let number = u64::from_str_radix(&unquote(self.peek(0).unwrap_or("''")), radix);
        let number = number.map_err(|_| {
            self.error(format!("This is not a number in base {radix}."), "Check its digits.")
        })?;
        self.skip();
        Ok(ExprKind::Integer(
            if number > i32::MAX as u64 {
                format!("{}_8", number as i64)
            } else {
                number.to_string()
            }
            .into(),
        ))
    }

    pub fn literal(&mut self) -> Parse<ExprKind> {
        let kind = match self.token().map(|token| (token.kind, &token.text)) {
            Some((TokenKind::Integer, text)) => ExprKind::Integer(text.clone()),
            Some((TokenKind::Real, text)) => ExprKind::Real(text.clone()),
            Some((TokenKind::Text, text)) => ExprKind::Text(unquote(text).into()),
            _ if self.at(".true.") => ExprKind::Logical(true),
            _ if self.at(".false.") => ExprKind::Logical(false),
            _ if matches!(self.peek(0).and_then(binary_operator), Some((None, _))) => {
                self.skip();
                return self.operand(POWER).map(|_| DEFINED_OPERATOR);
            }
            _ => return Err(self.missing("a value", "Write a number, a name or an expression.")),
        };
        self.skip();
        Ok(kind)
    }

    /// reference = name { arguments | "%" name }
    pub fn reference(&mut self) -> Parse<Expr> {
        let name = self.name()?;
        let start = name.span;
        let mut reference = Expr { span: start, kind: ExprKind::Name(name) };
        while self.at("(") || self.at("%") {
            self.sink(1)?;
            let kind = match self.eat("%") {
                true => ExprKind::Member(Box::new(reference), self.name()?),
                false => ExprKind::Apply(Box::new(reference), self.arguments()?),
            };
            reference = Expr { span: self.since(start), kind };
        }
        if self.at("[") {
            let hint = "Subscripts go in round brackets, as in `a(i)`.";
            return Err(self.error("Square brackets do not pick an element in Fortran.", hint));
        }
        Ok(reference)
    }

    /// arguments = "(" [ argument { "," argument } ] ")"
    pub fn arguments(&mut self) -> Parse<Vec<Argument>> {
        if self.eat("( )") {
            return Ok(Vec::new());
        }
        self.below(limits::LIST_DEPTH, |cursor| cursor.bracketed(|it| it.list(Self::argument)))
    }

    /// argument = [ name "=" ] ( bound | [ bound ] ":" [ bound ] [ ":" expr ] )
    pub fn argument(&mut self) -> Parse<Argument> {
        let keyword =
            if self.at_name() && self.peek(1) == Some("=") { self.optional_name() } else { None };
        self.at += usize::from(keyword.is_some());
        let start = self.here();
        let first = if self.at(":") || self.at("::") { None } else { Some(self.bound()?) };
        let value = match first {
            Some(value) if !self.at(":") && !self.at("::") => value,
            _ => {
                let kind = ExprKind::Range(self.triplet(first)?);
                Expr { span: self.since(start), kind }
            }
        };
        Ok(Argument { keyword, value })
    }

    fn triplet(&mut self, first: Option<Expr>) -> Parse<Box<Triplet>> {
        let mut triplet = Box::new(Triplet { first, ..Triplet::default() });
        if self.eat(":") && !matches!(self.peek(0), Some(":" | "," | ")")) {
            triplet.last = Some(self.bound()?);
        }
        if self.eat(":") || self.eat("::") {
            triplet.step = Some(self.expr()?);
        }
        Ok(triplet)
    }

    /// bound = "*" | expr
    pub fn bound(&mut self) -> Parse<Expr> {
        match self.eat("*") {
            true => Ok(Expr { span: self.previous(), kind: ExprKind::Star }),
            false => self.expr(),
        }
    }

    /// group = expr | expr "," expr | expr { "," expr } "," counter
    fn group(&mut self) -> Parse<ExprKind> {
        let mut items = vec![self.expr()?];
        while self.eat(",") {
            if self.at_name() && self.peek(1) == Some("=") {
                return Ok(ExprKind::ImpliedDo(items, self.counter(",")?));
            }
            items.push(self.expr()?);
        }
        match items.len() {
            1 => Ok(ExprKind::Bracketed(Box::new(items.remove(0)))),
            2 => Ok(ExprKind::Unsupported("A complex number")),
            _ => Err(self.missing("a loop such as `i = 1, n`", "A list of values goes in `[ ]`.")),
        }
    }

    /// counter = name "=" expr separator expr [ separator expr ]
    pub fn counter(&mut self, separator: &str) -> Parse<Box<Counter>> {
        let variable = self.name()?;
        self.expect("=")?;
        let first = self.expr()?;
        self.expect(separator)?;
        let last = self.expr()?;
        let step = if self.eat(separator) { Some(self.expr()?) } else { None };
        Ok(Box::new(Counter { variable, first, last, step }))
    }

    /// constructor = [ type "::" ] [ expr { "," expr } ] close
    fn constructor(&mut self, close: &str) -> Parse<ExprKind> {
        let ty = self.type_prefix()?.map(Box::new);
        let items =
            if ty.is_some() && self.at(&close[..1]) { Vec::new() } else { self.list(Self::expr)? };
        if !self.eat(close) {
            let what = format!("`{}`", close.replace(' ', ""));
            return Err(self.missing(&what, "Close the list, and put commas between its values."));
        }
        Ok(ExprKind::Constructor(ty, items))
    }
}

fn unquote(text: &str) -> String {
    let (quote, rest) = text.split_at(1);
    rest.strip_suffix(quote).unwrap_or(rest).replace(&quote.repeat(2), quote)
}
