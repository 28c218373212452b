package e2e

import (
	"maps"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// firstPrompt makes the app ask its judge in the words that the stored samples were recorded with.
const firstPrompt = "APP_FIRST_PROMPT=1"

// Files that one release wrote must open in every later one. A new
// format adds a folder to testdata/stored; no folder there is ever rewritten.
func TestStoredFormatsKeepOpening(t *testing.T) {
	t.Parallel()
	p := newProject(t, testkit.ReadDir(t, "testdata/stored/v1")).with("APP_URL=http://app.invalid/v1")
	p.with(firstPrompt).test().passes("2 of 2 passed", " 0 live")

	// The built-in prompts have changed since. The changelog's step records them, with no call of the app.
	p.test().fails("the judge's request has changed").outcomes("asks=pass", "streams=invalid")
	p.test("-update").passes("2 replayed, 1 live")
	p.assay("run", "datasets/all.yaml", "--update").passes("75% caught")
	p.assay("run", "datasets/all.yaml").passes("no change in 2 cases", "75% caught", " 0 live")
	p.assay("compare", "evaluation.json", ".assay/evaluation.json", "--fail-on=any").exits(0, "no change in 2 cases")
	p.merge("shard-1-of-2.json", "shard-2-of-2.json").passes("1 of 2 passed", "flaky", "disagreement: labelled")
	for _, name := range formats {
		p.assay("report", "evaluation.json", "--format", name).exits(0, "Ask the moon")
	}
}

func TestFormat2KeepsOpening(t *testing.T) {
	t.Parallel()
	p := newProject(t, testkit.ReadDir(t, "testdata/stored/v2")).with("APP_URL=http://127.0.0.1:1/v1", "OPENAI_BASE_URL=http://127.0.0.1:1/v1", firstPrompt)
	p.test().passes("4 of 4 passed", "13 replayed, 0 live")
}

// Format 1 replays untouched, and moves to format 2 with no call. The providers' addresses
// are closed ports, so a call would fail.
func TestFormat1Migrates(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"v1", "v1-traffic"} {
		p := newProject(t, testkit.ReadDir(t, "testdata/stored/"+folder)).with("APP_URL=http://127.0.0.1:1/v1", "OPENAI_BASE_URL=http://127.0.0.1:1/v1", firstPrompt)
		runAll := func(p *project) files {
			p.test().passes(" 0 live").lacks("other traffic", "removed")
			return p.golden()
		}
		if before := p.golden(); !maps.Equal(before, runAll(p)) {
			t.Errorf("%s: a replay changed the files", folder)
		}
		migrated := runAll(p.with("ASSAY_MODE=update"))
		for _, name := range p.recordings() {
			if strings.HasPrefix(name, "TestSuite/") {
				testkit.Contains(t, migrated[name], `"version": 2`)
			}
			testkit.Lacks(t, name+migrated[name], "4111111111111111")
		}
		if runAll(p); !maps.Equal(migrated, runAll(p.with("ASSAY_MODE=update"))) {
			t.Errorf("%s: a second update changed the files", folder)
		}
	}
}
