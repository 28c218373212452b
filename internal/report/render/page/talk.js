// Draws a conversation: its turns, its tool calls and why it ended.
/* oxlint-disable no-unused-vars -- case.js uses them */

/**
 * @typedef {{name: string, args?: unknown}} Call
 * @typedef {{name?: string, content: string, is_error?: boolean}} Result
 * @typedef {{role: string, content?: string, tool_calls?: Call[], tool_results?: Result[]}} Message
 * @typedef {{history?: Message[], ended?: string, evidence?: string[]}} About
 */

/** @type {Map<string | undefined, string>} */
const endings = new Map([
  ["user_done", "The simulated user ended the talk."],
  ["max_turns", "The talk was cut off at max_turns."],
  ["error", "An error ended the talk."],
]);

/** @param {Message} m */
const opensTurn = (m) => m.role === "user" && !m.tool_results?.length;

/** @param {Call} call */
function drawCall(call) {
  const args = hasMembers(call.args) ? Object.entries(call.args) : call.args === undefined ? [] : [["", call.args]];
  return h("div.tool", h("p.call", h("span.note", "calls "), h("b", call.name)),
    args.length && h("dl", args.flatMap(([name, value]) => [h("dt", String(name)), h("dd", folded(JSON.stringify(value)))])));
}

/** @param {Result} r */
const drawResult = (r) => h("div.tool.result" + (r.is_error ? ".fail" : ""),
  h("p.call", h("b", r.name ?? "the tool"), h("span.note", r.is_error ? " failed" : " returned")), folded(r.content, 240) || h("p.note", "nothing"));

/**
 * @param {Message[] | undefined} messages
 * @param {string[]} evidence
 * @param {number} earlier how many of them are the case's history, and so in no turn
 */
function drawMessages(messages = [], evidence = [], earlier = messages.length) {
  const hasTurns = messages.slice(earlier).filter(opensTurn).length > 1;
  let turn = 0;
  return !!messages.length && h("ol.messages", messages.map((m, i) => {
    const ref = "m" + (i + 1);
    const item = h("li" + (opensTurn(m) ? ".user" : "") + (evidence.includes(ref) ? ".evidence" : ""),
      h("p.who", h("span.ref", ref), m.role, hasTurns && i >= earlier && opensTurn(m) && h("span.note.turn", "turn " + ++turn), evidence.includes(ref) && pill("evidence")),
      h("div", folded(m.content ?? "", m.role === "system" ? 240 : 1500), (m.tool_calls ?? []).map(drawCall), (m.tool_results ?? []).map(drawResult)));
    item.dataset.ref = ref;
    item.tabIndex = -1;
    return item;
  }));
}

/**
 * @param {Message[] | undefined} messages
 * @param {About} about
 */
function drawTalk(messages = [], { history = [], ended, evidence }) {
  const earlier = JSON.stringify(messages.slice(0, history.length)) === JSON.stringify(history) ? history.length : 0;
  const turns = messages.slice(earlier).filter(opensTurn).length;
  const calls = messages.slice(earlier).flatMap((m) => m.tool_calls ?? []).length;
  const ending = endings.get(ended);
  const isTalk = turns > 1 || !!ending;
  return part(isTalk ? "Conversation" : "Transcript",
    isTalk && turns && h("p.note", counted(turns, "turn") + " · " + counted(calls, "tool call")),
    drawMessages(messages, evidence, earlier),
    ending && h("p.ending." + (ended === "user_done" ? "skipped" : "miss"), ending));
}
