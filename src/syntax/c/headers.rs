//! The standard headers, and the libraries that are known but not simulated.
//!
//! A header holds only macros and types. The library's functions need no declaration, which is
//! why a program with a missing `#include` still runs.

use super::Dialect;
use crate::ir::{Code, Diagnostic, Span, Type};
use crate::syntax::cuda::{Field, NAME_BYTES, PROPERTIES};
use crate::syntax::words::has_word;

macro_rules! headers {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../static/include/", $name)))),*]
    };
}

const HEADERS: &[(&str, &str)] = headers!(
    "stddef.h" "stdint.h" "stdbool.h" "stdio.h" "stdlib.h" "assert.h" "float.h" "inttypes.h"
    "limits.h" "math.h" "time.h" "openacc.h" "omp.h" "unistd.h" "errno.h" "png.h" "complex.h"
);
const CPP_HEADERS: &[(&str, &str)] = headers!("cplusplus.h" "cuda_runtime.h");

/// Headers that define nothing beyond what another does.
const ALIASES: [(&str, &str); 9] = [
    ("stdint.h", "nvToolsExt.h nvtx3/nvToolsExt.h"),
    ("stddef.h", "string.h strings.h memory.h ctype.h stdarg.h setjmp.h fenv.h"),
    ("stdlib.h", "malloc.h alloca.h sys/types.h sys/stat.h fcntl.h signal.h"),
    ("unistd.h", "getopt.h"),
    ("time.h", "sys/time.h sys/times.h sys/resource.h"),
    ("math.h", "accelmath.h"),
    ("openacc.h", "accel.h"),
    (
        "cplusplus.h",
        "iostream iomanip vector algorithm numeric utility chrono limits string fstream sstream \
         random memory functional iterator stdexcept type_traits array new ostream ratio",
    ),
    (
        "cuda_runtime.h",
        "cuda.h cuda_runtime_api.h cuda_profiler_api.h device_launch_parameters.h \
         device_functions.h device_atomic_functions.h vector_types.h driver_types.h \
         math_functions.h vector_functions.h",
    ),
];

/// Each library, with what its names and headers start with.
const LIBRARIES: &[(&str, &str)] = &[
    ("MPI", "MPI_ mpi.h"),
    ("cuBLAS", "cublas CUBLAS"),
    ("cuRAND", "curand CURAND openacc_curand"),
    ("cuFFT", "cufft CUFFT"),
    ("cuSPARSE", "cusparse CUSPARSE"),
    ("cuSOLVER", "cusolver CUSOLVER"),
    ("cuDNN", "cudnn CUDNN"),
    ("Thrust", "thrust"),
    ("CUB", "cub:: cub/"),
    ("The cooperative groups library", "cooperative_groups cudaLaunchCooperative"),
    ("A CUDA graph", "cudaGraph cudaStreamBeginCapture cudaStreamEndCapture"),
    (
        "Texture memory",
        "tex1D tex2D tex3D cudaTexture cudaSurface cudaArray cudaMallocArray cudaBindTexture \
         cudaCreateTexture cudaCreateChannel cudaChannelFormat cudaResourceDesc",
    ),
    ("More than one GPU", "cudaMemcpyPeer cudaDeviceEnablePeer cudaDeviceCanAccessPeer nccl"),
    ("Half precision", "__half __float2half __nv_bfloat cuda_fp16 cuda_bf16"),
    ("A tensor core", "mma.h wmma:: nvcuda"),
    ("Inline assembly", "__asm"),
    ("The device's cycle counter", "clock64"),
    ("POSIX threading", "pthread"),
    ("An OpenMP lock", "omp_lock_ omp_nest_lock_"),
    ("A function with a variable number of arguments", "va_"),
    ("Complex arithmetic", "_Complex creal cimag cuComplex cuDoubleComplex"),
];

