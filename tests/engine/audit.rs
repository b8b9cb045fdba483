//! The transfer audit: what it marks, and that nothing it marks was needed.

use crate::api::{assert_close, file, forecast, fortran, project, run, standard};
use crate::generate::{Directives, Loops, program};
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::runtime::Runtime;
use two_kitchens::simulator::{
    self, Audit, Coverage, Example, Executor, Outcome, Rehearsal, Request, Standing,
};
use two_kitchens::trace::Waste::{self, NeverRead, Oversized, RoundTrip, Unchanged};

fn audit(request: &Request, outcome: &Outcome) -> Audit {
    Audit::new(outcome, &request.sources, &request.machine)
}

/// Each mark, as `line array`, its kind and its count. A forecast and a run must agree on them.
fn marks(request: &Request) -> Vec<(String, Waste, u64)> {
    let (ran, foreseen) = (audit(request, &run(request)), audit(request, &forecast(request)));
    assert_eq!(ran.standing, Standing::Complete, "{:?}", run(request).findings);
    let [ran, foreseen] = [ran, foreseen].map(|audit| {
        let rows = audit.rows.iter().flat_map(|row| {
            row.waste
                .iter()
                .map(|it| (format!("{} {}", row.line, row.array), it.kind, it.traffic.count))
        });
        rows.collect::<Vec<_>>()
    });
    assert_eq!(ran, foreseen);
    ran
}

type Mark<'m> = (&'m str, Waste, u64);

#[track_caller]
fn assert_marks(request: &Request, expected: &[Mark]) {
    assert_eq!(
        marks(request),
        Vec::from_iter(expected.iter().map(|(at, kind, count)| (at.to_string(), *kind, *count)))
    );
}

/// The body starts on line 2.
fn with_arrays(body: &str) -> Request {
    fortran(&format!("real(8) :: a(4000), b(4000); a = 1; b = 2\n{body}\nend"))
}

#[test]
fn a_region_in_the_time_loop_makes_round_trips_at_any_length() {
    let request = Example::opening().request().with_knob("nsteps", 1_000_000_000);
    let audit = audit(&request, &forecast(&request));
    assert_eq!(
        (audit.copies, audit.copies_needed, audit.copies_wasted),
        (2_000_000_000, Some(2), 1_999_999_998)
    );
    assert_close(audit.seconds_wasted.0, 1_999_999_998.0 * 8e6 / 16e9);
    assert_marks(
        &request.with_knob("n", 40).with_knob("nsteps", 300),
        &[("18 u", RoundTrip, 299), ("32 u", RoundTrip, 299)],
    );
}

#[test]
fn each_kind_of_waste_is_named() {
    let cases: &[(&str, &[Mark])] = &[
        (
            "!$acc kernels copy(a, b)\nb = 2*a\n!$acc end kernels\nprint *, sum(a), sum(b)",
            &[("2 b", NeverRead, 1), ("4 a", Unchanged, 1)],
        ),
        (
            "!$acc data copy(b)\ndo k = 1, 70\n!$acc kernels copyin(a)\nb = b + a\n!$acc end kernels\nend do\n!$acc end data\nprint *, sum(b)",
            &[("4 a", Unchanged, 69)],
        ),
        (
            "!$acc data copy(a)\ndo k = 1, 100\n!$acc kernels\na = a + 1\n!$acc end kernels\n!$acc update self(a)\nif (mod(k, 10) == 0) print *, sum(a)\nend do\n!$acc end data",
            &[("7 a", NeverRead, 90), ("10 a", Unchanged, 1)],
        ),
        (
            "!$acc kernels copy(a)\na(1:100) = a(1:100) + 1\n!$acc end kernels\nprint *, sum(a)",
            &[("2 a", Oversized, 1), ("4 a", Oversized, 1)],
        ),
    ];
    cases.iter().for_each(|(body, expected)| assert_marks(&with_arrays(body), expected));
}

#[test]
fn a_copy_that_only_seems_idle_is_not_marked() {
    for body in [
        // No kernel reads `a`, but its ends would come back as garbage.
        "!$acc kernels copy(a)\na(2:3999) = 5\n!$acc end kernels\nprint *, sum(a)",
        "!$acc parallel loop copy(a) copyin(b)\ndo i = 1, 4000\nif (50*b(i) > i) a(i) = 0\nend do\nprint *, sum(a)",
        // The host's part of each step needs the device's, and the other way round.
        "do k = 1, 50\n!$acc kernels copy(a)\na = a + 1\n!$acc end kernels\na = a/2\nend do\nprint *, sum(a)",
        // The loop writes all of `a`, but reads it first by a subscript that is not linear.
        "!$acc serial loop copy(a)\ndo i = 1, 4000\na(i) = a(min(2*i, 4000)) + 1\nend do\nprint *, sum(a)",
    ] {
        assert_marks(&with_arrays(body), &[]);
    }
}

