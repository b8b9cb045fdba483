// Fetches the page's WebAssembly, and moves a running page from one instance of it to another.

const PAGE_BYTES = 65536;
const TYPE = "application/wasm";

/** @param {string} address @param {string} [integrity] */
export async function compile(address, integrity) {
  const reply = await fetch(address, { integrity });
  if (!reply.ok) throw new Error(`the server answered ${reply.status} for ${address}`);
  // Streaming insists on the type, which a host may not know. And a module is named by its address,
  // which in the single file is megabytes long.
  const isFit = reply.headers.get("content-type") === TYPE && !address.startsWith("data:");
  return WebAssembly.compileStreaming(isFit ? reply : new Response(reply.body, { headers: { "content-type": TYPE } }));
}

/** Between calls the stack is empty, so an instance's whole state is its memory past the constants,
 * and the JavaScript values that it holds. Both must be of one build, so that addresses agree.
 * @param {WebAssembly.Exports} from @param {WebAssembly.Exports} to */
export function moveState(from, to) {
  const [oldMemory, memory] = [from, to].map((it) => /** @type {WebAssembly.Memory} */ (it.memory));
  memory.grow((oldMemory.buffer.byteLength - memory.buffer.byteLength) / PAGE_BYTES);
  new Uint8Array(memory.buffer).set(new Uint8Array(oldMemory.buffer, BUILD.stateAt), BUILD.stateAt);

  const [oldValues, values] = [from, to].map((it) => /** @type {WebAssembly.Table} */ (it.__wbindgen_externrefs));
  values.grow(oldValues.length - values.length);
  for (let index = 0; index < values.length; index++) values.set(index, oldValues.get(index));
}
