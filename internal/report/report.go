// Package report holds the results of a run, and stores them as evaluation.json
// and as baselines. Every output format is rendered from the same [Report].
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/policy"
)

// version is the format version of evaluation.json, which users keep.
const version = 1

// A Verdict is the overall result of a run or a suite.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Partial    Verdict = "partial"    // nothing blocks, but it is a shard, or lacks the variant that is gated
	Incomplete Verdict = "incomplete" // the run has not ended, or was killed
)

// A Report is one run of one package.
type Report struct {
	Version int     `json:"version"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	// Grids compares the variants of each suite that has some.
	Grids  []Grid   `json:"variants,omitzero"`
	Suites []*Suite `json:"suites"`
}

// New returns the report on suites that have been decided. It passes if there
// are some and each of them does.
func New(suites []*Suite) *Report { return assemble(markUngated(suites)) }

// assemble is [New] for suites that are to stay as they are.
func assemble(suites []*Suite) *Report {
	r := &Report{Version: version, Verdict: Fail, Reason: "no suite ran", Grids: grids(suites), Suites: suites}
	if len(suites) == 0 {
		return r
	}
	worst := slices.MinFunc(suites, func(a, b *Suite) int { return cmp.Compare(a.Verdict.rank(), b.Verdict.rank()) })
	r.Verdict, r.Reason = worst.Verdict, worst.Name+": "+worst.Reason
	gated := slices.DeleteFunc(slices.Clone(suites), func(s *Suite) bool { return s.Variant.Exempt() })
	if r.Verdict == Pass && len(gated) > 1 {
		r.Reason = fmt.Sprintf("all %d suites passed", len(gated))
	}
	return r
}

// Unfinished returns the placeholder report that is stored while a run is in progress.
func Unfinished() *Report {
	return &Report{Version: version, Verdict: Incomplete, Reason: "the run has not ended, or it was killed, or it reached no suite"}
}

// Unloaded returns the result of a suite that could not run.
func Unloaded(name string, err error) *Suite {
	return Decide(Suite{Name: name, Policy: policy.Default(), Problems: []string{err.Error()}})
}

// rank orders verdicts from worst to best.
func (v Verdict) rank() int { return slices.Index([]Verdict{Partial, Pass}, v) }

// Red reports whether the verdict fails the run.
func (v Verdict) Red() bool { return v.rank() < 0 }

// A Suite is the result of one suite. [Decide] derives its verdict and
// figures from its cases, its problems and its policy.
type Suite struct {
	Name string `json:"name"`
	// Variant is nil for a suite that has none.
	Variant *Variant `json:"variant,omitzero"`
	// Ungated reports that it is a variant other than the first, in a report that lacks the first.
	Ungated bool `json:"ungated,omitzero"`
	// Dir is the folder of its package, from the repository's root.
	Dir string `json:"dir,omitzero"`
	// Root is where that folder is likely to be on this machine, if that is known.
	Root     string  `json:"-"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason"`
	Filtered bool    `json:"filtered"`
	Shard    *Shard  `json:"shard,omitzero"`
	// Rate leaves out labelled cases and known failures, as do the other figures about the app.
	Rate
	// CorrectedRate estimates the pass rate that people would give, from the judge's verdicts and
	// the random sample of labels. CorrectedInterval is its 95% interval. Both are nil with no sample.
	CorrectedRate     *float64    `json:"corrected_rate,omitzero"`
	CorrectedInterval *[2]float64 `json:"corrected_interval,omitzero"`
	// Failures counts the cases of each class of failure.
	Failures map[policy.Outcome]int `json:"failures"`
	Gates    []policy.Gate          `json:"gates"`

	// Problems says what kept the suite from running in full.
	Problems []string `json:"problems,omitzero"`
	// Notes are caveats to show with the verdict.
	Notes []string `json:"notes,omitzero"`

	Mode  string      `json:"mode,omitzero"`
	Judge string      `json:"judge,omitzero"`
	Usage cost.Ledger `json:"usage"`
	// Setup is the part of Usage that belongs to no case.
	Setup cost.Ledger `json:"setup_usage,omitzero"`
	// HasApp is false if only ready outputs were graded.
	HasApp bool `json:"has_app,omitzero"`
	// Unseen reports that the app may have made model calls that Usage does not count.
	Unseen  bool          `json:"unseen_calls,omitzero"`
	Traffic Traffic       `json:"other_traffic,omitzero"`
	Policy  policy.Policy `json:"policy"`
	// Record is the command that records what is missing, if anything is.
	Record string `json:"record,omitzero"`

	Dimensions []Dimension `json:"dimensions"`
	Categories []Group     `json:"categories"`
	Segments   []Group     `json:"segments"`
	Tags       []Group     `json:"tags,omitempty"`

	// PassAtK and PassHatK are the chances that any, and that all, of k trials pass,
	// for k from 1. Flaky lists the cases that had both passing and failing trials.
	PassAtK  []float64 `json:"pass_at_k,omitzero"`
	PassHatK []float64 `json:"pass_hat_k,omitzero"`
	Flaky    []string  `json:"flaky,omitzero"`

	Baseline *Comparison `json:"baseline,omitzero"`
	// Accepted reports that this run was written as the new baseline.
	Accepted  bool       `json:"accepted_as_baseline,omitzero"`
	Agreement *Agreement `json:"agreement,omitzero"`
	Mutation  *Mutation  `json:"mutation,omitzero"`
	// Reviews is nil unless people have given verdicts.
	Reviews *Reviews `json:"reviews,omitzero"`
	// KnownFailures lists the cases that are marked so, whatever their outcome. Rate leaves them out.
	KnownFailures []string `json:"known_failures,omitzero"`

	Cases []*Case `json:"cases"`
}

