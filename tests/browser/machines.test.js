import assert from "node:assert/strict";
import { test } from "node:test";
import { PAUSED, button, image, type } from "./parts.js";
import { open, shows, verdictSays } from "./site.js";

const choose = (page, name) => page.getByRole("combobox", { name: "Machine", exact: true }).selectOption(name);

test("a real machine prices the run, term by term, and its memory can run out", async (t) => {
  const page = await open(t, PAUSED);
  await button(page, "More settings").click();
  await choose(page, "h100");
  await verdictSays(page, /4\.\d× faster/);
  await page.getByRole("radio", { name: "Pageable" }).check();
  await verdictSays(page, /\d% slower/);
  await button(page, "Terms of the model").click();
  await shows(page.getByRole("group", { name: "Terms of the model" }), /Pageable memory\s*this run \+12\.\d s/);
  await page.getByRole("checkbox", { name: "Pageable memory" }).uncheck();
  await verdictSays(page, /4\.\d× faster/);

  await type(page, "Grid size", 32768);
  await verdictSays(page, "172 TB");
  await choose(page, "t4");
  await verdictSays(page, "out of memory");
  await choose(page, "a100");
  await verdictSays(page, "20,000 copies");
});

test("no screen sets tiles against a faster CPU without saying so", async (t) => {
  const page = await open(t, PAUSED);
  await page.getByTitle("Choose a program").click();
  await page.locator("summary", { hasText: /^CUDA/ }).click();
  await page.getByRole("button", { name: "Matrix product in tiles" }).click();
  await verdictSays(page, /faster than the CPU/);
  await button(page, "More settings").click();
  await choose(page, "h100");
  await verdictSays(page, /faster than a tiled CPU run.*compare GPU times/);
  assert.equal(await page.locator(".verdict").evaluate((it) => it.scrollHeight - it.clientHeight), 0);
  await image(page, /^Totals, modelled\. Tiled CPU/).waitFor();
  await page.getByRole("link", { name: "Estimate" }).click();
  await page.getByText("The CPU has the same tiles").waitFor();
  await page.getByRole("link", { name: "Side by side" }).click();
  await button(page, "Shared tiles").click();
  await shows(page.getByRole("status", { name: "Comparison" }), /B’s kernels alone are \d+% faster/);
});

test("an edited machine refuses nonsense, and is still there on the next visit", async (t) => {
  const page = await open(t, PAUSED);
  await button(page, "More settings").click();
  await choose(page, "edited-machine");
  const bus = page.getByLabel("Bandwidth each way");
  await bus.fill("0");
  await bus.press("Enter");
  await shows(page.getByRole("alert"), "from 0.001");
  await bus.fill("32");
  await bus.press("Enter");
  await verdictSays(page, "1.8× faster");

  await page.goto(page.url().split("#")[0]);
  await verdictSays(page, "1.8× faster");
  await button(page, "More settings").click();
  await choose(page, "textbook");
  await verdictSays(page, "5% slower");
  await choose(page, "edited-machine");
  assert.equal(await bus.inputValue(), "32");
});
