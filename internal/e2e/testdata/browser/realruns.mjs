import { fitsPhone, focused, follow, run, shoot, shows, until, url } from "./harness.mjs";

await run({
  async "an agent's runs lead to the wrong call, and to the judge's evidence"(page) {
    await page.goto(url);
    await shoot(page, "top");
    await page.fill("[name=q]", '"args.flights[1]"');
    await shows(page, "#count", /^\d of/);
    await page.locator(".case > summary").first().click();
    await shows(page, ".case[open] .trials", /Trial 4/);
    await shoot(page, "failure");
    await page.locator(".case[open] .mismatches a").first().click();
    await until(() => focused(page), /should be/);
    await shoot(page, "call");
    await fitsPhone(page, "call", ".tool.wrong");
    await follow(page, "show=pass");
    await shows(page, ".case:first-child > summary > .pill", ["pass"]);
    await page.locator(".case > summary").first().click();
    await page.locator(".case[open] .refs a").press("Enter");
    await until(() => focused(page), /^m10/);
    await follow(page, { view: "review", case: "task-6", n: 2 });
    await shows(page, "#subject-name", /^miss task-6.*answer 2 of the 4 that its trials gave pass$/);
    await shoot(page, "desk");
  },
});
