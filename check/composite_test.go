package check_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// children makes an evaluator of each letter: P pass, B borderline, F fail and
// I invalid, in lower case if it is judged.
func children(letters string) (list []eval.Evaluator) {
	for i, letter := range letters {
		e := fixed(map[rune]float64{'P': 1, 'B': 0.7, 'F': 0, 'I': math.NaN()}[letter&^0x20]).Named(fmt.Sprint("c", i))
		if letter >= 'a' {
			e.Needs = eval.NeedsJudge
		}
		list = append(list, e)
	}
	return list
}

func TestThreshold(t *testing.T) {
	for _, test := range []struct {
		children  string
		threshold float64
		value     float64
		want      eval.Verdict
		reasoning string
	}{
		{"PPPP", 0.5, 1, eval.Pass, "4 of 4 passed: 1 meets the threshold of 0.5"},
		{"PPFF", 0.5, 0.5, eval.Pass, "2 of 4 passed: 0.5 meets the threshold of 0.5"},
		{"PFFF", 0.5, 0.25, eval.Fail, "1 of 4 passed: 0.25 is below the threshold of 0.5"},
		{"PBFF", 0.5, 0.5, eval.Pass, "2 of 4 passed: 0.5 meets the threshold of 0.5, counting 1 borderline"},
		{"BFFF", 0.5, 0.25, eval.Fail, "1 of 4 passed: 0.25 is below the threshold of 0.5"},
		{"FF", 0, 0, eval.Pass, "0 of 2 passed: 0 meets the threshold of 0"},
		{"PPPF", 1, 0.75, eval.Fail, "3 of 4 passed: 0.75 is below the threshold of 1"},
		{"PPPI", 0.5, 0, eval.Invalid, "c3: the score NaN is not between 0 and 1"},
	} {
		s := grade(check.Composite(check.Threshold(test.threshold), children(test.children)...), "")
		if s.Verdict != test.want || s.Value != test.value || s.Reasoning != test.reasoning || len(s.Children) != len(test.children) {
			t.Errorf("%s at %v: got %+v", test.children, test.threshold, s)
		}
	}
	s := grade(check.Composite(check.Threshold(0.5), children("PFB")...), "")
	if !slices.Equal(s.Hits, []string{"c0", "c2"}) || !slices.Equal(s.Misses, []string{"c1"}) {
		t.Errorf("hits are %v and misses %v", s.Hits, s.Misses)
	}
}

func TestWeightedAverage(t *testing.T) {
	if s := grade(check.Composite(check.Bar(0.7, check.WeightedAverage(nil)), children("BBB")...), ""); s.Verdict != eval.Pass || s.Value != 0.7 {
		t.Errorf("the mean of three 0.7s at 0.7: got %+v", s)
	}
	wantScore(t, grade(check.Composite(nil, fixed(0.7), fixed(0.8), fixed(0.9)), ""), eval.Pass)
	wantScore(t, grade(check.Composite(nil, fixed(0.7996)), ""), eval.Borderline, "0.7996")
	wantScore(t, grade(check.Composite(nil, fixed(1).WithWeight(4), fixed(0)), ""), eval.Pass, "is 0.8")
	wantScore(t, grade(check.Composite(check.WeightedAverage(map[string]float64{"c1": 3}), children("PF")...), ""), eval.Fail, "is 0.25")
	wantScore(t, grade(check.Composite(nil, fixed(1), fixed(math.NaN()).WithSeverity(eval.Report)), ""), eval.Pass)
}

func TestCompositeMistakes(t *testing.T) {
	for want, e := range map[string]eval.Evaluator{
		"no children":           check.Composite(check.Threshold(0.5)),
		"1.5 is not between":    check.Composite(check.Threshold(1.5), fixed(1)),
		"NaN is not between":    check.Composite(check.Threshold(math.NaN()), fixed(1)),
		"the weight is -1":      check.Composite(check.Threshold(1), fixed(1).WithWeight(-1)),
		"the weight of c0 is":   check.Composite(check.WeightedAverage(map[string]float64{"c0": -1}), children("PP")...),
		"every weight is 0":     check.Composite(nil, fixed(1).WithWeight(0)),
		`weights names "speed"`: check.Composite(check.WeightedAverage(map[string]float64{"speed": 1}), fixed(1)),
		"is empty":              check.Composite(nil, check.Composite(nil, check.Contains(""))),
		"put Bar around":        check.AtLeast(0, check.Composite(nil, fixed(1))),
	} {
		testkit.ErrorContains(t, e.Check(eval.Case{}), want)
	}
}

