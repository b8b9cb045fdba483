// Reads and rewrites a WebAssembly module's sections and function bodies.

export const [MEMORY, GLOBAL, CODE, DATA] = [5, 6, 10, 11];
const HEADER_BYTES = 8;

/** @typedef {{ id: number, content: Uint8Array }} Section */

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get isDone() {
    return this.at >= this.bytes.length;
  }

  byte() {
    return this.bytes[this.at++];
  }

  /** Unsigned LEB128. It also steps over a signed one. */
  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their own count. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

/** LEB128, in a form that reads the same as signed and as unsigned. @param {number} value @returns {number[]} */
export const encoded = (value) => (value < 64 ? [value] : [(value & 127) | 128, ...encoded(value >>> 7)]);

/** @param {Uint8Array} bytes */
export const sized = (bytes) => Buffer.concat([Uint8Array.from(encoded(bytes.length)), bytes]);

/** @param {Uint8Array[]} items */
export const listed = (items) => Buffer.concat([Uint8Array.from(encoded(items.length)), ...items]);

/** @param {Uint8Array} module @returns {Section[]} */
function sections(module) {
  const reader = new Reader(module, HEADER_BYTES);
  const found = [];
  while (!reader.isDone) found.push({ id: reader.byte(), content: reader.sized() });
  return found;
}

/** @param {Uint8Array} module @param {number} id */
export function section(module, id) {
  const found = sections(module).find((it) => it.id === id);
  if (!found) throw new Error(`The module has no section ${id}.`);
  return new Reader(found.content);
}

/** @param {Uint8Array} module @param {Record<number, Uint8Array>} contents By section id. */
export function withSections(module, contents) {
  const parts = sections(module).flatMap(({ id, content }) => [Uint8Array.of(id), sized(contents[id] ?? content)]);
  return Buffer.concat([module.subarray(0, HEADER_BYTES), ...parts]);
}

/** @param {Uint8Array} module */
export function bodies(module) {
  const reader = section(module, CODE);
  return Array.from({ length: reader.number() }, () => reader.sized());
}

/** The first data segment, which the linker fills with constants. It is a view into `module`. @param {Uint8Array} module */
export function constants(module) {
  const reader = section(module, DATA);
  const [, , op] = [reader.number(), reader.byte(), reader.byte()];
  if (op !== I32_CONST) throw new Error("The module's constants have no fixed address.");
  const [address] = [reader.number(), reader.byte()];
  return { address, bytes: reader.sized() };
}

/** `code` takes the place of the bytes from `start` to `end`. @typedef {{ start: number, end: number, code: number[] }} Edit */

/** @param {Uint8Array} body @param {Edit[]} edits In order. */
export function edited(body, edits) {
  const parts = edits.flatMap((it, index) => [body.subarray(edits[index - 1]?.end ?? 0, it.start), Uint8Array.from(it.code)]);
  return sized(Buffer.concat([...parts, body.subarray(edits.at(-1)?.end ?? 0)]));
}

export const [UNREACHABLE, BLOCK, LOOP, IF, ELSE, END, BR_IF, I32_CONST, PREFIX] = [0x00, 0x02, 0x03, 0x04, 0x05, 0x0b, 0x0d, 0x41, 0xfc];

/** The first and last opcode of each family, and how many numbers follow one. Only what the oldest
 * supported browsers have is listed, so a compiler that starts to use more fails the build. */
const FAMILIES = [
  [0x00, 0x01, 0], // unreachable, nop
  [0x02, 0x04, 1], // block, loop, if
  [0x05, 0x05, 0], // else
  [0x0b, 0x0b, 0], // end
  [0x0c, 0x0d, 1], // br, br_if
  [0x0f, 0x0f, 0], // return
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x1a, 0x1b, 0], // drop, select
  [0x1c, 0x1c, 2], // select, with its one type
  [0x20, 0x26, 1], // locals, globals and tables
  [0x28, 0x3e, 2], // loads and stores
  [0x3f, 0x42, 1], // memory.size, memory.grow and whole constants
  [0x45, 0xc4, 0], // arithmetic
  [0xd0, 0xd0, 1], // ref.null
  [0xd1, 0xd1, 0], // ref.is_null
  [0xd2, 0xd2, 1], // ref.func
];
const OPERANDS = Array.from({ length: 256 }, (_, op) => FAMILIES.find(([first, last]) => first <= op && op <= last)?.[2]);
const [BR_TABLE, F32_CONST, F64_CONST] = [0x0e, 0x43, 0x44];
/** The same after the prefix: eight saturating conversions, then bulk memory and tables. */
const PREFIXED_OPERANDS = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1];

/** Steps over one instruction, and gives its opcode. @param {Reader} reader */
function instruction(reader) {
  const op = reader.byte();
  if (op === F32_CONST || op === F64_CONST) {
    reader.at += op === F32_CONST ? 4 : 8;
    return op;
  }
  const count = op === BR_TABLE ? reader.number() + 1 : op === PREFIX ? PREFIXED_OPERANDS[reader.number()] : OPERANDS[op];
  if (count === undefined) throw new Error(`Opcode 0x${op.toString(16)} is not known to work in every supported browser.`);
  for (let index = 0; index < count; index++) reader.number();
  return op;
}

/** @param {Uint8Array} body */
export function* instructions(body) {
  const reader = new Reader(body);
  // Each group of locals is a count and a type.
  for (let numbers = 2 * reader.number(); numbers > 0; numbers--) reader.number();
  while (!reader.isDone) yield { start: reader.at, op: instruction(reader), end: reader.at };
}

const FIRST_LOAD = 0x28;
/** The bytes that each load reads, in the order of their opcodes. */
const LOADED = [4, 8, 4, 8, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4];

/** If the instruction is a load. An alignment lies between its opcode and its offset.
 * @param {Uint8Array} body @param {{ op: number, start: number }} instruction */
export function loadOf(body, { op, start }) {
  const bytes = op >= FIRST_LOAD && LOADED[op - FIRST_LOAD];
  return bytes ? { bytes, offset: new Reader(body, start + 2).number() } : undefined;
}
