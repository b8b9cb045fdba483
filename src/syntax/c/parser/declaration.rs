//! Declarations. The parser must know which names are types, so it keeps their scopes.

use super::{Meaning, Parser};
use crate::ir::{Code, Diagnostic};
use crate::syntax::c::headers::{self, not_simulated};
use crate::syntax::c::lexer::TokenKind;
use crate::syntax::c::tree::{
    Basic, Declaration, Declarator, Derivation, Designator, Function, Generic, Initializer,
    Integer, Item, Mark, Name, RecordKind, Specifier, Storage, TypeName, unqualified,
};
use crate::syntax::c::{Dialect, Step};
use crate::syntax::directive::Tokens;
use crate::syntax::spelling::nearest;
use crate::syntax::words::has_word;

pub(super) const BASIC_WORDS: &str = "void _Bool char short int long signed unsigned float double";
const OTHER_WORDS: &str = "typedef static extern struct union enum __typeof__ typeof _Complex";
/// None of these changes what a correct program computes.
const QUALIFIERS: &str = "const volatile restrict inline register auto _Noreturn _Atomic";
const STORAGES: [(&str, Storage); 3] =
    [("typedef", Storage::Typedef), ("static", Storage::Static), ("extern", Storage::Extern)];
const RECORDS: [(&str, RecordKind); 2] =
    [("struct", RecordKind::Struct), ("union", RecordKind::Union)];

const MARKS: [(&str, Mark); 7] = [
    ("__global__", Mark::Global),
    ("__device__", Mark::Device),
    ("__host__", Mark::Host),
    ("__shared__", Mark::Shared),
    ("__constant__", Mark::Constant),
    ("__managed__", Mark::Managed),
    ("constexpr", Mark::Constexpr),
];

pub fn is_keyword(word: &str, dialect: Dialect) -> bool {
    [BASIC_WORDS, OTHER_WORDS, QUALIFIERS].iter().any(|list| has_word(list, word))
        || (dialect.is_cpp() && (word == "typename" || MARKS.iter().any(|mark| mark.0 == word)))
}

