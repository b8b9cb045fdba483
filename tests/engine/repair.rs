//! One-click fixes and "Fix it for me", judged by running what they leave.

use crate::api::{c, faults, file, fortran, program, run, standard};
use two_kitchens::ir::SourceFile;
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::repair::{self, Ending, Plan};
use two_kitchens::simulator::{Example, Request};
use two_kitchens::syntax::Directives;

fn changes(old: &[SourceFile], new: &[SourceFile]) -> Vec<String> {
    repair::changed_lines(old, new).iter().map(|it| format!("{} {}", it.sign(), it.text)).collect()
}

#[track_caller]
fn assert_right(request: &Request, sources: &[SourceFile]) {
    let mended = run(&Request { sources: sources.to_vec(), ..request.clone() });
    let serial = run(&Request { directives: Directives::Ignored, ..request.clone() });
    assert_eq!((faults(&mended), mended.stdout), (vec![], serial.stdout), "{}", sources[0].text);
}

/// What the first finding's fix changes.
#[track_caller]
fn fix(request: &Request) -> Vec<String> {
    let fixes = repair::fixes(request, &mut Wasmtime::hasty());
    assert_right(request, &fixes[0].step.sources);
    changes(&request.sources, &fixes[0].step.sources)
}

/// With the copies before it and after each step.
fn plan(request: &Request) -> (Plan, Vec<u64>) {
    let plan = repair::plan(request, &mut Wasmtime::hasty());
    let standings = plan.start.into_iter().chain(plan.steps.iter().map(|step| step.standing));
    let copies = standings.map(|it| it.copies.count).collect();
    (plan, copies)
}

#[test]
fn a_solver_that_a_region_alone_leaves_wrong_ends_right_and_resident() {
    let example = Example::all().into_iter().find(|it| it.file == "plate.f90").unwrap();
    let request = example.request().with_knob("n", 12).with_knob("nsteps", 10);
    let (plan, copies) = plan(&request);
    assert_eq!((copies, &plan.ending), (vec![20, 30, 4, 2, 2], &Ending::Done));
    plan.steps.iter().for_each(|step| assert_right(&request, &step.sources));
    let warning = plan.steps[1].moves[1].cause.as_deref().unwrap();
    assert!(warning.contains("4 copies, but a wrong answer"), "{warning}");
    assert_eq!(
        changes(&request.sources, &plan.steps[3].sources),
        [
            "+ !$acc data copy(u) create(w)",
            "- !$acc parallel loop collapse(2) copy(u) create(w)",
            "+ !$acc parallel loop collapse(2) present(u, w)",
            "+ !$acc kernels",
            "+ !$acc end kernels",
            "+ !$acc end data",
        ]
    );
}

