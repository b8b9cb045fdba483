//! Every lesson under its part, with how much of it is done.

use super::class::use_class;
use super::homework::Homework;
use crate::course::{Kind, Lesson, Progress, exercise_id};
use crate::ui::widgets::Icon;
use yew::prelude::*;

const FOR_LECTURERS: [(&str, &str); 3] = [
    ("#lessons/notes", "Lecturer's notes"),
    ("#lessons/ranking", "Rank answers"),
    ("#lessons/exercise", "Make an exercise"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The address names something that this course lacks.
    pub is_lost: bool,
}

#[component]
pub fn Contents(Props { is_lost }: &Props) -> Html {
    let class = use_class();
    let removed = use_state(|| None::<(String, String)>);
    let links = use_memo(class.progress.exercises.clone(), |all| {
        Vec::from_iter(all.iter().filter_map(|link| Some((exercise_id(link)?, link.clone()))))
    });
    // Answers stay in the record, so putting it back, or opening its link again, loses nothing.
    let remover = |lesson: &Lesson| {
        let own = links.iter().filter(|(id, _)| *id == lesson.id);
        let own = Vec::from_iter(own.map(|(_, link)| link.clone()));
        let Some(link) = own.first().cloned() else { return Html::default() };
        let (class, removed, title) = (class.clone(), removed.setter(), lesson.title.clone());
        let onclick = move |_| {
            class.change(&mut |progress| progress.exercises.retain(|it| !own.contains(it)));
            removed.set(Some((title.clone(), link.clone())));
        };
        html! { <button class="button" aria-label={format!("Remove {}", lesson.title)} {onclick}>{ "Remove" }</button> }
    };
    let put_back = {
        let (class, removed) = (class.clone(), removed.clone());
        move |_| {
            removed.iter().for_each(|(_, link)| class.change(&mut |it| it.keep_exercise(link)));
            removed.set(None);
        }
    };
    let parts = class.course.lessons.chunk_by(|a, b| a.part == b.part).map(|lessons| {
        let minutes: u32 = lessons.iter().map(|it| it.minutes).sum();
        html! {
            <section>
                <h2>
                    { if lessons[0].part.is_empty() { "Lessons" } else { &lessons[0].part } }
                    if minutes > 0 { <small>{ format!(" {minutes} minutes") }</small> }
                </h2>
                <ol>{ for lessons.iter().map(|it| entry(it, &class.progress, remover(it))) }</ol>
            </section>
        }
    });
    html! {
        <div class="lesson-contents">
            if *is_lost {
                <p class="lesson-trouble" role="alert">{ "That address names no lesson here. These are the ones that there are." }</p>
            }
            for fault in &class.course.faults {
                <p class="lesson-trouble">{ format!("Left out: {fault}") }</p>
            }
            { class.warning() }
            if let Some((title, _)) = &*removed {
                <div class="banner update" role="status">
                    <p>{ format!("“{title}” was removed.") }</p>
                    <button class="button" onclick={put_back}>{ "Put back" }</button>
                </div>
            }
            <div class="parts">
                { for parts }
                <section>
                    <h2>{ "Your work" }</h2>
                    <Homework />
                    <h2>{ "For the lecturer" }</h2>
                    <div class="lesson-buttons">
                        for (address, name) in FOR_LECTURERS {
                            <a class="button" href={address}>{ name }</a>
                        }
                    </div>
                </section>
            </div>
        </div>
    }
}

/// A lesson opens at its first step that is not done, and a finished one at its start.
fn entry(lesson: &Lesson, progress: &Progress, below: Html) -> Html {
    let open = Vec::from_iter(lesson.steps.iter().filter(|step| !progress.is_done(step)));
    let (done, all) = (lesson.steps.len() - open.len(), lesson.steps.len());
    let place = match (lesson.kind, open.first()) {
        (Kind::Lesson | Kind::Test, Some(step)) => step.place(),
        (Kind::Lesson, None) => lesson.steps[0].place(),
        _ => lesson.place(),
    };
    html! {
        <li>
            <a class="card" href={format!("#{place}")}>
                <b>{ &lesson.title }</b>
                <span>{ &lesson.about }</span>
                if lesson.kind != Kind::Glossary {
                    <small class={classes!(open.is_empty().then_some("done"))}>
                        { open.is_empty().then(|| Icon::Tick.html()) }{ format!(" {done} of {all}") }
                    </small>
                }
            </a>
            { below }
        </li>
    }
}
