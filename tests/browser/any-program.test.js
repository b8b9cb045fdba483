import assert from "node:assert/strict";
import { test } from "node:test";
import { PAUSED, button, eventually, image, slider, stage, type } from "./parts.js";
import { openExample, pasted, printed, program, results, showOutput } from "./programs.js";
import { PHONE, open, shows, verdictSays } from "./site.js";

const EXAMPLES = [
  ["SAXPY", "3,000 copies", "Array size", /y in device memory at step 1: a plot from/, /ends: +0\.9766/],
  ["Jacobi", /The GPU run is \d+× faster/, "Grid size", /a in (host|device) memory at step/, /sweeps: \d+/],
  ["Normalize", /slower.*2 copies/, "Array size", /y in host memory.*a plot from −/, "length: 1.000000"],
  ["Pi by", /faster.*0 copies/, "Problem size", "No array in device memory", "pi: 3.141592654"],
  ["Matrix", /faster.*3 copies/, "Grid size", /c in host memory.*from −/, "corners:"],
  ["Too small", "2,000 copies", "Array size", /tank in host memory at step 1: 100\.699, 199\.800, /, "ends:"],
];

for (const language of ["Fortran", "C"]) {
  test(`every example in ${language} has a verdict, a size, a picture and output`, async (t) => {
    const page = await open(t, PAUSED);
    await button(page, language).click();
    for (const [title, verdict, size, picture, output] of EXAMPLES) {
      await openExample(page, title);
      await verdictSays(page, verdict);
      await showOutput(page);
      await shows(printed(page), output);
      await slider(page, size).waitFor();
      if (await slider(page, "Playhead").count()) await slider(page, "Playhead").fill("1");
      else await button(page, "Replay").waitFor();
      await image(page, picture).first().waitFor();
      assert.equal(await slider(page, "Time steps").count(), await button(page, "Step").count(), title);
    }
  });
}

test("with no time loop, the copies and launches still play in order", async (t) => {
  const page = await open(t);
  await openExample(page, "Matrix");
  await image(page, /This run in order, modelled. copies in .*, kernels .*, copies out/).waitFor();
  await button(page, "Replay").waitFor();
  // A crate is soon across, so every frame is looked at.
  const crates = await page.evaluateHandle(() => {
    const seen = new Set();
    const look = () => {
      document.querySelectorAll(".lone .crate").forEach((crate) => seen.add(crate.textContent));
      requestAnimationFrame(look);
    };
    look();
    return seen;
  });
  await button(page, "Replay").click();
  const seen = await eventually(page, () => crates.evaluate((seen) => [...seen]), (seen) => seen.length === 3);
  assert.deepEqual(seen, ["a", "b", "c"]);
  await shows(stage(page), "3 copies so far");
});

test("a pasted program's knobs are guessed, and can be set, chosen and reset", async (t) => {
  const page = await pasted(t, program("cube.f90"));
  await shows(page.getByRole("region", { name: "Sliders" }), /sets nx, ny, nz.*sets laps/s);
  await type(page, "Grid size", 20);
  await button(page, "More settings").click();
  await type(page, "nz", 7);
  await showOutput(page);
  await shows(results(page), /Printed at 20\s×\s10\s×\s7.*cells 1400/s);
  await button(page, "More settings").click();
  await page.getByLabel("Size is").selectOption("ny");
  await type(page, "Array size", 30);
  await shows(printed(page), "cells 4200");
  await button(page, "Reset").click();
  await shows(printed(page), "cells 8000");
});

test("a 3-D array is shown by slices, a small one as numbers, and each loop by its steps", async (t) => {
  const page = await pasted(t, program("cube.f90"));
  const slice = image(page, "box in device memory at step 1: from 602 to 660");
  const { width, height } = await slice.boundingBox();
  assert.equal(Math.round(width / height), 2);
  await slider(page, "Slice").press("Home");
  await image(page, "box in device memory at step 1: from 102 to 160").waitFor();
  await button(page, "Magnify a cell of box in device memory").press("Enter");
  await shows(page.getByRole("complementary", { name: "Magnifier" }), /box\(\d+,\d+,1\)/);
  await button(page, "Close").click();
  await slider(page, "Playhead").fill("9");
  await shows(stage(page), "loop 2, step 2 of 4");
  await page.getByLabel("Array pictured").selectOption("corner");
  await image(page, /corner in host memory.*1\.000, 2\.000, 3\.000, 4\.000, 5\.000, 6\.000/).waitFor();
  assert.equal(await slider(page, "Slice").count(), 0);
});

