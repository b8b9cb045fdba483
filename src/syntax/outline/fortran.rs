//! The outline of a Fortran parse tree.

use super::tokens::tokens;
use super::{Array, Block, Body, Directive, Kind, Lines, Node, Outline, Spelling};
use crate::ir::{Comparison, Severity, Span};
use crate::syntax::directive::{DirectiveKind, Standard};
use crate::syntax::fortran::tree::{
    self, Arm, Attribute, BaseType, Construct, ConstructKind, Expr, ExprKind, Head, IoVerb, Name,
    Operator, Stmt, StmtKind, Unit, UnitKind, split_specification,
};
use crate::syntax::words::is_name_letter;
use crate::syntax::{Language, fortran};
use std::ops::Range;

pub const SPELLING: Spelling = Spelling {
    sentinel: "!$",
    continuation: "&",
    repeats_sentinel: true,
    longest_line: 132,
    loop_word: "do",
    closes_constructs: true,
    region: |sentinel, name, clauses| {
        [vec![format!("{sentinel} {name} {clauses}")], vec![format!("{sentinel} end {name}")]]
    },
    frame: |counter, period, items| {
        let test = format!("if (mod({counter}, {period}) == 0) then");
        vec![test, format!("  print *, {counter}, {items}"), "end if".into()]
    },
};

pub fn read(outline: &mut Outline) {
    let parsed = fortran::parse(0, &outline.lines.text);
    outline.tokens = tokens(&outline.lines.text, &parsed.highlights);
    if parsed.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        return;
    }
    let mut files = vec![(outline.lines.text.as_str(), parsed.units)];
    for (file, source) in outline.sources.iter().enumerate() {
        if file != outline.file && Language::of_file(&outline.sources, file).is_some() {
            files.push((&source.text, fortran::parse(0, &source.text).units));
        }
    }
    let mut launchers = Launchers { names: Vec::new(), standard: None };
    while files.iter().any(|(text, units)| launchers.find_one(text, units)) {}
    let modules: Vec<_> = files.iter().flat_map(|(_, units)| units).collect();
    let standard = launchers.standard.unwrap_or(outline.standard);
    outline.bodies = bodies(Reader { outline, launchers }, &files[0].1, &modules);
    outline.standard = standard;
    for (unit, _) in procedures(&files[0].1) {
        unit.body.iter().for_each(|it| directives(&outline.lines, it, &mut outline.directives));
    }
    outline.directives.sort_by_key(|directive| directive.lines.start);
}

fn directives(lines: &Lines, stmt: &Stmt, found: &mut Vec<Directive>) {
    match &stmt.kind {
        StmtKind::Directive(it) => found.push(directive(lines, it, stmt.span)),
        StmtKind::Construct(construct) => {
            found.extend(construct.directive().map(|it| directive(lines, it, stmt.span)));
            inner(construct).for_each(|stmt| directives(lines, stmt, found));
        }
        _ => {}
    }
}

fn directive(lines: &Lines, directive: &tree::Directive, whole: Span) -> Directive {
    Directive::read(lines, directive, whole, |it| Some(it.root()?.to_string()))
}

/// The main program and every procedure, each with the units that it is inside.
fn procedures(top: &[Unit]) -> Vec<(&Unit, Vec<&Unit>)> {
    let mut units: Vec<(&Unit, Vec<&Unit>)> = top.iter().map(|unit| (unit, Vec::new())).collect();
    let mut next = 0;
    while let Some((unit, hosts)) = units.get(next).cloned() {
        units.extend(unit.procedures.iter().map(|inner| (inner, [&hosts[..], &[unit]].concat())));
        next += 1;
    }
    units.retain(|(unit, _)| unit.header.kind != UnitKind::Module);
    units
}

/// The procedures known to launch kernels.
struct Launchers {
    names: Vec<String>,
    standard: Option<Standard>,
}

impl Launchers {
    fn find_one(&mut self, text: &str, top: &[Unit]) -> bool {
        let found = procedures(top).into_iter().map(|(unit, _)| unit).find(|unit| {
            !self.names.iter().any(|name| **name == *unit.header.name.key)
                && unit.body.iter().any(|stmt| self.launches(text, stmt))
        });
        let Some(unit) = found else { return false };
        self.standard = self.standard.or(unit.body.iter().find_map(kernel_standard));
        self.names.push(unit.header.name.key.to_string());
        true
    }

    fn launches(&self, text: &str, stmt: &Stmt) -> bool {
        let names_one = |span: Span| {
            // A name in a message or a comment calls nothing.
            let lines = text.get(span.bytes()).unwrap_or_default().lines();
            let code = lines.flat_map(|line| line.split(['\'', '"']).step_by(2));
            let code = code.filter_map(|code| code.split('!').next());
            code.flat_map(|code| code.split(|it| !is_name_letter(it)))
                .any(|word| self.names.iter().any(|name| name.eq_ignore_ascii_case(word)))
        };
        match &stmt.kind {
            StmtKind::Construct(construct) => {
                is_kernel(construct)
                    || construct.arms.iter().any(|arm| names_one(arm.opening))
                    || inner(construct).any(|stmt| self.launches(text, stmt))
            }
            _ => names_one(stmt.span),
        }
    }
}

