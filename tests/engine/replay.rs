//! Replays: how directives' loops become threads, and what the warps then do.

use crate::api::{self, fortran};
use two_kitchens::codegen::Mode;
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::Request;
use two_kitchens::trace::{Focus, Gap, Sample, StepKind, Verb, WarpCounts};

/// `body` works on `n` x `n` doubles `a` and `b`, and on integers `pick` that count down from `n`.
fn program(n: u32, body: &str) -> Request {
    fortran(&format!(
        "program p
integer, parameter :: n = {n}
real(8), allocatable :: a(:,:), b(:,:)
integer, allocatable :: pick(:)
integer :: i, j, k, m, total
allocate(a(n,n), b(n,n), pick(n))
a = 1; b = 2; total = 0; m = 3
do i = 1, n
  pick(i) = n + 1 - i
end do
!$acc data copy(a, b, pick)
{body}
!$acc end data
print *, a(1,1), total
end"
    ))
}

fn nest(n: u32, directive: &str, inner: &str, statement: &str) -> Request {
    program(
        n,
        &format!("{directive}\ndo j = 1, n\n{inner}\ndo i = 1, n\n{statement}\nend do\nend do"),
    )
}

fn sample_in(mode: Mode, request: &Request) -> Sample {
    let focus = Focus { touches: Some("a".into()), ..Focus::default() };
    let outcome = request.replayed(&focus, mode, &mut Wasmtime::default());
    outcome.sample().unwrap_or_else(|| panic!("{:?}", outcome.findings)).clone()
}

fn sample(request: &Request) -> Sample {
    sample_in(Mode::Run, request)
}

fn schedule(sample: &Sample) -> Vec<&str> {
    sample.schedule.iter().flatten().map(|(_, clauses)| &clauses[..]).collect()
}

#[test]
fn every_schedule_writes_each_element_once() {
    #[rustfmt::skip]
    let cases: [(&str, &str, &[&str], u64, u64); 11] = [
        ("!$acc parallel loop", "", &["gang", "vector(128)"], 50, 128),
        ("!$acc parallel loop", "!$acc loop seq", &["gang, vector(128)"], 1, 128),
        ("!$acc parallel loop collapse(2)", "", &["gang, vector(128) collapse(2)"], 20, 128),
        ("!$acc parallel loop tile(16,4)", "", &["gang, vector(64) tile(16,4)"], 4 * 13, 64),
        ("!$acc parallel loop tile(8,8) vector_length(32)", "", &["gang, vector(32) tile(8,8)"], 49, 32),
        ("!$acc parallel loop num_gangs(m + 4) vector_length(32)", "!$acc loop vector", &["gang", "vector(32)"], 7, 32),
        ("!$acc parallel loop gang worker", "!$acc loop vector", &["gang, worker(4)", "vector(32)"], 13, 128),
        ("!$acc kernels loop", "", &["gang, vector(128) collapse(2)"], 20, 128),
        ("!$acc serial loop", "", &[], 1, 1),
        ("!$omp target teams distribute", "", &["gang"], 50, 1),
        ("!$omp target teams distribute thread_limit(64)", "!$omp parallel do", &["gang", "vector(64)"], 50, 64),
    ];
    for (outer, inner, listed, blocks, threads) in cases {
        let sample = sample(&nest(50, outer, inner, "a(i,j) = b(i,j)"));
        assert_eq!(schedule(&sample), listed, "{outer}");
        assert_eq!(
            (sample.shape.block_count(), sample.shape.block_size()),
            (blocks, threads),
            "{outer}"
        );
        let touches = sample.touches.unwrap();
        let counts = [1, 2].map(|hits| touches.count(-9999..9999, hits));
        assert_eq!(
            (touches.is_whole, counts, touches.missed(2500).count()),
            (true, [2500, 0], 0),
            "{outer}"
        );
    }
}

#[test]
fn a_tile_s_first_size_runs_along_the_innermost_loop() {
    let touches =
        sample(&nest(64, "!$acc parallel loop tile(16,4)", "", "a(i,j) = 0")).touches.unwrap();
    let threads = [0, 15, 64, 16, 4 * 64].map(|element| touches.at(element).unwrap().0);
    assert_eq!(threads, [0, 15, 16, 64, 4 * 64]);
}

fn sectors_a_write(counts: WarpCounts) -> f64 {
    counts.writes.sectors / counts.writes.count
}

#[test]
fn only_kernels_may_reorder_loops_to_follow_memory() {
    let swapped = |directive| sample(&nest(128, directive, "", "a(j,i) = 0")).counts;
    assert_eq!(sectors_a_write(swapped("!$acc parallel loop collapse(2)")), 32.0);
    assert_eq!(sectors_a_write(swapped("!$acc kernels loop")), 8.0);
}

#[test]
fn a_loop_that_carries_a_value_stays_in_one_thread() {
    let sample = sample(&nest(64, "!$acc kernels loop", "", "if (i > 1) a(i,j) = a(i-1,j)"));
    assert_eq!(schedule(&sample), ["gang, vector(128)"]);
    assert_eq!(sectors_a_write(sample.counts), 32.0);
}

