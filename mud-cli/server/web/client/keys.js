// Games played by single keys. Each key types a line, and has a button for those without a keyboard.

import { byId, element } from "./dom.js";

const NAMES = new Map([
  ["ArrowUp", "up"],
  ["ArrowDown", "down"],
  ["ArrowLeft", "left"],
  ["ArrowRight", "right"],
  [" ", "space"],
  ["Tab", "tab"],
]);
const ARROWS = new Map([
  ["left", "←"],
  ["up", "↑"],
  ["down", "↓"],
  ["right", "→"],
]);
const input = /** @type {HTMLInputElement} */ (byId("line"));
/** @type {Map<string, string>} */
let lines = new Map();
/** @type {(line: string) => void} */
let send = () => {};
/** @type {AudioContext | undefined} */
let audio;

/** @param {(line: string) => void} sender */
export function onKey(sender) {
  send = sender;
}

/** @returns {boolean} */
export function hasKeys() {
  return lines.size > 0;
}

/** @param {Record<string, string> | null} keys each with the line that it types */
export function setKeys(keys) {
  const had = hasKeys();
  lines = new Map(Object.entries(keys ?? {}));
  /** One button for each line, under its arrow if it has one. @type {Map<string, string>} */
  const labels = new Map();
  for (const key of [...ARROWS.keys(), ...lines.keys()]) {
    const line = lines.get(key);
    if (line !== undefined && !labels.has(line)) labels.set(line, ARROWS.get(key) ?? `${key}: ${line}`);
  }
  const buttons = [...labels].map(([line, label]) => {
    const button = element("button", label);
    if (!label.includes(line)) button.ariaLabel = line;
    button.addEventListener("click", () => send(line));
    return button;
  });
  byId("keys").replaceChildren(...buttons);
  byId("stage").hidden = !hasKeys();
  // A line that was begun may be finished.
  if (hasKeys() !== had && !input.value) focus();
}

/** Gives the keyboard to the game or, if that takes none, to the command line. */
export function focus() {
  (hasKeys() ? byId("stage") : input).focus();
}

export function bell() {
  audio ??= new AudioContext();
  const [tone, volume] = [new OscillatorNode(audio, { frequency: 880 }), new GainNode(audio, { gain: 0.1 })];
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.15);
}

document.addEventListener(
  "keydown",
  (event) => {
    const isTyping = event.target instanceof HTMLInputElement || document.querySelector("dialog[open]");
    if (!hasKeys() || isTyping || event.ctrlKey || event.altKey || event.metaKey) return;
    const line = lines.get(NAMES.get(event.key) ?? event.key.toLowerCase());
    if (line !== undefined) send(line);
    else if (event.key === "Enter" && !(event.target instanceof HTMLButtonElement)) input.focus();
    else if (event.key.length > 1) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
