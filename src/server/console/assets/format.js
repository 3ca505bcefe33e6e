// format.js - Counts, sizes and times as people read them. Times are in UTC.

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const TIME_UNITS = [
  ["day", DAY_MS],
  ["hour", HOUR_MS],
  ["minute", MINUTE_MS],
  ["second", SECOND_MS],
  ["millisecond", 1],
];
const SIZE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const LAST_DATE_MS = Date.UTC(9999, 11, 31);

export function formatCount(count) {
  return count.toLocaleString("en-US");
}

/** 1 row; 1,200 rows */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatRate(perSecond) {
  return perSecond > 0 && perSecond < 10
    ? perSecond.toFixed(1)
    : formatCount(Math.round(perSecond));
}

export function formatBytes(bytes) {
  let unit = 0;
  while (bytes >= 1024 ** (unit + 1) && unit + 1 < SIZE_UNITS.length) unit++;
  return `${(bytes / 1024 ** unit).toFixed(unit === 0 ? 0 : 1)} ${SIZE_UNITS[unit]}`;
}

/** 1 hour 30 minutes */
export function formatSpan(ms) {
  const parts = [];
  let restMs = ms;
  for (const [name, unitMs] of TIME_UNITS) {
    if (restMs >= unitMs) parts.push(counted(Math.floor(restMs / unitMs), name));
    restMs %= unitMs;
  }
  return parts.join(" ") || "0 seconds";
}

/** Null for a time that has no date of four digits. */
function splitTime(ms) {
  if (!(ms >= 0 && ms <= LAST_DATE_MS)) return null;
  const [date, clock] = new Date(ms).toISOString().slice(0, -"Z".length).split("T");
  return { date, clock: clock.replace(/\.000$/, "") };
}

/** 09:05:20, with milliseconds if there are any. */
export function formatClock(ms) {
  return splitTime(ms)?.clock ?? String(ms);
}

export function formatDate(ms) {
  return splitTime(ms)?.date ?? String(ms);
}

export function formatTime(ms) {
  const parts = splitTime(ms);
  return parts ? `${parts.date} ${parts.clock}` : String(ms);
}
