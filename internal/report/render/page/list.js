// Searches, filters and links to the cases. The address holds all of its state.

/** @typedef {{suite: number, id: string, rank: number, marks: string[], groups: string[], line: number, text?: string}} Row */

const pageSize = 50;

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byID("filters"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const fields = ["q", "show", "group", "suite"];

const lines = (byID("data").textContent ?? "").split("\n");
/** @type {{suites: string[], rows: Row[]}} */
const index = JSON.parse(lines[0]);
index.rows.forEach((row, i) => (row.line = i + 1));
/** @param {Row} row */
const broke = (row) => Number(row.marks.includes("broke"));
const rows = index.rows.sort((a, b) => a.rank - b.rank || broke(b) - broke(a));

/** @type {Row[]} */
let matching = [];

/** @type {(row: Row) => Case} */
const caseOf = (row) => JSON.parse(lines[row.line]);

/** @param {Row} row */
function searchable(row) {
  if (row.text === undefined) {
    const c = caseOf(row);
    row.text = [c.id, c.input, c.goal, c.output?.answer, c.reason, ...row.groups].join("\n").toLowerCase();
  }
  return row.text;
}

/** @param {Row} row */
const marksOf = (row) => (row.marks[0] === "pass" ? row.marks : ["not passing", ...row.marks]);

/**
 * Gives a menu the values that the rows have, or hides it if there is no choice.
 * @param {string} name
 * @param {(row: Row) => string[]} values
 * @param {boolean} sorted
 */
function offer(name, values, sorted) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const row of rows) for (const value of new Set(values(row))) counts.set(value, (counts.get(value) ?? 0) + 1);
  field(name).append(new Option("all", ""));
  for (const value of sorted ? [...counts.keys()].sort() : counts.keys()) {
    field(name).append(new Option(`${visible(value)} (${counts.get(value)})`, value));
  }
  /** @type {HTMLElement} */ (field(name).parentElement).hidden = [...counts.values()].every((n) => n === rows.length);
}

/** @param {Row} row */
function drawRow(row) {
  const c = caseOf(row);
  const gist = (c.reason?.split("\n").slice(0, c.trials ? 2 : 1).join(" ") ?? (c.input || c.goal) ?? "").slice(0, 300);
  const item = h("details.case", h("summary", pill(row.marks[0]),
    h("span.name", h("b", row.id), row.marks.slice(1).map(pill), index.suites.length > 1 && h("span.note", index.suites[row.suite])),
    h("span.gist", gist)));
  item.addEventListener("toggle", () => fill(item, row));
  return item;
}

/**
 * Keeps a long number in a tool's arguments as it was written, in browsers that can.
 * @type {(key: string, value: unknown, context?: {source?: string}) => unknown}
 */
const keepDigits = (_, value, context) =>
  typeof value === "number" && /^-?\d{16,}$/.test(context?.source ?? "") ? /** @type {any} */ (JSON).rawJSON(context?.source) : value;

/**
 * @param {Element} item
 * @param {Row} row
 */
function fill(item, row) {
  if (item.children.length > 1) return;
  item.append(drawCase(JSON.parse(lines[row.line], keepDigits), (m) => "#" + new URLSearchParams({ suite: index.suites[row.suite], case: row.id, ...(m && { m }) })));
}

function showMore() {
  const shown = byID("list").children.length;
  byID("list").append(...matching.slice(shown, shown + pageSize).map(drawRow));
  byID("more").hidden = shown + pageSize >= matching.length;
}

function filter() {
  const [q, show, group, suite] = fields.map((name) => field(name).value);
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  matching = rows.filter((row) =>
    (!show || marksOf(row).includes(show)) && (!group || row.groups.includes(group)) &&
    (!suite || index.suites[row.suite] === suite) && words.every((word) => searchable(row).includes(word)));
  byID("count").textContent = `${matching.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} cases, the worst first`;
  byID("list").replaceChildren();
  showMore();
}

/**
 * Opens a case and moves to it, or to one of its messages.
 * @param {Row} row
 * @param {string | null} ref
 */
function reveal(row, ref) {
  let at = matching.indexOf(row);
  if (at < 0 || at >= byID("list").children.length) { // it is out of sight, so it goes first
    form.reset();
    filter();
    matching = [row, ...matching.filter((other) => other !== row)];
    byID("list").replaceChildren();
    showMore();
    at = 0;
  }
  const item = /** @type {HTMLDetailsElement} */ (byID("list").children[at]);
  fill(item, row);
  item.open = true;
  const message = ref && item.querySelector(`.body > .run > .wide [data-ref="${CSS.escape(ref)}"]`);
  goTo(/** @type {HTMLElement} */ (message || item.firstElementChild));
}

/** @param {HTMLElement} element */
function goTo(element) {
  element.scrollIntoView();
  element.focus({ preventScroll: true });
}

function follow() {
  const state = new URLSearchParams(location.hash.slice(1));
  const row = rows.find((r) => r.id === state.get("case") && (!state.has("suite") || index.suites[r.suite] === state.get("suite")));
  if (row) {
    reveal(row, state.get("m"));
  } else if (fields.some((name) => state.has(name))) {
    for (const name of fields) field(name).value = state.get(name) ?? "";
    filter();
    goTo(byID("cases"));
  }
}

offer("show", marksOf, false);
offer("group", (row) => row.groups, true);
offer("suite", (row) => [index.suites[row.suite]], false);
byID("cases").hidden = rows.length === 0;
filter();
follow();

addEventListener("hashchange", follow);
addEventListener("click", (event) => { // a link to the present address changes no hash
  if (event.target instanceof Element && event.target.closest("a")?.href === location.href) follow();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    field("q").focus();
  }
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  history.replaceState(null, "", "#" + new URLSearchParams(fields.map((name) => [name, field(name).value]).filter(([, value]) => value)));
});
byID("more").addEventListener("click", () => {
  const next = byID("list").children.length;
  showMore();
  /** @type {HTMLElement} */ (byID("list").children[next].firstElementChild).focus();
});
