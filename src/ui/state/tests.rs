//! The reducer and the player, on a trace shaped like the opening program's.

use super::*;
use crate::ir::{Direction, Line, Side};
use crate::model::{GbPerSecond, Machine, Part, opening};
use crate::platform::job::{Forecast, Reply};
use crate::simulator::{Coverage, Example, Outcome, Progress, Status};
use crate::trace::{ArrayId, Bytes, Cause, Held, Holding, Node, Op, OpKind, Picture, Trace, Work};
use std::rc::Rc;

const FRAME: f64 = 1.0 / 60.0;

#[derive(Clone, Copy)]
enum Region {
    InsideLoop,
    AroundLoop,
}

fn forecast(region: Region, count: u64) -> Rc<Forecast> {
    let (array, bytes) = (ArrayId(0), Bytes(8_000_000));
    let op = |number, kind| Node::Op(Op { queue: None, line: Line { file: 0, number }, kind });
    let holds = |host, device| op(0, OpKind::Holds { array, holding: Holding { host, device } });
    let copy =
        |line, direction| op(line, OpKind::Copy { array, direction, bytes, cause: Cause::Clause });
    let work = Work::plain(0, Bytes(15_936_064));
    let (current, stale, absent) = (Held::Current, Held::Stale, Held::Absent);

    let set_up = vec![op(1, OpKind::Host(work)), holds(current, absent)];
    let enter = vec![copy(2, Direction::ToDevice), holds(current, current)];
    let kernels =
        vec![op(3, OpKind::Kernel(work)), op(4, OpKind::Kernel(work)), holds(stale, current)];
    let exit = vec![copy(5, Direction::ToHost), holds(current, current), holds(current, absent)];
    let repeat = |step| {
        let steps = vec![Node::Repeat { count, body: vec![Node::Step(step)] }];
        vec![Node::Loop { line: Line::default(), steps }]
    };
    let nodes = match region {
        Region::InsideLoop => [set_up, repeat([enter, kernels, exit].concat())].concat(),
        Region::AroundLoop => [set_up, enter, repeat(kernels), exit].concat(),
    };
    let outcome = Outcome {
        stderr: String::new(),
        files: Vec::new(),
        needs_input: false,
        arrays: Vec::new(),
        consulted_machine: false,
        status: Status::Finished,
        coverage: Coverage::Complete,
        stdout: String::new(),
        trace: Trace { names: vec!["u".into()], nodes, ..Trace::default() },
        inspection: None,
        findings: Vec::new(),
        knobs: Vec::new(),
        peak_memory: Bytes(0),
    };
    let (request, knobs) = (Example::opening().request(), Default::default());
    Rc::new(Forecast { number: 0, request, knobs, outcome })
}

fn script(region: Region, steps: u64) -> Script {
    Script::new(Priced::new(forecast(region, steps), Machine::textbook().into()).into(), "u")
}

fn opened() -> State {
    let mut state = State::default();
    state.apply(Action::Heard(Reply::Forecast(forecast(Region::InsideLoop, 10_000))));
    state
}

/// The scene on every frame, from the start to the end.
fn play(script: &Script, speed: Speed) -> Vec<Scene> {
    let (mut player, mut recording, mut scenes) =
        (Player::default(), Recording::default(), Vec::new());
    recording.finish();
    while !player.has_ended(script) {
        assert!(scenes.len() < 60 * 60, "playback should end within a minute");
        player.advance(FRAME, speed, script, &recording);
        scenes.push(player.scene(script));
    }
    scenes
}

fn progress(side: Side, beat: u64) -> Progress {
    let (levels, probes) = (vec![0], Vec::new());
    let (extents, width, height, low, high) = ([1, 1], 1, 1, 0.0, 1.0);
    let picture = Picture {
        values: Vec::new(),
        side,
        beat,
        step: beat,
        extents,
        width,
        height,
        levels,
        low,
        high,
        probes,
    };
    Progress { beat, picture: Some(picture), ..Progress::default() }
}

#[test]
fn a_slider_drag_reprices_at_once_and_leaves_one_ghost() {
    let mut state = opened();
    let (job, first) = (state.job.clone(), state.run().cloned());
    state.apply(Action::Set(Setting::Bus(GbPerSecond(20.0)), Gesture::Begins));
    state.apply(Action::Set(Setting::Bus(GbPerSecond(32.0)), Gesture::Continues));
    assert_eq!((&state.job, &state.ghost), (&job, &first));
    assert_eq!(state.run().unwrap().cost.total().to_string(), "5.5 s");
    assert_eq!(first.unwrap().beside(state.run().unwrap()), "20,000 copies · 16 GB/s");
}

