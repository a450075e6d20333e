// Native inputs, so that keyboards, fingers and screen readers all work.

/** @import { Control } from "./frames.js" */
/** @typedef {(value: string, isReleased: boolean) => void} OnMove */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Draws it the first time, and afterwards keeps the same input, which may be under a hand.
 * @param {Element} place
 * @param {Control} control
 * @param {OnMove} onMove
 */
export function drawControl(place, control, onMove) {
  if (control.kind === "slider") drawSlider(place, control, onMove);
  if (control.kind === "choice") drawChoice(place, control, onMove);
}

/** @type {typeof drawControl} */
function drawSlider(place, { label, stops, value, help }, onMove) {
  let input = place.querySelector("input");
  if (!input) {
    input = make("input", { type: "range", min: "0" });
    const words = make("span", { ariaHidden: "true" }, make("span", {}), make("b", {}));
    place.append(make("label", { className: "sl-slider" }, words, input));
  }
  const slider = input;
  const at = Math.max(0, stops.findIndex(([stop]) => stop === value));
  const [name, shown] = place.querySelectorAll("span > *");
  if (name.textContent !== label) name.textContent = label;
  if (shown.textContent !== stops[at][1]) shown.textContent = stops[at][1];
  name.setAttribute("title", help);
  slider.max = String(stops.length - 1);
  if (slider.valueAsNumber !== at) slider.valueAsNumber = at;
  slider.ariaLabel = label;
  slider.ariaValueText = stops[at][1];
  slider.setAttribute("aria-description", help);
  slider.oninput = () => onMove(stops[slider.valueAsNumber][0], false);
  // A drag that ends where it began brings no change event.
  slider.onchange = slider.onpointerup = slider.onpointercancel = () =>
    onMove(stops[slider.valueAsNumber][0], true);
}

/** @type {typeof drawControl} */
function drawChoice(place, { name, label, stops, value }, onMove) {
  if (!place.firstChild) {
    const options = stops
      .filter(([, shown]) => shown)
      .map(([stop, shown]) => {
        const onchange = () => onMove(stop, true);
        return make("label", {}, make("input", { type: "radio", name, value: stop, onchange }), shown);
      });
    place.append(make("fieldset", { className: "sl-choice" }, make("legend", {}, label), ...options));
  }
  for (const input of place.querySelectorAll("input")) input.checked = input.value === value;
}
