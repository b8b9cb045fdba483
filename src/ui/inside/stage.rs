//! What every scene is given, and the two cards that it fills.

use super::controls::stepper;
use crate::ir::{Line, Notation, SourceFile, Span};
use crate::model::Machine;
use crate::simulator::{Exhibit, Outcome, Request};
use crate::trace::{Focus, Gap, Sample};
use crate::ui::widgets::{prose, setter};
use std::{ops::Deref, rc::Rc};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct SceneProps {
    pub exhibit: Rc<Exhibit>,
    pub positions: Vec<usize>,
    pub machine: Rc<Machine>,
    pub focus: Focus,
    pub on_focus: Callback<Focus>,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: SceneProps,
    pub replayed: Replayed,
}

/// A sample with the text that it came of, cheap to pass on and to compare.
#[derive(Clone)]
pub struct Replayed {
    outcome: Rc<Outcome>,
    pub sources: Rc<[SourceFile]>,
}

impl PartialEq for Replayed {
    fn eq(&self, other: &Replayed) -> bool {
        Rc::ptr_eq(&self.outcome, &other.outcome)
    }
}

impl Deref for Replayed {
    type Target = Sample;
    fn deref(&self) -> &Sample {
        self.outcome.sample().expect("only an outcome with a sample is kept")
    }
}

impl Replayed {
    pub fn of(request: &Request, outcome: &Rc<Outcome>) -> Option<Replayed> {
        outcome.sample()?;
        Some(Replayed { outcome: outcome.clone(), sources: request.sources[..].into() })
    }

    /// What the program's language calls the first block, warp or thread.
    pub fn first(&self) -> u64 {
        (self.notation == Notation::Parentheses).into()
    }

    pub fn text(&self, span: Span) -> &str {
        let file = self.sources.get(span.line.file as usize);
        file.and_then(|it| it.text.get(span.bytes())).unwrap_or_default()
    }

    pub fn line(&self, line: Line) -> &str {
        self.sources.get(line.file as usize).map_or("", |it| it.line(line.number))
    }

    /// What the replay left out, if anything.
    pub fn caveat(&self) -> Option<&'static str> {
        Some(match self.counts.gap.or(self.touches.as_ref().and_then(|it| it.gap))? {
            Gap::Unknown if self.is_foreseen => {
                "Too large to run here, so arrays’ values are unknown. What depends on them is left out."
            }
            Gap::Unknown => {
                "Some addresses or branches depend on values that a replay lacks, and are left out."
            }
            Gap::Budget => {
                "The threads run on past the replay’s limit, so only their start is shown."
            }
        })
    }
}

impl SceneProps {
    pub fn setting(&self, name: &str) -> f64 {
        self.exhibit.setting(name, &self.positions).unwrap_or_default()
    }
}

/// The warp in view, with the pickers of block and warp. Until one is picked, it is `usual`.
#[hook]
pub fn use_warp(props: &Props, usual: usize) -> (usize, Html) {
    let Props { scene, replayed } = props;
    let picked = use_state_eq(|| None);
    let warp = picked.unwrap_or(usual).min(replayed.warps.len() - 1);
    let (focus, first) = (scene.focus.clone(), replayed.first());
    let on_block = scene.on_focus.reform(move |block| Focus { block, ..focus.clone() });
    let on_warp = setter(&picked).reform(|warp| Some(warp as usize));
    let pickers = html! {
        <>
            { stepper("Block", replayed.block, replayed.shape.block_count(), first, on_block) }
            { stepper("Warp", warp as u64, replayed.shape.warps(), first, on_warp) }
        </>
    };
    (warp, pickers)
}

#[derive(Default)]
pub struct Stage {
    /// What stands between asterisks is marked.
    pub headline: String,
    pub is_good: bool,
    pub detail: String,
    pub caveat: Option<&'static str>,
    pub above: Html,
    pub picture: Html,
    /// Of the moment in view.
    pub caption: String,
    pub footer: Html,
}

impl Stage {
    pub fn html(self) -> Html {
        let class = if self.is_good { "good" } else { "poor" };
        let pieces = self.headline.split('*').enumerate().map(|(index, piece)| match index % 2 {
            1 => html! { <mark {class}>{ piece }</mark> },
            _ => piece.into(),
        });
        html! {
            <>
                <div class="card headline" role="status" aria-label="What the view shows">
                    <h2>{ for pieces }</h2>
                    <p>{ prose(&self.detail) }</p>
                    if let Some(caveat) = self.caveat {
                        <p class="caveat">{ caveat }</p>
                    }
                </div>
                <div class="card showing">
                    { self.above }
                    <figure data-export="Inside the GPU">
                        { self.picture }
                        <figcaption>{ prose(&self.caption) }</figcaption>
                    </figure>
                    <footer>{ self.footer }</footer>
                </div>
            </>
        }
    }
}

pub fn notice(headline: &str, detail: &str) -> Html {
    Stage { headline: headline.to_owned(), detail: detail.to_owned(), ..Stage::default() }.html()
}

pub fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0).round())
}
