// The exits, vitals and lists of things.

import { byId, element, shortcut } from "./dom.js";

const ORDER = ["n", "ne", "e", "se", "s", "sw", "w", "nw", "u", "d"];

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

/** @param {{ location: string, items: { name: string, command: string }[] }} list */
export function showItems({ location, items }) {
  const rows = [...Map.groupBy(items, (item) => item.name)].map(([name, alike]) =>
    element("li", shortcut("a", name, alike[0]?.command ?? ""), alike.length > 1 ? ` ×${alike.length}` : ""),
  );
  replace(byId(location === "inv" ? "inventory" : "here"), rows);
}

export function clearPanes() {
  for (const id of ["room", "exits", "vitals", "here", "inventory"]) byId(id).replaceChildren();
  byId("vitals").parentElement?.toggleAttribute("hidden", true);
}

/**
 * Keeps the keyboard's place, which would otherwise go back to the top of the page.
 * @param {HTMLElement} pane
 * @param {HTMLElement[]} children
 */
function replace(pane, children) {
  const hadFocus = pane.contains(document.activeElement);
  pane.replaceChildren(...children);
  if (hadFocus) /** @type {HTMLElement} */ (pane.querySelector("a, button") ?? byId("line")).focus();
}
