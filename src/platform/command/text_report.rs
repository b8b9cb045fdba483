//! A report as a terminal shows it.

use crate::ir::{Diagnostic, Direction, Severity, SourceFile};
use crate::simulator::{Audit, Report, Status, in_words, other_role};
use crate::syntax::outline::Lines;
use crate::trace::{Traffic, grouped, plural};
use annotate_snippets::{Annotation, AnnotationKind, Level, Renderer, Snippet};

pub fn render(
    report: &Report,
    audit: &Audit,
    findings: &[Diagnostic],
    sources: &[SourceFile],
) -> String {
    let mut lines: Vec<String> = findings.iter().map(|it| finding(it, sources)).collect();
    let verdict = &report.verdict;
    lines.push(format!("{}.", verdict.headline));
    if !verdict.is_fault() {
        lines.extend([verdict.cause.clone(), verdict.detail.clone()]);
    }
    if report.status == Status::Finished {
        lines.extend(table(report));
        lines.extend(copies(audit, sources.len() > 1));
    }
    if !report.files.is_empty() {
        let files = plural(report.files.len() as u64, "file", "files");
        lines.push(format!("\nThe program wrote {files}, which --output-dir saves."));
    }
    format!("\n{}\n", lines.join("\n"))
}

fn finding(found: &Diagnostic, sources: &[SourceFile]) -> String {
    let (line, source) = (found.span.line, &sources[found.span.line.file as usize]);
    let level = match found.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Advice => Level::NOTE,
    };
    let code = serde_json::json!(found.code);
    let bytes = Some(found.span.bytes())
        .filter(|bytes| source.text.get(bytes.clone()).is_some())
        .unwrap_or_default();
    let facts = Some(in_words(&found.facts)).filter(|it| !it.is_empty());
    let mut snippets =
        vec![snippet(source).annotation(AnnotationKind::Primary.span(bytes).label(facts))];
    if let Some(other) = found.facts.other_line.filter(|it| *it != line) {
        let source = &sources[other.file as usize];
        let (lines, at) = (Lines::new(&source.text), (other.number as usize).saturating_sub(1));
        let bytes =
            lines.start(at) + lines.indent(at).len()..lines.start(at) + lines.line(at).len();
        let around =
            snippets.pop_if(|_| other.file == line.file).unwrap_or_else(|| snippet(source));
        snippets
            .push(around.annotation(AnnotationKind::Context.span(bytes).label(other_role(found))));
    }
    let group = level
        .primary_title(&found.message)
        .id(code.as_str().unwrap_or_default())
        .elements(snippets);
    let group = group.elements(found.hint.iter().map(|hint| Level::HELP.message(hint)));
    Renderer::plain().render(&[group]) + "\n"
}

fn snippet(source: &SourceFile) -> Snippet<'_, Annotation<'_>> {
    Snippet::source(&source.text).path(&source.name)
}

fn table(report: &Report) -> Vec<String> {
    let (totals, seconds) = (&report.totals, &report.seconds);
    let copies = |traffic: Traffic| {
        format!("{}, {}", plural(traffic.count, "copy", "copies"), traffic.bytes)
    };
    let scalars = (totals.scalar_copies > 0)
        .then(|| format!("with {}", plural(totals.scalar_copies, "scalar copy", "scalar copies")));
    let rows = [
        ("Host", seconds.host, String::new()),
        ("To the device", seconds.to_device, copies(totals.to_device)),
        ("To the host", seconds.to_host, copies(totals.to_host)),
        ("Kernels", seconds.kernels, String::new()),
        ("Launches", seconds.launches, grouped(totals.launches)),
        ("Overlapped", seconds.overlap, "taken off the total".into()),
        ("Total", seconds.total, scalars.unwrap_or_default()),
        ("CPU only", seconds.cpu_only, String::new()),
    ];
    let rows = rows.into_iter().filter(|row| row.0 != "Overlapped" || row.1.0 > 0.0).map(
        |(label, time, note)| {
            format!("  {label:<14}{:>10}   {note}", time.to_string()).trim_end().to_owned()
        },
    );
    [format!("\nModelled time on the {} machine", report.machine)].into_iter().chain(rows).collect()
}

fn copies(audit: &Audit, names_files: bool) -> Vec<String> {
    if audit.rows.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("\nTransfer audit: {}", audit.summary())];
    let places = Vec::from_iter(audit.rows.iter().map(|row| match names_files {
        true => format!("{}:{}  {}", row.file, row.line, row.array),
        false => format!("line {:<4} {}", row.line, row.array),
    }));
    let width = places.iter().map(|it| it.chars().count()).max().unwrap_or(0);
    for (row, place) in audit.rows.iter().zip(places) {
        let way = if row.direction == Direction::ToDevice { "in" } else { "out" };
        let (count, bytes) = (grouped(row.traffic.count), row.traffic.bytes.to_string());
        let (cause, time) = (row.cause, row.seconds.to_string());
        lines.push(format!(
            "  {place:<width$}  {way:<4}{cause:<10}{count:>10}{bytes:>11}{time:>11}"
        ));
        let waste = row.waste.iter();
        lines
            .extend(waste.map(|it| format!("      {}, {}: {}", it.label(), it.seconds, it.advice)));
    }
    lines
}
