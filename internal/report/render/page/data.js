// Reads what htmldata.go and htmlindex.go wrote: an index at once, and a case only when it is wanted.
import { byID } from "./dom.js";
import { parseExactly } from "./json.js";
/** @import {Address} from "./address.js" */
/** @import {Case} from "./report.js" */

/**
 * @typedef {object} Suite
 * @property {string} title unique in the page
 * @property {string} name that its labels are stored under
 * @property {string} dir
 */

/**
 * Runs of the same cases, such as a suite's variants.
 * @typedef {object} Grid
 * @property {string} suite the title of the first run
 * @property {string[]} variants the name of each run
 * @property {Line[]} lines
 */

/**
 * One case in a grid.
 * @typedef {object} Line
 * @property {number[]} cells the number of its row in each run, or 0 if it did not run
 * @property {string[]} marks the ways in which the runs differ on it
 */

/**
 * What the page knows of a case without reading it.
 * @typedef {object} Row
 * @property {number} suite
 * @property {string} id
 * @property {number} rank the lowest is the worst
 * @property {string[]} marks its outcome, and then the lists that it is in
 * @property {string[]} groups
 * @property {string[]} digests of its distinct outputs, the one that is shown first
 * @property {boolean} [overrulable] whether judged checks decide it, so that a verdict can
 * @property {number} [sample] its place in the suite's random sample, from 1, unless it is not in it or has its verdict
 * @property {number} block
 * @property {number} line
 */

/** @type {{suites: Suite[], grids: Grid[], rows: Row[]}} */
const index = JSON.parse(byID("index").textContent);
const blocks = document.querySelectorAll("script.cases");
/** @type {string[][]} */
const linesOfBlock = [];

export const { suites, grids } = index;

/** Every case, the worst first. */
export const rows = [...index.rows].sort((a, b) => a.rank - b.rank);

/** @type {(line: Line) => (Row | undefined)[]} */
export const cellsOf = (line) => line.cells.map((n) => index.rows[n - 1]);

const rowsByID = suites.map(() => /** @type {Map<string | undefined, Row>} */ (new Map()));
for (const row of rows) rowsByID[row.suite].set(row.id, row);

/** @param {Row} row */
const lineOf = (row) => (linesOfBlock[row.block] ??= blocks[row.block].textContent.split("\n"))[row.line];

/** @type {(row: Row) => Case} */
export const caseOf = (row) => parseExactly(lineOf(row));

/**
 * Is a quicker caseOf, in which a long number may lose digits.
 * @type {(row: Row) => Case}
 */
export const peek = (row) => JSON.parse(lineOf(row));

/**
 * Returns the part of an address that names a case.
 * @type {(row: Row) => Address}
 */
export const placeOf = (row) => ({ in: suites[row.suite].title, case: row.id });

/**
 * Returns the case that an address names, if the report has it.
 * @param {Address} address
 */
export const rowAt = (address) => rowsByID.find((ids, i) => (address.in ?? suites[i].title) === suites[i].title && ids.has(address.case))?.get(address.case);

/** @param {Address} address */
export const missingCase = (address) => `This report has no case “${address.case}”${address.in ? ` in ${address.in}` : ""}. It may have been renamed or removed.`;

/**
 * Returns a case's marks, but for its outcome and any that repeats it.
 * @param {Row} row
 */
export const tagsOf = (row) => row.marks.filter((mark) => mark.replace(" ", "_") !== row.marks[0]);
