//! Giving an array its memory, by where it lives.

use crate::ir::{Allocate, Dimension, Expr, Shared, Space, StmtKind, View};
use crate::syntax::fortran::lower::array::{Array, Class};
use crate::syntax::fortran::lower::declare::{Described, Passing, Role};
use crate::syntax::fortran::lower::scope::{Access, ScopeKind};
use crate::syntax::fortran::lower::value::size_of;
use crate::syntax::fortran::lower::{Lowered, Lowerer, Reported};
use crate::syntax::fortran::tree::{Attribute, Home, Runs};
use crate::syntax::table;
use std::rc::Rc;

impl Described {
    pub fn home(&self) -> Option<Home> {
        self.attributes.iter().find_map(|attribute| match attribute {
            Attribute::Home(home) => Some(*home),
            _ => None,
        })
    }
}

fn bytes_of(array: &Array) -> Option<Expr> {
    Some(size_of(&array.extents()?) * array.element.bytes())
}

impl Lowerer {
    /// Whether a scalar has to be in memory, where both sides or all threads can name it.
    pub fn has_address(&self, described: &Described) -> bool {
        let is_passed = described.role == Role::Dummy
            && (self.running() == Runs::AsKernel
                || self.cuda.updated.contains(&described.name.key));
        described.passing() != Passing::Value && (is_passed || described.home().is_some())
    }

    pub fn home_of(&self, described: &Described) -> Home {
        match described.home() {
            None if described.has(&Attribute::Parameter) => Home::Either,
            home => home.unwrap_or(self.usual_home()),
        }
    }

    pub fn allocate_at_home(&mut self, array: &Array, allocate: Allocate) {
        let has_defaults = self.structure_of(&array.element).is_some_and(|it| it.has_defaults);
        match array.home {
            Home::Pinned => _ = self.cuda().allocate(allocate, Space::Pinned),
            Home::Managed => _ = self.cuda().allocate(allocate, Space::Managed),
            Home::Device | Home::Constant if !self.on_device() && has_defaults => {
                self.emit_allocate(&Array { home: Home::Host, ..array.clone() });
                self.cuda().adopt(array.base.into(), Space::Device);
                return;
            }
            Home::Device | Home::Constant if !self.on_device() => {
                self.cuda().allocate(allocate, Space::Device);
            }
            _ => self.emit(StmtKind::Allocate(allocate)),
        }
        self.finish_allocating(array);
    }

    /// Sets up a declared array that does not live as the host's do. Returns whether it is one.
    pub fn set_up_at_home(&mut self, described: &Described, array: &mut Array) -> Lowered<bool> {
        if array.home == Home::Constant {
            self.cuda.constant_bytes += bytes_of(array).and_then(|it| it.integer()).unwrap_or(0);
        }
        match array.home {
            Home::Shared => self.share(array)?,
            // The value comes with the program, and crosses no bus while it runs.
            home @ (Home::Device | Home::Constant)
                if described.initial.is_some() && array.class == Class::Explicit =>
            {
                array.home = Home::Host;
                self.initialise(described, array)?;
                array.home = home;
                self.cuda().adopt(array.address(), Space::Device);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Arrays whose size is computed lie one after another in the bytes that the launch asks for.
    /// Those of assumed size all start where they end.
    fn share(&mut self, array: &Array) -> Lowered<()> {
        let owner = self.current().owner.ok_or(Reported)?;
        let (fixed, end) = self.cuda.shared.get(&owner).cloned().unwrap_or((0, Expr::i64(0)));
        let (bytes, element) = (bytes_of(array), array.element.number());
        if let Some(bytes) = bytes.as_ref().and_then(Expr::integer) {
            let allocate = Allocate::new(array.base, Rc::new(array.own_view()), element);
            self.emit(StmtKind::Allocate(Allocate { shared: Some(Shared::Static), ..allocate }));
            self.cuda.shared.insert(owner, (fixed + bytes, end));
            return Ok(());
        }
        let (start, unit) = (self.program.temporary(array.base.ty), array.element.unit_bytes());
        let size = Expr::i64(unit.into());
        let dimensions =
            vec![Dimension { lower: Expr::i64(1), extent: None, stride_bytes: size.clone() }];
        let view = View { base: start.into(), dimensions, ..array.own_view() };
        let allocate = Allocate::new(start, Rc::new(view), element);
        self.emit(StmtKind::Allocate(Allocate { shared: Some(Shared::Dynamic), ..allocate }));
        let offset = (end.clone() + size.clone() - Expr::i64(1)) / size.clone() * size;
        self.set(array.base, Expr::from(start).offset(offset.clone()));
        let end = bytes.map_or(end, |bytes| self.pin(offset + bytes));
        self.cuda.shared.insert(owner, (fixed, end));
        Ok(())
    }

    /// Device code reads a `parameter` array from the program's own text.
    pub fn as_literal(&mut self, array: &Rc<Array>) -> Rc<Array> {
        let is_wanted = array.access == Access::Constant && self.running() != Runs::OnHost;
        let constants = array.constants.as_ref().filter(|_| is_wanted);
        let Some(base) = constants.and_then(|it| table::literal(&mut self.program, it, array.ty()))
        else {
            return array.clone();
        };
        let view = Rc::new(View { base, ..View::clone(&array.view) });
        Rc::new(Array { view, ..Array::clone(array) })
    }

    pub fn check_home(&mut self, described: &Described) -> Lowered<()> {
        let (name, in_module) = (&described.name, self.current().kind == ScopeKind::Module);
        let is_deferred =
            described.has(&Attribute::Allocatable) || described.has(&Attribute::Pointer);
        let is_local = described.role != Role::Dummy;
        let mut homes = described.attributes.iter().filter(|it| matches!(it, Attribute::Home(_)));
        let is_saved = self.is_static(described) && !described.has(&Attribute::Parameter);
        let (fact, hint) = match described.home() {
            Some(_) if homes.nth(1).is_some() => ("is given two kinds of memory", "Keep one."),
            Some(_) if described.has(&Attribute::Parameter) => (
                "is a `parameter`, which is in no memory",
                "Drop the attribute: both sides know it.",
            ),
            _ if is_saved && self.in_device_code() => (
                "would be saved from call to call, which device code cannot do",
                "A value in a declaration implies `save`. Assign it in a statement.",
            ),
            Some(Home::Shared) if !self.in_device_code() => {
                ("is `shared`, which only device code has", "Declare it inside the kernel.")
            }
            Some(Home::Shared) if is_deferred => (
                "is `shared`, so it cannot be allocatable or a pointer",
                "Declare it with `(*)`, and give its bytes as the launch's third value.",
            ),
            Some(Home::Constant) if is_local && !in_module && described.common.is_none() => {
                ("is `constant`, so it belongs in a module", "Declare it in the kernel's module.")
            }
            Some(Home::Constant) if is_deferred => {
                ("is `constant`, so its size is fixed", "Give it a size, or make it `device`.")
            }
            Some(Home::Pinned) if is_local && !is_deferred => {
                ("is `pinned`, so it must be allocatable", "Add `allocatable`, and allocate it.")
            }
            Some(Home::Pinned | Home::Managed) if is_local && self.in_device_code() => {
                ("belongs to one thread, so the host cannot see it", "Drop the attribute.")
            }
            _ => return Ok(()),
        };
        Err(self.invalid(name.span, format!("`{name}` {fact}."), hint))
    }
}
