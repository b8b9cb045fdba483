//! What an array is made of. Text and structures are *compound*: they are always in memory, where
//! a single one is an array of rank 0, and an expression yields its address.

use super::array::{Array, Bounds, Class};
use super::kinds::spelling;
use super::reference::{Operand, Reference, Slice, Subscript};
use super::scope::variable_of;
use super::text::Chars;
use super::value::{ArrayValue, Value, shapes_differ};
use super::{Lowered, Lowerer, Reported};
use crate::ir::{Expr, Place, Span, Type};
use crate::syntax::formulas::{any_of, differ, equal, values_of};
use crate::syntax::fortran::tree;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Element {
    /// Or a logical value.
    Number(Type),
    /// With their length, an `I64`.
    Characters(Expr),
    Structure {
        id: usize,
        bytes: u32,
    },
}

impl Element {
    /// `None` for a compound.
    pub fn number(&self) -> Option<Type> {
        if let Element::Number(ty) = self { Some(*ty) } else { None }
    }

    pub fn length(&self) -> Option<&Expr> {
        if let Element::Characters(length) = self { Some(length) } else { None }
    }

    pub fn ty(&self) -> Type {
        self.number().unwrap_or(Type::Pointer)
    }

    /// As a view counts them, which for text is a character at a time.
    pub fn unit_bytes(&self) -> u32 {
        match self {
            Element::Number(ty) => ty.bytes(),
            Element::Characters(_) => 1,
            Element::Structure { bytes, .. } => *bytes,
        }
    }

    pub fn bytes(&self) -> Expr {
        self.length().cloned().unwrap_or(Expr::i64(self.unit_bytes().into()))
    }

    /// Whether they have one type and kind, whatever their lengths.
    pub fn is_like(&self, other: &Element) -> bool {
        self == other || (self.length().is_some() && other.length().is_some())
    }

    /// The compound at an address.
    pub fn value_at(&self, name: &str, address: Expr) -> Value {
        match self.length() {
            Some(length) => Value::Chars(Rc::new(Chars {
                name: name.into(),
                address,
                length: length.clone(),
                room: length.clone(),
            })),
            None => Value::Compound(ArrayValue::of(self.clone(), Vec::new(), move |_, _| {
                Ok(address.clone())
            })),
        }
    }
}

impl Reference {
    pub fn element(&self) -> Element {
        match self {
            Reference::Scalar(scalar) => Element::Number(scalar.ty),
            Reference::Element(_, array)
            | Reference::Whole(array, _)
            | Reference::Section(Slice { array, .. }) => array.element.clone(),
        }
    }

    /// All of an array, even one of rank 0.
    pub fn to_all(array: Rc<Array>, span: Span) -> Reference {
        match array.rank() {
            0 => Reference::Element(Box::new(array.place(Vec::new(), span)), array),
            _ => Reference::Whole(array, span),
        }
    }

    /// The array that it is all of.
    pub fn whole(&self) -> Option<&Rc<Array>> {
        self.array().filter(|array| matches!(self, Reference::Whole(..)) || array.rank() == 0)
    }
}

impl Operand {
    pub fn element(&self) -> Element {
        match self {
            Operand::Variable(reference) => reference.element(),
            Operand::Value(value) => value.element(),
        }
    }

    pub fn whole(&self) -> Option<&Rc<Array>> {
        if let Operand::Variable(reference) = self { reference.whole() } else { None }
    }
}

impl Lowerer {
    /// As a declaration would spell it.
    pub fn spelt(&self, element: &Element) -> String {
        match element {
            Element::Number(ty) => spelling(*ty).into(),
            Element::Characters(_) => "character".into(),
            Element::Structure { id, .. } => format!("type({})", self.structures[*id].name),
        }
    }

    pub fn check_like(&mut self, given: &Element, wanted: &Element, span: Span) -> Lowered<()> {
        if given.is_like(wanted) {
            return Ok(());
        }
        let message =
            format!("This is `{}`, where `{}` is needed.", self.spelt(given), self.spelt(wanted));
        let hint = match (given, wanted) {
            (Element::Number(_), Element::Characters(_)) => {
                "Put it in quotes, or turn a number into text with `write(text, *) x`."
            }
            (Element::Characters(_), Element::Number(_)) => {
                "Leave out the quotes, or get a number from text with `read(text, *) x`."
            }
            _ => "Give the two the same type, or pick a component with `%`.",
        };
        Err(self.invalid(span, message, hint))
    }

    /// Anything in memory as a section, where one element is a section of rank 0.
    pub fn stored(&mut self, reference: &Reference) -> Lowered<Option<Slice>> {
        let Reference::Element(place, array) = reference else { return self.slice(reference) };
        let subscripts = place.subscripts.iter().cloned().map(Subscript::Fixed).collect();
        Ok(Some(Slice { array: array.clone(), subscripts, span: place.span }))
    }

    /// Visits a scalar, or each element of an array inside its loops.
    pub fn each_element(
        &mut self,
        reference: &Reference,
        visit: &mut dyn FnMut(&mut Self, Reference) -> Lowered<()>,
    ) -> Lowered<()> {
        let Some(slice) = self.slice(reference)? else { return visit(self, reference.clone()) };
        self.for_each_index(&slice.extents(), |this, indices| {
            let place = slice.place(this, indices)?;
            visit(this, Reference::Element(Box::new(place), slice.array.clone()))
        })
    }

