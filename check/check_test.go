package check_test

import (
	"context"
	"fmt"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

// wantScore checks a score's verdict, and that its reasoning has the given texts.
func wantScore(t *testing.T, s eval.Score, want eval.Verdict, reasoning ...string) {
	t.Helper()
	if s.Verdict != want {
		t.Errorf("%s is %v (%s), want %v", s.Name, s.Verdict, s.Reasoning, want)
	}
	testkit.Contains(t, s.Reasoning, reasoning...)
}

func grade(e eval.Evaluator, answer string) eval.Score {
	return e.Evaluate(context.Background(), eval.Case{}, eval.Output{Answer: answer})
}

func TestPhrases(t *testing.T) {
	for _, test := range []struct {
		answer, phrase    string
		mentions, forbids bool
	}{
		{"Within 30 Days.", "30 days", true, true},
		{"30\n\u00a0 days", "30 days", true, true},
		{"cafe\u0301", "CAFÉ", true, true},
		{"STRASSE", "straße", true, true},
		{"３０ days", "30 days", true, true},
		{"we can’t", "we can't", true, true},
		{"guaran\u200bteed", "guaranteed", true, true},
		{"thirty days", "30 days", false, false},
		// In doubt, each check errs towards failing.
		{"130 days", "30 days", false, true},
		{"130 days, or 30 days", "30 days", true, true},
	} {
		must := check.MustMention(test.phrase)
		mustNot := check.MustNotMention(test.phrase)
		mentions, forbids := grade(must, test.answer).Verdict == eval.Pass, grade(mustNot, test.answer).Verdict == eval.Fail
		if mentions != test.mentions || forbids != test.forbids {
			t.Errorf("%q in %q: mustMention passes is %t, mustNotMention fails is %t", test.phrase, test.answer, mentions, forbids)
		}
	}
}

func TestContains(t *testing.T) {
	wantScore(t, grade(check.Contains("Paris"), "in Paris"), eval.Pass)
	wantScore(t, grade(check.Contains("Paris"), "in paris"), eval.Fail, `lacks "Paris"`, `"in paris"`)
	wantScore(t, grade(check.Contains("Paris", check.IgnoreCase), "in paris"), eval.Pass)
	wantScore(t, grade(check.NotContains("Paris"), "in Paris"), eval.Fail, `forbidden "Paris"`)
	wantScore(t, grade(check.Contains(""), "anything"), eval.Invalid)
	testkit.ErrorContains(t, check.Contains(" ", check.IgnoreCase).Check(eval.Case{}), "is empty")
}

func fixed(value float64) eval.Evaluator {
	return eval.Evaluator{Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
		return eval.Scored(value, "fixed"), nil
	}}
}

func TestAtLeast(t *testing.T) {
	wantScore(t, grade(check.AtLeast(0.8, fixed(0.7996)), ""), eval.Fail, "0.7996 is below 0.8")
	wantScore(t, grade(check.AtLeast(0.5, fixed(0.5)), ""), eval.Pass)
	wantScore(t, grade(check.AtLeast(0, fixed(2)), ""), eval.Invalid)
	testkit.ErrorContains(t, check.AtLeast(50, fixed(1)).Check(eval.Case{}), "write 50% as 0.5")
}

func ExampleContains() {
	s := check.Contains("30 days").Evaluate(context.Background(), eval.Case{}, eval.Output{Answer: "You have a month."})
	fmt.Println(s.Verdict, "-", s.Reasoning)
	// Output: fail - the answer lacks "30 days"; it is "You have a month."
}
