//! Deletes, moves or changes one directive at a time in the examples. A mutant whose answer changes
//! must get a finding. `SEEDS=9999 cargo test --release --test engine mutants` tries them all.

use crate::api::faults;
use crate::random::{Random, asked_for};
use two_kitchens::ir::ClauseKind::{Copy, CopyIn, CopyOut, Create, Present};
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::{self, Example, Reference, Request, Rules, Status, repair};
use two_kitchens::syntax::directive::{DirectiveKind, Reach, Role};
use two_kitchens::syntax::edit::{self, Handle, Mover, Part};
use two_kitchens::syntax::outline::{Directive, Outline};

/// Large enough for two blocks of a vector, and for a frame or two.
const VECTOR: i64 = 300;
const SIDE: i64 = 20;
const STEPS: i64 = 200;

/// These bring an update, a queue and a private array, which the sound examples lack.
const MENDED: [&str; 3] = ["cooling.f90", "soup.c", "bowl.c"];

/// One word of a directive for another.
const SWAPS: [(&str, &str); 9] = [
    ("parallel loop", "kernels loop"),
    ("parallel loop", "serial loop"),
    ("kernels", "parallel"),
    ("update self", "update device"),
    ("update device", "update self"),
    ("private", "firstprivate"),
    ("reduction(+:", "private("),
    ("reduction(max:", "firstprivate("),
    ("async(1)", "async(2)"),
];

fn mutants(outline: &Outline) -> Vec<String> {
    let mut all = Vec::new();
    for directive in &outline.directives {
        all.extend(edit::remove_directive(outline, directive.lines.start));
        all.extend(moved(outline, directive));
        all.extend(changed(outline, directive).into_iter().flatten());
    }
    all.retain(|text| *text != outline.lines.text);
    all
}

fn moved(outline: &Outline, directive: &Directive) -> Vec<String> {
    let node = directive.lines.start;
    let parts = match directive.kind {
        DirectiveKind::Data => &[Part::Start, Part::End][..],
        DirectiveKind::Update => &[Part::Whole],
        // Nothing else has a handle, so it changes places with the line above it or below it.
        _ => {
            let swapped = |other| {
                let mut lines = Vec::from_iter(outline.lines.text.lines());
                lines.swap(node, other);
                lines.join("\n") + "\n"
            };
            return vec![swapped(node - 1), swapped(node + 1)];
        }
    };
    let movers = parts.iter().filter_map(|&part| Mover::new(outline, Handle { node, part }));
    movers.flat_map(|mover| Vec::from_iter(mover.stops().map(|stop| mover.text_at(stop)))).collect()
}

fn changed(outline: &Outline, directive: &Directive) -> Vec<Option<String>> {
    let (line, mut all) = (directive.lines.start, Vec::new());
    all.extend((0..directive.clauses.len()).map(|index| edit::remove_clause(outline, line, index)));
    for (_, item) in directive.data() {
        for kind in [Some(Copy), Some(CopyIn), Some(CopyOut), Some(Create), Some(Present), None] {
            all.push(edit::set_clause(outline, line, &item.name, kind));
        }
        for section in ["(2:)", "(:n-1)", "(2:,:)", "(:,:n-1)", "[1:n-1]", "[0:n-1]"] {
            let part = format!("{}{section}", item.name);
            let suits = section.starts_with('(') == outline.spelling.closes_constructs;
            all.push(edit::set_section(outline, line, &item.name, &part).filter(|_| suits));
        }
    }
    if directive.clauses.iter().all(|clause| clause.role != Role::Async) {
        all.push(edit::add_clause(outline, line, "async(1)"));
    }
    if directive.kind.reach() == Reach::Loop {
        all.push(edit::add_clause(outline, line, "collapse(2)"));
    }
    let bytes = outline.lines.bytes(&directive.reach);
    for (old, new) in SWAPS.iter().filter(|it| outline.lines.line(line).contains(it.0)) {
        let text = outline.lines.text[bytes.clone()].replace(old, new);
        all.push(Some(outline.lines.replacing(bytes.clone(), &text)));
    }
    all
}

fn small(example: &Example) -> Request {
    let is_grid = ["(n,n)", "[n][n]"].iter().any(|it| example.text.contains(it));
    let mut request =
        example.request().with_knob(&example.size_knob, if is_grid { SIDE } else { VECTOR });
    request
        .knobs
        .extend((!example.steps_knob.is_empty()).then(|| (example.steps_knob.clone(), STEPS)));
    request
}

/// One that is wrong on purpose is mended first, if it can be.
fn sound(example: &Example, executor: &mut Wasmtime) -> Option<Request> {
    let mut request = small(example);
    if example.bug.is_some() {
        request.sources = repair::fixes(&request, executor).pop()?.step.sources;
    }
    Some(request)
}

#[test]
fn a_mutant_whose_answer_changes_gets_a_finding() {
    let seeds = asked_for().map(|count| count as usize);
    let (random, executor) = (&mut Random::new(35), &mut Wasmtime::hasty());
    let (mut tried, mut wrong, mut misses) = (0, 0, Vec::new());
    let mut examples = Example::all();
    examples.retain(|it| !it.request().is_cuda() && !Outline::of(&it.text).directives.is_empty());
    // Unless asked to look further, it takes one language of each sound example, by turns.
    let is_chosen = |(index, example): &(usize, &Example)| match example.bug {
        _ if seeds.is_some() => true,
        None => matches!(index % 4, 0 | 3),
        Some(_) => MENDED.contains(&&*example.file),
    };
    for (_, example) in examples.iter().enumerate().filter(is_chosen) {
        let Some(request) = sound(example, executor) else { continue };
        let reference = Reference::new(&request, executor).unwrap();
        let texts = mutants(&Outline::new(request.sources.clone(), 0));
        let mut cases = Vec::from_iter(
            texts.iter().flat_map(|it| [(it, Rules::Nvidia), (it, Rules::Standard)]),
        );
        let enough = tried + seeds.unwrap_or(7);
        while tried < enough && !cases.is_empty() {
            let (text, rules) = cases.swap_remove(random.below(cases.len()));
            let mut mutant = Request { rules, ..request.clone() };
            mutant.sources[0].text.clone_from(text);
            let ran = simulator::run(&mutant, executor, None);
            if ran.status == Status::Rejected {
                continue;
            }
            let differs = reference.difference(&ran.stdout).unwrap().output.is_some();
            (tried, wrong) = (tried + 1, wrong + usize::from(differs));
            let changes = repair::changed_lines(&request.sources, &mutant.sources).into_iter();
            let changes = Vec::from_iter(
                changes.map(|it| format!("{}{} {}", it.sign(), it.line.number, it.text)),
            );
            let case = format!("{} {rules:?} {changes:?}", example.file);
            match ran.fault() {
                _ if differs && faults(&ran).is_empty() => misses.push(case),
                // A fault need not show in the output, so only a reader can call this a false alarm.
                Some(fault) if !differs => {
                    println!("right all the same: {case}: {}", fault.message)
                }
                _ => {}
            }
        }
    }
    println!("{tried} mutants ran, and {wrong} gave another answer");
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    assert!(wrong * 5 > tried, "only {wrong} of {tried} mutants gave another answer");
}
