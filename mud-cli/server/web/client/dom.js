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
 * Something to click, which types a command.
 * @param {"a" | "button"} tag
 * @param {string} text
 * @param {string} command
 * @returns {HTMLElement}
 */
export function shortcut(tag, text, command) {
  const made = element(tag, text);
  if (made instanceof HTMLAnchorElement) made.href = "#";
  made.dataset.command = command;
  return made;
}
