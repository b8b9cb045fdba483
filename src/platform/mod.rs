//! The executors, the workers and the command line.

#[cfg(target_arch = "wasm32")]
pub mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub mod command;
pub mod contrast;
#[cfg(not(target_arch = "wasm32"))]
pub mod deadline;
pub mod errand;
pub mod job;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
pub mod store;
