import assert from "node:assert/strict";
import { test } from "node:test";
import { PAUSED, button, eventually, image, leaveTheLoop, widest } from "./parts.js";
import { PHONE, open, shows } from "./site.js";

const screen = (page) => page.getByRole("main", { name: "Estimate" });
const line = (page, name) => screen(page).getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });
const visit = (page, name) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name }).click();

async function enter(page, name, value) {
  const field = screen(page).getByLabel(name, { exact: true });
  await field.fill(value);
  await field.press("Enter");
}

test("an envelope starts from the run, hides its answer until a guess, and then follows typing", async (t) => {
  const page = await open(t, PAUSED);
  await visit(page, "Estimate");
  await shows(line(page, "One copy"), "8 MB ÷ 16 GB/s= ?");
  assert.doesNotMatch(await screen(page).innerText(), /0\.5 ms|slower/);
  await button(page, "The GPU").click();
  await shows(screen(page), /5% slower.*You said: The GPU\. Not this time/);
  await shows(line(page, "Level at"), "= 16.8 GB/s");

  await enter(page, "Bandwidth", "0");
  await shows(page.getByRole("alert"), "above 0");
  await enter(page, "Bandwidth", "32");
  await shows(line(page, "Speed-up"), "= 1.82×");
  assert.doesNotMatch(await screen(page).innerText(), /You said/);
  await button(page, "This run").click();
  await shows(line(page, "Speed-up"), "= 0.95×");
});

test("the crossover and its map follow the data region", async (t) => {
  const page = await open(t, PAUSED);
  await visit(page, "Estimate");
  await page.getByRole("tab", { name: "Crossover" }).click();
  await button(page, "Never").click();
  await shows(screen(page), /never catches up.*You said never\. Right/);
  const map = image(page, /^Who wins.*GPU wins above 16\.84 GB\/s/);
  for (const side of ["--host-soft", "--device-soft"]) await eventually(page, () => widest(map, side), (it) => it > 100);

  await visit(page, "Simulator");
  await leaveTheLoop(page);
  await visit(page, "Estimate");
  await shows(screen(page), "ahead from step 2");
  await shows(line(page, "Speed-up"), "= 19.96×");
});

test("on a phone, an address opens Amdahl, where a typed guess is judged", async (t) => {
  const page = await open(t, { ...PHONE, ...PAUSED });
  await page.evaluate(() => (location.hash = "#estimate/amdahl"));
  await button(page, "Textbook case").tap();
  await enter(page, "Your guess", "25x");
  await shows(screen(page), /14\.45× on the GPU.*You said 25×\. That is 1\.73× too high/);
  await page.getByRole("tab", { name: "Roofline" }).tap();
  await button(page, "Show without a guess").tap();
  await image(page, /^Both roofs/).waitFor();
  assert.ok(await screen(page).locator(".estimate").evaluate((it) => it.scrollWidth <= it.clientWidth));
});
