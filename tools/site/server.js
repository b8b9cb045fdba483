// Serves dist/ to this machine only, gzipped as a real host would.

import { once } from "node:events";
import { readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";

export const DIST = new URL("../../dist/", import.meta.url);

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

// A sandboxed frame has no origin, so it needs the second. GitHub Pages sends it too.
const HEADERS = { "cache-control": "no-cache", "access-control-allow-origin": "*" };

/** The last of each file, since packing takes longer than sending. @type {Map<string, { body: Buffer, packed: Promise<Buffer> }>} */
const lately = new Map();

/** @param {string} name @param {Buffer} body */
function packed(name, body) {
  if (!lately.get(name)?.body.equals(body)) lately.set(name, { body, packed: promisify(gzip)(body) });
  return lately.get(name)?.packed;
}

/** The file that a request names, if there is one. @param {string} url @param {string} base @param {URL} folder */
async function find(url, base, folder) {
  const path = url.split("?")[0];
  const wanted = path === base ? `${base}index.html` : path;
  const name = (await readdir(folder)).find((name) => base + name === wanted);
  return name ? { name, body: await readFile(new URL(name, folder)) } : undefined;
}

/** Port 0 takes any free one. `base` is the path that the site appears under. */
export async function serve({ port = 0, base = "/", folder = DIST } = {}) {
  const server = createServer(async (request, response) => {
    // dist/ is missing for a moment during a rebuild.
    const file = await find(request.url ?? "", base, folder).catch(() => undefined);
    if (!file) return void response.writeHead(404).end("Not found");
    const headers = { "content-type": TYPES[extname(file.name)], vary: "accept-encoding", ...HEADERS };
    if (!request.headers["accept-encoding"]?.includes("gzip")) return void response.writeHead(200, headers).end(file.body);
    response.writeHead(200, { ...headers, "content-encoding": "gzip" }).end(await packed(file.name, file.body));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}${base}`, close: () => void server.close() };
}
