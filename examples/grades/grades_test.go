// Three runs of one scenario, with a recorded grade of each kind. The grades
// come from judgefake's offline judge, not from a language model.
package grades_test

import (
	"os"
	"slices"
	"testing"

	"example.com/assay/evaltest"
	"example.com/assay/policy"
)

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func TestGrades(t *testing.T) {
	// Two of the runs are bad on purpose, so the bar is set to let them through.
	result := evaltest.Run(t, evaltest.Suite{Dataset: "datasets", Policy: policy.Policy{PassRate: 1.0 / 3}})

	for _, want := range []policy.Result{
		{ID: "agent-grade-pass", Outcome: policy.Pass},
		{ID: "agent-grade-partial", Outcome: policy.Miss},
		{ID: "agent-grade-fail", Outcome: policy.Miss},
	} {
		ended := func(got policy.Result) bool { return got.ID == want.ID && got.Outcome == want.Outcome }
		if !result.Filtered && !slices.ContainsFunc(result.Cases, ended) {
			t.Errorf("got %v, want %v among them", result.Cases, want)
		}
	}
}
