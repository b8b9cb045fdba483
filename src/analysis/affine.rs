//! Subscripts and addresses as linear functions of loop counters.

use super::effects::Vars;
use super::middle::Middle;
use crate::ir::{BinaryOp, Expr, Type, UnaryOp, Var};
use std::collections::BTreeMap;

/// Substituting one temporary into the next can double an expression each time.
const LARGEST_EXPRESSION: usize = 200;

/// `literal + symbolic + Σ terms[loop] × counter[loop]`, where each counter runs up from 0.
/// The expressions are `I64`, and do not change inside the code being surveyed.
#[derive(Clone, Debug, PartialEq)]
pub struct Affine {
    pub literal: i64,
    pub symbolic: Expr,
    pub terms: BTreeMap<usize, Expr>,
}

impl Affine {
    pub fn fixed(value: Expr) -> Affine {
        let (literal, symbolic) = match value.integer() {
            Some(literal) => (literal, Expr::i64(0)),
            None => (0, value.convert(Type::I64)),
        };
        Affine { literal, symbolic, terms: BTreeMap::new() }
    }

    pub fn counter(level: usize, step: Expr) -> Affine {
        Affine { terms: [(level, step)].into(), ..Affine::fixed(Expr::i64(0)) }
    }

    /// The value when every counter is 0.
    pub fn start(&self) -> Expr {
        self.symbolic.clone() + Expr::i64(self.literal)
    }

    pub fn as_fixed(&self) -> Option<Expr> {
        self.terms.is_empty().then(|| self.start())
    }

    pub fn term(&self, level: usize) -> Expr {
        self.terms.get(&level).cloned().unwrap_or(Expr::i64(0))
    }

    pub fn plus(self, other: Affine) -> Affine {
        self.combine(BinaryOp::Add, other)
    }

    pub fn minus(self, other: Affine) -> Affine {
        self.combine(BinaryOp::Subtract, other)
    }

    fn combine(mut self, op: BinaryOp, other: Affine) -> Affine {
        let join = |a: Expr, b: Expr| match op == BinaryOp::Subtract && a == b {
            true => Expr::i64(0),
            false => Expr::binary(op, a, b),
        };
        for (level, coefficient) in other.terms {
            self.terms.insert(level, join(self.term(level), coefficient));
        }
        self.terms.retain(|_, coefficient| coefficient.integer() != Some(0));
        let literal = join(Expr::i64(self.literal), Expr::i64(other.literal)).integer();
        Affine {
            literal: literal.unwrap_or_default(),
            symbolic: join(self.symbolic, other.symbolic),
            terms: self.terms,
        }
    }

    pub fn times(self, factor: &Expr) -> Affine {
        let scale = |value: Expr| match value.integer() {
            Some(0) => value,
            _ => value * factor.clone(),
        };
        let start =
            Affine::fixed(scale(self.symbolic)).plus(Affine::fixed(scale(Expr::i64(self.literal))));
        Affine {
            terms: self.terms.into_iter().map(|(level, c)| (level, scale(c))).collect(),
            ..start
        }
    }

    /// The least and greatest values, when each loop runs `trips(loop)` times, at least once.
    pub fn extremes(&self, trips: &dyn Fn(usize) -> Expr) -> (Expr, Expr) {
        self.terms.iter().fold((self.start(), self.start()), |(low, high), (level, coefficient)| {
            let reach = (trips(*level) - Expr::i64(1)) * coefficient.clone();
            match coefficient.integer() {
                Some(0..) => (low, high + reach),
                Some(_) => (low + reach, high),
                None => (low + reach.clone().min(Expr::i64(0)), high + reach.max(Expr::i64(0))),
            }
        })
    }

    fn is_small(&self) -> bool {
        self.terms.values().chain([&self.symbolic]).all(is_small)
    }
}

/// A fixed pointer, moved by a linear number of bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub base: Expr,
    pub bytes: Affine,
}

#[derive(Clone)]
enum Known {
    Fixed(Expr),
    Integer(Affine),
    Pointer(Address),
}

/// What is known, at one point, of the variables that the surveyed code assigns.
#[derive(Clone, Default)]
pub struct Scope {
    varying: Vars,
    known: BTreeMap<Var, Known>,
    pub middle: Option<Middle>,
}