func TestClassOfAFailure(t *testing.T) {
	half := func(list ...eval.Evaluator) eval.Evaluator { return check.Composite(check.Threshold(0.5), list...) }
	each := func(list ...eval.Evaluator) eval.Evaluator { return check.Composite(check.Threshold(1), list...) }
	one := func(letter string) eval.Evaluator { return children(letter)[0] }
	lowest := check.Code(func(scores []eval.Score) (eval.Score, error) {
		return eval.Scored(min(scores[0].Value, scores[1].Value), "the lowest"), nil
	})
	for name, test := range map[string]struct {
		e    eval.Evaluator
		want policy.Outcome
	}{
		"a judge could have saved it":  {half(children("PFff")...), policy.Miss},
		"no judge could":               {half(children("FFFf")...), policy.Mechanical},
		"nested, and could":            {each(one("P"), half(children("Ff")...)), policy.Miss},
		"nested, and could not":        {each(one("f"), each(children("Fp")...)), policy.Mechanical},
		"a required check":             {half(one("p"), one("p"), one("F").Require()), policy.Mechanical},
		"a required judge":             {half(one("P"), one("P"), one("b").Require()), policy.Miss},
		"a required critical judge":    {half(one("P"), one("f").Require().WithSeverity(eval.Critical)), policy.Critical},
		"a critical child is outvoted": {half(one("P"), one("f").WithSeverity(eval.Critical)), policy.Pass},
		"a softened check":             {each(one("F").WithSeverity(eval.Miss)), policy.Miss},
		"negated, by checks":           {check.Not(half(children("Pp")...)), policy.Mechanical},
		"negated, by a judge":          {check.Not(half(children("Fp")...)), policy.Miss},
		"negated inside":               {each(check.Not(half(children("Fp")...))), policy.Miss},
		"code, a judge's fault":        {check.Composite(lowest, children("Pf")...), policy.Miss},
		"code, a check's fault":        {check.Composite(lowest, children("Ff")...), policy.Mechanical},
		"code that errs": {check.Composite(check.Code(func([]eval.Score) (eval.Score, error) {
			return eval.Passed(""), errors.New("broken")
		}), one("P")), policy.Invalid},
	} {
		if got := policy.Default().Classify(eval.Case{}, []eval.Score{grade(test.e, "")}); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestNothingTurnsInvalidIntoAPass(t *testing.T) {
	share := rapid.SampledFrom([]float64{0, 0.3, 0.5, 1})
	approve := check.Code(func([]eval.Score) (eval.Score, error) { return eval.Passed("always"), nil })
	testkit.Check(t, func(t *rapid.T) {
		e := children(rapid.SampledFrom([]string{"I", "i"}).Draw(t, "leaf"))[0]
		for range rapid.IntRange(1, 6).Draw(t, "depth") {
			switch rapid.IntRange(0, 3).Draw(t, "wrapper") {
			case 0:
				e = check.Not(e)
			case 1:
				e = check.AtLeast(share.Draw(t, "bar"), e)
			case 2:
				e = e.WithWeight(share.Draw(t, "weight")).WithSeverity(rapid.SampledFrom([]eval.Severity{"", eval.Miss, eval.Critical}).Draw(t, "severity"))
			default:
				siblings := children(rapid.StringMatching(`[PBFpbf]{1,4}`).Draw(t, "siblings"))
				agg := rapid.SampledFrom([]check.Aggregator{nil, check.Threshold(share.Draw(t, "threshold")), approve, check.Bar(0, approve)}).Draw(t, "aggregator")
				e = check.Composite(agg, slices.Insert(siblings, rapid.IntRange(0, len(siblings)).Draw(t, "at"), e)...)
			}
		}
		if s := grade(e, ""); policy.Default().Classify(eval.Case{}, []eval.Score{s}) != policy.Invalid {
			t.Fatalf("got %+v", s)
		}
	})
}

func ExampleComposite() {
	twoOfThree := check.Composite(check.Threshold(0.6),
		check.Contains("30 days").Require(),
		check.Length(check.Words, 0, 10),
		check.Latency(500))
	s := twoOfThree.Evaluate(context.Background(), eval.Case{}, eval.Output{Answer: "You have 30 days.", LatencyMS: new(820.0)})
	fmt.Println(s.Verdict, "-", s.Reasoning, s.Misses)
	// Output: pass - 2 of 3 passed: 0.67 meets the threshold of 0.6 [latency]
}
