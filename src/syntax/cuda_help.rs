//! Completion and hover help for CUDA's own words, in either language.

use super::Language;
use super::directive::help::Help;
use crate::syntax::words::is_name_letter;

const HELP: &str = include_str!("../../static/cuda-help.txt");
/// Shorter beginnings are most often the whole of a variable's name.
const FEWEST_LETTERS: usize = 3;

/// What could stand in place of the word that `before` ends in.
pub fn completions(before: &str, language: Language) -> Vec<Help> {
    let typed = &before[before.trim_end_matches(is_name_letter).len()..].to_ascii_lowercase();
    let is_wanted =
        (typed.len() >= FEWEST_LETTERS || typed.starts_with("__")) && is_code(before, language);
    let fits = |it: &Help| is_wanted && it.words.to_ascii_lowercase().starts_with(typed);
    let found: Vec<Help> = entries(language).filter(fits).collect();
    // After a whole word, or a variable that only starts like one, Enter must start a new line.
    let is_common =
        ["block", "blocks", "thread", "threads", "grid", "dim", "warp"].contains(&&**typed);
    if is_common || found.iter().any(|it| it.words.len() == typed.len()) {
        Vec::new()
    } else {
        found
    }
}

/// Explains the word at the place between `before` and `after`.
pub fn explanation(before: &str, after: &str, language: Language) -> Option<Help> {
    let around = |test: fn(char) -> bool| {
        let end = after.len() - after.trim_start_matches(test).len();
        [&before[before.trim_end_matches(test).len()..], &after[..end]].concat()
    };
    let is_chevrons =
        ["<<<", ">>>"].iter().any(|it| around(|it| it == '<' || it == '>').ends_with(it));
    let word = if is_chevrons { "<<<blocks, threads>>>".into() } else { around(is_name_letter) };
    let is_it = |it: &Help| {
        it.words == word || (language == Language::Fortran && it.words.eq_ignore_ascii_case(&word))
    };
    entries(language).find(is_it).filter(|_| is_code(before, language))
}

/// Whether its last line ends outside comments and strings.
fn is_code(before: &str, language: Language) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    !line.contains(if language == Language::C { "//" } else { "!" })
        && line.matches('"').count().is_multiple_of(2)
}

fn entries(language: Language) -> impl Iterator<Item = Help> {
    let is_own = move |it: &&str| {
        it.split_once(']').is_some_and(|it| it.0 == "Both" || it.0 == language.name())
    };
    let lines = HELP.split("\n[").filter(is_own).flat_map(str::lines);
    lines.filter_map(|line| line.split_once(" = ")).flat_map(|(keys, meaning)| {
        keys.split("; ").map(move |key| match key.strip_suffix("()") {
            Some(words) => Help { words: words.into(), suffix: "()", meaning },
            None => Help { words: key.into(), suffix: "", meaning },
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_completed_only_in_code_and_only_once_it_is_begun() {
        let offered = |before| -> Vec<String> {
            completions(before, Language::C).into_iter().map(|it| it.words).collect()
        };
        assert_eq!(offered("int i = threadi"), ["threadIdx"]);
        assert_eq!(offered("__gl"), ["__global__"]);
        for before in ["c", "// cudaMal", "puts(\"cudaMal", "cudaMalloc", "int block"] {
            assert_eq!(offered(before), [""; 0], "{before}");
        }
    }

    #[test]
    fn an_index_is_explained_in_its_own_language() {
        let meaning =
            |before, after, language| explanation(before, after, language).map(|it| it.meaning);
        assert!(meaning("i = thread", "Idx.x", Language::C).unwrap().contains("from 0"));
        assert!(meaning("i = thread", "idx%x", Language::Fortran).unwrap().contains("from 1"));
        assert!(meaning("add<", "<<1, 2>>>(x);", Language::C).unwrap().contains("Launches"));
        assert_eq!(meaning("i = thread", "idx.x", Language::C), None);
    }
}
