// Keeps values across reloads. Each has a key of its own, so two tabs never undo each other's work.
// What the browser will not store goes in the tab's history, which lasts until the tab is closed.

const prefix = "assay:1:";

/** @type {Map<string, string>} */
const unstored = new Map(Array.isArray(history.state) ? history.state : []);

/**
 * Returns what act does, or nothing if the browser refuses it.
 * @template T
 * @param {() => T} act
 */
function attempt(act) {
  try {
    return act();
  } catch {
    return undefined;
  }
}

function keepInHistory() {
  if (unstored.size || history.state) attempt(() => history.replaceState([...unstored], ""));
}
addEventListener("hashchange", keepInHistory); // each entry has a state of its own

/**
 * Returns a stored value. Other pages may share the storage, so it could be anything.
 * @param {string} key
 * @returns {unknown}
 */
export const recall = (key) => attempt(() => JSON.parse(unstored.get(key) ?? localStorage.getItem(prefix + key) ?? ""));

/**
 * @param {string} key
 * @param {unknown} value
 */
export function store(key, value) {
  const json = JSON.stringify(value);
  try {
    localStorage.setItem(prefix + key, json);
    unstored.delete(key);
  } catch {
    unstored.set(key, json);
  }
  keepInHistory();
}

/** @param {string} start */
export function keysFrom(start) {
  const stored = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  return [...new Set([...stored, ...unstored.keys()])].filter((key) => key.startsWith(start));
}

/**
 * Reports whether a value would outlast the tab.
 * @param {string} key
 */
export const isLasting = (key) => !unstored.has(key);
