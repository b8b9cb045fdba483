// The main job, in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox } from "../../tools/site/firefox.js";
import { DIST, serve } from "../../tools/site/server.js";

const VERDICT = '[role="status"][aria-label="Verdict"]';
const POLLING = { polling: 200 };
const HANDLE = '[role="slider"][aria-label="Data region start"]';

async function shows(page, selector, pattern) {
  const holds = (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent);
  await page.waitForFunction(holds, POLLING, selector, pattern.source).catch(async () => {
    assert.fail(`expected ${pattern}, found ${await page.$eval(selector, (it) => it.textContent)}`);
  });
}

const click = async (page, path) => (await page.waitForSelector(`xpath/${path}`, { visible: true })).click();

/** A hash of the host's picture, once that has something hot in it and differs from `old`. */
async function nextPicture(page, old) {
  const read = (old) => {
    const canvas = document.querySelector('canvas[aria-label^="u in host memory"]');
    const bytes = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    const hash = bytes?.some((it, index) => index % 4 === 0 && it > 200) && bytes.reduce((sum, it) => (sum * 31 + it) % 1e9, 1);
    return hash !== old && hash;
  };
  return (await page.waitForFunction(read, POLLING, old)).jsonValue();
}

for (const [where, file] of [["from a server"], ["as one file", new URL("two-kitchens.html", DIST).href]]) {
  test(`in Firefox, ${where}, the region moves, the pictures play and the program can be edited`, async (t) => {
    const [browser, server] = await Promise.all([launchFirefox(), serve({ base: "/courses/hpc/" })]);
    t.after(() => (server.close(), browser.close()));
    const [page] = await browser.pages();
    page.setDefaultTimeout(90_000);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(String(error)));
    page.on("console", (message) => ["error", "warn"].includes(message.type()) && complaints.push(message.text()));
    await page.setViewport({ width: 1366, height: 768 });
    await page.goto(file ?? server.url);
    await shows(page, VERDICT, /5% slower.*20,000 copies; 2 would do/);
    const first = await nextPicture(page);
    await shows(page, ".stage", /step ([2-9]|\d[\d,]+) of 10,000/);
    await nextPicture(page, first);

    const { x, y, width, height } = await (await page.$(HANDLE)).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y - 18, { steps: 6 });
    await page.mouse.up();
    await shows(page, VERDICT, /20× faster.*: 2 copies/);

    await click(page, "//button[normalize-space()='Edit']");
    await click(page, "//*[starts-with(@class, 'cm-line')][contains(., 'do step')]");
    await page.keyboard.press("End");
    await page.keyboard.type(" / 4");
    await shows(page, ".stage", /of 2,500/);
    assert.deepEqual(complaints, []);
  });
}
