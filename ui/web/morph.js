// Changing an element into new HTML by touching only what differs, so that pictures never blink.

/** @type {WeakMap<Element, string[]>} */
const shownIn = new WeakMap();

/**
 * @param {Element} element
 * @param {string[]} pieces HTML that Python has escaped.
 * @returns {boolean} Whether it changed.
 */
export function fill(element, pieces) {
  const before = shownIn.get(element);
  if (before?.length === pieces.length && before.every((piece, at) => piece === pieces[at])) return false;
  shownIn.set(element, pieces);
  const template = document.createElement("template");
  template.innerHTML = pieces.join("");
  morphChildren(element, template.content);
  return true;
}

/**
 * @param {Node} parent
 * @param {Node} wanted
 */
function morphChildren(parent, wanted) {
  const children = [...parent.childNodes];
  const others = [...wanted.childNodes];
  others.forEach((other, at) => {
    const child = children[at];
    if (!child) parent.appendChild(other);
    else if (child.nodeName !== other.nodeName) parent.replaceChild(other, child);
    else if (child instanceof Element && other instanceof Element) morphElement(child, other);
    else if (child.nodeValue !== other.nodeValue) child.nodeValue = other.nodeValue;
  });
  for (const extra of children.slice(others.length)) extra.remove();
}

/**
 * @param {Element} element
 * @param {Element} wanted
 */
function morphElement(element, wanted) {
  if (element.isEqualNode(wanted)) return;
  // A place inside a slot is filled from a frame of its own.
  const isSamePlace = ["data-slot", "data-chart"].some(
    (name) => wanted.hasAttribute(name) && wanted.getAttribute(name) === element.getAttribute(name),
  );
  if (!isSamePlace) shownIn.delete(element);
  for (const name of element.getAttributeNames()) {
    // Whether details are open is for the person to say.
    if (!wanted.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  if (!isSamePlace) morphChildren(element, wanted);
}
