//! What analysis relies on in the IR, and no output shows.

use super::api;
use two_kitchens::ir::{Program, StmtKind, walk};

fn compiled(text: &str) -> Program {
    api::compile(&[text], &[]).unwrap()
}

#[test]
fn a_temporary_is_made_only_where_the_sides_can_overlap() {
    for (statement, temporaries) in [
        ("u = u + w", 0),
        ("u(2:n, :) = w(:n-1, :)", 0),
        ("u(1, :) = u(n, :)", 0),
        ("u = u/u(1, 1) - sum(u)", 0),
        ("where (u > 0) u = -u", 0),
        ("w = reshape([(i, i = 1, 16)], [4, 4])", 0),
        ("u(2:n, :) = u(:n-1, :)", 1),
        ("u(1, :) = u(:, n)", 1),
        ("u = transpose(u)", 1),
    ] {
        let program = compiled(&format!("real u(4, 4), w(4, 4)\n{statement}\nend"));
        let mut allocations = 0;
        walk(&program.procedure(program.main).body, &mut |stmt| {
            allocations += i32::from(matches!(stmt.kind, StmtKind::Allocate(_)));
        });
        assert_eq!(allocations, 2 + temporaries, "{statement}");
    }
}

#[test]
fn only_changed_arguments_come_back_and_only_shared_variables_are_global() {
    let program = compiled(
        "shared = 1\nown = 2\ncall outer(own, own)\ncontains\n\
         subroutine outer(same, changed)\ncall inner(same, changed)\nend subroutine\n\
         subroutine inner(x, y)\ny = x + shared\nend subroutine\nend",
    );
    let results = program.procedures.iter().flat_map(|procedure| &procedure.results);
    let results: Vec<_> =
        results.filter_map(|&var| program.variable(var).name.as_deref()).collect();
    assert_eq!(results, ["changed", "y"]);
    let globals = program.variables.iter().filter(|it| it.global);
    assert_eq!(globals.map(|it| it.name.as_deref()).collect::<Vec<_>>(), [Some("shared")]);
}
