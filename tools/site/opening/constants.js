// Blanks the constants that an opening cannot need: messages, help, headers and tables.
//
// Reading a blank does not trap as running cut code does, so the page, whose path varies, keeps all
// that it could reach. An object is taken to run from one address that the module names to the next.

import { I32_CONST, Reader, bodies, constants, instructions, loadOf } from "./binary.js";

/** Other code may name the middle of a short text or record. */
const LEAST_BYTES = 64;
const WORD_BYTES = 4;

/** Every number in these functions that may be an address. @param {Uint8Array[]} functions */
function* namedBy(functions) {
  for (const body of functions) {
    for (const it of instructions(body)) {
      const value = it.op === I32_CONST ? new Reader(body, it.start + 1).number() : loadOf(body, it)?.offset;
      if (value) yield value;
    }
  }
}

/** Offsets count from the first constant.
 * @param {Uint8Array} whole @param {Uint8Array} cut The same, with its code cut.
 * @param {{ runs: boolean[], read: Uint8Array }} page Which functions, and which bytes.
 * @param {Uint8Array} workerRead */
export function cutConstants(whole, cut, page, workerRead) {
  const module = Buffer.from(cut);
  const { address, bytes } = constants(module);
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const pointsTo = (/** @type {number} */ offset) => (offset % WORD_BYTES || offset + WORD_BYTES > bytes.length ? -1 : words.getUint32(offset, true) - address);

  const starts = new Uint8Array(bytes.length);
  for (const named of namedBy(bodies(whole))) starts[named - address] = 1;
  for (const offset of bytes.keys()) starts[pointsTo(offset)] = 1;

  const [isKept, isVisited] = [new Uint8Array(bytes.length), new Uint8Array(bytes.length)];
  const wanted = [...namedBy(bodies(cut).filter((_, index) => page.runs[index]))].map((named) => named - address);
  for (let offset = 0, start = 0; offset < bytes.length; offset++) {
    if (starts[offset]) start = offset;
    if (page.read[offset]) wanted.push(start);
  }
  for (const start of wanted) {
    if (isVisited[start] !== 0) continue;
    isVisited[start] = 1;
    isKept.fill(1, start, start + LEAST_BYTES);
    for (let offset = start; offset === start || starts[offset] === 0; offset++) {
      isKept[offset] = 1;
      wanted.push(pointsTo(offset));
    }
  }
  for (const offset of bytes.keys()) if (!isKept[offset] && !workerRead[offset]) bytes[offset] = 0;
  return module;
}
