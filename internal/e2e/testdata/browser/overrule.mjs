import assert from "node:assert/strict";
import { press, run, saveAs, shows, url } from "./harness.mjs";

await run({
  async "a reviewer overrules a miss by keyboard, and saves"(page) {
    await page.goto(url);
    await shows(page, ".banner h1", ["FAIL"]);
    await page.getByRole("link", { name: "Review" }).press("Enter");
    await page.getByRole("link", { name: "What failed" }).press("Enter");
    await shows(page, "#subject-name b", ["refund"]);
    await press(page, "p", "n");
    await page.keyboard.type("Four weeks is fine.");
    await press(page, "Escape", "e", "ControlOrMeta+a");
    await page.keyboard.type("About a month.");
    await press(page, "Escape");
    await shows(page, "#advice", /overrules the judge/);

    const { labels: [{ digest, checks, ...label }, ...others] } = await saveAs(page, "First Reviewer");
    assert.ok(digest);
    assert.match(checks.join(), /^dimensions \w+$/);
    assert.deepEqual([label, others], [{
      suite: "help", dir: label.dir, case: "refund", input: "How long do refunds and trials take? (REFUND)", answer: "Refunds take about 4 weeks.",
      verdict: "pass", sample: false, note: "Four weeks is fine.", expected: "About a month.", replaces: "See the help page.",
    }, []]);
    await shows(page, "#saved", /1 mark, all saved.*assay label assay-labels-first-reviewer\.json/);

    // The pass is not carried into a report in which the case has other checks.
    await page.evaluate(() => {
      for (const key of Object.keys(localStorage)) localStorage.setItem(key, localStorage.getItem(key).replace("dimensions ", "llm_judge "));
    });
    await page.reload();
    await shows(page, "#pass[aria-pressed=false]", /pass/i);
  },
});
