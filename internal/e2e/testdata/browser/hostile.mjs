import assert from "node:assert/strict";
import { fitsPhone, follow, press, run, saveAs, shows, url } from "./harness.mjs";

await run({
  async "text stays text"(page) {
    await page.goto(url);
    assert.match(await page.title(), /^FAIL/);
    for (const summary of await page.locator(".case > summary").all()) await summary.click();
    assert.equal(await page.locator(".messages").count(), 3);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script:not([type^=application])").count(), 2);
    assert.ok((await page.locator("#list").innerText()).includes("\\u001b[2J\\u0000\\u009b\\u202e</script><script>"));
    await page.locator(".worst a").first().click();
    await page.reload();
    await shows(page, ".case[open] .name", /owned/);
    await fitsPhone(page, "hostile");

    await follow(page, { view: "review", queue: "failed" });
    for (let i = 0; i < 3; i++) {
      await page.fill("#remark", "</textarea><img src=x>");
      await press(page, "Escape", "p", "j");
    }
    assert.equal((await saveAs(page, "../<b>me")).labels.length, 3);
    assert.equal(await page.locator("img").count(), 0);
  },
});
