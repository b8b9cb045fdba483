//! The worked figures of a first course, from the textbook machine.

use crate::api::{assert_close, counts, file, forecast, fortran, report, run, textbook_heat};
use two_kitchens::ir::Direction;
use two_kitchens::model::{Crossover, GbPerSecond, HostMemory, Machine, StepCurve, Term};
use two_kitchens::simulator::{Answer, Example, Report, Request};
use two_kitchens::syntax::Directives;
use two_kitchens::trace::{Op, OpKind, Totals, ops};

fn textbook(request: &Request) -> Report {
    report(request, &Machine::textbook())
}

#[test]
fn residency_turns_twenty_thousand_copies_into_two() {
    let copies = ["heat_region_inside_loop", "heat_resident", "heat_inner_copy_is_free"];
    assert_eq!(
        copies.map(|name| textbook(&textbook_heat(name)).totals.copies().count),
        [20_000, 2, 2]
    );
}

#[test]
fn each_frame_costs_one_copy() {
    for (period, copies) in [(500, 22), (100, 102)] {
        let mut request = textbook_heat("heat_frames");
        request.sources[0].text =
            request.sources[0].text.replace("mod(step, 50)", &format!("mod(step, {period})"));
        assert_eq!(textbook(&request).totals.copies().count, copies);
    }
}

#[test]
fn copying_every_step_is_five_percent_slower_until_the_bus_passes_16_8() {
    let request = textbook_heat("heat_region_inside_loop");
    let found = textbook(&request);
    let step = found.step_seconds.unwrap();
    assert_eq!(found.totals.to_device.bytes.0, 8_000_000 * 10_000);
    for (seconds, expected) in [
        (step.to_device, 0.5e-3),
        (step.to_host, 0.5e-3),
        (step.total, 1.05e-3),
        (step.cpu_only, 1e-3),
    ] {
        assert_close(seconds.0, expected);
    }
    assert_eq!(found.verdict.headline, "The GPU run is 5% slower than the CPU");
    assert!(found.verdict.cause.contains("20,000 copies; 2 would do"), "{}", found.verdict.cause);
    let wins = |bus| {
        let seconds =
            report(&request, &Machine { bus: GbPerSecond(bus), ..Machine::textbook() }).seconds;
        seconds.offloaded < seconds.offloaded_on_cpu
    };
    assert_eq!([16.8, 16.85].map(wins), [false, true]);
}

#[test]
fn a_resident_field_wins_from_the_second_step() {
    let (request, machine) = (textbook_heat("heat_resident"), Machine::textbook());
    let seconds = textbook(&request).seconds;
    assert_eq!(format!("{:.2}", seconds.offloaded_on_cpu.0 / seconds.offloaded.0), "19.96");
    let crossover =
        |request| StepCurve::new(forecast(request).trace.steps().unwrap(), &machine).crossover();
    assert_eq!(crossover(&request), Crossover::From(2));
    assert_eq!(crossover(&textbook_heat("heat_region_inside_loop")), Crossover::Never);
    assert_eq!(
        [1, 2].map(|steps| textbook(&request.clone().with_knob("nsteps", steps)).verdict.answer),
        [Answer::Slower, Answer::Faster]
    );
}

#[test]
fn latency_makes_a_small_resident_grid_lose() {
    let (request, machine) = (
        textbook_heat("heat_resident").with_knob("n", 16),
        Machine::textbook().with(Term::CopyLatency).with(Term::LaunchCost),
    );
    assert_eq!(
        (textbook(&request).verdict.answer, report(&request, &machine).verdict.answer),
        (Answer::Faster, Answer::Slower)
    );
}

#[test]
fn work_that_stays_on_the_cpu_follows_amdahl() {
    let mut machine = Machine { bus: GbPerSecond(1e12), cpu_share: 0.02, ..Machine::textbook() };
    machine.set_kernel_speed(25.0);
    let seconds = report(&textbook_heat("heat_resident"), &machine).seconds;
    assert_eq!(format!("{:.2}", seconds.offloaded_on_cpu.0 / seconds.offloaded.0), "16.89");
}

