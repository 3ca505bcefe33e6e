// window_feed.js - Keeps the latest windows of a table, for some of its keys.
//
// A push query replays the table and then follows it, so closed windows show even past their
// retention. A table with too many changes for that is sampled instead, by pull queries.

import { NO_SESSION, startSelect } from "./api.js";
import { pause } from "./dom.js";
import { cellText } from "./rows.js";
import { quoteName } from "./sql.js";

const MOST_KEYS = 200;
const MOST_WINDOWS_PER_KEY = 200;
const STALE_AFTER_SIZES = 2;
const LONGEST_VALUE = 200;
const MOST_CHANGES_PER_SPELL = 20000;
const SPELL_MS = 10000;
const SAMPLE_ROWS = 5000;
const PAUSE_MS = 2000;
const FROM_EARLIEST = { ...NO_SESSION, properties: { "auto.offset.reset": "earliest" } };

function shorten(text) {
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** `sought` is in lower case. */
export function hasText(label, sought) {
  return label.toLowerCase().includes(sought);
}

/** The rows of `SELECT *`: the key's columns, the two bounds, and then the values. */
class WindowSet {
  lanes = new Map(); // By key, least recently changed first: a label, and its windows by start.
  hasDroppedKeys = false;
  #keyCount;
  #staleAfterMs;
  #sought;

  constructor(columns, rule, sought) {
    this.#keyCount = columns.findIndex(({ name }) => name === "WINDOWSTART");
    this.#staleAfterMs = STALE_AFTER_SIZES * rule.sizeMs;
    this.#sought = sought;
    this.valueNames = columns.slice(this.#keyCount + 2).map(({ name }) => name);
  }

  put({ cells, isDeleted }) {
    const keyCells = cells.slice(0, this.#keyCount);
    const [start, end, ...values] = cells.slice(this.#keyCount);
    const key = keyCells.join();
    const startMs = Number(start);
    const endMs = Number(end);
    const lane = this.lanes.get(key) ?? this.#admit(keyCells, endMs);
    if (!lane) return;
    this.lanes.delete(key);
    this.lanes.set(key, lane);
    lane.latestMs = Math.max(lane.latestMs, endMs);

    const { windows } = lane;
    if (isDeleted) {
      if (windows.get(startMs)?.endMs === endMs) windows.delete(startMs);
      return;
    }
    const texts = values.map((cell) => shorten(cellText(cell)));
    windows.set(startMs, { id: `${key} ${start}`, startMs, endMs, values: texts });
    if (windows.size > MOST_WINDOWS_PER_KEY) windows.delete(Math.min(...windows.keys()));
  }

  /** A new lane, or null. It displaces only a stale one, so that those in use have no holes. */
  #admit(keyCells, endMs) {
    const label = keyCells.length > 0 ? keyCells.map(cellText).join(", ") : "All records";
    if (!hasText(label, this.#sought)) return null;
    if (this.lanes.size >= MOST_KEYS) {
      const [[stalestKey, stalest]] = this.lanes;
      this.hasDroppedKeys = true;
      if (stalest.latestMs + this.#staleAfterMs >= endMs) return null;
      this.lanes.delete(stalestKey);
    }
    return { label: shorten(label), latestMs: endMs, windows: new Map() };
  }
}

export class WindowFeed {
  windows = null; // A WindowSet, once the server has answered.
  failure = null;
  isSampling = false;
  queryId = null; // Of its push query.
  #stopper = new AbortController();
  #table;
  #rule;
  #sought;
  #onChange;

  /** It keeps only keys that have the text `sought`. */
  constructor({ sink, window }, sought, onChange) {
    this.#table = quoteName(sink);
    this.#rule = window;
    this.#sought = sought;
    this.#onChange = onChange;
    this.#run();
  }

  /** Whether a new feed for that text would have no keys that this one lacks. */
  covers(sought) {
    if (sought === this.#sought) return true;
    return sought.includes(this.#sought) && !this.windows?.hasDroppedKeys;
  }

  stop() {
    this.#stopper.abort();
  }

  async #run() {
    while (!this.#stopper.signal.aborted) {
      try {
        if (!this.isSampling) await this.#follow();
        if (this.isSampling) await this.#sample();
      } catch (error) {
        this.failure = error.message;
      }
      this.#onChange();
      await pause(PAUSE_MS);
    }
  }

  async #follow() {
    const overload = new AbortController();
    const signal = AbortSignal.any([this.#stopper.signal, overload.signal]);
    const sql = `SELECT * FROM ${this.#table} EMIT CHANGES;`;
    const query = await startSelect(sql, FROM_EARLIEST, signal);
    this.queryId = query.id;
    this.#show(new WindowSet(query.columns, this.#rule, this.#sought));
    let spell = { endMs: 0, changeCount: 0 };
    for await (const row of query.rows) {
      const nowMs = performance.now();
      if (nowMs > spell.endMs) spell = { endMs: nowMs + SPELL_MS, changeCount: 0 };
      if (++spell.changeCount > MOST_CHANGES_PER_SPELL) {
        this.isSampling = true;
        overload.abort();
        return;
      }
      this.windows.put(row);
      this.#onChange();
    }
  }

  async #sample() {
    const sql = `SELECT * FROM ${this.#table} LIMIT ${SAMPLE_ROWS};`;
    const query = await startSelect(sql, NO_SESSION, this.#stopper.signal);
    const windows = new WindowSet(query.columns, this.#rule, this.#sought);
    for await (const row of query.rows) windows.put(row);
    this.#show(windows);
  }

  #show(windows) {
    this.windows = windows;
    this.failure = null;
    this.#onChange();
  }
}
