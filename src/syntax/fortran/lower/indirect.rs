//! Calls that do not name their procedure: it is an argument, or is bound to a type.
//!
//! A procedure is passed as its number. A call of one tries each that the program ever passes.

use super::scope::Symbol;
use super::value::Value;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Expr, ProcedureId, Span, Var};
use crate::syntax::formulas::{any_of, equal, not};
use crate::syntax::fortran::tree::{self, Argument, Name, UnitKind};

impl Lowerer {
    pub fn names_procedure(&self, expr: &tree::Expr) -> bool {
        let symbol = expr.as_name().and_then(|name| self.peek(name));
        matches!(symbol, Some(Symbol::Procedure(_) | Symbol::Elsewhere(_) | Symbol::Passed(_)))
    }

    pub fn procedure_number(&mut self, name: &Name) -> Lowered<Expr> {
        let id = match self.find(name)? {
            Some(Symbol::Passed(var)) => return Ok(var.into()),
            Some(Symbol::Procedure(id)) => Some(id),
            Some(Symbol::Elsewhere(key)) => self.externals.get(&key).copied(),
            _ => None,
        };
        let feature = "Passing a procedure that none of the files holds";
        let id = id.ok_or_else(|| self.not_simulated(name.span, feature))?;
        self.passed.insert(id);
        Ok(number_of(id))
    }

    pub fn call_passed(
        &mut self,
        name: &Name,
        chosen: Var,
        arguments: &[Argument],
        span: Span,
        kind: UnitKind,
    ) -> Lowered<Option<Value>> {
        // A fault in an argument is the program's. Any other only rules out a candidate.
        self.probe(|this| this.actual_operands(arguments))?;
        let (mut result, mut tests) = (None, Vec::new());
        for id in self.passed.clone() {
            let (known, mut feature) = (self.logbook.diagnostics.len(), None);
            let is_it = equal(chosen.into(), number_of(id));
            let outcome = self.when(is_it.clone(), |this| {
                match this.invoke(name, &[id], arguments, span, kind)? {
                    None => {}
                    Some(Value::Scalar(value)) => {
                        let var = *result.get_or_insert_with(|| this.program.temporary(value.ty()));
                        if var.ty != value.ty() {
                            feature = Some("Passing functions that differ only in their result");
                        }
                        this.set(var, value);
                    }
                    Some(_) => feature = Some("Passing a function whose result is not a number"),
                }
                Ok(())
            });
            self.logbook.diagnostics.truncate(known);
            self.spend(arguments.len())?;
            if let Some(feature) = feature {
                return Err(self.not_simulated(span, feature));
            }
            tests.extend(outcome.ok().and(Some(is_it)));
        }
        if tests.is_empty() && kind == UnitKind::Function {
            let message = format!("No function that is passed as `{name}` takes these arguments.");
            let hint = "Check their types and kinds. If nothing calls this procedure, remove it.";
            return Err(self.invalid(span, message, hint));
        }
        let message = format!("The procedure passed as `{name}` does not take these arguments.");
        self.fail_if(not(any_of(tests)), &message);
        Ok(result.map(|var| Value::Scalar(var.into())))
    }

    /// `object%name(arguments)`. No type extends another, so the declared type decides.
    pub fn call_bound(
        &mut self,
        object: &tree::Expr,
        name: &Name,
        arguments: &[Argument],
        span: Span,
        kind: UnitKind,
    ) -> Lowered<Option<Value>> {
        let element = self.probe(|this| this.operand(object))?.1.element();
        let structure = self.structure_of(&element).ok_or_else(|| self.no_such_part(span))?;
        let Some(&id) = structure.procedures.get(&name.key) else {
            let message = format!("The type `{}` has no procedure `{name}`.", structure.name);
            let hint = "List it after the type's `contains`.";
            return Err(if structure.is_broken {
                Reported
            } else {
                self.invalid(name.span, message, hint)
            });
        };
        let own = Argument { keyword: None, value: object.clone() };
        self.invoke(name, &[id], &[&[own], arguments].concat(), span, kind)
    }

    /// `name(arguments)`, for a type. A function of that name comes first, if the arguments fit it.
    pub fn construct_named(
        &mut self,
        name: &Name,
        structure: usize,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Value> {
        for id in self.structures[structure].constructors.clone() {
            let (known, temporaries) = (self.logbook.diagnostics.len(), self.temporaries.len());
            let (block, outcome) =
                self.capture(|this| this.invoke(name, &[id], arguments, span, UnitKind::Function));
            if let Ok(Some(value)) = outcome {
                self.block.extend(block);
                return Ok(value);
            }
            self.logbook.diagnostics.truncate(known);
            self.temporaries.truncate(temporaries);
        }
        self.structure_value(structure, arguments, span)
    }

    /// What `procedure :: name => target` in a type stands for.
    pub fn bound_procedure(&mut self, target: &Name) -> Lowered<ProcedureId> {
        match self.find(target)? {
            Some(Symbol::Procedure(id)) => Ok(id),
            _ => Err(self.undeclared(target, "Name a procedure of this module.")),
        }
    }
}

fn number_of(id: ProcedureId) -> Expr {
    Expr::i32(id.0 as i32)
}
