//! What an expression comes to. An array value is a shape and a recipe for any one element, so a
//! whole expression fuses into the loop that consumes it.

use super::element::Element;
use super::text::Chars;
use super::{Evaluation, Lowered, Lowerer, Reported, limits};
use crate::ir::{BinaryOp, Expr, Span, Type, Var, VarId};
use crate::syntax::formulas::{any_of, differ};
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    Scalar(Expr),
    Array(Rc<ArrayValue>),
    /// A character constant.
    Text(Rc<str>),
    /// Any other text.
    Chars(Rc<Chars>),
    /// One structure, or an array of structures or of text.
    Compound(Rc<ArrayValue>),
}

/// Takes indices that count from zero, and may emit statements.
type Recipe = dyn Fn(&mut Lowerer, &[Expr]) -> Lowered<Expr>;

/// Takes one element of each operand.
type Operation = dyn Fn(&mut Lowerer, Vec<Expr>) -> Lowered<Expr>;

pub struct ArrayValue {
    pub ty: Type,
    pub element: Element,
    pub extents: Vec<Expr>,
    /// Other ways of writing the same shape, from the operands that conform to it.
    pub same_as: Vec<Vec<Expr>>,
    recipe: Box<Recipe>,
}

impl ArrayValue {
    pub fn new(
        ty: Type,
        extents: Vec<Expr>,
        element: impl Fn(&mut Lowerer, &[Expr]) -> Lowered<Expr> + 'static,
    ) -> Rc<ArrayValue> {
        ArrayValue::of(Element::Number(ty), extents, element)
    }

    pub fn of(
        element: Element,
        extents: Vec<Expr>,
        recipe: impl Fn(&mut Lowerer, &[Expr]) -> Lowered<Expr> + 'static,
    ) -> Rc<ArrayValue> {
        Rc::new(ArrayValue {
            ty: element.ty().loaded(),
            element,
            extents,
            same_as: Vec::new(),
            recipe: Box::new(recipe),
        })
    }

    pub fn at(&self, lowerer: &mut Lowerer, indices: &[Expr]) -> Lowered<Expr> {
        lowerer.spend(1)?;
        (self.recipe)(lowerer, indices)
    }

    pub fn has_shape(&self, extents: &[Expr]) -> bool {
        self.extents == extents || self.same_as.iter().any(|shape| shape == extents)
    }
}

impl Value {
    /// `None` for a compound.
    pub fn ty(&self) -> Option<Type> {
        self.element().number().map(Type::loaded)
    }

    pub fn element(&self) -> Element {
        match self {
            Value::Scalar(value) => Element::Number(value.ty()),
            Value::Array(array) | Value::Compound(array) => array.element.clone(),
            Value::Text(text) => Element::Characters(Expr::i64(text.len() as i64)),
            Value::Chars(chars) => Element::Characters(chars.length.clone()),
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Value::Text(_) | Value::Chars(_))
    }

    /// Empty for a scalar.
    pub fn extents(&self) -> &[Expr] {
        match self {
            Value::Array(array) | Value::Compound(array) => &array.extents,
            _ => &[],
        }
    }
}

pub fn size_of(extents: &[Expr]) -> Expr {
    extents.iter().fold(Expr::i64(1), |size, extent| size * extent.clone())
}

pub fn shapes_differ(a: &[Expr], b: &[Expr]) -> Expr {
    any_of(a.iter().zip(b).map(|(a, b)| differ(a.clone(), b.clone())))
}

impl Lowerer {
    pub fn not_a_number(&mut self, span: Span) -> Reported {
        self.not_simulated(span, "This operation on text or on a structure")
    }

    /// Checks that two shapes agree: now if they are known, and otherwise on the host as it runs.
    pub fn conform(&mut self, a: &[Expr], b: &[Expr], span: Span) -> Lowered<()> {
        let hint = "Arrays in one operation must have the same shape.";
        if a.len() != b.len() {
            let message =
                format!("One array here has rank {} and the other rank {}.", a.len(), b.len());
            return Err(self.invalid(span, message, hint));
        }
        for (dimension, (a, b)) in (1..).zip(a.iter().zip(b)) {
            if let Some((a, b)) = a.integer().zip(b.integer()).filter(|(a, b)| a != b) {
                let message = format!(
                    "One array here has {a} elements along dimension {dimension}, and the other {b}."
                );
                return Err(self.invalid(span, message, hint));
            }
        }
        if !self.on_device() {
            self.fail_if(
                shapes_differ(a, b),
                "The arrays in this statement have different shapes.",
            );
        }
        Ok(())
    }

    /// Applies an operation on scalars to each element of its operands.
    pub fn elemental(
        &mut self,
        operands: Vec<Value>,
        span: Span,
        operation: impl Fn(&mut Lowerer, Vec<Expr>) -> Lowered<Expr> + 'static,
    ) -> Lowered<Value> {
        let scalar = |operand: &Value| match operand {
            Value::Scalar(value) => Some(value.clone()),
            _ => None,
        };
        if operands.iter().all(|operand| matches!(operand, Value::Scalar(_))) {
            return operation(self, operands.iter().filter_map(scalar).collect())
                .map(Value::Scalar);
        }
        self.over_elements(operands, span, Box::new(operation))
    }

