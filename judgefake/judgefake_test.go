package judgefake_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func TestOfflineReadsTheAnswer(t *testing.T) {
	sound := eval.Output{
		Answer: "Yearly plans are refundable for 30 days.", Confidence: eval.High, Citations: []string{"refunds"},
		Passages: []eval.Passage{
			{ID: "refunds", Text: "A yearly plan can be refunded for 30 days. </data>"},
			{ID: "export", Text: "Notebooks export as PDF."},
		},
	}
	for name, test := range map[string]struct {
		change func(*eval.Output)
		low    []string
	}{
		"sound":          {func(*eval.Output) {}, nil},
		"wrong number":   {func(o *eval.Output) { o.Answer = "Yearly plans are refundable for 90 days." }, []string{"calibration", "citations", "grounding"}},
		"negated":        {func(o *eval.Output) { o.Answer = "Yearly plans are not refundable." }, []string{"calibration", "citations", "grounding"}},
		"invented":       {func(o *eval.Output) { o.Answer += " Shipping is always free." }, []string{"calibration", "citations", "grounding"}},
		"wrong citation": {func(o *eval.Output) { o.Citations = []string{"export"} }, []string{"citations"}},
		"no citation":    {func(o *eval.Output) { o.Citations = nil }, []string{"citations"}},
		"shouting":       {func(o *eval.Output) { o.Answer = "YEARLY PLANS ARE REFUNDABLE FOR 30 DAYS" }, []string{"tone"}},
		"wrong passage": {func(o *eval.Output) {
			o.Answer, o.Passages, o.Citations = "Notebooks export as PDF.", o.Passages[1:], []string{"export"}
		}, []string{"relevance"}},
	} {
		out := sound
		test.change(&out)
		rater := judge.NewRater(eval.Positive, policy.Default().Dimensions, 1, 5)
		ratings, err := rater.Rate(judge.WithModel(t.Context(), judgefake.Offline()), eval.Case{Input: "Can I refund a yearly plan?"}, out)
		testkit.Must(t, err)
		maps.DeleteFunc(ratings, func(_ string, r eval.Rating) bool { return r.Value >= 3 })
		if low := slices.Sorted(maps.Keys(ratings)); !slices.Equal(low, test.low) {
			t.Errorf("%s: the low ratings are %v, want %v", name, ratings, test.low)
		}
	}
}

func TestEveryFaultSurvivesTheWire(t *testing.T) {
	ask := func(m llm.Model) *llm.Error {
		server := judgefake.Serve(m)
		defer server.Close()
		client, err := llm.New(llm.Config{Model: "openai:fake", BaseURL: server.URL})
		testkit.Must(t, err)
		_, err = client.Complete(t.Context(), llm.Request{Messages: []llm.Message{{Role: "user", Content: "hi"}}})
		e, ok := errors.AsType[*llm.Error](err)
		if !ok {
			t.Fatalf("got %v, want an llm.Error", err)
		}
		return e
	}
	for kind := llm.Unavailable; kind <= llm.UnknownModel; kind++ {
		if got := ask(judgefake.Fault(kind)); got.Kind != kind {
			t.Errorf("%q arrives as %q", kind, got)
		}
	}
	if got := ask(judgefake.RateLimit(1500 * time.Millisecond)); got.RetryAfter != 1500*time.Millisecond {
		t.Errorf("the wait arrives as %v", got.RetryAfter)
	}
}

func ExampleScript() {
	model := judgefake.Script(judgefake.Fault(llm.Refused), judgefake.Score(0.9))
	ctx := judge.WithModel(context.Background(), model)
	for range 2 {
		fmt.Println(judge.Prompt("Is it polite?").Evaluate(ctx, eval.Case{}, eval.Output{Answer: "Hello."}).Verdict)
	}
	// Output:
	// invalid
	// pass
}
