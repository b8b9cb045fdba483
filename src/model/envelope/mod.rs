//! Sums for the back of an envelope. Each starts from a few numbers, a run's or anyone's, and shows
//! every step to its answer.

mod amdahl;
mod copies;
mod crossover;
mod picture;
mod roofs;
mod summary;

pub use picture::{Axis, Bar, Curve, Ink, Map, Picture, Plot};
pub use summary::{Growth, Summary};

use super::{GbPerSecond, Seconds};
use crate::trace::{rounded, three_digits};

pub struct Envelope {
    pub title: &'static str,
    pub question: &'static str,
    /// The answers to pick from. With none, the guess is a number in `unit`.
    pub choices: &'static [&'static str],
    pub unit: &'static str,
    pub inputs: &'static [Input],
    /// These two give and take a value for each input, in order.
    pub of_run: fn(&Summary) -> Vec<f64>,
    pub work: fn(&[f64]) -> Worked,
}

pub const ENVELOPES: [Envelope; 4] =
    [copies::ENVELOPE, crossover::ENVELOPE, amdahl::ENVELOPE, roofs::ENVELOPE];

pub struct Input {
    pub name: &'static str,
    pub unit: &'static str,
    pub least: f64,
    pub most: f64,
    /// In the usual exercise.
    pub textbook: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Worked {
    pub lines: Vec<Line>,
    pub answer: Answer,
    pub conclusion: String,
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub name: &'static str,
    /// The formula, and the same with its numbers filled in.
    pub words: &'static str,
    pub numbers: String,
    pub result: String,
    /// Its numbers are results of earlier lines, so they would give the answer away.
    pub follows: bool,
}

/// Also a guess at one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Choice(usize),
    /// Infinite for "never".
    Number(f64),
}

const fn input(name: &'static str, unit: &'static str, range: [f64; 2], textbook: f64) -> Input {
    Input { name, unit, least: range[0], most: range[1], textbook }
}

const AMOUNT: [f64; 2] = [0.0, 1e12];
const POSITIVE: [f64; 2] = [1e-9, 1e12];

fn line(name: &'static str, words: &'static str, numbers: String, result: String) -> Line {
    Line { name, words, numbers, result, follows: false }
}

fn then(name: &'static str, words: &'static str, numbers: String, result: String) -> Line {
    Line { follows: true, ..line(name, words, numbers, result) }
}

impl Envelope {
    pub fn textbook(&self) -> Vec<f64> {
        self.inputs.iter().map(|input| input.textbook).collect()
    }

    /// Brought into range, since a run may have no copies, no flops or no time at all.
    pub fn values(&self, summary: &Summary) -> Vec<f64> {
        let values = self.inputs.iter().zip((self.of_run)(summary));
        values.map(|(input, value)| value.max(input.least).min(input.most)).collect()
    }

    /// What to tell someone who guessed this.
    pub fn judge(&self, guess: Answer, answer: Answer) -> String {
        match (guess, answer) {
            (Answer::Choice(guess), _) => {
                let is_right = Answer::Choice(guess) == answer;
                let verdict = if is_right { "Right." } else { "Not this time." };
                format!("You said: {}. {verdict}", self.choices[guess])
            }
            (Answer::Number(guess), answer) => {
                let Answer::Number(answer) = answer else { return String::new() };
                let said = match guess.is_finite() {
                    true => format!("{}{}", digits(guess), self.unit),
                    false => "never".into(),
                };
                let way = if guess > answer { "high" } else { "low" };
                let verdict = match (guess / answer).max(answer / guess) {
                    _ if guess == answer => "Right.".into(),
                    ..1.1 => "Right to within 10%.".into(),
                    off @ ..1e6 => format!("That is {}× too {way}.", three_digits(off)),
                    _ => "Not this time.".into(),
                };
                format!("You said {said}. {verdict}")
            }
        }
    }
}

impl Input {
    pub fn check(&self, value: f64) -> Result<(), String> {
        match value {
            _ if (self.least..=self.most).contains(&value) => Ok(()),
            0.0 if self.least < 1.0 => Err("a number above 0".into()),
            _ => Err(format!("a number from {} to {}", digits(self.least), digits(self.most))),
        }
    }
}

/// Four significant digits, so that a sum can be checked on a calculator.
pub fn digits(value: f64) -> String {
    match value {
        0.0 | 999.95..1e15 => three_digits(value),
        1e-6..1e3 => rounded(value, (3.0 - libm::log10(value).floor()) as usize),
        _ => format!("{value:.2e}"),
    }
}

/// In the unit of the inputs while that is readable, so that a line can be added up by eye.
fn ms(milliseconds: f64) -> String {
    match milliseconds {
        0.0 | 0.001..1e4 => format!("{} ms", three_digits(milliseconds)),
        _ => Seconds(milliseconds / 1e3).to_string(),
    }
}

/// A ratio, to two decimals where they mean anything.
fn times(ratio: f64) -> String {
    match ratio {
        f64::INFINITY => "no limit".into(),
        0.1..100.0 => format!("{}×", digits((ratio * 100.0).round() / 100.0)),
        _ => format!("{}×", three_digits(ratio)),
    }
}

/// One copy's milliseconds, and the line that works them out.
fn one_copy(megabytes: f64, bus: f64, latency_us: f64) -> (f64, Line) {
    let time = latency_us / 1e3 + megabytes / bus;
    let crossing = format!("{} MB ÷ {} GB/s", digits(megabytes), digits(bus));
    let (words, numbers) = match latency_us {
        0.0 => ("bytes ÷ bandwidth", crossing),
        _ => ("latency + bytes ÷ bandwidth", format!("{} µs + {crossing}", digits(latency_us))),
    };
    (time, line("One copy", words, numbers, ms(time)))
}

fn rate(gb_per_second: f64) -> String {
    GbPerSecond(gb_per_second).to_string()
}

fn unpack<const N: usize>(values: &[f64]) -> [f64; N] {
    values.try_into().expect("there is a value for each input")
}
