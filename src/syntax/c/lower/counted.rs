//! `for` loops whose number of trips is known when they start, which get the fast code.
//!
//! C tests the bound on every turn, so a loop is only counted if its body leaves the variable and
//! the bound alone. That depends on the functions that it calls, so it is settled last.

use super::convert::common;
use super::jump::Target;
use super::term::{Form, Scalar};
use super::types::Ty;
use super::{Lowered, Lowerer};
use crate::ir::{
    BinaryOp, Block, Comparison, Expr, For, Label, Program, Span, Stmt, StmtKind, Type, UnaryOp,
    Var, walk, walk_mut,
};
use crate::syntax::c::tree::{self, ExprKind, Loop, Operator};
use crate::syntax::formulas::not;
use std::collections::{BTreeMap, BTreeSet};

struct Shape {
    var: Var,
    last: Expr,
    step: Expr,
    /// The loop's condition as written.
    test: Expr,
    /// The counter's type, if C compares it with the bound as unsigned.
    wrapping: Option<tree::Integer>,
}

impl Lowerer {
    /// Says whether it could. The statement that starts the loop has been emitted.
    pub fn counted(&mut self, it: &Loop, directed: i64) -> Lowered<bool> {
        let (before, shape) = self.nested(|this| this.shape(it, directed > 0))?;
        let Some(Shape { var, mut last, step, test, wrapping }) =
            shape.filter(|_| before.is_empty() || directed > 0)
        else {
            return Ok(false);
        };
        let starts_it =
            |stmt: &mut Stmt| matches!(stmt.kind, StmtKind::Assign(own, _) if own == var);
        let first = match self.block.pop_if(starts_it) {
            Some(Stmt { kind: StmtKind::Assign(_, first), .. }) => first,
            _ => var.into(),
        };
        self.block.extend(before);
        let is_below = |value: &Expr, limit| {
            Expr::compare(Comparison::Less, value.clone(), Expr::number(var.ty, limit))
        };
        match wrapping {
            // As unsigned, a negative start is already past the bound.
            Some(own) if own.signed => {
                last =
                    Expr::select(is_below(&first, 0), first.clone() - Expr::number(var.ty, 1), last)
            }
            Some(own) if own.bytes == 4 => {
                let message =
                    "An `unsigned` loop that runs past 2^31 is not simulated. Use `long`.";
                self.emit_if(is_below(&last, -1), StmtKind::Fail(message.into()));
            }
            _ => {}
        }
        let (label, body) = self.within(Target::Loop, &mut |this| {
            this.frame.directed = (directed - 1).max(0);
            let body = this.body(&it.body);
            this.frame.directed = 0;
            this.block.extend(body);
            Ok(())
        })?;
        if directed <= 0 {
            self.tests.insert(label, test);
        } else {
            self.check_directed(var, &body)?;
        }
        self.emit(StmtKind::For(
            For { label, var, first, last, step, body, directive: None }.into(),
        ));
        Ok(true)
    }

    fn check_directed(&mut self, var: Var, body: &Block) -> Lowered<()> {
        let mut change = None;
        walk(body, &mut |stmt| {
            change = change.or(stmt.targets().contains(&var).then_some(stmt.span))
        });
        let message = "A loop whose iterations are shared out cannot change its own variable.";
        change.map_or(Ok(()), |span| self.invalid(span, message, "Use another variable here."))
    }

