//! Whole files, the functions that they define, and what runs before `main`.

use super::call::Callee;
use super::cpp::Instance;
use super::cuda::Runs;
use super::declare::{Scope, Stage, Symbol};
use super::jump::Target;
use super::memory::Contents;
use super::offload::as_declare;
use super::term::{Form, Scalar, Term};
use super::types::{Signature, Ty};
use super::usage::Usage;
use super::{Frame, Lowered, Lowerer, Reported};
use crate::ir::{Expr, Notation, Procedure, ProcedureId, Span, StmtKind, Type, Var};
use crate::syntax::c::tree::{Declaration, Function, Item, Name, Stmt, Storage};
use crate::syntax::c::{Dialect, Parsed};
use crate::syntax::start_of;
use std::rc::Rc;

/// A function of the user's. Its place in the list is its procedure's too.
#[derive(Clone)]
pub struct Defined {
    pub instance: Instance,
    pub signature: Rc<Signature>,
    pub runs: Runs,
}

/// A function as written, and where its names are looked up.
#[derive(Clone)]
pub struct Written {
    pub definition: Rc<Function>,
    pub usage: Rc<Usage>,
    pub file: usize,
    pub dialect: Dialect,
    pub namespace: Rc<str>,
}

impl Lowerer {
    /// Everything outside the functions comes first, so a body sees all that its file declares.
    pub fn whole(&mut self, files: &[Parsed]) {
        self.program.notation = Notation::Brackets;
        self.files = vec![Scope::new(); files.len()];
        for item in files.iter().flat_map(|file| &file.items) {
            self.everywhere.include(item);
        }
        for (file, parsed) in files.iter().enumerate() {
            self.frame = Frame { file, dialect: parsed.dialect, ..Frame::default() };
            for item in &parsed.items {
                let _ = self.item(item);
            }
        }
        self.find_pointed_at();
        // A body may ask for more instances of templates.
        let mut index = 0;
        while index < self.functions.len() && !self.logbook.is_overspent() {
            let _ = self.procedure(index);
            index += 1;
        }
        if self.logbook.diagnostics.is_empty() {
            self.check_linked();
        }
    }

    fn item(&mut self, item: &Item) -> Lowered<()> {
        match item {
            Item::Declaration(declaration) => {
                self.at_startup(Stage::Values, declaration.span, &mut |this| {
                    this.declaration(declaration);
                    Ok(())
                })
            }
            Item::Directive(directive) => {
                self.at_startup(Stage::Directives, directive.span, &mut |this| {
                    this.outer_directive(directive)
                })
            }
            Item::Function(function) => self.define(function),
            Item::Namespace(namespace) => {
                self.frame.namespace = namespace.clone();
                Ok(())
            }
            Item::Using(namespace) => {
                self.cpp.usings.push((self.frame.file, namespace.clone()));
                Ok(())
            }
        }
    }

    fn define(&mut self, function: &Rc<Function>) -> Lowered<()> {
        self.span = function.head.span;
        let name = function.name().ok_or(Reported)?;
        let Frame { file, dialect, ref namespace, .. } = self.frame;
        let usage = Usage::of(&function.body.statements).into();
        let written = Written {
            definition: function.clone(),
            usage,
            file,
            dialect,
            namespace: namespace.clone(),
        };
        if dialect.is_cpp() {
            return self.overload(name, written);
        }
        self.bind(&name.text, Symbol::Broken);
        let index = self.instantiate(written.into())?;
        let term = self.function_term(Callee::Defined(index));
        self.bind(&name.text, Symbol::Object(term));
        if function.head.storage == Storage::Static {
            return Ok(());
        }
        // An `inline` function in a header is defined in every file that includes it.
        let first = *self.linked_functions.entry(name.text.clone()).or_insert(index);
        let earlier = self.functions[first].instance.written.definition.head.span;
        if earlier == function.head.span { Ok(()) } else { self.defined_twice(name, earlier) }
    }

    pub fn defined_twice(&mut self, name: &Name, earlier: Span) -> Lowered<()> {
        let message =
            format!("`{}` is already defined, on line {}.", name.text, earlier.line.number);
        self.invalid(name.span, &message, "Remove one of the two, or the file that holds it.")
    }

    fn procedure(&mut self, index: usize) -> Lowered<()> {
        let Defined { instance, signature, runs } = self.functions[index].clone();
        self.frame.runs = runs;
        let procedure = self.inside(&instance, &mut |this| {
            this.procedure_body(&instance.written.definition, &signature.result)
        })?;
        self.program.procedures.push(procedure);
        Ok(())
    }

