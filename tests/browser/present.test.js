import assert from "node:assert/strict";
import { test } from "node:test";
import { PAUSED, button, image, leaveTheLoop, setClause, slider, stage } from "./parts.js";
import { HALL, go, scan, screens, seal, shared, unseal } from "./sharing.js";
import { PHONE, open, shows, verdictSays } from "./site.js";

/** Words and numbers that only the opening example's results hold. */
const GIVEAWAYS = /\d[%×] (slower|faster)|20,000|× (in|out)|160 GB|10\.5 s|would do|copies so far|Drag the region|twice a step|stale|Fix it/;

const fullText = (page) => page.locator("body").ariaSnapshot();

/** Notes the size of all text that is drawn on a canvas from now on. */
function watchCanvases() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.drawn = new Map();
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    window.drawn.set(text, parseFloat(this.font.match(/[\d.]+px/)[0]));
    fillText.call(this, text, ...place);
  };
}

/** All text in view that is under 24 px, and whichever cards cut theirs off. */
function unreadable() {
  const sized = [...window.drawn];
  for (const element of document.body.querySelectorAll("*")) {
    const text = element.matches("input:not([type=range], [type=radio])") ? "a field" : [...element.childNodes].map((it) => it.data ?? "").join("");
    if (text.trim() && element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width > 1) {
      sized.push([text, parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1)]);
    }
  }
  const parts = [...document.querySelectorAll("html, .verdict, .stage, .controls, .results .view, .prediction, .present-bar, .estimate")];
  const cut = parts.filter((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1);
  return { checked: sized.length, faults: [...sized.filter(([, size]) => size < 23.99), ...cut.map((it) => it.className)] };
}

for (const colorScheme of ["light", "dark"]) {
  test(`Present has no text under 24 px at 1920 x 1080, ${colorScheme}`, async (t) => {
    const page = await open(t, { ...HALL, ...PAUSED, colorScheme });
    const check = async (what) => {
      const { checked, faults } = await page.evaluate(unreadable);
      assert.deepEqual(faults, [], what);
      assert.ok(checked > 40, what);
    };
    await button(page, "Present").click();
    await verdictSays(page, "Predict first");
    await page.evaluate(watchCanvases);
    await check("hidden");
    await button(page, "Reveal").click();
    await leaveTheLoop(page);
    await page.waitForFunction(() => window.drawn.has("20,000 copies"));
    await check("revealed");
    assert.equal(await page.getByRole("img", { name: /^Totals/ }).count(), 1);
    assert.equal(await page.getByRole("region", { name: "Sliders" }).getByRole("slider").count(), 3);
    await setClause(page, "copyin");
    await verdictSays(page, "wrong answer");
    await check("a wrong answer");
    await page.getByRole("button", { name: /acc data/ }).click();
    await button(page, "Show of hands").click();
    await check("a menu and the tally");
    await page.getByRole("button", { name: "Heat on a griddle" }).click();
    await check("the programs");
    await button(page, "QR code").click();
    await check("the code");
  });
}

test("Present has no text under 24 px on the other screens either", async (t) => {
  const page = await open(t, { ...HALL, ...PAUSED });
  await page.getByRole("link", { name: "Estimate" }).click();
  await button(page, "Present").click();
  await page.getByRole("heading", { name: "Which finishes a step first?" }).waitFor();
  await page.evaluate(watchCanvases);
  const check = async (what) => {
    await page.locator("main:visible [aria-busy=true]").waitFor({ state: "detached" });
    const { checked, faults } = await page.evaluate(unreadable);
    assert.deepEqual(faults, [], what);
    assert.ok(checked > 10, what);
  };
  const eachTab = async (visit) => {
    for (const tab of await page.getByRole("tab").all()) await tab.click().then(async () => visit(await tab.textContent()));
  };
  await eachTab(async (name) => {
    await check(name);
    await button(page, "Show without a guess").click();
    await page.locator("main:visible canvas").first().waitFor();
    await check(`${name}, revealed`);
  });
  const screen = page.getByRole("combobox", { name: "Screen" });
  await screen.selectOption("Inside the GPU");
  await page.getByRole("tab", { name: "Threads" }).waitFor();
  await eachTab((name) => page.locator("main:visible .sketch").waitFor().then(() => check(name)));
  await screen.selectOption("Side by side");
  await page.getByText("Same output").locator("visible=true").waitFor();
  await check("Side by side");
  await screen.selectOption("Lessons");
  const lesson = page.getByRole("link", { name: /Warm-up/ });
  await lesson.waitFor();
  await check("Lessons");
  await lesson.click();
  await button(page, "Commit and run").waitFor();
  await check("a question");
  assert.ok(await page.evaluate(() => window.drawn.size > 20));
});

