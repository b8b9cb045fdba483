//! The edits that might mend a finding. Of two that run equally well, the earlier is offered.

use super::data::{self, also, noun, set_clause, updates};
use super::text::{Edit, Place, Text};
use crate::ir::{ClauseKind, Code, ComputeKind, Diagnostic, Direction, Side};
use crate::syntax::directive::{DirectiveKind, Reach, Role, Standard};
use crate::syntax::edit::{self, Beside, Offload};
use crate::syntax::outline::{Directive, Kind};
use crate::syntax::words::words_in;

struct Case<'a> {
    text: &'a Text,
    found: &'a Diagnostic,
    place: Place<'a>,
    other: Option<Place<'a>>,
}

/// In rounds: first for the name that the finding gives, then for the other names that a call or a
/// pointer may have given the same memory.
pub fn remedies(text: &Text, found: &Diagnostic) -> [Vec<Edit>; 2] {
    if text.is_cuda {
        return [super::cuda::remedies(text, found), Vec::new()];
    }
    let other = found.facts.other_line.map(|line| text.at(line));
    let case = Case { text, found, place: text.at(found.span.line), other };
    let name = found.facts.name.as_deref().unwrap_or_default();
    let own = match found.code {
        Code::StaleRead | Code::LostResult | Code::UnsetRead => case.bad_value(name),
        Code::NotPresent => case.absent(name),
        Code::PartlyPresent | Code::OutOfBounds => case.widenings(Some(name)),
        Code::FreedWhileMapped => case.release(name),
        Code::Race | Code::MissingPrivate => case.race(name),
        Code::MissingReduction => case.reduction(name).into_iter().collect(),
        Code::WrongReduction => case.right_operator(name).into_iter().collect(),
        Code::UnorderedAccess => case.waits(),
        Code::DependsOnRules => case.ambiguity(name),
        _ => Vec::new(),
    };
    let aliased = match found.code {
        Code::StaleRead | Code::LostResult | Code::UnsetRead => case.aliased_value(name),
        Code::PartlyPresent => case.widenings(None),
        _ => Vec::new(),
    };
    let is_new = |edit: &Edit| own.iter().all(|it| it.text != edit.text);
    let aliased = aliased.into_iter().filter(is_new).collect();
    [own, aliased]
}

/// The way that a value written at this place would have to go.
fn away_from(place: Place) -> Direction {
    if place.kernel().is_some() { Direction::ToHost } else { Direction::ToDevice }
}

