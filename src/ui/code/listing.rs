//! The program's rows, in a grid that the handles share.

use super::desk::Desk;
use super::dom;
use super::grips::{Overlay, loop_around_region};
use super::line::{CodeRow, RowEvent};
use super::marks::{Mark, Marks};
use super::moving::{CodeEdit, Input, Move, Moving};
use super::problems::Jump;
use super::rows::{Content, Program, Rows};
use crate::ir::{Line, Severity};
use crate::simulator::Note;
use crate::syntax::outline::FoldKind;
use crate::trace::Totals;
use crate::ui::hooks::use_latest;
use std::{collections::BTreeMap, rc::Rc};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
    pub program: Program,
    pub file: u32,
    pub totals_by_line: Rc<BTreeMap<Line, Totals>>,
    pub running: Option<Line>,
    pub marks: Marks,
    /// A new fault is scrolled into view, as it must not be under a hand that is editing.
    pub follows_fault: bool,
    pub notes: Rc<Vec<Note>>,
    pub jump: Option<Jump>,
    pub suggest_move: bool,
    /// The first line of the thing whose menu is open.
    pub selected: Option<usize>,
    pub on_select: Callback<usize>,
    pub on_move: Callback<CodeEdit>,
}

#[component]
pub fn Listing(props: &Props) -> Html {
    let Props { program, .. } = props;
    let sought = props.jump.map(|it| program.lines.holding(&(it.byte..it.byte)).start);
    let running = props
        .running
        .filter(|it| it.file == props.file)
        .and_then(|it| (it.number as usize).checked_sub(1));
    let marks = props.marks.iter().filter(|it| it.0.file == props.file);
    let marks =
        Vec::from_iter(marks.map(|(line, mark)| ((line.number as usize).saturating_sub(1), *mark)));
    let fresh = marks.iter().find(|it| it.1 == Mark::Fresh).map(|it| it.0);
    let hinted = props.suggest_move.then(|| loop_around_region(program)).flatten();
    let (rows, on_toggle) = use_rows(program, sought.or(fresh));
    let moving = Moving {
        current: use_mut_ref(|| None),
        focus: use_mut_ref(|| None),
        desk: props.desk.clone(),
        program: program.clone(),
        rows: rows.clone(),
        grid: use_node_ref(),
        on_move: props.on_move.clone(),
        redraw: use_force_update(),
    };
    let grid = moving.grid.clone();
    use_effect({
        let it = moving.clone();
        move || {
            let line = it.is_drawn().then(|| it.focus.take()).flatten();
            line.into_iter().for_each(|line| dom::focus_grip(&it.grid, line));
        }
    });
    use_effect_with((props.selected, grid.clone()), |(_, grid)| {
        reveal_selected(grid).unwrap_or(())
    });
    use_effect_with(grid.clone(), |grid| reveal_first_directive(grid).unwrap_or(()));
    let (follows_fault, marked) = (props.follows_fault, grid.clone());
    use_effect_with(marks.clone(), move |_| reveal_marks(&marked, follows_fault));
    use_effect_with((props.jump, grid.clone()), |(_, grid)| {
        dom::find(grid, ".sought").into_iter().for_each(|row| _ = row.focus());
    });

    let current = moving.current.clone();
    let on_input = Callback::from(move |input| moving.handle(input));
    // When the running line changes, only two rows are drawn again.
    let on_event = use_latest({
        let (on_input, on_select) = (on_input.clone(), props.on_select.clone());
        Callback::from(move |event| match event {
            RowEvent::Toggled(kind) => on_toggle.emit(kind),
            RowEvent::Pressed(handle, event) => on_input.emit(Input::Press(handle, event)),
            RowEvent::Selected(node) => {
                on_input.emit(Input::Dismiss);
                on_select.emit(node);
            }
        })
    });
    let lines = rows.0.iter().enumerate().map(|(index, row)| {
        let holds = |line: Option<usize>| line.is_some_and(|line| row.lines.contains(&line));
        let line = Line { file: props.file, number: row.lines.start as u32 + 1 };
        let menu = if let Content::Code(code) = &row.content { code.menu } else { None };
        html! {
            <CodeRow
                row={row.clone()}
                {index}
                totals={props.totals_by_line.get(&line).copied().unwrap_or_default()}
                running={holds(running)}
                mark={marks.iter().find(|it| holds(Some(it.0))).map(|it| it.1)}
                notes={Vec::from_iter(props.notes.iter().filter(|it| it.line == line).cloned())}
                sought={holds(sought)}
                is_above_hint={hinted == Some(row.lines.end)}
                selected={menu.is_some() && menu == props.selected}
                on_event={on_event.clone()}
            />
        }
    });
    let current = current.borrow();
    let active = current.as_ref().filter(|it| it.describes(program) && (it.armed || it.dragging()));
    let overlay = Overlay { program, rows: &rows, active, on_input: &on_input };
    let class = classes!(
        "code-scroller",
        active.is_some_and(Move::dragging).then_some("dragging"),
        hinted.map(|_| "hinting"),
        marks
            .iter()
            .any(|it| matches!(it.1, Mark::Fault(it) if it != Severity::Error))
            .then_some("doubting"),
        props.notes.iter().any(|it| it.line.file == props.file).then_some("noting"),
    );
    html! {
        <div {class}>
            <div
                class="code-grid"
                ref={grid}
                onpointermove={on_input.reform(Input::Slide)}
                onpointerup={on_input.reform(Input::Release)}
                onpointercancel={on_input.reform(Input::Release)}
            >
                { overlay.regions() }
                { overlay.grips() }
                { overlay.places() }
                // Yew pairs siblings off from the end, so one that came and went would shift the handles.
                if let Some(line) = hinted {
                    { overlay.hint(line) }
                }
                { lines.collect::<Html>() }
            </div>
        </div>
    }
}

