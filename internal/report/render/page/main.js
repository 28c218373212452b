// Starts the page, and keeps it showing what its address says.
import { addressOf } from "./address.js";
import { drawBriefs } from "./change.js";
import { drawCommand } from "./command.js";
import { grids } from "./data.js";
import { byID, fill, isShortcut, oriented } from "./dom.js";
import { watchSummary } from "./exposure.js";
import { drawFirstLines, showGrid, startGrid } from "./grid.js";
import { showResults, startList } from "./list.js";
import { showReview, startReview } from "./review.js";

/** @param {string} selector */
const all = (selector) => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));

/** Adds to the summary, which is plain HTML so that it can be read with no script. */
function finishSummary() {
  for (const element of all(".text")) oriented(element);
  for (const code of all("code.command")) code.replaceWith(drawCommand(code.textContent));
  for (const place of all(".shifts")) fill(place, drawBriefs(place.dataset.suite));
  for (const place of all(".first-lines")) fill(place, drawFirstLines(place.dataset.suite));
  watchSummary();
}

function follow() {
  const address = addressOf();
  for (const a of byID("views").querySelectorAll("a")) a.ariaCurrent = String(addressOf(a.hash).view === address.view);
  if (address.view === "review") showReview(address);
  else if (address.view === "variants" && grids.length) showGrid(address);
  else showResults(address);
}

finishSummary();
startList();
startReview();
if (grids.length) startGrid();
follow();
addEventListener("hashchange", follow);
addEventListener("click", (event) => { // a link to the present address changes no hash
  if (event.target instanceof Element && event.target.closest("a")?.href === location.href) follow();
});
addEventListener("keydown", (event) => {
  const field = event.key === "/" && isShortcut(event) && [...all("[type=search]")].find((input) => input.checkVisibility());
  if (!field) return;
  event.preventDefault();
  field.focus();
});
