// The one module that knows Streamlit. Each slider and each part is a mount of this component.

import { make } from "./controls.js";
import { Fetcher } from "./fetching.js";
import { keyOf, unpack } from "./frames.js";
import { PLACES, Stage } from "./stage.js";

/** @import { Control, Packet } from "./frames.js" */
/**
 * @typedef {object} Mount
 * @property {any} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 *
 * @typedef {object} Link What the server has been told of one control.
 * @property {Mount} mount
 * @property {boolean} isHeld Whether it has moved since then.
 * @property {[time: number, value: string] | null} unanswered
 * @property {number} timer
 */

const QUIET_MS = 150; // Keys come in bursts, and the server hears only of the last.
/** @type {Map<string, Link>} */
const links = new Map();
/** @type {Promise<any> | undefined} */
let vega;

async function embedder() {
  await (vega ??= import(new URL("../vega.js", import.meta.url).href));
  return Reflect.get(window, "vegaEmbed");
}

const stage = new Stage(embedder, (control, isReleased) => {
  const link = control && links.get(control.name);
  if (!control || !link) return fetcher.soon(0);
  clearTimeout(link.timer);
  link.isHeld = true;
  if (isReleased) link.timer = setTimeout(() => report(link, control.name), QUIET_MS);
});
const fetcher = new Fetcher(stage);

/**
 * @param {Link} link
 * @param {string} name
 */
function report(link, name) {
  const { value } = stage.controls.get(name) ?? {};
  const { control, taken } = link.mount.data;
  link.isHeld = false;
  if (value === undefined || value === (link.unanswered?.[1] ?? control.value)) return;
  link.unanswered = [Math.max(Date.now(), taken + 1, (link.unanswered?.[0] ?? 0) + 1), value];
  link.mount.setStateValue("moved", link.unanswered);
  fetcher.soon(0);
}

function reportAll() {
  for (const [name, link] of links) if (link.isHeld) report(link, name);
}

// A press elsewhere must find the slider's value already on its way.
addEventListener("pointerdown", reportAll, true);
addEventListener("pointerup", () => setTimeout(reportAll));
// Streamlit draws the places for slots and charts whenever it likes.
new MutationObserver((changes) => {
  const isOurs = (/** @type {Node} */ node) =>
    node instanceof Element && node.closest(PLACES);
  if (!changes.every(({ target }) => isOurs(target))) stage.paint();
}).observe(document.body, { childList: true, subtree: true });

/** @param {Mount} mount */
function mountControl(mount) {
  /** @type {{control: Control, taken: number}} */
  const { control, taken } = mount.data;
  const link = links.get(control.name) ?? { mount, isHeld: false, unanswered: null, timer: 0 };
  const isNewMount = link.mount.parentElement !== mount.parentElement;
  links.set(control.name, Object.assign(link, { mount }));
  if (link.unanswered && link.unanswered[0] <= taken) link.unanswered = null;
  if (link.unanswered && isNewMount) mount.setStateValue("moved", link.unanswered);
  const ours = link.isHeld || link.unanswered ? stage.controls.get(control.name) : undefined;
  stage.controls.set(control.name, link.isHeld && ours ? ours : { ...control, value: ours?.value ?? control.value });
  const place =
    mount.parentElement.querySelector("[data-control]") ??
    mount.parentElement.appendChild(make("div", {}));
  place.setAttribute("data-control", control.name);
}

/** @param {Mount} mount */
function mountPart(mount) {
  /** @type {{now: Packet, controls: string[], hasCells: boolean, waits: boolean, basis: string, address: string}} */
  const { now, controls, hasCells, waits, basis, address } = mount.data;
  const before = fetcher.bases.get(now.part) === basis ? stage.parts.get(now.part) : undefined;
  const [frames, frame] = [before?.frames ?? new Map(), unpack(now, [])];
  frames.set(keyOf(now.values), frame);
  const part = { controls, values: now.values, hasCells, waits, frames, shown: before?.shown ?? frame };
  stage.parts.set(now.part, part);
  fetcher.bases.set(now.part, basis);
  fetcher.address = address;
  if (hasCells && !before) stage.select([]);
  fetcher.soon(100);
  // Streamlit may run an earlier mount's clean-up after a later mount.
  return () => {
    if (stage.parts.get(now.part) === part) fetcher.soon(100);
    setTimeout(() => stage.parts.get(now.part) === part && stage.parts.delete(now.part));
  };
}

/** @param {Mount} mount */
export default function (mount) {
  const cleanUp = mount.data.control ? mountControl(mount) : mountPart(mount);
  stage.paint();
  return cleanUp;
}
