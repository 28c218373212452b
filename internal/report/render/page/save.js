// Saves the reviewer's marks as one file, for `assay label`.
import { peek, suites } from "./data.js";
import { byID, fill, h, link } from "./dom.js";
import { amend, isAtRisk, markOf, markedSubjects } from "./marks.js";
import { recall, store } from "./storage.js";
import { counted, numeral } from "./text.js";
/** @import {Subject} from "./subject.js" */

const saveForm = /** @type {HTMLFormElement} */ (byID("save"));
const reviewerField = /** @type {HTMLInputElement} */ (byID("reviewer"));

const fileName = () => `assay-labels-${reviewerField.value.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 40) ?? "reviewer"}.json`;

/**
 * Returns a mark as labels: two, if the reviewer changed their mind after a blind verdict.
 * @param {Subject} subject
 */
function labelsOf(subject) {
  const { row, digest } = subject;
  const { verdict, blind, note, expected } = markOf(subject);
  const c = peek(row);
  const about = {
    suite: suites[row.suite].name, dir: suites[row.suite].dir, case: row.id, digest, checks: c.judged_checks ?? [],
    input: c.input || c.goal || "", answer: c.answers?.find((a) => a.digest === digest)?.text ?? c.output?.answer ?? "",
  };
  const label = {
    ...about, ...(verdict && { verdict, sample: verdict === blind }), ...(note.trim() && { note: note.trim() }),
    ...(expected.trim() && { expected, replaces: c.expected ?? "" }),
  };
  return blind && blind !== verdict ? [{ ...about, verdict: blind, sample: true }, label] : [label];
}

function save() {
  const subjects = markedSubjects();
  const file = { assay_labels: 1, reviewer: reviewerField.value.trim(), labels: subjects.flatMap(labelsOf) };
  const href = "data:application/json," + encodeURIComponent(JSON.stringify(file, null, 2) + "\n"); // under test, Firefox saves no blob from a local file
  Object.assign(link(href), { download: fileName() }).click();
  for (const subject of subjects) amend(subject, { saved: true });
}

/** Says how much there is to save. */
export function showSaved() {
  const subjects = markedSubjects();
  const unsaved = subjects.filter((subject) => !markOf(subject).saved).length;
  /** @type {HTMLButtonElement} */ (saveForm.querySelector("button")).disabled = !subjects.length;
  if (document.activeElement !== reviewerField) reviewerField.value = String(recall("reviewer") ?? "");
  if (!subjects.length) fill(byID("saved"), "Your marks stay in this browser until you save them as a file.");
  else if (unsaved) fill(byID("saved"), `${counted(subjects.length, "mark")}, ${numeral(unsaved)} not yet saved.`);
  else fill(byID("saved"), `${counted(subjects.length, "mark")}, all saved. Send the file to someone who can run `, h("code", "assay label " + fileName()), " and commit.");
  fill(byID("unkept"), subjects.some(isAtRisk) && "This browser will not store your marks. They outlast a reload, but not this tab: save them before you close it.");
}

export function startSaving() {
  reviewerField.addEventListener("input", () => store("reviewer", reviewerField.value));
  saveForm.addEventListener("submit", (event) => {
    event.preventDefault();
    if (markedSubjects().length) save();
    reviewerField.blur(); // so that the keys work again
    showSaved();
  });
  addEventListener("beforeunload", (event) => {
    if (markedSubjects().some(isAtRisk)) event.preventDefault();
  });
}
