// What the player can do: the menu of a thing or of the whole scene, and the buttons for answers, wares and invitations.

import { byId, element, replace, shortcut } from "./dom.js";
import { isCarried } from "./panes.js";

/**
 * @typedef {{ label: string, line: string, verb: string, group: string, things: number[] }} Offer
 * @typedef {{ tag?: number, actions: Offer[], names: Record<string, string>, cut: boolean }} Listing
 * @typedef {{ name: string, price_text: string }} Ware
 * @typedef {{ about?: number, groups?: string[] }} Filter
 */

/** These come and go with the moment, and so are shown without being asked for. */
const WATCHED = [{ groups: ["answer", "invitation"] }, { verbs: ["buy", "craft", "cast", "flee", "loot"] }];
const QUIET = ["social", "idle", "game"];
/** What these have that names no thing is seldom wanted: the mail, the options, a wave. */
const RARE = [...QUIET, "things", "talk"];
const menu = byId("menu");
/** @type {(name: string, data: object) => void} */
let send = () => {};
/** @type {Map<string, string>} */
let labels = new Map();
/** @type {{ actions: Offer[], wares: Ware[] }} */
const onOffer = { actions: [], wares: [] };
/** The last menu that was asked for. An answer about an earlier one is out of date. */
let asked = { tag: 0, title: "", desc: "", filter: /** @type {Filter} */ ({}), opener: byId("actions") };

/** @type {Record<string, (data: any) => void>} */
export const actionPackages = {
  "Mud.Actions": (listing) => listing.tag === asked.tag && showMenu(listing),
  "Mud.View": (view) => {
    if (view.tag === asked.tag) asked.desc = view.data?.desc ?? "";
    else if (view.name === "wares") showOffers({ wares: view.data ?? [] });
  },
  "Mud.Offers": ({ actions }) => showOffers({ actions }),
};

/** @param {typeof send} sender */
export function connectActions(sender) {
  send = sender;
}

/**
 * @param {Map<string, string>} words the page's labels
 * @param {string[]} views those that the world has
 */
export function watchOffers(words, views) {
  labels = words;
  send("Mud.Watch", { actions: WATCHED, views: views.includes("wares") ? ["wares"] : [] });
}

export function clearActions() {
  closeMenu();
  showOffers({ actions: [], wares: [] });
  for (const id of ["menu-title", "menu-desc", "menu-list"]) byId(id).replaceChildren();
}

/**
 * @param {string} title
 * @param {Filter} filter
 * @param {HTMLElement} opener
 */
export function openMenu(title, filter, opener) {
  const tag = asked.tag + 1;
  asked = { tag, title, desc: "", filter, opener: menu.contains(opener) ? asked.opener : opener };
  if (filter.about !== undefined) send("Mud.View", { tag, name: "thing", about: filter.about });
  send("Mud.Actions", { tag, ...filter });
}

export function closeMenu() {
  asked.tag++;
  menu.hidePopover();
}

/** @param {Partial<typeof onOffer>} changes */
function showOffers(changes) {
  const { actions, wares } = Object.assign(onOffer, changes);
  // A ware that cannot be bought just now is still something to save up for.
  const isBought = (/** @type {Ware} */ { name }) =>
    actions.some(({ verb, label }) => verb === "buy" && label.includes(name));
  const beyondReach = wares
    .filter((ware) => !isBought(ware))
    .map(({ name, price_text }) => Object.assign(element("button", `${name} (${price_text})`), { disabled: true }));
  replace(byId("offers"), [...actions.map(button), ...beyondReach]);
}

/** @param {Offer} offer */
function button({ label, line, group }) {
  const made = shortcut("button", label, line);
  made.dataset.group = group;
  return made;
}

/** @param {Listing} listing */
function showMenu({ actions, names, cut }) {
  const { title, desc, filter, opener } = asked;
  const isWhole = filter.about === undefined && !filter.groups;
  // All that can be done with everything is too much to read, so the whole scene leads to each thing's menu.
  const things = isWhole ? thingRows(names) : [];
  const shown = actions.filter(
    ({ things, group }) => filter.about !== undefined || (things.length === 0 && group !== "move"),
  );
  const isUsual = (/** @type {Offer} */ { group }) => filter.groups || !(isWhole ? RARE : QUIET).includes(group);
  const [usual, quiet] = [shown.filter(isUsual).map(button), shown.filter((offer) => !isUsual(offer)).map(button)];
  const more = element("button", labels.get("more") ?? "");
  more.addEventListener("click", () => {
    if (isWhole) return openMenu(title, { groups: RARE }, more);
    more.replaceWith(...quiet);
    quiet[0]?.focus();
    place(opener);
  });
  if (isWhole || quiet.length > 0) usual.push(more);
  const note = things.length + usual.length === 0 ? "nothing" : cut ? "cut" : "";
  const rows = [...things, ...(usual.length > 0 ? [element("div", ...usual)] : [])];
  byId("menu-title").textContent = title;
  byId("menu-desc").textContent = desc;
  byId("menu-list").replaceChildren(...rows, ...(note ? [element("p", labels.get(note) ?? "")] : []));
  menu.showPopover();
  place(opener);
  menu.scrollTop = 0;
  // Someone who has begun to type meanwhile keeps the keyboard.
  if (!(/** @type {HTMLInputElement} */ (byId("line")).matches(":focus:not(:placeholder-shown)"))) menu.focus();
}

/**
 * A button for each name among the things that are here, and among those that are carried.
 * @param {Listing["names"]} names
 */
function thingRows(names) {
  const places = Map.groupBy(Object.entries(names), ([id]) => (isCarried(id) ? "inventory" : "here"));
  return /** @type {const} */ (["here", "inventory"]).flatMap((place) => {
    const alike = Map.groupBy(places.get(place) ?? [], ([, name]) => name);
    const buttons = [...alike].map(([name, things]) => shortcut("button", name, "", things[0]?.[0]));
    return buttons.length > 0 ? [element("div", element("h3", labels.get(place) ?? ""), ...buttons)] : [];
  });
}

/**
 * Puts the menu under what was clicked, or else over it. On a narrow screen, the style sheet puts it at the foot.
 * @param {HTMLElement} opener
 */
function place(opener) {
  const [at, size, gap] = [opener.getBoundingClientRect(), menu.getBoundingClientRect(), 8];
  const top = at.bottom + size.height + 2 * gap < innerHeight ? at.bottom + gap : at.top - size.height - gap;
  menu.style.setProperty("--left", `${Math.max(gap, Math.min(at.left, innerWidth - size.width - gap))}px`);
  menu.style.setProperty("--top", `${Math.max(gap, top)}px`);
}

byId("actions").addEventListener("click", () =>
  openMenu(byId("room").textContent || (labels.get("actions") ?? ""), {}, byId("actions")),
);
byId("menu-close").addEventListener("click", closeMenu);
byId("line").addEventListener("input", closeMenu);
menu.addEventListener("beforetoggle", (event) => {
  const isClosing = /** @type {ToggleEvent} */ (event).newState === "closed";
  if (isClosing && menu.matches(":focus-visible, :has(:focus-visible)")) {
    (asked.opener.isConnected ? asked.opener : byId("line")).focus();
  }
});