#[test]
fn a_frame_that_the_small_run_never_reaches_still_gets_its_update() {
    let request = c("#include <stdio.h>
#include <stdlib.h>
void grow(int n, double *v) {
  #pragma omp target teams distribute parallel for map(tofrom: v[0:n])
  for (int i = 0; i < n; i++) v[i] += i;
}
int main(void) {
  const int n = 8, steps = 900;
  double *x = calloc(n, sizeof(double));
  for (int step = 1; step <= steps; step++) {
    grow(n, x);
    if (step % 300 == 0) printf(\"%g\\n\", x[3]);
  }
}
");
    let (plan, copies) = plan(&request);
    assert_eq!(copies, [1800, 5, 4]);
    assert_right(&request, &plan.steps[1].sources);
    assert_eq!(
        changes(&request.sources, &plan.steps[1].sources),
        [
            "+ #pragma omp target data map(to: x[0:n])",
            "+ {",
            "+ #pragma omp target update from(x[0:n]) if(step % 300 == 0)",
            "+ }",
        ]
    );
}

#[test]
fn a_fix_changes_the_directive_that_is_to_blame() {
    let truth = |name| standard(file(&format!("tests/ground-truth/{name}")));
    for (name, written) in [
        ("c_subarray_short.c", "+ #pragma acc update self(edge[0:len])"),
        ("partly_present.f90", "+ !$acc data copy(row)"),
        ("pointer_swap.c", "+ #pragma acc data copy(now[0:N]) copyout(next[0:N])"),
        ("pointer_without_length.c", "+ #pragma acc parallel loop copy(x[0:100])"),
        ("update_absent.f90", "- !$acc update self(area)"),
    ] {
        assert_eq!(fix(&truth(name)).last().unwrap(), written);
    }
}

#[test]
fn openmp_gets_its_own_words() {
    let program = |body: &str| {
        fortran(&format!(
            "integer :: a(64), i, s, t\na = 1\ns = 0\n{body}\nprint *, a(64), s\nend\n"
        ))
    };
    let offload = "!$omp target teams distribute parallel do";
    let looping =
        |head: &str, body: &str| program(&format!("{head}\ndo i = 2, 64\n{body}\nend do"));
    assert_eq!(
        fix(&looping(&format!("{offload} map(to: a)"), "a(i) = i"))[1],
        format!("+ {offload} map(tofrom: a)")
    );
    assert_eq!(
        fix(&looping(&format!("{offload} collapse(1) map(a)"), "a(i) = a(i-1) + 1"))[1..],
        ["+ !$omp target map(a)", "+ !$omp end target"]
    );
    assert_eq!(
        fix(&looping("!$omp parallel do", "s = max(s, i)"))[1],
        "+ !$omp parallel do reduction(max:s)"
    );
    assert_eq!(
        fix(&looping("!$omp parallel do", "t = 2*i\na(i) = t"))[1],
        "+ !$omp parallel do private(t)"
    );
    let queued = format!("{offload} map(a) nowait\ndo i = 1, 64\na(i) = i\nend do");
    assert_eq!(fix(&program(&queued)), ["+ !$omp taskwait"]);
}

#[test]
fn a_reduction_goes_on_every_loop_that_holds_the_update() {
    let request = standard(fortran(
        "s = 1\n!$acc parallel loop\ndo j = 1, 3\n!$acc loop\ndo i = 1, 2\ns = s*j\nend do\nend do\nprint *, s\nend\n",
    ));
    let added = Vec::from_iter(fix(&request).into_iter().filter(|it| it.starts_with('+')));
    assert_eq!(added, ["+ !$acc parallel loop reduction(*:s)", "+ !$acc loop reduction(*:s)"]);
}

#[test]
fn a_loop_that_its_fault_keeps_from_ending_is_mended_all_the_same() {
    let request = fortran(
        "real :: a(1)\na = 0\n!$acc data copy(a)\ndo while (a(1) < 3)\n!$acc kernels\na = a + 1\n\
         !$acc end kernels\nend do\n!$acc end data\nprint *, a\nend\n",
    );
    assert_eq!(fix(&request), ["+ !$acc update self(a)"]);
}

#[test]
fn what_cannot_be_mended_is_left_alone_and_named() {
    let (stuck, _) = plan(&fortran(
        "real :: a(4)\n!$acc kernels\ndo i = 1, 5\na(i) = 1\nend do\n!$acc end kernels\nend\n",
    ));
    assert!(
        stuck.steps.is_empty() && stuck.ending.to_string().contains("is 5, outside"),
        "{stuck:?}"
    );
    assert_eq!(plan(&fortran("print *, (1\nend\n")).0.ending, Ending::Rejected);
    assert_eq!(plan(&fortran("print *, 1\nend\n")).0.ending, Ending::NotOffloaded);
    let huge = "real, allocatable :: a(:)\nallocate(a(2000000000))\n!$acc kernels\na = 1\n!$acc end kernels\nend\n";
    assert_eq!(plan(&fortran(huge)).0.ending, Ending::TooLong);
}

#[test]
fn cuda_gets_a_barrier_and_never_a_directive() {
    let text = "#include <stdio.h>
__global__ void total(int *out) {
  __shared__ int part[128];
  int t = threadIdx.x;
  part[t] = t;
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (t < half) {
      part[t] += part[t + half];
    }
  }
  if (t == 0) *out = part[0];
}
int main() {
  int *out;
  cudaMallocManaged(&out, sizeof(int));
  total<<<1, 128>>>(out);
  printf(\"%d\\n\", *out);
}
";
    let request = program(&[("total.cu", text)]);
    let (plan, _) = plan(&request);
    let sources = plan.steps.last().unwrap().sources.clone();
    assert_eq!(
        changes(&request.sources, &sources),
        ["+ __syncthreads();", "+ cudaDeviceSynchronize();"]
    );
    assert_eq!(
        (plan.ending, &*run(&Request { sources, ..request }).stdout),
        (Ending::Cuda, "8128\n")
    );
}

#[test]
fn an_accumulator_that_was_made_private_is_found_and_reduced() {
    for head in ["!$acc parallel loop", "!$omp parallel do"] {
        let request = fortran(&format!(
            "k = 0\n{head} private(k)\ndo i = 1, 9\nk = k + i\nend do\nprint *, k\nend\n"
        ));
        assert_eq!(fix(&request)[1], format!("+ {head} reduction(+:k)"));
    }
}

#[test]
fn a_read_two_calls_down_gets_its_update_where_the_array_has_a_length() {
    let request = c("#include <stdio.h>
void put(int *row) { printf(\"%d\\n\", row[1]); }
void show(int *table) { put(table); }
int main(void) {
  int a[4] = {0};
  #pragma acc data copyin(a)
  {
    for (int step = 1; step < 9; step++) {
      #pragma acc parallel loop
      for (int i = 0; i < 4; i++) a[i] += i;
      if (step == 4) {
        show(a);
      }
    }
  }
}
");
    assert_eq!(fix(&request), ["+ #pragma acc update self(a)"]);
}

#[test]
fn a_reduction_gets_the_operator_that_its_loop_uses() {
    for directive in ["acc parallel loop", "omp parallel for", "omp target teams loop"] {
        let request = c(&format!(
            "int main(void) {{
  double top = 0, sum = 0;
  #pragma {directive} reduction(+:top, sum)
  for (int i = 0; i < 99; i++) {{
    top = i > top ? i : top;
    sum += i;
  }}
  printf(\"%g %g\", top, sum);
}}"
        ));
        assert_eq!(
            fix(&request)[1],
            format!("+ #pragma {directive} reduction(+:sum) reduction(max:top)")
        );
    }
}

#[test]
fn a_long_solver_that_no_forecast_follows_loses_only_its_idle_copies() {
    let request = file("tools/bench/typed/tide.f90");
    let (plan, copies) = plan(&request);
    assert_eq!((copies, &plan.ending), (vec![16, 15, 14, 13], &Ending::Done));
    let last = changes(&request.sources, &plan.steps[2].sources).pop().unwrap();
    assert!(last.contains("copy(dye)") && last.contains("create(fx, fy, work)"), "{last}");
}

#[test]
fn a_long_solver_has_a_size_at_which_it_can_be_compared() {
    use two_kitchens::simulator::{Knobs, compared_size, forecast};
    let (request, executor) = (file("tools/bench/typed/tide.f90"), &mut Wasmtime::hasty());
    let full = forecast(&request, executor);
    let mut knobs = Knobs::default().carried_to(&full.knobs);
    knobs.cast(&full, &request);
    let small = compared_size(&request, &knobs, &full, executor).unwrap();
    assert!(small.size().unwrap().value < 200, "{small:?}");
}
