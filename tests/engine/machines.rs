//! Machine files, and what each term of the model does.

use crate::api::{assert_close, file, forecast, fortran, h100, report, run};
use two_kitchens::ir::Code;
use two_kitchens::model::{Basis, Effect, Figure, HostMemory, Machine, Sheet, Term, Working};
use two_kitchens::simulator::{Report, Request, Status};

fn timed(name: &str, knobs: &[(&str, i64)]) -> Request {
    let request = file(&format!("tests/timings/{name}"));
    knobs.iter().fold(request, |request, (name, value)| request.with_knob(name, *value))
}

/// The kernel time of this code, with `a` and `b` of 2000 x 2000 already on the device.
fn kernel_time(code: &str, machine: &Machine) -> f64 {
    let request = fortran(&format!(
        "integer, parameter :: n = 2000
        real(8), allocatable :: a(:,:), b(:,:)
        allocate(a(n,n), b(n,n), source=1d0)
        !$acc data copy(a, b)
        {code}
        !$acc end data
        end"
    ));
    report(&request, machine).seconds.kernels.0
}

#[test]
fn every_figure_of_every_machine_has_a_source() {
    assert_eq!(Sheet::names(), "textbook, h100, v100, a100, t4, rtx4090, gh200");
    for sheet in Sheet::shipped() {
        assert_eq!(Sheet::read(&sheet.write()).as_ref(), Ok(sheet));
        assert_eq!(sheet.basis == Basis::Measured, sheet.name == "h100");
        for figure in Figure::all() {
            assert!(sheet.source(figure).is_some(), "{} of {}", figure.key, sheet.name);
        }
    }
}

#[test]
fn an_edited_machine_keeps_each_figure_through_its_file() {
    let mut sheet = Sheet::copy_of(Sheet::named("t4").unwrap());
    for (figure, value) in Figure::all().zip(1..) {
        let value = (figure.least.ceil() + f64::from(value)).min(figure.most);
        sheet.set(figure, value).unwrap();
        let again = Sheet::read(&sheet.write()).unwrap();
        assert_eq!((figure.of(&again.machine()), again.source(figure)), (value, None));
    }
}

