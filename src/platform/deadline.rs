//! A wall-clock limit on a native run.
//!
//! Checks inside generated loops would slow them by a third or more, so a run is stopped at its
//! next call to the runtime. One that makes no calls can only be ended with the whole process.

use crate::runtime::Runtime;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A run that has lasted this long may never end, so the user is told what will become of it.
const QUIET_SECONDS: u64 = 10;
/// How long an overdue run has to make a call.
const GRACE_SECONDS: u64 = 2;

/// Is given what the program has printed, if it makes no call in time.
pub type OnStuck = Box<dyn Fn(&[u8]) + Send + Sync>;

pub struct Deadline {
    pub seconds: u64,
    pub on_stuck: OnStuck,
}

/// What a run and its watching thread share.
#[derive(Default)]
pub struct Watch {
    is_overdue: AtomicBool,
    printed: Mutex<Vec<u8>>,
    length: AtomicUsize,
}

impl Watch {
    /// The watch ends when the result is dropped.
    pub fn start(self: Arc<Self>, deadline: Arc<Deadline>) -> mpsc::Sender<()> {
        let (guard, ending) = mpsc::channel();
        std::thread::spawn(move || {
            let outlasts = |seconds| {
                ending.recv_timeout(Duration::from_secs(seconds)) == Err(RecvTimeoutError::Timeout)
            };
            let mut left = deadline.seconds;
            if left > QUIET_SECONDS && outlasts(QUIET_SECONDS) {
                eprintln!(
                    "note: still running after {QUIET_SECONDS} s. In case it never ends, it will be stopped at {left} s (--time-limit)."
                );
                left -= QUIET_SECONDS;
            }
            self.is_overdue.store(outlasts(left), Relaxed);
            if outlasts(GRACE_SECONDS) {
                (deadline.on_stuck)(&self.printed.lock().expect("nothing panics while holding it"));
            }
        });
        guard
    }

    /// Comes after each call.
    pub fn is_overdue(&self, runtime: &Runtime) -> bool {
        let fresh = &runtime.printed()[self.length.load(Relaxed)..];
        if !fresh.is_empty() {
            self.printed.lock().expect("nothing panics while holding it").extend(fresh);
            self.length.fetch_add(fresh.len(), Relaxed);
        }
        self.is_overdue.load(Relaxed)
    }
}
