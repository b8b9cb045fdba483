/** One use of wasm-bindgen's glue. `imports` and `adopt` are its own, which the build brings out. */
interface Engine {
  performOrder(order: Uint8Array): void;
  imports(): WebAssembly.Imports;
  /** Sends every later call to these exports, and calls their `__wbindgen_start`. */
  adopt(instance: { exports: object }): void;
}

/** The build puts this before the bundle of `main.js`. */
declare function bindings(): Engine;

/** The `integrity` of each module, and the address at which their constants end. The build writes it in. */
declare const BUILD: { opening: string; whole: string; stateAt: number };

/** What the editor's bundle defines, once it has loaded. */
declare const twoKitchensEditor: typeof import("../../../src/ui/editor/codemirror.js");
