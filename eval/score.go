package eval

import (
	"fmt"
	"slices"
)

// A Score is an evaluator's result. The zero Score is [Invalid], so build one with
// [Passed], [Failed] or [Scored], or set its Verdict.
type Score struct {
	// Name, Type, Weight and Required are copied from the evaluator by [Evaluator.Evaluate].
	Name     string   `json:"name"`
	Type     string   `json:"type,omitzero"`
	Weight   *float64 `json:"weight,omitzero"`
	Required bool     `json:"required,omitzero"`

	// Verdict says whether the output passed.
	Verdict Verdict `json:"verdict"`
	// Value runs from 0, the worst, to 1.
	Value float64 `json:"score"`
	// Reasoning explains the verdict in a line that a person can act on.
	Reasoning string `json:"reasoning"`
	// Hits and Misses list what was and was not satisfied.
	Hits   []string `json:"hits"`
	Misses []string `json:"misses"`
	// Children are the scores that were combined into this one.
	Children []Score `json:"evaluatorResults"`
	// Votes lists the votes cast, if the judge is a panel or is sampled several times.
	Votes []Vote `json:"votes,omitzero"`

	// Judged reports that the verdict depends on a model's opinion. A judged failure
	// is a miss, which lowers the pass rate; any other is mechanical, which by default
	// fails the run.
	Judged bool `json:"judged,omitzero"`
	// Severity, if set, overrides how a failure affects the run.
	Severity Severity `json:"severity,omitzero"`
	// WhatIf is set by a composite with judged children. It returns the score that the
	// composite would have if every judge gave its best score or, if best is false, its worst.
	WhatIf func(best bool) Score `json:"-"`
}

// A Vote is the result from one judge of a panel, or from one sample of a judge.
// Judge is the model's name.
type Vote struct {
	Judge   string  `json:"judge"`
	Verdict Verdict `json:"verdict"`
	Value   float64 `json:"score"`
}

// Passed returns a passing score of 1, with a formatted reason.
func Passed(format string, args ...any) Score {
	return Score{Verdict: Pass, Value: 1, Reasoning: fmt.Sprintf(format, args...)}
}

// Failed returns a failing score of 0, with a formatted reason.
func Failed(format string, args ...any) Score {
	return Score{Verdict: Fail, Reasoning: fmt.Sprintf(format, args...)}
}

// Scored returns a score whose verdict follows the default bands: 0.8 and up
// is [Pass], 0.6 and up is [Borderline], and the rest is [Fail]. A value outside
// 0 to 1 is [Invalid]; it is never clamped.
func Scored(value float64, format string, args ...any) Score {
	s := Score{Value: value, Reasoning: fmt.Sprintf(format, args...)}
	switch {
	case !inRange(value):
	case value >= 0.8:
		s.Verdict = Pass
	case value >= 0.6:
		s.Verdict = Borderline
	default:
		s.Verdict = Fail
	}
	return s
}

// inRange is false for NaN.
func inRange(value float64) bool { return value >= 0 && value <= 1 }

// A Verdict says whether an output passed an evaluator.
type Verdict int

// The verdicts. Only Pass passes a case.
const (
	Invalid    Verdict = iota // could not be measured
	Fail                      // measured, and failed
	Borderline                // measured, and close to passing
	Pass                      // measured, and passed
	Skipped                   // not run, because the case had already failed
)

var verdictNames = []string{"invalid", "fail", "borderline", "pass", "skipped"}

// String returns the verdict's name in lower case.
func (v Verdict) String() string {
	if v < 0 || int(v) >= len(verdictNames) {
		v = Invalid
	}
	return verdictNames[v]
}

// MarshalText returns the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText accepts a verdict's name in any letter case.
func (v *Verdict) UnmarshalText(text []byte) error {
	var name string
	err := oneOf(&name, text, verdictNames...)
	*v = max(Invalid, Verdict(slices.Index(verdictNames, name)))
	return err
}

// A Severity overrides what an evaluator's failure does to the run.
type Severity string

// The severities.
const (
	Critical Severity = "critical" // fails the run
	Miss     Severity = "miss"     // counts against the pass rate
	Report   Severity = "report"   // is reported, but never fails the case, even when invalid
)

// UnmarshalText accepts a severity in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	return oneOf(s, text, Critical, Miss, Report)
}
