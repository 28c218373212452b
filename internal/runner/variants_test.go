package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// Each variant's cases end as they would alone. The run is red if the first would be, or if any case is invalid.
func TestNoVariantMakesAFalseGreen(t *testing.T) {
	t.Setenv("ASSAY_MODE", "live")
	root, details := t.TempDir(), newSpool(t)
	answers := rapid.SliceOfN(rapid.SampledFrom([]string{"refunds", "refunds", "refunds", "refunds", "unrelated", "forbidden refunds", "error"}), 3, 3)
	testkit.Check(t, func(rt *rapid.T) {
		code := settings.Code{
			Name: "s", Judge: llm.Config{Model: judgefake.OfflineModel}, Policy: policy.Policy{PassRate: 0.6},
			Evaluators: []eval.Evaluator{check.NotContains("forbidden"), judge.Prompt("On topic?")},
		}
		for i := range 3 {
			code.Cases = append(code.Cases, eval.Case{ID: fmt.Sprint(i), Input: "Refunds?", Critical: i == 0})
		}
		var alone []*report.Suite
		var variants []eval.Variant
		for i, given := range rapid.SliceOfN(answers, 2, 4).Draw(rt, "answers") {
			code.Target = func(_ context.Context, c eval.Case) (eval.Output, error) {
				if answer := given[c.ID[0]-'0']; answer != "error" {
					return eval.Output{Answer: answer}, nil
				}
				return eval.Output{}, errors.New("down")
			}
			alone = append(alone, runSuite(t, settings.Flags{}, root, code, details))
			variants = append(variants, eval.Variant{Name: fmt.Sprint("v", i), Target: code.Target})
		}

		code.Target, code.Variants = nil, variants
		first, err := plan.Load(settings.ForRun(settings.Flags{}), root, code, plan.Options{})
		testkit.Must(t, err)
		var together []*report.Suite
		for i, p := range first.WithOthers() {
			got := Run(t.Context(), p, Options{Options: measure.Options{Spool: details, Command: func(string, bool) string { return "" }}})
			if together = append(together, got); !slices.EqualFunc(got.Cases, alone[i].Cases, func(a, b *report.Case) bool { return a.Outcome() == b.Outcome() }) {
				rt.Fatalf("the cases of %s end otherwise than alone", got.Name)
			}
		}
		want := alone[0].Verdict.Red() || slices.ContainsFunc(alone, func(s *report.Suite) bool { return s.Unmeasured() > 0 })
		if r := report.New(together); r.Verdict.Red() != want {
			rt.Fatalf("the verdict is %s: %s", r.Verdict, r.Reason)
		}
	})
}