test("a class is run with a clicker, the timer, a show of hands and a code on the wall", async (t) => {
  const page = await open(t, { ...HALL, ...PAUSED });
  await slider(page, "Data region start").press("ArrowUp");
  await button(page, "Present").click();
  await page.waitForFunction(() => document.fullscreenElement);
  await verdictSays(page, "Predict first");
  assert.doesNotMatch(await fullText(page), GIVEAWAYS);

  await page.keyboard.press("q");
  await image(page, "QR code").waitFor();
  // The hall's whole screen is 320 pixels wide in this camera.
  const link = unseal((await scan(page, 320)).data);
  assert.deepEqual([link.example, link.predict, link.view, link.files[0].text.length > 2], ["griddle.f90", ["verdict"], undefined, true]);
  await page.keyboard.press("PageDown");

  const timer = page.getByRole("group", { name: "Think, pair, share" });
  const start = Date.now();
  const setClock = (seconds) => page.evaluate((ms) => void (Date.now = () => ms), start + 1000 * seconds);
  await setClock(0);
  await page.keyboard.press("t");
  for (const [seconds, reading] of [[15, "Think 0:45"], [70, "Pair 1:50"], [299, "Share 0:01"], [300, "Time is up"]]) {
    await setClock(seconds);
    await shows(timer, reading);
  }

  await page.keyboard.press("h");
  await page.getByRole("spinbutton", { name: "Slower" }).fill("11");
  await button(page, "One more for Slower").click();
  assert.equal(await page.getByRole("spinbutton", { name: /right/ }).count(), 0);
  await page.keyboard.press("PageDown");
  await verdictSays(page, "20× faster");
  await page.getByRole("spinbutton", { name: "Faster (right)" }).waitFor();
  assert.equal(await page.getByRole("spinbutton", { name: "Slower" }).inputValue(), "12");

  await page.keyboard.press("h");
  await slider(page, "Bus bandwidth").press("PageDown");
  await shows(stage(page), "step 2 of 10,000");
  await shows(stage(page), "16 GB/s");
  await page.keyboard.press("b");
  await button(page, "Show the page again").waitFor();
  await page.keyboard.press("b");
  await page.keyboard.press("PageUp");
  await verdictSays(page, "Predict first");
  await page.goBack();
  await verdictSays(page, "20× faster");
  await page.waitForFunction(() => !document.fullscreenElement);
});

test("Present stays on through every screen, and hides only the simulator's results", async (t) => {
  const page = await open(t, { ...HALL, ...PAUSED });
  await page.getByRole("link", { name: "Inside the GPU" }).click();
  await button(page, "Present").click();
  await page.getByRole("tab", { name: "Occupancy" }).click();
  await page.getByRole("heading", { name: /occupancy/ }).waitFor();
  await page.getByRole("tab", { name: "Threads" }).click();
  await page.getByText("Block 1, warp 1:").waitFor();
  await page.keyboard.press("PageDown");
  await page.getByText("Block 1, warp 2:").waitFor();

  const screen = page.getByRole("combobox", { name: "Screen" });
  await screen.selectOption("Simulator");
  await verdictSays(page, "Predict first");
  await screen.selectOption("Estimate");
  await page.getByRole("heading", { name: "Which finishes a step first?" }).waitFor();
  await button(page, "Leave").click();
  await shows(page.locator("nav [aria-current=page]"), "Estimate");
});

test("Predict first gives nothing away, anywhere, until the guess is in", async (t) => {
  const page = await open(t, PAUSED);
  assert.match(await fullText(page), GIVEAWAYS);
  await go(page, new URL(await shared(page, "Bytes, crossings, time")).hash);
  await verdictSays(page, "Predict first");
  const hides = async (what) => assert.doesNotMatch(await fullText(page), GIVEAWAYS, what);
  await hides("the simulator");
  assert.equal(await page.locator("canvas:visible, table:visible").count(), 0);
  for (const name of ["More edits", "Heat on a griddle", "Export", "More settings"]) {
    await button(page, name).click();
    await hides(name);
  }
  await button(page, "Terms of the model").click();
  assert.doesNotMatch(await page.getByRole("group", { name: "Terms of the model" }).innerText(), /\d [mµ]?s\b/);
  for (const link of (await screens(page).all()).reverse()) {
    await link.click();
    await hides(await link.innerText());
    assert.equal(await page.locator("canvas:visible, table:visible").count(), 0);
  }
  await page.reload();

  await page.getByLabel("Bytes over the bus").fill("16 gb");
  await page.getByLabel("Time with the GPU").fill("10");
  await page.getByLabel("Crossings").fill("20k");
  await button(page, "Commit and run").click();
  await shows(page.getByRole("group", { name: "Your prediction" }), "Type a time");
  await verdictSays(page, "Predict first");
  await page.keyboard.press("End");
  await page.keyboard.type(" s\n");
  await verdictSays(page, "5% slower");
  const rows = await page.getByRole("region", { name: "How your prediction fared" }).getByRole("row").allInnerTexts();
  assert.deepEqual(rows.slice(1).map((it) => it.split("\t").slice(1).join(" | ")), [
    "16 GB | 160 GB | 10× too low",
    "20,000 | 20,000 | right",
    "10 s | 10.5 s | right",
  ]);
});

test("on a phone, a wrong answer stays hidden until it is guessed at, but a typing error does not", async (t) => {
  const page = await open(t, { ...PHONE, ...PAUSED });
  await go(page, seal({ files: [{ name: "a.f90", text: "do i = 1,\nend\n" }], predict: ["verdict"] }));
  await verdictSays(page, "cannot run");
  await go(page, seal({ example: "griddle.f90", predict: ["verdict"] }));
  await verdictSays(page, "Predict first");
  await setClause(page, "copyin");
  await page.getByRole("radio", { name: "Faster" }).tap();
  assert.doesNotMatch(await fullText(page), /stale|fault|Findings/);
  await button(page, "Commit and run").tap();
  await verdictSays(page, "wrong answer");
  await shows(page.getByRole("row"), /Faster\s*Wrong answer\s*no/);
  await button(page, "Carry on").tap();
  await slider(page, "Data region start").waitFor();
});
