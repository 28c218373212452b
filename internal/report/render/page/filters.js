// The form that narrows the list of cases.
import { rows, suites } from "./data.js";
import { byID } from "./dom.js";
import { numeral, visible } from "./text.js";
/** @import {Address} from "./address.js" */
/** @import {Row} from "./data.js" */

/** A menu has this many choices at most, the commonest. A link can name any other. */
const maxChoices = 500;

export const filterForm = /** @type {HTMLFormElement} */ (byID("filters"));
export const searchField = /** @type {HTMLInputElement} */ (filterForm.elements.namedItem("q"));

/** @type {{name: "show" | "group" | "suite", valuesOf: (row: Row) => string[]}[]} */
const menus = [
  { name: "show", valuesOf: (row) => (row.marks[0] === "pass" ? row.marks : ["not passing", ...row.marks]) },
  { name: "group", valuesOf: (row) => row.groups },
  { name: "suite", valuesOf: (row) => [suites[row.suite].title] },
];

/** @param {string} name */
const menu = (name) => /** @type {HTMLSelectElement} */ (filterForm.elements.namedItem(name));

/** Gives each menu the values that the rows have, or hides it if there is no choice. */
export function offerFilters() {
  for (const { name, valuesOf } of menus) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const row of rows) for (const value of new Set(valuesOf(row))) counts.set(value, (counts.get(value) ?? 0) + 1);
    const choices = counts.size > maxChoices ? [...counts].sort((a, b) => b[1] - a[1]).slice(0, maxChoices) : [...counts];
    if (name !== "show") choices.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    menu(name).append(new Option("all", ""), ...choices.map(([value, n]) => new Option(`${visible(value)} (${numeral(n)})`, value)));
    /** @type {HTMLElement} */ (menu(name).parentElement).hidden = choices.every(([, n]) => n === rows.length);
  }
}

/** @returns {Address} */
export const filters = () => ({ q: searchField.value, ...Object.fromEntries(menus.map(({ name }) => [name, menu(name).value])) });

/**
 * Sets the form from an address. A value that no menu offers is added, so the form never claims to show more than it does.
 * @param {Address} address
 */
export function setFilters(address) {
  searchField.value = address.q ?? "";
  for (const { name } of menus) {
    const value = address[name] ?? "";
    if (![...menu(name).options].some((option) => option.value === value)) {
      menu(name).append(new Option(visible(value), value));
      /** @type {HTMLElement} */ (menu(name).parentElement).hidden = false;
    }
    menu(name).value = value;
  }
}

/**
 * Returns the rows that an address's menus let through.
 * @param {Address} address
 */
export const filtered = (address) => menus.reduce((kept, { name, valuesOf }) => {
  const value = address[name];
  return value ? kept.filter((row) => valuesOf(row).includes(value)) : kept;
}, rows);
