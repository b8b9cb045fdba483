//! `if` and `select case`, and statements that jump.

use super::scope::ScopeId;
use super::value::Value;
use super::{Lowered, Lowerer};
use crate::ir::{Block, Comparison, Expr, Label, Span, Stmt, StmtKind, Type, Var};
use crate::syntax::formulas::{any_of, equal, less, not};
use crate::syntax::fortran::tree::{self, Argument, Arm, Construct, ExprKind, Head, Name};
use std::rc::Rc;

/// A longer chain is laid flat, so that its length does not become depth.
const NESTED_ARMS: usize = 8;

/// Something that the current statement is inside.
#[derive(Clone)]
pub enum Enclosing {
    Procedure(Label),
    Construct(Label, Option<Rc<str>>),
    Loop(Loop),
    /// Has arrays to free on the way out.
    Scope(ScopeId),
    Kernel,
    /// Statements among which a `goto` jumps.
    Labelled(Rc<super::goto::Targets>),
}

#[derive(Clone)]
pub struct Loop {
    pub label: Label,
    pub name: Option<Rc<str>>,
    pub counters: Vec<Var>,
    /// Its iterations are in no order, so there is no leaving it early.
    pub parallel: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Exit,
    Cycle,
    Return,
}

/// An arm: what must run before its test, the test, and its statements.
struct Guarded {
    span: Span,
    prelude: Block,
    condition: Expr,
    body: Block,
}

impl Lowerer {
    pub fn inside<T>(&mut self, enclosing: Enclosing, build: impl FnOnce(&mut Self) -> T) -> T {
        self.enclosing.push(enclosing);
        let result = build(self);
        self.enclosing.pop();
        result
    }

    /// Wraps what `build` emits in a block, if anything in it jumps to the end.
    pub fn breakable<T>(
        &mut self,
        enclosing: impl FnOnce(Label) -> Enclosing,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let label = self.program.label();
        let (body, result) = self.capture(|this| this.inside(enclosing(label), build));
        match self.branched_to.contains(&label) {
            true => self.emit(StmtKind::Block { label, body }),
            false => self.block.extend(body),
        }
        result
    }

    pub fn leave(&mut self, scope: ScopeId) {
        let allocations = self.scopes[scope.0].allocations.clone();
        if self.spend(allocations.len()).is_ok() {
            allocations.into_iter().for_each(|pointer| self.free(pointer));
        }
    }

    pub fn jump(&mut self, jump: Jump, name: Option<&Name>) -> Lowered<()> {
        let word = match jump {
            Jump::Exit => "exit",
            Jump::Cycle => "cycle",
            Jump::Return => "return",
        };
        let key = name.map(|name| name.key.clone());
        let target =
            self.enclosing.iter().enumerate().rev().find_map(|(at, it)| match (jump, it) {
                (Jump::Return, Enclosing::Procedure(label)) => Some((at, *label)),
                (Jump::Exit, Enclosing::Construct(label, own)) if key.is_some() && *own == key => {
                    Some((at, *label))
                }
                (Jump::Exit | Jump::Cycle, Enclosing::Loop(it))
                    if key.is_none() || it.name == key =>
                {
                    Some((at, it.label))
                }
                _ => None,
            });
        let Some((at, label)) = target else {
            let named = name.map_or(String::new(), |name| format!(" named `{name}`"));
            let hint = "To leave a procedure use `return`, and to end the program `stop`.";
            return Err(self.invalid(
                self.span,
                format!("This `{word}` is not inside a loop{named}."),
                hint,
            ));
        };
        self.leave_all(at + usize::from(jump == Jump::Cycle), word)?;
        self.branched_to.insert(label);
        self.emit(if jump == Jump::Cycle {
            StmtKind::Continue(label)
        } else {
            StmtKind::Break(label)
        });
        Ok(())
    }

    /// Prepares a jump out of everything but the outermost `kept` constructs.
    pub fn leave_all(&mut self, kept: usize, word: &str) -> Lowered<()> {
        let left = self.enclosing[kept..].to_vec();
        for enclosing in left.into_iter().rev() {
            let (what, hint) = match enclosing {
                Enclosing::Scope(scope) => {
                    self.leave(scope);
                    continue;
                }
                Enclosing::Loop(Loop { parallel: true, .. }) => (
                    "a parallel loop".to_owned(),
                    "Its iterations run in no order, so none can stop the rest. `cycle` skips just one.",
                ),
                _ => continue,
            };
            return Err(self.invalid(
                self.span,
                format!("This `{word}` jumps out of {what}."),
                hint,
            ));
        }
        Ok(())
    }

    fn arm(
        &mut self,
        arm: &Arm,
        test: impl FnOnce(&mut Self) -> Lowered<Expr>,
    ) -> Lowered<Guarded> {
        let outer = std::mem::replace(&mut self.span, arm.opening);
        let (prelude, condition) = self.capture(test);
        let (body, ()) = self.capture(|this| this.statements(&arm.body));
        self.span = outer;
        Ok(Guarded { span: arm.opening, prelude, condition: condition?, body })
    }

    pub fn if_construct(&mut self, construct: &Construct) -> Lowered<()> {
        let mut arms = Vec::new();
        for arm in &construct.arms {
            arms.push(self.arm(arm, |this| match &arm.head {
                Head::If(condition) => this.logical(condition),
                _ => Ok(Expr::bool(true)),
            }));
        }
        self.first_of(arms.into_iter().collect::<Lowered<_>>()?);
        Ok(())
    }

