//! Spells out a Fortran fragment's wrapper.

use super::plan::{Bound, Plan, Type, Variable};
use super::term::{Term, Word};
use super::usage::Role;
use super::{Fragment, Page};
use crate::ir::ClauseKind;
use crate::syntax::words::words_in;

struct Writer<'a> {
    plan: &'a Plan,
    /// The kind of the fragment's real numbers, if it names one.
    kind: Option<&'a str>,
}

pub fn write(page: &mut Page, fragment: &Fragment, plan: &Plan) {
    let kind = plan.variables.iter().find(|it| it.usage.is(Role::RealKind));
    let writer = Writer { plan, kind: kind.map(|it| &*it.usage.name) };
    let head = page.own(0, fragment.head);
    let (own, mut lower) = (page.own(fragment.body, usize::MAX), page.text.join("\n"));
    lower.make_ascii_lowercase();

    page.add(0, "program fragment");
    for (prefix, module) in [("omp_", "use omp_lib"), ("acc_", "use openacc")] {
        let mut words = words_in(&lower);
        if words.any(|word| word.starts_with(prefix)) && !lower.contains(module) {
            page.add(1, module);
        }
    }
    head.iter().for_each(|line| page.add(1, line));
    if !head.iter().any(|line| line.to_ascii_lowercase().contains("implicit")) {
        page.add(1, "implicit none");
    }
    page.section(
        1,
        "! Supplied: kinds and sizes. Change any guess that is wrong.",
        &writer.constants(),
    );
    page.section(1, "! Yours:", &page.own(fragment.head, fragment.body));
    page.section(1, "! Supplied: variables.", &writer.declarations(fragment));
    page.section(1, "! Supplied: starting values.", &writer.starts());

    let held: Vec<_> =
        plan.variables.iter().filter(|it| it.needs_region).map(|it| &*it.usage.name).collect();
    let (standard, has_region) = (plan.standard, !held.is_empty());
    let (prefix, region) = (standard.prefix(), standard.region_name());
    if has_region {
        let clause = standard.clause_opening(ClauseKind::Copy).unwrap_or_default();
        let opening = format!("!${prefix} {region} {clause}{})", held.join(", "));
        page.section(1, "! Supplied: your lines expect these on the GPU.", &[opening]);
    }
    match &fragment.procedure {
        Some(it) => {
            let verb = if it.has_result { "print *," } else { "call" };
            page.section(
                1,
                "! Supplied: a call.",
                &[format!("{verb} {}({})", it.name, it.arguments.join(", "))],
            );
        }
        None => page.section(1, "! Yours:", &own),
    }
    if has_region {
        page.section(1, "! Supplied: the region's end.", &[format!("!${prefix} end {region}")]);
    }
    page.section(1, "! Supplied: a checksum of what was written.", &writer.checks());

    let missing = fragment.survey.missing.iter();
    let stand_ins: Vec<_> = missing
        .filter_map(|(name, arguments)| writer.stand_in(name, arguments))
        .flatten()
        .collect();
    if fragment.procedure.is_some() || !stand_ins.is_empty() {
        page.add(0, "contains");
    }
    page.section(1, "! Yours:", if fragment.procedure.is_some() { &own } else { &[] });
    page.section(1, "! Supplied: a stand-in, which only looks at what it is given.", &stand_ins);
    page.close("end program fragment");
}

