//! Sliders' scales: where a value sits, the round values that a drag stops at, and typed values.

use crate::model::Link;
use crate::trace::{grouped, rounded};

const ROUND: [f64; 10] = [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// In GB/s.
    Bus,
    /// With how many of an array's extents follow it, and the value that the text gives it.
    Size {
        rank: usize,
        written: u64,
    },
    Steps {
        written: u64,
    },
    /// Any other knob.
    Count {
        written: u64,
    },
    Cores,
    /// Times the CPU's.
    KernelSpeed,
    /// In percent.
    CpuShare,
    /// Any number that has a field and no slider.
    Typed,
}

impl Scale {
    fn limits(self) -> (f64, f64) {
        let (low, high) = match self {
            Scale::Bus => (1.0, 900.0),
            Scale::Size { rank: 2, .. } => (16.0, 32_768.0),
            Scale::Size { rank: 3, .. } => (4.0, 1024.0),
            Scale::Size { .. } => (1.0, 1e9),
            Scale::Steps { .. } | Scale::Count { .. } => (1.0, 1e6),
            Scale::Cores => (1.0, 256.0),
            Scale::KernelSpeed => (1.0, 1000.0),
            Scale::Typed => (0.0, f64::MAX),
            Scale::CpuShare => (0.0, 100.0),
        };
        self.written().map_or((low, high), |written| (written.min(low), written.max(high)))
    }

    fn written(self) -> Option<f64> {
        match self {
            Scale::Size { written, .. } | Scale::Steps { written } | Scale::Count { written } => {
                Some(written as f64)
            }
            _ => None,
        }
    }

    fn is_whole(self) -> bool {
        self == Scale::Cores || self.written().is_some()
    }

    /// From 0 to 1, logarithmically. A scale that starts at zero is shifted by one first.
    pub fn position(self, value: f64) -> f64 {
        let (low, high) = self.limits();
        let log = |value: f64| libm::log((value + 1.0 - low.min(1.0)) / low.max(1.0));
        (log(value) / log(high)).clamp(0.0, 1.0)
    }

    /// Ascending: round numbers, less those that would crowd a value that people look for.
    fn stops(self) -> Vec<f64> {
        let (low, high) = self.limits();
        let mut stops = vec![low, high];
        stops.extend(self.written());
        match self {
            Scale::Bus => stops.extend(Link::all().iter().map(|link| link.rate.0).chain([16.0])),
            Scale::Size { rank: 2.., .. } | Scale::Cores => {
                let powers = [4, 5, 6, 7, 8, 9, 11, 12, 13, 14].map(|power| f64::from(1 << power));
                stops.extend(powers.into_iter().filter(|power| (low..high).contains(power)));
            }
            _ => {}
        }
        let round =
            (0..9).flat_map(|power| ROUND.map(|digits| digits * f64::from(10u32.pow(power))));
        for value in round.filter(|value| (low..high).contains(value)) {
            let crowds = stops.iter().any(|stop| (value / stop - 1.0).abs() < 0.07);
            if !crowds && (value.fract() == 0.0 || !self.is_whole()) {
                stops.insert(0, value);
            }
        }
        stops.sort_unstable_by(f64::total_cmp);
        stops.dedup();
        stops
    }

    pub fn stop_nearest(self, position: f64) -> f64 {
        let distance = |stop: &f64| (self.position(*stop) - position).abs();
        let nearest = self.stops().into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or_default()
    }

    /// The stop that is `count` above `value`, or below if `count` is negative.
    pub fn stop_from(self, value: f64, count: isize) -> f64 {
        let stops = self.stops();
        let from = match count > 0 {
            true => stops.partition_point(|stop| *stop <= value * (1.0 + 1e-9)).saturating_sub(1),
            false => stops.partition_point(|stop| *stop < value * (1.0 - 1e-9)),
        };
        stops[from.saturating_add_signed(count).min(stops.len() - 1)]
    }

    pub fn write(self, value: f64) -> String {
        match self.is_whole() {
            true => grouped(value as u64),
            false => rounded(value, 3),
        }
    }

