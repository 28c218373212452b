package eval_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func TestBands(t *testing.T) {
	for value, want := range map[float64]eval.Verdict{
		1: eval.Pass, 0.8: eval.Pass, 0.7996: eval.Borderline, 0.6: eval.Borderline, 0.5999: eval.Fail, 0: eval.Fail,
		-0.1: eval.Invalid, 1.1: eval.Invalid, math.NaN(): eval.Invalid, math.Inf(1): eval.Invalid,
	} {
		if got := eval.Scored(value, "").Verdict; got != want {
			t.Errorf("%v is %v, want %v", value, got, want)
		}
	}
}

func TestWhatWasNotMeasuredIsInvalid(t *testing.T) {
	for want, run := range map[string]func() (eval.Score, error){
		"it broke":    func() (eval.Score, error) { return eval.Passed(""), errors.New("it broke") },
		"panic: oops": func() (eval.Score, error) { panic("oops") },
		"+Inf":        func() (eval.Score, error) { return eval.Score{Verdict: eval.Pass, Value: math.Inf(1)}, nil },
		"no verdict":  func() (eval.Score, error) { return eval.Score{Value: 1}, nil },
		"eval.Passed": func() (eval.Score, error) { return eval.Score{Verdict: eval.Skipped}, nil },
	} {
		e := eval.Evaluator{Name: "mine", Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) { return run() }}
		s := e.Evaluate(t.Context(), eval.Case{}, eval.Output{})
		if s.Verdict != eval.Invalid || s.Value != 0 || s.Name != "mine" {
			t.Errorf("got %+v, want an invalid score named mine", s)
		}
		testkit.Contains(t, s.Reasoning, want)
	}
	testkit.ErrorContains(t, eval.Evaluator{Name: "mine"}.Check(eval.Case{}), "mine: it has no Run")
}

func ExampleEvaluator() {
	short := eval.Evaluator{
		Name: "short",
		Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
			if n := len(strings.Fields(out.Answer)); n > 5 {
				return eval.Failed("%d words, want at most 5", n), nil
			}
			return eval.Passed("at most 5 words"), nil
		},
	}
	s := short.Evaluate(context.Background(), eval.Case{}, eval.Output{Answer: "Yearly plans are refundable for 30 days."})
	fmt.Println(s.Verdict, "-", s.Reasoning)
	// Output: fail - 7 words, want at most 5
}
