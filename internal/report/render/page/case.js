// Draws one case.
import { drawChange } from "./change.js";
import { drawCommand } from "./command.js";
import { goTo, h, having, link, part, pill, prose } from "./dom.js";
import { drawOpinions } from "./opinions.js";
import { drawAnswer, drawExpected, drawQuestion, drawRun } from "./run.js";
import { drawGrade, drawMutants } from "./scores.js";
import { counted, dollars, inLine, milliseconds, numeral } from "./text.js";
/** @import {Child} from "./dom.js" */
/** @import {Case} from "./report.js" */

/** @typedef {(at?: string) => string} LinkTo gives the address of a case, or of a place in it */

/** @param {Case["usage"]} usage */
function drawUsage(usage = {}) {
  return part("Model calls", Object.entries(usage).flatMap(([caller, account]) => Object.entries(account).map(([how, t]) => h("p.note",
    h("b", caller), " " + inLine(counted(t.calls, "call") + " " + (how === "spent" ? "made" : how),
      t.input_tokens + t.output_tokens && `${counted(t.input_tokens, "token")} in, ${numeral(t.output_tokens)} out`,
      t.cost_usd !== null && dollars(t.cost_usd))))));
}

/**
 * Draws each trial's outcome, with a link to those that are further down.
 * @param {Case} c
 * @param {LinkTo} linkTo
 */
function drawOutcomes(c, linkTo) {
  return c.trials && h("ol.trials", c.trials.map((outcome, i) => h("li", pill(outcome),
    c.other_trials?.some((t) => t.trial === i + 1) ? link(linkTo("t" + (i + 1)), "Trial " + (i + 1)) : h("span", `Trial ${i + 1}, shown here`))));
}

/**
 * @param {Case} c
 * @param {LinkTo} linkTo
 */
function drawOtherTrials(c, linkTo) {
  return part("Other trials", (c.other_trials ?? []).map((t) => h("details.trial",
    having(h("summary", pill(c.trials?.[t.trial - 1] ?? "invalid"), " Trial " + t.trial), { "data-at": "t" + t.trial }),
    t.reason && h("div.reason", prose(t.reason)), drawRun(t, { history: c.history, ended: t.ended, place: "t" + t.trial }, linkTo))));
}

/**
 * @param {Case} c
 * @param {string} outcome
 * @param {LinkTo} linkTo
 * @param {Child} more links beside the one to the case
 */
export function drawCase(c, outcome, linkTo, more) {
  const facts = inLine(c.source, c.category, c.segment, ...(c.tags ?? []), c.critical && "critical", c.label && "labelled " + c.label,
    c.latency_ms !== undefined && milliseconds(c.latency_ms), c.cost_usd !== undefined && dollars(c.cost_usd));
  const command = c.record ?? c.rerun;
  const isInDiff = !!c.word_diff && c.word_diff.map((span) => span.same ?? span.new).join("") === c.output?.answer && !c.output.declined;
  return h("div.body",
    h("p.note", facts + " · ", link(linkTo(), "Link to this case"), more && " · ", more),
    drawOutcomes(c, linkTo),
    c.known_failure && h("div.reason.known_failure", h("b", "A known failure"), prose(c.known_failure)),
    (c.reason || c.record) && h("div.reason." + outcome, prose(c.reason), command && drawCommand(command)),
    c.review && drawOpinions(c.review),
    c.word_diff && drawQuestion(c),
    drawChange(c, outcome),
    drawRun(c, { history: c.history, ended: c.ended, evidence: c.agent_evaluation?.evidence_refs, place: "" }, linkTo, {
      said: [...(c.word_diff ? [] : drawQuestion(c)), !isInDiff && drawAnswer(c.output), drawExpected(c)],
      grade: c.agent_evaluation && drawGrade(c.agent_evaluation, linkTo),
      more: [drawMutants(c.mutants ?? []), drawUsage(c.usage)],
    }),
    drawOtherTrials(c, linkTo));
}

/**
 * Goes to a place in a case that has been drawn, and reports whether there is one.
 * @param {Element} drawn
 * @param {string | undefined} at
 */
export function goToPlace(drawn, at) {
  const place = at && drawn.querySelector(`[data-at="${CSS.escape(at)}"]`);
  if (place instanceof HTMLElement) goTo(place);
  return !!place;
}
