// The only ways in which elements are made. Text goes in as text, so nothing that a player types can become HTML.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(string | Node)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(string | Node)} children
 * @returns {SVGElement}
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Something to click, which types a command or, for a thing, opens its menu.
 * @param {"a" | "button"} tag
 * @param {string} text
 * @param {string} command
 * @param {string | number} [thing] its number
 * @returns {HTMLElement}
 */
export function shortcut(tag, text, command, thing) {
  const made = element(tag, text);
  if (made instanceof HTMLAnchorElement) made.href = "#";
  if (thing === undefined) made.dataset.command = command;
  else [made.dataset.thing, made.ariaHasPopup] = [String(thing), "dialog"];
  return made;
}

/**
 * Keeps the keyboard's place, which would otherwise go back to the top of the page. After a tap there is none to
 * keep, and going to the command line would bring up a phone's keyboard.
 * @param {HTMLElement} pane
 * @param {HTMLElement[]} children
 */
export function replace(pane, children) {
  const hadFocus = pane.matches(":has(:focus-visible)");
  pane.replaceChildren(...children);
  if (hadFocus) /** @type {HTMLElement} */ (pane.querySelector("a, button:enabled") ?? byId("line")).focus();
}