impl Scope {
    pub fn new(varying: Vars) -> Scope {
        Scope { varying, known: BTreeMap::new(), middle: None }
    }

    pub fn assign(&mut self, var: Var, value: &Expr) {
        let known = match var.ty {
            Type::I32 | Type::I64 => {
                self.integer(value).filter(Affine::is_small).map(Known::Integer)
            }
            Type::Pointer => {
                self.pointer(value).filter(|it| it.bytes.is_small()).map(Known::Pointer)
            }
            _ => self.fixed(value).filter(is_small).map(Known::Fixed),
        };
        self.known.remove(&var);
        self.known.extend(known.map(|known| (var, known)));
    }

    pub fn count(&mut self, var: Var, value: Affine) {
        self.known.insert(var, Known::Integer(value));
    }

    pub fn forget(&mut self, vars: &Vars) {
        self.known.retain(|var, _| !vars.contains(var));
    }

    /// The same value, written so that it can be evaluated before the surveyed code starts.
    pub fn fixed(&self, expr: &Expr) -> Option<Expr> {
        let mut fixed = is_harmless(expr);
        let value = expr.substitute(&mut |part| {
            let Expr::Var(var) = part else { return None };
            let value = match self.known.get(var) {
                None => (!self.varying.contains(var)).then(|| part.clone()),
                Some(Known::Fixed(value)) => Some(value.clone()),
                Some(Known::Integer(value)) => value.as_fixed().map(|it| it.convert(var.ty)),
                Some(Known::Pointer(it)) => {
                    it.bytes.as_fixed().map(|by| it.base.clone().offset(by))
                }
            };
            fixed &= value.is_some();
            value
        });
        fixed.then_some(value)
    }

    /// Worked in 64 bits, which agrees with 32 wherever the program does not overflow.
    pub fn integer(&self, expr: &Expr) -> Option<Affine> {
        match expr {
            Expr::Var(var) if let Some(Known::Integer(value)) = self.known.get(var) => {
                Some(value.clone())
            }
            Expr::Convert(_, a) if a.ty().is_integer() => self.integer(a),
            Expr::Unary(UnaryOp::Negate, a) => Some(self.integer(a)?.times(&Expr::i64(-1))),
            Expr::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), a, b) => {
                Some(self.integer(a)?.combine(*op, self.integer(b)?))
            }
            Expr::Binary(BinaryOp::Multiply, a, b) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                match (a.as_fixed(), b.as_fixed()) {
                    (Some(factor), _) if factor.constant().is_some() => Some(b.times(&factor)),
                    (_, Some(factor)) => Some(a.times(&factor)),
                    (factor, None) => Some(b.times(&factor?)),
                }
            }
            _ => match self.fixed(expr) {
                Some(fixed) => Some(Affine::fixed(fixed)),
                None => self.middle.as_ref()?.integer(expr, self),
            },
        }
    }

    pub fn pointer(&self, expr: &Expr) -> Option<Address> {
        match expr {
            Expr::Var(var) if let Some(Known::Pointer(value)) = self.known.get(var) => {
                Some(value.clone())
            }
            Expr::Offset(pointer, bytes) => {
                let start = self.pointer(pointer)?;
                Some(Address { bytes: start.bytes.plus(self.integer(bytes)?), ..start })
            }
            _ => Some(Address { base: self.fixed(expr)?, bytes: Affine::fixed(Expr::i64(0)) }),
        }
    }
}

/// Whether it can be evaluated early, or needlessly: it reads no memory and cannot fail.
pub fn is_harmless(expr: &Expr) -> bool {
    !expr.any(&|part| matches!(part, Expr::Load(_)) || can_fail(part))
}

/// Whether its own operation may divide an integer by zero.
pub fn can_fail(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(op, _, divisor) if op.divides() => {
            divisor.ty().is_integer() && divisor.integer().is_none_or(|n| n == 0)
        }
        Expr::Power(base, exponent) => {
            base.ty().is_integer() && exponent.integer().is_none_or(|n| n < 0)
        }
        _ => false,
    }
}

fn is_small(expr: &Expr) -> bool {
    let mut size = 0;
    expr.walk(&mut |_| size += 1);
    size <= LARGEST_EXPRESSION
}
