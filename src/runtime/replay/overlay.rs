//! Memory as a replay sees it: the device's, read only, under the replay's own writes.

use crate::ir::{Allocate, Notation, Place, Pointer, Shared, Side, Type, Value};
use crate::runtime::allocation::{Allocations, Axis};
use crate::runtime::executor::Memory;
use crate::trace::{ArrayShape, SampledArray, Space, Verb};
use std::collections::{BTreeMap, BTreeSet};

/// The replay's own allocations are numbered from here, far above any that a run reaches.
const FIRST_OWN: usize = Pointer::MAX_ALLOCATIONS - (1 << 16);
/// Stands for every thread.
const EVERYONE: usize = usize::MAX;

pub struct Device<'r> {
    pub allocations: &'r Allocations,
    pub memory: &'r mut dyn Memory,
    pub notation: Notation,
    pub is_forecast: bool,
}

/// An array that the kernel makes.
struct Made<'k> {
    statement: &'k Allocate,
    axes: Vec<Axis>,
}

/// By owner and pointer: the length, and the bits if they are known.
type Writes = BTreeMap<(usize, i64), (u32, Option<i64>)>;

pub struct Overlay<'k, 'r> {
    pub device: Device<'r>,
    made: Vec<Made<'k>>,
    /// This block's.
    writes: Writes,
    /// Atomic ones, which later blocks see too.
    lasting: Writes,
    /// Private arrays that some thread has written, so that no other can trust the original.
    spoiled: BTreeSet<usize>,
    /// Code that was passed over stores these.
    pub doubted: BTreeSet<Type>,
    pub dynamic_bytes: u64,
}

impl<'k, 'r> Overlay<'k, 'r> {
    pub fn new(device: Device<'r>, dynamic_bytes: u64) -> Self {
        let (writes, lasting, spoiled, doubted) = Default::default();
        Overlay { device, made: Vec::new(), writes, lasting, spoiled, doubted, dynamic_bytes }
    }

    pub fn begin_launch(&mut self) {
        self.lasting.clear();
    }

    pub fn begin_block(&mut self) {
        self.writes.clear();
        self.spoiled.clear();
        self.doubted.clear();
    }

    /// A statement always gives the same array, and all dynamic shared memory is one.
    pub fn make(&mut self, statement: &'k Allocate, axes: Vec<Axis>) -> Pointer {
        let is_dynamic = |it: &Allocate| it.shared == Some(Shared::Dynamic);
        let is_same = |it: &Made| {
            std::ptr::eq(it.statement, statement)
                || is_dynamic(it.statement) && is_dynamic(statement)
        };
        let index = self.made.iter().position(is_same).unwrap_or_else(|| {
            self.made.push(Made { statement, axes });
            self.made.len() - 1
        });
        Pointer::to_start_of(FIRST_OWN + index)
    }

