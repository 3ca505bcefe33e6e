// sources.js - The list of streams and tables, with their columns.

import { byId, element, setChildren } from "./dom.js";
import { quoteName } from "./sql.js";

const MOST_OPEN_AT_FIRST = 6;

function drawColumn({ name, type, isKey }) {
  const mark = isKey ? element("span", { class: "pill" }, "key") : null;
  const typeLabel = element("span", { class: "dim", title: type }, type);
  return element("li", {}, element("span", { title: name }, name), mark, typeLabel);
}

function drawSource(source, isOpen, onRun) {
  const { name, topic, valueFormat, window, columns } = source;
  const facts = [window && `${window.toLowerCase()} windows`, `${valueFormat} in topic ${topic}`];
  const watch = () => onRun(`SELECT * FROM ${quoteName(name)} EMIT CHANGES;`);
  const details = element(
    "details",
    { open: isOpen && !source.isBuiltIn ? "" : null },
    element("summary", { title: name }, name),
    element("ul", { class: "columns" }, ...columns.map(drawColumn)),
    element("p", { class: "dim" }, facts.filter(Boolean).join(", ")),
  );
  const attributes = { class: "quiet", "aria-label": `Watch ${name}`, onclick: watch };
  return element("li", { class: "source" }, details, element("button", attributes, "Watch"));
}

export class SourceList {
  #onRun;
  #items = new Map(); // By the whole definition, so that one that changes is drawn again.

  constructor({ onRun }) {
    this.#onRun = onRun;
  }

  update(sources) {
    const isOpen = sources.length <= MOST_OPEN_AT_FIRST;
    const items = new Map();
    const streams = [];
    const tables = [];
    for (const source of sources.toSorted((a, b) => a.name.localeCompare(b.name))) {
      const definition = JSON.stringify(source);
      const item = this.#items.get(definition) ?? drawSource(source, isOpen, this.#onRun);
      items.set(definition, item);
      (source.isTable ? tables : streams).push(item);
    }
    this.#items = items;
    setChildren(byId("streams"), streams);
    setChildren(byId("tables"), tables);
  }
}
