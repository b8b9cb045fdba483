//! Derived types: their layout, whether the program defines them or they are built in.

use super::array::{Bounds, Class};
use super::element::Element;
use super::reference::Reference;
use super::scope::{ScopeId, Symbol};
use super::shape::split_bounds;
use super::value::{Value, size_of};
use super::{Lowered, Lowerer, Reported, limits};
use crate::ir::{Expr, ProcedureId, StmtKind as Ir, Type};
use crate::syntax::fortran::tree::{
    self, Attribute, Construct, Declaration, Entity, Home, StmtKind, TypeSpec,
};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Structure {
    pub name: Rc<str>,
    pub components: Vec<Component>,
    /// The functions of an interface that has its name.
    pub constructors: Vec<ProcedureId>,
    pub procedures: BTreeMap<Rc<str>, ProcedureId>,
    bytes: u32,
    alignment: u32,
    /// How many levels of structure it is, or 0 until its definition ends.
    depth: usize,
    /// These two count the structures inside it too.
    pub has_allocatables: bool,
    pub has_defaults: bool,
    /// It is the compiler's, whose own may have more components.
    pub is_built_in: bool,
    pub scope: ScopeId,
    /// Its definition has been reported.
    pub is_broken: bool,
}

#[derive(Clone)]
pub struct Component {
    pub key: Rc<str>,
    pub element: Element,
    pub offset: u32,
    pub class: Class,
    /// For an allocatable or a pointer, which holds a descriptor here, only their number counts.
    pub bounds: Vec<Bounds>,
    pub open_length: bool,
    /// Of an allocatable or a pointer that does not live where its structure does.
    pub home: Option<Home>,
    pub initial: Option<tree::Expr>,
}

impl Structure {
    /// No other type has a component with no name.
    fn is_address(&self) -> bool {
        self.components.first().is_some_and(|it| it.key.is_empty())
    }
}

impl Lowerer {
    pub fn reserve_structure(&mut self, name: &str) -> usize {
        self.structures.push(Rc::new(Structure {
            name: name.into(),
            alignment: 1,
            scope: self.scope,
            ..Structure::default()
        }));
        self.structures.len() - 1
    }

    pub fn structure_element(&self, id: usize) -> Element {
        Element::Structure { id, bytes: self.structures[id].bytes }
    }

    pub fn structure_of(&self, element: &Element) -> Option<Rc<Structure>> {
        if let Element::Structure { id, .. } = element {
            Some(self.structures[*id].clone())
        } else {
            None
        }
    }

    pub fn structure_named(&mut self, spec: &TypeSpec) -> Lowered<Element> {
        let Some(name) = spec.parameters.first().and_then(|it| it.value.as_name()) else {
            return Err(self.not_simulated(spec.span, "This form of derived type"));
        };
        match self.find(name)? {
            Some(Symbol::Structure(id)) if self.structures[id].is_broken => Err(Reported),
            Some(Symbol::Structure(id)) => Ok(self.structure_element(id)),
            _ => self.check_unknown(name).and_then(|()| {
                Err(self.undeclared(name, "Define the type first, or `use` its module."))
            }),
        }
    }

    pub fn define_structure(&mut self, id: usize, definition: &Construct) {
        let mut structure = Structure { depth: 1, ..Structure::clone(&self.structures[id]) };
        for stmt in &definition.arms[0].body {
            self.span = stmt.opening();
            let outcome = match &stmt.kind {
                StmtKind::Declaration(it) if it.ty.is_some() => it
                    .entities
                    .iter()
                    .try_for_each(|entity| self.add_component(&mut structure, it, entity)),
                StmtKind::Declaration(_) | StmtKind::Import => Ok(()),
                StmtKind::Bindings(names) => names.iter().try_for_each(|(name, target)| {
                    structure.procedures.insert(name.key.clone(), self.bound_procedure(target)?);
                    Ok(())
                }),
                StmtKind::UnsupportedDeclaration(feature) => {
                    Err(self.not_simulated(self.span, feature))
                }
                _ => Err(self.invalid(
                    self.span,
                    "A type holds only declarations.",
                    "Move this below `end type`.",
                )),
            };
            structure.is_broken |= outcome.is_err();
        }
        structure.bytes = structure.bytes.max(1).next_multiple_of(structure.alignment);
        self.structures[id] = Rc::new(structure);
    }

