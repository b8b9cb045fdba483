//! What a program takes from outside itself: files, input, arguments, clocks and macros.

use super::api;
use two_kitchens::ir::Code;
use two_kitchens::runtime::Coverage;
use two_kitchens::trace::Totals;

const KERNEL: &str = "real, allocatable :: a(:)\ncharacter(16) :: word\nSIZE\nallocate(a(n))
    !$acc parallel loop\ndo i = 1, n\na(i) = i\nend do\nprint '(i0)', nint(sum(a))\nend";

#[test]
fn a_forecast_follows_a_size_from_an_argument_the_input_or_a_file() {
    for size in [
        "call get_command_argument(1, word)\nif (trim(word) /= '-h') read(word, *) n",
        "read *, n",
        "open(10, file='size.txt', status='old')\nread(10, '(2x,i3)') n",
        "include 'size.inc'",
        "#include \"size.inc\"",
    ] {
        let text = KERNEL.replace("SIZE", size);
        let files = [("a.f90", &*text), ("size.txt", "n= 10\r\n"), ("size.inc", "n = 10")];
        let (run, forecast) = api::launch(&files, &["10"], "10\n");
        assert_eq!((&*run.stdout, run.findings), ("55\n", vec![]), "{size}");
        assert_eq!(forecast.coverage, Coverage::Complete, "{size}");
        assert_eq!(
            Totals::of(&forecast.trace.nodes).copies(),
            Totals::of(&run.trace.nodes).copies(),
            "{size}"
        );
    }
}

#[test]
fn a_forecast_is_partial_once_it_would_read_what_the_program_wrote() {
    let text = KERNEL.replace("SIZE", "write(10, *) 4\nrewind(10)\nread(10, *) n");
    let (run, forecast) = api::launch(&[("a.f90", &text)], &[], "");
    assert_eq!(run.stdout, "10\n");
    assert!(matches!(forecast.coverage, Coverage::Partial(_)));
}

#[test]
fn files_and_standard_error_are_kept_apart_from_the_output() {
    let text = "character(9) :: name\nwrite(name, '(a,i2.2)') 'f', 7
        open(newunit=k, file=trim(name) // '.txt')\nwrite(k, '(a)') 'text'
        open(9, status='scratch')\nwrite(9, *) 1\nwrite(0, '(a)') 'oh'\nstop 'done'\nend";
    let (run, forecast) = api::launch(&[("a.f90", text)], &[], "");
    let files: Vec<_> = run.files.iter().map(|it| (&*it.name, &it.bytes[..])).collect();
    assert_eq!(files, [("f07.txt", &b"text\n"[..])]);
    assert_eq!((&*run.stdout, &*run.stderr), ("", "oh\nSTOP done\n"));
    assert_eq!(forecast.coverage, Coverage::Complete);
}

#[test]
fn faults_of_input_and_of_files_name_their_cause() {
    for (text, code, words) in [
        ("read *, i, j", Code::Runtime, "`1.5` where an integer"),
        ("read *, i, x, y", Code::Runtime, "past the end of its input"),
        ("open(9, file='no.dat', status='old')", Code::Runtime, "no file named `no.dat`"),
        ("character(2) :: s\nwrite(s, '(i3)') 100", Code::Runtime, "character variable"),
        ("character(2) :: s = 'ab'\ni = 3\nprint *, s(2:i)", Code::Runtime, "outside its text"),
        ("include 'no.inc'", Code::Invalid, "no file named `no.inc`"),
        ("goto 1\nif (.true.) then\n1 continue\nend if", Code::Invalid, "labelled 1"),
        ("#define A(x) x x x x x x x x\ni = A(A(A(A(A(A(A(A(1))))))))", Code::Limit, "macro"),
    ] {
        let found = api::launch(&[("a.f90", &format!("{text}\nend"))], &[], "1 1.5\n").0.findings;
        assert!(found.iter().any(|it| it.code == code && it.message.contains(words)), "{found:?}");
    }
}

#[test]
fn no_clock_gives_an_interval_of_zero() {
    let text = "!$ use omp_lib\nreal(8) :: c, d\ncall cpu_time(a)\ncall cpu_time(b)
        call system_clock(i)\ncall system_clock(j)\n!$ c = omp_get_wtime()\n!$ d = omp_get_wtime()
        print *, b > a, j > i, d > c\nend";
    assert_eq!(api::output(&[text]), " T T T\n");
}

#[test]
fn random_numbers_are_uniform_and_repeat_from_a_seed() {
    let text = "real :: a(9999), b(9999)\ninteger :: seed(8)\ncall random_number(a)
        call random_seed(get=seed)\ncall random_number(a)\ncall random_seed(put=seed)
        call random_number(b)
        print *, all(a == b), all(a >= 0 .and. a < 1), abs(count(a < 0.25) - 2500) < 200\nend";
    assert_eq!(api::output(&[text]), " T T T\n");
}

#[test]
fn a_macro_that_is_a_number_is_a_knob() {
    let text = "#define N 10 /* cells */\nreal :: a(N)\nend";
    let knob = api::compile(&[text], &[("n", 7)]).unwrap().knobs.remove(0);
    assert_eq!((&*knob.name, knob.value, &text[knob.span.bytes()]), ("N", 7, "10"));
}

#[test]
fn a_kernel_sees_the_devices_copy_of_a_declared_scalar() {
    let text = "module m\ninteger :: k = 1\n!$acc declare copyin(k)\nend\nuse m\ninteger :: a(1)
        k = 2\n!$acc parallel\na = k\n!$acc end parallel\nprint '(i0)', a\nend";
    let run = api::launch(&[("a.f90", text)], &[], "").0;
    let codes: Vec<Code> = run.findings.iter().map(|it| it.code).collect();
    assert_eq!((&*run.stdout, codes), ("1\n", vec![Code::StaleRead]));
}

#[test]
fn habits_of_courses_for_nvidias_compilers_run() {
    let text = "real, allocatable :: a(:)\nreal :: sum\nn = 3\nallocate(a(0:n-1))
        !$acc data copyout(a)\n!$omp parallel do\n!$acc kernels\ndo i = 0, 2\na(i) = i\nend do
        !$acc end kernels\n!$omp end parallel do\n!$acc parallel\na(0) = 4
        !$acc end parallel loop\n!$acc end data\nprint '(f3.1)', sum(a)
        contains\nsubroutine unused(b)\nreal, allocatable, intent(in) :: b\ndeallocate(b)\nend\nend";
    assert_eq!(api::output(&[text]), "7.0\n");
}

#[test]
fn a_namelist_that_cannot_be_followed_stops_the_run() {
    let text = "real a(2)\nnamelist /run/ dt, a\nread (*, run)\nprint '(f3.1)', dt\nend";
    let run = |input| api::launch(&[("a.f90", text)], &[], input).0;
    assert_eq!(run("\u{feff}&run\r\ndt = 0.5,\r\n&end\r\n").stdout, "0.5\n");
    for (input, cause) in [
        ("&run dt = 0,5 /", "too many values"),
        ("&run dx = 1 /", "not in `run`"),
        ("&run a(2) = 1 /", "a part of one"),
        ("&run dt = fast /", "`fast`"),
        ("&other dt = 1 /", "no `&run`"),
    ] {
        let findings = run(input).findings;
        assert!(findings.iter().any(|it| it.message.contains(cause)), "{input}: {findings:?}");
    }
}
