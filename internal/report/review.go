package report

import (
	"slices"

	"example.com/assay/eval"
	"example.com/assay/policy"
)

// A Review is what people have said of a case, and what came of it.
type Review struct {
	// Judged is the outcome that the checks and judges gave, without people's verdicts.
	Judged policy.Outcome `json:"judged"`
	// Overruled is the verdict that the case has only because of people, if they changed it.
	Overruled eval.Label `json:"overruled,omitzero"`
	// Lapsed reports that every verdict was on an output that has since changed, or is a pass
	// from before a judged check that now fails it.
	Lapsed bool `json:"lapsed,omitzero"`
	// Disputed reports that reviewers disagree on a present output. Their fail then holds.
	Disputed bool `json:"disputed,omitzero"`
	// Blind is the verdict on the case from the random sample, if each of its outputs has one.
	Blind    eval.Label `json:"blind,omitzero"`
	Opinions []Opinion  `json:"opinions"`
}

// An Opinion is one reviewer's label.
type Opinion struct {
	Reviewer string `json:"reviewer"`
	// Verdict is empty if the reviewer left only a note or a correction.
	Verdict eval.Label `json:"verdict,omitzero"`
	Note    string     `json:"note,omitzero"`
	// Expected is a corrected expected answer that the dataset has not yet taken up.
	Expected string `json:"expected,omitzero"`
	// Digest is that of the output that it is about, and Lapsed says that it holds in no trial.
	Digest string `json:"digest"`
	Lapsed bool   `json:"lapsed,omitzero"`
	// Sample reports that it was given blind, in the random sample.
	Sample bool `json:"sample,omitzero"`
}

// Fails reports whether o fails a present output.
func (o Opinion) Fails() bool { return o.Verdict == eval.Bad && !o.Lapsed }

// Reviews sums up people's verdicts on a suite. Its lists hold the ids of cases.
type Reviews struct {
	// Cases counts the cases with a verdict on a present output.
	Cases           int      `json:"cases"`
	OverruledToPass []string `json:"overruled_to_pass"`
	OverruledToFail []string `json:"overruled_to_fail"`
	Lapsed          []string `json:"lapsed"`
	Disputed        []string `json:"disputed"`
	// Corrections lists the cases with a corrected expected answer that is not yet in the dataset.
	Corrections []string `json:"corrections"`
	// Sample counts the verdicts that the corrected rate rests on: those from the start of the sample's
	// order up to the first gap. Gaps lists the cases whose missing verdict keeps later ones from counting.
	Sample int      `json:"sample"`
	Gaps   []string `json:"sample_gaps"`
}

func reviews(cases []*Case, sample policy.Sample) *Reviews {
	if !slices.ContainsFunc(cases, func(c *Case) bool { return c.Review != nil }) {
		return nil
	}
	sum := &Reviews{Sample: sample.N, Gaps: sample.Gaps}
	for _, c := range cases {
		r := c.Review
		if r == nil {
			continue
		}
		if slices.ContainsFunc(r.Opinions, func(o Opinion) bool { return o.Verdict != "" && !o.Lapsed }) {
			sum.Cases++
		}
		for list, is := range map[*[]string]bool{
			&sum.OverruledToPass: r.Overruled == eval.Good,
			&sum.OverruledToFail: r.Overruled == eval.Bad,
			&sum.Lapsed:          r.Lapsed,
			&sum.Disputed:        r.Disputed,
			&sum.Corrections:     slices.ContainsFunc(r.Opinions, func(o Opinion) bool { return o.Expected != "" }),
		} {
			if is {
				*list = append(*list, c.ID)
			}
		}
	}
	return sum
}

// SampleOrder returns the cases that the random sample draws on, in the order in which to label them.
func (s *Suite) SampleOrder() []*Case {
	order := s.Results().SampleOrder()
	cases := make([]*Case, len(order))
	for i, at := range order {
		cases[i] = s.Cases[at]
	}
	return cases
}
