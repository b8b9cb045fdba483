// Whether the page's memory stays flat through an hour's dragging, and through a million steps.

import { execFileSync } from "node:child_process";
import { arrival } from "./keystroke.js";

/** @typedef {import("playwright-core").Page} Page */

/** One every five seconds for an hour. They are made with no such pauses. */
const DRAGS = 720;
const MOVES_IN_A_DRAG = 6;
const READINGS = 4;
/** After this many drags the controls rest, so that a live run starts and is later abandoned. */
const DRAGS_BETWEEN_RUNS = 6;

/** Runs in the page before its own script, and notes each memory whose bytes are asked for. */
function noteMemories() {
  const buffer = Object.getOwnPropertyDescriptor(WebAssembly.Memory.prototype, "buffer")?.get;
  const seen = new Set();
  Object.defineProperty(WebAssembly.Memory.prototype, "buffer", {
    get() {
      seen.add(this);
      return buffer?.call(this);
    },
  });
  Object.assign(window, { wasmBytes: () => Math.max(...[...seen].map((it) => it.buffer.byteLength)) });
}

/** @param {Page} page */
async function reading(page) {
  const tab = await page.context().newCDPSession(page);
  await tab.send("HeapProfiler.collectGarbage");
  const wasm = await page.evaluate(() => Reflect.get(window, "wasmBytes")());
  const [heap, dom] = [await tab.send("Runtime.getHeapUsage"), await tab.send("Memory.getDOMCounters")];
  await tab.detach();
  const browser = await page.context().browser()?.newBrowserCDPSession();
  const tabs = (await browser?.send("SystemInfo.getProcessInfo"))?.processInfo.filter((it) => it.type === "renderer");
  await browser?.detach();
  const resident = execFileSync("ps", ["-o", "rss=", "-p", tabs?.map((it) => it.id).join() ?? ""], { encoding: "utf8" });
  const megabytes = (/** @type {number} */ bytes) => Number((bytes / 1e6).toFixed(1));
  return {
    "wasm MB": megabytes(wasm),
    "JS heap MB": megabytes(heap.usedSize),
    "DOM nodes": dom.nodes,
    listeners: dom.jsEventListeners,
    workers: page.workers().length,
    "process MB": Math.round(Math.max(...resident.trim().split(/\s+/).map(Number)) / 1000),
  };
}

/** @param {Page} page @param {string} name @param {number} right @param {number} down */
async function drag(page, name, right, down) {
  const box = await page.getByRole("slider", { name, exact: true }).boundingBox();
  if (!box) throw new Error(`${name} is not in view.`);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: MOVES_IN_A_DRAG });
  await page.mouse.up();
}

/** Sets the sliders, and waits for that run to end. @param {Page} page @param {number} steps */
async function runFor(page, steps) {
  for (const [name, value] of [["Grid size", 32], ["Time steps", steps]]) {
    await page.getByLabel(`${name}, typed`).fill(String(value));
    await page.getByLabel(`${name}, typed`).press("Enter");
  }
  await page.waitForTimeout(1000);
  await page.getByText(/Same output as/).waitFor({ timeout: 600_000 });
  await page.getByRole("button", { name: "Stop", exact: true }).first().waitFor({ state: "hidden", timeout: 600_000 });
  // An abandoned worker lingers for two seconds.
  await page.waitForTimeout(3000);
}

/** @param {Page} page @param {string} url */
export async function benchEndurance(page, url, drags = DRAGS) {
  await page.addInitScript(noteMemories);
  await page.goto(url);
  await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  await page.goto(url);
  await arrival(page);
  /** @type {Record<string, object>} */
  const table = {};
  for (const steps of [10_000, 1_000_000]) {
    await runFor(page, steps);
    table[`a run of ${steps.toLocaleString("en")} steps`] = await reading(page);
  }
  for (let done = 1; done <= drags; done++) {
    const slider = ["Grid size", "Time steps", "Bus bandwidth"][(done >> 1) % 3];
    if (done % 2) await drag(page, "Data region start", 0, done % 4 === 1 ? -20 : 28);
    else await drag(page, slider, ((done * 37) % 80) - 60, 0);
    if (done % DRAGS_BETWEEN_RUNS === 0) await page.waitForTimeout(500);
    if (done % (drags / READINGS) === 0) {
      await runFor(page, 10_000);
      table[`${done} drags`] = await reading(page);
    }
  }
  console.log("What the page holds after each of these, once its garbage is collected:");
  console.table(table);
}
