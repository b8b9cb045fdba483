//! The arithmetic behind a report's times, as a terminal shows it.

use crate::model::{Effect, Machine, Sum, Term, Working};
use crate::trace::Node;

pub fn render(nodes: &[Node], machine: &Machine) -> String {
    let Working { parts, on_cpu, .. } = Working::of(nodes, machine);
    let sums = parts.iter().map(|(part, sum)| (part.name(), sum)).chain([("CPU only", &on_cpu)]);
    let sums =
        sums.map(|(name, Sum { formula, time })| format!("  {name:<12}{formula} = {time}\n"));
    let terms = Term::all().map(|term| {
        let (switch, effect) =
            (if machine.has(term) { "on" } else { "off" }, Effect::of(term, nodes, machine));
        format!("  {:<18}{switch:<5}{effect}", term.key()).trim_end().to_owned() + "\n"
    });
    format!(
        "\nThe arithmetic, for the whole program ({}, {})\n{}\nWhat each term adds, or would\n{}",
        machine.title,
        machine.basis.in_words(),
        String::from_iter(sums),
        String::from_iter(terms)
    )
}
