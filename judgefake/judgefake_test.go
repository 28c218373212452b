package judgefake_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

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
