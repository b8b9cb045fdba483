//! The engine in a browser: its executor, and the workers that keep it off the page's thread.

mod courier;
mod executor;
pub mod files;
mod script;
mod storage;
mod termination;
mod worker;
mod workers;

pub use courier::Courier;
pub use storage::{BrowserStore, keep, kept};
pub use workers::Workers;

/// A panic in WebAssembly is a bare trap, unless its message is written out first.
pub fn log_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}
