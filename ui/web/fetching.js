// Asking the server for the frames that the sliders can reach next, the nearest first.

import { make } from "./controls.js";
import { keyOf, unpack } from "./frames.js";

/** @import { Stage, Part } from "./stage.js" */
/** @typedef {[id: string, basis: string, values: string[]]} Wish */

/**
 * Each setting that one control's move leads to, and how many stops away it is.
 * @param {Stage} stage
 * @param {Part} part
 * @returns {{away: number, values: string[]}[]}
 */
function withinReach(stage, part) {
  const now = stage.valuesOf(part);
  const moved = part.controls.flatMap((name, at) => {
    const stops = stage.controls.get(name)?.stops.map(([stop]) => stop) ?? [];
    const here = stops.indexOf(now[at]);
    return stops.map((stop, there) => ({ away: Math.abs(there - here), values: now.with(at, stop) }));
  });
  if (!part.hasCells) return moved;
  const settings = stage.cells[0].startsWith("bar") ? moved.filter(({ away }) => !away) : moved;
  return settings.flatMap(({ away, values }) =>
    stage.cells.map((cell) => ({ away, values: [...values, cell] })),
  );
}

const MOST_PICTURES = 1000;
const PICTURE = /<img [^>]*src="(live\/[^"]+)"/g;

export class Fetcher {
  /** @type {Map<string, string>} All that each part's frames depend on, apart from its controls. */
  bases = new Map();
  address = "";
  #stage;
  #request = new AbortController();
  #asked = new Set();
  #timer = 0;
  /** @type {Map<string, HTMLImageElement>} Held, so that a drag finds them in memory. */
  #pictures = new Map();

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
  }

  /** @param {number} afterMs */
  soon(afterMs) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetch(), afterMs);
    document.body.dataset.frames = "coming";
  }

  /** @returns {Wish[]} */
  #missing() {
    return [...this.#stage.parts]
      .flatMap(([id, part]) =>
        withinReach(this.#stage, part)
          .filter(({ values }) => !part.frames.has(keyOf(values)))
          .map(({ away, values }) => ({ away, id, values })),
      )
      .sort((one, other) => one.away - other.away)
      .map(({ id, values }) => [id, this.bases.get(id) ?? "", values]);
  }

  async #fetch() {
    const wishes = this.#missing();
    const keys = wishes.map((wish) => JSON.stringify(wish));
    if (keys.length && keys.every((key) => this.#asked.has(key))) return;
    this.#request.abort();
    const request = (this.#request = new AbortController());
    this.#asked = new Set(keys);
    try {
      if (wishes.length) await this.#receive(wishes, request.signal);
    } catch {
      // The server is away, or other frames are wanted now. A release still redraws the page.
    }
    if (request !== this.#request) return;
    this.#asked.clear();
    document.body.dataset.frames = "ready";
  }

  /**
   * @param {Wish[]} wishes
   * @param {AbortSignal} signal
   */
  async #receive(wishes, signal) {
    const parts = new Map([...this.#stage.parts].map(([id, part]) => [id, part.frames]));
    const reply = await fetch(this.address, { method: "POST", body: JSON.stringify(wishes), signal });
    const reader = reply.ok && reply.body?.pipeThrough(new TextDecoderStream()).getReader();
    /** @type {string[]} */
    const pool = [];
    for (let rest = "", chunk; reader && !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const packet of lines.map((line) => JSON.parse(line))) {
        parts.get(packet.part)?.set(keyOf(packet.values), unpack(packet, pool));
      }
      this.#stage.paint();
    }
    await Promise.all(pool.flatMap((text) => [...text.matchAll(PICTURE)]).map(([, src]) => this.#hold(src)));
  }

  /** @param {string} src */
  #hold(src) {
    if (this.#pictures.has(src)) return undefined;
    if (this.#pictures.size >= MOST_PICTURES) this.#pictures.delete([...this.#pictures.keys()][0]);
    return new Promise((done) => {
      this.#pictures.set(src, make("img", { onload: done, onerror: done, fetchPriority: "low", src }));
    });
  }
}
