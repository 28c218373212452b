// Draws a conversation: its turns, its tool calls and why it ended.
import { folded, h, having, part, pill } from "./dom.js";
import { hasMembers } from "./json.js";
import { counted } from "./text.js";
/** @import {Child} from "./dom.js" */
/** @import {Mismatch} from "./mismatch.js" */
/** @import {Call, Message, Result} from "./report.js" */

/**
 * What is known of a conversation beside its messages.
 * @typedef {object} About
 * @property {Message[]} [history]
 * @property {string} [ended]
 * @property {string[]} [evidence] the messages that the judge pointed at
 * @property {Mismatch[]} [mismatches]
 * @property {string} [place] what the names of places in it start with; without it, they have none
 */

/** @type {Map<string | undefined, string>} */
const endings = new Map([
  ["user_done", "The simulated user ended the talk."],
  ["max_turns", "The talk was cut off at max_turns."],
  ["error", "An error ended the talk."],
]);

/** @param {Message} m */
export const opensTurn = (m) => m.role === "user" && !m.tool_results?.length;

/**
 * Writes a value as JSON, and marks what lies at the end of each path.
 * @param {unknown} value
 * @param {string[][]} paths
 * @returns {Child[]}
 */
function marked(value, paths) {
  const arrived = paths.some(([step]) => step === undefined || !hasMembers(value) || !Object.hasOwn(value, step));
  if (arrived || !paths.length || !hasMembers(value)) return [arrived ? h("mark", JSON.stringify(value)) : JSON.stringify(value)];
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const members = Object.entries(value).flatMap(([key, v], i) => [i && ",", open === "{" && JSON.stringify(key) + ":", ...marked(v, under(paths, key))]);
  return [open, ...members, close];
}

/** @type {(paths: string[][], key: string) => string[][]} */
const under = (paths, key) => paths.filter(([step]) => step === key).map((path) => path.slice(1));

/**
 * @param {Call} call
 * @param {Mismatch[]} mismatches
 */
export function drawCall(call, mismatches = []) {
  const own = mismatches.filter((m) => m.calls.includes(call));
  /** @type {[string, unknown][]} */
  const args = hasMembers(call.args) ? Object.entries(call.args) : call.args === undefined ? [] : [["", call.args]];
  const rows = args.flatMap(([name, value]) => {
    const paths = under(own.map((m) => m.path), name);
    return [h("dt", name), h("dd", paths.length ? marked(value, paths) : folded(JSON.stringify(value)))];
  });
  return h("div.tool" + (own.length ? ".wrong" : ""), h("p.call", h("span.note", "calls "), h("b", call.name)),
    rows.length && h("dl", rows), own.map((m) => h("p.complaint", m.note)));
}

/** @param {Result} r */
const drawResult = (r) => h("div.tool.result" + (r.is_error ? ".fail" : ""),
  h("p.call", h("b", r.name ?? "the tool"), h("span.note", r.is_error ? " failed" : " returned")), folded(r.content, 240) || h("p.note", "nothing"));

/**
 * @param {Message[]} messages
 * @param {About} about
 * @param {number} earlier how many of them are the case's history, and so in no turn
 */
export function drawMessages(messages, { evidence = [], mismatches, place } = {}, earlier = messages.length) {
  const hasTurns = messages.slice(earlier).filter(opensTurn).length > 1;
  let turn = 0;
  return !!messages.length && h("ol.messages", messages.map((m, i) => {
    const ref = "m" + (i + 1);
    const item = h("li" + (opensTurn(m) ? ".user" : "") + (evidence.includes(ref) ? ".evidence" : ""),
      h("p.who", h("span.ref", ref), m.role, hasTurns && i >= earlier && opensTurn(m) && h("span.note.turn", "turn " + ++turn), evidence.includes(ref) && pill("evidence")),
      h("div", folded(m.content ?? "", m.role === "system" ? 240 : 1500),
        (m.tool_calls ?? []).map((call) => drawCall(call, mismatches)), (m.tool_results ?? []).map(drawResult)));
    return place === undefined ? item : having(item, { "data-at": place + ref, tabindex: "-1" });
  }));
}

/**
 * @param {Message[]} messages
 * @param {About} about
 */
export function drawTalk(messages, about) {
  const { history = [], ended } = about;
  const earlier = JSON.stringify(messages.slice(0, history.length)) === JSON.stringify(history) ? history.length : 0;
  const turns = messages.slice(earlier).filter(opensTurn).length;
  const calls = messages.slice(earlier).flatMap((m) => m.tool_calls ?? []).length;
  const ending = endings.get(ended);
  const isTalk = turns > 1 || !!ending;
  return part(isTalk ? "Conversation" : "Transcript",
    isTalk && turns && h("p.note", counted(turns, "turn") + " · " + counted(calls, "tool call")),
    drawMessages(messages, about, earlier),
    ending && h("p.ending." + (ended === "user_done" ? "skipped" : "miss"), ending));
}
