//! A wrapped fragment runs, and prints what GCC's build of it prints.

use crate::api::{self, faults, forecast, run};
use crate::gcc;
use two_kitchens::simulator::{Example, Request};
use two_kitchens::syntax::Language;
use two_kitchens::syntax::fragment::wrap;

/// What is expected of each fragment, and its text.
fn fragments() -> impl Iterator<Item = (&'static str, &'static str)> {
    let entries = include_str!("fragments.txt").split("\n--- ").skip(1);
    entries.map(|entry| entry.split_once('\n').unwrap())
}

fn wrapped(text: &str) -> Option<String> {
    wrap(text, Language::of_text(text))
}

fn request(text: &str) -> Request {
    let name = format!("fragment.{}", Language::of_text(text).extension());
    api::program(&[(&name, text)])
}

/// Each supplied size gets a small value of its own, so that two that are mixed up show.
fn shrunk(program: &str) -> String {
    let mut sizes = 20..;
    let lines = program.lines().map(|line| match line.split_once(" 100") {
        Some((start, rest)) if rest.chars().all(|it| it == '0' || it == ';') => {
            format!("{start} {}{}\n", sizes.next().unwrap(), rest.trim_start_matches('0'))
        }
        _ => format!("{line}\n"),
    });
    lines.collect()
}

#[test]
fn wrapped_fragments_run() {
    for (expected, fragment) in fragments() {
        let program = wrapped(fragment).expect(fragment);
        let mut own = program.lines().map(str::trim);
        assert!(fragment.lines().all(|line| own.any(|it| it == line.trim())), "{program}");
        let small = request(&shrunk(&program));
        let outcome = run(&small);
        if let Some(code) = expected.strip_prefix("fault ") {
            let found: Vec<_> = faults(&outcome).iter().map(|it| format!("{:?}", it.1)).collect();
            assert!(found.iter().any(|it| it == code), "{found:?}\n{program}");
            continue;
        }
        for text in expected.split(" | ") {
            let holds = text
                .strip_prefix("not ")
                .map_or(program.contains(text), |it| !program.contains(it));
            assert!(holds, "{text}\n{program}");
        }
        assert_eq!(faults(&outcome), [], "{program}\n{:?}", outcome.findings);
        assert_eq!(faults(&forecast(&request(&program))), [], "{program}");
        let theirs = gcc::output("fragments", &small.sources[0], &["-lm"]);
        let [ours, theirs] =
            [&outcome.stdout, &theirs].map(|it| it.split_whitespace().collect::<Vec<_>>());
        let agree = |(a, b): (&&str, &&str)| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a - b).abs() <= 1e-5 * b.abs(),
            _ => a == b,
        };
        assert!(
            ours.len() == theirs.len() && ours.iter().zip(&theirs).all(agree),
            "{ours:?}\n{theirs:?}\n{program}"
        );
        assert_eq!(wrapped(&program), None);
    }
}

#[test]
fn pasted_text_gives_the_same_wrapper_with_its_own_line_endings() {
    for (_, fragment) in fragments().filter(|(_, fragment)| fragment.contains('\n')) {
        let pasted = format!("\u{feff}{}\r\n\u{a0}", fragment.replace('\n', "\r\n"));
        assert_eq!(wrapped(&pasted), wrapped(fragment).map(|it| it.replace('\n', "\r\n")));
    }
}

#[test]
fn programs_modules_and_prose_are_left_alone() {
    let others = [
        "",
        "! a comment",
        "Explain why this is slow.",
        "x = 1\nend",
        "module m\nend module",
        "program p\nx = 1",
    ];
    for text in Example::all().iter().map(|it| &*it.text).chain(others) {
        assert_eq!(wrapped(text), None, "{text}");
    }
}

#[test]
fn no_part_of_a_fragment_panics() {
    for (_, fragment) in fragments() {
        for (cut, _) in fragment.char_indices().step_by(23) {
            for part in [&fragment[..cut], &fragment[cut..]] {
                assert!(wrapped(part).is_none_or(
                    |program| program.contains("Supplied") || program.contains("Yours")
                ));
            }
        }
    }
}