#[test]
fn a_bad_machine_file_is_refused_with_its_cause() {
    let with = |figures: &str| format!(r#"{{"based_on": "a100", "figures": [{{{figures}}}]}}"#);
    for (json, cause) in [
        (with(r#""bus": 0"#), "\"bus\" must be a number from 0.001"),
        (with(r#""bus": "fast""#), "\"bus\" must be a number"),
        (with(r#""sms": 1.5"#), "\"sms\" must be a whole number"),
        (with(r#""buss": 1"#), "no figure \"buss\""),
        (r#"{"based_on": "abacus"}"#.into(), "one of: textbook"),
        (r#"{"based_on": "t4", "terms": ["luck"]}"#.into(), "no term 'luck'"),
        (r#"{"based_on": "t4", "bus": 3}"#.into(), "unknown field `bus`"),
        ("{}".into(), "\"bus\" is missing"),
        ("{".into(), "line 1"),
    ] {
        let refusal = Sheet::read(&json).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(Sheet::read(&format!("\u{feff}{}\r\n", with(r#""bus": 20"#))).is_ok());
}

#[test]
fn no_figure_at_either_end_of_its_range_makes_a_time_that_is_not_a_number() {
    let request = timed("matmul_shared_tiles.cu", &[]);
    let outcome = forecast(&request);
    for (figure, value) in Figure::all().flat_map(|it| [(it, it.least), (it, it.most)]) {
        let mut machine = Machine { rival_cores: 4, ..h100() };
        figure.set(&mut machine, value).unwrap();
        let seconds = Report::new(&outcome, &request.sources, &machine).seconds;
        assert!(seconds.total.0.is_normal() && seconds.cpu_only.0.is_normal(), "{}", figure.key);
    }
}

#[test]
fn each_term_explains_the_experiment_that_it_is_there_for() {
    let machine = Machine { host_memory: HostMemory::Pageable, ..h100() };
    let large = 1 << 22;
    for (term, program, knobs, factor) in [
        (Term::CopyLatency, "copy.f90", &[][..], 1000.0),
        (Term::Staging, "copy.f90", &[("n", large)], 4.0),
        (Term::LaunchCost, "heat_update.f90", &[], 10.0),
        (Term::LoadIssue, "matmul_global.cu", &[("n", 2048)], 2.0),
        (Term::Forks, "heat_cpu.f90", &[], 50.0),
        (Term::SharedBandwidth, "heat_cpu.f90", &[("n", 8192)], 1.9),
        (Term::FewThreads, "few_threads.cu", &[("n", large)], 100.0),
        (Term::Coalescing, "strided.cu", &[("n", large), ("stride", 8)], 4.0),
        (Term::Divergence, "branchy.cu", &[("n", large), ("paths", 4)], 3.5),
        (Term::Atomics, "sum_atomic_each.cu", &[("n", large)], 100.0),
        (Term::Caches, "matmul_global.cu", &[("n", 2048)], 0.2),
        (Term::Overlap, "launch.cu", &[("waits", 0)], 0.4),
    ] {
        let request = timed(program, knobs);
        let outcome = forecast(&request);
        let [with, without] = [machine.clone(), machine.clone().without(term)].map(|machine| {
            let times = Report::new(&outcome, &request.sources, &machine).times;
            times.offloaded.unwrap_or(times.whole()).total().0
        });
        let found = with / without;
        assert!(if factor > 1.0 { found > factor } else { found < factor }, "{term:?}: {found}");
        assert_close(Effect::of(term, &outcome.trace.nodes, &machine).on_run.0, with - without);
    }
}

#[test]
fn directives_that_leave_the_device_idle_or_stride_through_memory_cost_more() {
    let loops = |directive: &str, element: &str| {
        format!(
            "!$acc {directive}\ndo j = 1, n\ndo i = 1, n\n{element} = 2*{element}\nend do\nend do"
        )
    };
    let good = kernel_time(&loops("parallel loop collapse(2)", "a(i,j)"), &h100());
    let cost = |code: String, machine: Machine| kernel_time(&code, &machine) / good;
    assert!(cost(loops("parallel loop", "a(i,j)"), h100()) < 1.5);
    assert!(cost(loops("parallel loop collapse(2)", "a(j,i)"), h100()) > 1.4);
    assert!(cost(loops("parallel loop num_gangs(2)", "a(i,j)"), h100()) > 50.0);
    assert!(cost(loops("serial loop", "a(i,j)"), h100()) > 5000.0);
    let on_paper = ["parallel loop collapse(2)", "serial loop"]
        .map(|directive| kernel_time(&loops(directive, "a(j,i)"), &Machine::textbook()));
    assert_close(on_paper[0], on_paper[1]);
}

#[test]
fn the_examples_gain_from_tiles_and_from_a_tree() {
    let time =
        |name| report(&file(&format!("static/examples/cuda_{name}.cu")), &h100()).seconds.kernels;
    assert!(time("product_tiled") < time("product") && time("sum_tree") < time("sum_atomic"));
}

#[test]
fn a_verdict_says_so_if_tiles_have_made_its_rival_faster() {
    for machine in [Machine::textbook(), h100(), Machine::textbook().with(Term::Coalescing)] {
        let [plain, tiled, tree] = ["product", "product_tiled", "sum_tree"]
            .map(|name| report(&file(&format!("static/examples/cuda_{name}.cu")), &machine));
        let is_helped = tiled.seconds.offloaded_on_cpu < plain.seconds.offloaded_on_cpu * 0.9;
        assert_eq!(is_helped, machine != Machine::textbook());
        for (verdict, is_due) in
            [(plain.verdict, false), (tiled.verdict, is_helped), (tree.verdict, false)]
        {
            assert_eq!(verdict.headline.ends_with("than a tiled CPU run"), is_due);
            assert_eq!(verdict.cause.contains("compare GPU times"), is_due);
        }
    }
}

#[test]
fn shared_memory_hardly_changes_what_the_textbook_cpu_takes() {
    for pair in [["product", "product_tiled"], ["sum_atomic", "sum_tree"]] {
        let [plain, shared] = pair.map(|name| {
            let request = file(&format!("static/examples/cuda_{name}.cu"));
            report(&request, &Machine::textbook()).seconds.cpu_only.0
        });
        assert!((0.75..1.33).contains(&(shared / plain)), "{pair:?}: {shared} against {plain}");
    }
}

#[test]
fn a_consumer_card_is_slow_only_in_double_precision() {
    let [single, double] = [4, 8].map(|kind| {
        let request = fortran(&format!(
            "real({kind}) :: a(1000000)
            !$acc parallel loop copyout(a)
            do i = 1, 1000000
              a(i) = i
              do k = 1, 1000
                a(i) = a(i)*a(i) - 1
              end do
            end do
            end"
        ));
        report(&request, &Machine::named("rtx4090").unwrap().without(Term::LoadIssue))
            .seconds
            .kernels
            .0
    });
    assert!(double > 5.0 * single, "{double} against {single}");
}

#[test]
fn a_forecast_of_one_block_prices_a_kernel_as_its_run_does() {
    for program in ["matmul_shared_tiles.cu", "sum_shared_tree.cu", "branchy.cu"] {
        let request = timed(program, &[("n", if program.starts_with("mat") { 64 } else { 1024 })]);
        for machine in [Machine::textbook(), h100()] {
            let [ran, forecast] = [run(&request), forecast(&request)]
                .map(|outcome| Report::new(&outcome, &request.sources, &machine).seconds.kernels.0);
            assert!((forecast / ran - 1.0).abs() < 0.02, "{program}: {forecast} against {ran}");
        }
    }
}

#[test]
fn arrays_that_do_not_fit_are_a_fault_on_a_real_machine() {
    for request in
        [timed("heat_update.f90", &[("n", 40_000)]), timed("daxpy.cu", &[("n", 1 << 30)])]
    {
        let on = |machine| forecast(&Request { machine, ..request.clone() });
        let t4 = Machine::named("t4").unwrap();
        let small = on(t4.clone());
        assert_eq!(small.fault().unwrap().code, Code::OutOfMemory);
        // Only CUDA's routines hand the failure back to the program.
        assert_eq!(small.status == Status::Finished, request.is_cuda());
        assert!(small.consulted_machine);
        assert_eq!(
            [h100(), t4.without(Term::Capacity)].map(|it| on(it).status),
            [Status::Finished; 2]
        );
    }
}

#[test]
fn the_arithmetic_names_what_limits_a_kernel() {
    for (program, knobs, words) in [
        ("daxpy.cu", &[("n", 1 << 20), ("block", 32)][..], "blocks to start"),
        ("heat_update.f90", &[("n", 1000)], "GB/s in cache"),
        ("matmul_global.cu", &[("n", 1024)], "cache lines ÷ 198 a ns"),
        ("few_threads.cu", &[("n", 1 << 20)], "too few threads"),
        ("sum_atomic_each.cu", &[("n", 1 << 20)], "1,048,576 turns for atomics × 1.76 ns"),
    ] {
        let working = Working::of(&forecast(&timed(program, knobs)).trace.nodes, &h100());
        assert!(working.parts.iter().any(|it| it.1.formula.contains(words)), "{working:?}");
    }
}
