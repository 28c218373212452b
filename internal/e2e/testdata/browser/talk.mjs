import { looksRight, run, shows, url } from "./harness.mjs";

await run({
  async "a talk has its turns, calls, state and ending"(page) {
    await page.goto(url);
    await page.locator(".worst a").first().click();
    await shows(page, ".ending", ["The talk was cut off at max_turns."]);
    await shows(page, ".turn", ["turn 1", "turn 2"]);
    await shows(page, ".tool :is(dt, dd)", ["id", "12345678901234567890"]);
    await shows(page, ".result.fail", ["cancel failed <b>locked"]);
    await shows(page, ".changes :is(code, del, ins)", ["$.orders[0].status", '− "open"', '+ "<i>held"', "$.notes", "+ null"]);
    await shows(page, ".run", /simulator 2 calls made/);
    await looksRight(page, "talk", ".case[open]");
  },
});
