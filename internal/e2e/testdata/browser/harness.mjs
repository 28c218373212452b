// Drives report.html in the browser that browser_test.go names. Each other script here is a list of checks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parse } from "node:path";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url); // unlike import, it looks in NODE_PATH
const { BROWSER_NAME, BROWSER_PATH: executablePath, SCREENSHOTS } = process.env;
export const isFirefox = BROWSER_NAME === "firefox";
export const url = pathToFileURL("report.html").href;

/** Returns the address of a state of the page. */
export const at = (address) => url + "#" + new URLSearchParams(address);

// Playwright turns off updates and telemetry. With no names resolved, nothing else can call out.
function launch() {
  const { chromium, firefox } = require("playwright-core");
  if (!isFirefox) return chromium.launch({ executablePath, args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"] });
  return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: { "network.dns.disabled": true } }); // a stock Firefox, over WebDriver BiDi
}

/** Runs each check on a blank tab with empty storage. Any error, log line, dialog or request fails it. */
export async function run(checks) {
  const browser = await launch();
  try {
    for (const [name, check] of Object.entries(checks)) {
      const context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
      const problems = [];
      context.setDefaultTimeout(30_000);
      context.on("page", (page) => {
        page.on("pageerror", (error) => problems.push(error.message));
        page.on("console", (message) => problems.push(message.text()));
        page.on("dialog", (dialog) => (dialog.type() === "beforeunload" ? dialog.accept() : problems.push("a dialog opened") && dialog.dismiss()));
        page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || problems.push("it fetched " + request.url()));
      });
      await check(await context.newPage()).catch((cause) => {
        throw new Error(`failed: ${name} ${problems}`, { cause });
      });
      assert.deepEqual(problems, [], name);
      await context.close();
      console.log("ok: " + name);
    }
  } finally {
    await browser.close();
  }
}

/** Waits until read gives want, or text that matches it. */
export async function until(read, want) {
  const compare = want instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + 20_000; ; await new Promise((resume) => setTimeout(resume, 20))) {
    try {
      return compare(await read(), want);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until the elements that match a selector have the texts in a list, or together match a pattern. */
export const shows = (page, selector, want) => until(async () => {
  const texts = (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  return want instanceof RegExp ? texts.join("\n") : texts;
}, want);

export const focused = (page) => page.evaluate(() => document.activeElement.innerText);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Goes to a state of the page that is open, as a link does. */
export const follow = (page, address) => page.evaluate((hash) => new Promise((done) => {
  addEventListener("hashchange", () => done(), { once: true });
  location.hash = hash;
}), String(new URLSearchParams(address)));

/** Saves the reviewer's marks into the project, by keyboard, and returns what the file holds. */
export async function saveAs(page, reviewer) {
  const saving = page.waitForEvent("download");
  await press(page, "s"); // which asks for a name
  await page.keyboard.type(reviewer);
  await press(page, "Enter");
  const download = await saving;
  await download.saveAs(download.suggestedFilename());
  return JSON.parse(readFileSync(download.suggestedFilename(), "utf8"));
}

export async function shoot(page, name) {
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${parse(process.argv[1]).name}-${name}.png` });
}

async function accessible(page, name) {
  await page.evaluate(`globalThis.axe || (() => { ${readFileSync(require.resolve("axe-core/axe.min.js"), "utf8")} })(); 0`);
  const { violations, passes } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter((v) => v.impact === "serious" || v.impact === "critical");
  assert.deepEqual(serious.flatMap((v) => v.nodes.map((node) => `${name}: ${v.id}: ${node.html}: ${node.failureSummary}`)), []);
  assert.ok(passes.some((rule) => rule.id === "color-contrast"));
}

/** Checks that nothing in view is wider than a phone, or scrolls sideways in it. */
export async function fitsPhone(page, name, selector = "body") {
  await page.setViewportSize({ width: 390, height: 1200 });
  await until(() => page.evaluate(() => innerWidth), 390);
  const cut = await page.evaluate(() => [...document.querySelectorAll("body, td, th, button")]
    .filter((e) => e.checkVisibility() && (e.getBoundingClientRect().right > 390 || e.scrollWidth > e.clientWidth + 1)).map((e) => e.outerHTML.slice(0, 200)));
  assert.deepEqual(cut, []);
  await page.locator(selector).first().evaluate((e) => e.scrollIntoView());
  await shoot(page, name + "-phone");
  await page.setViewportSize({ width: 1280, height: 900 });
}

/** Checks that axe-core finds nothing serious in what the page shows, light or dark, and that it fits a phone. */
export async function looksRight(page, name, selector) {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await shoot(page, name);
  await accessible(page, name);
  if (!isFirefox) { // which cannot be told to turn dark over BiDi
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    await shoot(page, name + "-dark");
    await accessible(page, name + " in the dark");
    await page.emulateMedia({ colorScheme: "light" });
  }
  await fitsPhone(page, name, selector);
}
