//! Keeps the address bar on the page's state, and follows it when the user changes it.
//!
//! History gains an entry for each screen and each program, never for a slider. The entries made
//! while one program is open carry the same mark, so Back among them changes only the screen, and
//! Back to another mark opens what that address holds.

use crate::course::guess::Question;
use crate::course::link::{Link, LinkError, Setup, View};
use crate::simulator::Example;
use crate::ui::screens::Screen;
use crate::ui::state::{Action, State};
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::{document_element as root, history, window};
use serde_json::Value;
use std::{cell::RefCell, rc::Rc};
use yew::prelude::*;

/// Browsers refuse more than a few changes of address a second.
const REST_MS: u32 = 350;

/// Where the page is, and the way to go elsewhere. Any component can have it from [`use_links`].
#[derive(Clone)]
pub struct Links {
    pub at: Rc<Position>,
    keeper: Rc<RefCell<Keeper>>,
    redraw: Callback<()>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Position {
    /// The plain address, such as `estimate` or `lessons/warm-up`.
    pub place: String,
    pub view: View,
    pub predict: Vec<Question>,
    /// An exercise, which stays in every link until it is taken out.
    pub lesson: Value,
    /// The last link that was opened.
    pub arrival: Rc<Arrival>,
    pub trouble: Option<LinkError>,
}

#[derive(Default)]
pub struct Arrival {
    pub number: u32,
    pub link: Link,
    /// The tab was reloaded, so its saved program is at least as new as its address.
    pub resumes: bool,
}

#[derive(Default)]
struct Keeper {
    at: Rc<Position>,
    state: Option<UseReducerHandle<State>>,
    details: Vec<(Screen, Value)>,
    mark: f64,
    /// The program that opens next is one that the address already names.
    expects_program: bool,
    waiting: Option<Timeout>,
}

impl Position {
    /// The simulator comes up with its results hidden. The other screens have none to hide.
    pub fn present(&mut self, place: &str) {
        (self.view, self.place, self.predict) = (View::Present, place.into(), Vec::new());
        if Screen::at(place) == Screen::Simulator {
            self.place.clear();
            self.hide_results();
        }
    }

    pub fn hide_results(&mut self) {
        if self.predict.is_empty() {
            self.predict.push(Question::Verdict);
        }
    }
}

impl PartialEq for Arrival {
    fn eq(&self, other: &Arrival) -> bool {
        self.number == other.number
    }
}

impl PartialEq for Links {
    fn eq(&self, other: &Links) -> bool {
        self.at == other.at
    }
}

/// The whole address of a link, on this site.
pub fn address_of(link: &Link) -> Result<String, LinkError> {
    let here = window().location().href().unwrap_or_default();
    Ok(format!("{}#{}", here.split(['#', '?']).next().unwrap_or_default(), link.fragment()?))
}

impl Links {
    /// The whole state, as it is now.
    pub fn current(&self) -> Link {
        self.keeper.borrow().link()
    }

    /// As if the user had followed it, except that a presented or embedded page stays so.
    pub fn go(&self, mut link: Link) {
        let mut keeper = self.keeper.borrow_mut();
        if link.view == View::Page {
            link.view = keeper.at.view;
        }
        keeper.write(Entry::Same);
        keeper.arrive(link, false);
        keeper.write(Entry::New);
        drop(keeper);
        self.redraw.emit(());
    }

    /// Changes the view, the questions or the exercise, or dismisses the trouble.
    pub fn change(&self, change: &dyn Fn(&mut Position)) {
        let mut keeper = self.keeper.borrow_mut();
        let view = keeper.at.view;
        keeper.write(Entry::Same);
        change(Rc::make_mut(&mut keeper.at));
        let entry = if keeper.at.view == view { Entry::Same } else { Entry::New };
        keeper.write(entry);
        drop(keeper);
        self.redraw.emit(());
    }

    /// Gives the program that has just been opened its link's settings.
    pub fn settle(&self, setup: Rc<Setup>) {
        let state = self.keeper.borrow().state.clone();
        state.into_iter().for_each(|it| it.dispatch(Action::Adopt(setup.clone())));
    }

    fn write_soon(&self) {
        let keeper = self.keeper.clone();
        let write = move || keeper.borrow_mut().write(Entry::Same);
        self.keeper.borrow_mut().waiting = Some(Timeout::new(REST_MS, write));
    }
}

/// A lesson's step opens its own program, so its address can stay short enough to write on a board.
fn sets_itself_up(place: &str) -> bool {
    place.starts_with("lessons/")
}

#[derive(PartialEq)]
enum Entry {
    Same,
    New,
}

impl Keeper {
    fn link(&self) -> Link {
        let Position { place, view, predict, lesson, .. } = Position::clone(&self.at);
        let detail = self.details.iter().find(|it| it.0 == Screen::at(&place));
        let detail = detail.map(|it| it.1.clone()).unwrap_or_default();
        let setup = self.state.as_ref().map(|it| it.setup());
        Link { place, view, predict, setup, detail, lesson }
    }

    fn keep(&mut self, screen: Screen, detail: Value) {
        self.details.retain(|it| it.0 != screen);
        self.details.push((screen, detail));
    }