fn kernel_standard(stmt: &Stmt) -> Option<Standard> {
    let StmtKind::Construct(construct) = &stmt.kind else { return None };
    let own = construct.directive().filter(|_| is_kernel(construct));
    own.map(|it| it.standard).or_else(|| inner(construct).find_map(kernel_standard))
}

fn bodies(reader: Reader, top: &[Unit], modules: &[&Unit]) -> Vec<Body> {
    let units = procedures(top);
    let bodies = units.iter().filter_map(|(unit, hosts)| {
        let opening = unit.specification.last().map_or(unit.opening, |last| last.span);
        let scopes = hosts.iter().chain([unit]);
        Some(Body {
            is_main: unit.header.kind == UnitKind::Program,
            lines: reader.lines(unit.opening.to(unit.end?)),
            arrays: scopes.fold(Vec::new(), |arrays, scope| declare(arrays, scope, modules)),
            scopes: Vec::new(),
            block: reader.block(opening, &unit.body, unit.contains.or(unit.end)?),
        })
    });
    bodies.collect()
}

/// Adds the arrays that a unit takes from the program's modules and those it declares, which hide
/// any outer names.
fn declare(mut arrays: Vec<Array>, unit: &Unit, modules: &[&Unit]) -> Vec<Array> {
    for stmt in &unit.specification {
        match &stmt.kind {
            StmtKind::Use(used) => {
                let Some(module) = modules.iter().find(|it| it.header.name.key == used.module.key)
                else {
                    continue;
                };
                arrays.extend(declare(Vec::new(), module, &[]).into_iter().filter_map(|it| {
                    let is_it = |name: &Name| name.key.eq_ignore_ascii_case(&it.name);
                    match used.names.iter().find(|(_, name)| is_it(name)) {
                        Some((local, _)) => {
                            let summary = it.sample.as_ref().and_then(|it| it.split('(').next());
                            Some(array(local, summary))
                        }
                        None => (!used.only).then_some(it),
                    }
                }));
            }
            StmtKind::Declaration(declaration) => {
                let shape = declaration.attributes.iter().find_map(|attribute| match attribute {
                    Attribute::Dimension(shape) => Some(shape),
                    _ => None,
                });
                let constant =
                    declaration.attributes.iter().any(|it| matches!(it, Attribute::Parameter));
                let summary = match declaration.ty.as_ref().map(|ty| ty.base) {
                    Some(BaseType::Logical) => Some("count"),
                    Some(BaseType::Integer | BaseType::Real | BaseType::DoublePrecision) | None => {
                        Some("maxval")
                    }
                    Some(_) => None,
                };
                for entity in &declaration.entities {
                    let shape = entity.dimensions.as_ref().or(shape).filter(|_| !constant);
                    if shape.is_some() || declaration.ty.is_some() {
                        arrays.retain(|array| !array.name.eq_ignore_ascii_case(&entity.name.key));
                    }
                    // An array of assumed size cannot be named whole.
                    let is_sized = |shape: &&Vec<tree::Argument>| {
                        !shape.iter().any(|it| matches!(it.value.kind, ExprKind::Star))
                    };
                    arrays.extend(shape.filter(is_sized).map(|_| array(&entity.name, summary)));
                }
            }
            _ => {}
        }
    }
    arrays
}

/// `summary` is the intrinsic that makes one number of it.
fn array(name: &Name, summary: Option<&str>) -> Array {
    let sample = summary.map(|summary| format!("{summary}({name})"));
    Array { name: name.to_string(), whole: name.to_string(), sample }
}

struct Reader<'a> {
    outline: &'a Outline,
    launchers: Launchers,
}

