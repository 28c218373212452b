// Draws one case. Text from a report only ever becomes a text node.
"use strict";

/**
 * @typedef {{name: string, type?: string, verdict: string, score: number, reasoning: string, severity?: string,
 *   required?: boolean, weight?: number, evaluatorResults?: Score[], votes?: {judge: string, verdict: string}[]}} Score
 * @typedef {{name: string, args?: unknown}} Call
 * @typedef {{role: string, content?: string, tool_calls?: Call[],
 *   tool_results?: {name?: string, content: string, is_error?: boolean}[]}} Message
 * @typedef {{answer: string, confidence?: string, declined?: boolean, citations?: string[], transcript?: Message[],
 *   passages?: {id?: string, title?: string, text?: string}[], tool_calls?: Call[]}} Output
 * @typedef {{trial: number, reason?: string, output?: Output, perRule?: Score[]}} Trial
 * @typedef {{verdict: string, rationale: string, confidence: number, evidence_refs?: string[], messages_left_out?: number}} Grade
 * @typedef {{id: string, source: string, input?: string, history?: Message[], goal?: string, criteria?: string[],
 *   expected?: string, reason?: string, rerun?: string, record?: string, output?: Output, perRule?: Score[],
 *   category?: string, segment?: string, tags?: string[], critical?: boolean, label?: string,
 *   latency_ms?: number, cost_usd?: number, scores?: Record<string, number>, before?: {outcome: string},
 *   trials?: string[], other_trials?: Trial[], agent_evaluation?: Grade,
 *   mutants?: {kind: string, result: string, change?: string, remedy?: string}[]}} Case
 * @typedef {Node | string | false | 0 | null | undefined} Child
 */

/**
 * Spells out the characters that would hide or reorder text.
 * @param {string} text
 */
