//! Calls of the user's functions, by name and through pointers.

use super::cuda::Runs;
use super::declare::Symbol;
use super::function::Written;
use super::term::{Form, Scalar, Term};
use super::types::{Signature, Ty};
use super::{Lowered, Lowerer, library, maths};
use crate::ir::{Call, Expr, ProcedureId, Span, StmtKind, Type};
use crate::syntax::c::tree::{self, ExprKind, unqualified};
use crate::syntax::formulas::{equal, not};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Callee {
    Defined(usize),
    Maths(maths::Function),
}

impl Lowerer {
    /// Whether the program gives this name a meaning of its own, which hides the library's.
    pub fn is_own(&self, name: &str) -> bool {
        let is_linked = !self.in_library() && self.linked_functions.contains_key(name);
        matches!(self.lookup(name), Some(Symbol::Object(_) | Symbol::Broken))
            || (is_linked && self.candidates(name).is_empty())
    }

    pub fn function_named(&self, name: &Rc<str>) -> Option<Term> {
        let defined = self.linked_functions.get(name).map(|index| Callee::Defined(*index));
        Some(self.function_term(
            defined.or_else(|| maths::Function::named(unqualified(name)).map(Callee::Maths))?,
        ))
    }

    pub fn function_term(&self, callee: Callee) -> Term {
        Term::new(Ty::Function(self.signature(&callee)), Form::Function(callee))
    }

    pub fn signature(&self, callee: &Callee) -> Rc<Signature> {
        match callee {
            Callee::Defined(index) => self.functions[*index].signature.clone(),
            Callee::Maths(function) => function.signature().into(),
        }
    }

    /// Adds every function whose name is used other than to call it.
    pub fn find_pointed_at(&mut self) {
        let is_used = |name: &str| self.everywhere.uses(name).is_some_and(|it| it.bare > 0);
        let own = (0..self.functions.len()).filter(|index| {
            self.functions[*index]
                .instance
                .written
                .definition
                .name()
                .is_some_and(|it| is_used(&it.text))
        });
        let library = self
            .everywhere
            .all()
            .filter(|it| it.1.bare > 0)
            .filter_map(|it| maths::Function::named(it.0));
        for callee in own.map(Callee::Defined).chain(library.map(Callee::Maths)).collect::<Vec<_>>()
        {
            self.function_pointer(&callee);
        }
    }

    pub fn function_pointer(&mut self, callee: &Callee) -> Expr {
        let known = self.pointed_at.iter().position(|it| it == callee);
        let place = known.unwrap_or(self.pointed_at.len());
        self.pointed_at.extend(known.is_none().then(|| callee.clone()));
        Expr::i64(place as i64 + 1).convert(Type::Pointer)
    }

    /// Whether an address given to this function might be used after it returns.
    pub fn may_keep(&self, callee: &Rc<str>, position: usize) -> bool {
        let keeps = |function: &Written| {
            let name =
                function.definition.parameters().get(position).and_then(|it| it.names().next());
            name.and_then(|name| function.usage.uses(&name.text))
                .is_some_and(|it| it.bare > 0 || it.is_in_clause)
        };
        let term = match self.files.get(self.frame.file).and_then(|file| file.get(callee)) {
            Some(Symbol::Object(term)) => Some(term.clone()),
            _ => self.function_named(callee),
        };
        match (&self.candidates(callee)[..], term.map(|it| it.form)) {
            ([], Some(Form::Function(Callee::Defined(at)))) => {
                keeps(&self.functions[at].instance.written)
            }
            ([], _) => !library::borrows(callee),
            (candidates, _) => candidates.iter().any(keeps),
        }
    }

    pub fn call(
        &mut self,
        callee: &tree::Expr,
        arguments: &[tree::Expr],
        span: Span,
    ) -> Lowered<Term> {
        let (loans, live) = (self.loans.len(), self.live.len());
        let result = self.call_any(callee, arguments, span);
        let (loans, mut result) = (self.loans.split_off(loans), result?);
        if let (Form::Value(value), false) = (&mut result.form, loans.is_empty()) {
            *value = self.pin(value.clone());
        }
        loans.into_iter().try_for_each(|loan| self.repay(loan, live, span)).map(|()| result)
    }

