// A first visit starts on `opening.wasm`: the page's module, less all that is not used on
// the way to the first verdict. The whole module is fetched next, and carries on where that is.

import { holdInput } from "./held.js";
import { compile, moveState } from "./modules.js";
import { firstReply, supplyWorkers } from "./workers.js";

/** The whole module is asked for after this long, even with no verdict. */
const PATIENCE_MS = 3000;
const RETRY_MS = 3000;
/** Exports that do nothing, for the listeners and timers that a trapped page leaves behind. */
const IDLE = { exports: new Proxy({}, { get: () => () => [] }) };

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Its frames stop in a hidden tab. */
async function verdictDrawn() {
  await firstReply;
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(".verdict"));
  await pause(0);
}

/** A link, saved work or blocked storage leads to code that the opening lacks. */
export function isFirstVisit() {
  try {
    const keys = [...Object.keys(localStorage), ...Object.keys(sessionStorage)];
    return !location.hash && !history.state && !keys.some((it) => it.startsWith("two-kitchens/")) && !navigator.serviceWorker?.controller;
  } catch {
    return false;
  }
}

/** Gives the function that moves the page on to the whole module. If the opening has reached code
 * that it lacks, the page starts afresh instead.
 * @param {WebAssembly.Module} module */
async function run(module) {
  const glue = bindings();
  const opening = await WebAssembly.instantiate(module, glue.imports());
  let hasTrapped = false;
  let stopWaiting = () => {};
  const onError = (/** @type {ErrorEvent} */ event) => {
    if (!(event.error instanceof WebAssembly.RuntimeError)) return;
    event.preventDefault();
    console.warn("The opening lacks code that this visit needs.", event.error);
    hasTrapped = true;
    glue.adopt(IDLE);
    stopWaiting();
  };
  addEventListener("error", onError);
  supplyWorkers({ module, isWhole: false });
  // In a task of its own, so that a trap there is heard like any other.
  setTimeout(() => glue.adopt(opening));
  await new Promise((resolve) => {
    stopWaiting = () => resolve(undefined);
    setTimeout(stopWaiting, PATIENCE_MS);
    verdictDrawn().then(stopWaiting);
  });

  return async (/** @type {WebAssembly.Module} */ whole) => {
    const { exports } = await WebAssembly.instantiate(whole, glue.imports());
    removeEventListener("error", onError);
    if (hasTrapped) return false;
    moveState(opening.exports, exports);
    glue.adopt({ exports: { ...exports, __wbindgen_start() {} } });
    return true;
  };
}

/** @param {string} address @param {HTMLElement} notice */
async function keepAsking(address, notice) {
  for (;;) {
    try {
      // A host that has been given a newer release since must not have it grafted on this one.
      return await compile(address, BUILD.whole);
    } catch (error) {
      if (error instanceof WebAssembly.CompileError) throw error;
      notice.textContent = "The controls have not arrived. Still trying: check the network, or reload.";
      await pause(RETRY_MS);
    }
  }
}

/** @param {string} openingAddress @param {string} wholeAddress @param {Promise<unknown>} hasBody */
export async function openEarly(openingAddress, wholeAddress, hasBody) {
  const [opening] = await Promise.all([compile(openingAddress, BUILD.opening).catch(() => undefined), hasBody]);
  const release = holdInput();
  const notice = Object.assign(document.createElement("p"), { className: "arriving", textContent: "Loading the controls…" });
  notice.setAttribute("role", "status");
  // The page empties the body when it starts.
  document.documentElement.append(notice);
  try {
    const carryOn = opening && (await run(opening));
    const module = await keepAsking(wholeAddress, notice);
    const hasCarriedOn = await carryOn?.(module);
    supplyWorkers({ module, isWhole: true });
    if (!hasCarriedOn) {
      const glue = bindings();
      glue.adopt(await WebAssembly.instantiate(module, glue.imports()));
    }
    await release();
  } finally {
    notice.remove();
  }
}