#[test]
fn a_wrong_program_has_its_copies_listed_but_not_judged() {
    let request = standard(file("tests/ground-truth/heat_frames_stale.f90"));
    let audit = audit(&request, &run(&request));
    assert_eq!(
        (audit.standing, audit.copies > 0, audit.seconds_wasted.0),
        (Standing::Faulty, true, 0.0)
    );
}

#[test]
fn a_reduction_has_rows_of_its_own() {
    let request = file("static/examples/jacobi.f90");
    let audit = audit(&request, &forecast(&request));
    let rows =
        Vec::from_iter(audit.rows.iter().map(|it| (&*it.array, it.cause, it.traffic.bytes.0)));
    assert_eq!(
        rows,
        [("a", "clause", 320_000), ("change", "reduction", 8), ("change", "reduction", 8)]
    );
    assert_eq!((audit.standing, audit.copies_needed), (Standing::Partial, None));
}

#[test]
fn cuda_copies_are_judged_across_their_two_arrays() {
    let mut request =
        file("static/examples/cuda_saxpy.cu").with_knob("n", 200).with_knob("nsteps", 50);
    assert_marks(&request, &[]);
    let launch = "saxpy<<<blocks, threads>>>(n, a, d_x, d_y);";
    let naive = format!(
        "{{ cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice); {launch} cudaMemcpy(y, d_y, bytes, cudaMemcpyDeviceToHost); }}"
    );
    request.sources[0].text = request.sources[0].text.replace(launch, &naive);
    let kinds = Vec::from_iter(marks(&request).into_iter().map(|(_, kind, count)| (kind, count)));
    assert_eq!(kinds, [(Unchanged, 50), (NeverRead, 49), (Unchanged, 1)]);
    assert!(spared_harmlessly(&request) == 100);
}

struct Rehearsing(Rehearsal);

impl Executor for Rehearsing {
    fn execute(&mut self, module: &[u8], mut runtime: Runtime) -> (Runtime, Result<(), String>) {
        runtime.rehearse(&self.0);
        Wasmtime::default().execute(module, runtime)
    }
}

/// Runs it again with its waste left out, and returns how many copies that touched.
fn spared_harmlessly(request: &Request) -> usize {
    let mut executor = Rehearsing(Rehearsal::default());
    let whole = simulator::run(request, &mut executor, None);
    let (spared, name) = (executor.0.spared(), &request.sources[0].name);
    if audit(request, &whole).standing != Standing::Complete {
        return 0;
    }
    if spared > 0 {
        assert_eq!(simulator::run(request, &mut executor, None).stdout, whole.stdout, "{name}");
    }
    let foreseen = forecast(request);
    if foreseen.coverage == Coverage::Complete {
        assert_eq!(foreseen.trace.wasted, whole.trace.wasted, "{name}");
    }
    spared
}

#[test]
fn the_examples_print_the_same_without_their_waste() {
    let spared = Example::all().into_iter().filter(|it| it.bug.is_none()).map(|example| {
        let knobs =
            [&example.size_knob, &example.steps_knob].into_iter().filter(|it| !it.is_empty());
        spared_harmlessly(
            &knobs.fold(example.request(), |request, name| request.with_knob(name, 32)),
        )
    });
    assert!(spared.sum::<usize>() > 200);
}

#[test]
fn ground_truth_and_seeded_programs_print_the_same_without_their_waste() {
    let names =
        std::fs::read_dir(project("tests/ground-truth")).unwrap().map(|it| it.unwrap().file_name());
    let names = names.map(|it| format!("tests/ground-truth/{}", it.display()));
    let recorded = names.filter(|it| !it.ends_with(".json")).map(|it| file(&it));
    let seeded = (0..4).map(|seed| fortran(&program(seed, Directives::Haphazard, Loops::Fixed)));
    assert!(recorded.chain(seeded).map(|it| spared_harmlessly(&it)).sum::<usize>() > 1000);
}

#[test]
fn a_rehearsal_really_leaves_the_bytes_behind() {
    let program = |value: &str| {
        with_arrays(&format!(
            "!$acc kernels copy(a, b)\nb = {value}\n!$acc end kernels\nprint *, sum(b)"
        ))
    };
    let (mut executor, reader) = (Rehearsing(Rehearsal::default()), program("b + a"));
    simulator::run(&program("a"), &mut executor, None);
    assert_ne!(simulator::run(&reader, &mut executor, None).stdout, run(&reader).stdout);
}
