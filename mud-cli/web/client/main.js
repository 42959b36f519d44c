// Joins the connection to the page.

import { drawCells } from "./cells.js";
import { botPackages, connectBots, offerBots } from "./bots.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { bell, focus, hasKeys, onKey, setKeys } from "./keys.js";
import { isSecret, onLine, remember, setPrompt, setVerbs } from "./line.js";
import { draw, dropView, echo, keepView, show } from "./log.js";
import { enter, loadMap } from "./map.js";
import { showItems, showRoom, showVitals } from "./panes.js";

const TOKEN = "resume";
/** The server sends these in the world's language. */
let labels = new Map([["connecting", "Connecting…"]]);
let playing = false;
/**
 * Kept back until it is known whether the player must log in.
 * @type {import("./connection.js").Span[][] | null}
 */
let greeting = null;

/** @type {Record<string, (data: any) => void>} */
const handlers = {
  ...botPackages,
  "Mud.Hello": greet,
  "Mud.Resume": (data) => sessionStorage.setItem(TOKEN, data.token),
  "Mud.Commands": setVerbs,
  "Mud.Keys": (keys) => {
    if (hasKeys() && !keys) keepView();
    if (!hasKeys() && keys) dropView();
    setKeys(keys);
  },
  "Mud.Bell": bell,
  "Char.Name": (data) => {
    loadMap(data.name);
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
    setPrompt("", false);
    setPlaying(false);
    setKeys(null);
    greeting?.forEach(show);
    greeting = status === "connected" ? [] : null;
    if (status === "closed") sessionStorage.removeItem(TOKEN);
    if (status === "connected") {
      const token = sessionStorage.getItem(TOKEN);
      connection.send({ type: "data", package: "Mud.Hello", data: { token } });
    }
  },
);

/** @param {{ name: string, labels: Record<string, string>, resumed: boolean }} hello */
function greet(hello) {
  if (!hello.resumed) greeting?.forEach(show);
  greeting = null;
  labels = new Map(Object.entries(hello.labels));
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

/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  offerBots(value);
  byId("panes").hidden = byId("toggle").hidden = byId("exits").hidden = !value;
}

/**
 * @param {string} text
 * @returns {boolean} whether it was sent
 */
function type(text) {
  if (!connection.send({ type: "input", text })) return false;
  if (isSecret()) {
    setPrompt("", false);
  } else if (playing) {
    echo(text);
    remember(text);
  } else {
    // What follows a name at the login prompt is a password.
    echo(text.replace(/^(\s*\S+\s+\S+\s+).+/, "$1••••••"));
  }
  return true;
}

onLine(type);
connectBots((message) => connection.send(message));
onKey((text) => connection.send({ type: "input", text }));
byId("form").addEventListener("submit", focus);
document.addEventListener("click", (event) => {
  const commands = /** @type {Element} */ (event.target).closest("[data-command]")?.getAttribute("data-command");
  if (!commands) return;
  event.preventDefault();
  if (playing && !isSecret()) commands.split("\n").forEach(type);
});
byId("reconnect").addEventListener("click", () => {
  connection.open();
  byId("line").focus();
});
byId("toggle").addEventListener("click", () => {
  byId("toggle").ariaExpanded = String(byId("toggle").ariaExpanded !== "true");
});
connection.open();