    /// Runs the first arm whose test holds.
    fn first_of(&mut self, mut arms: Vec<Guarded>) {
        let outer = self.span;
        let label = (arms.len() > NESTED_ARMS).then(|| self.program.label());
        let mut rest: Vec<Block> = Vec::new();
        while let Some(Guarded { span, mut prelude, condition, mut body }) = arms.pop() {
            self.span = span;
            body.extend(label.map(|label| Stmt::new(span, StmtKind::Break(label))));
            let otherwise =
                if label.is_some() { Vec::new() } else { rest.pop().unwrap_or_default() };
            prelude.extend(self.capture(|this| this.branch(condition, body, otherwise)).0);
            rest.push(prelude);
        }
        self.span = outer;
        let body = rest.into_iter().rev().flatten().collect();
        match label {
            Some(label) => self.emit(StmtKind::Block { label, body }),
            None => self.block.extend(body),
        }
    }

    pub fn select(&mut self, selector: &tree::Expr, construct: &Construct) -> Lowered<()> {
        if self.probe(|this| this.expression(selector))?.1.is_text() {
            return self.select_text(selector, construct);
        }
        let value = self.settled(|this| this.scalar(selector))?;
        if value.ty().is_float() {
            return Err(self.not_integer(value.ty(), selector.span));
        } else if let Some(stray) = construct.arms[0].body.first() {
            let message = "This comes before the first `case`, so it would never run.";
            return Err(self.invalid(stray.opening(), message, "Move it above `select case`."));
        }
        let ty = value.ty();
        let value = self.shared(value.convert(Type::I64));
        let (mut arms, mut defaults, mut taken) = (Vec::new(), Vec::new(), Vec::new());
        for arm in &construct.arms[1..] {
            match &arm.head {
                Head::Case(cases) => arms.push(self.arm(arm, |this| {
                    let tests = cases.iter().map(|case| this.case(case, &value, ty, &mut taken));
                    Ok(any_of(tests.collect::<Lowered<Vec<_>>>()?))
                })),
                _ => defaults.push(self.arm(arm, |_| Ok(Expr::bool(true)))),
            }
        }
        taken.sort_by_key(|&(low, ..)| low);
        let overlap = taken.windows(2).find(|pair| pair[1].0 <= pair[0].1).map(|pair| pair[1].2);
        if let Some(span) = overlap.or(defaults.iter().flatten().nth(1).map(|arm| arm.span)) {
            return Err(self.invalid(
                span,
                "Another `case` already covers this.",
                "Give each value to one case.",
            ));
        }
        self.first_of(arms.into_iter().chain(defaults).collect::<Lowered<_>>()?);
        Ok(())
    }

    /// Every test is made first, so that any text made for the selector is freed before a jump.
    fn select_text(&mut self, selector: &tree::Expr, construct: &Construct) -> Lowered<()> {
        let before = self.temporaries.len();
        let (value, mut tests) = (self.expression(selector)?, Vec::new());
        for arm in &construct.arms[1..] {
            let Head::Case(cases) = &arm.head else {
                tests.push((arm, Expr::bool(true)));
                continue;
            };
            let mut matches = Vec::new();
            for case in cases.iter().map(|it| &it.value) {
                let bounds = match &case.kind {
                    ExprKind::Range(it) => vec![
                        (it.first.as_ref(), Comparison::GreaterOrEqual),
                        (it.last.as_ref(), Comparison::LessOrEqual),
                    ],
                    _ => vec![(Some(case), Comparison::Equal)],
                };
                let mut holds = Expr::bool(true);
                for (bound, comparison) in bounds.into_iter().filter_map(|it| Some((it.0?, it.1))) {
                    let bound = Value::Text(self.text(bound)?);
                    holds = holds.and_then(self.compare_text(
                        comparison,
                        value.clone(),
                        bound,
                        case.span,
                    )?);
                }
                matches.push(holds);
            }
            tests.push((arm, any_of(matches)));
        }
        self.free_temporaries(before);
        tests.sort_by_key(|(arm, _)| matches!(arm.head, Head::Else));
        let arms = tests
            .into_iter()
            .map(|(arm, test)| self.arm(arm, |_| Ok(test)))
            .collect::<Lowered<_>>()?;
        self.first_of(arms);
        Ok(())
    }

    /// Whether `value` is in one range of a case, which is added to `taken`.
    fn case(
        &mut self,
        case: &Argument,
        value: &Expr,
        ty: Type,
        taken: &mut Vec<(i64, i64, Span)>,
    ) -> Lowered<Expr> {
        let mut bound = |written: Option<&tree::Expr>, open: i64| match written {
            None => Ok(open),
            Some(written) if ty == Type::Bool => {
                let flag = self.constant(written)?;
                Ok(i64::from(self.converted(flag, ty, written.span)? == Expr::bool(true)))
            }
            Some(written) => self.constant_integer(written),
        };
        let (low, high) = match &case.value.kind {
            ExprKind::Range(range) => (range.first.as_ref(), range.last.as_ref()),
            _ => (Some(&case.value), Some(&case.value)),
        };
        let (low, high) = (bound(low, i64::MIN)?, bound(high, i64::MAX)?);
        taken.extend((low <= high).then_some((low, high, case.value.span)));
        Ok(match low == high {
            true => equal(value.clone(), Expr::i64(low)),
            false => {
                not(less(value.clone(), Expr::i64(low))
                    .or_else(less(Expr::i64(high), value.clone())))
            }
        })
    }
}
