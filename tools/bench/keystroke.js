// How soon the findings of a 300-line program follow a key in the editor.

import { readFileSync } from "node:fs";
import { drawn } from "./drawn.js";
import { median } from "./solver.js";

/** @typedef {import("playwright-core").Page} Page */

const ROUNDS = 8;
/** Between keys, so that each meets the live run that the one before it started. */
const PAUSE_MS = 700;
/** A key typed just before these words makes a fault, and Backspace mends it. */
const FAULTS = [
  { name: "stale read", key: "x", before: "acc update self", says: "that copy is from step" },
  { name: "syntax error", key: ")", before: "0.75", says: "Error on line" },
];

/** Waits until the whole page has loaded. @param {Page} page */
export async function arrival(page) {
  await page.getByRole("status", { name: "Verdict" }).waitFor();
  await page.locator(".arriving").waitFor({ state: "detached" });
}

/** Pastes a program, as a user would. @param {Page} page @param {string} text */
export async function paste(page, text) {
  await arrival(page);
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** @param {Page} page @param {string} text @param {string} words */
async function goBefore(page, text, words, past = 0) {
  const lines = text.slice(0, text.indexOf(words) + past).split("\n");
  await page.keyboard.press("Control+Alt+g");
  await page.locator(".cm-goto-line input, .cm-gotoLine input, .cm-dialog input").fill(`${lines.length}:${lines.at(-1)?.length}`);
  await page.keyboard.press("Enter");
}

/** To the first drawn frame in which the list of problems says this, or no longer does.
 * @param {Page} page @param {string} key @param {string} says @param {boolean} isWanted */
async function keyMs(page, key, says, isWanted) {
  await page.waitForTimeout(PAUSE_MS);
  const sign = { selector: ".code-problems", says: new RegExp(isWanted ? says : `^(?![^]*${says})`) };
  return (await drawn(page, () => page.keyboard.press(key), sign)).ms;
}

/** @param {Page} page @param {string} url @param {string[]} paths */
export async function benchKeystroke(page, url, paths = ["tide.f90", "cavity.c"].map((it) => `tools/bench/typed/${it}`)) {
  /** @type {Record<string, object>} */
  const table = {};
  for (const path of paths) {
    const text = readFileSync(path, "utf8");
    await page.goto(url);
    await paste(page, text);
    await page.getByRole("button", { name: "Edit", exact: true }).click();
    await page.getByRole("textbox", { name: /^Text of / }).focus();
    for (const { name, key, before, says } of FAULTS) {
      const [made, mended] = /** @type {number[][]} */ ([[], []]);
      for (let round = 0; round < ROUNDS; round++) {
        // A browser remembers the modules that it has compiled, so each round changes a number.
        await goBefore(page, text, "0.75", 2);
        await page.keyboard.press("Delete");
        await page.keyboard.press(String(round + 1));
        await goBefore(page, text, before);
        made.push(await keyMs(page, key, says, true));
        mended.push(await keyMs(page, "Backspace", says, false));
      }
      for (const [what, times] of Object.entries({ made, mended })) {
        const row = { "median ms": Math.round(median(times)), "worst ms": Math.round(Math.max(...times)) };
        table[`${path.split("/").at(-1)}, ${name} ${what}`] = row;
      }
    }
  }
  console.log(`From a key in the editor to a drawn frame with the new findings, over ${ROUNDS} keys:`);
  console.table(table);
}
