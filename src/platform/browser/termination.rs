//! Ends a run soon after its worker is terminated.
//!
//! Chromium lets a busy worker go on for two seconds after `terminate()`, on a core that the next
//! forecast needs. A busy worker gets no messages, but its synchronous loads fail from that moment
//! (`ThreadedMessagingProxyBase::TerminateGlobalScope`), so it loads an empty script now and then.

use js_sys::Date;
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Url};

const PROBE_EVERY_MS: f64 = 50.0;
/// Reading the clock costs more than most calls to the runtime do.
const CALLS_BETWEEN_LOOKS: u32 = 32;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = importScripts, catch)]
    fn import_scripts(address: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
    static USER_AGENT: String;
}

#[derive(Clone, Copy, PartialEq)]
enum Loads {
    /// Where a policy forbids them, none ever works, and a failure means nothing.
    Unproven,
    Work,
    HaveStopped,
}

thread_local! {
    static CALLS: Cell<u32> = const { Cell::new(0) };
    static LOADS: Cell<Loads> = const { Cell::new(Loads::Unproven) };
    static NEXT_PROBE_MS: Cell<f64> = const { Cell::new(f64::INFINITY) };
    static EMPTY_SCRIPT: String = empty_script().unwrap_or_default();
}

fn empty_script() -> Result<String, JsValue> {
    let options = web_sys::BlobPropertyBag::new();
    options.set_type("text/javascript");
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::new(), &options)?;
    Url::create_object_url_with_blob(&blob)
}

/// Until this is called, there are no probes. Only Chromium needs them, and in Firefox each can
/// take longer than the time between two.
pub fn expect() {
    if USER_AGENT.with(|it| it.contains("Chrome/")) {
        NEXT_PROBE_MS.set(Date::now() + PROBE_EVERY_MS);
    }
}

/// For each call that a program makes to the runtime.
pub fn watch() {
    CALLS.set(CALLS.get().wrapping_add(1));
    if CALLS.get().is_multiple_of(CALLS_BETWEEN_LOOKS) && Date::now() >= NEXT_PROBE_MS.get() {
        probe();
    }
}

#[cold]
fn probe() {
    match (EMPTY_SCRIPT.with(|it| import_scripts(it)), LOADS.get()) {
        (Ok(()), _) => LOADS.set(Loads::Work),
        (Err(_), Loads::Unproven) => return NEXT_PROBE_MS.set(f64::INFINITY),
        (Err(_), _) => LOADS.set(Loads::HaveStopped),
    }
    expect();
    leave_if_terminated();
}

/// Throws past every caller. Nothing is tidied, since the worker is about to go.
pub fn leave_if_terminated() {
    if LOADS.get() == Loads::HaveStopped {
        wasm_bindgen::throw_str("the worker was terminated");
    }
}
