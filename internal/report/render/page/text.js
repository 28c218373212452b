// Makes a report's text fit to show, whatever its script and whatever it hides.

/**
 * Spells out the characters that would hide or reorder text.
 * @param {string} text
 */
export function visible(text) {
  // oxlint-disable-next-line no-control-regex -- they are what it looks for
  return text.replace(/\r\n/g, "\n").replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

const rightToLeft = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc";
const rtlLetter = new RegExp(`[${rightToLeft}]`, "g");
// A run goes on over a few Latin words, but not out of its line or its quotation.
const rtlRun = new RegExp(`([${rightToLeft}](?:[^${rightToLeft}":\\n]{0,40}[${rightToLeft}])*)`);

/**
 * Returns the direction that a text is mostly written in. A browser would go by its first
 * letter, and so swap the halves of an Arabic sentence that starts with a product's name.
 * @param {string} text
 */
export function directionOf(text) {
  const start = text.slice(0, 2000);
  return 2 * (start.match(rtlLetter)?.length ?? 0) > (start.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}

/**
 * Splits text so that the pieces at odd places run from right to left.
 * @param {string} text
 */
export const runsOf = (text) => text.split(rtlRun);

/** @param {number} n */
export const numeral = (n) => n.toLocaleString("en");

/**
 * @param {number} n
 * @param {string} noun
 */
export const counted = (n, noun) => numeral(n) + " " + noun + (n === 1 ? "" : "s");

/** @param {number} usd */
export const dollars = (usd) => "$" + Number(usd.toPrecision(3));

/** @param {number} ms */
export const milliseconds = (ms) => Number(ms.toPrecision(4)) + " ms";

/**
 * Joins the facts that there are into a line.
 * @param {unknown[]} facts
 */
export const inLine = (...facts) => facts.filter(Boolean).join(" · ");
