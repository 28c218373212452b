package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/policy"
)

// Results returns what the policy decides on.
func (s *Suite) Results() policy.Results {
	r := policy.Results{
		Cases: make([]policy.Result, len(s.Cases)), Filtered: s.Filtered, Problems: s.Problems,
		Shard: s.Shard != nil, Compared: s.Variant.Exempt(), HasBaseline: s.Baseline != nil, Accepted: s.Accepted,
	}
	for i, c := range s.Cases {
		r.Cases[i] = c.result()
	}
	return r
}

// Decide returns s with the verdict and the figures that follow from its cases,
// its problems and its policy. It changes nothing that s points to.
func Decide(s Suite) *Suite {
	results := s.Results()
	var cases []*Case // those in the pass rate
	s.KnownFailures = nil
	for _, c := range s.ofApp() {
		if c.KnownFailure == "" {
			cases = append(cases, c)
		} else {
			s.KnownFailures = append(s.KnownFailures, c.ID)
		}
	}
	s.Rate, s.Failures, s.Usage = Rate{Total: len(cases)}, map[policy.Outcome]int{}, s.Setup
	for _, c := range cases {
		if o := c.Outcome(); o == policy.Pass {
			s.Passed++
		} else {
			s.Failures[o]++
		}
	}
	for _, c := range s.Cases {
		s.Usage = s.Usage.Plus(c.Usage)
	}
	s.Rate = s.complete()
	s.Dimensions = dimensions(s.Policy, cases)
	s.Categories = groups(cases, func(c *Case) []string { return []string{string(c.Category)} })
	s.Segments = groups(cases, func(c *Case) []string { return []string{c.Segment} })
	s.Tags = groups(cases, func(c *Case) []string { return c.Tags })
	s.PassAtK, s.PassHatK, s.Flaky = trials(cases)
	s.Agreement, s.Mutation = agreement(results.Agreement(), s.Cases), mutation(cases)
	sample := results.Sample()
	if s.Reviews, s.CorrectedRate, s.CorrectedInterval = reviews(s.Cases, sample), nil, nil; sample.N > 0 {
		s.CorrectedRate, s.CorrectedInterval = &sample.Rate, &sample.Interval
	}
	if s.Baseline != nil {
		s.Baseline = &Comparison{results.Changes(), s.Baseline.Removed, shifts(s.Dimensions, cases)}
	}

	decision := s.Policy.Decide(results)
	if s.Gates, s.Verdict = decision.Gates, Pass; s.Shard != nil || s.Ungated {
		s.Verdict = Partial
	}
	switch {
	case !decision.Pass():
		failed := s.Gates[slices.IndexFunc(s.Gates, func(g policy.Gate) bool { return !g.OK })]
		s.Verdict = Fail
		s.Reason, _, _ = strings.Cut(failed.Reason, "\n")
	case s.Variant.Exempt() && !s.Ungated:
		s.Reason = fmt.Sprintf("%d of %d passed; this variant is not gated", s.Passed, s.Total)
	case s.Shard != nil:
		s.Reason = "nothing blocks, but a shard is not a final verdict; assay merge gives that"
	case s.Ungated:
		s.Reason = fmt.Sprintf("%d of %d passed, but the first variant, which is gated, did not run", s.Passed, s.Total)
	case s.Total == 0 && s.Agreement != nil:
		s.Reason = fmt.Sprintf("the judge agrees with %d of %d labels", s.Agreement.N-len(s.Agreement.Disagreements), s.Agreement.N)
	default:
		s.Reason = fmt.Sprintf("%d of %d passed", s.Passed, s.Total)
	}
	return &s
}

// ofApp returns the cases that test the app, and not the judge.
func (s *Suite) ofApp() []*Case {
	return slices.DeleteFunc(slices.Clone(s.Cases), func(c *Case) bool { return c.Label != "" })
}

// Failed returns the unlabelled cases that did not pass, and the labelled cases
// whose outcome fails the run. It leaves out those that failed as they were known to,
// and all but the invalid of a variant that is only compared.
func (s *Suite) Failed() []*Case {
	return slices.DeleteFunc(slices.Clone(s.Cases), func(c *Case) bool {
		o := c.Outcome()
		return o == policy.Pass || o == policy.KnownFailure || (c.Label != "" || s.Variant.Exempt()) && !s.Variant.Blocks(o)
	})
}

// Unmeasured counts the invalid cases, labelled or not.
func (s *Suite) Unmeasured() (n int) {
	for _, c := range s.Cases {
		if c.Outcome() == policy.Invalid {
			n++
		}
	}
	return n
}

// Complete reports that nothing kept the suite from running in full.
func (s *Suite) Complete() bool { return len(s.Problems) == 0 && s.Shard == nil }

// Unselected reports whether a filter selected none of the suite's cases, so that
// it can be left out of the report. It is false for a shard, as the merge needs to
// know that the shard ran.
func (s *Suite) Unselected() bool { return len(s.Cases) == 0 && len(s.Problems) == 0 && s.Shard == nil }

// WithProblem returns a copy of s with the problem added, which fails it.
func (s *Suite) WithProblem(problem string) *Suite {
	failed := *s
	failed.Problems = append(slices.Clip(s.Problems), problem)
	return Decide(failed)
}

// Worse reports whether s did worse than other, another run of the same suite.
func (s *Suite) Worse(other *Suite) bool {
	if s.Verdict != other.Verdict {
		return s.Verdict.Red()
	}
	return s.PassRate < other.PassRate
}
