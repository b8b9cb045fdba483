// CodeMirror, wired to the page. The page holds the text, the undo history and all knowledge of
// the languages: see bridge.rs. This is bundled on its own, and loaded when Edit is first pressed.

import { acceptCompletion, autocompletion, snippet } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, highlightActiveLine, highlightSpecialChars, hoverTooltip, keymap, lineNumbers, placeholder, showPanel } from "@codemirror/view";

/**
 * @typedef {object} Host
 * @property {(text: string, continues: boolean) => void} typed
 * @property {(text: string) => void} pastedOver
 * @property {(back: boolean) => void} step Undo, or redo.
 * @property {() => Uint32Array} colours The start, end and class of each stretch.
 * @property {(before: string) => string[]} completions The words, suffix and meaning of each.
 * @property {(before: string, after: string) => string[]} explanation Words and meaning, or nothing.
 * @property {() => void} free
 */
/** @typedef {import("@codemirror/view").ViewUpdate} ViewUpdate */
/** @typedef {import("@codemirror/view").DecorationSet} DecorationSet */

/** In the order of TokenClass. */
const MARKS = ["keyword", "literal", "comment", "directive"].map((name) => Decoration.mark({ class: name }));
/** Typing with no pause this long is undone as one. */
const RUN_MS = 1000;
/** Enough to reach the start of a continued directive. */
const CONTEXT_LETTERS = 2000;

const fromPage = Annotation.define();
/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const recolour = StateEffect.define();

const colours = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((it) => it.is(recolour))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Old colours follow their text until a pause, which is longer for a longer file. @param {Host} host */
const colouring = (host) =>
  ViewPlugin.define((view) => {
    const paint = () => {
      const found = host.colours();
      const marks = [];
      for (let at = 0; at < found.length; at += 3) {
        const end = Math.min(found[at + 1], view.state.doc.length);
        if (found[at] < end) marks.push(MARKS[found[at + 2]].range(found[at], end));
      }
      view.dispatch({ effects: recolour.of(Decoration.set(marks, true)) });
    };
    let timer = setTimeout(paint);
    return {
      update({ docChanged, transactions, state }) {
        if (!docChanged && !transactions.some((it) => it.annotation(fromPage))) return;
        clearTimeout(timer);
        timer = setTimeout(paint, 30 + state.doc.length / 300);
      },
      destroy: () => clearTimeout(timer),
    };
  });

/** @param {Host} host */
function reporting(host) {
  let typedAt = -Infinity;
  return EditorView.updateListener.of(({ transactions, changes, startState, state, docChanged, selectionSet }) => {
    const isOwn = docChanged && !transactions.some((it) => it.annotation(fromPage));
    const continues = performance.now() - typedAt < RUN_MS;
    if (docChanged || selectionSet) typedAt = -Infinity;
    if (!isOwn) return;
    let [kept, added] = ["", ""];
    changes.iterChanges((_, __, ___, ____, text) => (added += text));
    // A phone's keyboard pastes by typing many lines at once.
    const isPaste = transactions.some((it) => it.isUserEvent("input.paste")) || added.trim().includes("\n");
    if (isPaste) changes.iterGaps((from, _, length) => (kept += startState.sliceDoc(from, from + length)));
    if (isPaste && !kept.trim()) return host.pastedOver(state.doc.toString());
    if (!isPaste && !added.includes("\n")) typedAt = performance.now();
    host.typed(state.doc.toString(), continues && !isPaste);
  });
}

/** @param {EditorState} state @param {number} at */
const before = (state, at) => state.sliceDoc(Math.max(0, at - CONTEXT_LETTERS), at);

