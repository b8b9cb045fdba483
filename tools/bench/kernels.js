// Many kinds of kernel, each at a small and a large size, in the page's engine and beside its rivals.

import { readFileSync } from "node:fs";
import * as twins from "./by-hand.js";
import { LIMIT_MS, inEngine, inWorker, natively, onCommandLine } from "./contenders.js";
import * as heldOut from "./held-out-by-hand.js";
import { median } from "./solver.js";

const ROUNDS = 3;
const RATIOS = ["JavaScript ÷ page", "page ÷ native", "command ÷ native"];
const SINGLE_PRECISION = 1e-4;

/** A program, its JavaScript twin, each size with its steps, and the file that stands in natively.
 * @typedef {[string, import("./by-hand.js").Twin, [number, number][], string?]} Kernel */

/** The common kinds. @type {Kernel[]} */
const COMMON = [
  ["jacobi.f90", twins.jacobi, [[200, 8000], [4096, 20]]],
  ["cube.f90", twins.cube, [[32, 6000], [200, 20]]],
  ["sections.f90", twins.sections, [[10_000, 40_000], [4_000_000, 100]]],
  ["guarded.f90", twins.guarded, [[200, 8000], [2000, 80]]],
  ["pointers.c", twins.pointers, [[200, 15_000], [3000, 60]]],
  ["dot.c", twins.dot, [[20_000, 40_000], [8_000_000, 80]]],
  ["product.c", twins.product, [[96, 600], [768, 1]]],
  ["tiles.cu", twins.product, [[96, 600], [768, 1]], "product.c"],
  ["escape.c", twins.escape, [[100, 400], [2000, 1]]],
  ["sparse.c", twins.sparse, [[5000, 8000], [1_000_000, 40]]],
];

/** Loops that are awkward in one way or another. @type {Kernel[]} */
const AWKWARD = [
  ["bodies.c", twins.bodies, [[200, 2000], [5000, 3]]],
  ["periodic.f90", twins.periodic, [[200, 6000], [2000, 50]]],
  ["colours.f90", twins.colours, [[200, 8000], [2000, 80]]],
  ["rows.c", twins.guarded, [[200, 6000], [2000, 60]]],
  ["histogram.f90", twins.histogram, [[20_000, 15_000], [8_000_000, 40]]],
  ["waves.f90", twins.waves, [[10_000, 2000], [2_000_000, 10]]],
  ["tree.cu", twins.tree, [[20_000, 6000], [8_000_000, 15]], "dot.c"],
];

/** Homework of the usual kinds, chosen before any was timed. Each shows what a new program can expect
 * only until the engine is tuned against it, and docs/performance.md marks those. @type {Kernel[]} */
const HELD_OUT = [
  ["held-out/membrane.f90", heldOut.membrane, [[200, 8000], [2000, 24]]],
  ["held-out/gradients.f90", heldOut.gradients, [[128, 1000], [1500, 3]]],
  ["held-out/plume.f90", heldOut.plume, [[32, 2000], [160, 12]]],
  ["held-out/life.c", heldOut.life, [[128, 12_000], [2000, 14]]],
  ["held-out/darts.c", heldOut.darts, [[1000, 8000], [1_000_000, 8]]],
  ["held-out/blur.cu", heldOut.blur, [[200, 600], [2000, 7]], "held-out/blur.c"],
  ["held-out/transpose.cu", heldOut.transpose, [[200, 16_001], [3000, 15]], "held-out/transpose.c"],
  ["held-out/halo.cu", heldOut.halo, [[200, 8000], [2000, 70]], "held-out/halo.c"],
];

const GROUPS = { common: COMMON, awkward: AWKWARD, "common and awkward": [...COMMON, ...AWKWARD], "held out": HELD_OUT };

/** @param {import("playwright-core").Page} page @param {RegExp} wanted */
export async function benchKernels(page, wanted) {
  /** @type {Record<string, Record<string, number>>} */
  const table = {};
  const cutOff = new Set();
  for (const [name, twin, sizes, standIn = name] of [...COMMON, ...AWKWARD, ...HELD_OUT].filter(([name]) => wanted.test(name))) {
    for (const [n, steps] of sizes) {
      const text = (/** @type {string} */ name, /** @type {number} */ steps) =>
        readFileSync(new URL(`programs/${name}`, import.meta.url), "utf8").replace("n = 0, nsteps = 0", `n = ${n}, nsteps = ${steps}`);
      /** @type {((steps: number) => import("./contenders.js").Timing | Promise<import("./contenders.js").Timing>)[]} */
      const contenders = [
        (steps) => inEngine(page, name, text(name, steps)),
        (steps) => inWorker(page, "", `(${twin})(${n}, ${steps})`),
        (steps) => natively(standIn, text(standIn, steps)),
        (steps) => onCommandLine(name, text(name, steps)),
      ];
      const times = contenders.map(() => /** @type {number[]} */ ([]));
      let agreed;
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, run] of contenders.entries()) {
          if (times[index].includes(LIMIT_MS)) continue;
          const [empty, full] = [await run(0), await run(steps)];
          if (full.isCutOff) {
            times[index] = [LIMIT_MS];
            cutOff.add(`${name} ${n}`);
            continue;
          }
          agreed ??= full.answer;
          if (!(Math.abs(full.answer / agreed - 1) < SINGLE_PRECISION)) throw new Error(`${name}: ${full.answer} is not ${agreed}`);
          times[index].push(full.ms - empty.ms);
        }
      }
      const [engine, script, native, command] = times.map(median);
      const figures = { page: engine, JavaScript: script, native, command, "JavaScript ÷ page": script / engine, "page ÷ native": engine / native, "command ÷ native": command / native };
      table[`${name} ${n}`] = Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toPrecision(3))]));
    }
  }
  console.log(`Each kernel in ms, less a run of no steps: the median of ${ROUNDS} runs, checks on.`);
  console.table(table);
  for (const [group, kernels] of Object.entries(GROUPS)) {
    const rows = Object.entries(table).filter(([label]) => kernels.some(([name]) => label.startsWith(`${name} `)));
    const mean = (/** @type {string} */ ratio) => Math.exp(rows.reduce((sum, [, row]) => sum + Math.log(row[ratio]), 0) / rows.length);
    if (rows.length > 0) console.log(`Geometric means, ${group}: ${RATIOS.map((ratio) => `${ratio} ${mean(ratio).toFixed(2)}`).join(", ")}`);
    const unfinished = rows.map(([label]) => label).filter((label) => cutOff.has(label));
    if (unfinished.length > 0) console.log(`  These are only bounds: a run of ${unfinished.join(" and of ")} was cut off, and counts as ${LIMIT_MS} ms.`);
  }
}
