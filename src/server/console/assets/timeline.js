// timeline.js - The panel that shows one query's windows: its controls, its chart and its notes.

import { byId, element, setText, throttled } from "./dom.js";
import { counted, formatSpan } from "./format.js";
import { Chart } from "./timeline_chart.js";
import { arrangeLane, chooseRange, chooseTicks } from "./timeline_layout.js";
import { WindowFeed, hasText } from "./window_feed.js";

const MOST_LANES = 12;
const CLOSEST_ZOOM = 1 / 8;
const WIDEST_ZOOM = 32;
const PLOT_SHARE = 0.85; // Of the panel's width. The keys have the rest.
const FINAL_NOTE = "Under EMIT FINAL, a window appears when it closes.";

const compareLabels = new Intl.Collator("en", { numeric: true }).compare;

function describeRule({ kind, sizeMs, advanceMs, graceMs, calendar, isFinal }) {
  const name = kind[0] + kind.slice(1).toLowerCase();
  let shape = `${name}, ${formatSpan(sizeMs)}`;
  if (calendar) shape = `${name}, ${calendar}`;
  else if (kind === "HOPPING") shape += ` every ${formatSpan(advanceMs)}`;
  else if (kind === "SESSION") shape = `Sessions, gap ${formatSpan(sizeMs)}`;
  const grace = graceMs > 0 ? `grace ${formatSpan(graceMs)}` : "no grace";
  return `${shape}, ${grace}${isFinal ? ", EMIT FINAL" : ""}`;
}

/** Keeps the choice if it is still there. */
function setOptions(select, names) {
  const { value, options } = select;
  if (names.length === options.length && names.every((name, i) => name === options[i].value)) {
    return;
  }
  select.replaceChildren(...names.map((name) => element("option", { value: name }, name)));
  if (names.includes(value)) select.value = value;
}

export class Timeline {
  #panel = byId("timeline-panel");
  #tableChoice = byId("timeline-query");
  #columnChoice = byId("timeline-column");
  #filter = byId("timeline-filter");
  #chart = new Chart();
  #redraw = throttled(() => this.#draw());
  #queries = []; // Those with windows.
  #query = null;
  #isChosenByUser = false; // Until then it is the newest.
  #feed = null;
  #zoom = 1;

  constructor() {
    this.#tableChoice.addEventListener("change", () => {
      this.#isChosenByUser = true;
      this.#followChoice();
    });
    this.#columnChoice.addEventListener("change", this.#redraw);
    this.#filter.addEventListener("input", () => {
      this.#followChoice();
      this.#redraw();
    });
    byId("zoom-in").addEventListener("click", () => this.#zoomBy(1 / 2));
    byId("zoom-out").addEventListener("click", () => this.#zoomBy(2));
    window.addEventListener("resize", this.#redraw);
  }

  /** Of the push query that feeds it. */
  get ownQueryId() {
    return this.#feed?.queryId;
  }

  update(queries) {
    this.#queries = queries.filter((query) => query.window && query.sink);
    const tables = this.#queries.map((query) => query.sink);
    setOptions(this.#tableChoice, tables);
    if (!this.#isChosenByUser && this.#query?.sink !== tables.at(-1)) {
      this.#tableChoice.selectedIndex = tables.length - 1;
    }
    this.#followChoice();
  }

  /** Until the next update. */
  suspend() {
    this.#feed?.stop();
    this.#feed = null;
  }

  get #sought() {
    return this.#filter.value.toLowerCase();
  }

  #followChoice() {
    const previous = this.#query;
    this.#query = this.#queries[this.#tableChoice.selectedIndex] ?? null;
    if (this.#query?.id !== previous?.id || this.#query?.sql !== previous?.sql) {
      this.suspend();
      this.#zoom = 1;
      this.#filter.value = "";
    }
    if (!this.#feed?.covers(this.#sought)) this.suspend();
    if (this.#query) this.#feed ??= new WindowFeed(this.#query, this.#sought, this.#redraw);
    if (!previous || !this.#query || this.#query.streamTimeMs !== previous.streamTimeMs) {
      this.#redraw();
    }
  }

  #zoomBy(factor) {
    this.#zoom = Math.min(Math.max(this.#zoom * factor, CLOSEST_ZOOM), WIDEST_ZOOM);
    this.#redraw();
  }

  #draw() {
    const rule = this.#query?.window;
    const windows = this.#feed?.windows;
    setText(byId("window-rule"), rule ? describeRule(rule) : "");
    setOptions(this.#columnChoice, windows?.valueNames ?? []);
    const view = windows ? this.#layOut(windows, rule) : null;
    byId("timeline-controls").hidden = !rule;
    byId("timeline-empty").hidden = Boolean(view);
    byId("timeline-footer").hidden = !view;
    byId("chart").hidden = !view;
    if (!view) {
      setText(byId("timeline-empty"), this.#explainEmptiness());
      return;
    }
    this.#chart.draw(view);
    byId("gap-legend").hidden = rule.kind !== "SESSION";
    setText(byId("timeline-notes"), this.#notesOn(view).join(" "));
  }

  /** Null if there is no window to show. */
  #layOut({ lanes, valueNames }, rule) {
    const found = [...lanes.values()].filter(({ label }) => hasText(label, this.#sought));
    const windows = found.flatMap((lane) => [...lane.windows.values()]);
    if (windows.length === 0) return null;
    const { streamTimeMs } = this.#query;
    const width = this.#panel.clientWidth * PLOT_SHARE;
    const range = chooseRange(windows, rule, streamTimeMs, width, this.#zoom);
    const inRange = found
      .map((lane) => arrangeLane(lane, rule, range))
      .filter(({ bars }) => bars.length > 0)
      .sort((a, b) => compareLabels(a.label, b.label));
    return {
      rule,
      range,
      streamTimeMs,
      valueNames,
      valueIndex: this.#columnChoice.selectedIndex,
      ticks: chooseTicks(range, width),
      lanes: inRange.slice(0, MOST_LANES),
      omittedKeyCount: found.length - Math.min(inRange.length, MOST_LANES),
    };
  }

  #explainEmptiness() {
    if (!this.#query) return "A table that is made with a WINDOW clause shows its windows here.";
    if (this.#feed?.failure) return this.#feed.failure;
    if (this.#filter.value !== "") return "No key that has been read has that text in it.";
    if (this.#query.window.isFinal) return FINAL_NOTE;
    return `${this.#query.sink} has no windows yet.`;
  }

  #notesOn({ rule, lanes, omittedKeyCount }) {
    const { failure, isSampling, windows } = this.#feed;
    const omittedCount = lanes.reduce((sum, lane) => sum + lane.omittedCount, 0);
    const atLeast = windows.hasDroppedKeys ? "at least " : "";
    return [
      failure,
      rule.isFinal && FINAL_NOTE,
      isSampling && "This table has too many changes to follow, so it is being sampled.",
      omittedKeyCount > 0 && `Not shown: ${atLeast}${counted(omittedKeyCount, "more key")}.`,
      omittedCount > 0 && `Not drawn: ${counted(omittedCount, "overlapping window")}.`,
    ].filter(Boolean);
  }
}
