//! What the program printed and wrote, and how far its run has got.

use super::difference::difference;
use crate::platform::browser::files::download;
use crate::platform::job::{Ending, Fit, Sizing};
use crate::simulator::Answer;
use crate::trace::{Bytes, plural};
use crate::ui::hooks::{SharedRecording, use_frames};
use crate::ui::run_notes::{button, labelled, offer, progress};
use crate::ui::state::{Action, Live, Phase, Priced, Recording, Shown, abridged, tar};
use std::rc::Rc;
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::Element;
use yew::prelude::*;

/// Further files are in the archive.
const MOST_FILES: usize = 500;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub priced: Rc<Priced>,
    pub shown: Rc<Shown>,
    pub live: Live,
    pub recording: SharedRecording,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Output(props: &Props) -> Html {
    let Props { priced, shown, live, recording, .. } = props;
    let recording = recording.0.borrow();
    use_frames(live.phase == Phase::Running, |_| ());
    let (printed, ending) = (recording.printed(), recording.ending());
    // Comparing megabytes on every frame would cost more than the page can spare.
    let news = (printed.len(), printed.as_ptr() as usize, ending.map(|it| it.run.number));
    let made = use_memo(news, |_| (AttrValue::from(abridged(printed)), ending.map(aftermath)));
    let (console, follows) = (use_node_ref(), use_mut_ref(|| true));
    use_effect_with(news, {
        let (console, follows) = (console.clone(), follows.clone());
        move |&(length, ..)| {
            // Asking for its height lays out the whole page.
            let has_end = length > 0 && *follows.borrow();
            if let Some(console) = console.cast::<Element>().filter(|_| has_end) {
                console.set_scroll_top(console.scroll_height());
            }
        }
    });
    let onscroll = move |event: Event| {
        let it = event.target_unchecked_into::<Element>();
        follows.replace(it.scroll_height() - it.scroll_top() < it.client_height() + 24);
    };

    let is_wrong = priced.report.verdict.answer == Answer::Wrong;
    let comparison =
        live.comparison.as_ref().filter(|it| is_wrong || it.difference.output.is_some());
    let is_empty = printed.is_empty() && ending.is_some();
    html! {
        <div class="output">
            if let Some(comparison) = comparison {
                { difference(comparison, shown) }
            }
            <div class="printed">
                { heading(props, &recording) }
                <pre ref={console} role="group" tabindex="0" aria-label="Printed output" {onscroll}>
                    { if is_empty { "(nothing)".into() } else { made.0.clone() } }
                </pre>
            </div>
            <div class="aside" tabindex="0" role="group" aria-label="Errors and files">
                if let Phase::Crashed(why) = &live.phase {
                    <p class="crash">{ format!("The simulator itself failed ({why}).") }</p>
                }
                { made.1.clone() }
            </div>
        </div>
    }
}

/// Always says which size the text comes from.
fn heading(Props { live, recording: shared, dispatch, .. }: &Props, recording: &Recording) -> Html {
    let at = live.plan.as_ref().filter(|plan| plan.knobs.size().is_some());
    let at = at.map(|plan| format!(" at {}", plan.knobs.size_in_words())).unwrap_or_default();
    let is_reduced = live.reduced_size().is_some();
    let at = if is_reduced { format!("{at}, a smaller size") } else { at };
    let again = Action::Run(if is_reduced { Fit::Smaller } else { Fit::Full });
    let (title, action) = match &live.phase {
        _ if matches!(live.sizing(), Sizing::Oversize { .. }) => ("Not run".to_owned(), None),
        Phase::Running => (
            format!("Running{at}…{}", progress(live, recording).unwrap_or_default()),
            Some(("Stop", Action::Stop)),
        ),
        Phase::Stopped | Phase::Crashed(_) => (format!("Stopped{at}"), Some(("Run again", again))),
        Phase::Comparing | Phase::Done => (format!("Printed{at}"), None),
    };
    let shared = shared.clone();
    html! {
        <header>
            <h3>{ title }</h3>
            if let Sizing::Reduced { full: Some(full) } = live.sizing() {
                { button(format!("Run at {full}"), Action::Run(Fit::Full), dispatch) }
            }
            { offer(live, dispatch) }
            { action.map(|(label, action)| button(label.into(), action, dispatch)) }
            if !recording.printed().is_empty() {
                { saver("Download".into(), move || download("output.txt", shared.0.borrow().printed())) }
            }
        </header>
    }
}

/// Standard error and the files, which come when the run ends.
fn aftermath(ending: &Rc<Ending>) -> Html {
    let Ending { stderr, files, .. } = &**ending;
    let each = files.iter().enumerate().take(MOST_FILES).map(|(index, file)| {
        let ending = ending.clone();
        let label = format!("{} · {}", file.name, Bytes(file.bytes.len() as u64));
        saver(label, move || download(&ending.files[index].name, &ending.files[index].bytes))
    });
    let all = ending.clone();
    html! {
        <>
            if !stderr.is_empty() {
                <h3>{ "Standard error" }</h3>
                <pre role="group" tabindex="0" aria-label="Standard error">{ abridged(stderr.as_bytes()) }</pre>
            }
            if !files.is_empty() {
                <div class="files">
                    <h3>{ format!("It wrote {}", plural(files.len() as u64, "file", "files")) }</h3>
                    if files.len() > 1 {
                        { saver("Download all".into(), move || download("files.tar", &tar(&all.files))) }
                    }
                    { for each }
                </div>
            }
        </>
    }
}

fn saver(label: String, save: impl Fn() -> Result<(), JsValue> + 'static) -> Html {
    labelled(label, Callback::from(move |_| save().unwrap_throw()))
}
