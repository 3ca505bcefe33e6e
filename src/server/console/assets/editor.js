// editor.js - The SQL editor: a transparent textarea that lies over a coloured copy of its text.

import { byId, element, setChildren } from "./dom.js";
import { tokenize } from "./sql.js";

/** For each line, the parts of tokens that lie on it. */
function piecesByLine(sql) {
  const lines = [[]];
  for (const token of tokenize(sql)) {
    let start = token.start;
    for (const [index, text] of token.text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (text !== "") lines.at(-1).push({ kind: token.kind, text, start });
      start += text.length + 1;
    }
  }
  return lines;
}

function drawLine(pieces) {
  const spans = pieces.map(({ kind, text }) => element("span", { class: kind }, text));
  return element("div", { class: "line" }, ...spans);
}

/** An offset with no token, as where a statement ends too soon, gets a mark after the line. */
function drawFaultyLine(pieces, { offset, message }) {
  const line = drawLine(pieces);
  const index = pieces.findIndex(({ start, text }) => offset < start + text.length);
  const culprit = line.children[index] ?? line.appendChild(element("span", { class: "missing" }));
  culprit.classList.add("culprit");
  line.classList.add("faulty");
  line.append(element("div", { class: "callout" }, message));
  return line;
}

export class Editor {
  #input = byId("sql");
  #copy = byId("highlighted");
  #fault = null;
  #signatures = new WeakMap(); // What each line's element shows, so that typing redraws only one.

  constructor({ onRun }) {
    this.#input.addEventListener("input", () => this.clearFault());
    this.#input.addEventListener("pointerdown", () => this.#uncover());
    this.#input.addEventListener("keydown", (event) => {
      this.#uncover();
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        onRun();
      }
    });
    this.#draw();
  }

  get text() {
    return this.#input.value;
  }

  set text(sql) {
    this.#input.value = sql;
    this.#input.setSelectionRange(0, 0);
    this.clearFault();
  }

  /** What is selected, or else everything. */
  get rangeToRun() {
    const { selectionStart: start, selectionEnd: end } = this.#input;
    return start < end ? { start, end } : { start: 0, end: this.text.length };
  }

  /** Marks the token at `offset`, and puts the caret there. */
  showFault(offset, message) {
    const lineIndex = this.text.slice(0, offset).split("\n").length - 1;
    this.#fault = { offset, lineIndex, message };
    this.#input.setAttribute("aria-invalid", "true");
    this.#draw();
    this.#input.setSelectionRange(offset, offset);
    this.#input.focus({ preventScroll: true });
    this.#copy.querySelector(".callout").scrollIntoView({ block: "nearest" });
  }

  clearFault() {
    this.#fault = null;
    this.#input.removeAttribute("aria-invalid");
    this.#draw();
  }

  /** A fault's message lies over the lines after it, so it goes before its mark does. */
  #uncover() {
    this.#copy.querySelector(".callout")?.remove();
  }

  #draw() {
    const spare = Map.groupBy(this.#copy.children, (line) => this.#signatures.get(line));
    const lines = piecesByLine(this.text).map((pieces, index) => {
      if (index === this.#fault?.lineIndex) return drawFaultyLine(pieces, this.#fault);
      const signature = pieces.map(({ kind, text }) => `${kind} ${text}`).join("\n");
      const line = spare.get(signature)?.shift() ?? drawLine(pieces);
      this.#signatures.set(line, signature);
      return line;
    });
    setChildren(this.#copy, lines);
  }
}
