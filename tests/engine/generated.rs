//! Seeded programs, each against something simpler or independent.

use crate::api::{counts, faults, flops, forecast, fortran, run, run_plainly, standard};
use crate::gcc;
use crate::generate::{Directives, Loops, program};
use crate::random::seeds;
use two_kitchens::simulator::{Coverage, Status};

const SEEDS: u64 = 16;

fn cases() -> impl Iterator<Item = (u64, Loops)> {
    seeds(SEEDS).flat_map(|seed| [(seed, Loops::Fixed), (seed, Loops::WithInner)])
}

/// Which zero `min` and `max` give is the compiler's choice.
fn unsigned_zeros(output: &str) -> String {
    output.replace("-0.0000000", " 0.0000000")
}

#[test]
fn host_loops_print_what_gfortran_prints() {
    for (seed, loops) in cases() {
        let text = program(seed, Directives::None, loops);
        let (request, flags) =
            (fortran(&text), ["-w", "-ffree-line-length-none", "-ffp-contract=off"]);
        let (ran, expected) =
            (run(&request), gcc::output("generated", &request.sources[0], &flags));
        assert_eq!(faults(&ran), [], "seed {seed}: {:?}\n{text}", ran.findings);
        assert!(unsigned_zeros(&ran.stdout) == unsigned_zeros(&expected), "seed {seed}:\n{text}");
    }
}

#[test]
fn fast_code_plain_code_and_the_forecast_agree_on_offloaded_programs() {
    for (seed, loops) in cases() {
        let text = program(seed, Directives::Haphazard, loops);
        let request = if seed % 2 == 0 { fortran(&text) } else { standard(fortran(&text)) };
        let (ran, plain, forecast) = (run(&request), run_plainly(&request), forecast(&request));
        assert_eq!(ran.status, Status::Finished, "seed {seed}: {:?}\n{text}", ran.findings);
        assert!(
            unsigned_zeros(&ran.stdout) == unsigned_zeros(&plain.stdout),
            "seed {seed}:\n{text}"
        );
        assert_eq!(
            (counts(&ran), faults(&ran).is_empty()),
            (counts(&plain), faults(&plain).is_empty()),
            "seed {seed}:\n{text}"
        );
        assert_eq!(flops(&ran), flops(&plain), "seed {seed}:\n{text}");
        // A forecast cannot follow an inner loop whose length depends on the arrays.
        if loops == Loops::WithInner && forecast.coverage != Coverage::Complete {
            continue;
        }
        assert_eq!(
            (&forecast.coverage, counts(&forecast)),
            (&Coverage::Complete, counts(&ran)),
            "seed {seed}:\n{text}"
        );
        assert!(
            faults(&forecast).is_empty() || !faults(&ran).is_empty(),
            "seed {seed}: {:?}\n{text}",
            forecast.findings
        );
    }
}
