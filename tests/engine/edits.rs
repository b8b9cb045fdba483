//! The edits behind the code panel, from text to text.

use crate::api::source;
use crate::gcc;
use crate::random::Random;
use two_kitchens::ir::{ClauseKind, ClauseKind::*, Direction};
use two_kitchens::simulator::Example;
use two_kitchens::syntax::edit::{self, Handle, Mover, Part};
use two_kitchens::syntax::outline::{FoldKind, Kind, Outline};
use two_kitchens::syntax::{Directives, compile};

/// Jumps, branches, shared lines, continuations, a scope, a labelled loop and two regions.
const AWKWARD: &str = "\
program awkward
  implicit none
  real :: a(8), b(8), c(8)
  integer :: i, k, step

  a = 1; b = 2
  c = 0

  ! The time loop.
  !$acc data copy(a(1:8), b) & ! both are needed
  !$acc& create(c)
  steps: do step = 1, 9
    !$acc kernels
    c = a + b
    !$acc end kernels
    do k = 1, 2
      if (k > step) cycle steps
      if (k == 2) exit
    end do
    if (step > 3) then
      !$ACC DATA PRESENT(a)
      !$acc parallel loop &
      !$acc   present(c)
      do i = 1, 8
        a(i) = c(i)
      end do
      !$ACC END DATA
    else
    end if
    select case (step)
    case (1)
      b(1) = 0
    end select
    do 10 k = 1, 2
      b(k) = 1
10  continue
  end do steps
  !$acc end data
  block
    real :: d(2)
    d = a(1)
  end block
  print *, a
end program awkward
";

fn griddle() -> String {
    Example::opening().text
}

fn line_of(text: &str, start: &str) -> usize {
    text.lines().position(|line| line.trim().starts_with(start)).expect(start)
}

fn mover(text: &str, start: &str, part: Part) -> Mover {
    Mover::new(&Outline::of(text), Handle { node: line_of(text, start), part }).unwrap()
}

fn moved(text: &str, start: &str, part: Part, by: isize) -> String {
    let mover = mover(text, start, part);
    mover.text_at(mover.home().strict_add_signed(by))
}

/// The first and last statements inside the region, at each stop.
fn enclosed(mover: &Mover) -> Vec<String> {
    let at = |stop| {
        let (text, pieces) = (mover.text_at(stop), mover.pieces_at(stop));
        let mut held = text.lines().take(pieces[1].start).skip(pieces[0].end).map(str::trim);
        let words = |line: &str| line.chars().take(14).collect::<String>();
        let first = held.find(|line| !line.is_empty() && !line.starts_with("! ")).unwrap();
        format!("{} .. {}", words(first), words(held.last().unwrap_or(first)))
    };
    mover.stops().map(at).collect()
}

fn with_clause(text: &str, start: &str, array: &str, kind: Option<ClauseKind>) -> String {
    edit::set_clause(&Outline::of(text), line_of(text, start), array, kind).unwrap()
}

#[test]
fn either_end_takes_the_region_out_of_the_loop_and_back() {
    let inside = griddle();
    let outside = inside
        .replace(
            "  do step = 1, nsteps\n    !$acc data copy(u) create(w)\n",
            "  !$acc data copy(u) create(w)\n  do step = 1, nsteps\n",
        )
        .replace("    !$acc end data\n  end do\n", "  end do\n  !$acc end data\n");
    assert_ne!(inside, outside);
    assert_eq!(moved(&inside, "!$acc data", Part::Start, -1), outside);
    assert_eq!(moved(&inside, "!$acc data", Part::End, 1), outside);
    assert_eq!(moved(&outside, "!$acc data", Part::Start, 1), inside);
    assert_eq!(moved(&outside, "!$acc data", Part::End, -1), inside);
}

#[test]
fn the_start_reaches_every_statement_and_no_declaration_or_kernel() {
    let stops = enclosed(&mover(&griddle(), "!$acc data", Part::Start));
    let mut expected = vec!["allocate(u(n,n .. end do", "u = 20 .. end do"];
    expected.extend(["call burner(u, .. end do"; 4]);
    expected.extend([
        "do step = 1, n .. end do",
        "!$acc parallel .. end do",
        "!$acc parallel .. end do",
    ]);
    expected.push("print '(a,f9.3 .. print '(a,f9.3");
    assert_eq!(stops, expected);
}

