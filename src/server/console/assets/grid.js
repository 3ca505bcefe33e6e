// grid.js - A table of the latest rows of a result. With key columns, a row changes in place.

import { element, setChildren } from "./dom.js";
import { counted, formatClock, formatCount, formatTime } from "./format.js";
import { cellText } from "./rows.js";

const MOST_ROWS = 1000;
const MOST_CHARACTERS = 4_000_000;
const TIME_COLUMNS = new Set(["ROWTIME", "WINDOWSTART", "WINDOWEND"]);

function drawHeading({ name, type, isNumber }) {
  const attributes = { scope: "col", class: isNumber ? "figure" : null };
  return element("th", attributes, name, type ? element("small", {}, type) : null);
}

function drawCell(cell, { name, isNumber }) {
  const node = element("td", { class: isNumber ? "figure" : null }, cellText(cell));
  if (cell === "null") {
    node.classList.add("null");
  } else if (isNumber && TIME_COLUMNS.has(name)) {
    node.dataset.clock = formatClock(Number(cell));
    node.title = `${formatTime(Number(cell))} UTC`;
  }
  return node;
}

export class Grid {
  #columns;
  #keyColumns;
  #body = element("tbody");
  #rows = new Map(); // By key, oldest first. A row has no `node` until it is drawn.
  #characters = 0;
  #changeCount = 0;
  #droppedCount = 0;

  constructor(columns, keyColumns = null) {
    this.#columns = columns;
    this.#keyColumns = keyColumns;
    const head = element("thead", {}, element("tr", {}, ...columns.map(drawHeading)));
    const table = element("table", { class: "grid" }, head, this.#body);
    this.node = element("div", { class: "scroller", tabindex: 0 }, table);
  }

  put({ cells, isDeleted }) {
    this.#changeCount++;
    const key = this.#keyColumns?.map((index) => cells[index]).join() ?? this.#changeCount;
    if (isDeleted && this.#keyColumns) {
      this.#remove(key);
      return;
    }
    const replaced = this.#rows.get(key);
    const size = cells.reduce((sum, cell) => sum + cell.length, 0);
    const isUpdate = Boolean(replaced?.node || replaced?.isUpdate);
    this.#characters += size - (replaced?.size ?? 0);
    this.#rows.set(key, { cells, size, isDeleted, isUpdate, node: null });
    while (this.#isOverfull()) {
      this.#remove(this.#rows.keys().next().value);
      this.#droppedCount++;
    }
  }

  get summary() {
    const count = this.#rows.size;
    if (this.#droppedCount === 0) return counted(count, "row");
    if (this.#keyColumns) return `latest ${counted(count, "row")}`;
    return `latest ${formatCount(count)} of ${counted(this.#changeCount, "row")}`;
  }

  /** With `followsEnd`, a reader who is at the last row stays at the last row. */
  draw({ followsEnd = false } = {}) {
    const { scrollTop, scrollHeight, clientHeight } = this.node;
    const wasAtEnd = scrollHeight - scrollTop - clientHeight < 2;
    const nodes = [...this.#rows.values()].map((row) => (row.node ??= this.#drawRow(row)));
    setChildren(this.#body, nodes);
    if (followsEnd && wasAtEnd) this.node.scrollTop = this.node.scrollHeight;
  }

  #isOverfull() {
    const count = this.#rows.size;
    return count > MOST_ROWS || (count > 1 && this.#characters > MOST_CHARACTERS);
  }

  #remove(key) {
    this.#characters -= this.#rows.get(key)?.size ?? 0;
    this.#rows.delete(key);
  }

  #drawRow({ cells, isDeleted, isUpdate }) {
    const row = element("tr", { title: isDeleted ? "Deleted" : null });
    row.append(...cells.map((cell, index) => drawCell(cell, this.#columns[index])));
    row.classList.toggle("deleted", isDeleted);
    row.classList.toggle("updated", isUpdate);
    return row;
  }
}
