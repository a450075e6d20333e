// What Python sends. A frame holds all that one setting of the sliders shows.

/**
 * @typedef {object} Control
 * @property {string} name
 * @property {string} label
 * @property {[string, string][]} stops Each value, and how people read it.
 * @property {string} value
 * @property {string} help
 * @property {"slider" | "choice" | "hidden"} kind
 * @property {string[]} clears The controls that go back to nothing when this one moves.
 *
 * @typedef {{spec: string, tables: Record<string, string>}} Chart Both are JSON.
 * @typedef {{slots: Record<string, string[]>, charts: Record<string, Chart>, tiles: string[][], count: number}} Frame
 *
 * @typedef {object} Packet A frame whose texts are numbers in a pool, and those new to the pool.
 * @property {string} part
 * @property {string[]} values
 * @property {string[]} texts
 * @property {Record<string, number[]>} slots
 * @property {Record<string, {spec: number, tables: Record<string, number>}>} charts
 * @property {number[][]} tiles
 * @property {number} count
 */

/**
 * @template A, B
 * @param {Record<string, A>} record
 * @param {(value: A) => B} change
 * @returns {Record<string, B>}
 */
function mapValues(record, change) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/**
 * @param {Packet} packet
 * @param {string[]} pool The texts of the packets before it, to which it adds its own.
 * @returns {Frame}
 */
export function unpack(packet, pool) {
  for (const text of packet.texts) pool.push(text);
  const text = (/** @type {number} */ at) => pool[at];
  return {
    slots: mapValues(packet.slots, (pieces) => pieces.map(text)),
    charts: mapValues(packet.charts, (chart) => ({
      spec: text(chart.spec),
      tables: mapValues(chart.tables, text),
    })),
    tiles: packet.tiles.map((pieces) => pieces.map(text)),
    count: packet.count,
  };
}

/** @param {string[]} values */
export function keyOf(values) {
  return JSON.stringify(values);
}
