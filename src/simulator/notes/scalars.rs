//! Notes on what becomes of each scalar in a compute construct.

use super::Notebook;
use crate::analysis::{Vars, assigned, exposed, mentioned, operator_spelling};
use crate::ir::{Compute, DataItem, Expr, Notation, Span, Stmt, StmtKind, Type, Var, walk};
use crate::syntax::words::words_in;
use std::collections::BTreeSet;

impl Notebook<'_> {
    pub(super) fn scalars(&mut self, written: &Compute, region: &Stmt) {
        let program = self.program;
        let name =
            |var: Var| program.variable(var).name.as_deref().filter(|_| var.ty != Type::Pointer);
        let (span, whole) = (region.span, std::slice::from_ref(region));
        let (mut asked, mut private, mut counters) =
            (written.reductions.clone(), written.private.clone(), Vars::new());
        walk(&written.body, &mut |stmt| {
            if let StmtKind::For(counted) = &stmt.kind {
                counters.insert(counted.var);
                asked.extend(counted.directive.iter().flat_map(|it| &it.reductions));
                private.extend(counted.directive.iter().flat_map(|it| &it.private).cloned());
            }
        });
        let (mut reductions, mut copied, mut settled) =
            (asked.clone(), BTreeSet::new(), BTreeSet::new());
        walk(whole, &mut |stmt| match &stmt.kind {
            StmtKind::For(counted) => {
                reductions.extend(counted.directive.iter().flat_map(|it| &it.reductions))
            }
            StmtKind::ScalarCopy { name, .. } => _ = copied.insert(&**name),
            // A scalar that a data clause names lives in memory.
            StmtKind::Launch(kernel) => walk(kernel, &mut |stmt| match &stmt.kind {
                StmtKind::Store(place, _) => _ = settled.insert(&*place.view.name),
                StmtKind::Assign(_, Expr::Load(place)) => _ = settled.insert(&*place.view.name),
                _ => {}
            }),
            _ => {}
        });

        for reduction in reductions {
            let Some(reduced) = name(reduction.var) else { continue };
            let how = format!(
                "Each thread keeps its own part of {reduced}, and the parts are combined at the end."
            );
            let (implicit, meaning) = match asked.iter().any(|it| name(it.var) == Some(reduced)) {
                true => ("", how),
                false => (
                    "implicit ",
                    format!("No clause asks for it, but the update has that pattern. {how}"),
                ),
            };
            let op = operator_spelling(program, reduction);
            self.note(span, format!("Generating {implicit}reduction({op}:{reduced})"), meaning);
            settled.insert(reduced);
        }
        if !copied.is_empty() {
            let meaning = "A scalar that is shared with the host crosses the bus before each launch and after it, in small copies of its own.";
            self.note(
                span,
                format!("Generating implicit copy({})", Vec::from_iter(copied.clone()).join(",")),
                meaning.into(),
            );
        }
        let names = |items: &[DataItem]| {
            let each = items.iter().filter_map(|item| match item {
                DataItem::Scalar(var) => name(*var).map(String::from),
                DataItem::Section(section) => Some(section.view.name.to_string()),
                _ => None,
            });
            BTreeSet::from_iter(each)
        };
        let (first, mut private) = (names(&written.firstprivate), names(&private));
        private.retain(|name| self.is_called_private(name, written, span));
        let is_open = |it: &&str| {
            !(settled.contains(it)
                || copied.contains(it)
                || first.contains(*it)
                || private.contains(*it))
        };
        let open = |vars: Vars| {
            BTreeSet::from_iter(vars.into_iter().filter_map(name).filter(is_open).map(String::from))
        };
        let (read_first, all) = (exposed(&written.body), &mentioned(&written.body) - &counters);
        let (carried_in, scratch) =
            (open(&all & &read_first), open(&(&all - &read_first) & &assigned(&written.body)));
        let starts_set = "The device gets a copy of its own with the host's value, and no change to it comes back.";
        let starts_unset =
            "Each thread has one of its own, which starts with no value and does not come back.";
        for (clause, names, meaning) in [
            ("firstprivate", first, starts_set),
            ("private", private, starts_unset),
            ("implicit firstprivate", carried_in, starts_set),
            ("implicit private", scratch, starts_unset),
        ] {
            if !names.is_empty() {
                self.note(
                    span,
                    format!("Generating {clause}({})", Vec::from_iter(names).join(",")),
                    meaning.into(),
                );
            }
        }
    }

    /// Whether a directive of the construct says so. C's front end also lists what a block declares.
    fn is_called_private(&self, name: &str, written: &Compute, span: Span) -> bool {
        let mut last = span.line.number;
        walk(&written.body, &mut |stmt| last = last.max(stmt.span.line.number));
        let text = self.sources.get(span.line.file as usize).map_or("", |it| &it.text);
        let lines = text.lines().take(last as usize).skip(span.line.number as usize - 1);
        let text = String::from_iter(lines).to_ascii_lowercase();
        let lists =
            text.split("private").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('('));
        let lists = lists.map(|list| list.split(')').next().unwrap_or(list));
        let mut words = lists.flat_map(words_in);
        self.program.notation == Notation::Parentheses
            || words.any(|it| it.eq_ignore_ascii_case(name))
    }
}
