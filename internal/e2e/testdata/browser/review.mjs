import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { at, follow, looksRight, press, run, saveAs, shows, until, url } from "./harness.mjs";

const sample = { view: "review", queue: "sample" };
const desk = (id) => ({ view: "review", case: id });
const verdict = (page) => page.locator("#verdict [aria-pressed=true]").evaluateAll((pressed) => pressed.map((button) => button.id).join());
const brief = (id) => `.shifts li:has(a:text-is("${id}"))`;
const kept = (id) => at(desk(id)).replace("report.html", "kept.html");
const outputsInSample = 13;

/** Passes each output of the sample from the one on the desk, and calls visit after each verdict. */
async function passSample(page, visit) {
  for (let n = 1; n <= outputsInSample; n++) {
    await shows(page, "#subject-name .note", new RegExp(`^${n} of ${outputsInSample} `));
    await press(page, "p");
    await visit(await page.locator("#subject").innerText());
    await press(page, "j");
  }
}

await run({
  async "the page leads with what changed, and shows what people said"(page) {
    await page.goto(url);
    await shows(page, ".shifts h4", ["Broke 2", "Fixed 2", "Changed, and still passes 1"]);
    await shows(page, brief("broken") + " :is(del, ins)", ["30", "3"]);
    await shows(page, brief("broken") + " .who", /pass → miss .*grounding 5 → \d/);
    await shows(page, brief("mended") + " :is(del, ins)", ["99", "14"]);
    await shows(page, brief("reworded") + " :is(del, ins)", ["Refunds take 30 days."]);
    await shows(page, ".card:has(h3:text-is('Known failures')) li", ["known_failure known The index is stale."]);
    await looksRight(page, "changes");

    await page.locator(brief("broken") + " a").click();
    await shows(page, ".case[open] .diff .prose", ["Refunds take 30 days.", "Refunds take 3 days."]);
    await follow(page, { case: "contested" });
    await shows(page, ".case[open] .body", /The reviewers disagree.*pass first fail second It leaves out refunds\./);
    await looksRight(page, "disputed", ".case[open]");
  },

  async "the queues hold the right cases, and say when a verdict cannot overrule"(page) {
    await page.goto(at({ view: "review" }));
    await looksRight(page, "queues");
    const walk = async (queue) => {
      await follow(page, { view: "review", queue });
      const seen = [];
      for (let more = true; more; await press(page, "j")) {
        seen.push([await page.innerText("#subject-name b"), ...await page.locator("#advice .notice").allInnerTexts()].join(": ").split(",")[0]);
        more = await page.getAttribute("#next", "aria-disabled") === "false";
      }
      return seen;
    };
    assert.deepEqual(await walk("failed"), [
      "contested", "broken", "varied", "varied", "known", "unmeasured: This case was not measured", "forbidden: This case failed a deterministic check"]);
    assert.deepEqual(await walk("changed"), ["contested", "broken", "harsh", "mended", "reworded"]);
    await press(page, "k", "k", "k", "f", "e");
    await looksRight(page, "desk");
  },

  async "marks outlast a reload, are shared by tabs, and do not carry over to another answer"(page) {
    copyFileSync("report.html", "kept.html");
    const other = await page.context().newPage();
    await other.goto(kept("mended"));
    await page.goto(kept("broken"));
    await page.click("#pass");
    await page.fill("#remark", "Near enough.");
    await other.click("#fail");
    await shows(page, "#saved", ["2 marks, 2 not yet saved."]);
    await page.reload();
    assert.deepEqual([await verdict(page), await page.inputValue("#remark")], ["pass", "Near enough."]);

    copyFileSync("newer.html", "kept.html"); // Firefox keeps storage by path
    await page.reload();
    assert.deepEqual([await verdict(page), await page.inputValue("#remark")], ["", ""]);
    await shows(page, "#advice", /The answer has changed since you marked it pass.*Near enough/);
    const { labels } = await saveAs(page, "tabs");
    assert.deepEqual(labels.map((label) => [label.case, label.verdict]), [["mended", "fail"]]);
  },

  async "with no storage, marks still outlast a reload"(page) {
    await page.addInitScript(() => Object.defineProperty(globalThis, "localStorage", { get() { throw new DOMException("denied", "SecurityError"); } }));
    await page.goto(at(desk("broken")));
    await press(page, "f");
    await shows(page, "#unkept", /save them before you close it/);
    await follow(page, { view: "review", queue: "marked" });
    await page.reload();
    await until(() => verdict(page), "fail");
    assert.equal((await saveAs(page, "private")).labels.length, 1);
    await shows(page, "#unkept", [""]);
  },

  async "a verdict is blind only if the judge's was not known"(page) {
    await page.goto(url); // which lists broken
    await follow(page, { case: "steady-0" });
    await shows(page, ".case[open] b:text-is('steady-0')", ["steady-0"]);
    await page.reload();
    await follow(page, sample);
    await passSample(page, async (text) => {
      if (text.includes("(STEADY-0)")) await shows(page, "#advice", /You have opened this case/);
      if (text.includes("(BROKEN)") || text.includes("(MENDED)")) await shows(page, "#advice", /was listed with the judge's verdict/);
      if (text.includes("(MENDED)")) await press(page, "b");
    });
    await shows(page, "#gap", /not blind on \d+ earlier cases/);
    await follow(page, desk("mended"));
    await press(page, "f");
    const { labels } = await saveAs(page, "honest");
    const of = (id) => labels.filter((label) => label.case === id).map((label) => label.verdict + (label.sample ? ", blind" : ""));
    assert.deepEqual([of("steady-0"), of("broken"), of("mended")], [["pass"], ["pass"], ["pass, blind", "fail"]]);
  },

  async "the results do not flash while a blind review loads"(page) {
    const whole = readFileSync("report.html", "utf8");
    writeFileSync("loading.html", whole.slice(0, whole.indexOf('<script type="application')));
    await page.goto(at(sample).replace("report.html", "loading.html"));
    assert.doesNotMatch(await page.title() + await page.innerText("body"), /FAIL|broken/);
  },

  async "the sample hides the judge's verdict, and skips no case"(page) {
    await page.goto(at({ ...sample, n: 5 }));
    await press(page, "j", "/");
    await looksRight(page, "sample");
    assert.equal(await page.title(), "Assay: review");
    // Whatever the judge said, every output is drawn from the same elements, and the page says nothing of a grade.
    const shapes = new Set();
    await passSample(page, async () => {
      assert.doesNotMatch(await page.innerText("body") + page.url(), /FAIL|miss|grounding|rated|baseline|broke\b|fixed|flaky|overrul|disput|near enough|steady/);
      shapes.add(await page.locator("#subject *").evaluateAll((all) => all.map((e) => e.tagName + "." + e.className).join(" ")));
    });
    assert.equal(shapes.size, 2, "those with an expected answer, and those without");
    const { labels } = await saveAs(page, "third");
    assert.deepEqual(labels.map((label) => label.sample), Array(outputsInSample).fill(true));
    assert.deepEqual(labels.filter((label) => label.case === "varied").map((label) => label.answer).sort(), ["Trials take 14 days.", "Trials take 2 days."]);
  },
});
