// The parts that the page is drawn from. Text from a report only ever becomes a text node.
import { counted, directionOf, runsOf, visible } from "./text.js";

/** @typedef {Node | string | false | 0 | null | undefined} Child */

/** @param {string} id */
export const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Makes an element, from a name such as "p.note". Children that are empty or false are left out.
 * @param {string} name
 * @param {...(Child | Child[])} children
 */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, ...children);
}

/**
 * Replaces an element's children, by the rules of h.
 * @param {HTMLElement} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string>} attributes
 */
export function having(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * Sets which way an element's text runs. Arabic or Hebrew quoted in other text is set apart, to keep its own order.
 * @param {HTMLElement} element which holds only text
 */
export function oriented(element) {
  const text = element.textContent;
  const runs = runsOf(text);
  if (runs.length === 1) return element;
  if (directionOf(text) === "rtl") return having(element, { dir: "rtl" });
  return fill(element, runs.map((run, i) => (i % 2 ? h("bdi", run) : run)));
}

/** @type {(href: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const link = (href, ...children) => having(h("a", ...children), { href });

/**
 * @param {Child} label
 * @param {() => void} act
 */
export function button(label, act) {
  const element = having(h("button", label), { type: "button" });
  element.addEventListener("click", act);
  return element;
}

/** @param {string} word */
export const pill = (word) => h("span.pill." + word.replace(/\W/g, ""), word);

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const part = (title, ...children) => children.flat().some(Boolean) && h("section.part", h("h3", title), ...children);

/** @param {string | undefined} text */
export const prose = (text) => text && oriented(h("p.prose", text));

/**
 * Shows a short text, and folds a long one behind its start.
 * @param {string} text
 * @param {number} longest
 */
export function folded(text, longest = 600) {
  if (text.length <= longest) return prose(text);
  const start = oriented(h("span.start", text.slice(0, Math.min(240, longest * 0.6)) + "… "));
  return h("details.fold", h("summary", start, h("span.size", counted(text.length, "character"))), prose(text));
}

/**
 * Folds content behind a label.
 * @param {string} label
 * @param {...(Child | Child[])} content
 */
export const behind = (label, ...content) => h("details.fold", h("summary", h("span.size", label)), ...content);

/**
 * Unfolds whatever hides an element, scrolls to it and gives it the focus.
 * @param {HTMLElement} element
 */
export function goTo(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  element.scrollIntoView();
  element.focus({ preventScroll: true });
}

/**
 * Reports whether a key press is meant for the page, and not for a field or the browser.
 * @param {KeyboardEvent} event
 */
export const isShortcut = (event) => !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing &&
  !(event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select"));
