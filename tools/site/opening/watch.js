// Changes a module so that it notes which code it runs and which constants it reads.
//
// The notes are a byte for each stretch, then one for each byte of the constants.
// They lie in pages added to the module's first memory, which its allocator does not know of.

import { CODE, END, GLOBAL, I32_CONST, IF, MEMORY, PREFIX } from "./binary.js";
import { constants, edited, encoded, instructions, listed, loadOf, section, withSections } from "./binary.js";

/** @typedef {{ ran: Uint8Array, read: Uint8Array }} Notes */

const PAGE_BYTES = 65536;
const [GLOBAL_GET, GLOBAL_SET, I32_STORE8, I32_LT_U, I32_ADD, I32_SUB, VOID] = [0x23, 0x24, 0x3a, 0x49, 0x6a, 0x6b, 0x40];
const [MEMORY_COPY, MEMORY_FILL] = [10, 11];
const MUTABLE_I32 = [0x7f, 1, I32_CONST, 0, END];

const constant = (/** @type {number} */ value) => [I32_CONST, ...encoded(value)];

/** Gives a function that starts the changed module, and gives the way to read its notes.
 * @param {Uint8Array} module @param {import("./stretches.js").Routine[]} all */
export async function watched(module, all) {
  const [limits, globals, fixed] = [section(module, MEMORY), section(module, GLOBAL), constants(module)];
  const [memories, kind, pages] = [limits.number(), limits.byte(), limits.number()];
  const [ranAt, size] = [pages * PAGE_BYTES, fixed.bytes.length];
  const readAt = all.reduce((at, it) => at + it.stretches.length, ranAt);

  // Two new globals hold an access's operands while it is noted.
  const globalCount = globals.number();
  const [source, length] = [globalCount, globalCount + 1];
  const noteRead = (/** @type {number} */ offset, /** @type {number[]} */ count) => {
    const place = [GLOBAL_GET, source, ...constant(offset), I32_ADD, ...constant(fixed.address), I32_SUB];
    const fill = [...place, ...constant(readAt), I32_ADD, ...constant(1), ...count, PREFIX, MEMORY_FILL, 0];
    return [GLOBAL_SET, source, ...place, ...constant(size), I32_LT_U, IF, VOID, ...fill, END, GLOBAL_GET, source];
  };
  const change = (/** @type {import("./stretches.js").Routine} */ { body, stretches }) => {
    const edits = stretches.map(({ start, mark }) => ({ start, end: start, code: [...constant(ranAt + mark), ...constant(1), I32_STORE8, 0, 0] }));
    for (const { op, start } of instructions(body)) {
      const load = loadOf(body, { op, start });
      if (load) {
        edits.push({ start, end: start, code: noteRead(load.offset, constant(load.bytes)) });
      } else if (op === PREFIX && body[start + 1] === MEMORY_COPY) {
        edits.push({ start, end: start, code: [GLOBAL_SET, length, ...noteRead(0, [GLOBAL_GET, length]), GLOBAL_GET, length] });
      }
    }
    return edited(body, edits.sort((a, b) => a.start - b.start));
  };
  const changed = await WebAssembly.compile(
    withSections(module, {
      [MEMORY]: Uint8Array.of(memories, kind, ...encoded(Math.ceil((readAt + size) / PAGE_BYTES) + 1)),
      [GLOBAL]: Uint8Array.of(globalCount + 2, ...globals.bytes.subarray(globals.at), ...MUTABLE_I32, ...MUTABLE_I32),
      [CODE]: listed(all.map(change)),
    }),
  );

  return (/** @type {Engine} */ glue) => {
    /** @returns {Notes} */
    const notes = () => {
      const { buffer } = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
      return { ran: new Uint8Array(buffer, ranAt, readAt - ranAt), read: new Uint8Array(buffer, readAt, size) };
    };
    // JavaScript reads text too, which it is given as an address and then a length.
    const noting = (/** @type {any} */ call) => (/** @type {any[]} */ ...operands) => {
      for (const [index, it] of operands.entries()) {
        if (!Number.isInteger(it) || !Number.isInteger(operands[index + 1])) continue;
        const [start, end] = [it - fixed.address, it - fixed.address + operands[index + 1]];
        if (start >= 0 && end <= size) notes().read.fill(1, start, end);
      }
      return call(...operands);
    };
    const imports = glue.imports();
    for (const group of Object.values(imports)) for (const name in group) group[name] = noting(group[name]);
    const instance = new WebAssembly.Instance(changed, imports);
    glue.adopt(instance);
    return notes;
  };
}
