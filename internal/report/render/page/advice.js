// Tells the reviewer what their verdict can and cannot do.
import { button, h, having, oriented } from "./dom.js";
import { exposureOf } from "./exposure.js";
import { earlierMarks, markOf } from "./marks.js";
import { counted } from "./text.js";
/** @import {Subject} from "./subject.js" */

/**
 * Says why a verdict would not change the case's outcome, if it would not.
 * @param {Subject} subject
 */
function whyNoOverruling({ row }) {
  if (row.marks[0] === "invalid") return "This case was not measured, and no verdict can overrule that.";
  if (row.overrulable) return undefined;
  if (row.marks[0] === "pass" || row.marks[0] === "unexpected_pass") return "No judge decides this case, so a verdict cannot overrule it.";
  return "This case failed a deterministic check, which no verdict can overrule.";
}

/** @param {Subject} subject */
export function openAdvice(subject) {
  const { verdict, blind } = markOf(subject);
  const why = whyNoOverruling(subject);
  const overrules = (verdict === "pass") !== ["pass", "unexpected_pass"].includes(subject.row.marks[0]);
  const effect = subject.row.digests.length > 1 ? "decides the trials that gave this answer" : overrules && "overrules the judge for as long as the answer stays the same";
  return [
    why && h("p.notice", why + " Your mark is still kept."),
    !why && verdict && effect && h("p.note", `Once it is committed, this ${effect}.`),
    blind && blind !== verdict && h("p.note", `Your blind verdict, ${blind}, still measures the judge.`),
    ...earlierMarks(subject).map((mark) => oriented(h("p.note", `The answer has changed since you marked it${mark.verdict && " " + mark.verdict}, so that mark does not apply.` +
      (mark.note && ` Your note was “${mark.note}”.`) + (mark.expected && ` You expected “${mark.expected}”.`)))),
  ];
}

/**
 * Says nothing of a case until it has its verdict: even that it was listed hints that it failed.
 * @param {Subject} subject
 * @param {() => void} vouch
 */
export function blindAdvice(subject, vouch) {
  const { verdict, blind } = markOf(subject);
  if (!verdict) return [h("p.note", "Give a verdict to go on. A random sample cannot skip a case.")];
  if (blind) return [h("p.note", blind === verdict ? "It counts as blind." : `You have since seen the judge's verdict, so your first, ${blind}, is the one that counts as blind.`)];
  if (exposureOf(subject) === "opened") return [h("p.notice", "You have opened this case with the judge's verdict, so yours does not count as blind.")];
  const unread = having(button("I did not know the judge's verdict", vouch), { "aria-keyshortcuts": "b" });
  unread.append(" ", h("kbd", "b"));
  return [h("p.notice", "This case was listed with the judge's verdict on a screen that you passed, so yours does not count as blind, unless you missed it.", unread)];
}

/**
 * Says if the sample is broken by verdicts that were not blind.
 * @param {Subject[]} earlier the sample, up to the case on the desk
 */
export function gapAdvice(earlier) {
  const gaps = earlier.flatMap((subject, i) => (markOf(subject).blind ? [] : [i + 1]));
  return gaps.length && `Your verdict is not blind on ${counted(gaps.length, "earlier case")}, the first being number ${gaps[0]}. ` +
    "Later verdicts are kept, and count toward the corrected rate once someone else has filled those gaps.";
}
