//! The listing of the shown file, and whichever menu is open under it.

use super::action::{Action, Editor};
use super::desk::{Desk, button};
use super::dom;
use super::line_menu::LineMenu;
use super::listing::Listing;
use super::marks::Marks;
use super::more_menu::MoreMenu;
use super::notes::banner;
use super::problems::Jump;
use super::rows::Program;
use crate::ir::Line;
use crate::simulator::{self, Request};
use crate::syntax::edit::add_region;
use crate::trace::Totals;
use crate::ui::predict::use_is_veiled;
use crate::ui::state::{Change, Gesture};
use crate::ui::widgets::setter;
use std::{collections::BTreeMap, rc::Rc};
use yew::prelude::*;

/// Every line is an element, so a longer file is left to the editor, which draws only what shows.
const MOST_LINES: usize = 2000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
    pub totals_by_line: Rc<BTreeMap<Line, Totals>>,
    pub running: Option<Line>,
    pub marks: Marks,
    /// For its sizes and its rules.
    pub request: Rc<Request>,
    pub has_notes: UseStateHandle<bool>,
    pub pictured_array: Option<AttrValue>,
    pub suggest_move: bool,
    pub jump: Option<Jump>,
    pub menu: UseStateHandle<Option<Menu>>,
    /// The button that opens the first of those.
    pub more: NodeRef,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    More,
    /// "Fix it for me", which the card holds, since its steps may be in any file.
    Mend,
    /// For the region, kernel, update or frame that starts on this line.
    Line(usize),
}

/// What to do once a menu's edit has been drawn.
#[derive(Clone, Copy, PartialEq)]
enum Aftermath {
    KeepMenu,
    FocusHandle(usize),
}

#[component]
pub fn CodePanel(props: &Props) -> Html {
    let Props { desk, menu, .. } = props;
    let file = desk.read().work().shown;
    let files = use_memo(desk.clone(), |desk| desk.read().draft().files.clone());
    let program = use_memo(files.clone(), |files| {
        (files[file].text.lines().count() <= MOST_LINES).then(|| Program::new(files.to_vec(), file))
    });
    // Made here, not by a worker, so that rows keep their heights while a handle is dragged.
    let wanted = props.has_notes.then(|| (files, props.request.clone()));
    let notes = use_memo(wanted, |wanted| {
        let Some((files, request)) = wanted else { return Vec::new() };
        simulator::notes(&Request { sources: files.to_vec(), ..Request::clone(request) })
            .unwrap_or_default()
    });
    let is_veiled = use_is_veiled();
    let (root, removed) = (use_node_ref(), use_state(|| None));
    let (aftermath, has_edited) = (use_mut_ref(|| None), use_mut_ref(|| false));
    let lacks_region = use_memo(program.clone(), |program| {
        !desk.read().draft().keeps_data()
            && (**program).as_ref().and_then(|it| add_region(it)).is_some()
    });
    use_effect_with(program.clone(), {
        let (root, menu, aftermath) = (root.clone(), menu.clone(), aftermath.clone());
        move |_| match aftermath.take() {
            Some(Aftermath::KeepMenu) => {}
            Some(Aftermath::FocusHandle(line)) => dom::focus_grip(&root, line),
            // A menu is about a line, and lines shift under undo, redo and moves.
            None if *menu == Some(Menu::Mend) => {}
            None => menu.set(None),
        }
    });
    let Some(program) = (*program).clone().filter(|it| it.lines.count() > 0) else {
        let why = if program.is_some() {
            "empty. Press Edit to write in it"
        } else {
            "too long to list. Press Edit to see it"
        };
        return html! { <p class="code-scroller code-tip">{ format!("This file is {why}.") }</p> };
    };

    let editor =
        Editor { program: program.clone(), pictured: props.pictured_array.clone(), removed };
    let on_edit = {
        let has_edited = has_edited.clone();
        desk.send.reform(move |(text, gesture)| {
            has_edited.replace(true);
            Change::Edit(text, gesture)
        })
    };
    let on_action = {
        let (editor, on_edit) = (editor.clone(), on_edit.clone());
        let (menu, more) = (menu.clone(), props.more.clone());
        Callback::from(move |action: Action| {
            let Some(text) = editor.perform(&action) else { return };
            let next = match action {
                Action::SetClause(..) | Action::SetPeriod(..) => Some(Aftermath::KeepMenu),
                Action::Remove(_) => None,
                _ => editor.first_change(&text).map(Aftermath::FocusHandle),
            };
            if next != Some(Aftermath::KeepMenu) {
                menu.set(None);
                dom::focus(&more);
            }
            aftermath.replace(next);
            on_edit.emit((text, Gesture::Begins));
        })
    };
    let selected = if let Some(Menu::Line(node)) = **menu { Some(node) } else { None };
    let on_close = setter(menu).reform(|()| None);
    let on_notes = {
        let (has_notes, menu, more) = (props.has_notes.clone(), menu.clone(), props.more.clone());
        Callback::from(move |()| {
            has_notes.set(!*has_notes);
            menu.set(None);
            dom::focus(&more);
        })
    };
    let toggle = if *props.has_notes { "Hide compiler notes" } else { "Show compiler notes" };
    let aids = html! {
        <div class="code-aids" hidden={is_veiled}>
            { button("button", "Fix it for me", setter(menu).reform(|_| Some(Menu::Mend))) }
            { button("button", toggle, on_notes.reform(|_| ())) }
        </div>
    };
    let has_menus = program.nodes().iter().any(|node| node.directive().is_some());
    let offer = lacks_region.then(|| {
        if program.time_loop().is_some() {
            "Add a data region around the time loop"
        } else {
            "Add a data region around the kernels"
        }
    });
    html! {
        <div class={classes!("code-panel", has_menus.then_some("has-menus"))} ref={root}>
            if *props.has_notes {
                { banner(props.request.rules, notes.iter().any(|it| it.line.file as usize == file), on_notes.reform(|_| ())) }
            }
            <Listing
                desk={desk.clone()}
                {program}
                file={file as u32}
                totals_by_line={props.totals_by_line.clone()}
                running={props.running}
                marks={props.marks.clone()}
                follows_fault={!*has_edited.borrow()}
                {notes}
                suggest_move={props.suggest_move && !*has_edited.borrow()}
                jump={props.jump}
                {selected}
                on_select={setter(menu).reform(|node| Some(Menu::Line(node)))}
                on_move={on_edit}
            />
            if let Some(node) = selected {
                <div class="code-menu" key={node}><LineMenu {editor} {node} {on_action} {on_close} /></div>
            } else if **menu == Some(Menu::More) {
                <div class="code-menu"><MoreMenu {editor} {aids} {on_action} {on_close} /></div>
            } else if let Some(offer) = offer.filter(|_| menu.is_none()) {
                { button("button code-offer", offer, on_action.reform(|_| Action::AddRegion)) }
            }
        </div>
    }
}
