package report

import (
	"maps"
	"slices"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/policy"
)

// A Comparison is how a run differs from an earlier one.
type Comparison struct {
	policy.Changes
	Removed    []string `json:"removed"`
	Dimensions []Shift  `json:"dimensions"`
}

// A Shift is the change in a dimension's mean, over the cases that were rated both times.
type Shift struct {
	Name   string  `json:"name"`
	Cases  int     `json:"cases"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// Start begins a comparison with a suite that now has the given ids, by listing
// the cases that were removed. [Decide] completes it.
func (b Baseline) Start(ids []string) *Comparison {
	removed := maps.Clone(b)
	for _, id := range ids {
		delete(removed, id)
	}
	return &Comparison{Removed: text.SortedKeys(removed)}
}

func shifts(rated []Dimension, cases []*Case) (list []Shift) {
	for _, d := range rated {
		s := Shift{Name: d.Name}
		for _, c := range cases {
			if after, ok := c.Scores[d.Name]; ok && c.Before != nil {
				if before, ok := c.Before.Scores[d.Name]; ok {
					s.Cases, s.Before, s.After = s.Cases+1, s.Before+before, s.After+after
				}
			}
		}
		if n := float64(s.Cases); n > 0 {
			s.Before, s.After = s.Before/n, s.After/n
			list = append(list, s)
		}
	}
	return list
}

// A Contrast sets two runs of a suite side by side.
type Contrast struct {
	A Side `json:"a"`
	B Side `json:"b"`
	// Comparison is how B differs from A.
	*Comparison
}

// A Side is one run's quality, and what it cost.
type Side struct {
	Suite string `json:"suite"`
	Judge string `json:"judge,omitzero"`
	Rate
	// Unmeasured counts invalid cases, which compare as failures.
	Unmeasured int `json:"unmeasured"`
	// Complete reports that nothing kept the suite from running in full.
	Complete bool `json:"complete"`
	// These are the app's figures per case. Each is nil unless every case has a value.
	MeanLatencyMS *float64 `json:"mean_latency_ms"`
	P95LatencyMS  *float64 `json:"p95_latency_ms"`
	MeanCostUSD   *float64 `json:"mean_cost_usd"`
	// AppCalls and JudgeCalls count spent and replayed calls together.
	AppCalls   cost.Tally `json:"app_calls"`
	JudgeCalls cost.Tally `json:"judge_calls"`
}

// Compare compares b with a, as if a were its baseline.
func Compare(a, b *Suite) Contrast {
	baseline, now := a.baseline(), &Suite{Policy: b.Policy}
	var ids []string
	for _, c := range b.ofApp() {
		paired := *c
		paired.Before = baseline[c.ID]
		now.Cases, ids = append(now.Cases, &paired), append(ids, c.ID)
	}
	now.Baseline = baseline.Start(ids)
	return Contrast{a.side(), b.side(), Decide(*now).Baseline}
}

func (s *Suite) side() Side {
	side := Side{
		Suite: s.Name, Judge: s.Judge, Rate: s.Rate, Unmeasured: s.Unmeasured(), Complete: s.Complete(),
		AppCalls: s.Usage.App.Total(), JudgeCalls: s.Usage.Judge.Total(),
	}
	cases := s.ofApp()
	side.MeanCostUSD = Mean(cases, func(c *Case) *float64 { return c.CostUSD })
	if side.MeanLatencyMS = Mean(cases, func(c *Case) *float64 { return c.LatencyMS }); side.MeanLatencyMS != nil {
		latencies := make([]float64, len(cases))
		for i, c := range cases {
			latencies[i] = *c.LatencyMS
		}
		slices.Sort(latencies)
		side.P95LatencyMS = &latencies[(len(cases)*95+99)/100-1]
	}
	return side
}

// Mean averages an amount over items. It returns nil if there are none, or if any
// amount is nil.
func Mean[T any](items []T, amount func(T) *float64) *float64 {
	var mean *float64
	for i, item := range items {
		switch a := amount(item); {
		case a == nil:
			return nil
		case i == 0:
			mean = a
		default:
			mean = new(*mean + (*a-*mean)/float64(i+1))
		}
	}
	return mean
}
