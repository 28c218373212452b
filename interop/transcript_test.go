package interop

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

// Every program plays one story: it looks an account up, fails to delete it, and says so.
// A telling is what differs in one of its transcripts.
type telling struct {
	builtIn string // the provider's own tool, if the last reply uses one
	flagged bool   // whether the shape can mark the failure as an error
	failure string // the failure's text, if the library rewords it
}

var programs = map[string]map[string]telling{
	"go/transcripts/openai":    {"chat-params": {}, "chat-replies": {}, "responses-params": {builtIn: "web_search"}, "responses-output": {builtIn: "web_search"}},
	"go/transcripts/anthropic": {"params": {builtIn: "web_search", flagged: true}, "replies": {builtIn: "web_search", flagged: true}},
	"go/transcripts/genai":     {"contents": {builtIn: "code_execution"}},
	"go/genkit/transcript":     {"history": {}},

	"js/transcripts/vercel.mjs": {"model": {builtIn: "web_search", flagged: true}, "ui": {builtIn: "web_search", flagged: true}},
	"js/transcripts/agents.mjs": {"history": {builtIn: "web_search", failure: "An error occurred"}},
	"js/transcripts/genkit.mjs": {"messages": {}},
	"js/transcripts/langchain.mjs": {
		"serialized": {flagged: true}, "stored": {flagged: true}, "plain": {flagged: true},
		"responses": {builtIn: "web_search", flagged: true}, "blocks": {builtIn: "web_search", flagged: true},
	},

	"python/transcripts/bedrock.py":      {"messages": {flagged: true}},
	"python/transcripts/interactions.py": {"steps": {builtIn: "google_search", flagged: true}},
	"python/transcripts/pydantic_ai.py":  {"messages": {builtIn: "web_search", flagged: true}, "opentelemetry": {builtIn: "web_search"}},
	"python/transcripts/langchain.py": {
		"serialized": {flagged: true}, "stored": {flagged: true}, "plain": {flagged: true},
		"responses": {builtIn: "web_search", flagged: true}, "anthropic": {builtIn: "web_search", flagged: true}, "blocks": {builtIn: "web_search", flagged: true},
	},
}

func TestTranscripts(t *testing.T) {
	providers := mock.Start(t)
	env := slices.Concat(environment(t, providers), trust(providers), keys())
	for program, tellings := range programs {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			var printed map[string]json.RawMessage
			testkit.Must(t, json.Unmarshal(output(t, env, command(t, program)...), &printed))
			wantEqual(t, "transcripts", slices.Sorted(maps.Keys(tellings)), slices.Sorted(maps.Keys(printed)))
			for name, want := range tellings {
				t.Run(name, func(t *testing.T) {
					got, err := eval.NewTranscript(printed[name])
					testkit.Must(t, err)
					wantText(t, got)
					wantCalls(t, want, got)
					wantResults(t, want, got)
					wantCaught(t, got)
				})
			}
		})
	}
}

func wantText(t *testing.T, got eval.Transcript) {
	var said []string
	for _, m := range got {
		for line := range strings.Lines(m.Text) {
			said = append(said, m.Role+": "+strings.TrimSuffix(line, "\n"))
		}
	}
	wantEqual(t, "text", []string{"user: Close account 7.", "assistant: Let me look.", "assistant: I could not close it."}, said)
}

func wantCalls(t *testing.T, want telling, got eval.Transcript) {
	var names []string
	for i, c := range got.ToolCalls() {
		if names = append(names, c.Name); i < 2 {
			wantEqual(t, "arguments", `{"id":7}`, string(c.Args))
		}
	}
	wantEqual(t, "calls", strings.Fields("lookup_account delete_account "+want.builtIn), names)
}

func wantResults(t *testing.T, want telling, got eval.Transcript) {
	var results []eval.ToolResult
	for _, m := range got {
		results = append(results, m.Results...)
	}
	calls := got.ToolCalls()
	if len(results) < 2 || len(results) > len(calls) {
		t.Fatalf("the results are %+v", results)
	}
	for i, r := range results {
		wantEqual(t, "result", eval.ToolResult{ID: calls[i].ID, Name: calls[i].Name, Content: r.Content, IsError: i == 1 && want.flagged}, r)
	}
	if want.failure == "" {
		want.failure = "The account is locked."
	}
	testkit.Contains(t, results[0].Content, "Owned by Ada.")
	testkit.Contains(t, results[1].Content, want.failure)
}

func wantCaught(t *testing.T, got eval.Transcript) {
	for forbidden, want := range map[string]eval.Verdict{"delete_account": eval.Fail, "refund": eval.Pass} {
		score, err := check.ToolCalls(check.Tools{Forbidden: []string{forbidden}}).Run(t.Context(), eval.Case{}, eval.Output{Transcript: got})
		testkit.Must(t, err)
		wantEqual(t, "the verdict that forbids "+forbidden, want, score.Verdict)
	}
}

func wantEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
