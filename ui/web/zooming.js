// The reviewer's zoom and pan.

const MOST_ZOOM = 24;

/**
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function inReviewer(selector) {
  return document.querySelector(`.sl-reviewer ${selector}`);
}

// The view is a style rule for one photo, so it outlives a redraw and never passes to the next.
const zoomRule = document.head.appendChild(document.createElement("style"));
/** @type {{subject?: string, scale: number, x: number, y: number, isSharp?: boolean}} */
let zoom = { scale: 1, x: 0, y: 0 };

function currentZoom() {
  const subject = inReviewer(".sl-stage")?.dataset.subject;
  if (zoom.subject !== subject) {
    zoom = { subject, scale: 1, x: 0, y: 0 };
    zoomRule.textContent = "";
  }
  return zoom;
}

// As shares of the stage, which the photo fills in one direction.
function photoSize() {
  const { naturalWidth, naturalHeight, clientWidth, clientHeight } =
    /** @type {HTMLImageElement} */ (inReviewer(".sl-stage img"));
  const wider = naturalWidth / naturalHeight / (clientWidth / clientHeight) || 1;
  return [Math.min(1, wider), Math.min(1, 1 / wider)];
}

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * @param {number} scale
 * @param {number} x
 * @param {number} y
 */
function moveTo(scale, x, y) {
  const [mostX, mostY] = photoSize().map((side) => Math.max(0, (side * scale - 1) / 2));
  zoom = { ...currentZoom(), scale, x: within(x, -mostX, mostX), y: within(y, -mostY, mostY) };
  zoomRule.textContent = `.sl-stage[data-subject="${zoom.subject}"] img { cursor: grab;
    transform: translate(${100 * zoom.x}%, ${100 * zoom.y}%) scale(${scale});
    touch-action: ${scale > 1 ? "none" : "auto"} }`;
}

/** @param {number} factor */
function zoomBy(factor, aroundX = 0, aroundY = 0) {
  const { scale, x, y, isSharp } = currentZoom();
  const by = within(scale * factor, 1, MOST_ZOOM) / scale;
  moveTo(scale * by, aroundX + (x - aroundX) * by, aroundY + (y - aroundY) * by);
  if (by > 1 && !isSharp) {
    zoom.isSharp = true;
    inReviewer(".sl-sharpen button")?.click();
  }
}

/**
 * @param {number} right
 * @param {number} down
 */
function panBy(right, down) {
  const { scale, x, y } = currentZoom();
  moveTo(scale, x + right, y + down);
}

export function partInView() {
  if (!inReviewer(".sl-stage img")) return [0, 0, 1, 1];
  const { scale, x, y } = currentZoom();
  const [width, height] = photoSize();
  /** @type {(edge: number, shift: number, side: number) => number} */
  const share = (edge, shift, side) => within((edge - shift) / (side * scale) + 0.5, 0, 1);
  return [-0.5, 0.5].flatMap((edge) => [share(edge, x, width), share(edge, y, height)]);
}

/** @param {MouseEvent} event */
function onStage(event) {
  const stage = event.target instanceof Element && event.target.closest(".sl-stage:has(img)");
  if (!stage) return null;
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [(event.clientX - left) / width - 0.5, (event.clientY - top) / height - 0.5];
}

/**
 * @param {MouseEvent} event
 * @param {number} factor
 */
function zoomAt(event, factor) {
  const at = onStage(event);
  if (at) {
    event.preventDefault();
    zoomBy(factor, at[0], at[1]);
  }
}

const wheelFactor = (/** @type {WheelEvent} */ { deltaY }) => 2 ** within(-deltaY / 300, -1, 1);
document.addEventListener("wheel", (event) => zoomAt(event, wheelFactor(event)), { passive: false });
document.addEventListener("dblclick", (event) => zoomAt(event, 2));

/** @type {number[] | null} */
let dragged = null;
document.addEventListener("pointerdown", (event) => (dragged = onStage(event)));
document.addEventListener("pointermove", (event) => {
  const at = dragged && event.buttons ? onStage(event) : null;
  if (at && dragged) panBy(at[0] - dragged[0], at[1] - dragged[1]);
  dragged = at;
});

/** @type {Record<string, (() => void) | undefined>} */
export const VIEW_KEYS = {
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  0: () => zoomBy(0),
  ShiftArrowLeft: () => panBy(0.2, 0),
  ShiftArrowRight: () => panBy(-0.2, 0),
  ShiftArrowUp: () => panBy(0, 0.2),
  ShiftArrowDown: () => panBy(0, -0.2),
};

document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement) VIEW_KEYS[target.dataset.zoom ?? ""]?.();
});