    /// Takes `10,000`, `10 000`, `1e4` and `16,8`, with or without `unit` after it.
    pub fn read(self, typed: &str, unit: &str) -> Result<f64, String> {
        let typed = typed.trim().to_ascii_lowercase();
        let number = typed.strip_suffix(&unit.to_ascii_lowercase()).unwrap_or(&typed);
        let number: String = number.split_whitespace().collect();
        let in_threes = |mark| number.split(mark).skip(1).all(|group| group.len() == 3);
        if self.is_whole() && number.contains('.') && in_threes('.') {
            return Err("Leave out the point: it could mean thousands or a fraction.".into());
        }
        // A comma before three digits marks thousands, unless the number starts `0,`.
        let is_grouped = self == Scale::Typed && !number.starts_with('0');
        let whole_part = number.split('.').next().unwrap_or_default();
        let thousands = self.is_whole() && in_threes(',')
            || is_grouped && whole_part.split(',').skip(1).all(|group| group.len() == 3);
        let value = number.replace(',', if thousands { "" } else { "." }).parse::<f64>().ok();
        let (low, high) = self.limits();
        let fits = |value: &f64| {
            (low..=high).contains(value) && (value.fract() == 0.0 || !self.is_whole())
        };
        value.filter(fits).ok_or_else(|| {
            if self == Scale::Typed {
                return "Type a number, such as 2.5.".into();
            }
            let kind = if self.is_whole() { "whole number" } else { "number" };
            format!("Type a {kind} from {} to {}.", self.write(low), self.write(high))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEPS: Scale = Scale::Steps { written: 10_000 };
    const ALL: [Scale; 10] = [
        Scale::Bus,
        Scale::Size { rank: 2, written: 1000 },
        STEPS,
        Scale::KernelSpeed,
        Scale::CpuShare,
        Scale::Cores,
        Scale::Size { rank: 1, written: 12_345_678 },
        Scale::Size { rank: 2, written: 5 },
        Scale::Size { rank: 3, written: 2000 },
        Scale::Count { written: 0 },
    ];

    #[test]
    fn every_stop_is_reached_by_dragging_by_keys_and_by_typing() {
        for scale in ALL {
            let stops = scale.stops();
            assert_eq!((scale.stop_nearest(0.0), scale.stop_nearest(1.0)), scale.limits());
            for pair in stops.windows(2) {
                assert_eq!(scale.stop_nearest(scale.position(pair[1])), pair[1]);
                assert_eq!(scale.stop_from(pair[0], 1), pair[1]);
                assert_eq!(scale.stop_from(pair[1], -1), pair[0]);
                assert_eq!(scale.read(&scale.write(pair[1]), ""), Ok(pair[1]));
            }
        }
    }

    #[test]
    fn the_opening_values_can_be_dragged_back_to() {
        let opening = [16.0, 1000.0, 10_000.0, 20.0, 0.0, 16.0, 12_345_678.0, 5.0, 2000.0, 0.0];
        for (scale, value) in ALL.into_iter().zip(opening) {
            assert!(scale.stops().contains(&value), "{scale:?}");
        }
    }

    #[test]
    fn keys_leave_a_typed_value_for_its_neighbours() {
        assert_eq!([-1, 1].map(|count| Scale::Bus.stop_from(16.8, count)), [16.0, 20.0]);
    }

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for typed in ["10,000", "10 000", "10\u{a0}000", "1e4", " 10000 Steps "] {
            assert_eq!(STEPS.read(typed, "steps"), Ok(10_000.0), "{typed}");
        }
        for typed in ["16.8", "16,8", "16.8 gb/s"] {
            assert_eq!(Scale::Bus.read(typed, "GB/s"), Ok(16.8), "{typed}");
        }
        let typed = ["2,740", "0,125", "16,8", "1,234.5"].map(|it| Scale::Typed.read(it, ""));
        assert_eq!(typed, [2740.0, 0.125, 16.8, 1234.5].map(Ok));
        for typed in ["", "0", "-5", "2.5", "1,5", "10.000", "NaN", "inf", "1e7", "many"] {
            assert!(STEPS.read(typed, "steps").is_err(), "{typed}");
        }
    }
}
