// Tab. The words on the page serve at once, and the server then says what the command can really take.

import { byId } from "./dom.js";
import { recent } from "./log.js";

const input = /** @type {HTMLInputElement} */ (byId("line"));
/** @type {string[]} */
let verbs = [];
/** @type {(text: string) => boolean} */
let ask = () => false;
/**
 * What was typed, the lines that Tab offers for it in turn, and how many of those it has.
 * @type {{ text: string, lines: string[], offered: number } | null}
 */
let round = null;

/** @param {string[]} words what a command may start with */
export function setVerbs(words) {
  verbs = words;
}

/** @param {typeof ask} asker says whether the server was asked */
export function onCompletion(asker) {
  ask = asker;
}

export function stopCompleting() {
  round = null;
}

/** @returns {boolean} whether Tab is used up. If not, it moves on as usual, so the keyboard is never trapped. */
export function complete() {
  if (round) return offer();
  const text = input.value;
  if (!text.trim() || input.classList.contains("masked")) return false;
  const start = text.search(/\S*$/);
  const typed = text.slice(start).toLowerCase();
  const seen = `${byId("panes").innerText} ${recent()}`.match(/[\p{L}\p{N}_-]+/gu) ?? [];
  const words = new Set((start === 0 ? verbs : seen).map((word) => word.toLowerCase()));
  const fitting = [...words].filter((word) => typed && word !== typed && word.startsWith(typed));
  round = { text, lines: fitting.map((word) => text.slice(0, start) + word), offered: 0 };
  const isAsked = ask(text);
  return offer() || isAsked;
}

/** @param {{ text: string, lines: string[] }} answer */
export function takeCompletions({ text, lines }) {
  if (round?.text !== text || round.offered > 1 || document.activeElement !== input) return;
  if (lines.length > 0) {
    round = { text, lines, offered: 0 };
    offer();
  } else if (round.offered === 0) {
    byId("send").focus();
  }
}

/** @returns {boolean} whether there was another */
function offer() {
  const line = round?.lines[round.offered];
  if (!round || line === undefined) return false;
  round.offered++;
  input.value = line;
  return true;
}
