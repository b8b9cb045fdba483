//! The timeline: who does what when, from the whole run down to one copy.

mod draw;
mod gestures;
mod words;

use crate::ir::Line;
use crate::model::{self, Seconds};
use crate::ui::state::{Look, Move, Priced};
use crate::ui::widgets::chart::use_chart;
use crate::ui::widgets::{Icon, setter};
use gestures::{ZOOM_IN, ZOOM_OUT, use_gestures};
use std::{cell::Cell, rc::Rc};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
    /// Hears the line of the chosen span.
    pub on_point: Callback<Option<Line>>,
}

struct Subject {
    priced: Rc<Priced>,
    timeline: model::Timeline,
}

struct Scene {
    subject: Rc<Subject>,
    look: Look,
}

impl PartialEq for Scene {
    fn eq(&self, other: &Scene) -> bool {
        Rc::ptr_eq(&self.subject, &other.subject) && self.look == other.look
    }
}

#[component]
pub fn Timeline(Props { priced, on_point }: &Props) -> Html {
    let subject = use_memo(Rc::as_ptr(priced), |_| {
        let timeline = model::Timeline::of(&priced.forecast.outcome.trace, &priced.machine);
        Subject { priced: priced.clone(), timeline }
    });
    // A run that takes its forecast's place leaves the view where it is.
    let setting = (priced.forecast.request.clone(), priced.machine.clone(), priced.is_partial());
    let held = use_memo(setting, |_| Cell::new(Look::opening(&subject.timeline)));
    let (redraw, listing, plot) = (use_force_update(), use_state_eq(|| false), use_node_ref());
    let on_move = use_callback((Rc::as_ptr(&subject), Rc::as_ptr(&held)), {
        let (subject, held) = (subject.clone(), held.clone());
        move |how, _| {
            held.set(held.get().moved(how, &subject.timeline));
            redraw.force_update();
        }
    });
    let (look, timeline) = (held.get(), &subject.timeline);
    use_gestures(plot.clone(), timeline.rows.len(), on_move.clone());
    let (span, on_point) = (look.span(timeline), on_point.clone());
    use_effect_with(span.map(|it| it.op.line), move |line| {
        on_point.emit(*line);
        move || on_point.emit(None)
    });
    let scene = Rc::new(Scene { subject: subject.clone(), look });
    let canvas = use_chart(scene.clone(), draw::draw);

    let button = |name: &'static str, face: Html, how: Move| {
        html! { <button class="button" aria-label={name} title={name} onclick={on_move.reform(move |_| how)}>{ face }</button> }
    };
    let whole = timeline.end.0.max(look.length);
    let so_far = if priced.is_partial() { " foreseen so far" } else { "" };
    let is_listing = *listing;
    html! {
        <div class="timeline">
            <figure data-export="Timeline" hidden={is_listing} style={format!("--bands:{}", timeline.rows.len() + 1)}>
                <div class="names" aria-hidden="true">
                    <small>{ "modelled" }</small>
                    { for timeline.rows.iter().map(|(row, _)| html! { <span>{ row.name() }</span> }) }
                </div>
                <div class="plot" ref={plot} tabindex="0" role="application" aria-label="Timeline. Arrow keys pan and zoom. N and P choose a span.">
                    <canvas ref={canvas} role="img" aria-label={words::spoken(&scene)} />
                </div>
                <figcaption style={format!("--from:{:.5};--share:{:.5}", look.start / whole, look.length / whole)}>
                    <span />
                    { format!("Showing {} of {}{so_far}", Seconds(look.length), timeline.end) }
                </figcaption>
            </figure>
            if is_listing {
                <div class="listed" tabindex="0">{ words::list(&scene) }</div>
            }
            <p class="story" aria-live="polite">
                if let Some(span) = &span {
                    { words::story(span, &look, priced) }
                } else {
                    { "Tap a span to see its line. Drag to pan; scroll or pinch to zoom." }
                }
            </p>
            <div class="tools">
                { button("Previous span", Icon::Back.html(), Move::Previous) }
                { button("Next span", Icon::Step.html(), Move::Next) }
                { button("Zoom out", "−".into(), ZOOM_OUT) }
                { button("Zoom in", "+".into(), ZOOM_IN) }
                { button("Start of the offload", "Start".into(), Move::Opening) }
                { button("Whole run", "Whole".into(), Move::Whole) }
                <button class="button" aria-pressed={is_listing.to_string()} onclick={setter(&listing).reform(move |_| !is_listing)}>
                    { "List" }
                </button>
            </div>
        </div>
    }
}
