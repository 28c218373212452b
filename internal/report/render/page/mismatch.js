// Finds the calls in a transcript that a tool_calls check complains of. The check says which only in words.
import { hasMembers } from "./json.js";
/** @import {Call, Output, Score} from "./report.js" */

/**
 * @typedef {object} Mismatch
 * @property {string} text the check's complaint
 * @property {Call[]} calls those that fit it: one, unless several are alike
 * @property {string[]} path the steps to the argument that differs, if that is the complaint
 * @property {string} note what to say beside the call
 */

/** @type {(scores: Score[] | undefined) => Score[]} */
const failedCallChecks = (scores = []) => scores.flatMap((s) => [
  ...(s.type === "tool_calls" && s.verdict !== "pass" ? [s] : []), ...failedCallChecks(s.evaluatorResults)]);

/** @type {(value: unknown, path: string[]) => unknown} */
const valueAt = (value, path) => path.reduce((v, step) => (hasMembers(v) && Object.hasOwn(v, step) ? v[step] : undefined), value);

/**
 * Reports whether text is shown as a check quotes it, perhaps clipped and with other spacing.
 * @param {string} text
 * @param {string} shown
 */
function quotedAs(text, shown) {
  const [whole, piece] = [text, shown].map((s) => s.replace(/\s+/g, ""));
  return /^…|…\)?$/.test(piece) ? whole.includes(piece.replace(/^…|…\)?$/g, "")) : whole === piece;
}

/** @param {Call} call */
const spelt = (call) => (JSON.stringify(call.args ?? {}) === "{}" ? call.name : `${call.name}(${JSON.stringify(call.args)})`);

/**
 * Words a value as the check does.
 * @param {unknown} value
 */
function described(value) {
  if (Array.isArray(value)) return "a list of " + value.length;
  return hasMembers(value) ? "an object with the keys " + Object.keys(value).sort().join(", ") : (JSON.stringify(value) ?? "missing");
}

/**
 * Returns the calls that fit best: those that fit, or else all of them.
 * @param {Call[]} calls
 * @param {(call: Call) => boolean} fits
 */
const narrowed = (calls, fits) => (calls.some(fits) ? calls.filter(fits) : calls);

/**
 * @param {string} text
 * @param {Call[]} calls
 * @param {string[]} hits the calls that were expected and made
 * @returns {Mismatch}
 */
function locate(text, calls, hits) {
  const differs = /^it called (.+?) with other arguments: (?:args((?:\.[^ .["]+|\[\d+\]|\["(?:[^"\\]|\\.)*"\])*) is (.*), want (.*)$)?/s.exec(text);
  if (differs) {
    const [, name, steps = "", got, want] = differs;
    const path = [...steps.matchAll(/\.([^ .["]+)|\[(\d+)\]|\["((?:[^"\\]|\\.)*)"\]/g)].map((m) => m[1] ?? m[2] ?? m[3].replace(/\\(.)/g, "$1"));
    const alike = narrowed(calls.filter((call) => call.name === name), (call) => quotedAs(described(valueAt(call.args, path)), got ?? ""));
    return { text, path, note: want ? `args${steps} should be ${want}` : text, calls: narrowed(alike, (call) => !hits.includes(spelt(call))) };
  }
  const [, forbidden, extra] = /^it called the forbidden (.*)$|^the call (.*) is not expected$/s.exec(text) ?? [];
  const shown = forbidden ?? extra;
  const named = calls.filter((call) => call.name === shown?.split("(")[0]);
  return { text, path: [], note: forbidden ? "This call is forbidden." : "This call is not expected.", calls: narrowed(named, (call) => quotedAs(spelt(call), shown)) };
}

/**
 * Lists the complaints of each tool_calls check that failed.
 * @param {Output | undefined} out
 * @param {Score[] | undefined} scores
 * @returns {Map<Score, Mismatch[]>}
 */
export function mismatchesOf(out, scores) {
  const made = (out?.transcript ?? []).flatMap((m) => m.tool_calls ?? []);
  const calls = made.length ? made : (out?.tool_calls ?? []);
  return new Map(failedCallChecks(scores).map((s) => [s, (s.misses ?? []).map((text) => locate(text, calls, s.hits ?? []))]));
}
