// A sheet's ticks and the reviewer's choice. They stay in the browser, and outlast any redraw.

/** @param {Element} form */
export function tickedIn(form) {
  return [...form.querySelectorAll("input")].filter((each) => each.checked).map((each) => each.value);
}

/** @param {HTMLElement} form */
function remember(form) {
  const ticks = [...form.querySelectorAll("input")].map((each) => [each.value, each.checked]);
  sessionStorage.setItem(`ticks ${form.dataset.ticks}`, JSON.stringify(Object.fromEntries(ticks)));
}

/** @type {WeakSet<Element>} */
const restored = new WeakSet();

export function restoreTicks() {
  for (const form of document.querySelectorAll("[data-ticks]")) {
    if (restored.has(form)) continue;
    restored.add(form);
    const key = `ticks ${form.getAttribute("data-ticks")}`;
    const ticks = JSON.parse(sessionStorage.getItem(key) ?? "{}");
    for (const input of form.querySelectorAll("input")) {
      input.checked = ticks[input.value] ?? input.checked;
    }
  }
}

/** @param {Event} event */
function onInput({ target }) {
  const form = target instanceof HTMLElement && target.closest("[data-ticks]");
  if (!(target instanceof HTMLElement && form instanceof HTMLElement)) return;
  const { tick } = target.dataset;
  if (tick) for (const input of form.querySelectorAll("input")) input.checked = tick === "all";
  if (tick || target.matches("input")) remember(form);
}

document.addEventListener("click", onInput);
document.addEventListener("change", onInput);
