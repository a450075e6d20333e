// A Vega chart that keeps its marks and takes new tables, since drawing it afresh is slow.

import { make } from "./controls.js";

/** @import { Chart } from "./frames.js" */
/** @typedef {(holder: HTMLElement, spec: object, options: object) => Promise<{view: any}>} Embed */

/** @param {string} columns JSON. */
function rowsOf(columns) {
  /** @type {[string, unknown[]][]} */
  const named = Object.entries(JSON.parse(columns));
  const row = (/** @type {number} */ at) =>
    Object.fromEntries(named.map(([name, values]) => [name, values[at]]));
  return (named[0]?.[1] ?? []).map((_, at) => row(at));
}

/** @param {string} font */
function themeWith(font) {
  const [color, faint] = ["currentColor", "rgba(138, 143, 152, 0.2)"]; // They suit either theme.
  const words = { labelColor: color, titleColor: color, labelFontSize: 12, titleFontSize: 13 };
  const text = { ...words, titleFontWeight: "normal" };
  return {
    background: "transparent",
    aria: false, // The chart's place has one description.
    font,
    view: { stroke: null },
    axis: { ...text, domain: false, ticks: false, gridColor: faint, labelPadding: 6 },
    legend: text,
    text: { color },
  };
}

export class LiveChart {
  holder = make("div", { className: "sl-vega", ariaHidden: "true" });
  /** @type {any} */
  view = null;
  /** @type {Chart | null} */
  #wanted = null;
  /** @type {Chart | null} */
  #drawn = null;
  #size = { width: 0, height: 0 };
  #drawnSize = this.#size;
  #isDrawing = false;
  #embed;
  // Asking an element for its size would lay the page out again at every step of a drag.
  #resizes = new ResizeObserver(([{ contentRect }]) => {
    this.#size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
    this.#draw();
  });

  /** @param {() => Promise<Embed>} embed */
  constructor(embed) {
    this.#embed = embed;
    this.#resizes.observe(this.holder);
  }

  /**
   * @param {Element} place
   * @param {Chart} chart
   */
  show(place, chart) {
    if (this.holder.parentElement !== place) place.replaceChildren(this.holder);
    this.#wanted = chart;
    this.#draw();
  }

  remove() {
    this.#resizes.disconnect();
    this.#wanted = null;
    this.view?.finalize();
    this.holder.remove();
  }

  /**
   * Where a pointer is, in the data's units.
   * @param {"x" | "y"} axis
   * @param {MouseEvent} event
   * @returns {number}
   */
  valueAt(axis, event) {
    const box = this.holder.getBoundingClientRect();
    const pixel = axis === "x" ? event.clientX - box.left : event.clientY - box.top;
    return this.view.scale(axis).invert(pixel - this.#origin(axis));
  }

  /**
   * @param {"x" | "y"} axis
   * @param {number} value
   * @returns {number}
   */
  pixelOf(axis, value) {
    return this.view.scale(axis)(value) + this.#origin(axis);
  }

  /** @param {"x" | "y"} axis */
  #origin(axis) {
    const [[x, y], { left, top }] = [this.view.origin(), this.view.padding()];
    return axis === "x" ? x + left : y + top;
  }

  /** Only the latest is drawn, however many came while it was busy. */
  async #draw() {
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    try {
      while (await this.#step());
    } finally {
      this.#isDrawing = false;
    }
  }

  /** Gives whether there was anything to do. */
  async #step() {
    const [chart, before, size] = [this.#wanted, this.#drawn, this.#size];
    if (!chart || !size.width) return false;
    const tables = Object.entries(chart.tables);
    const changed = tables.filter(([name, table]) => table !== before?.tables[name]);
    if (chart.spec !== before?.spec) {
      const datasets = Object.fromEntries(tables.map(([name, table]) => [name, rowsOf(table)]));
      const autosize = { type: "fit", contains: "padding", resize: true };
      const spec = { ...JSON.parse(chart.spec), datasets, ...size, autosize };
      const config = themeWith(getComputedStyle(this.holder).fontFamily);
      const options = { actions: false, renderer: "svg", defaultStyle: false, config };
      const embed = await this.#embed();
      this.view?.finalize();
      this.view = (await embed(this.holder, spec, options)).view;
      await this.view.resize().runAsync(); // A legend wraps only once the width is known.
    } else if (changed.length || size !== this.#drawnSize) {
      for (const [name, table] of changed) this.view.data(name, rowsOf(table));
      if (size !== this.#drawnSize) this.view.width(size.width).height(size.height);
      await this.view.runAsync();
    } else {
      return false;
    }
    [this.#drawn, this.#drawnSize] = [chart, size];
    return true;
  }
}
