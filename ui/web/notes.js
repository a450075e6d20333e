// The notes are the server's dialog. What is typed before they open is kept for them, so that it
// neither decides a photo nor leaves half a number to be saved.

/** @type {string | null} What has been typed for notes that are not there yet. */
let early = null;
/** @type {HTMLElement | undefined} */
let firstField;
let retry = 0;

export function awaitsNotes() {
  return early !== null;
}

/** @param {string} key */
export function typeForNotes(key) {
  if (early === null) return;
  if (key === "Escape") early = null;
  // Enter ends the text. It stays in view to be saved, since nobody has seen it in its fields.
  else if (early.endsWith("\n")) return;
  else if (key === "Backspace") early = early.slice(0, -1);
  else if (!key.startsWith("Arrow")) early += { Enter: "\n", Tab: "\t" }[key] ?? key;
}

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function typeIn(field, text) {
  field.focus();
  if (field.type === "number") field.select();
  else field.setSelectionRange(field.value.length, field.value.length);
  // Streamlit's fields take no notice of a value that is merely set.
  const gap = field.type !== "number" && field.value ? " " : "";
  if (text) document.execCommand("insertText", false, gap + text);
}

/**
 * A field is drawn before its saved value, which typing would replace. One with none has a placeholder.
 * @param {Element | undefined} field
 * @returns {field is HTMLInputElement}
 */
function isFilledIn(field) {
  return field instanceof HTMLInputElement && Boolean(field.value || field.placeholder);
}

/** Call it when the page has changed. Without a focus, Tab would lead to Close, and a space shut it. */
export function enterNewForm() {
  const form = document.querySelector("[role=dialog] [data-testid=stForm]");
  // A skeleton stands for a field whose code is still being fetched.
  const [first, second] = form?.querySelectorAll("input, [data-testid=stSkeleton]") ?? [];
  if (!(first instanceof HTMLInputElement) || first === firstField) return;
  // Enter saves nothing until the button has been drawn, which comes last.
  const canSave = form?.querySelector("[data-testid=stFormSubmitButton] button");
  if (early === null || first.type !== "number") {
    if (!form?.contains(document.activeElement)) first.focus();
  } else if (canSave && isFilledIn(first) && isFilledIn(second)) {
    const [, count = "", comment = ""] = early.replace("\n", "").match(/^(\d+(?!\S))?(.*)$/) ?? [];
    typeIn(first, count);
    if (comment) typeIn(second, comment.trimStart().replaceAll("\t", " "));
  } else {
    cancelAnimationFrame(retry);
    retry = requestAnimationFrame(enterNewForm);
    return;
  }
  [firstField, early] = [first, null];
}

addEventListener("pointerdown", () => (early = null), true);
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest(".sl-reviewer [data-key=m]")) early = "";
});
