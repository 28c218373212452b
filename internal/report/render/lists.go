package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// A list is a section of a summary that describes individual cases.
type list struct {
	title   string
	entries []entry
	// rest has a sentence on each kind of case that is left out.
	rest []string
	// minor marks a list of cases that passed, which a format may fold away.
	minor bool
}

func (l list) asMinor() list {
	l.minor = true
	return l
}

// An entry is what there is to say about one case, and the command to run next.
type entry struct {
	*report.Case
	kind, text    string
	verb, command string
	// brief leaves out the case's conversation and command.
	brief bool
	// diff holds the answer before and after, as lines that are safe to print.
	diff []string
}

// lists returns a suite's non-empty lists, the most important first.
func lists(s *report.Suite) []list {
	all := slices.Concat(
		[]list{groupedFailures(s, manyAlike, maxEntries), knownFailures(s, maxEntries)},
		reviewLists(s, maxEntries),
		[]list{disagreements(s, maxRows/2), survivors(s, maxRows).asMinor(), grades(s).asMinor()})
	return slices.DeleteFunc(all, func(l list) bool { return len(l.entries)+len(l.rest) == 0 })
}

// listOf describes the first few of cases.
func listOf(title, noun string, few int, cases []*report.Case, describe func(*report.Case) entry) list {
	l := list{title: title}
	for _, c := range cases[:min(len(cases), few)] {
		l.entries = append(l.entries, describe(c))
	}
	if more := len(cases) - few; more > 0 {
		l.rest = []string{fmt.Sprintf("and %s, in evaluation.json", wording.Count(more, "more "+noun))}
	}
	return l
}

func where(cases []*report.Case, keep func(*report.Case) bool) (kept []*report.Case) {
	for _, c := range cases {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// describe returns the entry for a case: why it failed or, for a scenario that
// passed, the agent judge's grade.
func describe(c *report.Case) entry {
	e := entry{Case: c, kind: c.Outcome().String(), text: c.Reason + whyNotOverruled(c), verb: "rerun", command: c.Rerun}
	if c.Reason == "" && c.Agent != nil {
		e.text = "agent: " + wording.Clip(c.Agent.String(), 2000)
	}
	if c.Record != "" {
		e.verb, e.command = "record", c.Record
	}
	return e
}

// gist returns the first line of the entry that gives a cause.
func (e entry) gist() string {
	lines := strings.SplitN(e.text, "\n", 3)
	if e.Trials != nil { // with trials, the first line only counts them, so add the second
		return strings.Join(lines[:min(len(lines), 2)], " ")
	}
	return lines[0]
}

// failures lists the cases that did not pass, each with its own place in the dataset.
func failures(s *report.Suite) list { return groupedFailures(s, math.MaxInt, maxEntries) }

// groupedFailures is the first few failures, with one entry for a reason that at least alike cases share.
func groupedFailures(s *report.Suite, alike, few int) list {
	all := where(s.Failed(), func(c *report.Case) bool { return s.Mode != dryRun || c.Record == "" }) // a dry run lists unrecorded cases separately
	failed := where(all, func(c *report.Case) bool { return !c.Stopped })
	// Sort by outcome, worst first, and then put first the cases that did best in the baseline.
	slices.SortStableFunc(failed, func(a, b *report.Case) int {
		return cmp.Or(cmp.Compare(a.Outcome(), b.Outcome()), cmp.Compare(before(b), before(a)))
	})
	distinct, others := firstOfEachCause(failed, alike)
	l := listOf("Failures", "failure", few, distinct, func(c *report.Case) entry { return describeShared(c, others[c]) })
	if stopped := len(all) - len(failed); stopped > 0 {
		l.rest = append(l.rest, fmt.Sprintf("invalid: %s did not finish, because the run was stopped", wording.Count(stopped, "case")))
	}
	return l
}

// before returns a case's outcome in the baseline, or the worst if it is not there.
func before(c *report.Case) policy.Outcome { return cmp.Or(c.Before, new(report.Entry)).Outcome }

func grades(s *report.Suite) list {
	graded := where(s.Cases, func(c *report.Case) bool { return c.Agent != nil && c.Outcome() == policy.Pass && c.Label == "" })
	return listOf("Grades", "grade", maxEntries, graded, describe)
}

func disagreements(s *report.Suite, few int) list {
	if s.Agreement == nil {
		return list{}
	}
	tolerated := map[string]*report.Case{} // the others are among the failures
	for _, c := range where(s.Cases, func(c *report.Case) bool { return c.Label != "" && c.Outcome() == policy.Miss }) {
		tolerated[c.ID] = c
	}
	var cases []*report.Case
	for _, id := range s.Agreement.Disagreements {
		if c := tolerated[id]; c != nil {
			cases = append(cases, c)
		}
	}
	return listOf("Disagreements", "disagreement", few, cases, func(c *report.Case) entry {
		e := describe(c)
		e.kind = "disagreement"
		return e
	})
}

func uncaught(m report.Mutant) bool { return m.Fate != report.Caught }

func survivors(s *report.Suite, few int) list {
	cases := where(s.Cases, func(c *report.Case) bool { return slices.ContainsFunc(c.Mutants, uncaught) })
	return listOf("Mutants that were not caught", "such case", few, cases, func(c *report.Case) entry {
		var lines []string
		for _, m := range c.Mutants {
			switch m.Fate {
			case report.Caught:
			case report.Survived:
				lines = append(lines, fmt.Sprintf("%s survived: %s\n  catch it with %s", m.Kind, m.Change, m.Remedy))
			default:
				cause, _, _ := strings.Cut(m.Remedy, "\n")
				lines = append(lines, fmt.Sprintf("%s was not measured: %s", m.Kind, cause))
			}
		}
		return entry{Case: c, kind: "mutants", text: strings.Join(lines, "\n"), verb: "record", command: c.Record}
	})
}
