package check_test

import (
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
)

func TestExact(t *testing.T) {
	for _, test := range []struct {
		build         func(...check.TextOption) eval.Evaluator
		options       check.TextOption
		same, similar string
	}{
		{func(o ...check.TextOption) eval.Evaluator { return check.Equals("Paris", o...) }, 0, "Paris", "Paris\n"},
		{func(o ...check.TextOption) eval.Evaluator { return check.Equals("Paris", o...) }, 0, "Paris", "<think>Rome?</think>Paris"},
		{func(o ...check.TextOption) eval.Evaluator { return check.StartsWith("Paris", o...) }, 0, "Paris it is", " Paris it is"},
		{func(o ...check.TextOption) eval.Evaluator { return check.EditDistance("Paris", 1, o...) }, 0, "Paris ", " Paris "},
		{func(o ...check.TextOption) eval.Evaluator { return check.Contains("30 days", o...) }, check.IgnoreCase, "30 DAYS", "**30** days"},
	} {
		passes := func(answer string, more check.TextOption) bool {
			return test.build(test.options, more).Evaluate(t.Context(), eval.Case{}, eval.Output{Answer: answer}).Verdict == eval.Pass
		}
		if !passes(test.same, check.Exact) || passes(test.similar, check.Exact) || !passes(test.similar, 0) {
			t.Errorf("Exact does not tell %q from %q", test.same, test.similar)
		}
	}
	if s := check.NotContains("30 days", check.Exact).Evaluate(t.Context(), eval.Case{}, eval.Output{Answer: "**30** days"}); s.Verdict != eval.Fail {
		t.Errorf("Exact let forbidden text through: %v", s)
	}
}