// Traffic counts by host the app's requests and connections that ran for real, not being recorded.
type Traffic map[string]int

// Plus returns the sum of two counts.
func (t Traffic) Plus(other Traffic) Traffic {
	if len(other) == 0 {
		return t
	}
	sum := maps.Clone(other)
	for host, n := range t {
		sum[host] += n
	}
	return sum
}

// A Dimension sums up the ratings of one dimension.
type Dimension struct {
	Name   string  `json:"name"`
	Gating bool    `json:"gating"`
	Rated  int     `json:"rated"`
	Below  int     `json:"below"` // ratings under the bar
	Mean   float64 `json:"mean"`
	Min    float64 `json:"min"`
}

// A Rate is the share of some cases that passed.
type Rate struct {
	Total    int     `json:"total"`
	Passed   int     `json:"passed"`
	PassRate float64 `json:"pass_rate"`
	// Interval is the 95% interval of PassRate.
	Interval [2]float64 `json:"pass_rate_interval"`
}

// A Group sums up the cases of one category, segment or tag.
type Group struct {
	Name string `json:"name"`
	Rate
}

// An Agreement measures the judge against the labelled cases and people's blind verdicts. An undefined figure is nil.
type Agreement struct {
	N        int      `json:"n"`
	Accuracy *float64 `json:"accuracy"`
	Kappa    *float64 `json:"kappa"`
	// FalsePassRate is the share of the outputs labelled fail that the judge passed.
	FalsePassRate *float64         `json:"false_pass_rate"`
	Confusion     policy.Agreement `json:"confusion"`
	// Disagreements lists the ids of the cases where the judge and the label differ, worst first.
	Disagreements []string `json:"disagreements"`
}

// A Mutation counts the suite's mutants.
type Mutation struct {
	Caught     int `json:"caught"`
	Survived   int `json:"survived"`
	Unmeasured int `json:"unmeasured"`
}

// Total returns the number of mutants.
func (m Mutation) Total() int { return m.Caught + m.Survived + m.Unmeasured }
