package report_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/report"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

const (
	pass    = policy.Pass
	miss    = policy.Miss
	invalid = policy.Invalid
)

// suiteOf returns a suite that is not yet decided, with the cases c0, c1 and so on, and a bar of a half.
func suiteOf(outcomes ...policy.Outcome) report.Suite {
	s := report.Suite{Name: "s", Mode: "replay", Policy: policy.Default().Override(policy.Policy{PassRate: 0.5})}
	for i, o := range outcomes {
		c := &report.Case{Summary: report.Summary{ID: fmt.Sprint("c", i), Index: i}, Detail: &report.Detail{Input: "Why?"}}
		c.SetOutcome(o)
		s.Cases = append(s.Cases, c)
	}
	return s
}

// anySuite draws a function that builds equal suites, which share no memory.
func anySuite(rt *rapid.T) func() report.Suite {
	outcome := rapid.SampledFrom([]policy.Outcome{pass, pass, pass, pass, pass, miss, miss, policy.Mechanical, policy.Critical, invalid})
	outcomes := rapid.SliceOfN(outcome, 1, 6).Draw(rt, "outcomes")
	kinds := rapid.SliceOfN(rapid.IntRange(0, 3), len(outcomes), len(outcomes)).Draw(rt, "kinds")
	return func() report.Suite {
		s := suiteOf(outcomes...)
		s.Notes, s.Baseline = []string{"a note"}, &report.Comparison{Removed: []string{"gone"}}
		for i, c := range s.Cases {
			c.Usage.Judge.Spent = cost.Tally{Calls: 1, Input: i, USD: new(0.25)}
			switch kinds[i] {
			case 1:
				c.Label, c.JudgeScore = eval.Bad, new(float64(i)/8)
			case 2:
				c.Category, c.Tags, c.Scores = eval.Positive, []string{"b", "a"}, map[string]float64{"tone": float64(i%5 + 1)}
				c.Before = &report.Entry{Outcome: pass, Scores: map[string]float64{"tone": 3}}
			case 3:
				c.Trials, c.Mutants = []policy.Outcome{c.Outcome(), pass}, []report.Mutant{{Kind: "swap", Fate: report.Survived}}
			}
		}
		return s
	}
}

var withoutSpool = cmpopts.IgnoreUnexported(report.Case{})

func TestDecideChangesNothingThatItIsGiven(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		build := anySuite(rt)
		given := build()
		first := report.Decide(given)
		if diff := cmp.Diff(build(), given, withoutSpool); diff != "" {
			rt.Fatalf("(-before +after):\n%s", diff)
		}
		// A suite that is decided has maps and lists of its own, which deciding again must leave alone.
		before := fmt.Sprint(*first, *first.Baseline)
		other := *first
		other.Cases = suiteOf(invalid).Cases
		if report.Decide(other); fmt.Sprint(*first, *first.Baseline) != before {
			rt.Fatalf("it was %s, and is now %v", before, *first)
		}
	})
}

func TestVerdict(t *testing.T) {
	changed := func(s report.Suite, change func(*report.Suite)) report.Suite {
		change(&s)
		return s
	}
	shard := func(s *report.Suite) { s.Shard = &report.Shard{Index: 1, Count: 2} }
	for _, test := range []struct {
		suite report.Suite
		want  string
	}{
		{suiteOf(pass, miss), "pass: 1 of 2 passed"},
		{suiteOf(pass, miss, miss), "fail: 1 of 3 passed: 33.3% is below the bar of 50%"},
		{suiteOf(pass, pass, policy.Critical, invalid), "fail: 1 case went unmeasured: c3"},
		{suiteOf(), "fail: no case ran"},
		{changed(suiteOf(pass), func(s *report.Suite) { s.Problems = []string{"first\nsecond"} }), "fail: first"},
		{changed(suiteOf(miss), shard), "partial: nothing blocks"},
		{changed(suiteOf(policy.Mechanical), shard), "fail: 1 case failed a deterministic check"},
		{changed(suiteOf(pass, miss, miss), func(s *report.Suite) { s.Cases[1].Label, s.Cases[2].Label = eval.Bad, eval.Good }), "pass: 1 of 1 passed"},
	} {
		s := report.Decide(test.suite)
		testkit.Contains(t, fmt.Sprintf("%s: %s", s.Verdict, s.Reason), test.want)
		testkit.Lacks(t, s.Reason, "\n")
	}
}

func TestACaseThatContradictsItselfIsInvalid(t *testing.T) {
	for _, summary := range []report.Summary{
		{}, {Verdict: eval.Pass, Failure: new(miss)}, {Verdict: eval.Fail}, {Verdict: eval.Fail, Failure: new(pass)}, {Verdict: eval.Skipped},
	} {
		if got := (&report.Case{Summary: summary}).Outcome(); got != invalid {
			t.Errorf("%v with %v is %v", summary.Verdict, summary.Failure, got)
		}
	}
}

