//! The two kitchens, played from the trace. Only this part of the page renders on every frame.

mod bitmap;
mod caption;
mod cooks;
mod field;
mod idle;
mod magnifier;
mod memory;
mod playhead;
mod spots;
mod street;
mod transport;

pub use field::{ColourKey, Field, describe};
pub use idle::idle;

use super::hooks::SharedRecording;
use super::run_notes::{offer, progress};
use super::state::{Action, Activity, Live, Phase, Priced, Recording, Scene, Script, Shown, Speed};
use super::widgets::setter;
use crate::ir::{Diagnostic, Direction, Line, Side};
use crate::simulator::Stencil;
use crate::trace::{Held, Picture};
use caption::Caption;
use cooks::Cooks;
use magnifier::{Focus, Magnifier};
use memory::Memory;
use playhead::use_player;
use std::rc::Rc;
use street::Street;
use transport::transport;
use yew::prelude::*;

const TOWN: &str = include_str!("../../../static/art/town.svg");
const KITCHENS: &str = include_str!("../../../static/art/kitchens.svg");
const SIDES: [Side; 2] = [Side::Host, Side::Device];
/// The chefs work or wait as one, and they wait unless they have more of the time than this.
const FEW: f64 = 0.04;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
    pub shown: Rc<Shown>,
    pub live: Live,
    /// The size that the verdict is of, in words.
    pub size: String,
    pub recording: SharedRecording,
    pub stencil: Option<Rc<Stencil>>,
    pub speed: Speed,
    /// The text cannot run, so this is the last that could.
    pub is_broken: bool,
    /// The finding whose step the playhead was last sent to.
    pub sought: Option<Rc<Diagnostic>>,
    pub on_running: Callback<Option<Line>>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Stage(props: &Props) -> Html {
    let Props { priced, shown, live, .. } = props;
    let script = use_memo((Rc::as_ptr(priced), shown.clone()), |_| {
        Script::new(priced.clone(), shown.array())
    });
    let (player, on_command) = use_player(script.clone(), props);
    let recording = props.recording.0.borrow();
    // Where a partial forecast ends, the kitchens show the newest that the run has sent.
    let follows = script.is_partial() && player.has_ended(&script);
    let is_running = live.phase == Phase::Running;
    let scene = if follows && is_running {
        script.blur(player.chapter() - 1)
    } else {
        player.scene(&script)
    };
    use_effect_with((scene.running, props.on_running.clone()), |(line, tell)| tell.emit(*line));
    let focus = use_state_eq(|| None::<Focus>);
    let on_focus = (*use_memo((), |()| setter(&focus))).clone();

    let (beat, range) = (if follows { u64::MAX } else { scene.totals.beats() }, recording.range());
    // The host's last picture outlives the array, since it is the program's result.
    let is_kept = |side| {
        side == Side::Host && player.chapter() > 0 && recording.picture(side, beat).is_some()
    };
    let held = |side| {
        Some(scene.holding.on(side))
            .filter(|&held| !(follows || held == Held::Absent && is_kept(side)))
    };
    let pictures = SIDES.map(|side| {
        let written = !matches!(held(side), Some(Held::Absent | Held::Unset));
        recording.picture(side, beat).filter(|_| written)
    });
    // Pictures from a smaller run take that run's findings, whose elements are its own.
    let pictured = if live.reduced_size().is_some() { live.played.as_ref() } else { Some(priced) };
    let spot = |side| {
        let outcome = &pictured?.forecast.outcome;
        // Freed memory has no element to ring, unless the user asks to see one on its last picture.
        let sought = props.sought.as_ref().and_then(|it| spots::counterpart(it, outcome));
        (scene.holding.on(side) != Held::Absent || sought.is_some() && is_kept(side))
            .then_some(())?;
        spots::spot(outcome, sought, shown.subject.as_ref()?, &script, player.chapter(), side)
    };
    let (chefs, cooks) = match &scene.activity {
        Activity::Host => (1.0, 0.0),
        Activity::Kernel => (priced.machine.cpu_share, 1.0 - priced.machine.cpu_share),
        Activity::Flow(flow) => (flow.host, flow.device),
        Activity::Nothing | Activity::Copy { .. } => (0.0, 0.0),
    };
    // Playback keeps catching the run up by a little, which is not worth a mention.
    let is_ahead = !recording.has_reached(if player.is_playing(&script) { beat / 2 } else { beat });
    let is_still = props.is_broken || !(player.is_moving(&script) || follows && is_running);
    let verb = if live.played.as_ref().is_some_and(|it| Rc::ptr_eq(it, priced)) {
        "played"
    } else {
        "pictured"
    };
    let at_work = [(chefs > FEW).then_some("chefs-work"), (cooks > 0.0).then_some("cooks-work")];
    html! {
        <section
            class={classes!("card", "stage", is_still.then_some("still"))}
            aria-label="The two kitchens"
        >
            <div class="sky">
                <div class={classes!("scene", &at_work[..])}>
                    <Art svg={TOWN} />
                    <Street
                        bus={priced.machine.bus}
                        activity={scene.activity.clone()}
                        typical={script.typical_crate()}
                        copies={(!follows).then_some(scene.totals.copies().count)}
                    />
                    <Art svg={KITCHENS} />
                    <Cooks busy={cooks} />
                    for side in SIDES {
                        <Memory
                            {side}
                            {shown}
                            {range}
                            held={held(side)}
                            picture={pictures[side as usize].clone()}
                            arriving={arriving(&scene, side, shown.array(), &recording)}
                            spot={spot(side)}
                            focus={focus.filter(|focus| focus.side == side)}
                            on_focus={&on_focus}
                        />
                    }
                </div>
            </div>
            { offer(live, &props.dispatch) }
            <div class="captions">
                for side in SIDES {
                    <Caption
                        {side}
                        {priced}
                        {shown}
                        held={held(side)}
                        picture={pictures[side as usize].clone()}
                        arriving={arriving(&scene, side, shown.array(), &recording).is_some()}
                    />
                }
                <p class="pictured-size">
                    if let Some(reduced) = live.reduced_size() {
                        <span>{ format!("Priced at {},", props.size) }</span>{ " " }
                        <span>{ format!("{verb} at {reduced}") }</span>
                    } else if is_ahead {
                        { "Still computing…" }
                        <small>{ progress(live, &recording) }</small>
                    } else if live.phase == Phase::Stopped {
                        { "The run was stopped" }
                    }
                </p>
            </div>
            { transport(&player, &script, &on_command, props) }
            if let Some(focus) = *focus {
                <Magnifier
                    {focus}
                    stencil={props.stencil.clone()}
                    {shown}
                    {range}
                    picture={pictures[focus.side as usize].clone()}
                    {on_focus}
                />
            }
        </section>
    }
}

/// The picture that a copy is bringing to this side, and how much of it has come.
fn arriving(
    scene: &Scene,
    side: Side,
    array: &str,
    recording: &Recording,
) -> Option<(Rc<Picture>, f64)> {
    let Activity::Copy { load, progress } = &scene.activity else { return None };
    let (from, to) = match load.direction {
        Direction::ToDevice => (Side::Host, Side::Device),
        Direction::ToHost => (Side::Device, Side::Host),
    };
    let beat = scene.totals.beats();
    let arrived = recording.picture(to, beat + 1).filter(|picture| picture.beat == beat + 1);
    let picture = arrived.or_else(|| recording.picture(from, beat))?;
    (to == side && load.name == array && *progress < 1.0).then_some((picture, *progress))
}

#[derive(PartialEq, Properties)]
struct ArtProps {
    /// One of the project's own drawings, never a user's text.
    svg: &'static str,
}

#[component]
fn Art(props: &ArtProps) -> Html {
    Html::from_html_unchecked(props.svg.into())
}
