//! The standard streams, and the files that a program opens. None of them is on any disk.

use crate::ir::{Code, Diagnostic, SourceFile, Span};
use crate::runtime::Halt;
use crate::syntax::naming::base_name;
use crate::trace::Bytes;
use serde::{Deserialize, Serialize};

const CONSOLE_LIMIT: Bytes = Bytes(16_000_000);
const FILES_LIMIT: Bytes = Bytes(256_000_000);
const MOST_FILES: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Text(String),
    /// Not fetched yet. A program that reads it stops there, to be run again with it.
    Later,
}

impl Default for Input {
    fn default() -> Input {
        Input::Text(String::new())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A file, and a place in it. Each language's library keeps its own table of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stream {
    file: usize,
    pub position: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    Existing,
    ExistingOrNew,
    Emptied,
}

struct File {
    name: String,
    bytes: Vec<u8>,
    is_written: bool,
}

pub struct Streams {
    /// The three standard streams come first.
    files: Vec<File>,
    has_input: bool,
    /// How much of standard output has been passed on.
    passed_on: usize,
    bytes_in_files: u64,
}

impl Stream {
    pub const INPUT: Stream = Stream { file: 0, position: 0 };
    pub const OUTPUT: Stream = Stream { file: 1, position: 0 };
    pub const ERROR: Stream = Stream { file: 2, position: 0 };

    pub fn is_standard(self) -> bool {
        self.file <= Stream::ERROR.file
    }
}

impl Streams {
    /// A program can open any of the files that it came with.
    pub fn new(input: &Input, given: &[SourceFile]) -> Streams {
        let text = if let Input::Text(text) = input { text.as_str() } else { "" };
        let standard = [("", text), ("", ""), ("", "")];
        let named = given.iter().map(|it| (base_name(&it.name), it.text.as_str()));
        let file = |(name, text): (&str, &str)| File {
            name: name.into(),
            bytes: text.trim_start_matches('\u{feff}').into(),
            is_written: false,
        };
        Streams {
            files: standard.into_iter().chain(named).map(file).collect(),
            has_input: *input != Input::Later,
            passed_on: 0,
            bytes_in_files: 0,
        }
    }

    /// There are no folders: only the last part of a path counts.
    pub fn open(&mut self, path: &str, opening: Opening) -> Option<Stream> {
        let name = Some(base_name(path)).filter(|name| !["", ".", ".."].contains(name))?;
        let found = self.files.iter().position(|it| it.name == name);
        let file = found.or_else(|| {
            (opening != Opening::Existing && self.files.len() < MOST_FILES).then(|| {
                self.files.push(File { name: name.into(), bytes: Vec::new(), is_written: true });
                self.files.len() - 1
            })
        })?;
        let stream = Stream { file, position: 0 };
        if opening == Opening::Emptied {
            self.truncate(stream);
        }
        Some(stream)
    }

    /// Drops what follows the stream's position.
    pub fn truncate(&mut self, stream: Stream) {
        let file = &mut self.files[stream.file];
        if !stream.is_standard() {
            self.bytes_in_files = self
                .bytes_in_files
                .saturating_sub(file.bytes.len().saturating_sub(stream.position) as u64);
            file.bytes.truncate(stream.position);
            file.is_written = true;
        }
    }

    /// Whatever still has the file open can go on using it.
    pub fn remove(&mut self, stream: Stream) {
        self.files[stream.file].name.clear();
    }

    pub fn length(&self, stream: Stream) -> usize {
        self.files[stream.file].bytes.len()
    }

    /// What is left to read. The reader moves `stream.position` on by what it takes.
    pub(in crate::runtime) fn rest(&self, stream: Stream) -> Result<&[u8], Halt> {
        if stream.file == Stream::INPUT.file && !self.has_input {
            return Err(Halt::NeedsInput);
        }
        Ok(self.files[stream.file].bytes.get(stream.position..).unwrap_or_default())
    }

    /// Standard output and standard error are only ever added to.
    pub(in crate::runtime) fn write(
        &mut self,
        stream: &mut Stream,
        bytes: &[u8],
        span: Span,
    ) -> Result<(), Halt> {
        let file = &mut self.files[stream.file];
        let start = if stream.is_standard() { file.bytes.len() } else { stream.position };
        let end = start.saturating_add(bytes.len());
        let (total, limit, what) = match stream.is_standard() {
            true => (end as u64, CONSOLE_LIMIT, "printed"),
            false => {
                self.bytes_in_files += end.saturating_sub(file.bytes.len()) as u64;
                (self.bytes_in_files, FILES_LIMIT, "written to files")
            }
        };
        if total > limit.0 {
            let message = format!("The program has {what} more than {limit}, which is the limit.");
            return Err(Diagnostic::error(Code::Limit, span, message)
                .with_hint("Run it at a smaller size.")
                .into());
        }
        file.bytes.resize(file.bytes.len().max(end), 0);
        file.bytes[start..end].copy_from_slice(bytes);
        (file.is_written, stream.position) = (true, end);
        Ok(())
    }

    pub fn printed(&self) -> &[u8] {
        &self.files[Stream::OUTPUT.file].bytes
    }

    /// What has been printed since the last time.
    pub fn fresh_output(&mut self) -> &[u8] {
        let all = &self.files[Stream::OUTPUT.file].bytes;
        &all[std::mem::replace(&mut self.passed_on, all.len())..]
    }

    /// Standard output, standard error, and the files that were written.
    pub fn finish(mut self) -> (String, String, Vec<OutputFile>) {
        let [output, error] = [Stream::OUTPUT, Stream::ERROR]
            .map(|it| String::from_utf8_lossy(&self.files[it.file].bytes).into_owned());
        let written = self
            .files
            .drain(Stream::ERROR.file + 1..)
            .filter(|it| it.is_written && !it.name.is_empty());
        (
            output,
            error,
            written.map(|File { name, bytes, .. }| OutputFile { name, bytes }).collect(),
        )
    }
}
