package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/assay/internal/cost"
	"example.com/assay/policy"
)

// Results returns what the policy decides on.
func (s *Suite) Results() policy.Results {
	r := policy.Results{Filtered: s.Filtered, Problems: s.Problems, Cases: make([]policy.Result, len(s.Cases))}
	for i, c := range s.Cases {
		r.Cases[i] = policy.Result{ID: c.ID, Outcome: c.Outcome()}
	}
	return r
}

// Decide applies the suite's policy and works out its figures.
func (s *Suite) Decide() {
	decision := s.Policy.Decide(s.Results())
	s.Gates, s.Verdict = decision.Gates, Fail
	s.Total, s.Passed, s.Failures, s.Usage = len(s.Cases), 0, map[policy.Outcome]int{}, cost.Ledger{}
	for _, c := range s.Cases {
		if o := c.Outcome(); o == policy.Pass {
			s.Passed++
		} else {
			s.Failures[o]++
		}
		s.Usage = s.Usage.Plus(c.Usage)
	}
	s.PassRate = share(s.Passed, s.Total)
	if decision.Pass() {
		s.Verdict, s.Reason = Pass, fmt.Sprintf("%d of %d passed", s.Passed, s.Total)
	} else {
		failed := s.Gates[slices.IndexFunc(s.Gates, func(g policy.Gate) bool { return !g.OK })]
		s.Reason, _, _ = strings.Cut(failed.Reason, "\n")
	}
	s.Dimensions = s.dimensions()
	s.Categories = s.groups(func(c *Case) string { return string(c.Category) })
	s.Segments = s.groups(func(c *Case) string { return c.Segment })
}

// Problem records something that kept the suite from running in full, which fails it.
func (s *Suite) Problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
	s.Decide()
}

// Worse reports whether s did worse than other, another run of the same suite.
func (s *Suite) Worse(other *Suite) bool {
	if s.Verdict != other.Verdict {
		return s.Verdict != Pass
	}
	return s.PassRate < other.PassRate
}

func (s *Suite) dimensions() []Dimension {
	var stats []Dimension
	for _, dimension := range s.Policy.Dimensions {
		d := Dimension{Name: dimension.Name, Gating: slices.Contains(s.Policy.GatingDimensions, dimension.Name)}
		sum := 0.0
		for _, c := range s.Cases {
			rating, ok := c.Scores[d.Name]
			if !ok {
				continue
			}
			if d.Rated++; d.Rated == 1 || rating < d.Min {
				d.Min = rating
			}
			if sum += rating; rating < *s.Policy.MinDimensionScore {
				d.Below++
			}
		}
		if d.Rated > 0 {
			d.Mean = sum / float64(d.Rated)
			stats = append(stats, d)
		}
	}
	return stats
}

// groups sums up the cases that have a name, worst group first.
func (s *Suite) groups(name func(*Case) string) []Group {
	byName := map[string]Group{}
	for _, c := range s.Cases {
		g := byName[name(c)]
		g.Name, g.Total = name(c), g.Total+1
		if c.Outcome() == policy.Pass {
			g.Passed++
		}
		g.PassRate = share(g.Passed, g.Total)
		byName[g.Name] = g
	}
	delete(byName, "")
	return slices.SortedFunc(maps.Values(byName), func(a, b Group) int {
		return cmp.Or(cmp.Compare(a.PassRate, b.PassRate), cmp.Compare(a.Name, b.Name))
	})
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