#[test]
fn the_opening_example_is_the_textbook_case() {
    let found = textbook(&Example::opening().request());
    assert_close(found.seconds.offloaded.0, 10.5);
    assert_close(found.seconds.offloaded_on_cpu.0, 10.0);
    assert_eq!(found.findings, []);
}

#[test]
fn host_work_between_kernels_is_part_of_the_offloaded_stretch() {
    let seconds = textbook(&fortran(
        "real(8) :: a(1000), b(1000)
        b = 0
        !$acc data create(a)
        do k = 1, 3
          !$acc kernels
          a = k
          !$acc end kernels
          b = k
        end do
        !$acc end data
        end",
    ))
    .seconds;
    let pass = 8000.0 / 31.872128e9;
    assert_close(seconds.cpu_only.0, 7.0 * pass);
    assert_close(seconds.offloaded_on_cpu.0, 5.0 * pass);
    assert_close(seconds.offloaded.0, 2.0 * pass + 3.0 * pass / 20.0);
}

#[test]
fn the_small_exercises_print_and_copy_what_the_book_says() {
    let squares = run(&fortran(
        "real(8) :: v(6) = [1, 2, 3, 4, 5, 6]
        !$acc parallel loop copy(v)
        do i = 1, 6
          v(i) = v(i)*v(i) + 1
        end do
        print '(6f7.1)', v
        end",
    ));
    assert_eq!(squares.stdout, "    2.0    5.0   10.0   17.0   26.0   37.0\n");
    let sum = run(&fortran(
        "real(8) :: x(9) = 1, y(9) = 2, z(9)
        !$acc parallel loop copyin(x, y) copyout(z)
        do i = 1, 9
          z(i) = x(i) + 2*y(i)
        end do
        end",
    ));
    assert_eq!(counts(&sum), [1, 2, 144, 1, 72]);
}

#[test]
fn a_running_sum_of_ones_depends_on_who_reads_first() {
    let request = fortran(
        "integer :: a(8) = 1
        !$acc parallel loop copy(a)
        do i = 2, 8
          a(i) = a(i) + a(i-1)
        end do
        print '(8i2)', a
        end",
    );
    assert_eq!(run(&request).stdout, " 1 2 2 2 2 2 2 2\n");
    let serial = Request { directives: Directives::Ignored, ..request };
    assert_eq!(run(&serial).stdout, " 1 2 3 4 5 6 7 8\n");
}

#[test]
fn a_convergence_loop_returns_a_scalar_every_step_and_its_arrays_once() {
    let outcome = run(&file("static/examples/jacobi.f90").with_knob("n", 32));
    let steps = outcome.trace.steps().unwrap();
    let is_return =
        |op: &&Op| matches!(op.kind, OpKind::ScalarCopy { direction: Direction::ToHost, .. });
    assert_eq!(ops(steps.all).filter(is_return).count() as u64, steps.count());
    assert_eq!(Totals::of(steps.all).copies().count, 0);
}

#[test]
fn a_field_that_is_never_returned_is_wrong_however_few_its_copies() {
    assert_eq!(
        textbook(&textbook_heat("heat_result_never_returned")).verdict.answer,
        Answer::Wrong
    );
}

#[test]
fn whether_copying_every_step_wins_depends_on_the_bus_and_the_memory() {
    let request = textbook_heat("heat_region_inside_loop");
    let verdict =
        report(&request, &Machine { bus: GbPerSecond(32.0), ..Machine::textbook() }).verdict;
    assert_eq!(verdict.gist, "1.8× faster");
    let [pageable, pinned] = [HostMemory::Pageable, HostMemory::Pinned].map(|host_memory| {
        let machine = Machine { host_memory, ..Machine::named("h100").unwrap() };
        report(&request, &machine).times.offloaded.unwrap().speed_up()
    });
    assert!((0.85..1.15).contains(&pageable) && pinned > 4.0, "{pageable}, {pinned}");
}

#[test]
fn sixteen_threads_on_98_percent_of_the_work_are_12_3_times_faster() {
    let request = fortran(
        "real(8) :: a(98000), b(2000)
        b = 1
        !$omp parallel do
        do i = 1, 98000
          a(i) = 1
        end do
        end",
    );
    let (_, cost) = textbook(&request).verdict.weighed.unwrap();
    assert_eq!(format!("{:.1}", cost.speed_up()), "12.3");
}
