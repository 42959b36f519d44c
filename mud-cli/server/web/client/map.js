// The map of visited rooms. Worlds need not be flat, so it is laid out afresh around the player at each move.

import { byId, shape } from "./dom.js";

/**
 * @typedef {{ num: number, name: string, exits: Record<string, number>, commands: Record<string, string>,
 *   x?: number }} Room
 * @typedef {{ x: number, y: number, route: string[] }} Place
 */

const STORED = "map";
const KEPT = 2000;
const SPACING = 44;
const SIZE = 24;
const REACH = 3;
/** @type {Map<string, [number, number]>} */
const STEPS = new Map([
  ["n", [0, -1]],
  ["ne", [1, -1]],
  ["e", [1, 0]],
  ["se", [1, 1]],
  ["s", [0, 1]],
  ["sw", [-1, 1]],
  ["w", [-1, 0]],
  ["nw", [-1, -1]],
]);

/** @type {Map<number, Room>} */
let visited = new Map();
/** Whose map it is. */
let owner = "";

/** @param {string} player */
export function loadMap(player) {
  if (player === owner) return;
  const stored = JSON.parse(sessionStorage.getItem(STORED) ?? "null");
  owner = player;
  visited = new Map(stored?.owner === player ? stored.rooms : []);
}

/** @returns {() => void} what brings it back */
export function putAwayMap() {
  const kept = { owner, visited };
  [owner, visited] = ["", new Map()];
  sessionStorage.removeItem(STORED);
  byId("map").replaceChildren();
  return () => ({ owner, visited } = kept);
}

/** @param {Room} room */
export function enter(room) {
  visited.delete(room.num);
  visited.set(room.num, room);
  for (const oldest of visited.keys()) {
    if (visited.size <= KEPT) break;
    visited.delete(oldest);
  }
  const { places, lines } = layOut(room.num);
  byId("map").replaceChildren(...lines, ...[...places].map(([num, place]) => draw(num, place)));
}

/**
 * @param {number} start
 * @returns {{ places: Map<number, Place>, lines: SVGElement[] }}
 */
function layOut(start) {
  /** @type {Map<number, Place>} */
  const places = new Map([[start, { x: 0, y: 0, route: [] }]]);
  const taken = new Set(["0,0"]);
  const lines = [];
  // A Map's iterator also reaches what is added on the way, which makes this a breadth-first search.
  for (const [num, from] of places) {
    const room = visited.get(num);
    if (!room) continue;
    for (const [direction, [dx, dy]] of STEPS) {
      const to = room.exits[direction];
      if (to === undefined) continue;
      const [x, y] = [from.x + dx, from.y + dy];
      if (!places.has(to) && !taken.has(`${x},${y}`) && Math.max(Math.abs(x), Math.abs(y)) <= REACH) {
        places.set(to, { x, y, route: [...from.route, room.commands[direction] ?? direction] });
        taken.add(`${x},${y}`);
      }
      // An exit whose room is drawn elsewhere is only a stub.
      const length = places.get(to)?.x === x && places.get(to)?.y === y ? SPACING : SPACING / 2;
      const [x1, y1] = [from.x * SPACING, from.y * SPACING];
      lines.push(shape("line", { x1, y1, x2: x1 + dx * length, y2: y1 + dy * length }));
    }
  }
  return { places, lines };
}

/**
 * @param {number} num
 * @param {Place} place
 * @returns {SVGElement}
 */
function draw(num, { x, y, route }) {
  const room = visited.get(num);
  const stairs = (room?.exits.u ? "↑" : "") + (room?.exits.d ? "↓" : "");
  const kind = route.length === 0 ? "current" : room ? "visited" : "unvisited";
  return shape(
    "g",
    { class: kind, transform: `translate(${x * SPACING} ${y * SPACING})`, "data-command": route.join("\n") },
    shape("title", {}, room?.name ?? "?"),
    shape("rect", { x: -SIZE / 2, y: -SIZE / 2, width: SIZE, height: SIZE, rx: 5 }),
    shape("text", {}, stairs),
  );
}

function save() {
  if (owner) sessionStorage.setItem(STORED, JSON.stringify({ owner, rooms: [...visited] }));
}

addEventListener("pagehide", save);
