package policy_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func results(passed int, others ...policy.Outcome) policy.Results {
	var r policy.Results
	for i, o := range append(slices.Repeat([]policy.Outcome{policy.Pass}, passed), others...) {
		r.Cases = append(r.Cases, policy.Result{ID: fmt.Sprint("c", i), Outcome: o})
	}
	return r
}

func failedGates(d policy.Decision) (names []string) {
	for _, g := range d.Gates {
		if !g.OK {
			names = append(names, g.Name)
		}
	}
	return names
}

func TestDecide(t *testing.T) {
	for name, test := range map[string]struct {
		results policy.Results
		want    []string
	}{
		"18 of 20":        {results(18, policy.Miss, policy.Miss), nil},
		"17 of 20":        {results(17, policy.Miss, policy.Miss, policy.Miss), []string{"pass_rate"}},
		"one invalid":     {results(19, policy.Invalid), []string{"invalid"}},
		"one critical":    {results(19, policy.Critical), []string{"critical"}},
		"one mechanical":  {results(19, policy.Mechanical), []string{"mechanical"}},
		"unknown outcome": {results(19, 99), []string{"invalid"}},
		"nothing":         {results(0), []string{"pass_rate", "min_cases"}},
		"none selected":   {policy.Results{Filtered: true}, []string{"pass_rate"}},
		"a problem":       {policy.Results{Cases: results(5).Cases, Problems: []string{"stopped"}}, []string{"complete"}},
	} {
		d := policy.Default().Decide(test.results)
		if got := failedGates(d); !slices.Equal(got, test.want) || d.Pass() != (test.want == nil) {
			t.Errorf("%s: failed gates are %v and Pass is %t, want %v", name, got, d.Pass(), test.want)
		}
	}
	if (policy.Decision{}).Pass() {
		t.Error("the zero Decision passes")
	}
}

func TestPassRateIsExact(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		total := rapid.IntRange(1, 2000).Draw(t, "total")
		perMille := rapid.IntRange(1, 1000).Draw(t, "bar")
		// Near the bar is where arithmetic goes wrong.
		passed := max(0, min(total, total*perMille/1000+rapid.IntRange(-1, 1).Draw(t, "offset")))
		p := policy.Default().Override(policy.Policy{PassRate: float64(perMille) / 1000})
		got := p.Decide(results(passed, slices.Repeat([]policy.Outcome{policy.Miss}, total-passed)...)).Pass()
		if want := big.NewRat(int64(passed), int64(total)).Cmp(big.NewRat(int64(perMille), 1000)) >= 0; got != want {
			t.Fatalf("%d of %d at %v: pass is %t", passed, total, p.PassRate, got)
		}
	})
}

func TestClassify(t *testing.T) {
	var (
		pass    = eval.Score{Verdict: eval.Pass}
		check   = eval.Score{Verdict: eval.Fail}
		judge   = eval.Score{Verdict: eval.Fail, Judged: true}
		skipped = eval.Score{Verdict: eval.Skipped}
		lenient = policy.Policy{MechanicalFailuresAreCritical: new(false)}
	)
	for name, test := range map[string]struct {
		over     policy.Policy
		critical bool
		scores   []eval.Score
		want     policy.Outcome
	}{
		"pass":                   {scores: []eval.Score{pass, pass}, want: policy.Pass},
		"no scores":              {want: policy.Invalid},
		"only reported":          {scores: []eval.Score{{Verdict: eval.Pass, Severity: eval.Report}}, want: policy.Invalid},
		"reported and invalid":   {scores: []eval.Score{pass, {Severity: eval.Report}}, want: policy.Pass},
		"invalid comes first":    {critical: true, scores: []eval.Score{check, {}}, want: policy.Invalid},
		"invalid is never soft":  {scores: []eval.Score{{Severity: eval.Miss}}, want: policy.Invalid},
		"critical case":          {critical: true, scores: []eval.Score{judge}, want: policy.Critical},
		"mechanical before miss": {scores: []eval.Score{judge, check}, want: policy.Mechanical},
		"switch off":             {over: lenient, scores: []eval.Score{check, skipped}, want: policy.Miss},
		"borderline":             {scores: []eval.Score{{Verdict: eval.Borderline, Judged: true}}, want: policy.Miss},
		"skipped for no reason":  {scores: []eval.Score{pass, skipped}, want: policy.Invalid},
	} {
		if got := policy.Default().Override(test.over).Classify(eval.Case{Critical: test.critical}, test.scores); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestValidate(t *testing.T) {
	testkit.Must(t, policy.Default().Validate())
	own := slices.Concat(policy.Default().Dimensions, []eval.Dimension{{Name: "brevity", Question: "Short?"}})
	for want, over := range map[string]policy.Policy{
		"pass_rate: 90":             {PassRate: 90},
		"pass_rate: NaN":            {PassRate: math.NaN()},
		"max_retries":               {MaxRetries: new(-1)},
		"score_range":               {ScoreRange: [2]float64{5, 1}},
		"min_dimension_score":       {MinDimensionScore: new(1.0)},
		`did you mean "grounding"?`: {GatingDimensions: []string{"groundng"}},
		"would never be rated":      {Dimensions: own},
		"is not built in":           {Dimensions: append(own[:5:5], eval.Dimension{Name: "wit"})},
		"is not a category":         {RequiredDimensions: map[eval.Category][]string{"neutral": nil}},
		"missing closing )":         {DeclinePatterns: []string{"(sorry"}},
		"matches a blank answer":    {DeclinePatterns: []string{"sorry|"}},
	} {
		testkit.ErrorContains(t, policy.Default().Override(over).Validate(), want)
	}
}

func ExamplePolicy_Decide() {
	decision := policy.Default().Decide(policy.Results{Cases: []policy.Result{
		{ID: "refund", Outcome: policy.Pass},
		{ID: "invoice", Outcome: policy.Miss},
	}})
	for _, gate := range decision.Gates {
		if !gate.OK {
			fmt.Println(gate.Name+":", gate.Reason)
		}
	}
	// Output: pass_rate: 1 of 2 passed: 50% is below the bar of 90%
}

func TestPartialPolicyHasTheDefaults(t *testing.T) {
	failed := []eval.Score{{Verdict: eval.Fail}}
	for _, p := range []policy.Policy{{}, {PassRate: 0.8}} {
		if got := p.Classify(eval.Case{}, failed); got != policy.Mechanical {
			t.Errorf("a failed check is %v, want mechanical", got)
		}
		if p.Decide(policy.Results{Cases: []policy.Result{{Outcome: policy.Miss}}}).Pass() {
			t.Error("0 of 1 passes")
		}
	}
}

func TestOverrideKeepsOtherFloorsAndBudgets(t *testing.T) {
	file := policy.Policy{Floors: policy.Floors{Segments: map[string]float64{"billing": 1}}, Budget: policy.Budget{Calls: new(5)}}
	got := file.Override(policy.Policy{Floors: policy.Floors{Tags: map[string]float64{"smoke": 1}}, Budget: policy.Budget{USD: new(2.0)}})
	if got.Floors.Segments["billing"] != 1 || got.Floors.Tags["smoke"] != 1 || got.Budget.Calls == nil || got.Budget.USD == nil {
		t.Errorf("got %+v and %+v", got.Floors, got.Budget)
	}
}
