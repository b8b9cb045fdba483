//! A number with its unit: how a lesson writes one, and how a guess at one is read.

use super::guess::{self, Question};
use crate::model::{GbPerSecond, Seconds};
use crate::trace::{Bytes, rounded, three_digits};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Number,
    Bytes,
    Time,
    /// Bytes a second.
    Rate,
    Times,
    /// A share from 0 to 1.
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity(pub f64, pub Unit);

impl Unit {
    pub fn named(name: &str) -> Result<Unit, String> {
        Ok(match name {
            "number" => Unit::Number,
            "bytes" => Unit::Bytes,
            "time" => Unit::Time,
            "rate" => Unit::Rate,
            "times" => Unit::Times,
            "percent" => Unit::Percent,
            _ => return Err("the units are number, bytes, time, rate, times and percent".into()),
        })
    }

    /// The form of a guess, with no number that could anchor it.
    pub fn hint(self) -> &'static str {
        match self {
            Unit::Number => "a number",
            Unit::Bytes => Question::Bytes.hint(),
            Unit::Time => Question::Time.hint(),
            Unit::Rate => "in GB/s",
            Unit::Times => "so many times",
            Unit::Percent => "in percent",
        }
    }
}

impl Quantity {
    pub fn read(typed: &str, unit: Unit) -> Option<Quantity> {
        let (sign, scales): (_, &[_]) = match unit {
            Unit::Number => ("", guess::COUNTS),
            Unit::Bytes => ("", guess::BYTES),
            Unit::Time => ("", guess::TIMES),
            Unit::Rate => ("/s", &[("", 1e9), ("gb", 1e9), ("mb", 1e6), ("tb", 1e12)]),
            Unit::Times => ("×", &[("", 1.0), ("x", 1.0), ("times", 1.0)]),
            Unit::Percent => ("%", &[("", 0.01), ("percent", 0.01)]),
        };
        let typed = typed.trim_end().strip_suffix(sign).unwrap_or(typed);
        guess::quantity(typed, scales).map(|value| Quantity(value, unit))
    }

    pub fn is_count(self) -> bool {
        self.1 == Unit::Number && self.0.fract() == 0.0
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Quantity(value, unit) = *self;
        let size = value.abs();
        // Speed-ups such as 19.96 would lose their point if rounded to 20.
        let digits = match size {
            10.0..100.0 => rounded(size, 2),
            _ => three_digits(size),
        };
        f.write_str(if value < 0.0 { "−" } else { "" })?;
        match unit {
            Unit::Number => f.write_str(&digits),
            Unit::Times => write!(f, "{digits}×"),
            Unit::Percent => write!(f, "{}%", three_digits(size * 100.0)),
            Unit::Bytes => Bytes(size.round() as u64).fmt(f),
            Unit::Time => Seconds(size).fmt(f),
            Unit::Rate => GbPerSecond(size / 1e9).fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_lesson_writes_can_be_typed_back() {
        use Unit::*;
        let all = [
            (2e4, Number),
            (8e6, Bytes),
            (5e-5, Time),
            (16e9, Rate),
            (19.96, Times),
            (0.9, Percent),
        ];
        let written = all.map(|(value, unit)| Quantity(value, unit).to_string());
        assert_eq!(written, ["20,000", "8 MB", "50 µs", "16 GB/s", "19.96×", "90%"]);
        for ((value, unit), text) in all.into_iter().zip(written) {
            assert!((Quantity::read(&text, unit).unwrap().0 / value - 1.0).abs() < 1e-12, "{text}");
        }
    }
}
