// How the command's time and memory grow when one size of a program is multiplied by ten.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { COMMAND } from "./contenders.js";
import { median } from "./solver.js";

const RUNS = 3;
const PATH = "target/bench/growth.f90";

/** @param {number} count @param {(n: number) => string} line */
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");

/** @param {string} to @param {string} from */
const sweep = (to, from) => `!$acc parallel loop
do i = 2, n - 1
  ${to}(i) = 0.5*(${from}(i-1) + ${from}(i+1))
end do`;

/** A kernel whose work depends on its data, so that no two steps are alike. */
const UNEVEN = `!$acc parallel loop
do i = 1, n
  a0(i) = mod(a0(i)*3.7 + 0.01*i, 1.0)
  do k = 1, int(4*a0(i))
    a1(i) = 0.5*a1(i) + k
  end do
end do`;

function solver({ n = 64, steps = 100, arrays = 2, step = `${sweep("a1", "a0")}\n${sweep("a0", "a1")}`, procedures = "" }) {
  return `integer, parameter :: n = ${n}
${lines(arrays, (k) => `real a${k}(n)`)}
${lines(arrays, (k) => `a${k} = 1\n!$acc enter data copyin(a${k})`)}
do it = 1, ${steps}
${step}
end do
!$acc update self(a0)
print *, a0(2)
contains
${procedures}
end`;
}

/** Each is a procedure of its own, and takes eight lines. @param {number} count */
export const manyKernels = (count) =>
  solver({
    step: lines(count, (k) => `call pass${k}(a0, a1)`),
    procedures: lines(count, (k) => `subroutine pass${k}(a, b)\nreal a(:), b(:)\n${sweep("a", "b")}\nend subroutine`),
  });

/** Each with its usual size. @type {Record<string, [number, (size: number) => string]>} */
const SIZES = {
  steps: [100_000, (steps) => solver({ steps })],
  "uneven steps": [100_000, (steps) => solver({ n: 6, steps, step: UNEVEN })],
  cells: [1_000_000, (n) => solver({ n })],
  arrays: [30, (arrays) => solver({ arrays, step: lines(arrays - 1, (k) => sweep(`a${k + 1}`, `a${k}`)) })],
  "source lines": [300, (length) => manyKernels(length / 8)],
  "printed lines": [40_000, (steps) => solver({ steps, step: "print *, it, 0.1*it" })],
};

/** Linux tells a process's peak memory for as long as it lives. @param {string} command */
async function measure(command) {
  const [start, child] = [performance.now(), spawn(command, ["run", PATH], { stdio: "ignore" })];
  let megabytes = NaN;
  const watch = setInterval(() => {
    try {
      const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"));
      if (peak) megabytes = Number(peak[1]) / 1000;
    } catch {
      clearInterval(watch);
    }
  }, 5);
  const [status] = await once(child, "exit");
  clearInterval(watch);
  if (status !== 0) throw new Error(`${PATH} did not run to its end.`);
  return { ms: performance.now() - start, megabytes };
}

export async function benchGrowth(command = COMMAND) {
  mkdirSync("target/bench", { recursive: true });
  /** @type {Record<string, object>} */
  const table = {};
  for (const [name, [usual, program]] of Object.entries(SIZES)) {
    const both = [];
    for (const size of [usual, 10 * usual]) {
      writeFileSync(PATH, program(size));
      const runs = [];
      for (let run = 0; run < RUNS; run++) runs.push(await measure(command));
      both.push({ ms: median(runs.map((it) => it.ms)), megabytes: median(runs.map((it) => it.megabytes)) });
    }
    table[`${usual.toLocaleString("en")} ${name}`] = {
      ms: Math.round(both[0].ms),
      "ms at 10×": Math.round(both[1].ms),
      ratio: Number((both[1].ms / both[0].ms).toFixed(1)),
      MB: Math.round(both[0].megabytes),
      "MB at 10×": Math.round(both[1].megabytes),
    };
  }
  console.log(`The command's run at a usual size and at ten times that, as medians of ${RUNS}:`);
  console.table(table);
}
