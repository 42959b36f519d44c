// The command line: history, masking and pasting.

import { complete, setVerbs, stopCompleting } from "./completion.js";
import { byId } from "./dom.js";
import { scroll } from "./log.js";

const REMEMBERED = 500;
const input = /** @type {HTMLInputElement} */ (byId("line"));
/** @type {string[]} */
const history = [];
let place = 0;
let draft = "";
/** @typedef {{ login: string[], password: string[] }} Words those that a password may follow */
/** @type {{ words: Words, atLogin: boolean }} */
const masking = { words: { login: [], password: [] }, atLogin: true };

/**
 * @param {string} text
 * @param {boolean} secret
 */
export function setPrompt(text, secret) {
  const prompt = byId("prompt");
  prompt.textContent = text;
  if (isSecret() && !secret) fill("");
  input.type = secret ? "password" : "text";
  if (secret) input.setAttribute("aria-labelledby", prompt.id);
  else input.removeAttribute("aria-labelledby");
}

/** @returns {boolean} */
export function isSecret() {
  return input.type === "password";
}

/** @param {Partial<typeof masking>} changes */
export function setMasking(changes) {
  Object.assign(masking, changes);
  mask();
}

/** Covers a line while it is being typed, from where a password may start. Unlike a hidden field, this allows an IME. */
function mask() {
  const { words, atLogin } = masking;
  const commands = input.value
    .normalize("NFKC")
    .toLowerCase()
    .split(/;|\sthen\s/);
  const hasPassword = commands.some((command) => {
    const [first = "", ...rest] = command.trim().split(/\s+/);
    if (words.login.includes(first)) return rest.length > 1;
    const runsOn = (/** @type {string} */ word) => /\P{ASCII}/u.test(word) && first.startsWith(word) && first !== word;
    return (rest.length > 0 && (atLogin || words.password.includes(first))) || words.password.some(runsOn);
  });
  input.classList.toggle("masked", hasPassword);
}

/** @param {string} text */
function fill(text) {
  input.value = text;
  stopCompleting();
  mask();
}

/** @returns {() => void} what brings it back */
export function putAwayHistory() {
  const lines = history.splice(0);
  [place, draft] = [0, ""];
  setVerbs([]);
  fill("");
  return () => lines.forEach(remember);
}

/** @param {string} line */
export function remember(line) {
  if (line && line !== history.at(-1)) history.push(line);
  if (history.length > REMEMBERED) history.shift();
  place = history.length;
}

/** @param {(line: string) => boolean} send says whether the line went; one that did not stays to be sent again */
export function onLine(send) {
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    if (send(input.value)) {
      [place, draft] = [history.length, ""];
      fill("");
    }
    input.focus();
  });
  input.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    const before = input.value.slice(0, input.selectionStart ?? 0);
    const lines = (before + pasted + input.value.slice(input.selectionEnd ?? 0)).split(/\r\n?|\n/);
    const last = lines.pop() ?? "";
    if (lines.every(send)) fill(last);
  });
}

/** @param {number} step */
function recall(step) {
  if (place === history.length) draft = input.value;
  place = Math.max(0, Math.min(history.length, place + step));
  fill(history[place] ?? draft);
}

input.addEventListener("input", () => {
  stopCompleting();
  mask();
});
input.addEventListener("keydown", (event) => {
  if (event.key !== "Tab") stopCompleting();
  if (event.isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey || isSecret()) return;
  if (event.key === "ArrowUp" || event.key === "ArrowDown") recall(event.key === "ArrowUp" ? -1 : 1);
  else if (event.key === "PageUp" || event.key === "PageDown") scroll(event.key === "PageUp" ? -1 : 1);
  else if (event.key !== "Tab" || !complete()) return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (/^(\S|Escape)$/u.test(event.key) && !event.ctrlKey && !event.altKey && !event.metaKey) input.focus();
});