    fn over_elements(
        &mut self,
        operands: Vec<Value>,
        span: Span,
        operation: Box<Operation>,
    ) -> Lowered<Value> {
        let mut shapes: Vec<Vec<Expr>> = Vec::new();
        for operand in &operands {
            match operand {
                Value::Text(_) | Value::Chars(_) | Value::Compound(_) => {
                    return Err(self.not_a_number(span));
                }
                Value::Scalar(_) => {}
                Value::Array(array) => {
                    if !shapes.iter().any(|shape| array.has_shape(shape))
                        && let Some(first) = shapes.first()
                    {
                        self.conform(first, &array.extents, span)?;
                    }
                    for shape in array.same_as.iter().chain([&array.extents]) {
                        self.spend(shapes.len())?;
                        if !shapes.contains(shape) {
                            shapes.push(shape.clone());
                        }
                    }
                }
            }
        }
        let extents = shapes.remove(0);
        let arrays = operands.into_iter().map(|operand| self.spread_over(operand, &extents, span));
        let arrays = arrays.collect::<Lowered<Vec<_>>>()?;
        let samples =
            arrays.iter().map(|array| Expr::Var(Var { id: VarId(0), ty: array.ty })).collect();
        let ty = self.probe(|this| operation(this, samples))?.1.ty();
        let recipe = Box::new(move |this: &mut Lowerer, indices: &[Expr]| {
            let mut elements = Vec::new();
            for array in &arrays {
                elements.push(array.at(this, indices)?);
            }
            operation(this, elements)
        });
        Ok(Value::Array(Rc::new(ArrayValue {
            ty,
            extents,
            same_as: shapes,
            element: Element::Number(ty),
            recipe,
        })))
    }

    /// An array as it is, or a scalar repeated to fill a shape.
    fn spread_over(
        &mut self,
        value: Value,
        extents: &[Expr],
        span: Span,
    ) -> Lowered<Rc<ArrayValue>> {
        match value {
            Value::Array(array) => Ok(array),
            Value::Text(_) | Value::Chars(_) | Value::Compound(_) => Err(self.not_a_number(span)),
            Value::Scalar(scalar) => {
                let scalar = self.steady(scalar);
                Ok(ArrayValue::new(scalar.ty(), extents.to_vec(), move |_, _| Ok(scalar.clone())))
            }
        }
    }

    /// A value as an array of this type and shape, as an assignment would take it.
    pub fn fitted(
        &mut self,
        value: Value,
        ty: Type,
        extents: &[Expr],
        span: Span,
    ) -> Lowered<Rc<ArrayValue>> {
        if let Value::Array(array) = &value
            && !array.has_shape(extents)
        {
            self.conform(extents, &array.extents, span)?;
        }
        let value = self.as_type(value, ty, span)?;
        self.spread_over(value, extents, span)
    }

    pub fn as_type(&mut self, value: Value, ty: Type, span: Span) -> Lowered<Value> {
        match value.ty() {
            Some(own) if own == ty => Ok(value),
            Some(_) => self.elemental(vec![value], span, move |this, mut it| {
                this.converted(it.remove(0), ty, span)
            }),
            None => {
                self.check_like(&value.element(), &Element::Number(ty), span).and(Err(Reported))
            }
        }
    }

    /// The indices of the element at a position in storage order.
    pub fn unflatten(&mut self, mut position: Expr, extents: &[Expr]) -> Vec<Expr> {
        let mut indices = Vec::new();
        for extent in &extents[..extents.len() - 1] {
            position = self.shared(position);
            indices.push(self.shared(Expr::binary(
                BinaryOp::Remainder,
                position.clone(),
                extent.clone(),
            )));
            position = position / extent.clone();
        }
        indices.push(self.shared(position));
        indices
    }

    pub fn constant_length(&mut self, length: i64, span: Span) -> Lowered<usize> {
        if length > limits::CONSTANT_LENGTH as i64 {
            let message = format!("This constant has over {} elements.", limits::CONSTANT_LENGTH);
            return Err(self.report(limits::exceeded(span, message, "Fill a variable in a loop.")));
        }
        let length = length.max(0) as usize;
        self.spend(length / 16).map(|()| length)
    }

    /// Every element in storage order, each of which must be a constant.
    pub fn constant_elements(&mut self, array: &ArrayValue, span: Span) -> Lowered<Vec<Expr>> {
        let size = array
            .extents
            .iter()
            .try_fold(1i64, |size, it| Some(size.saturating_mul(it.integer()?)));
        let size = size.ok_or_else(|| self.not_constant(span))?;
        let mut elements = Vec::new();
        for position in 0..self.constant_length(size, span)? {
            let indices = self.unflatten(Expr::i64(position as i64), &array.extents);
            let element = self.folding(|this| array.at(this, &indices))?;
            elements
                .push(element.constant().map(Expr::Const).ok_or_else(|| self.not_constant(span))?);
        }
        Ok(elements)
    }

    /// Lowers something that is meant to fold to a constant.
    pub fn folding<T>(&mut self, build: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = std::mem::replace(&mut self.evaluation, Evaluation::Now);
        let result = self.probe(build);
        self.evaluation = outer;
        Ok(result?.1)
    }

    pub fn not_constant(&mut self, span: Span) -> Reported {
        let hint = "Use only numbers, `parameter`s and intrinsic functions of them.";
        self.invalid(span, "This must be a constant, known before the program runs.", hint)
    }
}
