//! Loads and stores: from a nest's stream where it has one, and otherwise through a [`Window`].

use super::emitter::{Emitter, Frame};
use super::{ElementSite, SiteKind, Window};
use crate::analysis::Access;
use crate::ir::{Expr, Place, Type, Var};
use wasm_encoder::{BlockType, InstructionSink, MemArg, ValType};

pub fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

pub fn load(code: &mut InstructionSink, ty: Type, offset: u32) {
    match ty {
        Type::Bool => code.i32_load(at(offset)).i32_const(0).i32_ne(),
        Type::I8 => code.i32_load8_s(at(offset)),
        Type::I16 => code.i32_load16_s(at(offset)),
        Type::I32 => code.i32_load(at(offset)),
        Type::I64 | Type::Pointer => code.i64_load(at(offset)),
        Type::F32 => code.f32_load(at(offset)),
        Type::F64 => code.f64_load(at(offset)),
    };
}

pub fn store(code: &mut InstructionSink, ty: Type, offset: u32) {
    match ty {
        Type::I8 => code.i32_store8(at(offset)),
        Type::I16 => code.i32_store16(at(offset)),
        Type::Bool | Type::I32 => code.i32_store(at(offset)),
        Type::I64 | Type::Pointer => code.i64_store(at(offset)),
        Type::F32 => code.f32_store(at(offset)),
        Type::F64 => code.f64_store(at(offset)),
    };
}

impl Emitter<'_, '_> {
    pub fn load(&mut self, place: &Place, access: Access) {
        let offset = self.address(place, access);
        load(&mut self.code(), place.ty, offset);
    }

    pub fn store(&mut self, place: &Place, value: &Expr) {
        // The value comes first, so that an element is read before it counts as written. Nothing
        // may come between a carried read and its write, so the subscripts come before both.
        let is_checked = self.stream(place).is_none();
        let pointer = (is_checked && self.sprint.is_none()).then(|| self.checked_pointer(place));
        match value {
            Expr::Load(source) if self.stream(source).is_none() == is_checked => {
                self.load(source, Access::Carry)
            }
            _ => self.expr(value),
        }
        let stored = self.scratch(place.ty.loaded());
        self.set(stored);
        let offset = match pointer {
            Some(pointer) => self.through_window(pointer, place, Access::Write),
            None => self.address(place, Access::Write),
        };
        self.get(stored);
        store(&mut self.code(), place.ty, offset);
    }

    /// Leaves an address on the stack, and returns the bytes to add to it.
    fn address(&mut self, place: &Place, access: Access) -> u32 {
        if let Some((pointer, offset)) = self.stream(place) {
            self.get(pointer);
            return offset;
        }
        if let Some(window) = self.sprint_window(place) {
            self.through_open_window(window, place, access);
            return 0;
        }
        let pointer = self.checked_pointer(place);
        self.through_window(pointer, place, access)
    }

    pub fn checked_pointer(&mut self, place: &Place) -> Var {
        let (bytes, pointer) = (self.checked_distance(place), self.scratch(Type::Pointer));
        self.expr(&place.view.base);
        self.expr(&bytes);
        self.code().i64_add();
        self.set(pointer);
        pointer
    }

    /// Its bytes from the array's base. A subscript out of bounds is reported, and the access goes
    /// ahead as it would on hardware.
    pub fn checked_distance(&mut self, place: &Place) -> Expr {
        let view = &place.view;
        let subscripts: Vec<Expr> =
            place.subscripts.iter().map(|subscript| self.bind(subscript)).collect();
        for (index, (dimension, subscript)) in view.dimensions.iter().zip(&subscripts).enumerate() {
            let Some(extent) = &dimension.extent else { continue };
            self.expr(&(subscript.clone() - dimension.lower.clone()));
            self.expr(extent);
            self.code().i64_ge_u();
            if self.drop_iteration_if() {
                continue;
            }
            self.expect(false);
            self.if_true(BlockType::Empty, |this| {
                this.arguments([&view.base, subscript, &dimension.lower, extent]);
                this.tell_at(
                    place,
                    SiteKind::Subscript {
                        name: view.name.clone(),
                        dimension: index,
                        rank: subscripts.len(),
                    },
                );
            });
        }
        view.distance(&subscripts) + Expr::i64(place.member_offset.into())
    }

