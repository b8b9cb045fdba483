//! Steps a scene through its moments. Every picture is whole at every moment, so none needs to play.

use super::controls::slider;
use crate::ui::hooks::prefers_reduced_motion;
use crate::ui::screens::use_in_view;
use crate::ui::widgets::Icon;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

pub struct Clock {
    pub at: usize,
    /// Goes to a moment, and stays there.
    pub seek: Callback<usize>,
    pub buttons: Html,
}

/// `moment` names one of the `count`, each of which lasts `period_ms`. Standing still, the clock
/// opens on `rest`.
#[hook]
pub fn use_clock(moment: &'static str, count: usize, period_ms: u32, rest: usize) -> Clock {
    let is_playing = use_state_eq(|| !prefers_reduced_motion());
    let ticks = use_state_eq(|| None);
    let count = count.max(1);
    let at = ticks.unwrap_or(if *is_playing { 0 } else { rest }) % count;
    let (advance, is_in_view) = (ticks.setter(), use_in_view());
    use_effect_with((at, count, *is_playing && is_in_view), move |&(.., is_running)| {
        let next = is_running.then(|| Timeout::new(period_ms, move || advance.set(Some(at + 1))));
        move || drop(next)
    });
    let play = {
        let (is_playing, ticks) = (is_playing.setter(), ticks.setter());
        Callback::from(move |(at, plays)| {
            ticks.set(Some(at));
            is_playing.set(plays);
        })
    };
    let (seek, plays) = (play.reform(|at| (at, false)), *is_playing);
    let (icon, verb) = if plays { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    let buttons = html! {
        <>
            <button class="button primary" onclick={play.reform(move |_| (at, !plays))}>
                { icon.html() }<span>{ verb }</span>
            </button>
            <button class="button step" onclick={seek.reform(move |_| at + 1)}>
                { Icon::Step.html() }<span>{ "Step" }</span>
            </button>
            { slider(moment, &format!("{} of {count}", at + 1), at, count, &seek) }
        </>
    };
    Clock { at, seek, buttons }
}
