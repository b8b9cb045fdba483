//! What Side by side offers ready-made, read from `static/pairs/`.

use super::shipped::Shipped;
use include_dir::include_dir;
use serde::Deserialize;

static FOLDER: Shipped = Shipped(include_dir!("$CARGO_MANIFEST_DIR/static/pairs"));

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Pair {
    pub title: String,
    /// What to look for, in a sentence.
    pub about: String,
    /// Two examples or readings, in Fortran and then in C. A pair may have only C.
    pub files: Vec<[String; 2]>,
}

/// A program in a language that is not simulated, with notes that tie it to CUDA.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Reading {
    pub title: String,
    pub name: String,
    pub file: String,
    /// Some words that one line holds, and the note under that line.
    pub notes: Vec<[String; 2]>,
    /// Its own term, and CUDA's.
    pub terms: Vec<[String; 2]>,
}

impl Pair {
    pub fn all() -> Vec<Pair> {
        FOLDER.list("pairs.json")
    }
}

impl Reading {
    pub fn all() -> Vec<Reading> {
        FOLDER.list("readings.json")
    }

    pub fn text(&self) -> &'static str {
        FOLDER.text(&self.file)
    }
}
