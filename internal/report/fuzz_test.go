package report_test

import (
	"testing"

	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// A baseline is refused by name, or gives each case an outcome, and the answers that its digest stands for.
func FuzzBaseline(f *testing.F) {
	stored := func(name string) string { return testkit.ReadFile(f, "../e2e/testdata/stored/"+name) }
	testkit.Fuzz(f, func(t *testing.T, input string) {
		path, old := report.BaselinePath("s"), new(report.OldAnswers)
		b, err := report.ReadBaseline(testkit.Files{path: input}.Dir(t), "s", old)
		if err != nil {
			testkit.Contains(t, err.Error(), path)
			return
		} else if len(b) == 0 {
			t.Fatal("it is read as empty, so nothing could break")
		}
		for id, entry := range b {
			if entry.Outcome == policy.Invalid {
				t.Fatalf("%q has no outcome", id)
			} else if entry.AnswerDigest == "" {
				continue
			}
			answers, err := old.Get(entry)
			if err != nil || report.DigestOf(answers) != entry.AnswerDigest {
				t.Fatalf("the answers of %q come back as %v, %v", id, answers, err)
			}
			report.ChangeBetween(answers, []report.Answer{{Text: "Another."}})
		}
	}, stored("v1/baselines/all.baseline.json"), stored("review/baselines/cases.baseline.json"))
}
