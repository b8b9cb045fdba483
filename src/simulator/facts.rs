//! A finding's facts as short labels, for beside its two lines.

use crate::ir::{Code, Diagnostic, Facts, Side};
use crate::trace::grouped;

/// `u(2,2) on the host in step 50`, or as much of that as is known.
pub fn in_words(facts: &Facts) -> String {
    let Some(what) = facts.element.as_ref().map(|it| &it.text).or(facts.name.as_ref()) else {
        return String::new();
    };
    let side = facts.side.filter(|_| facts.element.is_some());
    let side =
        side.map_or("", |it| if it == Side::Host { " on the host" } else { " on the device" });
    let step = facts.step.map(|step| format!(" in step {}", grouped(step)));
    format!("{what}{side}{}", step.unwrap_or_default())
}

/// The part that the other line plays.
pub fn other_role(finding: &Diagnostic) -> &'static str {
    match finding.code {
        Code::StaleRead | Code::LostResult | Code::UnsetRead => "written here",
        Code::UnorderedAccess => "queued here",
        Code::Race => "races with this",
        Code::MissingReduction | Code::MissingPrivate => "shared here",
        Code::WrongReduction => "updated here",
        _ => "involved too",
    }
}
