//! A hash that is quick, and the same on every device.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<Mix>>;

#[derive(Default)]
pub struct Mix(u64);

pub fn mixed(sum: u64, word: i64) -> u64 {
    (sum.rotate_left(23) ^ word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Hasher for Mix {
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64((*byte).into()));
    }

    fn write_u64(&mut self, value: u64) {
        self.0 = mixed(self.0, value as i64);
    }
}
