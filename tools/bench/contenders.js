// Ways to run one program, each giving the wall time that it took and the number that it printed.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** One that was cut off at the limit has no answer. @typedef {{ ms: number, answer: number, isCutOff?: true }} Timing */
/** @typedef {import("playwright-core").Page} Page */

export const COMMAND = "target/release/two-kitchens";
const FOLDER = "target/bench";
export const LIMIT_MS = 20_000;
/** @type {Timing} */
const CUT_OFF = { ms: LIMIT_MS, answer: NaN, isCutOff: true };
const BINDINGS = "target/wasm32-unknown-unknown/web/bound/page.js";

/** Times an expression in a new worker, so that nothing is compiled or warm beforehand.
 * @param {Page} page @param {string} setUp @param {string} expression @returns {Promise<Timing>} */
export function inWorker(page, setUp, expression) {
  const source = `(async () => {
    ${setUp};
    const start = performance.now(), answer = Number(${expression});
    postMessage({ ms: performance.now() - start, answer });
  })().catch((error) => postMessage({ error: String(error) }));`;
  return page.evaluate(
    async ({ source, cutOff }) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source])));
      const { data } = await new Promise((resolve) => {
        worker.onmessage = resolve;
        setTimeout(resolve, cutOff.ms, { data: cutOff });
      });
      worker.terminate();
      if (data.error) throw new Error(data.error);
      // Chromium lets a busy worker keep its core for two seconds more.
      if (data.isCutOff) await new Promise((resolve) => setTimeout(resolve, 3000));
      return data;
    },
    { source, cutOff: CUT_OFF },
  );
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
  const { stdout, stderr, status } = spawnSync(program, args, { encoding: "utf8", timeout: LIMIT_MS });
  const ms = performance.now() - start;
  if (ms >= LIMIT_MS) return CUT_OFF;
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stderr}`);
  return { ms, answer: Number(stdout) };
}

/** @param {string} name @param {string} text */
export function save(name, text) {
  const path = `${FOLDER}/${name}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** @param {string} name @param {string} text */
export const onCommandLine = (name, text) => timeCommand(COMMAND, ["run", save(name, text)]);

/** Directives are comments to this build. @param {string} name @param {string} text */
export function natively(name, text) {
  save(name, text);
  execFileSync("gfortran", ["-O2", name, "-o", "native"], { cwd: FOLDER });
  return timeCommand(`${FOLDER}/native`, []);
}
