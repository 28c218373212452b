// Draws one case.

/**
 * @typedef {{name: string, type?: string, verdict: string, score: number, reasoning: string, severity?: string,
 *   required?: boolean, weight?: number, evaluatorResults?: Score[], votes?: {judge: string, verdict: string}[]}} Score
 * @typedef {{answer: string, confidence?: string, declined?: boolean, citations?: string[], transcript?: Message[],
 *   passages?: {id?: string, title?: string, text?: string}[], tool_calls?: Call[], state?: unknown, initial_state?: unknown}} Output
 * @typedef {{trial: number, reason?: string, ended?: string, output?: Output, perRule?: Score[]}} Trial
 * @typedef {{calls: number, input_tokens: number, output_tokens: number, cost_usd: number | null}} Tally
 * @typedef {{verdict: string, rationale: string, confidence: number, evidence_refs?: string[], messages_left_out?: number}} Grade
 * @typedef {{id: string, source: string, input?: string, history?: Message[], goal?: string, criteria?: string[],
 *   expected?: string, reason?: string, rerun?: string, record?: string, output?: Output, perRule?: Score[],
 *   category?: string, segment?: string, tags?: string[], critical?: boolean, label?: string,
 *   latency_ms?: number, cost_usd?: number, scores?: Record<string, number>, before?: {outcome: string},
 *   trials?: string[], other_trials?: Trial[], agent_evaluation?: Grade, ended?: string, attachments?: Attachment[],
 *   usage?: Record<string, {spent?: Tally, replayed?: Tally}>,
 *   mutants?: {kind: string, result: string, change?: string, remedy?: string}[]}} Case
 */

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

/** @param {number} usd */
const dollars = (usd) => "$" + Number(usd.toPrecision(3));

/** @param {Case["usage"]} usage */
function drawUsage(usage = {}) {
  return part("Model calls", Object.entries(usage).flatMap(([caller, account]) => Object.entries(account).map(([how, t]) => h("p.note",
    h("b", caller), ` ${counted(t.calls, "call")} ${how === "spent" ? "made" : how}`,
    t.input_tokens + t.output_tokens && ` · ${counted(t.input_tokens, "token")} in, ${t.output_tokens.toLocaleString("en")} out`,
    t.cost_usd !== null && " · " + dollars(t.cost_usd)))));
}

/**
 * Draws what the app said and how it was graded, in one trial.
 * @param {Output | undefined} out
 * @param {Child[]} before what goes above the answer
 * @param {Child[]} grading
 * @param {About} about
 */
function drawRun(out, before, grading, about) {
  const stance = [out?.declined && "declined", out?.confidence && "confidence " + out.confidence].filter(Boolean).join(" · ");
  // A conversation shows its answers and calls in their places.
  const turns = out?.transcript?.filter(opensTurn).length ?? 0;
  const answer = out?.answer && turns > 1 ? behind("As the checks see it", prose(out.answer)) : prose(out?.answer);
  const callsShown = out?.transcript?.some((m) => m.tool_calls?.length) && turns > 1;
  return h("div.run",
    h("div", before, out && part("Answer", answer || h("p.note", "It is blank."), stance && h("p.note", stance)), out && drawState(out)),
    h("div", grading),
    h("div.wide", out && drawPassages(out), !callsShown && part("Tool calls", (out?.tool_calls ?? []).map(drawCall)),
      drawTalk(out?.transcript, about)));
}

/**
 * @param {Case} c
 * @param {(ref?: string) => string} linkTo the address of the case, or of one of its messages
 */
function drawCase(c, linkTo) { // oxlint-disable-line no-unused-vars -- list.js calls it
  const facts = [
    c.source, c.category, c.segment, ...(c.tags ?? []), c.critical && "critical", c.label && "labelled " + c.label,
    c.before && c.before.outcome + " in the baseline",
    c.latency_ms !== undefined && Number(c.latency_ms.toPrecision(4)) + " ms", c.cost_usd !== undefined && dollars(c.cost_usd),
  ];
  const command = c.record ?? c.rerun;
  const history = !!c.history?.length && behind(counted(c.history.length, "earlier message"), drawMessages(c.history));
  return h("div.body",
    h("p.note", facts.filter(Boolean).join(" · ") + " · ", Object.assign(h("a", "Link to this case"), { href: linkTo() })),
    c.reason && h("div.reason", prose(c.reason), command && h("p.call", command)),
    drawRun(c.output, [
      part("Input", history, folded(c.input ?? "")),
      part("Attachments", !!c.attachments?.length && h("div.attachments", c.attachments.map(drawAttachment))),
      part("Goal", c.goal !== c.input && prose(c.goal)),
      part("Criteria", !!c.criteria?.length && h("ul", c.criteria.map((text) => h("li", text)))),
    ], [
      c.agent_evaluation && drawGrade(c.agent_evaluation, linkTo),
      part("Evaluators", drawScores(c.perRule, c.scores)),
      part("Expected", folded(c.expected ?? "")),
      part("Mutants", (c.mutants ?? []).map((m) => h("div", h("p.who", pill(m.result), h("b", m.kind)), prose(m.change), m.remedy && h("p.call", m.remedy)))),
      drawUsage(c.usage),
    ], { history: c.history, ended: c.ended, evidence: c.agent_evaluation?.evidence_refs }),
    part("Other trials", (c.other_trials ?? []).map((t) => h("details.trial",
      h("summary", pill(c.trials?.[t.trial - 1] ?? "invalid"), " Trial " + t.trial),
      t.reason && h("div.reason", prose(t.reason)), drawRun(t.output, [], [part("Evaluators", drawScores(t.perRule))], { history: c.history, ended: t.ended })))));
}
