// Cuts code that never ran out of a module.
//
// A stretch goes from a place that control may or may not reach to the end of the block around it.
// WebAssembly has no jump into a block, so if its first instruction never ran, none of it did, and
// one `unreachable` can stand for it. Every index and address in the module stays as it was.

import { BLOCK, BR_IF, CODE, ELSE, END, IF, LOOP, UNREACHABLE, bodies, edited, instructions, listed, sized, withSections } from "./binary.js";

/** `mark` numbers it in the module. @typedef {{ mark: number, start: number, end: number }} Stretch */
/** The first stretch is the whole function. @typedef {{ body: Uint8Array, stretches: Stretch[] }} Routine */

/** Cutting fewer saves next to nothing. */
const SHORTEST_BYTES = 8;

/** In the order of their starts. @param {Uint8Array} body */
function stretchesOf(body) {
  const [first] = instructions(body);
  const all = [{ start: first.start, end: 0 }];
  /** For each block that is open, the stretches that will end with it. */
  const open = [[...all]];
  for (const { op, start, end } of instructions(body)) {
    if (op === END || op === ELSE) open.pop()?.forEach((it) => (it.end = start));
    if (op === BLOCK || op === LOOP || op === IF || op === ELSE) open.push([]);
    if (op === IF || op === ELSE || op === END || op === BR_IF) {
      const stretch = { start: end, end: 0 };
      all.push(stretch);
      open.at(-1)?.push(stretch);
    }
  }
  return all.filter((it, index) => index === 0 || it.end - it.start >= SHORTEST_BYTES);
}

/** @param {Uint8Array} module @returns {Routine[]} */
export function routines(module) {
  let marks = 0;
  return bodies(module).map((body) => ({ body, stretches: stretchesOf(body).map((it) => ({ ...it, mark: marks++ })) }));
}

/** @param {Uint8Array} module @param {Routine[]} all @param {(stretch: Stretch, routine: Routine) => boolean} keeps */
export function cutCode(module, all, keeps) {
  const cut = (/** @type {Routine} */ routine) => {
    // With no locals.
    if (!keeps(routine.stretches[0], routine)) return sized(Uint8Array.of(0, UNREACHABLE, END));
    const edits = [];
    for (const it of routine.stretches) {
      if (it.start >= (edits.at(-1)?.end ?? 0) && !keeps(it, routine)) edits.push({ ...it, code: [UNREACHABLE] });
    }
    return edited(routine.body, edits);
  };
  return withSections(module, { [CODE]: listed(all.map(cut)) });
}
