//! The page's layout, and the wiring from the reducer to each part.

use super::code::{Checked, ProgramCard};
use super::compare::SideBySide;
use super::controls::{Controls, remembered};
use super::estimate::Estimate;
use super::hooks::use_workers;
use super::inside::Inside;
use super::lessons::Lessons;
use super::predict::{self, Prediction, Veil};
use super::present::PresentBar;
use super::results::{Results, View};
use super::screens::{self, Pane, Screen};
use super::share::{EmbedBar, Links, Trouble, Update, use_address};
use super::stage::{self, Stage};
use super::state::{Action, Phase, Speed, State};
use super::verdict::VerdictCard;
use super::widgets::{Tabs, setter};
use crate::course::{guess::Guess, link};
use crate::ir::Diagnostic;
use crate::simulator::Status;
use crate::trace::totals_by_line;
use std::rc::Rc;
use yew::prelude::*;

/// On a phone, one of these is in view at a time.
const PANELS: &[&str] = &["Code", "Sliders", "Charts"];
const CODE: usize = 0;
const CHARTS: usize = 2;

pub fn start() {
    yew::Renderer::<App>::new().render();
}

#[component]
fn App() -> Html {
    let state = use_reducer(remembered);
    let dispatcher = state.dispatcher();
    let dispatch = use_callback((), move |action, ()| dispatcher.dispatch(action));
    let recording = use_workers(&state, dispatch.clone());
    let links = use_address(&state);
    let veil = Veil { is_drawn: !links.at.predict.is_empty() };
    let is_broken = state.priced.as_ref().is_some_and(|it| it.report.status == Status::Rejected);
    // A text that cannot run gives nothing away, and its faults must be seen.
    let told = state.priced.as_ref().filter(|_| !veil.is_drawn || is_broken);

    let (panel, view) = (use_state_eq(|| 0), use_state_eq(View::default));
    let (speed, running) = (use_state_eq(Speed::default), use_state_eq(|| None));
    // Callbacks that stay the same let Yew skip the parts that a change does not touch.
    let (on_change, on_panel, on_view, on_speed, on_running, on_details) = (*use_memo((), |()| {
        let (on_panel, on_view) = (setter(&panel), setter(&view));
        let on_details = Callback::from(move |()| {
            on_panel.emit(CHARTS);
            on_view.emit(View::Output);
        });
        let on_change = dispatch.reform(Action::Change);
        (on_change, setter(&panel), setter(&view), setter(&speed), setter(&running), on_details)
    }))
    .clone();
    let (expanded, pointed) = (use_state_eq(|| false), use_state_eq(|| None));
    let (on_expand, on_point) = (*use_memo((), |()| (setter(&expanded), setter(&pointed)))).clone();
    let is_expanded = *expanded && view.can_expand();
    let on_findings = use_callback(panel.setter(), |(), panel| {
        panel.set(CODE);
        super::code::focus_findings();
    });
    let sought = use_state(|| None);
    let on_spot = use_callback(
        (sought.setter(), dispatch.clone()),
        |finding: Diagnostic, (sought, dispatch)| {
            finding.facts.element.iter().for_each(|it| dispatch.emit(Action::Spot(it.clone())));
            sought.set(Some(Rc::new(finding)));
        },
    );
    let whole = told.map(|it| (it.forecast.clone(), !it.is_partial()));
    let (totals_by_line, checked) = (*use_memo(whole, |whole| {
        let Some((forecast, is_whole)) = whole else { return Default::default() };
        let nodes = if *is_whole { &forecast.outcome.trace.nodes[..] } else { &[] };
        let (findings, request) = (forecast.outcome.findings.clone(), forecast.request.clone());
        let arrays = forecast.outcome.arrays.clone().into();
        (
            Rc::new(totals_by_line(nodes)),
            Checked { findings: findings.into(), request: request.into(), arrays },
        )
    }))
    .clone();

    let State { job, machine, knobs, named, shown, live, ghost, pins, .. } = &*state;
    let sound = state.sound.as_ref().or(state.priced.as_ref());
    // A forecast that gave up cannot be played to its end, but a run at any size can.
    let played = live.played.as_ref().filter(|_| sound.is_some_and(|it| it.is_partial()));
    let is_asking = veil.is_drawn && links.at.view != link::View::Present;
    let simulator = html! {
        <div
            class={classes!("page", is_broken.then_some("broken"), is_expanded.then_some("expanded"), veil.is_drawn.then_some("veiled"), is_asking.then_some("asking"))}
            data-tab={PANELS[*panel].to_ascii_lowercase()}
        >
            if let Some((priced, sound)) = state.priced.as_ref().zip(sound) {
                if told.is_some() {
                    <VerdictCard {priced} live={live.clone()} is_typing={state.is_typing} {on_details} {on_findings} />
                } else {
                    { predict::heading() }
                }
                if veil.is_drawn {
                    { stage::idle(machine.bus) }
                } else {
                    <Stage
                        priced={played.unwrap_or(sound)}
                        {shown}
                        live={live.clone()}
                        size={sound.forecast.knobs.size_in_words()}
                        recording={recording.clone()}
                        stencil={state.stencil.clone()}
                        speed={*speed}
                        {is_broken}
                        sought={Option::clone(&sought)}
                        {on_running}
                        dispatch={&dispatch}
                    />
                }
            } else if let Phase::Crashed(why) = &live.phase {
                <p class="stage loading">{ format!("The simulator failed: {why}") }</p>
            } else {
                <p class="stage loading">{ "Opening the kitchens…" }</p>
            }
            <Prediction priced={sound.cloned()} />
            <Tabs
                class="panel-tabs"
                label="Panels"
                names={PANELS}
                chosen={*panel}
                on_choose={on_panel}
            />
            <section class="card code-box" aria-label="Program">
                <ProgramCard
                    {totals_by_line}
                    running={pointed.or(running.filter(|_| !is_expanded)).filter(|_| !is_broken && !veil.is_drawn)}
                    {checked}
                    pictured_array={shown.subject.as_ref().map(|it| AttrValue::from(it.shape.name.clone()))}
                    suggest_move={told.is_some_and(|it| it.copies_are_avoidable())}
                    {on_spot}
                    {on_change}
                />
            </section>
            if let Some(sound) = sound {
                <Controls
                    {machine}
                    edited={state.edited.clone()}
                    priced={sound}
                    {knobs}
                    named={named.clone()}
                    rules={(job.request.rules, job.request.directives)}
                    has_loop={sound.report.steps.is_some()}
                    {is_broken}
                    size_moved={state.size_moved}
                    speed={*speed}
                    {on_speed}
                    dispatch={&dispatch}
                />
            }
            if let Some(sound) = sound.filter(|_| !veil.is_drawn) {
                <Results
                    priced={sound}
                    {shown}
                    live={live.clone()}
                    {recording}
                    ghost={ghost.clone()}
                    pins={pins.clone()}
                    can_pin={state.can_pin()}
                    view={if links.at.view == link::View::Page { *view } else { View::Time }}
                    {on_view}
                    {is_expanded}
                    {on_expand}
                    {on_point}
                    dispatch={&dispatch}
                />
            }
        </div>
    };
    let current = Screen::at(&links.at.place);
    let bar = match links.at.view {
        link::View::Page => screens::bar(current),
        link::View::Embed => html! { <EmbedBar /> },
        link::View::Present => {
            let truth = told.and_then(|it| Guess::truth(&it.report).verdict);
            html! { <PresentBar opened={state.opened} {truth} {current} /> }
        }
    };
    let page = html! {
        <>
            { bar }
            <Trouble />
            <Update />
            <Pane screen={Screen::Simulator} {current}>{ simulator }</Pane>
            <Lessons own={state.priced.clone()} />
            <Pane screen={Screen::Inside} {current}><Inside own={sound.cloned()} /></Pane>
            <Pane screen={Screen::Estimate} {current}><Estimate priced={sound.cloned()} /></Pane>
            <Pane screen={Screen::SideBySide} {current}><SideBySide own={state.priced.clone()} pins={pins.clone()} {machine} /></Pane>
        </>
    };
    html! {
        <ContextProvider<Links> context={links}>
            <ContextProvider<Veil> context={veil}>{ page }</ContextProvider<Veil>>
        </ContextProvider<Links>>
    }
}
