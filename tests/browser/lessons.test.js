import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { DIST } from "../../tools/site/server.js";
import { openPaused } from "./editor-parts.js";
import { answer, at, dock, guess, handInLink, link, mark, next, openLesson, place, predict, retype } from "./lessons-parts.js";
import { button, leaveTheLoop, type } from "./parts.js";
import { HALL, scan, stored } from "./sharing.js";
import { PHONE, shows, verdictSays } from "./site.js";

const KERNEL = ["!$acc parallel loop collapse(2)", "present(u,w)"];
const NO_UPDATE = { 1: ["!$acc data", "create(w)"], 3: KERNEL, 4: KERNEL, 7: ["!$acc end data"] };
const MARKUP = "<img src=x onerror=alert(1)>";

/** Opens another device at an address, which need not show the simulator. */
async function join(t, address, options = PHONE) {
  const page = await openPaused(t, options);
  await page.goto(address);
  return page;
}

async function pairWork(phone) {
  const code = () => phone.getByLabel("Your code").textContent();
  await link(phone, "Stencil").tap();
  await place(phone, NO_UPDATE);
  await predict(phone, "16 MB", "2", "0.5 s");
  await shows(mark(phone), /Not right.*Bring that up to date first/);
  const stale = await code();

  await link(phone, "Back to the task").tap();
  await place(phone, { 6: ["!$acc update"] });
  await predict(phone, "176 MB", "20", "0.5 s");
  await shows(mark(phone), "Passes: 22 copies, 176 MB");
  await shows(dock(phone).getByRole("row", { name: /Crossings/ }), /20\s*22\s*1.1× too low/);
  await verdictSays(phone, "22 copies");
  const best = await code();

  await retype(phone, (text) => text.replace(/.*update self.*\n.*print.*\n/, ""), "Output is missing");
  return { stale, best, typed: await handInLink(phone, MARKUP) };
}

test("a lecturer teaches the class on a projector, and a pair joins in on a phone", async (t) => {
  const page = await openPaused(t, HALL);
  await openLesson(page, "Lecturer's notes");
  await shows(page.getByRole("heading"), "43–50 min Exit ticket");
  await link(page, "Warm-up").click();
  await page.getByRole("radio").first().waitFor();
  assert.equal(await page.getByRole("status", { name: "Verdict" }).isVisible(), false);
  await guess(page, /arithmetic/, /The answer: Into moving data.*only 0.5 s.*spend 10 s/);
  await verdictSays(page, "5% slower");

  await next(page, "Count the trips");
  await guess(page, "20 000", "Right: 20,000");
  await next(page, "Move the region");
  await button(page, "Start").click();
  await button(page, "Mark my answer").click();
  await shows(mark(page), "20,000 copies where 2 would do");
  await leaveTheLoop(page);
  await button(page, "Mark my answer").click();
  await shows(mark(page), "Passes: 2 copies");
  await next(page, "A wider street");
  await guess(page, /^Faster/, "Right");
  await verdictSays(page, "1.8× faster");

  await next(page, "The same sum");
  await guess(page, /^Control/, "Right");
  await shows(page.locator(".compared"), /Same (output|answer)/i);
  await next(page, "The kernel on trial");
  await guess(page, /draws level/, "Right");
  await verdictSays(page, "10% slower");
  await next(page, "What copies may cost");
  await guess(page, "90 %", "Right: 90%");
  await next(page, "One total");
  await guess(page, /^The directive/, "Right");

  await next(page, "Stencil");
  await link(page, "Rank the class's answers").click();
  await page.getByRole("img", { name: "QR code" }).waitFor();
  const { stale, best, typed } = await pairWork(await join(t, (await scan(page, 640)).data));
  const slip = best.slice(0, -1) + (best.endsWith("0") ? "1" : "0");
  await page.getByLabel("Codes and links").fill(`Ada ${stale}\n${typed}\nBo ${best.toLowerCase()}\nCy ${slip}`);
  const row = (index) => page.getByRole("row").nth(index);
  await shows(row(1), /^1BoStencil22176 MB.*Passes/);
  await shows(row(2), /^AdaStencilNot right Line/);
  await shows(row(3), `${MARKUP}StencilNot right Output is missing`);
  await shows(row(4), /^Cy.*check fails/);
  for (const name of ["Bo", "Ada"]) await page.getByLabel(`Compare ${name}`).check();
  await button(page, "Side by side").click();
  await shows(page.getByRole("dialog", { name: "Side by side" }), /update self/);
  await page.keyboard.press("Escape");

  await openLesson(page, "Exit ticket");
  await guess(page, /little slower/, /Right.*0.962×/);
  await next(page, "The field stays");
  await guess(page, /stays on the CPU/, "Right");
  await next(page, "What made the difference");
  await guess(page, /acc data/, "Right");
  await button(page, "Finish").click();
  await shows(link(page, "The doorway"), "3 of 3");
  assert.equal(Object.keys(await stored(page)).filter((key) => key.includes("/program/")).length, 1, "only what was edited is kept");
});

