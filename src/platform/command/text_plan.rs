//! "Fix it for me" as a terminal shows it, and as `--json` prints it.

use crate::ir::SourceFile;
use crate::simulator::repair::{Plan, changed_lines};
use serde_json::{Value, json};

pub fn render(plan: &Plan, sources: &[SourceFile]) -> String {
    let mut lines = Vec::from_iter(plan.start.map(|start| format!("As it is: {start}.\n")));
    for (index, step) in plan.steps.iter().enumerate() {
        for (part, made) in step.moves.iter().enumerate() {
            if part == 0 {
                lines.push(format!("Step {} of {}", index + 1, plan.steps.len()));
            }
            lines.extend(made.cause.iter().map(|cause| format!("  {cause}")));
            lines.push(format!("  * {}. {}", made.title, made.why));
        }
        lines.push(String::new());
        for change in changed_lines(plan.before(index, sources), &step.sources) {
            let (name, sign) = (&sources[change.line.file as usize].name, change.sign());
            lines.push(format!("    {name}:{:<4} {sign} {}", change.line.number, change.text));
        }
        lines.push(format!("\n  Now: {}.\n", step.standing));
    }
    lines.push(plan.ending.to_string());
    lines.extend((!plan.steps.is_empty()).then(|| plan.method()));
    lines.join("\n") + "\n"
}

/// Only the last step's text is given whole.
pub fn json(plan: &Plan, sources: &[SourceFile]) -> Value {
    let steps = plan.steps.iter().enumerate().map(|(index, step)| {
        let changes =
            changed_lines(plan.before(index, sources), &step.sources).into_iter().map(|it| {
                let file = &sources[it.line.file as usize].name;
                json!({"file": file, "line": it.line.number, "change": it.change, "text": it.text})
            });
        json!({"moves": step.moves, "changes": Vec::from_iter(changes), "after": step.standing})
    });
    json!({
        "start": plan.start,
        "steps": Vec::from_iter(steps),
        "ending": plan.ending,
        "summary": plan.ending.to_string(),
        "run_at": plan.run_at,
        "trials": plan.trials,
        "sources": plan.before(plan.steps.len(), sources),
    })
}
