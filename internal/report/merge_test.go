package report_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
)

// split deals the cases of whole among n shards.
func split(whole report.Suite, n int, owner func(i int) int) []report.Suite {
	shards := make([]report.Suite, n)
	for i := range shards {
		shards[i] = whole
		shards[i].Cases, shards[i].Shard = nil, &report.Shard{Index: i + 1, Count: n, Cases: len(whole.Cases), Digest: "same"}
	}
	for i, c := range whole.Cases {
		s := &shards[owner(i)]
		s.Cases = append(s.Cases, c)
	}
	return shards
}

// mergeSuites merges a report for each suite, and then any others. Their paths are 1.json, 2.json and so on.
func mergeSuites(suites []report.Suite, others ...*report.Report) *report.Report {
	var reports []*report.Report
	for _, s := range suites {
		reports = append(reports, reportOf(s))
	}
	reports = append(reports, others...)
	paths := make([]string, len(reports))
	for i := range paths {
		paths[i] = fmt.Sprint(i+1, ".json")
	}
	return report.Merge(reports, paths)
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		whole, n := anySuite(rt)(), rapid.IntRange(1, 4).Draw(rt, "shards")
		shards := split(whole, n, func(int) int { return rapid.IntRange(0, n-1).Draw(rt, "owner") })
		if got, want := asJSON(t, mergeSuites(rapid.Permutation(shards).Draw(rt, "order"))), asJSON(t, reportOf(whole)); got != want {
			rt.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func twoPassingShards() []report.Suite {
	return split(suiteOf(pass, pass, pass, pass), 2, func(i int) int { return i % 2 })
}

func TestMergeFailsShardsThatDoNotBelongTogether(t *testing.T) {
	for want, change := range map[string]func(a, b *report.Suite){
		"shard 1 of 2 is repeated, in 1.json and 2.json":     func(a, b *report.Suite) { *b = *a },
		"1 shard missing: 3/3":                               func(a, b *report.Suite) { a.Shard.Count, b.Shard.Count = 3, 3 },
		"1.json and 2.json differ in their number of shards": func(_, b *report.Suite) { b.Shard.Count = 3 },
		"differ in their dataset, baseline or filter":        func(_, b *report.Suite) { b.Shard.Digest = "other" },
		"differ in their policy":                             func(_, b *report.Suite) { b.Policy.PassRate = 0.1 },
		"differ in their judge":                              func(_, b *report.Suite) { b.Judge = "openai:a" },
		"differ in their mode":                               func(_, b *report.Suite) { b.Mode = "live" },
		"differ in their commit, abc and def":                func(a, b *report.Suite) { a.Shard.Commit, b.Shard.Commit = "abc", "def" },
		"differ in their commit, 123 and 456":                func(a, b *report.Suite) { a.Shard.CICommit, b.Shard.CICommit = "123", "456" },
		"hold 3 results for 3 of the suite's 4 cases":        func(_, b *report.Suite) { b.Cases = b.Cases[1:] },
		"hold 5 results for 4 of the suite's 4 cases":        func(a, b *report.Suite) { b.Cases = append(b.Cases, a.Cases[0]) },
		"2.json: the run was stopped":                        func(_, b *report.Suite) { b.Problems = []string{"the run was stopped"} },
		"2.json: no dataset":                                 func(_, b *report.Suite) { *b = *report.Unloaded("s", errors.New("no dataset")) },
		"1 shard missing: 2/2":                               func(_, b *report.Suite) { b.Dir = "another/package" },
	} {
		t.Run(want, func(t *testing.T) {
			shards := twoPassingShards()
			change(&shards[0], &shards[1])
			r := mergeSuites(shards)
			if r.Verdict != report.Fail {
				t.Errorf("got %s", r.Verdict)
			}
			testkit.Contains(t, strings.Join(r.Suites[0].Problems, "\n"), want)
		})
	}
}

func TestMergeAllowsHarmlessDifferences(t *testing.T) {
	for name, change := range map[string]func(a, b *report.Suite){
		"one recorded":            func(_, b *report.Suite) { b.Mode = "update" },
		"one knows no commit":     func(a, _ *report.Suite) { a.Shard.Commit = "abc" },
		"a filter left one empty": func(_, b *report.Suite) { b.Filtered, b.Cases = true, nil },
	} {
		shards := twoPassingShards()
		change(&shards[0], &shards[1])
		if r := mergeSuites(shards); r.Verdict != report.Pass || r.Suites[0].Filtered != shards[1].Filtered {
			t.Errorf("%s: got %s, with Filtered %v: %s", name, r.Verdict, r.Suites[0].Filtered, r.Reason)
		}
	}
}

func TestAnUnfinishedReportFailsTheRest(t *testing.T) {
	for want, r := range map[string]*report.Report{
		"s: 3.json is unfinished":        mergeSuites(twoPassingShards(), report.Unfinished()),
		"no_suite: 1.json is unfinished": mergeSuites(nil, report.Unfinished()),
		"b.json: the run has not ended":  report.Join([]*report.Report{reportOf(suiteOf(pass)), report.Unfinished()}, []string{"a.json", "b.json"}),
	} {
		if r.Verdict != report.Fail || !strings.HasPrefix(r.Reason, want) {
			t.Errorf("got %s: %s; want %s", r.Verdict, r.Reason, want)
		}
	}
}
