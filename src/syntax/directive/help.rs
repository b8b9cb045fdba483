//! Completion and hover help, from the grammars. Half-typed text is the normal input, so this
//! reads words and brackets rather than a parse tree.

use super::parse::{DirectiveRule, Grammar, Shape};
use super::{DirectiveKind, OPENACC, OPENMP, Reach, Role, Standard};
use crate::syntax::Language;
use crate::syntax::text::plain;
use crate::syntax::words::is_name_letter;

const HELP: &str = include_str!("../../../static/directive-help.txt");
const MAP_TYPES: [&str; 6] = ["to", "from", "tofrom", "alloc", "release", "delete"];

#[derive(Clone, Debug, PartialEq)]
pub struct Help {
    pub words: String,
    /// What must follow the words, such as `()`.
    pub suffix: &'static str,
    pub meaning: &'static str,
}

/// Where in a directive some text ends.
struct Place {
    grammar: &'static Grammar,
    language: Language,
    /// The words after the sentinel that are outside all brackets, without any `end`.
    words: Vec<String>,
    is_end: bool,
    /// What has been written inside the brackets that are still open.
    bracketed: Option<String>,
}

/// What could stand in place of the word that `before` ends in.
pub fn completions(before: &str, language: Language) -> Vec<Help> {
    let before = before.trim_end_matches(is_name_letter);
    let Some(place) = Place::at(before, language) else {
        let line =
            before.rsplit('\n').next().unwrap_or_default().trim_matches(|it| plain(it) == ' ');
        let standards = [&OPENACC, &OPENMP].into_iter().filter(|_| line == sentinel(language));
        return standards
            .map(|it| it.help("directives", it.standard.prefix(), it.standard.prefix(), " "))
            .collect();
    };
    let grammar = place.grammar;
    if let Some(inside) = &place.bracketed {
        let opens_map =
            place.words.last().is_some_and(|it| it == "map") && inside.trim().is_empty();
        let types = MAP_TYPES.iter().filter(|_| opens_map);
        return types.map(|word| grammar.help("clauses", word, word, ": ")).collect();
    }
    let typed: String = place.words.iter().flat_map(|word| [word, " "]).collect();
    let mut found = Vec::new();
    for &(name, kind, _) in grammar.directives {
        let fits =
            kind != DirectiveKind::NotSimulated && !(place.is_end && kind.reach() == Reach::Alone);
        let spelled = place.spelled(name);
        let rest = spelled.strip_prefix(&typed).filter(|_| fits);
        found.extend(rest.map(|rest| grammar.help("directives", name, rest, "")));
    }
    let Some(rule) = place.rule().filter(|_| !place.is_end) else { return found };
    for &(name, role, shape) in rule.2.iter().copied().flatten() {
        let is_old_spelling = ["pc", "present_or", "dtype"].iter().any(|it| name.starts_with(it));
        let is_bare =
            matches!(shape, Shape::Bare | Shape::Optional | Shape::Queues | Shape::Anything)
                || role == Role::Level;
        if role != Role::NotSimulated
            && !is_old_spelling
            && found.iter().all(|it: &Help| it.words != name)
        {
            found.push(grammar.clause_help(rule, name, if is_bare { "" } else { "()" }));
        }
    }
    found
}

/// Explains the word at the place between `before` and `after`.
pub fn explanation(before: &str, after: &str, language: Language) -> Option<Help> {
    let start = before.trim_end_matches(is_name_letter);
    let word = [&before[start.len()..], after.split(|it| !is_name_letter(it)).next()?]
        .concat()
        .to_ascii_lowercase();
    let place = Place::at(start, language).filter(|_| !word.is_empty())?;
    let whole = Place::at(&[before, after.split(['\n', '!', '/']).next()?].concat(), language)?;
    let (grammar, rule) = (place.grammar, whole.rule()?);
    if place.bracketed.is_some() {
        let is_type = place.words.last()? == "map" && MAP_TYPES.contains(&&*word);
        is_type.then(|| grammar.help("clauses", &word, &word, ""))
    } else if place.words.len() < rule.0.split(' ').count() {
        Some(grammar.help("directives", rule.0, &place.spelled(rule.0), ""))
    } else {
        let mut clauses = rule.2.iter().copied().flatten();
        clauses.any(|it| it.0 == word).then(|| grammar.clause_help(rule, &word, ""))
    }
}

fn sentinel(language: Language) -> &'static str {
    if language == Language::C { "#pragma" } else { "!$" }
}

