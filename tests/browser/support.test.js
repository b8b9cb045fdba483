// Holds the built site to MDN's compatibility data, for the oldest browsers that it supports.
// The build itself checks the scripts' syntax and the module's instructions.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { OLDEST } from "../../tools/site/browsers.js";
import { DIST } from "../../tools/site/server.js";
import { shows, visit } from "./site.js";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const built = (name) => readFileSync(new URL(name, DIST), "utf8");

/** A browser that lacks one of these has no use for it, or is only a little plainer or slower. */
const HARMLESS_STYLES = ["page", "property", "text-wrap", "cursor", "resize", "scrollbar-width", "forced-color-adjust", "overflow-anchor", "-webkit-tap-highlight-color", "-webkit-text-size-adjust"];
/** The code tests for these first, or has a name of its own that is the same. */
const GUARDED_NAMES = {
  "page.js": ["adopt"],
  "service-worker.js": [],
  "editor.js": ["EditContext", "Segmenter", "move", "sync"],
};

/** Whether every oldest browser has it, if need be under one of these prefixes. */
function isEverywhere({ __compat }, prefixes = []) {
  return Object.entries(OLDEST).every(([browser, oldest]) =>
    [__compat.support[browser]].flat().some((it) => {
      const [added, removed] = [it.version_added, it.version_removed].map((version) => parseFloat(String(version).replace("≤", "")));
      return !it.flags && !it.alternative_name && (!it.prefix || prefixes.includes(it.prefix)) && added <= Number(oldest) && !(removed <= Number(oldest));
    }),
  );
}

const own = (group, name) => (Object.hasOwn(group, name) && group[name].__compat ? group[name] : undefined);
const matches = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), (it) => it[1]))];

function lackingStyles(css) {
  const lacking = new Set();
  const declarations = [...css.matchAll(/([{;])([a-z-]+):([^;{}]+)(?=[;}])/g)];
  for (const [index, [, before, property, value]] of declarations.entries()) {
    const hasFallback = before === ";" && declarations[index - 1][2] === property;
    const feature = own(data.css.properties, property);
    if (!feature || HARMLESS_STYLES.includes(property)) continue;
    const prefixes = css.includes(`-webkit-${property}:${value}`) ? ["-webkit-"] : [];
    const word = value.match(/[a-z-]+/g)?.find((it) => own(feature, it) && !isEverywhere(feature[it], prefixes));
    if (!isEverywhere(feature, prefixes)) lacking.add(property);
    else if (word && !hasFallback && prefixes.length === 0) lacking.add(`${property}: ${word}`);
  }
  const { selectors, types, "at-rules": rules } = data.css;
  const named = [
    [/:([a-z][a-z-]*)(?=[^;{}]*\{)/g, [selectors]],
    [/@([a-z-]+)/g, [rules]],
    [/([a-z-]+)\(/g, [types, types.color, types.image]],
  ];
  for (const [pattern, groups] of named) {
    for (const name of matches(css, pattern)) {
      const isLacking = groups.some((group) => own(group, name) && !isEverywhere(group[name]));
      if (isLacking && !HARMLESS_STYLES.includes(name)) lacking.add(name);
    }
  }
  return [...lacking];
}

/** Other interfaces have members with such everyday names that any script would seem to use them. */
const COMMON = /^(Window|Document|Node|Element|HTML\w*Element|Navigator|Canvas\w+|(Mouse|Pointer|Keyboard|Input|Fetch)?Event|URL|Response|Blob|Abort\w+|Worker|ServiceWorker\w*)$/;

/** The names that a script calls and that some browser has on no common interface. */
function lackingNames(script) {
  const common = Object.entries(data.api).filter(([name]) => COMMON.test(name));
  const interfaces = [data.api, ...common.map(([, it]) => it), ...[data.javascript.builtins, data.webassembly.api].flatMap(Object.values)];
  return matches(script, /(?:\.(?=\w+\()|new )([A-Za-z]{4,})\b/g).filter((name) => {
    const features = interfaces.flatMap((it) => own(it, name) ?? own(it, `${name}_static`) ?? []);
    return features.length > 0 && !features.some((it) => isEverywhere(it));
  });
}

test("the style sheet uses nothing that a supported browser lacks", () => {
  assert.deepEqual(lackingStyles("a:popover-open{field-sizing:content;color:light-dark(red,blue);gap:0}"), ["field-sizing", "popover-open", "light-dark"]);
  assert.deepEqual(lackingStyles(built("page.css")), []);
});

test("the scripts, and so the page's Rust, call nothing that a supported browser lacks", () => {
  assert.deepEqual(lackingNames("Promise.withResolvers(); it.showPopover(); it.showModal()"), ["withResolvers", "showPopover"]);
  const lacking = Object.entries(GUARDED_NAMES).map(([file, guarded]) => [file, lackingNames(built(file)).filter((it) => !guarded.includes(it))]);
  assert.deepEqual(lacking.filter(([, names]) => names.length > 0).join(" "), "");
});

const OLD_BROWSERS = {
  "no SIMD": [() => (WebAssembly.validate = () => false), "too old"],
  "no :has()": [() => (CSS.supports = (test) => !test.includes(":has")), "too old"],
  "WebAssembly turned off": [() => delete window.WebAssembly, "turned off"],
};

for (const [name, [age, words]] of Object.entries(OLD_BROWSERS)) {
  for (const url of [undefined, new URL("two-kitchens.html", DIST).href]) {
    test(`a browser with ${name} is told so${url ? ", by the single file too" : ", and fetches no module"}`, async (t) => {
      const asked = [];
      const before = (page) => page.on("request", (it) => asked.push(it.url())).addInitScript(age);
      await shows((await visit(t, { url, before })).getByRole("alert"), words);
      assert.deepEqual(asked.filter((it) => it.includes(".wasm")), []);
    });
  }
}

test("the message comes even if the page's own script cannot be parsed", async (t) => {
  const before = async (page) => {
    await page.addInitScript(() => delete window.CSS);
    await page.route(/page\.js/, (route) => route.fulfill({ contentType: "text/javascript", body: "let let" }));
  };
  await shows((await visit(t, { before, expected: /SyntaxError/ })).getByRole("alert"), "Safari or iOS 16.4");
});
