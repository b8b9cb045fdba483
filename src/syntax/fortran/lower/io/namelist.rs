//! `namelist` input and output, spelt out as ordinary reads and writes.

use super::Controls;
use crate::ir::{Expr, Type};
use crate::syntax::formulas::{equal, less};
use crate::syntax::fortran::lower::scope::{ScopeId, Symbol};
use crate::syntax::fortran::lower::value::Value;
use crate::syntax::fortran::lower::{Lowered, Lowerer};
use crate::syntax::fortran::statements_at;
use crate::syntax::fortran::tree::{ExprKind, IoVerb, Name};
use std::rc::Rc;

const READER: &str = include_str!("namelist.f90");

pub struct Group {
    name: Name,
    members: Vec<Name>,
    scope: ScopeId,
}

impl Lowerer {
    /// A second statement for one group adds to it.
    pub fn declare_group(&mut self, name: &Name, listed: &[Name]) -> Lowered<()> {
        let mut members = Vec::new();
        if let Some((Symbol::Namelist(earlier), _)) = self.current().symbols.get(&name.key) {
            members.clone_from(&earlier.members);
            self.current().symbols.remove(&name.key);
        }
        members.extend_from_slice(listed);
        self.spend(members.len())?;
        let group = Group { name: name.clone(), members, scope: self.scope };
        self.declare(name, Symbol::Namelist(group.into()));
        Ok(())
    }

    /// The group that a `read` or a `write` names, with `nml=` or in place of a format.
    pub(super) fn group(&mut self, controls: &Controls) -> Lowered<Option<Rc<Group>>> {
        let name = controls.get("nml").or(controls.get("fmt")).and_then(|it| it.as_name());
        match (name.and_then(|name| self.peek(name)), controls.get("nml")) {
            (Some(Symbol::Namelist(group)), _) => Ok(Some(group.clone())),
            (_, Some(written)) => {
                let hint = "Declare one, as in `namelist /sizes/ nx, ny`.";
                Err(self.invalid(written.span, "This is not a namelist group.", hint))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn transfer_group(&mut self, controls: &Controls, group: &Group) -> Lowered<Expr> {
        if let Some(unit) = controls.get("unit").filter(|it| !matches!(it.kind, ExprKind::Star))
            && self.probe(|this| this.operand(unit))?.1.element().length().is_some()
        {
            return Err(self.not_simulated(unit.span, "A namelist in a character variable"));
        }
        let unit = self.unit_number(controls)?;
        self.in_inner_scope(|this| {
            this.provide("unit", Symbol::Value(Value::Scalar(unit)));
            for (at, name) in group.members.iter().enumerate() {
                let symbol = this.within(group.scope, |this| this.lookup(name))?;
                if this.scopes[group.scope.0].owner != this.scopes[this.scope.0].owner {
                    this.make_global(&symbol);
                }
                this.provide(&format!("member{at}"), symbol);
            }
            match controls.io.verb {
                IoVerb::Read => Ok(this.read_group(controls, group)),
                _ => this.write_group(group).map(|()| Expr::i32(0)),
            }
        })
    }

    fn provide(&mut self, name: &str, symbol: Symbol) {
        self.bind(&Name::new(name, self.span), symbol);
    }

    fn read_group(&mut self, controls: &Controls, group: &Group) -> Expr {
        let (catches, name) = (controls.catches(), &group.name);
        self.provide("group", Symbol::Value(Value::Text(name.key.clone())));
        let outcomes = [("status", Type::I32), ("too_long", Type::Bool), ("unknown", Type::Bool)];
        let [status, too_long, unknown] = outcomes.map(|(name, ty)| {
            let var = self.variable_holding(Expr::Const(crate::ir::Value::from_bits(ty, 0)));
            self.provide(name, Symbol::writable(var));
            Expr::from(var)
        });
        let caught = if catches.errors { ", iostat=status" } else { "" };
        let case = |(at, Name { key, .. }): (usize, &Name)| {
            format!("case ('{key}')\nread (text(:cut) // ' /', *{caught}) member{at}, extra\n")
        };
        let cases: String = group.members.iter().enumerate().map(case).collect();
        self.statements(&statements_at(&READER.replace("MEMBERS", &cases), self.span));

        self.fail_if(too_long, "A namelist's lines take 999 characters here, and a list 16,000.");
        let message = format!(
            "The input sets a name that is not in `{name}`, or a part of one, which is not simulated."
        );
        self.fail_if(unknown, &message);
        if !catches.ends {
            let message = format!("The input has no `&{name}`, or no `/` to end it.");
            self.fail_if(equal(status.clone(), Expr::i32(-1)), &message);
        }
        if !catches.errors {
            let message = format!("`&{name}` cannot be read, or gives a name too many values.");
            self.fail_if(less(Expr::i32(0), status.clone()), &message);
        }
        status
    }

    fn write_group(&mut self, group: &Group) -> Lowered<()> {
        let mut text = format!("write (unit, '(a)') '&{}'\n", group.name.key.to_uppercase());
        for (at, name) in group.members.iter().enumerate() {
            let member = Name::new(&format!("member{at}"), self.span);
            let is_text = self.named(&member)?.element().length().is_some();
            let each = if is_text { r#""""",a,""",",:"# } else { r#"g0,",""# };
            let key = name.key.to_uppercase();
            text += &format!("write (unit, '(a,*({each}))') ' {key}=', {member}\n");
        }
        text += "write (unit, '(a)') ' /'";
        self.statements(&statements_at(&text, self.span));
        Ok(())
    }
}