    fn call_any(&mut self, callee: &tree::Expr, given: &[tree::Expr], span: Span) -> Lowered<Term> {
        match &callee.kind {
            ExprKind::Launch(kernel, shape) => return self.launch(kernel, shape, given, span),
            ExprKind::Member(whole, name)
                if let Some(done) = self.method(whole, name, given, span) =>
            {
                return done;
            }
            _ => {}
        }
        if let Some(index) = self.overloaded(callee, given, span)? {
            self.check_call(index, callee.span)?;
            if let Some(constant) = self.folded(index, given, span)? {
                return Ok(constant);
            }
            let values = self.arguments_of(index, given, span)?;
            return self.invoke(index, values, span);
        }
        let known = callee.callee().filter(|(name, _)| !self.is_own(name));
        let served = known.and_then(|(name, explicit)| match self.frame.dialect.is_cpp() {
            true => self.call_cpp_library(name, explicit, given, span),
            false => self.call_library(name, given, span),
        });
        served.unwrap_or_else(|| self.call_own(callee, given, span))
    }

    /// What a parameter of this type stands for, given this argument.
    pub fn operand(&mut self, written: &tree::Expr, ty: &Ty) -> Lowered<Term> {
        match ty {
            Ty::Reference(target) => self.referent(written, target),
            Ty::Record(_) => self.as_record(written, ty),
            _ => Ok(Scalar { expr: self.converted(written, ty, None)?, ty: ty.clone() }.into()),
        }
    }

    /// From right to left, as GCC takes them.
    pub fn operands(
        &mut self,
        written: &[tree::Expr],
        types: &[Ty],
        span: Span,
    ) -> Lowered<Vec<Term>> {
        if written.len() != types.len() {
            return self.miscounted(types.len(), written.len(), span);
        }
        let all = written.iter().zip(types).rev().map(|(it, ty)| self.operand(it, ty));
        Ok(all.collect::<Lowered<Vec<_>>>()?.into_iter().rev().collect())
    }

    pub fn miscounted<T>(&mut self, wanted: usize, given: usize, span: Span) -> Lowered<T> {
        let message = format!("This function takes {wanted} arguments, not {given}.");
        self.invalid(span, &message, "Compare the call with the function's first line.")
    }

    /// A reference gives its address. So does a structure, unless it is light or goes to a kernel.
    pub fn passed(
        &mut self,
        operands: &[Term],
        types: &[Ty],
        to: Runs,
        span: Span,
    ) -> Lowered<Vec<Expr>> {
        let mut values = Vec::new();
        for (term, ty) in operands.iter().zip(types) {
            match ty {
                Ty::Record(_) if self.is_light(ty) || to == Runs::Kernel => {
                    values.extend(self.values(term, span)?)
                }
                Ty::Record(_) | Ty::Reference(_) => values.push(self.address(term, span)?),
                _ => values.push(self.load(term, span)?.expr),
            }
        }
        Ok(values)
    }

    pub fn arguments(
        &mut self,
        written: &[tree::Expr],
        types: &[Ty],
        span: Span,
    ) -> Lowered<Vec<Expr>> {
        let operands = self.operands(written, types, span)?;
        self.passed(&operands, types, Runs::Host, span)
    }

