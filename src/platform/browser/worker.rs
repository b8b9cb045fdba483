//! One worker, from both ends. Messages are postcard bytes.

use super::executor::BrowserExecutor;
use super::termination;
use crate::platform::errand::Errand;
use crate::platform::job::{Job, Task};
use gloo::events::EventListener;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, ErrorEvent, MessageEvent};

#[wasm_bindgen]
extern "C" {
    /// A new worker that hands each message to [`perform_order`]. See `tools/site/boot/`.
    #[wasm_bindgen(js_name = twoKitchensWorker)]
    fn start_worker() -> web_sys::Worker;
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Job(Task, Rc<Job>),
    Errand(Rc<Errand>),
}

/// The page's end. Once it is dropped, nothing more is heard from it.
pub struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// `R` is what its orders are answered with, and `crashed` makes one of a failure's message.
    pub fn spawn<R: DeserializeOwned + 'static>(
        on_reply: impl Fn(R) + 'static,
        crashed: fn(String) -> R,
    ) -> Worker {
        let worker = start_worker();
        let on_reply = Rc::new(on_reply);
        let on_crash = Rc::clone(&on_reply);
        let replies = EventListener::new(&worker, "message", move |event| {
            let bytes: Uint8Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
            on_reply(decode(&bytes.to_vec()));
        });
        let crashes = EventListener::new(&worker, "error", move |event| {
            let message = event.dyn_ref().map(ErrorEvent::message);
            on_crash(crashed(message.unwrap_or_else(|| "a worker could not start".into())));
        });
        Worker { worker, _listeners: [replies, crashes] }
    }

    pub fn ask(&self, order: &Order) {
        self.worker.post_message(&encode(order)).unwrap_throw();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// The worker's end.
#[wasm_bindgen(js_name = performOrder)]
pub fn perform_order(order: &[u8]) {
    let order = decode(order);
    // The forecasts' worker is kept from one job to the next.
    if !matches!(order, Order::Job(Task::Forecast, _)) {
        termination::expect();
    }
    match order {
        Order::Job(task, job) => job.perform(task, &mut BrowserExecutor, |reply| answer(&reply)),
        Order::Errand(errand) => answer(&errand.perform(&mut BrowserExecutor)),
    }
}

fn answer(reply: &impl Serialize) {
    scope().post_message(&encode(reply)).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn encode(message: &impl Serialize) -> Uint8Array {
    postcard::to_allocvec(message).expect("every message has a known length")[..].into()
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both ends are the same module")
}
