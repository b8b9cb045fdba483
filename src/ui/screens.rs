//! The page's screens, and the bar that leads to each. The address names the one in view, so links
//! and the Back button work.

use super::predict::use_is_veiled;
use super::present::PresentButton;
use super::share::Share;
use super::widgets::Export;
use yew::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Simulator,
    Lessons,
    Inside,
    Estimate,
    SideBySide,
}

/// In the order of the bar and of [`Screen`], each with its name and its address.
const SCREENS: &[(Screen, &str, &str)] = &[
    (Screen::Simulator, "Simulator", "#simulator"),
    (Screen::Lessons, "Lessons", "#lessons"),
    (Screen::Inside, "Inside the GPU", "#inside"),
    (Screen::Estimate, "Estimate", "#estimate"),
    (Screen::SideBySide, "Side by side", "#side-by-side"),
];

impl Screen {
    /// The screen of a plain address, which may go on after a slash.
    pub fn at(place: &str) -> Screen {
        let is_it = |address: &str| place.split('/').next() == address.strip_prefix('#');
        SCREENS.iter().find(|it| is_it(it.2)).map_or(Screen::Simulator, |it| it.0)
    }

    /// The simulator hides its own, part by part, and a lesson asks before it shows any.
    fn shows_results(self) -> bool {
        !matches!(self, Screen::Simulator | Screen::Lessons)
    }

    fn name(self) -> &'static str {
        SCREENS[self as usize].1
    }

    pub fn place(self) -> &'static str {
        &SCREENS[self as usize].2[1..]
    }
}

#[derive(Clone, Copy, PartialEq)]
struct InView(bool);

/// Whether the screen that holds this component is the one in view.
#[hook]
pub fn use_in_view() -> bool {
    use_context::<InView>().is_none_or(|it| it.0)
}

/// Each screen's plain address, and its name.
pub fn places() -> Vec<(String, String)> {
    Vec::from_iter(SCREENS.iter().map(|(screen, name, _)| (screen.place().into(), (*name).into())))
}

pub fn bar(current: Screen) -> Html {
    html! {
        <header class="brand">
            <h1>{ "Two Kitchens" }</h1>
            <nav aria-label="Screens">
                for (screen, name, address) in SCREENS {
                    <a href={*address} aria-current={(*screen == current).then_some("page")}>{ *name }</a>
                }
            </nav>
            <p>{ "GPU offload, with no GPU" }</p>
            <PresentButton />
            <Share />
            <Export />
        </header>
    }
}

#[derive(PartialEq, Properties)]
pub struct PaneProps {
    pub screen: Screen,
    pub current: Screen,
    pub children: Html,
}

/// One screen. It is made on the first visit and then kept as it was left: out of view it holds its
/// state, and costs nothing since it is given no new properties.
#[component]
pub fn Pane(PaneProps { screen, current, children }: &PaneProps) -> Html {
    let (held, is_in_view) = (use_mut_ref(|| None), screen == current);
    // The simulator holds the user's program, which the other screens read.
    if is_in_view || *screen == Screen::Simulator {
        held.replace(Some(children.clone()));
    }
    let is_veiled = use_is_veiled() && screen.shows_results();
    let is_shown = is_in_view && !is_veiled;
    html! {
        <>
            <main class="screen" aria-label={screen.name()} hidden={!is_shown}>
                <ContextProvider<InView> context={InView(is_shown)}>
                    { held.borrow().clone() }
                </ContextProvider<InView>>
            </main>
            if is_in_view && is_veiled {
                <main class="veiled-screen" aria-label={screen.name()}>
                    { "This would give the answer away. " }<a href="#simulator">{ "Predict first" }</a>
                </main>
            }
        </>
    }
}
