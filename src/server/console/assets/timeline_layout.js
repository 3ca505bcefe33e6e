// timeline_layout.js - Decides which stretch of time is shown, and where each window goes.
//
// A `rule` is a query's window as the server's overview has it. A `range` is {fromMs, toMs}.

import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "./format.js";

const MOST_ROWS_PER_LANE = 6;
const PIXELS_PER_STEP = 100; // Room for a tumbling window's value, or for a label of the axis.
const MARGIN = 0.015;

const TICK_STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR_MS),
];

export function gapMs(rule) {
  return rule.kind === "SESSION" ? rule.sizeMs : 0;
}

/** How much time suits a chart with room for that many steps. */
function naturalSpanMs(rule, newest, stepCount) {
  switch (rule.kind) {
    case "SESSION":
      return Math.max(2 * stepCount * rule.sizeMs, 2 * (newest.endMs - newest.startMs));
    case "SLIDING":
      return Math.max(3, stepCount / 2) * rule.sizeMs;
    default:
      return Math.max(3 * rule.sizeMs, (stepCount * (rule.sizeMs + rule.advanceMs)) / 2);
  }
}

/** It ends with the newest window's grace. Stream time is left out if it is far beyond that. */
export function chooseRange(windows, rule, streamTimeMs, width, zoom) {
  const newest = windows.reduce((a, b) => (b.endMs > a.endMs ? b : a));
  const oldest = windows.reduce((a, b) => (b.startMs < a.startMs ? b : a));
  const naturalMs = naturalSpanMs(rule, newest, Math.max(3, width / PIXELS_PER_STEP));
  let toMs = newest.endMs + gapMs(rule) + Math.min(rule.graceMs, rule.sizeMs);
  if (streamTimeMs > toMs && streamTimeMs < toMs + naturalMs / 2) toMs = streamTimeMs;
  const spanMs = Math.min(naturalMs, toMs - oldest.startMs) * zoom;
  return { fromMs: toMs - spanMs * (1 + MARGIN), toMs: toMs + spanMs * MARGIN };
}

/** Round times in the range. */
export function chooseTicks({ fromMs, toMs }, width) {
  const leastMs = ((toMs - fromMs) * PIXELS_PER_STEP) / Math.max(width, PIXELS_PER_STEP);
  const stepMs = TICK_STEPS_MS.find((ms) => ms >= leastMs) ?? Math.ceil(leastMs / DAY_MS) * DAY_MS;
  const first = Math.ceil(Math.max(fromMs, 0) / stepMs);
  const count = Math.floor(toMs / stepMs) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * stepMs);
}

/** Puts each window, oldest first, in the first row where it overlaps no other. */
function stack(windows) {
  const rowEndsMs = [];
  const bars = windows.map((window) => {
    const free = rowEndsMs.findIndex((endMs) => endMs <= window.startMs);
    const row = free < 0 ? rowEndsMs.length : free;
    rowEndsMs[row] = window.endMs;
    return { ...window, row };
  });
  return { bars, rowCount: rowEndsMs.length };
}

/** A lane's windows in the range. Where too many overlap, only every so many get a bar. */
export function arrangeLane({ label, windows }, rule, { fromMs }) {
  const inRange = [...windows.values()]
    .filter(({ endMs }) => endMs + gapMs(rule) > fromMs)
    .sort((a, b) => a.startMs - b.startMs);
  let stacked = stack(inRange);
  let stride = Math.ceil(stacked.rowCount / MOST_ROWS_PER_LANE);
  while (stacked.rowCount > MOST_ROWS_PER_LANE) {
    stacked = stack(inRange.filter((_, index) => (inRange.length - 1 - index) % stride === 0));
    stride++;
  }
  return { label, ...stacked, omittedCount: inRange.length - stacked.bars.length };
}
