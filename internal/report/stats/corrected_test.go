package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/report/stats"
	"example.com/assay/internal/testkit"
)

// simulate draws 2,000 runs of 1,000 cases and labels the first few of each. It checks
// that the interval holds truth often enough, and beats that of the labels alone.
func simulate(t *testing.T, labels int, truth float64, draw func(*rand.Rand) (judge, people bool)) {
	const runs, cases = 2000, 1000
	r := rand.New(rand.NewPCG(1, 2))
	var held, judgeHeld, width, aloneWidth float64
	holds := func(interval [2]float64) float64 {
		if interval[0] <= truth && truth <= interval[1] {
			return 1.0 / runs
		}
		return 0
	}
	for range runs {
		strata := map[bool]*stats.Stratum{true: {}, false: {}}
		for i := range cases {
			if judge, people := draw(r); i < labels {
				strata[judge].Add(&people)
			} else {
				strata[judge].Add(nil)
			}
		}
		got, alone := stats.Correct(*strata[true], *strata[false], 0).Interval, stats.Interval(strata[true].Passed+strata[false].Passed, labels)
		if got[0] == got[1] {
			t.Fatalf("the interval is %v", got)
		}
		held, judgeHeld = held+holds(got), judgeHeld+holds(stats.Interval(strata[true].Cases, cases))
		width, aloneWidth = width+(got[1]-got[0])/runs, aloneWidth+(alone[1]-alone[0])/runs
	}
	t.Logf("held %.3f (the judge's own interval %.3f); width %.3f (the labels alone %.3f)", held, judgeHeld, width, aloneWidth)
	if held < 0.94 || width >= aloneWidth {
		t.Error("want it to hold at least 0.94, and to be narrower than the labels alone")
	}
}

func TestCorrectedIntervalOnNQ301(t *testing.T) {
	rows := testkit.RealRows[struct {
		Label string `json:"label"`
		GPT4  string `json:"gpt4"`
	}](t, "nq301/rows.jsonl")
	passed := 0
	for _, row := range rows {
		if row.Label == "pass" {
			passed++
		}
	}
	simulate(t, 100, float64(passed)/float64(len(rows)), func(r *rand.Rand) (judge, people bool) {
		row := rows[r.IntN(len(rows))]
		return row.GPT4 == "pass", row.Label == "pass"
	})
}

// The judge passes 83% of good answers and 13% of bad ones, as GPT-4 does on nq301.
func TestCorrectedIntervalAtAHighRateWithFewLabels(t *testing.T) {
	simulate(t, 30, 0.9, func(r *rand.Rand) (judge, people bool) {
		if r.Float64() < 0.9 {
			return r.Float64() < 0.83, true
		}
		return r.Float64() < 0.13, false
	})
}

func TestCorrect(t *testing.T) {
	got := stats.Correct(stats.Stratum{Cases: 700, Labelled: 70, Passed: 63}, stats.Stratum{Cases: 300, Labelled: 30, Passed: 6}, 0)
	a, b := 64.0/72, 7.0/32
	centre, reach := 0.7*a+0.3*b, 1.96*math.Sqrt(0.49*a*(1-a)/72+0.09*b*(1-b)/32+(a-b)*(a-b)*0.21/1000)
	if got.Rate != 0.69 || math.Abs(got.Interval[0]-(centre-reach)) > 1e-5 || math.Abs(got.Interval[1]-(centre+reach)) > 1e-5 {
		t.Errorf("got %v, want 0.69 and %v ± %v", got, centre, reach)
	}
	if got := stats.Correct(stats.Stratum{Cases: 9}, stats.Stratum{Cases: 1}, 0); got != nil {
		t.Errorf("with no label, got %v", got)
	}
}

func TestCorrectedRateLiesInAnIntervalWithWidth(t *testing.T) {
	stratum := func(rt *rapid.T, least int) (s stats.Stratum) {
		s.Cases = rapid.IntRange(least, 100_000).Draw(rt, "cases")
		s.Labelled = rapid.IntRange(least, s.Cases).Draw(rt, "labelled")
		s.Passed = rapid.IntRange(0, s.Labelled).Draw(rt, "passed")
		return s
	}
	testkit.Check(t, func(rt *rapid.T) {
		passed, failed, held := stratum(rt, 1), stratum(rt, 0), rapid.IntRange(0, 1000).Draw(rt, "held")
		got, most := stats.Correct(passed, failed, held), 1-float64(held)/float64(passed.Cases+failed.Cases+held)
		if lo, hi := got.Interval[0], got.Interval[1]; lo < 0 || lo > got.Rate || got.Rate > hi || hi > 1 || lo >= hi || got.Rate > most+1e-9 {
			rt.Fatalf("got %v, and at most %v can pass", got, most)
		}
	})
}
