//! References to variables: whole, an element, or a section.

use super::array::{Array, Bounds, packed};
use super::element::Element;
use super::scope::{Access, Scalar, Symbol};
use super::value::{ArrayValue, Value};
use super::{Lowered, Lowerer};
use crate::ir::{Dimension, Expr, Place, Span, Type};
use crate::syntax::formulas::{any_of, differ, equal, less, not, range_length};
use crate::syntax::fortran::tree::{self, Argument, ExprKind, Name, Triplet};
use std::rc::Rc;

#[derive(Clone)]
pub enum Operand {
    Variable(Reference),
    Value(Value),
}

#[derive(Clone)]
pub enum Reference {
    Scalar(Scalar),
    Element(Box<Place>, Rc<Array>),
    Whole(Rc<Array>, Span),
    Section(Slice),
}

#[derive(Clone)]
pub struct Slice {
    pub array: Rc<Array>,
    pub subscripts: Vec<Subscript>,
    pub span: Span,
}

/// Everything here is `I64`.
#[derive(Clone)]
pub enum Subscript {
    Fixed(Expr),
    Range(Box<Stride>),
    Vector(Rc<ArrayValue>),
}

#[derive(Clone)]
pub struct Stride {
    pub first: Expr,
    pub last: Expr,
    pub step: Expr,
    pub extent: Expr,
}

/// Where a section's elements lie, with lower bounds of one.
pub struct Layout {
    pub base: Expr,
    pub dimensions: Vec<Dimension>,
    pub contiguous: Expr,
}

impl Reference {
    pub fn array(&self) -> Option<&Rc<Array>> {
        match self {
            Reference::Scalar(_) => None,
            Reference::Element(_, array) | Reference::Whole(array, _) => Some(array),
            Reference::Section(slice) => Some(&slice.array),
        }
    }

    pub fn access(&self) -> Access {
        match self {
            Reference::Scalar(scalar) => scalar.access,
            _ => self.array().map_or(Access::Writable, |array| array.elements_access()),
        }
    }
}

impl Operand {
    /// `None` for a compound.
    pub fn ty(&self) -> Option<Type> {
        self.element().number()
    }

    /// As `lbound` and `size` see them. A scalar has none.
    pub fn bounds(&self) -> Vec<Bounds> {
        match self {
            Operand::Value(value) => Bounds::from_one(value.extents()),
            Operand::Variable(Reference::Whole(array, _)) => array.bounds(),
            Operand::Variable(Reference::Section(slice)) => Bounds::from_one(&slice.extents()),
            Operand::Variable(_) => Vec::new(),
        }
    }

    pub fn rank(&self) -> usize {
        self.bounds().len()
    }
}

impl Slice {
    /// `None` for an assumed size.
    pub fn whole(array: &Rc<Array>, span: Span) -> Option<Slice> {
        let subscripts = array.view.dimensions.iter().map(all_of).collect::<Option<_>>()?;
        Some(Slice { array: array.clone(), subscripts, span })
    }

    pub fn extents(&self) -> Vec<Expr> {
        let extent = |subscript: &Subscript| match subscript {
            Subscript::Fixed(_) => None,
            Subscript::Range(range) => Some(range.extent.clone()),
            Subscript::Vector(vector) => Some(vector.extents[0].clone()),
        };
        self.subscripts.iter().filter_map(extent).collect()
    }

    pub fn place(&self, lowerer: &mut Lowerer, mut indices: &[Expr]) -> Lowered<Place> {
        let mut next = || indices.split_off_first().cloned().unwrap_or(Expr::i64(0));
        let mut subscripts = Vec::new();
        for subscript in &self.subscripts {
            subscripts.push(match subscript {
                Subscript::Fixed(value) => value.clone(),
                Subscript::Range(range) => range.first.clone() + next() * range.step.clone(),
                Subscript::Vector(vector) => vector.at(lowerer, &[next()])?.convert(Type::I64),
            });
        }
        Ok(self.array.place(subscripts, self.span))
    }

    pub fn value(self) -> Rc<ArrayValue> {
        ArrayValue::of(self.array.element.clone(), self.extents(), move |lowerer, indices| {
            Ok(self.array.load(self.place(lowerer, indices)?))
        })
    }