/** @param {Host} host @returns {import("@codemirror/autocomplete").CompletionSource} */
const completing = (host) => (context) => {
  const word = context.matchBefore(/\w*/);
  if (!word || !(word.text || context.explicit || context.matchBefore(/(acc |omp |map\()/i))) return null;
  const found = host.completions(before(context.state, context.pos));
  const options = [];
  for (let at = 0; at < found.length; at += 3) {
    const [label, suffix, detail] = found.slice(at, at + 3);
    options.push({ label, detail, apply: snippet(label + suffix.replace("()", "(#{})")) });
  }
  // After a whole word, Enter must start a new line.
  const isWhole = options.some(({ label }) => label.split(" ")[0] === word.text.toLowerCase());
  return isWhole && !context.explicit ? null : { from: word.from, options };
};

/** Text, with what is between backticks as code. @param {string} text */
function prose(text) {
  const element = document.createElement("div");
  element.className = "editor-prose";
  for (const [index, piece] of text.split("`").entries()) {
    element.append(index % 2 ? Object.assign(document.createElement("code"), { textContent: piece }) : piece);
  }
  return element;
}

/** Help under the pointer, and at the cursor for those with no pointer. @param {Host} host */
function explaining(host) {
  /** @param {EditorState} state @param {number} at */
  const help = (state, at) => {
    const [words, meaning] = host.explanation(before(state, at), state.sliceDoc(at, state.doc.lineAt(at).to));
    return words ? prose(`\`${words}\`: ${meaning}`) : null;
  };
  const tooltip = hoverTooltip(({ state }, at) => {
    const [dom, word] = [help(state, at), state.wordAt(at)];
    return dom && word && { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
  });
  const panel = showPanel.of(() => {
    const dom = document.createElement("div");
    /** @param {ViewUpdate} update */
    const update = ({ state, selectionSet, docChanged }) => {
      if (selectionSet || docChanged) dom.replaceChildren(help(state, state.selection.main.head) ?? "");
    };
    return { dom, update };
  });
  return [tooltip, panel];
}

/** Tab is left to move the focus, unless a completion is waiting. @param {Host} host @param {string} name */
const extensions = (host, name) => [
  [lineNumbers(), lintGutter(), highlightSpecialChars(), highlightActiveLine(), EditorView.lineWrapping],
  placeholder("Paste a program here, in Fortran, C or CUDA.\nOne loop or one kernel is enough: the rest will be supplied."),
  EditorView.contentAttributes.of({ "aria-label": `Text of ${name}`, tabindex: "0" }),
  [colours, colouring(host), reporting(host), explaining(host), search({ top: true })],
  autocompletion({ override: [completing(host)], icons: false }),
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...searchKeymap, ...lintKeymap]),
  EditorView.domEventHandlers({
    beforeinput({ inputType }) {
      if (inputType.startsWith("history")) host.step(inputType === "historyUndo");
      return inputType.startsWith("history");
    },
  }),
];

/** The least change that turns one text into another. @param {string} old @param {string} text */
function difference(old, text) {
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/** @param {HTMLElement} parent @param {Host} host */
export function create(parent, host) {
  const view = new EditorView({ parent });
  let [shown, named] = ["", ""];
  // The list of problems takes room from the editor, and must not hide the line being typed.
  const resizing = new ResizeObserver(() => view.hasFocus && view.dispatch({ scrollIntoView: true }));
  resizing.observe(view.scrollDOM);
  return {
    /** `key` changes when it is another file. @param {string} key @param {string} name @param {string} text */
    show(key, name, text) {
      const old = view.state.doc.toString();
      if (key !== shown) {
        view.setState(EditorState.create({ doc: text, extensions: extensions(host, name) }));
        view.scrollDOM.scrollTop = 0;
      } else if (text !== old) {
        const changes = difference(old, text);
        const anchor = changes.from + (changes.insert.trim().includes("\n") ? 0 : changes.insert.length);
        view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, annotations: fromPage.of(true) });
      } else if (name !== named) {
        view.dispatch({ annotations: fromPage.of(true) });
      }
      [shown, named] = [key, name];
      view.contentDOM.setAttribute("aria-label", `Text of ${name}`);
    },
    /** @param {Uint32Array} places The start, end and severity of each. @param {string[]} messages */
    mark(places, messages) {
      const severities = /** @type {const} */ (["error", "warning", "info"]);
      const diagnostics = messages.map((message, index) => {
        const [from, to, severity] = places.subarray(3 * index);
        return { from, to, severity: severities[severity], message, renderMessage: () => prose(message) };
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    /** @param {number} position */
    reveal(position) {
      const anchor = Math.min(position, view.state.doc.length);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    destroy() {
      resizing.disconnect();
      view.destroy();
      host.free();
    },
  };
}
