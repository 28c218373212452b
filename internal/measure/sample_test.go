package measure_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/input/labels"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/stats"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// sampled returns 100 cases. A judge fails the first 30, and a check the last 5.
func sampled(t *testing.T) pass {
	harsh := eval.Evaluator{Needs: eval.NeedsJudge, Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
		if strings.HasPrefix(out.Answer, "terse") {
			return eval.Failed("too short"), nil
		}
		return eval.Passed("fine"), nil
	}}
	p := pass{root: t.TempDir()}
	p.code.Judge = llm.Config{Model: "fake:judge", Client: judgefake.Score(1)}
	p.code.Policy = policy.Policy{PassRate: 0.5, MinCorrectedRate: new(0.9)}
	p.code.Evaluators = []eval.Evaluator{harsh, check.NotContains("banned").WithSeverity(eval.Miss)}
	for i, answer := range slices.Concat(slices.Repeat([]string{"terse"}, 30), slices.Repeat([]string{"full"}, 65), slices.Repeat([]string{"banned"}, 5)) {
		p.code.Cases = append(p.code.Cases, eval.Case{ID: fmt.Sprint("c", i), Output: &eval.Output{Answer: answer}})
	}
	return p
}

func (p pass) label(t *testing.T, cases []*report.Case, verdict eval.Label, blind bool) {
	for _, c := range cases {
		texts, err := c.Texts()
		testkit.Must(t, err)
		_, err = labels.Store(p.root, "s", labels.Label{Case: c.ID, Digest: c.Digest, Checks: texts.JudgedChecks, Reviewer: "a", Verdict: verdict, Sample: blind})
		testkit.Must(t, err)
	}
}

func TestCorrectedRateRestsOnAnUnbrokenBlindSample(t *testing.T) {
	p := sampled(t)
	expect := func(verdict report.Verdict, reason string, sample int) *report.Suite {
		t.Helper()
		s := p.measure(t.Context(), t)
		if testkit.Contains(t, s.Reason, reason); s.Verdict != verdict || (s.CorrectedRate != nil) != (sample > 0) || sample > 0 && s.Reviews.Sample != sample {
			t.Fatalf("got %s (%s) and %+v, want a sample of %d", s.Verdict, s.Reason, s.Reviews, sample)
		}
		return s
	}
	order := expect(report.Fail, "needs 30 blind verdicts", 0).SampleOrder()
	if len(order) != 95 {
		t.Fatalf("the sample draws on %d cases, want all but those that a check fails", len(order))
	}

	p.label(t, order[50:], eval.Good, false)
	if s := expect(report.Fail, "and has 0", 0); s.Agreement != nil {
		t.Errorf("verdicts that a person chose gave the agreement %+v", s.Agreement)
	}
	p.label(t, order[:29], eval.Good, true)
	expect(report.Fail, "and has 29", 29)

	// The strata are the judge's, though people have now overruled most of its misses.
	p.label(t, order[29:40], eval.Good, true)
	s := expect(report.Pass, "passed", 40)
	missed := s.Agreement.Confusion.FalseFail
	want := stats.Correct(stats.Stratum{Cases: 65, Labelled: 40 - missed, Passed: 40 - missed}, stats.Stratum{Cases: 30, Labelled: missed, Passed: missed}, 5)
	if *s.CorrectedRate != 0.95 || *s.CorrectedInterval != want.Interval || s.Agreement.N != 40 || len(s.Agreement.Disagreements) != missed {
		t.Errorf("got %v, %v and %+v, want %v", *s.CorrectedRate, *s.CorrectedInterval, s.Agreement, want)
	}

	// Second thoughts overrule, and leave the sample as it was.
	p.label(t, order[:5], eval.Bad, false)
	if again := expect(report.Pass, "passed", 40); again.Passed != s.Passed-5 || *again.CorrectedRate != 0.95 {
		t.Errorf("%d passed, at a corrected rate of %v", again.Passed, *again.CorrectedRate)
	}

	// Shards add up to the same.
	var shards []*report.Report
	for i := range 3 {
		shard := *s
		shard.Shard = &report.Shard{Index: i + 1, Count: 3, Cases: 100}
		shard.Cases = slices.DeleteFunc(slices.Clone(s.Cases), func(c *report.Case) bool { return c.Index%3 != i })
		shards = append(shards, report.New([]*report.Suite{report.Decide(shard)}))
	}
	if merged := report.Merge(shards, []string{"1", "2", "3"}).Suites[0]; merged.Verdict != report.Pass || *merged.CorrectedInterval != want.Interval {
		t.Errorf("the merge gives %s and %v", merged.Reason, *merged.CorrectedInterval)
	}

	// The verdicts that outlive a change are on the answers that it spared, which are no random sample.
	p.code.Cases[order[10].Index].Output.Answer += " and changed"
	s = expect(report.Fail, "label "+order[10].ID, 10)
	p.label(t, s.SampleOrder()[10:11], eval.Good, true)
	expect(report.Pass, "passed", 40)

	p.label(t, s.SampleOrder()[20:30], eval.Bad, true)
	expect(report.Fail, "is below the bar of 90%", 40)
}

// Users' samples and labels depend on these.
func TestSampleOrderAndDigestsNeverChange(t *testing.T) {
	var got []string
	for _, c := range sampled(t).measure(t.Context(), t).SampleOrder()[:3] {
		got = append(got, c.ID+" "+c.Digest)
	}
	if want := []string{"c68 2e52d11bf7500b176d4f6efa", "c58 2e52d11bf7500b176d4f6efa", "c23 0c63e75d881e40ebc391956f"}; !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}
