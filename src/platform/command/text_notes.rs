//! Compiler notes as a terminal shows them, and as `--json` prints them.

use crate::simulator::{Note, Request};
use serde_json::{Value, json};

pub fn render(notes: &[Note], request: &Request) -> String {
    let mut lines = vec![format!(
        "Notes from the simulator, under {}. A real compiler may decide otherwise.",
        request.rules.in_words()
    )];
    for run in notes.chunk_by(|a, b| (a.line.file, &a.procedure) == (b.line.file, &b.procedure)) {
        let file = &request.sources[run[0].line.file as usize].name;
        lines.push(format!("\n{} in {file}:", run[0].procedure));
        for (index, note) in run.iter().enumerate() {
            let is_new = index == 0 || run[index - 1].line != note.line;
            let number = if is_new { format!("{},", note.line.number) } else { String::new() };
            lines.push(format!("{number:>7} {}\n{:11}{}", note.text, "", note.meaning));
        }
    }
    lines.extend(notes.is_empty().then(|| "\nNo directive here offloads anything.".into()));
    lines.join("\n") + "\n"
}

pub fn json(notes: &[Note], request: &Request) -> Value {
    let each = notes.iter().map(|Note { line, procedure, text, meaning }| {
        let file = &request.sources[line.file as usize].name;
        json!({"file": file, "line": line.number, "procedure": procedure, "text": text, "meaning": meaning})
    });
    json!({"notes": Vec::from_iter(each)})
}
