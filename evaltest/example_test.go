package evaltest_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/evaltest"
	"example.com/assay/internal/testkit"
)

// What needs a process of its own, which is most of this package, is tested in internal/e2e.

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func ExampleRun() {
	// In a _test.go file, this is: func TestShout(t *testing.T)
	testShout := func(t *testing.T) {
		evaltest.Run(t, evaltest.Suite{
			Cases: []eval.Case{
				{ID: "greeting", Input: "hello", Evaluators: []eval.Evaluator{check.Contains("HELLO")}},
			},
			Target: func(_ context.Context, c eval.Case) (eval.Output, error) {
				return eval.Output{Answer: strings.ToUpper(c.Input)}, nil
			},
		})
	}
	_ = testShout
}

func TestGoValuesWinOverFiles(t *testing.T) {
	dir := testkit.Files{"cases.yaml": `
judge: nobody:nothing
evaluators: [{name: shared, type: contains, value: absent}]
cases:
  - {id: kept, output: a < b}
  - {id: replaced, output: wrong}`}.Dir(t)
	result := evaltest.Run(t, evaltest.Suite{
		Dataset:    dir,
		Cases:      []eval.Case{{ID: "replaced", Output: &eval.Output{Data: struct{ Text string }{"a < b"}}, Evaluators: []eval.Evaluator{check.Contains(`{"Text":`)}}},
		Evaluators: []eval.Evaluator{check.Contains("a < b").Named("shared")},
	})
	if len(result.Cases) != 2 && !result.Filtered {
		t.Errorf("got %+v, want two cases", result)
	}
}
