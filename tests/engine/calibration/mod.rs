//! The `h100` machine against timings recorded on one. `./dev calibrate` redraws the docs from them.

mod docs;
mod rows;

use rows::{Row, by_experiment, contests, is_called_right, rows, summary};

fn assert_within_30_percent_at_the_median_and_3_times_at_worst(rows: &[Row]) {
    for (experiment, rows) in by_experiment(rows) {
        let (median, worst) = summary(&rows);
        assert!(median <= 0.3 && worst.factor() <= 3.0, "{experiment}: {median}, {worst:?}");
    }
}

#[test]
fn the_heat_solver_is_forecast_closely_and_the_right_side_wins() {
    let rows = rows("timings.csv", |experiment| experiment.starts_with("heat"));
    let on_gpu = Vec::from_iter(rows.iter().filter(|row| row.is_heat_on_gpu()));
    assert!(summary(&on_gpu).0 <= 0.06, "{}", summary(&on_gpu).0);
    for row in on_gpu {
        assert!(row.error() <= if row.variant == "pinned" { 0.2 } else { 0.4 }, "{row:?}");
    }
    assert_within_30_percent_at_the_median_and_3_times_at_worst(&rows);
    assert!(contests(&rows).count() > 80);
    contests(&rows).for_each(|contest| assert!(is_called_right(&contest), "{contest:?}"));
}

#[test]
fn copies_launches_and_single_kernels_are_forecast_roughly() {
    let rows = rows("timings.csv", |experiment| !experiment.starts_with("heat"));
    assert_within_30_percent_at_the_median_and_3_times_at_worst(&rows);
    // A lesson must not be taught backwards: of two variants, the clearly faster one stays so.
    for (fast, slow) in rows.iter().flat_map(|fast| rows.iter().map(move |slow| (fast, slow))) {
        let is_pair = (&fast.experiment, fast.size) == (&slow.experiment, slow.size);
        let is_clear = is_pair && slow.measured > 1.35 * fast.measured && fast.measured > 2e-5;
        assert!(!is_clear || fast.modelled <= slow.modelled, "{fast:?} against {slow:?}");
    }
    // The case for a tree: 29.5 ms with an atomic a thread, and 0.13 ms without.
    let sums = rows.iter().filter(|row| row.experiment == "sum" && row.size == 1 << 24);
    let written = Vec::from_iter(sums.map(|row| row.modelled * 1e3));
    assert!((written[0] - 29.5).abs() < 0.05 && (written[1] - 0.13).abs() < 0.01, "{written:?}");
}

#[test]
fn too_few_threads_are_forecast_roughly() {
    let rows = rows("second-host.csv", |experiment| experiment == "few_threads");
    assert_within_30_percent_at_the_median_and_3_times_at_worst(&rows);
}

#[test]
fn atomics_on_neighbouring_addresses_are_forecast_roughly() {
    assert_within_30_percent_at_the_median_and_3_times_at_worst(&rows("atomics.csv", |_| true));
}
