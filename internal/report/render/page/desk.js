// Draws the output under review.
import { drawCase } from "./case.js";
import { caseOf, suites, tagsOf } from "./data.js";
import { h, having, oriented, pill } from "./dom.js";
import { noteOpened } from "./exposure.js";
import { drawAnswer, drawExpected, drawQuestion, drawRun } from "./run.js";
import { inLine } from "./text.js";
/** @import {LinkTo} from "./case.js" */
/** @import {Child} from "./dom.js" */
/** @import {Case} from "./report.js" */
/** @import {Subject} from "./subject.js" */

/**
 * Returns the case as it would be if the subject's trial were the one shown.
 * @param {Subject} subject
 * @returns {Case}
 */
function trialOf({ row, digest }) {
  const c = caseOf(row);
  const number = c.answers?.find((a) => a.digest === digest)?.trial;
  const t = digest === row.digests[0] ? undefined : c.other_trials?.find(({ trial }) => trial === number);
  if (!t) return c;
  const { output, perRule, reason, ended } = t;
  return { ...c, output, perRule, reason, ended, scores: undefined, agent_evaluation: undefined, before: undefined, word_diff: undefined, other_trials: undefined };
}

/** @type {(...name: (Child | Child[])[]) => HTMLElement} */
const drawHeading = (...name) => having(h("h2.name", ...name), { id: "subject-name" });

/**
 * Draws a subject with all that is known of it.
 * @param {Subject} subject
 * @param {string} place where it is in its queue
 * @param {LinkTo} linkTo
 */
export function drawOpenly(subject, place, linkTo) {
  const { row, digest } = subject;
  const which = row.digests.length > 1 && `answer ${row.digests.indexOf(digest) + 1} of the ${row.digests.length} that its trials gave`;
  const isOther = digest !== row.digests[0];
  const c = trialOf(subject);
  const outcome = c.trials?.[(c.answers?.find((a) => a.digest === digest)?.trial ?? 0) - 1] ?? row.marks[0];
  noteOpened(row);
  return [
    drawHeading(pill(row.marks[0]), oriented(h("b", row.id)), tagsOf(row).map(pill), h("span.note", inLine(suites.length > 1 && suites[row.suite].title, place, which)),
      which && pill(outcome)),
    drawCase({ ...c, rerun: undefined, trials: c.other_trials && c.trials }, isOther ? outcome : row.marks[0], linkTo, false),
  ];
}

/**
 * Draws only what was asked and what the app did. It picks those out, so that nothing
 * that is added to a case later can give the verdict away. Even the id might, so it is left out.
 * @param {Subject} subject
 * @param {string} place
 */
export function drawBlind(subject, place) {
  const { input, history, attachments, goal, criteria, expected, output } = trialOf(subject);
  const question = drawQuestion({ input, history, attachments, goal, criteria });
  return [
    drawHeading(h("b", "Is this a good answer?"), h("span.note", place + " · the judge's verdict is hidden")),
    h("div.body", drawRun({ output }, { history, place: "" }, () => "", { said: [...question, drawAnswer(output)], more: [drawExpected({ expected })] })),
  ];
}
