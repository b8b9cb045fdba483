//! The page's effects: workers, animation frames, sizes and media queries.

use super::screens::use_in_view;
use super::state::{Action, Phase, Recording, State};
use crate::platform::browser::Workers;
use crate::platform::job::{Job, Reply};
use crate::simulator::Status;
use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

/// Pictures come many times a second, so they go round the reducer, and the stage reads them on
/// its own frames.
#[derive(Clone, Default)]
pub struct SharedRecording(pub Rc<RefCell<Recording>>);

impl PartialEq for SharedRecording {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

/// Keeps the workers on the state's job, and passes on what they say.
#[hook]
pub fn use_workers(state: &State, dispatch: Callback<Action>) -> SharedRecording {
    let recording = (*use_memo((), |()| SharedRecording::default())).clone();
    let workers = use_memo(recording.clone(), |SharedRecording(recording)| {
        let recording = recording.clone();
        Workers::new(move |reply| {
            let mut held = recording.borrow_mut();
            match reply {
                Reply::Progress(progress) => return held.add(progress),
                Reply::Forecast(ref it) if it.outcome.status != Status::Rejected => held.restart(),
                Reply::Planned(_) => held.restart(),
                Reply::Finished(ref ending) => held.end(ending.clone()),
                Reply::Done | Reply::Crashed(_) => held.finish(),
                _ => {}
            }
            drop(held);
            dispatch.emit(Action::Heard(reply));
        })
    });
    // Another program's picture, or another array's, must not stand in for this one.
    let SharedRecording(held) = recording.clone();
    use_memo((state.opened, state.job.wish.array.clone()), move |_| drop(held.take()));
    let (SharedRecording(held), job) = (recording.clone(), state.job.clone());
    let is_typed = state.is_typing;
    // Not an effect, which would wait for the whole page to render before the worker could start.
    use_memo((job.number, state.live.phase == Phase::Stopped), move |&(_, is_stopped)| {
        if is_stopped {
            workers.stop();
            held.borrow_mut().finish();
        } else if job.number > 0 {
            held.borrow_mut().supersede();
            workers.submit(Job::clone(&job), is_typed);
        }
    });
    recording
}

/// While `active` and in view, renders the component on every frame. Before each, `tick` is given
/// the seconds since the last.
#[hook]
pub fn use_frames<F: FnOnce(f64) + 'static>(active: bool, tick: F) {
    /// A hidden tab gets no frames, and should go on from where it was.
    const LONGEST_FRAME: f64 = 0.25;
    let active = use_in_view() && active;
    let frames = use_mut_ref(Frames::default);
    let redraw = use_force_update();
    use_effect(move || {
        if !active {
            frames.take();
            return;
        }
        // A frame that has been asked for is kept. Were it asked for again, a parent that renders
        // on every frame would put it off for ever.
        let is_asked_for = frames.borrow_mut().tick.replace(Box::new(tick)).is_some();
        if is_asked_for {
            return;
        }
        let own = Rc::downgrade(&frames);
        frames.borrow_mut().next = Some(gloo::render::request_animation_frame(move |now_ms| {
            let Some(frames) = own.upgrade() else { return };
            let last_ms = frames.borrow_mut().last_ms.replace(now_ms).unwrap_or(now_ms);
            let tick = frames.borrow_mut().tick.take();
            tick.into_iter()
                .for_each(|tick| tick(((now_ms - last_ms) / 1000.0).min(LONGEST_FRAME)));
            redraw.force_update();
        }));
    });
}

#[derive(Default)]
struct Frames {
    last_ms: Option<f64>,
    /// The newest render's, while a frame is awaited.
    tick: Option<Box<dyn FnOnce(f64)>>,
    /// Dropping it cancels it.
    next: Option<gloo::render::AnimationFrame>,
}

/// The size of the element's parent, in CSS pixels, kept up to date without forcing a layout.
#[hook]
pub fn use_room(element: NodeRef) -> (f64, f64) {
    let size = use_state_eq(|| (0.0, 0.0));
    let setter = size.setter();
    use_effect_with(element, |element| {
        let element = element.get().and_then(|it| it.parent_element()).expect("it is rendered");
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            let bounds = measured.get_bounding_client_rect();
            setter.set((bounds.width(), bounds.height()));
        });
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(measure);
        }
    });
    *size
}

/// Gives the document's root this attribute while `is_on`, so that a part can rearrange the page
/// around it. A `:has` rule that high up would have the browser restyle the page at every change.
#[hook]
pub fn use_page_flag(name: &'static str, is_on: bool) {
    let set = move |is_on| _ = document_element().toggle_attribute_with_force(name, is_on);
    // Before any effect measures the page.
    use_memo(is_on, |&is_on| set(is_on));
    use_effect_with((), move |()| move || set(false));
}

pub fn prefers_reduced_motion() -> bool {
    let query = window().match_media("(prefers-reduced-motion: reduce)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

/// Whether a media query holds. The component is rendered again when that changes.
#[hook]
pub fn use_media(query: String) -> bool {
    let redraw = use_force_update();
    let watched = use_memo(query, |query| {
        let list = window().match_media(query).ok().flatten()?;
        Some((EventListener::new(&list, "change", move |_| redraw.force_update()), list))
    });
    watched.as_ref().as_ref().is_some_and(|(_, list)| list.matches())
}

/// Calls the latest callback, but always compares equal.
#[hook]
pub fn use_latest<T: 'static>(callback: Callback<T>) -> Callback<T> {
    let latest = use_mut_ref(Callback::noop);
    latest.replace(callback);
    use_callback((), move |event, ()| {
        let callback = latest.borrow().clone();
        callback.emit(event);
    })
}

pub fn context_2d(canvas: &HtmlCanvasElement) -> CanvasRenderingContext2d {
    canvas.get_context("2d").ok().flatten().expect("every canvas here is 2-D").unchecked_into()
}