    fn own(&self, pointer: Pointer) -> Option<&Made<'k>> {
        self.made.get(pointer.allocation().checked_sub(FIRST_OWN)?)
    }

    pub fn shared_bytes(&self) -> u64 {
        let fixed = self.made.iter().filter(|it| it.statement.shared == Some(Shared::Static));
        let bytes = |it: &Made| {
            let element = it.statement.view.element_bytes.into();
            it.axes.iter().map(|axis| axis.extent * axis.stride).fold(element, i64::max) as u64
        };
        self.dynamic_bytes + fixed.map(bytes).sum::<u64>()
    }

    /// `None` for what is a thread's own, which a compiler would keep in registers if it could.
    pub fn space(&self, pointer: Pointer) -> Option<Space> {
        match (self.own(pointer), self.device.allocations.get(pointer.allocation())) {
            (Some(made), _) => made.statement.shared.map(|_| Space::Shared),
            (_, Some(array)) if array.is_private => None,
            _ => (pointer.allocation() > self.device.allocations.literals).then_some(Space::Global),
        }
    }

    /// How far into its allocation the device's room for it starts. That start is aligned.
    fn room_start(&self, pointer: Pointer) -> i64 {
        let rooms = self.device.allocations.get(pointer.allocation()).map(|it| &it.mappings);
        let starts = rooms.into_iter().flatten().map(|it| it.range.start);
        starts.filter(|start| *start <= pointer.offset()).max().unwrap_or_default()
    }

    /// Takes its room's start from each pointer. A warp's are nearly always in one room.
    pub fn count_from_rooms(&self, pointers: &mut [i64]) {
        let ends =
            pointers.iter().fold([i64::MAX, i64::MIN], |[a, b], it| [a.min(*it), b.max(*it)]);
        let [low, high] = ends.map(|it| (Pointer(it).allocation(), self.room_start(Pointer(it))));
        for it in pointers {
            *it = it.wrapping_sub(if low == high { low.1 } else { self.room_start(Pointer(*it)) });
        }
    }

    fn key(&self, pointer: Pointer, thread: usize) -> (usize, i64) {
        (if self.space(pointer).is_some() { EVERYONE } else { thread }, pointer.0)
    }

    pub fn load(&mut self, pointer: Pointer, ty: Type, thread: usize) -> Option<Value> {
        if self.doubted.contains(&ty) {
            return None;
        }
        let (key, bytes) = (self.key(pointer, thread), ty.bytes());
        for writes in [&self.writes, &self.lasting] {
            if let Some((_, bits)) = writes.get(&key).filter(|it| it.0 == bytes) {
                return bits.map(|bits| Value::from_bits(ty, bits));
            }
            if writes.range(around(key, bytes)).any(|(at, it)| at.1 + i64::from(it.0) > key.1) {
                return None;
            }
        }
        if let Some(made) = self.own(pointer) {
            return made.statement.zeroed.then(|| Value::from_bits(ty, 0));
        }
        // Of memory, a forecast is only sure to keep the tables of pointers that it follows.
        let is_held = !self.device.is_forecast || ty == Type::Pointer;
        let is_trusted = is_held && !self.spoiled.contains(&pointer.allocation());
        let array = self.device.allocations.get(pointer.allocation()).filter(|_| is_trusted)?;
        let range = pointer.offset()..pointer.offset() + i64::from(bytes);
        let resident = [Side::Device, Side::Host].iter().find_map(|it| array.resident(*it, &range));
        let mut bits = [0; 8];
        self.device.memory.read(resident?.address(range.start)?, &mut bits[..bytes as usize]);
        Some(Value::from_bits(ty, i64::from_le_bytes(bits)))
    }

    pub fn store(&mut self, at: Pointer, ty: Type, thread: usize, bits: Option<i64>, verb: Verb) {
        let (key, bytes) = (self.key(at, thread), ty.bytes());
        self.spoiled.extend((key.0 != EVERYONE).then_some(at.allocation()));
        let overlapped = self.writes.range_mut(around(key, bytes));
        overlapped.filter(|(at, it)| at.1 + i64::from(it.0) > key.1).for_each(|it| it.1.1 = None);
        self.writes.insert(key, (bytes, bits));
        if verb == Verb::Atomic && self.space(at) == Some(Space::Global) {
            self.lasting.insert(key, (bytes, bits));
        }
    }

    /// The array that a place reaches with this pointer, under the name that the kernel uses.
    pub fn describe(&self, place: &Place, pointer: Pointer, verb: Verb) -> Option<SampledArray> {
        let (space, element_bytes) = (self.space(pointer)?, place.view.element_bytes.max(1));
        let (mut axes, bytes, row) = match self.own(pointer) {
            Some(made) if made.statement.shared == Some(Shared::Dynamic) => {
                (Vec::new(), self.dynamic_bytes as i64, None)
            }
            Some(made) => (made.axes.clone(), element_bytes.into(), None),
            None => {
                let array = self.device.allocations.get(pointer.allocation())?;
                (array.dimensions.clone(), array.bytes, array.row_length)
            }
        };
        axes.retain(|it| it.stride >= element_bytes.into());
        if axes.first().map(|it| it.stride) > axes.last().map(|it| it.stride) {
            axes.reverse();
        }
        let is_as_made = axes.first().is_some_and(|it| it.stride == i64::from(element_bytes));
        if !is_as_made && (bytes > element_bytes.into() || !place.subscripts.is_empty()) {
            let lower = (self.device.notation == Notation::Parentheses).into();
            axes = vec![Axis { lower, extent: bytes / i64::from(element_bytes), stride: 0 }];
        }
        let (extents, lower): (Vec<u64>, _) =
            axes.iter().map(|it| (it.extent as u64, it.lower)).unzip();
        let (name, notation) = (place.view.name.to_string(), self.device.notation);
        Some(SampledArray {
            row: if extents.len() > 1 { Some(extents[0]) } else { row },
            shape: ArrayShape { name, extents, lower, notation },
            space,
            element_bytes,
            origin: Pointer::to_start_of(pointer.allocation()).0 - self.room_start(pointer),
            verb,
        })
    }
}

/// The keys of the writes that could overlap these bytes.
fn around((owner, pointer): (usize, i64), bytes: u32) -> std::ops::Range<(usize, i64)> {
    (owner, pointer.saturating_sub(7))..(owner, pointer.saturating_add(bytes.into()))
}
