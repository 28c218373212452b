// Draws how cases differ from the baseline: in full in a case, and in brief at the top of the page.
import { hrefOf } from "./address.js";
import { peek, placeOf, rows, suites } from "./data.js";
import { drawDiff } from "./diff.js";
import { h, link, oriented, part, pill } from "./dom.js";
import { numeral } from "./text.js";
/** @import {Row} from "./data.js" */
/** @import {Case, Entry} from "./report.js" */

/** How many cases of each kind the top of the page shows. */
const firstChanges = 3;

/** The kinds of change, by the mark that a case has for each. */
export const kindsOfChange = new Map([
  ["broke", "Broke"], ["fixed", "Fixed"], ["changed", "Changed, and still passes"], ["changed, still failing", "Changed, and still fails"],
]);

/**
 * Draws the old and new outcomes and ratings.
 * @param {Case} c
 * @param {Entry} before
 * @param {string} outcome
 * @param {boolean} isExcerpt whether to show only the ratings that rose or fell
 */
function drawShift(c, before, outcome, isExcerpt) {
  const [was, now] = [before.scores, c.scores].map((ratings) => new Map(Object.entries(ratings ?? {})));
  const ratings = [...new Set([...was.keys(), ...now.keys()])].map((name) => {
    const [old, rating] = [was.get(name), now.get(name)];
    if (old === rating) return !isExcerpt && h("span.rating", `${name} ${rating}`);
    if (old === undefined || rating === undefined) return !isExcerpt && h("span.rating", `${name} ${old ?? "unrated"} → ${rating ?? "unrated"}`);
    return h("span.rating", name + " ", h(rating > old ? "b.pass" : "b.fail", `${old} → ${rating}`));
  });
  return [h("span.outcomes", before.outcome !== outcome && [pill(before.outcome), " → "], pill(outcome)), ...ratings];
}

/**
 * @param {Case} c
 * @param {Entry} before
 * @param {boolean} isExcerpt
 */
function drawAnswers(c, before, isExcerpt) {
  if (c.word_diff) return drawDiff(c.word_diff, isExcerpt);
  if (!before.answer_digest) return !isExcerpt && h("p.note", "The baseline does not hold the old answer. It will once it is written again.");
  return h("p.note", c.answer_digest ? "The answer is as it was." : "There is no answer to compare this time.");
}

/**
 * @param {Case} c
 * @param {string} outcome
 */
export const drawChange = (c, outcome) => c.before && part("Since the baseline", h("p.who", drawShift(c, c.before, outcome, false)), drawAnswers(c, c.before, false));

/** @param {Row} row */
function drawBrief(row) {
  const c = peek(row);
  return c.before && h("li",
    h("p.who", oriented(link(hrefOf(placeOf(row)), row.id)), drawShift(c, c.before, row.marks[0], true)),
    oriented(h("p.gist", (c.input || c.goal || "").slice(0, 300))), drawAnswers(c, c.before, true));
}

/**
 * Draws the first few cases of each kind of change in a suite.
 * @param {string | undefined} suite its title
 */
export function drawBriefs(suite) {
  const own = rows.filter((row) => suites[row.suite].title === suite);
  return [...kindsOfChange].map(([mark, title]) => {
    const all = own.filter((row) => row.marks.includes(mark));
    return all.length && h("section",
      h("h4", title + " ", link(hrefOf({ suite, show: mark }), all.length > firstChanges ? "all " + numeral(all.length) : numeral(all.length))),
      h("ul", all.slice(0, firstChanges).map(drawBrief)));
  });
}
