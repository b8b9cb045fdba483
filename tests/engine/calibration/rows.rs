//! Each recorded timing, beside the forecast of a program that does the same.

use crate::api::{file, forecast, h100, project};
use std::collections::BTreeMap;
use two_kitchens::model::{HostMemory, Machine, Times};
use two_kitchens::simulator::{Coverage, Outcome, Request, Status};

#[derive(Debug)]
pub struct Row {
    pub experiment: String,
    pub variant: String,
    pub size: i64,
    /// The mean of the recorded runs.
    pub measured: f64,
    pub modelled: f64,
}

impl Row {
    pub fn error(&self) -> f64 {
        (self.modelled / self.measured - 1.0).abs()
    }

    /// At least 1, whichever is the larger.
    pub fn factor(&self) -> f64 {
        (self.modelled / self.measured).max(self.measured / self.modelled)
    }

    pub fn is_heat_on_gpu(&self) -> bool {
        self.experiment.starts_with("heat") && self.experiment != "heat_cpu"
    }
}

/// Those rows of a file in `tests/timings/` whose experiment is wanted.
pub fn rows(name: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Row> {
    let text = std::fs::read_to_string(project(&format!("tests/timings/{name}"))).unwrap();
    let mut forecasts = BTreeMap::new();
    let lines = text.lines().skip(1).map(|line| Vec::from_iter(line.split(',')));
    let rows = lines.filter(|fields| is_wanted(fields[0])).map(|fields| {
        let (experiment, variant) = (fields[0], fields[1]);
        let [size, steps] = [2, 3].map(|at| fields[at].parse().unwrap());
        let runs = fields[4..].iter().map(|it| it.parse::<f64>().unwrap());
        let request = program(experiment, variant, size, steps);
        let key = (request.sources[0].name.clone(), request.knobs.clone());
        let outcome = forecasts.entry(key).or_insert_with(|| forecast(&request));
        let ended = (outcome.status, &outcome.coverage, outcome.fault());
        assert_eq!(ended, (Status::Finished, &Coverage::Complete, None), "{fields:?}");
        Row {
            experiment: experiment.into(),
            variant: variant.into(),
            size,
            measured: runs.clone().sum::<f64>() / runs.count() as f64,
            modelled: timed_part(experiment, variant, outcome),
        }
    });
    let rows = Vec::from_iter(rows);
    assert!(!rows.is_empty());
    rows
}

fn program(experiment: &str, variant: &str, size: i64, steps: i64) -> Request {
    let numbers = variant.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let numbers: Vec<i64> = numbers.collect();
    let has = |word| i64::from(variant.contains(word));
    let own = |name: &str| Request { machine: h100(), ..file(&format!("tests/timings/{name}")) };
    let request = match experiment {
        "to_device" | "to_host" => return own("copy.f90").with_knob("n", size / 8),
        "launch" => {
            return own("launch.cu").with_knob("nsteps", steps).with_knob("waits", has("wait"));
        }
        "heat_resident" => own("../ground-truth/heat_resident.f90"),
        "heat_copy_each_step" => own("../ground-truth/heat_region_inside_loop.f90"),
        "heat_update_every_10" => own("heat_update.f90"),
        "heat_cpu" => own("heat_cpu.f90").with_knob("threads", numbers[0]),
        "sweep" => {
            let shaped =
                own("sweep.cu").with_knob("wide", numbers[0]).with_knob("high", numbers[1]);
            shaped.with_knob("swapped", has("swapped"))
        }
        "daxpy" | "daxpy_block_size" => own("daxpy.cu").with_knob("block", numbers[0]),
        "strided" => own("strided.cu").with_knob("stride", numbers[0]),
        "few_threads" => own("few_threads.cu").with_knob("threads", numbers[0]),
        "branchy" => {
            let together = if has("warp") == 1 { 32 } else { 1 };
            own("branchy.cu").with_knob("paths", numbers[0]).with_knob("together", together)
        }
        "histogram" => {
            own("histogram.cu").with_knob("bins", numbers[0]).with_knob("gap", numbers[1])
        }
        "matmul_f32" => own(&format!("matmul_{variant}.cu")),
        "sum" => own(&format!("sum_{variant}.cu")),
        _ => panic!("no program for {experiment}"),
    };
    request.with_knob("n", size).with_knob("nsteps", steps)
}

/// The recordings leave out whatever gives the arrays their first values.
fn timed_part(experiment: &str, variant: &str, outcome: &Outcome) -> f64 {
    let host_memory = if variant == "pageable" { HostMemory::Pageable } else { HostMemory::Pinned };
    let (machine, trace) = (Machine { host_memory, ..h100() }, &outcome.trace);
    let whole = Times::of(&trace.nodes, &machine).whole();
    let time = match experiment {
        "to_device" => whole.to_device,
        "to_host" => whole.to_host,
        // Its set-up is one pass, against forty or more.
        "heat_cpu" => whole.total(),
        _ if experiment.starts_with("heat") => {
            Times::of(&trace.nodes, &machine).offloaded.unwrap().total()
        }
        _ => Times::of(trace.steps().unwrap().all, &machine).whole().total(),
    };
    time.0
}

/// The median error, and the row that is out by the largest factor.
pub fn summary<'r>(rows: &[&'r Row]) -> (f64, &'r Row) {
    let mut errors = Vec::from_iter(rows.iter().map(|row| row.error()));
    errors.sort_by(f64::total_cmp);
    let median = (errors[errors.len() / 2] + errors[(errors.len() - 1) / 2]) / 2.0;
    (median, rows.iter().max_by(|a, b| a.factor().total_cmp(&b.factor())).unwrap())
}

pub fn by_experiment(rows: &[Row]) -> BTreeMap<&str, Vec<&Row>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    rows.iter().for_each(|row| groups.entry(&row.experiment[..]).or_default().push(row));
    groups
}

/// Pairs of a GPU run and a CPU run of one size, where one was measured over 1.5 times faster.
pub fn contests(rows: &[Row]) -> impl Iterator<Item = (&Row, &Row)> {
    let on_cpu = || rows.iter().filter(|row| row.experiment == "heat_cpu");
    let on_gpu = rows.iter().filter(|row| row.is_heat_on_gpu());
    on_gpu.flat_map(move |gpu| on_cpu().map(move |cpu| (gpu, cpu))).filter(|(gpu, cpu)| {
        gpu.size == cpu.size && !(1.0 / 1.5..=1.5).contains(&(gpu.measured / cpu.measured))
    })
}

pub fn is_called_right((gpu, cpu): &(&Row, &Row)) -> bool {
    (gpu.measured < cpu.measured) == (gpu.modelled < cpu.modelled)
}
