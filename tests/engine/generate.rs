//! Seeded random Fortran: loops of mixed arithmetic over a few arrays, some of them offloaded.

use crate::random::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum Directives {
    None,
    /// Placed at random, so most such programs are wrong somewhere.
    Haphazard,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Loops {
    /// Their lengths never depend on the arrays, so a forecast can follow them all.
    Fixed,
    /// Some iterations go round a loop of their own.
    WithInner,
}

/// Two arrays and a scalar of each type: double, single and integer.
const ARRAYS: [[&str; 2]; 3] = [["d1", "d2"], ["s1", "s2"], ["k1", "k2"]];
const SCALARS: [&str; 3] = ["dt", "st", "kt"];
const INTEGER: usize = 2;
/// It frees the order of the sum, so gfortran would round differently.
const SUMMING: &str = "!$acc loop reduction(+:dt, st)\n";

pub fn program(seed: u64, directives: Directives, loops: Loops) -> String {
    let random = &mut Random::new(seed);
    let mut text = format!(
        "program generated
implicit none
integer, parameter :: n = {}, m = {}
real(8) :: d1(-5:n+5,0:m+1), d2(-5:n+5,0:m+1), dt, dsum
real(4) :: s1(-5:n+5,0:m+1), s2(-5:n+5,0:m+1), st, smax
integer :: k1(-5:n+5,0:m+1), k2(-5:n+5,0:m+1), kt, ksum, i, j, step, k, turns, east
do j = 0, m + 1
do i = -5, n + 5
k1(i,j) = mod(i*7 + j*13, 23) - 9; k2(i,j) = mod(i*i + j, 11)
d1(i,j) = k1(i,j)/3d0; d2(i,j) = 1 + i/16d0 - j; s1(i,j) = k2(i,j)/7.0; s2(i,j) = j - i/5.0
end do
end do
dt = 0; st = 0; kt = 0; dsum = 0; smax = 0; ksum = 0
",
        9 + random.below(40),
        2 + random.below(4),
    );
    let offloads = directives == Directives::Haphazard;
    if offloads {
        text += &format!("!$acc data {}\n", clauses(random));
    }
    text += &format!("do step = 1, {}\n", 1 + random.below(if offloads { 30 } else { 3 }));
    for _ in 0..4 {
        if offloads && random.below(3) == 0 {
            let (side, array) =
                (random.pick(&["self", "device"]), ARRAYS[random.below(3)][random.below(2)]);
            let section = random.pick(&["", "(:,1)", "(:,1:m)", "(2:n,1:2)"]);
            text += &format!(
                "!$acc update {side}({array}{section}) if_present if(mod(step, {}) == 0)\n",
                1 + random.below(4)
            );
        }
        if offloads && random.below(4) > 0 {
            text += &format!(
                "!$acc parallel loop reduction(+:dsum, ksum) reduction(max:smax) {}\n",
                clauses(random)
            );
        }
        text += &nest(random, loops);
    }
    text += if offloads { "end do\n!$acc end data\n" } else { "end do\n" };
    if !offloads {
        text = text.replace(SUMMING, "");
    }
    text + "print '(4es25.16e3)', d1, d2, dsum, dt\nprint '(6es16.8)', s1, s2, smax, st\nprint '(10i12)', k1, k2, ksum, kt, i, j\nend\n"
}

fn clauses(random: &mut Random) -> String {
    let mut clauses = String::new();
    for array in ARRAYS.as_flattened() {
        if random.below(2) == 0 {
            clauses += &format!(
                " {}({array})",
                random.pick(&["copy", "copy", "copy", "copyin", "copyout", "create"])
            );
        }
    }
    clauses + " copyin(step)"
}

fn nest(random: &mut Random, loops: Loops) -> String {
    let inner = random.pick(&[
        "i = 1, n",
        "i = 1, n",
        "i = 1, n",
        "i = n, 1, -1",
        "i = 2, n, 2",
        "i = j, n",
        "i = 1, step",
    ]);
    let inner = inner.replace("step", "min(step, n)");
    let mut ready = [false; 3];
    let body: String = match random.below(3) {
        0 if loops == Loops::WithInner => with_inner_loop(random),
        _ => (0..1 + random.below(3)).map(|_| statement(random, &mut ready, 2)).collect(),
    };
    let east = random.pick(&["east = i + 1\nif (east > n) east = 1", "east = min(i + 2, n)"]);
    let east = if body.contains("east") { east } else { "" };
    format!("do j = 1, m\ndo {inner}\n{east}\n{body}end do\nend do\n")
}

/// Each iteration goes round a loop of its own, which may end at a different time in each.
fn with_inner_loop(random: &mut Random) -> String {
    let (ty, ready) = (random.below(3), &mut [false; 3]);
    let (scalar, [own, other]) = (SCALARS[ty], ARRAYS[ty]);
    let mut text = format!("{scalar} = {other}(i,j); turns = 0\n");
    ready[ty] = true;
    let test = |random: &mut Random| {
        let limit = random.pick(&["1", "3", "8", "mod(i,9)", "k2(i,j)"]);
        format!("{} {} {limit}", random.pick(&[scalar, "turns"]), random.pick(&["<", ">", "=="]))
    };
    let is_guarded = random.below(3) == 0;
    if is_guarded {
        text += &format!("if ({}) then\n", test(random));
    }
    let (head, at) = match random.below(5) {
        0 => (format!("do while (turns < 9 .and. {})", test(random)), "i,j"),
        1 => ("do k = i - 2, i + 3".into(), "k,j"),
        2 => ("do k = m, 0, -1".into(), "i,k"),
        3 => (format!("{SUMMING}do k = 1, n"), "k,j"),
        _ => ("do k = 0, m + 1".into(), "i,k"),
    };
    text += &format!("{head}\nturns = turns + 1\n");
    for _ in 0..1 + random.below(3) {
        text += &match random.below(7) {
            0 if !head.starts_with('!') => {
                format!("if ({}) {}\n", test(random), random.pick(&["exit", "cycle"]))
            }
            1 => format!("if ({}) {scalar} = {scalar} - 2\n", test(random)),
            2 => format!("{own}({}) = {scalar}/2\n", random.pick(&["i,j", "i,j", at])),
            3 if at != "i,j" => format!("{scalar} = {scalar}/2 + k\n"),
            _ => format!("{scalar} = {scalar} + {other}({at})\n"),
        };
    }
    text += if is_guarded { "end do\nend if\n" } else { "end do\n" };
    text + &format!("{own}(i,j) = mod(int({scalar}), 40) + turns + ({scalar} - int({scalar}))\n")
}

/// `ready` says which scalars this iteration has set.
fn statement(random: &mut Random, ready: &mut [bool; 3], depth: u32) -> String {
    let ty = random.below(3);
    match random.below(11) {
        9 => guarded(random, ty),
        0 if depth > 0 => {
            let test = condition(random, ready);
            let [then, otherwise] =
                [(); 2].map(|()| statement(random, &mut ready.clone(), depth - 1));
            format!(
                "if ({test}) then\n{then}{}end if\n",
                if random.below(2) == 0 { format!("else\n{otherwise}") } else { String::new() }
            )
        }
        1 => {
            let value = bounded(random, ready, ty);
            ready[ty] = true;
            format!("{} = {value}\n", SCALARS[ty])
        }
        2 => match (ty, bounded(random, ready, ty)) {
            (0, value) => format!("dsum = dsum + {value}\n"),
            (1, value) => format!("smax = max(smax, {value})\n"),
            (_, value) => format!("ksum = ksum + {value}\n"),
        },
        3 => format!("{} = {}\n", element(random, ty), element(random, ty)),
        _ => format!("{} = {}\n", element(random, ty), bounded(random, ready, ty)),
    }
}

/// An element that is in bounds only where its guard lets it be reached.
fn guarded(random: &mut Random, ty: usize) -> String {
    let (inside, outside, at) = [
        ("i > 3", "i <= 3", "i-9,j"),
        ("n - i >= 2 .and. j /= 1", "i > n - 2 .or. j == 1", "i+7,j-2"),
        ("j /= m .and. 1 < i", "j == m .or. i < 2", "i-7,j+2"),
        ("i == 4", "i /= 4", "i-9,j"),
        ("i > n", "i <= n", "i+900000,j"),
    ][random.below(5)];
    let (far, near) = (format!("{}({at})", ARRAYS[ty][random.below(2)]), element(random, ty));
    match random.below(4) {
        0 => format!("if ({inside}) {far} = {near}\n"),
        1 => format!("if ({outside}) cycle\n{near} = {far}\n"),
        2 => format!("if ({inside}) {near} = {far}\n"),
        _ => format!("if ({outside}) then\n{near} = 1\nelse\n{near} = {far}\nend if\n"),
    }
}

/// Stays small, so that nothing overflows.
fn bounded(random: &mut Random, ready: &[bool; 3], ty: usize) -> String {
    let value = expression(random, ready, ty, 2);
    match ty {
        0 => format!("max(-50d0, min(50d0, {value}))"),
        1 => format!("max(-50.0, min(50.0, {value}))"),
        _ => format!("mod({value}, 53)"),
    }
}

fn element(random: &mut Random, ty: usize) -> String {
    let across = random.pick(&[
        "i",
        "i",
        "i",
        "i",
        "i",
        "i",
        "i-1",
        "i+1",
        "i+4",
        "i-5",
        "n+1-i",
        "3",
        "1+mod(i*5,n)",
        "mod(i,n)+1",
        "modulo(i-3,n+j)",
        "max(i-2,1)",
        "merge(1,i+1,i==n)",
        "east",
    ]);
    format!(
        "{}({across},{})",
        ARRAYS[ty][random.below(2)],
        random.pick(&["j", "j", "j", "j", "j-1", "j+1"])
    )
}

fn condition(random: &mut Random, ready: &[bool; 3]) -> String {
    let ty = random.below(3);
    let [a, b] = [(); 2].map(|()| expression(random, ready, ty, 0));
    let test = format!("{a} {} {b}", random.pick(&["<", "<=", ">", ">=", "==", "/="]));
    match random.below(5) {
        0 => format!("{test} {} {}", random.pick(&[".and.", ".or."]), condition(random, ready)),
        1 => format!(".not. ({test})"),
        _ => test,
    }
}

fn expression(random: &mut Random, ready: &[bool; 3], ty: usize, depth: u32) -> String {
    let convert = |value: &str| format!("{}({value})", ["dble", "real", "int"][ty]);
    if depth == 0 {
        return match random.below(8) {
            0 => convert(random.pick(&["i", "j", "3", "-2", "step"])),
            1 if ready[ty] => SCALARS[ty].into(),
            2 => {
                let other = random.below(3);
                convert(&element(random, other))
            }
            _ => element(random, ty),
        };
    }
    let [a, b] = [(); 2].map(|()| expression(random, ready, ty, depth - 1));
    match random.below(12) {
        0 | 1 => format!("({a} + {b})"),
        2 | 3 => format!("({a} - {b})"),
        4 => format!("({a} * {b})"),
        5 if ty == INTEGER => format!("({a}/{})", random.pick(&["3", "4", "(-5)"])),
        5 => format!("({a}/(1 + abs({b})))"),
        6 => format!("({a}**2)"),
        7 => format!("{}({a}, {b})", random.pick(&["min", "max"])),
        8 => format!("merge({a}, {b}, {})", condition(random, ready)),
        9 if ty == INTEGER => format!("{}({a}, {b})", random.pick(&["iand", "ieor", "ior"])),
        9 => format!("sqrt(abs({a}))"),
        10 => format!("(-{a})"),
        _ => format!("abs({a})"),
    }
}
