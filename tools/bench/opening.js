// How soon a first visit has its verdict and its controls, and how much it has downloaded by then.

import { median } from "./solver.js";

const VISITS = 5;
/** In bits a second and ms. */
const NETWORKS = { local: undefined, "10 Mbit/s": { rate: 10e6, latency: 40 } };

/** Runs in the page, before its own scripts. Bytes are those of every request begun by then. */
function watch() {
  const drawn = (/** @type {() => unknown} */ holds) =>
    new Promise((resolve) => {
      // A task queued in a frame's callback runs once that frame has been drawn.
      const look = () => (holds() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  const times = (async () => {
    const verdict = await drawn(() => document.querySelector('[role="status"][aria-label="Verdict"]'));
    return [verdict, await drawn(() => !document.querySelector(".arriving"))];
  })();
  Object.assign(window, { times });
}

/** @param {import("playwright-core").Browser} browser @param {string} url @param {{ rate: number, latency: number }} [network] */
async function visit(browser, url, network) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, serviceWorkers: "block" });
  const page = await context.newPage();
  if (network) {
    const [session, bytes] = [await context.newCDPSession(page), network.rate / 8];
    await session.send("Network.enable");
    await session.send("Network.emulateNetworkConditions", { offline: false, latency: network.latency, downloadThroughput: bytes, uploadThroughput: bytes });
  }
  await page.addInitScript(watch);
  await page.goto(url);
  const figures = await page.evaluate(async () => {
    const [verdictMs, controlsMs] = await Reflect.get(window, "times");
    const requests = /** @type {PerformanceResourceTiming[]} */ (["navigation", "resource"].flatMap((it) => performance.getEntriesByType(it)));
    const kB = (/** @type {number} */ ms) => requests.filter((it) => it.startTime < ms).reduce((sum, it) => sum + it.transferSize, 0) / 1000;
    return { "verdict, ms": verdictMs, "kB by then": kB(verdictMs), "controls, ms": controlsMs, "kB in all": kB(controlsMs) };
  });
  await context.close();
  return /** @type {Record<string, number>} */ (figures);
}

/** @param {import("playwright-core").Browser} browser @param {string} url */
export async function benchOpening(browser, url) {
  /** @type {Record<string, object>} */
  const table = {};
  for (const [name, network] of Object.entries(NETWORKS)) {
    for (const [kind, hash] of [["first visit", ""], ["link", "#simulator"]]) {
      /** @type {Record<string, number>[]} */
      const visits = [];
      while (visits.length < VISITS) visits.push(await visit(browser, url + hash, network));
      table[`${kind}, ${name}`] = Object.fromEntries(Object.keys(visits[0]).map((key) => [key, Math.round(median(visits.map((it) => it[key])))]));
    }
  }
  console.log(`From the start of a visit with nothing cached, as medians of ${VISITS}:`);
  console.table(table);
}
