// A press changes what is under the pointer, so a second click there would hit something that the
// person has not seen: the next card's button, Undo, or the space around a dialog.

const SHIELD_MS = 900;
const shield = document.createElement("div");
// An open dialog makes all else inert, so that clicks pass through it, unless it has this mark.
shield.dataset.reactAriaTopLayer = "true";
let lowering = 0;

/** @param {Element} button */
export function raiseShield(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  shield.style.cssText = `position: fixed; z-index: 2147483647; left: ${left}px; top: ${top}px;
    width: ${width}px; height: ${height}px`;
  document.body.append(shield);
  clearTimeout(lowering);
  lowering = setTimeout(() => shield.remove(), SHIELD_MS);
}

for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick"]) {
  const swallow = (/** @type {Event} */ event) => {
    if (event.target === shield) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  window.addEventListener(type, swallow, true);
}
shield.addEventListener("wheel", () => shield.remove(), { passive: true });