    fn shape(&mut self, it: &Loop, is_directed: bool) -> Lowered<Option<Shape>> {
        let (
            Some(tree::Expr { kind: ExprKind::Binary(Operator::Compare(how), a, b), span }),
            Some(step),
        ) = (&it.condition, &it.step)
        else {
            return Ok(None);
        };
        let Some((var, mut step)) = stride(&self.nested(|this| this.effect(step))?.0) else {
            return Ok(None);
        };
        let (left, right) = (self.term(a)?, self.term(b)?);
        let is_var = |form: &Form| matches!(form, Form::Var(own) if *own == var);
        let (a, b) = (self.load(&left, *span)?, self.load(&right, *span)?);
        let test = self.compare(*how, a.clone(), b.clone(), *span)?;
        let (counter, bound, is_mirrored) = match (is_var(&left.form), is_var(&right.form)) {
            (true, _) => (a, b, false),
            (_, true) => (b, a, true),
            _ => return Ok(None),
        };
        let is_inclusive = matches!(how, Comparison::LessOrEqual | Comparison::GreaterOrEqual);
        let rises = match (how, step.integer()) {
            (Comparison::Less | Comparison::LessOrEqual, _) => !is_mirrored,
            (Comparison::Greater | Comparison::GreaterOrEqual, _) => is_mirrored,
            (Comparison::NotEqual, Some(by @ (1 | -1))) => by > 0,
            _ => return Ok(None),
        };
        let sign = Expr::number(var.ty, if rises { 1 } else { -1 });
        let forward =
            if rises { step.clone().max(sign.clone()) } else { step.clone().min(sign.clone()) };
        let is_plain = is_directed || self.cannot_wrap(&counter, &bound, rises, &step);
        if bound.expr.uses(var) || !is_plain || (step.constant().is_some() && step != forward) {
            return Ok(None);
        }
        step = forward;
        let compared = common(&counter.ty, &bound.ty).as_ref().and_then(Ty::integer);
        let wrapping =
            counter.ty.integer().filter(|_| rises && compared.is_some_and(|it| !it.signed));
        let bound = match bound.expr.ty() {
            Type::Pointer => return Ok(None),
            Type::I32 | Type::I64 => self.convert(bound, &counter.promoted().ty, *span)?,
            _ => {
                let toward = if rises == is_inclusive { UnaryOp::Floor } else { UnaryOp::Ceiling };
                Expr::unary(toward, bound.expr).convert(var.ty)
            }
        };
        let last = if is_inclusive { bound } else { bound - sign };
        Ok(Some(Shape { var, last, step, test, wrapping }))
    }

    /// Whether signed arithmetic counts the trips as C would.
    fn cannot_wrap(&self, counter: &Scalar, bound: &Scalar, rises: bool, step: &Expr) -> bool {
        let Some(own) = counter.ty.integer().filter(|it| it.bytes >= 4) else { return false };
        let compared = common(&counter.ty, &bound.ty).as_ref().and_then(Ty::integer);
        let limit = bound.expr.integer();
        let fits = limit.is_none_or(|it| own.bytes == 8 || i32::try_from(it).is_ok());
        match compared {
            Some(it) if it.signed => fits && (own.signed || rises),
            Some(_) if rises => fits && limit.is_none_or(|it| it >= 0),
            Some(_) => step.integer() == Some(-1) && !own.signed && limit.is_some_and(|it| it > 0),
            None => {
                bound.expr.constant().and_then(|it| it.as_float()).is_some_and(|it| it.abs() < 1e7)
            }
        }
    }
}

/// The variable and the step of `var = var + step`, whichever way it was written.
fn stride(step: &[Stmt]) -> Option<(Var, Expr)> {
    fn bare(expr: &Expr) -> &Expr {
        if let Expr::Convert(Type::I32 | Type::I64, inner) = expr { bare(inner) } else { expr }
    }
    let [Stmt { kind: StmtKind::Assign(var, value), .. }] = step else { return None };
    let Expr::Binary(op, a, b) = bare(value) else { return None };
    let by = match (op, *bare(a) == Expr::Var(*var), *bare(b) == Expr::Var(*var)) {
        _ if !var.ty.is_integer() || !a.ty().is_integer() => return None,
        (BinaryOp::Add, true, _) => Expr::clone(b),
        (BinaryOp::Add, _, true) => Expr::clone(a),
        (BinaryOp::Subtract, true, _) => Expr::unary(UnaryOp::Negate, Expr::clone(b)),
        _ => return None,
    };
    (!by.uses(*var)).then(|| (*var, by.convert(var.ty)))
}

