//! The program card. It holds the user's work, and tells the page what there is to run.

use super::advice::{Advice, use_advice};
use super::bars::{Footer, Notices, file_tabs};
use super::desk::use_desk;
use super::dom;
use super::mender::Mender;
use super::panel::{CodePanel, Menu};
use super::picker::Picker;
use super::problems::{Checked, Jump, Problems, Wish};
use crate::ir::{Diagnostic, Line};
use crate::trace::Totals;
use crate::ui::editor::{TextEditor, Tools};
use crate::ui::hooks::use_page_flag;
use crate::ui::predict::use_is_veiled;
use crate::ui::state::{Change, ProgramChange};
use crate::ui::widgets::setter;
use std::{collections::BTreeMap, rc::Rc};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ProgramCardProps {
    pub totals_by_line: Rc<BTreeMap<Line, Totals>>,
    pub running: Option<Line>,
    /// It trails the card's own text by a moment.
    pub checked: Checked,
    pub pictured_array: Option<AttrValue>,
    /// Copies are avoidable. The card stops suggesting once the user has moved something.
    pub suggest_move: bool,
    /// Shows a finding's element in the kitchens.
    pub on_spot: Callback<Diagnostic>,
    pub on_change: Callback<ProgramChange>,
}

#[component]
pub fn ProgramCard(props: &ProgramCardProps) -> Html {
    let desk = use_desk(props.on_change.clone());
    let (editing, picking) = (use_state_eq(|| false), use_state_eq(|| false));
    let (menu, jump) = (use_state_eq(|| None), use_state(|| None::<Jump>));
    let (title_button, more) = (use_node_ref(), use_node_ref());
    let checked = &props.checked;
    let workspace = desk.read();
    let (work, history) = (workspace.work(), &workspace.work().history);
    let title = use_memo(workspace.revision, |_| workspace.title(work.draft()));
    let (is_editing, is_picking) = (*editing, *picking);

    let on_jump = {
        let (desk, jump) = (desk.clone(), jump.setter());
        use_callback((), move |(file, byte), ()| {
            desk.send.emit(Change::Show(file));
            jump.set(Some(Jump { byte, revision: desk.read().revision }));
        })
    };
    let Advice { marks, on_wish, on_repair } =
        use_advice(&desk, checked, on_jump.clone(), props.on_spot.clone());
    // The button that was pressed goes with its finding, so the focus needs somewhere to go.
    let on_wish = use_callback(
        (on_wish, title_button.clone()),
        |it: (Diagnostic, Wish), (on_wish, title)| {
            if matches!(it.1, Wish::Fix(_)) {
                dom::focus(title);
            }
            on_wish.emit(it);
        },
    );
    let is_veiled = use_is_veiled();
    let (is_mending, has_notes) = (!is_veiled && *menu == Some(Menu::Mend), use_state_eq(|| false));
    use_page_flag("data-editing", is_editing);
    use_page_flag("data-picking", is_picking);
    use_page_flag("data-mending", is_mending && !is_editing);
    let on_edit = {
        let (desk, on_jump) = (desk.clone(), on_jump.clone());
        let (editing, picking, menu) = (editing.setter(), picking.setter(), menu.setter());
        use_callback((), move |opens: bool, ()| {
            editing.set(opens);
            picking.set(false);
            menu.set(None);
            if opens {
                let (file, text) = (desk.read().work().shown, desk.read().shown().text.clone());
                on_jump.emit((
                    file,
                    ["!$", "#pragma"].iter().find_map(|it| text.find(it)).unwrap_or(0),
                ));
            }
        })
    };
    let on_title = {
        let (send, picking, menu) = (desk.send.clone(), picking.setter(), menu.setter());
        move |_| {
            menu.set(None);
            send.emit(Change::Refresh);
            picking.set(!is_picking);
        }
    };
    let on_close =
        use_callback((picking.setter(), title_button.clone()), |(), (picking, title)| {
            picking.set(false);
            dom::focus(title);
        });
    let on_mend = use_callback(menu.setter(), |(), menu| menu.set(Some(Menu::Mend)));
    let on_mended = use_callback((menu.setter(), more.clone()), |(), (menu, more)| {
        menu.set(None);
        dom::focus(more);
    });
    let on_mend = Some(on_mend).filter(|_| props.suggest_move || checked.may_be_mended());
    let jump = jump.filter(|it| it.revision == workspace.revision);
    let step = |class, label: &'static str, change, possible: bool| {
        html! {
            <button class={classes!("button", "code-step", class)} title={label} disabled={!possible} onclick={desk.on_click(change)}>
                <span>{ label }</span>
            </button>
        }
    };
    let more_is_open = *menu == Some(Menu::More);
    html! {
        <div class="code">
            <header class="code-title">
                <h2>
                    <button ref={title_button} title="Choose a program" aria-haspopup="dialog" aria-expanded={is_picking.to_string()} onclick={on_title}>
                        <span>{ &*title }</span>
                    </button>
                </h2>
                { step(None, "Undo", Change::Undo, history.can_undo()) }
                { step(Some("redo"), "Redo", Change::Redo, history.can_redo()) }
                <button class={classes!("button", is_editing.then_some("primary"))} onclick={on_edit.reform(move |_| !is_editing)}>
                    { if is_editing { "Done" } else { "Edit" } }
                </button>
                <button
                    class="button code-more"
                    ref={&more}
                    hidden={is_editing}
                    disabled={is_picking}
                    aria-label="More edits"
                    aria-haspopup="dialog"
                    aria-expanded={more_is_open.to_string()}
                    onclick={setter(&menu).reform(move |_| (!more_is_open).then_some(Menu::More))}
                >{ "More" }</button>
            </header>
            <Notices desk={desk.clone()} checked={checked.clone()} />
            if is_picking {
                <Picker desk={desk.clone()} on_edit={&on_edit} {on_close} />
            }
            <div class="code-body" hidden={is_picking}>
                { file_tabs(&desk, is_editing) }
                if is_editing {
                    <TextEditor desk={desk.clone()} checked={checked.clone()} {jump} />
                } else {
                    <CodePanel
                        key={format!("{} {}", workspace.open, work.shown)}
                        desk={desk.clone()}
                        {marks}
                        request={&checked.request}
                        {has_notes}
                        totals_by_line={props.totals_by_line.clone()}
                        running={props.running}
                        pictured_array={props.pictured_array.clone()}
                        suggest_move={props.suggest_move}
                        {jump}
                        menu={menu.clone()}
                        {more}
                    />
                }
                <Problems desk={desk.clone()} checked={checked.clone()} hidden={menu.is_some()} {on_wish} />
                if is_editing {
                    <Tools desk={desk.clone()} />
                } else if is_mending {
                    <Mender desk={desk.clone()} request={&checked.request} {on_repair} on_close={on_mended} />
                } else {
                    <Footer desk={desk.clone()} {on_mend} />
                }
            </div>
        </div>
    }
}
