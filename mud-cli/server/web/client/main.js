// Joins the connection to the page.

import { actionPackages, clearActions, closeMenu, connectActions, openMenu, watchOffers } from "./actions.js";
import { drawCells } from "./cells.js";
import { botPackages, connectBots, offerBots, putAwayBots } from "./bots.js";
import { onCompletion, setVerbs, takeCompletions } from "./completion.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { bell, focus, hasKeys, onKey, setKeys } from "./keys.js";
import { isSecret, onLine, putAwayHistory, remember, setMasking, setPrompt } from "./line.js";
import { draw, dropView, echo, keepView, putAwayLog, show } from "./log.js";
import { enter, loadMap, putAwayMap } from "./map.js";
import { clearPanes, showItems, showRoom, showVitals } from "./panes.js";

const TOKEN = "resume";
/** The server sends these in the world's language. */
let labels = new Map([["connecting", "Connecting…"]]);
/** @type {string[]} */
let views = [];
let playing = false;
/**
 * Kept back until it is known whether the player must log in.
 * @type {import("./connection.js").Span[][] | null}
 */
let greeting = null;
let name = "";
/** Whose things are on the page. A guest's name can be taken again, so it has the player's number too. */
let owner = "";
/**
 * What was taken off the page when its owner left, in case they are the next to log in.
 * @type {{ owner: string, restores: (() => void)[] } | null}
 */
let kept = null;

/** @type {Record<string, (data: any) => void>} */
const handlers = {
  ...actionPackages,
  ...botPackages,
  "Mud.Hello": greet,
  "Mud.Resume": (data) => {
    sessionStorage.setItem(TOKEN, data.token);
    welcome(`${data.player} ${name.toLowerCase()}`);
  },
  "Mud.Echo": (line) => {
    echo(line.text);
    if (line.history) remember(line.text);
  },
  "Mud.Commands": setVerbs,
  "Mud.Complete": takeCompletions,
  "Mud.Keys": (keys) => {
    if (hasKeys() && !keys) keepView();
    if (!hasKeys() && keys) dropView();
    setKeys(keys);
  },
  "Mud.Bell": bell,
  "Char.Name": (data) => {
    name = data.name;
    setPlaying(true);
  },
  "Room.Info": (room) => {
    showRoom(room);
    if (room.x === undefined) enter(room);
  },
  "Mud.Map": drawCells,
  "Char.Vitals": (vitals) => showVitals(vitals, labels),
  "Char.Items.List": showItems,
};
const packages = new Map(Object.entries(handlers));

const connection = new Connection(
  (message) => {
    if (message.type === "text" && greeting) greeting.push(message.spans);
    else if (message.type === "text") (message.view ? draw : show)(message.spans);
    else if (message.type === "prompt") setPrompt(message.text, message.secret);
    else packages.get(message.package)?.(message.data);
  },
  (status) => {
    byId("status").textContent = labels.get(status) ?? "";
    byId("status").classList.toggle("open", status === "connected");
    byId("reconnect").hidden = status !== "closed";
    // Someone who has not noticed may still be typing a password.
    setPrompt(isSecret() ? (labels.get("hidden") ?? "") : "", isSecret());
    setPlaying(false);
    setKeys(null);
    greeting?.forEach(show);
    greeting = status === "connected" ? [] : null;
    if (status === "closed") seeOff(true);
    if (status === "connected") sendPackage("Mud.Hello", { token: sessionStorage.getItem(TOKEN) });
  },
);

/**
 * @param {{ name: string, labels: Record<string, string>, resumed: boolean, views: string[],
 *   words: import("./line.js").Words }} hello
 */
function greet(hello) {
  setMasking({ words: hello.words, atLogin: !hello.resumed });
  if (!hello.resumed) {
    seeOff(false);
    greeting?.forEach(show);
  }
  greeting = null;
  [labels, views] = [new Map(Object.entries(hello.labels)), hello.views];
  document.title = byId("world").textContent = hello.name;
  document.documentElement.lang = labels.get("language") ?? "en";
  byId("status").textContent = labels.get("connected") ?? "";
  for (const node of document.querySelectorAll("[data-label]")) {
    node.textContent = labels.get(node.getAttribute("data-label") ?? "") ?? "";
  }
  for (const node of document.querySelectorAll("[data-name]")) {
    node.ariaLabel = labels.get(node.getAttribute("data-name") ?? "") ?? "";
  }
}

/** @param {string} player */
function welcome(player) {
  if (kept?.owner === player) kept.restores.forEach((restore) => restore());
  [owner, kept] = [player, null];
  setMasking({ atLogin: false });
  loadMap(player);
}

/**
 * Leaves nothing of a player on the page, once it takes a password to be them again.
 * @param {boolean} hasFarewell whether the last message says why
 */
function seeOff(hasFarewell) {
  sessionStorage.removeItem(TOKEN);
  const restoreMap = putAwayMap();
  if (!owner) return;
  kept = { owner, restores: [restoreMap, putAwayLog(hasFarewell), putAwayHistory(), putAwayBots()] };
  owner = "";
  clearPanes();
}

/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  offerBots(value);
  byId("panes").hidden = byId("toggle").hidden = byId("bar").hidden = !value;
  if (value) watchOffers(labels, views);
  else clearActions();
}

/**
 * The server says what to show and remember of it, since only the server knows whether it holds a password.
 * @param {string} text
 * @returns {boolean} whether it was sent
 */
function type(text) {
  closeMenu();
  return sendPackage("Mud.Input", { text, hidden: isSecret() });
}

/**
 * @param {string} name
 * @param {object} data
 * @returns {boolean} whether it was sent
 */
function sendPackage(name, data) {
  return connection.send({ type: "data", package: name, data });
}

onLine(type);
onCompletion((text) => playing && sendPackage("Mud.Complete", { text }));
connectActions(sendPackage);
connectBots((message) => connection.send(message));
onKey((text) => connection.send({ type: "input", text }));
byId("form").addEventListener("submit", focus);
document.addEventListener("click", (event) => {
  const clicked = /** @type {Element} */ (event.target).closest("[data-command], [data-thing]");
  if (!clicked) return;
  event.preventDefault();
  if (!playing || isSecret()) return;
  const [commands, thing] = [clicked.getAttribute("data-command"), clicked.getAttribute("data-thing")];
  if (commands) commands.split("\n").forEach(type);
  else if (thing) openMenu(clicked.textContent ?? "", { about: Number(thing) }, /** @type {HTMLElement} */ (clicked));
});
byId("reconnect").addEventListener("click", () => {
  // The last player's farewell goes too.
  putAwayLog(false);
  setPrompt("", false);
  connection.open();
  byId("line").focus();
});
byId("toggle").addEventListener("click", () => {
  byId("toggle").ariaExpanded = String(byId("toggle").ariaExpanded !== "true");
});
connection.open();