function visible(text) {
  // oxlint-disable-next-line no-control-regex -- they are what it looks for
  return text.replace(/\r\n/g, "\n").replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * Makes an element, from a name such as "p.note". Children that are empty or false are left out.
 * @param {string} name
 * @param {...(Child | Child[])} children
 */
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/** @param {string} word */
const pill = (word) => h("span.pill." + word.replace(/\W/g, ""), word);

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
const part = (title, ...children) => children.flat().some(Boolean) && h("section.part", h("h4", title), ...children);

/** @param {string | undefined} text */
const prose = (text) => text && h("p.prose", text);

/**
 * Shows a short text, and folds a long one behind its start.
 * @param {string} text
 */
function folded(text) {
  if (text.length <= 600) return prose(text);
  return h("details.fold", h("summary", h("span.start", text.slice(0, 240) + "… "), h("span.size", text.length.toLocaleString("en") + " characters")), prose(text));
}

/** @param {Call} call */
const drawCall = (call) => h("p.call", h("b", call.name), " " + JSON.stringify(call.args ?? {}));

/**
 * @param {Message[] | undefined} messages
 * @param {string[]} evidence
 */
function drawMessages(messages, evidence = []) {
  return !!messages?.length && h("ol.messages", messages.map((m, i) => {
    const ref = "m" + (i + 1);
    const item = h("li" + (evidence.includes(ref) ? ".evidence" : ""),
      h("p.who", h("span.ref", ref), m.role, evidence.includes(ref) && pill("evidence")),
      h("div", folded(m.content ?? ""), (m.tool_calls ?? []).map(drawCall),
        (m.tool_results ?? []).map((r) => h("div.result", h("b", (r.name ?? "result") + (r.is_error ? " failed" : "")), folded(r.content)))));
    item.dataset.ref = ref;
    item.tabIndex = -1;
    return item;
  }));
}

/** @param {Output} out */
function drawPassages(out) {
  const cited = out.citations ?? [];
  const passages = out.passages ?? [];
  const missing = cited.filter((id) => !passages.some((p) => p.id === id));
  return part("Passages and citations",
    passages.map((p, i) => h("div.passage" + (cited.includes(p.id ?? "") ? ".cited" : ""),
      h("p.who", h("span.ref", String(i + 1)), h("b", p.title ?? ""), h("code", p.id ?? ""), cited.includes(p.id ?? "") && pill("cited")),
      folded(p.text ?? "") || h("p.note", "It has no text."))),
    missing.map((id) => h("p.note", "It cites ", h("code", id), ", which is not among its passages.")));
}

/**
 * @param {Score[] | undefined} scores
 * @param {Record<string, number>} ratings of the dimensions, which are shown as the judge gave them
 * @param {string} parent
 * @returns {Child}
 */
function drawScores(scores, ratings = {}, parent = "") {
  return !!scores?.length && h("ul.scores", scores.map((s) => {
    const rating = parent === "dimensions" ? ratings[s.name] : undefined;
    const measured = s.verdict !== "invalid" && s.verdict !== "skipped";
    const facts = [
      measured && (rating === undefined ? "score " + Number(s.score.toFixed(4)) : "rated " + rating),
      s.required && "required", s.weight !== undefined && "weight " + s.weight,
      s.severity && (s.severity === "report" ? "does not gate" : "severity " + s.severity),
      s.votes?.map((v) => v.judge + " " + v.verdict).join(", "),
    ];
    return h("li", h("p.who", pill(s.verdict), h("b", s.name), h("span.note", facts.filter(Boolean).join(" · "))),
      (s.type !== "dimensions" || !measured) && folded(s.reasoning), drawScores(s.evaluatorResults, ratings, s.type));
  }));
}

/**
 * @param {Grade} grade
 * @param {(ref: string) => string} linkTo
 */
function drawGrade(grade, linkTo) {
  const refs = (grade.evidence_refs ?? []).map((ref) => Object.assign(h("a.ref", ref), { href: linkTo(ref) }));
  return part("The judge's grade",
    h("p.who", pill(grade.verdict), h("span.note", "confidence " + grade.confidence), refs.length && h("span.note", "evidence"), refs),
    prose(grade.rationale),
    grade.messages_left_out && h("p.note", `It was not shown the first ${grade.messages_left_out} messages.`));
}

/**
 * Draws what the app said and how it was graded, in one trial.
 * @param {Output | undefined} out
 * @param {Child[]} before what goes above the answer
 * @param {Child[]} grading
 * @param {string[]} [evidence]
 */
function drawRun(out, before, grading, evidence) {
  const stance = [out?.declined && "declined", out?.confidence && "confidence " + out.confidence].filter(Boolean).join(" · ");
  return h("div.run",
    h("div", before, out && part("Answer", prose(out.answer) || h("p.note", "It is blank."), stance && h("p.note", stance))),
    h("div", grading),
    out && h("div.wide", drawPassages(out), part("Tool calls", (out.tool_calls ?? []).map(drawCall)),
      part("Transcript", drawMessages(out.transcript, evidence))));
}

/**
 * @param {Case} c
 * @param {(ref?: string) => string} linkTo the address of the case, or of one of its messages
 */
function drawCase(c, linkTo) { // oxlint-disable-line no-unused-vars -- list.js calls it
  const facts = [
    c.source, c.category, c.segment, ...(c.tags ?? []), c.critical && "critical", c.label && "labelled " + c.label,
    c.before && c.before.outcome + " in the baseline",
    c.latency_ms !== undefined && Number(c.latency_ms.toPrecision(4)) + " ms", c.cost_usd !== undefined && "$" + Number(c.cost_usd.toPrecision(3)),
  ];
  const command = c.record ?? c.rerun;
  const history = !!c.history?.length && h("details.fold", h("summary", h("span.size", c.history.length + " earlier messages")), drawMessages(c.history));
  return h("div.body",
    h("p.note", facts.filter(Boolean).join(" · ") + " · ", Object.assign(h("a", "Link to this case"), { href: linkTo() })),
    c.reason && h("div.reason", prose(c.reason), command && h("p.call", command)),
    drawRun(c.output, [
      part("Input", history, folded(c.input ?? "")),
      part("Goal", c.goal !== c.input && prose(c.goal)),
      part("Criteria", !!c.criteria?.length && h("ul", c.criteria.map((text) => h("li", text)))),
    ], [
      c.agent_evaluation && drawGrade(c.agent_evaluation, linkTo),
      part("Evaluators", drawScores(c.perRule, c.scores)),
      part("Expected", folded(c.expected ?? "")),
      part("Mutants", (c.mutants ?? []).map((m) => h("div", h("p.who", pill(m.result), h("b", m.kind)), prose(m.change), m.remedy && h("p.call", m.remedy)))),
    ], c.agent_evaluation?.evidence_refs),
    part("Other trials", (c.other_trials ?? []).map((t) => h("details.trial",
      h("summary", pill(c.trials?.[t.trial - 1] ?? "invalid"), " Trial " + t.trial),
      t.reason && h("div.reason", prose(t.reason)), drawRun(t.output, [], [part("Evaluators", drawScores(t.perRule))])))));
}
