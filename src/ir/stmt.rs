//! Statements. Control flow is structured, so a region always has one entry and one exit.

use super::{
    Compute, DataDirective, DataRegion, Direction, Expr, Grid, LibraryCall, LoopDirective, Place,
    ProcedureId, Shared, Side, Span, Type, Var, View,
};
use std::rc::Rc;

pub type Block = Vec<Stmt>;

/// Names an enclosing loop or block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(pub u32);

#[derive(Clone, Debug)]
pub struct Stmt {
    /// The source statement that this came from. For a construct, its opening line.
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Assign(Var, Expr),
    Store(Place, Expr),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    For(Box<For>),
    /// Repeats until something breaks out.
    Loop {
        label: Label,
        body: Block,
    },
    /// Runs once, and can be broken out of.
    Block {
        label: Label,
        body: Block,
    },
    Break(Label),
    Continue(Label),
    Call(Call),
    Allocate(Allocate),
    /// Frees the allocation that a pointer names. A null pointer is left alone.
    Free(Expr),

    Library(LibraryCall),
    /// Ends the program with an `I32` exit status. Any but 0 is a failure.
    Stop(Expr),
    /// No other thread's access comes between those of the body.
    Atomic(Block),
    /// Ends the program as failed, with this message.
    Fail(Rc<str>),
    DataRegion(DataRegion),
    DataDirective(DataDirective),
    /// A compute construct as written. `analysis` turns it into a data region around launches.
    Compute(Box<Compute>),
    /// A CUDA launch as written. `analysis` turns it into loops over blocks and threads.
    Grid(Box<Grid>),
    /// One kernel: the body runs on the device's memory. Only `analysis` makes these.
    Launch(Block),
    /// A scalar that lives in no memory crosses the bus. Only `analysis` makes these.
    ScalarCopy {
        name: Rc<str>,
        ty: Type,
        direction: Direction,
        is_reduced: bool,
    },
}

/// A counted loop. The bounds, of the variable's integer type, are evaluated once. The body does
/// not assign the variable, which afterwards holds the first value not taken.
#[derive(Clone, Debug)]
pub struct For {
    pub label: Label,
    pub var: Var,
    pub first: Expr,
    pub last: Expr,
    pub step: Expr,
    pub body: Block,
    pub directive: Option<LoopDirective>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: ProcedureId,
    pub arguments: Vec<Expr>,
    /// Receive the callee's results, one each.
    pub results: Vec<Var>,
}

/// Makes memory.
#[derive(Clone, Debug)]
pub struct Allocate {
    pub pointer: Var,
    /// How the program will see it, which names its elements in findings and pictures. The base
    /// is `pointer`, every extent is known, and the strides leave no gaps.
    pub view: Rc<View>,
    /// The type of an element, unless it is a structure.
    pub element: Option<Type>,
    /// It starts as zeros, instead of unset.
    pub zeroed: bool,
    /// If the machine has no room, the pointer is null and the program goes on. An extent below
    /// zero is then an unsigned one.
    pub may_fail: bool,
    /// `None` for the side that runs the statement.
    pub side: Option<Side>,
    /// It stands for a copy of each thread's own.
    pub private: bool,
    pub shared: Option<Shared>,
}

impl Allocate {
    pub fn new(pointer: Var, view: Rc<View>, element: Option<Type>) -> Allocate {
        Allocate {
            pointer,
            view,
            element,
            zeroed: false,
            may_fail: false,
            side: None,
            private: false,
            shared: None,
        }
    }
}

impl Stmt {
    pub fn new(span: Span, kind: StmtKind) -> Stmt {
        Stmt { span, kind }
    }
}

impl For {
    /// How many times the body runs, as an `I64`.
    pub fn trips(&self) -> Expr {
        let [first, last, step] =
            [&self.first, &self.last, &self.step].map(|e| e.clone().convert(Type::I64));
        ((last - first + step.clone()) / step).max(Expr::i64(0))
    }
}
