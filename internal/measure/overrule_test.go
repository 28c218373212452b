package measure_test

import (
	"context"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func TestWhatAVerdictOverrules(t *testing.T) {
	judging := func(needs eval.Needs, verdict eval.Verdict) eval.Evaluator {
		return eval.Evaluator{Needs: needs, Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
			s := eval.Score{Verdict: verdict, Judged: true}
			if verdict == eval.Pass {
				s.Value = 1
			}
			return s, nil
		}}
	}
	var (
		harsh, kind, ownModel = judging(eval.NeedsJudge, eval.Fail), judging(eval.NeedsJudge, eval.Pass), judging(0, eval.Fail)
		holds, breaks         = check.Contains("yes"), check.Contains("no")
	)
	mean := func(bar float64, children ...eval.Evaluator) eval.Evaluator {
		return check.Composite(check.Bar(bar, check.WeightedAverage(nil)), children...)
	}
	type list = []eval.Evaluator
	for name, test := range map[string]struct {
		evaluators list
		mode       eval.Mode
		verdict    eval.Label
		want       policy.Outcome
	}{
		"a critical judge":                  {evaluators: list{harsh.WithSeverity(eval.Critical)}, verdict: eval.Good, want: policy.Pass},
		"a judge beside a passing check":    {evaluators: list{mean(1, holds, harsh)}, verdict: eval.Good, want: policy.Pass},
		"a judge that could pass it alone":  {evaluators: list{mean(0.5, breaks, harsh)}, verdict: eval.Good, want: policy.Pass},
		"the agent grade, which is skipped": {evaluators: list{harsh}, mode: eval.Hybrid, verdict: eval.Good, want: policy.Pass},
		"a judge's pass":                    {evaluators: list{mean(1, holds, kind)}, verdict: eval.Bad, want: policy.Miss},

		"not a check of severity miss":          {evaluators: list{breaks.WithSeverity(eval.Miss), harsh}, verdict: eval.Good, want: policy.Miss},
		"not such a check in a composite":       {evaluators: list{mean(1, breaks.WithSeverity(eval.Miss), harsh)}, verdict: eval.Good, want: policy.Miss},
		"not a critical check in one":           {evaluators: list{mean(0.5, breaks.WithSeverity(eval.Critical), harsh)}, verdict: eval.Good, want: policy.Critical},
		"not a check that it cannot do without": {evaluators: list{mean(1, breaks, harsh)}, verdict: eval.Good, want: policy.Mechanical},
		"not a check that was skipped":          {evaluators: list{ownModel, mean(1, breaks, kind).WithSeverity(eval.Miss)}, verdict: eval.Good, want: policy.Miss},
		"not a check's pass":                    {evaluators: list{holds, harsh.WithSeverity(eval.Report)}, verdict: eval.Bad, want: policy.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			p := passOver(eval.Case{ID: "a", Goal: "Agree.", Grading: eval.Grading{Mode: test.mode}, Output: &eval.Output{Answer: "yes"}, Evaluators: test.evaluators})
			p.root, p.code.Judge = t.TempDir(), llm.Config{Model: "fake:judge", Client: judgefake.Score(1)}
			before := p.measure(t.Context(), t).Cases
			p.label(t, before, test.verdict, false)
			got := p.measure(t.Context(), t).Cases[0]
			if changed := got.Outcome() != before[0].Outcome(); got.Outcome() != test.want || got.Overrulable != changed || (got.Review.Overruled != "") != changed {
				t.Errorf("it was %s and is %s, with overrulable %v and %+v; want %s", before[0].Outcome(), got.Outcome(), got.Overrulable, got.Review, test.want)
			}
		})
	}
}
