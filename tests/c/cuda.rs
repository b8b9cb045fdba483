//! CUDA C. The programs in `cuda/` check their own results.

use super::{program, programs_in};
use crate::api::{counts, faults, forecast, run};
use two_kitchens::ir::{Code, Severity};
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::{Coverage, Status, compare};

#[test]
fn programs_pass_their_own_checks() {
    for request in programs_in("cuda") {
        let (name, ran) = (&request.sources[0].name, run(&request));
        let seen = (ran.status, ran.stdout.as_str(), faults(&ran));
        assert_eq!(seen, (Status::Finished, "passed\n", vec![]), "{name}: {:#?}", ran.findings);
        assert_eq!(faults(&forecast(&request)), [], "{name}");
    }
}

const KERNEL: &str = "__global__ void k(float *x) { x[threadIdx.x] = 1; }";

/// A line outside `main`, a line inside it, and words that the one finding must have.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("", "k(d);", "must say how many threads"),
    ("", "k<<1, 2>>(d);", "three chevrons"),
    ("", "k<<<1, 2>>(d);", "not closed by three"),
    ("", "k<<<1, 2, 3, 4, 5>>>(d);", "up to four values"),
    ("", "k<<<1, d>>>(d);", "a count or a `dim3`"),
    ("", "k<<<1, 2>>>;", "the kernel's arguments"),
    ("", "k<<<1, 2>>>(d, 3);", "takes 1 arguments, not 2"),
    ("", "double *e; k<<<1, 2>>>(e);", "`double *`, where it takes `float *`"),
    ("void f(float *x) {}", "f<<<1, 2>>>(d);", "not a kernel"),
    ("__global__ int f() { return 1; }", "", "must return `void`"),
    ("__global__ __device__ void f() {}", "", "Keep `__global__` alone"),
    ("__global__ void f(std::vector<int> v) {}", "", "v.data()"),
    ("__global__ void f(float *x) { k(x); }", "", "Mark `k` `__device__`"),
    ("__device__ int f() { return 1; }", "f();", "the host cannot call it"),
    ("int f() { return 1; } __global__ void g() { f(); }", "", "`f` is a host function"),
    (
        "int f() { return 1; } __host__ __device__ int g() { return f(); } __global__ void h() { g(); }",
        "",
        "so `g` cannot",
    ),
    ("__global__ void f(int *x) { *x = rand(); }", "", "`rand` is the host's"),
    ("__global__ void f(int *x) { *x = atoi(\"1\"); }", "", "`atoi` is the host's"),
    ("__global__ void f(int *x) { *x = std::min(1, 2); }", "", "Leave out `std::`"),
    ("__global__ void f() { std::cout << 1; }", "", "print with `printf`"),
    ("__global__ void f(float *x) { cudaFree(x); }", "", "`cudaFree` is the host's"),
    ("void f(float *x) { x[threadIdx.x] = 1; }", "", "If `f` is a kernel"),
    ("", "__syncthreads();", "cudaDeviceSynchronize"),
    ("", "__shared__ float s[4];", "only on the device"),
    ("", "__device__ int n;", "outside every function"),
    ("int n; __global__ void f(int *x) { *x = n; }", "", "in the host's memory"),
    ("__device__ int n;", "n = 1;", "cudaMemcpyToSymbol"),
    ("__constant__ int c[2]; __global__ void f() { c[0] = 1; }", "", "only be read"),
    ("__constant__ int c;", "cudaMemcpyToSymbol(&c, d, 4);", "with no `&`"),
    ("__global__ void f(int n) { __shared__ float s[n]; }", "", "extern __shared__"),
    ("__global__ void f() { __shared__ int s = 0; }", "", "cannot give it a value"),
    ("__global__ void f() { threadIdx.x = 0; }", "", "cannot be assigned"),
    ("__global__ void f(int *x) { *x = threadidx.x; }", "", "Did you mean `threadIdx`"),
    ("__global__ void f(int *x) { atomicAdd(*x, 1); }", "", "Put `&`"),
    ("__global__ void f(float *x) { atomicMax(x, 1); }", "", "no `atomicMax` for `float`"),
    ("__global__ void f() { int n = 0; atomicAdd(&n, 1); }", "", "one thread's own"),
    ("", "cudaMalloc((void **)d, 8);", "Write `&d`"),
    ("", "cudaMemCpy(d, d, 8, cudaMemcpyDefault);", "Did you mean `cudaMemcpy`"),
    ("", "cudaMemcpy(d, d, 8);", "takes 4 arguments"),
    ("", "float x; cudaMemcpy(x, d, 4, cudaMemcpyDeviceToHost);", "Write `&x`"),
    ("", "double t; cudaEventElapsedTime(&t, 0, 0);", "`float t`"),
    ("template <class T> void f(T a, T b) {}", "f(1, 2.0);", "do not settle"),
    ("void f(int &n) {}", "f(1);", "needs a variable"),
    ("", "float2 a, b; a + b;", "No `+` is defined"),
];

