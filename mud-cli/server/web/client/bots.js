// The editor for a player's bots, in a world that has them. It saves by typing the source, as a player would.

import { byId, element } from "./dom.js";

/** A message may hold 32 KiB, and JSON can take six bytes for a letter. */
const LETTERS_AT_ONCE = 4500;
const dialog = /** @type {HTMLDialogElement} */ (byId("bots"));
const name = /** @type {HTMLInputElement} */ (byId("bot-name"));
const source = /** @type {HTMLTextAreaElement} */ (byId("bot-source"));
/** @type {(message: object) => boolean} */
let send = () => false;
/** @type {Record<string, string>} */
let labels = {};
/** The source as the server has it. */
let saved = "";
/** The source that is on its way. @type {string | null} */
let saving = null;

/**
 * @param {string} what
 * @param {string} [bot]
 */
function ask(what, bot = name.value) {
  send({ type: "data", package: `Bots.${what}`, data: { name: bot } });
}

/** @param {(message: object) => boolean} sender */
export function connectBots(sender) {
  send = sender;
}

/** @param {boolean} playing */
export function offerBots(playing) {
  // The button comes back if the world answers. What is being written stays through a dropped link.
  byId("bots-open").hidden = true;
  saving = null;
  if (playing) ask("List");
}

/** @returns {() => void} what brings back the source that was being written */
export function putAwayBots() {
  const kept = { bot: name.value, text: source.value, saved };
  dialog.close();
  load("", "");
  byId("bots-own").replaceChildren();
  return () => {
    load(kept.bot, kept.text);
    saved = kept.saved;
  };
}

/** @type {Record<string, (data: any) => void>} */
export const botPackages = {
  "Bots.List": showList,
  "Bots.Source": (bot) => load(bot.name, bot.source),
  "Bots.Ready": typeSource,
  "Bots.Saved": () => {
    saved = saving ?? saved;
    saving = null;
  },
  "Bots.Report": report,
};

/** @param {{ names: string[], examples: string[], labels: Record<string, string> }} list */
function showList(list) {
  labels = list.labels;
  for (const node of document.querySelectorAll("[data-bots]")) {
    node.textContent = labels[node.getAttribute("data-bots") ?? ""] ?? "";
  }
  /** @param {string} bot */
  const entry = (bot) => {
    const button = element("button", bot);
    button.addEventListener("click", () => mayDiscard() && ask("Open", bot));
    return element("li", button);
  };
  byId("bots-own").replaceChildren(...list.names.map(entry));
  byId("bots-examples").replaceChildren(...list.examples.map(entry));
  byId("bots-open").hidden = false;
}

/** @returns {boolean} */
function mayDiscard() {
  return source.value === saved || confirm(labels["discard"]);
}

/**
 * @param {string} bot
 * @param {string} text
 */
function load(bot, text) {
  name.value = bot;
  saved = source.value = text;
  source.setSelectionRange(0, 0);
  source.scrollTop = 0;
  report({ text: "" });
  number();
}

/** @param {{ ends: string, cancels: string }} marks the lines that end a draft, with | between them */
function typeSource(marks) {
  const [ends, cancels] = [marks.ends.split("|"), marks.cancels.split("|")];
  /** @param {string} line */
  const isMark = (line) => [...ends, ...cancels].includes(line.replace(/^\\+/, "").normalize("NFKC").toLowerCase());
  const lines = saving?.replace(/\n$/, "").split("\n") ?? [];
  /** @type {string[]} */
  let batch = [];
  let letters = 0;
  for (const line of lines) {
    if (letters + line.length > LETTERS_AT_ONCE && batch.length > 0) {
      send({ type: "input", text: batch.join("\n") });
      [batch, letters] = [[], 0];
    }
    // The server refuses a line this long, and says so.
    batch.push(isMark(line) ? `\\${line}` : line.slice(0, LETTERS_AT_ONCE));
    letters += line.length + 1;
  }
  send({ type: "input", text: [...batch, (saving === null ? cancels : ends)[0]].join("\n") });
}

/** @param {{ text: string, line?: number }} outcome */
function report({ text, line }) {
  saving = null;
  byId("bot-report").textContent = text;
  if (!line || !dialog.open) return;
  const lines = source.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  source.focus();
  source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  source.scrollTop = (source.scrollHeight * (line - 1)) / lines.length - source.clientHeight / 2;
}

function number() {
  byId("bot-lines").textContent = Array.from(source.value.split("\n"), (_, index) => index + 1).join("\n");
  byId("bot-lines").scrollTop = source.scrollTop;
}

source.addEventListener("input", number);
source.addEventListener("scroll", () => (byId("bot-lines").scrollTop = source.scrollTop));
// The command line must not take what is typed here.
dialog.addEventListener("keydown", (event) => event.stopPropagation());
byId("bots-open").addEventListener("click", () => {
  dialog.showModal();
  number();
});
byId("bots-close").addEventListener("click", () => dialog.close());
byId("bot-new").addEventListener("click", () => {
  if (!mayDiscard()) return;
  load("", "");
  name.focus();
});
byId("bot-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (saving !== null) return;
  saving = source.value;
  ask("Write");
});
byId("bot-try").addEventListener("click", () => ask("Try"));
byId("bot-delete").addEventListener("click", () => confirm(labels["sure"]) && ask("Delete"));
