package main

import (
	"path/filepath"
)

// talkFile is a bot with a session, which asks its model once in each turn, with no wiring.
const talkFile = `package bench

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

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

type message struct{ Role, Content string }

func TestBench(t *testing.T) {
	evaltest.Run(t, evaltest.Suite{Dataset: "cases.yaml", Session: func(context.Context, eval.Case) (eval.Session, error) {
		var chat []message
		return eval.Session{
			State: func(context.Context) (any, error) { return map[string]int{"messages": len(chat)}, nil },
			Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
				chat = append(chat, message{"user", c.Input})
				body, _ := json.Marshal(map[string]any{"model": "bot", "messages": chat})
				req, _ := http.NewRequestWithContext(ctx, "POST", os.Getenv("OPENAI_BASE_URL")+"/chat/completions", bytes.NewReader(body))
				resp, err := http.DefaultClient.Do(req)
				if err != nil {
					return eval.Output{}, err
				}
				defer resp.Body.Close()
				var reply struct{ Choices [1]struct{ Message message } }
				err = json.NewDecoder(resp.Body).Decode(&reply)
				chat = append(chat, reply.Choices[0].Message)
				return eval.Output{Answer: reply.Choices[0].Message.Content}, err
			},
		}, nil
	}})
}
`

// talks times the replay of simulated conversations, beside that of as many single cases as they have turns.
func (b *bench) talks() {
	row("replay, test binary", "1000 talks of 10 turns", "10000 single cases", "ratio")
	provider, judge := mockProvider(), mockJudge(0)
	dir := b.module("talks", talkFile)
	write(filepath.Join(dir, "cases.yaml"), "simulator: openai:user\nevaluators: [{type: state, path: $.messages, value: 20}, {type: not_contains, value: FORBIDDEN}]\ncases: cases.jsonl\n")
	b.writeLines(filepath.Join(dir, "cases.jsonl"), 1000, func(s sample) any { return object{"id": s.ID, "goal": s.Question, "user": object{}} })
	talks := job{dir: dir, env: []string{"OPENAI_BASE_URL=" + provider.URL}, args: []string{"./bench.test"}}
	talks.through("go", "test", "-c").run()
	singles := b.assay(10000, judge.URL)
	talks.with("ASSAY_MODE=update").run()
	singles.with("ASSAY_MODE=update").run()
	provider.Close()
	judge.Close()
	costs := b.medians(talks, singles)
	row("", costs[0], costs[1], costs[0].times(costs[1]))
}
