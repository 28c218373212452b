package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// The gate itself is the oracle: a run stops at the first case after which it would be
// red though every other case, in every shard, ended as well as it could.
func TestFailFastStopsJustWhenTheRunCannotPass(t *testing.T) {
	const (
		passes = "output: yes, evaluators: [{type: equals, value: yes, severity: miss}]"
		misses = "output: no, evaluators: [{type: equals, value: yes, severity: miss}]"
		judged = "category: positive, output: {answer: Refunds take 30 days., passages: [{id: p, text: Refunds take 30 days.}], citations: p}"
	)
	kinds := rapid.SampledFrom(slices.Concat(slices.Repeat([]string{passes, passes, misses, misses}, 3), []string{
		misses + ", known_failure: a bug", misses + ", known_failure: no", "label: pass, " + judged, "label: fail, " + judged,
		misses + ", critical: true", passes + ", known_failure: a bug",
	}))
	details := newSpool(t)
	testkit.Check(t, func(rt *rapid.T) {
		dataset, wanted := "judge: fake:offline\ncases:\n", map[string]bool{}
		for i, kind := range rapid.SliceOfN(kinds, 1, 30).Draw(rt, "cases") {
			dataset += fmt.Sprintf("- {id: c%d, input: How long do refunds take, %s}\n", i, kind)
			wanted[fmt.Sprint("c", i)] = rapid.IntRange(0, 4).Draw(rt, "wanted") < 4
		}
		bar := float64(rapid.IntRange(1, 20).Draw(rt, "twentieths")) / 20
		concurrency := rapid.SampledFrom([]int{1, 1, 4}).Draw(rt, "concurrency")
		shard := rapid.SampledFrom([]string{"", "", "1/2", "3/3"}).Draw(rt, "shard")
		byHost := rapid.Bool().Draw(rt, "the host filters, as go test does")
		variant := rapid.SampledFrom([]*report.Variant{nil, nil, {Name: "a"}, {Name: "b", Index: 1}}).Draw(rt, "variant")
		root := testkit.Files{"cases.yaml": dataset, "policy.yaml": fmt.Sprintf("pass_rate: %v\nconcurrency: %d", bar, concurrency)}.Dir(t)
		run := func(shard string, failFast bool) *report.Suite {
			p, err := plan.Load(settings.ForRun(settings.Flags{Mode: replay.Live, Shard: shard, FailFast: failFast}), root, settings.Code{Dataset: "cases.yaml"}, plan.Options{})
			testkit.Must(t, err)
			p.Variant = variant
			options := Options{Options: measure.Options{Spool: details, Command: func(string, bool) string { return "" }}}
			if byHost {
				options.Host = func(id string, measure func(string) *report.Case) bool { return !wanted[id] || measure(id) != nil }
			} else {
				options.Select = func(c *eval.Case) bool { return wanted[c.ID] }
			}
			return Run(t.Context(), p, options)
		}
		whole, share, fast := run("", false), run(shard, false), run(shard, true)

		stopped := len(fast.Cases) < len(share.Cases)
		if said := strings.Contains(fmt.Sprint(fast.Notes, fast.Problems), "failfast"); stopped && (!said || !fast.Verdict.Red()) {
			rt.Fatalf("it stopped, with the verdict %s and the notes %q", fast.Verdict, fast.Notes)
		}
		if !stopped && fast.Verdict != share.Verdict && !lost(whole, fast.Cases) {
			rt.Fatalf("it could still have passed: %s", fast.Reason)
		}
		if stopped && !lost(whole, fast.Cases) {
			rt.Fatalf("it stopped too soon, after %d cases", len(fast.Cases))
		}
		if n := len(fast.Cases); concurrency == 1 && !byHost && n > 1 && lost(whole, fast.Cases[:n-1]) {
			rt.Fatalf("it stopped too late, after %d cases", n)
		}
	})
}

// lost reports whether the cases that ran fail the whole suite, whatever the others do.
func lost(whole *report.Suite, ran []*report.Case) bool {
	best := whole.Results()
	for i, c := range best.Cases {
		if !slices.ContainsFunc(ran, func(r *report.Case) bool { return r.ID == c.ID }) {
			if best.Cases[i].Outcome = policy.Pass; c.KnownFailure {
				best.Cases[i].Outcome = policy.KnownFailure
			}
		}
	}
	return slices.ContainsFunc(whole.Policy.Decide(best).Gates, func(g policy.Gate) bool {
		return !g.OK && g.Name != "min_cases" && (g.Name != "pass_rate" || whole.Total > 0)
	})
}
