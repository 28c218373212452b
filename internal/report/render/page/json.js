// Works on JSON values whose shape is the app's own, such as a tool's arguments.

/**
 * Parses JSON, and keeps a long number as it was written, in browsers that can.
 * @param {string} json
 */
export const parseExactly = (json) => JSON.parse(json, keepDigits);

/** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
const keepDigits = (_, value, context) =>
  typeof value === "number" && /^-?\d{16,}$/.test(context?.source ?? "") ? /** @type {any} */ (JSON).rawJSON(context?.source) : value;

/**
 * Reports whether a value has members. A long number is an object too, and has none.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const hasMembers = (value) => typeof value === "object" && value !== null && Object.getPrototypeOf(value) !== null;

/**
 * Yields each place where two values differ. A side that has nothing there is undefined.
 * @param {unknown} was
 * @param {unknown} now
 * @param {string} path
 * @returns {Generator<{path: string, was: unknown, now: unknown}>}
 */
export function* changesOf(was, now, path = "$") {
  if (!hasMembers(was) || !hasMembers(now) || Array.isArray(was) !== Array.isArray(now)) {
    if (JSON.stringify(was) !== JSON.stringify(now)) yield { path, was, now };
    return;
  }
  const before = new Map(Object.entries(was));
  const after = new Map(Object.entries(now));
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    yield* changesOf(before.get(key), after.get(key), path + (Array.isArray(now) ? `[${key}]` : "." + key));
  }
}
