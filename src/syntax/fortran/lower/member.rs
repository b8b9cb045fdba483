//! `a%b`: where a component is, and the descriptors that structures keep in memory.

use super::array::{Aliasing, Array, Class, packed};
use super::element::Element;
use super::reference::{Operand, Reference, Slice};
use super::scope::variable_of;
use super::structure::Component;
use super::value::Value;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Dimension, Expr, Place, Span, Type, Var};
use crate::syntax::formulas::differ;
use crate::syntax::fortran::tree::{self, Argument, Name};
use crate::syntax::spelling::nearest;
use std::rc::Rc;

/// The descriptors that a compute construct reads on the host before it starts. A kernel then sees
/// `grid%u` as it does any other array, which is what attaching achieves on a real device.
pub struct KernelEntry {
    /// Variables numbered from here on belong to the construct.
    first_inner: usize,
    /// Each load, with the address of the structure that it is from.
    loads: Vec<(Expr, Expr, Var)>,
}

impl Lowerer {
    pub fn selected(
        &mut self,
        base: &tree::Expr,
        name: &Name,
        subscripts: Option<&[Argument]>,
        span: Span,
    ) -> Lowered<Operand> {
        if let Some(coordinate) = self.coordinate(base, name) {
            return coordinate;
        }
        let parent = self.operand(base)?;
        let (Some(structure), Operand::Variable(parent)) =
            (self.structure_of(&parent.element()), parent)
        else {
            return Err(self.no_such_part(span));
        };
        match structure.components.iter().find(|it| it.key == name.key) {
            Some(component) => match (subscripts, self.slice(&parent)?) {
                (Some(subscripts), Some(all))
                    if component.class == Class::Explicit && !component.bounds.is_empty() =>
                {
                    self.element_of_each(all, component, subscripts).map(Operand::Variable)
                }
                _ => {
                    let member = Operand::Variable(self.member(&parent, component, span)?);
                    subscripts.map_or(Ok(member.clone()), |it| self.part_of(member, it, span))
                }
            },
            None if let Some(given) = subscripts
                && structure.procedures.contains_key(&name.key) =>
            {
                let value = self.call_bound(base, name, given, span, tree::UnitKind::Function)?;
                value.map(Operand::Value).ok_or(Reported)
            }
            None if structure.is_broken => Err(Reported),
            None if structure.is_built_in => {
                Err(self.not_simulated(name.span, &format!("`{name}`, in a `{}`,", structure.name)))
            }
            None => {
                let near = nearest(&name.key, structure.components.iter().map(|it| &*it.key));
                let hint = near.map_or("Check the type's definition.".into(), |it| {
                    format!("Did you mean `{it}`?")
                });
                Err(self.invalid(
                    name.span,
                    format!("The type `{}` has no `{name}`.", structure.name),
                    hint,
                ))
            }
        }
    }

    /// `p(:)%x(1)`.
    fn element_of_each(
        &mut self,
        mut all: Slice,
        component: &Component,
        subscripts: &[Argument],
    ) -> Lowered<Reference> {
        let dimensions = packed(&component.element, component.bounds.clone());
        let inner = self.new_array(&component.key, component.element.clone(), dimensions);
        let Reference::Element(place, _) =
            self.subscripted(Rc::new(inner), subscripts, all.span)?
        else {
            return Err(self.invalid(
                all.span,
                "Only one part of a reference can be an array.",
                "Pick one element of the other.",
            ));
        };
        let (distance, span) = (self.steady(place.view.distance(&place.subscripts)), all.span);
        let view = Rc::make_mut(&mut Rc::make_mut(&mut all.array).view);
        let fixed = distance
            .integer()
            .and_then(|it| u32::try_from(it).ok())
            .filter(|it| *it < view.element_bytes);
        if fixed.is_none() {
            view.base = view.base.clone().offset(distance);
        }
        let mut one = component.clone();
        (one.bounds, one.offset) = (Vec::new(), one.offset + fixed.unwrap_or(0));
        self.member(&Reference::Section(all), &one, span)
    }