/// One turn of a loop that is not counted. `continue` goes to the last of the three parts.
pub fn turn(program: &mut Program, label: Label, parts: [Block; 3], span: Span) -> Block {
    let [mut all, mut body, after] = parts;
    let mut rest = None;
    walk_mut(&mut body, &mut |stmt| {
        if matches!(stmt.kind, StmtKind::Continue(it) if it == label) && !after.is_empty() {
            stmt.kind = StmtKind::Break(*rest.get_or_insert_with(|| program.label()));
        }
    });
    match rest {
        Some(label) => all.push(Stmt::new(span, StmtKind::Block { label, body })),
        None => all.extend(body),
    }
    all.extend(after);
    all
}

#[derive(Clone, Default, PartialEq)]
struct Changes {
    vars: BTreeSet<Var>,
    /// The types of what is stored. Bytes may be part of anything.
    stored: BTreeSet<Type>,
}

impl Changes {
    fn of(block: &[Stmt], procedures: &[Changes]) -> Changes {
        let mut all = Changes::default();
        walk(block, &mut |stmt| {
            all.vars.extend(stmt.targets());
            match &stmt.kind {
                StmtKind::Store(place, _) => all.stored.extend([place.ty]),
                StmtKind::Call(call) => {
                    all.vars.extend(&procedures[call.callee.0].vars);
                    all.stored.extend(&procedures[call.callee.0].stored);
                }
                StmtKind::Library(call) if call.pointees().all(|(_, is_written)| !is_written) => {}
                StmtKind::Library(_) => all.stored.extend([Type::I8]),
                _ => {}
            }
        });
        all
    }

    fn affect(&self, expr: &Expr) -> bool {
        expr.any(&|part| match part {
            Expr::Var(var) => self.vars.contains(var),
            Expr::Load(place) => self.stored.contains(&place.ty) || self.stored.contains(&Type::I8),
            _ => false,
        })
    }
}

/// Turns each counted loop that moves its own variable, bound or step back into a plain loop.
pub fn settle(program: &mut Program, tests: &BTreeMap<Label, Expr>) {
    let (mut known, mut is_growing) = (vec![Changes::default(); program.procedures.len()], true);
    while std::mem::take(&mut is_growing) {
        for (index, procedure) in program.procedures.iter().enumerate() {
            let mut changes = Changes::of(&procedure.body, &known);
            changes.vars.retain(|var| program.variable(*var).global);
            is_growing |= changes != known[index];
            known[index] = changes;
        }
    }
    for index in 0..program.procedures.len() {
        let mut body = std::mem::take(&mut program.procedures[index].body);
        walk_mut(&mut body, &mut |Stmt { kind, span }| {
            let StmtKind::For(it) = kind else { return };
            let Some(test) = tests.get(&it.label) else { return };
            let changes = Changes::of(&it.body, &known);
            if !changes.affect(test) && !changes.affect(&it.step) {
                return;
            }
            let (label, var, one) = (it.label, it.var, |kind| vec![Stmt::new(*span, kind)]);
            let then = one(StmtKind::Break(label));
            let test =
                one(StmtKind::If { condition: not(test.clone()), then, otherwise: Vec::new() });
            let step = one(StmtKind::Assign(var, Expr::from(var) + written(&it.step)));
            let body = turn(program, label, [test, std::mem::take(&mut it.body), step], *span);
            let start = one(StmtKind::Assign(var, it.first.clone()));
            let body = start.into_iter().chain(one(StmtKind::Loop { label, body })).collect();
            *kind = StmtKind::Block { label: program.label(), body };
        });
        program.procedures[index].body = body;
    }
}

/// A step without the guard that keeps it from being zero or going the wrong way.
fn written(step: &Expr) -> Expr {
    match step {
        Expr::Binary(BinaryOp::Min | BinaryOp::Max, step, _) => Expr::clone(step),
        _ => step.clone(),
    }
}