    fn write(&mut self, entry: Entry) {
        // A frame shares its history with the page around it.
        if self.at.view == View::Embed || self.at.trouble.is_some() {
            return;
        }
        let mut link = self.link();
        let is_opening = link.setup == Some(Setup::of(&Example::opening()));
        if is_opening || sets_itself_up(&link.place) {
            link.setup = None;
        }
        if self.expects_program && self.at.arrival.link.setup.is_some() {
            link.setup = self.at.arrival.link.setup.clone();
        }
        // A program too large for a link is still in storage.
        let fragment = link.fragment().unwrap_or(link.place);
        let mut address = window().location().href().unwrap_or_default();
        address.truncate(address.find('#').unwrap_or(address.len()));
        if !fragment.is_empty() {
            address = format!("{address}#{fragment}");
        }
        let (mark, address) = (self.mark.into(), Some(address.as_str()));
        _ = match entry {
            Entry::Same => history().replace_state_with_url(&mark, "", address),
            Entry::New => history().push_state_with_url(&mark, "", address),
        };
    }

    fn renew_mark(&mut self) {
        self.mark = js_sys::Date::now().max(self.mark + 1.0);
    }

    fn arrive(&mut self, link: Link, resumes: bool) {
        if link.setup.is_some() {
            self.renew_mark();
            self.expects_program = true;
        }
        self.keep(Screen::at(&link.place), link.detail.clone());
        let Link { place, view, predict, lesson, .. } = link.clone();
        let arrival = Arrival { number: self.at.arrival.number + 1, link, resumes }.into();
        self.at = Position { place, view, predict, lesson, arrival, trouble: None }.into();
    }

    fn follow_address(&mut self) {
        let mark = history().state().ok().and_then(|it| it.as_f64());
        let is_first = self.state.is_none();
        let mut link = match Link::read(&window().location().hash().unwrap_or_default()) {
            Ok(link) => link,
            Err(trouble) => return Rc::make_mut(&mut self.at).trouble = Some(trouble),
        };
        let is_plain = link == Link { view: link.view, ..Link::to(&link.place) };
        if mark == Some(self.mark) || mark.is_none() && is_plain {
            let at = Rc::make_mut(&mut self.at);
            // A link between screens leads out of neither an embedded page nor Present.
            let stays = at.view == View::Embed || at.view == View::Present && mark.is_none();
            if !stays && at.view != link.view {
                (at.view, at.predict) = (link.view, link.predict);
            }
            if mark.is_some() {
                at.lesson = link.lesson;
            }
            (at.place, at.trouble) = (link.place, None);
            if at.view == View::Present && mark.is_none() {
                at.present(&at.place.clone());
            } else if at.view == View::Present && Screen::at(&at.place) != Screen::Simulator {
                at.predict.clear();
            }
        } else {
            if mark.is_some() && !is_first && !sets_itself_up(&link.place) {
                link.setup.get_or_insert_with(|| Setup::of(&Example::opening()));
            }
            self.arrive(link, is_first && mark.is_some());
            self.mark = mark.unwrap_or(self.mark);
        }
    }
}

/// For the page's root, which offers the result as a context.
#[hook]
pub fn use_address(state: &UseReducerHandle<State>) -> Links {
    let redraw = use_force_update();
    let made = use_memo((), |()| {
        let mut keeper = Keeper { expects_program: true, ..Keeper::default() };
        keeper.renew_mark();
        keeper.follow_address();
        let links = Links {
            at: keeper.at.clone(),
            keeper: Rc::new(keeper.into()),
            redraw: Callback::from(move |()| redraw.force_update()),
        };
        let own = links.clone();
        let listener = EventListener::new(&window(), "popstate", move |_| {
            own.keeper.borrow_mut().follow_address();
            own.keeper.borrow_mut().write(Entry::Same);
            own.redraw.emit(());
        });
        (links, listener)
    });
    made.0.keeper.borrow_mut().state = Some(state.clone());
    let links = Links { at: made.0.keeper.borrow().at.clone(), ..made.0.clone() };
    // Only the simulator has a layout for these.
    use_effect_with((links.at.view, Screen::at(&links.at.place)), |shown| {
        _ = match shown {
            (View::Present, Screen::Simulator) => root().set_attribute("data-view", "present"),
            (View::Embed, Screen::Simulator) => root().set_attribute("data-view", "embed"),
            _ => root().remove_attribute("data-view"),
        }
    });
    let (keeper, redraw) = (links.keeper.clone(), links.redraw.clone());
    use_effect_with(state.opened, move |&opened| {
        let mut keeper = keeper.borrow_mut();
        if opened > 0 && !std::mem::take(&mut keeper.expects_program) {
            if keeper.at.view == View::Present {
                Rc::make_mut(&mut keeper.at).hide_results();
            }
            keeper.renew_mark();
            keeper.write(Entry::New);
            drop(keeper);
            redraw.emit(());
        }
    });
    let own = links.clone();
    use_effect_with((state.job.number, state.machine.clone()), move |_| own.write_soon());
    links
}

#[hook]
pub fn use_links() -> Links {
    use_context().expect("the root provides it")
}

/// Puts a screen's own state into its links. `restore` is given what a link to that screen holds.
#[hook]
pub fn use_detail<F: FnOnce(&Value) + 'static>(screen: Screen, detail: Value, restore: F) {
    let links = use_links();
    use_effect_with(links.at.arrival.clone(), move |arrival| {
        if Screen::at(&arrival.link.place) == screen && !arrival.link.detail.is_null() {
            restore(&arrival.link.detail);
        }
    });
    use_effect_with(detail, move |detail| {
        links.keeper.borrow_mut().keep(screen, detail.clone());
        links.write_soon();
    });
}
