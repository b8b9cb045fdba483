//! `where` and `forall`: array assignments with a mask or with indices of their own.

use super::loops::Order;
use super::overlap::each_part;
use super::reference::Slice;
use super::value::{ArrayValue, Value};
use super::{Lowered, Lowerer, Reported};
use crate::ir::{self, Block, Expr, Place, Type, View, walk, walk_mut};
use crate::syntax::formulas::not;
use crate::syntax::fortran::tree::{self, Concurrent, ConstructKind, Head, Stmt, StmtKind};
use std::rc::Rc;

/// A head and the statements under it.
pub type Arms<'a> = [(&'a Head, &'a [Stmt])];

impl Lowerer {
    /// `remaining` is the elements that no earlier arm, of this construct or one around it, took.
    pub fn where_construct(
        &mut self,
        arms: &Arms,
        mut remaining: Option<Rc<ArrayValue>>,
    ) -> Lowered<()> {
        let is_single = matches!(arms, [(_, [Stmt { kind: StmtKind::Assign(..), .. }])]);
        for (at, &(head, body)) in arms.iter().enumerate() {
            let mut mask = remaining.clone();
            if let Head::Where(written) = head {
                let own = self.array_value(written)?;
                let extents = remaining.as_ref().unwrap_or(&own).extents.clone();
                let mut own = self.fitted(Value::Array(own), Type::Bool, &extents, written.span)?;
                // The assignments may change what the mask was computed from.
                if !is_single {
                    own = self.copied_under(&own, remaining.as_ref())?.value();
                }
                mask = Some(both(remaining.clone(), own.clone(), |it| it));
                if at + 1 < arms.len() {
                    remaining = Some(self.copied(&both(remaining, own, not))?.value());
                }
            }
            let mask = mask.ok_or(Reported)?;
            for stmt in body {
                self.span = stmt.opening();
                self.under_mask(stmt, &mask)?;
            }
        }
        Ok(())
    }

    fn under_mask(&mut self, stmt: &Stmt, mask: &Rc<ArrayValue>) -> Lowered<()> {
        match &stmt.kind {
            StmtKind::Assign(target, value) => {
                let reference = self.assignable(target)?;
                if let Some(slice) = self.slice(&reference)? {
                    if slice.array.element.number().is_none() {
                        return Err(self.not_a_number(target.span));
                    }
                    self.conform(&slice.extents(), &mask.extents, target.span)?;
                    let right = self.expression(value)?;
                    let right =
                        self.fitted(right, slice.array.ty(), &slice.extents(), value.span)?;
                    return self.store(slice, &right, Some(mask));
                }
            }
            StmtKind::Guarded(head, inner) if matches!(**head, Head::Where(_)) => {
                return self
                    .where_construct(&[(head, std::slice::from_ref(inner))], Some(mask.clone()));
            }
            StmtKind::Construct(inner) if inner.kind == ConstructKind::Where => {
                return self.where_construct(&arms_of(inner), Some(mask.clone()));
            }
            _ => {}
        }
        let hint = "For anything else, use a `do` loop with an `if` in it.";
        Err(self.invalid(stmt.opening(), "`where` holds only assignments to arrays.", hint))
    }

    /// Each statement runs for every index before the next one starts.
    pub fn forall(&mut self, header: &Concurrent, body: &[Stmt]) -> Lowered<()> {
        let mut changed: Vec<Rc<View>> = Vec::new();
        for stmt in body {
            self.span = stmt.opening();
            let StmtKind::Assign(target, value) = &stmt.kind else {
                return Err(
                    self.not_simulated(self.span, "Anything but an assignment inside `forall`")
                );
            };
            let label = self.program.label();
            let (control, _) = self
                .probe(|this| this.index_space(header, Order::FirstInnermost, label, |_| Ok(())))?;
            let mut stale = false;
            each_part(&control, &mut |part| {
                stale |= matches!(part, Expr::Load(load) if changed.iter().any(|it| self.may_share(it, &load.view)));
            });
            if stale {
                return Err(
                    self.not_simulated(self.span, "A `forall` that changes its own mask or bounds")
                );
            }
            let mut nest = self.nested(|this| {
                this.index_space(header, Order::FirstInnermost, label, |this| {
                    this.forall_assignment(target, value)
                })
            })?;
            let mut stores: Vec<Place> = Vec::new();
            walk(&nest, &mut |stmt| match &stmt.kind {
                ir::StmtKind::Store(place, _) if self.array_of_view(&place.view).is_some() => {
                    stores.push(place.clone())
                }
                _ => {}
            });
            for place in stores {
                self.read_from_copies(&place, &mut nest)?;
                changed.push(place.view);
            }
            self.block.extend(nest);
        }
        Ok(())
    }

    fn forall_assignment(&mut self, target: &tree::Expr, value: &tree::Expr) -> Lowered<()> {
        if target.as_name().is_some() {
            let hint = "Assign to an element or a section that the indices pick.";
            return Err(self.invalid(
                target.span,
                "Every index of this `forall` would assign the same variable.",
                hint,
            ));
        }
        self.assignment(target, value)
    }

    /// Makes the loads that a store could disturb read a copy taken beforehand.
    fn read_from_copies(&mut self, target: &Place, nest: &mut Block) -> Lowered<()> {
        while let Some(view) = self.hazards(target, nest, &[]).first().map(|load| load.view.clone())
        {
            let array = Rc::new(self.array_of_view(&view).ok_or(Reported)?.clone());
            let whole =
                Slice::whole(&array, self.span).ok_or_else(|| self.no_upper_bound(self.span))?;
            let mut copy = (*self.copied(&whole.value())?.array.view).clone();
            for (own, original) in copy.dimensions.iter_mut().zip(&view.dimensions) {
                own.lower = original.lower.clone();
            }
            let copy = Rc::new(copy);
            walk_mut(nest, &mut |stmt| {
                stmt.each_expr_mut(&mut |expr| *expr = redirect(expr, &view, &copy))
            });
        }
        Ok(())
    }
}

pub fn arms_of(construct: &tree::Construct) -> Vec<(&Head, &[Stmt])> {
    construct.arms.iter().map(|arm| (&arm.head, &arm.body[..])).collect()
}

/// `inner`, passed through `sense`, but only where `outer` holds.
fn both(
    outer: Option<Rc<ArrayValue>>,
    inner: Rc<ArrayValue>,
    sense: fn(Expr) -> Expr,
) -> Rc<ArrayValue> {
    ArrayValue::new(Type::Bool, inner.extents.clone(), move |this, indices| {
        let outer = outer.as_ref().map_or(Ok(Expr::bool(true)), |outer| outer.at(this, indices))?;
        Ok(outer.and_then(sense(inner.at(this, indices)?)))
    })
}

fn redirect(expr: &Expr, from: &View, to: &Rc<View>) -> Expr {
    expr.substitute(&mut |part| match part {
        Expr::Load(load) if *load.view == *from => {
            let subscripts = load.subscripts.iter().map(|it| redirect(it, from, to)).collect();
            Some(Expr::load(Place { view: to.clone(), subscripts, ..**load }))
        }
        _ => None,
    })
}
