import { fitsPhone, run, shoot, shows, url } from "./harness.mjs";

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
  },
});