/** Does the step in view: a task by copying out its model answer, and a question by its first choice. */
async function doStep(page) {
  const main = page.getByRole("main", { name: "Lessons" });
  const [start, gap] = [button(main, "Start"), main.getByRole("button", { name: "Gap 1:" })];
  const [choice, field] = [main.getByRole("radio"), main.getByLabel("Your guess")];
  await start.or(gap).or(choice).or(field).first().waitFor();
  if (await start.isVisible()) {
    await start.tap();
    await button(page, "Mark my answer").tap();
    await shows(mark(page), "Not right");
    await dock(page).getByText("A model answer").tap();
    for (const more of await dock(page).getByRole("button", { name: /^Show the other/ }).all()) await more.tap();
    const lines = await dock(page).locator(".lesson-lines > div").allTextContents();
    await retype(page, () => lines.join("\n"), "Passes");
  } else if (await gap.isVisible()) {
    await place(page, { 1: ["!$acc parallel loop", "copyin(coffee)", "copyin(milk)", "copyout(cup)"] });
    await predict(page, "12 MB", "3", "1 ms");
    await shows(mark(page), "Passes: 3 copies");
  } else {
    const hint = (await field.isVisible()) && (await field.getAttribute("placeholder"));
    await (hint ? field.fill(`4 ${hint.match(/MB|ms/) ?? ""}`) : choice.first().check());
    await page.getByRole("button", { name: /^Commit/ }).tap();
    await shows(answer(page), /Right: |The answer: /);
  }
}

async function doAll(page, last) {
  for (;;) {
    await doStep(page);
    const fits = (all) => all.every((it) => it.scrollWidth <= it.clientWidth);
    assert.ok(await page.locator("html, .lessons, .lesson-body").evaluateAll(fits), `${page.url()} scrolls sideways`);
    if (await button(page, last).isVisible()) return button(page, last).tap();
    await button(page, "Next").tap();
    await button(page, "Next").waitFor({ state: "detached" });
  }
}

