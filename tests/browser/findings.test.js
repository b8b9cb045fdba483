import assert from "node:assert/strict";
import { test } from "node:test";
import { image, slider, stage } from "./parts.js";
import { pasted } from "./programs.js";
import { PHONE, open, shows, verdictSays } from "./site.js";

const button = (page, name) => page.getByRole("button", { name });
const problems = (page) => page.getByRole("list", { name: "Problems" });

async function openBug(t, title, options) {
  const page = await open(t, options);
  await page.getByTitle("Choose a program").click();
  await page.getByText("Find the bug").click();
  await button(page, title).click();
  await verdictSays(page, "wrong answer");
  return page;
}

test("a finding marks both lines and its element, and its fix can be undone", async (t) => {
  const page = await openBug(t, "Tea that never cools", PHONE);
  await shows(page.locator(".code-row.faulty"), "print");
  await shows(page.locator(".code-row.involved"), /cup\(i\) = .*written here/);
  await button(page, "Show cup(500)").tap();
  await page.locator(".memory.host").getByRole("img", { name: "The finding is at cup(500)" }).waitFor();
  assert.equal(await page.getByRole("slider", { name: "Playhead" }).inputValue(), "100");
  await button(page, "Fix: Add update self(cup)").tap();
  await shows(page.locator(".code-row.fresh"), "update self(cup)");
  await problems(page).waitFor({ state: "hidden" });
  await button(page, "Undo").tap();
  await shows(problems(page), /^Error\. Line 17 reads cup\(500\) on the host in step 100/);
});

test("a finding that only the live run makes gets a fix too", async (t) => {
  const page = await openBug(t, "Orders that go missing");
  await button(page, "Show tally(1)").click();
  await page.locator(".memory.device").getByRole("img", { name: "The finding is at tally(1)" }).waitFor();
  await page.getByRole("img", { name: /tally in device memory at step/ }).waitFor();
  await button(page, "Fix: Make the update atomic").click();
  await problems(page).waitFor({ state: "hidden" });
});

const TWO_RACES = `#include <stdio.h>
__global__ void shift(float *d) { int i = threadIdx.x; d[i + 250] = d[i + 251]; }
__global__ void again(float *d) { int i = threadIdx.x; d[i + 600] = d[i + 601]; }
__global__ void tile(float *d) { __shared__ float s[64]; s[threadIdx.x] = 1; d[threadIdx.x] = s[0]; }
int main() {
  const int n = 1000;
  float *x = (float *)malloc(n * sizeof(float)), *d;
  for (int i = 0; i < n; i++) x[i] = i;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(d, x, n * sizeof(float), cudaMemcpyHostToDevice);
  shift<<<1, 64>>>(d);
  again<<<1, 64>>>(d);
  tile<<<1, 64>>>(d);
  cudaMemcpy(x, d, n * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%f", x[260]);
  cudaFree(d);
  free(x);
}
`;

test("each CUDA finding rings its own element, until that memory is freed", async (t) => {
  const page = await pasted(t, TWO_RACES);
  await shows(problems(page), /s\[0\]/);
  const buttons = await button(page, /^Show \w+\[/).all();
  assert.equal(buttons.length, 2, "shared memory has no picture, so it gets no button");
  for (const show of buttons) {
    await show.click();
    const element = await show.locator("code").textContent();
    await page.locator(".memory.device").getByRole("img", { name: `The finding is at ${element}` }).waitFor();
  }
  await button(page, /^Play$/).click();
  await button(page, "Replay").waitFor();
  await shows(page.locator(".memory.device .stamp"), "empty");
  assert.equal(await image(page, /^The finding is at/).count(), 0);
});

const RACE_IN_EVERY_STEP = `program shift
  integer, parameter :: n = 1000, nsteps = 5
  integer :: step
  real :: x(n)
  x = [(i, i = 1, n)]
  do step = 1, nsteps
    !$acc parallel loop copy(x)
    do i = 2, n
      x(i) = x(i-1)
    end do
    x = x + 1
  end do
  print *, x(n)
end program
`;

test("a ring goes with its memory, even within its own step, and Present shows it too", async (t) => {
  const page = await pasted(t, RACE_IN_EVERY_STEP);
  const ring = image(page, /^The finding is at/);
  await button(page, /^Show x/).click();
  await ring.waitFor();
  assert.equal(await slider(page, "Playhead").inputValue(), "1");
  await button(page, /^Back$/).click();
  await button(page, /^Step$/).click();
  await shows(stage(page), "step 1 of 5");
  await shows(page.locator(".memory.device .stamp"), "empty");
  assert.equal(await ring.count(), 0);

  await button(page, /^Present$/).click();
  await button(page, "Reveal").click();
  await button(page, /^Show x/).click();
  await ring.waitFor();
});

test("Fix it for me goes a step at a time, and undo goes back one", async (t) => {
  const page = await openBug(t, "A slow heat solver");
  await button(page, "Fix it for me").click();
  const sheet = page.getByRole("dialog", { name: "Fix it for me" });
  await shows(sheet, /Step 1 of 4.*Now: wrong answer.*After: right answer, 3,000 copies/s);
  await button(page, "Apply").click();
  await shows(sheet, /Step 2 of 4.*That alone would leave 4 copies, but a wrong answer/s);
  await verdictSays(page, "slower");
  for (const next of ["Step 3", "Step 4", "Finished"]) {
    await page.keyboard.press("Enter");
    await shows(sheet, next);
  }
  await verdictSays(page, /faster.*2 copies/s);
  await button(page, "Undo").click();
  await shows(sheet, "Step 4 of 4");
});

test("compiler notes follow the rules that an example asks for, and explain themselves", async (t) => {
  const page = await openBug(t, "Flour that weighs nothing");
  await button(page, "More edits").click();
  await button(page, "Show compiler notes").click();
  await page.getByText("own compiler notes, under the standard’s rules").waitFor();
  await button(page, "implicit firstprivate(weight)").click();
  await page.getByText("no change to it comes back").waitFor();
  await button(page, "More settings").click();
  await page.getByRole("radio", { name: "nvidia" }).check();
  await button(page, "implicit reduction(+:weight)").waitFor();
});
