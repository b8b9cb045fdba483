// Starts the engine's workers. Only a classic worker made from a blob runs from file://, so its
// script is the text of two functions.

/** @typedef {{ module: WebAssembly.Module, isWhole: boolean }} Supply */

/** A worker's whole script. It keeps each order until it has a module that can perform it.
 * @param {() => Engine} bindings */
function serve(bindings) {
  /** @type {Uint8Array[]} */
  const orders = [];
  /** @type {Engine | undefined} */
  let engine;
  let isWhole = false;
  onmessage = (/** @type {MessageEvent<Uint8Array | Supply>} */ { data }) => {
    if (data instanceof Uint8Array) {
      orders.push(data);
    } else {
      [engine, isWhole] = [bindings(), data.isWhole];
      engine.adopt(new WebAssembly.Instance(data.module, engine.imports()));
    }
    try {
      for (; engine && orders.length > 0; orders.shift()) engine.performOrder(orders[0]);
    } catch (error) {
      engine = undefined;
      if (isWhole) throw error;
    }
  };
}

let script = "";
/** @type {Supply | undefined} */
let supply;
/** Those that have yet to get the whole module. @type {Worker[]} */
const waiting = [];
/** @type {(value: unknown) => void} */
let onFirstReply;
export const firstReply = new Promise((resolve) => (onFirstReply = resolve));

export function startWorker() {
  script ||= URL.createObjectURL(new Blob([`(${serve})(${bindings})`], { type: "text/javascript" }));
  const worker = new Worker(script);
  // The first makes forecasts. Each has one reply, at its end, so one that traps can be made again.
  if (supply?.isWhole || waiting.length === 0) worker.postMessage(supply);
  if (!supply?.isWhole) waiting.push(worker);
  worker.addEventListener("message", onFirstReply, { once: true });
  return worker;
}

/** Sets the module of every worker, old and new. @param {Supply} next */
export function supplyWorkers(next) {
  supply = next;
  for (const worker of waiting.splice(0)) worker.postMessage(supply);
}
