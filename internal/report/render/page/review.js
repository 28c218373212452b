// The view in which people give their verdicts, a case at a time.
import { hrefOf, setAddress } from "./address.js";
import { gapAdvice } from "./advice.js";
import { goToPlace } from "./case.js";
import { missingCase, placeOf, rowAt } from "./data.js";
import { drawBlind, drawOpenly } from "./desk.js";
import { byID, fill, h, having, isShortcut, link } from "./dom.js";
import { markOf, saysAnything } from "./marks.js";
import { drawQueues, queues } from "./queues.js";
import { showSaved, startSaving } from "./save.js";
import { subjectsOf } from "./subject.js";
import { numeral } from "./text.js";
import { showVerdict, startVerdict } from "./verdict.js";
/** @import {Address} from "./address.js" */
/** @import {Subject} from "./subject.js" */

/** How many places in a queue have a link at one time. */
const stepsShown = 21;

/** The queue that is open, its subjects, and which of them is on the desk. */
let desk = { address: /** @type {Address} */ ({}), subjects: /** @type {Subject[]} */ ([]), at: 0 };

const inSample = () => desk.address.queue === "sample";

/** Returns the place of the first subject with no verdict, or else the last place. */
function firstUndecided() {
  const at = desk.subjects.findIndex((subject) => !markOf(subject).verdict);
  return at < 0 ? desk.subjects.length - 1 : at;
}

/** Returns the furthest place that the reviewer may go to. The sample has no way past a case but to decide it. */
const furthest = () => (inSample() ? firstUndecided() : desk.subjects.length - 1);

/** @param {number} at */
const addressAt = (at) => ({ ...desk.address, n: String(at + 1) });

/** @param {number} last */
function drawSteps(last) {
  const first = Math.max(0, Math.min(desk.at - (stepsShown >> 1), last + 1 - stepsShown));
  return desk.subjects.slice(first, Math.min(last + 1, first + stepsShown)).map((subject, i) => {
    const mark = markOf(subject);
    const said = mark.verdict || (saysAnything(mark) ? "noted" : "unmarked");
    const step = link(hrefOf(addressAt(first + i)), String(first + i + 1));
    return having(step, { class: said, "aria-label": `${first + i + 1}, ${said}`, "aria-current": String(first + i === desk.at) });
  });
}

/** Brings all that depends on the marks up to date. */
function showMarks() {
  showSaved();
  fill(byID("queues"), drawQueues(desk.address.queue));
  if (!desk.subjects.length) return;
  const last = furthest();
  fill(byID("steps"), drawSteps(last));
  fill(byID("gap"), inSample() && gapAdvice(desk.subjects.slice(0, desk.at)));
  byID("previous").ariaDisabled = String(desk.at === 0);
  byID("next").ariaDisabled = String(desk.at >= last);
  showVerdict(desk.subjects[desk.at], inSample());
}

/** @param {number} at */
function turnTo(at) {
  desk.at = Math.max(0, Math.min(at, furthest()));
  const subject = desk.subjects[desk.at];
  const place = `${numeral(desk.at + 1)} of ${numeral(desk.subjects.length)}`;
  fill(byID("subject"), inSample() ? drawBlind(subject, place) : drawOpenly(subject, place, (to) => hrefOf({ ...addressAt(desk.at), at: to })));
  showMarks();
  scrollTo(0, 0);
  byID("subject").focus({ preventScroll: true });
}

/** @param {number} by */
function move(by) {
  if (byID(by < 0 ? "previous" : "next").ariaDisabled === "true") return;
  turnTo(desk.at + by);
  setAddress(addressAt(desk.at));
}

/** @param {Address} address names a queue, or one case, or neither */
export function showReview(address) {
  const queue = queues.get(address.queue);
  const row = rowAt(address);
  desk = {
    address: { view: "review", ...(queue ? { queue: address.queue } : row && placeOf(row)) },
    subjects: queue?.subjects() ?? (row ? subjectsOf(row) : []), at: 0,
  };
  byID("desk").hidden = !desk.subjects.length;
  if (!desk.subjects.length) {
    showMarks();
    if (address.case && !row) byID("saved").prepend(h("span.notice", missingCase(address)));
    return;
  }
  turnTo(Number(address.n) >= 1 ? Math.floor(Number(address.n)) - 1 : address.queue === "marked" ? 0 : firstUndecided());
  setAddress({ ...addressAt(desk.at), at: address.at });
  goToPlace(byID("subject"), address.at);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (document.documentElement.dataset.view !== "review") return;
  if (event.key === "Escape") byID("subject").focus({ preventScroll: true });
  const letter = (/^([a-z])$/i.exec(event.key) ?? /^Key([A-Z])$/.exec(event.code))?.[1]; // a keyboard with no Latin letters goes by the key's place
  const control = letter && isShortcut(event) && byID("review").querySelector(`[aria-keyshortcuts="${letter.toLowerCase()}"]`);
  if (!(control instanceof HTMLElement) || !control.checkVisibility()) return;
  event.preventDefault();
  if (control instanceof HTMLTextAreaElement) control.focus({ preventScroll: true });
  else control.click();
}

export function startReview() {
  startSaving();
  startVerdict(showMarks);
  byID("previous").addEventListener("click", () => move(-1));
  byID("next").addEventListener("click", () => move(1));
  addEventListener("keydown", onKey);
  addEventListener("storage", showMarks); // another tab has changed a mark
}
