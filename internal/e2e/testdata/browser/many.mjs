import assert from "node:assert/strict";
import { focused, follow, isFirefox, press, run, saveAs, shows, until, url } from "./harness.mjs";

// Notes the longest time for which the page could not answer. Firefox does not time its tasks, so a timer's delays stand in.
function timeTasks() {
  globalThis.longest = 0;
  if (PerformanceObserver.supportedEntryTypes.includes("longtask")) {
    new PerformanceObserver((tasks) => (longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration)))).observe({ type: "longtask" });
    return;
  }
  let last = performance.now();
  setInterval(() => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]), 5);
}

/** Logs how long a step takes. Nothing asserts it, as machines differ. */
async function timed(page, what, step) {
  const start = Date.now();
  await step();
  const took = Date.now() - start;
  const longest = await page.evaluate(async () => {
    await new Promise((resume) => setTimeout(resume, 50));
    return [globalThis.longest, (globalThis.longest = 0)][0];
  });
  console.log(`${what} took ${took} ms; the longest ${isFirefox ? "delay" : "task"} was ${longest ? Math.round(longest) : "under 50"} ms`);
}

await run({
  async "20,000 cases open, and can be searched"(page) {
    await page.addInitScript(timeTasks);
    await timed(page, "opening", async () => {
      await page.goto(url);
      await shows(page, "#count", ["20,000 of 20,000 cases, the worst first"]);
    });
    assert.ok((await page.locator("*").count()) < 2000, "only a page of cases is drawn");
    await press(page, "/");
    await timed(page, "the first search", async () => {
      await page.keyboard.type('"QUESTION 9876."');
      await shows(page, "#count", /^1 of/);
    });
    await press(page, "Tab", "Tab", "Tab");
    assert.match(await focused(page), /c9876/);
    await press(page, "Enter");
    await shows(page, ".case[open]", /Link to this case/);
    await timed(page, "a later search", async () => {
      await page.fill("[name=q]", "c1999");
      await shows(page, "#count", /^11 of/);
    });

    await follow(page, "show=miss&group=segment:+s2");
    await shows(page, "#count", /^1,000 of 20,000/);
    await page.locator("#more").press("Enter");
    assert.equal(await page.locator(".case").count(), 100);
    await follow(page, "case=c19999");
    await until(() => focused(page), /c19999/);
    await timed(page, "opening the sample, and marking a case", async () => {
      await follow(page, { view: "review", queue: "sample" });
      await press(page, "p", "j");
      await shows(page, "#subject-name .note", /^2 of 18,000/);
    });

    // The file is larger than an address may be.
    const note = "é ".repeat(400_000).trim();
    await page.locator("#remark").evaluate((field, text) => Object.assign(field, { value: text, style: "display: none" }).dispatchEvent(new Event("input")), note);
    assert.ok((await saveAs(page, "wordy")).labels.some((label) => label.note === note));
  },
});
