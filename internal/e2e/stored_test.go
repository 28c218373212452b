package e2e

import (
	"maps"
	"testing"

	"example.com/assay/internal/testkit"
)

// Files that one release wrote must open in every later one. A new
// format adds a folder to testdata/stored; no folder there is ever rewritten.
func TestStoredFormatsKeepOpening(t *testing.T) {
	t.Parallel()
	p := newProject(t, testkit.ReadDir(t, "testdata/stored/v1")).with("APP_URL=http://app.invalid/v1")
	p.test().passes("2 of 2 passed", " 0 live")
	p.assay("run", "datasets/all.yaml").passes("no change in 2 cases", "75% caught", " 0 live")
	p.assay("compare", "evaluation.json", ".assay/evaluation.json", "--fail-on=any").exits(0, "no change in 2 cases")
	p.merge("shard-1-of-2.json", "shard-2-of-2.json").passes("1 of 2 passed", "flaky", "disagreement: labelled")
	for _, name := range formats {
		p.assay("report", "evaluation.json", "--format", name).exits(0, "Ask the moon")
	}
}

func TestFormat2KeepsOpening(t *testing.T) {
	t.Parallel()
	p := newProject(t, testkit.ReadDir(t, "testdata/stored/v2")).with("APP_URL=http://127.0.0.1:1/v1", "OPENAI_BASE_URL=http://127.0.0.1:1/v1")
	p.test().passes("4 of 4 passed", "13 replayed, 0 live")
}

// Format 1 replays untouched, and moves to format 2 with no call. The providers' addresses
// are closed ports, so a call would fail.
func TestFormat1Migrates(t *testing.T) {
	t.Parallel()
	for folder, runs := range map[string][][]string{
		"v1":         {{appPath(t)}, {assayPath(t), "run", "datasets/all.yaml"}},
		"v1-traffic": {{appPath(t)}},
	} {
		p := newProject(t, testkit.ReadDir(t, "testdata/stored/"+folder)).with("APP_URL=http://127.0.0.1:1/v1", "OPENAI_BASE_URL=http://127.0.0.1:1/v1")
		runAll := func(p *project) files {
			for _, args := range runs {
				p.exec(args[0], args[1:]...).passes(" 0 live").lacks("other traffic", "removed")
			}
			return p.golden()
		}
		if before := p.golden(); !maps.Equal(before, runAll(p)) {
			t.Errorf("%s: a replay changed the files", folder)
		}
		migrated := runAll(p.with("ASSAY_MODE=update"))
		for _, name := range p.recordings() {
			testkit.Contains(t, migrated[name], `"version": 2`)
			testkit.Lacks(t, name+migrated[name], "4111111111111111")
		}
		if runAll(p); !maps.Equal(migrated, runAll(p.with("ASSAY_MODE=update"))) {
			t.Errorf("%s: a second update changed the files", folder)
		}
	}
}