/// The rows, and a way to open and close folds. A fold opens for a handle or a sought line in it.
#[hook]
fn use_rows(program: &Program, sought: Option<usize>) -> (Rc<Rows>, Callback<FoldKind>) {
    let open = use_mut_ref(Vec::new);
    let toggles = use_state(|| 0u32);
    let rows = use_memo((program.clone(), *toggles, sought), |(program, ..)| {
        let (folds, handles, mut open) = (program.folds(), program.handles(), open.borrow_mut());
        for fold in &folds {
            if !open.contains(&fold.kind)
                && handles
                    .iter()
                    .map(|it| it.1)
                    .chain(sought)
                    .any(|line| fold.lines.contains(&line))
            {
                open.push(fold.kind);
            }
        }
        Rows::new(program, &folds, &open)
    });
    let on_toggle = Callback::from(move |kind| {
        let position = open.borrow().iter().position(|&other| other == kind);
        match position {
            Some(position) => _ = open.borrow_mut().remove(position),
            None => open.borrow_mut().push(kind),
        }
        toggles.set(*toggles + 1);
    });
    (rows, on_toggle)
}

/// A menu takes room from the listing, and must not hide the line that it is about.
fn reveal_selected(grid: &NodeRef) -> Option<()> {
    let row = dom::find(grid, ".selected")?;
    dom::reveal(&row.parent_element()?.parent_element()?, dom::extent(&row), f64::INFINITY);
    Some(())
}

/// As many of the marked lines as fit, and above all the first new one, or else the fault.
fn reveal_marks(grid: &NodeRef, follows_fault: bool) {
    let Some(scroller) = grid.get().and_then(|it| it.parent_element()) else { return };
    let wanted = [".involved", ".faulty, .doubtful", ".fresh"].into_iter().skip(if follows_fault {
        0
    } else {
        2
    });
    for (top, bottom) in wanted.filter_map(|it| dom::find(grid, it)).map(|row| dom::extent(&row)) {
        let margin = (bottom - top).min(20.0);
        dom::reveal(&scroller, (top - margin, bottom + margin), f64::INFINITY);
    }
}

/// A long program opens at its fault or its first directive, with a little of what comes before.
fn reveal_first_directive(grid: &NodeRef) -> Option<()> {
    let line = dom::find(grid, ".faulty").or_else(|| dom::find(grid, ".code-text button"))?;
    let scroller = grid.get()?.parent_element()?;
    let ((top, _), (first, last)) = (dom::extent(&line), dom::extent(&scroller));
    if top > (first + last) / 2.0 {
        scroller.scroll_by_with_x_and_y(0.0, top - first - (last - first) / 4.0);
    }
    Some(())
}
