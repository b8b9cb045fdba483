// Makes `opening.wasm`: the page's module, less what a first visit does not use.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { constants } from "./binary.js";
import { cutConstants } from "./constants.js";
import { rehearse } from "./rehearsal.js";
import { cutCode, routines } from "./stretches.js";
import { watched } from "./watch.js";

/** @type {import("./rehearsal.js").Device[]} */
const DEVICES = [
  { width: 1366, height: 768, ratio: 1, dark: false, still: false, slow: false },
  { width: 390, height: 844, ratio: 3, dark: true, still: true, slow: true },
  { width: 1536, height: 730, ratio: 2.625, dark: false, still: false, slow: true },
  { width: 3840, height: 2160, ratio: 1.1, dark: true, still: false, slow: true },
];

/** A forecast takes the same path everywhere, but the page's depends on the window and on timing.
 * So where the page ran a function, it keeps every branch that is shorter than this. */
const SPARE_BYTES = 600;

const FEATURES = ["bulk-memory", "multivalue", "nontrapping-float-to-int", "reference-types", "sign-ext"];

/** Drops the functions that nothing calls any more. Addresses and the table stay as they are.
 * @param {Uint8Array} module @param {string} path */
function shrunk(module, path) {
  writeFileSync(path, module);
  const options = ["-Oz", ...FEATURES.map((it) => `--enable-${it}`)];
  execFileSync(process.execPath, ["node_modules/binaryen/bin/wasm-opt", ...options, path, "-o", path], { stdio: "inherit" });
  return readFileSync(path);
}

/** @param {import("./watch.js").Notes} a @param {import("./watch.js").Notes} b */
const united = (a, b) => ({ ran: a.ran.map((it, index) => it | b.ran[index]), read: a.read.map((it, index) => it | b.read[index]) });

/** With the address at which the constants end and the module's state begins.
 * @param {string} bindings The text of that function. @param {Uint8Array} whole @param {string} scratch A file to work in. */
export async function openingOf(bindings, whole, scratch) {
  const all = routines(whole);
  const start = await watched(whole, all);
  const [inPage, inWorker] = /** @type {import("./watch.js").Notes[][]} */ ([[], []]);
  for (const device of DEVICES) {
    const { page, worker } = await rehearse(bindings, start, device);
    inPage.push(page());
    inWorker.push(worker());
  }
  const [page, worker] = [inPage.reduce(united), inWorker.reduce(united)];
  const pageRan = (/** @type {import("./stretches.js").Routine} */ { stretches }) => page.ran[stretches[0].mark] > 0;
  const code = cutCode(whole, all, (it, routine) => {
    return page.ran[it.mark] > 0 || worker.ran[it.mark] > 0 || (pageRan(routine) && it.end - it.start < SPARE_BYTES);
  });
  const module = cutConstants(whole, code, { runs: all.map(pageRan), read: page.read }, worker.read);
  const { address, bytes } = constants(whole);
  return { module: shrunk(module, scratch), stateAt: address + bytes.length };
}
