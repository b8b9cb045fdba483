// Starts the machine's own Firefox. Playwright drives only its own patched build, so this is Puppeteer.

import { launch } from "puppeteer-core";
import { findBrowser } from "./browsers.js";

export const launchFirefox = () => launch({ browser: "firefox", executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]) });