const REFUSALS: &[(&str, &str, &str)] = &[
    ("#include <thrust/sort.h>", "", "Thrust"),
    ("#include <curand_kernel.h>", "", "cuRAND"),
    ("#include <cooperative_groups.h>", "", "cooperative groups"),
    ("#include <cuda_fp16.h>", "", "Half precision"),
    ("", "cublasHandle_t handle;", "cuBLAS"),
    ("", "cudaGraph_t graph;", "A CUDA graph"),
    ("texture<float, 2> picture;", "", "Texture memory"),
    ("", "cudaMemcpyPeer(d, 0, d, 1, 8);", "More than one GPU"),
    ("", "cudaIpcCloseMemHandle(d);", "`cudaIpcCloseMemHandle`"),
    ("class Timer { int n; };", "", "A C++ class"),
    ("struct Timer { void start() {} };", "", "A C++ class"),
    ("struct Timer { int n; Timer(int m) : n(m) {} };", "", "A C++ class"),
    ("template <class T> struct Pair { T a; };", "", "A C++ class"),
    ("", "auto f = [](int n) { return n; };", "A lambda"),
    ("", "if (int n = 1) {}", "A declaration in a condition"),
    ("auto f(int n) { return n; }", "", "`auto`"),
    ("", "try {} catch (...) {}", "An exception"),
    ("", "std::string name;", "`std::string`"),
    ("", "std::map<int, int> counts;", "`std::map`"),
    ("void f(const std::string &name) {}", "", "`std::string`"),
    ("", "std::vector<int> v; v.erase(v.begin());", "erase"),
    ("__global__ void f(float *x) { k<<<1, 1>>>(x); }", "", "dynamic parallelism"),
];

#[test]
fn mistakes_are_explained_and_refusals_named_before_anything_runs() {
    for (cases, is_refusal) in [(MISTAKES, false), (REFUSALS, true)] {
        for (outside, inside, words) in cases {
            let text = format!("{KERNEL}\n{outside}\nint main() {{ float *d;\n{inside}\n}}");
            let ran = run(&program(&[("test.cu", &text)]));
            let [fault] = &ran.findings[..] else { panic!("{text}\n{:#?}", ran.findings) };
            let said = format!("{} {}", fault.message, fault.hint.as_deref().unwrap());
            assert!(said.contains(words), "{text}\n{said}");
            let seen = (ran.status, fault.span.line.number, fault.code == Code::NotSimulated);
            assert_eq!(
                seen,
                (Status::Rejected, if inside.is_empty() { 2 } else { 4 }, is_refusal),
                "{text}"
            );
        }
    }
}

