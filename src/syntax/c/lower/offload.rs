//! What a directive's names refer to. `syntax::directive` does the rest.

use super::declare::Symbol;
use super::term::{Form, Term};
use super::types::Ty;
use super::usage::Usage;
use super::{Lowered, Lowerer, Reported};
use crate::ir::{ClauseKind, ComputeKind, DataItem, Expr, LoopMode, Range, Section, Span};
use crate::syntax::c::tree::{self, Directive, ExprKind, Stmt, StmtKind};
use crate::syntax::directive::{
    self, Clause, DirectiveKind, Item, Operand, Reach, Role, Standard, Wanted,
};

pub fn as_declare(stmt: &Stmt) -> Option<&Directive> {
    match &stmt.kind {
        StmtKind::Directive(directive, _) if directive.kind == DirectiveKind::Declare => {
            Some(directive)
        }
        _ => None,
    }
}

/// What a clause's item has picked out so far.
struct Chosen {
    /// Each range so far has been applied as if it were its first subscript.
    term: Term,
    /// One for each of the last subscripts of `term`.
    ranges: Vec<Range>,
    /// The tables of pointers that lead here, outermost first.
    tables: Vec<DataItem>,
}

impl Lowerer {
    pub fn outer_directive(&mut self, directive: &Directive) -> Lowered<()> {
        let kind = match directive.kind {
            DirectiveKind::Declare => DirectiveKind::EnterData,
            kind @ (DirectiveKind::Routine | DirectiveKind::NotSimulated) => kind,
            _ => {
                let message = format!("`{}` cannot stand outside a function.", directive.name);
                return self.invalid(directive.span, &message, "Move it in among the statements.");
            }
        };
        self.governing(&Directive { kind, ..directive.clone() }, directive.span, &mut |_| Ok(()))
    }

    pub fn directive(&mut self, directive: &Directive, body: Option<&Stmt>) -> Lowered<()> {
        let Some(mut body) = body else {
            if directive.kind == DirectiveKind::Declare {
                return self.not_simulated(directive.span, "`declare` in an inner block");
            }
            return self.governing(directive, directive.span, &mut |_| Ok(()));
        };
        // A loop marked for both standards is meant to be built for one. This builds for OpenACC.
        if let StmtKind::Directive(next, Some(inner)) = &body.kind
            && next.standard != directive.standard
        {
            if directive.standard == Standard::OpenMp {
                return self.directive(next, Some(inner));
            }
            body = inner;
        }
        let end = if let StmtKind::Compound(it) = &body.kind { it.close } else { directive.span };
        self.scoped(|this| {
            let cached = this.cache_scalars(directive, body)?;
            this.governing(directive, end, &mut |this| {
                this.frame.directed = this.loops_shared(directive);
                let block = this.body(body);
                this.block.extend(block);
                this.frame.directed = 0;
                Ok(())
            })?;
            cached.iter().try_for_each(|(home, own)| this.copy(home, own, end))
        })
    }

    fn loops_shared(&mut self, directive: &Directive) -> i64 {
        let is_sequential = directive.clause(Role::Mode(LoopMode::Sequential)).is_some()
            || directive.kind == DirectiveKind::Combined(ComputeKind::Serial);
        let collapse = directive.clause(Role::Collapse).and_then(|it| it.values().next());
        match (collapse, directive.clause(Role::Tile)) {
            _ if is_sequential || directive.kind.reach() != Reach::Loop => 0,
            (Some(depth), _) => self.constant(depth).unwrap_or(1),
            (_, tile) => tile.map_or(1, |it| it.items.len() as i64),
        }
    }

    /// A scalar that is in memory only because its address is kept must still follow the rules for
    /// scalars, so a kernel gets it as a variable. Gives those that must be written back.
    fn cache_scalars(&mut self, directive: &Directive, body: &Stmt) -> Lowered<Vec<(Term, Term)>> {
        let mut changed = Vec::new();
        if !matches!(directive.kind, DirectiveKind::Compute(_) | DirectiveKind::Combined(_)) {
            return Ok(changed);
        }
        let inside = Usage::of(std::slice::from_ref(body));
        for (name, uses) in inside.all().filter(|it| it.1.addressed == 0 && it.1.lent.is_empty()) {
            let is_mapped = self.everywhere.uses(name).is_some_and(|it| it.is_in_clause);
            let Some(Symbol::Object(home)) = self.lookup(name).cloned() else { continue };
            let Some(held) = home.ty.held().filter(|_| home.location().is_some()) else { continue };
            if is_mapped && home.ty.pointee().is_none() {
                continue;
            }
            let own =
                Term { form: Form::Var(self.variable(Some(name), held, false)), ..home.clone() };
            self.copy(&own, &home, directive.span)?;
            self.bind(name, Symbol::Object(own.clone()));
            changed.extend(uses.is_assigned.then_some((home, own)));
        }
        Ok(changed)
    }

