// Starts the machine's own Chromium, for the browser tests and the benchmark.

import { chromium } from "playwright-core";
import { findBrowser } from "./browsers.js";

export const launchChromium = () => chromium.launch({ executablePath: findBrowser("CHROMIUM", ["chromium"]), args: ["--disable-quic"] });
