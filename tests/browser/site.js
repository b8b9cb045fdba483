// What every browser test shares: one Chromium and one server of dist/ for each test file.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchChromium } from "../../tools/site/chromium.js";
import { serve } from "../../tools/site/server.js";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

let browser;
let server;

before(async () => {
  // Every test runs under a sub-path, as on a course's web site.
  [browser, server] = await Promise.all([launchChromium(), serve({ base: "/courses/hpc/" })]);
});

after(async () => {
  await browser?.close();
  server?.close();
});

/** Goes to the page for the test `t`, which fails if the page logs an error that is not `expected`.
 * `before` is given the empty tab. Other options are Playwright's. */
export async function visit(t, { url = server.url, hash = "", before, expected, ...options } = {}) {
  const context = await browser.newContext({ ...LAPTOP, serviceWorkers: "block", ...options });
  context.setDefaultTimeout(90_000);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors.filter((it) => !expected?.test(it)), []);
  });
  await before?.(page);
  await page.goto(url + hash);
  return page;
}

/** Waits until the whole module has taken over from the opening. */
export const arrived = (page) => page.locator(".arriving").waitFor({ state: "detached" });

/** Visits the page, and waits until it is ready. */
export async function open(t, options) {
  const page = await visit(t, options);
  await page.getByRole("status", { name: "Verdict" }).waitFor();
  await arrived(page);
  return page;
}

/** Waits until the element holds this text or matches this pattern. */
export async function shows(locator, hasText) {
  try {
    await locator.filter({ hasText }).first().waitFor();
  } catch {
    assert.fail(`expected ${hasText}, found ${JSON.stringify(await locator.allTextContents())}`);
  }
}

/** Waits until the verdict, with its cause, says this. */
export const verdictSays = (page, text) => shows(page.getByRole("status", { name: "Verdict" }), text);
