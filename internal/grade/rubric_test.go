package grade

import (
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func TestShouldAnswer(t *testing.T) {
	answers, declines, blank := eval.Output{Answer: "Yes."}, eval.Output{Declined: true}, eval.Output{Answer: " \n"}
	positive, negative := eval.Case{Category: eval.Positive}, eval.Case{Category: eval.Negative}
	overridden := eval.Case{Category: eval.Positive, Rubric: eval.Rubric{ShouldAnswer: new(false)}}
	for _, test := range []struct {
		c    eval.Case
		out  eval.Output
		want eval.Verdict
	}{
		{positive, answers, eval.Pass}, {positive, declines, eval.Fail}, {positive, blank, eval.Fail},
		{negative, answers, eval.Fail}, {negative, declines, eval.Pass}, {negative, blank, eval.Fail},
		{overridden, declines, eval.Pass},
	} {
		s := new(Grader).rubric(&test.c)[0].Evaluate(t.Context(), test.c, test.out)
		if s.Verdict != test.want {
			t.Errorf("%+v: got %v, want %v", test.out, s.Verdict, test.want)
		} else if test.want == eval.Fail {
			testkit.Contains(t, s.Reasoning, "declined", "confidence none", "decline_patterns")
		}
	}
	if got := new(Grader).rubric(&eval.Case{Category: eval.Adversarial}); got != nil {
		t.Errorf("an adversarial case gets %v, want no check", got)
	}
}
