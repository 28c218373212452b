import { looksRight, run, shows, url } from "./harness.mjs";

await run({
  async "the sample's labels give a corrected rate, and leave the queue"(page) {
    await page.goto(url);
    await shows(page, ".corrected", /^[\d.]+% corrected/);
    await shows(page, ".legend", /from a random sample of 12$/);
    await shows(page, ".facts th", /^(?![^]*(corrected rate|known failures))[^]*disputed[^]*agreement/);
    await page.locator(".corrected").scrollIntoViewIfNeeded();
    await looksRight(page, "rate", ".corrected");
    await page.getByRole("link", { name: "Review" }).click();
    await shows(page, "#queues .empty b", ["Random sample", "Your marks"]);
  },
});
