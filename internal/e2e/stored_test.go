package e2e

import (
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
