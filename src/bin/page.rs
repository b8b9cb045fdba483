//! The one WebAssembly module that serves the page and its workers.

use two_kitchens::{platform::browser, ui};

fn main() {
    browser::log_panics();
    if web_sys::window().is_some() {
        ui::start();
    }
}
