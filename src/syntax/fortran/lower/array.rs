//! Arrays in memory. Every part of a descriptor is a constant or a variable of its own.

use super::Lowerer;
use super::element::Element;
use super::scope::{Access, variable_of};
use super::value::size_of;
use crate::ir::{
    Allocate, DataVerb, Dimension, Expr, Place, Span, Stmt, StmtKind, Type, Var, View,
};

use crate::syntax::fortran::tree::Home;
use crate::syntax::table;
use std::rc::Rc;

#[derive(Clone)]
pub struct Array {
    pub view: Rc<View>,
    pub element: Element,
    /// Where it lies in each of the view's elements, if it is a component of them.
    pub member_offset: u32,
    /// Its length, as `len=*` or `len=:`, is the last part of its descriptor.
    pub open_length: bool,
    pub class: Class,
    /// Known to have no gaps.
    pub contiguous: bool,
    pub access: Access,
    pub aliasing: Aliasing,
    pub home: Home,
    /// The base of the array that this one is a name for a part of, or else its own.
    pub root: Var,
    pub present: Option<Var>,
    /// The elements of a `parameter`.
    pub constants: Option<Rc<[Expr]>>,
    /// Holds its address, unless it is a component.
    pub base: Var,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Its declaration gives its bounds, but for the last of an assumed size.
    Explicit,
    AssumedShape,
    Allocatable,
    Pointer,
}

/// Which other names may share an array's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aliasing {
    Alone,
    Target,
    Pointer,
}

#[derive(Clone)]
pub struct Bounds {
    pub lower: Expr,
    pub extent: Option<Expr>,
}

impl Bounds {
    pub fn from_one(extents: &[Expr]) -> Vec<Bounds> {
        extents.iter().map(|it| Bounds { lower: Expr::i64(1), extent: Some(it.clone()) }).collect()
    }
}

impl Array {
    pub fn name(&self) -> &str {
        &self.view.name
    }

    pub fn rank(&self) -> usize {
        self.view.dimensions.len()
    }

    /// `None` for an assumed size.
    pub fn extents(&self) -> Option<Vec<Expr>> {
        self.view.dimensions.iter().map(|dimension| dimension.extent.clone()).collect()
    }

    pub fn bounds(&self) -> Vec<Bounds> {
        let bounds = |it: &Dimension| Bounds { lower: it.lower.clone(), extent: it.extent.clone() };
        self.view.dimensions.iter().map(bounds).collect()
    }

    pub fn parts(&self) -> Vec<Expr> {
        let mut parts = parts(&self.view.base, &self.view.dimensions);
        parts.extend(self.element.length().filter(|_| self.open_length).cloned());
        parts
    }

    pub fn ty(&self) -> Type {
        self.element.ty()
    }

    pub fn address(&self) -> Expr {
        self.view.base.clone()
    }

    /// A view of its own bytes alone. The characters of text are one more dimension, the first.
    pub fn own_view(&self) -> View {
        let mut view = View::clone(&self.view);
        view.base = view.base.offset(Expr::i64(self.member_offset.into()));
        view.element_bytes = self.element.unit_bytes();
        let characters = |length: &Expr| Dimension {
            lower: Expr::i64(1),
            extent: Some(length.clone()),
            stride_bytes: Expr::i64(1),
        };
        view.dimensions.splice(..0, self.element.length().map(characters));
        view
    }

    /// Whether it gets its memory from a statement, and so may have none.
    pub fn is_deferred(&self) -> bool {
        matches!(self.class, Class::Allocatable | Class::Pointer)
    }

    /// `intent(in)` on a pointer fixes where it points, not what is there.
    pub fn elements_access(&self) -> Access {
        if self.class == Class::Pointer { Access::Writable } else { self.access }
    }

    pub fn place(&self, subscripts: Vec<Expr>, span: Span) -> Place {
        Place {
            view: self.view.clone(),
            subscripts,
            member_offset: self.member_offset,
            ty: self.ty(),
            span,
        }
    }

