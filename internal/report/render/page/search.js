// Finds cases by what is said in them, whatever its letter case, accents and typography.
import { peek } from "./data.js";
import { hasMembers } from "./json.js";
/** @import {Row} from "./data.js" */
/** @import {Case, Message, Output, Score} from "./report.js" */

/** @param {string} text */
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u0591-\u05bd\u064b-\u065f*`]/g, "")
  .replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[\u2010-\u2015]/g, "-").replace(/ı/g, "i").replace(/\s{2,}|[^\S ]/g, " ");

/**
 * Splits a query into its words and its quoted phrases.
 * @param {string} query
 */
const termsOf = (query) => [...plain(query).matchAll(/"([^"]*)"?|[^ ]+/g)].map(([word, phrase]) => phrase ?? word).filter((term) => term.trim());

/** @type {(value: unknown) => string} */
const asText = (value) => (hasMembers(value) ? Object.entries(value).map(([key, v]) => key + " " + asText(v)).join(" ") : String(value ?? ""));

/** @typedef {(string | undefined)[]} Texts */

/** @type {(m: Message) => Texts} */
const messageTexts = (m) => [m.content, ...(m.tool_calls ?? []).map((call) => call.name + " " + asText(call.args)),
  ...(m.tool_results ?? []).flatMap((result) => [result.name, result.content])];

/** @type {(s: Score) => Texts} */
const scoreTexts = (s) => [s.reasoning, ...(s.misses ?? []), s.name, ...(s.evaluatorResults ?? []).flatMap(scoreTexts)];

/** @type {(run: {reason?: string, output?: Output, perRule?: Score[]}) => Texts} */
const runTexts = ({ reason, output: out, perRule = [] }) => [
  out?.answer, reason, ...perRule.flatMap(scoreTexts), ...(out?.transcript ?? []).flatMap(messageTexts), ...messageTexts({ role: "", tool_calls: out?.tool_calls }),
  ...(out?.passages ?? []).flatMap((p) => [p.id, p.title, p.text]), ...(out?.citations ?? []), asText(out?.state),
];

/**
 * Lists what a case says, and none of the names of the report's own fields.
 * @param {Case} c
 */
const textsOf = (c) => [
  c.id, c.input, c.goal, ...runTexts(c), c.expected, ...(c.criteria ?? []), ...(c.history ?? []).flatMap(messageTexts), c.agent_evaluation?.rationale,
  c.known_failure, ...(c.review?.opinions ?? []).flatMap((o) => [o.reviewer, o.note, o.expected]), c.word_diff?.map((s) => s.same ?? s.old).join(""),
  ...(c.other_trials ?? []).flatMap(runTexts), c.segment, c.category, ...(c.tags ?? []), ...(c.attachments ?? []).map((a) => a.path),
].filter((text) => text !== undefined);

/** @type {Map<Row, string>} */
const searchable = new Map();

/** @param {Row} row */
function textOf(row) {
  const text = searchable.get(row) ?? plain(textsOf(peek(row)).join("\0")); // no phrase spans two texts
  searchable.set(row, text);
  return text;
}

/**
 * Returns the rows that have every term, those whose id is the query first. It works in short
 * slices, so the page stays alive, and returns nothing once it is aborted.
 * @param {Row[]} rows
 * @param {string} query
 * @param {AbortSignal} signal
 */
export async function search(rows, query, signal) {
  const terms = termsOf(query);
  if (!terms.length) return rows;
  const whole = terms.join(" ");
  /** @type {Row[][]} */
  const [exact, named, others] = [[], [], []];
  let pause = performance.now() + 12;
  for (const row of rows) {
    const text = textOf(row);
    if (terms.every((term) => text.includes(term))) {
      const id = text.slice(0, text.indexOf("\0"));
      (id === whole ? exact : id.includes(whole) ? named : others).push(row);
    }
    if (performance.now() > pause) {
      await new Promise((resume) => setTimeout(resume));
      if (signal.aborted) return undefined;
      pause = performance.now() + 12;
    }
  }
  return exact.concat(named, others);
}

/**
 * Returns where a case has the query's first term: the text before it, the match and the text after it.
 * It returns nothing if the id has the term.
 * @param {Case} c
 * @param {string} query
 */
export function excerptOf(c, query) {
  const [term] = termsOf(query);
  const text = term && !plain(c.id).includes(term) && textsOf(c).find((t) => plain(t).includes(term));
  if (!text) return undefined;
  const at = plain(text).indexOf(term);
  const [from, to] = [prefixOf(text, at + 1) - 1, prefixOf(text, at + term.length)];
  const start = Math.max(0, from - 24);
  return [(start ? "…" : "") + text.slice(start, from), text.slice(from, to), text.slice(to, to + 200)];
}

/**
 * Returns the length of the shortest start of text that is n long once it is made plain.
 * @param {string} text
 * @param {number} n
 */
function prefixOf(text, n) {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (plain(text.slice(0, middle)).length < n) low = middle + 1;
    else high = middle;
  }
  return low;
}
