// The list of cases, below the summary.
import { addressOf, hrefOf, setAddress } from "./address.js";
import { drawCase, goToPlace } from "./case.js";
import { caseOf, missingCase, peek, placeOf, rowAt, rows, suites, tagsOf } from "./data.js";
import { byID, fill, goTo, h, link, oriented, pill } from "./dom.js";
import { noteOpened, watch } from "./exposure.js";
import { filterForm, filtered, filters, offerFilters, searchField, setFilters } from "./filters.js";
import { excerptOf, search } from "./search.js";
import { numeral } from "./text.js";
/** @import {Address} from "./address.js" */
/** @import {Row} from "./data.js" */

const pageSize = 50;

/** @type {Row[]} */
let matching = [];
/** The filters that gave those rows, as an address. */
let listed = "";
/** @type {Map<Row, HTMLDetailsElement>} */
const items = new Map();
let searching = new AbortController();

/**
 * Draws why a case is in the list: where the search found it, why it failed, or else what it asks.
 * @param {Row} row
 */
function drawGist(row) {
  const c = peek(row);
  const found = excerptOf(c, searchField.value);
  if (found) return Object.assign(h("span.gist", found[0], h("mark", found[1]), found[2]), { dir: "auto" });
  return oriented(h("span.gist", (c.reason?.split("\n").slice(0, c.trials ? 2 : 1).join(" ") ?? (c.input || c.goal) ?? "").slice(0, 300)));
}

/** @param {Row} row */
function drawItem(row) {
  const summary = h("summary", pill(row.marks[0]),
    h("span.name", oriented(h("b", row.id)), tagsOf(row).map(pill), suites.length > 1 && h("span.note", suites[row.suite].title)), drawGist(row));
  const item = /** @type {HTMLDetailsElement} */ (h("details.case", summary));
  summary.addEventListener("click", () => { // it has yet to open or close
    fillItem(item, row);
    const named = item.open ? [...items].find(([other, { open }]) => open && other !== row)?.[0] : row;
    setAddress({ ...filters(), ...(named && placeOf(named)) });
  });
  item.addEventListener("toggle", () => fillItem(item, row));
  items.set(row, item);
  watch(summary, row);
  return item;
}

/**
 * @param {Element} item
 * @param {Row} row
 */
function fillItem(item, row) {
  if (item.children.length > 1) return;
  const review = row.digests.length && link(hrefOf({ view: "review", ...placeOf(row) }), "Give your verdict");
  item.append(drawCase(caseOf(row), row.marks[0], (at) => hrefOf({ ...filters(), ...placeOf(row), at }), review));
  noteOpened(row);
}

/** Draws the next page of rows, and returns them. */
function showMore() {
  const undrawn = matching.filter((row) => !items.has(row));
  const page = undrawn.slice(0, pageSize).map(drawItem);
  byID("list").append(...page);
  byID("more").hidden = undrawn.length <= pageSize;
  return page;
}

/** Makes the list agree with the form. It returns false if a later change has taken over. */
async function refilter() {
  const wanted = filters();
  searching.abort();
  if (hrefOf(wanted) === listed) return true;
  searching = new AbortController();
  listed = "";
  byID("count").textContent = "Searching…";
  const { signal } = searching;
  const found = await search(filtered(wanted), wanted.q ?? "", signal);
  if (!found || signal.aborted) return false;
  [matching, listed] = [found, hrefOf(wanted)];
  byID("count").textContent = `${numeral(matching.length)} of ${numeral(rows.length)} cases, the worst first`;
  items.clear();
  fill(byID("list"));
  showMore();
  return true;
}

/**
 * Opens a case, and goes to it or to a place in it. One that is far down the list, or not in it, is put first.
 * @param {Row} row
 * @param {string | undefined} at
 */
function reveal(row, at) {
  const item = items.get(row) ?? byID("list").insertBefore(drawItem(row), byID("list").firstChild);
  if (!matching.includes(row)) {
    fill(byID("notice"), "The first case is the one that the link names. It does not match the filters.");
    listed = "";
  }
  fillItem(item, row);
  if (!goToPlace(item, at)) goTo(/** @type {HTMLElement} */ (item.firstElementChild));
}

/** @param {Address} address */
export async function showResults(address) {
  setFilters(address);
  fill(byID("notice"));
  if (!(await refilter())) return;
  const row = rowAt(address);
  for (const [other, item] of items) item.open &&= other === row;
  if (row) return reveal(row, address.at);
  if (address.case) fill(byID("notice"), missingCase(address));
  if (Object.keys(address).length) goTo(byID("cases"));
}

export function startList() {
  offerFilters();
  byID("cases").hidden = rows.length === 0;
  filterForm.addEventListener("submit", (event) => event.preventDefault());
  filterForm.addEventListener("input", (event) => {
    setAddress(filters(), event.target !== searchField || !addressOf().q); // a search is one step, however it is typed
    fill(byID("notice"));
    refilter();
  });
  byID("more").addEventListener("click", () => showMore()[0].querySelector("summary")?.focus());
}
