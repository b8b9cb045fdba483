//! Where the time goes, the arithmetic behind it, and what the program printed.

mod arithmetic;
mod bars;
mod copies;
mod curve;
mod difference;
mod output;
mod race;
mod strip;
mod timeline;

use super::hooks::SharedRecording;
use super::state::{Action, Live, MOST_PINS, Priced, Run, Shown};
use super::widgets::{Icon, Tabs, setter};
use crate::ir::Line;
use crate::model::{Breakdown, Part};
use crate::simulator::{Answer, Scope};
use crate::syntax::Directives;
use arithmetic::Arithmetic;
pub use bars::Bars;
use copies::Copies;
use curve::Curve;
use output::Output;
use race::Race;
use std::rc::Rc;
use strip::Strip;
use timeline::Timeline;
use yew::prelude::*;

/// An overlap of a smaller share than this is too small to see, so it is not drawn as one.
const LEAST_OVERLAP: f64 = 0.005;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Time,
    Arithmetic,
    Copies,
    Timeline,
    Output,
}

const VIEWS: &[View] = &[View::Time, View::Arithmetic, View::Copies, View::Timeline, View::Output];
const NAMES: &[&str] = &["Where the time goes", "Arithmetic", "Copies", "Timeline", "Output"];

impl View {
    /// These can use the kitchens' room as well as their own.
    pub fn can_expand(self) -> bool {
        matches!(self, View::Copies | View::Timeline)
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
    pub shown: Rc<Shown>,
    pub live: Live,
    pub recording: SharedRecording,
    pub ghost: Option<Run>,
    pub pins: Vec<Run>,
    pub can_pin: bool,
    pub view: View,
    pub on_view: Callback<View>,
    pub is_expanded: bool,
    pub on_expand: Callback<bool>,
    /// Hears the line of the span or the row that is chosen.
    pub on_point: Callback<Option<Line>>,
    pub dispatch: Callback<Action>,
}

/// A bar of the chart, or a lane of the race.
#[derive(Clone, PartialEq)]
pub struct Entry {
    kind: Kind,
    cost: Breakdown,
    /// What sets it apart.
    note: String,
    counts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    CpuOnly,
    OneThread,
    Current,
    Ghost,
    Pin(usize),
    Named(&'static str),
}

impl Entry {
    pub fn named(name: &'static str, cost: Breakdown) -> Entry {
        Entry { kind: Kind::Named(name), cost, note: String::new(), counts: true }
    }

    fn overlaps(&self) -> bool {
        self.cost.share(self.cost.overlap) > LEAST_OVERLAP
    }

    fn is_past(&self) -> bool {
        matches!(self.kind, Kind::Ghost | Kind::Pin(_))
    }

