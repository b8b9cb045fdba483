import assert from "node:assert/strict";
import { test } from "node:test";
import { PAUSED, button, slider } from "./parts.js";
import { open, verdictSays } from "./site.js";

const link = (page, name) => page.getByRole("navigation", { name: "Screens" }).getByRole("link", { name });

test("a screen is left as it was, and keys pressed on another do not reach it", async (t) => {
  const page = await open(t, PAUSED);
  await slider(page, "Data region start").press("ArrowUp");
  await verdictSays(page, "20× faster");
  await page.getByRole("tab", { name: "Arithmetic" }).click();

  await link(page, "Side by side").click();
  await page.getByRole("main", { name: "Side by side" }).waitFor();
  assert.equal(await link(page, "Side by side").getAttribute("aria-current"), "page");
  assert.equal(await page.getByRole("main").count(), 1);
  await page.keyboard.press("Control+z");

  await page.goBack();
  await page.getByRole("tab", { name: "Arithmetic", selected: true }).waitFor();
  assert.ok(await button(page, "Redo").isDisabled());
  await page.keyboard.press("Control+z");
  await verdictSays(page, "5% slower");
});

test("Export's menu shows the whole of each name", async (t) => {
  const page = await open(t, PAUSED);
  await button(page, "Export").click();
  const menu = page.getByRole("group", { name: "Charts and tables in view" });
  await menu.getByRole("button", { name: /^Totals/ }).waitFor();
  assert.equal(await menu.evaluate((it) => it.scrollWidth - it.clientWidth), 0);
});
