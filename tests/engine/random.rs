//! Seeded choices, so that a failure can be repeated.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn pick_any<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.below(choices.len())].clone())
    }
}

/// How many cases `SEEDS=500 cargo test` asks for, to look further than usual.
pub fn asked_for() -> Option<u64> {
    std::env::var("SEEDS").ok().map(|count| count.parse().unwrap())
}

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..asked_for().unwrap_or(usual)
}
