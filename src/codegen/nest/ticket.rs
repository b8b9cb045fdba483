//! Lets a nest in with no call to the runtime, if that has left a [`Ticket`] for this very entry.

use crate::codegen::element::at;
use crate::codegen::emitter::{Emitter, Frame};
use crate::codegen::module::{TICKET, TICKETS_USED};
use crate::ir::{Expr, Type, Var};
use wasm_encoder::ValType;

/// The layout of one, in the program's memory. The runtime answers a nest's call with the address
/// of the first ticket, or 0, in its upper half. Any call withdraws the tickets that are left.
///
/// The header's fields are `u32`. Each argument follows as an `i64`. For a pointer that is its least
/// value, and two `u32` follow: how far above that it may be, and the address of the least.
pub struct Ticket;

impl Ticket {
    /// No nest is site 0, so the zeros at address 0 admit none.
    pub const SITE: u32 = 0;
    pub const NEXT: u32 = 4;
    pub const LOWERING: u32 = 8;
    pub const HEADER_BYTES: u32 = 16;
    pub const ANSWER_SHIFT: u32 = 32;
}

/// A nest's site, its arguments, and where its results go.
pub struct Entry<'e> {
    pub site: i32,
    pub arguments: &'e [Expr],
    pub pointers: &'e [usize],
    pub lowering: Var,
    pub starts: &'e [Var],
}

impl Emitter<'_, '_> {
    /// `ask` is for an entry that has no ticket.
    pub(super) fn with_ticket(&mut self, entry: &Entry, ask: impl FnOnce(&mut Self)) {
        self.enclose(Frame::Plain, |this, admitted| {
            this.enclose(Frame::Plain, |this, refused| {
                let (ticket, moved) = (this.borrow(ValType::I32), this.borrow(ValType::I64));
                this.code().global_get(TICKET).local_tee(ticket).i32_load(at(Ticket::SITE));
                this.code().i32_const(entry.site).i32_ne();
                this.branch_on_stack(refused);
                let mut field = Ticket::HEADER_BYTES;
                for (index, argument) in entry.arguments.iter().enumerate() {
                    let stream = entry.pointers.iter().position(|it| *it == index);
                    this.expr(&match stream {
                        Some(_) => argument.clone(),
                        None => argument.clone().convert(Type::I64),
                    });
                    let mut code = this.code();
                    code.local_get(ticket).i64_load(at(field));
                    field += 8;
                    if let Some(stream) = stream {
                        code.i64_sub().local_tee(moved);
                        code.local_get(ticket).i64_load32_u(at(field)).i64_gt_u();
                        code.local_get(moved).i32_wrap_i64();
                        code.local_get(ticket).i32_load(at(field + 4)).i32_add();
                        this.set(entry.starts[stream]);
                        field += 8;
                    } else {
                        code.i64_ne();
                    }
                    this.branch_on_stack(refused);
                }
                let mut code = this.code();
                code.local_get(ticket).i32_load(at(Ticket::NEXT)).global_set(TICKET);
                code.global_get(TICKETS_USED).i64_const(1).i64_add().global_set(TICKETS_USED);
                code.local_get(ticket).i32_load(at(Ticket::LOWERING));
                this.set(entry.lowering);
                this.branch(admitted);
            });
            ask(this);
        });
    }

    /// Takes a nest's answer from the stack, and leaves its lowering there.
    pub(super) fn take_tickets(&mut self) {
        let answer = self.borrow(ValType::I64);
        let mut code = self.code();
        code.local_tee(answer).i64_const(Ticket::ANSWER_SHIFT.into()).i64_shr_u();
        code.i32_wrap_i64().global_set(TICKET).local_get(answer).i32_wrap_i64();
    }
}
