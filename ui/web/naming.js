// The name box. It opens and takes typing at once, and the server only suggests names.

import { make } from "./controls.js";

/** @typedef {{options: [name: string, label: string][], meant: string, more: number}} Found */
/** @typedef {(name: string, typed: string, common: string) => void} Save */

const MOST_PICTURES = 4;
/** @type {NameBox | null} */
let openBox = null;

/** @param {HTMLElement} button */
function picturesFor(button) {
  const around = button.closest(".sl-form, .stHtml");
  const own = "input:checked + img, .sl-stage img, .sl-head img";
  return [...(around?.querySelectorAll(own) ?? [])].slice(0, MOST_PICTURES).map((each) => each.cloneNode());
}

class NameBox {
  text = make("input", {
    type: "text",
    ariaLabel: "Name",
    placeholder: "Type a name, or its start",
    autocomplete: "off",
    spellcheck: false,
    oninput: () => this.suggest(),
  });
  common = make("input", { type: "text", autocomplete: "off" });
  list = make("div", { role: "radiogroup", ariaLabel: "Save it as" });
  remark = make("p", { role: "status" });
  /** @type {string | null} The text that the list is for. */
  listedFor = null;

  /**
   * @param {HTMLElement} button
   * @param {string} address
   * @param {Save} onSave
   */
  constructor(button, address, onSave) {
    this.address = address;
    this.onSave = onSave;
    const cancel = make("button", { type: "button", onclick: () => this.close() }, "Cancel");
    // Save stands above the names, so that it does not move while they change.
    const top = make("div", {}, this.text, make("button", {}, "Save"), cancel);
    const form = make("form", {}, top, this.list, this.remark);
    if ("common" in button.dataset) form.append(make("label", {}, "Common name, if it is new", this.common));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.save();
    };
    const caption = make("figcaption", {}, button.dataset.asks ?? "");
    const subject = make("figure", { className: "sl-subject" }, ...picturesFor(button), caption);
    this.dialog = make("dialog", { className: "sl-name-box", role: "dialog", ariaLabel: "Give a name" });
    this.dialog.append(form, subject);
    this.dialog.oncancel = () => this.close();
    this.dialog.onkeydown = (event) => this.onKey(event);
    document.body.append(this.dialog);
    this.dialog.showModal();
    // On a phone, the keyboard would hide the names on offer.
    (matchMedia("(pointer: coarse)").matches ? cancel : this.text).focus();
    this.suggest();
  }

  async suggest() {
    const text = this.text.value;
    const reply = await fetch(`${this.address}?${new URLSearchParams({ text })}`).catch(() => null);
    /** @type {Found | null} */
    const found = reply?.ok ? await reply.json() : null;
    if (!found || text !== this.text.value || text === this.listedFor) return;
    const options = found.options.map(([value, label]) => {
      const radio = make("input", { type: "radio", name: "meant", value, checked: value === found.meant });
      return make("label", {}, radio, label);
    });
    this.list.replaceChildren(...options);
    this.remark.textContent = found.more ? `And ${found.more} more. Type on to find them.` : "";
    this.listedFor = text;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    event.stopPropagation(); // Streamlit has keys of its own.
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const radios = [...this.list.querySelectorAll("input")];
    if (!step || event.target !== this.text || !radios.length) return;
    event.preventDefault();
    const next = radios.at((radios.findIndex((each) => each.checked) + step) % radios.length);
    if (next) next.checked = true;
  }

  save() {
    const [typed, isListed] = [this.text.value, this.listedFor === this.text.value];
    const chosen = [...this.list.querySelectorAll("input")].find((each) => each.checked);
    if (isListed ? !chosen : !typed.trim()) {
      const problem = typed.trim() ? "That is not a known name. Choose one of these" : "Choose a name";
      this.remark.textContent = `${problem}, then press Save.`;
      return;
    }
    this.close();
    this.onSave((isListed && chosen?.value) || "", typed, this.common.value);
  }

  close() {
    this.dialog.close();
    this.dialog.remove();
    openBox = null;
  }
}

/**
 * @param {HTMLElement} button
 * @param {string} address Of its suggestions.
 * @param {Save} onSave
 */
export function askForName(button, address, onSave) {
  openBox ??= new NameBox(button, address, onSave);
}

/**
 * For a key that was pressed before the box opened. Gives whether there is a box to take it.
 * @param {string} key
 */
export function typeInBox(key) {
  const box = openBox;
  if (!box) return false;
  if (key === "Enter") box.save();
  else if (key === "Escape") box.close();
  else if (key === "Backspace") box.text.value = box.text.value.slice(0, -1);
  else if (!/^(Arrow|Tab)/.test(key)) box.text.value += key;
  if (openBox) box.suggest();
  return true;
}
