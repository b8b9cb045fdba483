//! One warp's 32 lanes, line by line through the kernel.

use super::clock::use_clock;
use super::sketch::{Layers, use_sketch};
use super::stage::{Props, Stage, percent, use_warp};
use crate::model::divergence::Divergence;
use crate::trace::{WARP, grouped, plural};
use yew::prelude::*;

#[component]
pub fn Lanes(props: &Props) -> Html {
    let replayed = &props.replayed;
    let all = use_memo(replayed.clone(), |it| {
        Vec::from_iter((0..it.warps.len()).map(|warp| Divergence::of(it, warp)))
    });
    let usual = all.iter().position(|it| it.splits().next().is_some()).unwrap_or_default();
    let ((warp, pickers), mut sketch) = (use_warp(props, usual), use_sketch());
    let (divergence, turns) = (&all[warp], &all[warp].turns);
    let clock = use_clock("Line", turns.len(), 900, 0);

    let room = sketch.height - 26.0;
    let rows = turns.len().clamp(1, sketch.pick(18, 9));
    let (step, start) = (
        (room / rows as f64).min(58.0),
        (clock.at / rows * rows).min(turns.len().saturating_sub(rows)),
    );
    let (left, pitch) = sketch.pick((370.0, 14.8), (2.0, 10.4));
    let (mut layers, mut labels) = (Layers::default(), Vec::new());
    for (index, turn) in turns.iter().enumerate().skip(start).take(rows) {
        let top = (index - start) as f64 * step;
        let (y, high) = sketch.pick((top + step * 0.16, step * 0.68), (top + 16.0, step - 19.0));
        if index == clock.at {
            sketch.rect("running", [0.0, top, sketch.width, step]);
        }
        let [_, unknown] = turn.test.unwrap_or_default();
        let goes_on = turns.get(index + 1).map_or(turn.active, |it| it.active);
        for lane in 0..WARP {
            let has = |mask: u32| mask >> lane & 1 == 1;
            let x = left + lane as f64 * pitch;
            match (has(turn.active), turn.splits() && !has(goes_on)) {
                (false, _) => layers.of("idle").rect([x, y + high / 2.0 - 1.5, pitch - 2.0, 3.0]),
                _ if has(unknown) => layers.of("missed").rect([x, y, pitch - 2.0, high]),
                (true, true) => {
                    layers.of("other-way").rect([x + 1.0, y + 1.0, pitch - 4.0, high - 2.0])
                }
                (true, false) => layers.of("on").rect([x, y, pitch - 2.0, high]),
            }
        }
        let (text, most) =
            (replayed.line(turn.line), (sketch.pick(38.0, 46.0) / sketch.lettering) as usize);
        let cut = if text.chars().count() > most { "…" } else { "" };
        let text = String::from_iter(text.chars().take(most - cut.chars().count())) + cut;
        let level = sketch.pick(top + step / 2.0, top + 8.0);
        labels.push((
            "small ended",
            [sketch.pick(28.0, 18.0), level],
            turn.line.number.to_string(),
        ));
        labels.push(("mono", [sketch.pick(36.0, 23.0), level], text));
        labels.push((
            "strong ended",
            [sketch.width - 4.0, y + high / 2.0],
            turn.active.count_ones().to_string(),
        ));
    }
    sketch.layers(&layers);
    labels.iter().for_each(|(class, at, text)| sketch.text(class, *at, text));
    let mut legend =
        vec![("on", "lane on"), ("other-way", "on, but goes the other way"), ("idle", "off")];
    legend.extend(replayed.counts.gap.map(|_| ("missed", "unknown")));
    sketch.legend(&legend);

    let (used, splits) = (percent(divergence.lane_use()), divergence.splits().count() as u64);
    let lines = plural(turns.len() as u64, "line", "lines");
    let omitted =
        if replayed.warps[warp].omitted > 0 { " It runs more than are shown." } else { "" };
    let split_warps = all.iter().filter(|it| it.splits().next().is_some()).count();
    let block = match all.len() {
        1 => String::new(),
        warps => format!(
            " Of the block’s {warps} warps, {split_warps} diverge{}.",
            if split_warps == 1 { "s" } else { "" }
        ),
    };
    let (headline, detail) = match divergence.splits().next() {
        _ if turns.is_empty() => (
            "This warp has nothing to do".to_owned(),
            "Try another warp, or another block.".to_owned(),
        ),
        None => (
            format!("The warp stays together: *{used} of lanes on*"),
            format!("Its lanes agree at every test, and it issues {lines}.{omitted}{block}"),
        ),
        Some(first) => (
            format!("The warp diverges: *{used} of lanes on*"),
            format!(
                "It splits {}, first at line {}, and issues {lines}.{omitted}{block}",
                if splits == 1 { "once".into() } else { format!("{splits} times") },
                first.line.number
            ),
        ),
    };
    let caption = turns.get(clock.at).map(|turn| {
        let on = turn.active.count_ones();
        let split = turn.test.filter(|_| turn.splits()).map(|[taken, _]| {
            format!(", and they split {} to {}", taken.count_ones(), on - taken.count_ones())
        });
        let (number, count) = (turn.line.number, grouped(turns.len() as u64));
        format!(
            "{} of {count}. Line {number} runs with {on} of 32 lanes on{}",
            clock.at + 1,
            split.unwrap_or_default()
        )
    });
    Stage {
        picture: sketch.html(&format!("Each line with its lanes. {detail}")),
        headline,
        is_good: divergence.lane_use() > 0.9,
        detail,
        caveat: replayed.caveat(),
        caption: caption.unwrap_or_default(),
        footer: html! { <>{ clock.buttons }{ pickers }</> },
        ..Stage::default()
    }
    .html()
}
