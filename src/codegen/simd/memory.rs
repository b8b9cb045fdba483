//! Loads and stores of four lanes.

use super::ops::Lanes;
use crate::codegen::element::at;
use crate::codegen::emitter::Emitter;
use crate::ir::{Expr, Type, Var};
use wasm_encoder::{InstructionSink, MemArg, ValType};

/// Where the four lanes of one reference are.
pub struct Spot {
    pub pointer: Var,
    pub offset: u32,
    pub stride: Expr,
    /// The iterations that they are ahead of the pointer.
    pub ahead: u32,
}

/// The vectors that this trip round the loop has loaded or stored. A stencil wants many of them
/// twice, and no engine may drop a second load from memory by itself.
#[derive(Default)]
pub struct Held(Vec<Vector>);

struct Vector {
    pointer: Var,
    address: u32,
    /// The offset of the reference that loaded it.
    reference: u32,
    is_before_a_store: bool,
    local: u32,
}

impl Held {
    /// A store can change what one reference sees. It cannot change what two different ones of a
    /// stream both see, since it would be too near one of them for the loop to run as SIMD.
    fn find(&self, spot: &Spot, address: u32) -> Option<u32> {
        let is_good = |it: &&Vector| !it.is_before_a_store || it.reference != spot.offset;
        self.0
            .iter()
            .filter(is_good)
            .find(|it| (it.pointer, it.address) == (spot.pointer, address))
            .map(|it| it.local)
    }
}

impl Spot {
    /// Where a half starts, from the stream's pointer, if the lanes lie side by side.
    fn packed(&self, ty: Type, half: usize) -> Option<u32> {
        let is_packed = self.stride.integer() == Some(ty.bytes().into());
        is_packed.then(|| self.offset + self.ahead * ty.bytes() + 16 * half as u32)
    }

    /// A lane's address, and the bytes to add to it. Engines add those for nothing.
    fn lane(&self, lane: u32) -> (Expr, MemArg) {
        let by = self.stride.clone() * Expr::i32((self.ahead + lane) as i32);
        match by.integer().and_then(|it| u16::try_from(it).ok()) {
            Some(by) => (self.pointer.into(), at(self.offset + u32::from(by))),
            None => (Expr::from(self.pointer) + by, at(self.offset)),
        }
    }
}

impl Emitter<'_, '_> {
    pub fn lanes_load(&mut self, ty: Type, spot: &Spot, held: &mut Held) -> Lanes {
        let loaded = self.build(ty, |this, half| match spot.packed(ty, half) {
            Some(address) => this.whole_vector(spot, address, held, |code| {
                code.v128_load(at(address));
            }),
            None if spot.stride.integer() == Some(0) => {
                this.whole_vector(spot, spot.offset, held, |code| match ty {
                    Type::F64 => _ = code.v128_load64_splat(at(spot.offset)),
                    _ => _ = code.v128_load32_splat(at(spot.offset)),
                })
            }
            None => this.lane_by_lane(spot, ty, half),
        });
        match ty {
            Type::Bool => self.apply(ty, &[loaded], |code| _ = code.v128_const(0).i32x4_ne()),
            _ => loaded,
        }
    }

    fn whole_vector(
        &mut self,
        spot: &Spot,
        address: u32,
        held: &mut Held,
        load: impl Fn(&mut InstructionSink),
    ) {
        let local = held.find(spot, address).unwrap_or_else(|| {
            let local = self.borrow(ValType::V128);
            self.get(spot.pointer);
            load(&mut self.code());
            self.code().local_set(local);
            held.0.push(Vector {
                pointer: spot.pointer,
                address,
                reference: spot.offset,
                is_before_a_store: false,
                local,
            });
            local
        });
        self.code().local_get(local);
    }

    fn lane_by_lane(&mut self, spot: &Spot, ty: Type, half: usize) {
        let each = 16 / ty.bytes();
        let lanes = Vec::from_iter((0..each).map(|lane| spot.lane(half as u32 * each + lane)));
        lanes.iter().rev().for_each(|(address, _)| self.expr(address));
        let mut code = self.code();
        for ((_, offset), lane) in lanes.into_iter().zip(0..) {
            match (ty, lane) {
                (Type::F64, 0) => code.v128_load64_zero(offset),
                (Type::F64, _) => code.v128_load64_lane(offset, lane),
                (_, 0) => code.v128_load32_zero(offset),
                _ => code.v128_load32_lane(offset, lane),
            };
        }
    }

    pub fn lanes_store(&mut self, lanes: Lanes, spot: &Spot, held: &mut Held) {
        held.0.iter_mut().for_each(|vector| vector.is_before_a_store = true);
        let lanes =
            if lanes.ty == Type::Bool { self.lanes_convert(lanes, Type::I32) } else { lanes };
        for lane in 0..4 {
            let (local, index) = lanes.find(lane);
            match spot.packed(lanes.ty, (lane * lanes.ty.bytes() / 16) as usize) {
                Some(address) if index == 0 => {
                    self.get(spot.pointer);
                    let (copy, pointer, reference) =
                        (self.borrow(ValType::V128), spot.pointer, spot.offset);
                    self.code().local_get(local).local_tee(copy).v128_store(at(address));
                    held.0.push(Vector {
                        pointer,
                        address,
                        reference,
                        is_before_a_store: false,
                        local: copy,
                    });
                }
                Some(_) => {}
                None => {
                    let (address, offset) = spot.lane(lane);
                    self.expr(&address);
                    let mut code = self.code();
                    match lanes.ty {
                        Type::F64 => code.local_get(local).v128_store64_lane(offset, index),
                        _ => code.local_get(local).v128_store32_lane(offset, index),
                    };
                }
            }
        }
    }
}