const CPP_WORDS: &str = "class template typename namespace using new delete std cout cerr operator \
                         constexpr static_cast reinterpret_cast nullptr";
/// The parts of C++'s library that are most often used with no `std::`, and are not simulated.
const CPP_LIBRARY: &str = "string ofstream ifstream fstream ostream stringstream ostringstream \
                           unique_ptr shared_ptr mt19937 random_device default_random_engine";

pub fn built_in(name: &str, dialect: Dialect) -> Option<&'static str> {
    let find = |name: &str| {
        let alias = ALIASES.iter().find(|(_, others)| has_word(others, name));
        let name = alias.map_or(name, |alias| alias.0);
        let mut headers = HEADERS.iter().chain(CPP_HEADERS.iter().filter(|_| dialect.is_cpp()));
        headers.find(|header| header.0 == name).map(|header| header.1)
    };
    let of_c = || name.strip_prefix('c').filter(|_| dialect.is_cpp());
    find(name).or_else(|| find(&format!("{}.h", of_c()?)))
}

/// The definition of `cudaDeviceProp`.
pub fn device_properties() -> String {
    let member = |field: &Field| {
        let ty = if field.ty == Type::I64 { "size_t" } else { "int" };
        let length = field.length().map(|length| format!("[{length}]"));
        format!("{ty} {}{};", field.name, length.unwrap_or_default())
    };
    let members: String = PROPERTIES.iter().map(member).collect();
    format!("struct cudaDeviceProp {{ char name[{NAME_BYTES}]; {members} }};")
}

/// The refusal for a name or header that belongs to something that is not simulated.
pub fn refusal(name: &str, span: Span, dialect: Dialect) -> Option<Diagnostic> {
    let owns = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
    let library = LIBRARIES.iter().find(|library| owns(library.1)).map(|library| library.0);
    let what = match (library, name) {
        (Some(library), _) => library,
        _ if !dialect.is_cpp() => return has_word(CPP_WORDS, name).then(|| is_cpp(name, span)),
        (_, "class" | "this" | "virtual" | "public" | "private") => return Some(class(span)),
        (_, "try" | "catch" | "throw") => "An exception",
        (_, "texture") => "Texture memory",
        (_, "asm") => "Inline assembly",
        _ => return None,
    };
    Some(not_simulated(span, what, &format!("`{name}` belongs to it.")))
}

/// The same for a name that nothing declares.
pub fn unknown(name: &str, span: Span, dialect: Dialect) -> Option<Diagnostic> {
    let is_standard = name.starts_with("std::") || has_word(CPP_LIBRARY, name);
    let hint = "Of C++'s library, `vector`, `cout`, `chrono` and the plain algorithms are.";
    refusal(name, span, dialect).or_else(|| {
        (is_standard && dialect.is_cpp()).then(|| not_simulated(span, &format!("`{name}`"), hint))
    })
}

pub fn is_cpp(what: &str, span: Span) -> Diagnostic {
    let message = format!("`{what}` is C++, and is not simulated in a C file.");
    Diagnostic::error(Code::NotSimulated, span, message)
        .with_hint("End the file's name with `.cpp`, or with `.cu` for CUDA.")
}

pub fn class(span: Span) -> Diagnostic {
    not_simulated(span, "A C++ class", "Use a plain `struct`, and functions outside it.")
}

pub fn not_simulated(span: Span, what: &str, hint: &str) -> Diagnostic {
    crate::syntax::refusal::not_simulated(span, what).with_hint(hint)
}

/// The hint for an unknown name that a standard header defines.
pub fn include_hint(name: &str) -> Option<String> {
    let (as_macro, as_type) = (format!("#define {name} "), format!(" {name};"));
    let defines = |text: &str| text.contains(&as_macro) || text.contains(&as_type);
    let (header, _) = HEADERS.iter().find(|header| name.len() > 2 && defines(header.1))?;
    Some(format!("Add `#include <{header}>`."))
}