    /// Each starts at a multiple of its own size, as compilers lay them out.
    fn add_component(
        &mut self,
        structure: &mut Structure,
        declaration: &Declaration,
        entity: &Entity,
    ) -> Lowered<()> {
        let (name, mut class, mut dimensions) =
            (&entity.name, Class::Explicit, entity.dimensions.as_deref());
        let mut home = None;
        for attribute in &declaration.attributes {
            match attribute {
                Attribute::Home(own) => home = Some(*own),
                Attribute::Allocatable => class = Class::Allocatable,
                Attribute::Pointer => class = Class::Pointer,
                Attribute::Dimension(shared) => dimensions = dimensions.or(Some(shared)),
                Attribute::Unsupported(feature) => {
                    return Err(self.not_simulated(name.span, feature));
                }
                _ => {}
            }
        }
        self.spend(structure.components.len())?;
        let spec = declaration.ty.as_ref().ok_or(Reported)?;
        let (element, open_length) =
            self.folding(|this| this.element_type(spec, entity.length.as_ref()))?;
        let mut bounds = Vec::new();
        for dimension in dimensions.unwrap_or_default().iter().map(|it| &it.value) {
            bounds.push(match (class, split_bounds(dimension)) {
                (Class::Explicit, _) => self.folding(|this| this.bounds(dimension))?,
                (_, (None, None)) => Bounds { lower: Expr::i64(1), extent: None },
                _ => {
                    return Err(self.invalid(
                        dimension.span,
                        format!("`{name}` takes its size later."),
                        "Write `:` for each dimension.",
                    ));
                }
            });
        }
        let inner = self.structure_of(&element).filter(|_| class != Class::Pointer);
        let (bytes, alignment) = match class {
            Class::Explicit => {
                let extents: Option<Vec<Expr>> =
                    bounds.iter().map(|it| it.lower.constant().and(it.extent.clone())).collect();
                let bytes = extents.and_then(|it| (size_of(&it) * element.bytes()).integer());
                (bytes, inner.as_ref().map_or(element.unit_bytes(), |it| it.alignment))
            }
            _ => (
                (open_length || element.bytes().constant().is_some())
                    .then_some(8 * (1 + 3 * bounds.len() as i64 + i64::from(open_length))),
                8,
            ),
        };
        let bytes = bytes.ok_or_else(|| self.not_constant(name.span))?;
        let offset = structure.bytes.next_multiple_of(alignment);
        structure.depth = structure.depth.max(inner.as_ref().map_or(0, |it| it.depth + 1));
        if structure.components.iter().any(|it| it.key == name.key) {
            return Err(self.invalid(
                name.span,
                format!("This type already has a `{name}`."),
                "Rename one of them.",
            ));
        } else if inner.as_ref().is_some_and(|it| it.depth == 0) {
            return Err(self.not_simulated(
                name.span,
                "A component of a type that is not yet defined, unless it is a pointer,",
            ));
        } else if !(0..=limits::STRUCTURE_BYTES - i64::from(offset)).contains(&bytes)
            || structure.depth > limits::STRUCTURE_DEPTH
            || bounds.len() > limits::RANK
        {
            return Err(self.report(limits::exceeded(
                name.span,
                "This type is too large or too deeply nested.",
                "Make its arrays allocatable.",
            )));
        }
        (structure.bytes, structure.alignment) =
            (offset + bytes as u32, structure.alignment.max(alignment));
        structure.has_allocatables |=
            class == Class::Allocatable || inner.as_ref().is_some_and(|it| it.has_allocatables);
        structure.has_defaults |= class != Class::Explicit
            || entity.initial.is_some()
            || inner.is_some_and(|it| it.has_defaults);
        let initial = entity.initial.clone().filter(|_| class == Class::Explicit);
        structure.components.push(Component {
            key: name.key.clone(),
            element,
            offset,
            class,
            bounds,
            open_length,
            home: home.filter(|_| class != Class::Explicit),
            initial,
        });
        Ok(())
    }

    /// `type(c_ptr)`, which is held as a pointer to a character.
    pub fn address_structure(&mut self) -> usize {
        if let Some(id) = self.structures.iter().position(|it| it.is_address()) {
            return id;
        }
        let component = Component {
            key: "".into(),
            element: Element::Number(Type::I8),
            offset: 0,
            class: Class::Pointer,
            bounds: Vec::new(),
            open_length: false,
            home: None,
            initial: None,
        };
        let structure = Structure {
            name: "c_ptr".into(),
            components: vec![component],
            bytes: 8,
            alignment: 8,
            depth: 1,
            has_defaults: true,
            ..Structure::default()
        };
        self.structures.push(Rc::new(structure));
        self.structures.len() - 1
    }

    /// One of a compiler's module. Each component has a name, a type, and a length if it is an array.
    pub fn built_in_structure(
        &mut self,
        name: &str,
        components: Vec<(&str, Element, Option<usize>)>,
    ) -> usize {
        if let Some(id) = self.structures.iter().position(|it| it.is_built_in && &*it.name == name)
        {
            return id;
        }
        let mut structure = Structure {
            name: name.into(),
            alignment: 1,
            depth: 1,
            is_built_in: true,
            ..Structure::default()
        };
        for (name, element, length) in components {
            let extents = Vec::from_iter(length.map(|it| Expr::i64(it as i64)));
            let bytes = (size_of(&extents) * element.bytes()).integer().unwrap_or_default() as u32;
            let offset = structure.bytes.next_multiple_of(element.unit_bytes());
            (structure.bytes, structure.alignment) =
                (offset + bytes, structure.alignment.max(element.unit_bytes()));
            structure.components.push(Component {
                key: name.to_ascii_lowercase().into(),
                element,
                offset,
                class: Class::Explicit,
                bounds: Bounds::from_one(&extents),
                open_length: false,
                home: None,
                initial: None,
            });
        }
        structure.bytes = structure.bytes.next_multiple_of(structure.alignment);
        self.structures.push(Rc::new(structure));
        self.structures.len() - 1
    }

    pub fn is_address(&self, element: &Element) -> bool {
        self.structure_of(element).is_some_and(|it| it.is_address())
    }

    pub fn address_value(&mut self, address: Expr) -> Lowered<Value> {
        let id = self.address_structure();
        let holder = self.temporary_of(self.structure_element(id), Vec::new());
        self.emit(Ir::Store(holder.place(Vec::new(), self.span), address));
        Ok(holder.element.value_at(holder.name(), holder.address()))
    }

    pub fn held_address(&mut self, value: Value) -> Lowered<Expr> {
        let Reference::Element(place, _) = self.as_variable(value)? else { return Err(Reported) };
        Ok(Expr::load(*place))
    }
}
