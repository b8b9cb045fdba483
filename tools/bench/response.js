// How soon the page answers its controls, and whether it keeps its frame rate while the solver runs,
// at full speed and with the page's own thread slowed down.

import { median } from "./solver.js";

/** @typedef {import("playwright-core").Page} Page */

const PRESSES = 20;
const PAUSE_MS = 100;
const SECONDS_OF_FRAMES = 5;
const THROTTLES = [1, 4];
/** At 60 Hz, two frames in a row were missed. */
const STUTTER_MS = 45;
const REGION = "Data region start";

/** Runs in the page. From the next key press to the first drawn frame in which the control has moved,
 * and to the first in which the verdict and a chart have changed too. @param {string} name */
function watchPress(name) {
  const control = () => {
    const slider = /** @type {HTMLInputElement} */ (document.activeElement);
    return slider.ariaValueText ?? slider.value;
  };
  const verdict = () => document.querySelector('[role="status"][aria-label="Verdict"]')?.textContent;
  const charts = () => [...document.querySelectorAll(".results canvas")].map((it) => it.ariaLabel).join();
  const before = { control: control(), verdict: verdict(), charts: charts() };
  /** @param {Event} press @param {() => boolean} hasAnswered */
  const drawn = async (press, hasAnswered) => {
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() - press.timeStamp > 10_000) throw new Error(`${name} did not answer.`);
    } while (!hasAnswered());
    // A task queued in a frame's callback runs once that frame has been drawn.
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - press.timeStamp;
  };
  const hasMoved = () => document.activeElement?.matches("[role=slider], input") === true && control() !== before.control;
  const hasVerdict = () => verdict() !== before.verdict && charts() !== before.charts;
  /** @type {Promise<number[]>} */
  const ms = new Promise((resolve) => {
    const onKey = (/** @type {Event} */ press) => resolve(Promise.all([drawn(press, hasMoved), drawn(press, hasVerdict)]));
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
  return { ms };
}

/** @param {Page} page @param {string} slider @param {string[]} keys */
async function responseMs(page, slider, keys) {
  const times = [];
  await page.getByRole("slider", { name: slider, exact: true }).focus();
  for (let press = 0; press < PRESSES; press++) {
    const watch = await page.evaluateHandle(watchPress, slider);
    await page.keyboard.press(keys[press % keys.length]);
    times.push(await watch.evaluate((watch) => watch.ms));
    await page.waitForTimeout(PAUSE_MS);
  }
  const [control, verdict] = [times.map((it) => it[0]), times.map((it) => it[1])];
  return {
    "control, median": Math.round(median(control)),
    "control, worst": Math.round(Math.max(...control)),
    "verdict, median": Math.round(median(verdict)),
    "verdict, worst": Math.round(Math.max(...verdict)),
  };
}

/** @param {Page} page */
async function frames(page) {
  const stamps = await page.evaluate(async (ms) => {
    /** @type {number[]} */
    const stamps = [];
    do stamps.push(await new Promise(requestAnimationFrame));
    while (stamps[stamps.length - 1] - stamps[0] < ms);
    return stamps;
  }, SECONDS_OF_FRAMES * 1000);
  const gaps = stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
  const perSecond = (1000 * gaps.length) / (stamps[gaps.length] - stamps[0]);
  return {
    "frames a second": Number(perSecond.toFixed(1)),
    "longest gap, ms": Math.round(Math.max(...gaps)),
    [`gaps over ${STUTTER_MS} ms`]: gaps.filter((gap) => gap > STUTTER_MS).length,
  };
}

/** Opens the first example as it ships, and gives its first run a second's start. @param {Page} page @param {string} url */
async function openAfresh(page, url, steps = "10,000") {
  // A reload would go on with the edited program.
  await page.goto(`${url}page.css`);
  await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  await page.goto(url);
  await page.getByRole("img", { name: /^u in host memory at step/ }).waitFor();
  await page.getByLabel("Time steps, typed").fill(steps);
  await page.getByLabel("Time steps, typed").press("Enter");
  await page.waitForTimeout(1000);
}

/** @param {Page} page @param {string} url @param {string} pace */
async function measure(page, url, pace) {
  await openAfresh(page, url);
  const opening = await frames(page);
  await page.getByRole("slider", { name: REGION }).press("ArrowUp");
  console.log(`While the solver runs and the kitchens play, ${pace}:`);
  console.table({ "region in the loop": opening, "region around it": await frames(page) });

  /** @type {Record<string, object>} */
  const table = {};
  for (const steps of ["10,000", "1,000,000"]) {
    await openAfresh(page, url, steps);
    table[`Region, ${steps} steps`] = await responseMs(page, REGION, ["ArrowUp", "ArrowDown"]);
    for (const slider of ["Bus bandwidth", "Grid size", "Time steps"]) {
      table[`${slider}, ${steps} steps`] = await responseMs(page, slider, ["ArrowLeft", "ArrowRight"]);
    }
  }
  console.log(`From a key press to a drawn frame, in ms over ${PRESSES} presses, ${pace}:`);
  console.table(table);
}

/** @param {Page} page @param {string} url */
export async function benchResponse(page, url) {
  const session = await page.context().newCDPSession(page);
  for (const rate of THROTTLES) {
    await session.send("Emulation.setCPUThrottlingRate", { rate });
    await measure(page, url, rate === 1 ? "at full speed" : `with the CPU throttled ${rate}×`);
  }
  await session.send("Emulation.setCPUThrottlingRate", { rate: 1 });
}
