//! Writes the plot and the tables of errors in `docs/model.md`.

use super::rows::{Row, by_experiment, contests, is_called_right, rows, summary};
use crate::api::project;

const START: &str = "<!-- ./dev calibrate writes from here -->";
const END: &str = "<!-- to here -->";

/// The plot's corner and side, and the powers of ten of a second at its ends.
const CORNER: (f64, f64) = (70.0, 490.0);
const SIDE: f64 = 470.0;
const POWERS: (f64, f64) = (-6.0, 1.0);

/// Each kind's name, colour, and a shape drawn around the origin.
const KINDS: [(&str, &str, &str); 4] = [
    ("Heat solver on the GPU", "#087f5b", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    ("Heat solver on the CPU", "#0b6bb5", "m-3.5-3.5h7v7h-7z"),
    ("One copy", "#c94f08", "m0-4.5l4.5 8h-9z"),
    ("Other kernels", "#7a55c0", "m-4-4l8 8m0-8l-8 8"),
];

#[test]
#[ignore = "it rewrites the docs"]
fn redraw() {
    let (first, second) = (rows("timings.csv", |_| true), rows("second-host.csv", |_| true));
    first
        .iter()
        .chain(&second)
        .for_each(|row| println!("{:.2} {row:?}", row.modelled / row.measured));
    std::fs::write(project("docs/calibration.svg"), plot(&first)).unwrap();
    let page = std::fs::read_to_string(project("docs/model.md")).unwrap();
    let (before, after) = (page.split_once(START).unwrap().0, page.split_once(END).unwrap().1);
    let histograms = rows("atomics.csv", |_| true);
    let (median, worst) = summary(&Vec::from_iter(&histograms));
    let atomics = format!(
        "### Atomics\n\nOver {} histograms in global memory, of 1 to 65,536 bins, the median error is {:.1}% and the\n\
         worst modelled ÷ measured is {:.2}. The model of the cache's slices was fitted to these.\n",
        histograms.len(),
        median * 100.0,
        worst.modelled / worst.measured
    );
    let tables = format!(
        "### The host that the figures come from\n\n{}\n### A second, busier host\n\n{}\n{atomics}",
        table(&first),
        table(&second)
    );
    let page = format!("{before}{START}\n\n{tables}\n{END}{after}");
    std::fs::write(project("docs/model.md"), page).unwrap();
}

fn table(rows: &[Row]) -> String {
    let heat = |variant: &str| {
        let each = rows.iter().filter(|row| row.is_heat_on_gpu() && row.variant.contains(variant));
        (
            format!("Heat solver on the GPU, {}", if variant.is_empty() { "all" } else { variant }),
            each.collect(),
        )
    };
    let others = by_experiment(rows).into_iter().filter(|(_, rows)| !rows[0].is_heat_on_gpu());
    let others = others.map(|(name, rows)| (format!("`{name}`"), rows));
    let groups = [heat(""), heat("pinned"), heat("pageable")].into_iter().chain(others);
    let lines = groups.map(|(name, rows): (String, Vec<&Row>)| {
        let (median, worst) = summary(&rows);
        let ratio = worst.modelled / worst.measured;
        format!("| {name} | {} | {:.1}% | {ratio:.2} |\n", rows.len(), median * 100.0)
    });
    format!(
        "| Experiment | Timings | Median error | Worst modelled ÷ measured |\n|---|---|---|---|\n{}\n\
         Where the CPU or the GPU was over 1.5× faster, the model picks it in {} of {} pairs.\n",
        String::from_iter(lines),
        contests(rows).filter(is_called_right).count(),
        contests(rows).count()
    )
}

fn plot(rows: &[Row]) -> String {
    let along = |power: f64| (power - POWERS.0) / (POWERS.1 - POWERS.0) * SIDE;
    let ((left, bottom), right, top) = (CORNER, CORNER.0 + SIDE, CORNER.1 - SIDE);
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'>{words}</text>\n")
    };
    let mark = |x: f64, y: f64, kind: usize| {
        format!(
            "<path d='M{x:.1} {y:.1}{}' stroke='{}' fill='none'/>\n",
            KINDS[kind].2, KINDS[kind].1
        )
    };
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 560 540' width='560' height='540' \
         font-family='sans-serif' font-size='13'>\n<rect width='560' height='540' fill='white'/>\n",
    );
    let gap = along(POWERS.0 + 1.3_f64.log10());
    svg += &format!(
        "<path d='M{left} {bottom}v-{gap:.1}L{:.1} {top}H{right}v{gap:.1}L{:.1} {bottom}z' fill='#e4e4e4'/>\n\
         <path d='M{left} {bottom}L{right} {top}' stroke='#777'/>\n",
        right - gap,
        left + gap
    );
    let ticks = ["1 µs", "10 µs", "0.1 ms", "1 ms", "10 ms", "0.1 s", "1 s", "10 s"];
    for (tick, power) in ticks.into_iter().zip(POWERS.0 as i32..) {
        let (x, y) = (left + along(power.into()), bottom - along(power.into()));
        svg +=
            &format!("<path d='M{x:.1} {top}V{bottom}M{left} {y:.1}H{right}' stroke='#0002'/>\n");
        svg += &(text(x, bottom + 18.0, "middle", tick) + &text(left - 6.0, y + 4.0, "end", tick));
    }
    svg += &text(left + SIDE / 2.0, bottom + 40.0, "middle", "Measured on an H100");
    svg += &format!(
        "<g transform='rotate(-90)'>{}</g>\n",
        text(-top - SIDE / 2.0, 14.0, "middle", "Modelled")
    );
    svg += &text(right - 8.0, bottom - 10.0, "end", "The grey band is a factor of 1.3 either way");
    for (kind, (name, ..)) in KINDS.iter().enumerate() {
        let y = top + 20.0 + 20.0 * kind as f64;
        svg += &(mark(left + 16.0, y, kind) + &text(left + 28.0, y + 4.0, "start", name));
    }
    for row in rows {
        let kind = match &row.experiment[..] {
            _ if row.is_heat_on_gpu() => 0,
            "heat_cpu" => 1,
            "to_device" | "to_host" => 2,
            _ => 3,
        };
        svg +=
            &mark(left + along(row.measured.log10()), bottom - along(row.modelled.log10()), kind);
    }
    svg + "</svg>\n"
}