    /// A structure that is not light comes and goes as a pointer: the function copies it in, or to
    /// its caller's room.
    fn procedure_body(&mut self, definition: &Function, ty: &Ty) -> Lowered<Procedure> {
        let Name { text: name, span } = definition.name().ok_or(Reported)?.clone();
        self.span = span;
        let mut parameters = Vec::new();
        let result = match ty {
            _ if ty.is_void() => Term::NOTHING,
            Ty::Record(_) if !self.is_light(ty) => {
                parameters.push(self.program.temporary(Type::Pointer));
                Term::at(&name, parameters[0].into(), ty.clone())
            }
            _ => self.in_variables(&name, ty),
        };
        let (body, ()) = self.nested(|this| {
            this.scoped(|this| {
                if this.is_light(ty) {
                    this.set_defaults(&result)?;
                }
                this.declare_outer_shared();
                for declaration in definition.parameters() {
                    parameters.extend(this.parameter(declaration)?);
                }
                this.function_body(&definition.body.statements, &result)?;
                if &*name == "main" {
                    this.live.clear();
                }
                Ok(())
            })
        })?;
        Ok(Procedure { name, span, parameters, results: result.variables(), body })
    }

    /// A `declare` directive is a data region around the statements after it, which a `return`
    /// must leave at its end.
    pub fn function_body(&mut self, statements: &[Stmt], result: &Term) -> Lowered<()> {
        let declare =
            statements.iter().enumerate().find_map(|(at, it)| Some((at, as_declare(it)?)));
        let (label, body) = self.within(Target::Function(result.clone()), &mut |this| {
            let live = this.live.len();
            this.statements(&statements[..declare.map_or(statements.len(), |it| it.0)]);
            if let Some((at, directive)) = declare {
                this.governing(directive, directive.span, &mut |this| {
                    this.function_body(&statements[at + 1..], result)
                })?;
            }
            if &*this.frame.name == "main" {
                this.live.truncate(live);
            }
            Ok(())
        })?;
        self.labelled(label, body);
        Ok(())
    }

    /// Declares it, and gives the variables that receive the argument.
    fn parameter(&mut self, declaration: &Declaration) -> Lowered<Vec<Var>> {
        let declared = self.parameter_type(declaration)?;
        let ty = declared.clone().decayed();
        let held = ty.held().unwrap_or(Type::Pointer);
        let unnamed = || Name {
            text: format!("#{}", self.program.variables.len()).into(),
            span: declaration.span,
        };
        let name = &declaration.names().next().cloned().unwrap_or_else(unnamed);
        if let Some(given) = self.spread_parameter(name, &ty, &declaration.declarators[0]) {
            return given;
        }
        if let Ty::Array(_, Some(length)) = declared {
            self.bind(&format!("length {}", name.text).into(), Symbol::Length(length));
        }
        let own = self.local(name, ty.clone(), Contents::Unset)?;
        if let Form::Var(var) = own.form {
            return Ok(vec![var]);
        }
        let given = self.program.temporary(held);
        let source = match ty {
            Ty::Record(_) => Term::at(&name.text, given.into(), ty),
            _ => Term::new(ty, Form::Var(given)),
        };
        self.copy(&own, &source, name.span).map(|()| vec![given])
    }

    /// Sets up the lasting variables and the arguments, calls `main`, and stops with its result.
    pub fn entry(&mut self) -> Lowered<()> {
        let Some(&index) = self.linked_functions.get("main") else {
            let hint = match self.functions.iter().any(|it| it.runs == Runs::Kernel) {
                true => {
                    "A kernel runs only when the host launches it. The example “SAXPY in CUDA” shows the rest."
                }
                false => "Put the statements to run in `int main(void) { ... }`.",
            };
            return self.invalid(start_of(0), "This program has no `main` function.", hint);
        };
        let main = self.functions[index].clone();
        let span: Span = self.program.procedures[index].span;
        (self.span, self.frame) = (span, Frame::default());
        self.block = std::mem::take(&mut self.startup).concat();
        let mut arguments = Vec::new();
        for (position, declaration) in
            main.instance.written.definition.parameters().iter().enumerate()
        {
            let is_used =
                declaration.names().any(|it| main.instance.written.usage.uses(&it.text).is_some());
            let source = ["__argument_count", "__arguments"].get(position).filter(|_| is_used);
            let value = match source {
                Some(name) => self.call_library(name, &[], span).unwrap_or(Err(Reported))?,
                None => Scalar::int(Expr::i32(0)).into(),
            };
            let value = self.load(&value, span)?;
            arguments.push(self.convert(value, &main.signature.parameters[position], span)?);
        }
        let status = self.invoke(index, arguments, span)?;
        let status = if status.ty.integer().is_some() {
            self.load(&status, span)?.expr
        } else {
            Expr::i32(0)
        };
        self.emit(StmtKind::Stop(status.convert(Type::I32)));
        self.program.main = ProcedureId(self.program.procedures.len());
        let (parameters, results, body) = (Vec::new(), Vec::new(), std::mem::take(&mut self.block));
        self.program.procedures.push(Procedure {
            name: "start".into(),
            span,
            parameters,
            results,
            body,
        });
        Ok(())
    }
}
