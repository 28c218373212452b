import assert from "node:assert/strict";
import { looksRight, run, until, url } from "./harness.mjs";

await run({
  async "images are shown, or the page says why not"(page) {
    await page.goto(url);
    for (const summary of await page.locator(".case > summary").all()) await summary.click();
    await until(() => page.evaluate(() => [...document.images].map((image) => image.naturalWidth)), [360, 360]);
    const text = await page.locator("#list").innerText();
    for (const shown of ["cases/a&b'=onerror.png", "cases/terms.pdf application/pdf", "Not shown: the file has changed", "Not shown: the file was not found"]) {
      assert.ok(text.includes(shown), shown);
    }
    const height = () => page.evaluate(() => document.images[0].height);
    assert.equal(await height(), 240);
    await page.locator("figure button").first().press("Enter");
    assert.equal(await height(), 480);
    await looksRight(page, "attachments", ".case[open]");
  },
});
