// Times the page's answer to one action, as its user sees it.

/** @typedef {import("playwright-core").Page} Page */

/** The text of all that the selector finds must come to match the pattern. With none, it must change,
 * and not be empty. @typedef {{ selector: string, says?: RegExp }} Sign */

const PATIENCE_MS = 60_000;

/** Runs in the page. @param {Sign & { lingerMs: number, patienceMs: number }} sign */
function watch({ selector, says, lingerMs, patienceMs }) {
  const text = () => [...document.querySelectorAll(selector)].map((it) => it.textContent + (it instanceof HTMLInputElement ? it.value : "")).join("");
  const before = text();
  const holds = (now = text()) => (says ? says.test(now) : now !== before && now !== "");
  if (holds()) throw new Error(`${selector} says ${says} already.`);
  /** @param {Event} action */
  const follow = async ({ timeStamp: start }) => {
    let [last, gap] = [start, 0];
    const frame = async () => {
      await new Promise(requestAnimationFrame);
      // A task queued in a frame's callback runs once that frame has been drawn.
      const hasAnswered = holds();
      await new Promise((resolve) => setTimeout(resolve));
      [gap, last] = [Math.max(gap, performance.now() - last), performance.now()];
      return hasAnswered;
    };
    while (!(await frame())) if (last - start > patienceMs) throw new Error(`${selector} did not answer. It says: ${text()}`);
    const ms = last - start;
    while (last - start < ms + lingerMs) await frame();
    return { ms, gap };
  };
  /** @type {Promise<Event>} */
  const action = new Promise((resolve) => {
    for (const kind of ["click", "keydown", "change", "paste", "popstate"]) addEventListener(kind, resolve, { once: true, capture: true });
  });
  return { result: action.then(follow) };
}

/** From the action's event to the first drawn frame that has the sign. `gap` is the longest wait for
 * a frame until `lingerMs` after that.
 * @param {Page} page @param {() => Promise<unknown>} act @param {Sign} sign */
export async function drawn(page, act, sign, lingerMs = 0) {
  const watcher = await page.evaluateHandle(watch, { ...sign, lingerMs, patienceMs: PATIENCE_MS });
  await act();
  return watcher.evaluate((it) => it.result);
}
