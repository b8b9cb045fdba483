//! Making, copying and freeing the values of derived types.

use super::array::{Array, Class};
use super::reference::{Operand, Reference};
use super::structure::{Component, Structure};
use super::value::Value;
use super::{Lowered, Lowerer, Reported, limits};
use crate::ir::{Expr, Span, Type};
use crate::syntax::formulas::differ;
use crate::syntax::fortran::tree::Argument;
use std::rc::Rc;

impl Lowerer {
    /// Visits each component of each structure in a variable.
    fn each_component(
        &mut self,
        whole: &Reference,
        visit: fn(&mut Self, &Structure, &Component, Reference) -> Lowered<()>,
    ) -> Lowered<()> {
        let Some(structure) = self.structure_of(&whole.element()) else { return Ok(()) };
        self.each_element(whole, &mut |this, one| {
            structure.components.iter().try_for_each(|it| {
                this.member(&one, it, this.span)
                    .and_then(|member| visit(this, &structure, it, member))
            })
        })
    }

    /// Gives components their initial values, and allocatables and pointers no memory.
    pub fn default_values(&mut self, array: &Array) {
        let _ = self.in_memory(|this| {
            this.set_defaults(&Reference::to_all(Rc::new(array.clone()), this.span))
        });
    }

    fn set_defaults(&mut self, whole: &Reference) -> Lowered<()> {
        if !self.structure_of(&whole.element()).is_some_and(|it| it.has_defaults) {
            return Ok(());
        }
        self.each_component(whole, |this, structure, component, member| {
            match (member.whole(), &component.initial) {
                (Some(array), _) if array.is_deferred() => {
                    this.describe(
                        array,
                        array
                            .parts()
                            .iter()
                            .map(
                                |it| {
                                    if it.ty() == Type::Pointer {
                                        Expr::null()
                                    } else {
                                        Expr::i64(0)
                                    }
                                },
                            )
                            .collect(),
                    );
                    Ok(())
                }
                (_, Some(initial)) => {
                    this.set_defaults(&member)?;
                    // The value is lowered afresh each time, so it must not lead back to its own type.
                    if this.expansions > limits::STRUCTURE_DEPTH {
                        return Err(this.not_constant(initial.span));
                    }
                    this.expansions += 1;
                    let setup = this.nested(|this| {
                        let value = this.within(structure.scope, |this| this.operand(initial))?;
                        this.assign_to(member.clone(), value, initial.span)
                    });
                    this.expansions -= 1;
                    this.block.extend(setup?);
                    Ok(())
                }
                _ => this.set_defaults(&member),
            }
        })
    }

    pub fn free_components(&mut self, array: &Array) {
        if self.structure_of(&array.element).is_some_and(|it| it.has_allocatables) {
            let whole = Reference::to_all(Rc::new(array.clone()), self.span);
            let has_memory =
                Expr::bool(!array.is_deferred()).or_else(differ(array.address(), Expr::null()));
            let _ = self.in_memory(|this| this.when(has_memory, |this| this.free_inside(&whole)));
        }
    }

    fn free_inside(&mut self, whole: &Reference) -> Lowered<()> {
        self.each_component(whole, |this, _, component, member| {
            match (component.class, member.whole()) {
                (Class::Allocatable, Some(array)) => {
                    this.free_array(array);
                    Ok(())
                }
                (Class::Explicit, _)
                    if this
                        .structure_of(&component.element)
                        .is_some_and(|it| it.has_allocatables) =>
                {
                    this.free_inside(&member)
                }
                _ => Ok(()),
            }
        })
    }

    /// An allocatable component is copied, and a pointer comes to point at the same place.
    pub fn copy_structure(&mut self, target: &Reference, source: Value) -> Lowered<()> {
        let (source, span) = (self.as_variable(source)?, self.span);
        let structure = self.structure_of(&target.element()).ok_or(Reported)?;
        self.in_memory(|this| {
            for component in &structure.components {
                let (to, from) =
                    (this.member(target, component, span)?, this.member(&source, component, span)?);
                match (component.class, to.whole().cloned().zip(from.whole().cloned())) {
                    (Class::Pointer, Some((to, from))) => this.describe(&to, from.parts()),
                    (Class::Allocatable, Some((own, other))) => {
                        let copy =
                            this.nested(|this| this.assign_to(to, Operand::Variable(from), span))?;
                        let (free, ()) = this.capture(|this| this.free_array(&own));
                        this.branch(differ(other.address(), Expr::null()), copy, free);
                    }
                    _ => this.assign_to(to, Operand::Variable(from), span)?,
                }
            }
            Ok(())
        })
    }

    /// A structure constructor.
    pub fn structure_value(
        &mut self,
        id: usize,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Value> {
        let structure =
            Some(self.structures[id].clone()).filter(|it| !it.is_broken).ok_or(Reported)?;
        let name = |it: &Component| {
            format!(
                "{}{}",
                it.key,
                if it.initial.is_some() || it.class == Class::Allocatable { "?" } else { "" }
            )
        };
        let names: Vec<String> = structure.components.iter().map(name).collect();
        let given = self.match_arguments(
            &structure.name,
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
            arguments,
            span,
        )?;
        let whole =
            Reference::to_all(self.temporary_of(self.structure_element(id), Vec::new()), span);
        for (component, written) in structure.components.iter().zip(given) {
            let Some(written) = written.filter(|it| !self.is_null(it)) else { continue };
            let (member, value) = (self.member(&whole, component, span)?, self.operand(written)?);
            match member.whole().filter(|it| it.class == Class::Pointer) {
                Some(pointer) => self.point(pointer, &[], value, written.span)?,
                None => self.assign_to(member, value, written.span)?,
            }
        }
        self.read(Operand::Variable(whole))
    }
}
