// Draws one run of a case: what was asked, what the app did, and how that was graded.
import { drawAttachment } from "./attachments.js";
import { behind, folded, h, having, link, oriented, part, pill, prose } from "./dom.js";
import { mismatchesOf } from "./mismatch.js";
import { drawScores } from "./scores.js";
import { drawState } from "./state.js";
import { drawCall, drawMessages, drawTalk, opensTurn } from "./talk.js";
import { counted, inLine } from "./text.js";
/** @import {Child} from "./dom.js" */
/** @import {Mismatch} from "./mismatch.js" */
/** @import {Case, Output, Score} from "./report.js" */
/** @import {About} from "./talk.js" */

/**
 * @typedef {object} Run
 * @property {Output} [output]
 * @property {Score[]} [perRule]
 * @property {Record<string, number>} [scores]
 */

/** @param {Partial<Case>} c */
export const drawQuestion = (c) => [
  part("Input", !!c.history?.length && behind(counted(c.history.length, "earlier message"), drawMessages(c.history)), folded(c.input ?? "")),
  part("Attachments", !!c.attachments?.length && h("div.attachments", c.attachments.map(drawAttachment))),
  part("Goal", c.goal !== c.input && prose(c.goal)),
  part("Criteria", !!c.criteria?.length && h("ul", c.criteria.map((text) => oriented(h("li", text))))),
];

/** @param {Output} out */
function drawPassages(out) {
  const cited = out.citations ?? [];
  const passages = out.passages ?? [];
  const missing = cited.filter((id) => !passages.some((p) => p.id === id));
  return part("Passages and citations",
    passages.map((p, i) => h("div.passage" + (cited.includes(p.id ?? "") ? ".cited" : ""),
      h("p.who", h("span.ref", String(i + 1)), oriented(h("b", p.title)), h("code", p.id), cited.includes(p.id ?? "") && pill("cited")),
      folded(p.text ?? "") || h("p.note", "It has no text."))),
    missing.map((id) => h("p.note", "It cites ", h("code", id), ", which is not among its passages.")));
}

/** @param {{expected?: string}} c */
export const drawExpected = (c) => part("Expected", folded(c.expected ?? "", 1500));

/** @param {Output | undefined} out */
export function drawAnswer(out) {
  if (!out) return undefined;
  // A conversation shows its answers in their places.
  const isTalk = (out.transcript?.filter(opensTurn).length ?? 0) > 1;
  const stance = inLine(out.declined && "declined", out.confidence && "confidence " + out.confidence);
  const answer = out.answer && isTalk ? behind("As the checks see it", prose(out.answer)) : prose(out.answer);
  return part("Answer", answer || h("p.note", "It is blank."), stance && h("p.note", stance));
}

/**
 * Draws a check's complaints, each with links to the calls that it means.
 * @param {Mismatch[]} mismatches
 * @param {Output | undefined} out
 * @param {(at: string) => string} linkTo
 */
function drawMismatches(mismatches, out, linkTo) {
  return !!mismatches.length && h("ul.mismatches", mismatches.map(({ text, calls }) => {
    const refs = new Set(calls.map((call) => (out?.transcript ?? []).findIndex((m) => m.tool_calls?.includes(call)) + 1));
    return h("li", text + " ", h("span.refs", [...refs].map((n) => (n ? link(linkTo("m" + n), "see m" + n) : link(linkTo("calls"), "see the call")))));
  }));
}

/**
 * @param {Run} run
 * @param {About & {place: string}} about
 * @param {(at: string) => string} linkTo
 * @param {{said?: Child[], grade?: Child, more?: Child[]}} beside what goes in place of the answer, above the scores and below them
 */
export function drawRun({ output: out, perRule, scores = {} }, about, linkTo, { said = [drawAnswer(out)], grade, more = [] } = {}) {
  const found = mismatchesOf(out, perRule);
  const mismatches = [...found.values()].flat();
  const explain = (/** @type {Score} */ s) => drawMismatches(found.get(s) ?? [], out, (at) => linkTo(about.place + at));
  const calls = !out?.transcript?.some((m) => m.tool_calls?.length) && part("Tool calls", (out?.tool_calls ?? []).map((call) => drawCall(call, mismatches)));
  return h("div.run",
    h("div", said, out && drawState(out)),
    h("div", grade, part("Evaluators", drawScores(perRule, scores, explain)), more),
    h("div.wide", out && drawPassages(out), calls && having(calls, { "data-at": about.place + "calls", tabindex: "-1" }),
      drawTalk(out?.transcript ?? [], { ...about, mismatches })));
}