impl Reader<'_> {
    fn lines(&self, span: Span) -> Range<usize> {
        self.outline.lines.holding(&span.bytes())
    }

    fn block(&self, opening: Span, statements: &[Stmt], closing: Span) -> Block {
        let start = if opening.bytes().is_empty() { 0 } else { self.lines(opening).end };
        let range = start..self.lines(closing).start;
        let indent = self.outline.indent_of(&range, self.lines(opening).start);
        Block {
            lines: range,
            indent,
            has_gaps: true,
            nodes: statements.iter().map(|stmt| self.node(stmt)).collect(),
        }
    }

    fn node(&self, stmt: &Stmt) -> Node {
        let (kind, blocks) = match &stmt.kind {
            StmtKind::Construct(construct) => self.construct(construct, stmt.span),
            StmtKind::Directive(directive) => {
                (Kind::of_update(directive).unwrap_or(Kind::Plain), Vec::new())
            }
            StmtKind::Guarded(head, inner) => {
                (frame(head, std::slice::from_ref(inner)).unwrap_or(Kind::Plain), Vec::new())
            }
            _ => (Kind::Plain, Vec::new()),
        };
        let (launches, jumps) =
            (self.launchers.launches(&self.outline.lines.text, stmt), leaves(stmt, &[]));
        Node { lines: self.lines(stmt.span), kind, blocks, launches, jumps, needed_until: 0 }
    }

    fn construct(&self, construct: &Construct, whole: Span) -> (Kind, Vec<Block>) {
        let first = &construct.arms[0];
        let kind = match (&first.head, construct.kind) {
            (Head::Directive(it), _) if is_kernel(construct) => {
                return (Kind::Kernel(directive(&self.outline.lines, it, whole)), Vec::new());
            }
            (Head::Directive(it), _) if it.kind == DirectiveKind::Data => {
                Kind::Region(directive(&self.outline.lines, it, whole))
            }
            (Head::Counted(counter), _) => {
                Kind::Loop { counter: Some(counter.variable.to_string()) }
            }
            (Head::While(_) | Head::Forever, _) => Kind::Loop { counter: None },
            (Head::Block | Head::Associate(_), _) => Kind::Scope,
            (head, ConstructKind::If) if construct.arms.len() == 1 => {
                frame(head, &first.body).unwrap_or(Kind::Plain)
            }
            (_, ConstructKind::If | ConstructKind::Select) => Kind::Plain,
            _ => return (Kind::Plain, Vec::new()),
        };
        let closings =
            construct.arms[1..].iter().map(|arm| Some(arm.opening)).chain([construct.end]);
        let blocks =
            construct.arms.iter().zip(closings).filter_map(|(arm, closing)| self.arm(arm, closing));
        (kind, blocks.collect())
    }

    fn arm(&self, arm: &Arm, closing: Option<Span>) -> Option<Block> {
        match (&arm.head, closing) {
            (Head::Select(_), _) => None,
            (Head::Block, _) => {
                let (declarations, body) = split_specification(&arm.body);
                Some(self.block(
                    declarations.last().map_or(arm.opening, |last| last.span),
                    body,
                    closing?,
                ))
            }
            (_, Some(closing)) => Some(self.block(arm.opening, &arm.body, closing)),
            // A loop that ends on a labelled statement is closed by that statement.
            (_, None) => {
                arm.body.split_last().map(|(last, body)| self.block(arm.opening, body, last.span))
            }
        }
    }
}

fn inner(construct: &Construct) -> impl Iterator<Item = &Stmt> {
    construct.arms.iter().flat_map(|arm| &arm.body)
}

fn is_kernel(construct: &Construct) -> bool {
    use DirectiveKind::{Combined, Compute};
    matches!(construct.kind, ConstructKind::Directive(Compute(_) | Combined(_)))
}

/// Whether a jump in `stmt` goes anywhere but to one of the constructs `within`, or inside itself.
fn leaves(stmt: &Stmt, within: &[&Construct]) -> bool {
    let is_target = |construct: &Construct, name: &Option<Name>| match name {
        Some(name) => construct.name.as_ref().is_some_and(|own| own.key == name.key),
        None => construct.kind == ConstructKind::Do,
    };
    match &stmt.kind {
        StmtKind::Return | StmtKind::Goto(_) => true,
        StmtKind::Exit(name) | StmtKind::Cycle(name) => {
            !within.iter().any(|it| is_target(it, name))
        }
        StmtKind::Guarded(_, inner) => leaves(inner, within),
        StmtKind::Construct(construct) => {
            let within = [within, &[construct]].concat();
            inner(construct).any(|stmt| leaves(stmt, &within))
        }
        _ => false,
    }
}

/// `if (mod(counter, period) == 0)`, around output and nothing else but updates.
fn frame(head: &Head, body: &[Stmt]) -> Option<Kind> {
    let writes = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Io(io) if io.verb == IoVerb::Write);
    let updates = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Directive(it) if Kind::of_update(it).is_some());
    let Head::If(Expr {
        kind: ExprKind::Binary(Operator::Compare(Comparison::Equal), left, right),
        ..
    }) = head
    else {
        return None;
    };
    let (ExprKind::Apply(function, arguments), ExprKind::Integer(zero)) = (&left.kind, &right.kind)
    else {
        return None;
    };
    let [counter, period] = &arguments[..] else { return None };
    let is_frame = matches!(&*function.as_name()?.key, "mod" | "modulo")
        && &**zero == "0"
        && matches!(&period.value.kind, ExprKind::Integer(digits) if digits.parse::<i32>().is_ok())
        && body.iter().any(writes)
        && body.iter().all(|stmt| writes(stmt) || updates(stmt));
    let counter = counter.value.as_name()?.to_string();
    is_frame.then_some(Kind::Frame { counter, period: period.value.span.bytes() })
}
