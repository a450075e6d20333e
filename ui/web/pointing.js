// What a hand does outside the sliders: it drags along a curve, brushes bars, and opens pictures.

import { make } from "./controls.js";

/** @import { Stage } from "./stage.js" */
/** @import { LiveChart } from "./charts.js" */

const LEAST_DRAG = 4;

/**
 * @param {Stage} stage
 * @param {LiveChart} chart
 * @param {DOMStringMap} about
 * @returns {(event: PointerEvent, isReleased: boolean) => void}
 */
function pickingStops(stage, chart, { picks = "", axis }) {
  return (event, isReleased) => {
    const value = chart.valueAt(axis === "y" ? "y" : "x", event);
    const off = (/** @type {string} */ stop) => Math.abs(Number(stop) - value);
    const stops = stage.controls.get(picks)?.stops.map(([stop]) => stop) ?? [];
    const [nearest] = stops.sort((one, other) => off(one) - off(other));
    if (nearest) stage.move(picks, nearest, isReleased);
  };
}

/**
 * Along the ridge where the brush began.
 * @param {Stage} stage
 * @param {LiveChart} chart
 * @param {PointerEvent} start
 * @returns {(event: PointerEvent, isReleased: boolean) => void}
 */
function brushing(stage, chart, start) {
  /** @type {{from: number, to: number, base: number, cell: string}[]} */
  const bars = chart.view.data("bars").filter((/** @type {{cell: string}} */ bar) => bar.cell);
  const base = Math.floor(chart.valueAt("y", start));
  return (event, isReleased) => {
    const ends = [start, event].map((each) => chart.valueAt("x", each));
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    const inside = bars.filter((bar) => bar.base === base && bar.from <= high && bar.to > low);
    const cells = inside.map((bar) => bar.cell);
    if (isReleased) stage.select(cells);
    document.querySelector(".sl-brush")?.remove();
    if (!inside.length) return;
    const [left, right] = [inside[0].from, inside[inside.length - 1].to].map((x) => chart.pixelOf("x", x));
    const [top, bottom] = [base + 0.95, base].map((y) => chart.pixelOf("y", y));
    const brush = make("div", { className: "sl-brush" });
    brush.style.cssText = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
    chart.holder.append(brush);
  };
}

/**
 * @param {Stage} stage
 * @param {PointerEvent} start
 */
function followDrag(stage, start) {
  const place = start.target instanceof Element && start.target.closest("[data-picks], [data-brush]");
  const chart = place instanceof HTMLElement && stage.charts.get(place.dataset.chart ?? "");
  if (!place || !chart || !chart.view || start.button) return;
  const about = /** @type {HTMLElement} */ (place).dataset;
  const follow = about.picks ? pickingStops(stage, chart, about) : brushing(stage, chart, start);
  const drag = new AbortController();
  const { signal } = drag;
  let latest = start;
  /** @param {PointerEvent} event */
  function move(event) {
    // A finger that scrolls the page moves a little sideways too.
    const across = Math.abs(event.clientX - start.clientX);
    const down = event.pointerType === "touch" ? 0 : Math.abs(event.clientY - start.clientY);
    if (latest !== start || Math.max(across, down) > LEAST_DRAG) follow((latest = event), false);
  }
  /** @param {PointerEvent} event */
  function end(event) {
    drag.abort();
    if (event.type === "pointerup" || latest !== start) follow(latest, true);
  }
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** @param {HTMLImageElement} picture */
function enlarge({ src, alt }) {
  const close = make("button", {}, "Close");
  const dialog = make("dialog", { className: "sl-enlarged", ariaLabel: alt });
  dialog.append(make("img", { src, alt }), make("p", {}, alt), close);
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Stage} stage */
export function followPointer(stage) {
  document.addEventListener("pointerdown", (event) => followDrag(stage, event));
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const picture = button?.matches(".sl-enlarge") && button.querySelector("img");
    if (picture) enlarge(picture);
    if (button?.dataset.cell) stage.select([button.dataset.cell]);
    /** @type {Record<string, string>} */
    const settings = JSON.parse(button?.dataset.set ?? "{}");
    for (const [name, value] of Object.entries(settings)) stage.move(name, value, true);
  });
}
