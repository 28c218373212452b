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
	"example.com/assay/judge"
	"example.com/assay/llm"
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

func ExampleSuite_session() {
	testShop := func(t *testing.T) {
		evaltest.Run(t, evaltest.Suite{
			Simulator: llm.Config{Model: "openai:gpt-5-mini"},
			Cases: []eval.Case{{
				Goal:       "Get order 1001 cancelled.",
				User:       &eval.User{Persona: "In a hurry."},
				Evaluators: []eval.Evaluator{check.State("$.1001", "cancelled")},
			}},
			Session: func(context.Context, eval.Case) (eval.Session, error) {
				orders := map[string]string{"1001": "open"}
				return eval.Session{
					Target: func(context.Context, eval.Case) (eval.Output, error) {
						orders["1001"] = "cancelled"
						return eval.Output{Answer: "Done."}, nil
					},
					State: func(context.Context) (any, error) { return orders, nil },
				}, nil
			},
		})
	}
	_ = testShop
}

func ExampleAssert() {
	// In a _test.go file, this is: func TestRefund(t *testing.T)
	testRefund := func(t *testing.T) {
		const question = "How long do refunds take?"
		answer := "Refunds take 30 days." // from your app
		evaltest.Assert(t, question, answer, check.Contains("30 days"), judge.Prompt("It is polite."))

		// An evaluator that needs more takes it from a case and an output.
		passages := []eval.Passage{{ID: "refunds", Text: "A refund takes 30 days."}}
		evaltest.Assert(t, eval.Case{Input: question, Expected: "30 days"}, eval.Output{Answer: answer, Passages: passages},
			judge.Correctness(), judge.Faithfulness())
	}
	_ = testRefund
}

func ExampleSetup() {
	var embed func(ctx context.Context, corpus string) error // your app's
	testSearch := func(t *testing.T) {
		if err := embed(evaltest.Setup(t, "index"), "testdata/articles"); err != nil {
			t.Fatal(err)
		}
		evaltest.Run(t, evaltest.Suite{Dataset: "datasets/search.yaml"})
	}
	_ = testSearch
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
