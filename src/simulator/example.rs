//! The programs that ship with the page, read from `static/examples/`.

use super::shipped::Shipped;
use super::{Request, Roles, Rules};
use crate::ir::{Code, SourceFile};
use include_dir::include_dir;
use serde::{Deserialize, Serialize};

static FOLDER: Shipped = Shipped(include_dir!("$CARGO_MANIFEST_DIR/static/examples"));

/// An entry of `examples.json`, in one of its languages. What an entry leaves out is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Example {
    pub title: String,
    /// What it shows, in a sentence.
    pub about: String,
    /// The heading that the picker folds it under. With none, it is always in view.
    pub group: String,
    /// What is wrong with it on purpose, for the reader to find.
    pub bug: Option<Code>,
    /// The rule set that it needs to make its point, if it needs one.
    pub rules: Option<Rules>,
    /// The same program in each language.
    pub files: Vec<String>,
    /// The one of those that this is.
    pub file: String,
    #[serde(skip)]
    pub text: String,
    /// The knobs behind the size and "Time steps" sliders.
    pub size_knob: String,
    pub steps_knob: String,
    /// The array that the kitchens show, and the unit of its values.
    pub array: String,
    pub unit: String,
}

impl Example {
    pub fn all() -> Vec<Example> {
        let entries: Vec<Example> = FOLDER.list("examples.json");
        let each = entries.iter().flat_map(|entry| {
            entry.files.iter().map(|file| Example {
                file: file.clone(),
                text: FOLDER.text(file).into(),
                ..entry.clone()
            })
        });
        each.collect()
    }

    /// The program that the page opens on.
    pub fn opening() -> Example {
        Example::all().swap_remove(0)
    }

    pub fn roles(&self) -> Roles {
        let named = |name: &String| Some(name.clone()).filter(|name| !name.is_empty());
        let size = named(&self.size_knob).into_iter().collect();
        Roles { size, steps: named(&self.steps_knob), rank: 0 }
    }

    pub fn request(&self) -> Request {
        let source = SourceFile { name: self.file.clone(), text: self.text.clone() };
        Request {
            sources: vec![source],
            rules: self.rules.unwrap_or_default(),
            ..Request::default()
        }
    }
}
