// Builds dist/: the static site, and the same page as one file. Usage: build.js [--quick]

import { buildSync, transformSync } from "esbuild";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { TARGETS } from "./browsers.js";
import { openingOf } from "./opening/main.js";
import { integrity, release } from "./release.js";

const TARGET = "wasm32-unknown-unknown";
const SINGLE_FILE = "two-kitchens.html";
const MINIFIED = { minify: true, target: TARGETS };

/** @param {string} program @param {string[]} args */
const run = (program, args) => execFileSync(program, args, { stdio: "inherit" });

/** @param {string} path */
const text = (path) => readFileSync(path, "utf8");

/** Hidden files, such as an editor's, are left out. @param {string} folder */
const filesIn = (folder) => readdirSync(folder).filter((name) => !name.startsWith(".")).sort();

/** @param {"web" | "quick"} profile */
function compile(profile) {
  run("cargo", ["build", "--target-dir", "target", "--target", TARGET, "--profile", profile, "--features", "page", "--bin", "page"]);
  const built = `target/${TARGET}/${profile}`;
  const strip = profile === "web" ? ["--remove-name-section", "--remove-producers-section"] : [];
  const options = ["--target", "no-modules", "--no-typescript", "--out-dir", `${built}/bound`, ...strip];
  run("wasm-bindgen", [...options, `${built}/page.wasm`]);
  return { bindings: wrapped(text(`${built}/bound/page.js`)), wasm: readFileSync(`${built}/bound/page_bg.wasm`) };
}

/** wasm-bindgen's glue, as the function that `boot/globals.d.ts` describes. @param {string} glue */
function wrapped(glue) {
  const opened = glue.replace("{ initSync }", "{ initSync, imports: __wbg_get_imports, adopt: __wbg_finalize_init }");
  if (opened === glue) throw new Error("wasm-bindgen's glue has changed its form.");
  return transformSync(`function bindings() {\n${opened}\nreturn wasm_bindgen;\n}`, MINIFIED).code;
}

function bundleEditor() {
  const banner = { js: `/* Includes CodeMirror.\n\n${text("node_modules/@codemirror/view/LICENSE")}*/` };
  return bundle("src/ui/editor/codemirror.js", { globalName: "twoKitchensEditor", banner });
}

/** A module and its imports, as a classic script. @param {string} entry @param {import("esbuild").BuildOptions} options */
function bundle(entry, options) {
  return buildSync({ entryPoints: [entry], ...MINIFIED, ...options, bundle: true, write: false }).outputFiles[0].text;
}

/** Every sheet in static/style, by name, which puts base.css first. Prefixes are added for older browsers. */
function styles() {
  const names = filesIn("static/style");
  const all = names.map((name) => text(`static/style/${name}`)).join("\n");
  // Charts read their colours as `#rrggbb`, which a full minify would shorten.
  return transformSync(all, { loader: "css", target: TARGETS, minifyWhitespace: true }).code;
}

/** Every file in static/lessons, each under a line that names it. */
function bundleLessons() {
  const names = filesIn("static/lessons");
  return names.map((name) => `==== ${name}\n${text(`static/lessons/${name}`).trimEnd()}\n`).join("");
}

/** @param {string} name One of index.html's scripts. */
const tag = (name) => new RegExp(`<script src="${name}"[^>]*></script>`);

/** The page as one file. It has all of its module at once, so it needs no opening. @param {import("./release.js").Files} files */
function inline(files) {
  const address = (/** @type {string} */ type, /** @type {string} */ name) => `data:${type};base64,${Buffer.from(files[name]).toString("base64")}`;
  const [engine, editor] = [address("application/wasm", "page.wasm"), address("text/javascript", "editor.js")];
  const parts = `data-engine="${engine}" data-editor="${editor}" data-lessons="${address("text/plain", "lessons.txt")}"`;
  return String(files["index.html"])
    .replace(/<link rel="stylesheet".*>/, () => `<style>\n${files["page.css"]}</style>`)
    .replace(tag("check.js"), () => `<script>\n${files["check.js"]}</script>`)
    .replace(tag("page.js"), () => `<script ${parts}>\n${files["page.js"]}</script>`);
}

/** Prints their sizes, and then the sum. @param {import("./release.js").Files} files @param {string} sum */
function report(files, sum) {
  const sizes = Object.entries(files).map(([name, it]) => ({ name: `dist/${name}`, bytes: gzipSync(it, { level: 9 }).length }));
  for (const { name, bytes } of [...sizes, { name: sum, bytes: sizes.reduce((total, it) => total + it.bytes, 0) }]) {
    console.log(`${name.padEnd(26)}${(bytes / 1000).toFixed(1).padStart(8)} kB gzipped`);
  }
}

const { quick } = parseArgs({ options: { quick: { type: "boolean" } } }).values;
const { bindings, wasm } = compile(quick ? "quick" : "web");
const opening = quick ? undefined : await openingOf(bindings, wasm, `target/${TARGET}/web/opening.wasm`);
const BUILD = JSON.stringify(opening ? { opening: integrity(opening.module), whole: integrity(wasm), stateAt: opening.stateAt } : {});
const first = {
  "index.html": opening ? text("index.html") : text("index.html").replace(/ data-opening="\S+"/, ""),
  "check.js": text("tools/site/check.js"),
  "page.css": styles(),
  "page.js": `(() => {\n${bindings}${bundle("tools/site/boot/main.js", { define: { BUILD } })}})();\n`,
  ...(opening && { "opening.wasm": opening.module }),
};
const later = { "page.wasm": wasm, "editor.js": bundleEditor(), "lessons.txt": bundleLessons() };
const rest = { ...later, [SINGLE_FILE]: inline({ ...first, ...later }) };

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const [name, content] of Object.entries(release({ ...first, ...rest }))) {
  writeFileSync(`dist/${name}`, content);
}

if (!quick) {
  report(first, "before the first verdict");
  report(rest, "after it");
}