    fn name(&self) -> String {
        match self.kind {
            Kind::CpuOnly => "CPU only".into(),
            Kind::OneThread => "1 thread".into(),
            Kind::Current => "This run".into(),
            Kind::Ghost => "Before".into(),
            Kind::Named(name) => name.into(),
            Kind::Pin(index) => format!("Pin {}", index + 1),
        }
    }
}

/// The colour's name in the style sheet.
fn token(part: Part) -> &'static str {
    match part {
        Part::Host => "--host",
        Part::ToDevice => "--bus",
        Part::Launches => "--launch",
        Part::Kernels => "--device",
        Part::ToHost => "--bus-back",
    }
}

/// Where parts overlap, each has its own share of a band's height.
fn lane((top, bottom): (f64, f64), part: Part, parts: &[Part]) -> (f64, f64) {
    let height = (bottom - top) / parts.len() as f64;
    let top = top + height * parts.iter().position(|it| *it == part).unwrap_or(0) as f64;
    (top, top + height)
}

#[component]
pub fn Results(props: &Props) -> Html {
    let Props { priced, shown, live, recording, can_pin, view, on_view, dispatch, .. } = props;
    let (is_expanded, on_point) = (props.is_expanded, &props.on_point);
    let racing = use_state_eq(|| false);
    // A wrong answer outranks any speed-up here too, and some programs have only their output.
    let is_timed =
        matches!(priced.report.verdict.answer, Answer::Faster | Answer::Slower | Answer::Same);
    let is_switched_off = priced.forecast.request.directives == Directives::Ignored;
    let show = on_view.clone();
    use_effect_with(is_timed || is_switched_off && priced.run.is_some(), move |&is_timed| {
        show.emit(if is_timed { View::Time } else { View::Output });
    });
    let title = match priced.run.as_ref().map(|run| run.scope) {
        Some(Scope::Step) => "One step, modelled",
        Some(Scope::SoFar) => "So far, modelled",
        _ => "Totals, modelled",
    };
    let entries = Rc::new(priced.run.as_ref().map(|run| entries(run, props)).unwrap_or_default());
    html! {
        <section class="card results" aria-label="Results">
            <header>
                <Tabs label="Results" names={NAMES} chosen={*view as usize} on_choose={on_view.reform(|index: usize| VIEWS[index])} />
                if view.can_expand() {
                    <button class="button expand" onclick={props.on_expand.reform(move |_| !is_expanded)}>
                        if is_expanded { { Icon::Shrink.html() }{ "Shrink" } } else { { Icon::Grow.html() }{ "Expand" } }
                    </button>
                }
                <button
                    class="button"
                    hidden={view.can_expand()}
                    disabled={!can_pin}
                    title={format!("Keeps up to {MOST_PINS} runs to compare")}
                    onclick={dispatch.reform(|_| Action::Pin)}
                >
                    { Icon::Pin.html() }{ "Pin this run" }
                </button>
                <button
                    class="button"
                    hidden={view.can_expand()}
                    disabled={entries.is_empty()}
                    onclick={setter(&racing).reform(|_| true)}
                >
                    { Icon::Flag.html() }{ "Race" }
                </button>
            </header>
            <div class="view" role="tabpanel" aria-label={NAMES[*view as usize]}>
                if *view == View::Output {
                    <Output {priced} {shown} live={live.clone()} recording={recording.clone()} {dispatch} />
                } else if *view == View::Copies {
                    <Copies {priced} {on_point} />
                } else if *view == View::Timeline {
                    <Timeline {priced} {on_point} />
                } else if entries.is_empty() {
                    <p class="nothing">{ "There is no finished run to time." }</p>
                } else if *view == View::Arithmetic {
                    <Arithmetic {priced} />
                } else {
                    <div class="charts">
                        <div class="totals">
                            <Bars {title} entries={&entries} {dispatch} />
                            <Strip {priced} />
                        </div>
                        <Curve {priced} />
                    </div>
                }
            </div>
            if *racing {
                <Race {title} {entries} on_close={setter(&racing).reform(|()| false)} />
            }
        </section>
    }
}

fn entries(current: &Run, Props { ghost, pins, priced, .. }: &Props) -> Vec<Entry> {
    let entry = |kind, run: &Run| Entry {
        kind,
        cost: run.cost,
        note: run.beside(current),
        counts: run.counts(),
    };
    let cost = Breakdown::on_host(current.cost.on_cpu);
    let rival = |kind, note| Entry { kind, cost, note, counts: true };
    let cpu = if priced.has_tiled_rival() { Kind::Named("Tiled CPU") } else { Kind::CpuOnly };
    let mut entries = match (current.scope, priced.machine.rival_cores) {
        (Scope::Serial, _) => Vec::new(),
        (Scope::Team(_), _) => vec![rival(Kind::OneThread, String::new())],
        (_, 1) => vec![rival(cpu, String::new())],
        (_, cores) => vec![rival(cpu, format!("{cores} cores"))],
    };
    entries.push(entry(Kind::Current, current));
    let ghost = ghost.iter().filter(|ghost| *ghost != current && !pins.contains(ghost));
    let pins = pins.iter().enumerate().map(|(index, pin)| (Kind::Pin(index), pin));
    let past = ghost.map(|ghost| (Kind::Ghost, ghost)).chain(pins);
    entries.extend(
        past.filter(|(_, run)| run.is_comparable(current)).map(|(kind, run)| entry(kind, run)),
    );
    entries
}
