//! Text that comes from outside: typed, pasted, opened or dropped.

use super::draft::UNTITLED;
use super::{Draft, Standing, Work, Workspace};
use crate::ir::SourceFile;
use crate::syntax::limits::SOURCE_BYTES;
use crate::syntax::naming::{stem, suggested_stem};
use crate::syntax::outline::Outline;
use crate::syntax::{Language, fragment};
use crate::ui::state::Gesture;
use std::borrow::Cow;

/// In one opening or drop.
pub const MOST_FILES: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    pub name: String,
    /// `None` if it could not be read. Of a long file, one byte past the limit is enough.
    pub bytes: Option<Vec<u8>>,
}

impl Workspace {
    pub(super) fn fits(&mut self, text: &str) -> bool {
        let fits = text.len() <= SOURCE_BYTES;
        if !fits {
            self.notice = Some(too_long("That text"));
        }
        fits
    }

    pub(super) fn type_in(&mut self, text: &str, gesture: Gesture) {
        let shown = self.work().shown;
        let follows =
            self.draft().files.len() == 1 && stem(&self.draft().files[0].name) == UNTITLED;
        let starts_afresh = self.draft().files.len() == 1 && text.trim().chars().nth(1).is_none();
        if starts_afresh && self.draft().example.is_some() {
            self.leave_example(gesture, text, UNTITLED, self.language);
        } else if self.fits(text) {
            self.edit(gesture, &|draft| {
                draft.files[shown].text = text.into();
                // Half-typed C has no braces yet, so the lack of them proves nothing.
                if follows && Language::of_text(text) == Language::C {
                    draft.suit_name(0, None, Language::C);
                }
            });
        }
    }

    pub(super) fn paste_new(&mut self, text: &str) {
        if !text.trim().is_empty() && self.fits(text) {
            self.open_new(Draft::blank(self.language));
            self.paste_over(text);
        }
    }

    pub(super) fn paste_over(&mut self, text: &str) {
        if !self.fits(text) {
            return;
        }
        let (shown, draft) = (self.work().shown, self.draft());
        let (is_alone, is_unnamed) =
            (draft.files.len() == 1, draft.files[shown].name.starts_with(UNTITLED));
        let language = if is_alone { Language::of_text(text) } else { draft.language() };
        let new_stem = suggested_stem(text, language).or(is_alone.then(|| "pasted".into()));
        match &new_stem {
            Some(stem) if is_alone && draft.example.is_some() => {
                self.leave_example(Gesture::Begins, text, stem, language)
            }
            _ => self.edit(Gesture::Begins, &|draft| {
                draft.files[shown].text = text.into();
                if is_alone || is_unnamed {
                    draft.suit_name(shown, new_stem.as_deref().filter(|_| is_unnamed), language);
                }
            }),
        }
        if is_python(text) {
            self.notice = Some("That looks like Python. Only Fortran, C and CUDA run here.".into());
        } else {
            self.wrap();
        }
    }

    /// With all its text replaced, an example is the user's own program. Any edits to it are kept.
    fn leave_example(&mut self, gesture: Gesture, text: &str, stem: &str, language: Language) {
        if !self.is_untouched(self.draft()) {
            self.works.push(Work::new(self.draft().clone(), Standing::Shelved));
            self.keep(self.works.len() - 1);
        }
        self.edit(gesture, &|draft| {
            (draft.example, draft.files[0].text) = (None, text.into());
            draft.suit_name(0, Some(stem), language);
        });
    }

    /// The open program made whole, if it is a fragment.
    pub fn wrapped(&self) -> Option<String> {
        let [file] = &self.draft().files[..] else { return None };
        fragment::wrap(&file.text, self.draft().language())
    }

    pub(super) fn wrap(&mut self) {
        let Some(program) = self.wrapped() else { return };
        self.edit(Gesture::Begins, &|draft| draft.files[0].text.clone_from(&program));
        self.notice = Some(
            "That was a fragment, so the lines marked “Supplied” were added. Undo takes them away."
                .into(),
        );
    }

    /// Files that hold a main program make a new one, and others join the open one. No file of
    /// the user's is replaced: on a clash of names, they join a copy.
    pub(super) fn receive(&mut self, uploads: Vec<Upload>) {
        if uploads.len() > MOST_FILES {
            self.notice =
                Some(format!("That is over {MOST_FILES} files. Open only the program's own."));
            return;
        }
        let mut remarks = Vec::new();
        let files: Vec<_> =
            uploads.into_iter().filter_map(|upload| decode(upload, &mut remarks)).collect();
        if let Some(first) = files.first().map(|file| file.name.clone()) {
            let joins = !self.is_untouched(self.draft()) && !holds_main(&files);
            let mut draft = if joins { self.draft().clone() } else { Draft::default() };
            let clashes = files.iter().any(|file| draft.position(&file.name).is_some());
            for file in files {
                draft.files.retain(|other| other.name != file.name);
                draft.files.push(file);
            }
            if joins && !clashes {
                self.edit(Gesture::Begins, &|it| it.clone_from(&draft));
            } else {
                self.open_new(draft);
            }
            if joins {
                self.show(self.draft().position(&first).unwrap_or(0));
            } else {
                self.wrap();
            }
        }
        remarks.extend(self.notice.take());
        self.notice = (!remarks.is_empty()).then(|| remarks.join(" "));
    }
}

/// Its first errors as Fortran would make no sense to its author.
fn is_python(text: &str) -> bool {
    text.lines().any(|line| {
        line.starts_with("def ") && line.ends_with(':')
            || ["import numpy", "from numba ", "import cupy"].iter().any(|it| line.starts_with(it))
    })
}

fn too_long(what: &str) -> String {
    format!("{what} is over the limit of {} KB, so it was left out.", SOURCE_BYTES / 1024)
}

fn decode(Upload { name, bytes }: Upload, remarks: &mut Vec<String>) -> Option<SourceFile> {
    let refusal = match &bytes {
        None => format!("{name} could not be read. If it is a folder, open the files inside it."),
        Some(bytes) if bytes.len() > SOURCE_BYTES => too_long(&name),
        Some(bytes) if bytes.contains(&0) => {
            format!("{name} is binary, or UTF-16, so it was left out. Save text as UTF-8.")
        }
        Some(bytes) => {
            let text = String::from_utf8_lossy(bytes);
            if let Cow::Owned(_) = text {
                remarks.push(format!(
                    "{name} is not UTF-8, so its accented letters show as \u{fffd}."
                ));
            }
            return Some(SourceFile { name, text: text.into_owned() });
        }
    };
    remarks.push(refusal);
    None
}

/// Judged by its words, since it may not parse.
fn holds_main(files: &[SourceFile]) -> bool {
    // With a source beside them, files of data are not taken for sources.
    let beside = SourceFile { name: "_.c".into(), text: String::new() };
    files.iter().any(|file| {
        let outline = Outline::new(vec![file.clone(), beside.clone()], 0);
        outline.tokens.iter().any(|it| {
            ["program", "main"]
                .iter()
                .any(|word| file.text[it.bytes.clone()].eq_ignore_ascii_case(word))
        })
    })
}