impl Case<'_> {
    fn towards_reader(&self) -> Direction {
        let side = self.place.kernel().map_or(Side::Host, |_| Side::Device);
        match self.found.facts.side.unwrap_or(side) {
            Side::Host => Direction::ToHost,
            Side::Device => Direction::ToDevice,
        }
    }

    fn bad_value(&self, name: &str) -> Vec<Edit> {
        let mut edits = self.clauses(&|item| item.eq_ignore_ascii_case(name));
        edits.extend(self.widenings(Some(name)));
        edits.extend(self.first_private(name));
        // A result that the host only looks at is better fetched than moved.
        for place in self.other.into_iter().chain([self.place]) {
            edits.extend(
                self.offloads(place).into_iter().filter(|_| self.found.facts.step.is_some()),
            );
        }
        if let Some(writer) = self.other.filter(|it| away_from(*it) == Direction::ToDevice) {
            edits.extend(updates(writer, name, Beside::After, Direction::ToDevice));
        }
        edits.extend(updates(self.place, name, Beside::Before, self.towards_reader()));
        if let Some(writer) = self.other.filter(|it| away_from(*it) == Direction::ToHost) {
            edits.extend(updates(writer, name, Beside::After, Direction::ToHost));
        }
        for (place, directive) in self.text.directives() {
            let Some(kind) = directive.clause_of(name) else { continue };
            let is_harmful = self.found.code != Code::StaleRead;
            if directive.kind == DirectiveKind::Update && is_harmful {
                let why = format!("It copies an older `{name}` over the newer one.");
                edits.extend(data::drop_update(place, name, kind, why));
            } else if (directive.kind, directive.standard)
                == (DirectiveKind::ExitData, Standard::OpenAcc)
            {
                let why =
                    format!("`{name}` was entered more than once, and only the last exit copies.");
                let text = edit::add_clause(place.outline, place.line, "finalize");
                edits.extend(place.edit(text, "Add `finalize`".into(), why));
            }
        }
        edits
    }

    fn aliased_value(&self, name: &str) -> Vec<Edit> {
        let mut edits = self.clauses(&|item| !item.eq_ignore_ascii_case(name));
        let reader = (self.found.span.line, Beside::Before, self.towards_reader());
        let writer = self.found.facts.other_line.zip(self.other);
        let writer = writer.map(|(line, place)| (line, Beside::After, away_from(place)));
        for (line, beside, direction) in [reader].into_iter().chain(writer) {
            for call in self.text.callers(line) {
                for array in call.arrays() {
                    edits.extend(updates(call, array, beside, direction));
                }
            }
        }
        edits
    }

    /// Clauses that copy more. The outermost come first, since only those copy at all.
    fn clauses(&self, is_suspect: &dyn Fn(&str) -> bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (place, directive) in self.text.directives() {
            let items = directive.data().filter(|_| directive.kind != DirectiveKind::Update);
            for (old, item) in items.filter(|(_, item)| is_suspect(&item.name)) {
                let [inward, outward] =
                    [Direction::ToDevice, Direction::ToHost].map(|way| also(old, way));
                let both = (old == ClauseKind::Create).then_some(ClauseKind::Copy);
                for new in [inward, outward, both].into_iter().flatten() {
                    let gains = |way| new.copies(way) && !old.copies(way);
                    let (name, noun) = (&item.name, noun(directive));
                    let why = match (gains(Direction::ToDevice), gains(Direction::ToHost)) {
                        (true, true) => {
                            format!("The {noun} then sends `{name}` first, and brings it back.")
                        }
                        (true, false) => {
                            format!("The device then starts with the host’s values of `{name}`.")
                        }
                        _ => format!("The {noun} then brings `{name}` back to the host."),
                    };
                    edits.extend(set_clause(place, name, new, why));
                }
            }
        }
        edits
    }

    fn widenings(&self, name: Option<&str>) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (place, directive) in self.text.directives() {
            for (_, item) in directive.data() {
                let old = &place.outline.lines.text[item.bytes.clone()];
                if *old == item.name || name.is_some_and(|it| !it.eq_ignore_ascii_case(&item.name))
                {
                    continue;
                }
                for new in place.spellings(&item.name) {
                    let why = format!(
                        "The {} then names the part of `{}` that is used.",
                        noun(directive),
                        item.name
                    );
                    let text = edit::set_section(place.outline, place.line, &item.name, new);
                    edits.extend(place.edit(text, format!("Change `{old}` to `{new}`"), why));
                }
            }
        }
        edits
    }

    fn first_private(&self, name: &str) -> Option<Edit> {
        let (outline, line) = (self.place.outline, self.place.kernel()?.lines.start);
        let clause = format!("firstprivate({})", self.place.spellings(name)[0]);
        let without = outline.with_text(&edit::drop_item(outline, line, Role::Private, name)?);
        let why = format!("Each private copy of `{name}` then starts with the host’s values.");
        let title = format!("Change `private({name})` to `firstprivate({name})`");
        self.place.edit(edit::add_clause(&without, line, &clause), title, why)
    }

    fn offloads(&self, place: Place) -> Vec<Edit> {
        let ways = [Offload::Parallel, Offload::Kernels].into_iter();
        let each = ways.filter(|_| self.text.is_arithmetic(place)).filter_map(|how| {
            let is_loop =
                matches!(edit::statement_at(place.outline, place.line)?.kind, Kind::Loop { .. });
            let what = if is_loop { "loop" } else { "statement" };
            let name = edit::offload_name(place.outline, how);
            let title = format!("Run the host’s {what} on the device, with `{name}`");
            let why = "The work goes to the data, so the data need not cross the bus.".into();
            place.edit(edit::offload(place.outline, place.line, how), title, why)
        });
        each.collect()
    }

    fn absent(&self, name: &str) -> Vec<Edit> {
        let (place, outline) = (self.place, self.place.outline);
        let mut edits = Vec::new();
        let update = outline.directive_at(place.line).filter(|it| it.kind == DirectiveKind::Update);
        if let Some(kind) = update.and_then(|it| it.clause_of(name)) {
            let why = format!("There is no `{name}` on the device here to copy to or from.");
            edits.extend(data::drop_update(place, name, kind, why));
        }
        let regions = Vec::from_iter(place.governors().filter(|it| it.kind == DirectiveKind::Data));
        for holder in regions.last().copied().into_iter().chain(place.kernel()) {
            for kind in [ClauseKind::Copy, ClauseKind::CopyIn] {
                let why = format!("The {} then puts `{name}` on the device.", noun(holder));
                edits.extend(set_clause(place.on(holder.lines.start), name, kind, why));
            }
        }
        if regions.is_empty() {
            for top in self.text.files().filter(|top| top.outline.regions().is_empty()) {
                let Some(time_loop) = top.outline.time_loop() else { continue };
                let arrays = edit::working_arrays(top.outline);
                edits.extend(data::region(top, time_loop.lines.clone(), &arrays, "loop"));
            }
        }
        edits
    }

    fn release(&self, name: &str) -> Vec<Edit> {
        let Place { outline, line, .. } = self.place;
        let words = format!("{}{})", outline.standard.delete(), self.place.spellings(name)[0]);
        let text = edit::put_beside(outline, line, Beside::Before, &words);
        let why = format!("The device lets go of `{name}` before the host does.");
        self.place.edit(text, format!("Add `{words}` first"), why).into_iter().collect()
    }

    fn race(&self, name: &str) -> Vec<Edit> {
        let Place { outline, line, .. } = self.place;
        let loops =
            Vec::from_iter(self.place.governors().filter(|it| it.kind.reach() == Reach::Loop));
        let Some(outermost) = loops.last() else { return Vec::new() };
        let mut edits = Vec::new();
        if self.other.is_none_or(|other| other.line == line) && self.only_accumulates(name) {
            let text = edit::put_above(outline, line, outermost.standard, "atomic update");
            let why = format!("Iterations that meet at one element of `{name}` then take turns.");
            edits.extend(self.place.edit(Some(text), "Make the update `atomic`".into(), why));
        }
        // What is private is gone after the loop.
        let after = outermost.reach.end..outline.body_at(line).map_or(0, |body| body.lines.end);
        if self.found.code == Code::MissingPrivate
            || !after.is_empty() && !outline.mentions(&after, name)
        {
            for directive in &loops {
                let clause = format!("private({})", self.place.spellings(name)[0]);
                let text = edit::add_clause(outline, directive.lines.start, &clause);
                let why = format!("Each iteration then has a `{name}` of its own.");
                edits.extend(self.place.edit(text, format!("Add `{clause}`"), why));
            }
        }
        for directive in &loops {
            let how = if directive.standard == Standard::OpenAcc { ", with `seq`" } else { "" };
            let why = format!(
                "Its iterations depend on each other through `{name}`. In order it is right, but slow: a \
                 parallel version needs another algorithm."
            );
            let text = edit::make_sequential(outline, directive.lines.start);
            edits.extend(self.place.edit(text, format!("Run the loop in order{how}"), why));
        }
        edits
    }

    /// Whether the line is `x = x + y` or `x += y`, with no other use of that array. An atomic
    /// directive on anything else would only hide the race.
    fn only_accumulates(&self, name: &str) -> bool {
        let line = self.place.outline.lines.line(self.place.line).to_ascii_lowercase();
        let words = words_in(&line);
        let uses = words.filter(|word| word.eq_ignore_ascii_case(name)).count();
        let code = line.replace(char::is_whitespace, "");
        let is_repeated =
            code.split_once('=').is_some_and(|(target, value)| value.contains(target));
        let is_compound = ["+=", "-=", "*=", "++", "--"].iter().any(|it| code.contains(it));
        code.trim_start_matches(['+', '-']).starts_with(&name.to_ascii_lowercase())
            && if is_compound { uses == 1 } else { uses == 2 && is_repeated }
    }

    /// The clause goes on each parallel loop that holds the update, as the standard asks.
    /// Only analysis knows the operator, so it is read from the hint.
    fn hinted_reduction(&self) -> Option<&str> {
        let hint = self.found.hint.as_deref()?;
        hint[hint.find("reduction(")?..].split_inclusive(')').next()
    }

    fn right_operator(&self, name: &str) -> Option<Edit> {
        let (clause, outline) = (self.hinted_reduction()?, self.place.outline);
        let update = self.other?.line;
        let mut text = outline.lines.text.clone();
        for directive in outline.directives.iter().rev().filter(|it| it.reach.contains(&update)) {
            let line = directive.lines.start;
            if let Some(cut) =
                edit::drop_item(&outline.with_text(&text), line, Role::Reduction, name)
            {
                text = edit::add_clause(&outline.with_text(&cut), line, clause)?;
            }
        }
        let why =
            format!("The threads’ parts of `{name}` are then combined as the loop itself does.");
        self.place.edit(Some(text), format!("Write `{clause}`"), why)
    }

    fn reduction(&self, name: &str) -> Option<Edit> {
        let (clause, outline) = (self.hinted_reduction()?, self.place.outline);
        let is_team =
            |it: &&Directive| matches!(it.kind, DirectiveKind::Team | DirectiveKind::TeamLoop);
        let construct = self.place.kernel().or_else(|| self.place.governors().find(is_team))?;
        let is_kernels = construct.kind == DirectiveKind::Compute(ComputeKind::Kernels);
        let takes_it = |it: &&Directive| {
            let is_outermost = it.lines == construct.lines;
            let is_inner = it.kind.reach() == Reach::Loop
                && (it.standard == Standard::OpenAcc || !is_team(&construct));
            let has_it = it
                .clauses
                .iter()
                .any(|it| it.role == Role::Reduction && it.position_of(name).is_some());
            construct.reach.contains(&it.lines.start)
                && (if is_outermost { !is_kernels } else { is_inner })
                && outline.mentions(&it.reach, name)
                && !has_it
        };
        let mut text = outline.lines.text.clone();
        for directive in outline.directives.iter().rev().filter(takes_it) {
            let line = directive.lines.start;
            text = edit::add_clause(&outline.with_text(&text), line, clause)?;
            for role in [Role::Private, Role::FirstPrivate] {
                text = edit::drop_item(&outline.with_text(&text), line, role, name).unwrap_or(text);
            }
        }
        let why = format!(
            "Each thread then keeps its own part of `{name}`, and the parts are combined at the end."
        );
        self.place.edit(Some(text), format!("Add `{clause}`"), why)
    }

    fn waits(&self) -> Vec<Edit> {
        let Place { outline, line, .. } = self.place;
        let queue = self.other.and_then(|other| {
            let mut clauses = other.governors().flat_map(|it| &it.clauses);
            let text =
                &other.outline.lines.text[clauses.find(|it| it.role == Role::Async)?.bytes.clone()];
            // A variable may have moved on since, and then all the queues must be waited for.
            Some(text.split(['(', ')']).nth(1)?.trim()).filter(|it| it.parse::<u32>().is_ok())
        });
        let words = outline.standard.wait(queue);
        let why = "The queued work then ends before anything else touches its data.";
        let text = edit::put_beside(outline, line, Beside::Before, &words);
        self.place.edit(text, format!("Add `{words}` first"), why.into()).into_iter().collect()
    }

    fn ambiguity(&self, name: &str) -> Vec<Edit> {
        let why = format!("Every compiler then brings `{name}` back.");
        let is_named =
            self.place.outline.directive_at(self.place.line).and_then(|it| it.clause_of(name));
        match is_named {
            Some(_) => self.widenings(Some(name)),
            None => set_clause(self.place, name, ClauseKind::Copy, why).into_iter().collect(),
        }
    }
}