    /// Any value as an array, which for a scalar has no extents.
    pub fn elements_of(&mut self, value: Value) -> Rc<ArrayValue> {
        let element = value.element();
        let only = match value {
            Value::Array(array) | Value::Compound(array) => return array,
            Value::Scalar(value) => value,
            Value::Text(text) => self.constant_chars(&text).address,
            Value::Chars(chars) => chars.address.clone(),
        };
        ArrayValue::of(element, Vec::new(), move |_, _| Ok(only.clone()))
    }

    pub fn assign_compound(
        &mut self,
        target: &Reference,
        operand: Operand,
        span: Span,
    ) -> Lowered<()> {
        self.check_like(&operand.element(), &target.element(), span)?;
        let mut bounds = operand.bounds();
        let value = self.read(operand)?;
        let (mut source, slice) = (self.elements_of(value), self.stored(target)?.ok_or(Reported)?);
        let rank = slice.extents().len();
        if (source.element.length().is_some() || !source.extents.is_empty())
            && self.may_overlap(&source, &slice.array)?
        {
            source = self.copied(&source)?.value();
        }
        match target.whole().filter(|it| it.class == Class::Allocatable && !self.on_device()) {
            Some(array) if source.extents.len() == rank => {
                let length = source
                    .element
                    .length()
                    .filter(|_| array.open_length)
                    .map(|it| self.pin(it.clone()));
                let resized = length.clone().map(|it| differ(it, array.element.bytes()));
                let changed = [
                    equal(array.address(), Expr::null()),
                    shapes_differ(&slice.extents(), &source.extents),
                ];
                self.when(any_of(changed.into_iter().chain(resized)), |this| {
                    this.free_array(array);
                    this.allocate_with(array, std::mem::take(&mut bounds), length);
                    Ok(())
                })?;
            }
            _ if source.extents.is_empty() => self.check_allocated(&slice.array),
            _ => self.conform(&slice.extents(), &source.extents, span)?,
        }
        self.store_directly(&slice, &source, None)
    }

    /// Whether their addresses come from one variable, or either is a pointer's.
    fn may_overlap(&mut self, source: &ArrayValue, target: &Array) -> Lowered<bool> {
        let indices = values_of(&self.indices(source.extents.len()));
        let address = self.probe(|this| source.at(this, &indices))?.1;
        let is_shared = |part: &Expr| {
            variable_of(part).is_some_and(|var| {
                let known = self.arrays.get(&var);
                var.ty == Type::Pointer
                    && (target.view.base.uses(var)
                        || known.is_some_and(|it| self.may_share(&it.view, &target.view)))
            })
        };
        Ok(address.any(&is_shared))
    }

    pub fn copy_compound(
        &mut self,
        target: &Rc<Array>,
        place: Place,
        source: Value,
    ) -> Lowered<()> {
        let (span, target) = (place.span, Reference::Element(Box::new(place), target.clone()));
        if let Element::Structure { .. } = target.element() {
            return self.copy_structure(&target, source);
        }
        let value = self.read(Operand::Variable(target))?;
        let (to, from) = (self.chars_of(value, span)?, self.chars_of(source, span)?);
        self.copy_chars(&to, &from)
    }

    /// An array constructor whose items are compounds, or `None` if they are not.
    pub fn compound_list(
        &mut self,
        ty: Option<&tree::TypeSpec>,
        items: &[tree::Expr],
        span: Span,
    ) -> Lowered<Option<Value>> {
        let element = match (ty, items.first()) {
            (Some(ty), _) => self.element_type(ty, None)?.0,
            (_, Some(first))
                if first.root().is_some() || matches!(first.kind, tree::ExprKind::Text(_)) =>
            {
                self.probe(|this| this.operand(first))?.1.element()
            }
            _ => return Ok(None),
        };
        if element.number().is_some() {
            return Ok(None);
        }
        let mut pieces = Vec::new();
        for item in items {
            if let tree::ExprKind::ImpliedDo(..) = item.kind {
                return Err(self
                    .not_simulated(item.span, "An implied loop in a list of text or structures"));
            }
            let value = self.expression(item)?;
            self.check_like(&value.element(), &element, item.span)?;
            pieces.push(self.elements_of(value));
        }
        let element =
            pieces.first().filter(|_| ty.is_none()).map_or(element, |it| it.element.clone());
        let count =
            pieces.iter().fold(Expr::i64(0), |sum, it| sum + super::value::size_of(&it.extents));
        let (array, filled) = (
            self.temporary_of(element, Bounds::from_one(&[count])),
            self.variable_holding(Expr::i64(0)),
        );
        for piece in pieces {
            self.for_each_index(&piece.extents, |this, indices| {
                let source = piece.element.value_at(array.name(), piece.at(this, indices)?);
                this.set(filled, Expr::from(filled) + Expr::i64(1));
                this.copy_compound(&array, array.place(vec![filled.into()], span), source)
            })?;
        }
        self.read(Operand::Variable(Reference::Whole(array, span))).map(Some)
    }
}
