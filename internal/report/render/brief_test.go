package render_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func brief(w io.Writer, r *report.Report) error { return render.Console{}.Write(w, r, "e.json") }

func TestBriefOfAFailure(t *testing.T) {
	testkit.Golden(t, "brief", written(t, brief, reportOf(fullSuite())))
}

func TestAPlainPassTakesAFewLines(t *testing.T) {
	s := suiteOf(slices.Repeat([]policy.Outcome{policy.Pass}, 1000)...)
	for _, c := range s.Cases {
		c.Segment, c.Agent = c.ID, &report.AgentGrade{Verdict: "pass"}
		c.Mutants = []report.Mutant{{Kind: "swap", Fate: report.Survived}}
	}
	text := written(t, brief, reportOf(s))
	testkit.Contains(t, text, "1000 of 1000 passed", "95% interval 99.6% to 100%", "0% caught (0 of 1000)", "add -v")
	if n := strings.Count(text, "\n"); n > 7 {
		t.Errorf("it has %d lines:\n%s", n, text)
	}
}

func TestABriefPassKeepsEveryCaveat(t *testing.T) {
	s := suiteOf(policy.Pass, policy.Pass, policy.Miss, policy.KnownFailure)
	s.Filtered, s.HasApp, s.Unseen, s.Judge = true, true, true, "openai:a"
	s.Notes, s.Traffic = []string{"PASS_RATE overrides the policy"}, report.Traffic{"search.test": 2}
	s.Cases[0].Agent = &report.AgentGrade{Verdict: "pass", LeftOut: 9}
	s.Cases[0].Usage.Judge.Spent = cost.Tally{Calls: 2, Input: 900, Output: 40, USD: new(0.25)}
	s.Cases[1].Review = &report.Review{Lapsed: true}
	s.Cases[1].Mutants = []report.Mutant{{Kind: "swap", Fate: report.Unmeasured}}
	testkit.Contains(t, written(t, brief, reportOf(s)),
		"assay: PASS", "only the selected cases ran", "the app's own are unknown", "judge openai:a", "PASS_RATE overrides", "2 to search.test",
		"not shown the early messages of c0", "2 calls by the judge, with 900 tokens in and 40 out (cost: $0.25)", "1 lapsed", "1 unmeasured",
		"miss: c2 (s.yaml:3): it fell short", "known_failure: c3 (s.yaml:4): it fell short")
}

func TestABriefFailureCountsWhatItLeavesOut(t *testing.T) {
	s := suiteOf(append(slices.Repeat([]policy.Outcome{policy.Miss}, 100), policy.Critical)...)
	for _, c := range s.Cases {
		c.Reason += " of " + c.ID
	}
	text := written(t, brief, reportOf(s))
	testkit.Contains(t, text, "also failed  pass_rate: 0 of 101 passed", "critical: c100 (", "and 96 more failures")
	if n := strings.Count(text, "rerun:"); n != 5 {
		t.Errorf("it shows %d failures:\n%s", n, text)
	}
}

func TestAComparedVariantShowsWhatItSpent(t *testing.T) {
	first, other := suiteOf(policy.Pass), suiteOf(policy.Miss)
	first.Variant, other.Variant = &report.Variant{Of: "s", Name: "now"}, &report.Variant{Of: "s", Name: "big", Index: 1}
	other.Cases[0].Usage.App.Spent = cost.Tally{Calls: 3, USD: new(2.0)}
	for _, write := range []func(io.Writer, *report.Report) error{brief, render.Text} {
		testkit.Contains(t, written(t, write, reportOf(first, other)), "3 calls by the app (cost: $2.00)", "big against now", "1 broke")
	}
}
