package policy

import (
	"fmt"
	"slices"

	"example.com/assay/eval"
)

// An Outcome is how a case ended. Outcomes are ordered from worst to best, and
// the zero Outcome is [Invalid].
type Outcome int

// The four failures, the two outcomes of a case that is marked as a known failure, and a pass.
const (
	Invalid        Outcome = iota // something was not measured
	Critical                      // a critical case or evaluator failed
	Mechanical                    // a deterministic check failed
	UnexpectedPass                // it is marked as a known failure, and passed
	Miss                          // a judge scored it below the bar, or the failure's severity is miss
	KnownFailure                  // it is marked as a known failure, and failed
	Pass
)

var outcomeNames = []string{"invalid", "critical", "mechanical", "unexpected_pass", "miss", "known_failure", "pass"}

// Blocks reports whether one case with this outcome fails the run.
func (o Outcome) Blocks() bool { return o.known() < Miss }

// String returns the outcome's name in lower case.
func (o Outcome) String() string { return outcomeNames[o.known()] }

func (o Outcome) known() Outcome {
	if o < Invalid || o > Pass {
		return Invalid
	}
	return o
}

// MarshalText returns the outcome's name.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText accepts an outcome's name.
func (o *Outcome) UnmarshalText(text []byte) error {
	i := slices.Index(outcomeNames, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not one of %v", text, outcomeNames)
	}
	*o = Outcome(i)
	return nil
}

// Classify returns the outcome of case c, given the scores of its top-level evaluators:
// the worst failure among them, ignoring those of severity [eval.Report]. A case passes
// only if at least one score remains and all of them pass.
func (p Policy) Classify(c eval.Case, scores []eval.Score) Outcome {
	outcome, measured, skipped := Pass, false, false
	for _, s := range scores {
		switch {
		case s.Severity == eval.Report:
		case s.Verdict == eval.Skipped:
			skipped = true
		default:
			outcome, measured = min(outcome, p.classify(c, s)), true
		}
	}
	if !measured || skipped && outcome == Pass {
		return Invalid
	}
	return outcome
}

func (p Policy) classify(c eval.Case, s eval.Score) Outcome {
	switch {
	case s.Verdict == eval.Pass:
		return Pass
	case s.Verdict != eval.Fail && s.Verdict != eval.Borderline:
		return Invalid
	case c.Critical || s.Severity == eval.Critical:
		return Critical
	case s.Judged || s.Severity == eval.Miss || p.MechanicalFailuresAreCritical != nil && !*p.MechanicalFailuresAreCritical:
		return Miss
	}
	return Mechanical
}
