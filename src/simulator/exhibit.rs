//! What each view inside the GPU can show, read from `static/inside/`. A control sets a knob or
//! edits the text, and the engine runs the result.

use super::Request;
use super::shipped::Shipped;
use crate::ir::SourceFile;
use include_dir::include_dir;
use serde::Deserialize;

static FOLDER: Shipped = Shipped(include_dir!("$CARGO_MANIFEST_DIR/static/inside"));

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Exhibit {
    /// These two make up its address.
    pub view: String,
    pub name: String,
    pub title: String,
    pub scene: Scene,
    /// The idea, in a sentence or two.
    pub about: String,
    /// The same program in Fortran and in C, if it has one of its own.
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(default)]
    pub controls: Vec<Control>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scene {
    Threads,
    Memory,
    Lanes,
    Occupancy,
    Escalator,
    Scheduler,
    Race,
}

/// A slider over `values`, or else a choice among `options`, the first of which it starts on.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Control {
    pub name: String,
    /// What takes its value: a constant in the program, or a figure of the scene's model.
    pub knob: Option<String>,
    pub setting: Option<String>,
    pub values: Vec<f64>,
    pub start: f64,
    pub options: Vec<Alternative>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alternative {
    pub label: String,
    /// Each is some text and what replaces it, wherever a file has it.
    pub edits: Vec<[String; 2]>,
}

impl Exhibit {
    /// The name of the exhibit, in every view, that shows the user's own program.
    pub const OWN: &str = "own";

    pub fn all() -> Vec<Exhibit> {
        FOLDER.list("exhibits.json")
    }

    /// Where each control starts.
    pub fn positions(&self) -> Vec<usize> {
        let start = |it: &Control| it.values.iter().position(|value| *value == it.start);
        self.controls.iter().map(|it| start(it).unwrap_or_default()).collect()
    }

    pub fn allows(&self, positions: &[usize]) -> bool {
        let mut each = self.controls.iter().zip(positions);
        positions.len() == self.controls.len()
            && each.all(|(it, at)| *at < it.values.len() + it.options.len())
    }

    /// `file` counts among [`Exhibit::files`].
    pub fn request(&self, file: usize, positions: &[usize]) -> Option<Request> {
        let name = self.files.get(file)?.clone();
        let (mut text, mut request) = (FOLDER.text(&name).to_owned(), Request::default());
        for (control, at) in self.controls.iter().zip(positions) {
            for [old, new] in control.options.get(*at).iter().flat_map(|it| &it.edits) {
                text = text.replace(old, new);
            }
            request.knobs.extend(control.knob.clone().map(|it| (it, control.values[*at] as i64)));
        }
        Some(Request { sources: vec![SourceFile { name, text }], ..request })
    }

    /// A choice's value is its position.
    pub fn setting(&self, name: &str, positions: &[usize]) -> Option<f64> {
        let mut each = self.controls.iter().zip(positions);
        let (control, at) = each.find(|(it, _)| it.setting.as_deref() == Some(name))?;
        Some(control.values.get(*at).copied().unwrap_or(*at as f64))
    }

    /// Whether a line of a program is one that some control rewrites.
    pub fn controls_line(&self, line: &str) -> bool {
        let edits = self.controls.iter().flat_map(|it| &it.options).flat_map(|it| &it.edits);
        edits.flatten().any(|text| !text.is_empty() && line.contains(text))
    }
}
