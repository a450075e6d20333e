// Keeps the person's eyes on what is current: an outcome comes into view, and a confirmation goes
// at their next press.

import "./headings.js";

const shown = new Set();

/** @param {Event} event */
function dropConfirmations(event) {
  if (event.target instanceof Element && event.target.closest("[data-testid=stToast]")) return;
  for (const toast of document.querySelectorAll("[data-testid=stToast]")) {
    if (toast.querySelector("[data-testid=stToastDynamicIcon]")?.textContent === "check") {
      toast.querySelector("button[aria-label=Close]")?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
  }
}

for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, dropConfirmations, true);

/**
 * What the last run drew above the place is taken away only when this run ends.
 * @param {HTMLElement} place
 */
function scrollOnceDrawn(place) {
  if (!place.isConnected) return;
  if (!document.querySelector("[data-test-script-state=notRunning]")) {
    requestAnimationFrame(() => scrollOnceDrawn(place));
    return;
  }
  const { top } = place.getBoundingClientRect();
  if (top < 60 || top > 0.75 * innerHeight) place.scrollIntoView({ block: "center" });
}

/** @param {{ parentElement: HTMLElement, data: { outcome?: string } }} component */
export default function ({ parentElement, data }) {
  if (data.outcome && !shown.has(data.outcome)) {
    shown.add(data.outcome);
    scrollOnceDrawn(parentElement);
  }
}
