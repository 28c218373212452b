package render

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// firstCases is how many cases a card describes in one list. A link leads to the rest.
const firstCases = 5

// causes writes each rule that failed, and the cases that failed it.
func (s section) causes() {
	s.f(`<ul class="gates">`)
	shown := map[*report.Case]bool{}
	for _, g := range failedGates(s.Suite) {
		s.f(`<li><div class="rule"><code>%s</code><div>`, g.Name)
		for line := range strings.SplitSeq(g.Reason, "\n") {
			s.f(`<p class="cause text">%s</p>`, line)
		}
		s.f(`</div></div>`)
		cases, address := s.culprits(g.Name)
		slices.SortStableFunc(cases, func(a, b *report.Case) int { return cmp.Compare(s.rank(a), s.rank(b)) })
		fresh := where(cases[:min(len(cases), firstCases)], func(c *report.Case) bool { return !shown[c] })
		for _, c := range fresh {
			shown[c] = true
		}
		s.someCases(fresh, gistOf, len(cases), address)
		s.f(`</li>`)
	}
	s.f(`</ul>`)
}

// culprits returns the cases that count against the named rule, and the address that lists them.
func (s section) culprits(rule string) (cases []*report.Case, address string) {
	lists := s.listed()
	having := func(mark string) ([]*report.Case, string) {
		return where(s.Cases, func(c *report.Case) bool { return slices.Contains(marks(c, lists[c.ID]), mark) }), s.listing("show", mark)
	}
	lowersRate := func(c *report.Case) bool { return c.Outcome() != policy.Pass && c.Label == "" && c.KnownFailure == "" }
	if floor, ok := strings.CutPrefix(rule, "floor."); ok {
		kind, name, _ := strings.Cut(floor, ".")
		group := groupKey(kind, name)
		cases = where(s.Cases, func(c *report.Case) bool { return lowersRate(c) && slices.Contains(groupsOf(c), group) })
		return cases, s.listing("show", notPassing, "group", group)
	}
	switch rule {
	case "pass_rate", "min_corrected_rate":
		return where(s.Cases, lowersRate), s.listing("show", notPassing)
	case "regression":
		return having("broke")
	case "known_failure":
		return having(policy.UnexpectedPass.String())
	case "min_kappa":
		return having(judgeDisagrees)
	case "min_caught":
		return having(uncaughtMutant)
	}
	return having(rule) // the other rules about cases are named for an outcome
}

// gistOf returns a line on why a case counts against a rule.
func gistOf(c *report.Case) string {
	if i := slices.IndexFunc(c.Mutants, uncaught); i >= 0 && c.Reason == "" {
		return c.Mutants[i].Kind + " was not caught: " + c.Mutants[i].Change
	}
	return describe(c).gist()
}

// someCases describes some cases out of total, with a link to an address that lists them all.
func (s section) someCases(some []*report.Case, about func(*report.Case) string, total int, address string) {
	s.f(`<ul class="worst">`)
	for _, c := range some {
		s.f(`<li><span class="pill %s">%[1]s</span> `, c.Outcome().String())
		s.link(c.ID)
		s.f(`<p class="text">%s</p></li>`, wording.Clip(about(c), 200))
	}
	s.f(`</ul>`)
	if total > len(some) {
		s.f(`<a class="all" href="%s">See the %s</a>`, address, wording.Count(total, "case"))
	}
}
