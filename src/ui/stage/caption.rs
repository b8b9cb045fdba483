//! Under each kitchen: what its memory holds, and who works there.

use super::memory::class_of;
use crate::ir::Side;
use crate::trace::{Held, Picture, grouped};
use crate::ui::state::{Priced, Shown};
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub side: Side,
    pub priced: Rc<Priced>,
    pub shown: Rc<Shown>,
    /// `None` where the trace does not say, and the picture is only the latest.
    pub held: Option<Held>,
    pub picture: Option<Rc<Picture>>,
    pub arriving: bool,
}

#[component]
pub fn Caption(Props { side, priced, shown, held, picture, arriving }: &Props) -> Html {
    let (reader, crew) = match side {
        Side::Host => ("the CPU", "A few head chefs (CPU cores), each very quick".to_owned()),
        Side::Device => {
            ("a kernel", format!("Many line cooks (GPU threads), {}", idleness(priced)))
        }
    };
    let harmless = priced.forecast.outcome.fault().is_none();
    let has_steps = priced.report.steps.is_some();
    let state = match (held, picture.as_ref().map(|picture| grouped(picture.step))) {
        _ if shown.subject.is_none() => "No array to picture".to_owned(),
        _ if *arriving => "is arriving".to_owned(),
        _ if picture.as_deref().is_some_and(Picture::is_garbage) => "holds garbage".to_owned(),
        (None, Some(step)) if has_steps => format!("as last seen · step {step}"),
        (None, Some(_)) => "as last seen".to_owned(),
        (None, None) => "has not been seen here".to_owned(),
        (Some(Held::Absent), _) => "is not in this memory".to_owned(),
        (Some(Held::Unset), _) => "has room here, but no values".to_owned(),
        (Some(Held::Current), Some(step)) if has_steps => format!("is current · step {step}"),
        (Some(Held::Current), _) => "is current".to_owned(),
        (Some(Held::Stale), step) => match (step.filter(|_| has_steps), harmless) {
            (Some(step), true) => format!("from step {step}: fine until {reader} reads it"),
            (Some(step), false) => format!("from step {step}: stale"),
            (None, true) => format!("is old: fine until {reader} reads it"),
            (None, false) => "is stale".to_owned(),
        },
    };
    html! {
        <div class={classes!("caption", class_of(*side))}>
            <p class="state"><code>{ shown.array() }</code>{ " " }{ state }</p>
            <p class="crew">{ crew }</p>
        </div>
    }
}

fn idleness(priced: &Priced) -> String {
    let weighed = priced.run.as_ref().map(|run| run.cost);
    let cost = weighed.or(priced.report.times.offloaded).unwrap_or_default();
    match cost.share(cost.kernels) * 100.0 {
        0.0 if priced.is_partial() => "not yet at work".to_owned(),
        0.0 => "never at work".to_owned(),
        ..0.5 => "idle nearly all the time".to_owned(),
        busy @ ..50.0 => format!("idle {:.0}% of the time", 100.0 - busy),
        busy @ ..99.5 => format!("busy {busy:.0}% of the time"),
        _ => "busy throughout".to_owned(),
    }
}
