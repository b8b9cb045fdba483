//! Seeded random C: every arithmetic type and operator, in loops of every canonical shape.

use super::c;
use crate::api::{counts, faults, forecast, run, run_plainly};
use crate::gcc;
use crate::random::{Random, seeds};
use two_kitchens::simulator::Coverage;

const TYPES: [&str; 11] = [
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "_Bool",
    "float",
    "double",
];
const INTEGERS: usize = 9;
const LOOPS: [&str; 6] = [
    "int i = 1; i < N - 1; i++",
    "int i = N - 2; i >= 1; --i",
    "long i = 1; i <= N - 2; i += 3",
    "size_t i = 1; N - 1 > i; i = i + 1",
    "unsigned i = N - 2; i > 0; i--",
    "int i = 1; i != N - 1; i++",
];

/// Array `k` has type `TYPES[k]`. The one being written is read only at the same element.
fn operand(random: &mut Random, types: usize, written: usize) -> String {
    let array = random.below(types);
    let index = if array == written { "i" } else { random.pick(&["i", "i - 1", "i + 1"]) };
    match random.below(5) {
        0 => random.pick(&["3", "-7", "255u", "0x80000000", "5000000000", "'z'", "i"]).into(),
        1 => format!("(*(a{array} + ({index})))"),
        _ => format!("a{array}[{index}]"),
    }
}

/// Nothing here is undefined, given that signed integers wrap.
fn expression(random: &mut Random, types: usize, written: usize, depth: u32) -> String {
    if depth == 0 {
        return operand(random, types, written);
    }
    let mut part = |types| expression(random, types, written, depth - 1);
    let (a, b, m, n) = (part(types), part(types), part(INTEGERS), part(INTEGERS));
    match random.below(10) {
        0 => format!("({m} {} ({n} & 15))", random.pick(&["<<", ">>"])),
        1 => format!("({m} {} (({n} & 63) + 1))", random.pick(&["/", "%"])),
        2 => format!("({m} {} ~{n})", random.pick(&["&", "|", "^"])),
        3 => format!("({a} {} {b})", random.pick(&["<", "<=", ">", "==", "!=", "&&", "||"])),
        4 => format!("(!{m} ? {a} : - {b})"),
        5 => format!("({a} > {b} ? {a} : {b})"),
        6 => format!("(({}){m})", random.pick(&TYPES[..types])),
        _ => format!("({a} {} {b})", random.pick(&["+", "-", "*"])),
    }
}

fn program(seed: u64) -> String {
    let random = &mut Random::new(seed);
    let mut text =
        format!("#include <stdio.h>\n#define N {}\nint main(void) {{\n", 12 + random.below(20));
    for (k, ty) in TYPES.iter().enumerate() {
        let scale = if k < INTEGERS { "* 2654435761" } else { "/ 7.0" };
        text += &format!(
            "{ty} a{k}[N];\nfor (int i = 0; i < N; i++) a{k}[i] = (i * {} % 11 - 5) {scale};\n",
            k + 1
        );
    }
    for _ in 0..10 {
        let written = random.below(TYPES.len());
        let types = if written < INTEGERS { INTEGERS } else { TYPES.len() };
        let (directive, head) = (
            random.pick(&["", "#pragma acc parallel loop", "#pragma acc kernels"]),
            random.pick(&LOOPS),
        );
        let (op, value) = (random.pick(&["=", "+=", "-="]), expression(random, types, written, 2));
        let (form, shown) = if written < INTEGERS { ("%ld", "(long)") } else { ("%a", "0.0 + ") };
        text += &format!("{directive}\nfor ({head}) a{written}[i] {op} {value};\n");
        text += &format!(
            "for (int i = 0; i < N; i++) printf(\"{form} \", {shown}a{written}[i]);\nputs(\"\");\n"
        );
    }
    text + "}\n"
}

#[test]
fn generated_programs_agree_with_gcc_plain_code_and_the_forecast() {
    for seed in seeds(12) {
        let text = program(seed);
        let flags = ["-w", "-fwrapv", "-ffp-contract=off"];
        let printed = gcc::output("generated-c", &c(&text).sources[0], &flags);
        // The sign of a NaN is the processor's choice.
        let unsigned = |output: &str| output.replace("-nan", "nan");
        let expected = unsigned(&printed);
        let (ran, forecast) = (run(&c(&text)), forecast(&c(&text)));
        assert_eq!(faults(&ran), [], "seed {seed}: {:?}\n{text}", ran.findings);
        assert_eq!(unsigned(&ran.stdout), expected, "seed {seed}:\n{text}");
        assert_eq!(unsigned(&run_plainly(&c(&text)).stdout), expected, "seed {seed}:\n{text}");
        assert_eq!(
            (counts(&forecast), forecast.coverage),
            (counts(&ran), Coverage::Complete),
            "{text}"
        );
    }
}
