// Package view shows a report: as text, Markdown, HTML, JUnit and CSV.
//
// What a summary says is written once, as tables and lists of plain text. Each
// format lays those out, and makes the text in them safe by its own rules.
package view

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// How much a summary lists. evaluation.json has the rest.
const (
	maxEntries = 50
	maxRows    = 20
)

// A table with no head has a name and a value in each row.
type table struct {
	head []string
	rows [][]string
	// cases holds the ids that a row lists, by its name.
	cases map[string][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// addIDs adds a row that names some cases, if there are any.
func (t *table) addIDs(name string, ids []string) {
	list := text.Clip(strings.Join(ids[:min(len(ids), maxEntries)], ", "), 3000)
	if more := len(ids) - maxEntries; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	if len(ids) > 0 {
		t.add(name, list)
	}
}

// addCases is addIDs for cases that are in the report, and so can be linked to.
func (t *table) addCases(name string, ids []string) {
	if t.addIDs(name, ids); t.cases == nil {
		t.cases = map[string][]string{}
	}
	t.cases[name] = ids
}

// figures returns the tables that follow a suite's overview.
func figures(s *report.Suite) []table {
	return nonEmpty(
		changes("baseline", s.Baseline), dimensions(s),
		groups("category", s.Categories), groups("segment", s.Segments), groups("tag", s.Tags),
		trials(s), confusion(s.Agreement), mutants(s), usage(s))
}

func nonEmpty(tables ...table) []table {
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 })
}

func overview(s *report.Suite) (t table) {
	if s.Total > 0 {
		got, bar := text.Percents(s.PassRate, s.Policy.PassRate)
		t.add("pass rate", fmt.Sprintf("%s (%s); the bar is %s", got, tally(s), bar))
		t.add("95% interval", interval(s.Rate))
	}
	var failed []string
	for _, g := range failedGates(s) {
		failed = append(failed, g.Name)
	}
	t.addIDs("failed gates", failed)
	t.rows = append(t.rows, circumstances(s).rows...)
	return t
}

func failedGates(s *report.Suite) []policy.Gate {
	return slices.DeleteFunc(slices.Clone(s.Gates), func(g policy.Gate) bool { return g.OK })
}

// title tells apart suites of one name in several packages.
func title(r *report.Report, s *report.Suite) string {
	name := s.Name
	if slices.ContainsFunc(r.Suites, func(other *report.Suite) bool { return other.Dir != s.Dir }) {
		name = path.Join(s.Dir, name)
	}
	if s.Shard != nil {
		name += ", " + s.Shard.String()
	}
	return name
}

// circumstances are what a reader needs in order to weigh the pass rate.
func circumstances(s *report.Suite) (t table) {
	if s.Shard != nil {
		t.add("shard", "this is not a final verdict: assay merge applies the rules that need the whole suite")
	}
	if s.Filtered {
		t.add("filtered", "only the selected cases ran, so this is no verdict on the whole suite")
	}
	t.addCases("flaky", s.Flaky)
	if s.Judge != "" {
		t.add("judge", s.Judge)
	}
	if a := s.Agreement; a != nil {
		t.add("agreement", fmt.Sprintf("%s with %s, kappa %s; false passes %s",
			percent(a.Accuracy), text.Count(a.N, "label"), figure(a.Kappa, 2), percent(a.FalsePassRate)))
	}
	if m := s.Mutation; m != nil {
		t.add("mutants", fmt.Sprintf("%s caught (%d of %d)", text.Percent(float64(m.Caught)/float64(m.Total())), m.Caught, m.Total()))
	}
	t.add("calls", fmt.Sprintf("%d replayed, %d live (mode %s)", s.Usage.Both().Replayed.Calls, s.Usage.Both().Spent.Calls, s.Mode))
	for _, note := range s.Notes {
		t.add("note", note)
	}
	return t
}

// tally counts the suite's outcomes, as in "17 of 20, 1 invalid, 2 miss".
func tally(s *report.Suite) string {
	parts := []string{outOf(s.Passed, s.Total)}
	for o := range policy.Pass {
		if n := s.Failures[o]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, o))
		}
	}
	return strings.Join(parts, ", ")
}

func changes(name string, c *report.Comparison) (t table) {
	if c != nil {
		t.add(name, c.String())
		t.addCases("broke", c.Broke)
		t.addCases("fixed", c.Fixed)
		t.addCases("added", c.Added)
		t.addIDs("removed", c.Removed)
	}
	return t
}

func dimensions(s *report.Suite) table {
	t := table{head: []string{"dimension", "role", "mean", "lowest", "below " + text.Number(*s.Policy.MinDimensionScore)}}
	if s.Baseline != nil {
		t.head = append(t.head, "change")
	}
	for _, d := range s.Dimensions {
		row := []string{d.Name, "reported", fmt.Sprintf("%.2f", d.Mean), text.Number(d.Min), outOf(d.Below, d.Rated)}
		if d.Gating {
			row[1] = "gating"
		}
		if s.Baseline != nil {
			row = append(row, "new")
			if i := slices.IndexFunc(s.Baseline.Dimensions, func(shift report.Shift) bool { return shift.Name == d.Name }); i >= 0 {
				row[len(row)-1] = shifted(s.Baseline.Dimensions[i])
			}
		}
		t.add(row...)
	}
	return t
}

func shifted(s report.Shift) string {
	if s.After == s.Before {
		return "none"
	}
	return fmt.Sprintf("%+.2f", s.After-s.Before)
}

func groups(kind string, list []report.Group) table {
	t := table{head: []string{kind, "passed", "rate", "95% interval"}}
	for _, g := range list[:min(len(list), maxRows)] {
		t.add(text.Clip(g.Name, 60), outOf(g.Passed, g.Total), text.Percent(g.PassRate), interval(g.Rate))
	}
	if more := len(list) - maxRows; more > 0 {
		t.add(fmt.Sprintf("and %d no worse", more))
	}
	return t
}

func trials(s *report.Suite) table {
	t := table{head: []string{"trials (k)", "any passes (pass@k)", "all pass (pass^k)"}}
	for i := range s.PassAtK {
		if i < maxRows/2 || i == len(s.PassAtK)-1 {
			t.add(strconv.Itoa(i+1), text.Percent(s.PassAtK[i]), text.Percent(s.PassHatK[i]))
		}
	}
	return t
}

func confusion(a *report.Agreement) table {
	t := table{head: []string{"labelled", "judge passed", "judge failed"}}
	if a != nil {
		t.add("pass", strconv.Itoa(a.Confusion.BothPass), strconv.Itoa(a.Confusion.FalseFail))
		t.add("fail", strconv.Itoa(a.Confusion.FalsePass), strconv.Itoa(a.Confusion.BothFail))
	}
	return t
}

func mutants(s *report.Suite) table {
	t := table{head: []string{"mutant", "caught", "survived", "unmeasured"}}
	var kinds []string
	counts := map[report.Mutant]int{}
	for _, c := range s.Cases {
		for _, m := range c.Mutants {
			if counts[report.Mutant{Kind: m.Kind, Fate: m.Fate}]++; !slices.Contains(kinds, m.Kind) {
				kinds = append(kinds, m.Kind)
			}
		}
	}
	slices.Sort(kinds)
	for _, kind := range kinds {
		count := func(fate report.Fate) string { return strconv.Itoa(counts[report.Mutant{Kind: kind, Fate: fate}]) }
		t.add(kind, count(report.Caught), count(report.Survived), count(report.Unmeasured))
	}
	return t
}
