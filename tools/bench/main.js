// Measures speed in one Chromium. Usage: main.js [solver] [kernels | held-out | a file in programs/]
// [response] [opening] [keystroke] [features] [endurance] [growth]

import { cpus } from "node:os";
import { launchChromium } from "../site/chromium.js";
import { serve } from "../site/server.js";
import { benchEndurance } from "./endurance.js";
import { benchFeatures } from "./features.js";
import { benchGrowth } from "./growth.js";
import { benchKernels } from "./kernels.js";
import { benchKeystroke } from "./keystroke.js";
import { benchOpening } from "./opening.js";
import { benchResponse } from "./response.js";
import { benchSolver } from "./solver.js";

const wanted = (/** @type {string} */ part) => process.argv.length < 3 || process.argv.includes(part);
const [browser, server] = await Promise.all([launchChromium(), serve()]);
try {
  console.log(`Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0].model}\n`);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  // Any address on the site will do, as long as the page itself is not running there.
  await page.goto(`${server.url}page.css`);
  if (wanted("opening")) await benchOpening(browser, server.url);
  if (wanted("solver")) await benchSolver(page);
  const named = process.argv.slice(2).filter((part) => part.includes(".") || part === "held-out");
  if (wanted("kernels") || named.length > 0) await benchKernels(page, new RegExp(named.join("|")));
  if (wanted("response")) await benchResponse(page, server.url);
  if (wanted("keystroke")) await benchKeystroke(page, server.url);
  if (wanted("features")) await benchFeatures(browser, server.url);
  if (wanted("endurance")) await benchEndurance(page, server.url);
  if (wanted("growth")) await benchGrowth();
} finally {
  await browser.close();
  server.close();
}