#[test]
fn a_region_never_holds_a_jump_out_of_it() {
    let stops = enclosed(&mover(AWKWARD, "!$acc data", Part::Start));
    assert!(stops.contains(&"!$acc kernels .. !$acc end kern".to_owned()), "{stops:#?}");
    assert!(stops.contains(&"steps: do step .. end do steps".to_owned()));
    for start in ["do k", "if (k", "c = a", "b = 2", "real", "d = ", "10"] {
        assert!(!stops.iter().any(|stop| stop.starts_with(start)), "{start}: {stops:#?}");
    }
    let returns = "subroutine s(a)\nreal a(2)\n!$acc data copy(a)\na = 1\n!$acc end data\nif (a(1) > 0) return\nend\n";
    assert_eq!(enclosed(&mover(returns, "!$acc data", Part::End)), ["a = 1 .. a = 1"]);
}

#[test]
fn directives_kept_in_the_first_column_stay_there() {
    let flush = |text: &str| text.replace("    !$acc", "!$acc").replace("  !$acc", "!$acc");
    let outside = moved(&griddle(), "!$acc data", Part::Start, -1);
    assert_eq!(moved(&flush(&griddle()), "!$acc data", Part::Start, -1), flush(&outside));
}

#[test]
fn clauses_merge_and_split_and_change_back() {
    let text = griddle();
    for (array, kind, home, expected) in [
        ("u", Some(CopyIn), Copy, "copyin(u) create(w)"),
        ("w", Some(Copy), Create, "copy(u, w)"),
        ("u", Some(Create), Copy, "create(u, w)"),
        ("u", None, Copy, "create(w)"),
        ("w", None, Create, "copy(u)"),
    ] {
        let changed = with_clause(&text, "!$acc data", array, kind);
        assert_eq!(changed, text.replace("copy(u) create(w)", expected));
        assert_eq!(with_clause(&changed, "!$acc data", array, Some(home)), text);
    }
    let present = with_clause(&text, "!$acc parallel", "w", Some(Present));
    assert_eq!(present, text.replacen("collapse(2)", "collapse(2) present(w)", 1));
    assert_eq!(with_clause(&present, "!$acc parallel", "w", None), text);
}

#[test]
fn a_region_keeps_its_last_clause() {
    let text = with_clause(&griddle(), "!$acc data", "w", None);
    assert_eq!(
        edit::set_clause(&Outline::of(&text), line_of(&text, "!$acc data"), "u", None),
        None
    );
}

#[test]
fn clause_edits_keep_sections_comments_capitals_and_continuations() {
    let check = |start, array, kind, old, new| {
        assert!(AWKWARD.contains(old));
        assert_eq!(with_clause(AWKWARD, start, array, kind), AWKWARD.replace(old, new));
    };
    check("!$acc data", "a", Some(CopyIn), "copy(a(1:8), b)", "copyin(a(1:8)) copy(b)");
    check(
        "!$acc data",
        "c",
        None,
        " & ! both are needed\n  !$acc& create(c)",
        " ! both are needed",
    );
    check("!$ACC DATA", "a", Some(Copy), "PRESENT(a)", "COPY(a)");
    check("!$acc parallel", "c", None, " &\n      !$acc   present(c)", "");
    check("!$acc kernels", "b", Some(CopyIn), "!$acc kernels", "!$acc kernels copyin(b)");
}

fn with_openmp(text: &str) -> String {
    text.replace("!$acc data copy(u) create(w)", "!$omp target data map(tofrom: u) map(alloc: w)")
        .replace("!$acc end data", "!$omp end target data")
        .replace("!$acc parallel loop", "!$omp target teams distribute parallel do simd")
}

#[test]
fn openmp_is_edited_in_its_own_words() {
    let (text, data) = (with_openmp(&griddle()), "!$omp target data");
    let outside = with_openmp(&moved(&griddle(), "!$acc data", Part::Start, -1));
    assert_eq!(moved(&text, data, Part::Start, -1), outside);
    assert_eq!(with_clause(&text, data, "u", Some(CopyIn)), text.replace("tofrom:", "to:"));
    assert!(with_clause(&text, data, "w", Some(Copy)).contains("data map(tofrom: u, w)\n"));
    let bare = text.replace(" collapse(2)", "");
    let mapped = with_clause(&bare, "!$omp target teams", "w", Some(CopyOut));
    assert_eq!(mapped, bare.replacen("simd", "simd map(from: w)", 1));
    assert_eq!(with_clause(&mapped, "!$omp target teams", "w", None), bare);
    let (outline, line) = (Outline::of(&text), line_of(&text, data));
    assert_eq!(edit::set_clause(&outline, line, "u", Some(Present)), None);
    let updated = edit::add_update(&outline, "u", Direction::ToHost).unwrap();
    assert!(updated.contains("    !$omp target update from(u)\n    !$omp end target data"));
    let added = edit::add_region(&Outline::of(&edit::remove(&outline, line).unwrap())).unwrap();
    assert_eq!(added, outside.replace("u) map(alloc: w)", "u, w)"));
}