impl Parser<'_> {
    /// Whether a declaration or a type starts there.
    pub(super) fn is_type(&self, ahead: usize) -> bool {
        self.kind(ahead) == Some(TokenKind::Name)
            && self.peek(ahead).is_some_and(|word| {
                is_keyword(word, self.dialect) || self.meaning(word) == Meaning::Type
            })
    }

    pub(super) fn meaning(&self, word: &str) -> Meaning {
        let (own, is_standard) = (unqualified(word), word.starts_with("std::"));
        let mut known = self.names.iter().filter(|it| !is_standard || it.1 == Meaning::Type);
        match known.rfind(|name| *name.0 == *own) {
            Some(name) => name.1,
            None if self.dialect.is_cpp() && has_word(super::cpp::TYPES, own) => Meaning::Type,
            None => Meaning::Other,
        }
    }

    /// A name followed by another can only have been meant as a type.
    pub(super) fn at_unknown_type(&self) -> bool {
        let stars = (1..8).take_while(|ahead| self.peek(*ahead) == Some("*")).count();
        let declares = stars == 0 || matches!(self.peek(stars + 2), Some("=" | ";" | "," | ")"));
        self.is_name(0)
            && !self.is_type(0)
            && self.is_name(stars + 1)
            && declares
            && self.tokens[self.at + 1].span.line == self.here().line
    }

    fn declare(&mut self, declarator: &Declarator, meaning: Meaning) {
        let Some(name) = &declarator.name else { return };
        let overloads = matches!(declarator.derivations.last(), Some(Derivation::Function(_)));
        match (meaning, self.meaning(&name.text)) {
            (Meaning::Other, Meaning::Other) => {}
            (Meaning::Other, Meaning::Template) if overloads => {}
            _ => self.names.push((name.text.clone(), meaning)),
        }
    }

    /// In C++ the tag of a structure or an enumeration is a type by itself.
    fn tag(&mut self) -> Option<Name> {
        let tag = self.optional_name()?;
        self.names.extend(self.dialect.is_cpp().then(|| (tag.text.clone(), Meaning::Type)));
        Some(tag)
    }

    /// item = directive | specifiers declarator compound | declaration | ";"
    pub(super) fn item(&mut self) -> Step<Option<Item>> {
        if self.kind(0) == Some(TokenKind::Pragma) {
            return Ok(Some(Item::Directive(self.directive()?)));
        } else if self.eat(";") {
            return Ok(None);
        } else if let Some(item) = self.cpp_item() {
            return item;
        } else if !self.is_type(0) && !self.is_name(0) && !self.at("__attribute__") {
            let hint = match self.at("}") {
                true => "This `}` has no `{`.",
                false => "Statements go inside a function, such as `int main(void) { ... }`.",
            };
            return Err(self.missing("a declaration or a function", hint));
        }
        self.definition(Vec::new()).map(Some)
    }

    pub(super) fn definition(&mut self, generics: Vec<Generic>) -> Step<Item> {
        let head = self.declarators()?;
        if self.dialect.is_cpp() && self.at("->") {
            let hint = "Write the type in place of `auto`.";
            return Err(not_simulated(self.here(), "A type after a function's parameters", hint));
        }
        if let Some(first) = head.declarators.first().filter(|_| !generics.is_empty()) {
            self.declare(first, Meaning::Template);
        }
        let (Some(Derivation::Function(parameters)), true) =
            (head.declarators.first().and_then(|it| it.derivations.last()), self.at("{"))
        else {
            self.semicolon()?;
            return Ok(Item::Declaration(head));
        };
        let outside = self.names.len();
        parameters
            .iter()
            .for_each(|parameter| self.declare(&parameter.declarators[0], Meaning::Other));
        let body = self.compound();
        self.names.truncate(outside);
        Ok(Item::Function(Function { head, body: body?, generics }.into()))
    }

    /// declaration = specifiers [ declarator [ "=" initializer ] { "," ... } ] ";"
    pub(super) fn declaration(&mut self) -> Step<Declaration> {
        let declaration = self.declarators()?;
        self.semicolon().map(|()| declaration)
    }

    fn declarators(&mut self) -> Step<Declaration> {
        self.declaring(|parser, declaration, is_constant| {
            while !(parser.at(";") && declaration.declarators.is_empty()) {
                let mut declarator = parser.declarator(is_constant)?;
                if declarator.name.is_none() {
                    parser.name()?;
                }
                let is_type = declaration.storage == Storage::Typedef;
                parser.declare(&declarator, if is_type { Meaning::Type } else { Meaning::Other });
                parser.initialized(&mut declarator)?;
                declaration.declarators.push(declarator);
                if !parser.eat(",") {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Reads any initializer: after `=` or, in C++, in brackets of either kind.
    pub(super) fn initialized(&mut self, declarator: &mut Declarator) -> Step<()> {
        let is_function = matches!(declarator.derivations.last(), Some(Derivation::Function(_)));
        let is_direct = self.dialect.is_cpp() && !is_function;
        if self.eat("=") || (is_direct && self.at("{")) {
            declarator.initializer = Some(self.initializer()?);
        } else if is_direct && self.eat("(") {
            let items = self.list(")", |it| Ok((Vec::new(), it.initializer()?)))?;
            declarator.initializer = Some(Initializer::List(items));
            declarator.is_constructed = true;
        }
        Ok(())
    }

    /// member = specifiers [ declarator { "," declarator } ] ";"
    fn member(&mut self) -> Step<Declaration> {
        let member = self.declaring(|parser, member, _| {
            while !parser.at(";") && (member.declarators.is_empty() || parser.eat(",")) {
                let mut declarator = parser.declarator(false)?;
                if parser.dialect.is_cpp() {
                    let is_method =
                        matches!(declarator.derivations.last(), Some(Derivation::Function(_)));
                    if is_method || member.storage == Storage::Static || parser.at("(") {
                        return Err(headers::class(parser.since(member.span)));
                    }
                    parser.initialized(&mut declarator)?;
                }
                member.declarators.push(declarator);
            }
            Ok(())
        })?;
        if self.at(":") {
            return Err(not_simulated(self.here(), "A bit-field", "Use a whole `int`."));
        }
        self.semicolon().map(|()| member)
    }

    /// parameter = specifiers declarator
    pub(super) fn parameter(&mut self) -> Step<Declaration> {
        self.declaring(|parser, parameter, is_constant| {
            parameter.declarators.push(parser.declarator(is_constant)?);
            Ok(())
        })
    }

    /// The specifiers alone, as a type.
    pub(super) fn specifiers(&mut self) -> Step<TypeName> {
        let bare = |_: &mut Self, it: &mut Declaration, _| {
            it.declarators.push(Declarator::default());
            Ok(())
        };
        self.declaring(bare).map(Box::new)
    }

    /// type = "(" specifiers declarator ")"
    pub(super) fn type_name(&mut self) -> Step<TypeName> {
        self.expect("(")?;
        let ty = self.parameter()?;
        self.expect(")").map(|()| ty.into())
    }

    /// Reads the specifiers. `rest` reads the declarators, and is told whether they are `const`.
    fn declaring(
        &mut self,
        rest: fn(&mut Self, &mut Declaration, bool) -> Step<()>,
    ) -> Step<Declaration> {
        self.nested(|parser| {
            let (span, mut words) = (parser.here(), Vec::new());
            let outer = std::mem::take(&mut parser.marks);
            let (mut storage, mut specifier, mut is_constant) = (Storage::Plain, None, false);
            loop {
                is_constant |= parser.qualifiers();
                let word = parser.token().map_or("", |token| &token.text);
                if let Some(found) = parser.eat_one_of(&STORAGES) {
                    storage = found;
                } else if has_word(BASIC_WORDS, word) {
                    words.push(word);
                    parser.skip();
                } else if word == "_Complex" {
                    return Err(parser.missing("a type", ""));
                } else if specifier.is_some() || !words.is_empty() {
                    break;
                } else {
                    specifier = Some(parser.specifier()?);
                }
            }
            let specifier = specifier.unwrap_or_else(|| Specifier::Basic(basic(&words)));
            let mut declaration = Declaration {
                storage,
                declarators: Vec::new(),
                ..Declaration::of(specifier, span)
            };
            rest(parser, &mut declaration, is_constant)?;
            declaration.span = parser.since(span);
            declaration.marks = std::mem::replace(&mut parser.marks, outer);
            parser.grow(2).map(|()| declaration)
        })
    }

    /// Skips qualifiers and attributes, and says whether `const` was among them.
    fn qualifiers(&mut self) -> bool {
        let mut is_constant = false;
        loop {
            if self.eat("__attribute__") || self.eat("_Alignas") {
                self.skip_brackets();
            } else if self.dialect.is_cpp() && self.at("auto") {
                return is_constant;
            } else if self.dialect.is_cpp() && self.eat("typename") {
                continue;
            } else if let Some(mark) =
                self.dialect.is_cpp().then(|| self.eat_one_of(&MARKS)).flatten()
            {
                is_constant |= mark == Mark::Constexpr;
                self.marks.push(mark);
            } else if self.peek(0).is_some_and(|word| has_word(QUALIFIERS, word)) {
                is_constant |= self.at("const");
                self.skip();
            } else {
                return is_constant;
            }
        }
    }

    /// specifier = record | enum | "typeof" "(" expr ")" | name, or nothing, which means `int`
    fn specifier(&mut self) -> Step<Specifier> {
        if let Some(kind) = self.eat_one_of(&RECORDS) {
            self.qualifiers();
            let tag = self.tag();
            if self.dialect.is_cpp() && self.at(":") {
                return Err(headers::class(self.here()));
            }
            let mut members = self.eat("{").then(Vec::new);
            while let Some(members) = members.as_mut().filter(|_| !self.eat("}")) {
                if self.dialect.is_cpp() && (self.at("~") || self.at("template")) {
                    return Err(headers::class(self.here()));
                } else if !self.is_type(0) && !self.at_unknown_type() {
                    return Err(self.missing("a member's type", "Close the structure with `};`."));
                }
                members.push(self.member()?);
            }
            Ok(Specifier::Record { kind, tag, members })
        } else if self.eat("enum") {
            self.enumeration()
        } else if self.eat("auto") {
            Ok(Specifier::Auto)
        } else if self.eat("typeof (") || self.eat("__typeof__ (") {
            let operand = self.expr()?.into();
            self.expect(")").map(|()| Specifier::TypeOf(operand))
        } else if self.is_type(0) {
            self.type_by_name()
        } else if self.is_name(0)
            && (self.at_unknown_type() || matches!(self.peek(1), Some("*" | "&" | "<")))
        {
            Err(self.unknown_type())
        } else if self.kind(0) == Some(TokenKind::Text) {
            Err(headers::is_cpp("extern \"C\"", self.here()))
        } else {
            Ok(Specifier::Basic(Basic::Integer(Integer::INT)))
        }
    }

    /// enum = "enum" [ "class" ] [ name ] [ ":" specifiers ] [ "{" name [ "=" value ] { "," ... } "}" ]
    fn enumeration(&mut self) -> Step<Specifier> {
        let is_scoped = self.dialect.is_cpp() && (self.eat("class") || self.eat("struct"));
        let tag = self.tag();
        if self.dialect.is_cpp() && self.eat(":") {
            self.specifiers()?;
        }
        let constant =
            |it: &mut Self| Ok((it.name()?, it.eat("=").then(|| it.expression()).transpose()?));
        let mut constants = if self.eat("{") { self.list("}", constant)? } else { Vec::new() };
        if let Some(tag) = tag.as_ref().filter(|_| is_scoped) {
            constants
                .iter_mut()
                .for_each(|(it, _)| it.text = format!("{}::{}", tag.text, it.text).into());
        }
        Ok(Specifier::Enum(tag, constants))
    }

    pub(super) fn unknown_type(&self) -> Diagnostic {
        let word = self.peek(0).unwrap_or_default();
        headers::unknown(word, self.here(), self.dialect).unwrap_or_else(|| {
            let known = BASIC_WORDS.split(' ').chain(self.names.iter().map(|name| &*name.0));
            let near = || nearest(word, known).map(|near| format!("Did you mean `{near}`?"));
            let hint = headers::include_hint(word).or_else(near);
            Diagnostic::error(Code::Syntax, self.here(), format!("`{word}` is not a type."))
                .with_hint(hint.as_deref().unwrap_or("Define it first, with `typedef`."))
        })
    }

    /// declarator = { "*" } [ name | "(" declarator ")" ] { "[" [ expr ] "]" | "(" parameters ")" }
    fn declarator(&mut self, mut is_constant: bool) -> Step<Declarator> {
        self.nested(|parser| {
            let mut derivations = Vec::new();
            while parser.eat("*") {
                is_constant = parser.qualifiers();
                derivations.push(Derivation::Pointer);
                parser.grow(4)?;
            }
            if parser.at("&") && !parser.dialect.is_cpp() {
                return Err(headers::is_cpp("&", parser.here()));
            } else if parser.eat("&") || (parser.dialect.is_cpp() && parser.eat("&&")) {
                parser.qualifiers();
                derivations.push(Derivation::Reference);
            }
            let is_bracketed = parser.at("(") && !parser.is_type(1) && parser.peek(1) != Some(")");
            let mut inner = if is_bracketed && parser.eat("(") {
                let inner = parser.declarator(is_constant)?;
                parser.expect(")").map(|()| inner)?
            } else {
                Declarator { name: parser.optional_name(), is_constant, ..Declarator::default() }
            };
            let pointers = derivations.len();
            while let Some(suffix) = parser.suffix()? {
                derivations.insert(pointers, suffix);
                parser.grow(4)?;
            }
            parser.qualifiers();
            derivations.append(&mut inner.derivations);
            Ok(Declarator { derivations, ..inner })
        })
    }

    fn suffix(&mut self) -> Step<Option<Derivation>> {
        if self.eat("[") {
            while self.qualifiers() || self.eat("static") {}
            let length = if self.eat("* ]") { None } else { self.closed_expr("]")? };
            return Ok(Some(Derivation::Array(length)));
        } else if self.eat("( void )") {
            return Ok(Some(Derivation::Function(Vec::new())));
        } else if self.at_arguments() || !self.eat("(") {
            return Ok(None);
        }
        let parameter = |it: &mut Self| match it.eat("...") {
            true => Ok(None),
            false if it.is_type(0) || it.is_name(0) => {
                let mut parameter = it.parameter()?;
                if it.dialect.is_cpp() && it.at("=") {
                    it.initialized(&mut parameter.declarators[0])?;
                }
                Ok(Some(parameter))
            }
            false => Err(it.missing("a parameter", "Calls go inside a function, such as `main`.")),
        };
        Ok(Some(Derivation::Function(self.list(")", parameter)?.into_iter().flatten().collect())))
    }

    /// initializer = assignment | "{" [ designation ] initializer { "," ... } [ "," ] "}"
    pub(super) fn initializer(&mut self) -> Step<Initializer> {
        if !self.eat("{") {
            return self.expression().map(Initializer::Value);
        }
        let item = |it: &mut Self| Ok((it.designation()?, it.initializer()?));
        self.nested(|parser| {
            let items = parser.list("}", item)?;
            parser.grow(2).map(|()| Initializer::List(items))
        })
    }

    /// designation = { "[" expr "]" | "." name } "="
    fn designation(&mut self) -> Step<Vec<Designator>> {
        let mut path = Vec::new();
        loop {
            if self.eat("[") {
                path.push(Designator::Index(self.expr()?));
                self.expect("]")?;
            } else if self.eat(".") {
                path.push(Designator::Member(self.name()?));
            } else if path.is_empty() {
                return Ok(path);
            } else {
                return self.expect("=").map(|()| path);
            }
        }
    }
}

/// `long double` is `double`, as it is on a GPU.
fn basic(words: &[&str]) -> Basic {
    let has = |word| words.contains(&word);
    let others = [
        ("void", Basic::Void),
        ("_Bool", Basic::Bool),
        ("float", Basic::Float),
        ("double", Basic::Double),
    ];
    let sizes = [("char", 1), ("short", 2), ("long", 8)];
    let bytes = sizes.iter().find(|size| has(size.0)).map_or(4, |size| size.1);
    let integer = Basic::Integer(Integer { bytes, signed: !has("unsigned") });
    others.iter().find(|other| has(other.0)).map_or(integer, |other| other.1)
}
