//! Surveys a C fragment.

use super::survey::Survey;
use super::term::{self, Term, Word};
use super::usage::{Declared, Role};
use super::{Fragment, Procedure, is_built_in};
use crate::ir::{BinaryOp, Comparison, SourceFile, Span};
use crate::syntax::Directives;
use crate::syntax::c::tree::{
    Basic, Declaration, Derivation, Expr, ExprKind, Function, Initializer, Item, Loop, Operator,
    Prefix, Stmt, StmtKind,
};
use crate::syntax::c::{self, Parsed, Setting};
use crate::syntax::outline::Lines;
use crate::syntax::words::words_in;

pub const HEADERS: [&str; 5] = ["math.h", "stdbool.h", "stdio.h", "stdlib.h", "string.h"];

struct Reader {
    /// The text as it was parsed, with lines added.
    lines: Lines,
    added: usize,
    /// The fragment's macros that stand for whole numbers.
    sizes: Vec<String>,
}

pub fn read(text: &str) -> Option<Fragment> {
    let is_head = |line: &&str| {
        let line = line.trim();
        line.is_empty()
            || line.starts_with("//")
            || (line.starts_with('#') && !line.contains("pragma"))
    };
    let opening: Vec<_> = text.lines().take_while(is_head).collect();
    let head = opening.iter().rposition(|line| line.contains('#')).map_or(0, |last| last + 1);
    let includes: String =
        HEADERS.iter().flat_map(|header| ["#include <", header, ">\n"]).collect();
    let as_written = format!("{includes}{text}\n");
    let mut words = words_in(text);
    (!words.any(|word| word == "main" || word == "__global__")).then_some(())?;

    let (parsed, mut survey) = (parse(&as_written), Survey::default());
    let own = own_functions(&parsed, includes.len());
    if let ([function], []) = (&own[..], &parsed.diagnostics[..]) {
        let reader = Reader::new(&as_written, HEADERS.len(), &parsed, &mut survey);
        let procedure = Some(reader.function(&mut survey, function)?);
        return Some(Fragment { survey, head, body: head, procedure, is_faulty: false });
    }
    (own.len() < 2).then_some(())?;

    let enclosed = format!("{includes}void fragment(void) {{\n{text}\n}}\n");
    let parsed = parse(&enclosed);
    let statements = &own_functions(&parsed, includes.len()).first()?.body.statements;
    let reader = Reader::new(&enclosed, HEADERS.len() + 1, &parsed, &mut survey);
    statements.iter().for_each(|stmt| reader.statement(&mut survey, stmt));
    survey.conclude();
    // What is supplied goes after the declarations, but before any of them that uses it.
    let is_variable =
        |it: &&super::usage::Usage| it.declared.is_none() && (it.is_array() || !it.is_integer());
    let first_use = survey.names.iter().filter(is_variable).map(|it| it.first_line).min();
    let statement = statements.iter().find(|it| !matches!(it.kind, StmtKind::Declaration(_)));
    let limit = first_use.into_iter().chain(statement.map(|it| reader.lines(it.span).start)).min();
    let ends = statements.iter().map(|it| reader.lines(it.span).end);
    let body = ends
        .take_while(|&end| limit.is_none_or(|limit| end <= limit))
        .last()
        .unwrap_or(0)
        .max(head);
    Some(Fragment {
        survey,
        head,
        body,
        procedure: None,
        is_faulty: !parsed.diagnostics.is_empty(),
    })
}

fn parse(text: &str) -> Parsed {
    let sources = &[SourceFile { name: "fragment.c".into(), text: text.into() }];
    c::parse(Setting { sources, knobs: &Default::default(), directives: Directives::Obeyed }, 0)
}

/// Those that start at this byte or later.
fn own_functions(parsed: &Parsed, start: usize) -> Vec<&Function> {
    let functions = parsed
        .items
        .iter()
        .filter_map(|it| if let Item::Function(it) = it { Some(&**it) } else { None });
    functions.filter(|it| it.head.span.bytes().start >= start).collect()
}

