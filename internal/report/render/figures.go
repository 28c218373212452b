package render

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// figures returns the tables that follow a suite's overview and its changes.
func figures(s *report.Suite) []table {
	return nonEmpty(
		dimensions(s), groups("category", s.Categories), groups("segment", s.Segments), groups("tag", s.Tags),
		trials(s), confusion(s.Agreement), mutants(s), usage(s))
}

func changes(name string, c *report.Comparison) (t table) {
	if c != nil {
		t.add(name, c.String())
		t.addCases("broke", c.Broke)
		t.addCases("fixed", c.Fixed)
		t.addCases("changed", c.Changed)
		t.addCases("added", c.Added)
		t.addIDs("removed", c.Removed)
	}
	return t
}

// sinceBaseline leaves out the cases that went unmeasured, as nobody knows whether they broke.
func sinceBaseline(s *report.Suite) table {
	if s.Baseline == nil || s.Unmeasured() == 0 {
		return changes("baseline", s.Baseline)
	}
	measured := s.Results()
	measured.Cases = slices.DeleteFunc(measured.Cases, func(c policy.Result) bool { return c.Outcome == policy.Invalid && c.Before != nil })
	c := &report.Comparison{Changes: measured.Changes(), Removed: s.Baseline.Removed}
	t := changes("baseline", c)
	if left := len(s.Cases) - len(measured.Cases); left > 0 && c.Compared == 0 {
		t.rows[0][1] = "not compared, as its cases went unmeasured"
	} else if left > 0 {
		t.rows[0][1] += fmt.Sprintf("; %d more went unmeasured", left)
	}
	return t
}

func dimensions(s *report.Suite) table {
	t := table{head: []string{"dimension", "role", "mean", "lowest", "below " + wording.Number(*s.Policy.MinDimensionScore)}}
	if s.Baseline != nil {
		t.head = append(t.head, "change")
	}
	for _, d := range s.Dimensions {
		row := []string{d.Name, "reported", fmt.Sprintf("%.2f", d.Mean), wording.Number(d.Min), outOf(d.Below, d.Rated)}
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
		t.add(wording.Clip(g.Name, 60), outOf(g.Passed, g.Total), wording.Percent(g.PassRate), interval(g.Rate))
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
			t.add(strconv.Itoa(i+1), wording.Percent(s.PassAtK[i]), wording.Percent(s.PassHatK[i]))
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
