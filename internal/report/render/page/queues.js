// The queues that a reviewer works through.
import { hrefOf } from "./address.js";
import { kindsOfChange } from "./change.js";
import { rows, suites } from "./data.js";
import { h, having, link } from "./dom.js";
import { markedSubjects } from "./marks.js";
import { subjectKey, subjectsOf } from "./subject.js";
import { numeral } from "./text.js";
/** @import {Subject} from "./subject.js" */

/**
 * @typedef {object} Queue
 * @property {string} title
 * @property {string} purpose
 * @property {() => Subject[]} subjects
 */

/**
 * Leaves out an output that comes again in another variant or run, as one verdict holds for both.
 * @param {Subject[]} subjects
 */
function distinct(subjects) {
  const seen = new Set();
  return suites.length === 1 ? subjects : subjects.filter((subject) => seen.size < seen.add(subjectKey(subject)).size);
}

/**
 * Returns a function that works out a list once, when it is first wanted.
 * @param {() => Subject[]} list
 */
function once(list) {
  /** @type {Subject[] | undefined} */
  let listed;
  return () => (listed ??= distinct(list()));
}

/** One output is enough of a case that no verdict can overrule. */
function failedOrder() {
  const failed = rows.filter((row) => row.marks[0] !== "pass");
  return failed.filter((row) => row.overrulable).flatMap(subjectsOf).concat(failed.filter((row) => !row.overrulable).flatMap((row) => subjectsOf(row).slice(0, 1)));
}

/** Any start of it is a start of each suite's sample. Nothing in its order depends on a verdict. */
const sampleOrder = () => rows.filter((row) => row.sample).sort((a, b) => (a.sample ?? 0) - (b.sample ?? 0) || a.suite - b.suite)
  .flatMap((row) => subjectsOf(row).sort((a, b) => (a.digest < b.digest ? -1 : 1)));

/** @type {Map<string | undefined, Queue>} */
export const queues = new Map([
  ["changed", {
    title: "What changed", purpose: "The answers that broke, were fixed, or differ from the baseline's.",
    subjects: once(() => [...kindsOfChange.keys()].flatMap((mark) => rows.filter((row) => row.marks.includes(mark))).flatMap(subjectsOf)),
  }],
  ["failed", {
    title: "What failed", purpose: "The answers that did not pass. First come those that the judge failed, which you can overrule.",
    subjects: once(failedOrder),
  }],
  ["sample", {
    title: "Random sample",
    purpose: "Answers in a random order, with the judge's verdict hidden. They measure the judge and correct the pass rate. " +
      "Stop when you like, but do these first: a case that you have opened elsewhere cannot count.",
    subjects: once(sampleOrder),
  }],
  ["marked", { title: "Your marks", purpose: "All that you have marked in this report, to look over before you save.", subjects: markedSubjects }],
]);

/**
 * Draws a link to each queue.
 * @param {string | undefined} current
 */
export const drawQueues = (current) => [...queues].map(([queue, { title, purpose, subjects }]) => {
  const size = subjects().length;
  const content = [h("b", title), h("span.size", numeral(size)), h("span.purpose", purpose)];
  return size ? having(link(hrefOf({ view: "review", queue }), content), { "aria-current": String(queue === current) }) : h("span.empty", content);
});
