// Ways to run one program, each giving the wall time that it took and the number that it printed.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** @typedef {{ ms: number, answer: number }} Timing */
/** @typedef {import("playwright-core").Page} Page */

const FOLDER = "target/bench";
const BINDINGS = "target/wasm32-unknown-unknown/web/bound/page.js";

/** Times an expression in a new worker, so that nothing is compiled or warm beforehand.
 * @param {Page} page @param {string} setUp @param {string} expression @returns {Promise<Timing>} */
export function inWorker(page, setUp, expression) {
  const source = `(async () => {
    ${setUp};
    const start = performance.now(), answer = Number(${expression});
    postMessage({ ms: performance.now() - start, answer });
  })().catch((error) => postMessage({ error: String(error) }));`;
  return page.evaluate(async (source) => {
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    worker.terminate();
    if (data.error) throw new Error(data.error);
    return data;
  }, source);
}

/** Includes compiling the program. @param {Page} page @param {string} name @param {string} text */
export function inEngine(page, name, text) {
  const wasm = JSON.stringify(new URL("page.wasm", page.url()));
  const setUp = `${readFileSync(BINDINGS, "utf8")}; await wasm_bindgen({ module_or_path: ${wasm} })`;
  return inWorker(page, setUp, `wasm_bindgen.runProgram(${JSON.stringify(name)}, ${JSON.stringify(text)})`);
}

/** @param {string} program @param {string[]} args @returns {Timing} */
function timeCommand(program, args) {
  const start = performance.now();
  const answer = Number(execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }));
  return { ms: performance.now() - start, answer };
}

/** @param {string} name @param {string} text */
function save(name, text) {
  const path = `${FOLDER}/${name}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** @param {string} name @param {string} text */
export const onCommandLine = (name, text) => timeCommand("target/release/two-kitchens", ["run", save(name, text)]);

/** Directives are comments to this build. @param {string} name @param {string} text */
export function natively(name, text) {
  execFileSync("gfortran", ["-O2", save(name, text), "-o", `${FOLDER}/native`]);
  return timeCommand(`${FOLDER}/native`, []);
}
