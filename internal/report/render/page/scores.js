// Draws how an output was graded.
import { folded, h, link, part, pill, prose } from "./dom.js";
import { counted, inLine } from "./text.js";
/** @import {Child} from "./dom.js" */
/** @import {Grade, Mutant, Score} from "./report.js" */

/**
 * @param {Score[] | undefined} scores
 * @param {Record<string, number>} ratings of the dimensions, which are shown as the judge gave them
 * @param {(s: Score) => Child} explain gives what to show in place of a score's reasoning, if anything
 * @param {string} parent
 * @returns {Child}
 */
export function drawScores(scores, ratings, explain, parent = "") {
  return !!scores?.length && h("ul.scores", scores.map((s) => {
    const rating = parent === "dimensions" ? ratings[s.name] : undefined;
    const measured = s.verdict !== "invalid" && s.verdict !== "skipped";
    const facts = inLine(
      measured && (rating === undefined ? "score " + Number(s.score.toFixed(4)) : "rated " + rating),
      s.required && "required", s.weight !== undefined && "weight " + s.weight,
      s.severity && (s.severity === "report" ? "does not gate" : "severity " + s.severity),
      s.votes?.map((v) => v.judge + " " + v.verdict).join(", "));
    return h("li", h("p.who", pill(s.verdict), h("b", s.name), h("span.note", facts)),
      explain(s) || ((s.type !== "dimensions" || !measured) && folded(s.reasoning)), drawScores(s.evaluatorResults, ratings, explain, s.type));
  }));
}

/**
 * @param {Grade} grade
 * @param {(at: string) => string} linkTo
 */
export function drawGrade(grade, linkTo) {
  const refs = (grade.evidence_refs ?? []).map((ref) => link(linkTo(ref), ref));
  return part("The judge's grade",
    h("p.who", pill(grade.verdict), h("span.note", "confidence " + grade.confidence), refs.length && h("span.note", "evidence"), h("span.refs", refs)),
    prose(grade.rationale),
    grade.messages_left_out && h("p.note", `It was not shown ${counted(grade.messages_left_out, "early message")}.`));
}

/** @param {Mutant[]} mutants */
export const drawMutants = (mutants) => part("Mutants",
  mutants.map((m) => h("div", h("p.who", pill(m.result), h("b", m.kind)), prose(m.change), m.remedy && h("p.call", m.remedy))));
