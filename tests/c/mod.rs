//! C, from text to what it prints.

mod cuda;
mod edits;
mod generate;
mod programs;
mod robustness;

use crate::api::{c, file, program, project};
use two_kitchens::simulator::Request;

fn programs_in(folder: &str) -> Vec<Request> {
    let entries = std::fs::read_dir(project("tests/c").join(folder)).unwrap();
    let mut paths: Vec<_> =
        entries.map(|it| it.unwrap().path().to_str().unwrap().to_owned()).collect();
    paths.sort();
    paths.iter().filter(|path| !path.ends_with(".out")).map(|path| file(path)).collect()
}
