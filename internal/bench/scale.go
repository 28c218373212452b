package main

import (
	"path/filepath"
)

const talkativeFile = `package bench

import (
	"context"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/evaltest"
)

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func TestBench(t *testing.T) {
	kb, _ := strconv.Atoi(os.Getenv("KB"))
	evaltest.Run(t, evaltest.Suite{Dataset: "cases.jsonl", Target: func(_ context.Context, c eval.Case) (eval.Output, error) {
		return eval.Output{Answer: strings.Repeat(c.Input, kb*1000/len(c.Input))}, nil
	}})
}
`

// scale shows how time and memory grow with the number of cases, and with the size of outputs.
func (b *bench) scale() {
	row("", "10000 cases", "100000 cases", "ratio")
	judge := mockJudge(0)
	small, large := b.assay(10000, judge.URL), b.assay(100000, judge.URL)
	small.with("ASSAY_MODE=update").run()
	large.with("ASSAY_MODE=update").run()
	judge.Close()
	command := []string{b.command(), "run", "cases.jsonl", "--name=TestBench"}
	costs := b.medians(small, large, small.through(command...), large.through(command...))
	row("replay, test binary", costs[0], costs[1], costs[1].times(costs[0]))
	row("replay, assay run", costs[2], costs[3], costs[3].times(costs[2]))

	row("", "1 KB each", "50 KB each", "ratio")
	dir := b.module("talkative", talkativeFile)
	b.writeLines(filepath.Join(dir, "cases.jsonl"), 20000, func(s sample) any {
		return object{"id": s.ID, "input": s.Question, "evaluators": []object{{"type": "not_contains", "value": s.Forbidden}}}
	})
	talkative := job{dir: dir, args: []string{"./bench.test"}}
	talkative.through("go", "test", "-c").run()
	costs = b.medians(talkative.with("KB=1"), talkative.with("KB=50"))
	row("20000 outputs from a target", costs[0], costs[1], costs[1].times(costs[0]))
}