impl Reader {
    fn new(text: &str, added: usize, parsed: &Parsed, survey: &mut Survey) -> Reader {
        let sizes: Vec<_> = parsed.knobs.iter().map(|knob| knob.name.to_string()).collect();
        for size in &sizes {
            survey.declare(
                &size.as_str().into(),
                Declared { has_value: true, ..Declared::default() },
                Vec::new(),
            );
        }
        Reader { lines: Lines::new(text), added, sizes }
    }

    /// In the fragment itself.
    fn lines(&self, span: Span) -> std::ops::Range<usize> {
        let lines = self.lines.holding(&span.bytes());
        lines.start.saturating_sub(self.added)..lines.end.saturating_sub(self.added)
    }

    /// `None` if it takes a table of rows, which the wrapper does not build.
    fn function(&self, survey: &mut Survey, function: &Function) -> Option<Procedure> {
        let parameters = function.parameters();
        let mut declarators = parameters.iter().flat_map(|it| &it.declarators);
        let has_rows =
            declarators.any(|it| matches!(it.derivations[..], [Derivation::Pointer, _, ..]));
        (!has_rows).then_some(())?;
        parameters.iter().for_each(|it| self.declaration(survey, it));
        function.body.statements.iter().for_each(|stmt| self.statement(survey, stmt));
        survey.conclude();
        let arguments =
            parameters.iter().flat_map(Declaration::names).map(|it| it.text.clone()).collect();
        let has_result = !matches!(function.head.specifier, c::tree::Specifier::Basic(Basic::Void))
            && function.head.declarators[0].derivations.len() == 1;
        Some(Procedure { name: function.name()?.text.clone(), arguments, has_result })
    }

