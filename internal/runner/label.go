package runner

import (
	"errors"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

func validateLabel(c *dataset.Case) error {
	switch err := c.Label.UnmarshalText([]byte(c.Label)); {
	case c.Label == "":
		return err
	case !c.Ready() || c.Outputs != nil:
		return errors.New("a label is a person's verdict on one ready output; give the case that output, or remove the label")
	case c.Trials.Count > 1:
		return errors.New("a labelled case tests the judge as it is set up, so it takes no trials; give the judge samples instead")
	}
	return nil
}

// holdToLabel turns the judge's verdict on a labelled case into whether it
// agrees, and returns that outcome and its reason.
func holdToLabel(result *report.Case, m measurement) (policy.Outcome, string) {
	lowest, reasons := 1.0, ""
	for _, s := range m.scores {
		if s.Verdict != eval.Skipped && s.Severity != eval.Report {
			lowest, reasons = min(lowest, s.Value), fmt.Sprintf("%s\n%s: %s", reasons, s.Name, s.Reasoning)
		}
	}
	result.JudgeScore = &lowest
	passed, outcome := m.outcome == policy.Pass, policy.Miss
	if result.Critical {
		outcome = policy.Critical
	}
	switch {
	case passed == (result.Label == eval.Good):
		return policy.Pass, ""
	case passed:
		return outcome, "a false pass: it is labelled fail, and the judge passed it" + reasons
	}
	return outcome, "a false fail: it is labelled pass, and the judge failed it" + reasons
}
