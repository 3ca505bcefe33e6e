// queries.js - The table of queries: their states, figures, errors and buttons.

import { byId, element, setChildren, setText } from "./dom.js";
import { formatBytes, formatCount, formatTime } from "./format.js";
import { Rate } from "./rate.js";
import { quoteName } from "./sql.js";

const TONES = { RUNNING: "good", PAUSED: "warning", ERROR: "bad" };

const RATES = [
  { name: "recordsIn", heading: "In/s", hint: "Records read in a second" },
  { name: "recordsOut", heading: "Out/s", hint: "Rows given in a second" },
];

// Each is a column. One that `isLoss` stands out unless it is zero.
const FIGURES = [
  { name: "recordsIn", heading: "In", hint: "Records read" },
  { name: "recordsOut", heading: "Out", hint: "Rows given" },
  { name: "lag", heading: "Lag", hint: "Records that wait to be read" },
  { name: "lateRecords", heading: "Late", hint: "Records whose windows had closed", isLoss: true },
  { name: "openWindows", heading: "Windows", hint: "Open windows, of all keys" },
  { name: "stateBytes", heading: "Memory", hint: "State in memory", format: formatBytes },
];

// These are rare, so each is named under its query, and only if it is not zero.
const TROUBLES = {
  unreadableRecords: "Unreadable records",
  keylessRecords: "Records with a NULL key",
  recordsTooFarAhead: "Records too far ahead",
  rowErrors: "Failed expressions",
  restarts: "Restarts",
};

function drawHead() {
  const heading = (text, attributes = {}) => element("th", { scope: "col", ...attributes }, text);
  const figureHeading = (text, title) => heading(text, { class: "figure", title });
  const row = element(
    "tr",
    {},
    heading("Query"),
    heading("State"),
    ...[...RATES, ...FIGURES].map((figure) => figureHeading(figure.heading, figure.hint)),
    heading("", { "aria-label": "Actions" }),
  );
  return element("thead", {}, row);
}

function drawFigure({ heading }, content = null) {
  return element("td", { class: "figure", "data-heading": heading }, content);
}

function confirmTermination({ id, sink }) {
  const dialog = byId("confirmation");
  byId("question").textContent = `Terminate ${id}?`;
  byId("consequence").textContent = sink
    ? `It will no longer write to ${sink}, and cannot be resumed.`
    : "Its client will get no more rows.";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** A row of figures, and under it one for the query's troubles and its SQL. */
class QueryRows {
  #query;
  #state = element("span");
  #rates = RATES.map(() => new Rate());
  #figures = FIGURES.map((figure) => drawFigure(figure));
  #pauseButton = element("button", { class: "pause", onclick: () => this.#togglePause() });
  #troubles = element("p", { class: "troubles" });
  #failures = element("p", { class: "failures" });
  #sql = element("pre", { hidden: "" });
  #onRun;

  constructor(query, onRun) {
    this.#onRun = onRun;
    const name = { class: "name", "aria-expanded": "false", title: query.id };
    const onclick = (event) => this.#toggleSql(event.currentTarget);
    const terminate = { class: "terminate", onclick: () => this.#terminate() };
    const actions = [
      query.sink ? this.#pauseButton : null,
      element("button", terminate, "Terminate"),
    ];
    const figures = element(
      "tr",
      {},
      element("th", { scope: "row" }, element("button", { ...name, onclick }, query.id)),
      element("td", {}, this.#state),
      ...RATES.map((rate, index) => drawFigure(rate, this.#rates[index].node)),
      ...this.#figures,
      element("td", { class: "actions" }, ...actions),
    );
    const notes = { class: "notes", colspan: figures.children.length };
    const under = element("td", notes, this.#troubles, this.#failures, this.#sql);
    this.node = element("tbody", { "data-query": query.id }, figures, element("tr", {}, under));
  }

  update(query, timeMs) {
    this.#query = query;
    this.#state.className = `pill ${TONES[query.state]}`;
    setText(this.#state, query.state.toLowerCase());
    setText(this.#pauseButton, query.state === "PAUSED" ? "Resume" : "Pause");
    setText(this.#sql, query.sql);
    for (const [index, { name }] of RATES.entries()) {
      this.#rates[index].update(query.figures[name], timeMs);
    }
    for (const [index, { name, format = formatCount, isLoss = false }] of FIGURES.entries()) {
      const figure = query.figures[name];
      setText(this.#figures[index], figure === null ? "–" : format(figure));
      this.#figures[index].classList.toggle("loss", isLoss && figure > 0);
    }
    this.#showTroubles(query);
  }

  #showTroubles({ figures, failures }) {
    const troubles = Object.entries(TROUBLES)
      .filter(([name]) => figures[name] > 0)
      .map(([name, label]) => `${label}: ${formatCount(figures[name])}`);
    setText(this.#troubles, troubles.join(" · "));
    const latest = new Map(failures.map(({ message, timeMs }) => [message, timeMs]));
    const lines = [...latest].map(([message, timeMs]) => `${formatTime(timeMs)} UTC  ${message}`);
    setText(this.#failures, lines.join("\n"));
  }

  #toggleSql(button) {
    this.#sql.hidden = !this.#sql.hidden;
    button.setAttribute("aria-expanded", String(!this.#sql.hidden));
  }

  #togglePause() {
    const verb = this.#query.state === "PAUSED" ? "RESUME" : "PAUSE";
    this.#onRun(`${verb} ${quoteName(this.#query.id)};`);
  }

  async #terminate() {
    if (await confirmTermination(this.#query)) {
      this.#onRun(`TERMINATE ${quoteName(this.#query.id)};`);
    }
  }
}

export class QueryTable {
  #table = byId("queries");
  #head = drawHead();
  #rows = new Map();
  #onRun;

  constructor({ onRun }) {
    this.#onRun = onRun;
  }

  update(queries) {
    const timeMs = performance.now();
    const shown = new Map();
    for (const query of queries) {
      const rows = this.#rows.get(query.id) ?? new QueryRows(query, this.#onRun);
      rows.update(query, timeMs);
      shown.set(query.id, rows);
    }
    this.#rows = shown;
    setChildren(this.#table, [this.#head, ...[...shown.values()].map((rows) => rows.node)]);
    this.#table.hidden = shown.size === 0;
    byId("no-queries").hidden = shown.size > 0;
  }
}
