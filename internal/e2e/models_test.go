package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// respond always gives the same response. The header is pairs of a name and a value.
func respond(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// byAnswer is a judge that fails the answer "bad" and passes any other.
var byAnswer = llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
	if strings.Contains(req.Messages[0].Content, "\nbad\n") {
		return judgefake.Score(0).Complete(ctx, req)
	}
	return judgefake.Score(1).Complete(ctx, req)
})

// echo is an app's model that says its prompt back.
var echo = llm.Func(func(_ context.Context, req llm.Request) (llm.Reply, error) {
	return llm.Reply{Text: "right, you said " + req.Messages[0].Content}, nil
})

// judgedBy returns p with a judge that plays the steps, and the script that logs its requests.
func (p *project) judgedBy(steps ...llm.Model) (*project, *judgefake.Scripted) {
	url, script := serve(p.t, steps...)
	return p.with("OPENAI_BASE_URL=" + url), script
}

func (p *project) appModel(steps ...llm.Model) *project {
	url, _ := serve(p.t, steps...)
	return p.with("APP_URL=" + url)
}

func serve(t *testing.T, steps ...llm.Model) (string, *judgefake.Scripted) {
	script := judgefake.Script(steps...)
	server := judgefake.Serve(script)
	t.Cleanup(server.Close)
	return server.URL, script
}

func wantRequests(t *testing.T, script *judgefake.Scripted, want int) {
	t.Helper()
	if got := len(script.Requests()); got != want {
		t.Errorf("the model got %d requests, want %d", got, want)
	}
}
