// Starts the page, and gives it what it fetches later.

import { compile } from "./modules.js";
import { keepOffline } from "./offline.js";
import { isFirstVisit, openEarly } from "./opening.js";
import { startWorker, supplyWorkers } from "./workers.js";

const { engine = "", opening, editor = "", lessons = "", keeper } = document.currentScript?.dataset ?? {};

/** The editor is most of the page's JavaScript, and many visitors never press Edit.
 * @param {Parameters<typeof twoKitchensEditor.create>} parts */
async function openEditor(...parts) {
  if (!("twoKitchensEditor" in globalThis)) {
    await new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src: editor, onload, onerror }));
    });
  }
  return twoKitchensEditor.create(...parts);
}

const fetchLessons = () => fetch(lessons).then((reply) => (reply.ok ? reply.text() : Promise.reject(reply.status)));

async function start() {
  const hasBody = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  try {
    if (opening && isFirstVisit()) {
      await openEarly(opening, engine, hasBody);
    } else {
      const [module, glue] = [await compile(engine), bindings()];
      const [instance] = await Promise.all([WebAssembly.instantiate(module, glue.imports()), hasBody]);
      supplyWorkers({ module, isWhole: true });
      glue.adopt(instance);
    }
  } catch (error) {
    await hasBody;
    return document.body.replaceChildren(`Two Kitchens could not start in this browser: ${error}`);
  }
  // Plain HTTP, a private window or blocked storage allow no service worker, and the page needs none.
  if (keeper && self === top) keepOffline(keeper).catch(() => {});
}

Object.assign(globalThis, { twoKitchensWorker: startWorker, twoKitchensOpenEditor: openEditor, twoKitchensLessons: fetchLessons });
if (!("tooOld" in document.documentElement.dataset)) start();
