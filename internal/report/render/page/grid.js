// The grid of cases by variant.
import { addressOf, setAddress } from "./address.js";
import { grids, rows } from "./data.js";
import { byID, fill, goTo } from "./dom.js";
import { drawLine } from "./gridline.js";
import { search } from "./search.js";
import { numeral, visible } from "./text.js";
/** @import {Address} from "./address.js" */
/** @import {Grid, Row} from "./data.js" */
/** @import {Line} from "./gridline.js" */

/** @typedef {{label: string, keeps: (line: Line) => boolean}} Choice */

const linesAtOnce = 30;

/** @type {(row: Row | undefined) => boolean} */
const passed = (row) => row?.marks[0] === "pass";

/** @type {(line: Line, of: (row: Row) => unknown) => boolean} */
const varies = ({ cells }, of) => new Set(cells.map((row) => row && of(row))).size > 1;

/** @param {Line} line */
const outcomesDiffer = (line) => varies(line, (row) => row.marks[0]);

/**
 * Returns the ways to narrow a grid, by the name that the address has for each.
 * @param {Grid} grid
 */
function choicesOf(grid) {
  /** @type {Map<string, Choice>} */
  const choices = new Map([
    ["", { label: "all", keeps: () => true }],
    ["outcomes", { label: "where the outcomes differ", keeps: outcomesDiffer }],
    ["answers", { label: "where the answers or outcomes differ", keeps: (line) => outcomesDiffer(line) || varies(line, (row) => row.answer) }],
  ]);
  for (const [i, name] of [...grid.variants.entries()].slice(1)) {
    choices.set("broke " + name, { label: `what ${name} broke`, keeps: ({ cells }) => passed(cells[0]) && !!cells[i] && !passed(cells[i]) });
    choices.set("fixed " + name, { label: `what ${name} fixed`, keeps: ({ cells }) => passed(cells[i]) && !!cells[0] && !passed(cells[0]) });
  }
  return choices;
}

/**
 * Returns a grid's cases, first those whose outcomes differ.
 * @param {Grid} grid
 */
function linesOf(grid) {
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const row of rows.filter(({ suite }) => grid.suites.includes(suite))) {
    const line = lines.get(row.id) ?? { id: row.id, cells: grid.suites.map(() => undefined) };
    line.cells[grid.suites.indexOf(row.suite)] = row;
    lines.set(row.id, line);
  }
  const all = [...lines.values()];
  return all.filter(outcomesDiffer).concat(all.filter((line) => !outcomesDiffer(line)));
}

/** @param {string} name */
const gridField = (name) => /** @type {HTMLSelectElement} */ (/** @type {HTMLFormElement} */ (byID("grid-filters")).elements.namedItem(name));

/** @returns {Address} */
const gridFilters = () => ({ view: "variants", q: gridField("q").value, show: gridField("show").value, suite: grids.length > 1 ? gridField("suite").value : "" });

/** The grid that is shown, all its lines, and those that the filters let through. */
let shownGrid = { grid: /** @type {Grid | undefined} */ (undefined), lines: /** @type {Line[]} */ ([]), kept: /** @type {Line[]} */ ([]) };
let gridSearch = new AbortController();

/**
 * @param {Line} line
 * @param {boolean} isOpen
 */
function drawToggling(line, isOpen) {
  const drawn = drawLine(line, shownGrid.grid?.variants ?? [], isOpen, () => {
    const next = drawToggling(line, !isOpen);
    drawn.replaceWith(next);
    next.querySelector("button")?.focus();
    setAddress({ ...gridFilters(), case: isOpen ? "" : line.id });
  });
  return drawn;
}

/** @param {string} [openID] */
function showMoreLines(openID) {
  const from = byID("grid-list").children.length;
  const drawn = shownGrid.kept.slice(from, from + linesAtOnce).map((line) => drawToggling(line, line.id === openID));
  byID("grid-list").append(...drawn);
  byID("grid-more").hidden = from + linesAtOnce >= shownGrid.kept.length;
  return drawn;
}

/**
 * Makes the form and the grid agree with an address.
 * @param {Address} address
 */
async function narrowGrid(address) {
  const grid = grids.find(({ title }) => title === address.suite) ?? grids[0];
  const choices = choicesOf(grid);
  if (grid !== shownGrid.grid) {
    const lines = linesOf(grid);
    shownGrid = { grid, lines, kept: [] };
    fill(gridField("show"), [...choices].map(([name, { label, keeps }]) => new Option(`${visible(label)} (${numeral(lines.filter(keeps).length)})`, name)));
  }
  const show = choices.has(address.show ?? "") ? (address.show ?? "") : "";
  for (const [name, value] of Object.entries({ q: address.q ?? "", show, suite: grid.title })) gridField(name).value = value;

  gridSearch.abort();
  const { signal } = (gridSearch = new AbortController());
  byID("grid-count").textContent = "Searching…";
  const chosen = new Map(shownGrid.lines.filter((line) => choices.get(show)?.keeps(line)).map((line) => [line.id, line]));
  const found = await search([...chosen.values()].flatMap(({ cells }) => cells.filter((row) => row !== undefined)), address.q ?? "", signal);
  if (!found || signal.aborted) return;
  const ids = [...new Set(found.map((row) => row.id))];
  const isFarDown = address.case !== undefined && ids.indexOf(address.case) >= linesAtOnce;
  shownGrid.kept = [...new Set(isFarDown ? [address.case ?? "", ...ids] : ids)].flatMap((id) => chosen.get(id) ?? []);
  byID("grid-count").textContent = `${numeral(ids.length)} of ${numeral(shownGrid.lines.length)} cases, first those whose outcomes differ` +
    (address.case && !ids.includes(address.case) ? `. The case “${visible(address.case)}” is not among them.` : "");
  fill(byID("grid-list"));
  showMoreLines(address.case);
}

/** @param {Address} address */
export async function showGrid(address) {
  await narrowGrid(address);
  const opener = byID("grid-list").querySelector(".open button");
  if (opener instanceof HTMLElement) goTo(opener);
  else if (address.show || address.q) goTo(byID("grid"));
}

export function startGrid() {
  fill(gridField("suite"), grids.map(({ title }) => new Option(visible(title), title)));
  /** @type {HTMLElement} */ (gridField("suite").parentElement).hidden = grids.length < 2;
  byID("grid-filters").addEventListener("submit", (event) => event.preventDefault());
  byID("grid-filters").addEventListener("input", (event) => {
    setAddress(gridFilters(), event.target !== gridField("q") || !addressOf().q);
    narrowGrid(addressOf());
  });
  byID("grid-more").addEventListener("click", () => showMoreLines()[0].querySelector("button")?.focus());
}
