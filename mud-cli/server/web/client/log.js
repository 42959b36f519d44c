// The scrollback.

import { byId, element, shortcut } from "./dom.js";

const KEPT = 5000;
const log = byId("log");
const latest = byId("latest");
let following = true;
let lastTop = 0;

/** @param {import("./connection.js").Span[]} spans */
export function show(spans) {
  add(paragraph(spans));
}

/**
 * Shows a picture in place of the last, on the stage or, while that is hidden, in the log.
 * @param {import("./connection.js").Span[]} spans
 */
export function draw(spans) {
  const picture = paragraph(spans);
  picture.className = "picture";
  byId("view").replaceChildren(picture);
  if (byId("stage").hidden) keepView();
}

/** Takes back a picture that came just before the stage was shown. */
export function dropView() {
  if (log.lastElementChild?.className === "picture") log.lastElementChild.remove();
}

/** Copies the stage's picture into the log. */
export function keepView() {
  const picture = byId("view").firstElementChild?.cloneNode(true);
  if (picture instanceof HTMLElement) add(picture);
}

/**
 * @param {import("./connection.js").Span[]} spans
 * @returns {HTMLElement}
 */
function paragraph(spans) {
  const line = element("p");
  for (const { text, style, colour, command, thing } of spans) {
    const span = command ? shortcut("a", text, command, thing) : element("span", text);
    // The panes have the same links for the keyboard, which should not have to pass thousands of old ones.
    if (command) span.tabIndex = -1;
    span.dataset.style = style;
    if (colour) {
      span.className = "coloured";
      span.style.setProperty("--colour", colour);
    }
    line.append(span);
  }
  return line;
}

/** @param {string} typed */
export function echo(typed) {
  const line = element("p", typed);
  line.className = "typed";
  following = true;
  add(line);
}

/**
 * @param {boolean} keepsLast whether to leave the last message
 * @returns {() => void} what brings the rest back
 */
export function putAwayLog(keepsLast) {
  const lines = [...log.children];
  const last = lines.at(-1);
  const isPrivate = last?.className || last?.querySelector("[data-style=whisper], [data-style=say]");
  log.replaceChildren(...(keepsLast && !isPrivate ? lines.splice(-1) : []));
  byId("view").replaceChildren();
  [following, latest.hidden] = [true, true];
  return () => log.prepend(...lines);
}

/** @param {number} pages */
export function scroll(pages) {
  log.scrollBy(0, pages * log.clientHeight * 0.9);
}

/** @returns {string} what was shown last, the newest first */
export function recent() {
  const lines = [...log.children].slice(-60).reverse();
  return lines.map((line) => (line.className ? "" : line.textContent)).join(" ");
}

/** @param {HTMLElement} line */
function add(line) {
  log.append(line);
  if (log.childElementCount > KEPT) log.firstElementChild?.remove();
  latest.hidden = following;
  requestAnimationFrame(follow);
}

function follow() {
  if (following) log.scrollTop = log.scrollHeight;
}

log.addEventListener("scroll", () => {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  // New text also moves the end away, and only the reader moves the view up.
  following = atEnd || (following && log.scrollTop >= lastTop);
  lastTop = log.scrollTop;
  if (following) latest.hidden = true;
});
latest.addEventListener("click", () => {
  following = true;
  follow();
});
new ResizeObserver(follow).observe(log);
