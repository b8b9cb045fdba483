//! One envelope: its numbers, a guess, and then its sum.

use super::guess::Guess;
use super::picture::Figure;
use crate::model::envelope::{Answer, ENVELOPES, Line, digits};
use crate::ui::controls::NumberField;
use crate::ui::state::Scale;
use crate::ui::widgets::setter;
use std::rc::Rc;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub index: usize,
    /// A value for each input, if there is a run to take them from.
    pub of_run: Option<Vec<f64>>,
    pub typed: Vec<Option<f64>>,
    pub on_typed: Callback<Vec<Option<f64>>>,
    pub is_shown: bool,
    /// A lesson has already asked for a guess, so the answer starts revealed.
    pub is_guessed: bool,
}

#[derive(Clone, PartialEq)]
enum Stage {
    Untouched,
    Guessing,
    /// With the guess, if one was made, and the values that it was made for.
    Revealed(Option<Answer>, Vec<f64>),
}

#[component]
pub fn Card(Props { index, of_run, typed, on_typed, is_shown, is_guessed }: &Props) -> Html {
    let envelope = &ENVELOPES[*index];
    let stage = use_state_eq(|| Stage::Untouched);
    // Fields are made afresh when they are all refilled, which drops half-typed text.
    let fillings = use_state_eq(|| 0);
    if !is_shown {
        return Html::default();
    }
    let (textbook, start) = (envelope.textbook(), of_run.clone());
    let start = start.unwrap_or_else(|| textbook.clone());
    let values = Vec::from_iter(typed.iter().zip(start).map(|(typed, own)| typed.unwrap_or(own)));
    let worked = (envelope.work)(&values);

    let fields = envelope.inputs.iter().enumerate().map(|(at, input)| {
        let class = classes!(typed[at].map(|_| "typed-over"));
        let (typed, on_typed) = (typed.clone(), on_typed.clone());
        let on_change = move |value| {
            let mut all = typed.clone();
            all[at] = Some(value);
            input.check(value).map(|()| on_typed.emit(all))
        };
        let value = digits(values[at]);
        html! { <NumberField name={input.name} unit={input.unit} {value} scale={Scale::Typed} {on_change} {class} /> }
    });
    let fill = |name: &str, with: Vec<Option<f64>>, is_possible: bool| {
        let (is_on, on_typed, fillings) = (*typed == with, on_typed.clone(), fillings.clone());
        let onclick = move |_| {
            on_typed.emit(with.clone());
            fillings.set(*fillings + 1);
        };
        html! {
            <button class="button" aria-pressed={(is_on && is_possible).to_string()} disabled={!is_possible} {onclick}>
                { name }
            </button>
        }
    };
    let now = values.clone();
    let on_reveal = setter(&stage).reform(move |guess| Stage::Revealed(guess, now.clone()));
    let (is_revealed, judgement) = match &*stage {
        Stage::Revealed(Some(guess), then) if *then == values => {
            (true, envelope.judge(*guess, worked.answer))
        }
        Stage::Untouched => (*is_guessed, String::new()),
        other => (*other != Stage::Guessing, String::new()),
    };
    html! {
        <section class={classes!("envelope", (!is_revealed).then_some("sealed"))} aria-label={envelope.title}>
            <div class="card" role="group" aria-label="Numbers">
                <h2>{ envelope.title }</h2>
                <div class="fillers">
                    { fill("This run", vec![None; values.len()], of_run.is_some()) }
                    { fill("Textbook case", textbook.into_iter().map(Some).collect(), true) }
                </div>
                <div class="fields" key={*fillings}>{ for fields }</div>
            </div>
            <div class="card">
                <Guess
                    index={*index}
                    conclusion={is_revealed.then_some(worked.conclusion)}
                    {judgement}
                    {on_reveal}
                    on_hide={setter(&stage).reform(|()| Stage::Guessing)}
                />
                <table data-export={envelope.title}>
                    <tbody>{ for worked.lines.iter().map(|line| row(line, is_revealed)) }</tbody>
                </table>
                <div class="pictures">
                    for picture in worked.pictures.into_iter().filter(|_| is_revealed) {
                        <Figure picture={Rc::new(picture)} />
                    }
                </div>
            </div>
        </section>
    }
}

fn row(line: &Line, is_revealed: bool) -> Html {
    let numbers = if is_revealed || !line.follows { &line.numbers[..] } else { "" };
    html! {
        <tr>
            <th scope="row">{ line.name }</th>
            <td class="words">{ line.words }</td>
            <td class="numbers">{ numbers }</td>
            <td class="result">{ format!("= {}", if is_revealed { &line.result } else { "?" }) }</td>
        </tr>
    }
}