    fn call_own(
        &mut self,
        written: &tree::Expr,
        arguments: &[tree::Expr],
        span: Span,
    ) -> Lowered<Term> {
        let callee = self.term(written)?;
        let Ty::Function(signature) = callee.ty.pointee().unwrap_or(&callee.ty).clone() else {
            let message = format!("This is {}, not a function.", callee.ty.noun());
            return self.invalid(written.span, &message, "An array takes square brackets: `a[i]`.");
        };
        // `int f()` says nothing of its arguments, so any are allowed, and ignored.
        let given = if signature.parameters.is_empty() { &[] } else { arguments };
        arguments[given.len()..].iter().try_for_each(|extra| self.effect(extra))?;
        let values = self.arguments(given, &signature.parameters, span)?;
        match &callee.form {
            Form::Function(callee) => {
                if let Callee::Defined(index) = callee {
                    self.check_call(*index, written.span)?;
                }
                self.call_with(callee, values, span)
            }
            _ => {
                let pointer = self.load(&callee, written.span)?.expr;
                let (pointer, result) =
                    (self.pin(pointer), self.room_for(&signature.result, span)?);
                let values: Vec<Expr> =
                    values.into_iter().map(|value| self.steady(value)).collect();
                self.dispatch(pointer, &signature, self.frame.runs.side(), &mut |this, callee| {
                    let given = this.call_with(callee, values.clone(), span)?;
                    match &result.ty {
                        Ty::Reference(_) => {
                            this.address(&given, span).and_then(|it| this.store(&result, it, span))
                        }
                        ty if ty.is_void() => Ok(()),
                        _ => this.copy(&result, &given, span),
                    }
                })?;
                Ok(as_value(result))
            }
        }
    }

    fn call_with(&mut self, callee: &Callee, values: Vec<Expr>, span: Span) -> Lowered<Term> {
        match callee {
            Callee::Defined(index) => self.invoke(*index, values, span),
            Callee::Maths(function) => Ok(function.apply(values).into()),
        }
    }

    pub fn invoke(&mut self, index: usize, mut arguments: Vec<Expr>, span: Span) -> Lowered<Term> {
        let result = self.room_for(&self.functions[index].signature.result.clone(), span)?;
        arguments.splice(0..0, result.location().map(|room| room.address()));
        let results = result.variables();
        self.emit(StmtKind::Call(Call { callee: ProcedureId(index), arguments, results }));
        Ok(as_value(result))
    }

    /// Where a function's result goes.
    pub fn room_for(&mut self, ty: &Ty, span: Span) -> Lowered<Term> {
        match ty {
            _ if ty.is_void() => Ok(Term::NOTHING),
            Ty::Record(_) => self.temporary(ty, span),
            _ => Ok(self.in_variables(&"".into(), ty)),
        }
    }

    /// Tries each function of the right shape that a pointer may hold.
    pub fn dispatch(
        &mut self,
        pointer: Expr,
        shape: &Signature,
        runs: Runs,
        call: &mut dyn FnMut(&mut Self, &Callee) -> Lowered<()>,
    ) -> Lowered<()> {
        let mut is_stray = Expr::bool(true);
        for callee in self.pointed_at.clone() {
            self.spend(4)?;
            let own = if let Callee::Defined(at) = callee {
                self.functions[at].runs
            } else {
                runs.side()
            };
            if own != runs || !self.is_alike(&self.signature(&callee), shape, runs) {
                continue;
            }
            let (then, ()) = self.nested(|this| call(this, &callee))?;
            let is_it = equal(pointer.clone(), self.function_pointer(&callee));
            self.branch(is_it.clone(), then, Vec::new());
            is_stray = self.steady(is_stray.and_then(not(is_it)));
        }
        let message = "This pointer holds no function that takes these arguments.";
        self.emit_if(is_stray, StmtKind::Fail(message.into()));
        Ok(())
    }

    /// Whether a call passes the same values to either.
    fn is_alike(&self, a: &Signature, b: &Signature, runs: Runs) -> bool {
        let is_spread =
            |ty: &Ty| self.is_light(ty) || (runs == Runs::Kernel && matches!(ty, Ty::Record(_)));
        let outline =
            |ty: &Ty| (ty.held(), ty.is_void(), matches!(ty, Ty::Reference(_)), is_spread(ty));
        let mut pairs = a.parameters.iter().zip(&b.parameters).chain([(&a.result, &b.result)]);
        a.parameters.len() == b.parameters.len()
            && pairs.all(|(a, b)| outline(a) == outline(b) && (!is_spread(a) || self.akin(a, b)))
    }
}

/// A result cannot be assigned to.
pub fn as_value(result: Term) -> Term {
    match (&result.form, &result.ty) {
        (Form::Var(var), Ty::Reference(target)) => {
            Term::at(&"a function's result".into(), (*var).into(), Ty::clone(target))
        }
        (Form::Var(var), _) => Scalar { expr: (*var).into(), ty: result.ty }.into(),
        _ => result,
    }
}
