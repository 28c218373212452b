// Draws one case under every variant.
import { hrefOf } from "./address.js";
import { cellsOf, peek, placeOf } from "./data.js";
import { button, folded, h, having, link, oriented, pill, prose } from "./dom.js";
import { noteOpened, watch } from "./exposure.js";
import { drawExpected, drawQuestion } from "./run.js";
import { dollars, inLine, milliseconds } from "./text.js";
/** @import {Line, Row} from "./data.js" */

/** How much of an answer is shown until its line is opened. */
const cellLength = 400;

/**
 * @param {Row} row
 * @param {Row | undefined} first
 * @param {boolean} isOpen
 */
function drawAnswerOf(row, first, isOpen) {
  const c = peek(row);
  const text = c.answers?.[0].text ?? c.output?.answer;
  const isSame = first && row !== first && c.answer_digest && c.answer_digest === peek(first).answer_digest;
  const answer = isSame && !isOpen ? h("p.note", "The same answer as the first.") : prose(isOpen ? text : text?.slice(0, cellLength));
  const facts = inLine(...Object.entries(c.scores ?? {}).map(([name, rating]) => name + " " + rating),
    c.latency_ms !== undefined && milliseconds(c.latency_ms), c.cost_usd !== undefined && dollars(c.cost_usd));
  return [
    h("div.answer", answer || h("p.note", c.output ? "It is blank." : "There is no answer.")),
    isOpen && c.reason && h("div.reason." + row.marks[0], folded(c.reason)),
    isOpen && h("p.note", facts && facts + " · ", link(hrefOf(placeOf(row)), "The whole case")),
  ];
}

/**
 * @param {Line} line
 * @param {string[]} variants their names
 * @param {boolean} isOpen
 * @param {() => void} toggle
 */
export function drawLine(line, variants, isOpen, toggle) {
  const cells = cellsOf(line);
  const present = cells.filter((row) => row !== undefined);
  const c = peek(present[0]);
  const opener = having(button(oriented(h("b", c.id)), toggle), { "aria-expanded": String(isOpen) });
  const drawn = h("div.line" + (isOpen ? ".open" : ""),
    h("div.name", opener, !isOpen && oriented(h("span.gist", (c.input || c.goal || "").slice(0, 300)))),
    isOpen && [...drawQuestion(c), drawExpected(c)],
    h("div.cells", cells.map((row, i) => h("div.cell." + (row?.marks[0] ?? "skipped"),
      h("p.who", row && pill(row.marks[0]), oriented(h("span.side", variants[i]))),
      row ? drawAnswerOf(row, cells[0], isOpen) : h("p.note", "It did not run this case.")))));
  watch(drawn, ...present);
  if (isOpen) present.forEach(noteOpened);
  return drawn;
}