    /// `None` if a vector subscript scatters the elements.
    pub fn layout(&self) -> Option<Layout> {
        let (mut firsts, mut dimensions) = (Vec::new(), Vec::new());
        let (mut gapless, mut all_so_far) = (self.array.contiguous, true);
        for (subscript, dimension) in self.subscripts.iter().zip(&self.array.view.dimensions) {
            match subscript {
                Subscript::Vector(_) => return None,
                Subscript::Fixed(value) => {
                    firsts.push(value.clone());
                    all_so_far = false;
                }
                Subscript::Range(range) => {
                    firsts.push(range.first.clone());
                    gapless &= all_so_far && range.step == Expr::i64(1);
                    all_so_far = dimension.extent.as_ref() == Some(&range.extent);
                    let stride_bytes = dimension.stride_bytes.clone() * range.step.clone();
                    dimensions.push(Dimension {
                        lower: Expr::i64(1),
                        extent: Some(range.extent.clone()),
                        stride_bytes,
                    });
                }
            }
        }
        let dense = packed(&self.array.element, Bounds::from_one(&self.extents()));
        let gaps =
            dimensions.iter().zip(dense).zip(self.extents()).map(|((own, dense), extent)| {
                differ(own.stride_bytes.clone(), dense.stride_bytes)
                    .and_then(less(Expr::i64(1), extent))
            });
        let contiguous = if gapless { Expr::bool(true) } else { not(any_of(gaps)) };
        let view = &self.array.view;
        let at_start = view.dimensions.iter().zip(&firsts).all(|(it, first)| it.lower == *first);
        let base = if at_start { view.base.clone() } else { view.address(&firsts) };
        let base = base.offset(Expr::i64(self.array.member_offset.into()));
        Some(Layout { base, dimensions, contiguous })
    }
}

fn is_range(arguments: &[Argument]) -> bool {
    matches!(arguments, [only] if matches!(only.value.kind, ExprKind::Range(_)))
}

fn all_of(dimension: &Dimension) -> Option<Subscript> {
    let (first, extent) = (dimension.lower.clone(), dimension.extent.clone()?);
    let last = first.clone() - Expr::i64(1) + extent.clone();
    Some(Subscript::Range(Box::new(Stride { first, last, step: Expr::i64(1), extent })))
}

impl Lowerer {
    pub fn named(&mut self, name: &Name) -> Lowered<Operand> {
        Ok(Operand::Variable(match self.lookup(name)? {
            Symbol::Scalar(scalar) => {
                self.used.insert(scalar.var);
                Reference::Scalar(scalar)
            }
            Symbol::Array(array) => Reference::to_all(array, name.span),
            Symbol::Element(place, array) => {
                Reference::Element(Box::new(Place { span: name.span, ..*place }), array)
            }
            Symbol::Value(value) => return Ok(Operand::Value(value)),
            _ => {
                let message = format!("`{name}` is a procedure, not a variable.");
                return Err(self.invalid(
                    name.span,
                    message,
                    format!("To call a function, write `{name}(...)`."),
                ));
            }
        }))
    }

