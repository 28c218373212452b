import assert from "node:assert/strict";
import { at, follow, looksRight, press, run, saveAs, shows, url } from "./harness.mjs";

await run({
  async "the page leads with how the variants compare"(page) {
    await page.goto(url);
    await shows(page, ".comparison tbody tr", /^now 100% \(9 of 9\) 66.4% to 100% .*\ncurt 11.1% \(1 of 9\) .*\nbig 100%/);
    await shows(page, ".findings li", /^worse curt against now 8 broke.*beyond noise \(p = 0.02\).*\nwithin noise big against now .*\n.*each p allows for/);
    await shows(page, ".first-lines .line b", ["c0", "c1", "c2"]);
    await shows(page, ".card:has(h3:text-is('Why it failed'))", []);
    await shows(page, ".case:first-child .name .note", ["cases/now"]);
    await looksRight(page, "comparison");
  },

  async "the grid sets answers side by side"(page) {
    await page.goto(url);
    await page.getByRole("link", { name: "All the answers, side by side" }).click();
    await shows(page, "#grid-count", /^9 of 9/);
    await page.selectOption("#variants [name=show]", "verdicts");
    await shows(page, "#grid-count", /^8 of 9/);
    await press(page, "/");
    await page.keyboard.type('"curt question 3"');
    await shows(page, "#grid-list .cell", [
      "pass now right, you said Politely question 3", "mechanical curt right, you said Curt question 3", "pass big The same answer as the first."]);
    await page.locator("#grid-list button").press("Enter");
    await page.reload();
    await shows(page, "#grid-list .open .reason", /contains/);
    await looksRight(page, "grid");
    await page.getByRole("link", { name: "The whole case" }).nth(1).click();
    await shows(page, ".case[open] .name", ["c3 cases/curt"]);
  },

  async "the sample is of the gated variant, and knows an answer that was seen under another"(page) {
    await page.goto(at({ view: "review", in: "cases/big", case: "c3" }));
    await follow(page, { view: "review", queue: "sample" });
    await shows(page, "#subject-name", /1 of 9 /);
    for (let i = 0; i < 9; i++) await press(page, "p", "j");
    const { labels } = await saveAs(page, "one");
    assert.deepEqual([labels.length, labels.filter((label) => !label.sample).map((label) => [label.suite, label.case])], [9, [["cases", "c3"]]]);
  },

  async "compare gives the same grid, named by file"(page) {
    await page.goto(url.replace(/report\.html$/, "compared.html"));
    await shows(page, ".suite h2 .text", ["ready, new", "ready, old"]);
    await page.getByRole("link", { name: "Side by side", exact: true }).click();
    await shows(page, "#grid-list .cell", [
      "pass old right", "mechanical new wrong", "pass old right", "new It did not run this case.", "old It did not run this case.", "pass new right"]);
  },
});
