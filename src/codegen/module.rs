//! The module as a whole: its imports, helpers, functions and globals.

use super::emitter::Emitter;
use super::{Compiled, HALT, Mode, Site, SiteKind, Window};
use crate::analysis::{Effects, Plan};
use crate::ir::{ProcedureId, Side, Span, Type, Var};
use std::collections::BTreeMap;
use wasm_encoder::{
    BlockType, BranchHint, BranchHints, CodeSection, ConstExpr, EntityType, ExportKind,
    ExportSection, Function, FunctionSection, GlobalSection, GlobalType, ImportSection, MemoryType,
    TypeSection, ValType,
};

/// The imports, then the helpers, come first among the functions.
pub const PUSH: u32 = 0;
const RAW_CALL: u32 = 1;
pub const POP: u32 = 2;
pub const MATH: u32 = 3;
const IMPORTS: u32 = 4;
/// Calls a site, and traps if the runtime says to stop.
pub const CALL: u32 = 4;
/// Reports the work counted so far.
pub const REPORT_WORK: u32 = 5;

/// The first globals: work not yet reported, the site to report it from, a forecast's fuel,
/// whether the runtime is watching for races, the stack that recursion has taken, the next ticket,
/// and how many have been used since the last call.
pub const WORK: [u32; 3] = [0, 1, 2];
pub const WORK_SITE: u32 = 3;
pub const FUEL: u32 = 4;
pub const WATCHING: u32 = 5;
pub const STACK: u32 = 6;
pub const TICKET: u32 = 7;
pub const TICKETS_USED: u32 = 8;
const OWN_GLOBALS: [ValType; 9] = [
    ValType::I64,
    ValType::I64,
    ValType::I64,
    ValType::I32,
    ValType::I32,
    ValType::I32,
    ValType::I32,
    ValType::I32,
    ValType::I64,
];

pub type Signature = (Vec<ValType>, Vec<ValType>);

pub struct Body {
    pub function: Function,
    pub hints: Vec<BranchHint>,
}

impl From<Function> for Body {
    fn from(function: Function) -> Body {
        Body { function, hints: Vec::new() }
    }
}

pub struct Module<'a> {
    pub effects: &'a Effects<'a>,
    pub plan: Option<&'a Plan<'a>>,
    pub mode: Mode,
    /// Where each variable that lanes put aside is kept.
    pub tables: BTreeMap<Var, u32>,
    pub oversize: Option<Span>,
    sites: Vec<Site>,
    next_window: Window,
    signatures: Vec<Signature>,
    functions: Vec<(u32, Body)>,
    globals: Vec<Var>,
    /// A procedure is compiled once for each side that calls it.
    procedures: BTreeMap<(ProcedureId, Side), u32>,
    waiting: Vec<(ProcedureId, Side)>,
}

pub fn value_type(ty: Type) -> ValType {
    match ty {
        Type::Bool | Type::I8 | Type::I16 | Type::I32 => ValType::I32,
        Type::I64 | Type::Pointer => ValType::I64,
        Type::F32 => ValType::F32,
        Type::F64 => ValType::F64,
    }
}

impl<'a> Module<'a> {
    pub fn new(effects: &'a Effects<'a>, plan: Option<&'a Plan<'a>>, mode: Mode) -> Self {
        let (tables, end) = super::lanes::tables(effects.program, Window::FIRST.0);
        let mut module = Module {
            tables,
            effects,
            plan,
            mode,
            oversize: None,
            sites: Vec::new(),
            next_window: Window(end),
            signatures: Vec::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            procedures: BTreeMap::new(),
            waiting: Vec::new(),
        };
        module.add((vec![ValType::I32], vec![ValType::I64]), call_helper());
        module.add((vec![], vec![]), report_helper());
        module
    }

    pub fn site(&mut self, span: Span, side: Side, kind: SiteKind) -> i32 {
        self.sites.push(Site { span, side, kind });
        self.sites.len() as i32 - 1
    }

    pub fn window(&mut self) -> Window {
        let next = self.next_window.next();
        std::mem::replace(&mut self.next_window, next)
    }

    pub fn global(&mut self, var: Var) -> u32 {
        (OWN_GLOBALS.len() + index_of(&mut self.globals, var)) as u32
    }

