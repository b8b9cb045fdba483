import assert from "node:assert/strict";
import { test } from "node:test";
import { DIST } from "../../tools/site/server.js";
import { button, fromMore, listingHas, row, start } from "./code-panel.js";
import { downloaded, edit, editor, files, notices, openPaused, paste, pasteOwn, problems, title, upload } from "./editor-parts.js";
import { slider } from "./parts.js";
import { PHONE, shows, verdictSays } from "./site.js";

const LOOP = "do turn = 1, turns\n  !$acc parallel loop\n  do k = 1, m\n    p(k) = p(k) + gain*q(k)\n  end do\nend do\n";
const C_LOOP = `for (int turn = 0; turn < turns; turn++) {
  #pragma omp target teams distribute parallel for
  for (int k = 0; k < m; k++) p[k] += gain*q[k];
}`;

async function outputSays(page, text) {
  await page.getByRole("tab", { name: "Output" }).click();
  await shows(page.locator(".results"), text);
}

for (const [where, url] of [["under a sub-path"], ["from file://", new URL("two-kitchens.html", DIST).href]]) {
  test(`the editor loads only when asked for, and what is typed runs, ${where}`, async (t) => {
    const page = await openPaused(t, { url });
    await verdictSays(page, "5% slower");
    assert.equal(await page.evaluate(() => "twoKitchensEditor" in globalThis), false);
    await edit(page);
    await shows(page.locator(".cm-line .directive"), "!$acc data copy(u) create(w)");
    for (let press = 0; press < "!$acc data copy".length; press++) await page.keyboard.press("ArrowRight");
    await page.keyboard.type("in");
    await verdictSays(page, "wrong answer");
    await page.keyboard.press("ControlOrMeta+z");
    await shows(editor(page), /data copyi?\(u\)/);
  });
}

test("an error is marked as it is typed, listed with a caret and hint, and leads to its line", async (t) => {
  const page = await openPaused(t);
  await pasteOwn(page, "program p ! 🔥 é\n  real :: a(9)\n  a = 1\n  a = 2\n  a = 3\n  !$acc kernels\n  a = 2\n  !$acc end kernels\nend\n");
  await page.locator(".cm-line", { hasText: "a = 3" }).click();
  await page.keyboard.type("\n!$acc update slef(a)");
  await shows(page.locator(".cm-lintRange-error"), /^slef$/);
  await shows(problems(page), /Error on line 6.*slef\(a\)\s+\^{4}Did you mean self\?/s);
  await button(page, "Done").click();
  await problems(page).getByRole("button").click();
  await shows(page.locator(".code-row:focus"), "slef");
});

test("directives are completed and explained, and Tab leaves the editor", async (t) => {
  const page = await openPaused(t);
  await edit(page);
  await page.keyboard.press("End");
  await page.keyboard.type(" presen");
  const option = page.getByRole("option", { name: /^present/ });
  await shows(option, "Must be on the GPU already");
  await option.click();
  await page.keyboard.type("x");
  await shows(editor(page), "create(w) present(x)");
  await page.locator(".cm-line .directive", { hasText: "parallel loop" }).first().hover({ position: { x: 70, y: 8 } });
  await shows(page.locator(".cm-tooltip"), "Runs the next loop on the GPU");
  await page.keyboard.press("End");
  await page.keyboard.press("Tab");
  await page.locator(".cm-focused").waitFor({ state: "detached" });
});

test("a pasted fragment runs, one undo bares it, and it can be given a region and a frame", async (t) => {
  const page = await openPaused(t);
  await pasteOwn(page, LOOP);
  await shows(notices(page), "That was a fragment");
  await verdictSays(page, "slower");
  await button(page, "Undo").click();
  assert.deepEqual(await downloaded(page), ["pasted.f90", LOOP]);
  await button(page, "Supply the rest").click();
  await button(page, "Done").click();
  await button(page, "Add a data region around the time loop").click();
  await listingHas(page, "!$acc data copy(p, q)", "! Yours:", "do turn = 1, turns");
  await verdictSays(page, "faster");
  await fromMore(page, "Add frame");
  await shows(row(page, "maxval"), /print \*, turn, maxval\([pq]\)/);
});

test("a lone kernel is launched, a plain loop is told what it lacks, and Python is named", async (t) => {
  const page = await openPaused(t);
  await pasteOwn(page, "__global__ void twice(float *x, float *y, int n) {\n  int i = blockIdx.x*blockDim.x + threadIdx.x;\n  if (i < n) y[i] = 2*x[i];\n}\n");
  await verdictSays(page, /slower.*: 2 copies\./);
  await pasteOwn(page, "for (int i = 0; i < n; i++) y[i] = 2*x[i];\n");
  await verdictSays(page, "Try #pragma acc parallel loop");
  await pasteOwn(page, "import numpy as np\nu = np.zeros(9)\n");
  await shows(notices(page), "looks like Python");
});