#[test]
fn cuda_is_known_by_its_words_and_links_with_c_and_cpp() {
    let main = "int main() { float *d, x; cudaMalloc(&d, 4); k<<<1, 1>>>(d);\n\
                cudaMemcpy(&x, d, 4, cudaMemcpyDeviceToHost); std::cout << x; cudaFree(d); }";
    for name in ["pasted", "saved.c"] {
        assert_eq!(run(&program(&[(name, &format!("{KERNEL}\n{main}"))])).stdout, "1", "{name}");
    }
    let header = "const int N = 3;\nstruct Span { int first, last; };\nint width(Span span, int step = 1);\n\
                  inline int twice(int n) { return 2 * n; }\nextern \"C\" int from_c(int n);";
    let ran = run(&program(&[
        ("span.cuh", header),
        (
            "main.cu",
            "#include \"span.cuh\"\nint main() { printf(\"%d\", from_c(width({1, twice(N)}))); }",
        ),
        (
            "span.cpp",
            "#include \"span.cuh\"\nint width(Span span, int step) { return (span.last - span.first) / step; }",
        ),
        ("plain.c", "int from_c(int new) { return new + 10; }"),
    ]));
    assert_eq!(ran.stdout, "15", "{:?}", ran.findings);
}

#[test]
fn a_forecast_sees_through_vectors_shapes_and_swaps() {
    let text = "constexpr int N = 1000, STEPS = 30;
__global__ void shift(const float *u, float *w, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) w[i] = u[i] + 1;
}
int main() {
  std::vector<float> host(N, 1);
  float *u, *w;
  cudaMalloc(&u, N * sizeof(float)), cudaMalloc(&w, N * sizeof(float));
  cudaMemcpy(u, &host[0], host.size() * sizeof(float), cudaMemcpyHostToDevice);
  for (int step = 0; step < STEPS; step++) {
    dim3 threads(128), blocks((N + threads.x - 1) / threads.x);
    shift<<<blocks, threads>>>(u, w, host.size());
    std::swap(u, w);
  }
  cudaMemcpy(host.data(), u, N * sizeof(float), cudaMemcpyDeviceToHost);
  std::cout << std::setw(4) << host.back() << std::endl;
  cudaFree(u), cudaFree(w);
}";
    let request = program(&[("test.cu", text)]);
    let ran = run(&request);
    assert_eq!((ran.stdout.as_str(), counts(&ran)), ("  31\n", [30, 1, 4000, 1, 4000]));
    let large = forecast(&request.with_knob("N", 1 << 28).with_knob("STEPS", 1_000_000));
    assert_eq!((counts(&large), faults(&large)), ([1_000_000, 1, 1 << 30, 1, 1 << 30], vec![]));
    assert_eq!(large.coverage, Coverage::Complete);
}

#[test]
fn there_is_no_run_on_the_cpu_to_compare_with() {
    let main = "int main() { float *d; cudaMalloc(&d, 4); k<<<1, 1>>>(d); }";
    let (cuda, plain) = (format!("{KERNEL}\n{main}"), "int main() {}");
    for (text, is_compared) in [(&*cuda, false), (plain, true)] {
        let compared = compare(&program(&[("pasted", text)]), &mut Wasmtime::default(), "d");
        assert_eq!(compared.is_some(), is_compared);
    }
}

/// `a`, `b` and `c` are set on the host, and have the twins `d_a`, `d_b` and `d_c` once sent.
fn with_three_arrays(statements: &str) -> two_kitchens::simulator::Request {
    let text = format!(
        "const int n = 256;
#define SEND(x, from) cudaMemcpy(x, from, n * 4, cudaMemcpyHostToDevice)
#define FETCH(x, from) cudaMemcpy(x, from, n * 4, cudaMemcpyDeviceToHost)
#define SHOW(x) printf(\"%g\", x[3])
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define GO <<<2, 128>>>
__global__ void copy(float *to, float *from) {{ to[I] = from[I] + 1; }}
__global__ void both(float *x, float *y, float *from) {{ x[I] = from[I] + 1; y[I] = from[I] * 2; }}
__global__ void add(float *to, float *from) {{ to[I] += from[I]; }}
__global__ void fold(float *to, float *x) {{ x[I] *= 2; __syncthreads(); to[I] = x[I ^ 1]; }}
__global__ void shift(float *x) {{ x[I] = x[I % 250 + 6]; }}
__global__ void tile(float *x) {{ __shared__ float s[128]; s[I % 128] = 1; x[I] = s[0]; }}
int main() {{
  float a[n], b[n], c[n], *d_a, *d_b, *d_c;
  for (int i = 0; i < n; i++) a[i] = i, b[i] = c[i] = 0;
  cudaMalloc(&d_a, n * 4), cudaMalloc(&d_b, n * 4), cudaMalloc(&d_c, n * 4);
  SEND(d_a, a);
  {statements};
  cudaFree(d_a), cudaFree(d_b), cudaFree(d_c);
}}"
    );
    program(&[("test.cu", &text)])
}

