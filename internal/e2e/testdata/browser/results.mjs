import assert from "node:assert/strict";
import { at, focused, follow, isFirefox, looksRight, press, run, shows, until, url } from "./harness.mjs";

const first = "shop, run 1 of 2";
const suite = (name) => `.suite:has(h2 :text-is("${name}"))`;
const address = (page) => page.evaluate(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
const back = (page) => page.evaluate(() => history.back());

/** Returns how far from the left each of some words is drawn in an element. */
const lefts = (locator, words) => locator.evaluate((element, wanted) => wanted.map((word) => {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.data.includes(word));
  const range = new Range();
  range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word));
  range.setEnd(texts.currentNode, range.startOffset + word.length);
  return range.getBoundingClientRect().left;
}), words);

await run({
  async "the summary leads to the cases that it speaks of"(page) {
    await page.goto(url);
    await looksRight(page, "summary");

    // A floor lists its own segment's failures, and that segment is in sight however many are worse.
    await shows(page, suite("floors") + " .worst a", ["own-3"]);
    const segment = page.locator(suite("floors")).getByRole("link", { name: /^enterprise-customers/ });
    await page.locator(suite("floors") + " .worst a").focus();
    await press(page, "Tab");
    assert.equal(await segment.evaluate((a) => a.matches(":focus-visible") && getComputedStyle(a).outlineStyle), "solid");
    await segment.click();
    await shows(page, ".case b", ["own-3", "own-0", "own-1", "own-2"]);

    // Each run's link opens that run's case.
    for (const [name, answer] of [[first, /In the first run/], ["shop, run 2 of 2", /In the second run/]]) {
      await page.locator(suite(name) + " tr:has-text('uncaught mutant')").getByRole("link", { name: "refund", exact: true }).click();
      await shows(page, ".case[open] .name .note", [name]);
      await shows(page, ".case[open] .body", answer);
    }

    const recordings = page.locator(suite("new") + " .card:has-text('Missing recordings')");
    await recordings.getByRole("button", { name: "Copy the command" }).press("Enter");
    await until(() => recordings.innerText(), /Copied/);
    await page.locator("[name=q]").focus();
    if (!isFirefox) { // where a script cannot paste
      await press(page, "ControlOrMeta+v");
      await until(() => page.inputValue("[name=q]"), /^assay run .*new\.yaml.*--update/);
    }
  },

  async "the search reads all that a case says, and none of the report's own words"(page) {
    await page.goto(at({ suite: first }));
    for (const [query, ids] of [
      ["soggy", ["talk"]], ["warranty", ["judged"]], ["couriers", ["spanish"]], ["book_trip", ["agent"]], ["cuando", ["spanish"]], ["tag", []],
      ["refund", ["refund", "refund-late"]], ["ten days", ["refund", "shuffled"]], ['"ten days"', ["refund"]], ["reasoning", []], ["money", ["refund-late", "refund"]],
      ["MANANA", ["spanish"]],
    ]) {
      await page.fill("[name=q]", query);
      await shows(page, "#count", new RegExp(`^${ids.length} of`));
      await shows(page, ".case .name b", ids);
    }
    await shows(page, ".gist mark", ["Mañana"]);
  },

  async "the address and the list agree"(page) {
    await page.goto(at({ suite: first }));
    await page.selectOption("[name=show]", "pass");
    await page.locator("[name=q]").pressSequentially("ten days");
    await shows(page, ".case .name b", ["refund", "shuffled"]);
    for (const id of ["refund", "shuffled"]) {
      await page.locator(`.case > summary:has(b:text-is("${id}"))`).click();
      assert.deepEqual(await address(page), { q: "ten days", show: "pass", suite: first, in: first, case: id });
    }
    await page.reload();
    await shows(page, ".case[open] .name b", ["shuffled"]);
    await back(page);
    await shows(page, "#count", /^4 of/);
    assert.equal(await page.inputValue("[name=q]"), "");
    await back(page);
    await shows(page, "#count", /^9 of/);
    assert.equal(await page.inputValue("[name=show]"), "");

    await follow(page, "case=gone");
    await shows(page, "#notice", /no case “gone”/);
    await follow(page, "group=tag:+gone");
    await shows(page, "#count", /^0 of/);
    assert.equal(await page.inputValue("[name=group]"), "tag: gone");
  },

  async "a case shows where it went wrong"(page) {
    await page.goto(at({ suite: first, in: first, case: "agent" }));
    await page.locator(".mismatches").getByRole("link", { name: "see m4" }).press("Enter");
    await until(() => focused(page), /^m4/);
    await shows(page, ":focus mark", ['"2027-05-23"']);
    await shows(page, ".complaint", ['args.flights[3].date should be "2027-05-24"']);
    await looksRight(page, "call", ".case[open]");

    await page.locator(".case > summary:has-text('flaky')").click();
    await shows(page, ".body > :nth-child(2) li", ["passTrial 1", "missTrial 2, shown here", "passTrial 3"]);
    await page.getByRole("link", { name: "Trial 3" }).click();
    await shows(page, ".trial[open] > summary", ["pass Trial 3"]);

    await page.locator(".case > summary:has-text('arabic')").click();
    for (const selector of [".part:has(> h3:text-is('Answer')) .prose", ".reason .prose"]) {
      const [start, middle, end] = await lefts(page.locator(".case:has(b:text-is('arabic')) " + selector), ["يعمل", "Wallet", "الماضي"]);
      assert.ok(start > middle && middle > end, selector + " reads from right to left");
    }
  },
});
