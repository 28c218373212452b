package runner

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/internal/atomicfile"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/report"
	"example.com/assay/internal/spool"
	"example.com/assay/internal/testkit"
)

// drawDataset makes cases that end in every way, and feed every figure.
func drawDataset(t *rapid.T) string {
	const passage = "passages: [{id: p, text: Refunds take 30 days.}], citations: p"
	kinds := rapid.SampledFrom([]string{
		"category: positive, output: {answer: Refunds take 30 days., " + passage + "}",
		"category: positive, output: {answer: Refunds take 30 days., latency_ms: 0.1, " + passage + "}",
		"category: positive, output: {answer: Ask the moon., " + passage + "}",
		"category: positive, label: pass, output: {answer: Refunds take 30 days., " + passage + "}",
		"category: positive, label: fail, output: {answer: Ask the moon., " + passage + "}",
		"outputs: [yes, no, yes], trials: {pass: 2}, evaluators: [{type: equals, value: yes, severity: miss}]",
		"outputs: [no, no], evaluators: [{type: equals, value: yes, severity: miss}]",
	})
	blocking := rapid.SampledFrom([]string{"category: positive, output: No evidence.", "output: a, rubric: {mustMention: b}"})
	dataset := "judge: fake:offline\ncases:\n"
	for i, kind := range append(rapid.SliceOfN(kinds, 1, 25).Draw(t, "cases"), rapid.SliceOfN(blocking, 0, 1).Draw(t, "blocking")...) {
		dataset += fmt.Sprintf("- {id: c%d, input: How long do refunds take %[1]d, segment: s%d, tags: [t%d], %s}\n", i, i%3, i%2, kind)
	}
	return dataset
}

func TestAnyShardingMergesToTheWholeRun(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		settings := rapid.SliceOfDistinct(rapid.SampledFrom([]string{
			"pass_rate: 0.4", "min_cases: 5", "floors: {segments: {s0: 0.5}}", "fail_on_regression: any", "min_kappa: 0.5", "min_caught: 0.5",
		}), rapid.ID).Draw(rt, "policy")
		root := testkit.Files{
			"cases.yaml": drawDataset(rt), "policy.yaml": strings.Join(settings, "\n"),
			"baselines/cases.baseline.json": `{"version": 1, "cases": {"c0": {"outcome": "pass", "scores": {"tone": 2}}, "c1": {"outcome": "miss"}, "gone": {"outcome": "pass"}}}`,
		}.Dir(t)
		details, err := spool.New(root)
		testkit.Must(t, err)
		defer details.Close()
		run := func(shard string) *report.Report {
			s, err := Load(Config{Root: root, Dataset: "cases.yaml", Mode: fixture.Live, Shard: shard, Command: func(id string, _ bool) string { return id }})
			testkit.Must(t, err)
			return report.New([]*report.Suite{s.Run(t.Context(), details, func(id string, measure func(string) *report.Case) bool { return measure(id) != nil })})
		}

		count := rapid.IntRange(1, 9).Draw(rt, "shards")
		var paths []string
		var shards []*report.Report
		for _, i := range rapid.Permutation([]int{1, 2, 3, 4, 5, 6, 7, 8, 9}[:count]).Draw(rt, "order") {
			path := filepath.Join(root, fmt.Sprint(i, ".json"))
			testkit.Must(t, atomicfile.Write(path, run(fmt.Sprint(i, "/", count)).WriteJSON))
			r, err := report.Read(path, details)
			if testkit.Must(t, err); r.Verdict == report.Pass {
				rt.Fatal("a shard says that it passed")
			}
			paths, shards = append(paths, path), append(shards, r)
		}
		var whole, merged bytes.Buffer
		testkit.Must(t, run("").WriteJSON(&whole))
		testkit.Must(t, report.Merge(shards, paths).WriteJSON(&merged))
		if diff := cmp.Diff(whole.String(), merged.String()); diff != "" {
			rt.Fatalf("(-whole +merged)\n%s", diff)
		}
		if count > 1 && !report.Merge(shards[1:], paths[1:]).Verdict.Red() {
			rt.Fatal("it passes with a shard missing")
		}
	})
}

// Users' recordings of mutants depend on the hash, and long runs on its evenness.
func TestHashIsStableAndEven(t *testing.T) {
	if got := hashOf("plan-refund"); got != 0x3e1a610d11e64301 {
		t.Errorf("got %#x", got)
	}
	var sizes [16]int
	for i := range 16000 {
		sizes[hashOf(fmt.Sprintf("case-%06d", i))%16]++
	}
	if slices.Min(sizes[:]) < 900 || slices.Max(sizes[:]) > 1100 {
		t.Errorf("the shards have the sizes %v", sizes)
	}
}