    /// Reads an element, which for a `parameter` may be known already. A compound gives its address.
    pub fn load(&self, place: Place) -> Expr {
        if self.element.number().is_none() {
            return place.address();
        }
        let known = self.constants.as_ref().and_then(|constants| {
            let mut position = 0;
            for (dimension, subscript) in self.view.dimensions.iter().zip(&place.subscripts).rev() {
                let extent = dimension.extent.as_ref()?.integer()?;
                let index = subscript.integer()?.checked_sub(dimension.lower.integer()?)?;
                position = position * extent + Some(index).filter(|it| (0..extent).contains(it))?;
            }
            constants.get(position as usize).cloned()
        });
        known.unwrap_or_else(|| Expr::load(place))
    }
}

/// A descriptor as a list: the base, then each dimension's lower bound, extent and stride.
pub fn parts(base: &Expr, dimensions: &[Dimension]) -> Vec<Expr> {
    let each = dimensions.iter().flat_map(|it| {
        [it.lower.clone(), it.extent.clone().unwrap_or(Expr::i64(0)), it.stride_bytes.clone()]
    });
    std::iter::once(base.clone()).chain(each).collect()
}

/// The statement that sets one part of a descriptor, unless that part is fixed.
pub fn assignment_to(part: &Expr, value: Expr) -> Option<StmtKind> {
    match part {
        Expr::Var(var) => Some(StmtKind::Assign(*var, value)),
        Expr::Load(place) => Some(StmtKind::Store(Place::clone(place), value)),
        _ => None,
    }
}

/// Dimensions with no gaps between elements.
pub fn packed(element: &Element, bounds: Vec<Bounds>) -> Vec<Dimension> {
    let mut next = element.bytes();
    let dimension = |Bounds { lower, extent }| {
        let stride_bytes = next.clone();
        next = stride_bytes.clone() * Option::clone(&extent).unwrap_or(Expr::i64(0));
        Dimension { lower, extent, stride_bytes }
    };
    bounds.into_iter().map(dimension).collect()
}

impl Lowerer {
    /// An array with these dimensions as they are now. Its base is not set.
    pub fn array_with(&mut self, name: &str, ty: Element, mut dimensions: Vec<Dimension>) -> Array {
        for dimension in &mut dimensions {
            let Dimension { lower, extent, stride_bytes } = dimension;
            for part in [lower, stride_bytes].into_iter().chain(extent) {
                *part = self.pin(part.clone());
            }
        }
        self.new_array(name, ty, dimensions)
    }

    pub fn new_array(&mut self, name: &str, element: Element, dimensions: Vec<Dimension>) -> Array {
        let base = self.program.temporary(Type::Pointer);
        Array {
            view: Rc::new(View {
                name: name.into(),
                base: base.into(),
                element_bytes: element.unit_bytes(),
                dimensions,
            }),
            element,
            member_offset: 0,
            open_length: false,
            class: Class::Explicit,
            contiguous: true,
            access: Access::Writable,
            aliasing: Aliasing::Alone,
            home: self.usual_home(),
            root: base,
            present: None,
            constants: None,
            base,
        }
    }

    pub fn packed_array(&mut self, name: &str, element: Element, bounds: Vec<Bounds>) -> Array {
        let dimensions = packed(&element, bounds);
        self.array_with(name, element, dimensions)
    }

    /// An array whose extents and strides are set later, or by a caller.
    pub fn described_array(
        &mut self,
        name: &str,
        ty: Element,
        lowers: Vec<Expr>,
        class: Class,
        contiguous: bool,
    ) -> Array {
        let mut dimensions = Vec::new();
        for lower in lowers {
            let extent = Some(self.program.temporary(Type::I64).into());
            let stride_bytes = match contiguous && dimensions.is_empty() && ty.length().is_none() {
                true => ty.bytes(),
                false => self.program.temporary(Type::I64).into(),
            };
            dimensions.push(Dimension { lower, extent, stride_bytes });
        }
        Array { class, contiguous, ..self.new_array(name, ty, dimensions) }
    }

    pub fn register(&mut self, array: Array) -> Rc<Array> {
        let array = Rc::new(array);
        self.arrays.insert(array.base, array.clone());
        array
    }