impl Place {
    fn at(text: &str, language: Language) -> Option<Place> {
        let (comment, continuation) =
            if language == Language::C { ("//", '\\') } else { ("!", '&') };
        let (mut joined, mut grammar) = (String::new(), None);
        for (back, line) in text.rsplit('\n').enumerate() {
            let line: String = line.chars().map(|it| plain(it).to_ascii_lowercase()).collect();
            let opened = line.trim_start().strip_prefix(sentinel(language)).and_then(|rest| {
                let mut grammars = [&OPENACC, &OPENMP].into_iter();
                grammars.find_map(|it| {
                    Some((it, rest.trim_start().strip_prefix(it.standard.prefix())?))
                })
            });
            let rest = opened.map_or(&*line, |(_, rest)| rest);
            let code = rest.split(comment).next()?;
            if back == 0
                && (code.len() < rest.len() || (opened.is_none() && language != Language::C))
            {
                return None;
            } else if back > 0 && !code.trim_end().ends_with(continuation) {
                break;
            }
            (joined, grammar) = ([code, " ", &joined].concat(), opened.map(|(grammar, _)| grammar));
        }
        let (mut outside, mut inside, mut depth) = (String::new(), String::new(), 0usize);
        for letter in joined.chars() {
            match letter {
                '(' if depth == 0 => inside.clear(),
                _ if depth > 0 => inside.push(letter),
                _ => {}
            }
            outside.push(if depth == 0 && is_name_letter(letter) { letter } else { ' ' });
            depth = (depth + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
        }
        let mut words: Vec<String> = outside.split_whitespace().map(String::from).collect();
        let is_end = words.first().is_some_and(|it| it == "end");
        words.drain(..usize::from(is_end));
        Some(Place {
            grammar: grammar?,
            language,
            words,
            is_end,
            bracketed: (depth > 0).then_some(inside),
        })
    }

    fn spelled(&self, name: &str) -> String {
        if self.language == Language::C { name.into() } else { name.replace("for", "do") }
    }

    fn rule(&self) -> Option<&'static DirectiveRule> {
        let typed = self.words.join(" ") + " ";
        self.grammar.directives.iter().find(|rule| typed.starts_with(&(self.spelled(rule.0) + " ")))
    }
}

impl Grammar {
    fn help(&self, section: &str, key: &str, words: &str, suffix: &'static str) -> Help {
        let meaning = meaning(self.standard, section, key).unwrap_or_default();
        Help { words: words.into(), suffix, meaning }
    }

    fn clause_help(&self, rule: &DirectiveRule, name: &str, suffix: &'static str) -> Help {
        let particular = format!("{} {name}", rule.0);
        let has_own = meaning(self.standard, "clauses", &particular).is_some();
        self.help("clauses", if has_own { &particular } else { name }, name, suffix)
    }
}

fn meaning(standard: Standard, section: &str, key: &str) -> Option<&'static str> {
    let titles = [format!("{standard} {section}]"), format!("Shared {section}]")];
    let sections = HELP.split("\n[").filter(|it| titles.iter().any(|title| it.starts_with(title)));
    let mut entries = sections.flat_map(str::lines).filter_map(|line| line.split_once(" = "));
    entries.find(|(keys, _)| keys.split(", ").any(|it| it == key)).map(|(_, meaning)| meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(before: &str) -> Vec<String> {
        let helps = completions(before, Language::of_text(before));
        helps.into_iter().map(|it| it.words + it.suffix).collect()
    }

    fn explained(text: &str) -> Option<(String, &'static str)> {
        let (before, after) = text.split_once('|').unwrap();
        explanation(before, after, Language::of_text(text)).map(|it| (it.words, it.meaning))
    }

    #[test]
    fn every_word_of_both_grammars_has_help() {
        for grammar in [&OPENACC, &OPENMP] {
            for rule in grammar.directives {
                assert!(meaning(grammar.standard, "directives", rule.0).is_some(), "{}", rule.0);
                for (name, ..) in rule.2.iter().copied().flatten() {
                    assert_ne!(
                        grammar.clause_help(rule, name, "").meaning,
                        "",
                        "{} {name}",
                        rule.0
                    );
                }
            }
        }
    }

    #[test]
    fn completion_follows_the_grammar() {
        let has = |before: &str, word: &str| offered(before).iter().any(|it| it == word);
        assert_eq!(offered("  !$a"), ["acc ", "omp "]);
        assert!(has("!$acc par", "parallel loop") && !has("!$acc par", "copy()"));
        assert!(has("!$ACC\u{a0}PARALLEL l", "loop") && has("!$acc parallel ", "async"));
        assert!(has("!$acc update ", "self()") && !has("!$acc update ", "copy()"));
        assert!(has("!$acc data copy(a(1:n)) & ! é\r\n  !$acc& cr", "create()"));
        assert!(has("!$acc end ", "data") && !has("!$acc end ", "update"));
        assert!(has("!$omp parallel ", "do") && has("#pragma omp parallel ", "for"));
        assert!(has("#pragma omp target \\\n  map(t", "tofrom: "));
        for before in ["x = co", "!$acc data copy(", "!$acc data ! co", "!$acc data\nco", "! acc "]
        {
            assert_eq!(offered(before), [""; 0], "{before}");
        }
    }

    #[test]
    fn hover_explains_the_word_in_its_place() {
        assert_eq!(explained("!$acc par|allel loop gang").unwrap().0, "parallel loop");
        assert_eq!(explained("!$omp parallel d|o").unwrap().0, "parallel do");
        assert_eq!(
            explained("!$acc update se|lf(u)").unwrap().1,
            "Copies from the GPU to the CPU."
        );
        assert!(explained("!$acc parallel se|lf(small)").unwrap().1.contains("on the CPU instead"));
        assert_eq!(explained("#pragma omp target map(|from: u)").unwrap().0, "from");
        for text in ["!$acc data copy(cre|ate)", "co|py = 1", "!$acc data wr|ong(u)"] {
            assert_eq!(explained(text), None, "{text}");
        }
    }
}
