// Reporting the presses of buttons that Streamlit did not draw.
//
// Streamlit keeps only a widget's latest value, so each press is sent again until the server has
// acted on it. The state is the module's, because Streamlit may mount the widget anew.

import { holdKeysUntil, releaseKeys } from "./keys.js";
import { askForName } from "./naming.js";
import { raiseShield } from "./shield.js";
import { restoreTicks, tickedIn } from "./ticks.js";
import { partInView } from "./zooming.js";

/**
 * @typedef {object} Mount
 * @property {{last: number, session: string, address: string}} data
 * @property {string} key
 * @property {(name: string, value: unknown) => void} setStateValue
 */

const AGAIN_MS = 1000;
/** @type {[time: number, token: string, ...entered: unknown[]][]} */
let waiting = [];
let last = 0;
/** @type {Mount | undefined} */
let mount;

function send() {
  document.body.classList.toggle("sl-waiting", waiting.length > 0);
  const presses = { session: mount?.data.session, list: waiting, sent: Date.now() };
  if (waiting.length) mount?.setStateValue("presses", presses);
}

// What is sent while the server is away is lost, and nothing says when it is back.
const AT_REST = "[data-test-connection-state=CONNECTED][data-test-script-state=notRunning]";
setInterval(() => document.querySelector(AT_REST) && send(), AGAIN_MS);

/**
 * What stands in its form is read now, since the page may be redrawn while the name box is open.
 * @param {HTMLElement} button
 */
function pressOf(button) {
  const form = button.closest(".sl-form");
  const entered = [form ? tickedIn(form) : [], partInView()];
  const movesOn = button.closest(".sl-moving");
  return (/** @type {string[]} */ ...named) => {
    last = Math.max(Date.now(), last + 1);
    waiting = [...waiting, [last, button.dataset.token ?? "", ...entered, ...named]];
    if (movesOn) holdKeysUntil(last, named.length ? "Enter" : (button.dataset.key ?? ""));
    send();
  };
}

document.addEventListener("click", ({ target, detail }) => {
  const ours = ".sl-buttons button, .sl-name-box button, button[kind^=primary]";
  const button = target instanceof Element && target.closest(ours);
  if (!(button instanceof HTMLElement)) return;
  const { token, asks } = button.dataset;
  if (detail > 0 && asks === undefined) raiseShield(button);
  if (token && asks === undefined) pressOf(button)();
  else if (token) askForName(button, `${mount?.data.address}/names/${token}`, pressOf(button));
});

new MutationObserver(() => {
  restoreTicks();
  releaseKeys();
}).observe(document.body, { childList: true, subtree: true });

/** @param {Mount} latest */
export default function (latest) {
  const isNew = latest.key !== mount?.key || latest.data.session !== mount.data.session;
  mount = latest;
  last = Math.max(last, latest.data.last);
  waiting = waiting.filter(([time]) => time > latest.data.last);
  if (isNew || !waiting.length) send();
  restoreTicks();
  document.body.style.setProperty("--sl-buttons", "visible");
}
