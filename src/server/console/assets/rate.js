// rate.js - How fast a counter has been rising, as a figure and a small chart.

import { element, setText } from "./dom.js";
import { SECOND_MS, formatRate } from "./format.js";

const SAMPLE_COUNT = 16;
const SHORTEST_SAMPLE_MS = 500;

export class Rate {
  #last = null;
  #rates = new Array(SAMPLE_COUNT).fill(0);
  #figure = element("span", {}, "–");
  #bars = this.#rates.map(() => element("span"));
  #chart = element("span", { class: "spark", "aria-hidden": "true" }, ...this.#bars);
  node = element("span", { class: "rate" }, this.#chart, this.#figure);

  update(count, timeMs) {
    const last = this.#last;
    if (last && timeMs - last.timeMs < SHORTEST_SAMPLE_MS) return;
    this.#last = { count, timeMs };
    if (!last) return;
    const rise = Math.max(count - last.count, 0); // A restart may take the counter back.
    this.#rates = [...this.#rates.slice(1), (rise * SECOND_MS) / (timeMs - last.timeMs)];
    this.#draw();
  }

  #draw() {
    const highest = Math.max(...this.#rates, 1);
    for (const [index, bar] of this.#bars.entries()) {
      bar.style.height = `${(100 * this.#rates[index]) / highest}%`;
    }
    setText(this.#figure, formatRate(this.#rates.at(-1)));
  }
}
