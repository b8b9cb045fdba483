//! The Fortran front end, through programs.
//!
//! Each program in `runs/` must print what gfortran printed, which `record` keeps beside it. In
//! `faults/`, a line that should be reported ends in `!! Code <marked text> words of the message`.

mod api;
mod cuda;
mod mixed;
mod programs;
mod robustness;
mod shape;
mod surroundings;
mod typing;
