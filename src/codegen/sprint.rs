//! A loop that checks its accesses has a second copy with no calls in it, which engines compile
//! far better. There the windows are in locals. An iteration that misses one, or has anything else
//! to tell the runtime, is dropped and run again by the usual copy.

use super::element::at;
use super::emitter::{Emitter, Frame, Target};
use super::loops::Stretch;
use super::module::WATCHING;
use super::{Mode, Window};
use crate::analysis::{Access, assigned, checks_before_stores, exposed, is_harmless, read_in};
use crate::ir::{Comparison, Expr, For, Place, Type, Var};
use wasm_encoder::BlockType;

/// A loop with more accesses to check has too few registers to gain.
const MOST_WINDOWS: usize = 24;

pub struct Sprint<'a> {
    /// Where a dropped iteration goes.
    dropped: Target,
    windows: Vec<(&'a Place, OpenWindow)>,
}

#[derive(Clone, Copy)]
pub struct OpenWindow {
    own: Window,
    /// What to add to a pointer, or with `has_base` to its bytes from the array's base, to get its
    /// distance into the window.
    shift: Var,
    has_base: bool,
    length: Var,
    address: Var,
    log: Var,
}

impl<'a> Emitter<'_, 'a> {
    /// As [`Emitter::iterate`], in a loop's own function.
    pub fn iterate_quickly(
        &mut self,
        counted: &'a For,
        stretch: &Stretch,
        after: impl Fn(&mut Self),
    ) {
        let accesses = (self.module.mode == Mode::Run && self.sprint.is_none())
            .then(|| checks_before_stores(&counted.body, &|place| self.stream(place).is_none()));
        let Some(accesses) = accesses.flatten().filter(|it| it.len() <= MOST_WINDOWS) else {
            return self.iterate(counted, stretch, |_, _| {}, after);
        };
        for (place, _) in &accesses {
            let window = self.window_of(place);
            self.windows.push((place, window));
        }
        // Each sprint that gets nowhere doubles the wait for the next.
        let (due, wait) = (self.variable(&stretch.next.into()), self.variable(&Expr::i64(0)));
        let next = Expr::from(stretch.next);
        let try_sprint = |this: &mut Self, done| {
            this.expr(&Expr::compare(Comparison::GreaterOrEqual, next.clone(), due.into()));
            this.code().global_get(WATCHING).i32_eqz().i32_and();
            this.if_true(BlockType::Empty, |this| {
                let start = this.bind(&next);
                this.sprint(counted, stretch, &accesses, done, &after);
                let is_stuck = Expr::compare(Comparison::Equal, start, next.clone());
                let longer = Expr::from(wait) * Expr::i64(2) + Expr::i64(1);
                this.assign(wait, &Expr::select(is_stuck, longer, Expr::i64(0)));
                this.assign(due, &(next.clone() + wait.into()));
            });
        };
        self.iterate(counted, stretch, try_sprint, &after);
    }

    /// Goes on to `done`, or else stops at the start of the iteration that was dropped.
    fn sprint(
        &mut self,
        counted: &'a For,
        stretch: &Stretch,
        accesses: &[(&'a Place, Access)],
        done: Target,
        after: impl Fn(&mut Self),
    ) {
        let mut varying = assigned(&counted.body);
        let carried = Vec::from_iter(&varying & &exposed(&counted.body));
        varying.insert(counted.var);
        let windows = accesses.iter().map(|(place, access)| {
            let base = &place.view.base;
            let is_fixed = is_harmless(base) && read_in(base).is_disjoint(&varying);
            (*place, self.open_window(place, *access, is_fixed))
        });
        let windows = windows.collect();
        let carried = carried.into_iter().chain(self.tally.into_iter().flatten());
        let saved = Vec::from_iter(carried).into_iter().map(|var| (var, self.scratch(var.ty)));
        let saved = Vec::from_iter(saved);
        self.enclose(Frame::Plain, |this, dropped| {
            this.sprint = Some(Sprint { dropped, windows });
            this.repeat(|this, again| {
                saved.iter().for_each(|(var, copy)| this.assign(*copy, &(*var).into()));
                this.enclose(Frame::Continue(counted.label), |this, _| this.block(&counted.body));
                after(this);
                this.assign(stretch.next, &(Expr::from(stretch.next) + Expr::i64(1)));
                this.assign(counted.var, &stretch.value());
                this.branch_if(&stretch.is_over(), done);
                this.branch(again);
            });
            this.sprint = None;
        });
        saved.iter().for_each(|(var, copy)| self.assign(*var, &(*copy).into()));
    }

    /// Both copies of an access have the same.
    pub fn window_of(&mut self, place: &Place) -> Window {
        let known = self.windows.iter().find(|it| std::ptr::eq(it.0, place));
        known.map_or_else(|| self.module.window(), |it| it.1)
    }

    fn open_window(&mut self, place: &Place, access: Access, has_base: bool) -> OpenWindow {
        let window = self.window_of(place);
        let [shift, length] = [(); 2].map(|()| self.scratch(Type::I64));
        let [address, log] = [(); 2].map(|()| self.scratch(Type::I32));
        self.expr(&if has_base { place.view.base.clone() } else { Expr::i64(0) });
        let mut code = self.code();
        code.i32_const(0).i64_load(at(window.0 + Window::START)).i64_sub();
        code.i32_const(0).i64_load(at(window.0 + Window::LENGTH));
        code.i32_const(0).i32_load(at(window.0 + Window::ADDRESS));
        [address, length, shift].into_iter().for_each(|var| self.set(var));
        if access == Access::Write {
            self.code().i32_const(0).i32_load(at(window.0 + Window::LOG));
            self.set(log);
        }
        OpenWindow { own: window, shift, has_base, length, address, log }
    }

    /// In a sprint, takes the place of all that follows in this branch. Returns whether it has.
    pub fn drop_iteration(&mut self) -> bool {
        let dropped = self.sprint.as_ref().map(|it| it.dropped);
        dropped.inspect(|it| self.branch(*it)).is_some()
    }

    /// The same, if the condition on the stack holds. It is left there outside a sprint.
    pub fn drop_iteration_if(&mut self) -> bool {
        let dropped = self.sprint.as_ref().map(|it| it.dropped);
        dropped.inspect(|it| self.branch_on_stack(*it)).is_some()
    }

    pub fn sprint_window(&self, place: &Place) -> Option<OpenWindow> {
        let windows = &self.sprint.as_ref()?.windows;
        windows.iter().find(|it| std::ptr::eq(it.0, place)).map(|it| it.1)
    }

    /// Leaves the element's address on the stack.
    pub fn through_open_window(&mut self, window: OpenWindow, place: &Place, access: Access) {
        let (bytes, distance) = (self.checked_distance(place), self.scratch(Type::I64));
        self.expr(&(bytes + window.shift.into()));
        if !window.has_base {
            self.expr(&place.view.base);
            self.code().i64_add();
        }
        self.set(distance);
        [distance, window.length].into_iter().for_each(|var| self.get(var));
        self.code().i64_ge_u();
        if access == Access::Write {
            self.drop_iteration_if();
            self.get(window.log);
            self.mark_in_log(distance, place.ty.bytes());
        } else {
            self.expect(false);
            self.if_true(BlockType::Empty, |this| {
                this.test_mark(window.own, distance);
                this.code().i32_eqz();
                this.drop_iteration_if();
            });
        }
        self.expr(&(Expr::from(distance).convert(Type::I32) + window.address.into()));
    }
}
