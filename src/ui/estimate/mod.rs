//! Estimate: the back of an envelope, with a guess before the answer.

mod card;
mod guess;
mod picture;

use super::errand::use_errand;
use super::screens::Screen;
use super::share::{use_detail, use_links};
use super::state::Priced;
use super::widgets::Tabs;
use crate::model::envelope::{ENVELOPES, Summary};
use crate::platform::errand::Errand;
use crate::simulator::{Coverage, Outcome, Status};
use card::Card;
use serde_json::{Value, json};
use std::rc::Rc;
use yew::prelude::*;

const TABS: &[&str] = &["Copies", "Crossover", "Amdahl", "Roofline"];

/// What a link holds of this screen.
#[derive(Clone, PartialEq)]
struct Pad {
    chosen: usize,
    /// For each input of each envelope, what has been typed over it.
    typed: Vec<Vec<Option<f64>>>,
}

impl Pad {
    /// Leaves out whatever a link gets wrong.
    fn read(detail: &Value) -> Pad {
        let typed = ENVELOPES.iter().enumerate().map(|(index, envelope)| {
            let each = envelope.inputs.iter().enumerate().map(|(at, input)| {
                detail["typed"][index][at].as_f64().filter(|it| input.check(*it).is_ok())
            });
            each.collect()
        });
        let chosen = detail["chosen"].as_u64().filter(|it| *it < TABS.len() as u64);
        Pad { chosen: chosen.unwrap_or(0) as usize, typed: typed.collect() }
    }

    fn write(&self) -> Value {
        let is_blank = *self == Pad::read(&Value::Null);
        if is_blank { Value::Null } else { json!({ "chosen": self.chosen, "typed": self.typed }) }
    }

    /// As `estimate/amdahl` or `estimate/amdahl/textbook` asks.
    fn turned_to(&self, place: &str) -> Option<Pad> {
        let name = place.strip_prefix("estimate/")?.split('/').next()?;
        let chosen = TABS.iter().position(|it| it.eq_ignore_ascii_case(name))?;
        let mut typed = self.typed.clone();
        if place.ends_with("/textbook") {
            typed[chosen] = ENVELOPES[chosen].textbook().into_iter().map(Some).collect();
        }
        Some(Pad { chosen, typed })
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Option<Rc<Priced>>,
}

#[component]
pub fn Estimate(Props { priced }: &Props) -> Html {
    let (pad, links) = (use_state_eq(|| Pad::read(&Value::Null)), use_links());
    let (restored, turned) = (pad.setter(), pad.clone());
    use_detail(Screen::Estimate, pad.write(), move |detail| restored.set(Pad::read(detail)));
    use_effect_with((links.at.place.clone(), links.at.arrival.number), move |(place, _)| {
        turned.turned_to(place).into_iter().for_each(|pad| turned.set(pad))
    });
    // An address that names an envelope no longer describes the screen once that is changed.
    let on_change = {
        let (pad, links) = (pad.setter(), links.clone());
        Callback::from(move |changed: Pad| {
            pad.set(changed);
            links.change(&|at| at.place = "estimate".into());
        })
    };
    let now = Pad::clone(&pad);
    let on_choose = on_change.reform(move |chosen| Pad { chosen, ..now.clone() });
    let on_typed = |index: usize| {
        let now = Pad::clone(&pad);
        on_change.reform(move |typed| {
            let mut changed = now.clone();
            changed.typed[index] = typed;
            changed
        })
    };
    let (summary, is_pending) = use_summary(priced.as_deref());
    let origin = match priced.as_ref().filter(|_| summary.is_some()) {
        Some(priced) => {
            let file = priced.forecast.request.sources.first().map_or("", |it| &it.name);
            let tiles = match priced.has_tiled_rival() {
                true => " · The CPU has the same tiles, which speed it up too",
                false => "",
            };
            format!("Program: {file} · Machine: {}{tiles}", priced.machine.title)
        }
        None => "No kernel runs in the simulator, so these start from the textbook.".into(),
    };
    html! {
        <div class="estimate" aria-busy={(is_pending || priced.is_none()).to_string()}>
            <header>
                <Tabs label="Envelopes" names={TABS} chosen={pad.chosen} {on_choose} />
                <p>{ origin }</p>
            </header>
            for (index, envelope) in ENVELOPES.iter().enumerate() {
                <Card
                    {index}
                    of_run={summary.as_ref().map(|summary| envelope.values(summary))}
                    typed={pad.typed[index].clone()}
                    on_typed={on_typed(index)}
                    is_shown={index == pad.chosen}
                    is_guessed={!links.at.lesson.is_null()}
                />
            }
        </div>
    }
}

/// A second forecast, at half the size, shows how copies and work grow. Also says whether that is
/// still awaited.
#[hook]
fn use_summary(priced: Option<&Priced>) -> (Option<Summary>, bool) {
    let size = priced.and_then(|it| it.forecast.knobs.size()).map_or(1, |dial| dial.value);
    let half = size / 2;
    let smaller = use_errand(priced.filter(|_| half > 0).map(|Priced { forecast, .. }| {
        let mut knobs = forecast.knobs.clone();
        knobs.resize(half);
        Errand::Forecast(knobs.applied_to(&forecast.request))
    }));
    let summary = priced.and_then(|Priced { forecast, machine, .. }| {
        let summarise = |it: &Outcome| {
            let is_whole = it.coverage == Coverage::Complete;
            Summary::of(&it.trace, is_whole, machine).filter(|_| it.status == Status::Finished)
        };
        let mut summary = summarise(&forecast.outcome)?;
        summary.size = size as f64;
        summary.cells = forecast.outcome.main_array().map_or(size, |it| it.elements()) as f64;
        let rank = forecast.knobs.roles.rank.max(1) as f64;
        (summary.growth.bytes, summary.growth.work) = (rank, rank);
        let other = smaller.outcome().filter(|_| !smaller.is_pending);
        if let Some(other) = other.and_then(|(_, outcome)| summarise(outcome)) {
            summary.growth = summary.growth_to(&other, half as f64 / size as f64);
        }
        Some(summary)
    });
    (summary, smaller.is_pending)
}
