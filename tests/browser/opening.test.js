// A first visit runs on a cut module until the whole one comes. These tests decide when that is.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PAUSED, button, picture, redness, slider, stage, type } from "./parts.js";
import { seal } from "./sharing.js";
import { LAPTOP, PHONE, arrived, shows, verdictSays, visit } from "./site.js";

const WHOLE = /\/page\.wasm/;
const OPENING = /\/opening\.wasm/;
const notice = (page) => page.locator(".arriving");

/** Opens the page with the whole module held back, until `letThrough`. */
async function openHeld(t, options) {
  let letThrough;
  const gate = new Promise((resolve) => (letThrough = resolve));
  const warnings = [];
  const before = (page) => {
    page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
    return page.route(WHOLE, (route) => gate.then(() => route.continue()));
  };
  const page = await visit(t, { ...options, before });
  await verdictSays(page, "The GPU run is 5% slower than the CPU");
  return { page, letThrough, traps: () => warnings.filter((it) => it.includes("opening")) };
}

/** The page's words, and its charts' pixels, once every chart is drawn. */
async function looks(page) {
  await page.waitForFunction(() => [...document.querySelectorAll(".results canvas")].every((it) => it.style.width));
  await page.evaluate(async () => {
    for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  });
  return page.evaluate(() => ({
    words: [".brand", ".verdict h2", ".code-box", ".controls"].map((it) => document.querySelector(it).textContent),
    charts: [...document.querySelectorAll(".results canvas")].map((it) => [it.ariaLabel, it.toDataURL()]),
    hasGaps: document.body.innerHTML.includes("\0"),
  }));
}

const DEVICES = {
  "a laptop": LAPTOP,
  "a phone": { ...PHONE, ...PAUSED },
  "a phone on its side": { ...PHONE, viewport: { width: 740, height: 360 }, locale: "de-DE" },
  "a dark projector": { viewport: { width: 1920, height: 1080 }, colorScheme: "dark", deviceScaleFactor: 1.25 },
};

for (const [name, device] of Object.entries(DEVICES)) {
  test(`on ${name}, the opening alone gives the verdict and charts, and the whole module carries on`, async (t) => {
    const { page, letThrough, traps } = await openHeld(t, device);
    await shows(notice(page), "Loading the controls");
    const [early, verdict] = [await looks(page), await page.locator(".verdict").elementHandle()];
    letThrough();
    await arrived(page);
    assert.deepEqual(traps(), []);
    assert.ok(await verdict.evaluate((it) => it.isConnected));
    // A reload with an address goes straight to the whole module.
    await page.evaluate(() => history.replaceState(null, "", "#simulator"));
    await page.reload();
    await verdictSays(page, "5% slower");
    assert.deepEqual(early, { ...(await looks(page)), hasGaps: false });
  });
}

test("a drag, typing and a click wait for the whole module, and then all take effect", async (t) => {
  const { page, letThrough, traps } = await openHeld(t, PAUSED);
  const { x, y, width, height } = await slider(page, "Data region start").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y - 18, { steps: 6 });
  await page.mouse.up();
  await type(page, "Bus bandwidth", 2);
  await type(page, "Time steps", 500);
  await page.setViewportSize({ width: 1280, height: 720 });
  await button(page, "Share").click();
  await verdictSays(page, "5% slower");
  letThrough();
  await page.getByRole("dialog").waitFor();
  await arrived(page);
  await page.keyboard.press("Escape");
  await verdictSays(page, ": 2 copies.");
  assert.equal(await page.getByLabel("Bus bandwidth, typed").inputValue(), "2");
  await shows(stage(page), "of 500");
  assert.ok((await redness(picture(page, "host"))) > 200);
  assert.deepEqual(traps(), []);
});

test("a program that is pasted early is kept", async (t) => {
  const { page, letThrough } = await openHeld(t, { ...PAUSED, permissions: ["clipboard-read", "clipboard-write"] });
  await page.evaluate(() => navigator.clipboard.writeText("program early\n  implicit none\n  print *, 42\nend program\n"));
  await page.keyboard.press("ControlOrMeta+v");
  letThrough();
  await shows(page.locator(".code-box"), "program early");
});

test("while the whole module fails to come, or is of another release, the page says so and loses nothing", async (t) => {
  const EMPTY_MODULE = Buffer.from("\0asm\x01\0\0\0", "latin1");
  const before = (page) => page.route(WHOLE, (route) => route.fulfill({ body: EMPTY_MODULE, contentType: "application/wasm" }));
  const page = await visit(t, { ...PAUSED, before, expected: /integrity|page\.wasm/i });
  await verdictSays(page, "5% slower");
  await slider(page, "Data region start").press("ArrowUp");
  await shows(notice(page), "have not arrived");
  await page.unroute(WHOLE);
  await verdictSays(page, "20× faster");
});

test("with no opening, or one that lacks code, the whole module starts afresh", async (t) => {
  const missing = (page) => page.route(OPENING, (route) => route.abort());
  await verdictSays(await visit(t, { before: missing, expected: /ERR_FAILED/ }), "5% slower");

  // An address that comes after the opening was chosen leads to code that it lacks.
  const warnings = [];
  const late = (page) => {
    page.on("console", (message) => warnings.push(message.text()));
    const hash = seal({ example: "griddle.c", machine: { figures: { bus: 8 } } });
    return page.addInitScript((hash) => addEventListener("DOMContentLoaded", () => history.replaceState(null, "", hash)), hash);
  };
  await verdictSays(await visit(t, { before: late }), "2.1× slower");
  assert.match(warnings.join(), /opening lacks code/);
});

test("a link does not fetch the opening", async (t) => {
  const asked = [];
  const page = await visit(t, { hash: "#estimate", before: (page) => page.on("request", (it) => asked.push(it.url())) });
  await page.getByRole("main", { name: "Estimate" }).waitFor();
  assert.deepEqual([OPENING, WHOLE].map((it) => it.test(asked.join())), [false, true]);
});
