// A saved view, which holds every frame and needs no server.

import { keyOf, unpack } from "./frames.js";
import { Stage } from "./stage.js";

/** @import { Control, Packet } from "./frames.js" */

/** @typedef {{id: string, controls: string[], hasCells: boolean, waits: boolean}} SavedPart */
/** @type {{controls: Control[], parts: SavedPart[], packets: Packet[]}} */
const saved = JSON.parse(document.getElementById("frames")?.textContent ?? "");
const shown = new Stage(
  async () => Reflect.get(window, "vegaEmbed"),
  () => {},
);
/** @type {string[]} */
const savedTexts = [];

for (const control of saved.controls) shown.controls.set(control.name, control);
for (const part of saved.parts) shown.parts.set(part.id, { ...part, values: [], frames: new Map() });
for (const packet of saved.packets) {
  shown.parts.get(packet.part)?.frames.set(keyOf(packet.values), unpack(packet, savedTexts));
}
shown.paint();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => shown.paint());
