// Draws the verdicts that people have committed on a case, and what came of them.
import { h, oriented, part, pill, prose } from "./dom.js";
import { inLine } from "./text.js";
/** @import {Opinion, Review} from "./report.js" */

/** @param {Opinion} o */
const drawOpinion = (o) => h("li",
  h("p.who", o.verdict && pill(o.verdict), oriented(h("b", o.reviewer)), o.lapsed && pill("lapsed"),
    h("span.note", inLine(o.lapsed && "the answer or its checks have since changed", o.sample && "given blind"))),
  prose(o.note), o.expected && h("div", h("span.note", "Expects, where the dataset does not yet:"), prose(o.expected)));

/** @param {Review} review */
export function drawOpinions(review) {
  const findings = [
    review.overruled && `People overruled the judge, and ${review.overruled}ed it. Without them, its outcome is ${review.judged}.`,
    review.disputed && "The reviewers disagree, so the fail holds.",
    review.lapsed && "The verdict has lapsed, because the answer or its judged checks changed. The judge decides until someone reviews it again.",
  ];
  return part("People's verdicts", findings.map((finding) => finding && h("p.finding", finding)), h("ul.opinions", review.opinions.map(drawOpinion)));
}
