//! Seeded C whose loops are no one nest: rows that repeat from step to step until something changes,
//! and subscripts that come from data. The runtime's short cuts must change nothing that is seen.

use crate::api::{c, faults, flops, forecast, run, run_plainly};
use crate::gcc;
use crate::random::{Random, seeds};
use two_kitchens::ir::Code;
use two_kitchens::simulator::{Outcome, Status};
use two_kitchens::trace::{Op, OpKind, ops};

const ROWS: &str = "for (int j = 1; j < N - 1; j++)";

fn program(steps: usize, clauses: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>
#include <stdlib.h>
#define N 36
int main(void) {{
  double *a = calloc(N * N, 8), *b = calloc(N * N, 8), *fresh = malloc(N * N * 8), *t;
  double **r = malloc(N * 8), **s = malloc(N * 8), bins[N] = {{0}}, sum = 0;
  int *at = malloc(N * N * 4);
  for (int j = 0; j < N; j++) {{
    r[j] = malloc(N * 8), s[j] = malloc(N * 8);
    for (int i = 0; i < N; i++) {{
      r[j][i] = s[j][i] = a[j * N + i] = (i * i + 3 * j) % 17;
      at[j * N + i] = (j * N + i) * 5 % (N * N);
    }}
  }}
#pragma acc data copyin(at[0:N*N], r[0:N][0:N]) copy(s[0:N][0:N], bins) {clauses}
  for (int step = 0; step < {steps}; step++) {{
{body}  }}
#pragma acc wait
  for (int p = 0; p < N * N; p++) sum += (a[p] + 2 * b[p] + s[p / N][p % N] + bins[p % N]) * (p % 7);
  printf(\"%.17g\\n\", sum);
}}"
    )
}

fn statement(random: &mut Random) -> String {
    let end =
        random.pick(&["N - 1", "N - 1 - j % 3", "N - 1 - step / 4 % 2", "N - (j == step) - 1"]);
    let along = format!("for (int i = 1; i < {end}; i++)");
    let slip = random.pick(&["0", "0", "(step == 7) * N", "-(step == 9)"]);
    let (to, from) = random.pick(&[("a", "b"), ("b", "a"), ("fresh", "a"), ("b", "fresh")]);
    let work = match random.below(15) {
        0 => format!("{ROWS} {along} s[j][i] = (r[j - 1][i] + r[j][i + 1] + s[j][i]) / 3;"),
        1 => format!("{ROWS} {along} r[j][i] = s[j][i];"),
        2 => format!(
            "{ROWS} for (int i = 1 + (j + step) % 2; i < N - 1; i += 2)
              a[j * N + i] = (a[j * N + i - 1] + a[j * N + i + N]) / 2;"
        ),
        3 => format!("{ROWS} {along} {to}[j * N + i] = {from}[(j + 9) % N * N + i] + 1;"),
        4 => format!("{ROWS} {along} {to}[(j + step / 3) % N * N + i] = {from}[j * N + i];"),
        5 => format!("for (int p = 0; p < N * N; p++) {to}[p] = 1 + {from}[at[p] + {slip}];"),
        6 => format!("for (int p = step; p < N * N; p++) {to}[at[p] + {slip}] = {from}[at[p]];"),
        7 => format!(
            "for (int p = 0; p < N * N; p++) {{
#pragma acc atomic
              bins[at[p] % N + {slip}] += 1; }}"
        ),
        8 => format!(
            "{ROWS} {{ double own = 0;
              for (int k = at[j] % 5; k < at[j + 1]; k++) own += {from}[at[k]];
              {to}[j] = own / 200; }}"
        ),
        10 => format!(
            "for (int p = 0; p < N * N; p++) {{ int n = N - {}, j = p / n, i = {};
              if (j > 0 && i > 0 && i < n - 1) {to}[j * n + i] = {from}[p - n + {slip}] + i; }}",
            random.pick(&["0", "step % 2", "18"]),
            random.pick(&["p % n", "p - j * n"]),
        ),
        11 => format!(
            "{ROWS} {{ double f = a[j * N + step] / 8;
              for (int i = step + {}; i < N; i++) a[j * N + i] -= f * a[i] / 16; }}",
            random.below(2)
        ),
        12 => format!(
            "for (int p = 0; p < N * N; p++) if ({from}[p] > step) {to}[p] = at[p] / (at[p] % 2 * 3 - 1);"
        ),
        9 => return "t = a, a = b, b = t;\n".into(),
        _ => {
            let (side, every) = (random.pick(&["self", "device"]), 1 + random.below(6));
            let part = random.pick(&["a[0:N*N]", "b[0:N*N]", "a[5*N:N]", "fresh[0:9*N]"]);
            return format!("#pragma acc update {side}({part}) if(step % {every} == 0)\n");
        }
    };
    match random.below(6) {
        0 => format!("{work}\n"),
        1 => format!("#pragma acc parallel loop async(1)\n{work}\n#pragma acc wait\n"),
        _ => format!("#pragma acc parallel loop\n{work}\n"),
    }
}

