// Stamps a site's files with a version, and adds the service worker that keeps them.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const WORKER = readFileSync(new URL("worker/service-worker.js", import.meta.url), "utf8");

/** @typedef {Record<string, string | Buffer>} Files */

/** @param {string | Buffer} content @param {"base64" | "hex"} encoding */
const hash = (content, encoding) => createHash("sha256").update(content).digest(encoding);

/** As `fetch` checks it. @param {string | Buffer} content */
export const integrity = (content) => `sha256-${hash(content, "base64")}`;

/** The version follows from every byte of the files. @param {Files} files @returns {Files} */
export function release(files) {
  const version = hash([WORKER, ...Object.values(files)].map((it) => hash(it, "hex")).join(), "hex").slice(0, 12);
  const stamp = (/** @type {string} */ whole, /** @type {string} */ name) => (name in files ? `="${name}?v=${version}"` : whole);
  const stamped = { ...files, "index.html": String(files["index.html"]).replace(/="([\w.]+)(?:\?v=\w+)?"/g, stamp) };
  const hashes = Object.fromEntries(Object.entries(stamped).map(([name, it]) => [name, integrity(it)]));
  return { ...stamped, "service-worker.js": `const RELEASE = ${JSON.stringify({ version, hashes })};\n${WORKER}` };
}
