// What the reviewer has said in this browser.
import { peek, rows } from "./data.js";
import { exposureOf, setExposure } from "./exposure.js";
import { isLasting, keysFrom, recall, store } from "./storage.js";
import { caseKey, subjectKey, subjectsOf } from "./subject.js";
/** @import {Subject} from "./subject.js" */

/** @typedef {"pass" | "fail" | ""} Verdict */

/**
 * @typedef {object} Mark
 * @property {Verdict} verdict
 * @property {Verdict} blind the verdict that was given without knowing the judge's, which a change of mind does not replace
 * @property {string} note
 * @property {string} expected a correction, or empty
 * @property {string} question the start of the case's input, which tells it from another project's case of the same name
 * @property {string[]} checks the judged checks that the case had when the verdict was given
 * @property {boolean} saved whether a saved file has the mark as it is now
 */

/** @type {(value: unknown) => Verdict} */
const asVerdict = (value) => (value === "pass" || value === "fail" ? value : "");
/** @type {(value: unknown) => string} */
const asString = (value) => (typeof value === "string" ? value : "");

/** @type {(key: string) => Mark} */
function markAt(key) {
  const { verdict, blind, note, expected, question, checks, saved } = Object(recall(key));
  return {
    verdict: asVerdict(verdict), blind: asVerdict(blind), note: asString(note), expected: asString(expected), question: asString(question),
    checks: Array.isArray(checks) ? checks.map(asString) : [], saved: saved === true,
  };
}

/** @param {Subject} subject */
const markKey = (subject) => "mark" + subjectKey(subject);

/** @param {Subject} subject */
function questionOf({ row }) {
  const c = peek(row);
  return (c.input || c.goal || "").slice(0, 200);
}

/** @param {Subject} subject */
const checksOf = ({ row }) => peek(row).judged_checks ?? [];

/**
 * Leaves out a pass from a report in which the case had other checks, as saving it would overrule these.
 * @param {Subject} subject
 * @returns {Mark}
 */
export function markOf(subject) {
  const mark = markAt(markKey(subject));
  const hasLapsed = mark.verdict === "pass" && checksOf(subject).some((check) => !mark.checks.includes(check));
  return hasLapsed ? { ...mark, verdict: "", blind: "" } : mark;
}

/** @param {Mark} mark */
export const saysAnything = (mark) => Boolean(mark.verdict || mark.note.trim() || mark.expected.trim());

/**
 * Changes part of a mark. It reads the rest afresh, as another tab may have changed that.
 * @param {Subject} subject
 * @param {Partial<Mark>} change
 */
export const amend = (subject, change) => store(markKey(subject), { ...markOf(subject), question: questionOf(subject), saved: false, ...change });

/**
 * Gives a verdict, or withdraws it.
 * @param {Subject} subject
 * @param {Verdict} verdict
 * @param {boolean} inSample whether it is given in the sample's queue
 */
export function decide(subject, verdict, inSample) {
  const isBlind = inSample && exposureOf(subject) === "none";
  amend(subject, { verdict, checks: checksOf(subject), ...((isBlind || !verdict) && { blind: verdict }) });
}

/**
 * Takes the reviewer's word that they never read the line that gave away the judge's verdict.
 * @param {Subject} subject
 */
export function vouch(subject) {
  setExposure(subject, "none");
  decide(subject, markOf(subject).verdict, true);
}

/** @type {Map<string, Subject> | undefined} */
let subjectsByKey;

/**
 * Returns the subject in this report that a stored mark is about, if any.
 * @param {string} key
 */
function subjectAt(key) {
  subjectsByKey ??= new Map(rows.flatMap(subjectsOf).map((subject) => [markKey(subject), subject]));
  return subjectsByKey.get(key);
}

/** Returns the subjects in this report that have a mark. */
export function markedSubjects() {
  return keysFrom("mark").sort().flatMap((key) => subjectAt(key) ?? []).filter((subject) => saysAnything(markOf(subject)));
}

/**
 * Returns the marks that were made in other reports, on answers that the case no longer gives.
 * @param {Subject} subject
 */
export function earlierMarks(subject) {
  return keysFrom("mark" + caseKey(subject.row)).filter((key) => !subjectAt(key)).map(markAt)
    .filter((mark) => saysAnything(mark) && mark.question === questionOf(subject));
}

/**
 * Reports whether closing the tab would lose a mark.
 * @param {Subject} subject
 */
export const isAtRisk = (subject) => !isLasting(markKey(subject)) && !markOf(subject).saved;
