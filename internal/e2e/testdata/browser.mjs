// Drives a report in headless Chromium: node browser.mjs CHROMIUM PAGE CHECK SCREENSHOTS
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [executablePath, file, name, shots] = process.argv.slice(2);
const { chromium } = createRequire(import.meta.url)("playwright-core");
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
const url = pathToFileURL(file).href;

const problems = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => problems.push(message.text()));
page.on("dialog", (dialog) => problems.push("a dialog opened") && dialog.dismiss());
page.on("request", (request) => request.url().startsWith(url) || problems.push("it fetched " + request.url()));

const count = () => page.locator("#count").textContent();
const focused = () => page.evaluate(() => document.activeElement.textContent);
const shoot = (label) => page.screenshot({ path: `${shots}/${name}-${label}.png` });
const eventually = (locator) => locator.first().waitFor({ state: "visible" });

// The page must fit a phone, and turn dark with the system.
async function adapts() {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await shoot("dark");
  await page.setViewportSize({ width: 375, height: 1400 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await page.evaluate(() => document.querySelector(".case[open]").scrollIntoView());
  await shoot("phone-case");
  await page.evaluate(() => scrollTo(0, 0));
  await shoot("phone");
}

const checks = {
  async hostile() {
    for (const summary of await page.locator(".case > summary").all()) await summary.click();
    await eventually(page.locator(".messages"));
    assert.match(await page.title(), /^FAIL/);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
    assert.ok((await page.locator("#list").innerText()).includes("\\u001b[2J\\u0000\\u009b\\u202e</script><script>"));
    await page.locator(".worst a").first().click();
    await page.reload();
    await eventually(page.locator(".case[open]"));
    await adapts();
  },

  async many() {
    assert.equal(await count(), "10,000 of 10,000 cases, the worst first");
    assert.ok((await page.locator("*").count()) < 2000, "only a page of cases is drawn");
    await page.keyboard.press("/");
    const start = Date.now();
    await page.keyboard.insertText("QUESTION 9876.");
    assert.match(await count(), /^1 of/);
    console.log(`the first search took ${Date.now() - start} ms`);
    for (let i = 0; i < 3; i++) await page.keyboard.press("Tab");
    assert.match(await focused(), /c9876/);
    await page.keyboard.press("Enter");
    await eventually(page.getByText("Link to this case"));

    await page.goto(url + "#show=miss&group=segment:+s2");
    await eventually(page.getByText("500 of 10,000"));
    await page.getByText("Show more").press("Enter");
    assert.equal(await page.locator(".case").count(), 100);
    await page.goto(url + "#case=c9999");
    await page.reload();
    assert.match(await focused(), /c9999/);
  },

  async answers() {
    await page.locator(".links a").first().click();
    await eventually(page.locator(".case[open] .passage"));
    await eventually(page.locator(".case[open] .scores .scores"));
    await shoot("case");
    await adapts();
  },

  async attachments() {
    for (const summary of await page.locator(".case > summary").all()) await summary.click();
    await page.waitForFunction(() => document.querySelectorAll(".case .body").length === 3);
    await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth === 360));
    assert.equal(await page.locator("img").count(), 2);
    assert.equal(await page.locator("script").count(), 2);
    const text = await page.locator("#list").innerText();
    for (const shown of ["cases/a&b'=onerror.png", "cases/terms.pdf application/pdf", "Not shown: the file has changed", "Not shown: the file was not found"]) {
      assert.ok(text.includes(shown), shown);
    }
    const image = page.locator("img").first();
    await shoot("case");
    assert.equal((await image.boundingBox()).height, 240);
    await page.locator("figure button").first().press("Enter");
    assert.equal((await image.boundingBox()).height, 480);
    await adapts();
  },

  async talk() {
    await page.locator(".worst a").first().click();
    await eventually(page.locator(".case[open] .ending"));
    const texts = (selector) => page.locator(".case[open] " + selector).allInnerTexts();
    assert.deepEqual(await texts(".ending"), ["The talk was cut off at max_turns."]);
    assert.deepEqual(await texts(".turn"), ["turn 1", "turn 2"]);
    assert.deepEqual(await texts(".tool :is(dt, dd)"), ["id", "12345678901234567890"]);
    assert.match((await texts(".result.fail"))[0], /cancel failed\s+<b>locked/);
    assert.deepEqual(await texts(".changes :is(code, del, ins)"), ["$.orders[0].status", '− "open"', '+ "<i>held"', "$.notes", "+ null"]);
    assert.match((await texts(".run")).join(), /simulator 2 calls made/);
    await shoot("case");
    await adapts();
  },

  async runs() {
    await page.locator(".worst a").first().click();
    await eventually(page.locator(".case[open] .trial"));
    await shoot("failure");
    await page.selectOption("[name=show]", "pass");
    await page.locator(".case > summary").first().click();
    await eventually(page.locator(".case[open] a.ref"));
    await page.evaluate(() => document.querySelector(".case[open]").scrollIntoView());
    await shoot("case");
    await page.locator(".case[open] a.ref").press("Enter");
    await page.waitForFunction(() => document.activeElement.dataset.ref === "m10");
    await shoot("evidence");
    await adapts();
  },
};

try {
  const start = Date.now();
  await page.goto(url);
  console.log(`it opened in ${Date.now() - start} ms`);
  await shoot("top");
  await checks[name]();
  assert.deepEqual(problems, []);
  console.log("checked " + name);
} finally {
  await browser.close();
}
