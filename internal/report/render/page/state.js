// Draws the state that an app left, and how it differs from the state that it began with.
import { behind, folded, h, having, part } from "./dom.js";
import { changesOf } from "./json.js";
import { counted } from "./text.js";
/** @import {Child} from "./dom.js" */

const maxChanges = 50;

/** @type {(name: string, sign: string, value: unknown) => Child} */
const drawSide = (name, sign, value) => value !== undefined && h(name, folded(sign + " " + JSON.stringify(value), 240));

/** @type {(label: string, value: unknown) => Child} */
const drawWhole = (label, value) => value !== undefined && behind(label, having(h("pre", JSON.stringify(value, null, 2)), { tabindex: "0" }));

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
export function drawState({ state, initial_state: initial }) {
  return part("State", state !== undefined && initial !== undefined && drawChanges(initial, state),
    drawWhole("The final state", state), drawWhole("The initial state", initial));
}
