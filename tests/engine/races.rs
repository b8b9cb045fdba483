//! A race is reported, and it also really happens.

use crate::api::{faults, forecast, fortran, run, run_plainly, standard};
use two_kitchens::ir::Code;

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_warp_reads_before_it_writes() {
    let program = |directive: &str| {
        fortran(&format!(
            "integer :: a(8)\na = 1\n!$acc parallel loop {directive}
            do i = 2, 8\na(i) = a(i) + a(i-1)\nend do\nprint *, a\nend"
        ))
    };
    let (racing, in_order) = (run(&program("")), run(&program("seq")));
    assert_eq!(numbers(&racing.stdout), [1, 2, 2, 2, 2, 2, 2, 2]);
    assert_eq!(faults(&racing), [(5, Code::Race)]);
    assert_eq!((numbers(&in_order.stdout), faults(&in_order)), ((1..=8).collect(), vec![]));
}

#[test]
fn a_race_that_comes_out_right_is_still_reported() {
    let ran = run(&fortran(
        "integer :: a(4)\na = [1, 2, 3, 4]\n!$acc parallel loop
        do i = 1, 3\na(i) = a(i+1)\nend do\nprint *, a\nend",
    ));
    assert_eq!((numbers(&ran.stdout), faults(&ran)), (vec![2, 3, 4, 4], vec![(5, Code::Race)]));
}

#[test]
fn updates_of_one_place_are_lost_within_a_warp() {
    let ran = run(&standard(fortran(
        "integer :: bin(1), which(320), total\nbin = 0; which = 1; total = 0
        !$acc parallel loop\ndo i = 1, 320\nbin(which(i)) = bin(which(i)) + 1\nend do
        !$acc parallel loop copy(total)\ndo i = 1, 320\ntotal = total + which(i)\nend do
        print *, bin, total\nend",
    )));
    assert_eq!(numbers(&ran.stdout), [10, 10]);
    assert_eq!(faults(&ran), [(5, Code::Race), (7, Code::MissingReduction)]);
}

/// The race changes only `junk`, so everything else must come out as it does in order.
#[test]
fn lockstep_keeps_each_iterations_own_branches_and_loops() {
    let program = |directive: &str| {
        fortran(&format!(
            "integer :: a(3,70), junk(2), total\na = 0; junk = 0; total = 0\n{directive}
            rows: do j = 70, 2, -1
              junk(1) = junk(1) + 1
              if (mod(j, 9) == 0) cycle
              m = j
              do while (m > 1)
                if (mod(m, 2) == 0) then
                  m = m/2; a(1,j) = a(1,j) + 1
                else if (m > 200) then
                  cycle rows
                else
                  m = 3*m + 1; a(2,j) = a(2,j) + m
                end if
              end do
              do k = 1, j, 3
                if (k > 40) exit
                if (k == 7) cycle
                a(3,j) = a(3,j) + k
              end do
              total = total + k
            end do rows
            print *, a, total\nend"
        ))
    };
    let in_order = run(&program("!")).stdout;
    for directive in ["acc parallel loop", "omp parallel do private(m)"] {
        let ran = run(&program(&format!("!${directive} reduction(+:total)")));
        assert_eq!((faults(&ran), &ran.stdout), (vec![(5, Code::Race)], &in_order), "{directive}");
    }
}

#[test]
fn a_forecast_finds_a_distant_dependence_with_its_element_and_step() {
    let request = fortran(
        "real :: u(3000,3000,40)\nu = 1\ndo it = 1, 2\n!$acc parallel loop
        do k = 31, 40\ndo j = 1, 3000\ndo i = 1, 3000\nt = u(i,j,k-9)\nu(i,j,k) = t + 1
        end do\nend do\nend do\nend do\nend",
    );
    let foreseen = forecast(&request);
    let found = foreseen.fault().unwrap();
    let facts = &found.facts;
    assert_eq!((found.code, found.span.line.number), (Code::Race, 8));
    assert_eq!(
        (
            facts.element.as_ref().unwrap().text.as_str(),
            facts.step,
            facts.other_line.unwrap().number
        ),
        ("u(1,1,31)", Some(1), 9)
    );
}

#[test]
fn one_collision_late_in_a_long_scatter_is_found() {
    let ran = run(&fortran(
        "integer, parameter :: n = 300000\ninteger :: a(n), to(n)
        to = [(i, i = 1, n)]; to(n) = 5
        !$acc parallel loop\ndo i = 1, n\na(to(i)) = i\nend do\nend",
    ));
    assert_eq!(faults(&ran), [(6, Code::Race)]);
}

