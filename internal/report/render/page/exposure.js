// Remembers which outputs this browser has shown with the judge's verdict, as a later label of one is not blind.
import { addressOf } from "./address.js";
import { rowAt, rows } from "./data.js";
import { recall, store } from "./storage.js";
import { subjectKey, subjectsOf } from "./subject.js";
/** @import {Row} from "./data.js" */
/** @import {Subject} from "./subject.js" */

/** @typedef {"none" | "listed" | "opened"} Exposure listed: its line was on the screen, and may have gone unread */

/** @type {(subject: Subject) => Exposure} */
export function exposureOf(subject) {
  const exposure = recall("seen" + subjectKey(subject));
  return exposure === "listed" || exposure === "opened" ? exposure : "none";
}

/** @type {(subject: Subject, exposure: Exposure) => void} */
export const setExposure = (subject, exposure) => store("seen" + subjectKey(subject), exposure);

/** @param {Row} row */
export function noteOpened(row) {
  for (const subject of subjectsOf(row)) setExposure(subject, "opened");
}

/** @type {WeakMap<Element, Row[]>} */
const told = new WeakMap();

// The margin takes in all that is above the screen, which may have been read while the page was loading.
const onScreen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    for (const subject of (told.get(target) ?? []).flatMap(subjectsOf)) {
      if (exposureOf(subject) === "none") setExposure(subject, "listed");
    }
    onScreen.unobserve(target);
  }
}, { rootMargin: "10000000px 0px 0px 0px" });

/**
 * Notes when an element that gives away the verdicts of some cases comes on the screen.
 * @param {Element} element
 * @param {...(Row | undefined)} about
 */
export function watch(element, ...about) {
  told.set(element, about.filter((row) => row !== undefined));
  onScreen.observe(element);
}

/** Watches the summary, which names cases in links and in the reasons of its rules. */
export function watchSummary() {
  for (const a of document.querySelectorAll("a")) watch(a, rowAt(addressOf(a.hash)));
  for (const cause of document.querySelectorAll(".cause")) {
    const list = cause.textContent.replace(/ and \d+ more$/, "") + ",";
    watch(cause, ...rows.filter((row) => list.includes(` ${row.id},`)));
  }
}
