//! Totals: one bar a run, one solid colour a category, all on one scale.

use super::{Entry, Kind, lane, token};
use crate::model::Part;
use crate::ui::state::Action;
use crate::ui::widgets::Icon;
use crate::ui::widgets::chart::{Pen, Sheet, use_chart};
use plotters::style::{Color, text_anchor::HPos};
use std::rc::Rc;
use yew::prelude::*;

/// Kept free, in rem, for the time at the end of the longest bar, such as `0.534 ms`.
pub(super) const TIME_ROOM: f64 = 5.4;
/// An earlier run may squeeze today's two bars by this factor. A longer one is cut off.
const MOST_SQUEEZE: f64 = 4.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: &'static str,
    pub entries: Rc<Vec<Entry>>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Bars(Props { title, entries, dispatch }: &Props) -> Html {
    let canvas = use_chart(entries.clone(), |sheet, entries| draw(sheet, entries));
    let drawn =
        |part: &Part| entries.iter().flat_map(|it| it.cost.parts()).any(|(it, _)| it == *part);
    let spoken: Vec<String> = entries.iter().map(spoken).collect();
    html! {
        <figure class="bars" data-export={*title} style={format!("--rows:{}", entries.len())}>
            <figcaption>
                <strong>{ *title }</strong>
                for part in Part::ALL.into_iter().filter(drawn) {
                    <span class="swatch" style={format!("--colour:var({})", token(part))}>
                        { part.name() }
                    </span>
                }
            </figcaption>
            <div class="names">
                for entry in entries.iter() {
                    if let Kind::Pin(index) = entry.kind {
                        <button
                            aria-label={format!("Remove {}", entry.name())}
                            onclick={dispatch.reform(move |_| Action::Unpin(index))}
                        >
                            { Icon::Cross.html() }{ entry.name() }
                        </button>
                    } else {
                        <span class={classes!((entry.kind == Kind::Ghost).then_some("ghost"))}>
                            { entry.name() }
                        </span>
                    }
                }
            </div>
            <div class="plot">
                <canvas
                    ref={canvas}
                    role="img"
                    aria-label={format!("{title}. {}", spoken.join(" "))}
                />
            </div>
        </figure>
    }
}

fn spoken(entry: &Entry) -> String {
    let parts = entry.cost.parts().map(|(part, time)| format!("{} {time}", part.name()));
    let note = if entry.note.is_empty() { String::new() } else { format!(" ({})", entry.note) };
    let link = if entry.overlaps() { "with these overlapping:" } else { "of which" };
    format!(
        "{}{note}: {}, {link} {}.",
        entry.name(),
        entry.cost.total(),
        Vec::from_iter(parts).join(", ")
    )
}

/// The colour of words written on a part's own colour.
pub fn pen_on(part: Part) -> Pen {
    Pen::LABEL.coloured(if part == Part::ToHost { "--on-bus-back" } else { "--on-colour" })
}

fn draw(sheet: &Sheet, entries: &[Entry]) {
    let longest = |of: &dyn Fn(&&Entry) -> bool| {
        entries
            .iter()
            .filter(of)
            .map(|entry| entry.cost.total().0)
            .fold(f64::MIN_POSITIVE, f64::max)
    };
    let longest = longest(&|_| true).min(MOST_SQUEEZE * longest(&|entry| !entry.is_past()));
    let room = sheet.width - TIME_ROOM * sheet.rem;
    let (row, rem) = (sheet.height / entries.len() as f64, sheet.rem);
    for (index, entry) in entries.iter().enumerate() {
        let middle = (index as f64 + 0.5) * row;
        let down = (middle - 0.41 * row, middle + 0.41 * row);
        let is_past = entry.is_past();
        let x = |time: f64| room.min(time / longest * room);
        let (end, mut start) = (x(entry.cost.total().0), 0.0);
        // Parts that overlap do not add up to the bar, so they lie side by side within it.
        let in_lanes = entry.overlaps();
        let parts = Vec::from_iter(entry.cost.parts().map(|(part, _)| part));
        if in_lanes {
            sheet.rectangle((0.0, end), down, sheet.colour("--line").filled());
        }
        for (part, time) in entry.cost.parts() {
            let colour = sheet.colour(token(part)).mix(if is_past { 0.3 } else { 1.0 }).filled();
            // Queued launches overlap one another too, so together they may outlast the bar.
            let across = (x(start), x(start + time.0).min(end));
            if in_lanes {
                sheet.rectangle(across, lane(down, part, &parts), colour);
                continue;
            }
            sheet.rectangle(across, down, colour);
            start += time.0;
            if !is_past {
                let (name, time) = (part.name(), time.to_string());
                sheet.label(&[&format!("{name} {time}"), &time], across, middle, pen_on(part));
            }
        }
        if entry.cost.total().0 > longest {
            for x in [end - 0.6 * rem, end - 1.1 * rem] {
                let slash = [(x, down.0 - 0.1 * rem), (x - 0.4 * rem, down.1 + 0.1 * rem)];
                sheet.path(&slash, sheet.stroke("--card", 0.2));
            }
        }
        // A bar too short to see still shows where it starts.
        sheet.rectangle((0.0, 0.07 * rem), down, sheet.colour("--edge").filled());

        let total = entry.cost.total().to_string();
        let pen = if is_past { Pen::LABEL.coloured("--muted") } else { Pen::STRONG };
        sheet.text(&total, (end + 0.4 * rem, middle), HPos::Left, pen);
        let after = end + sheet.measure(&total, pen) + rem;
        let note_pen = Pen::SMALL.coloured(if entry.counts { "--ink" } else { "--wrong" });
        if after + sheet.measure(&entry.note, note_pen) <= sheet.width {
            sheet.text(&entry.note, (after, middle), HPos::Left, note_pen);
        } else if is_past {
            let first = entry.note.split(" · ").next().unwrap_or_default();
            sheet.label(&[&entry.note, &format!("{first} …")], (0.0, end), middle, note_pen);
        }
    }
}
