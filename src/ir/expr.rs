//! Expressions, and the places in memory that they read.
//!
//! Build them with the constructors in `fold.rs`, which fold constants as they go.

use super::{MathFunction, Span, Type, Value, Var};
use std::rc::Rc;

/// Operands of one operator have one type: a front end inserts the conversions.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(Value),
    Var(Var),
    Load(Box<Place>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// Condition, then, else. Only the chosen arm is evaluated.
    Select(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Between numbers (floats truncate and saturate), or from a `Bool` to 0 or 1.
    Convert(Type, Box<Expr>),
    /// A float or an integer raised to an `I32`, by repeated squaring.
    Power(Box<Expr>, Box<Expr>),
    Math(MathFunction, Vec<Expr>),
    /// A pointer moved by an `I64` number of bytes.
    Offset(Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Abs,
    /// Logical on a `Bool`, bitwise on an integer.
    Not,
    Sqrt,
    /// These three take a float to a whole float.
    Floor,
    Ceiling,
    Truncate,
}

/// Integers wrap. Dividing one by zero stops the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Integers only, with the sign of the dividend.
    Remainder,
    /// `b < a ? b : a`, so a NaN on the right is ignored.
    Min,
    /// `a < b ? b : a`.
    Max,
    /// Floats only.
    CopySign,
    /// These three work on `Bool`s and integers, and evaluate both sides.
    And,
    Or,
    Xor,
    /// Integers only. The count is taken modulo the width, and zeros are shifted in.
    ShiftLeft,
    ShiftRight,
    /// Shifts in copies of the sign.
    SignedShiftRight,
    /// Integers only, both taken as unsigned.
    UnsignedDivide,
    UnsignedRemainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A way of seeing memory as an array. Two uses of one name have equal views.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub name: Rc<str>,
    /// Points to the element whose subscripts are all at their lower bounds.
    pub base: Expr,
    pub element_bytes: u32,
    /// In the order that the user writes subscripts.
    pub dimensions: Vec<Dimension>,
}

/// All three are `I64`.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    pub lower: Expr,
    /// Never negative. `None` for an assumed size or a C pointer, which only the allocation bounds.
    pub extent: Option<Expr>,
    pub stride_bytes: Expr,
}

/// One scalar in memory: an element of a view, or a member of one.
#[derive(Clone, Debug)]
pub struct Place {
    pub view: Rc<View>,
    /// One `I64` for each dimension.
    pub subscripts: Vec<Expr>,
    /// Where the scalar starts inside a structure element.
    pub member_offset: u32,
    pub ty: Type,
    /// The whole reference, from the name to the closing bracket.
    pub span: Span,
}

/// Places are equal wherever they are written.
impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        (&self.view, &self.subscripts, self.member_offset, self.ty)
            == (&other.view, &other.subscripts, other.member_offset, other.ty)
    }
}

impl View {
    /// The pointer to an element, with no check on the subscripts.
    pub fn address(&self, subscripts: &[Expr]) -> Expr {
        self.base.clone().offset(self.distance(subscripts))
    }

    /// Its size, if every extent is a constant.
    pub fn fixed_bytes(&self) -> Option<i64> {
        let mut extents = self.dimensions.iter().map(|it| it.extent.as_ref()?.integer());
        extents.try_fold(i64::from(self.element_bytes), |size, extent| size.checked_mul(extent?))
    }

    /// The bytes from the base to an element.
    pub fn distance(&self, subscripts: &[Expr]) -> Expr {
        self.dimensions.iter().zip(subscripts).fold(Expr::i64(0), |sum, (dimension, subscript)| {
            sum + (subscript.clone() - dimension.lower.clone()) * dimension.stride_bytes.clone()
        })
    }
}

impl BinaryOp {
    pub fn divides(self) -> bool {
        matches!(
            self,
            Self::Divide | Self::Remainder | Self::UnsignedDivide | Self::UnsignedRemainder
        )
    }
}

impl Place {
    pub fn address(&self) -> Expr {
        self.view.address(&self.subscripts).offset(Expr::i64(self.member_offset.into()))
    }
}

impl Expr {
    pub fn ty(&self) -> Type {
        match self {
            Expr::Const(value) => value.ty(),
            Expr::Var(var) => var.ty,
            Expr::Load(place) => place.ty.loaded(),
            Expr::Unary(_, a) | Expr::Binary(_, a, _) | Expr::Select(_, a, _) => a.ty(),
            Expr::Power(base, _) => base.ty(),
            Expr::Compare(..) => Type::Bool,
            Expr::Convert(ty, _) => *ty,
            Expr::Math(_, arguments) => arguments[0].ty(),
            Expr::Offset(..) => Type::Pointer,
        }
    }

    /// The pointer that this one is an offset from.
    pub fn root(&self) -> &Expr {
        if let Expr::Offset(start, _) = self { start.root() } else { self }
    }

    pub fn constant(&self) -> Option<Value> {
        match self {
            Expr::Const(value) => Some(*value),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i64> {
        self.constant()?.as_integer()
    }
}