#[test]
fn fast_code_and_plain_code_agree() {
    for seed in seeds(24) {
        let random = &mut Random::new(seed);
        let body: String = (0..1 + random.below(4)).map(|_| statement(random)).collect();
        let kind = random.pick(&["copy", "copy", "copyin", "copyout"]);
        let text = program(12, &format!("copy(a[0:N*N]) {kind}(b[0:N*N], fresh[0:N*N])"), &body);
        let (fast, plain) = (run(&c(&text)), run_plainly(&c(&text)));
        assert_eq!(fast.status, Status::Finished, "seed {seed}: {:?}\n{text}", fast.findings);
        // A race has more than one right answer.
        let races = |it| faults(it).iter().any(|it| it.1 == Code::Race);
        if races(&plain) && races(&fast) {
            continue;
        }
        assert_eq!(
            (&fast.stdout, faults(&fast), flops(&fast)),
            (&plain.stdout, faults(&plain), flops(&plain)),
            "seed {seed}:\n{text}"
        );
    }
}

#[test]
fn rows_cost_the_same_in_every_step() {
    let kernels = |outcome: &Outcome| -> Vec<Op> {
        ops(&outcome.trace.nodes)
            .filter(|it| matches!(it.kind, OpKind::Kernel(_)))
            .cloned()
            .collect()
    };
    let body = format!(
        "#pragma acc parallel loop
        {ROWS} for (int i = j % 3; i < N - j / 9; i++) b[j * N + i] += a[j * N + i] / 2;\n"
    );
    let request = c(&program(9, "copy(a[0:N*N], b[0:N*N])", &body));
    let (ran, foreseen) = (kernels(&run(&request)), kernels(&forecast(&request)));
    assert_eq!(ran.len(), 9);
    assert_eq!(ran, foreseen);
}

#[test]
fn a_grid_walked_with_one_index_prints_what_gcc_prints() {
    let forms = [
        ("int p = 0; p < n * m; p++", "p / n", "p % n"),
        ("size_t p = 0; p < (size_t)n * m; p++", "p / n", "p - j * n"),
        ("int p = 1; p <= n * m; p++", "(p - 1) / n", "(p - 1) % n"),
        ("int p = 0; p < n * m - 3; p++", "p / n", "p % n"),
        ("int p = -n; p < n * m; p++", "p / n", "p % n"),
        ("int p = 0; p < n * m; p++", "p / n", "p % m"),
    ];
    let loops = forms.map(|(head, row, column)| {
        format!(
            "for ({head}) {{ int j = {row}, i = {column};
              if (j < 1 || i < 1) continue;
              b[j * n + i] += a[(j - 1) * n + i - 1] * 3 + j - 2 * i; }}
            for (int k = 0; k < 2000; k++) sum = (sum * 31 + b[k]) % 1000003;
            printf(\"%ld\\n\", sum);\n"
        )
    });
    let request = c(&format!(
        "#include <stdio.h>
        int a[2000], b[2000];
        int main(void) {{
          long sum = 0;
          for (int k = 0; k < 2000; k++) a[k] = k * k % 101;
          for (int n = 3, m = 7; n < 60; n += 13, m += 2) {{ {} }}
        }}",
        loops.concat()
    ));
    let ran = run(&request);
    assert_eq!(faults(&ran), []);
    assert_eq!(ran.stdout, gcc::output("one-index", &request.sources[0], &["-w"]));
}

#[test]
fn a_column_clears_only_the_columns_beside_it_of_a_race() {
    let faults_from = |first: &str| {
        let body = format!(
            "#pragma acc parallel loop collapse(2)
            {ROWS} for (int i = {first}; i < N; i++) a[j * N + i] += a[j * N + 5];\n"
        );
        let request = c(&program(1, "copy(a[0:N*N])", &body));
        Vec::from_iter(faults(&run(&request)).into_iter().map(|(_, code)| code))
    };
    assert_eq!(faults_from("6"), []);
    assert_eq!(faults_from("5"), [Code::Race]);
}

