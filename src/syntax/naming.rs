//! What a file's name says of it, and what name suits its text.

use super::c::Dialect;
use super::{Language, fortran, language};
use crate::ir::SourceFile;

impl Language {
    /// `None` for data. A header is in the language of the program that includes it.
    pub fn of_file(sources: &[SourceFile], file: usize) -> Option<Language> {
        let is_header = matches!(&*extension(&sources[file].name), "h" | "hpp" | "cuh" | "inc");
        let compiled = language::sources(sources);
        compiled.iter().find(|it| is_header || it.number as usize == file).map(|it| it.language)
    }

    pub fn name(self) -> &'static str {
        if self == Language::C { "C" } else { "Fortran" }
    }

    pub fn extension(self) -> &'static str {
        if self == Language::C { "c" } else { "f90" }
    }

    /// Judged by its words, since it may not parse.
    pub fn is_cuda(self, text: &str) -> bool {
        match self {
            Language::C => Dialect::of_text(text) == Dialect::Cuda,
            Language::Fortran => fortran::mentions_cuda(text),
        }
    }

    /// The extension that a compiler needs, if the language's plain one will not do for this text.
    pub fn dialect_extension(self, text: &str) -> Option<&'static str> {
        match self {
            Language::C => {
                Some(Dialect::of_text(text)).filter(|it| it.is_cpp()).map(Dialect::extension)
            }
            Language::Fortran => self.is_cuda(text).then_some("cuf"),
        }
    }
}

/// By its name, or else by its words.
pub fn is_cuda(file: &SourceFile) -> bool {
    matches!(&*extension(&file.name), "cu" | "cuh" | "cuf")
        || [Language::C, Language::Fortran].iter().any(|it| it.is_cuda(&file.text))
}

/// A program's files have no folders, so a path counts only by its last part.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn extension(name: &str) -> String {
    name[stem(name).len()..].trim_start_matches('.').to_ascii_lowercase()
}

/// What the text calls itself: in Fortran, its main program or else its first unit.
pub fn suggested_stem(text: &str, language: Language) -> Option<String> {
    let units = if language == Language::C { Vec::new() } else { fortran::parse(0, text).units };
    let main = units.iter().find(|unit| unit.header.kind == fortran::tree::UnitKind::Program);
    let unit = main.or(units.first()).filter(|unit| !unit.opening.bytes().is_empty())?;
    Some(unit.header.name.key.to_string())
}
