//! Time against steps, zoomed to the crossover if there is one.

use crate::model::{Breakdown, Crossover, Seconds, StepCurve};
use crate::trace::{grouped, plural};
use crate::ui::state::Priced;
use crate::ui::widgets::chart::{Pen, Sheet, use_chart};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::rc::Rc;
use yew::prelude::*;

const SAMPLES: u64 = 48;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
}

#[derive(Default, PartialEq)]
struct Plot {
    points: Vec<(u64, Breakdown)>,
    crossover: Option<(u64, Breakdown)>,
}

#[component]
pub fn Curve(Props { priced }: &Props) -> Html {
    let plot = use_memo(priced.clone(), |priced| Plot::of(priced).unwrap_or_default());
    let title = match plot.crossover {
        Some((1, _)) => "The GPU wins from the first step".to_owned(),
        Some((step, _)) if Some(step) > priced.report.steps => {
            format!("The GPU would win from step {}", grouped(step))
        }
        Some((step, _)) => format!("The GPU wins from step {}", grouped(step)),
        None => "The GPU never catches up".to_owned(),
    };
    let label = plot.points.last().map(|(steps, cost)| {
        let (steps, gpu, cpu) = (plural(*steps, "step", "steps"), cost.total(), cost.on_cpu);
        format!(
            "Modelled time against steps. {title}. After {steps}: this run {gpu}, CPU only {cpu}."
        )
    });
    let canvas = use_chart(plot, draw);
    html! {
        <figure class="curve" data-export="Time against steps" hidden={label.is_none()}>
            <figcaption><strong>{ title }</strong></figcaption>
            <div class="plot"><canvas ref={canvas} role="img" aria-label={label} /></div>
        </figure>
    }
}

impl Plot {
    fn of(priced: &Priced) -> Option<Plot> {
        let steps = priced.forecast.outcome.trace.steps().filter(|_| !priced.is_partial())?;
        let curve = StepCurve::new(steps, &priced.machine);
        let (last, crossover) = match curve.crossover() {
            Crossover::From(step) => (step.saturating_mul(2).max(4), Some((step, curve.at(step)))),
            Crossover::Never => (steps.count(), None),
        };
        let samples = last.min(SAMPLES);
        let steps = (0..=samples)
            .map(|sample| (last as f64 * sample as f64 / samples as f64).round() as u64);
        Some(Plot { points: steps.map(|step| (step, curve.at(step))).collect(), crossover })
    }
}

fn draw(sheet: &Sheet, plot: &Plot) {
    let Some(&(last, end)) = plot.points.last() else { return };
    let (rem, top) = (sheet.rem, end.total().0.max(end.on_cpu.0));
    let top_label = Seconds(top).to_string();
    let left = sheet.measure(&top_label, Pen::SMALL) + 0.5 * rem;
    // plotters asserts on a range that is not a finite, rising pair of numbers.
    if !top.is_normal() {
        return;
    }
    let Ok(mut chart) = ChartBuilder::on(&sheet.area)
        .margin_left(left)
        .margin_right(sheet.measure("CPU only", Pen::LABEL) + 0.5 * rem)
        .margin_top(0.6 * rem)
        .margin_bottom(1.25 * rem)
        .build_cartesian_2d(0.0..last as f64, 0.0..top)
    else {
        return;
    };
    let gpu = if plot.crossover.is_some() { "--device-ink" } else { "--bus-ink" };
    let series = |time: fn(&Breakdown) -> Seconds| {
        corners(plot.points.iter().map(|(step, cost)| (*step as f64, time(cost).0)), top)
    };
    let lines = [
        ("CPU only", "--host-ink", series(|cost| cost.on_cpu), end.on_cpu > end.total()),
        ("This run", gpu, series(Breakdown::total), end.on_cpu <= end.total()),
    ];
    if let Some((step, _)) = plot.crossover {
        let ahead = [(step as f64, 0.0), (last as f64, top)];
        _ = chart
            .plotting_area()
            .draw(&Rectangle::new(ahead, sheet.colour("--device-soft").filled()));
    }
    for (_, colour, points, _) in &lines {
        _ = chart.draw_series(LineSeries::new(points.clone(), sheet.stroke(colour, 0.18)));
    }

    let at = |step: u64, time: f64| {
        let (x, y) = chart.backend_coord(&(step as f64, time));
        (f64::from(x), f64::from(y))
    };
    let (origin, corner) = (at(0, 0.0), at(last, top));
    let under = origin.1 + 0.75 * rem;
    sheet.path(&[(origin.0, corner.1), origin, (corner.0, origin.1)], sheet.stroke("--edge", 0.06));
    sheet.text(&top_label, (origin.0 - 0.35 * rem, corner.1), HPos::Right, Pen::SMALL);
    sheet.text("0", (origin.0 - 0.35 * rem, origin.1), HPos::Right, Pen::SMALL);
    sheet.text(&plural(last, "step", "steps"), (corner.0, under), HPos::Center, Pen::SMALL);
    for (name, colour, points, is_higher) in lines {
        // The higher line ends at the top, and the lower one's name keeps clear of it.
        let own = at(last, points[points.len() - 1].1).1;
        let y = if is_higher { corner.1 } else { own.max(corner.1 + rem) };
        let y = y.min(origin.1 - 0.3 * rem);
        sheet.text(name, (corner.0 + 0.3 * rem, y), HPos::Left, Pen::LABEL.coloured(colour));
    }
    if let Some((step, cost)) = plot.crossover {
        let (x, y) = at(step, cost.total().0);
        sheet.path(&[(x, y), (x, origin.1)], sheet.stroke("--ink", 0.06));
        sheet.text(&grouped(step), (x, under), HPos::Center, Pen::LABEL);
        _ = sheet.area.draw(&Circle::new(
            (x as i32, y as i32),
            0.32 * rem,
            sheet.colour("--ink").filled(),
        ));
    }
}

/// plotters rounds each point to a pixel, so points along a straight line would make it wobble.
fn corners(points: impl Iterator<Item = (f64, f64)>, height: f64) -> Vec<(f64, f64)> {
    let mut kept: Vec<(f64, f64)> = Vec::new();
    for (x, y) in points {
        if let [.., (x0, y0), (x1, y1)] = kept[..]
            && (y0 + (y - y0) * (x1 - x0) / (x - x0) - y1).abs() < height / 1000.0
        {
            kept.pop();
        }
        kept.push((x, y));
    }
    kept
}
