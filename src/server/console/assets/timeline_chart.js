// timeline_chart.js - Draws lanes of windows along an axis, and lets one window be chosen.
//
// A `view` has the rule, range, ticks and lanes of timeline_layout.js, the query's `streamTimeMs`
// or null, its table's `valueNames`, and the `valueIndex` of the one that the bars show.

import { byId, element, setText } from "./dom.js";
import { DAY_MS, formatClock, formatDate, formatTime } from "./format.js";
import { gapMs } from "./timeline_layout.js";

const HINT = "Point at a window, or use the arrow keys, to see its values. Times are in UTC.";

function percentOf(ms, { fromMs, toMs }) {
  return Math.min(Math.max((100 * (ms - fromMs)) / (toMs - fromMs), 0), 100);
}

function placeAt(node, ms, range) {
  node.style.left = `${percentOf(ms, range)}%`;
  return node;
}

function stretch(node, fromMs, toMs, range) {
  node.style.width = `${percentOf(toMs, range) - percentOf(fromMs, range)}%`;
  return placeAt(node, fromMs, range);
}

function isClosed({ endMs }, { rule, streamTimeMs }) {
  return rule.isFinal || (streamTimeMs !== null && streamTimeMs >= endMs + rule.closesAfterMs);
}

function describe(lane, bar, view) {
  const from = formatTime(bar.startMs);
  const brief = (ms) => formatTime(ms).replace(`${formatDate(bar.startMs)} `, "");
  const closing = brief(bar.endMs + view.rule.closesAfterMs);
  const state = isClosed(bar, view) ? `closed at ${closing}` : `open until ${closing}`;
  const values = view.valueNames.map((name, index) => `${name} = ${bar.values[index]}`);
  return [lane.label, `${from} to ${brief(bar.endMs)}`, state, ...values].join(" · ");
}

function drawAxis({ ticks, range }) {
  const label = (ms) => (ms % DAY_MS === 0 ? formatDate(ms) : formatClock(ms));
  const marks = ticks.map((ms) =>
    placeAt(element("div", { class: "tick" }, element("span", {}, label(ms))), ms, range),
  );
  return element("div", { class: "overlay axis", "aria-hidden": "true" }, ...marks);
}

function drawStreamTime({ streamTimeMs, range }) {
  const overlay = element("div", { class: "overlay", "aria-hidden": "true" });
  if (streamTimeMs === null) return overlay;
  const isBeyond = streamTimeMs > range.toMs;
  const isBefore = streamTimeMs < range.fromMs;
  const time = isBeyond || isBefore ? formatTime(streamTimeMs) : formatClock(streamTimeMs);
  const text = `${isBefore ? "← " : ""}stream time ${time}${isBeyond ? " →" : ""}`;
  const line = element("div", { class: "stream-time" }, element("span", {}, text));
  line.classList.toggle("outside", isBeyond || isBefore);
  line.classList.toggle("early", percentOf(streamTimeMs, range) < 50);
  overlay.append(placeAt(line, streamTimeMs, range));
  return overlay;
}

/** A window's bar, with its gap and its grace. A session's value may run on into the gap. */
function drawWindow(lane, bar, view) {
  const { rule, range } = view;
  const state = isClosed(bar, view) ? "closed" : "open";
  const quietMs = bar.endMs + gapMs(rule);
  const part = (name, fromMs, toMs) =>
    stretch(element("div", { class: name }), fromMs, toMs, range);
  const parts = [part(`bar ${state}`, bar.startMs, bar.endMs)];
  if (quietMs > bar.endMs) parts.unshift(part("gap", bar.endMs, quietMs));
  if (rule.graceMs > 0) parts.unshift(part("grace", quietMs, quietMs + rule.graceMs));
  const value = part("value", bar.startMs, quietMs);
  value.append(bar.values[view.valueIndex] ?? "");
  const attributes = { class: `window ${state}`, role: "option" };
  const node = element("div", attributes, ...parts, value);
  node.setAttribute("aria-label", describe(lane, bar, view));
  node.classList.toggle("cut", bar.startMs < range.fromMs);
  node.style.setProperty("--row", bar.row);
  return node;
}

export class Chart {
  #node = byId("chart");
  #details = byId("window-details");
  #lanes = []; // For each, its bars with their nodes.
  #chosenId = null;

  constructor() {
    this.#node.addEventListener("keydown", (event) => this.#onKey(event));
  }

  draw(view) {
    this.#lanes = view.lanes.map((lane) =>
      lane.bars.map((bar) => ({ ...bar, node: drawWindow(lane, bar, view) })),
    );
    const lanes = view.lanes.map((lane, index) => this.#drawLane(lane, this.#lanes[index]));
    const keyLengths = view.lanes.map(({ label }) => label.length);
    this.#node.style.setProperty("--longest-key", Math.max(0, ...keyLengths));
    this.#node.replaceChildren(drawAxis(view), ...lanes, drawStreamTime(view));
    this.#choose(this.#chosenId);
  }

  #drawLane({ label, rowCount }, bars) {
    const track = element("div", { class: "track" }, ...bars.map(({ node }) => node));
    track.style.setProperty("--rows", rowCount);
    for (const { id, node } of bars) node.addEventListener("pointermove", () => this.#choose(id));
    const key = element("div", { class: "key", title: label, "aria-hidden": "true" }, label);
    return element("div", { class: "lane", role: "group", "aria-label": label }, key, track);
  }

  #choose(id) {
    this.#chosenId = id;
    const previous = byId("chosen-window");
    previous?.removeAttribute("id");
    previous?.removeAttribute("aria-selected");
    const node = this.#lanes.flat().find((bar) => bar.id === id)?.node;
    node?.setAttribute("id", "chosen-window");
    node?.setAttribute("aria-selected", "true");
    this.#node.setAttribute("aria-activedescendant", node?.id ?? "");
    setText(this.#details, node?.getAttribute("aria-label") ?? HINT);
    this.#details.classList.toggle("dim", !node);
  }

  #onKey(event) {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    const next = this.#neighbour(event.key);
    if (next) this.#choose(next.id);
  }

  #neighbour(key) {
    const isChosen = (bar) => bar.id === this.#chosenId;
    const laneIndex = this.#lanes.findIndex((bars) => bars.some(isChosen));
    if (laneIndex < 0) return this.#lanes[0]?.at(-1);
    const bars = this.#lanes[laneIndex];
    const index = bars.findIndex(isChosen);
    if (key === "ArrowLeft") return bars[index - 1];
    if (key === "ArrowRight") return bars[index + 1];
    const distanceMs = (bar) => Math.abs(bar.startMs - bars[index].startMs);
    const others = this.#lanes[laneIndex + (key === "ArrowUp" ? -1 : 1)];
    return others?.reduce((a, b) => (distanceMs(b) < distanceMs(a) ? b : a));
  }
}
