// The exits, vitals and lists of things.

import { byId, element, replace, shortcut } from "./dom.js";

const ORDER = ["n", "ne", "e", "se", "s", "sw", "w", "nw", "u", "d"];
/** @type {Set<string>} */
let carried = new Set();

/** @param {string} id */
export function isCarried(id) {
  return carried.has(id);
}

/** @param {import("./map.js").Room} room */
export function showRoom(room) {
  byId("room").textContent = room.name;
  const rank = (/** @type {string} */ direction) => ORDER.indexOf(direction) + 1 || ORDER.length + 1;
  const sorted = Object.entries(room.commands).sort(([one], [other]) => rank(one) - rank(other));
  const exits = sorted.map(([, command]) => shortcut("button", command, command));
  replace(byId("exits"), exits);
}

/**
 * @param {Record<string, number>} vitals
 * @param {Map<string, string>} labels
 */
export function showVitals(vitals, labels) {
  const values = new Map(Object.entries(vitals));
  const rows = [...values]
    .filter(([name]) => !(name.startsWith("max") && values.has(name.slice(3))))
    .map(([name, value]) => {
      const max = values.get(`max${name}`);
      const figure = element("span", max === undefined ? `${value}` : `${value} / ${max}`);
      const row = element("label", element("span", labels.get(name) ?? name), figure);
      if (max !== undefined) {
        const bar = Object.assign(element("progress"), { max, value });
        bar.dataset.vital = name;
        row.append(bar);
      }
      return row;
    });
  byId("vitals").replaceChildren(...rows);
  byId("vitals").parentElement?.toggleAttribute("hidden", rows.length === 0);
}

/** @param {{ location: string, items: { id: string, name: string, command: string }[] }} list */
export function showItems({ location, items }) {
  if (location === "inv") carried = new Set(items.map((item) => item.id));
  const rows = [...Map.groupBy(items, (item) => item.name)].map(([name, alike]) =>
    element(
      "li",
      shortcut("a", name, alike[0]?.command ?? "", alike[0]?.id),
      alike.length > 1 ? ` ×${alike.length}` : "",
    ),
  );
  replace(byId(location === "inv" ? "inventory" : "here"), rows);
}

export function clearPanes() {
  for (const id of ["room", "exits", "vitals", "here", "inventory"]) byId(id).replaceChildren();
  byId("vitals").parentElement?.toggleAttribute("hidden", true);
}
