// The repository's root is laid out as a user's package is: this file, with
// datasets/, golden/ and policy.yaml beside it.
package assay_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/evaltest"
	"example.com/assay/evaltest/snapshot"
	"example.com/assay/examples/helpdesk"
	"example.com/assay/examples/orders"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func TestSupport(t *testing.T) {
	// This stands in for the bot's provider, and is called only to record.
	provider := judgefake.Serve(llm.Func(helpdesk.StandIn))
	defer provider.Close()

	result := evaltest.Run(t, evaltest.Suite{
		Dataset: "datasets/support.yaml",
		Policy:  policy.Policy{MinCases: 25},
		Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
			reply, err := helpdesk.New(evaltest.HTTPClient(ctx), provider.URL).Ask(ctx, c.Input)
			return supportOutput(reply), err
		},
	})
	snapshot.Assert(t, result)
}

func supportOutput(r helpdesk.Reply) eval.Output {
	out := eval.Output{Answer: r.Text, Citations: r.Cited, Declined: r.NoAnswer, Confidence: eval.Medium}
	switch {
	case r.NoAnswer:
		out.Confidence = eval.None
	case r.Sure:
		out.Confidence = eval.High
	}
	for _, a := range r.Articles {
		out.Passages = append(out.Passages, eval.Passage{ID: a.ID, Title: a.Title, Text: a.Text})
	}
	return out
}

func TestOrders(t *testing.T) {
	// This stands in for the agent's provider, and is called only to record.
	provider := httptest.NewServer(http.HandlerFunc(orders.StandIn))
	defer provider.Close()

	evaltest.Run(t, evaltest.Suite{
		Dataset: "datasets/orders",
		Session: func(context.Context, eval.Case) (eval.Session, error) {
			store, err := orders.OpenSample()
			if err != nil {
				return eval.Session{}, err
			}
			agent := orders.New(provider.URL, store)
			return eval.Session{
				Target: func(ctx context.Context, c eval.Case) (out eval.Output, err error) {
					messages, err := agent.Reply(ctx, c.Input)
					if err == nil {
						out.Transcript, err = eval.NewTranscript(messages)
					}
					return out, err
				},
				State: func(context.Context) (any, error) { return store.Read() },
				Close: store.Close,
			}, nil
		},
	})
}
