package render

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// A report that is accepted can be merged, compared and shown, and is green only if nothing in it blocks.
func FuzzReport(f *testing.F) {
	stored := func(name string) string { return testkit.ReadFile(f, "../../e2e/testdata/stored/v1/"+name) }
	testkit.Fuzz(f, func(t *testing.T, input string) {
		dir := testkit.Files{"r.json": input}.Dir(t)
		details, err := spool.New(dir)
		testkit.Must(t, err)
		defer details.Close()
		r, err := report.Read(filepath.Join(dir, "r.json"), details)
		if err != nil {
			return
		}
		for _, r := range []*report.Report{r, report.Merge([]*report.Report{r}, []string{"r.json"})} {
			for _, format := range Formats() {
				_ = format.Write(io.Discard, r) // a case's detail can still be of the wrong shape
			}
			testkit.Must(t, Annotations(io.Discard, r))
			for _, s := range r.Suites {
				if s.Total > 0 {
					testkit.Must(t, Contrast(io.Discard, report.Compare(s, s)))
				}
				if !r.Verdict.Red() && slices.ContainsFunc(s.Cases, func(c *report.Case) bool { return c.Outcome() < policy.Miss }) {
					t.Fatal("it is green with a blocking case")
				}
			}
		}
	}, stored("evaluation.json"), stored("shard-1-of-2.json"), stored("../review/evaluation.json"))
}
