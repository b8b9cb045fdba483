// Every feature beside the run itself, on the page and in the command, with a small and a large input.

import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { COMMAND, save } from "./contenders.js";
import { drawn } from "./drawn.js";
import { INPUTS } from "./feature-inputs.js";
import { arrival, paste } from "./keystroke.js";
import { median } from "./solver.js";

/** @typedef {import("./feature-inputs.js").Input} Input */
/** @typedef {(feature: string, figures: { ms: number, gap?: number }) => void} Note */

const ROUNDS = 3;
/** What an answer sets off in its turn may stutter too. */
const LINGER_MS = 100;
const VERDICT = '[role="status"][aria-label="Verdict"]';
const VIEW = '.exhibit[aria-busy="false"] .headline';
const KERNEL = '.exhibit[aria-busy="false"] + .side [aria-label="The kernel"]';
const COMPARISON = '.compare .scores[aria-busy="false"]';
const QUESTION = ".lesson-step .lesson-ask";

/** Uses each feature once, as a newcomer would, and returns the link of the exercise that it made.
 * @param {import("playwright-core").Page} page @param {Input} input @param {Note} note */
async function tour(page, input, note) {
  /** @param {Parameters<typeof page.getByRole>[0]} role @param {string | RegExp} name */
  const find = (role, name) => page.getByRole(role, { name, exact: true });
  /** @type {(...what: Parameters<typeof find>) => () => Promise<void>} */
  const press = (role, name) => () => find(role, name).click();
  const follow = (/** @type {string} */ link) => () => page.evaluate((link) => location.assign(link), link);
  /** @param {string} feature @param {() => Promise<unknown>} act @param {string} selector @param {RegExp} [says] */
  const time = async (feature, act, selector, says) => note(feature, await drawn(page, act, { selector, says }, LINGER_MS));

  await drawn(page, () => paste(page, input.task), { selector: VERDICT });
  await find("button", "Share").click();
  await page.getByText("Make it an exercise").click();
  for (const field of ["Title", "Question"]) await find("textbox", field).fill("Fewer copies");
  await page.getByLabel("What students do").selectOption("Edit it: same output, fewest copies");
  await time("Make an exercise", press("button", "Make the link"), ".lesson-maker input", /#v1\./);
  const exercise = await page.getByLabel("The exercise's link").inputValue();
  await page.keyboard.press("Escape");

  await time("Forecast, a solver", () => paste(page, input.wasteful), VERDICT);
  await time("Transfer audit", press("tab", "Copies"), ".copies", /Removing the waste/);
  await time("Timeline", press("tab", "Timeline"), ".timeline");
  await find("button", "More edits").click();
  await time("Compiler notes", press("button", /Show compiler notes/), ".code-notes");
  await find("button", "Hide compiler notes").click();
  await find("tab", "Where the time goes").click();
  await time("Make a link", press("button", "Share"), ".share input", /#v1\./);
  const link = await find("textbox", "Link").inputValue();
  await page.keyboard.press("Escape");

  await time("A finding's fix", () => paste(page, input.faulty), ".finding-fix");
  await time("Fix it for me", press("button", "Fix it for me"), ".mender h3", /Step 1 of/);
  await time("Fix it for me, a step", press("button", "Apply"), ".mender h3", /Step 2 of/);
  await page.keyboard.press("Escape");
  await time("Forecast, many launches", () => paste(page, input.launches), VERDICT);
  await time("Forecast, many kernels", () => paste(page, input.kernels), VERDICT);
  await time("Open a link", follow(link), VERDICT);

  await time("Inside, Threads", follow("#inside/threads/own"), VIEW);
  await time("Inside, Coalescing", press("tab", "Coalescing"), VIEW);
  const last = { index: (await find("combobox", "Kernel").getByRole("option").count()) - 1 };
  await time("Inside, another kernel", () => find("combobox", "Kernel").selectOption(last), KERNEL);
  await time("Inside, Divergence", press("tab", "Divergence"), VIEW);
  await find("button", "Pause").click();
  await time("Inside, a step", press("button", "Step"), ".exhibit figcaption");
  for (const view of ["Occupancy", "Latency", "CPU or GPU"]) await time(`Inside, ${view}`, press("tab", view), VIEW);

  await time("Side by side, opened", press("link", "Side by side"), COMPARISON);
  await time("Side by side, own program", () => page.getByLabel("Program A").selectOption("own"), COMPARISON);
  await time("Estimate", press("link", "Estimate"), '.estimate[aria-busy="false"]');

  await time("Lessons, the contents", press("link", "Lessons"), ".lesson-contents");
  await time("Lessons, a shipped one", press("link", /^The doorway/), QUESTION);
  await time("Lessons, its answer", press("button", "Show without a guess"), '[aria-label="The answer"]');
  await time("Lessons, its next step", press("button", "Next"), QUESTION, /same output/);
  await time("Open an exercise", follow(exercise), QUESTION, /Fewer copies/);
  await find("button", "Start").click();
  await time("Mark an answer", press("button", "Mark my answer"), '[aria-label="Mark"]', /Right, but wasteful/);
  return exercise;
}

/** @param {string} size @param {Input} input @param {string} exercise @param {Note} note */
function command(size, input, exercise, note) {
  /** @param {string} feature @param {string[]} args @param {RegExp} says */
  const time = (feature, args, says) => {
    const start = performance.now();
    const { stdout, stderr, status } = spawnSync(COMMAND, args, { encoding: "utf8" });
    note(feature, { ms: performance.now() - start });
    if (status !== 0 || !says.test(stdout + stderr)) throw new Error(`${feature}: ${stdout}${stderr}`);
  };
  const file = (/** @type {string} */ text) => save("feature.f90", text);
  time("Forecast, many launches", ["forecast", file(input.launches), "--json"], /"coverage": ?"complete"/);
  time("Forecast, many kernels", ["forecast", file(input.kernels), "--json"], /"coverage": ?"complete"/);
  time("Forecast, with its audit", ["forecast", file(input.wasteful)], /Transfer audit/);
  time("Compiler notes", ["notes", file(input.wasteful)], /Generating GPU code/);
  time("Fix it for me", ["fix", file(input.faulty)], /No fault is left/);
  // No two answers are the same text, as in a class.
  const answers = Array.from({ length: input.answers }, (_, n) => save(`${size}/${n}.f90`, `! Student ${n}\n${input.task}`));
  time("Mark a folder", ["mark", dirname(answers[0]), "--exercise", exercise], /Right, but wasteful/);
}

/** @param {import("playwright-core").Browser} browser @param {string} url */
export async function benchFeatures(browser, url) {
  /** By place, feature and column. @type {Record<string, Record<string, Record<string, number[]>>>} */
  const found = { page: {}, command: {} };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [size, input] of Object.entries(INPUTS)) {
      /** @type {(place: string) => Note} */
      const note = (place) => (feature, figures) => {
        for (const [name, value] of Object.entries(figures)) ((found[place][feature] ??= {})[`${size}, ${name}`] ??= []).push(value);
      };
      // A context of its own has saved no work and compiled no module.
      const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: "block" });
      await page.goto(url);
      await arrival(page);
      const exercise = await tour(page, input, note("page"));
      await page.close();
      command(size, input, exercise, note("command"));
    }
  }
  for (const [place, features] of Object.entries(found)) {
    console.log(`Each feature of the ${place}, as medians of ${ROUNDS}${place === "page" ? ", with the longest gap between frames in ms" : ""}:`);
    const medians = (/** @type {Record<string, number[]>} */ row) => Object.fromEntries(Object.entries(row).map(([name, all]) => [name, Math.round(median(all))]));
    console.table(Object.fromEntries(Object.entries(features).map(([name, row]) => [name, medians(row)])));
  }
}
