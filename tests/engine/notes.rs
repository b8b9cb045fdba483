//! Compiler notes say what the rule set in force really does.

use crate::api::{c, counts, fortran, run, standard};
use two_kitchens::simulator::{self, Request};

const SWEEP: &str = "subroutine sweep(a, b, n, r, worst)
  real :: a(n,n), b(n,n)
  !$acc kernels
  do j = 2, n-1
    do i = 2, n-1
      t = r*(a(i-1,j) + a(i+1,j))
      b(i,j) = t
      worst = max(worst, t)
    end do
  end do
  !$acc end kernels
end
real :: x(10,10) = 1, y(10,10) = 0, w = 0
call sweep(x, y, 10, 0.5, w)
end
";

fn notes(request: &Request) -> Vec<String> {
    let notes = simulator::notes(request).unwrap();
    assert!(notes.iter().all(|note| note.meaning.ends_with('.')), "{notes:#?}");
    let each = notes.iter().map(|note| format!("{} {}", note.line.number, note.text));
    each.map(|it| it.replace("Generating ", "").replace(" [if not already present]", "")).collect()
}

#[test]
fn implicit_copies_are_those_that_a_run_makes() {
    let request = fortran(SWEEP);
    assert_eq!(
        notes(&request),
        [
            "3 implicit copyin(a(1:n,2:n-1))",
            "3 implicit copyout(b(2:n-1,2:n-1))",
            "3 implicit reduction(max:worst)",
            "3 implicit copy(worst)",
            "3 implicit firstprivate(n,r)",
            "3 implicit private(t)",
            "4 GPU code",
            "4 Loop is parallelizable",
            "4 loop gang, vector(128) collapse(2) /* blockIdx.x threadIdx.x */",
        ]
    );
    assert_eq!(counts(&run(&request)), [1, 1, 10 * 8 * 4, 1, 8 * 8 * 4]);

    let request = standard(request);
    assert_eq!(notes(&request)[..2], ["3 implicit copy(a(:,:))", "3 implicit copy(b(:,:))"]);
    assert_eq!(counts(&run(&request)), [1, 2, 800, 2, 800]);
}

#[test]
fn a_loop_that_stays_in_order_says_why() {
    let text = "int main(void) {
  float a[99] = {0}, s = 1;
  #pragma acc enter data copyin(a)
  #pragma acc kernels present(a)
  {
    for (int i = 1; i < 99; i++) a[i] = a[i-1];
    for (int i = 0; i < 99; i++) a[i] = s = 2*s + 1;
  }
  #pragma acc parallel loop gang vector_length(32)
  for (int j = 0; j < 3; j++)
    #pragma acc loop vector
    for (int i = 0; i < 33; i++) a[33*j + i] = j;
  #pragma acc update self(a[0:9])
}";
    let request = c(text);
    assert_eq!(
        notes(&request),
        [
            "3 enter data copyin(a)",
            "4 present(a)",
            "4 implicit copy(s)",
            "6 serial GPU code",
            "6 Loop carried dependence of a prevents parallelization",
            "6 loop seq",
            "7 serial GPU code",
            "7 Loop carried scalar dependence for s",
            "7 loop seq",
            "9 GPU code",
            "9 implicit copy(a[:])",
            "10 loop gang /* blockIdx.x */",
            "12 loop vector(32) /* threadIdx.x */",
            "13 update self(a[0:9])",
        ]
    );
}
