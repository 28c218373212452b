package policy_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func repeat(n int, r policy.Result) []policy.Result { return slices.Repeat([]policy.Result{r}, n) }

func TestOptionalRules(t *testing.T) {
	var (
		pass, miss = policy.Result{Outcome: policy.Pass}, policy.Result{Outcome: policy.Miss}
		same       = policy.Result{Outcome: policy.Pass, Before: new(policy.Pass)}
		broke      = policy.Result{ID: "b", Outcome: policy.Miss, Before: new(policy.Pass)}
		fixed      = policy.Result{Outcome: policy.Pass, Before: new(policy.Miss)}
		labels     = slices.Concat(
			repeat(4, policy.Result{Outcome: policy.Pass, Label: eval.Good}), repeat(4, policy.Result{Outcome: policy.Pass, Label: eval.Bad}),
			repeat(1, policy.Result{Outcome: policy.Miss, Label: eval.Good}), repeat(1, policy.Result{Outcome: policy.Miss, Label: eval.Bad}))

		anyRegression = policy.Policy{FailOnRegression: policy.AnyRegression}
		significant   = policy.Policy{FailOnRegression: policy.SignificantRegression}
		billing       = policy.Policy{Floors: policy.Floors{Segments: map[string]float64{"billing": 1}}}
	)
	against := func(cases ...[]policy.Result) policy.Results {
		return policy.Results{Cases: slices.Concat(cases...), HasBaseline: true}
	}
	for _, test := range []struct {
		policy  policy.Policy
		results policy.Results
		gate    string
		ok      bool
		reason  string
	}{
		{billing, against(repeat(99, pass), repeat(1, policy.Result{Outcome: policy.Miss, Segment: "Billing"})), "floor.segment.billing", false, "0 of 1 passed"},
		{billing, against(repeat(1, pass)), "floor.segment.billing", false, "no case has the segment"},
		{billing, policy.Results{Cases: repeat(1, pass), Filtered: true}, "floor.segment.billing", true, "not applied"},
		{policy.Policy{Floors: policy.Floors{Tags: map[string]float64{"a": 0.5}}},
			against(repeat(1, policy.Result{Outcome: policy.Pass, Tags: []string{"b", "a"}}), repeat(5, miss)), "floor.tag.a", true, "1 of 1"},

		{anyRegression, against(repeat(1, broke), repeat(9, fixed)), "regression", false, "worse than the baseline, in b"},
		{anyRegression, against(repeat(1, same), repeat(1, miss)), "regression", true, "no change in 1 case"},
		{anyRegression, against(repeat(3, pass)), "regression", false, "no case is in the baseline"},
		{anyRegression, policy.Results{Cases: repeat(1, pass), Filtered: true}, "regression", false, "there is no baseline"},
		{significant, against(repeat(5, broke)), "regression", true, "within noise (p = 0.06)"},
		{significant, against(repeat(6, broke)), "regression", false, "worse beyond noise (p = 0.03)"},
		{significant, against(repeat(6, fixed)), "regression", true, "better beyond noise"},

		{policy.Policy{MinKappa: new(0.6)}, against(labels), "min_kappa", true, "kappa 0.6 meets"},
		{policy.Policy{MinKappa: new(0.61)}, against(labels), "min_kappa", false, "2 of 10 labels"},
		{policy.Policy{MinKappa: new(0.1)}, against(labels[:4]), "min_kappa", false, "undefined"},
		{policy.Policy{}, against(labels), "pass_rate", false, "set min_kappa"},
		{policy.Policy{}, against(labels, repeat(1, miss)), "pass_rate", false, "0 of 1 passed"},
		{policy.Policy{MinCases: 2}, against(labels, repeat(1, pass)), "min_cases", false, "1 case, against"},

		{policy.Policy{MinCaught: new(0.75)}, against(repeat(1, policy.Result{Outcome: policy.Pass, Mutants: 4, Caught: 3})), "min_caught", true, "3 of 4"},
		{policy.Policy{MinCaught: new(0.75)}, against(repeat(1, pass)), "min_caught", false, "no passing output"},
	} {
		t.Run(test.gate+" "+test.reason, func(t *testing.T) {
			gates := policy.Default().Override(test.policy).Decide(test.results).Gates
			i := slices.IndexFunc(gates, func(g policy.Gate) bool { return g.Name == test.gate })
			if i < 0 || gates[i].OK != test.ok {
				t.Fatalf("got %v, want %s to be %v", gates, test.gate, test.ok)
			}
			testkit.Contains(t, gates[i].Reason, test.reason)
		})
	}
}

// Each case has a chance of its own to pass, which is the same in both runs but for harm.
func TestRegressionAlarms(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	alarms := func(cases int, noise, harm float64) (regressions, changes float64) {
		const runs = 2000
		outcome := func(chance float64) policy.Outcome {
			return map[bool]policy.Outcome{true: policy.Pass, false: policy.Miss}[r.Float64() < chance]
		}
		results := policy.Results{Cases: make([]policy.Result, cases)}
		for range runs {
			for i := range results.Cases {
				chance := 1 - noise*r.Float64()
				results.Cases[i] = policy.Result{Before: new(outcome(chance)), Outcome: outcome(chance - harm)}
			}
			ch := results.Changes()
			if ch.Is(policy.SignificantRegression) {
				regressions += 1.0 / runs
			}
			if ch.Significant {
				changes += 1.0 / runs
			}
		}
		return regressions, changes
	}
	for _, cases := range []int{10, 50, 300} {
		for _, noise := range []float64{0.05, 0.3, 1} {
			regressions, changes := alarms(cases, noise, 0)
			if t.Logf("%d cases, noise %v: %.3f false regressions, %.3f false changes", cases, noise, regressions, changes); changes > 0.05 {
				t.Error("that is over 5%")
			}
		}
	}
	if found, _ := alarms(300, 0.1, 0.1); found < 0.95 {
		t.Errorf("a drop of ten points in 300 cases was found in only %.3f of runs", found)
	}
}

func ExampleResults_Changes() {
	results := policy.Results{HasBaseline: true, Cases: []policy.Result{
		{ID: "refund", Before: new(policy.Pass), Outcome: policy.Miss},
		{ID: "trial", Before: new(policy.Pass), Outcome: policy.Pass},
	}}
	fmt.Println(results.Changes())
	// Output: 1 broke and 0 fixed, of 2 cases: within noise (p = 1)
}
