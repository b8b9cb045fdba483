//! A kernel's shared and local arrays, made once for the whole launch.
//!
//! Blocks run one after another, so one copy of shared memory serves them all, and each finds there
//! what the last one left, as on hardware.

use crate::analysis::locals::remove;
use crate::ir::{
    Allocate, Block, Dimension, Expr, Lane, Program, Shared, Span, Stmt, StmtKind, Type, Var, View,
    walk, walk_mut,
};
use std::rc::Rc;

pub struct Memory {
    span: Span,
    /// All dynamic arrays are the first of them.
    shared: Vec<(Span, Allocate)>,
    dynamic_bytes: Expr,
    local: Vec<(Span, Allocate)>,
}

fn with_extent(allocate: &Allocate, pointer: Var, extent: Expr) -> Allocate {
    let (view, stride_bytes) = (&allocate.view, Expr::i64(allocate.view.element_bytes.into()));
    let lower = view.dimensions.first().map_or(Expr::i64(0), |it| it.lower.clone());
    let lower = if lower.constant().is_some() { lower } else { Expr::i64(0) };
    let dimensions = vec![Dimension { lower, extent: Some(extent), stride_bytes }];
    let view = Rc::new(View { base: pointer.into(), dimensions, ..(**view).clone() });
    Allocate { pointer, view, ..allocate.clone() }
}

impl Memory {
    pub fn take_from(
        program: &mut Program,
        body: &mut Block,
        dynamic_bytes: &Expr,
        span: Span,
    ) -> Memory {
        let (mut shared, mut local) = (Vec::<(Span, Allocate)>::new(), Vec::new());
        let mut sets = Vec::new();
        let mut freed = Vec::new();
        walk(body, &mut |stmt| {
            sets.extend(stmt.targets());
            freed.extend(if let StmtKind::Free(Expr::Var(it)) = stmt.kind {
                Some(it)
            } else {
                None
            });
        });
        walk_mut(body, &mut |stmt| {
            let StmtKind::Allocate(it) = &stmt.kind else { return };
            let is_sole = sets.iter().filter(|var: &&Var| **var == it.pointer).count() == 1
                && freed.contains(&it.pointer);
            // A procedure that is called twice has the same shared memory both times.
            let same = shared.iter().find(|(at, other)| match it.shared {
                Some(Shared::Dynamic) => other.shared == it.shared,
                _ => *at == stmt.span && other.view.name == it.view.name,
            });
            let home = match (it.shared, same) {
                (Some(_), Some((_, same))) => same.pointer,
                (Some(kind), None) => {
                    let pointer = program.temporary(Type::Pointer);
                    let made = if kind == Shared::Dynamic {
                        let each = Expr::i64(it.view.element_bytes.max(1).into());
                        let elements = (dynamic_bytes.clone() + each.clone() - Expr::i64(1)) / each;
                        with_extent(it, pointer, elements)
                    } else {
                        let view = Rc::new(View { base: pointer.into(), ..(*it.view).clone() });
                        Allocate { pointer, view, ..it.clone() }
                    };
                    shared.push((stmt.span, made));
                    pointer
                }
                (None, _) if is_sole && !it.zeroed && it.view.fixed_bytes().is_some() => {
                    local.push((stmt.span, Allocate { private: true, ..it.clone() }));
                    return;
                }
                (None, _) => return,
            };
            stmt.kind = StmtKind::Assign(it.pointer, home.into());
        });
        remove(body, &|kind| {
            local.iter().any(|(_, made)| match kind {
                StmtKind::Allocate(it) => it.pointer == made.pointer,
                StmtKind::Free(pointer) => *pointer == made.pointer.into(),
                _ => false,
            })
        });
        Memory { span, shared, dynamic_bytes: dynamic_bytes.clone(), local }
    }

    pub fn is_shared(&self) -> bool {
        !self.shared.is_empty()
    }

    /// What each block asks for, as an `I64`.
    pub fn shared_bytes(&self) -> Expr {
        let fixed = self.shared.iter().filter(|(_, it)| it.shared == Some(Shared::Static));
        let sizes = fixed.map(|(_, it)| it.view.fixed_bytes().unwrap_or(0));
        Expr::i64(sizes.fold(0, i64::saturating_add)) + self.dynamic_bytes.clone()
    }

    /// Returns what each thread does first, and what comes before and after the launch's loops.
    /// Threads that take turns as lanes each need local arrays of their own.
    pub fn settle(self, program: &mut Program, lane: Option<Var>) -> (Block, [Block; 2]) {
        let (mut own, mut made) = (Block::new(), self.shared);
        for (span, allocate) in self.local {
            let Some((lane, each)) = lane.zip(allocate.view.fixed_bytes()) else {
                made.push((span, allocate));
                continue;
            };
            let all = program.temporary(Type::Pointer);
            let elements = each / i64::from(allocate.view.element_bytes.max(1));
            let elements = Expr::i64(elements.saturating_mul(Lane::MOST.into()));
            made.push((span, with_extent(&allocate, all, elements)));
            let start =
                Expr::from(all).offset(Expr::from(lane).convert(Type::I64) * Expr::i64(each));
            own.push(Stmt::new(span, StmtKind::Assign(allocate.pointer, start)));
        }
        let frees =
            made.iter().map(|(_, it)| Stmt::new(self.span, StmtKind::Free(it.pointer.into())));
        let frees = frees.collect();
        let allocations = made.into_iter().map(|(at, it)| Stmt::new(at, StmtKind::Allocate(it)));
        (own, [allocations.collect(), frees])
    }
}
