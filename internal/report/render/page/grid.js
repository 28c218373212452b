// The grid of cases by variant.
import { addressOf, setAddress } from "./address.js";
import { cellsOf, grids, missingCase } from "./data.js";
import { byID, fill, goTo } from "./dom.js";
import { drawLine } from "./gridline.js";
import { search } from "./search.js";
import { numeral, visible } from "./text.js";
/** @import {Address} from "./address.js" */
/** @import {Grid, Line} from "./data.js" */

const linesAtOnce = 30;

/** The grid that is shown, and the lines that its filters let through. */
let onShow = { grid: /** @type {Grid | undefined} */ (undefined), lines: /** @type {Line[]} */ ([]) };
let gridSearch = new AbortController();

/** @param {string | undefined} suite */
const gridOf = (suite) => grids.find((grid) => grid.suite === suite) ?? grids[0];

/** @type {(line: Line) => string | undefined} */
const idOf = (line) => cellsOf(line).find(Boolean)?.id;

/** @type {(lines: Line[], mark: string | undefined) => Line[]} */
const linesWith = (lines, mark) => (mark ? lines.filter((line) => line.marks.includes(mark)) : lines);

/**
 * Returns a grid's lines: where the verdicts differ, then where only the answers do, then the rest.
 * @param {Grid} grid
 */
const inOrder = ({ lines }) => [...new Set([...linesWith(lines, "verdicts"), ...linesWith(lines, "answers"), ...lines])];

/**
 * Draws a line that opens and closes in its place.
 * @param {Grid} grid
 * @param {Line} line
 * @param {boolean} isOpen
 * @param {(id: string | undefined) => void} [onToggle] is given the case's id if it is now open
 */
function drawToggling(grid, line, isOpen, onToggle) {
  const drawn = drawLine(line, grid.variants, isOpen, () => {
    const next = drawToggling(grid, line, !isOpen, onToggle);
    drawn.replaceWith(next);
    next.querySelector("button")?.focus();
    onToggle?.(isOpen ? undefined : idOf(line));
  });
  return drawn;
}

/**
 * Draws the first few cases in which a grid's runs differ, for the top of the page.
 * @param {string | undefined} suite
 */
export const drawFirstLines = (suite) => linesWith(inOrder(gridOf(suite)), "answers").slice(0, 3).map((line) => drawToggling(gridOf(suite), line, false));

/** @param {string} name */
const gridField = (name) => /** @type {HTMLSelectElement} */ (/** @type {HTMLFormElement} */ (byID("grid-filters")).elements.namedItem(name));

/** @returns {Address} */
const gridFilters = () => ({ view: "variants", q: gridField("q").value, show: gridField("show").value, suite: grids.length > 1 ? gridField("suite").value : "" });

/** @param {Grid} grid */
function offerChoices(grid) {
  const choices = [["", "all"], ["verdicts", "where the verdicts differ"], ["answers", "where the answers or verdicts differ"],
    ...grid.variants.slice(1).flatMap((name) => [["broke " + name, `what ${name} broke`], ["fixed " + name, `what ${name} fixed`]])];
  fill(gridField("show"), choices.map(([mark, label]) => new Option(`${visible(label)} (${numeral(linesWith(grid.lines, mark).length)})`, mark)));
}

/** @param {string} [openID] */
function showMoreLines(openID) {
  const { grid = grids[0], lines } = onShow;
  const from = byID("grid-list").children.length;
  const drawn = lines.slice(from, from + linesAtOnce).map((line) => drawToggling(grid, line, idOf(line) === openID, (id) => setAddress({ ...gridFilters(), case: id })));
  byID("grid-list").append(...drawn);
  byID("grid-more").hidden = from + linesAtOnce >= lines.length;
  return drawn;
}

/**
 * Returns the lines in which some run matches a query, or nothing if a later search has taken over.
 * @param {Line[]} lines
 * @param {string} query
 */
async function searchLines(lines, query) {
  gridSearch.abort();
  if (!query) return lines;
  const { signal } = (gridSearch = new AbortController());
  const lineOfRow = new Map(lines.flatMap((line) => cellsOf(line).flatMap((row) => (row ? [[row, line]] : []))));
  const found = await search([...lineOfRow.keys()], query, signal);
  return found && !signal.aborted ? [...new Set(found.flatMap((row) => lineOfRow.get(row) ?? []))] : undefined;
}

/**
 * Makes the form and the grid agree with an address. A case that it names is open, and is put first if it is far down.
 * @param {Address} address
 */
export async function showGrid(address) {
  const grid = gridOf(address.suite);
  if (grid !== onShow.grid) offerChoices(grid);
  onShow = { grid, lines: [] };
  for (const [name, value] of Object.entries({ q: address.q, show: address.show, suite: grid.suite })) gridField(name).value = value ?? "";
  gridField("show").selectedIndex = Math.max(0, gridField("show").selectedIndex);

  byID("grid-count").textContent = "Searching…";
  const lines = await searchLines(linesWith(inOrder(grid), gridField("show").value), address.q ?? "");
  if (!lines) return;
  const named = address.case ? grid.lines.find((line) => idOf(line) === address.case) : undefined;
  onShow.lines = named && !lines.slice(0, linesAtOnce).includes(named) ? [...new Set([named, ...lines])] : lines;
  byID("grid-count").textContent = `${numeral(lines.length)} of ${numeral(grid.lines.length)} cases, first those in which the runs differ`;
  fill(byID("grid-notice"), address.case && !named && missingCase(address));
  fill(byID("grid-list"));
  const opener = showMoreLines(address.case).find((line) => line.matches(".open"))?.querySelector("button");
  if (opener) goTo(opener);
  else scrollTo(0, 0);
}

export function startGrid() {
  fill(gridField("suite"), grids.map(({ suite }) => new Option(visible(suite), suite)));
  /** @type {HTMLElement} */ (gridField("suite").parentElement).hidden = grids.length < 2;
  byID("grid-filters").addEventListener("submit", (event) => event.preventDefault());
  byID("grid-filters").addEventListener("input", (event) => {
    setAddress(gridFilters(), event.target !== gridField("q") || !addressOf().q);
    showGrid(addressOf());
  });
  byID("grid-more").addEventListener("click", () => showMoreLines()[0].querySelector("button")?.focus());
}