#[test]
fn a_result_is_lost_if_another_array_comes_back_in_its_place_and_scratch_space_is_not() {
    use Severity::{Error, Warning};
    let two = "SEND(d_b, b); SEND(d_c, c); both GO(d_b, d_c, d_a); FETCH(b, d_b)";
    let there_and_back = "for (int k = 0; k < 50; k++) { copy GO(d_b, d_a); copy GO(d_a, d_b); }";
    for (statements, expected) in [
        (
            &*format!("{two}; SHOW(b); SHOW(c)"),
            Some((Warning, "in d_c never comes back, although")),
        ),
        ("copy GO(d_c, d_a); FETCH(c, d_a); SHOW(c)", Some((Warning, "copies back d_a, which no"))),
        ("SEND(d_b, b); add GO(d_b, d_a); FETCH(b, d_a); SHOW(b)", Some((Warning, "in d_b never"))),
        ("SEND(d_b, b); add GO(d_b, d_a); FETCH(a, d_a); SHOW(b)", Some((Error, "reads b on the"))),
        (
            &format!("copy GO(d_b, d_a); FETCH(c, d_a); SHOW(c); {there_and_back}"),
            Some((Severity::Advice, "Nothing comes back")),
        ),
        (&format!("{two}; SHOW(b)"), None),
        (&format!("{two}; SHOW(c); FETCH(c, d_c); SHOW(c)"), None),
        (&format!("{two}; FETCH(a, d_c); SHOW(c)"), None),
        (&format!("{two}; c[3] += 1; SHOW(c)"), None),
        ("copy GO(d_b, d_a); copy GO(d_c, d_b); FETCH(c, d_c); FETCH(b, d_a); SHOW(a)", None),
        ("copy GO(d_b, d_a); copy GO(d_c, d_b); FETCH(a, d_a); FETCH(c, d_c); SHOW(c)", None),
        ("fold GO(d_c, d_a); FETCH(c, d_c); SHOW(a)", None),
        (&format!("SEND(d_b, a); {there_and_back}; FETCH(c, d_a); SHOW(a)"), None),
        (&format!("{there_and_back}; FETCH(c, d_b); SHOW(a)"), None),
        (
            "cudaMemcpy(d_b, d_a, n * 4, cudaMemcpyDeviceToDevice);
             copy GO(d_a, d_b); copy GO(d_b, d_a); FETCH(c, d_b); SHOW(a)",
            None,
        ),
    ] {
        let request = with_three_arrays(statements);
        for outcome in [run(&request), forecast(&request)] {
            let found = &outcome.findings;
            let seen = Vec::from_iter(found.iter().map(|it| (it.code, it.severity)));
            let due = Vec::from_iter(expected.map(|(severity, _)| (Code::LostResult, severity)));
            assert_eq!(seen, due, "{statements}: {found:#?}");
            assert!(expected.is_none_or(|it| found[0].message.contains(it.1)), "{found:#?}");
        }
    }
}

#[test]
fn a_findings_element_is_pictured_in_its_arrays_twin_if_there_is_one() {
    for (statements, expected) in [
        ("shift GO(d_a); FETCH(a, d_a)", Some("a")),
        ("copy GO(d_b, d_a); shift GO(d_b); FETCH(b, d_b)", None),
        ("tile GO(d_a); FETCH(a, d_a)", None),
    ] {
        let ran = run(&with_three_arrays(statements));
        let element = ran.fault().unwrap().facts.element.as_ref().unwrap();
        let array = ran.arrays.iter().find(|it| it.plane_of(element) == Some(0));
        assert_eq!(array.map(|it| &*it.name), expected, "{statements}");
    }
}
