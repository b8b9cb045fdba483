//! Every form of `do`.

use super::array::Class;
use super::branch::{Enclosing, Loop};
use super::reference::{Operand, Reference};
use super::scope::{Scalar, Symbol};
use super::{Lowered, Lowerer};
use crate::ir::{Expr, For, Label, Span, Stmt, StmtKind, Type, Var};
use crate::syntax::formulas::not;
use crate::syntax::fortran::tree::{self, Concurrent, Construct, Counter, Head, Locality, Name};

/// Which index of a `forall` or a `do concurrent` varies fastest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    FirstInnermost,
    FirstOutermost,
}

impl Lowerer {
    pub fn is_counting(&self, var: Var) -> bool {
        self.enclosing
            .iter()
            .any(|it| matches!(it, Enclosing::Loop(it) if it.counters.contains(&var)))
    }

    pub fn loop_variable(&mut self, name: &Name) -> Lowered<Var> {
        match self
            .assignable(&tree::Expr { span: name.span, kind: tree::ExprKind::Name(name.clone()) })?
        {
            Reference::Scalar(scalar) if scalar.var.ty.is_integer() => Ok(scalar.var),
            _ => {
                let message = format!("`{name}` counts a loop, so it must be an integer variable.");
                Err(self.invalid(name.span, message, format!("Declare it as `integer :: {name}`.")))
            }
        }
    }

    /// The type of an index that is local to its loop: that of the variable it hides, if any.
    pub fn counter_type(&self, name: &Name) -> Type {
        match self.peek(name) {
            Some(Symbol::Scalar(scalar)) if scalar.var.ty.is_integer() => scalar.var.ty,
            _ => Type::I32,
        }
    }

    pub fn check_step(&mut self, step: &Expr, span: Span) -> Lowered<()> {
        match step.integer() {
            Some(0) => Err(self.invalid(
                span,
                "A step of zero would never reach the end.",
                "Leave it out to step by 1.",
            )),
            _ => Ok(()),
        }
    }

    pub fn loop_bounds(&mut self, counter: &Counter, ty: Type) -> Lowered<[Expr; 3]> {
        let mut bound = |expr| self.settled(|this| Ok(this.integer(expr)?.convert(ty)));
        let (first, last) = (bound(&counter.first), bound(&counter.last));
        let Some(written) = &counter.step else { return Ok([first?, last?, Expr::number(ty, 1)]) };
        let step = bound(written)?;
        self.check_step(&step, written.span)?;
        Ok([first?, last?, step])
    }

    pub fn do_construct(&mut self, construct: &Construct) -> Lowered<()> {
        let head = &construct.arms[0].head;
        let label = self.program.label();
        let name = construct.name.as_ref().map(|name| name.key.clone());
        let mut this_loop = Loop { label, name, counters: Vec::new(), parallel: false };
        match head {
            Head::Counted(counter) => {
                let var = self.loop_variable(&counter.variable);
                let bounds = self.loop_bounds(counter, var.map_or(Type::I32, |var| var.ty));
                this_loop.counters.extend(var);
                let body = self.nested(|this| this.loop_body(construct, this_loop))?;
                let (var, [first, last, step]) = (var?, bounds?);
                self.emit(StmtKind::For(Box::new(For {
                    label,
                    var,
                    first,
                    last,
                    step,
                    body,
                    directive: None,
                })));
            }
            Head::Concurrent(header) => {
                self.index_space(header, Order::FirstOutermost, label, |this| {
                    let counters = header.counters.iter().filter_map(|it| this.peek(&it.variable));
                    this_loop.counters = counters.flat_map(Symbol::variables).collect();
                    this_loop.parallel = true;
                    header
                        .locals
                        .iter()
                        .try_for_each(|(locality, name)| this.localise(*locality, name))?;
                    this.loop_body(construct, this_loop)
                })?
            }
            _ => {
                let body = self.nested(|this| {
                    let condition = if let Head::While(test) = head {
                        this.logical(test)
                    } else {
                        Ok(Expr::bool(true))
                    };
                    let leave = vec![Stmt::new(this.span, StmtKind::Break(label))];
                    this.branch(not(condition.unwrap_or(Expr::bool(true))), leave, Vec::new());
                    this.loop_body(construct, this_loop)
                })?;
                self.emit(StmtKind::Loop { label, body });
            }
        }
        Ok(())
    }

    fn loop_body(&mut self, construct: &Construct, this_loop: Loop) -> Lowered<()> {
        let statements = |this: &mut Self| this.statements(&construct.arms[0].body);
        if this_loop.parallel {
            self.inside(Enclosing::Loop(this_loop), |this| {
                this.inside(Enclosing::Scope(this.scope), statements)
            });
            self.leave(self.scope);
        } else {
            self.inside(Enclosing::Loop(this_loop), statements);
        }
        Ok(())
    }

    fn localise(&mut self, locality: Locality, name: &Name) -> Lowered<()> {
        match (locality, self.lookup(name)?) {
            (Locality::Shared, _) => {}
            (_, Symbol::Scalar(outer)) => {
                let var = self.named_variable(name, outer.var.ty);
                if locality == Locality::LocalInit {
                    self.set(var, outer.var.into());
                }
                self.bind(name, Symbol::Scalar(Scalar { var, ..outer }));
            }
            (_, Symbol::Array(outer))
                if outer.extents().is_some() && outer.class != Class::Pointer =>
            {
                let array = self.packed_array(&name.written, outer.element.clone(), outer.bounds());
                self.emit_allocate(&array);
                self.current().allocations.push(array.base);
                let array = self.register(array);
                self.bind(name, Symbol::Array(array.clone()));
                if locality == Locality::LocalInit {
                    let source = Operand::Variable(Reference::to_all(outer, name.span));
                    self.assign_to(Reference::to_all(array, name.span), source, name.span)?;
                }
            }
            _ => {
                return Err(self.not_simulated(
                    name.span,
                    "A private pointer, or a private array of unknown size,",
                ));
            }
        }
        Ok(())
    }

    /// The loops and the mask of a `forall` or a `do concurrent`, whose indices are their own.
    pub fn index_space(
        &mut self,
        header: &Concurrent,
        order: Order,
        innermost: Label,
        build: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let stated = header
            .ty
            .as_ref()
            .map(|ty| self.scalar_type(ty).map(|it| (it, ty.span)))
            .transpose()?;
        if let Some((ty, span)) = stated.filter(|(ty, _)| !ty.is_integer()) {
            return Err(self.not_integer(ty, span));
        }
        let mut loops = Vec::new();
        for counter in &header.counters {
            let ty = stated.map_or(self.counter_type(&counter.variable), |(ty, _)| ty);
            let bounds = self.loop_bounds(counter, ty)?.map(|bound| self.steady(bound));
            loops.push((self.named_variable(&counter.variable, ty), bounds));
        }
        let mut body = self.in_inner_scope(|this| {
            for (counter, (var, _)) in header.counters.iter().zip(&loops) {
                this.declare(&counter.variable, Symbol::writable(*var));
            }
            this.nested(|this| {
                let mask =
                    header.mask.as_ref().map_or(Ok(Expr::bool(true)), |mask| this.logical(mask))?;
                this.when(mask, build)
            })
        })?;
        if order == Order::FirstOutermost {
            loops.reverse();
        }
        let mut innermost = Some(innermost);
        for (var, bounds) in loops {
            let mut counted = self.counted(var, bounds, body);
            counted.label = innermost.take().unwrap_or(counted.label);
            body = vec![Stmt::new(self.span, StmtKind::For(counted))];
        }
        self.block.extend(body);
        Ok(())
    }
}