    pub fn member(
        &mut self,
        parent: &Reference,
        component: &Component,
        span: Span,
    ) -> Lowered<Reference> {
        self.spend(4)?;
        let slice = self.stored(parent)?.ok_or(Reported)?;
        let outer = slice.array.clone();
        let element = match component.element {
            Element::Structure { id, .. } => self.structure_element(id),
            _ => component.element.clone(),
        };
        let access = outer.elements_access();
        let member_offset = outer.member_offset + component.offset;
        let inner = Rc::new(Array {
            element: element.clone(),
            member_offset,
            class: Class::Explicit,
            contiguous: false,
            access,
            present: None,
            ..Array::clone(&outer)
        });
        let is_plain = component.class == Class::Explicit && component.bounds.is_empty();
        let place = match parent {
            Reference::Element(place, _) => inner.place(place.subscripts.clone(), span),
            _ if is_plain => return Ok(Reference::Section(Slice { array: inner, span, ..slice })),
            _ => {
                return Err(self.not_simulated(
                    span,
                    "An array, allocatable or pointer in each element of an array, all at once,",
                ));
            }
        };
        if is_plain {
            return Ok(Reference::Element(Box::new(place), inner));
        }
        let name: Rc<str> = format!("{}%{}", outer.name(), component.key).into();
        let mut array = match component.class {
            Class::Explicit => {
                let dimensions = packed(&element, component.bounds.clone());
                self.array_at(&name, element, place.address(), dimensions)
            }
            _ => self.described_member(
                &name,
                element,
                component,
                place,
                outer.aliasing != Aliasing::Pointer,
            ),
        };
        (array.access, array.home) = (access, component.home.unwrap_or(outer.home));
        array.aliasing =
            if component.class == Class::Pointer { Aliasing::Pointer } else { outer.aliasing };
        array.root = self.members.get(&name).map_or(array.root, |it| it.root);
        let array = Rc::new(array);
        self.members.insert(name, array.clone());
        Ok(Reference::to_all(array, span))
    }

    /// Its descriptor is at `place`, as the parts of any array in their order.
    fn described_member(
        &mut self,
        name: &str,
        element: Element,
        component: &Component,
        mut place: Place,
        stays_put: bool,
    ) -> Array {
        let Component { class, open_length, .. } = *component;
        let contiguous = class == Class::Allocatable;
        let mut next = |ty: Type, known: Option<Expr>| {
            let load = Expr::load(Place { ty, ..place.clone() });
            place.member_offset += 8;
            known.unwrap_or_else(|| {
                if stays_put && place.subscripts.is_empty() {
                    self.read_on_entry(load, &place.view.base)
                } else {
                    load
                }
            })
        };
        let address = next(Type::Pointer, None);
        let mut dimensions = Vec::new();
        for at in 0..component.bounds.len() {
            let (lower, extent) = (next(Type::I64, None), Some(next(Type::I64, None)));
            let known = (at == 0 && contiguous && !open_length).then(|| element.bytes());
            dimensions.push(Dimension { lower, extent, stride_bytes: next(Type::I64, known) });
        }
        let element =
            if open_length { Element::Characters(next(Type::I64, None)) } else { element };
        Array {
            class,
            contiguous,
            open_length,
            ..self.array_at(name, element, address, dimensions)
        }
    }

    /// An array whose address is not kept in a variable of its own.
    pub fn array_at(
        &mut self,
        name: &str,
        element: Element,
        address: Expr,
        dimensions: Vec<Dimension>,
    ) -> Array {
        let mut array = self.new_array(name, element, dimensions);
        Rc::make_mut(&mut array.view).base = address;
        array
    }

    /// One structure, so that its components can be picked.
    pub fn as_variable(&mut self, value: Value) -> Lowered<Reference> {
        let value = self.elements_of(value);
        if !value.extents.is_empty() {
            return Err(self.not_a_number(self.span));
        }
        let address = value.at(self, &[])?;
        let name = self.structure_of(&value.element).ok_or(Reported)?.name.clone();
        let array = self.array_at(&name, value.element.clone(), address, Vec::new());
        Ok(Reference::to_all(Rc::new(array), self.span))
    }

    pub fn begin_kernel(&mut self) {
        self.kernel_entry =
            Some(KernelEntry { first_inner: self.program.variables.len(), loads: Vec::new() });
    }

    /// Emits what has to come before the construct.
    pub fn end_kernel(&mut self) {
        for (load, structure, var) in
            self.kernel_entry.take().map(|it| it.loads).unwrap_or_default()
        {
            let nothing = if var.ty == Type::Pointer { Expr::null() } else { Expr::i64(0) };
            self.set(var, Expr::select(differ(structure, Expr::null()), load, nothing));
        }
    }

    /// For code that may change descriptors, and so cannot use copies of them.
    pub fn in_memory(&mut self, build: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let entry = self.kernel_entry.take();
        let result = build(self);
        self.kernel_entry = entry;
        result
    }

    fn read_on_entry(&mut self, load: Expr, structure: &Expr) -> Expr {
        let Some(KernelEntry { first_inner, loads }) = &mut self.kernel_entry else { return load };
        if variable_of(structure)
            .is_none_or(|var| var.id.0 >= *first_inner && loads.iter().all(|it| it.2 != var))
        {
            return load;
        }
        let known = loads.iter().find(|it| it.0 == load).map(|it| it.2);
        known
            .unwrap_or_else(|| {
                let var = self.program.temporary(load.ty());
                loads.push((load, structure.clone(), var));
                var
            })
            .into()
    }
}
