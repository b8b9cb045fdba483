//! One kitchen's sign and griddle: its memory's own picture of the array.

use super::bitmap::{Form, proportions};
use super::magnifier::Focus;
use super::spots::Spot;
use super::{ColourKey, Field, describe};
use crate::ir::Side;
use crate::trace::{Held, Picture, brief, grouped};
use crate::ui::state::{Shown, ValueRange};
use crate::ui::widgets::Icon;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub side: Side,
    pub shown: Rc<Shown>,
    pub range: ValueRange,
    pub held: Option<Held>,
    pub picture: Option<Rc<Picture>>,
    pub arriving: Option<(Rc<Picture>, f64)>,
    pub spot: Option<Spot>,
    pub focus: Option<Focus>,
    pub on_focus: Callback<Option<Focus>>,
}

pub fn class_of(side: Side) -> &'static str {
    match side {
        Side::Host => "host",
        Side::Device => "device",
    }
}

pub fn sign(side: Side) -> Html {
    let name = if side == Side::Host { "Host · CPU" } else { "Device · GPU" };
    html! { <h2 class="kitchen-sign">{ name }</h2> }
}

#[component]
pub fn Memory(props: &Props) -> Html {
    let Props { side, shown, range, held, picture, arriving, spot, focus, on_focus } =
        props.clone();
    let (array, place) = (shown.array(), class_of(side));
    let label = match &picture {
        Some(picture) => {
            let (step, values) = (grouped(picture.step), describe(picture, &shown));
            format!("{array} in {place} memory at step {step}: {values}")
        }
        None if array.is_empty() => format!("No array in {place} memory"),
        None => format!("{array} in {place} memory: no values"),
    };
    let button = use_node_ref();
    let onclick = {
        let button = button.clone();
        on_focus.reform(move |event: MouseEvent| {
            let bounds = button.cast::<web_sys::Element>()?.get_bounding_client_rect();
            let across = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
            let down = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
            // A click made by a key has no place.
            Some(Focus { side, at: if event.detail() == 0 { [0.5, 0.5] } else { [across, down] } })
        })
    };
    let onkeydown = {
        let picture = picture.clone();
        move |event: KeyboardEvent| {
            let way = match event.key().as_str() {
                "Escape" => return on_focus.emit(None),
                "ArrowLeft" => [-1, 0],
                "ArrowRight" => [1, 0],
                "ArrowUp" => [0, -1],
                "ArrowDown" => [0, 1],
                _ => return,
            };
            if let Some((focus, picture)) = focus.zip(picture.as_ref()) {
                event.prevent_default();
                on_focus.emit(Some(focus.moved(way, picture)));
            }
        }
    };
    let lens = focus.zip(picture.as_ref()).and_then(|(focus, picture)| focus.snapped(picture));
    let has_values = picture.is_some();
    let is_map = picture.as_ref().is_some_and(|it| Form::of(it.extents) == Form::HeatMap);
    let is_flat = |it: &Picture| {
        is_map
            && range.position(it.high) - range.position(it.low) < 0.01
            && !it.levels.contains(&Picture::NOT_A_NUMBER)
    };
    let can_magnify = picture.as_ref().is_some_and(|it| is_map && !it.probes.is_empty());
    let [across, down] = proportions(&shown).map(|share| 50.0 * (1.0 - share));
    let (class, stamp) = match (held, picture.as_deref()) {
        _ if arriving.is_some() => ("", String::new()),
        _ if array.is_empty() => ("", "no array".into()),
        (Some(Held::Absent), _) => ("", "empty".into()),
        (Some(Held::Unset), _) => ("", "unset".into()),
        (_, Some(picture)) if picture.is_garbage() => ("label", "garbage".into()),
        (Some(Held::Stale), _) => ("label", "stale".into()),
        // One flat colour could be taken for no picture at all.
        (_, Some(it)) if is_flat(it) => {
            let is_whole = it.extents == [it.width, it.height].map(u64::from);
            let reach = if is_whole { "all over" } else { "where sampled" };
            ("", format!("about {}{}\n{reach}", brief(it.low), shown.unit))
        }
        _ => ("", String::new()),
    };
    html! {
        <div class={classes!("memory", place)}>
            { sign(side) }
            <div class="griddle">
                <Field {picture} {arriving} {range} shown={&shown} {label} />
                <span class={classes!("stamp", class, spot.as_ref().filter(|it| it.is_high()).map(|_| "lowered"))}>{ stamp }</span>
                <div class="pane" style={format!("inset:{down}% {across}%")}>
                    <button
                        ref={button}
                        hidden={!can_magnify && focus.is_none()}
                        aria-label={format!("Magnify a cell of {array} in {place} memory")}
                        {onclick}
                        {onkeydown}
                    >
                        { Icon::Magnifier.html() }
                    </button>
                    if let Some(spot) = &spot {
                        { spot.html() }
                    }
                    if let Some([across, down]) = lens {
                        <span
                            class="lens"
                            style={format!("left:{}%;top:{}%", across * 100.0, down * 100.0)}
                        />
                    }
                </div>
            </div>
            if !array.is_empty() && (has_values || range != ValueRange::default()) {
                <ColourKey {range} unit={shown.unit.clone()} />
            }
        </div>
    }
}
