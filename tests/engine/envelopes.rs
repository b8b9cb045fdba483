//! The worked figures of a first course that come from the back of an envelope.

use crate::api::{assert_close, file, forecast, report, textbook_heat};
use two_kitchens::model::envelope::{Answer, ENVELOPES, Envelope, Picture, Summary, Worked};
use two_kitchens::model::{HostMemory, Machine};
use two_kitchens::simulator::Request;

const COPIES: &Envelope = &ENVELOPES[0];
const CROSSOVER: &Envelope = &ENVELOPES[1];
const AMDAHL: &Envelope = &ENVELOPES[2];
const ROOFLINE: &Envelope = &ENVELOPES[3];

/// The textbook's case, with these inputs typed over.
fn typed(envelope: &Envelope, changes: &[(&str, f64)]) -> Worked {
    let mut values = envelope.textbook();
    for (name, value) in changes {
        values[envelope.inputs.iter().position(|it| it.name == *name).unwrap()] = *value;
    }
    (envelope.work)(&values)
}

fn results(worked: &Worked) -> Vec<&str> {
    worked.lines.iter().map(|line| &line.result[..]).collect()
}

fn summary(request: &Request, machine: &Machine) -> Summary {
    Summary::of(&forecast(request).trace, true, machine).unwrap()
}

fn of_run(envelope: &Envelope, summary: &Summary) -> Worked {
    (envelope.work)(&envelope.values(summary))
}

#[test]
fn a_round_trip_each_step_loses_by_five_percent() {
    let run = summary(&textbook_heat("heat_region_inside_loop"), &Machine::textbook());
    for worked in [typed(COPIES, &[]), of_run(COPIES, &run)] {
        assert_eq!(worked.lines[0].numbers, "8 MB ÷ 16 GB/s");
        assert_eq!(results(&worked), ["0.5 ms", "1 ms", "1.05 ms", "0.95×", "16.8 GB/s"]);
        assert!(worked.conclusion.starts_with("The GPU is 5% slower."));
    }
    assert_eq!(of_run(CROSSOVER, &run).answer, Answer::Number(f64::INFINITY));
    assert_eq!(of_run(ROOFLINE, &run).answer, Answer::Choice(0));
}

#[test]
fn a_ten_times_kernel_loses_once_copies_pass_nine_tenths_of_a_step() {
    let with =
        |megabytes| typed(COPIES, &[("GPU computes a step in", 0.1), ("One copy", megabytes)]);
    assert!(with(8.0).conclusion.ends_with("copies exceed 0.9 of the CPU's step."));
    assert_eq!([7.0, 7.2, 7.4].map(|it| with(it).answer), [1, 2, 0].map(Answer::Choice));
}

#[test]
fn a_resident_field_is_ahead_from_step_two() {
    let run = summary(&textbook_heat("heat_resident"), &Machine::textbook());
    for worked in [typed(CROSSOVER, &[]), of_run(CROSSOVER, &run)] {
        assert_eq!((worked.answer, results(&worked)[4]), (Answer::Number(2.0), "19.96×"));
    }
    assert_eq!(of_run(ROOFLINE, &run).answer, Answer::Choice(1));
}

#[test]
fn amdahl_with_and_without_the_transfer() {
    let worked = typed(AMDAHL, &[]);
    assert_eq!(results(&worked), ["14.45×", "16.89×", "12.31×", "33.33×", "50×"]);
    assert!(worked.conclusion.contains("now 57% of the run"));
    let with = |transfer| typed(AMDAHL, &[("Transfers add", transfer)]);
    assert!(with(0.0).conclusion.contains("now 66% of the run"));
    // A transfer as long as the CPU's compute, and one as long as the GPU's.
    assert_eq!([98.0, 98.0 / 25.0].map(|it| results(&with(it))[0].to_owned()), ["0.96×", "10.16×"]);
}

#[test]
fn the_stencils_intensity_with_and_without_a_cache() {
    let intensity =
        |bytes| results(&typed(ROOFLINE, &[("From device memory", bytes)]))[0].to_owned();
    assert_eq!([48.0, 16.0].map(intensity), ["0.125 flop/byte", "0.375 flop/byte"]);
}

#[test]
fn an_envelope_of_a_run_agrees_with_the_simulator_on_a_real_machine() {
    let machine = Machine { host_memory: HostMemory::Pageable, ..Machine::named("a100").unwrap() };
    for name in ["heat_frames", "heat_region_inside_loop"] {
        let (run, found) =
            (summary(&textbook_heat(name), &machine), report(&textbook_heat(name), &machine));
        let offloaded = format!("{:.2}", found.times.offloaded.unwrap().speed_up());
        for (envelope, line) in [(COPIES, 3), (CROSSOVER, 4)] {
            let worked = of_run(envelope, &run);
            assert_eq!(
                results(&worked)[line].trim_end_matches('×').parse::<f64>(),
                offloaded.parse()
            );
        }
        let Answer::Number(whole) = of_run(AMDAHL, &run).answer else { panic!() };
        assert_close(whole, found.times.whole().speed_up());
    }
}

#[test]
fn the_map_puts_the_border_where_the_simulator_changes_its_verdict() {
    let product = file("static/examples/product.f90");
    let at = |n| summary(&product.clone().with_knob("n", n), &Machine::textbook());
    let mut run = at(200);
    (run.size, run.growth) = (200.0, run.growth_to(&at(100), 0.5));
    assert_eq!((run.growth.bytes, run.growth.work), (2.0, 3.0));
    let Picture::Map(map) = &of_run(CROSSOVER, &run).pictures[1] else { panic!() };
    let (size, level) = *map.border.iter().find(|it| it.0 > 99.9).unwrap();
    let speed_ups = [0.9, 1.1].map(|share| {
        let mut machine = Machine::textbook();
        machine.bus.0 = level * share;
        let request = product.clone().with_knob("n", size.round() as i64);
        report(&request, &machine).times.offloaded.unwrap().speed_up()
    });
    assert!(speed_ups[0] < 1.0 && speed_ups[1] > 1.0, "{speed_ups:?}");
}

#[test]
fn no_input_at_either_end_of_its_range_shows_nonsense() {
    for envelope in &ENVELOPES {
        let ends = |end: fn(f64, f64) -> f64| {
            envelope.inputs.iter().map(move |it| (it.name, end(it.least, it.most)))
        };
        let singly = ends(f64::min).chain(ends(f64::max)).map(|it| vec![it]);
        for changes in singly.chain([ends(f64::min).collect(), ends(f64::max).collect()]) {
            let worked = typed(envelope, &changes);
            let pictures = String::from_iter(worked.pictures.iter().map(Picture::in_words));
            let shown = format!("{:?} {} {pictures}", worked.lines, worked.conclusion);
            assert!(
                !["NaN", "inf", "18,446"].iter().any(|it| shown.contains(it)),
                "{changes:?}: {shown}"
            );
        }
    }
}
