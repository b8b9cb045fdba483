// The page's stacks are far smaller than the command's, and its own thread reads the text too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { drop, edit, editor, notices, problems } from "./editor-parts.js";
import { PAUSED, button, eventually } from "./parts.js";
import { printed, results, showOutput } from "./programs.js";
import { open, shows, verdictSays } from "./site.js";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** Which tab is in front follows the verdict, so Output is chosen until it says this. */
function prints(page, words) {
  const read = () => showOutput(page).then(() => printed(page).allTextContents());
  return eventually(page, read, ([text = ""]) => text.match(words));
}

/** As in tests/engine/limits.rs. */
function grown({ before, core, after, text }, count) {
  const numbered = (text, n) => text.replaceAll("%", n).replaceAll("^", n + 1).replaceAll("~", ".".repeat(1000));
  const opening = Array.from({ length: count }, (_, n) => numbered(before, n)).join("");
  return text.replace("@", () => opening + numbered(core, count) + after.repeat(count));
}

test("just inside each limit a program is listed and runs, and past it is refused", async (t) => {
  const page = await open(t, PAUSED);
  for (const [index, limit] of JSON.parse(read("limits.json")).entries()) {
    const own = (count) => `${limit.kind === "f90" ? "program test\n" : ""}${grown(limit, count)}`;
    const [inside, past] = [own(limit.most).replace(/(['"])ran/, `$1ran ${index}.`), own(limit.most + 1)];
    await drop(page, `inside${index}.${limit.kind}`, inside);
    await prints(page, `ran ${index}.`);
    await drop(page, `past${index}.${limit.kind}`, past);
    if (limit.what === "kilobytes") await shows(notices(page), `past${index}.${limit.kind} is over the limit`);
    else await verdictSays(page, "cannot run");
  }
});

test("a text nested far past the limits can still be listed and edited", async (t) => {
  const page = await open(t, PAUSED);
  const texts = {
    "deep.c": `int main() { x = ${"(-".repeat(9000)}1${")".repeat(9000)};\n${"{".repeat(9000)}${"}".repeat(9000)} }`,
    "deep.f90": `program deep\n${"if (x > 0) then\n".repeat(1900)}x = ${"(".repeat(20_000)}`,
  };
  for (const [name, text] of Object.entries(texts)) {
    await drop(page, name, text);
    await edit(page);
    await shows(editor(page).locator(".keyword"), /int|program|if/);
    await shows(problems(page), /nested/);
    await button(page, "Done").click();
  }
});

const WILD = { f90: "has been freed", c: "points at no memory", cuf: "is not allocated", cu: "never was memory" };

for (const [kind, wild] of Object.entries(WILD)) {
  test(`no runaway .${kind} program freezes or blanks the page`, async (t) => {
    const page = await open(t, PAUSED);
    const start = (fault) => {
      const text = read(`runaway/faults.${kind}`).replace("fault = 1", `fault = ${fault}`).replace("begun", `begun ${fault}`);
      // The opening machine's device has no limit, so only a size that nothing holds will fail.
      return drop(page, `fault${fault}.${kind}`, text.replaceAll("20L << 30", "1L << 50").replace("far(50000,", "far(50000000,"));
    };
    for (const endless of [1, 2]) {
      await start(endless);
      await prints(page, `begun ${endless}`);
      await results(page).getByRole("button", { name: "Stop" }).click();
      await shows(results(page), "Stopped");
    }
    await start(3);
    await shows(problems(page), "printed more than 16 MB");
    await start(4);
    await shows(problems(page), "calls itself too deeply");
    await start(5);
    await shows(problems(page), wild);
    await start(6);
    await prints(page, /begun 6\s+-?nan\s+ended/i);
    for (const tab of await results(page).getByRole("tab").all()) await tab.click();
    await start(7);
    await verdictSays(page, "runs out of memory");
    assert.equal(await page.getByText("Simulator failed").count(), 0);
  });
}

test("recursion through a procedure with many variables ends in the same way", async (t) => {
  const page = await open(t, PAUSED);
  const names = Array.from({ length: 60 }, (_, n) => `v${n}`);
  const own = names.map((name, n) => `double ${name} = a[${n}];`).join(" ");
  const text = `double f(double *a) { ${own} for (int i = 0; i < 60; i++) a[i] += f(a); return ${names.join(" + ")}; }
    int main() { double a[60] = {0}; f(a); }`;
  await drop(page, "wide.c", text);
  await shows(problems(page), "calls itself too deeply");
});
