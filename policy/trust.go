package policy

import (
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report/stats"
)

// An Agreement is the confusion matrix of the judge's verdicts against people's labels.
type Agreement struct {
	// BothPass and BothFail count the outputs on which the judge and the label agree.
	BothPass int `json:"both_pass"`
	BothFail int `json:"both_fail"`
	// FalsePass counts the outputs that a person failed and the judge passed,
	// and FalseFail the reverse.
	FalsePass int `json:"false_pass"`
	FalseFail int `json:"false_fail"`
}

// Agreement compares the judge's verdicts with the dataset's labels and with people's
// blind verdicts, leaving out invalid cases.
func (r Results) Agreement() Agreement {
	var a Agreement
	for _, c := range r.Cases {
		label, agrees := c.Label, c.Outcome == Pass
		if label == "" && c.Overrulable {
			label, agrees = c.Blind, c.judgePassed() == (c.Blind == eval.Good)
		}
		switch {
		case label == "" || c.Outcome.known() == Invalid:
		case label == eval.Good && agrees:
			a.BothPass++
		case label == eval.Good:
			a.FalseFail++
		case agrees:
			a.BothFail++
		default:
			a.FalsePass++
		}
	}
	return a
}

// Kappa returns Cohen's kappa, or nil if it is undefined, as it is when every
// label and every verdict is the same.
func (a Agreement) Kappa() *float64 {
	return stats.Confusion{
		{Human: "pass", Judge: "pass"}: a.BothPass, {Human: "pass", Judge: "fail"}: a.FalseFail,
		{Human: "fail", Judge: "pass"}: a.FalsePass, {Human: "fail", Judge: "fail"}: a.BothFail,
	}.Agreement().Kappa
}

func (p Policy) minKappa(r Results) Gate {
	const name = "min_kappa"
	a := r.Agreement()
	kappa, bar := a.Kappa(), *p.MinKappa
	if kappa == nil {
		return r.undefined(name, "the judge's kappa is undefined; it needs cases labelled pass and cases labelled fail")
	}
	return Gate{name, *kappa >= bar, fmt.Sprintf("the judge disagrees with %d of %s: kappa %s %s the bar of %s",
		a.FalsePass+a.FalseFail, wording.Count(a.BothPass+a.BothFail+a.FalsePass+a.FalseFail, "label"),
		wording.Against(*kappa, bar), relation(*kappa, bar), wording.Number(bar))}
}

func (p Policy) minCaught(r Results) Gate {
	const name = "min_caught"
	var caught, mutants int
	for _, c := range r.Cases {
		caught, mutants = caught+c.Caught, mutants+c.Mutants
	}
	if mutants == 0 {
		return r.undefined(name, "no passing output could be mutated")
	}
	return rate(name, caught, mutants, "mutants were caught", *p.MinCaught)
}
