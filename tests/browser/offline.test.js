import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { release } from "../../tools/site/release.js";
import { DIST, serve } from "../../tools/site/server.js";
import { PAUSED, button, leaveTheLoop, type } from "./parts.js";
import { screens, seal } from "./sharing.js";
import { open, shows, verdictSays } from "./site.js";

/** A server of a folder of its own, and a way to put files there. */
async function host(t, base) {
  const path = mkdtempSync(join(tmpdir(), "two-kitchens-"));
  const server = await serve({ base, folder: pathToFileURL(`${path}/`) });
  t.after(() => (server.close(), rmSync(path, { recursive: true })));
  const put = (files) => Object.entries(files).forEach(([name, content]) => writeFileSync(join(path, name), content));
  return { ...server, path, put };
}

/** The built site, as a release whose page and editor say which it is. */
function edition(name) {
  const names = readdirSync(DIST).filter((it) => it !== "service-worker.js");
  const files = Object.fromEntries(names.map((it) => [it, readFileSync(new URL(it, DIST))]));
  const html = String(files["index.html"]).replace("<html", `<html data-edition="the ${name}"`);
  return release({ ...files, "index.html": html, "editor.js": `${files["editor.js"]};window.editorEdition = "${name}";` });
}

async function openEditor(page) {
  await button(page, "Edit").click();
  await page.locator(".cm-content").waitFor();
}

const checkForUpdate = (page) => page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));

test("after one visit the site needs no network, and an update waits, is whole, and loses nothing", async (t) => {
  const site = await host(t, "/hpc/");
  site.put(edition("first"));
  const page = await open(t, { ...PAUSED, url: site.url, serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await leaveTheLoop(page);
  await type(page, "Bus bandwidth", 2);
  const other = await page.context().newPage();
  await other.goto(site.url);

  // Half-way through an upload, one file is still the old one.
  const second = edition("second");
  site.put({ ...second, "editor.js": edition("first")["editor.js"] });
  await checkForUpdate(page);
  await page.waitForFunction(async () => !(await navigator.serviceWorker.ready).installing);
  assert.equal(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting), null);

  site.put(second);
  await page.reload();
  await checkForUpdate(page);
  await shows(page.getByRole("alert"), "A new version is ready");
  assert.equal(await page.locator("html").getAttribute("data-edition"), "the first");
  site.close();
  await page.context().setOffline(true);
  await button(page, "Update now").click();
  await page.locator('html[data-edition="the second"]').waitFor();
  await verdictSays(page, "20× faster");
  assert.equal(await page.getByLabel("Bus bandwidth, typed").inputValue(), "2");

  for (const [tab, name] of [[page, "second"], [other, "first"]]) {
    await openEditor(tab);
    assert.equal(await tab.evaluate(() => window.editorEdition), name);
  }
  assert.match(await page.evaluate(() => window.twoKitchensLessons()), /^==== /);
  await button(page, "Share").click();
  await shows(page.getByRole("dialog"), "opens offline");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download as one file" }).click()]);
  assert.ok(readFileSync(await download.path()).equals(second["two-kitchens.html"]));
});

test("lessons that are edited on the host reach those who have visited before, and still open offline", async (t) => {
  const [site, files] = [await host(t, "/hpc/"), edition("first")];
  const edit = (words) => site.put({ "lessons.txt": `${files["lessons.txt"]}${words}` });
  site.put(files);
  edit("before the visit");
  const page = await open(t, { ...PAUSED, url: site.url, serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const isEdited = () => page.evaluate(async () => (await window.twoKitchensLessons()).endsWith("after the visit"));
  edit("after the visit");
  // The worker gives up on a host that answers slowly, as a busy machine's may.
  for (let tries = 1; !(await isEdited()); tries++) assert.ok(tries < 20, "the edit never arrived");
  site.close();
  await page.context().setOffline(true);
  assert.ok(await isEdited());
});

test("the download runs alone from a folder, with its editor, lessons and links", async (t) => {
  const [page, { path }] = [await open(t, PAUSED), await host(t)];
  await button(page, "Share").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download as one file" }).click()]);
  const file = join(path, download.suggestedFilename());
  await download.saveAs(file);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(file) + seal({ example: "griddle.c", machine: { figures: { bus: 8 } } }));
  await verdictSays(page, "2.1× slower");
  await openEditor(page);
  assert.match(await page.evaluate(() => window.twoKitchensLessons()), /^==== /);
});

test("the page contacts no other host, and names none in anything that it loads", async (t) => {
  const page = await open(t, PAUSED);
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  await page.reload();
  await openEditor(page);
  for (const link of await screens(page).all()) await link.click();
  await button(page, "Share").click();
  const own = new URL(page.url()).origin;
  assert.ok(asked.some((it) => it.includes("editor.js")));
  assert.deepEqual(asked.filter((it) => !it.startsWith("data:") && new URL(it).origin !== own), []);
  for (const name of ["index.html", "page.css", "service-worker.js"]) {
    const addresses = readFileSync(new URL(name, DIST), "utf8").match(/https?:\/\/[^\s'"]+/g) ?? [];
    assert.deepEqual(addresses.filter((it) => it !== "http://www.w3.org/2000/svg"), [], name);
  }
});

test("Share's code embeds the page in another site, in a frame with no storage", async (t) => {
  const [page, course] = [await open(t, PAUSED), await host(t)];
  await button(page, "Share").click();
  for (const name of ["Embed", "Verdict"]) await page.getByRole("radio", { name }).check();
  const code = await page.getByRole("textbox", { name: "Code to embed" }).inputValue();
  course.put({ "index.html": `<link rel="icon" href="data:,">${code.replace("<iframe", '<iframe sandbox="allow-scripts"')}` });
  await page.goto(course.url);
  const [frame, entries] = [page.frameLocator("iframe"), await page.evaluate(() => history.length)];
  await frame.getByRole("radio", { name: "Slower" }).check();
  await assert.rejects(frame.locator("html").evaluate(() => localStorage), /SecurityError/);
  await button(frame, "Commit and run").click();
  await button(frame, "Carry on").click();
  await leaveTheLoop(frame);

  for (const [width, height] of [[960, 540], [720, 405], [1200, 500], [380, 660]]) {
    await page.locator("iframe").evaluate((it, size) => Object.assign(it, size), { width, height });
    await page.frames()[1].waitForFunction((width) => innerWidth === width, width);
    const overflowing = await frame
      .locator("html, .verdict, .stage, .controls")
      .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1).map((it) => it.className));
    assert.deepEqual(overflowing, [], `${width} x ${height}`);
  }
  assert.equal(await page.evaluate(() => history.length), entries);
  const whole = frame.getByRole("link", { name: "Open the full page" });
  await whole.dispatchEvent("pointerdown");
  await page.goto(await whole.getAttribute("href"));
  await verdictSays(page, "20× faster");
  await button(page, "Share").waitFor();
});
