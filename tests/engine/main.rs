//! The engine from text to report. One binary, since each would link wasmtime again.

mod api;
mod audit;
mod barriers;
mod bugs;
#[path = "../c/mod.rs"]
mod c;
mod calibration;
mod command;
mod contrast;
mod edits;
mod envelopes;
mod examples;
mod figures;
mod findings;
mod forecast;
#[path = "../fortran/mod.rs"]
mod fortran;
mod fragments;
mod gcc;
mod generate;
mod generated;
mod ground_truth;
mod inside;
mod irregular;
mod layers;
mod lessons;
mod limits;
mod machines;
mod mutants;
mod notes;
mod page;
mod pictures;
mod queues;
mod races;
mod random;
mod repair;
mod replay;
mod rules;
mod runaway;
mod threads;
mod timeline;
