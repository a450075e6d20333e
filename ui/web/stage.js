// The controls' values, and the frames that go with them. It shows a frame, and works nothing out.

import { LiveChart } from "./charts.js";
import { drawControl } from "./controls.js";
import { keyOf } from "./frames.js";
import { fill } from "./morph.js";
import { followPointer } from "./pointing.js";

/** @import { Control, Frame } from "./frames.js" */
/** @import { Embed } from "./charts.js" */
/**
 * @typedef {object} Part Some slots and charts that follow the same controls.
 * @property {string[]} controls
 * @property {string[]} values Where those stood when the part came.
 * @property {boolean} hasCells Whether it shows the chosen samples, with a frame for each cell.
 * @property {boolean} waits Whether it follows only once the hand rests.
 * @property {Map<string, Frame>} frames
 * @property {Frame} [shown]
 */

export const PLACES = "[data-slot], [data-chart], [data-control]";
const EVERY_CELL = "all";
const MOST_TILES = 24;
const AT_REST_MS = 100;

export class Stage {
  /** @type {Map<string, Control>} */
  controls = new Map();
  /** @type {Map<string, Part>} */
  parts = new Map();
  /** @type {Map<string, LiveChart>} */
  charts = new Map();
  cells = [EVERY_CELL];
  /** @type {WeakSet<Part>} Those whose frame has not come yet. */
  #behind = new WeakSet();
  /** Set while a hand moves a slider. */
  #untilAtRest = 0;
  #embed;
  #onChange;

  /**
   * @param {() => Promise<Embed>} embed
   * @param {(control?: Control, isReleased?: boolean) => void} onChange
   */
  constructor(embed, onChange) {
    this.#embed = embed;
    this.#onChange = onChange;
    followPointer(this);
  }

  /**
   * @param {string} name
   * @param {string} value
   * @param {boolean} isReleased
   */
  move(name, value, isReleased) {
    const control = this.controls.get(name);
    if (!control) return;
    clearTimeout(this.#untilAtRest);
    this.#untilAtRest = isReleased ? 0 : setTimeout(() => this.#rest(), AT_REST_MS);
    if (control.value !== value) {
      control.value = value;
      for (const other of control.clears.flatMap((each) => this.controls.get(each) ?? [])) {
        other.value = "";
      }
      if (this.cells[0].startsWith("bar")) this.select([]); // The bars are others now.
    }
    this.paint();
    this.#onChange(control, isReleased);
  }

  #rest() {
    this.#untilAtRest = 0;
    this.paint();
  }

  /** @param {string[]} cells */
  select(cells) {
    document.querySelector(".sl-brush")?.remove();
    this.cells = cells.length ? cells : [EVERY_CELL];
    this.paint();
    this.#onChange();
  }

  /** @param {Part} part */
  valuesOf(part) {
    return part.controls.map((name, at) => this.controls.get(name)?.value ?? part.values[at]);
  }

  paint() {
    for (const part of this.parts.values()) {
      const frame = part.waits && this.#untilAtRest ? undefined : this.#frameOf(part);
      part.shown = frame ?? part.shown;
      this.#behind[frame ? "delete" : "add"](part);
    }
    this.#paintInside(document);
    for (const [name, chart] of this.charts) {
      if (chart.holder.isConnected) continue;
      chart.remove();
      this.charts.delete(name);
    }
    for (const button of document.querySelectorAll("[data-cell]")) {
      button.ariaPressed = String(this.cells.includes(button.getAttribute("data-cell") ?? ""));
    }
  }

  /** @param {Part} part */
  #frameOf(part) {
    const values = this.valuesOf(part);
    return part.hasCells ? this.#chosen(part, values) : part.frames.get(keyOf(values));
  }

  /** @param {ParentNode} parent */
  #paintInside(parent) {
    for (const place of parent.querySelectorAll(PLACES)) {
      if (place instanceof HTMLElement) this.#paintPlace(place);
    }
  }

  /** @param {HTMLElement} place */
  #paintPlace(place) {
    const { slot, chart: chartName, control: name = "" } = place.dataset;
    const control = this.controls.get(name);
    if (control) drawControl(place, control, (...move) => this.move(name, ...move));
    const [id, inside] = (slot ?? chartName ?? "").split("/");
    const part = this.parts.get(id);
    if (!part?.shown) return;
    const busy = this.#behind.has(part) ? "true" : null;
    if (place.ariaBusy !== busy) place.ariaBusy = busy;
    if (slot && fill(place, part.shown.slots[inside] ?? [])) this.#paintInside(place);
    if (chartName && part.shown.charts[inside]) {
      const chart = this.charts.get(chartName) ?? new LiveChart(this.#embed);
      this.charts.set(chartName, chart);
      chart.show(place, part.shown.charts[inside]);
    }
  }

  /**
   * The chosen cells as one frame, with samples from each in turn.
   * @param {Part} part
   * @param {string[]} values
   * @returns {Frame | undefined}
   */
  #chosen(part, values) {
    const frames = this.cells.flatMap((cell) => part.frames.get(keyOf([...values, cell])) ?? []);
    if (frames.length < this.cells.length) return undefined;
    const count = frames.reduce((sum, frame) => sum + frame.count, 0);
    const tiles = Array.from({ length: MOST_TILES }, (_, at) => frames.map(({ tiles }) => tiles[at]))
      .flat()
      .filter(Boolean)
      .slice(0, MOST_TILES);
    const [first, last] = [frames[0].slots, frames[frames.length - 1].slots];
    const samples = `${count.toLocaleString("en")} sample${count === 1 ? "" : "s"} `;
    const shown = tiles.length < count ? `. Shown here: ${tiles.length || "none"}.` : ".";
    const title = [samples, ...first.from, ...last.to, shown];
    return { slots: { title, tiles: tiles.flat() }, charts: {}, tiles, count };
  }
}