#[test]
fn a_read_that_does_not_wait_finds_the_old_values() {
    let ran = run(&fortran(
        "integer :: a(100), b(100)\na = 1; b = 0\n!$acc data copy(a, b)
        !$acc kernels async(1)\na = a + 1\n!$acc end kernels
        !$acc kernels async(2)\nb = a\n!$acc end kernels
        !$acc update self(a(1:10))\nprint *, a(5)
        !$acc update self(a(11:)) async(1)\nprint *, a(50)
        !$acc wait\nprint *, a(50)\n!$acc end data\nprint *, a(5), b(5)\nend",
    ));
    assert_eq!(numbers(&ran.stdout), [1, 1, 2, 2, 1]);
    assert_eq!(faults(&ran), [8, 10, 13].map(|line| (line, Code::UnorderedAccess)));
}

/// The chunks overlap by one element, and both give it the same value.
#[test]
fn a_read_finds_its_own_queues_write_whatever_another_queue_is_doing() {
    let ran = run(&fortran(
        "integer :: a(61)\n!$acc data create(a)\ndo k = 0, 2
        !$acc parallel loop async(k)\ndo i = 20*k + 1, 20*k + 21\na(i) = i\nend do
        !$acc update self(a(20*k+1:20*k+21)) async(k)\nend do
        !$acc wait\n!$acc end data\nprint *, a\nend",
    ));
    assert_eq!(numbers(&ran.stdout), Vec::from_iter(1..=61));
    assert!(faults(&ran).contains(&(6, Code::UnorderedAccess)));
}

#[test]
fn rows_that_are_nests_of_their_own_still_race_with_each_other() {
    let program = |shift: &str| {
        run(&fortran(&format!(
            "real :: u(200,60)\nu = 1\n!$acc parallel loop\ndo j = 2, 59
            do i = 2 + {shift}, 199, 2
            left = u(i-1,j)
            u(i,j) = left + u(i,j-1) + u(i,j+1)
            end do\nend do\nprint *, u(9,9)\nend"
        )))
    };
    assert_eq!(faults(&program("mod(j, 2)")), []);
    // Only row 50 has its neighbours' colour.
    assert_eq!(faults(&program("mod(j + j/50 - j/51, 2)")), [(7, Code::Race)]);
}

/// `a` holds 1 to 8 in each of three columns, and `s` starts as 10.
#[test]
fn a_reduction_combines_the_threads_copies_with_the_operator_that_it_names() {
    let (across, down) = ("do j = 1, 3", "do i = 1, 8");
    let (most, sum) = ("s = max(s, a(i,j))", "s = s + a(i,j)");
    let skipping = "s = max(s, a(i,j))\nif (i > 2) cycle\ns = max(s, 5)";
    for (outer, inner, update, close, expected) in [
        ("!$acc parallel loop reduction(+:s)", "", most, "", 10 + 3 * 8),
        ("!$acc kernels loop reduction(+:s) collapse(2)", "", most, "", 10 + 3 * 36),
        ("!$acc parallel loop reduction(+:s)", "!$acc loop reduction(+:s)", most, "", 10 + 3 * 36),
        ("!$acc parallel reduction(max:s)\n!$acc loop", "", sum, "!$acc end parallel", 10),
        ("!$acc parallel loop reduction(*:s)", "", sum, "", 10 * 37 * 37 * 37),
        ("!$acc parallel loop reduction(+:s) collapse(2)", "", skipping, "", 10 + 3 * 43),
        ("!$acc parallel loop reduction(+:s) if(s < 0)", "", most, "", 10),
        ("!$omp target teams distribute parallel do reduction(+:s)", "", most, "", 10 + 3 * 8),
        ("!$omp parallel do reduction(+:s) num_threads(2)", "", most, "", 10 + 2 * 8),
        (
            "!$omp parallel num_threads(2)\n!$omp do reduction(+:s)",
            "",
            most,
            "!$omp end parallel",
            26,
        ),
        (
            "!$omp parallel num_threads(2) reduction(+:s)\n!$omp do",
            "",
            most,
            "!$omp end parallel",
            26,
        ),
    ] {
        let request = fortran(&format!(
            "integer :: a(8,3), s\ns = 10\n{across}\n{down}\na(i,j) = i\nend do\nend do
            {outer}\n{across}\n{inner}\n{down}\n{update}\nend do\nend do\n{close}\nprint *, s\nend"
        ));
        for ran in [run(&request), run_plainly(&request), run(&standard(request.clone()))] {
            let codes = Vec::from_iter(faults(&ran).into_iter().map(|(_, code)| code));
            let seen = (numbers(&ran.stdout), codes);
            assert_eq!(seen, (vec![expected], vec![Code::WrongReduction]), "{outer} {inner}");
        }
    }
}
