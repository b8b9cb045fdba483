//! The CPU against the GPU: their silicon, and a race on four workloads or on the user's kernel.

use super::clock::use_clock;
use super::silicon;
use super::sketch::use_sketch;
use super::stage::{SceneProps, Stage, notice};
use crate::model::Limit;
use crate::model::workloads::{Data, Heat, Workload};
use crate::trace::{plural, three_digits};
use crate::ui::state::Priced;
use std::rc::Rc;
use yew::prelude::*;

/// The slower side finishes at this moment, and the result then stays a while.
const FINISH: usize = 30;
const MOMENTS: usize = 70;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: SceneProps,
    pub own: Option<Rc<Priced>>,
}

#[component]
pub fn Race(Props { scene, own }: &Props) -> Html {
    let (machine, chosen) = (&scene.machine, use_state_eq(|| 0));
    let (mut sketch, clock) = (use_sketch(), use_clock("Time", MOMENTS, 100, FINISH));
    let data = if scene.setting("data") > 0.0 { Data::Copied } else { Data::Resident };
    let heats = match own {
        Some(own) => Vec::from_iter(own.forecast.outcome.heaviest_kernel().map(|(line, work)| {
            (("Your kernel", format!("Line {}", line.number)), Heat::of(&work, machine))
        })),
        None => Vec::from(Workload::ALL.map(|it| {
            let size = it.size(scene.setting("scale"));
            (it.in_words(size), it.race(size, data, machine))
        })),
    };
    let Some(((name, size), heat)) = heats.get(*chosen) else {
        return notice(
            "The program launches no kernel",
            "Give a loop a directive, or launch a CUDA kernel.",
        );
    };
    let sm = machine.device.sm;
    let shares = [machine.cores, sm.count * sm.threads]
        .map(|it| (heat.threads.unwrap_or(u64::MAX) as f64 / f64::from(it)).min(1.0));
    sketch.height = sketch.pick(190.0, 116.0);
    let height = sketch.height - 2.0;
    silicon::draw(&mut sketch, height, shares);

    let winner = |heat: &Heat| if heat.gpu_wins() { "GPU" } else { "CPU" };
    let rows = heats.iter().enumerate().map(|(index, ((name, size), heat))| {
        let (chosen, longest) = (chosen.clone(), heat.cpu.0.max(heat.gpu.0));
        let lanes = [("CPU", heat.cpu), ("GPU", heat.gpu)].map(|(side, time)| {
            let share = (time.0 / longest).min(clock.at as f64 / FINISH as f64);
            html! {
                <span class={classes!("lane", side.to_ascii_lowercase())} style={format!("--at:{share}")}>
                    <i />{ format!("{side} {time} ") }
                </span>
            }
        });
        html! {
            <button aria-pressed={(index == *chosen).to_string()} onclick={move |_| chosen.set(index)}>
                <span><b>{ *name }</b>{ " " }<small>{ size }</small>{ " " }</span>
                <span>{ for lanes }</span>
                <b class={winner(heat).to_ascii_lowercase()}>{ format!("{} {}×", winner(heat), margin(heat)) }</b>
            </button>
        }
    });
    let reason = match (heat.threads, heat.gpu_wins()) {
        (None, _) => {
            "How many threads it has is not known, so it is taken to fill the GPU.".to_owned()
        }
        (Some(1), _) => {
            "One thread does it all, step after step, and a GPU’s thread is the slower.".to_owned()
        }
        (Some(threads), true) => {
            format!("{} can work side by side.", plural(threads, "thread", "threads"))
        }
        _ if data == Data::Copied => {
            "The threads are there, but the launch and the copies cost more than they save."
                .to_owned()
        }
        _ => match heat.limit {
            None => "There is too little work to pay for a launch.",
            Some(Limit::Atomics) => "Its atomic updates queue for the same memory.",
            Some(Limit::Threads) => "It has too few threads to hide their waits.",
            Some(_) => "The threads are there, but this GPU serves them no faster.",
        }
        .to_owned(),
    };
    let chips = sketch.html("A CPU is mostly control and cache, and a GPU mostly arithmetic units. Those with work are lit.");
    Stage {
        headline: format!("{name}: *the {} wins* by {}×", winner(heat), margin(heat)),
        is_good: heat.gpu_wins(),
        detail: format!("{size}. {reason}"),
        picture: html! { <>{ chips }<div class="heats" role="group" aria-label="Workloads">{ for rows }</div></> },
        caption: format!("Modelled times: {} and its host’s {} cores. Each race has its own clock", machine.title, machine.cores),
        footer: clock.buttons,
        ..Stage::default()
    }
    .html()
}

/// The model is good for two digits at most.
fn margin(heat: &Heat) -> String {
    let unit = libm::pow(10.0, libm::log10(heat.margin()).floor() - 1.0);
    three_digits((heat.margin() / unit).round() * unit)
}