#[test]
fn a_forecast_replays_as_the_run_does_until_it_needs_an_array_s_value() {
    let both = |statement| {
        let request = nest(128, "!$acc parallel loop collapse(2)", "", statement);
        (sample(&request), sample_in(Mode::Forecast, &request))
    };
    let (ran, foreseen) = both("if (mod(i, 4) == 0) a(i,j) = b(j,i)");
    assert_eq!(Sample { is_foreseen: true, ..ran }, foreseen);

    let (ran, foreseen) = both("a(pick(i),j) = 0");
    assert_eq!((ran.counts.gap, ran.touches.unwrap().at(0)), (None, Some((127, 1))));
    assert_eq!((foreseen.counts.gap, foreseen.counts.writes.count), (Some(Gap::Unknown), 0.0));
    let touches = foreseen.touches.unwrap();
    assert_eq!((touches.is_whole, touches.idle_threads()), (false, 0));
}

#[test]
fn a_branch_splits_the_lanes_and_a_loop_keeps_the_longest_going() {
    let body = "do k = 1, mod(i - 1, 4)\nif (k == 2) cycle\na(i,j) = k\nend do";
    let sample = sample(&nest(32, "!$acc parallel loop collapse(2)", "", body));
    let writes = sample.warps[0].steps.iter().filter_map(|step| match &step.kind {
        StepKind::Access(request) if request.verb == Verb::Write => Some(step.active),
        _ => None,
    });
    assert_eq!(Vec::from_iter(writes), [0xeeee_eeee, 0x8888_8888]);
}

#[test]
fn atomics_on_one_scalar_all_queue_and_their_tickets_differ() {
    let body = "!$acc atomic capture\ntotal = total + 1\nk = total\n!$acc end atomic\na(mod(k-1,n)+1,(k-1)/n+1) = 0";
    let sample = sample(&nest(32, "!$acc parallel loop collapse(2) copy(total)", "", body));
    assert_eq!((sample.counts.atomics, sample.counts.hottest), (128.0, 128.0));
    assert_eq!([1, 2].map(|hits| sample.touches.as_ref().unwrap().count(0..1024, hits)), [1024, 0]);
}

#[test]
fn lanes_combine_a_reduction_before_the_gang_branches_on_it() {
    let body = "!$acc parallel loop gang private(k)
do j = 1, n
k = 0
!$acc loop vector reduction(+:k)
do i = 1, n
k = k + pick(i)
end do
if (k == n*(n+1)/2) a(1,j) = 0
end do";
    assert_eq!(sample(&program(40, body)).touches.unwrap().count(0..1600, 1), 40);
}

#[test]
fn an_endless_kernel_ends_its_replay() {
    let request = nest(8, "!$acc serial loop", "", "do while (n > 0)\nend do");
    assert_eq!(sample_in(Mode::Forecast, &request).counts.gap, Some(Gap::Budget));
}

#[test]
fn a_table_of_rows_is_one_array() {
    let text = "#include <stdlib.h>
int main(void) {
  double **a = malloc(20*sizeof(double *));
  for (int i = 0; i < 20; i++) a[i] = malloc(50*sizeof(double));
  #pragma acc parallel loop collapse(2) copyout(a[0:20][0:50])
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 50; j++) a[i][j] = 0;
}";
    let sample = sample(&api::c(text));
    let touches = sample.touches.unwrap();
    assert_eq!(sample.arrays[touches.array].element_name(51), "a[1][1]");
    assert_eq!((touches.count(0..1000, 1), touches.idle_threads()), (1000, 24));
}

/// Where each thread writes shows what it computed, and the real run must agree.
#[test]
fn shuffles_votes_shared_memory_and_recursion_give_what_the_run_gives() {
    let text = r#"#include <stdio.h>
__device__ int steps(int n) { return n < 2 ? 0 : 1 + steps(n/2) + n % 2; }
__global__ void k(int *a) {
  __shared__ int s[64];
  int t = threadIdx.x, own[2] = {t, 63 - t};
  s[t] = steps(t);
  __syncthreads();
  int v = s[own[1]] + __shfl_down_sync(~0u, t, 3, 16) + __shfl_xor_sync(~0u, t, 5);
  v += __shfl_up_sync(~0u, t, 2) + __popc(__ballot_sync(~0u, t % 3 == 0));
  a[t*256 + v] = 1;
}
int main(void) {
  static int h[64*256];
  int *a;
  cudaMalloc(&a, sizeof h);
  cudaMemset(a, 0, sizeof h);
  k<<<1, 64>>>(a);
  cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 64*256; i++) if (h[i]) printf("%d ", i);
}"#;
    let request = api::program(&[("together.cu", text)]);
    let ran = crate::api::run(&request);
    let written = Vec::from_iter(ran.stdout.split_whitespace().map(|it| it.parse().unwrap()));
    let runs = sample(&request).touches.unwrap().runs;
    let replayed: Vec<i64> =
        runs.iter().flat_map(|it| it.element..it.element + it.length as i64).collect();
    assert_eq!((written.len(), written), (64, replayed), "{:?}", ran.findings);
}
