package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/report/stats"
	"example.com/assay/policy"
)

// complete works out the rate and its interval from the counts.
func (r Rate) complete() Rate {
	r.PassRate = float64(r.Passed) / float64(max(r.Total, 1))
	r.Interval = stats.Interval(r.Passed, r.Total)
	r.Interval = [2]float64{stats.Tidy(r.Interval[0]), stats.Tidy(r.Interval[1])}
	return r
}

func dimensions(p policy.Policy, cases []*Case) (list []Dimension) {
	for _, dimension := range p.Dimensions {
		d := Dimension{Name: dimension.Name, Gating: slices.Contains(p.GatingDimensions, dimension.Name)}
		sum := 0.0
		for _, c := range cases {
			rating, ok := c.Scores[d.Name]
			if !ok {
				continue
			}
			if d.Rated++; d.Rated == 1 || rating < d.Min {
				d.Min = rating
			}
			if sum += rating; rating < *p.MinDimensionScore {
				d.Below++
			}
		}
		if d.Rated > 0 {
			d.Mean = sum / float64(d.Rated)
			list = append(list, d)
		}
	}
	return list
}

// groups sums up the cases under each of their names, worst group first. Names
// match in any letter case, as they do for floors.
func groups(cases []*Case, names func(*Case) []string) []Group {
	var (
		list []Group
		last []*Case // the last case counted in each group, so that a repeated tag counts once
	)
	index := map[string]int{}
	for _, c := range cases {
		for _, name := range names(c) {
			if name == "" {
				continue
			}
			key := strings.ToLower(name)
			i, known := index[key]
			if !known {
				i, index[key] = len(list), len(list)
				list, last = append(list, Group{Name: name}), append(last, nil)
			}
			if last[i] == c {
				continue
			}
			last[i] = c
			if list[i].Total++; c.Outcome() == policy.Pass {
				list[i].Passed++
			}
		}
	}
	done := map[Rate]Rate{} // caches intervals, as many small groups have the same counts
	for i, g := range list {
		if _, ok := done[g.Rate]; !ok {
			done[g.Rate] = g.complete()
		}
		list[i].Rate = done[g.Rate]
	}
	slices.SortFunc(list, func(a, b Group) int { return cmp.Or(cmp.Compare(a.PassRate, b.PassRate), cmp.Compare(a.Name, b.Name)) })
	return list
}

// trials averages pass@k and pass^k over the cases that had several trials, for k
// up to the smallest number of trials. It also lists the flaky cases.
func trials(cases []*Case) (passAt, passHat []float64, flaky []string) {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return len(c.Trials) == 0 })
	if len(cases) == 0 {
		return nil, nil, nil
	}
	fewest := len(slices.MinFunc(cases, func(a, b *Case) int { return cmp.Compare(len(a.Trials), len(b.Trials)) }).Trials)
	passAt, passHat, flaky = make([]float64, fewest), make([]float64, fewest), []string{}
	for _, c := range cases {
		n, passed := len(c.Trials), c.TrialsPassed()
		for i := range fewest {
			passAt[i] += stats.PassAtK(n, passed, i+1)
			passHat[i] += stats.PassHatK(n, passed, i+1)
		}
		if c.flaky() {
			flaky = append(flaky, c.ID)
		}
	}
	for i := range fewest {
		passAt[i], passHat[i] = stats.Tidy(passAt[i]/float64(len(cases))), stats.Tidy(passHat[i]/float64(len(cases)))
	}
	return passAt, passHat, flaky
}

func agreement(table policy.Agreement, cases []*Case) *Agreement {
	if table == (policy.Agreement{}) && !slices.ContainsFunc(cases, func(c *Case) bool { return c.Label != "" }) {
		return nil
	}
	agreed := table.BothPass + table.BothFail
	a := &Agreement{N: agreed + table.FalsePass + table.FalseFail, Kappa: table.Kappa(), Confusion: table}
	a.Accuracy = stats.Ratio(float64(agreed), float64(a.N))
	a.FalsePassRate = stats.Ratio(float64(table.FalsePass), float64(table.FalsePass+table.BothFail))

	// False passes sort before false fails and, within each, the most confident come first.
	badness := func(c *Case) float64 {
		if c.Label == eval.Bad {
			return *c.JudgeScore + 1
		}
		return -*c.JudgeScore
	}
	wrong := slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return c.JudgeScore == nil || c.Verdict != eval.Fail })
	slices.SortStableFunc(wrong, func(a, b *Case) int { return cmp.Compare(badness(b), badness(a)) })
	for _, c := range wrong {
		a.Disagreements = append(a.Disagreements, c.ID)
	}
	for _, blind := range []eval.Label{eval.Bad, eval.Good} {
		for _, c := range cases {
			if r := c.Review; r != nil && c.Overrulable && r.Blind == blind && (r.Judged == policy.Pass) != (blind == eval.Good) {
				a.Disagreements = append(a.Disagreements, c.ID)
			}
		}
	}
	return a
}

func mutation(cases []*Case) *Mutation {
	var m Mutation
	for _, c := range cases {
		for _, mutant := range c.Mutants {
			switch mutant.Fate {
			case Caught:
				m.Caught++
			case Survived:
				m.Survived++
			default:
				m.Unmeasured++
			}
		}
	}
	if m.Total() == 0 {
		return nil
	}
	return &m
}
