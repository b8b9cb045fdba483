//! GCC, as the independent judge of what a program means.

use crate::api::scratch;
use std::path::PathBuf;
use std::process::Command;
use two_kitchens::ir::SourceFile;

/// Compiles it in a folder that no other test uses, and gives that folder.
#[track_caller]
pub fn build(folder: &str, source: &SourceFile, flags: &[&str]) -> PathBuf {
    let folder = scratch(folder);
    std::fs::write(folder.join(&source.name), &source.text).unwrap();
    let compiler = if source.name.ends_with(".c") { "gcc" } else { "gfortran" };
    let built = Command::new(compiler).arg(&source.name).args(flags).current_dir(&folder).output();
    let built = built.expect("gcc and gfortran are installed");
    assert!(built.status.success(), "{}\n{}", String::from_utf8_lossy(&built.stderr), source.text);
    folder
}

#[track_caller]
pub fn output(folder: &str, source: &SourceFile, flags: &[&str]) -> String {
    let program = build(folder, source, flags).join("a.out");
    String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap()
}
