//! Decides what the workers do while the controls move.
//!
//! One long-lived worker makes forecasts, always of the newest job. Each live run has a worker of
//! its own, which gives its memory back when it ends and cannot be heard once it is abandoned.

use super::worker::{Order, Worker};
use crate::platform::job::{Job, Reply, Task};
use gloo::timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// How long the controls must rest before a live run starts.
const REST_MS: f64 = 200.0;
/// And the keys, which come further apart than the moves of a drag.
const TYPING_REST_MS: f64 = 450.0;
/// How long Chromium lets a busy worker run on after it is terminated, unless it notices.
const LINGER_MS: f64 = 2000.0;
/// How long a job waits for the forecast of an older one, before that is abandoned with its worker.
const PATIENCE_MS: u32 = 2000;
/// A run that has told its progress this lately is calling the runtime, and so will notice.
const LATELY_MS: f64 = 400.0;

pub struct Workers {
    this: Weak<Workers>,
    on_reply: Box<dyn Fn(Reply)>,
    forecasts: RefCell<Forecasts>,
    runs: RefCell<Runs>,
}

#[derive(Default)]
struct Forecasts {
    worker: Option<Worker>,
    busy: bool,
    waiting: Option<Job>,
    patience: Option<Timeout>,
}

#[derive(Default)]
struct Runs {
    worker: Option<Worker>,
    start: Option<Timeout>,
    /// When the last two lingering runs will have stopped, the earlier first.
    gone_by_ms: [f64; 2],
    progress_ms: f64,
}

fn now_ms() -> f64 {
    gloo::utils::window().performance().map_or(0.0, |clock| clock.now())
}

impl Workers {
    pub fn new(on_reply: impl Fn(Reply) + 'static) -> Rc<Workers> {
        Rc::new_cyclic(|this| Workers {
            this: this.clone(),
            on_reply: Box::new(on_reply),
            forecasts: RefCell::default(),
            runs: RefCell::default(),
        })
    }

    /// Replaces every earlier job.
    pub fn submit(&self, job: Job, is_typed: bool) {
        self.forecasts.borrow_mut().waiting = Some(job.clone());
        self.forecast_next();
        self.run_after(if is_typed { TYPING_REST_MS } else { REST_MS }, job);
    }

    fn forecast_next(&self) {
        let forecasts = &mut *self.forecasts.borrow_mut();
        if let Some(job) = forecasts.waiting.take_if(|_| !forecasts.busy) {
            (forecasts.busy, forecasts.patience) = (true, None);
            let worker = forecasts.worker.get_or_insert_with(|| self.spawn(Workers::forecast_made));
            worker.ask(&Order::Job(Task::Forecast, job.into()));
        } else if forecasts.waiting.is_some() {
            let this = self.this.clone();
            forecasts.patience.get_or_insert_with(|| {
                Timeout::new(PATIENCE_MS, move || {
                    let Some(this) = this.upgrade() else { return };
                    let waiting = this.forecasts.take().waiting;
                    this.forecasts.borrow_mut().waiting = waiting;
                    this.forecast_next();
                })
            });
        }
    }

    fn forecast_made(&self, reply: &Reply) {
        self.forecasts.borrow_mut().busy = false;
        if matches!(reply, Reply::Crashed(_)) {
            self.forecasts.borrow_mut().worker = None;
        }
        self.forecast_next();
    }

    /// Abandons the live run, or its start.
    pub fn stop(&self) {
        let runs = &mut *self.runs.borrow_mut();
        runs.start = None;
        if runs.worker.take().is_some() && now_ms() - runs.progress_ms > LATELY_MS {
            runs.gone_by_ms = [runs.gone_by_ms[1], now_ms() + LINGER_MS];
        }
    }

    /// A run starts beside one lingering run at most.
    fn run_after(&self, rest_ms: f64, job: Job) {
        let rest = if self.runs.borrow().start.is_some() { rest_ms } else { 0.0 };
        self.stop();
        let (runs, now) = (&mut *self.runs.borrow_mut(), now_ms());
        let this = self.this.clone();
        runs.start = Some(Timeout::new(rest.max(runs.gone_by_ms[0] - now) as u32, move || {
            let Some(this) = this.upgrade() else { return };
            let worker = this.spawn(Workers::run_replied);
            worker.ask(&Order::Job(Task::Run, job.into()));
            this.runs.borrow_mut().worker = Some(worker);
        }));
    }

    fn run_replied(&self, reply: &Reply) {
        match reply {
            Reply::Done | Reply::Crashed(_) => self.runs.borrow_mut().worker = None,
            Reply::Progress(_) => self.runs.borrow_mut().progress_ms = now_ms(),
            _ => {}
        }
    }

    fn spawn(&self, note: fn(&Workers, &Reply)) -> Worker {
        let this = self.this.clone();
        let hear = move |reply| {
            if let Some(this) = this.upgrade() {
                note(&this, &reply);
                (this.on_reply)(reply);
            }
        };
        Worker::spawn(hear, Reply::Crashed)
    }
}
