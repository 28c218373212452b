import { fitsPhone, follow, run, shoot, shows, url } from "./harness.mjs";

await run({
  async "a case that broke has its passages and ratings"(page) {
    await page.goto(url);
    await shoot(page, "top");
    await fitsPhone(page, "top");
    await page.locator(".shifts li a").first().click();
    await shows(page, ".case[open] .passage", /\w/);
    await shows(page, ".case[open] .scores .scores", /grounding rated/);
    await shoot(page, "case");
    await fitsPhone(page, "case", ".case[open]");
    await follow(page, { view: "review", queue: "changed" });
    await shows(page, "#subject .diff .side", ["Before", "After"]);
    await shoot(page, "desk");
    await follow(page, { view: "review", queue: "sample" });
    await shows(page, "#subject-name", /1 of 101/);
    await shoot(page, "sample");
  },

  async "two models' answers stand side by side"(page) {
    await page.goto(url.replace(/report\.html$/, "compared.html"));
    await shoot(page, "comparison");
    await follow(page, { view: "variants", show: "verdicts" });
    await shows(page, "#grid-count", /^11 of 101/);
    await page.locator("#grid-list button").nth(1).click();
    await shoot(page, "grid");
    await fitsPhone(page, "grid");
  },
});