#[test]
fn a_run_is_pinned_once_and_pins_are_limited() {
    let mut state = opened();
    for (rate, pins) in [(1.0, 1), (1.0, 1), (2.0, 2), (3.0, 3), (4.0, MOST_PINS)] {
        state.apply(Action::Set(Setting::Bus(GbPerSecond(rate)), Gesture::Begins));
        state.apply(Action::Pin);
        assert_eq!(state.pins.len(), pins);
    }
}

#[test]
fn playback_shows_the_first_steps_line_by_line_and_counts_every_copy() {
    let scenes = play(&script(Region::InsideLoop, 1_000_000), Speed::Auto);
    let mut lines = Vec::from_iter(scenes.iter().filter_map(|scene| Some(scene.running?.number)));
    lines.dedup();
    assert_eq!(lines[..9], [1, 2, 3, 4, 5, 2, 3, 4, 5]);
    assert!(scenes.is_sorted_by_key(|scene| scene.totals.beats()));
    assert_eq!(scenes.last().unwrap().totals.copies().count, 2_000_000);
}

#[test]
fn nothing_flashes_at_any_speed() {
    let runs = [(Speed::Slow, 3), (Speed::EveryStep, 9), (Speed::Auto, 5000), (Speed::Fast, 20)];
    for region in [Region::InsideLoop, Region::AroundLoop] {
        for (speed, steps) in runs {
            let scenes = play(&script(region, steps), speed);
            for second in scenes.windows(scenes.len().min(60)) {
                let look = |scene: &Scene| (scene.running, scene.holding);
                let changes = second.windows(2).filter(|pair| look(&pair[0]) != look(&pair[1]));
                // A flash is a change and its reversal, and three a second is the accepted limit.
                assert!(changes.count() <= 4, "{speed:?}");
            }
        }
    }
}

#[test]
fn fast_playback_waits_for_the_run() {
    let (script, mut player) = (script(Region::AroundLoop, 10_000), Player::default());
    let mut recording = Recording::default();
    recording.add(progress(Side::Device, 201));
    (0..2000).for_each(|_| player.advance(FRAME, Speed::Auto, &script, &recording));
    assert!((100..110).contains(&player.chapter()), "{player:?}");
}

#[test]
fn back_undoes_a_step() {
    let (script, mut player) = (script(Region::InsideLoop, 100), Player::default());
    player.obey(Command::Scrub(41), &script);
    let before = player.scene(&script);
    assert_eq!(before.holding, Holding { host: Held::Current, device: Held::Current });
    player.obey(Command::Step, &script);
    (0..600).for_each(|_| player.advance(FRAME, Speed::Auto, &script, &Recording::default()));
    assert_eq!((player.chapter(), player.scene(&script).totals.copies().count), (42, 84));
    player.obey(Command::Back, &script);
    assert_eq!(player.scene(&script), before);
}

#[test]
fn after_an_edit_the_cooks_are_at_work_at_once() {
    let (script, mut player) = (script(Region::AroundLoop, 100), Player::default());
    player.obey(Command::Restart, &script);
    assert_eq!(player.scene(&script).activity, Activity::Kernel);
    let Activity::Flow(flow) = script.blur(50).activity else { panic!("a blur is a flow") };
    assert_eq!((flow.device, flow.traffic.len()), (1.0, 0));
}

#[test]
fn the_last_runs_first_picture_stands_in_until_the_next_run_sends_its_own() {
    let mut recording = Recording::default();
    let beat_shown =
        |recording: &Recording, beat| Some(recording.picture(Side::Device, beat)?.beat);
    [(Side::Host, 0), (Side::Device, 1), (Side::Device, 9)]
        .into_iter()
        .for_each(|(side, beat)| recording.add(progress(side, beat)));
    assert_eq!([0, 8, 9].map(|beat| beat_shown(&recording, beat)), [None, Some(1), Some(9)]);
    for _ in 0..2 {
        recording.supersede();
        recording.restart();
    }
    assert_eq!(beat_shown(&recording, 5), Some(0));
    recording.add(progress(Side::Device, 3));
    assert_eq!(beat_shown(&recording, 5), Some(3));
}

#[test]
fn the_opening_steps_start_at_the_first_copy() {
    let forecast = forecast(Region::AroundLoop, 2);
    let spells = opening(&forecast.outcome.trace, 3, &Machine::textbook());
    let parts = spells.iter().map(|spell| (spell.step, spell.part));
    assert_eq!(
        Vec::from_iter(parts),
        [(0, Part::ToDevice), (1, Part::Kernels), (2, Part::Kernels)]
    );
}