test("a student does the homework on a phone, and prints it from another device", async (t) => {
  const phone = await openPaused(t, PHONE);
  await openLesson(phone, "Host and device");
  await doAll(phone, "Finish");
  await phone.reload();
  await link(phone, "Self-test").tap();
  await doAll(phone, "See my score");
  await shows(phone.getByRole("main", { name: "Lessons" }), /\d+ of 2\d right at the first try/);
  await link(phone, "Lesson: Host and device").first().tap();
  await at(phone, "Separate memories");

  await link(phone, "All lessons").tap();
  await phone.getByLabel("Your name").fill(MARKUP);
  const [download] = await Promise.all([phone.waitForEvent("download"), button(phone, "Export progress").tap()]);
  const exported = await readFile(await download.path());

  const page = await openPaused(t);
  await openLesson(page, "Warm-up");
  await guess(page, /moving data/, "Right");
  await openLesson(page, "Print view");
  await link(page, "All lessons").click();
  const bring = (buffer) => page.getByLabel("Import progress").setInputFiles({ name: "mine.json", mimeType: "application/json", buffer });
  await bring(exported.subarray(0, 500));
  await shows(page.getByRole("status", { name: "Import" }), "mine.json is damaged or cut short");
  await bring(exported);
  await shows(page.getByRole("status", { name: "Import" }), /Imported \d+ new answers/);
  const { "warm-up/culprit": own, ...attempts } = JSON.parse((await stored(page))["two-kitchens/setting/progress"]).attempts;
  assert.deepEqual([own.length, attempts], [1, JSON.parse(exported).attempts]);
  const homework = page.locator("section", { has: page.getByRole("heading", { name: "Homework" }) });
  for (const count of await homework.locator("small").allTextContents()) assert.match(count, /(\d+) of \1$/);

  await link(page, "Print view").click();
  await page.getByLabel("What to print").selectOption("directives");
  await button(page, "Print or save as PDF").waitFor();
  const task = page.getByRole("article").filter({ hasText: "A clause for each array" });
  for (const part of ["copyout(cup)", /12 MB\s*12 MB/, "Passes: 3 copies", "Textbook machine, bus 16 GB/s"]) await shows(task, part);
  const address = await task.getByRole("link").getAttribute("href");
  const pdf = (await page.pdf()).toString("latin1");
  assert.ok(pdf.includes(address) && pdf.match(/\/Type \/Page\b/g).length > 1, "it has its links, and is not cut off at one screen");
  const marker = await join(t, address, {});
  await shows(mark(marker), "Passes: 3 copies");
  assert.deepEqual(await stored(marker), {}, "someone else's answer is not the reader's progress");
});

test("a lecturer turns the screen into an exercise, whose words stay text", async (t) => {
  const page = await openPaused(t);
  await type(page, "Time steps", 30);
  await verdictSays(page, "60 copies");
  await button(page, "Share").click();
  await page.getByText("Make it an exercise").click();
  await page.getByLabel("Title").fill(MARKUP);
  await page.getByRole("textbox", { name: "Question" }).fill(`How many? ${MARKUP}`);
  await page.getByLabel("What students do").selectOption("Predict: Array copies");
  await button(page, "Make the link").click();
  const phone = await join(t, await page.getByLabel("The exercise's link").inputValue());
  await at(phone, MARKUP);
  await phone.reload();
  await guess(phone, "60", "Right: 60");
  await verdictSays(phone, "60 copies");
  await shows(dock(phone), `How many? ${MARKUP}`);

  await phone.getByRole("link", { name: "Lessons", exact: true }).tap();
  const shelf = phone.getByRole("heading", { name: "Shared exercises" });
  await button(phone, `Remove ${MARKUP}`).tap();
  await shelf.waitFor({ state: "detached" });
  await button(phone, "Put back").tap();
  await shows(phone.getByRole("link", { name: MARKUP }), "1 of 1");
  await button(phone, `Remove ${MARKUP}`).tap();
  await phone.reload();
  await phone.getByRole("heading", { name: "Homework" }).waitFor();
  assert.equal(await shelf.count(), 0);
});

test("the lessons are fetched only when opened, and the single file holds them", async (t) => {
  const page = await openPaused(t);
  let fetches = 0;
  page.on("request", (request) => (fetches += request.url().includes("lessons.txt")));
  await page.reload();
  await verdictSays(page, "5% slower");
  assert.equal(fetches, 0);
  await openLesson(page, "Glossary");
  assert.equal(fetches, 1);
  await page.getByLabel("Find").fill("lockstep");
  assert.deepEqual(await page.getByRole("term").allTextContents(), ["SIMT", "Warp"]);

  const single = await openPaused(t, { url: new URL("two-kitchens.html", DIST).href });
  await openLesson(single, "Review cards");
  for (const sorted of ["Ask me again", "I knew it"]) {
    await button(single, "Turn it over").click();
    await button(single, sorted).click();
  }
  await single.reload();
  await shows(single.getByRole("main", { name: "Lessons" }), /21 to go.*CPU and the GPU built for/);
});