/// CUDA kernels, each with its checksum at a side of 64. The C inputs are 1 or 2, then 2 or 3, in bands of
/// `cells/8 + 1`. The Fortran inputs are 1, then 2.
const KERNELS: [(&str, f64); 7] = [
    (
        "// adds, see main.cu\n__global__ void add(const float *__restrict__ a, const float *b, float *c, int n)\n{\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) c[i] = a[i] + b[i];\n}",
        3.0 * 64.0 + 2.0 * 28.0,
    ),
    (
        "__device__ double twice(double x) { return 2*x; }\n__global__ void scale(double *x) {\n  int i = blockIdx.x*blockDim.x + threadIdx.x;\n  if (i < N) x[i] = twice(x[i]);\n}",
        2.0 * (64.0 + 28.0),
    ),
    (
        "__global__ void total(float *x, float *sum, int n) {\n  int i = blockIdx.x*blockDim.x + threadIdx.x;\n  if (i < n) atomicAdd(sum, x[i]);\n}",
        64.0 + 28.0,
    ),
    (
        "#define TILE 32\n__global__ void turn(float *in, float *out, int width) {\n  __shared__ float tile[TILE][TILE + 1];\n  int x = blockIdx.x*TILE + threadIdx.x, y = blockIdx.y*TILE + threadIdx.y;\n  tile[threadIdx.y][threadIdx.x] = in[y*width + x];\n  __syncthreads();\n  out[(blockIdx.x*TILE + threadIdx.y)*width + blockIdx.y*TILE + threadIdx.x] = tile[threadIdx.x][threadIdx.y];\n}",
        4096.0 + 2044.0,
    ),
    (
        "__global__ void flip(int *d, int n) {\n  extern __shared__ int s[];\n  int t = threadIdx.x;\n  if (t < n) s[t] = d[t];\n  __syncthreads();\n  if (t < n) d[t] = s[n - t - 1];\n}",
        64.0 + 28.0,
    ),
    (
        "attributes(global) subroutine saxpy(n, a, x, y)\n  integer, value :: n\n  real, value :: a\n  real :: x(n), y(n)\n  integer :: i\n  i = (blockIdx%x - 1)*blockDim%x + threadIdx%x\n  if (i <= n) y(i) = a*x(i) + y(i)\nend subroutine saxpy",
        64.0 * 2.1,
    ),
    (
        "module ops\ncontains\n  attributes(global) subroutine bump(a, b)\n    integer :: a(:,:)\n    integer, value :: b\n    integer :: i, j\n    i = (blockIdx%x - 1)*blockDim%x + threadIdx%x\n    j = (blockIdx%y - 1)*blockDim%y + threadIdx%y\n    a(i,j) = a(i,j) + b\n  end subroutine\nend module ops",
        4096.0 * 65.0,
    ),
];

#[test]
fn a_kernel_alone_is_launched_over_its_arrays() {
    for (kernel, checksum) in KERNELS {
        let language = Language::of_text(kernel);
        let program = wrap(kernel, language).expect(kernel);
        assert_eq!(wrap(&program, language), None, "{program}");
        let (name, extent) =
            if language == Language::C { ("a.cu", "EXTENT") } else { ("a.cuf", "extent") };
        let knobs = [(extent.into(), 64)].into();
        let outcome = run(&Request { knobs, ..api::program(&[(name, &program)]) });
        assert_eq!(faults(&outcome), [], "{program}\n{:?}", outcome.findings);
        assert!(!program.contains("cudaMemcpy(c_d"), "only inputs are copied in");
        let printed: f64 = outcome.stdout.split_whitespace().last().unwrap().parse().unwrap();
        assert!((printed - checksum).abs() < 1e-3, "{printed}, not {checksum}\n{program}");
    }
}
