//! What a directive's names refer to. `syntax::directive` does the rest.

use super::branch::Enclosing;

use super::reference::{Operand, Reference, Subscript};

use super::scope::ScopeKind;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Block, DataItem, Expr, Range, Section, Span, Var};
use crate::syntax::directive::{self, DirectiveKind, Wanted};
use crate::syntax::fortran::tree::{self, Construct, Directive};
use std::rc::Rc;

impl Lowerer {
    pub fn on_device(&self) -> bool {
        self.enclosing.iter().any(|it| matches!(it, Enclosing::Kernel))
    }

    pub fn lone_directive(&mut self, directive: &Directive) -> Lowered<()> {
        if directive.kind == DirectiveKind::Declare {
            return self.declare_directive(directive);
        }
        let resolved = self.resolve_directive(directive)?;
        self.emit_directive(&resolved, Block::new(), directive.span)
    }

    pub fn directive_construct(
        &mut self,
        directive: &Directive,
        construct: &Construct,
    ) -> Lowered<()> {
        let is_kernel =
            matches!(directive.kind, DirectiveKind::Compute(_) | DirectiveKind::Combined(_));
        let is_outermost = is_kernel && !self.on_device();
        if is_outermost {
            self.begin_kernel();
        }
        let (prelude, resolved) = self.capture(|this| this.resolve_directive(directive));
        let faults = self.logbook.diagnostics.len();
        let (older_scopes, older_vars) = (self.scopes.len(), self.program.variables.len());
        let lower_body =
            |this: &mut Self| this.capture(|this| this.statements(&construct.arms[0].body)).0;
        let body =
            if is_kernel { self.inside(Enclosing::Kernel, lower_body) } else { lower_body(self) };
        if is_outermost {
            self.end_kernel();
        }
        self.block.extend(prelude);
        // A body with statements missing would only raise false complaints about its shape.
        if self.logbook.diagnostics.len() > faults {
            return Err(Reported);
        }
        let inner = self.scopes[older_scopes..].iter().filter(|it| it.kind == ScopeKind::Inner);
        let declared = inner.flat_map(|it| it.symbols.values()).flat_map(|it| it.0.variables());
        let is_own = |var: &Var| var.id.0 >= older_vars && !self.program.variable(*var).global;
        let mut resolved = resolved?;
        resolved.keep_private(declared.filter(is_own));
        self.emit_directive(&resolved, body, construct.end.unwrap_or(directive.span))
    }

    pub fn emit_directive(
        &mut self,
        directive: &directive::Directive<directive::Operand>,
        body: Block,
        end: Span,
    ) -> Lowered<()> {
        let mut lowered =
            directive.lower(body, end, &mut self.program).map_err(|fault| self.report(fault))?;
        lowered.iter_mut().for_each(|stmt| self.use_resident_scalars(stmt));
        self.block.extend(lowered);
        Ok(())
    }

    pub fn resolve_directive(
        &mut self,
        directive: &Directive,
    ) -> Lowered<directive::Directive<directive::Operand>> {
        directive.check_simulated().map_err(|fault| self.report(fault))?;
        directive.resolve(&mut |wanted, value| {
            Ok(match wanted {
                Wanted::Integer => directive::Operand::Value(self.integer(value)?),
                Wanted::Condition => directive::Operand::Value(self.logical(value)?),
                Wanted::Data => directive::Operand::Data(self.data_items(value, directive.kind)?),
            })
        })
    }

    fn data_items(
        &mut self,
        item: &tree::Expr,
        directive: DirectiveKind,
    ) -> Lowered<Vec<DataItem>> {
        Ok(match self.clause_operand(item)? {
            operand
                if directive == DirectiveKind::Declare
                    && operand.whole().is_some_and(|it| self.mirrored.contains(&it.base)) =>
            {
                Vec::new()
            }
            Operand::Variable(Reference::Scalar(scalar)) => vec![DataItem::Scalar(scalar.var)],
            Operand::Variable(reference) => {
                let section = self.section(&reference, directive, item.span)?;
                let is_element = matches!(reference, Reference::Element(..))
                    && matches!(item.kind, tree::ExprKind::Apply(..));
                vec![if is_element {
                    DataItem::Element(section)
                } else {
                    DataItem::Section(section)
                }]
            }
            Operand::Value(_) => Vec::new(),
        })
    }

    fn section(
        &mut self,
        reference: &Reference,
        directive: DirectiveKind,
        span: Span,
    ) -> Lowered<Section> {
        let point = |at: &Expr| Range { first: at.clone(), last: at.clone() };

        if let Some(array) = reference.whole() {
            return Section::whole(&Rc::new(array.own_view()))
                .ok_or_else(|| self.no_upper_bound(span));
        }
        let slice = self.stored(reference)?.ok_or(Reported)?;
        let characters =
            slice.array.element.length().map(|it| Range { first: Expr::i64(1), last: it.clone() });
        let mut ranges = Vec::from_iter(characters);
        for subscript in slice.subscripts {
            ranges.push(match subscript {
                Subscript::Fixed(at) => point(&at),
                Subscript::Range(it) if it.step == Expr::i64(1) => {
                    Range { first: it.first, last: it.last }
                }
                Subscript::Range(_) if directive == DirectiveKind::Update => {
                    return Err(self.not_simulated(span, "Updating a section that has a stride"));
                }
                _ => {
                    return Err(self.invalid(
                        span,
                        "A data clause takes a range with no stride.",
                        "Write it as `first:last`.",
                    ));
                }
            });
        }
        Ok(Section { view: Rc::new(slice.array.own_view()), ranges })
    }

    fn clause_operand(&mut self, item: &tree::Expr) -> Lowered<Operand> {
        match item.root() {
            Some(name) if self.peek(name).is_none() && item.as_name().is_none() => {
                self.check_unknown(name)?;
                Err(self.undeclared(name, "Name an array that the program declares."))
            }
            Some(_) => self.operand(item),
            None => Err(self.invalid(
                item.span,
                "A clause names variables, and this is not one.",
                "Write a name, or a section such as `a(1:n)`.",
            )),
        }
    }
}
