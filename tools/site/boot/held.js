// Keeps the page from hearing any event for a while, and then repeats to it what the user did.
// The browser still does its own part at once: it scrolls, moves the focus and takes typing.
// Frames come too, but their time stands still, so playback waits for its pictures.

/** `path` runs from the target outwards. @typedef {{ copy: Event, path: EventTarget[], value?: string }} Deed */

const REPEATED = /^(pointer(down|move|up|cancel)|(dbl)?click|key(down|up)|input|change|paste|drop|popstate|resize)$/;
/** These would otherwise act twice, or leave the page. */
const PREVENTED = /^(click|dragover|drop)$/;

function eventTypes() {
  const types = ["focusin", "focusout", "paste", "popstate", "beforeprint", "afterprint"];
  for (const key in document.body) {
    if (key.startsWith("on") && key in HTMLElement.prototype && key !== "onerror") types.push(key.slice(2));
  }
  return types;
}

/** An event's own data cannot be read once it is over. @param {DataTransfer} data */
function lasting(data) {
  const kept = new DataTransfer();
  if (data.types.includes("text/plain")) kept.setData("text/plain", data.getData("text/plain"));
  for (const file of data.files) kept.items.add(file);
  return kept;
}

/** @param {Event} event */
function copyOf(event) {
  const copy = new /** @type {typeof Event} */ (event.constructor)(event.type, event);
  for (const name of ["clipboardData", "dataTransfer"]) {
    const data = Reflect.get(event, name);
    if (data) Object.defineProperty(copy, name, { value: lasting(data) });
  }
  return copy;
}

/** Earlier deeds may have had its target replaced. @param {Deed} deed */
function targetOf({ copy, path }) {
  const isThere = (/** @type {EventTarget} */ it) => !(it instanceof Node) || it.isConnected;
  if (isThere(path[0])) return path[0];
  if (copy instanceof KeyboardEvent) return document.activeElement;
  if (copy instanceof MouseEvent && /down|click/.test(copy.type)) return document.elementFromPoint(copy.clientX, copy.clientY);
  return path.find(isThere);
}

/** Gives the function that ends the hold. */
export function holdInput() {
  /** @type {Deed[]} */
  const deeds = [];
  /** Where each pointer that is down was pressed, since a control would have captured it. @type {Map<number, EventTarget[]>} */
  const presses = new Map();
  let isRepeating = false;

  const hold = (/** @type {Event} */ event) => {
    if (isRepeating) return;
    event.stopImmediatePropagation();
    if (PREVENTED.test(event.type)) event.preventDefault();
    if (!REPEATED.test(event.type)) return;
    let path = event.composedPath();
    if (event instanceof PointerEvent && event.type.startsWith("pointer")) {
      if (event.type === "pointerdown") presses.set(event.pointerId, path);
      const pressed = presses.get(event.pointerId);
      if (!pressed) return;
      path = pressed;
      if (/up|cancel/.test(event.type)) presses.delete(event.pointerId);
    }
    const last = deeds.at(-1);
    if (/move|resize/.test(event.type) && last?.copy.type === event.type && last.path[0] === path[0]) deeds.pop();
    const value = /input|change/.test(event.type) ? Reflect.get(path[0], "value") : undefined;
    deeds.push({ copy: copyOf(event), path, value });
  };
  const holding = new AbortController();
  for (const type of eventTypes()) addEventListener(type, hold, { capture: true, signal: holding.signal });
  const requestFrame = requestAnimationFrame;
  window.requestAnimationFrame = (callback) => requestFrame(() => callback(0));

  return async () => {
    window.requestAnimationFrame = requestFrame;
    for (let deed; (deed = deeds.shift()); ) {
      const target = targetOf(deed);
      if (deed.value !== undefined && target === deed.path[0]) Object.assign(target, { value: deed.value });
      isRepeating = true;
      target?.dispatchEvent(deed.copy);
      isRepeating = false;
      // The page draws between one event and the next.
      await new Promise((resolve) => setTimeout(resolve));
    }
    holding.abort();
  };
}
