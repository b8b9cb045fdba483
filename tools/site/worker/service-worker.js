// Keeps one whole release of the site, and answers from it. The build puts RELEASE above this text.
//
// The page asks for each file as `name?v=VERSION`. A tab that is still open on an older release
// therefore goes on getting that release's files, such as the editor.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Other copies of the site may share this origin.
const PREFIX = `two-kitchens ${scope} `;
const CACHE = PREFIX + RELEASE.version;
// A lecturer may change this one on the host, between releases.
const EDITABLE = "lessons.txt";
const PATIENCE_MS = 3000;

/** A file that does not match its hash, as in the middle of an upload, fails the whole release. */
async function install() {
  const files = Object.entries(RELEASE.hashes);
  const requests = files.map(([name, integrity]) => new Request(`${name}?v=${RELEASE.version}`, name === EDITABLE ? {} : { integrity }));
  await (await caches.open(CACHE)).addAll(requests);
}

/** Names come oldest first, and any after this one are of a release that is on its way in. */
async function dropOlderReleases() {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter((tab) => tab.url.startsWith(scope)).length > 1) return;
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  await Promise.all(names.slice(0, Math.max(0, names.indexOf(CACHE))).map((name) => caches.delete(name)));
}

/** Keeps the host's text in place of the release's, unless that may belong to a newer release. */
async function refreshEditable() {
  if (worker.registration.installing || worker.registration.waiting) return;
  const address = `${EDITABLE}?v=${RELEASE.version}`;
  const reply = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) });
  if (reply.ok) await (await caches.open(CACHE)).put(address, reply);
}

/** @param {Request} request @param {string} name @param {string} version */
async function answer(request, name, version) {
  // With no network, or a slow one, the text that is kept will do.
  if (name === EDITABLE && version === RELEASE.version) await refreshEditable().catch(() => {});
  const kept = await caches.match(`${name}?v=${version}`, { cacheName: PREFIX + version, ignoreVary: true });
  // A host may redirect index.html to its folder, and a browser refuses a page that says so.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderReleases().then(() => worker.clients.claim())));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const name = (url.origin + url.pathname).replace(scope, "") || "index.html";
  if (event.request.method !== "GET" || !Object.hasOwn(RELEASE.hashes, name)) return;
  const asked = event.request.mode === "navigate" ? null : url.searchParams.get("v");
  event.respondWith(answer(event.request, name, asked ?? RELEASE.version));
});
