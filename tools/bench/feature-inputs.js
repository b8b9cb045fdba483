// The small and the large input of each feature.

import { readFileSync } from "node:fs";
import { manyKernels } from "./growth.js";

/** @param {string} text @param {string | RegExp} old @param {string} fresh */
function edited(text, old, fresh) {
  const result = text.replace(old, fresh);
  if (result === text) throw new Error(`The program has no ${old}.`);
  return result;
}

/** Gaussian elimination, whose kernels shrink, so that no launch repeats an earlier one. @param {number} launches */
const elimination = (launches) => `program elimination
integer, parameter :: n = ${launches / 2 + 1}
real(8), allocatable :: a(:,:)
allocate(a(n,n))
a = 1
do k = 1, n
  a(k,k) = n
end do
!$acc data copy(a)
do k = 1, n - 1
  !$acc parallel loop
  do i = k + 1, n
    a(i,k) = a(i,k)/a(k,k)
  end do
  !$acc parallel loop collapse(2)
  do j = k + 1, n
    do i = k + 1, n
      a(i,j) = a(i,j) - a(i,k)*a(k,j)
    end do
  end do
end do
!$acc end data
print *, a(n,n)
end`;

const griddle = readFileSync("static/examples/griddle.f90", "utf8");
const tide = readFileSync("tools/bench/typed/tide.f90", "utf8");
const tideInLoop = edited(
  tide,
  / {2}!\$acc data .*\n(.*\n)([^]*)( {2}end do\n)( {2}!\$acc end data\n)/,
  "$1    !$acc data copy(h, dye, u, v, un, vn) copyin(fx, fy, depth, wet) create(work)\n$2  $4$3",
);

/** `wasteful` is right but has its region inside the time loop, and `faulty` has a stale read as well.
 * `task` is the first with few enough steps to be set as an exercise, and `answers` the size of a class. */
export const INPUTS = {
  small: {
    wasteful: griddle,
    faulty: edited(griddle, "copy(u)", "copyin(u)"),
    task: edited(griddle, "nsteps = 10000", "nsteps = 150"),
    launches: elimination(100),
    kernels: manyKernels(30),
    answers: 1,
  },
  large: {
    wasteful: tideInLoop,
    faulty: edited(tideInLoop, /.*update self.*\n/, ""),
    task: edited(tideInLoop, "nsteps = 2000, report_every = 250", "nsteps = 150, report_every = 50"),
    launches: elimination(4000),
    kernels: manyKernels(300),
    answers: 10,
  },
};

/** @typedef {typeof INPUTS.small} Input */
