// Draws two texts side by side, with the words that differ marked.
import { h, having } from "./dom.js";
import { directionOf } from "./text.js";
/** @import {Span} from "./report.js" */

/** In an excerpt, how many characters are kept on each side of a change, and in all. */
const [context, excerptLength] = [60, 260];

/**
 * Shortens the stretches that are shared, at spaces where there are some.
 * @param {Span[]} spans
 * @returns {Span[]}
 */
const elided = (spans) => spans.map(({ same, ...span }, i) => {
  const head = i > 0 && same ? same.slice(0, context).replace(/(?<=\s)\S{1,20}$/, "") : "";
  const tail = i < spans.length - 1 && same ? same.slice(-context).replace(/^\S{1,20}(?=\s)/, "") : "";
  return { ...span, same: same && same.length > 2 * context + 20 ? head + "…" + tail : same };
});

/**
 * Draws one of the two texts.
 * @param {Span[]} spans
 * @param {"old" | "new"} side
 * @param {number} room how many characters to show
 */
export function drawWords(spans, side, room = Infinity) {
  const pieces = spans.map((span) => {
    const whole = span.same ?? span[side] ?? "";
    const text = room < 0 ? "" : whole.length > room ? whole.slice(0, room) + "…" : whole;
    room -= whole.length;
    return span.same || !text ? text : h(side === "old" ? "del" : "ins", text);
  });
  const words = h("p.prose", pieces);
  return words.textContent ? having(words, { dir: directionOf(words.textContent) }) : h("p.note", "It is blank.");
}

/**
 * @param {Span[]} spans
 * @param {boolean} isExcerpt
 */
export function drawDiff(spans, isExcerpt) {
  if (spans.every((span) => span.same)) return h("p.note", "The answers differ only in masked text, or in how many the trials gave.");
  const [shown, room] = isExcerpt ? [elided(spans), excerptLength] : [spans, Infinity];
  return h("div.diff", h("div", h("span.side", "Before"), drawWords(shown, "old", room)), h("div", h("span.side", "After"), drawWords(shown, "new", room)));
}