    pub fn applied(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Lowered<Operand> {
        match self.find(name)? {
            Some(Symbol::Array(array)) if array.rank() > 0 => {
                self.subscripted(array, arguments, span).map(Operand::Variable)
            }
            Some(Symbol::Array(_) | Symbol::Element(..) | Symbol::Value(_))
                if is_range(arguments) =>
            {
                let whole = self.named(name)?;
                self.substring(whole, arguments, span)
            }
            Some(Symbol::Structure(id)) => {
                self.construct_named(name, id, arguments, span).map(Operand::Value)
            }
            Some(Symbol::Formula(formula)) => {
                self.apply_formula(&formula, arguments, span).map(Operand::Value)
            }
            symbol => self.function(name, symbol, arguments, span).map(Operand::Value),
        }
    }

    pub fn subscripted(
        &mut self,
        array: Rc<Array>,
        arguments: &[Argument],
        span: Span,
    ) -> Lowered<Reference> {
        self.check_rank(&array, arguments, span)?;
        let mut subscripts = Vec::new();
        for (argument, dimension) in arguments.iter().zip(&array.view.dimensions) {
            subscripts.push(match &argument.value.kind {
                ExprKind::Range(triplet) => self.range(triplet, dimension, argument.value.span)?,
                _ => self.subscript(&argument.value)?,
            });
        }
        let is_element =
            subscripts.iter().all(|subscript| matches!(subscript, Subscript::Fixed(_)));
        let mut fixed = Vec::new();
        for subscript in &mut subscripts {
            match subscript {
                Subscript::Fixed(value) if is_element => {
                    fixed.push(std::mem::replace(value, Expr::i64(0)))
                }
                Subscript::Fixed(value) => *value = self.steady(value.clone()),
                _ => {}
            }
        }
        Ok(match is_element {
            true => Reference::Element(Box::new(array.place(fixed, span)), array),
            false => Reference::Section(Slice { array, subscripts, span }),
        })
    }

    pub fn check_rank(&mut self, array: &Array, arguments: &[Argument], span: Span) -> Lowered<()> {
        if let Some(keyword) = arguments.iter().find_map(|argument| argument.keyword.as_ref()) {
            let message = format!("`{}` is an array, and subscripts have no names.", array.name());
            return Err(self.invalid(keyword.span, message, format!("Remove `{keyword}=`.")));
        } else if arguments.len() != array.rank() {
            let (name, rank, given) = (array.name(), array.rank(), arguments.len());
            let message = format!(
                "`{name}` has rank {rank}, but is given {given} subscript{}.",
                if given == 1 { "" } else { "s" }
            );
            return Err(self.invalid(
                span,
                message,
                "Give one for each dimension. `:` takes a whole one.",
            ));
        }
        Ok(())
    }

    fn subscript(&mut self, expr: &tree::Expr) -> Lowered<Subscript> {
        self.check_index(expr);
        match self.expression(expr)? {
            Value::Array(vector) if vector.extents.len() == 1 && vector.ty.is_integer() => {
                Ok(Subscript::Vector(vector))
            }
            value => match self.scalar_of(value, expr.span)? {
                value if value.ty().is_integer() => Ok(Subscript::Fixed(value.convert(Type::I64))),
                value => Err(self.not_integer(value.ty(), expr.span)),
            },
        }
    }

    fn range(
        &mut self,
        triplet: &Triplet,
        dimension: &Dimension,
        span: Span,
    ) -> Lowered<Subscript> {
        let all = match all_of(dimension) {
            Some(all) if matches!(triplet, Triplet { first: None, last: None, step: None }) => {
                return Ok(all);
            }
            Some(Subscript::Range(all)) => Some(all.last),
            _ => None,
        };
        let mut part = |written: &Option<tree::Expr>, default: Option<Expr>| match written {
            Some(expr) => self.index(expr),
            None => default.ok_or_else(|| self.no_upper_bound(span)),
        };
        let first = part(&triplet.first, Some(dimension.lower.clone()))?;
        let last = part(&triplet.last, all)?;
        let step = part(&triplet.step, Some(Expr::i64(1)))?;
        self.check_step(&step, span)?;
        let extent = range_length(first.clone(), last.clone(), step.clone());
        Ok(Subscript::Range(Box::new(Stride { first, last, step, extent })))
    }

    pub fn no_upper_bound(&mut self, span: Span) -> super::Reported {
        let message = "This array's last dimension is `*`, so where it ends is unknown.";
        self.invalid(span, message, "Give the range, as in `a(1:n)`.")
    }

    /// A whole array or a section as a section. `None` for a scalar.
    pub fn slice(&mut self, reference: &Reference) -> Lowered<Option<Slice>> {
        match reference {
            Reference::Whole(array, span) => {
                Slice::whole(array, *span).map(Some).ok_or_else(|| self.no_upper_bound(*span))
            }
            Reference::Section(slice) => Ok(Some(slice.clone())),
            _ => Ok(None),
        }
    }

    /// A loop over an array that has no memory might make no trips, and so never be caught.
    pub fn check_allocated(&mut self, array: &Array) {
        if array.is_deferred() && !self.on_device() {
            let message = format!("`{}` is used here, but it is not allocated.", array.name());
            self.fail_if(equal(array.address(), Expr::null()), &message);
        }
    }

    pub fn read(&mut self, operand: Operand) -> Lowered<Value> {
        let slice = match self.within_reach(operand)? {
            Operand::Value(value) => return Ok(value),
            Operand::Variable(Reference::Scalar(scalar)) => {
                return Ok(Value::Scalar(scalar.var.into()));
            }
            Operand::Variable(Reference::Element(place, array)) => {
                return Ok(match array.element {
                    Element::Number(_) => Value::Scalar(array.load(*place)),
                    _ => array.element.value_at(array.name(), place.address()),
                });
            }
            Operand::Variable(Reference::Section(slice)) => slice,
            Operand::Variable(Reference::Whole(array, span)) => {
                Slice::whole(&array, span).ok_or_else(|| self.no_upper_bound(span))?
            }
        };
        self.check_allocated(&slice.array);
        Ok(if slice.array.element.number().is_some() {
            Value::Array(slice.value())
        } else {
            Value::Compound(slice.value())
        })
    }
}
