// The form in which a reviewer marks the output on the desk.
import { blindAdvice, openAdvice } from "./advice.js";
import { peek } from "./data.js";
import { byID, fill } from "./dom.js";
import { amend, decide, markOf, vouch } from "./marks.js";
/** @import {Verdict} from "./marks.js" */
/** @import {Subject} from "./subject.js" */

const [remarkField, expectedField] = ["remark", "expected"].map((id) => /** @type {HTMLTextAreaElement} */ (byID(id)));

/** @type {{subject: Subject, inSample: boolean}} */
let marking;
let onMark = () => {};

/** Returns the case's own expected answer, with line ends as a field has them. */
const givenExpected = () => (peek(marking.subject.row).expected ?? "").replace(/\r\n?/g, "\n");

/** @param {boolean} isOpen */
function showCorrection(isOpen) {
  byID("correction").hidden = !isOpen;
  byID("correct").ariaExpanded = String(isOpen);
}

/**
 * Makes the form agree with what is stored.
 * @param {Subject} subject
 * @param {boolean} inSample
 */
export function showVerdict(subject, inSample) {
  const mark = markOf(subject);
  const isNew = marking?.subject !== subject;
  marking = { subject, inSample };
  for (const id of ["pass", "fail"]) byID(id).ariaPressed = String(mark.verdict === id);
  byID("clear").ariaDisabled = String(!mark.verdict);
  // What is being typed is left alone.
  if (isNew || !remarkField.matches(":focus") || !document.hasFocus()) remarkField.value = mark.note;
  if (isNew || !expectedField.matches(":focus") || !document.hasFocus()) expectedField.value = mark.expected || givenExpected();
  if (isNew) showCorrection(Boolean(mark.expected));
  fill(byID("advice"), inSample ? blindAdvice(subject, () => change(vouch)) : openAdvice(subject));
}

/** @param {(subject: Subject) => void} act */
function change(act) {
  act(marking.subject);
  onMark();
}

/** @param {() => void} marked is called after each change to a mark */
export function startVerdict(marked) {
  onMark = marked;
  for (const [id, verdict] of /** @type {[string, Verdict][]} */ ([["pass", "pass"], ["fail", "fail"], ["clear", ""]])) {
    byID(id).addEventListener("click", () => change((subject) => decide(subject, verdict, marking.inSample)));
  }
  remarkField.addEventListener("input", () => change((subject) => amend(subject, { note: remarkField.value })));
  expectedField.addEventListener("input", () => change((subject) => amend(subject, { expected: expectedField.value === givenExpected() ? "" : expectedField.value })));
  byID("correct").addEventListener("click", () => {
    showCorrection(Boolean(byID("correction").hidden || markOf(marking.subject).expected)); // a correction stays in sight
    expectedField.focus({ preventScroll: true });
  });
}
