// The reviewer's keys. Those pressed before the next photo is there wait for it, in order.

import { typeInBox } from "./naming.js";
import { awaitsNotes, enterNewForm, typeForNotes } from "./notes.js";
import { inReviewer, VIEW_KEYS } from "./zooming.js";

const TYPING = "textarea, input:not([type=radio], [type=checkbox]), [role=option]";
let cameByTab = false;
/** When the press was made whose outcome the reviewer has yet to show, or 0. */
let awaited = 0;
/** @type {KeyboardEvent[]} */
let held = [];
let lastKey = "";

/**
 * @param {number} time Of a press that moves the reviewer on.
 * @param {string} key That does the same.
 */
export function holdKeysUntil(time, key) {
  [awaited, lastKey] = [time, key];
}

/** Call it when the page has changed. */
export function releaseKeys() {
  enterNewForm();
  const reviewer = document.querySelector(".sl-reviewer");
  if (!awaited || (reviewer && Number(reviewer.getAttribute("data-after")) < awaited)) return;
  awaited = 0;
  // A question has come up, such as who is naming, and these keys were not meant for it.
  if (!reviewer || document.querySelector("[role=dialog]")) held = [];
  for (let event; (!awaited || awaitsNotes()) && (event = held.shift()); ) {
    if (awaitsNotes()) typeForNotes(event.key);
    else if (!typeInBox(event.key)) actionFor(event)?.();
  }
}

/** @param {KeyboardEvent} event */
function nameOf({ key }) {
  return key.length === 1 ? key.toLowerCase() : key;
}

/** @param {KeyboardEvent} event */
function actionFor(event) {
  const key = nameOf(event);
  const move = VIEW_KEYS[(event.shiftKey && key.length > 1 ? "Shift" : "") + key];
  const control = inReviewer(`[data-key="${CSS.escape(key)}"]`);
  if (move && inReviewer(".sl-stage img")) return move;
  if (!control) return undefined;
  return () => event.repeat || control.click();
}

/** @param {KeyboardEvent} event */
function hold(event) {
  // Pressing again because nothing has happened yet must not decide a photo that nobody has seen.
  const isAgain = !held.length && nameOf(event) === lastKey && !/^(Arrow|z$)/.test(lastKey);
  if (!isAgain && !event.repeat) held.push(event);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  cameByTab ||= event.key === "Tab";
  const isTyping = event.target instanceof Element && event.target.closest(TYPING);
  // The notice of a lost connection is a dialog too, but a key can wait for the server.
  const isConnected = document.querySelector("[data-test-connection-state=CONNECTED]");
  const hasDialog = document.querySelector(isConnected ? "[role=dialog]" : "dialog");
  const isBusy = isTyping || (hasDialog && !awaitsNotes());
  if (!inReviewer("") || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  // Someone who tabs to a control means Enter and the arrows for that control.
  if (cameByTab && /^(Enter|Arrow)/.test(event.key)) return;
  const isAmidText = event.key === "Tab" && (awaitsNotes() || held.length > 0);
  const canWait = isAmidText || /^(.|Enter|Backspace|Escape|Arrow.*)$/u.test(event.key);
  const keep = () => (awaitsNotes() ? typeForNotes(event.key) : hold(event));
  const action = awaited || awaitsNotes() ? canWait && keep : actionFor(event);
  if (!action) return;
  // Streamlit has keys of its own, such as C for clearing its cache.
  event.preventDefault();
  event.stopImmediatePropagation();
  cameByTab = false;
  action();
}

addEventListener("keydown", onKey, true);
addEventListener("pointerdown", () => ([cameByTab, held] = [false, []]), true);