    fn statement(&self, survey: &mut Survey, stmt: &Stmt) {
        survey.line = self.lines(stmt.span).start;
        let inner = &mut |survey: &mut Survey| {
            stmt.inner().iter().for_each(|it| self.statement(survey, it))
        };
        match &stmt.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. }) => {
                let Some(name) = callee.name() else { return };
                let arguments: Vec<_> = arguments.iter().map(|it| self.term(survey, it)).collect();
                survey.has_output |= name.ends_with("printf") || &**name == "puts";
                if &**name == "free" {
                    arguments.iter().for_each(|it| survey.mark(it, Role::Freed));
                }
                let is_known = is_built_in(name, "probe.c", &|name| {
                    format!("int main(void) {{ {name}(1); }}")
                });
                survey.call(name, arguments, is_known);
            }
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) | StmtKind::Switch(value, _) => {
                let value = self.term(survey, value);
                survey.read(&value);
                inner(survey);
            }
            StmtKind::Declaration(declaration) => self.declaration(survey, declaration),
            StmtKind::If(arms, _) => {
                let conditions: Vec<_> = arms.iter().map(|arm| self.term(survey, &arm.0)).collect();
                conditions.iter().for_each(|it| survey.test(it));
                inner(survey);
            }
            StmtKind::Loop(it) => self.repeat(survey, it),
            StmtKind::Directive(it, _) => {
                survey.directive(it, &|survey, it| self.term(survey, it), inner)
            }
            _ => inner(survey),
        }
    }

    fn repeat(&self, survey: &mut Survey, it: &Loop) {
        let body = &mut |survey: &mut Survey| self.statement(survey, &it.body);
        if let Some((counter, bounds)) = self.counted(survey, it) {
            return survey.count(&counter, bounds.each_ref(), body);
        }
        it.start.iter().for_each(|start| self.statement(survey, start));
        let condition = it.condition.as_ref().map_or(Term::NOTHING, |it| self.term(survey, it));
        survey.repeat(&condition, body);
        it.step.iter().for_each(|step| _ = self.term(survey, step));
    }

    /// The counter of `for (i = first; i < end; i += stride)` and its kin, and its bounds.
    fn counted(&self, survey: &mut Survey, it: &Loop) -> Option<(Word, [Term; 3])> {
        let ExprKind::Binary(Operator::Compare(comparison), tested, end) =
            &it.condition.as_ref()?.kind
        else {
            return None;
        };
        let (counter, start) = (tested.name()?, it.start.as_ref()?);
        let first = match &start.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Assign(None, target, first), .. })
                if target.name() == Some(counter) =>
            {
                first
            }
            StmtKind::Declaration(declaration) => {
                let Some(Initializer::Value(first)) = &declaration.declarators.first()?.initializer
                else {
                    return None;
                };
                // It is declared for this loop alone, so another loop may still need it supplied.
                let is_new = survey.find(counter).is_none();
                self.declaration(survey, declaration);
                let usage = survey.name(counter);
                usage.declared = usage
                    .declared
                    .take()
                    .filter(|_| is_new)
                    .map(|it| Declared { line: usize::MAX, ..it });
                first
            }
            _ => return None,
        };
        if !matches!(start.kind, StmtKind::Declaration(_)) {
            survey.name(counter).declared.take_if(|it| it.line == usize::MAX);
        }
        let stride = match &it.step.as_ref()?.kind {
            ExprKind::Assign(Some(_), _, stride) => self.term(survey, stride),
            _ => Term::NOTHING,
        };
        let (first, end) = (self.term(survey, first), self.term(survey, end));
        let bounds = match comparison {
            Comparison::Greater | Comparison::GreaterOrEqual => [end, first, stride],
            Comparison::LessOrEqual => [first, end, stride],
            _ => [first, Term::last_of(Term::Whole(0), end), stride],
        };
        Some((counter.clone(), bounds))
    }

    fn declaration(&self, survey: &mut Survey, declaration: &Declaration) {
        let Some(first) = declaration.names().next() else { return };
        let before = self
            .lines
            .text
            .get(declaration.span.bytes().start..first.span.bytes().start)
            .unwrap_or_default();
        let words = before.split(['*', '(']).next().unwrap_or_default().split_whitespace();
        let ty =
            words.filter(|word| !matches!(*word, "const" | "static")).collect::<Vec<_>>().join(" ");
        survey.has_single_precision |= ty == "float";
        for declarator in &declaration.declarators {
            let Some(name) = &declarator.name else { continue };
            let shape = declarator.derivations.iter().rev().map(|derivation| match derivation {
                Derivation::Array(Some(length)) => Term::range(
                    Term::Whole(0),
                    Term::last_of(Term::Whole(0), self.term(survey, length)),
                ),
                _ => Term::range(Term::Whole(0), Term::NOTHING),
            });
            let shape: Vec<_> = shape.collect();
            let has_shape =
                declarator.derivations.iter().all(|it| matches!(it, Derivation::Array(Some(_))));
            let initializer = declarator.initializer.as_ref();
            let value = if let Some(Initializer::Value(it)) = initializer {
                self.term(survey, it)
            } else {
                Term::NOTHING
            };
            let is_empty = matches!(&value, Term::Call(function, _) if &**function == "malloc");
            let (has_value, has_memory) =
                (initializer.is_some() && !is_empty, has_shape || initializer.is_some());
            let declared = Declared { ty: ty.clone(), line: 0, has_value, has_memory, has_shape };
            // Another variable of the same name may be the one that needs supplying.
            let earlier = survey.find(&name.text).map(|it| it.declared.clone());
            survey.declare(&name.text, declared, shape);
            if let Some(earlier) = earlier {
                survey.name(&name.text).declared = earlier;
            }
            survey.define(&name.text, &value);
        }
    }

    fn term(&self, survey: &mut Survey, expr: &Expr) -> Term {
        match &expr.kind {
            ExprKind::Integer(value, _) => match self.lines.text.get(expr.span.bytes()) {
                Some(name) if self.sizes.iter().any(|size| size == name) => Term::Name(name.into()),
                _ => Term::Whole(*value),
            },
            ExprKind::Real(_, ty) => {
                survey.has_single_precision |= *ty == Basic::Float;
                Term::Real
            }
            ExprKind::Name(name) if matches!(&**name, "stdout" | "stderr") => Term::NOTHING,
            ExprKind::Name(name) => Term::Name(name.clone()),
            ExprKind::Index(array, index) => {
                element(self.term(survey, array), self.term(survey, index))
            }
            ExprKind::Section(array, bounds) => {
                let [first, length] =
                    bounds.each_ref().map(|it| it.as_ref().map(|it| self.term(survey, it)));
                let first = first.unwrap_or(Term::Whole(0));
                let last =
                    length.map_or(Term::NOTHING, |length| Term::last_of(first.clone(), length));
                element(self.term(survey, array), Term::range(first, last))
            }
            ExprKind::Prefix(prefix, inner) => match (prefix, self.term(survey, inner)) {
                (Prefix::Dereference, Term::Binary(term::Operator::Add, sum)) => {
                    element(sum[0].clone(), sum[1].clone())
                }
                (Prefix::Dereference, pointer) => element(pointer, Term::Whole(0)),
                (Prefix::Minus, value) => arithmetic(BinaryOp::Subtract, Term::Whole(0), value),
                (Prefix::Not, value) => Term::binary(term::Operator::Logic, Term::NOTHING, value),
                (_, value) => value,
            },
            ExprKind::Cast(_, inner) => self.term(survey, inner),
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.term(survey, a), self.term(survey, b));
                match operator {
                    Operator::Arithmetic(operator) => arithmetic(*operator, a, b),
                    Operator::Compare(_) => Term::binary(term::Operator::Compare, a, b),
                    Operator::And | Operator::Or => Term::binary(term::Operator::Logic, a, b),
                    Operator::Comma => Term::Other(vec![a, b]),
                }
            }
            ExprKind::Assign(operator, target, value) => {
                let value = self.term(survey, value);
                self.assign(survey, target, *operator, value)
            }
            ExprKind::Postfix(operator, target) => {
                self.assign(survey, target, Some(*operator), Term::Whole(1))
            }
            ExprKind::Conditional(parts) => {
                Term::Other(parts.iter().map(|it| self.term(survey, it)).collect())
            }
            ExprKind::Call(callee, arguments) => {
                let arguments =
                    Term::Other(arguments.iter().map(|it| self.term(survey, it)).collect());
                let function = callee.name().cloned().unwrap_or_default();
                if comparison(&function).is_some() {
                    survey.call(&function, Vec::new(), false);
                } else if function.ends_with("alloc") {
                    survey.mark(&arguments, Role::Size);
                }
                Term::Call(function, arguments.parts().to_vec())
            }
            _ => Term::NOTHING,
        }
    }

    fn assign(
        &self,
        survey: &mut Survey,
        target: &Expr,
        operator: Option<BinaryOp>,
        value: Term,
    ) -> Term {
        let target = self.term(survey, target);
        if matches!(&value, Term::Call(function, _) if function.ends_with("alloc")) {
            survey.mark(&target, Role::Allocated);
        }
        let value =
            operator.into_iter().fold(value, |value, it| arithmetic(it, target.clone(), value));
        survey.assign(&target, &value);
        target
    }
}

fn element(array: Term, subscript: Term) -> Term {
    match array.variable() {
        Some(name) => Term::Element(name.clone(), [array.parts(), &[subscript]].concat()),
        None => Term::Other(vec![array, subscript]),
    }
}

fn arithmetic(operator: BinaryOp, a: Term, b: Term) -> Term {
    let operator = match operator {
        BinaryOp::Add => term::Operator::Add,
        BinaryOp::Subtract => term::Operator::Subtract,
        BinaryOp::Multiply => term::Operator::Multiply,
        BinaryOp::Divide => term::Operator::Divide,
        BinaryOp::Remainder => term::Operator::Remainder,
        _ => return Term::Other(vec![a, b]),
    };
    Term::binary(operator, a, b)
}

/// The operator behind `max` or `min`, which slides use as if C had them.
pub fn comparison(function: &str) -> Option<char> {
    [("max", '>'), ("min", '<')]
        .iter()
        .find(|it| it.0.eq_ignore_ascii_case(function))
        .map(|it| it.1)
}
