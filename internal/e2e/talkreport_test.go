package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/assay/judgefake"
)

func TestReportsOfASimulatedTalk(t *testing.T) {
	t.Parallel()
	const (
		opening = `{"answer": "Which order?\n::error::no", "state": {"orders": [{"status": "open"}]}, "initial_state": {"orders": [{"status": "open"}]}}`
		closing = `{"state": {"orders": [{"status": "<i>held"}], "notes": null}, "transcript": [
			{"role": "assistant", "tool_calls": [{"id": "1", "name": "cancel", "args": {"id": 12345678901234567890}}]},
			{"role": "tool", "tool_results": [{"id": "1", "name": "cancel", "content": "<b>locked", "is_error": true}]},
			{"role": "assistant", "content": "It is locked."}]}`
	)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := opening
		if strings.Contains(string(must(io.ReadAll(r.Body))), "Which order?") {
			reply = closing
		}
		respond(http.StatusOK, reply, "Content-Type", "application/json")(w, r)
	}))
	t.Cleanup(app.Close)
	p, _ := newProject(t, files{"cases.yaml": `
simulator: {model: "openai:mock"}
target: {http: "` + app.URL + `"}
cases:
  - {id: cancel, goal: Get the order cancelled., history: [{role: user, content: Hi.}, {role: assistant, content: Hello.}],
     user: {max_turns: 2}, rubric: {mustMention: [locked]}}
`}).judgedBy(judgefake.Reply(`{"message": "Cancel it.", "done": false}`), judgefake.Reply(`{"message": "The last one.", "done": false}`))

	talk := []string{
		"| turn 1   user:  Cancel it.", "|          app:   Which order? ::error::no",
		"| turn 2   user:  The last one.", "|          calls: cancel", "|          app:   It is locked.",
		"| the talk was cut off at max_turns",
	}
	t.Log(p.assay("run", "cases.yaml", "--update").fails(talk...).out)
	p.assay("report", "--format=markdown").exits(0, talk...)
	p.assay("report", "--format=csv").exits(0, ",answer,ended\n", ",max_turns\n")
	p.browse("talk")
}