    /// Emits a directive around what `build` emits. What that declares is private to it.
    pub fn governing(
        &mut self,
        directive: &Directive,
        end: Span,
        build: &mut dyn FnMut(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        directive.check_simulated().map_err(|fault| self.report(fault))?;
        let mut roles = directive.clauses.iter().flat_map(|it| it.values().map(|_| it.role));
        let resolved = directive.resolve(&mut |wanted, value| {
            let role = roles.next().ok_or(Reported)?;
            match wanted {
                Wanted::Integer => self.whole_number(value).map(Operand::Value),
                Wanted::Condition => self.condition(value).map(Operand::Value),
                Wanted::Data => self.data_items(value, role, directive.kind).map(Operand::Data),
            }
        });
        let (faults, declared) = (self.logbook.diagnostics.len(), self.declared.len());
        let ((body, ()), mut resolved) = (self.nested(build)?, resolved?);
        // A body with statements missing would only raise false complaints about its shape.
        if self.logbook.diagnostics.len() > faults {
            return Err(Reported);
        }
        send_tables(&mut resolved);
        let own = self.declared[declared..].iter().map(|var| DataItem::Scalar(*var)).collect();
        resolved.clauses.push(unwritten(Role::Private, own, directive.span));
        let lowered = resolved.lower(body, end, &mut self.program);
        lowered.map(|block| self.block.extend(block)).map_err(|fault| self.report(fault))
    }

    fn data_items(
        &mut self,
        item: &tree::Expr,
        role: Role,
        on: DirectiveKind,
    ) -> Lowered<Vec<DataItem>> {
        let only_looks = matches!(role, Role::Data(ClauseKind::Present | ClauseKind::NoCreate))
            || (on == DirectiveKind::ExitData && role == Role::Data(ClauseKind::Create));
        let mut chosen = self.chosen(item, only_looks)?;
        // A pointer with no section is, by the standard, just the pointer. Where that can have no
        // use, it means what it points at, as it does to NVIDIA's compilers.
        let has_length = item.name().is_some_and(|name| self.declared_length(name).is_some());
        let means_target =
            only_looks || has_length || matches!(chosen.term.ty.pointee(), Some(Ty::Record(_)));
        if chosen.term.ty.pointee().is_some()
            && chosen.ranges.is_empty()
            && matches!(role, Role::Data(_))
            && (means_target && on != DirectiveKind::Declare)
        {
            chosen = self.narrow(chosen, item, &[None, None], true)?;
        }
        match &chosen.term.form {
            Form::Var(var) => Ok(vec![DataItem::Scalar(*var)]),
            Form::Memory(_) => self.close(chosen, item),
            Form::Value(_) if item.name().is_some() => Ok(Vec::new()),
            _ => {
                let message = "A clause names variables, and this is not one.";
                self.invalid(item.span, message, "Write a name, or a section such as `a[0:n]`.")
            }
        }
    }

    /// The length that a parameter was declared with, as in `double a[n]`.
    fn declared_length(&self, name: &str) -> Option<Expr> {
        match self.lookup(&format!("length {name}")) {
            Some(Symbol::Length(length)) => Some(length.clone()),
            _ => None,
        }
    }

    fn chosen(&mut self, item: &tree::Expr, is_lenient: bool) -> Lowered<Chosen> {
        let (whole, bounds) = match &item.kind {
            ExprKind::Section(whole, bounds) => (whole, (**bounds).clone()),
            ExprKind::Index(whole, index) if has_section(whole) => {
                let one =
                    tree::Expr { kind: ExprKind::Integer(1, tree::Integer::INT), span: index.span };
                (whole, [Some((**index).clone()), Some(one)])
            }
            ExprKind::Member(whole, _) if has_section(whole) => {
                return self.not_simulated(item.span, "A member of a section");
            }
            _ => {
                return Ok(Chosen {
                    term: self.term(item)?,
                    ranges: Vec::new(),
                    tables: Vec::new(),
                });
            }
        };
        let outer = self.chosen(whole, is_lenient)?;
        self.narrow(outer, whole, &bounds, is_lenient)
    }

    /// Applies `[start:length]`. If `is_lenient`, a pointer with no length gives one element.
    fn narrow(
        &mut self,
        mut chosen: Chosen,
        whole: &tree::Expr,
        [start, length]: &[Option<tree::Expr>; 2],
        is_lenient: bool,
    ) -> Lowered<Chosen> {
        let mut array = self.as_array(chosen.term.clone(), whole)?;
        if chosen.term.ty.pointee().is_some() && !chosen.ranges.is_empty() {
            chosen = Chosen {
                tables: self.close(chosen, whole)?,
                term: Term::NOTHING,
                ranges: Vec::new(),
            };
            array = Term::at(&"".into(), Expr::null(), array.ty);
        }
        let Ty::Array(_, extent) = &array.ty else {
            return self.not_subscriptable(&array, whole.span);
        };
        let extent = extent.clone().or_else(|| self.declared_length(whole.name()?));
        let first = start.as_ref().map_or(Ok(Expr::i64(0)), |it| self.whole_number(it))?;
        let end = match (length, extent) {
            (Some(length), _) => first.clone() + self.whole_number(length)?,
            (_, Some(extent)) => extent,
            _ if is_lenient => first.clone() + Expr::i64(1),
            _ => return self.needs_length(whole),
        };
        chosen.term = self.element(&array, first.clone(), whole.span)?;
        chosen.ranges.push(Range { first, last: end - Expr::i64(1) });
        Ok(chosen)
    }

    fn needs_length<T>(&mut self, written: &tree::Expr) -> Lowered<T> {
        let name = written.path().unwrap_or_default();
        let message = format!("How long `{name}` is cannot be told from its type.");
        self.invalid(written.span, &message, &format!("Give the length: `{name}[0:n]`."))
    }

    /// Takes the whole of each dimension that is left.
    fn close(&mut self, mut chosen: Chosen, item: &tree::Expr) -> Lowered<Vec<DataItem>> {
        while let Ty::Array(..) = chosen.term.ty {
            chosen = self.narrow(chosen, item, &[None, None], false)?;
        }
        let Chosen { term, ranges, mut tables } = chosen;
        let mut location = term.location().ok_or(Reported)?.clone();
        location.enter_member();
        let bytes = self.size(&term.ty, item.span)?;
        let fixed = location.subscripts[..location.subscripts.len() - ranges.len()].iter();
        let ranges: Vec<Range> =
            fixed.map(|at| Range { first: at.clone(), last: at.clone() }).chain(ranges).collect();
        let view = location.view(bytes.integer().unwrap_or(1) as u32);
        tables.push(match tables.last() {
            None => DataItem::Section(Section { view, ranges }),
            Some(table) => {
                let (first, last): (Vec<_>, Vec<_>) =
                    ranges.into_iter().map(|it| (it.first, it.last)).unzip();
                let (first, last) =
                    (view.distance(&first), view.distance(&last) + bytes - Expr::i64(1));
                DataItem::Rows { table: table.clone().into(), bytes: Some(Range { first, last }) }
            }
        });
        Ok(tables)
    }
}

/// A table of rows must reach the device whichever way its rows go, and never needs to come back.
fn send_tables(directive: &mut directive::Directive<Operand>) {
    let mut added = Vec::new();
    for clause in &mut directive.clauses {
        let kind = match (clause.role, directive.kind) {
            (Role::Data(ClauseKind::Present | ClauseKind::NoCreate), _) => continue,
            (Role::Data(_), DirectiveKind::ExitData) => ClauseKind::Create,
            (Role::Data(_), _) => ClauseKind::CopyIn,
            _ => continue,
        };
        let mut tables = Vec::new();
        for item in &mut clause.items {
            if let Some(Operand::Data(all)) = &mut item.value {
                tables.extend(all.drain(..all.len().saturating_sub(1)));
            }
        }
        added.push(unwritten(Role::Data(kind), tables, clause.span));
    }
    if directive.kind != DirectiveKind::Update {
        directive.clauses.splice(0..0, added);
    }
}

fn unwritten(role: Role, data: Vec<DataItem>, span: Span) -> Clause<Operand> {
    let items = vec![Item { span, value: Some(Operand::Data(data)) }];
    Clause { role, name: "", span, modifier: None, items }
}

fn has_section(item: &tree::Expr) -> bool {
    match &item.kind {
        ExprKind::Section(..) => true,
        ExprKind::Index(whole, _) | ExprKind::Member(whole, _) => has_section(whole),
        _ => false,
    }
}
