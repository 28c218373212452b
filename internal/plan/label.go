package plan

import (
	"errors"
	"fmt"
	"iter"

	"example.com/assay/eval"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// testsJudge reports whether c counts toward the judge's agreement with people,
// and not toward the app's pass rate.
func testsJudge(c *dataset.Case) bool { return c.Label != "" }

// casesOfApp yields the cases that count toward the pass rate.
func (s *Suite) casesOfApp() iter.Seq[*dataset.Case] {
	return func(yield func(*dataset.Case) bool) {
		for _, c := range s.Cases {
			if !testsJudge(c) && !yield(c) {
				return
			}
		}
	}
}

func validateLabel(c *dataset.Case) error {
	switch err := c.Label.UnmarshalText([]byte(c.Label)); {
	case err != nil, !testsJudge(c):
		return err
	case !c.Ready() || c.Outputs != nil:
		return errors.New("a label is a person's verdict on one ready output; give the case that output, or remove the label")
	case c.Trials.Count > 1:
		return errors.New("a labelled case tests the judge as it is set up, so it takes no trials; give the judge samples instead")
	}
	return nil
}

// ApplyLabel adjusts the result of a labelled case, so that it passes if the judge's verdict
// agrees with the label. It does not change the outcome of an unlabelled or invalid case.
func (c *Case) ApplyLabel(result *report.Case, scores []eval.Score) {
	if result.Label = c.Label; !testsJudge(c.Case) || result.Outcome() == policy.Invalid {
		return
	}
	lowest, reasons := 1.0, ""
	for _, s := range scores {
		if s.Verdict != eval.Skipped && s.Severity != eval.Report {
			lowest, reasons = min(lowest, s.Value), fmt.Sprintf("%s\n%s: %s", reasons, s.Name, s.Reasoning)
		}
	}
	passed, outcome := result.Outcome() == policy.Pass, policy.Miss
	if c.Critical {
		outcome = policy.Critical
	}
	switch result.JudgeScore = &lowest; {
	case passed == (c.Label == eval.Good):
		outcome, result.Reason = policy.Pass, ""
	case passed:
		result.Reason = "a false pass: it is labelled fail, and the judge passed it" + reasons
	default:
		result.Reason = "a false fail: it is labelled pass, and the judge failed it" + reasons
	}
	result.SetOutcome(outcome)
}
