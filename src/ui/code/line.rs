//! One row of the listing.

use super::marks::Mark;
use super::notes::LineNotes;
use super::rows::{Code, Content, Row};
use crate::simulator::Note;
use crate::syntax::edit::Handle;
use crate::syntax::outline::{FoldKind, Outline, TokenClass};
use crate::trace::{Totals, grouped};
use std::rc::Rc;
use yew::prelude::*;

pub enum RowEvent {
    Toggled(FoldKind),
    Selected(usize),
    Pressed(Handle, PointerEvent),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub row: Rc<Row>,
    pub index: usize,
    pub totals: Totals,
    pub running: bool,
    pub mark: Option<Mark>,
    pub notes: Vec<Note>,
    pub selected: bool,
    /// A problem's entry has led here.
    pub sought: bool,
    /// The hint stands below it, and needs room.
    pub is_above_hint: bool,
    pub on_event: Callback<RowEvent>,
}

#[component]
pub fn CodeRow(props: &Props) -> Html {
    let (shape, content) = match &props.row.content {
        Content::Fold { kind, line_count } => (Some("fold"), fold(props, *kind, *line_count)),
        Content::Code(code) if code.spans.is_empty() => (Some("blank"), Html::default()),
        Content::Code(code) => (code.handle.map(|_| "movable"), line(props, code)),
    };
    let has_notes = !props.notes.is_empty() && shape != Some("fold");
    let class = classes!(
        "code-row",
        shape,
        props.running.then_some("running"),
        props.mark.map(Mark::class),
        props.selected.then_some("selected"),
        props.sought.then_some("sought"),
        props.is_above_hint.then_some("above-hint"),
        has_notes.then_some("noted"),
    );
    html! {
        <div {class} tabindex={props.sought.then_some("-1")} style={format!("grid-row: {}", props.index + 1)}>
            { content }
            if let Some(mark) = props.mark {
                { mark.html() }
            }
            if has_notes {
                <LineNotes notes={props.notes.clone()} />
            }
        </div>
    }
}

fn fold(props: &Props, kind: FoldKind, line_count: usize) -> Html {
    let name = match kind {
        FoldKind::SetUp => "set-up",
        FoldKind::Declarations => "declarations",
        FoldKind::Procedures => "procedures",
    };
    html! {
        <button
            class="code-fold"
            aria-expanded={props.row.lines.is_empty().to_string()}
            onclick={props.on_event.reform(move |_| RowEvent::Toggled(kind))}
        >{ format!("{name} ({line_count} lines)") }</button>
    }
}

/// A line of a file, without its indentation.
pub fn coloured_line(outline: &Outline, line: usize) -> Html {
    coloured(&super::rows::spans(outline, line))
}

fn coloured(spans: &[(TokenClass, String)]) -> Html {
    let spans = spans.iter().map(|(class, text)| {
        let class = match class {
            TokenClass::Keyword => "keyword",
            TokenClass::Literal => "literal",
            TokenClass::Comment => "comment",
            TokenClass::Directive => "directive",
            TokenClass::Other => return html! { text },
        };
        html! { <span {class}>{ text }</span> }
    });
    html! { <code>{ for spans }</code> }
}

fn line(props: &Props, code: &Code) -> Html {
    let text = coloured(&code.spans);
    // A finger on a line scrolls the listing, but a mouse may drag the line as it does its handle.
    let onpointerdown = code.handle.map(|handle| {
        let on_event = props.on_event.clone();
        move |event: PointerEvent| {
            if event.pointer_type() == "mouse" {
                on_event.emit(RowEvent::Pressed(handle, event));
            }
        }
    });
    html! {
        <>
            <span class="code-number">{ props.row.lines.start + 1 }</span>
            <div class="code-text" style={format!("--indent: {}", code.indent)}>
                if let Some(node) = code.menu {
                    <button
                        aria-haspopup="dialog"
                        onclick={props.on_event.reform(move |_| RowEvent::Selected(node))}
                        {onpointerdown}
                    >{ text }</button>
                } else {
                    { text }
                }
            </div>
            // Totals arrive a moment after an edit, and must not land on a line that has shifted.
            if code.spans[0].0 == TokenClass::Directive || code.handle.is_some() {
                <div class="code-badges">
                    { badge(props.totals.to_device.count, "in") }
                    { badge(props.totals.to_host.count, "out") }
                </div>
            }
        </>
    }
}

fn badge(copies: u64, way: &str) -> Html {
    html! {
        if copies > 0 {
            <span class={classes!("code-badge", (copies > 1).then_some("repeated"))}>
                { format!("{} × {way}", grouped(copies)) }
            </span>
        }
    }
}
