package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/report"
)

// gated returns the job that runs n cases with two trials each, a segment and
// tags. No judge is asked, and a tenth of them miss.
func (b *bench) gated(name string, n int, policy string) job {
	dir, r := filepath.Join(b.dir, name), rand.New(rand.NewPCG(b.seed, 1))
	b.writeLines(filepath.Join(dir, "cases.jsonl"), n, func(s sample) any {
		second := s.Answer
		if r.IntN(10) == 0 {
			second = s.Question
		}
		return object{
			"id": s.ID, "input": s.Question, "outputs": []any{object{"answer": s.Answer, "passages": []string{s.Context}}, second},
			"segment": fmt.Sprint("segment-", r.IntN(50)), "tags": []string{fmt.Sprint("tag-", r.IntN(1000)), "all"},
			"evaluators": []object{{"type": "contains", "value": s.Contains, "severity": "miss"}},
		}
	})
	write(filepath.Join(dir, "policy.yaml"), "pass_rate: 0.5\n"+policy)
	return job{dir: dir, args: []string{b.command(), "run", "cases.jsonl"}}
}

// statistics times what intervals, trials, floors and a baseline add to a run.
func (b *bench) statistics() {
	const n = 100000
	plain := b.gated("plain", n, "")
	full := b.gated("full", n, "fail_on_regression: significant\nfloors: {segments: {segment-1: 0.5}, tags: {all: 0.5}}")
	full.with("ASSAY_UPDATE_BASELINE=1").run()
	r := rand.New(rand.NewPCG(b.seed, 2))
	b.writeLines(filepath.Join(full.dir, "labels.jsonl"), n, func(sample) any { return object{"human": r.IntN(5), "judge": 5 * r.Float64()} })
	path := filepath.Join(full.dir, ".assay", "evaluation.json")
	costs := b.medians(plain, full,
		full.through(b.command(), "compare", path, path),
		full.through(b.command(), "agree", "labels.jsonl", "--human=human", "--judge=judge"))
	for i, label := range []string{"assay run", "with a baseline and floors", "assay compare", "assay agree"} {
		row(fmt.Sprintf("%d cases, %s", n, label), costs[i])
	}

	// Every run computes intervals, so their cost can only be timed in this process.
	details := must(spool.New(""))
	defer details.Close()
	suite := must(report.Read(path, details)).Suites[0]
	start := time.Now()
	report.Decide(*suite)
	row("all figures and rules, in process", fmt.Sprintf("%.3f s", time.Since(start).Seconds()))
}