#[test]
fn a_guarded_stencil_races_with_work_on_another_queue() {
    let body = "#pragma acc parallel loop collapse(2) async(1)
        for (int j = 0; j < N; j++) for (int i = 0; i < N; i++)
          if (j > 0 && i > 0) b[j * N + i] = a[j * N + i - N] + 1;
        #pragma acc wait if(step != 5)
        #pragma acc parallel loop
        for (int p = 0; p < N * N; p++) a[p] = b[p] / 2;\n";
    let faults_in = |steps| faults(&run(&c(&program(steps, "copy(a[0:N*N], b[0:N*N])", body))));
    assert_eq!(faults_in(5), []);
    assert_eq!(faults_in(7), [(22, Code::UnorderedAccess)]);
}

#[test]
fn local_memory_in_a_loop_is_still_checked() {
    let faults_of = |body: &str| {
        let text = format!(
            "typedef struct {{ double x, y; }} point;
            int main(void) {{ double sum = 0, all[64];
              #pragma acc parallel loop reduction(+:sum) copyout(all)
              for (int i = 0; i < 64; i++) {{ {body} all[i] = i; }} }}"
        );
        Vec::from_iter(faults(&run(&c(&text))).into_iter().map(|(_, code)| code))
    };
    assert_eq!(faults_of("point p; p.x = i; p.y = 1; sum += p.x * p.y;"), []);
    assert_eq!(faults_of("point p; p.x = i; sum += p.x * p.y;"), [Code::UnsetRead]);
    assert_eq!(faults_of("double v[3]; for (int k = 0; k < 3; k++) v[k] += i;"), [Code::UnsetRead]);
    assert_eq!(faults_of("double v[3] = {0}; sum += v[3];"), [Code::OutOfBounds]);
    assert_eq!(faults_of("double v[3] = {0}; sum += v[i / 21];"), [Code::OutOfBounds]);
    let shared = "point p = {0};\n#pragma acc loop vector\nfor (int k = 0; k < 64; k++) p.x += k;";
    assert_eq!(faults_of(shared), [Code::Race]);
}

#[test]
fn local_memory_is_new_in_each_iteration_and_gone_after_it() {
    let codes = |before: &str, body: &str| {
        let text = format!(
            "{before}
            int main(void) {{ double sum = 0, *kept = &sum, *list[9];
              for (int i = 0; i < 9; i++) {{ {body} }} }}"
        );
        Vec::from_iter(faults(&run(&c(&text))).into_iter().map(|(_, code)| code))
    };
    let fill = "double v[3]; for (int k = 0; k < 3; k++) v[k] = i;";
    assert_eq!(codes("", &format!("{fill} sum += v[i % 3];")), []);
    let once = "double v[3]; for (int k = 0; k < 3; k++) if (i == 0) v[k] = 1; sum += v[i % 3];";
    assert_eq!(codes("", once), [Code::UnsetRead]);
    assert_eq!(
        codes("", "double v[3]; for (int k = i; k < 3; k++) v[k] = 1; sum += v[i % 3];"),
        [Code::UnsetRead]
    );
    for dangling in [
        "double x = i; sum += *kept; kept = &x;",
        "double *p; { double x = i; p = &x; } sum += *p;",
        &format!("{fill} list[i] = v; sum += *list[0];"),
    ] {
        assert_eq!(codes("", dangling), [Code::Runtime], "{dangling}");
    }
    let count = "void count(int *bins) {
        #pragma omp parallel for
        for (int k = 0; k < 999; k++) bins[k % 4]++; }";
    assert_eq!(codes(count, "int bins[4] = {0}; count(bins);"), [Code::Race]);
    let reduced = count.replace("for\n", "for reduction(+:bins[0:4])\n");
    assert_eq!(codes(&reduced, "int bins[4] = {0}; count(bins);"), []);
}

#[test]
fn each_iteration_of_a_racing_loop_has_its_own_local_memory() {
    let ran = run(&c("double o[99];
        int main(void) {
          #pragma acc parallel loop
          for (int i = 1; i < 99; i++) { double w[3]; for (int k = 0; k < 3; k++) w[k] = o[i - 1] + k; o[i] = w[i % 3]; }
        }"));
    assert_eq!((ran.status, faults(&ran)), (Status::Finished, vec![(4, Code::Race)]));
}
