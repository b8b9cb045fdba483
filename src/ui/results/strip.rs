//! The first three steps in order, so that the totals are not read as one copy in and one out.

use super::bars::pen_on;
use super::{LEAST_OVERLAP, lane, token};
use crate::model::{Part, Seconds, Spell, opening};
use crate::ui::state::Priced;
use crate::ui::widgets::chart::{Pen, Sheet, use_chart};
use plotters::style::{Color, text_anchor::HPos};
use std::rc::Rc;
use yew::prelude::*;

const STEPS: u64 = 3;
/// Further spells are drawn, but not spoken.
const MOST_SPOKEN: usize = 40;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
}

#[component]
pub fn Strip(Props { priced }: &Props) -> Html {
    let spells = Rc::new(opening(&priced.forecast.outcome.trace, STEPS, &priced.machine));
    let has_steps = spells.iter().any(|spell| spell.step > 0);
    let order = if overlap(&spells) { "overlapping" } else { "in order" };
    let steps = spells[..spells.len().min(MOST_SPOKEN)].chunk_by(|a, b| a.step == b.step);
    let spoken = steps.map(|spells| {
        let parts = spells.iter().map(|it| format!("{} {}", it.part.name(), it.length));
        let step = if has_steps { format!("{}: ", name(spells[0].step)) } else { String::new() };
        format!("{step}{}.", Vec::from_iter(parts).join(", "))
    });
    let title = if has_steps { "First steps" } else { "This run" };
    let label = format!("{title} {order}, modelled. {}", Vec::from_iter(spoken).join(" "));
    let is_empty = spells.is_empty();
    let canvas = use_chart(spells, |sheet, spells| draw(sheet, spells));
    html! {
        <figure class="strip" data-export={format!("{title} {order}")} hidden={is_empty}>
            <figcaption>{ title }<small>{ order }</small></figcaption>
            <div class="plot"><canvas ref={canvas} role="img" aria-label={label} /></div>
        </figure>
    }
}

fn overlap(spells: &[Spell]) -> bool {
    let pairs = spells.windows(2).filter(|pair| pair[0].overlaps(&pair[1]));
    let hidden: f64 =
        pairs.map(|pair| pair[1].length.0.min(pair[0].end().0 - pair[1].start.0)).sum();
    hidden > LEAST_OVERLAP * spells.iter().map(|it| it.end().0).fold(0.0, f64::max)
}

fn name(step: u64) -> String {
    if step == 0 { "before the loop".to_owned() } else { format!("step {step}") }
}

fn draw(sheet: &Sheet, spells: &[Spell]) {
    let total = spells.iter().map(|spell| spell.end().0).fold(f64::MIN_POSITIVE, f64::max);
    let (rem, in_lanes) = (sheet.rem, overlap(spells));
    let x = |time: Seconds| time.0 / total * (sheet.width - super::bars::TIME_ROOM * rem);
    let band = (0.0, if in_lanes { sheet.height } else { sheet.height - 1.05 * rem });
    let parts = Part::ALL.into_iter().filter(|part| spells.iter().any(|it| it.part == *part));
    let parts = Vec::from_iter(parts);
    for spell in spells {
        let (across, colour) = ((x(spell.start), x(spell.end())), sheet.colour(token(spell.part)));
        if in_lanes {
            // A gap parts each spell from the next in its lane.
            let across = (across.0, across.0.max(across.1 - 0.15 * rem));
            sheet.rectangle(across, lane(band, spell.part, &parts), colour.filled());
            continue;
        }
        sheet.rectangle(across, band, colour.filled());
        let word = match spell.part {
            Part::ToDevice => "in",
            Part::ToHost => "out",
            part => part.name(),
        };
        sheet.label(&[word], across, band.1 / 2.0, pen_on(spell.part));
    }
    let has_steps = !in_lanes && spells.iter().any(|spell| spell.step > 0);
    for spells in spells.chunk_by(|a, b| a.step == b.step).filter(|_| has_steps) {
        let (step, across) =
            (spells[0].step, (x(spells[0].start), x(spells[spells.len() - 1].end())));
        let tick = [(across.1, 0.0), (across.1, sheet.height - 0.2 * rem)];
        sheet.path(&tick, sheet.stroke("--ink", 0.08));
        let number = if step == 0 { String::new() } else { step.to_string() };
        sheet.label(&[&name(step), &number], across, sheet.height - 0.45 * rem, Pen::SMALL);
    }
    let end = (x(Seconds(total)) + 0.4 * rem, band.1 / 2.0);
    sheet.text(&Seconds(total).to_string(), end, HPos::Left, Pen::SMALL);
}
