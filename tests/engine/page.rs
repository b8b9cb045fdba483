//! The page's state, driven by real jobs, on programs that are nothing like the opening one.

use crate::api::source;
use std::{cell::RefCell, rc::Rc};
use two_kitchens::ir::{Code, Severity};
use two_kitchens::model::GbPerSecond;
use two_kitchens::platform::job::{Fit, Reply, Sizing, Task};
use two_kitchens::platform::native::Wasmtime;
use two_kitchens::simulator::{Answer, Example, Scope, Status};
use two_kitchens::ui::state::{
    Action, ChangeKind, Gesture, Moment, Place, Priced, ProgramChange, Script, Setting, State,
};

thread_local!(static REPLIES: RefCell<Vec<Reply>> = RefCell::default());

struct Page(State);

impl Page {
    fn open(text: &str) -> Page {
        let mut page = Page(State::default());
        page.change(text, ChangeKind::Opened);
        page
    }

    fn change(&mut self, text: &str, kind: ChangeKind) {
        let name = if text.contains("main(") { "mine.c" } else { "mine.f90" };
        let sources = vec![source(name, text)];
        let (arguments, input, example) = Default::default();
        self.act(Action::Change(ProgramChange { sources, arguments, input, example, kind }));
    }

    fn set(&mut self, setting: Setting) {
        self.act(Action::Set(setting, Gesture::Begins));
    }

    fn act(&mut self, action: Action) {
        self.0.apply(action);
        self.perform(Task::Forecast);
    }

    /// Returns what was printed.
    fn perform(&mut self, task: Task) -> String {
        let send = |reply| REPLIES.with_borrow_mut(|all| all.push(reply));
        self.0.job.perform(task, &mut Wasmtime::default(), send);
        let mut printed = String::new();
        for reply in REPLIES.take() {
            if let Reply::Finished(ending) = &reply {
                printed = ending.stdout.trim().to_owned();
            }
            self.0.apply(Action::Heard(reply));
        }
        printed
    }

    fn priced(&self) -> Rc<Priced> {
        self.0.priced.clone().unwrap()
    }

    fn size(&self) -> String {
        self.0.knobs.size_in_words().replace('\u{a0}', " ")
    }
}

const PLATE: &str = "integer, parameter :: dp = 8, every = 40, nx = 60, ny = 30, last = 25
    real(dp), allocatable :: old(:,:), new(:,:)
    allocate(old(0:nx+1,0:ny+1), new(0:nx+1,0:ny+1))
    old = 1; new = 0
    do k = 1, last
      !$acc kernels copyin(old) copy(new)
      new = new + old
      !$acc end kernels
    end do
    print '(i0)', size(new)
    end";

#[test]
fn the_guess_agrees_with_what_every_example_names() {
    // One with a bug may rather picture what the bug spoils.
    for example in Example::all().into_iter().filter(|it| it.bug.is_none()) {
        let (page, named) = (Page::open(&example.text), example.roles());
        let guessed = &page.0.knobs.roles;
        assert_eq!(
            (&guessed.size, &guessed.steps),
            (&named.size, &named.steps),
            "{}",
            example.file
        );
        assert_eq!(page.0.shown.array(), example.array, "{}", example.file);
    }
}

#[test]
fn a_grids_two_knobs_move_together_and_another_can_be_set_beside_them() {
    let mut page = Page::open(PLATE);
    assert_eq!((page.size(), page.0.shown.array()), ("60 × 30".into(), "new"));
    page.set(Setting::Size(20));
    page.set(Setting::Knob("ny".into(), 8));
    page.set(Setting::Knob("last".into(), 3));
    assert_eq!((page.perform(Task::Run), page.priced().report.steps), ("220".into(), Some(3)));
    page.act(Action::CastSize("ny".into()));
    assert_eq!(page.size(), "ny = 8");
}

#[test]
fn the_text_wins_over_a_slider_and_a_lost_knob_rejects_nothing() {
    let mut page = Page::open(PLATE);
    page.set(Setting::Size(20));
    page.change("this is not Fortran", ChangeKind::Typed);
    assert_eq!(page.priced().report.status, Status::Rejected);
    assert_eq!(page.0.sound.as_ref().unwrap().report.steps, Some(25));
    assert_eq!(page.size(), "20 × 10");
    page.change(PLATE, ChangeKind::Typed);
    assert_eq!(page.size(), "20 × 10");
    page.change(&PLATE.replace("nx = 60", "nx = 70"), ChangeKind::Typed);
    assert_eq!(page.size(), "70 × 10");
    page.change(&PLATE.replace("ny", "rows"), ChangeKind::Typed);
    assert_eq!((page.size(), page.priced().report.status), ("60 × 30".into(), Status::Finished));
}

#[test]
fn a_change_of_clause_keeps_the_pictured_array() {
    let lost = PLATE
        .replace("copyin(old) copy(new)", "copyin(old, new)")
        .replace("new = new + old", "old = new");
    let mut page = Page::open(PLATE);
    page.change(&lost, ChangeKind::Edited);
    assert_eq!((page.0.shown.array(), Page::open(&lost).0.shown.array()), ("new", "old"));
}

#[test]
fn opening_a_program_resets_the_knobs_and_the_ghost() {
    let mut page = Page::open(PLATE);
    page.set(Setting::Size(20));
    assert!(page.0.ghost.is_some());
    page.change(PLATE, ChangeKind::Opened);
    assert_eq!((page.size(), &page.0.ghost), ("60 × 30".into(), &None));
    page.change("this is not Fortran", ChangeKind::Opened);
    assert_eq!(page.0.sound, None);
}

