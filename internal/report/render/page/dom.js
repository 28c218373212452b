// The parts that a case is drawn from. Text from a report only ever becomes a text node.
"use strict";
/* oxlint-disable no-unused-vars -- the page's other scripts use them */

/** @typedef {Node | string | false | 0 | null | undefined} Child */

/**
 * Spells out the characters that would hide or reorder text.
 * @param {string} text
 */
function visible(text) {
  // oxlint-disable-next-line no-control-regex -- they are what it looks for
  return text.replace(/\r\n/g, "\n").replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * Makes an element, from a name such as "p.note". Children that are empty or false are left out.
 * @param {string} name
 * @param {...(Child | Child[])} children
 */
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/** @param {string} word */
const pill = (word) => h("span.pill." + word.replace(/\W/g, ""), word);

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
const part = (title, ...children) => children.flat().some(Boolean) && h("section.part", h("h4", title), ...children);

/** @param {string | undefined} text */
const prose = (text) => text && h("p.prose", text);

/**
 * Shows a short text, and folds a long one behind its start.
 * @param {string} text
 * @param {number} longest
 */
function folded(text, longest = 600) {
  if (text.length <= longest) return prose(text);
  return h("details.fold", h("summary", h("span.start", text.slice(0, Math.min(240, longest * 0.6)) + "… "), h("span.size", text.length.toLocaleString("en") + " characters")), prose(text));
}

/**
 * Folds content behind a label.
 * @param {string} label
 * @param {Child} content
 */
const behind = (label, content) => h("details.fold", h("summary", h("span.size", label)), content);

/**
 * @param {number} n
 * @param {string} noun
 */
const counted = (n, noun) => n.toLocaleString("en") + " " + noun + (n === 1 ? "" : "s");

/**
 * Reports whether a JSON value has members. A long number is an object too, and has none.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
const hasMembers = (value) => typeof value === "object" && value !== null && Object.getPrototypeOf(value) !== null;
