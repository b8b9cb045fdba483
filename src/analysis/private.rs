//! Gives a construct its own copies of the variables that are private to it.
//!
//! Iterations and threads run one after another, so one copy serves them all in turn.

use crate::ir::{
    Allocate, Block, DataItem, Dimension, Expr, Library, Program, Section, Side, Span, Stmt,
    StmtKind, System, Type, Var, Variable, View, walk, walk_mut,
};
use std::rc::Rc;

/// Returns the variable that takes its place in the body.
pub fn rename(program: &mut Program, body: &mut Block, var: Var) -> Var {
    let own = program.declare(Variable { global: false, ..program.variable(var).clone() });
    stand_in(body, var, own);
    own
}

/// Makes the body use `own` wherever it used `var`.
pub fn stand_in(body: &mut Block, var: Var, own: Var) {
    let swap = |it: &mut Var| *it = if *it == var { own } else { *it };
    replace(body, &var.into(), &own.into());
    walk_mut(body, &mut |stmt| {
        stmt.targets_mut().iter_mut().for_each(swap);
        if let StmtKind::For(counted) = &mut stmt.kind {
            counted
                .directive
                .iter_mut()
                .flat_map(|it| &mut it.reductions)
                .for_each(|it| swap(&mut it.var));
        }
    });
}

fn replace(body: &mut Block, old: &Expr, new: &Expr) {
    walk_mut(body, &mut |stmt| {
        let swap = &mut |expr: &mut Expr| {
            if expr.any(&|part| part == old) {
                *expr = expr.substitute(&mut |part| (part == old).then(|| new.clone()));
            }
        };
        stmt.each_expr_mut(swap);
        if let StmtKind::For(counted) = &mut stmt.kind {
            let arrays = counted.directive.iter_mut().flat_map(|it| &mut it.reduced_arrays);
            arrays.for_each(|it| it.each_expr_mut(swap));
        }
    });
}

/// What the loops inside a construct make private.
pub fn on_loops(body: &Block) -> Vec<DataItem> {
    let mut items = Vec::new();
    walk(body, &mut |stmt| {
        if let StmtKind::For(counted) = &stmt.kind {
            items.extend(counted.directive.iter().flat_map(|it| &it.private).cloned());
        }
    });
    items
}

pub fn scalars(items: &[DataItem]) -> impl Iterator<Item = Var> {
    items.iter().filter_map(|item| if let DataItem::Scalar(var) = item { Some(*var) } else { None })
}

/// The statements that go around a body whose arrays have been made private.
#[derive(Default)]
pub struct Copies {
    pub before: Block,
    pub after: Block,
    /// Where the body now finds each array.
    pub bases: Vec<Expr>,
}

impl Copies {
    /// `first` are the arrays whose copies start with the host's values.
    pub fn make(
        program: &mut Program,
        body: &mut Block,
        [first, others]: [&[DataItem]; 2],
        side: Side,
        span: Span,
    ) -> Copies {
        let (mut copies, mut seen) = (Copies::default(), Vec::new());
        for (item, is_first) in
            first.iter().map(|it| (it, true)).chain(others.iter().map(|it| (it, false)))
        {
            if let DataItem::Section(section) = item
                && !seen.contains(&&section.view.base)
            {
                seen.push(&section.view.base);
                copies.add(program, body, section, is_first, side, span);
            }
        }
        copies
    }

    fn add(
        &mut self,
        program: &mut Program,
        body: &mut Block,
        section: &Section,
        is_first: bool,
        side: Side,
        span: Span,
    ) {
        let view = &section.view;
        let corner = |pick: fn(&crate::ir::Range) -> &Expr| {
            view.distance(&section.ranges.iter().map(pick).cloned().collect::<Vec<_>>())
        };
        let (start, element) = (corner(|it| &it.first), Expr::i64(view.element_bytes.into()));
        let bytes = (corner(|it| &it.last) - start.clone() + element.clone()).max(Expr::i64(0));
        let [pointer, base] = [(); 2].map(|()| program.temporary(Type::Pointer));
        let lower = view
            .dimensions
            .first()
            .filter(|_| view.dimensions.len() == 1)
            .map_or(Expr::i64(1), |_| section.ranges[0].first.clone());
        let dimensions = vec![Dimension {
            lower,
            extent: Some(bytes.clone() / element.clone()),
            stride_bytes: element,
        }];
        let flat = Rc::new(View { base: pointer.into(), dimensions, ..(**view).clone() });
        let allocate =
            Allocate { side: Some(side), private: true, ..Allocate::new(pointer, flat, None) };
        self.before.push(Stmt::new(span, StmtKind::Allocate(allocate)));
        self.before.push(Stmt::new(
            span,
            StmtKind::Assign(base, Expr::from(pointer).offset(Expr::i64(0) - start.clone())),
        ));
        if is_first {
            let arguments = vec![pointer.into(), view.base.clone().offset(start), bytes];
            self.before.push(
                Library::from(System::Copy { to_and_from: Some((side, Side::Host)) }).call(
                    span,
                    arguments,
                    Vec::new(),
                ),
            );
        }
        self.after.push(Stmt::new(span, StmtKind::Free(pointer.into())));
        replace(body, &view.base, &base.into());
        self.bases.push(base.into());
    }
}
