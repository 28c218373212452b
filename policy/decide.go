package policy

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/text"
)

// Results is what one run of a suite found.
type Results struct {
	// Cases has an entry for every selected case.
	Cases []Result
	// Filtered reports that some of the suite's cases were not selected.
	Filtered bool
	// Problems says what kept the suite from running in full, such as a
	// dataset that did not load.
	Problems []string
}

// A Result is the outcome of one case.
type Result struct {
	ID      string
	Outcome Outcome
}

// A Decision is a suite's standing against each rule of a policy.
type Decision struct {
	Gates []Gate
}

// A Gate is the finding of one rule.
type Gate struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Reason string `json:"reason"`
}

// Pass reports whether the suite passes: it has gates, and all of them hold.
func (d Decision) Pass() bool {
	return len(d.Gates) > 0 && !slices.ContainsFunc(d.Gates, func(g Gate) bool { return !g.OK })
}

// Decide applies the policy to one suite. The gates come in the order in which
// their failures are best read: complete, invalid, critical, mechanical,
// pass_rate and min_cases.
func (p Policy) Decide(r Results) Decision {
	var ids [Pass + 1][]string
	for _, c := range r.Cases {
		ids[c.Outcome.known()] = append(ids[c.Outcome.known()], c.ID)
	}
	complete := Gate{"complete", true, "every selected case has a result"}
	if len(r.Problems) > 0 {
		complete = Gate{"complete", false, strings.Join(r.Problems, "\n")}
	}
	if !complete.OK && len(r.Cases) == 0 {
		return Decision{Gates: []Gate{complete}} // the other rules would only repeat it
	}
	return Decision{Gates: []Gate{
		complete,
		none(Invalid, ids[Invalid], "went unmeasured"),
		none(Critical, ids[Critical], "had a critical failure"),
		none(Mechanical, ids[Mechanical], "failed a deterministic check"),
		rate("pass_rate", len(ids[Pass]), len(r.Cases), p.PassRate),
		p.minCases(r),
	}}
}

// none is the gate that no case has the given outcome.
func none(o Outcome, ids []string, did string) Gate {
	if len(ids) == 0 {
		return Gate{o.String(), true, "no case " + did}
	}
	return Gate{o.String(), false, fmt.Sprintf("%s %s: %s", text.Count(len(ids), "case"), did, text.Some(ids))}
}

func rate(name string, passed, total int, bar float64) Gate {
	if total == 0 {
		return Gate{name, false, "no case ran"}
	}
	// One correctly rounded division, so 18/20 is the very float that 0.9 is.
	share := float64(passed) / float64(total)
	relation := "meets"
	if share < bar {
		relation = "is below"
	}
	got, want := text.Percents(share, bar)
	return Gate{name, share >= bar, fmt.Sprintf("%d of %d passed: %s %s the bar of %s", passed, total, got, relation, want)}
}

func (p Policy) minCases(r Results) Gate {
	if r.Filtered {
		return Gate{"min_cases", true, "not applied to a filtered run"}
	}
	return Gate{"min_cases", len(r.Cases) >= p.MinCases,
		fmt.Sprintf("%s, against a minimum of %d", text.Count(len(r.Cases), "case"), p.MinCases)}
}