fn jacobi() -> String {
    Example::all().into_iter().find(|it| it.file == "jacobi.f90").unwrap().text
}

#[test]
fn a_partial_forecast_prices_one_step_until_the_run_supplies_the_total() {
    let mut page = Page::open(&jacobi().replace("n = 200", "n = 24"));
    assert_eq!(page.0.run().unwrap().scope, Scope::Step);
    let printed = page.perform(Task::Run);
    let steps = page.priced().report.steps.unwrap();
    assert!(steps > 100 && printed.starts_with(&format!("sweeps: {steps},")), "{printed}");
    assert_eq!(page.0.run().unwrap().scope, Scope::Offloaded);
    let plan = page.0.live.plan.clone().unwrap();
    assert_eq!((plan.most_steps, plan.totals.unwrap().launches), (Some(20_000), 40_000));
    page.act(Action::Picture("b".into()));
    assert_eq!((page.priced().report.steps, page.0.shown.array()), (Some(steps), "b"));
}

#[test]
fn a_run_at_a_smaller_size_never_supplies_the_total() {
    let mut page = Page::open(&jacobi().replace("most = 20000", "most = 2"));
    page.set(Setting::Size(32_768));
    page.perform(Task::Run);
    assert_eq!(*page.0.live.sizing(), Sizing::Reduced { full: None });
    assert_eq!(page.0.run().unwrap().scope, Scope::Step);
}

const SCATTER: &str = "integer, parameter :: n = 100
    real(8), allocatable :: a(:)
    allocate(a(n))
    !$acc kernels
    a = 0
    !$acc end kernels
    print *, 1/int(a(1))
    end";

#[test]
fn a_fault_that_only_the_run_sees_reaches_the_verdict() {
    let mut page = Page::open(SCATTER);
    assert!(page.priced().report.findings.is_empty());
    page.perform(Task::Run);
    let report = &page.priced().report;
    assert_eq!((report.verdict.answer, report.findings[0].line), (Answer::Stopped, 7));
}

#[test]
fn an_oversize_program_waits_for_a_tap_and_then_says_where_its_fault_was_found() {
    let mut page = Page::open(&SCATTER.replace("100", "1000000000"));
    page.perform(Task::Run);
    assert!(
        matches!(page.0.live.sizing(), Sizing::Oversize { .. }) && page.0.live.played.is_none()
    );
    page.act(Action::Run(Fit::Smaller));
    page.perform(Task::Run);
    let report = &page.priced().report;
    assert!(report.verdict.cause.starts_with("At n\u{a0}=\u{a0}16,777,216: "), "{report:?}");
    assert_eq!(report.totals.to_host.bytes.0, 8_000_000_000);
}

#[test]
fn a_limit_of_the_simulator_is_a_warning_beside_the_forecast() {
    let mut page = Page::open(&PLATE.replace(
        "print '(i0)', size(new)",
        "print '(1000f900.1)', ((1.0, i = 1, 999), j = 1, 99)",
    ));
    page.perform(Task::Run);
    let report = &page.priced().report;
    assert_eq!(
        (report.findings[0].code, report.findings[0].severity),
        (Code::Limit, Severity::Warning)
    );
    assert_eq!(report.verdict.answer, Answer::Slower);
}

#[test]
fn only_a_program_with_timers_runs_again_on_another_machine_and_its_times_are_not_compared() {
    let timed = PLATE
        .replace("old = 1;", "call cpu_time(t0); old = 1;")
        .replace("print '(i0)', size(new)", "call cpu_time(t1); print *, sum(new), t1 - t0");
    for (text, timed_lines) in [(PLATE, 0), (&timed, 1)] {
        let mut page = Page::open(text);
        let before = page.perform(Task::Run);
        let difference = page.0.live.comparison.as_ref().unwrap().difference.clone();
        assert_eq!((difference.output, difference.timed), (None, timed_lines));
        let number = page.0.job.number;
        page.set(Setting::Bus(GbPerSecond(1.0)));
        assert_eq!(page.0.job.number - number, timed_lines as u64);
        assert_eq!(page.perform(Task::Run) != before, timed_lines > 0);
    }
}

#[test]
fn threads_are_weighed_against_one_thread() {
    let mut page = Page::open(
        "real(8) :: a(100000)
        a = 1
        !$omp parallel do
        do i = 1, 100000
          a(i) = 2*a(i)
        end do
        end",
    );
    page.set(Setting::Cores(2));
    // Setting `a` moves half the bytes that doubling it does: 1 + 2 against 1 + 2/2.
    let verdict = &page.priced().report.verdict;
    assert_eq!(verdict.headline, "2 threads are 1.5× faster than one");
    assert!(verdict.cause.starts_with("50% of its time"), "{}", verdict.cause);
}

#[test]
fn every_time_loop_is_played_step_by_step() {
    let twice = "!$acc kernels\n a = a + 1\n !$acc end kernels\n end do\n";
    let page = Page::open(&format!(
        "real :: a(50)\n a = 0\n do k = 1, 3\n{twice} do k = 1, 900\n{twice} end"
    ));
    let script = Script::new(page.priced(), "a");
    assert_eq!(script.place(4), Place::After { of_loop: 0 });
    assert_eq!(script.place(6), Place::Step { of_loop: 1, step: 2, steps: 900 });
    let launches = |chapter| script.scene(Moment { chapter, fraction: 1.0 }).totals.launches;
    assert_eq!([0, 3, 4, 6, 904, 905].map(launches), [0, 3, 3, 5, 903, 903]);
}
