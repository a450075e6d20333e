// The reviewer's keys, zoom and pan, and a sheet's ticks. None of them waits for the server.
const MOST_ZOOM = 24;
const find = (selector) => document.querySelector(`.sl-reviewer ${selector}`);

// The view is a style rule for one photo, so it outlives a redraw and never passes to the next.
const zoomRule = document.head.appendChild(document.createElement("style"));
let zoom = {};

function currentZoom() {
  const subject = find(".sl-stage")?.dataset.subject;
  if (zoom.subject !== subject) {
    zoom = { subject, scale: 1, x: 0, y: 0 };
    zoomRule.textContent = "";
  }
  return zoom;
}

// As shares of the stage, which the photo fills in one direction.
function photoSize() {
  const { naturalWidth, naturalHeight, clientWidth, clientHeight } = find(".sl-stage img");
  const wider = naturalWidth / naturalHeight / (clientWidth / clientHeight) || 1;
  return [Math.min(1, wider), Math.min(1, 1 / wider)];
}

const within = (value, low, high) => Math.min(high, Math.max(low, value));

function moveTo(scale, x, y) {
  const [mostX, mostY] = photoSize().map((side) => Math.max(0, (side * scale - 1) / 2));
  zoom = { ...currentZoom(), scale, x: within(x, -mostX, mostX), y: within(y, -mostY, mostY) };
  zoomRule.textContent = `.sl-stage[data-subject="${zoom.subject}"] img { cursor: grab;
    transform: translate(${100 * zoom.x}%, ${100 * zoom.y}%) scale(${scale});
    touch-action: ${scale > 1 ? "none" : "auto"} }`;
}

function zoomBy(factor, aroundX = 0, aroundY = 0) {
  const { scale, x, y, isSharp } = currentZoom();
  const by = within(scale * factor, 1, MOST_ZOOM) / scale;
  moveTo(scale * by, aroundX + (x - aroundX) * by, aroundY + (y - aroundY) * by);
  if (by > 1 && !isSharp) {
    zoom.isSharp = true;
    find(".sl-sharpen button")?.click();
  }
}

function panBy(right, down) {
  const { scale, x, y } = currentZoom();
  moveTo(scale, x + right, y + down);
}

function partInView() {
  if (!find(".sl-stage img")) return [0, 0, 1, 1];
  const { scale, x, y } = currentZoom();
  const [width, height] = photoSize();
  const share = (edge, shift, side) => within((edge - shift) / (side * scale) + 0.5, 0, 1);
  return [-0.5, 0.5].flatMap((edge) => [share(edge, x, width), share(edge, y, height)]);
}

function onStage(event) {
  const stage = event.target.closest?.(".sl-stage:has(img)");
  if (!stage) return null;
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [(event.clientX - left) / width - 0.5, (event.clientY - top) / height - 0.5];
}

function zoomAt(event, factor) {
  const at = onStage(event);
  if (at) {
    event.preventDefault();
    zoomBy(factor, ...at);
  }
}

const wheelFactor = ({ deltaY }) => 2 ** within(-deltaY / 300, -1, 1);
document.addEventListener("wheel", (event) => zoomAt(event, wheelFactor(event)), { passive: false });
document.addEventListener("dblclick", (event) => zoomAt(event, 2));

let dragged = null;
let cameByTab = false;
document.addEventListener("pointerdown", (event) => {
  [dragged, cameByTab] = [onStage(event), false];
});
document.addEventListener("pointermove", (event) => {
  const at = dragged && event.buttons ? onStage(event) : null;
  if (at) panBy(at[0] - dragged[0], at[1] - dragged[1]);
  dragged = at;
});

const VIEW_KEYS = {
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
  VIEW_KEYS[target.dataset?.zoom]?.();
  if (target.dataset?.tick) {
    for (const input of target.closest(".sl-form").querySelectorAll("input")) {
      input.checked = target.dataset.tick === "all";
    }
  }
});

const TYPING = "textarea, input:not([type=radio], [type=checkbox]), [role=option]";

function onKey(event) {
  cameByTab ||= event.key === "Tab";
  const isBusy = event.target.closest?.(TYPING) || document.querySelector("[role=dialog]");
  if (!find("") || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  // Someone who tabs to a control means Enter and the arrows for that control.
  if (cameByTab && /^(Enter|Arrow)/.test(event.key)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const move = find(".sl-stage img") && VIEW_KEYS[(event.shiftKey && key.length > 1 ? "Shift" : "") + key];
  const control = find(`[data-key="${CSS.escape(key)}"]`);
  if (!move && !control) return;
  // Streamlit has keys of its own, such as C for clearing its cache.
  event.preventDefault();
  event.stopImmediatePropagation();
  cameByTab = false;
  if (move) move();
  else if (!event.repeat) control.click();
}
window.addEventListener("keydown", onKey, true);
