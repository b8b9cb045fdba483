//! The strips above and below the code: notices, file tabs and the footer.

use super::desk::{Desk, button};
use super::problems::Checked;
use crate::ir::Severity;
use crate::syntax::Language;
use crate::ui::state::{Change, Standing};
use yew::prelude::*;

const UNSAVED: &str = "This browser's storage is blocked or full, so your changes will go when the tab closes. To keep them, press Edit, then Download.";

#[derive(PartialEq, Properties)]
pub struct NoticesProps {
    pub desk: Desk,
    pub checked: Checked,
}

#[component]
pub fn Notices(NoticesProps { desk, checked }: &NoticesProps) -> Html {
    let workspace = desk.read();
    // Asked only when the findings change, which is after a pause in the typing.
    let is_fragment = use_memo(checked.clone(), |checked| {
        checked.findings.iter().any(|it| it.severity == Severity::Error)
            && workspace.wrapped().is_some()
    });
    let strip = |class, text: &str, action: Html| html! { <div class={classes!("code-notice", class)}><p>{ text }</p>{ action }</div> };
    html! {
        <div class="code-notices" aria-live="polite">
            if !workspace.work().is_safe {
                { strip(Some("wrong"), UNSAVED, Html::default()) }
            }
            if let Some(notice) = &workspace.notice {
                { strip(None, notice, desk.button("button", "OK", Change::Tell(None))) }
            } else if *is_fragment {
                { strip(None, "This is a fragment, not a whole program.", desk.button("button", "Supply the rest", Change::Wrap)) }
            }
        </div>
    }
}

pub fn file_tabs(desk: &Desk, is_editing: bool) -> Html {
    let workspace = desk.read();
    let (files, shown) = (&workspace.draft().files, workspace.work().shown);
    let tabs = files.iter().enumerate().map(|(index, file)| {
        html! { <button aria-pressed={(index == shown).to_string()} onclick={desk.on_click(Change::Show(index))}>{ &file.name }</button> }
    });
    html! {
        if is_editing || files.len() > 1 {
            <div class="tabs code-files" role="group" aria-label="Files">
                { tabs.collect::<Html>() }
                if is_editing {
                    { desk.button("code-add", "Add a file", Change::AddFile) }
                }
            </div>
        }
    }
}

pub fn language_switch(desk: &Desk) -> Html {
    let choices = [Language::Fortran, Language::C].into_iter().map(|language| {
        let pressed = (desk.read().language == language).to_string();
        html! { <button aria-pressed={pressed} onclick={desk.on_click(Change::ChooseLanguage(language))}>{ language.name() }</button> }
    });
    html! { <div class="code-languages" role="group" aria-label="Language">{ choices.collect::<Html>() }</div> }
}

#[derive(PartialEq, Properties)]
pub struct FooterProps {
    pub desk: Desk,
    /// Opens "Fix it for me", if there seems to be something to fix.
    pub on_mend: Option<Callback<()>>,
}

#[component]
pub fn Footer(FooterProps { desk, on_mend }: &FooterProps) -> Html {
    let workspace = desk.read();
    let draft = workspace.draft();
    // A student who comes back in a new tab is shown the way to their own program.
    let waiting =
        workspace.saved().into_iter().find(|&work| workspace.works[work].draft().example.is_none());
    let waiting = waiting.filter(|&work| {
        workspace.works[work].standing == Standing::Shelved && workspace.is_untouched(draft)
    });
    let is_example = draft.example.is_some();
    let can_reset = is_example && !workspace.is_untouched(draft);
    html! {
        <footer class={classes!("code-footer", waiting.is_none().then_some("spare"))}>
            if is_example {
                { language_switch(desk) }
            }
            if let Some(work) = waiting {
                { desk.button("button code-resume", &format!("Back to your {}", workspace.title(workspace.works[work].draft())), Change::OpenWork(work)) }
            } else if !(can_reset && on_mend.is_some()) {
                <p class="code-tip">{ "Tap an underlined line to change its copies." }</p>
            }
            if let Some(on_mend) = on_mend.as_ref().filter(|_| waiting.is_none()) {
                { button("button code-mend", "Fix it for me", on_mend.reform(|_| ())) }
            }
            if can_reset {
                { desk.button("button code-reset", "Reset", Change::Reset) }
            }
        </footer>
    }
}