#[test]
fn a_region_goes_around_kernels_and_arrays_from_another_file() {
    let module = "module m\nreal :: a(9)\ncontains\nsubroutine sweep\n!$omp target\na = 1\n!$omp end target\nend subroutine\nend module\n";
    let main = "program p\nuse m\nreal :: log(3)\nprint *, 'no sweep yet' ! sweep\ndo k = 1, 3\ncall sweep\nend do\nend\n";
    let outline = Outline::new(vec![source("m.f90", module), source("p.f90", main)], 1);
    let added = edit::add_region(&outline).unwrap();
    assert!(added.contains("! sweep\n!$omp target data map(tofrom: a, log)\ndo k"), "{added}");
    assert!(edit::add_frame(&outline, 2, "a").unwrap().contains("print *, k, maxval(a)"));
}

#[test]
fn a_line_that_would_be_too_long_is_continued() {
    let long = format!("collapse(2{})", " ".repeat(92));
    let text = griddle().replacen("collapse(2)", &long, 1);
    let changed = with_clause(&text, "!$acc parallel", "u", Some(Present));
    assert_eq!(changed, text.replace(&long, &format!("{long} &\n    !$acc present(u)")));
    assert_eq!(with_clause(&changed, "!$acc parallel", "u", None), text);
}

#[test]
fn an_update_goes_into_the_frame_that_needs_it() {
    let text = griddle();
    let framed = edit::add_frame(&Outline::of(&text), 500, "u").unwrap();
    let fresh = edit::add_update(&Outline::of(&framed), "u", Direction::ToHost).unwrap();
    let frame = "    if (mod(step, 500) == 0) then\n      !$acc update self(u)\n      print *, step, maxval(u)\n    end if\n";
    assert_eq!(fresh, text.replace("    !$acc end data", &format!("{frame}    !$acc end data")));

    let (outline, line) = (Outline::of(&fresh), line_of(&fresh, "if (mod"));
    assert_eq!(edit::set_period(&outline, line, 100).unwrap(), fresh.replace("500", "100"));
    assert_eq!(edit::set_period(&outline, line, 0), None);
    assert_eq!(edit::remove(&outline, line).unwrap(), text);
    // Above the region, around its two kernels, and below it: never outside the loop.
    assert_eq!(mover(&fresh, "if (mod", Part::Whole).stops().len(), 5);
    assert!(
        moved(&fresh, "!$acc update", Part::Whole, -1)
            .contains("end do\n    !$acc update self(u)\n    if")
    );
}

#[test]
fn a_region_is_put_back_around_the_same_statements_after_other_edits() {
    let edited = |text: &str| edit::add_frame(&Outline::of(text), 10, "u").unwrap();
    for text in [griddle(), moved(&griddle(), "!$acc data", Part::Start, -1)] {
        let removed =
            edit::remove_region(&Outline::of(&text), line_of(&text, "!$acc data")).unwrap();
        assert!(!removed.text.contains("data"));
        assert_eq!(removed.put_back(&Outline::of(&removed.text)).unwrap(), text);
        assert_eq!(removed.put_back(&Outline::of(&edited(&removed.text))).unwrap(), edited(&text));
        let new = edit::add_region(&Outline::of(&removed.text)).unwrap();
        assert!(new.contains("\n  !$acc data copy(u, w)\n  do step"));
    }
}

#[test]
fn folds_leave_the_kernels_in_view() {
    let folds = |text: &str| -> Vec<_> {
        Outline::of(text).folds().into_iter().map(|fold| (fold.kind, fold.lines)).collect()
    };
    let text = griddle();
    let expected = [
        (FoldKind::SetUp, 0..line_of(&text, "do step")),
        (FoldKind::Declarations, 0..line_of(&text, "allocate")),
        (FoldKind::Procedures, line_of(&text, "print") + 1..text.lines().count()),
    ];
    assert_eq!(folds(&text), expected);
    assert_eq!(folds(&moved(&text, "!$acc data", Part::Start, -1)), expected);
}

#[test]
fn a_loop_that_launches_through_calls_is_the_time_loop() {
    let text = include_str!("../ground-truth/jacobi_residual.f90");
    let outline = Outline::of(text);
    assert_eq!(outline.time_loop().unwrap().lines.start, line_of(text, "do while"));
    assert_eq!(edit::add_frame(&outline, 10, "a"), None);
}

