//! Play, pause, step and scrub, which only move the playhead, and the choice of what is pictured.

use super::Props;
use crate::simulator::Status;
use crate::trace::grouped;
use crate::ui::run_notes::button;
use crate::ui::state::{Action, Command, Phase, Place, Player, Script};
use crate::ui::widgets::{Icon, Select, range};
use yew::prelude::*;

pub fn transport(
    player: &Player,
    script: &Script,
    on_command: &Callback<Command>,
    props: &Props,
) -> Html {
    let command = |class: &'static str, icon: Icon, label: &'static str, command| {
        html! {
            <button class={classes!("button", class)} disabled={props.is_broken} onclick={on_command.reform(move |_| command)}>
                { icon.html() }<span>{ label }</span>
            </button>
        }
    };
    let (ended, last) = (player.has_ended(script), script.end().chapter);
    let is_running = props.live.phase == Phase::Running;
    let is_waiting = ended && script.is_partial() && is_running;
    let main = match (player.is_playing(script), ended) {
        _ if is_waiting => button("Stop".into(), Action::Stop, &props.dispatch),
        (true, _) if !props.is_broken => command("primary", Icon::Pause, "Pause", Command::Pause),
        (_, true) => command("primary", Icon::Replay, "Replay", Command::Play),
        (_, false) => command("primary", Icon::Play, "Play", Command::Play),
    };
    let has_several = script.loops() > 1;
    let place = match script.place(player.chapter()) {
        Place::SetUp => "set-up".to_owned(),
        Place::Step { of_loop, step, steps } => {
            let which = if has_several { format!("loop {}, ", of_loop + 1) } else { String::new() };
            let is_open = script.is_partial() && of_loop + 1 == script.loops();
            let steps = if is_open { "?".to_owned() } else { grouped(steps) };
            format!("{which}step {} of {steps}", grouped(step))
        }
        Place::After { of_loop } if player.chapter() < last => {
            format!("after loop {}", of_loop + 1)
        }
        _ if script.is_partial() => if is_running { "running…" } else { "unfinished" }.to_owned(),
        _ if props.priced.report.status != Status::Finished => "stopped".to_owned(),
        _ if ended => "the end".to_owned(),
        _ => "after the loop".to_owned(),
    };
    let digits = grouped(last).len() + if has_several { 3 } else { 0 };
    html! {
        <div class="transport">
            { main }
            if script.loops() > 0 {
                { command("", Icon::Back, "Back", Command::Back) }
                { command("step", Icon::Step, "Step", Command::Step) }
                { range("Playhead", [player.chapter(), last], &place, on_command.reform(Command::Scrub)) }
                <p class="place" style={format!("--digits:{digits}")}>{ place }</p>
            }
            { subject(props) }
        </div>
    }
}

fn subject(Props { priced, shown, dispatch, .. }: &Props) -> Html {
    let arrays = priced.forecast.outcome.arrays.iter();
    let options = Vec::from_iter(arrays.map(|it| (it.name.clone(), it.name.clone())));
    html! {
        <>
            if let Some((subject, slice)) = shown.subject.as_ref().zip(shown.slice()) {
                <label class="slice">
                    { range("Slice", [subject.plane, subject.shape.planes() - 1], &slice, dispatch.reform(Action::Slice)) }
                    { slice }
                </label>
            }
            if options.iter().any(|(name, _)| name != shown.array()) {
                <Select
                    label="Array pictured"
                    {options}
                    chosen={shown.array().to_owned()}
                    on_choose={dispatch.reform(Action::Picture)}
                />
            }
        </>
    }
}
