// Draws the state that an app left, and how it differs from the state that it began with.

const maxChanges = 50;

/**
 * Yields each place where two JSON values differ. A side that has nothing there is undefined.
 * @param {unknown} was
 * @param {unknown} now
 * @param {string} path
 * @returns {Generator<{path: string, was: unknown, now: unknown}>}
 */
function* changesOf(was, now, path = "$") {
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

/** @type {(name: string, sign: string, value: unknown) => Child} */
const drawSide = (name, sign, value) => value !== undefined && h(name, folded(sign + " " + JSON.stringify(value), 240));

/** @type {(label: string, value: unknown) => Child} */
const drawWhole = (label, value) => value !== undefined && behind(label, h("pre", JSON.stringify(value, null, 2)));

/**
 * @param {unknown} was
 * @param {unknown} now
 */
function drawChanges(was, now) {
  const changes = [...changesOf(was, now)];
  return [
    h("p.note", changes.length ? counted(changes.length, "change") + " from the initial state" : "Nothing changed from the initial state."),
    h("ul.changes", changes.slice(0, maxChanges).map((c) => h("li", h("code", c.path), drawSide("del.fail", "−", c.was), drawSide("ins.pass", "+", c.now)))),
    changes.length > maxChanges && h("p.note", `The first ${maxChanges} are shown.`),
  ];
}

/** @param {{state?: unknown, initial_state?: unknown}} out */
function drawState({ state, initial_state: initial }) { // oxlint-disable-line no-unused-vars -- case.js calls it
  return part("State", state !== undefined && initial !== undefined && drawChanges(initial, state),
    drawWhole("The final state", state), drawWhole("The initial state", initial));
}