#[test]
fn text_that_does_not_parse_is_coloured_but_not_edited() {
    let text = griddle();
    for end in (0..text.len()).step_by(37) {
        let outline = Outline::of(&text[..end]);
        assert!(outline.nodes().is_empty() && outline.folds().is_empty());
        assert_eq!(outline.tokens.is_empty(), end == 0);
    }
}

fn random_edit(text: &str, random: &mut Random) -> Option<String> {
    let outline = Outline::of(text);
    let mut nodes = outline.nodes();
    nodes.retain(|node| outline.node_at(node.lines.start).is_some());
    let node = random.pick_any(&nodes)?;
    let (line, arrays) = (node.lines.start, outline.arrays_of(node));
    let main_array = &outline.bodies.iter().find(|body| body.is_main)?.arrays[0].name;
    match random.below(12) {
        0 => edit::add_update(
            &outline,
            main_array,
            random.pick_any(&[Direction::ToHost, Direction::ToDevice])?,
        ),
        1 => edit::add_frame(&outline, 1 + random.below(99) as u32, main_array),
        2 => edit::remove(&outline, line),
        3 => edit::add_region(&outline),
        4 => {
            let removed = edit::remove_region(&outline, line)?;
            let other = random_edit(&removed.text, random)?;
            removed.put_back(&Outline::of(&other))
        }
        5..8 => {
            let (array, kinds) =
                (&random.pick_any(&arrays)?.name, [Copy, CopyIn, CopyOut, Create, Present]);
            let kind = kinds.get(random.below(6)).copied();
            let changed = edit::set_clause(&outline, line, array, kind)?;
            assert_eq!(Outline::of(&changed).node_at(line)?.directive()?.clause_of(array), kind);
            Some(changed)
        }
        _ => {
            let is_region = matches!(node.kind, Kind::Region(_));
            let part =
                if is_region { random.pick_any(&[Part::Start, Part::End])? } else { Part::Whole };
            let mover = Mover::new(&outline, Handle { node: line, part })?;
            assert_eq!(mover.text_at(mover.home()), text);
            let stop = random.below(mover.stops().len());
            let changed = mover.text_at(stop);
            let pieces =
                Outline::of(&changed).node_at(mover.handle_at(stop).node).map(|it| it.pieces());
            assert_eq!(pieces, Some(mover.pieces_at(stop)), "{changed}");
            assert_eq!(mover.line_of(stop, stop), mover.pieces_at(stop)[part.piece()].start);
            Some(changed)
        }
    }
}

/// Every line that is neither a directive nor part of a frame, with its ending.
fn untouchable(text: &str) -> Vec<&str> {
    let outline = Outline::of(text);
    let mut frames = outline.nodes();
    frames.retain(|node| matches!(node.kind, Kind::Frame { .. }));
    let lines = text.split_inclusive('\n').enumerate().filter(|(number, line)| {
        !line.to_lowercase().contains("!$acc")
            && !frames.iter().any(|frame| frame.lines.contains(number))
    });
    lines.map(|(_, line)| line).collect()
}

#[test]
fn any_sequence_of_edits_compiles_and_leaves_other_lines_alone() {
    let programs = [
        griddle(),
        format!("\u{feff}{}", griddle().replace('\n', "\r\n").replace("  ", "\t").trim_end()),
        AWKWARD.into(),
        include_str!("../ground-truth/heat_frames.f90").into(),
        include_str!("../ground-truth/jacobi_residual.f90").into(),
    ];
    let (mut random, mut edits) = (Random::new(1), 0);
    for original in programs.iter().cycle().take(30) {
        let mut text = original.clone();
        for _ in 0..25 {
            let Some(changed) = random_edit(&text, &mut random) else { continue };
            (text, edits) = (changed, edits + 1);
            let faults =
                compile(&[source("edited.f90", &text)], &Default::default(), Directives::Obeyed)
                    .err();
            assert!(faults.is_none(), "{faults:?}\n{text}");
            assert_eq!(untouchable(&text), untouchable(original), "{text}");
            let crlf = text.matches("\r\n").count();
            assert!(crlf == 0 || crlf == text.matches('\n').count(), "{text:?}");
        }
        // An independent judge of what is legal, jumps out of regions included.
        gcc::build("edits", &source("edited.f90", &text), &["-fopenacc", "-S"]);
    }
    assert!(edits > 300, "only {edits} edits were possible");
}
