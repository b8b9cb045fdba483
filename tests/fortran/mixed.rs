//! Fortran that calls C.

use super::api;
use two_kitchens::ir::Code;

#[test]
fn a_mixed_program_prints_what_gcc_s_build_printed() {
    let c = ("helpers.c", include_str!("mixed/helpers.c"));
    let fortran = ("main.f90", include_str!("mixed/main.f90"));
    for files in [[c, fortran], [fortran, c]] {
        let (run, _) = api::launch(&files, &[], "");
        assert_eq!((run.findings, &*run.stdout), (vec![], include_str!("mixed/main.out")));
    }
}

#[test]
fn an_interface_must_agree_with_its_c_function() {
    for (c, declaration, code, words) in [
        ("void f(int x) {}", "integer x", Code::Invalid, "`value` attribute"),
        ("void f(int *x) {}", "integer, value :: x", Code::Invalid, "Drop `value`"),
        ("void f(long x) {}", "integer, value :: x", Code::Invalid, "takes an 8-byte integer"),
        ("void f(double *x) {}", "real x(*)", Code::Invalid, "takes the address of a `double`"),
        ("void f(int *x, int y) {}", "integer x", Code::Invalid, "takes 2 arguments, not 1"),
        ("int f(int *x) { return 1; }", "integer x", Code::Invalid, "as a `function`"),
        ("void f(int *x) {}", "integer x(:)", Code::NotSimulated, "descriptor"),
        ("static void f(int *x) {}", "integer x", Code::NotSimulated, "none of the files"),
        ("int main() {}", "integer x", Code::NotSimulated, "`main` in C"),
    ] {
        let argument = if declaration.contains('(') { "x(2)" } else { "x" };
        let ty = declaration.split([' ', ',']).next().unwrap();
        let fortran = format!(
            "interface\nsubroutine f(x) bind(c)\n{declaration}\nend subroutine\nend interface\n\
             {ty} {argument}\ncall f(x)\nend"
        );
        let (run, _) = api::launch(&[("main.f90", &fortran), ("f.c", c)], &[], "");
        let [fault] = &run.findings[..] else { panic!("{c}: {:?}", run.findings) };
        let said = format!("{} {:?}", fault.message, fault.hint);
        assert!(fault.code == code && said.contains(words), "{c}: {fault:?}");
    }
}
