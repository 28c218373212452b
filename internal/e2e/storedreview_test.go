package e2e

import (
	"testing"

	"example.com/assay/internal/testkit"
)

// A later release must find the same answers and the same digests, or users' verdicts would lapse.
func TestBaselineFormat2AndLabelsKeepOpening(t *testing.T) {
	t.Parallel()
	p := newProject(t, testkit.ReadDir(t, "testdata/stored/review"))
	want := []string{"no change in 4 cases\n", "on 4 cases; 0 overruled, 0 lapsed", "would set expected to: An answer.", "It apologises."}
	p.assay("run", "cases.yaml").passes(want...)
	p.assay("report", "evaluation.json").exits(0, want...)
}
