package main

import (
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/testkit"
	"example.com/assay/judge"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func TestProseHasTheSizeAskedFor(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		size := rapid.IntRange(0, 2000).Draw(rt, "size")
		got := prose(rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), size)
		if len(got) != size || strings.Trim(got, "abcdefghijklmnopqrstuvwxyz ,.") != "" {
			rt.Fatalf("got %q", got)
		}
	})
}

// A case that failed a check would skip its judge, and so flatter the figures.
func TestSamplesFollowTheSeedAndPassTheirChecks(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		seed, n := rapid.Uint64().Draw(rt, "seed"), rapid.IntRange(1, 4).Draw(rt, "cases")
		draw := func(seed uint64) []sample { return slices.Collect((&bench{seed: seed}).samples(n)) }
		samples := draw(seed)
		if len(samples) != n || !slices.Equal(samples, draw(seed)) || slices.Equal(samples, draw(seed+1)) {
			rt.Fatalf("got %d samples, or the seed does not decide them", len(samples))
		}
		for i, s := range samples {
			if len(s.Answer) != 400 || len(s.Context) != 1024 || !strings.Contains(s.Answer, s.Contains) || strings.Contains(s.Answer, s.Forbidden) || i > 0 && s.ID <= samples[i-1].ID {
				rt.Fatalf("got %+v", s)
			}
		}
	})
}

// The times of the formats compare only if their cases do.
func TestEveryFormatHoldsTheSameCases(t *testing.T) {
	const n = 3
	b, dir := &bench{seed: 1}, t.TempDir()
	var want [][]string
	for s := range b.samples(n) {
		want = append(want, []string{s.ID, s.Question, s.Answer, s.Context, "contains", "not_contains", "llm_judge"})
	}
	for name, write := range map[string]func(io.Writer){
		"a.jsonl": func(w io.Writer) { b.writeJSON(w, n, "", "\n", "\n") },
		"a.json":  func(w io.Writer) { b.writeJSON(w, n, "[", ",\n", "]") },
		"a.yaml":  func(w io.Writer) { b.writeYAML(w, n) },
		"a.csv":   func(w io.Writer) { b.writeDelimited(w, n, ',') },
		"a.tsv":   func(w io.Writer) { b.writeDelimited(w, n, '\t') },
		"a.xlsx":  func(w io.Writer) { b.writeWorkbook(w, n) },
	} {
		create(filepath.Join(dir, name), write)
		set, err := dataset.Load(dir, name, dataset.Options{Workbook: xlsx.Read})
		testkit.Must(t, err)
		var got [][]string
		for _, c := range set.Cases {
			c, err := c.Whole()
			testkit.Must(t, err)
			texts := []string{c.ID, c.Input, c.Output.Answer, c.Output.Passages[0].Text}
			for _, e := range c.Evaluators {
				texts = append(texts, e.Type)
			}
			got = append(got, texts)
		}
		// A table's cells lose the spaces at their ends.
		if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) })); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestMockJudgePasses(t *testing.T) {
	server := mockJudge(0)
	defer server.Close()
	model, err := llm.New(llm.Config{Model: "openai:mock-judge", BaseURL: server.URL})
	testkit.Must(t, err)
	if s := judge.Prompt("Is it supported?").Evaluate(judge.WithModel(t.Context(), model), eval.Case{}, eval.Output{Answer: "Yes."}); s.Verdict != eval.Pass {
		t.Errorf("got %v: %s", s.Verdict, s.Reasoning)
	}
}

func TestEveryTimedEvaluatorReachesAVerdict(t *testing.T) {
	in := (&bench{seed: 1}).newInput(2)
	c := eval.Case{Goal: "Finish.", Expected: "42", ExpectedPassages: in.ids}
	for _, timed := range in.evaluators() {
		out := eval.Output{Answer: timed.answer, Transcript: in.run, Passages: in.passages, LatencyMS: new(1.0), CostUSD: new(1.0)}
		if s := timed.e.Evaluate(judge.WithModel(t.Context(), judgefake.Reply(timed.reply)), c, out); s.Verdict == eval.Invalid {
			t.Errorf("%s: %s", timed.name, s.Reasoning)
		}
	}
}
