// Streamlit keeps only a widget's latest value, so each press is sent again until the server
// has acted on it. The state is the module's, because Streamlit may mount the widget anew, and
// may run an earlier mount's clean-up after a later mount.
let waiting = [];
let last = 0;
let mount, send;

// A press changes what is under the pointer, so a second click there would hit something that the
// person has not seen: the next card's button, Undo, or the space around a dialog.
const SHIELDED = ".sl-buttons button, button[kind^=primary]";
const SHIELD_MS = 900;
const shield = document.createElement("div");
// An open dialog makes all else inert, so that clicks pass through it, unless it has this mark.
shield.dataset.reactAriaTopLayer = "true";
let lowering;

function raiseShield(button) {
  const { left, top, width, height } = button.getBoundingClientRect();
  shield.style.cssText = `position: fixed; z-index: 2147483647; left: ${left}px; top: ${top}px;
    width: ${width}px; height: ${height}px`;
  document.body.append(shield);
  clearTimeout(lowering);
  lowering = setTimeout(() => shield.remove(), SHIELD_MS);
}

for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick"]) {
  const swallow = (event) => {
    if (event.target === shield) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  window.addEventListener(type, swallow, true);
}
shield.addEventListener("wheel", () => shield.remove(), { passive: true });

function entered(button) {
  const form = button.closest(".sl-form");
  const ticked = [...(form?.querySelectorAll("input:checked") ?? [])].map((input) => input.value);
  return form ? [ticked, partInView()] : [];
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest(SHIELDED);
  if (button && detail > 0) {
    raiseShield(button);
  }
  if (button?.dataset.token) {
    last = Math.max(Date.now(), last + 1);
    waiting = [...waiting, [last, button.dataset.token, ...entered(button)]];
    send("presses", waiting);
  }
});

export default function ({ data, key, setStateValue }) {
  last = Math.max(last, data.last);
  waiting = waiting.filter(([time]) => time > data.last);
  send = setStateValue;
  if (key !== mount && waiting.length) {
    send("presses", waiting);
  }
  mount = key;
  document.body.style.setProperty("--sl-buttons", "visible");
}
