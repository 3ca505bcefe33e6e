// output.js - The results panel: the messages of the last run, and a card for each of its results.
//
// One push query at a time stays live across runs, so that it shows what later INSERTs do.

import { byId, element, setText, throttled } from "./dom.js";
import { present } from "./entities.js";
import { Grid } from "./grid.js";

function drawCard(sql, controls, ...contents) {
  const title = element("code", { title: sql }, sql);
  return element(
    "article",
    { class: "card" },
    element("header", {}, title, ...controls),
    ...contents,
  );
}

function drawTable({ headings, rows }) {
  const grid = new Grid(headings.map((name) => ({ name })));
  for (const row of rows) {
    grid.put({ cells: row.map((item) => JSON.stringify(item)), isDeleted: false });
  }
  grid.draw();
  return grid;
}

/** The card of a SELECT or a PRINT, from before the server has accepted it. */
class QueryCard {
  #stopper = new AbortController();
  #state = element("span", { class: "pill", role: "status" }, "Starting");
  #summary = element("span", { class: "summary dim" });
  #stopButton = element("button", { class: "stop", onclick: () => this.stop() }, "Stop");

  constructor(sql) {
    this.node = drawCard(sql, [this.#summary, this.#state, this.#stopButton]);
    this.node.classList.add("running");
  }

  get signal() {
    return this.#stopper.signal;
  }

  stop() {
    this.#stopper.abort();
  }

  /** Shows the rows until they end or are stopped. */
  async follow(query, isLive) {
    const grid = new Grid(query.columns, query.keyColumns);
    const redraw = throttled(() => {
      grid.draw({ followsEnd: isLive && !query.keyColumns });
      setText(this.#summary, grid.summary);
    });
    this.node.append(grid.node);
    this.#show(isLive ? "Live" : "Reading", "good");
    redraw();
    try {
      for await (const row of query.rows) {
        grid.put(row);
        redraw();
      }
      this.#end("Done");
    } catch (error) {
      if (this.signal.aborted) {
        this.#end("Stopped");
        return;
      }
      this.#end("Failed", "bad");
      throw error;
    }
  }

  #show(state, tone) {
    this.#state.textContent = state;
    this.#state.className = `pill ${tone}`;
  }

  #end(state, tone = "") {
    this.#show(state, tone);
    this.#stopButton.remove();
    this.node.classList.remove("running");
  }
}

export class Output {
  #messages = byId("messages");
  #results = byId("results");
  #liveCard = null;

  /** Leaves only what is still running. */
  clear() {
    this.#messages.replaceChildren();
    for (const card of this.#results.querySelectorAll(".card:not(.running)")) card.remove();
  }

  /** `tone` is "good", "warning" or "bad". */
  say(message, tone = "good") {
    const attributes = { class: tone, role: tone === "bad" ? "alert" : null };
    this.#messages.appendChild(element("li", attributes, message));
    this.#messages.scrollTop = this.#messages.scrollHeight;
  }

  showEntity(entity) {
    const { message, isWarning, table, text } = present(entity);
    if (message) this.say(message, isWarning ? "warning" : "good");
    this.#warn(entity.warnings ?? []);
    if (!table && !text) return;
    const grid = table ? drawTable(table) : null;
    const summary = element("span", { class: "summary dim" }, grid?.summary ?? "");
    const prose = text ? element("pre", { class: "scroller", tabindex: 0 }, text) : null;
    this.#results.append(drawCard(entity.statementText, [summary], grid?.node ?? null, prose));
  }

  /**
   * `start` takes an AbortSignal and gives a query of api.js. This waits for a live query to start,
   * and for any other to end. It gives false if the user has stopped the query by then.
   */
  async showQuery(sql, start, isLive) {
    const card = new QueryCard(sql);
    this.#results.append(card.node);
    let query;
    try {
      query = await start(card.signal);
    } catch (error) {
      card.node.remove();
      if (card.signal.aborted) return false;
      throw error;
    }
    this.#warn(query.warnings);
    if (isLive) {
      this.#replaceLiveCard(card);
      card.follow(query, isLive).catch((error) => this.say(error.message, "bad"));
    } else {
      await card.follow(query, isLive);
    }
    return !card.signal.aborted;
  }

  #replaceLiveCard(card) {
    if (this.#liveCard?.node.matches(".running")) {
      this.#liveCard.stop();
      this.#liveCard.node.remove();
    }
    this.#liveCard = card;
  }

  #warn(warnings) {
    for (const { message } of warnings) this.say(message, "warning");
  }
}
