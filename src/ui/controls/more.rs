//! The settings that wait behind a click.

use super::{Props, Slider, knobs, machine};
use crate::model::Overheads;
use crate::simulator::Rules;
use crate::syntax::Directives;
use crate::ui::state::{Scale, Setting, Speed};
use crate::ui::widgets::setter;
use gloo::events::EventListener;
use web_sys::{HtmlElement, Node};
use yew::prelude::*;

const SPEEDS: [(Speed, &str); 4] = [
    (Speed::Auto, "Auto"),
    (Speed::Slow, "Slow"),
    (Speed::EveryStep, "Every step"),
    (Speed::Fast, "Fast"),
];

#[component]
pub fn More(props: &Props) -> Html {
    let (open, whole, button) = (use_state_eq(|| false), use_node_ref(), use_node_ref());
    use_memo(whole.clone(), |whole| {
        let (whole, open) = (whole.clone(), open.setter());
        EventListener::new(&gloo::utils::document(), "pointerdown", move |event| {
            let target = event.target_dyn_into::<Node>();
            if !whole.get().is_some_and(|whole| whole.contains(target.as_ref())) {
                open.set(false);
            }
        })
    });
    let onkeydown = {
        let (open, button) = (open.setter(), button.clone());
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                open.set(false);
                button.cast::<HtmlElement>().map(|button| button.focus());
            }
        }
    };
    let (is_open, is_kept) = (*open, machine::use_keeping(props));
    html! {
        <div class="more-settings" ref={whole} {onkeydown}>
            <button
                class="button"
                ref={button}
                aria-label="More settings"
                aria-expanded={is_open.to_string()}
                onclick={setter(&open).reform(move |_| !is_open)}
            >
                { "More" }
            </button>
            if is_open {
                { settings(props, is_kept) }
            }
        </div>
    }
}

fn settings(props: &Props, is_kept: bool) -> Html {
    let Props { machine, rules, speed, on_speed, .. } = props;
    let Overheads { copy, launch, .. } = machine.overheads;
    let latency = [(false, "None"), (true, "As measured")]
        .map(|(it, label)| (label, machine.has_latency() == it, props.on_latency(it)));
    let (in_force, directives) = *rules;
    let rule_sets = [
        ((Rules::Nvidia, Directives::Obeyed), "nvidia"),
        ((Rules::Standard, Directives::Obeyed), "standard"),
        ((in_force, Directives::Ignored), "No directives"),
    ]
    .map(|(it, label)| {
        (label, (in_force, directives) == it, props.on_pick(Setting::Rules(it.0, it.1)))
    });
    let speeds = SPEEDS.map(|(it, label)| (label, *speed == it, on_speed.reform(move |_| it)));
    html! {
        <div class="settings" role="group" aria-label="More settings">
            { choice("Playback speed", &speeds) }
            <h3>{ "The machine" }</h3>
            { machine::settings(props, is_kept) }
            <Slider
                name="Kernel speed"
                scale={Scale::KernelSpeed}
                value={machine.kernel_speed()}
                unit="× CPU"
                on_change={props.on_slide(Setting::KernelSpeed)}
            />
            <Slider
                name="Stays on CPU"
                scale={Scale::CpuShare}
                value={machine.cpu_share * 100.0}
                unit="%"
                on_change={props.on_slide(|percent| Setting::CpuShare(percent / 100.0))}
            />
            <p>
                { "A fast kernel is not a fast program: work that stays on the CPU sets the limit." }
            </p>
            <Slider
                name="OpenMP cores"
                scale={Scale::Cores}
                value={f64::from(machine.cores)}
                unit="cores"
                on_change={props.on_slide(|cores| Setting::Cores(cores as u32))}
            />
            <Slider
                name="CPU only has"
                scale={Scale::Cores}
                value={f64::from(machine.rival_cores)}
                unit={if machine.rival_cores == 1 { "core" } else { "cores" }}
                on_change={props.on_slide(|cores| Setting::RivalCores(cores as u32))}
            />
            { choice("Latency", &latency) }
            <p>
                { format!("On this machine, {copy} a copy and {launch} a launch.") }
            </p>
            <h3>{ "The program" }</h3>
            { knobs::others(props) }
            { choice("Rules", &rule_sets) }
            <p>{ "With no clause, nvidia copies only what a kernel touches and infers \
                  reductions. standard copies whole arrays and infers none." }</p>
        </div>
    }
}

/// Each option is its label, whether it is chosen, and what choosing it does.
pub fn choice(name: &'static str, options: &[(&'static str, bool, Callback<Event>)]) -> Html {
    html! {
        <div class="choice" role="radiogroup" aria-label={name}>
            <span class="name">{ name }</span>
            <div>
                for (label, checked, onchange) in options {
                    <label>
                        <input type="radio" {name} checked={*checked} {onchange} /><span>{ *label }</span>
                    </label>
                }
            </div>
        </div>
    }
}
