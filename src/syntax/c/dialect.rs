//! Whether a file is C, C++ or CUDA.

use super::lexer::{self, TokenKind};
use crate::ir::SourceFile;
use crate::syntax::naming::extension;
use crate::syntax::words::words_in;

/// Each takes in the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    #[default]
    C,
    Cpp,
    Cuda,
}

impl Dialect {
    pub fn is_cpp(self) -> bool {
        self != Dialect::C
    }

    /// CUDA is CUDA under any name, and a header is in the dialect of the sources beside it.
    pub fn of_file(sources: &[SourceFile], file: usize) -> Dialect {
        let own = |file: &SourceFile| match (&*extension(&file.name), Self::of_text(&file.text)) {
            ("cu" | "cuh", _) | (_, Dialect::Cuda) => Dialect::Cuda,
            ("cc" | "cpp" | "cxx" | "hpp", _) => Dialect::Cpp,
            ("c", _) => Dialect::C,
            (_, by_text) => by_text,
        };
        match &*extension(&sources[file].name) {
            "h" => sources.iter().map(own).max().unwrap_or_default(),
            _ => own(&sources[file]),
        }
    }

    /// By the words outside its comments and strings.
    pub fn of_text(text: &str) -> Dialect {
        let says = |word: &str| match word {
            "__global__"
            | "__device__"
            | "cuda_runtime"
            | "cudaMalloc"
            | "cudaMallocManaged"
            | "cudaGetDeviceCount"
            | "cudaGetDeviceProperties" => Dialect::Cuda,
            "iostream" | "cstdio" | "nullptr" | "constexpr" | "static_cast" => Dialect::Cpp,
            _ => Dialect::C,
        };
        let words = words_in(text);
        if words.map(says).all(|it| it == Dialect::C) {
            return Dialect::C;
        }
        let names = lexer::tokens(0, text).into_iter().filter(|it| it.kind == TokenKind::Name);
        names.map(|it| says(&it.text)).max().unwrap_or_default()
    }

    pub fn extension(self) -> &'static str {
        match self {
            Dialect::C => "c",
            Dialect::Cpp => "cpp",
            Dialect::Cuda => "cu",
        }
    }
}
