//! CUDA Fortran, and the runtime under it. No compiler for it was at hand, so each program in
//! `cuda/` says what it must print, after `!> `, and a twin must print what its C did on a GPU.

use super::api;
use two_kitchens::ir::{Code, Direction, Severity};
use two_kitchens::simulator::{Coverage, Outcome};
use two_kitchens::trace::{Cause, OpKind, Totals, ops};

/// Its forecast must be whole, and agree.
fn run(text: &str) -> Outcome {
    let (ran, forecast) = api::launch(&[("test.cuf", text)], &[], "");
    let traffic = |it: &Outcome| {
        let Totals { launches, to_device, to_host, .. } = Totals::of(&it.trace.nodes);
        (launches, to_device, to_host, found(it))
    };
    assert_eq!(forecast.coverage, Coverage::Complete, "{text}");
    assert_eq!(traffic(&forecast), traffic(&ran), "{text}");
    ran
}

/// `a` and `a_d` are a host's and a device's array, and `step(a_d)` launches a kernel that adds 1.
fn with_arrays(declarations: &str, statements: &str) -> Outcome {
    run(&format!(
        "module m
           integer, parameter :: n = 65536
         contains
           attributes(global) subroutine step(a)
             real :: a(n)
             i = (blockIdx%x - 1)*blockDim%x + threadIdx%x
             a(i) = a(i) + 1
           end
         end
         use m; use cudafor
         real :: a(n), b(n); real, device :: a_d(n); {declarations}
         a = 0; b = 0
         {}
         end",
        statements.replace("step(", "call step<<<256, 256>>>(")
    ))
}

fn found(outcome: &Outcome) -> Vec<(Severity, Code)> {
    outcome.findings.iter().map(|it| (it.severity, it.code)).collect()
}

fn copies(outcome: &Outcome) -> Vec<(Direction, u64, Cause)> {
    let copies = ops(&outcome.trace.nodes).filter_map(|op| match op.kind {
        OpKind::Copy { direction, bytes, cause, .. } => Some((direction, bytes.0, cause)),
        _ => None,
    });
    copies.collect()
}

#[test]
fn programs_print_what_their_comments_say() {
    for (name, text) in api::files("cuda", "cuf") {
        let lines = text.lines().filter_map(|line| line.split_once("!> "));
        let expected: String = lines.map(|(_, printed)| format!("{printed}\n")).collect();
        let (ran, forecast) = api::launch(&[("test.cuf", &text)], &[], "");
        assert_eq!((ran.findings, ran.stdout), (vec![], expected), "{name}");
        assert_eq!(forecast.findings, [], "{name}");
    }
}

#[test]
fn a_twin_prints_what_its_c_printed_on_a_gpu() {
    let recorded = &api::files("../ground-truth", "json")[0].1;
    let recorded: serde_json::Value = serde_json::from_str(recorded).unwrap();
    for (name, text) in api::files("../ground-truth", "cuf") {
        let (ran, twin) = (run(&text), &recorded[format!("{name}.cu")]);
        let codes: Vec<Code> = ran.findings.iter().map(|it| it.code).collect();
        assert_eq!(twin["stdout"], ran.stdout, "{name}");
        assert_eq!(twin["cause"], serde_json::json!(codes), "{name}");
    }
}

#[test]
fn a_copy_says_whether_its_host_memory_is_pinned() {
    let ran =
        with_arrays("real, pinned, allocatable :: p(:)", "a_d = a; p = a_d; a(1:8:2) = a_d(1:4)");
    let expected = [
        (Direction::ToDevice, 262_144, Cause::Pageable),
        (Direction::ToHost, 262_144, Cause::Pinned),
        (Direction::ToHost, 16, Cause::Pageable),
    ];
    assert_eq!(copies(&ran), expected);
}

#[test]
fn managed_pages_move_when_the_other_side_touches_them() {
    let moved = |statements: &str| {
        let statements = statements.replace("wait", "i = cudaDeviceSynchronize()");
        let ran = with_arrays("real, managed :: u(n)", &format!("u = 0; {statements}"));
        assert_eq!(found(&ran), []);
        copies(&ran)
    };
    let all = |direction, cause| (direction, 262_144, cause);
    let there = all(Direction::ToDevice, Cause::Migration);
    let back = all(Direction::ToHost, Cause::Migration);
    assert_eq!(moved("step(u); step(u); wait; print *, sum(u + 1)"), [there, back]);
    assert_eq!(moved("step(u); wait; u = 2; step(u)"), [there, back, there]);
    assert_eq!(moved("step(u); wait; print *, u(1)"), [there, (back.0, 65_536, back.2)]);
    assert_eq!(
        moved("i = cudaMemPrefetchAsync(u, n, 0, 0); step(u)"),
        [all(there.0, Cause::Pinned)]
    );
}

#[test]
fn only_the_copies_that_are_read_count_as_needed() {
    let needed = |each_step: &str| {
        let ran = with_arrays("", &format!("do k = 1, 50\n{each_step}\nend do\nprint *, a(1)"));
        let totals = Totals::of(&ran.trace.nodes);
        (totals.copies().count, totals.copies_needed)
    };
    assert_eq!(needed("a_d = a; step(a_d); a = a_d"), (100, 2));
    assert_eq!(needed("a_d = a; step(a_d); a = a_d; a(1) = a(2)"), (100, 100));
}

