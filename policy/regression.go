package policy

import (
	"fmt"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report/stats"
)

// A Regression says which changes from the baseline count as getting worse.
type Regression string

// The kinds of regression.
const (
	// AnyRegression means that at least one case passed in the baseline and does not now.
	AnyRegression Regression = "any"
	// SignificantRegression means that more cases broke than were fixed, with a
	// p-value under 0.05.
	SignificantRegression Regression = "significant"
)

// UnmarshalText accepts a kind in any letter case.
func (r *Regression) UnmarshalText(text []byte) error {
	*r = Regression(strings.ToLower(strings.TrimSpace(string(text))))
	if *r != AnyRegression && *r != SignificantRegression {
		return fmt.Errorf("%q is not any or significant", text)
	}
	return nil
}

// Changes are the differences between a run and its baseline. Cases are matched by id.
type Changes struct {
	// Compared counts the cases that are in both.
	Compared int `json:"compared"`
	// Broke, Fixed and Added list the cases that stopped passing, that started
	// passing, and that are not in the baseline.
	Broke []string `json:"broke"`
	Fixed []string `json:"fixed"`
	Added []string `json:"added"`
	// Changed lists the cases whose answer differs, whatever their outcome. Answers counts
	// the cases whose answer is known on both sides.
	Changed []string `json:"changed"`
	Answers int      `json:"answers_compared"`
	// P is the p-value of McNemar's exact test, two-sided, on Broke and Fixed.
	P float64 `json:"p_value"`
	// Significant reports that P is under 0.05: the change, for better or worse, exceeds noise.
	Significant bool `json:"significant"`
}

// Changes compares each unlabelled case with the baseline. A known failure neither breaks nor is fixed.
func (r Results) Changes() Changes {
	var ch Changes
	for c := range r.ofApp() {
		if c.Before == nil {
			ch.Added = append(ch.Added, c.ID)
			continue
		}
		ch.Compared++
		if c.AnswerChanged != nil {
			if ch.Answers++; *c.AnswerChanged {
				ch.Changed = append(ch.Changed, c.ID)
			}
		}
		switch was, is := *c.Before == Pass || *c.Before == UnexpectedPass, c.Outcome == Pass; {
		case c.KnownFailure:
		case was && !is:
			ch.Broke = append(ch.Broke, c.ID)
		case is && !was:
			ch.Fixed = append(ch.Fixed, c.ID)
		}
	}
	ch.P = stats.McNemar(len(ch.Broke), len(ch.Fixed))
	ch.Significant = ch.P < stats.Alpha
	return ch
}

// Is reports whether the changes are a regression of the given kind.
func (ch Changes) Is(kind Regression) bool {
	if kind == SignificantRegression {
		return ch.Significant && len(ch.Broke) > len(ch.Fixed)
	}
	return len(ch.Broke) > 0
}

// String says how many outcomes and answers changed, and whether the outcomes' change exceeds noise.
func (ch Changes) String() string {
	answers := fmt.Sprintf("%d of %s changed", len(ch.Changed), wording.Count(ch.Answers, "answer"))
	switch moved := len(ch.Broke)+len(ch.Fixed) > 0; {
	case moved && len(ch.Changed) > 0:
		return ch.outcomes() + "; " + answers
	case moved:
		return ch.outcomes()
	case len(ch.Changed) > 0:
		return answers + "; no case broke or was fixed"
	case ch.Answers < ch.Compared:
		return fmt.Sprintf("no change in %s by outcome, but %s could not be compared", wording.Count(ch.Compared, "case"), wording.Count(ch.Compared-ch.Answers, "answer"))
	}
	return "no change in " + wording.Count(ch.Compared, "case")
}

func (ch Changes) outcomes() string {
	finding := "within noise"
	if ch.Is(SignificantRegression) {
		finding = "worse beyond noise"
	} else if ch.Significant {
		finding = "better beyond noise"
	}
	p := "p = " + wording.Against(ch.P, 0, stats.Alpha)
	if ch.P < 0.001 {
		p = "p < 0.001"
	}
	return fmt.Sprintf("%d broke and %d fixed, of %s: %s (%s)", len(ch.Broke), len(ch.Fixed), wording.Count(ch.Compared, "case"), finding, p)
}

func (p Policy) regression(r Results) Gate {
	const name = "regression"
	ch := r.Changes()
	_, couldBreak := r.count(func(c Result) bool { return c.Before != nil })
	switch {
	case r.Accepted:
		return Gate{name, true, "this run is the new baseline"}
	case !r.HasBaseline:
		return Gate{name, false, "there is no baseline to compare with; write one with go test -update-baseline, or assay baseline"}
	case couldBreak == 0:
		return r.undefined(name, "no case is in the baseline, known failures aside; write it again")
	case ch.Is(SignificantRegression):
		return Gate{name, false, "against the baseline, " + ch.String()}
	case ch.Is(p.FailOnRegression):
		return Gate{name, false, "worse than the baseline, in " + wording.Some(ch.Broke)}
	}
	return Gate{name, true, ch.String()}
}
