package runner

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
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
		rules := rapid.SliceOfDistinct(rapid.SampledFrom([]string{
			"pass_rate: 0.4", "min_cases: 5", "floors: {segments: {s0: 0.5}}", "fail_on_regression: any", "min_kappa: 0.5", "min_caught: 0.5",
		}), rapid.ID).Draw(rt, "policy")
		root := testkit.Files{
			"cases.yaml": drawDataset(rt), "policy.yaml": strings.Join(rules, "\n"),
			"baselines/cases.baseline.json": `{"version": 1, "cases": {"c0": {"outcome": "pass", "scores": {"tone": 2}}, "c1": {"outcome": "miss"}, "gone": {"outcome": "pass"}}}`,
		}.Dir(t)
		details := newSpool(t)
		run := func(shard string) *report.Report {
			result := runSuite(t, settings.Flags{Mode: replay.Live, Shard: shard}, root, settings.Code{Dataset: "cases.yaml"}, details)
			return report.New([]*report.Suite{result})
		}

		count := rapid.IntRange(1, 9).Draw(rt, "shards")
		var paths []string
		var shards []*report.Report
		for _, i := range rapid.Permutation([]int{1, 2, 3, 4, 5, 6, 7, 8, 9}[:count]).Draw(rt, "order") {
			path := filepath.Join(root, fmt.Sprint(i, ".json"))
			testkit.Must(t, disk.Write(path, run(fmt.Sprint(i, "/", count)).WriteJSON))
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
