// Registers the service worker, and tells the page when the site is kept and when an update waits.

/** @param {"kept" | "update"} flag */
function raise(flag) {
  document.documentElement.dataset[flag] = "";
  dispatchEvent(new Event("two-kitchens-offline"));
}

/** Chromium sends a download past the service worker, but not a fetch. @param {MouseEvent} event */
async function downloadKept(event) {
  const link = event.target instanceof Element && event.target.closest(".offline a");
  if (!(link instanceof HTMLAnchorElement) || link.protocol === "blob:") return;
  event.preventDefault();
  link.href = URL.createObjectURL(await (await fetch(link.href)).blob());
  link.click();
}

/** @param {string} address */
export async function keepOffline(address) {
  const workers = navigator.serviceWorker;
  const registration = await workers.register(address);
  workers.ready.then(() => {
    raise("kept");
    addEventListener("click", downloadKept);
  });

  const offer = () => registration.waiting && workers.controller && raise("update");
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();

  addEventListener("two-kitchens-update", () => {
    // Another tab may have let the new version in already.
    if (!registration.waiting) return location.reload();
    workers.addEventListener("controllerchange", () => location.reload());
    registration.waiting.postMessage("take over");
  });
}