    pub fn procedure(&mut self, id: ProcedureId, side: Side) -> u32 {
        if !self.procedures.contains_key(&(id, side)) {
            let index = self.add(Signature::default(), Function::new([]));
            self.procedures.insert((id, side), index);
            self.waiting.push((id, side));
        }
        self.procedures[&(id, side)]
    }

    pub fn add(&mut self, signature: Signature, function: impl Into<Body>) -> u32 {
        self.functions.push((index_of(&mut self.signatures, signature) as u32, function.into()));
        IMPORTS + self.functions.len() as u32 - 1
    }

    pub fn finish(mut self) -> Compiled {
        let (signature, entry) = Emitter::entry(&mut self);
        let entry = self.add(signature, entry);
        while let Some((id, side)) = self.waiting.pop() {
            let (signature, function) = Emitter::procedure(&mut self, id, side);
            let slot = (self.procedures[&(id, side)] - IMPORTS) as usize;
            self.functions[slot] = (index_of(&mut self.signatures, signature) as u32, function);
        }
        let (literals, notation) =
            (self.effects.program.literals.clone(), self.effects.program.notation);
        Compiled {
            wasm: self.encode(entry),
            oversize: self.oversize,
            sites: self.sites,
            reserved_bytes: self.next_window.0,
            literals,
            notation,
        }
    }

    fn encode(&mut self, entry: u32) -> Vec<u8> {
        use ValType::{F64, I32, I64};
        let mut imports = ImportSection::new();
        for (name, signature) in [
            ("push", (vec![I64], vec![])),
            ("call", (vec![I32, I64], vec![I64])),
            ("pop", (vec![], vec![I64])),
            ("math", (vec![I32, F64, F64], vec![F64])),
        ] {
            imports.import(
                "rt",
                name,
                EntityType::Function(index_of(&mut self.signatures, signature) as u32),
            );
        }
        let memory = MemoryType {
            minimum: 1,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        };
        imports.import("rt", "memory", memory);
        let mut types = TypeSection::new();
        for (parameters, results) in &self.signatures {
            types.ty().function(parameters.iter().copied(), results.iter().copied());
        }
        let (mut declarations, mut code) = (FunctionSection::new(), CodeSection::new());
        let mut hints = BranchHints::new();
        for ((signature, body), index) in self.functions.iter().zip(IMPORTS..) {
            declarations.function(*signature);
            code.function(&body.function);
            if !body.hints.is_empty() {
                hints.function_hints(index, body.hints.iter().copied());
            }
        }
        let mut globals = GlobalSection::new();
        for val_type in
            OWN_GLOBALS.into_iter().chain(self.globals.iter().map(|var| value_type(var.ty)))
        {
            let zero = match val_type {
                I32 => ConstExpr::i32_const(0),
                I64 => ConstExpr::i64_const(0),
                F64 => ConstExpr::f64_const(0.0.into()),
                _ => ConstExpr::f32_const(0.0.into()),
            };
            globals.global(GlobalType { val_type, mutable: true, shared: false }, &zero);
        }
        let mut exports = ExportSection::new();
        exports.export("main", ExportKind::Func, entry);
        let mut module = wasm_encoder::Module::new();
        module.section(&types).section(&imports).section(&declarations);
        module.section(&globals).section(&exports).section(&hints).section(&code);
        module.finish()
    }
}

fn index_of<T: PartialEq>(all: &mut Vec<T>, item: T) -> usize {
    all.iter().position(|it| *it == item).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}

fn call_helper() -> Function {
    let mut function = Function::new([(1, ValType::I64)]);
    let mut code = function.instructions();
    code.local_get(0).global_get(TICKETS_USED);
    code.i32_const(0).global_set(TICKET).i64_const(0).global_set(TICKETS_USED);
    code.call(RAW_CALL).local_tee(1).i64_const(HALT).i64_eq();
    code.if_(BlockType::Empty).unreachable().end().local_get(1).end();
    function
}

fn report_helper() -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    let [doubles, singles, bytes] = WORK;
    code.global_get(doubles).global_get(singles).i64_or();
    code.global_get(bytes).i64_or().i64_eqz().br_if(0);
    for counter in WORK {
        code.global_get(counter).call(PUSH).i64_const(0).global_set(counter);
    }
    code.global_get(WORK_SITE).call(CALL).drop().end();
    function
}