    pub fn emit_allocate(&mut self, array: &Array) {
        let view = Rc::new(View { base: array.base.into(), ..array.own_view() });
        self.allocate_at_home(array, Allocate::new(array.base, view, array.element.number()));
    }

    /// Its memory has just been made.
    pub fn finish_allocating(&mut self, array: &Array) {
        if variable_of(&array.view.base).is_none() {
            self.describe(array, vec![array.base.into()]);
        }
        self.default_values(array);
    }

    /// Sets every part of a descriptor at once, so the new values may depend on the old ones.
    pub fn describe(&mut self, array: &Array, values: Vec<Expr>) {
        let own = array.parts();
        let mut changes = Vec::new();
        for (part, value) in own.iter().zip(values).filter(|(part, _)| part.constant().is_none()) {
            let circular = value.any(&|it| {
                matches!(it, Expr::Load(_)) || (it.constant().is_none() && own.contains(it))
            });
            changes.extend(assignment_to(part, if circular { self.pin(value) } else { value }));
        }
        changes.into_iter().for_each(|change| self.emit(change));
    }

    /// Gives new memory to an allocatable or a pointer, and a length if it leaves that open.
    pub fn allocate_with(&mut self, array: &Array, bounds: Vec<Bounds>, length: Option<Expr>) {
        let element = length.clone().map_or(array.element.clone(), Element::Characters);
        let mut values = parts(&Expr::null(), &packed(&element, bounds));
        values.extend(length);
        self.describe(array, values);
        self.emit_allocate(array);
        self.mirror(array, DataVerb::Enter);
    }

    /// Frees it with all that it owns, if it has any memory.
    pub fn free_array(&mut self, array: &Array) {
        self.free_components(array);
        self.mirror(array, DataVerb::Exit { finalize: true });
        self.emit(StmtKind::Free(array.address()));
        self.describe(array, vec![Expr::null()]);
    }

    /// An array that lasts until the end of the statement.
    pub fn temporary_of(&mut self, element: Element, bounds: Vec<Bounds>) -> Rc<Array> {
        let element = element
            .length()
            .map_or(element.clone(), |it| Element::Characters(self.pin(it.clone())));
        let array = self.packed_array("(temporary)", element, bounds);
        self.emit_allocate(&array);
        self.own_briefly(array)
    }

    /// Has an array freed at the end of the statement.
    pub fn own_briefly(&mut self, array: Array) -> Rc<Array> {
        self.temporaries.push(array.base);
        if let Element::Structure { .. } = array.element {
            self.register(array)
        } else {
            Rc::new(array)
        }
    }

    pub fn temporary_array(&mut self, ty: Type, extents: &[Expr]) -> Rc<Array> {
        self.temporary_of(Element::Number(ty), Bounds::from_one(extents))
    }

    /// Fills an array of constant shape, a store for each element.
    pub fn store_each(&mut self, array: &Array, elements: Vec<Expr>) {
        let extents = array.extents().unwrap_or_default();
        let place = |array: &Array, indices: &[Expr], span| {
            let dimensions = array.view.dimensions.iter().zip(indices);
            array.place(dimensions.map(|(it, at)| it.lower.clone() + at.clone()).collect(), span)
        };
        let is_table = elements.len() >= table::SHORTEST
            && array.element.number().is_some()
            && size_of(&extents).integer() == Some(elements.len() as i64);
        if is_table && let Some(base) = table::literal(&mut self.program, &elements, array.ty()) {
            let dimensions = packed(&array.element, array.bounds());
            let view = Rc::new(View { base, dimensions, ..array.own_view() });
            let (source, counters) = (Array { view, ..array.clone() }, self.indices(extents.len()));
            let indices = Vec::from_iter(counters.iter().copied().map(Expr::from));
            let [to, from] = [array, &source].map(|it| place(it, &indices, self.span));
            let store = Stmt::new(self.span, StmtKind::Store(to, Expr::load(from)));
            return self.nest(&counters, &extents, vec![store]);
        }
        for (position, value) in (0..).zip(elements) {
            let indices = self.unflatten(Expr::i64(position), &extents);
            self.emit(StmtKind::Store(place(array, &indices, self.span), value));
        }
    }
}