impl Writer<'_> {
    fn ty(&self, variable: &Variable) -> String {
        let declared = self
            .plan
            .variables
            .iter()
            .filter(|it| it.ty == Type::Real)
            .find_map(Variable::own_type);
        match (variable.own_type(), variable.ty, self.kind) {
            (Some(own), ..) => own.into(),
            (_, Type::Integer, _) => "integer".into(),
            (_, Type::Logical, _) => "logical".into(),
            (_, Type::Real, Some(kind)) => format!("real({kind})"),
            (_, Type::Real, None) => declared.unwrap_or("real(8)").into(),
        }
    }

    fn constants(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for variable in self.plan.variables.iter().filter(|it| it.is_constant) {
            let (usage, ty) = (&variable.usage, self.ty(variable));
            let is_short = ["sp", "32", "4", "float"].iter().any(|end| usage.name.ends_with(end))
                && !usage.name.ends_with("64");
            let kind = match (usage.is(Role::RealKind), usage.is(Role::IntegerKind), is_short) {
                (true, _, true) => Some("kind(1.0)"),
                (true, ..) => Some("kind(1.0d0)"),
                (_, true, true) => Some("kind(1)"),
                (_, true, _) => Some("selected_int_kind(18)"),
                _ => None,
            };
            let value = kind.or(variable.start.as_deref()).unwrap_or("1");
            let line = format!("{ty}, parameter :: {} = {value}", usage.name);
            lines.insert(if kind.is_some() { 0 } else { lines.len() }, line);
        }
        lines
    }

    fn declarations(&self, fragment: &Fragment) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut declare = |ty: String, entity: &str| {
            let start = format!("{ty} :: ");
            match lines.iter_mut().find(|line| line.starts_with(&start) && line.len() < 70) {
                Some(line) => *line += &format!(", {entity}"),
                None => lines.push(start + entity),
            }
        };
        for variable in self.plan.variables.iter().filter(|it| it.is_supplied && !it.is_constant) {
            let (name, ty) = (&variable.usage.name, self.ty(variable));
            match variable.bounds.len() {
                0 => declare(ty, name),
                rank => {
                    declare(ty + ", allocatable", &format!("{name}({})", vec![":"; rank].join(",")))
                }
            }
        }
        let rank = self.plan.fills().iter().map(|group| group[0].bounds.len()).max().unwrap_or(0);
        for counter in
            self.plan.counters.iter().take(rank).filter(|it| self.plan.find(it).is_none())
        {
            let is_own =
                fragment.survey.find(counter).is_some_and(|it| it.first_line < fragment.body);
            if !is_own {
                declare("integer".into(), counter);
            }
        }
        lines
    }

    fn starts(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for variable in
            self.plan.variables.iter().filter(|it| !it.is_constant && it.bounds.is_empty())
        {
            let Some(start) = &variable.start else { continue };
            let value = match (variable.ty, self.kind) {
                (Type::Logical, _) => if start == "0" { ".false." } else { ".true." }.into(),
                (Type::Real, Some(kind)) => format!("{start}_{kind}"),
                (Type::Real, None) if !start.contains('e') => format!("{start}d0"),
                _ => start.clone(),
            };
            lines.push(format!("{} = {value}", variable.usage.name));
        }
        for array in self.plan.variables.iter().filter(|it| it.needs_memory) {
            let bounds = array.bounds.iter().map(|it| match it.lowest {
                1 => upper(it),
                lowest => format!("{lowest}:{}", upper(it)),
            });
            lines.push(format!(
                "allocate({}({}))",
                array.usage.name,
                bounds.collect::<Vec<_>>().join(",")
            ));
        }
        self.plan.fills().iter().for_each(|group| self.fill(group, &mut lines));
        lines
    }

    fn fill(&self, arrays: &[&Variable], lines: &mut Vec<String>) {
        let (bounds, rank) = (&arrays[0].bounds, arrays[0].bounds.len());
        let counters = &self.plan.counters[..rank];
        for (depth, (bound, counter)) in bounds.iter().zip(counters).rev().enumerate() {
            lines.push(format!(
                "{}do {counter} = {}, {}",
                "  ".repeat(depth),
                bound.lowest,
                upper(bound)
            ));
        }
        let bands = self.plan.bands(&bounds.iter().map(upper).collect::<Vec<_>>());
        for array in arrays {
            let value = match array.ty {
                Type::Logical => format!("mod({bands}, 2) == 0"),
                _ => format!("{} + mod({bands}, 2)", array.start.as_deref().unwrap_or("1")),
            };
            lines.push(format!(
                "{}{}({}) = {value}",
                "  ".repeat(rank),
                array.usage.name,
                counters.join(",")
            ));
        }
        lines.extend((0..rank).rev().map(|depth| "  ".repeat(depth) + "end do"));
    }

    fn checks(&self) -> Vec<String> {
        let checked = self.plan.variables.iter().filter(|it| it.is_checked);
        checked
            .map(|it| summary(it, &it.usage.name))
            .map(|value| format!("print *, '{value} =', {value}"))
            .collect()
    }

    /// `None` if an argument is an expression, whose type is not known here.
    fn stand_in(&self, name: &Word, arguments: &[Term]) -> Option<Vec<String>> {
        let dummies: Vec<_> = (1..=arguments.len()).map(|number| format!("arg{number}")).collect();
        let mut lines = vec![format!("subroutine {name}({})", dummies.join(", "))];
        let mut print = format!("  print *, '{name}'");
        for (argument, dummy) in arguments.iter().zip(&dummies) {
            let (declared, shown) = match argument {
                Term::Whole(_) => (format!("integer :: {dummy}"), dummy.clone()),
                Term::Text => (format!("character(*) :: {dummy}"), dummy.clone()),
                Term::Name(name) => {
                    let variable = self.plan.find(name)?;
                    let shape = format!("({})", vec![":"; variable.bounds.len()].join(","));
                    (
                        format!("{} :: {dummy}{}", self.ty(variable), shape.trim_end_matches("()")),
                        summary(variable, dummy),
                    )
                }
                _ => return None,
            };
            lines.push(format!("  {declared}"));
            print += &format!(", {shown}");
        }
        lines.extend([print, format!("end subroutine {name}")]);
        Some(lines)
    }
}

/// One number for a variable, which goes by `name`.
fn summary(variable: &Variable, name: &str) -> String {
    match variable.ty {
        _ if variable.bounds.is_empty() => name.into(),
        Type::Logical => format!("count({name})"),
        _ => format!("sum({name})"),
    }
}

fn upper(bound: &Bound) -> String {
    match &bound.highest.iter().map(ToString::to_string).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        several => format!("max({})", several.join(", ")),
    }
}