#[test]
fn a_twin_that_is_updated_in_place_is_lost_only_if_nothing_comes_back() {
    let after = |statements: &str| found(&with_arrays("", &format!("a_d = a\n{statements}")));
    let lost = [(Severity::Error, Code::LostResult)];
    assert_eq!(after("step(a_d); print *, a(1)"), lost);
    assert_eq!(after("step(a_d); a_d = a_d; print *, sum(a)"), lost);
    assert_eq!(after("step(a_d)"), [(Severity::Advice, Code::LostResult)]);
    assert_eq!(
        after("step(a_d); a = a + 1; print *, a(1)"),
        [(Severity::Advice, Code::LostResult)]
    );
    assert_eq!(after("step(a_d); b = a + 1; a = a_d; print *, all(a == b)"), []);
    assert_eq!(after("step(a_d); b = a_d; print *, all(b == a + 1)"), []);
    assert_eq!(after("step(a_d); print *, sum(a_d), sum(a)"), []);
    let frames =
        |copy: &str| format!("do k = 1, 9\nstep(a_d)\n{copy}\nprint *, a(1)\nend do\na = a_d");
    assert_eq!(after(&frames("")), [(Severity::Warning, Code::StaleRead)]);
    assert_eq!(after(&frames("a = a_d")), []);
}

#[test]
fn the_default_stream_has_an_order_with_all_but_non_blocking_ones() {
    let with_flag = |flag: &str| {
        let statements = format!(
            "i = cudaStreamCreateWithFlags(s, {flag}); a_d = a
             call step<<<256, 256, 0, s>>> (a_d); a = a_d"
        );
        found(&with_arrays("integer(8) :: s", &statements))
    };
    assert_eq!(with_flag("cudaStreamDefault"), []);
    assert_eq!(with_flag("cudaStreamNonBlocking"), [(Severity::Error, Code::UnorderedAccess)]);
}

#[test]
fn events_time_a_kernel_that_the_host_does_not_wait_for() {
    let ran = with_arrays(
        "type(cudaEvent) :: e, f; real(8) :: t(3)",
        "i = cudaEventCreate(e); i = cudaEventCreate(f); a_d = a
         call cpu_time(t(1)); i = cudaEventRecord(e, 0)
         do k = 1, 1000; step(a_d); end do
         i = cudaEventRecord(f, 0); call cpu_time(t(2))
         i = cudaEventSynchronize(f); call cpu_time(t(3))
         i = cudaEventElapsedTime(ms, e, f)
         print *, ms/1000, t(2:3) - t(1)"
            .replace("ms", "elapsed")
            .as_str(),
    );
    let times: Vec<f64> = ran.stdout.split_whitespace().map(|it| it.parse().unwrap()).collect();
    // Each launch reads and writes the array, at the textbook device's rate.
    let kernels = 1000.0 * 2.0 * 262_144.0 / 637.44256e9;
    assert!((times[0] / kernels - 1.0).abs() < 1e-5, "{times:?}");
    assert!(times[1] < kernels / 100.0 && (times[2] / kernels - 1.0).abs() < 0.01, "{times:?}");
}

#[test]
fn a_kernels_fault_is_read_at_the_next_wait() {
    let ran = with_arrays(
        "real, device, pointer :: none(:)",
        "step(none); i = cudaGetLastError(); j = cudaDeviceSynchronize()
         print '(i0,1x,a)', i, trim(cudaGetErrorString(j))",
    );
    assert_eq!(ran.stdout, "0 an illegal memory access was encountered\n");
    assert_eq!(found(&ran), [(Severity::Error, Code::NotPresent)]);
}

#[test]
fn a_kernel_that_opts_in_to_all_the_shared_memory_has_an_sm_to_itself() {
    let ran = with_arrays(
        "type(cudaDeviceProp) :: gpu",
        "i = cudaGetDeviceProperties(gpu, 0); most = gpu%sharedMemPerBlockOptin
         i = cudaOccupancyMaxActiveBlocksPerMultiprocessor(j, step, 256, 0)
         i = cudaOccupancyMaxActiveBlocksPerMultiprocessor(k, step, 256, most)
         print '(2i2)', j*256/gpu%maxThreadsPerMultiprocessor, k",
    );
    assert_eq!(ran.stdout, " 1 1\n");
}

#[test]
fn a_kernel_of_scattered_accesses_does_not_hide_earlier_work_that_is_unfinished() {
    let ran = with_arrays(
        "real, managed :: u(n)",
        "u = 0; step(u)
         !$cuf kernel do
         do k = 1, 2000; a_d(mod(37*k, n) + 1) = k; end do
         print *, u(1); a(1) = a_d(38)",
    );
    assert_eq!(found(&ran), [(Severity::Error, Code::UnorderedAccess)]);
}

#[test]
fn a_data_region_lends_its_array_to_a_kernel_and_waits_for_it() {
    let ran = with_arrays(
        "",
        "!$acc data copy(a)
         !$acc host_data use_device(a)
         step(a)
         !$acc end host_data
         !$acc end data
         print '(f3.1)', a(n)",
    );
    assert_eq!((found(&ran), &*ran.stdout), (vec![], "1.0\n"));
}

#[test]
fn a_size_that_is_a_product_is_a_knob() {
    let text = "integer, parameter :: n = 8*1024, m = 2**20, k = 2*n\nend";
    let knobs = api::compile(&[text], &[("m", 4)]).unwrap().knobs;
    let knobs: Vec<_> = knobs.iter().map(|it| (it.value, &text[it.span.bytes()])).collect();
    assert_eq!(knobs, [(8192, "8*1024"), (4, "2**20")]);
}