test("C pasted outside the editor is recognised, and its OpenMP region is edited in OpenMP's words", async (t) => {
  const page = await openPaused(t);
  await paste(page, C_LOOP);
  await shows(title(page), "pasted.c");
  await button(page, "Add a data region").click();
  await verdictSays(page, "faster");
  await button(page, "#pragma omp target data").click();
  await button(page, /^Array q\b/).click();
  await page.getByRole("radio", { name: /^to / }).click();
  await shows(row(page, "target data"), /map\(to: q/);
  await start(page).press("ArrowDown");
  await verdictSays(page, "slower");
});

test("a file keeps its mark, line endings, tabs and accents through editing and download", async (t) => {
  const page = await openPaused(t);
  const saved = "\ufeffPROGRAM P ! café 🔥\r\n\tPRINT\u00a0*, “ça va”\r\nEND\r\n";
  await edit(page);
  await upload(page, { "Devoir.F90": saved });
  await shows(page.locator(".cm-line .literal"), /^“ça va”$/);
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("! fin\n");
  assert.deepEqual(await downloaded(page), ["Devoir.F90", `${saved}! fin\r\n`]);
  await outputSays(page, "ça va");
});

test("binary and oversize files are refused by name, and change nothing", async (t) => {
  const page = await openPaused(t);
  await edit(page);
  await upload(page, { "a.out": [127, 69, 0, 1], "huge.c": "x".repeat(3_000_000) });
  await shows(notices(page), /a\.out is binary.*huge\.c is over the limit/);
  await shows(title(page), "Heat on a griddle");
});

test("files are added, renamed, removed and put back, and the listing follows each", async (t) => {
  const page = await openPaused(t);
  await pasteOwn(page, "program p\n  use work\n  !$acc data copy(a)\n  call fill\n  !$acc end data\n  !$acc data copy(a)\n  call fill\n  !$acc end data\nend\n");
  await problems(page).waitFor();
  await button(page, "Add a file").click();
  await page.locator(".cm-placeholder").click({ force: true });
  await paste(page, "module work\n  real :: a(99)\ncontains\n  subroutine fill\n    !$acc kernels\n    a = 1\n    !$acc end kernels\n  end subroutine\nend module\n");
  await shows(files(page), "work.f90");
  await problems(page).waitFor({ state: "hidden" });
  await button(page, "Rename").click();
  const name = page.getByRole("textbox", { name: "File name" });
  await name.fill("p.f90");
  await shows(page.getByRole("dialog").getByRole("alert"), "Another file has that name");
  await name.fill("kernels.f90");
  await name.press("Enter");
  await shows(files(page), "kernels.f90");
  await button(page, "Remove this file").click();
  await files(page).getByText("kernels.f90").waitFor({ state: "detached" });
  await button(page, "Undo").click();
  await button(page, "Done").click();
  await listingHas(page, "!$acc kernels", "a = 1");
  await files(page).getByRole("button", { name: "p.f90" }).click();
  await shows(row(page, "end data"), "1 × out");
  await slider(page, "Data region 2 start").waitFor();
});

test("a program gets its arguments and standard input", async (t) => {
  const page = await openPaused(t);
  await pasteOwn(page, '#include <stdio.h>\nint main(int c, char **v) {\n  int n = 0;\n  scanf("%d", &n);\n  printf("%d [%s] %d\\n", c, v[c-1], 2*n);\n}\n');
  await button(page, "Arguments, input").click();
  await page.getByRole("textbox", { name: "Arguments" }).fill('1 "two  words');
  await shows(page.getByRole("dialog").getByRole("alert"), "never closed");
  await page.getByRole("textbox", { name: "Arguments" }).fill('1 "two words"');
  await page.getByRole("textbox", { name: "Standard input" }).fill("21");
  await outputSays(page, "3 [two words] 42");
});

test("on a phone the editor has most of the screen, and targets are 44 px", async (t) => {
  const page = await openPaused(t, PHONE);
  await edit(page);
  assert.ok((await page.locator(".cm-editor").boundingBox()).height > 400);
  for (const opener of [button(page, "Arguments, input"), title(page)]) {
    await opener.tap();
    const targets = page.locator(".code :is(button, .button):visible");
    assert.deepEqual(await targets.evaluateAll((all) => all.filter((it) => it.offsetHeight < 44).map((it) => it.outerHTML)), []);
    assert.equal(await page.locator(".code").evaluate((card) => card.scrollWidth - card.clientWidth), 0);
  }
});
