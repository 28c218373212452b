import { run, shows, url } from "./harness.mjs";

await run({
  async "the verdict overrules the judge"(page) {
    await page.goto(url.replace(/report\.html$/, "overruled.html"));
    await shows(page, ".banner h1", ["PASS"]);
    await page.locator("tr:has-text('overruled to pass')").getByRole("link", { name: "refund" }).click();
    await shows(page, ".case[open] .body", /People overruled the judge.*pass First Reviewer Four weeks is fine\./);
  },

  async "it lapses when the answer changes"(page) {
    await page.goto(url);
    await shows(page, ".banner h1", ["FAIL"]);
    await page.locator("tr:has-text('lapsed')").getByRole("link", { name: "refund" }).click();
    await shows(page, ".case[open] .body", /The verdict has lapsed.*First Reviewer lapsed.*about 9 weeks/);
  },
});
