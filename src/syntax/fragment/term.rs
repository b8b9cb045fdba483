//! An expression of either language, with only the detail that tells what its names are.

use crate::syntax::words::has_word;
use std::rc::Rc;

pub type Word = Rc<str>;

#[derive(Clone, Debug)]
pub enum Term {
    Whole(i64),
    Real,
    Truth,
    Text,
    Name(Word),
    Element(Word, Vec<Term>),
    /// A section's first and last subscripts.
    Range(Box<[Term; 2]>),
    Call(Word, Vec<Term>),
    Binary(Operator, Box<[Term; 2]>),
    Other(Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Compare,
    Logic,
}

impl Term {
    pub const NOTHING: Term = Term::Other(Vec::new());

    pub fn binary(operator: Operator, a: Term, b: Term) -> Term {
        Term::Binary(operator, Box::new([a, b]))
    }

    pub fn range(first: Term, last: Term) -> Term {
        Term::Range(Box::new([first, last]))
    }

    /// The last of `count` subscripts that start at `first`.
    pub fn last_of(first: Term, count: Term) -> Term {
        Term::binary(Operator::Subtract, Term::binary(Operator::Add, first, count), Term::Whole(1))
    }

    pub fn parts(&self) -> &[Term] {
        match self {
            Term::Element(_, parts) | Term::Call(_, parts) | Term::Other(parts) => parts,
            Term::Range(parts) | Term::Binary(_, parts) => &parts[..],
            _ => &[],
        }
    }

    pub fn any(&self, test: &dyn Fn(&Term) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// The variable that it is, or is an element of.
    pub fn variable(&self) -> Option<&Word> {
        if let Term::Name(name) | Term::Element(name, _) = self { Some(name) } else { None }
    }

    /// The variables whose values it is made of. Subscripts are not among them.
    pub fn operands(&self) -> Vec<&Term> {
        match self {
            Term::Name(_) | Term::Element(..) => vec![self],
            Term::Call(name, _) if takes_arrays(name) => Vec::new(),
            _ => self.parts().iter().flat_map(Term::operands).collect(),
        }
    }

    pub fn is_one_element(&self) -> bool {
        matches!(self, Term::Element(_, parts) if !parts.iter().any(|it| matches!(it, Term::Range(_))))
    }
}

/// Fortran's intrinsics that make one number of a whole array.
pub fn takes_arrays(function: &str) -> bool {
    let names = "sum product maxval minval norm2 dot_product size count any all";
    has_word(names, function)
}
