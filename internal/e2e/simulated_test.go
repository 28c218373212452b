package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// replayingAgent is an agent with a tool loop. Its model and its tools are one server,
// which is told the run and how far it has got.
const replayingAgent = `package app

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/evaltest"
)

type message = map[string]any

func post(ctx context.Context, path string, body message) (m message, err error) {
	data, _ := json.Marshal(body)
	req, _ := http.NewRequestWithContext(ctx, "POST", os.Getenv("AGENT_URL")+path, bytes.NewReader(data))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var reply struct{ Choices []struct{ Message message } }
	if err := json.NewDecoder(resp.Body).Decode(&reply); err != nil || len(reply.Choices) == 0 {
		return nil, err
	}
	return reply.Choices[0].Message, nil
}

func TestAgent(t *testing.T) {
	evaltest.Run(t, evaltest.Suite{Dataset: "runs.json", Session: func(context.Context, eval.Case) (eval.Session, error) {
		var chat []message
		return eval.Session{Target: func(ctx context.Context, c eval.Case) (out eval.Output, err error) {
			chat = append(chat, message{"role": "user", "content": c.Input})
			first := len(chat)
			for path, body := "/chat/completions", (message{}); ; {
				if body["run"], body["at"] = c.ID, len(chat); path != "/tool" {
					body["model"], body["messages"] = "agent", chat
				}
				m, err := post(ctx, path, body)
				if err != nil || m == nil {
					return out, err
				}
				switch chat, path, body = append(chat, m), "/chat/completions", (message{}); {
				case m["tool_calls"] != nil:
					path = "/tool"
				case m["role"] == "assistant":
					out.Transcript, err = eval.NewTranscript(chat[first:])
					return out, err
				}
			}
		}}, nil
	}})
}
`

// TestRealConversations has mocks play both sides of real runs. Each must come out with
// every message in its place, and replay with only its tools running.
func TestRealConversations(t *testing.T) {
	t.Parallel()
	const goodbye = "Goodbye."
	var (
		runs  [][]object
		cases []object
	)
	for i, row := range testkit.RealRows[struct{ Traj []object }](t, "tau-airline/runs.jsonl") {
		run := row.Traj[1:] // without the system prompt
		if run[len(run)-1]["role"] != "assistant" || run[len(run)-1]["tool_calls"] != nil {
			run = append(run, object{"role": "assistant", "content": goodbye}) // the originals leave the last message unanswered
		}
		runs = append(runs, run)
		cases = append(cases, object{"id": fmt.Sprint(i), "goal": fmt.Sprint("run ", i), "user": object{"max_turns": 100}, "rubric": object{"mustNotMention": "zebra"}})
	}
	user := judgefake.Serve(llm.Func(func(_ context.Context, req llm.Request) (llm.Reply, error) {
		var i int
		_, goal, _ := strings.Cut(req.System, "<goal>\n")
		_, err := fmt.Sscanf(goal, "run %d", &i)
		said := slices.DeleteFunc(slices.Clone(runs[i]), func(m object) bool { return m["role"] != "user" })[len(req.Messages)/2:]
		return llm.Reply{Text: string(must(json.Marshal(object{"message": said[0]["content"], "done": len(said) == 1})))}, err
	}))
	defer user.Close()
	var modelCalls, toolCalls atomic.Int64
	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var place struct {
			Run int `json:",string"`
			At  int
		}
		_ = json.NewDecoder(r.Body).Decode(&place)
		if r.URL.Path == "/tool" {
			toolCalls.Add(1)
		} else {
			modelCalls.Add(1)
		}
		_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": runs[place.Run][place.At]}}})
	}))
	defer agent.Close()

	p := newProject(t, files{
		"agent_test.go": replayingAgent, "policy.yaml": "concurrency: 16",
		"runs.json": string(must(json.Marshal(object{"simulator": "openai:user", "cases": cases}))),
	}).with("AGENT_URL="+agent.URL, "OPENAI_BASE_URL="+user.URL)
	wantAll := func() {
		var e struct {
			Suites []struct {
				Cases []struct{ Output eval.Output }
			}
		}
		testkit.Must(t, json.Unmarshal([]byte(p.reportText()), &e))
		for i, run := range runs {
			if diff := cmp.Diff(sayings(must(eval.NewTranscript(run))), sayings(e.Suites[0].Cases[i].Output.Transcript)); diff != "" {
				t.Errorf("run %d (-want +got):\n%s", i, diff)
			}
		}
	}
	p.goTest("-run=TestAgent", "-update").passes("100 of 100")
	wantAll()
	models, tools := modelCalls.Load(), toolCalls.Load()
	user.Close()
	p.goTest("-run=TestAgent").passes("100 of 100", " 0 live")
	if wantAll(); modelCalls.Load() != models || toolCalls.Load() != 2*tools || tools == 0 {
		t.Errorf("recording made %d model and %d tool calls, and with replay there were %d and %d", models, tools, modelCalls.Load(), toolCalls.Load())
	}
}

func sayings(t eval.Transcript) (list []string) {
	for _, m := range t {
		list = append(list, m.Role+": "+prompt.Describe(m))
	}
	return list
}

func TestSessionsUnderTheRaceDetector(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"cases/c.yaml": expandRanges(`simulator: openai:user
cases:
  - {id: c<1..16>, goal: g, user: {}, trials: 2, metadata: {do: fan-out}, rubric: {mustMention: [right]}}
`)})
	if !strings.Contains(p.exec("go", "env", "CGO_ENABLED").out, "1") {
		t.Skip("the race detector needs cgo")
	}
	user := judgefake.Serve(llm.Func(func(_ context.Context, req llm.Request) (llm.Reply, error) {
		return llm.Reply{Text: fmt.Sprintf(`{"message": "Turn %d.", "done": %v}`, len(req.Messages), len(req.Messages) == 5)}, nil
	}))
	defer user.Close()
	p = p.with("APP_SESSION=1", "OPENAI_BASE_URL="+user.URL).appModel(echo)
	p.write(files{"policy.yaml": "concurrency: 16"})
	p.goTest("-race", "-update").passes("384 live")
	p.goTest("-race").passes("384 replayed")
}
