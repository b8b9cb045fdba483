// Plays a first visit in Node, as far as the first verdict and its charts.
//
// The page gets a stand-in for the DOM with no layout, and a clock that moves only when told to, so
// every build takes the same path. `tests/browser/opening.test.js` holds that path to real browsers.

import { Window } from "happy-dom";

/** @typedef {{ width: number, height: number, dark: boolean, still: boolean, ratio: number, slow: boolean }} Device */
/** @typedef {(...parts: any[]) => any} Callback */

const FRAME_MS = 100;
const FRAMES = 100;

/** A 2-D context that takes any call and draws nothing. @param {any} window */
function addCanvas(window) {
  window.CanvasRenderingContext2D = class {};
  const measureText = (/** @type {string} */ text) => ({ width: 7 * text.length });
  const get = (/** @type {object} */ _, /** @type {string | symbol} */ name) => (name === "measureText" ? measureText : () => {});
  window.HTMLCanvasElement.prototype.getContext = () => new Proxy(new window.CanvasRenderingContext2D(), { get });
}

/** An element is another part of the window each time it is measured, so that charts are drawn at many sizes.
 * @param {any} window @param {Device} device */
function addLayout(window, { width, height }) {
  let measured = 0;
  window.Element.prototype.getBoundingClientRect = () => new window.DOMRect(0, 0, width / (1 + (++measured % 701) / 100), height / (2 + (measured % 89) / 10));
  window.getComputedStyle = () => ({ getPropertyValue: (/** @type {string} */ name) => (name === "font-size" ? "16px" : "#0b6bb5") });
}

/** Gives a function that moves time on by a frame. @param {any} window @param {Device} device */
function addClock(window, { slow }) {
  /** @type {Map<number, { dueMs: number, callback: Callback }>} */
  const timers = new Map();
  let [nowMs, made] = [0, 0];
  window.setTimeout = (/** @type {Callback} */ callback, ms = 0) => (timers.set(++made, { dueMs: nowMs + ms, callback }), made);
  // As in `boot/held.js`, a frame's time stands still.
  window.requestAnimationFrame = (/** @type {Callback} */ callback) => window.setTimeout(() => callback(0));
  window.clearTimeout = window.cancelAnimationFrame = (/** @type {number} */ id) => timers.delete(id);
  window.ResizeObserver = function (/** @type {Callback} */ callback) {
    let id = 0;
    const tell = () => ((id = window.setTimeout(tell)), callback());
    return { observe: () => (id = window.setTimeout(tell)), disconnect: () => timers.delete(id) };
  };
  Object.defineProperty(window, "performance", { value: { now: () => nowMs } });
  // Yew pauses its rendering when that takes long.
  window.eval("Date").now = () => Date.UTC(2030, 0) + (nowMs += slow ? 2 : 0);
  return async () => {
    nowMs += FRAME_MS;
    for (const [id, { dueMs, callback }] of [...timers]) {
      if (dueMs <= nowMs && timers.delete(id)) callback();
      // Yew renders in microtasks.
      await new Promise(setImmediate);
    }
  };
}

/** Gives what `start` gave for the page and for its worker.
 * @template T @param {string} bindings The text of that function. @param {(glue: Engine) => T} start @param {Device} device */
export async function rehearse(bindings, start, device) {
  const { width, height } = device;
  const preferences = { prefersColorScheme: device.dark ? "dark" : "light", prefersReducedMotion: device.still ? "reduce" : "no-preference" };
  /** @type {any} */
  const window = new Window({ url: "https://localhost/", width, height, settings: { device: preferences } });
  Object.assign(window, { devicePixelRatio: device.ratio, WebAssembly, queueMicrotask, console });
  Object.defineProperty(window, "Window", { value: { [Symbol.hasInstance]: (/** @type {any} */ it) => "document" in it } });
  addCanvas(window);
  addLayout(window, device);
  const nextFrame = addClock(window, device);

  // As in `boot/workers.js`, only the first worker starts. It makes the forecasts.
  const first = new window.EventTarget();
  const self = { postMessage: (/** @type {Uint8Array} */ data) => first.dispatchEvent(new window.MessageEvent("message", { data })) };
  const scope = { self, globalThis: self, Date: { now: () => 0 } };
  const engine = new Function(...Object.keys(scope), `return (${bindings})()`)(...Object.values(scope));
  const inWorker = start(engine);
  first.postMessage = (/** @type {Uint8Array} */ order) => window.setTimeout(() => engine.performOrder(order), 2 * FRAME_MS);
  const workers = [first];
  window.twoKitchensWorker = () => workers.pop() ?? Object.assign(new window.EventTarget(), { postMessage() {}, terminate() {} });

  const inPage = start(window.eval(`(${bindings})()`));
  for (let frame = 0; frame < FRAMES; frame++) await nextFrame();
  if (!window.document.querySelector('[aria-label="Verdict"]')) throw new Error("The rehearsal of the opening gave no verdict.");
  return { page: inPage, worker: inWorker };
}
