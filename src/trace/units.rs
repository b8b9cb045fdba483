//! Sizes and counts, and how they are written for people.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

/// Decimal units, as bandwidths are quoted: 1 GB is 10⁹ bytes.
impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
        let (mut size, mut unit) = (self.0 as f64, 0);
        while size >= 999.5 {
            (size, unit) = (size / 1000.0, unit + 1);
        }
        write!(f, "{} {}", three_digits(size), units[unit])
    }
}

/// `20000` as `20,000`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// `1 copy`, `20,000 copies`.
pub fn plural(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// Three significant digits without trailing zeros. Larger numbers keep all their whole digits.
pub fn three_digits(x: f64) -> String {
    if x >= 99.95 || x <= 0.0 {
        return grouped(x.round() as u64);
    }
    rounded(x, (2.0 - libm::log10(x).floor()) as usize)
}

/// To this many decimals, less those that are trailing zeros.
pub fn rounded(x: f64, decimals: usize) -> String {
    let digits = format!("{x:.decimals$}");
    if decimals == 0 { digits } else { digits.trim_end_matches('0').trim_end_matches('.').into() }
}

/// Any value of an array, in a few characters.
pub fn brief(x: f64) -> String {
    let digits = match x.abs() {
        size if !size.is_finite() => return "?".to_owned(),
        size @ (0.0 | 0.01..1e5) => three_digits(size),
        size => format!("{size:.1e}").replace(".0e", "e"),
    };
    if x < 0.0 { format!("−{digits}") } else { digits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_as_a_data_sheet_writes_them() {
        let written = [0, 8, 999, 999_600, 8_000_000, 51_200, 160_000_000_000];
        let written = written.map(|size| Bytes(size).to_string());
        assert_eq!(
            written,
            ["0 bytes", "8 bytes", "999 bytes", "1 MB", "8 MB", "51.2 kB", "160 GB"]
        );
    }

    #[test]
    fn any_value_is_written_briefly() {
        let written = [0.0, -0.25, 299.7, 3e-9, -1.26e300, f64::NAN].map(brief);
        assert_eq!(written, ["0", "−0.25", "300", "3e-9", "−1.3e300", "?"]);
    }

    #[test]
    fn numbers_keep_three_digits() {
        let written = [0.05, 1.0, 9.996, 10.0, 19.96, 99.96, 20_000.4].map(three_digits);
        assert_eq!(written, ["0.05", "1", "10", "10", "20", "100", "20,000"]);
    }
}
