package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// agentFile is an agent whose history grows by 1.7 KB a step, and a bot that only echoes its turns.
const agentFile = `package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/evaltest"
)

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func TestBench(t *testing.T) {
	evaltest.Run(t, evaltest.Suite{Dataset: "cases.yaml", Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
		steps, _ := strconv.Atoi(c.Metadata["steps"])
		var messages []map[string]string
		for i := range steps {
			if c.Metadata["same"] == "" || i == 0 {
				messages = append(messages, map[string]string{"role": "user", "content": strings.Repeat(fmt.Sprintf("result %04d. ", i), 130)})
			}
			body, _ := json.Marshal(map[string]any{"model": "agent", "messages": messages})
			req, _ := http.NewRequestWithContext(ctx, "POST", os.Getenv("OPENAI_BASE_URL")+"/chat/completions", bytes.NewReader(body))
			resp, err := http.DefaultClient.Do(req)
			if err != nil {
				return eval.Output{}, err
			}
			io.Copy(io.Discard, resp.Body)
			resp.Body.Close()
		}
		return eval.Output{Answer: "Done: " + c.Input}, nil
	}})
}
`

// agent shows how one long case grows with its steps.
func (b *bench) agent() {
	row("one case", "golden/", "recording", "replay")
	provider := mockProvider()
	defer provider.Close()
	dir := b.module("agent", agentFile)
	write(filepath.Join(dir, "policy.yaml"), "max_calls: 2000\n")
	replay := job{dir: dir, env: []string{"OPENAI_BASE_URL=" + provider.URL + "/v1"}, args: []string{"./bench.test"}}
	replay.through("go", "test", "-c").run()
	for _, size := range []struct{ label, keys string }{
		{"250 calls with a growing history", "metadata: {steps: 250}"},
		{"500 of them", "metadata: {steps: 500}"},
		{"one request 1000 times", "metadata: {steps: 1000, same: yes}"},
		{"2000 times", "metadata: {steps: 2000, same: yes}"},
		{"2000 scripted turns", "turns: [" + strings.Repeat("{input: Go on.},", 2000) + "]"},
		{"4000 of them", "turns: [" + strings.Repeat("{input: Go on.},", 4000) + "]"},
	} {
		write(filepath.Join(dir, "cases.yaml"), "- {id: long, rubric: {mustMention: [Done]}, "+size.keys+"}\n")
		costs := b.medians(replay.with("ASSAY_MODE=update").afresh("golden"), replay)
		stored := "-"
		if strings.Contains(size.keys, "steps") {
			stored = fmt.Sprintf("%.2f MB", megabytes(filepath.Join(dir, "golden")))
		}
		row(size.label, stored, costs[0], costs[1])
	}
}