func TestReportTakesItsWorstSuite(t *testing.T) {
	for want, verdicts := range map[string][]report.Verdict{
		"fail: no suite ran":        nil,
		"pass: s0: why":             {report.Pass},
		"pass: all 2 suites passed": {report.Pass, report.Pass},
		"partial: s1: why":          {report.Pass, report.Partial},
		"fail: s1: why":             {report.Partial, report.Fail, report.Pass},
		"unheard of: s1: why":       {report.Pass, "unheard of"},
	} {
		var suites []*report.Suite
		for i, v := range verdicts {
			suites = append(suites, &report.Suite{Name: fmt.Sprint("s", i), Verdict: v, Reason: "why"})
		}
		r := report.New(suites)
		if got := fmt.Sprintf("%s: %s", r.Verdict, r.Reason); got != want || r.Verdict.Red() == (r.Verdict == report.Pass || r.Verdict == report.Partial) {
			t.Errorf("got %q with Red %v, want %q", got, r.Verdict.Red(), want)
		}
	}
}

func TestAProblemFailsACopy(t *testing.T) {
	s := report.Decide(suiteOf(pass))
	for _, failed := range []*report.Suite{s.WithProblem("no disk"), report.Unloaded("s", errors.New("no disk"))} {
		if failed.Verdict != report.Fail || failed.Reason != "no disk" || failed.Complete() || !failed.Worse(s) || s.Worse(failed) {
			t.Errorf("got %v: %s", failed.Verdict, failed.Reason)
		}
	}
	if s.Verdict != report.Pass || !s.Complete() {
		t.Errorf("the original became %v: %s", s.Verdict, s.Reason)
	}
}

func TestFigures(t *testing.T) {
	s := suiteOf(pass, miss, invalid)
	a, b, c := s.Cases[0], s.Cases[1], s.Cases[2]
	a.Tags, b.Tags = []string{"Smoke", "smoke", "billing"}, []string{"SMOKE"}
	a.Scores, b.Scores = map[string]float64{"grounding": 3, "tone": 5}, map[string]float64{"grounding": 2}
	a.Trials, b.Trials, c.Trials = []policy.Outcome{pass, pass, pass}, []policy.Outcome{pass, miss}, []policy.Outcome{pass, invalid}
	a.Mutants = []report.Mutant{{Fate: report.Caught}, {Fate: report.Caught}, {Fate: report.Survived}, {}}
	got := report.Decide(s)
	for name, pair := range map[string][2]any{
		"rate":       {report.Rate{Total: 3, Passed: 1, PassRate: 1.0 / 3}, got.Rate},
		"failures":   {map[policy.Outcome]int{miss: 1, invalid: 1}, got.Failures},
		"tags":       {[]report.Group{{"Smoke", report.Rate{Total: 2, Passed: 1, PassRate: 0.5}}, {"billing", report.Rate{Total: 1, Passed: 1, PassRate: 1}}}, got.Tags},
		"dimensions": {[]report.Dimension{{Name: "grounding", Gating: true, Rated: 2, Below: 1, Mean: 2.5, Min: 2}, {Name: "tone", Rated: 1, Mean: 5, Min: 5}}, got.Dimensions},
		"pass@k":     {[]float64{2.0 / 3, 1}, got.PassAtK},
		"pass^k":     {[]float64{2.0 / 3, 1.0 / 3}, got.PassHatK},
		"flaky":      {[]string{"c1"}, got.Flaky},
		"mutants":    {&report.Mutation{Caught: 2, Survived: 1, Unmeasured: 1}, got.Mutation},
	} {
		if diff := cmp.Diff(pair[0], pair[1], cmpopts.IgnoreFields(report.Rate{}, "Interval"), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDisagreementsComeWorstFirst(t *testing.T) {
	s := suiteOf(miss, miss, miss, miss, pass, pass)
	for i, score := range []float64{0.7, 0.1, 0.8, 1, 1, 0} {
		s.Cases[i].Label, s.Cases[i].JudgeScore = []eval.Label{eval.Good, eval.Good, eval.Bad, eval.Bad, eval.Good, eval.Bad}[i], &score
	}
	a := report.Decide(s).Agreement
	if !slices.Equal(a.Disagreements, []string{"c3", "c2", "c1", "c0"}) || a.N != 6 || *a.Accuracy != 2.0/6 || *a.FalsePassRate != 2.0/3 {
		t.Errorf("got %+v, with the accuracy %v and the false pass rate %v", a, *a.Accuracy, *a.FalsePassRate)
	}
}