    pub fn tell_at(&mut self, place: &Place, kind: SiteKind) {
        self.ask_at(place, kind);
        self.code().drop();
    }

    fn ask_at(&mut self, place: &Place, kind: SiteKind) {
        let statement = std::mem::replace(&mut self.span, place.span);
        self.ask(kind);
        self.span = statement;
    }

    /// Takes a window's log from the stack, which is 0 if it has none.
    pub fn mark_in_log(&mut self, distance: Var, bytes: u32) {
        if bytes < Window::BYTES_PER_MARK {
            self.code().drop();
            return;
        }
        let log = self.borrow(ValType::I32);
        self.code().local_tee(log);
        self.if_true(BlockType::Empty, |this| {
            this.get(distance);
            let mut code = this.code();
            code.i32_wrap_i64();
            code.i32_const(Window::BYTES_PER_MARK.ilog2() as i32).i32_shr_u();
            code.local_get(log).i32_add().i32_const(0x0101);
            if bytes > Window::BYTES_PER_MARK {
                code.i32_store16(at(0))
            } else {
                code.i32_store8(at(0))
            };
        });
    }

    /// Leaves on the stack whether a read that has missed its window may go ahead by its mark.
    pub fn test_mark(&mut self, window: Window, distance: Var) {
        let field = |offset| at(window.0 + offset);
        self.get(distance);
        self.code().i32_const(0).i64_load(field(Window::MARKED_LENGTH)).i64_lt_u();
        self.if_true(BlockType::Result(ValType::I32), |this| {
            this.get(distance);
            let mut code = this.code();
            code.i32_wrap_i64().i32_const(Window::BYTES_PER_MARK.ilog2() as i32).i32_shr_u();
            code.i32_const(0).i32_load(field(Window::LOG)).i32_add().i32_load8_u(at(0));
            code.else_().i32_const(0);
        });
    }

    fn through_window(&mut self, pointer: Var, place: &Place, access: Access) -> u32 {
        let (window, bytes) = (self.window_of(place), place.ty.bytes());
        let field = |offset| at(window.0 + offset);
        let distance = self.scratch(Type::I64);
        self.get(pointer);
        self.code().i32_const(0).i64_load(field(Window::START)).i64_sub();
        self.set(distance);
        self.code().block(BlockType::Result(ValType::I32));
        self.inside(Frame::Plain, |this, reached| {
            this.get(distance);
            this.code().i32_const(0).i64_load(field(Window::LENGTH)).i64_ge_u();
            this.expect(false);
            this.if_true(BlockType::Empty, |this| {
                if access != Access::Write {
                    this.test_mark(window, distance);
                    this.code().br_if(0);
                }
                // Made again, so that the usual way needs one register the fewer.
                this.get(distance);
                this.code().i32_const(0).i64_load(field(Window::START)).i64_add();
                this.set(pointer);
                this.arguments([&pointer.into()]);
                let (name, contest) = (place.view.name.clone(), this.contest(place));
                let site = ElementSite { name, bytes, access, window: Some(window), contest };
                this.ask_at(place, SiteKind::Element(site));
                this.code().i32_wrap_i64();
                this.branch(reached);
            });
            if access == Access::Write {
                this.code().i32_const(0).i32_load(field(Window::LOG));
                this.mark_in_log(distance, bytes);
            }
            this.get(distance);
            this.code().i32_wrap_i64().i32_const(0).i32_load(field(Window::ADDRESS)).i32_add();
        });
        0
    }
}
