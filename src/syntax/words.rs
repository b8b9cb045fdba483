//! Names in text that has not been parsed, and lists of names.

/// Whether Fortran, a directive or one of CUDA's own words may have this letter in a name.
pub fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The pieces between the characters that no language allows in a name. Some are empty.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// `list` has a space between each word and the next.
pub fn has_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}