test("a warning stands beside the verdict, and the rules change the answer", async (t) => {
  const page = await pasted(t, program("total.f90"));
  await page.getByRole("button", { name: "Depends on rules" }).click();
  await verdictSays(page, "slower");
  await shows(page.getByRole("list", { name: "Problems" }), /Warning on line \d+/);
  await button(page, "More settings").click();
  await page.getByRole("radio", { name: "standard" }).check();
  await verdictSays(page, "wrong answer");
  await page.getByRole("radio", { name: "No directives" }).check();
  await verdictSays(page, "Nothing ran on the GPU");
  await showOutput(page);
  await shows(printed(page), /^5000\s*$/);
});

test("a fault that only the run can see reaches the verdict and the card", async (t) => {
  const page = await pasted(t, program("total.f90").replace("a = 1", "a = 0"));
  await verdictSays(page, /stops with an error.*zero/);
  await shows(page.getByRole("list", { name: "Problems" }), "zero");
});

test("threads are weighed against one, and the program's timer follows the cores", async (t) => {
  const page = await pasted(t, program("threads.c"));
  await verdictSays(page, /16 threads are [\d.]+× faster than one/);
  await image(page, /1 thread: .*This run \(16 threads\)/).waitFor();
  await shows(page.getByRole("main"), /Same output as one thread.*times apart/);
  await showOutput(page);
  await shows(printed(page), "sum");
  const seconds = async () => Number((await printed(page).textContent()).split(" ")[3]);
  const many = await seconds();
  await button(page, "More settings").click();
  await type(page, "OpenMP cores", 2);
  await verdictSays(page, "2 threads are");
  await printed(page).filter({ hasText: "sum", hasNotText: many.toFixed(6) }).waitFor();
  assert.ok((await seconds()) > 3 * many);
});

test("overlap is told in the verdict, the bars, the strip, the arithmetic and the race", async (t) => {
  const page = await pasted(t, program("queues.f90"));
  await verdictSays(page, /Queues hide 1.58 ms.*8 copies\..*2.53 ms against/);
  await image(page, "2.53 ms, with these overlapping: copies in 2 ms").waitFor();
  await image(page, "First steps overlapping").waitFor();
  await page.getByRole("tab", { name: "Arithmetic" }).click();
  await shows(page.getByRole("row", { name: "This run" }), "− 1.58 ms that queues hide");
  await button(page, "Race").click();
  await shows(page.getByRole("dialog", { name: "Race" }), "queues hide 1.58 ms");
});

test("while the text is broken, the last good stage stays, dimmed", async (t) => {
  const page = await open(t, PAUSED);
  await type(page, "Grid size", 64);
  await image(page, "u in device memory at step 1:").waitFor();
  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Text of" }).press("Control+Home");
  await page.keyboard.type("x = ( ");
  await verdictSays(page, "Waiting for line 1");
  await image(page, "u in device memory at step 1:").waitFor();
  await eventually(page, () => page.locator(".sky").evaluate((sky) => getComputedStyle(sky).opacity), (opacity) => opacity < 0.5);
  for (let key = 0; key < 7; key++) await page.keyboard.press("Backspace");
  await verdictSays(page, "20,000 copies");
  await button(page, "Done").click();
  assert.equal(await slider(page, "Grid size").getAttribute("aria-valuetext"), "64 × 64");
});

test("on a phone, no change of verdict moves the code", async (t) => {
  const page = await pasted(t, program("total.f90"), { ...PHONE, ...PAUSED });
  const top = async () => (await page.getByRole("tablist", { name: "Panels" }).boundingBox()).y;
  await page.getByRole("button", { name: "Depends on rules" }).waitFor();
  const before = await top();
  await page.getByRole("tab", { name: "Sliders" }).tap();
  await button(page, "More settings").tap();
  for (const [rules, verdict] of [["standard", "wrong answer"], ["No directives", "Nothing ran"]]) {
    await page.getByRole("radio", { name: rules }).check();
    await verdictSays(page, verdict);
    assert.equal(await top(), before);
  }
});

test("a picture that changes on every frame is still painted", async (t) => {
  const rising = `integer :: step
    real :: u(500)
    u = 0
    !$acc data copy(u)
    do step = 1, 2000
      !$acc kernels
      u = u + 1
      !$acc end kernels
    end do
    !$acc end data
    print *, u(1)
    end`;
  const page = await pasted(t, rising, {});
  const canvas = await image(page, /^u in device memory at step .*a plot/).elementHandle();
  const seen = await page.waitForFunction((canvas) => {
    const step = Number(canvas.ariaLabel.match(/step ([\d,]+)/)?.[1].replace(",", ""));
    const column = canvas.getContext("2d").getImageData(160, 0, 1, 320).data;
    const line = column.findIndex((red, at) => at % 4 === 0 && red === 255 && column[at + 2] === 255) / 4;
    return step >= 800 && { step, height: (0.92 - line / 320) / 0.84 };
  }, canvas);
  const { step, height } = await seen.jsonValue();
  assert.ok(Math.abs(height - step / 2000) < 0.15, `a height of ${height} at step ${step}`);
});
