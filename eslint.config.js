import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", ".tools"] },
  js.configs.recommended,
  // Tests and benchmarks run in Node, and hand functions to the browser.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["tools/site/boot/*.js"], languageOptions: { globals: { bindings: "readonly", BUILD: "readonly", twoKitchensEditor: "readonly" } } },
  { files: ["tools/site/check.js"], languageOptions: { ecmaVersion: 5, sourceType: "script", globals: { Uint8Array: "readonly" } } },
  { files: ["tools/site/worker/*.js"], languageOptions: { globals: { RELEASE: "readonly" } } },
];
